/* Strings: safe forms for output, numbers in and out, and the nearest valid name. */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include "base/problem.h"

/* Returned by value, so that it can be formatted inside another printf. */
typedef struct short_text {
    char text[40];
} short_text;

/* Replaces control characters with spaces, and bytes that are not UTF-8 with question marks. */
void text_make_printable(char *text);

/* Appends as much as fits. */
PRINTF_LIKE(3) void text_append(char *buffer, size_t size, const char *format, ...);

/* Ignores the case of ASCII letters. */
bool text_ends_with(const char *text, const char *ending);

#define TEXT_ITEM_SIZE 4096

/* Copies one item of a list separated by commas. False past the last. */
bool text_list_item(const char *list, size_t index, char item[TEXT_ITEM_SIZE]);

/* Appends a space, unless the buffer is empty, and the word as a shell would need it. */
void text_append_word(char *buffer, size_t size, const char *word);

short_text text_count(double count); /* 1,234,567 */
short_text text_bytes(double bytes); /* 12.3 MB, in powers of 1,000 */
short_text text_duration(double seconds);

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
