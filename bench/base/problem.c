#include "base/problem.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"

enum {
    MAX_LINE_BYTES = 20000 /* The command that resumes a sweep fits. */
};

void problem_set(problem *p, int status, const char *format, ...) {
    char message[sizeof p->message];
    va_list values;
    va_start(values, format);
    vsnprintf(message, sizeof message, format, values);
    va_end(values);
    text_escape(message, p->message, sizeof p->message);
    p->status = status;
}

void problem_prefix(problem *p, const char *format, ...) {
    problem old = *p;
    char prefix[sizeof p->message];
    va_list values;
    va_start(values, format);
    vsnprintf(prefix, sizeof prefix, format, values);
    va_end(values);
    problem_set(p, old.status, "%s: %s", prefix, old.message);
}

void problem_from_errno(problem *p, int number, const char *action, const char *path) {
    bool machine = number == ENOSPC || number == EDQUOT || number == EFBIG || number == ENOMEM || number == EIO;
    problem_set(p, machine ? STATUS_MACHINE : STATUS_BAD_INPUT, "%s %s: %s", action, path, strerror(number));
}

bool check_lod(lod_status status, const lod_error *error, problem *p) {
    if (status == LOD_NO_MEMORY)
        return FAIL_MEMORY(p);
    return status == LOD_OK || FAIL(p, STATUS_BAD_INPUT, "%s", error ? error->message : "invalid geometry or view");
}

void inform(const char *format, ...) {
    char line[MAX_LINE_BYTES], escaped[MAX_LINE_BYTES];
    va_list values;
    va_start(values, format);
    vsnprintf(line, sizeof line, format, values);
    va_end(values);
    text_escape(line, escaped, sizeof escaped);
    fprintf(stderr, "%s\n", escaped);
}
