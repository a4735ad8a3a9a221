/* Times. The receiver takes each row to be one step after the last, so only a
 * row that is off the beat costs bytes. now is the time of the last call, stamp
 * the receiver's time for the last row, and wraps the bits above stamp's 32. */
#include "lagtop_private.h"

#define HALF_RANGE UINT32_C(0x80000000)

/* Goes the shorter way round. */
static void move_stamp(lagtop_sender *s, uint32_t advance) {
  s->stamp += advance;
  bool carried = s->stamp < advance;
  if (advance < HALF_RANGE) {
    s->wraps += carried;
  } else if (!carried && s->wraps) {
    s->wraps--;
  }
}

/* Returns the time since the last call. */
uint32_t lagtop_advance(lagtop_sender *s, uint32_t now) {
  uint32_t gap = now - s->now;
  s->now = now;
  /* A difference cannot say that the clock went back or gave no row for long. A key frame can. */
  if (gap >= HALF_RANGE || now + UINT8_MAX - s->stamp >= HALF_RANGE / 2) {
    move_stamp(s, now - gap - s->stamp);
    move_stamp(s, gap);
    lagtop_request_key(s);
  }
  return gap < HALF_RANGE ? gap : 0;
}

/* How much later than predicted the coming row is, cut off far beyond any jitter. */
static int lateness(const lagtop_sender *s) {
  uint32_t raised = s->now - s->stamp - s->step + 1024;
  return raised < 2048 ? (int)raised - 1024 : 1024;
}

bool lagtop_is_on_beat(const lagtop_sender *s) {
  int late = lateness(s);
  return late <= s->jitter_ms && -late <= s->jitter_ms;
}

/* Writes wraps * 2^32 + ms as a varint, with no 64-bit arithmetic. */
static void put_time(lagtop_sender *s, uint8_t wraps, uint32_t ms) {
  lagtop_record(s, OP_TIME, 6);
  uint8_t digit = (uint8_t)(ms << 1);
  for (uint8_t bits = 6;; bits = 7) {
    for (; bits--; wraps >>= 1) ms = ms >> 1 | (wraps & 1 ? HALF_RANGE : 0);
    if (!ms && !wraps) break;
    lagtop_put(s, digit | 0x80);
    digit = (uint8_t)ms;
  }
  lagtop_put(s, digit & 0x7f);
}

/* Tells the receiver the coming row's time, unless it can predict it. */
void lagtop_stamp(lagtop_sender *s, bool key) {
  uint32_t advance = s->step;
  bool new_step = false, new_time = false, new_layout = s->flags & SENDER_NEW_LAYOUT;
  if (s->beats < UINT8_MAX) s->beats++;
  if (!lagtop_is_on_beat(s)) {
    int late = lateness(s), off = late < 0 ? -late : late;
    advance = s->now - s->stamp;
    if (advance >= HALF_RANGE) advance = 0; /* the last stamp was ahead, within the jitter */
    new_time = s->beats > 1;
    /* Two rows running that are off mean a new rate. A drift of over half a
     * millisecond a row means that the step is a little wrong. */
    new_step = !new_time || (off <= 2 * s->jitter_ms && 2 * off > s->beats);
    if (new_step) s->step = new_time ? s->step + (uint32_t)(late < 0 ? -1 : 1) : advance;
    s->beats = 0;
  }
  move_stamp(s, advance);
  if (new_step || new_layout) {
    lagtop_record(s, OP_STEP, 5);
    lagtop_put_uvarint(s, s->step);
  }
  if (new_time || new_layout) put_time(s, key ? s->wraps : 0, key ? s->stamp : advance);
}
