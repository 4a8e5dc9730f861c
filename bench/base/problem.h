/* Errors and messages. A function that can fail returns false, having filled in the caller's problem. */
#ifndef BASE_PROBLEM_H
#define BASE_PROBLEM_H

#include <lod/lod.h>

#ifdef __GNUC__
#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#else
#define PRINTF_LIKE(format_index)
#endif

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

typedef enum exit_status {
    STATUS_DONE = 0,
    STATUS_GATE_FAILED = 1,
    STATUS_BAD_INPUT = 2,
    STATUS_MACHINE = 3,
    STATUS_SIGNAL = 128 /* Plus the signal's number. */
} exit_status;

typedef struct problem {
    int status;
    char message[1024]; /* One line. */
} problem;

PRINTF_LIKE(3) void problem_set(problem *p, int status, const char *format, ...);

/* Puts "prefix: " before the message. */
PRINTF_LIKE(2) void problem_prefix(problem *p, const char *format, ...);

/* "action path: reason" for an errno value. Lack of space or memory is the machine's fault, and the rest the input's.
 */
void problem_from_errno(problem *p, int number, const char *action, const char *path);

/* For `return FAIL(...)`. */
#define FAIL(...) (problem_set(__VA_ARGS__), false)
#define FAIL_MEMORY(p) FAIL(p, STATUS_MACHINE, "out of memory")
#define FAIL_ERRNO(...) (problem_from_errno(__VA_ARGS__), false)

/* Whether the library's call succeeded. `error` may be NULL. */
bool check_lod(lod_status status, const lod_error *error, problem *p);

/* One line on standard error, with control characters escaped. */
PRINTF_LIKE(1) void inform(const char *format, ...);

#endif
