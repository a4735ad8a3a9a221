/* Packs records into frames. The header, with the stream and the sequence
 * number, stays in the buffer from one frame to the next, which saves RAM. */
#include "lagtop_private.h"

enum { AT_FLAGS = 3, AT_LENGTH = 4, AT_STREAM = 6, AT_SEQUENCE = 10, CRC_SIZE = 4 };
enum { MAX_SAMPLES = 4096, MAX_HEAD = 3, MORE = 0x80 };

/* CRC-32 as in gzip, in place and lowest byte first. A table would cost 1 KB. */
static void add_to_crc(uint8_t *sum, const uint8_t *bytes, size_t size) {
  uint32_t crc = 0;
  for (uint8_t i = 4; i--;) crc = crc << 8 | sum[i];
  crc = ~crc;
  while (size--) {
    crc ^= *bytes++;
    for (uint8_t bit = 8; bit--;) crc = crc & 1 ? crc >> 1 ^ UINT32_C(0xedb88320) : crc >> 1;
  }
  crc = ~crc;
  for (uint8_t i = 0; i < 4; i++, crc >>= 8) sum[i] = (uint8_t)crc;
}

void lagtop_put(lagtop_sender *s, uint8_t byte) { s->frame[s->used++] = byte; }

void lagtop_put32(lagtop_sender *s, uint32_t word) {
  for (uint8_t i = 4; i--; word >>= 8) lagtop_put(s, (uint8_t)word);
}

void lagtop_put_uvarint(lagtop_sender *s, uint32_t n) {
  for (; n >= MORE; n >>= 7) lagtop_put(s, (uint8_t)(n | MORE));
  lagtop_put(s, (uint8_t)n);
}

void lagtop_put_varint(lagtop_sender *s, int32_t n) {
  uint32_t doubled = (uint32_t)n << 1;
  lagtop_put_uvarint(s, n < 0 ? ~doubled : doubled);
}

void lagtop_open_stream(lagtop_sender *s, uint32_t seed) {
  lagtop_put32(s, UINT32_C(0x019df7)); /* magic and version */
  s->frame[AT_LENGTH + 1] = 0;
  s->used = AT_STREAM;
  lagtop_put32(s, seed);
  lagtop_put(s, 0);
}

/* Different seeds stay different when the same bytes are stirred in. */
void lagtop_stir_stream(lagtop_sender *s, const void *bytes, size_t size) {
  add_to_crc(s->frame + AT_STREAM, bytes, size);
}

static void next_sequence(lagtop_sender *s) {
  uint8_t *digit = s->frame + AT_SEQUENCE;
  while (*digit == 0xff) *digit++ = MORE;
  if (++*digit == MORE) *++digit = 1;
  while (*digit & MORE) digit++;
  s->used = (uint8_t)(digit + 1 - s->frame);
}

void lagtop_open_key(lagtop_sender *s) {
  lagtop_flush(s);
  s->flags |= FRAME_KEY;
  /* Long before the sequence number outgrows FRAMING, the stream becomes a new one. */
  if (s->used == FRAMING - CRC_SIZE && s->frame[s->used - 1] >= 0x40) {
    lagtop_stir_stream(s, s->frame, AT_STREAM);
    s->used = AT_SEQUENCE;
    lagtop_put(s, 0);
  }
}

static void put_head(lagtop_sender *s, uint8_t kind) {
  uint32_t count = s->suppressed;
  lagtop_put_uvarint(s, kind == RECORD_UPDATE ? count << 1 : count << 5 | kind);
  s->suppressed = 0;
}

void lagtop_seal(lagtop_sender *s) {
  if (s->suppressed) put_head(s, OP_RUN);
  uint8_t body_end = s->used;
  lagtop_put32(s, 0);
  s->frame[AT_FLAGS] = s->flags & (FRAME_KEY | FRAME_END);
  s->frame[AT_LENGTH] = s->used;
  add_to_crc(s->frame + body_end, s->frame, body_end);
  s->transmit(s->frame, s->used);

  next_sequence(s);
  s->flags &= (uint8_t) ~(FRAME_KEY | FRAME_END);
  s->samples = 0;
  s->due = s->heartbeat_s * UINT32_C(1000);
  if (s->until_key) s->until_key--;
}

static void make_room(lagtop_sender *s, uint8_t bytes) {
  if (s->used + bytes + CRC_SIZE > s->size || s->samples == MAX_SAMPLES) lagtop_seal(s);
}

/* Begins a record, which the caller ends with at most most_bytes. That must fit
 * an empty frame, beside FRAMING and a byte of head. */
void lagtop_record(lagtop_sender *s, uint8_t kind, uint8_t most_bytes) {
  make_room(s, (uint8_t)(most_bytes + (s->suppressed ? MAX_HEAD : 1)));
  put_head(s, kind);
  if (kind == RECORD_UPDATE) s->samples++;
}

void lagtop_suppress(lagtop_sender *s) {
  make_room(s, MAX_HEAD);
  s->suppressed++;
  s->samples++;
}
