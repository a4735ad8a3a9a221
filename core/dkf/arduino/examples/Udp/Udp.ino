// Two analogue inputs over an Ethernet shield. On the computer: lagtop udp://0.0.0.0:9000
// WiFiUDP has the same methods.
#include <EEPROM.h>
#include <Ethernet.h>
#include <lagtop.h>

uint8_t mac[] = {0x02, 0x00, 0x00, 0x00, 0x00, 0x01};
const IPAddress monitor(192, 168, 1, 10);
const uint16_t port = 9000;
EthernetUDP udp;

lagtop_channel channels[] = {LAGTOP_CHANNEL("inlet", 2), LAGTOP_CHANNEL("outlet", 2)};
lagtop_sender sender;
uint8_t frame[200];

void transmit(const uint8_t *bytes, size_t size) {
  udp.beginPacket(monitor, port);
  udp.write(bytes, size);
  if (!udp.endPacket()) lagtop_request_key(&sender);
}

void setup() {
  Ethernet.begin(mac);
  udp.begin(port);
  lagtop_begin(&sender, channels, 2, frame, sizeof frame, transmit, ++EEPROM[0]);
  sender.key_every = 1;  // a lost packet costs only its own samples
  sender.jitter_ms = 5;  // delay() keeps no exact beat
}

void loop() {
  float readings[] = {(float)analogRead(A0), (float)analogRead(A1)};
  lagtop_add(&sender, millis(), readings);
  delay(100);
}
