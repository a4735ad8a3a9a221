/* Plays a script on the simulator, as extras/pipe.c does on the host. */
#include <avr/interrupt.h>
#include <avr/io.h>

#include "lagtop.h"

enum { ADD, POLL, FLUSH, REQUEST_KEY, SET_DELTA, MOST_CHANNELS = 16 };

static lagtop_sender sender;
static lagtop_channel channels[MOST_CHANNELS];
static uint8_t frame[LAGTOP_MAX_FRAME];
static char names[768];

static void take(void *into, size_t size) {
  for (uint8_t *byte = into; size--;) *byte++ = GPIOR0;
}

static void transmit(const uint8_t *bytes, size_t size) {
  while (size--) GPIOR1 = *bytes++;
}

int main(void) {
  struct {
    uint32_t boot;
    uint16_t heartbeat_s, wait_ms;
    uint8_t frame, jitter_ms, key_every, node;
    float delta;
    uint8_t count;
  } head;
  sei();
  take(&head, sizeof head);
  char *name = names;
  for (uint8_t i = 0; i < head.count; i++) {
    channels[i] = (lagtop_channel)LAGTOP_CHANNEL(name, head.delta);
    while ((*name++ = GPIOR0)) {}
  }
  lagtop_begin(&sender, channels, head.count, frame, head.frame, transmit, head.boot);
  sender.heartbeat_s = head.heartbeat_s;
  sender.wait_ms = head.wait_ms;
  sender.jitter_ms = head.jitter_ms;
  sender.key_every = head.key_every;
  sender.node = head.node;

  for (uint8_t call; (call = GPIOR0) <= SET_DELTA;) {
    uint32_t now;
    float values[MOST_CHANNELS];
    take(&now, sizeof now);
    uint8_t channel = GPIOR0, given = GPIOR0;
    take(values, given * sizeof *values);
    GPIOR2 = 1;
    if (call == ADD || call == POLL) lagtop_add(&sender, now, call == ADD ? values : NULL);
    if (call == FLUSH) lagtop_flush(&sender);
    if (call == REQUEST_KEY) lagtop_request_key(&sender);
    if (call == SET_DELTA) lagtop_set_delta(&channels[channel], values[0]);
    GPIOR2 = 0;
  }
  lagtop_end(&sender);
  for (;;) GPIOR2 = 2;
}
