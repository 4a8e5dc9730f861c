#include "import/core/scanner.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

scanner scanner_start(const char *path, const file_data *data, problem *p) {
    return (scanner){.path = path, .problem = p, .at = data->bytes, .end = data->bytes + data->size, .line = 1};
}

void scan_refuse(const scanner *s, const char *format, ...) {
    char message[sizeof s->problem->message];
    va_list values;
    va_start(values, format);
    vsnprintf(message, sizeof message, format, values);
    va_end(values);
    problem_set(s->problem, STATUS_BAD_INPUT, "%s:%zu: %s", s->path, s->line, message);
}

static bool ends_line(char c) {
    return c == '\n' || c == '\r';
}

static bool is_blank(char c) {
    return (unsigned char)c <= ' ' && !ends_line(c);
}

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static bool is_continuation(const scanner *s, const char *at) {
    if (*at != '\\' || !s->continuations)
        return false;
    for (at++; at < s->end && is_blank(*at);)
        at++;
    return at == s->end || ends_line(*at);
}

static const char *line_end(const scanner *s) {
    const char *at = s->at;
    while (at < s->end && !ends_line(*at))
        at++;
    return at;
}

bool scan_next_line(scanner *s) {
    s->at = line_end(s);
    if (s->at == s->end)
        return false;
    s->at += 1 + (s->at[0] == '\r' && s->at + 1 < s->end && s->at[1] == '\n');
    s->line++;
    return true;
}

bool scan_line_is_unfinished(const scanner *s) {
    return line_end(s) == s->end && !ends_line(s->end[-1]);
}

bool scan_word(scanner *s, word *w) {
    for (;; scan_next_line(s)) {
        while (s->at < s->end && is_blank(*s->at))
            s->at++;
        if (s->at == s->end || !is_continuation(s, s->at))
            break;
    }
    const char *at = s->at;
    while (at < s->end && (unsigned char)*at > ' ' && !(*at == '#' && s->comments && (at == s->at || at[-1] != '.')) &&
           !is_continuation(s, at))
        at++; /* The # of Windows' 1.#QNAN starts no comment. */
    *w = (word){s->at, (size_t)(at - s->at)};
    s->at = at;
    return w->length > 0;
}

bool scan_any_word(scanner *s, word *w) {
    while (!scan_word(s, w))
        if (!scan_next_line(s))
            return false;
    return true;
}

word scan_rest(scanner *s) {
    const char *start = s->at, *end = s->at = line_end(s);
    while (start < end && is_blank(*start))
        start++;
    while (start < end && is_blank(end[-1]))
        end--;
    return (word){start, (size_t)(end - start)};
}

static bool starts_with(word w, const char *text) {
    size_t i = 0;
    while (text[i] && i < w.length && (w.text[i] >= 'A' && w.text[i] <= 'Z' ? w.text[i] | 0x20 : w.text[i]) == text[i])
        i++;
    return !text[i];
}

bool word_is(word w, const char *text) {
    return starts_with(w, text) && strlen(text) == w.length;
}

bool word_to_number(word w, double *value) {
    size_t sign = w.length && (*w.text == '-' || *w.text == '+');
    const word bare = {w.text + sign, w.length - sign};
    char *end; /* What ends a word ends a number too. */
    *value = strtod(w.text, &end);
    if (w.length && end == w.text + w.length && !starts_with(bare, "0x"))
        return true;
    *value = NAN;
    return starts_with(bare, "1.#"); /* Windows' 1.#QNAN and 1.#INF. */
}

bool scan_as_number(const scanner *s, word w, double *value) {
    if (word_to_number(w, value))
        return true;
    for (size_t i = 1; i + 1 < w.length; i++)
        if (w.text[i] == ',' && is_digit(w.text[i - 1]) && is_digit(w.text[i + 1]) && !memchr(w.text, '.', w.length))
            return SCAN_FAIL(s, "\"%.*s\" has a decimal comma; export the file again with decimal points",
                             WORD_SHOWN(w));
    return SCAN_FAIL(s, "expected a number, not \"%.*s\"", WORD_SHOWN(w));
}

bool scan_as_count(const scanner *s, word w, uint32_t *value) {
    double number;
    if (!scan_as_number(s, w, &number))
        return false;
    if (!(number >= 0 && number <= UINT32_MAX) || number != (uint32_t)number)
        return SCAN_FAIL(s, "expected a whole number from 0 to %u, not \"%.*s\"", UINT32_MAX, WORD_SHOWN(w));
    *value = (uint32_t)number;
    return true;
}

bool scan_numbers(scanner *s, size_t min, size_t max, double *values, size_t *count) {
    *count = 0;
    for (word w; scan_word(s, &w);) {
        double value;
        if (!scan_as_number(s, w, &value))
            return false;
        if (*count < max)
            values[(*count)++] = value;
    }
    return *count >= min || SCAN_FAIL(s, "the line is cut short: expected %zu numbers, not %zu", min, *count);
}

bool scan_check_position(const scanner *s, const double position[3]) {
    return (isfinite(position[0]) && isfinite(position[1]) && isfinite(position[2])) ||
           SCAN_FAIL(s, "a coordinate is infinite or not a number");
}
