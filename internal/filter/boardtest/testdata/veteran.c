/* A sender in the smallest frame, whose sequence number is about to reach 2^34. */
#include <stdio.h>
#include <string.h>

#include "lagtop.h"

static void transmit(const uint8_t *bytes, size_t size) { fwrite(bytes, 1, size, stdout); }

int main(void) {
  lagtop_channel channel = LAGTOP_CHANNEL("ten_letter", 0.1);
  lagtop_sender sender;
  uint8_t frame[LAGTOP_MIN_FRAME];
  if (lagtop_begin(&sender, &channel, 1, frame, sizeof frame, transmit, 0)) return 1;
  memcpy(frame + 10, "\xf0\xff\xff\xff\x3f", 5);
  sender.used = 15;
  for (uint32_t i = 0; i < 300; i++) {
    float reading = (float)(i * i) / 8;
    lagtop_add(&sender, i * 100, &reading);
  }
  lagtop_end(&sender);
  return 0;
}
