/* The sensor's half of lagtop's link: C99, with no heap, I/O or global state.
 *
 * Give lagtop_add every reading. It predicts each channel with a level or a
 * line, sends only the readings that are more than the channel's delta from the
 * prediction, and hands whole frames to your function. lagtop reads them from a
 * serial port, a socket or a file, with no flags.
 *
 * The bound. Every value that lagtop rebuilds is within delta of the float that
 * you gave, exactly, on any processor and with any compiler flags. A delta of 0,
 * or one below the spacing of the floats, sends every change.
 *
 * Loss. Nothing is sent twice. After a lost or damaged frame lagtop shows a gap
 * up to the next key frame, never a wrong value. It ignores duplicates, so your
 * function may repeat a frame. Text between frames is skipped, and a frame may
 * be cut into pieces on a link that keeps their order. Nothing is signed.
 *
 * No function is reentrant. A board that loses its RAM in sleep either keeps the
 * sender, the channels and the frame in retained memory, or begins again.
 */
#ifndef LAGTOP_H
#define LAGTOP_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Sends or copies one frame before it returns. It must leave the bytes as they
 * are, and may call nothing here but lagtop_request_key. */
typedef void lagtop_transmit(const uint8_t *bytes, size_t size);

/* Make one with LAGTOP_CHANNEL. Its fields are private. */
typedef struct {
  const char *name;
  float delta;
  float anchor;        /* the last value sent */
  int32_t slope, rise; /* in delta/4096: for each sample, and since the anchor */
  uint16_t age;        /* samples since the anchor */
  int8_t score;        /* above 0 while lines predict better than levels */
  uint8_t flags;
} lagtop_channel;

/* name is UTF-8 and must outlive the sender. delta is in the reading's unit. */
#define LAGTOP_CHANNEL(name, delta) {(name), (float)(delta), 0, 0, 0, 0, 0, 0}

typedef struct {
  /* Settings. lagtop_begin gives the defaults; change them after it. */

  /* The longest silence: 1 s. lagtop analyses predicted samples only when a
   * frame confirms them, and calls a sender unreachable after three silences.
   * Raise it to save a battery; a frame can promise no more than 255. Readings
   * further apart than this get one frame each. */
  uint16_t heartbeat_s;
  /* How long an update may wait to share its frame with others: 250 ms. */
  uint16_t wait_ms;
  /* How far a rebuilt time may be from the one given: 0 ms. A reading that is
   * further off a steady beat costs 2 to 6 bytes. */
  uint8_t jitter_ms;
  /* One frame in this many is a key frame: 16. It names the channels and sends
   * all their values, so that a receiver can start there. With 1, and a buffer
   * that holds a key frame (40 bytes, and 21 and its name for each channel) twice
   * over, every packet stands alone. Keys that take n frames are n times as far apart. */
  uint8_t key_every;
  /* Tells apart boards that share one gateway: 0. Set it before any reading. */
  uint8_t node;

  /* The rest is private. */
  uint8_t count, size, used, flags;
  uint8_t until_key, layouts, promise_s, wraps, beats;
  uint16_t samples, suppressed;
  uint32_t now, stamp, step, due;
  lagtop_channel *channels;
  uint8_t *frame;
  lagtop_transmit *transmit;
} lagtop_sender;

typedef enum {
  LAGTOP_OK,
  LAGTOP_BAD_FRAME, /* the buffer is under LAGTOP_MIN_FRAME, or it or transmit is null */
  LAGTOP_BAD_COUNT, /* there must be 1 to 255 channels */
  LAGTOP_BAD_NAME,  /* empty, or longer than the buffer less 22 bytes */
  LAGTOP_BAD_DELTA  /* negative, infinite or NaN */
} lagtop_status;

enum { LAGTOP_MIN_FRAME = 32, LAGTOP_MAX_FRAME = 255 };

/* Starts a stream. After an error the sender sends nothing.
 *
 * frame is the sender's own from now on. No packet is larger than its size, or
 * than LAGTOP_MAX_FRAME; about 16 bytes of each are framing.
 *
 * boot must differ at each start: count starts in EEPROM, or take a hardware
 * random number. It is how lagtop tells a reset from repeated frames. The first
 * reading and its time are mixed in, but they can be the same twice. */
lagtop_status lagtop_begin(lagtop_sender *sender, lagtop_channel *channels, size_t count,
                           uint8_t *frame, size_t size, lagtop_transmit *transmit, uint32_t boot);

/* Takes one reading for each channel, and transmits whatever is due or would be
 * overdue at the next call, so the board may sleep between steady readings.
 *
 * now_ms may wrap, as millis() does, but must count time asleep; calls must be
 * under 24 days apart. NaN or an infinity stands for no reading of that channel.
 * Null stands for none at all, and keeps heartbeats going between rare readings. */
void lagtop_add(lagtop_sender *sender, uint32_t now_ms, const float *readings);

/* Transmits what is waiting, if anything is. Call it before an unusual pause. */
void lagtop_flush(lagtop_sender *sender);

/* Transmits what is waiting, and says that the stream is over. */
void lagtop_end(lagtop_sender *sender);

/* Makes the next reading a key frame, sent at once. Call it when a packet is
 * known to be lost, or when lagtop replies, which it does only to ask for one.
 * A reply's first byte is LAGTOP_REPLY. */
void lagtop_request_key(lagtop_sender *sender);

enum { LAGTOP_REPLY = 0xf7 };

/* Changes a channel's bound, from its next reading on. */
lagtop_status lagtop_set_delta(lagtop_channel *channel, float delta);

#ifdef __cplusplus
}
#endif

#endif
