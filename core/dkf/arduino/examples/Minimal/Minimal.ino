// An LM35 on A0, to within half a degree. On the computer: lagtop /dev/ttyUSB0
#include <EEPROM.h>
#include <lagtop.h>

lagtop_channel oven = LAGTOP_CHANNEL("oven", 0.5);
lagtop_sender sender;
uint8_t frame[96];

void transmit(const uint8_t *bytes, size_t size) { Serial.write(bytes, size); }

void setup() {
  Serial.begin(115200);
  lagtop_begin(&sender, &oven, 1, frame, sizeof frame, transmit, ++EEPROM[0]);  // counts resets
}

void loop() {
  float celsius = analogRead(A0) * 0.48828;
  lagtop_add(&sender, millis(), &celsius);
  delay(100);
}
