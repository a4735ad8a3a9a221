/* One channel's prediction: a level or a line from the last value sent.
 *
 * The receiver computes in binary64, which a small board lacks, so nothing here
 * copies its arithmetic. A level is tested exactly. A line is tested in whole
 * units of delta/4096, against a bound less all that either end can round by.
 *
 * The line's slope is the chord between the last two misses. Each miss votes on
 * whether that chord or a level would have been nearer, and recent votes decide. */
#include "lagtop_private.h"

/* With -DLAGTOP_LINES=0 the sender is a plain deadband, and smaller. */
#ifndef LAGTOP_LINES
#define LAGTOP_LINES 1
#endif

enum { UNITS = 4096, VOTE = 15 }; /* a score stays within 8 votes, and so fits a byte */
#define MAX_RISE (INT32_C(1) << 29)
#define MAX_SLOPE (INT32_C(1) << 27) /* four bytes as a varint */

enum { FORM_WHOLE = 0, FORM_FLOAT = 14, SHAPE_LINE = 0x20, HAS_SETTINGS = 0x80 };
enum { SETS_MODEL_AND_DELTA = 3, MODEL_AUTO = 0 };
enum { VALUE_BYTES = 5, LINE_BYTES = 5, SETTINGS_BYTES = 7 };

/* No compiler may do algebra through this, or keep it in a wider register. */
OUT_OF_LINE static float difference(float a, float b) {
  volatile float rounded = a - b;
  return rounded;
}

/* A smaller delta is taken as 0, since processors differ on subnormal numbers. */
static bool has_tolerance(const lagtop_channel *c) { return bits_of(c->delta) >= POWER_OF_TWO(-100); }

static bool level_holds(const lagtop_channel *c, float reading, float change) {
  if (!has_tolerance(c)) return bits_of(reading) == bits_of(c->anchor);
  /* Rounding keeps order, so only a tie is in doubt. It stands if the difference
   * was exact, which undoing it both ways shows. */
  if (magnitude(change) != bits_of(c->delta)) return magnitude(change) < bits_of(c->delta);
  return bits_of(difference(reading, change)) == bits_of(c->anchor) &&
         bits_of(difference(c->anchor, -change)) == bits_of(reading);
}

/* The receiver's sum must be far finer than delta: |anchor| < 2^30 delta. */
OUT_OF_LINE static bool can_slope(const lagtop_channel *c) {
  return has_tolerance(c) && magnitude(c->anchor) < bits_of(c->delta) + (UINT32_C(30) << 23);
}

/* Returns a change in units, or MAX_RISE if that is too far. */
static int32_t rise_to(const lagtop_channel *c, float change) {
  uint32_t unit_bits = bits_of(c->delta) - (UINT32_C(12) << 23); /* delta / UNITS, with no multiplier to link */
  float unit;
  memcpy(&unit, &unit_bits, sizeof unit);
  float rise = change / unit;
  return magnitude(rise) < POWER_OF_TWO(29) ? (int32_t)rise : MAX_RISE;
}

static bool line_holds(const lagtop_channel *c, int32_t rise, uint32_t error) {
  if (rise == MAX_RISE || absolute(c->rise) >= MAX_RISE || c->age == UINT16_MAX) return false;
  /* rise_to is out by under 2^-20 of its result, even with a sloppy division,
   * and by 1 in truncating. Each of the receiver's additions is out by 2^-53 of
   * under 2^31 delta, or 2^-10 units. Each shift here drops under 1. */
  uint16_t margin = (uint16_t)(((uint16_t)(absolute(rise) >> 16) >> 4) + (c->age >> 10) + 4);
  return error <= (uint16_t)(UNITS - margin);
}

OUT_OF_LINE static void learn(lagtop_channel *c, int32_t rise, uint32_t by_line) {
  uint32_t by_level = absolute(rise), slope = (by_level + c->age / 2) / c->age;
  c->slope = 0;
  if (rise == MAX_RISE || slope >= MAX_SLOPE) return;
  c->slope = rise < 0 ? -(int32_t)slope : (int32_t)slope;
  c->score = (int8_t)(c->score - c->score / 8 + (by_line < by_level ? VOTE : by_line > by_level ? -VOTE : 0));
}

/* Steps the prediction to a finite reading, and notes and returns whether it misses. */
bool lagtop_misses(lagtop_channel *c, float reading) {
  if (c->flags & CHANNEL_ANCHORED) {
    if (c->age < UINT16_MAX) c->age++;
    if (absolute(c->rise) < MAX_RISE) c->rise += c->slope;
    bool on_line = c->flags & CHANNEL_ON_LINE;
    float change = difference(reading, c->anchor);
    if (!on_line && level_holds(c, reading, change)) return false;
    if (LAGTOP_LINES && can_slope(c)) {
      int32_t rise = rise_to(c, change);
      uint32_t error = absolute(rise - c->rise);
      if (on_line && line_holds(c, rise, error)) return false;
      learn(c, rise, error);
    }
  }
  c->flags |= CHANNEL_MISSED;
  return true;
}

/* Whole numbers under 2^20, such as a converter's counts, are shorter as varints. */
static bool is_short_and_whole(float value) {
  uint32_t bits = bits_of(value);
  uint8_t exponent = (uint8_t)(((uint16_t)(bits >> 16) >> 7) - 127);
  return !bits || (exponent < 20 && !(bits << (9 + exponent)));
}

/* Writes a form byte, with these further bits, and the value, exactly. */
static void put_number(lagtop_sender *s, uint8_t bits, float value) {
  if (is_short_and_whole(value)) {
    lagtop_put(s, bits | FORM_WHOLE);
    lagtop_put_varint(s, (int32_t)value);
  } else {
    lagtop_put(s, bits | FORM_FLOAT);
    lagtop_put32(s, bits_of(value));
  }
}

static void send_update(lagtop_sender *s, lagtop_channel *c, float reading) {
  c->anchor = reading;
  c->rise = 0;
  c->age = 0;
  bool declares = !(c->flags & CHANNEL_DECLARED);
  uint8_t bytes = declares ? VALUE_BYTES + SETTINGS_BYTES : VALUE_BYTES;
  bool line = LAGTOP_LINES && can_slope(c) && c->score > 0 && c->slope && FRAMING + 1 + bytes + LINE_BYTES <= s->size;
  c->flags = CHANNEL_IN_LAYOUT | CHANNEL_ANCHORED | CHANNEL_DECLARED | (line ? CHANNEL_ON_LINE : 0);

  lagtop_record(s, RECORD_UPDATE, line ? (uint8_t)(bytes + LINE_BYTES) : bytes);
  put_number(s, (line ? SHAPE_LINE : 0) | (declares ? HAS_SETTINGS : 0), reading);
  if (line) {
    lagtop_put(s, 0); /* no offset */
    lagtop_put_varint(s, c->slope);
  }
  if (declares) {
    lagtop_put(s, SETS_MODEL_AND_DELTA);
    lagtop_put(s, MODEL_AUTO);
    put_number(s, 0, c->delta);
  }
}

/* Follows lagtop_misses. */
void lagtop_sample(lagtop_sender *s, lagtop_channel *c, float reading) {
  if (c->flags & CHANNEL_MISSED || !(c->flags & CHANNEL_DECLARED)) {
    send_update(s, c, reading);
  } else {
    lagtop_suppress(s);
  }
}

lagtop_status lagtop_set_delta(lagtop_channel *c, float delta) {
  if (bits_of(delta) >= POWER_OF_TWO(128)) return LAGTOP_BAD_DELTA; /* as is any with a sign */
  c->delta = delta;
  c->slope = 0;
  c->score = 0;
  c->flags &= CHANNEL_IN_LAYOUT;
  return LAGTOP_OK;
}
