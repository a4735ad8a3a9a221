/* Runs the sender on a computer, to try settings on a log or to test it:
 *
 *   cc -std=c99 -I src src/lagtop*.c extras/pipe.c -o pipe
 *   ./pipe 0.5 oven fan < readings.txt > run.dkf
 */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "lagtop.h"

static const char usage[] =
    "usage: pipe [-SETTING N]... DELTA NAME...\n"
    "Reads lines of `millis value...` and writes frames. A value may be nan.\n"
    "A line may also be `millis`, `flush`, `key` or `delta CHANNEL_NUMBER DELTA`.\n"
    "Settings, as in lagtop.h: -frame -boot -heartbeat_s -wait_ms -jitter_ms -key_every -node";
static const char blanks[] = " \t\r\n";

enum { MAX_CHANNELS = 255, MAX_LINE = 1 << 15 };

static unsigned long line_number;

static void fail(const char *problem, const char *text) {
  if (line_number) fprintf(stderr, "pipe: line %lu: ", line_number);
  fprintf(stderr, "%s%s\n", problem, text ? text : "");
  exit(2);
}

static unsigned long long whole(const char *text, unsigned long long most) {
  char *end = NULL;
  errno = 0;
  unsigned long long n = text ? strtoull(text, &end, 10) : 0;
  if (!text || *text < '0' || *text > '9' || *end || errno || n > most) fail("not a whole number in range: ", text);
  return n;
}

static float real(const char *text) {
  char *end = NULL;
  if (!text) fail("too few values", NULL);
  float value = strtof(text, &end);
  if (end == text || *end) fail("not a number: ", text);
  return value;
}

static void check(lagtop_status status) {
  static const char *const problems[] = {NULL, "a frame needs 32 bytes or more", "give 1 to 255 names",
                                         "a name is empty, or too long for the frame", "DELTA must be finite, and 0 or more"};
  if (status != LAGTOP_OK) fail(problems[status], NULL);
}

static void transmit(const uint8_t *bytes, size_t size) {
  if (fwrite(bytes, 1, size, stdout) != size || fflush(stdout)) fail("cannot write: ", strerror(errno));
}

/* Returns a setting's value, and strikes it from the arguments. */
static unsigned long long setting(char **first, char **end, const char *name, unsigned long long most, unsigned long long value) {
  for (; first < end; first += 2) {
    if (*first && !strcmp(*first, name)) value = whole(first[1], most), *first = NULL;
  }
  return value;
}

static void obey(lagtop_sender *sender, lagtop_channel *channels, size_t count, char *line) {
  const char *word = strtok(line, blanks), *value;
  if (!word) return;
  if (!strcmp(word, "flush")) {
    lagtop_flush(sender);
  } else if (!strcmp(word, "key")) {
    lagtop_request_key(sender);
  } else if (!strcmp(word, "delta")) {
    lagtop_channel *channel = &channels[whole(strtok(NULL, blanks), count - 1)];
    check(lagtop_set_delta(channel, real(strtok(NULL, blanks))));
  } else {
    float readings[MAX_CHANNELS];
    size_t given = 0;
    while ((value = strtok(NULL, blanks))) {
      if (given == count) fail("too many values", NULL);
      readings[given++] = real(value);
    }
    if (given && given < count) fail("too few values", NULL);
    lagtop_add(sender, (uint32_t)whole(word, UINT64_MAX), given ? readings : NULL);
  }
}

int main(int argc, char **argv) {
  char **settings = argv + 1, **rest = settings, **end = argv + argc;
  while (end - rest >= 2 && rest[0][0] == '-' && rest[0][1] >= 'a') rest += 2;
  if (end - rest < 2) fail(usage, NULL);
  size_t count = (size_t)(end - rest - 1);
  if (count > MAX_CHANNELS) check(LAGTOP_BAD_COUNT);
  static lagtop_channel channels[MAX_CHANNELS];
  for (size_t i = 0; i < count; i++) channels[i] = (lagtop_channel)LAGTOP_CHANNEL(rest[i + 1], real(*rest));

  /* The frame ends where its array does, so that a sanitizer sees any overrun. */
  static uint8_t space[LAGTOP_MAX_FRAME];
  size_t size = (size_t)setting(settings, rest, "-frame", sizeof space, sizeof space);
  uint32_t boot = (uint32_t)setting(settings, rest, "-boot", UINT32_MAX, (uint32_t)time(NULL) * 1000003u + (uint32_t)clock());
  lagtop_sender sender;
  check(lagtop_begin(&sender, channels, count, space + sizeof space - size, size, transmit, boot));
  sender.heartbeat_s = (uint16_t)setting(settings, rest, "-heartbeat_s", UINT16_MAX, sender.heartbeat_s);
  sender.wait_ms = (uint16_t)setting(settings, rest, "-wait_ms", UINT16_MAX, sender.wait_ms);
  sender.jitter_ms = (uint8_t)setting(settings, rest, "-jitter_ms", UINT8_MAX, sender.jitter_ms);
  sender.key_every = (uint8_t)setting(settings, rest, "-key_every", UINT8_MAX, sender.key_every);
  sender.node = (uint8_t)setting(settings, rest, "-node", UINT8_MAX, sender.node);
  for (; settings < rest; settings += 2) {
    if (*settings) fail("no such setting: ", *settings);
  }

  static char line[MAX_LINE];
  while (fgets(line, sizeof line, stdin)) {
    line_number++;
    if (!strchr(line, '\n') && !feof(stdin)) fail("too long, or not text", NULL);
    obey(&sender, channels, count, line);
  }
  if (ferror(stdin)) fail("cannot read: ", strerror(errno));
  lagtop_end(&sender);
  return 0;
}
