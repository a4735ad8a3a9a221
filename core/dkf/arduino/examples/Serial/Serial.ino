// Two analogue inputs, each to within 2 counts. On the computer: lagtop /dev/ttyUSB0
#include <EEPROM.h>
#include <lagtop.h>

lagtop_channel channels[] = {LAGTOP_CHANNEL("inlet", 2), LAGTOP_CHANNEL("outlet", 2)};
lagtop_sender sender;
uint8_t frame[96];

const uint32_t period_ms = 20;
uint32_t next_ms;

void transmit(const uint8_t *bytes, size_t size) { Serial.write(bytes, size); }

void setup() {
  Serial.begin(115200);
  uint8_t boot = ++EEPROM[0];  // so that lagtop can tell each start from the last
  if (lagtop_begin(&sender, channels, 2, frame, sizeof frame, transmit, boot) != LAGTOP_OK) {
    Serial.println(F("lagtop_begin refused its arguments"));
  }
  next_ms = millis();
}

void loop() {
  // A lagtop that starts late asks for a key frame, and need not wait for the next.
  if (Serial.read() == LAGTOP_REPLY) lagtop_request_key(&sender);

  if ((int32_t)(millis() - next_ms) < 0) return;
  float readings[] = {(float)analogRead(A0), (float)analogRead(A1)};
  lagtop_add(&sender, next_ms, readings);  // times on a steady beat cost no bytes
  next_ms += period_ms;
}
