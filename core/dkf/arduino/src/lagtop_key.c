/* Key frames: when one is due, and what it says before its first row's values. */
#include "lagtop_private.h"

enum { CLOCK_ELAPSED = 3, MILLISECONDS = 3 };
/* Room for a frame's end, for an update and for a correction of the time. */
enum { END_BYTES = 7, MISS_BYTES = 11, TIME_BYTES = 9 };

void lagtop_request_key(lagtop_sender *s) { s->flags |= SENDER_WANTS_KEY; }

/* Frames go out only during calls, so a key frame's promise must cover the gap
 * between those. lagtop allows three promises, and one may have passed already. */
void lagtop_keep_promise(lagtop_sender *s, uint32_t gap) {
  if (s->promise_s && (gap > s->promise_s * UINT32_C(2000) || s->heartbeat_s > s->promise_s)) lagtop_request_key(s);
}

/* 0 promises nothing. */
static uint8_t promise_for(const lagtop_sender *s, uint32_t gap) {
  if (s->heartbeat_s > UINT8_MAX || gap > UINT8_MAX * UINT32_C(1000)) return 0;
  uint8_t seconds = gap ? (uint8_t)((gap + 999) / 1000) : 1;
  return seconds > (uint8_t)s->heartbeat_s ? seconds : (uint8_t)s->heartbeat_s;
}

bool lagtop_is_key_due(const lagtop_sender *s, uint8_t misses) {
  if (!s->until_key || s->layouts == UINT8_MAX) return true;
  if (s->until_key > 1 || !s->samples) return false;
  /* A row that spilled out of the last frame before a key would cost a packet more. */
  unsigned bytes = misses * (unsigned)MISS_BYTES + (lagtop_is_on_beat(s) ? END_BYTES : END_BYTES + TIME_BYTES);
  return s->used + bytes > s->size;
}

OUT_OF_LINE static void put_name(lagtop_sender *s, const char *name) {
  uint8_t length = (uint8_t)strlen(name);
  lagtop_record(s, OP_CHANNEL, (uint8_t)(length + 2));
  lagtop_put(s, 0);
  lagtop_put(s, length);
  while (*name) lagtop_put(s, (uint8_t)*name++);
}

void lagtop_put_key(lagtop_sender *s, uint32_t gap) {
  s->promise_s = promise_for(s, gap);
  lagtop_open_key(s);
  s->flags &= (uint8_t)~SENDER_WANTS_KEY;
  s->until_key = UINT8_MAX;
  s->layouts = 0;
  lagtop_put32(s, s->node);
  lagtop_put(s, s->promise_s);
  lagtop_put(s, CLOCK_ELAPSED);
  lagtop_put(s, MILLISECONDS);
  lagtop_channel *c = s->channels;
  for (uint8_t left = s->count; left--; c++) {
    c->flags &= (uint8_t)~CHANNEL_DECLARED;
    put_name(s, c->name);
  }
}

/* Follows a key's row. However many frames that took, key_every - 1 times as many follow. */
void lagtop_schedule_key(lagtop_sender *s) {
  unsigned taken = 1u + UINT8_MAX - s->until_key, more = s->key_every ? (s->key_every - 1u) * taken : 0;
  s->until_key = more < UINT8_MAX ? (uint8_t)(more + 1) : UINT8_MAX;
}
