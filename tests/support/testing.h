/* cmocka, with the headers that it needs first, and the assertions that it lacks. */
#ifndef TESTS_TESTING_H
#define TESTS_TESTING_H

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "base/problem.h"

/* cmocka jumps out of a failed test, but does not tell the static analyser so. */
#define require(condition, ...)                                                                                        \
    do {                                                                                                               \
        if (!(condition)) {                                                                                            \
            fail_msg(__VA_ARGS__);                                                                                     \
            abort();                                                                                                   \
        }                                                                                                              \
    } while (0)

#define assert_between(value, low, high) check_between(value, low, high, #value, __FILE__, __LINE__)
#define assert_near(value, expected, tolerance)                                                                        \
    assert_between(value, (expected) - (tolerance), (expected) + (tolerance))
#define assert_contains(text, part) require(strstr(text, part), "\"%s\" is not in \"%s\"", part, text)
#define assert_ok(call) require((call) == LOD_OK, "%s failed", #call)

#define SKIPPED 77 /* The status of a test program that cannot run here. */

#define TEST(name) static void name(__attribute__((unused)) void **state)

static inline void check_between(double value, double low, double high, const char *name, const char *file, int line) {
    require(value >= low && value <= high, "%s:%d: %s is %.9g, not within %.9g to %.9g", file, line, name, value, low,
            high);
}

#endif
