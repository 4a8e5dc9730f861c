/* A temporary working folder for a group of tests, and the program run inside it. */
#ifndef TESTS_SANDBOX_H
#define TESTS_SANDBOX_H

#include "io/json.h"
#include "platform/files.h"

/* For cmocka_run_group_tests. */
int sandbox_enter(void **state);
int sandbox_leave(void **state);

void write_text(const char *path, const char *text);

/* The caller frees it. */
char *read_text(const char *path);
json_t *read_json(const char *path);

/* Writes a scene of a few rough shapes that builds and draws at once, with the first `from` in it replaced by `to`. */
void write_small_scene(const char *path, const char *from, const char *to);

/* Flags for the shortest run that still judges its pictures. */
#define BRIEF " --copies 1 --size 64x36 --frames 4 --laps 1 --warmup 0 --quality-frames 1 "

/* Before a command: Mesa's driver that draws nothing. That leaks its fences. */
#define NO_DRAWING "GALLIUM_NOOP=1 ASAN_OPTIONS=$ASAN_OPTIONS:detect_leaks=0 "

typedef struct outcome {
    int status;
    char out[32768], err[8192];
} outcome;

/* Runs a line of sh, in which `lodbench` is the program under test. */
PRINTF_LIKE(1) outcome shell(const char *format, ...);

/* Runs a line that must succeed and print one JSON value. */
PRINTF_LIKE(1) json_t *shell_json(const char *format, ...);

/* Runs a line that must end with status 2 and a message that has this text, before any method is built. */
PRINTF_LIKE(2) outcome shell_refused(const char *message, const char *format, ...);

/* Runs a line that must succeed. */
PRINTF_LIKE(1) outcome shell_ok(const char *format, ...);

/* One of a result's methods. */
const json_t *method_of(const json_t *result_json, size_t index);

#endif
