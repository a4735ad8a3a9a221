// Stands in for Arduino's Ethernet library, which is no part of the core. Packets go to the serial port.
#include <Arduino.h>
#include <IPAddress.h>

struct EthernetUDP {
  uint8_t begin(uint16_t) { return 1; }
  int beginPacket(IPAddress, uint16_t) { return 1; }
  size_t write(const uint8_t *bytes, size_t size) { return Serial.write(bytes, size); }
  int endPacket() { return 1; }
};

static struct {
  int begin(uint8_t *) { return Serial.begin(115200), 1; }
} Ethernet;
