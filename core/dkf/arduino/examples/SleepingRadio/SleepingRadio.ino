// An AVR board on a battery. It wakes every 8 s to read, and powers its serial
// radio only when there is a frame. With the other radio on the computer:
// lagtop /dev/ttyUSB0 --baud 9600
#include <EEPROM.h>
#include <avr/sleep.h>
#include <avr/wdt.h>
#include <lagtop.h>

const uint8_t radio_power = 4;
const uint32_t sleep_ms = 8192;  // the watchdog's period, good to about 10%

lagtop_channel channels[] = {LAGTOP_CHANNEL("soil", 4)};
lagtop_sender sender;
uint8_t frame[96];
uint32_t clock_ms;  // millis() stands still during sleep

void transmit(const uint8_t *bytes, size_t size) {
  digitalWrite(radio_power, HIGH);
  delay(50);  // to start up
  Serial.write(bytes, size);
  Serial.flush();
  delay(50);  // to empty its own buffer
  digitalWrite(radio_power, LOW);
}

volatile bool woken;
ISR(WDT_vect) { woken = true; }

void sleepOnce() {
  ADCSRA &= ~_BV(ADEN);
  noInterrupts();
  wdt_reset();
  WDTCSR = _BV(WDCE) | _BV(WDE);
  WDTCSR = _BV(WDIE) | _BV(WDP3) | _BV(WDP0);
  interrupts();
  set_sleep_mode(SLEEP_MODE_PWR_DOWN);
  for (woken = false; !woken;) sleep_mode();  // other interrupts must not cut it short
  ADCSRA |= _BV(ADEN);
}

void setup() {
  pinMode(radio_power, OUTPUT);
  Serial.begin(9600);
  lagtop_begin(&sender, channels, 1, frame, sizeof frame, transmit, ++EEPROM[0]);
  sender.node = 1;           // another for each board on this frequency
  sender.heartbeat_s = 240;  // one packet in 29 readings while nothing changes
  sender.key_every = 1;      // nobody can ask for a lost packet, so each stands alone
}

void loop() {
  float reading = analogRead(A0);
  lagtop_add(&sender, clock_ms, &reading);
  sleepOnce();
  clock_ms += sleep_ms;
}
