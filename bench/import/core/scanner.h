/* Words and numbers from the lines of a text file, whatever its line ends and whatever the locale. */
#ifndef IMPORT_CORE_SCANNER_H
#define IMPORT_CORE_SCANNER_H

#include "platform/files.h"

typedef struct word {
    const char *text; /* No zero byte ends it. */
    size_t length;
} word;

/* For "%.*s" in a message. */
#define WORD_SHOWN(w) (int)((w).length < 60 ? (w).length : 60), (w).text

typedef struct scanner {
    const char *path;
    problem *problem;
    const char *at, *end;
    size_t line;
    bool comments;      /* A word that starts with # ends the line. */
    bool continuations; /* A backslash at the end of a line joins it to the next. */
} scanner;

scanner scanner_start(const char *path, const file_data *data, problem *p);

/* Sets the problem to "path:line: message", for `return SCAN_FAIL(...)`. */
PRINTF_LIKE(2) void scan_refuse(const scanner *s, const char *format, ...);
#define SCAN_FAIL(...) (scan_refuse(__VA_ARGS__), false)

/* False at the end of the line. */
bool scan_word(scanner *s, word *w);

/* From this line or a later one. False at the end of the file. */
bool scan_any_word(scanner *s, word *w);

/* What is left of the line, without the spaces around it. */
word scan_rest(scanner *s);

/* Skips what is left of the line. False if there is no other. */
bool scan_next_line(scanner *s);

/* Whether the file ends within this line, with no line end: the mark of a file that may have been cut. */
bool scan_line_is_unfinished(const scanner *s);

/* Ignores case; `text` is in lower case. */
bool word_is(word w, const char *text);

/* Decimal, or one of the spellings of NaN and infinity. */
bool word_to_number(word w, double *value);

/* These refuse any other word, naming a decimal comma as the cause where it is one. */
bool scan_as_number(const scanner *s, word w, double *value);
bool scan_as_count(const scanner *s, word w, uint32_t *value);

/* Reads the rest of the line, which must be at least `min` numbers, and keeps the first `max`. */
bool scan_numbers(scanner *s, size_t min, size_t max, double *values, size_t *count);

/* Refuses NaN and infinity. */
bool scan_check_position(const scanner *s, const double position[3]);

#endif
