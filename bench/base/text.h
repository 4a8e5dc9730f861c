/* Strings: safe forms for output, numbers in and out, and the nearest valid name. */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include <SDL_stdinc.h> /* For SDL_strcasecmp and SDL_iconv, which ISO C lacks. */

#include "base/problem.h"

/* Returned by value, so that it can be formatted inside another printf. */
typedef struct short_text {
    char text[40];
} short_text;

typedef struct long_text {
    char text[4096];
} long_text;

/* The bytes in the UTF-8 character that starts here, or 0 if none does. `control` gets its number if it must be kept
 * from a terminal, and otherwise 0. */
size_t text_character(const char *text, unsigned *control);

/* Whether the text is UTF-8 without control characters. */
bool text_is_printable(const char *text);

#define TEXT_ESCAPE_GROWTH 4u /* The most bytes that one byte becomes. */

/* Copies as much as fits, with control characters written like \n and \x1b, and "?" for bytes that are not UTF-8. */
void text_escape(const char *text, char *escaped, size_t size);
long_text text_printable(const char *text);

/* For the caller to free; NULL without memory. */
char *text_copy(const char *text);

/* Appends as much as fits. */
PRINTF_LIKE(3) void text_append(char *buffer, size_t size, const char *format, ...);

/* Ignores the case of ASCII letters. */
bool text_ends_with(const char *text, const char *ending);

#define TEXT_ITEM_SIZE 4096

/* Copies one item of a list separated by commas. False past the last. */
bool text_list_item(const char *list, size_t index, char item[TEXT_ITEM_SIZE]);

short_text text_count(double count); /* 1,234,567 */
short_text text_bytes(double bytes); /* 12.3 MB, in powers of 1,000 */
short_text text_duration(double seconds);
short_text text_figure(double value); /* At least three significant digits. */

/* In characters, so that accents do not push a row out of line. */
int text_width(const char *text);

typedef struct range {
    double min, max;
    bool whole;
} range;

/* Errors name `subject`, such as "--copies". */
bool range_check(range allowed, double value, const char *subject, problem *p);
bool range_parse(range allowed, const char *text, const char *subject, double *value, problem *p);

/* Start with `given` set and the rest zero, then offer each valid name. */
typedef struct name_search {
    const char *given;
    const char *nearest;
    size_t distance;
    const char *offered[24]; /* The first few. */
    size_t count;
} name_search;

/* Returns whether this is the name given. */
bool name_offer(name_search *search, const char *name);

/* Always false: unknown KIND "given"; did you mean "nearest"? */
bool name_refuse(const name_search *search, const char *kind, problem *p);

/* Finds `given` among `count` names, or refuses it. */
bool name_choose(const char *given, const char *const *names, size_t count, const char *kind, uint32_t *index,
                 problem *p);

#endif
