/* Rows, and when a frame is due. */
#include "lagtop_private.h"

/* A name's record adds a head, flags and a length. */
enum { NAME_OVERHEAD = FRAMING + 3 };

lagtop_status lagtop_begin(lagtop_sender *s, lagtop_channel *channels, size_t count,
                           uint8_t *frame, size_t size, lagtop_transmit *transmit, uint32_t boot) {
  memset(s, 0, sizeof *s);
  if (!frame || !transmit || size < LAGTOP_MIN_FRAME) return LAGTOP_BAD_FRAME;
  if (!channels || count < 1 || count > UINT8_MAX) return LAGTOP_BAD_COUNT;
  s->heartbeat_s = 1;
  s->wait_ms = 250;
  s->key_every = 16;
  s->channels = channels;
  s->frame = frame;
  s->size = size < LAGTOP_MAX_FRAME ? (uint8_t)size : LAGTOP_MAX_FRAME;
  s->transmit = transmit;
  lagtop_open_stream(s, boot);
  lagtop_channel *c = channels;
  for (uint8_t left = (uint8_t)count; left--; c++) {
    size_t length = c->name ? strlen(c->name) : 0;
    if (length < 1 || length + NAME_OVERHEAD > s->size) return LAGTOP_BAD_NAME;
    if (lagtop_set_delta(c, c->delta) != LAGTOP_OK) return LAGTOP_BAD_DELTA;
    lagtop_stir_stream(s, c->name, length);
  }
  s->count = (uint8_t)count;
  return LAGTOP_OK;
}

void lagtop_flush(lagtop_sender *s) {
  if (s->samples) lagtop_seal(s);
}

void lagtop_end(lagtop_sender *s) {
  if (!(s->flags & SENDER_STARTED)) return;
  s->flags |= FRAME_END;
  lagtop_seal(s);
}

static bool has_reading(const lagtop_sender *s, const float *readings) {
  if (!readings) return false;
  for (uint8_t left = s->count; left--;) {
    if (is_finite(*readings++)) return true;
  }
  return false;
}

OUT_OF_LINE static void start(lagtop_sender *s, const float *readings) {
  s->stamp = s->now;
  s->flags = SENDER_STARTED | SENDER_WANTS_KEY;
  lagtop_stir_stream(s, &s->node, sizeof s->node);
  lagtop_stir_stream(s, &s->now, sizeof s->now);
  lagtop_stir_stream(s, readings, s->count * sizeof *readings);
}

/* Steps every prediction, and returns how many miss. */
OUT_OF_LINE static uint8_t judge_row(lagtop_sender *s, const float *readings) {
  uint8_t misses = 0;
  lagtop_channel *c = s->channels;
  for (uint8_t left = s->count; left--; c++) {
    float reading = *readings++;
    uint8_t flags = (uint8_t)(c->flags & ~CHANNEL_IN_LAYOUT);
    if (is_finite(reading)) flags |= CHANNEL_IN_LAYOUT;
    if (flags != c->flags) s->flags |= SENDER_NEW_LAYOUT;
    c->flags = flags;
    if (flags & CHANNEL_IN_LAYOUT && lagtop_misses(c, reading)) misses++;
  }
  return misses;
}

/* Lists the channels that have a reading, in runs. */
OUT_OF_LINE static void put_layout(lagtop_sender *s) {
  s->layouts++;
  lagtop_record(s, OP_LAYOUT, 0);
  for (uint8_t i = 0, run = 0;; i++) {
    if (i < s->count && s->channels[i].flags & CHANNEL_IN_LAYOUT) {
      run++;
      continue;
    }
    if (run) {
      lagtop_record(s, OP_MEMBERS, 4);
      lagtop_put_uvarint(s, (uint8_t)(i - run));
      lagtop_put_uvarint(s, run);
    }
    if (i == s->count) return;
    run = 0;
  }
}

OUT_OF_LINE static void put_row(lagtop_sender *s, const float *readings, uint32_t gap) {
  uint8_t misses = judge_row(s, readings);
  bool requested = s->flags & SENDER_WANTS_KEY, key = requested || lagtop_is_key_due(s, misses);
  if (key) {
    lagtop_put_key(s, gap);
    s->flags |= SENDER_NEW_LAYOUT;
  }
  if (s->flags & SENDER_NEW_LAYOUT) put_layout(s);
  lagtop_stamp(s, key);
  s->flags &= (uint8_t)~SENDER_NEW_LAYOUT;
  lagtop_channel *c = s->channels;
  for (uint8_t left = s->count; left--; c++, readings++) {
    if (c->flags & CHANNEL_IN_LAYOUT) lagtop_sample(s, c, *readings);
  }
  if (key) lagtop_schedule_key(s);

  /* Values that only a scheduled key frame forced out are not worth a packet. */
  uint16_t wait = requested ? 0 : s->wait_ms;
  if ((requested || misses) && s->due > wait) s->due = wait;
}

void lagtop_add(lagtop_sender *s, uint32_t now_ms, const float *readings) {
  if (!has_reading(s, readings)) readings = NULL;
  if (!(s->flags & SENDER_STARTED)) {
    if (!readings) return;
    s->now = now_ms;
    start(s, readings);
  }
  uint32_t gap = lagtop_advance(s, now_ms);
  s->due = s->due > gap ? s->due - gap : 0;
  lagtop_keep_promise(s, gap);
  if (readings) put_row(s, readings, gap);
  if (s->due < gap || !s->due) lagtop_seal(s);
}
