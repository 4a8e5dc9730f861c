#include "base/text.h"

#include <ctype.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The length of the well-formed UTF-8 sequence that starts here, or 0. */
static size_t sequence_length(const unsigned char *c) {
    if (c[0] < 0x80)
        return 1;
    if (c[0] < 0xc2 || c[0] > 0xf4 || (c[0] == 0xe0 && c[1] < 0xa0) || (c[0] == 0xed && c[1] > 0x9f) ||
        (c[0] == 0xf0 && c[1] < 0x90) || (c[0] == 0xf4 && c[1] > 0x8f))
        return 0;
    size_t length = 2u + (c[0] >= 0xe0) + (c[0] >= 0xf0);
    for (size_t i = 1; i < length; i++)
        if ((c[i] & 0xc0) != 0x80)
            return 0;
    return length;
}

/* The character's number if it commands a terminal or reverses the text after it, and otherwise 0. */
static unsigned control_code(const unsigned char *c, size_t length) {
    unsigned code = length == 1 ? c[0] : c[0] & 0xffu >> (length + 1);
    for (size_t i = 1; i < length; i++)
        code = code << 6 | (c[i] & 0x3fu);
    bool control = code < ' ' || (code >= 0x7f && code < 0xa0),
         bidirectional = (code >= 0x202a && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
    return control || bidirectional ? code : 0;
}

size_t text_character(const char *text, unsigned *control) {
    size_t length = sequence_length((const unsigned char *)text);
    *control = length ? control_code((const unsigned char *)text, length) : 0;
    return length;
}

bool text_is_printable(const char *text) {
    unsigned control = 0;
    size_t length = 1;
    for (; *text && length && !control; text += length)
        length = text_character(text, &control);
    return length && !control;
}

void text_escape(const char *text, char *escaped, size_t size) {
    size_t used = 0;
    while (*text) {
        unsigned control;
        size_t length = text_character(text, &control);
        char piece[TEXT_ESCAPE_GROWTH + 4] = "?";
        if (control == '\t' || control == '\n' || control == '\r')
            snprintf(piece, sizeof piece, "\\%c", control == '\t' ? 't' : control == '\n' ? 'n' : 'r');
        else if (control)
            snprintf(piece, sizeof piece, control < 0x80 ? "\\x%02x" : "\\u%04x", control & 0xffff);
        else if (length)
            memcpy(piece, text, length);
        if (used + strlen(piece) >= size)
            break;
        memcpy(escaped + used, piece, strlen(piece));
        used += strlen(piece);
        text += length ? length : 1;
    }
    escaped[used] = '\0';
}

long_text text_printable(const char *text) {
    long_text result;
    text_escape(text, result.text, sizeof result.text);
    return result;
}

char *text_copy(const char *text) {
    char *copy = malloc(strlen(text) + 1);
    return copy ? memcpy(copy, text, strlen(text) + 1) : NULL;
}

void text_append(char *buffer, size_t size, const char *format, ...) {
    size_t used = strlen(buffer);
    va_list values;
    va_start(values, format);
    vsnprintf(buffer + used, size - used, format, values);
    va_end(values);
}

bool text_ends_with(const char *text, const char *ending) {
    return strlen(text) >= strlen(ending) && SDL_strcasecmp(text + strlen(text) - strlen(ending), ending) == 0;
}

bool text_list_item(const char *list, size_t index, char item[TEXT_ITEM_SIZE]) {
    for (; list && index > 0; index--) {
        list = strchr(list, ',');
        list = list ? list + 1 : NULL;
    }
    if (list)
        snprintf(item, TEXT_ITEM_SIZE, "%.*s", (int)strcspn(list, ","), list);
    return list != NULL;
}

short_text text_count(double count) {
    char digits[24];
    snprintf(digits, sizeof digits, "%.0f", count);
    short_text result = {0};
    for (size_t i = 0, length = strlen(digits), out = 0; i < length; i++) {
        if (i > 0 && (length - i) % 3 == 0 && isdigit((unsigned char)digits[i - 1]))
            result.text[out++] = ',';
        result.text[out++] = digits[i];
    }
    return result;
}

short_text text_bytes(double bytes) {
    static const char *const units[] = {"B", "kB", "MB", "GB", "TB"};
    size_t unit = 0;
    for (; bytes >= 999.95 && unit + 1 < COUNT_OF(units); unit++)
        bytes /= 1000;
    short_text result;
    snprintf(result.text, sizeof result.text, "%.*f %s", unit > 0, bytes, units[unit]);
    return result;
}

short_text text_duration(double seconds) {
    short_text result;
    if (seconds < 100)
        snprintf(result.text, sizeof result.text, "%.*f s", seconds < 10, seconds);
    else if (seconds < 6000)
        snprintf(result.text, sizeof result.text, "%.*f min", seconds < 600, seconds / 60);
    else
        snprintf(result.text, sizeof result.text, "%.1f hours", seconds / 3600);
    return result;
}

short_text text_figure(double value) {
    short_text digits;
    snprintf(digits.text, sizeof digits.text, "%.*f", (value < 1000) + (value < 10) + (value < 1), value);
    return digits;
}

int text_width(const char *text) {
    int width = 0;
    for (; *text; text++)
        width += (*text & 0xc0) != 0x80;
    return width;
}

static bool in_range(range allowed, double value) {
    return value >= allowed.min && value <= allowed.max && (!allowed.whole || value == floor(value));
}

static bool refuse_number(range allowed, const char *text, const char *subject, problem *p) {
    return FAIL(p, STATUS_BAD_INPUT, "%s must be a %snumber from %.10g to %.10g, not \"%s\"", subject,
                allowed.whole ? "whole " : "", allowed.min, allowed.max, text);
}

bool range_check(range allowed, double value, const char *subject, problem *p) {
    char text[32];
    snprintf(text, sizeof text, "%.10g", value);
    return in_range(allowed, value) || refuse_number(allowed, text, subject, p);
}

bool range_parse(range allowed, const char *text, const char *subject, double *value, problem *p) {
    char *end;
    *value = strtod(text, &end);
    bool decimal = *text && !*end && text[strspn(text, "0123456789+-.eE")] == '\0';
    return (decimal && in_range(allowed, *value)) || refuse_number(allowed, text, subject, p);
}

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

/* Edits, swaps of neighbours among them, that turn the start of one name into the start of the other. */
static size_t edit_distance(const char *a, const char *b) {
    enum {
        LONGEST = 48
    };
    size_t rows = least(strlen(a), LONGEST), columns = least(strlen(b), LONGEST), cost[LONGEST + 1][LONGEST + 1] = {0};
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            bool same = tolower((unsigned char)a[i - 1]) == tolower((unsigned char)b[j - 1]);
            cost[i][j] = least(least(cost[i - 1][j], cost[i][j - 1]) + 1, cost[i - 1][j - 1] + !same);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                cost[i][j] = least(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    }
    return cost[rows][columns];
}

bool name_offer(name_search *search, const char *name) {
    if (strcmp(search->given, name) == 0)
        return true;
    if (search->count < COUNT_OF(search->offered))
        search->offered[search->count] = name;
    search->count++;
    size_t distance = edit_distance(search->given, name);
    if (strlen(search->given) >= 4 && strstr(name, search->given))
        distance = least(distance, 2);
    if (!search->nearest || distance < search->distance) {
        search->nearest = name;
        search->distance = distance;
    }
    return false;
}

bool name_refuse(const name_search *search, const char *kind, problem *p) {
    if (!search->nearest)
        return FAIL(p, STATUS_BAD_INPUT, "unknown %s \"%.200s\"; there are none", kind, search->given);
    if (search->distance <= (strlen(search->given) + 1) / 2)
        return FAIL(p, STATUS_BAD_INPUT, "unknown %s \"%.200s\"; did you mean \"%s\"?", kind, search->given,
                    search->nearest);
    /* A guess from so far off would mislead. */
    problem_set(p, STATUS_BAD_INPUT, "unknown %s \"%.200s\"", kind, search->given);
    for (size_t i = 0; search->count <= COUNT_OF(search->offered) && i < search->count; i++)
        text_append(p->message, sizeof p->message, "%s%s", i ? ", " : "; choose from ", search->offered[i]);
    return false;
}

bool name_choose(const char *given, const char *const *names, size_t count, const char *kind, uint32_t *index,
                 problem *p) {
    name_search search = {.given = given};
    for (*index = 0; *index < count; ++*index)
        if (name_offer(&search, names[*index]))
            return true;
    return name_refuse(&search, kind, p);
}
