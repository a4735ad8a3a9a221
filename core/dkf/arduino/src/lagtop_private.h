/* What the library's files share. lagtop's docs/format-link.md gives the bytes. */
#ifndef LAGTOP_PRIVATE_H
#define LAGTOP_PRIVATE_H

#include <stdbool.h>
#include <string.h>

#include "lagtop.h"

/* avr-gcc runs out of registers in a large function, which then grows by a third. */
#ifdef __AVR__
#define OUT_OF_LINE __attribute__((noinline))
#else
#define OUT_OF_LINE
#endif

/* A sender's flags. The first two go out with the frame being filled. */
enum { FRAME_KEY = 1, FRAME_END = 2, SENDER_STARTED = 4, SENDER_WANTS_KEY = 8, SENDER_NEW_LAYOUT = 16 };

enum {
  CHANNEL_ANCHORED = 1,  /* it has sent a value */
  CHANNEL_DECLARED = 2,  /* and its model and delta, since the last key frame */
  CHANNEL_ON_LINE = 4,   /* the receiver follows its slope */
  CHANNEL_IN_LAYOUT = 8, /* the latest row has a reading of it */
  CHANNEL_MISSED = 16    /* which the receiver would not predict */
};

/* The kinds of record. All but the first are the format's operations. */
enum { RECORD_UPDATE = 0, OP_RUN = 1, OP_CHANNEL = 3, OP_LAYOUT = 5, OP_MEMBERS = 7, OP_TIME = 11, OP_STEP = 13 };

/* The most bytes of a frame that are not its body. */
enum { FRAMING = 19 };

/* Floats are classified and compared by their bits, which is smaller than the
 * float routines, and holds under -ffast-math and flush-to-zero. */
typedef char lagtop_needs_32_bit_floats[sizeof(float) == 4 ? 1 : -1];

static inline uint32_t bits_of(float value) {
  uint32_t bits;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}

/* Magnitudes are in the order of the absolute values, with NaN last. */
static inline uint32_t magnitude(float value) { return bits_of(value) & UINT32_C(0x7fffffff); }

#define POWER_OF_TWO(exponent) ((uint32_t)(127 + (exponent)) << 23)

static inline bool is_finite(float value) { return magnitude(value) < POWER_OF_TWO(128); }

static inline uint32_t absolute(int32_t n) { return n < 0 ? 0 - (uint32_t)n : (uint32_t)n; }

/* lagtop_frame.c */
void lagtop_open_stream(lagtop_sender *s, uint32_t seed);
void lagtop_stir_stream(lagtop_sender *s, const void *bytes, size_t size);
void lagtop_open_key(lagtop_sender *s);
void lagtop_seal(lagtop_sender *s);
void lagtop_record(lagtop_sender *s, uint8_t kind, uint8_t most_bytes);
void lagtop_suppress(lagtop_sender *s);
void lagtop_put(lagtop_sender *s, uint8_t byte);
void lagtop_put32(lagtop_sender *s, uint32_t word);
void lagtop_put_uvarint(lagtop_sender *s, uint32_t n);
void lagtop_put_varint(lagtop_sender *s, int32_t n);

/* lagtop_clock.c */
uint32_t lagtop_advance(lagtop_sender *s, uint32_t now);
bool lagtop_is_on_beat(const lagtop_sender *s);
void lagtop_stamp(lagtop_sender *s, bool key);

/* lagtop_key.c */
void lagtop_keep_promise(lagtop_sender *s, uint32_t gap);
bool lagtop_is_key_due(const lagtop_sender *s, uint8_t misses);
void lagtop_put_key(lagtop_sender *s, uint32_t gap);
void lagtop_schedule_key(lagtop_sender *s);

/* lagtop_channel.c */
bool lagtop_misses(lagtop_channel *c, float reading);
void lagtop_sample(lagtop_sender *s, lagtop_channel *c, float reading);

#endif
