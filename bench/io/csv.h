/* Tables as people save them, read a row at a time. docs/logs.md lists the forms. */
#ifndef IO_CSV_H
#define IO_CSV_H

#include "base/text.h"
#include "io/notes.h"
#include "io/text_stream.h"

#define CSV_MAX_ROWS 50000000u
#define CSV_MAX_LINE 65536u /* Bytes. */
#define CSV_MAX_COLUMNS 2048u
#define CSV_MAX_TITLE_LINES 1000u
#define CSV_NO_COLUMN SIZE_MAX

typedef struct csv_cells {
    char *cells[CSV_MAX_COLUMNS]; /* Without quotes, or the spaces around them. */
    size_t count, filled;         /* All, and up to the last that is not empty. */
    bool open_quote;
    char text[CSV_MAX_LINE + 1];
} csv_cells;

/* The rows' last cells so far. They show whether a line that has no line end is whole. */
typedef struct csv_endings {
    size_t last_length, shortest, longest, fewest_decimals, most_decimals;
    bool shrank; /* One was shorter than the one before. */
} csv_endings;

typedef struct csv {
    text_stream *in;
    json_t *warnings;
    char line[CSV_MAX_LINE + 1];
    size_t line_number, row_count;
    bool line_ended, line_pending;
    bool failed;    /* Tells an error from the end, once a step has returned false. */
    char separator; /* 0 for a single column, where a comma is part of the number. */
    csv_cells header, row;
    size_t least_cells; /* That a row must have. */
    bool ragged;        /* A row may have any number of cells beyond those. */
    bool cut_short;     /* The last line was, and is left out. */
    csv_endings endings;
    char mark;        /* The decimal mark, once a number has shown it... */
    size_t mark_line; /* ...on this line. */
} csv;

/* The caller frees it. NULL without memory. */
csv *csv_create(text_stream *in, json_t *warnings);

/* Before the header: steps to the next line that is neither blank nor a comment, and leaves it in `row` as one cell.
 * False at the end, after CSV_MAX_TITLE_LINES, or on failure. */
bool csv_next_title(csv *t, problem *p);

/* Makes that line the header, if it `fits` when split at commas, semicolons or tabs. */
bool csv_try_header(csv *t, bool (*fits)(const csv *t));

/* Makes that line the first row of a single column, under this name. */
void csv_start_column(csv *t, const char *name);

/* Makes the line that was taken for a header the first row. The first column gets this name, and the rest numbers. */
void csv_start_rows(csv *t, const char *name);

/* A column's place, or CSV_NO_COLUMN. Give the name in lower-case letters and digits: the header's case, spaces and
 * punctuation are ignored. */
size_t csv_find(const csv *t, const char *name);

/* Steps to the next row. False at the end, or on failure. */
bool csv_next_row(csv *t, problem *p);

/* "" where the row has no such column. */
static inline const char *csv_cell(const csv *t, size_t column) {
    return column < t->row.count ? t->row.cells[column] : "";
}

/* Always false. Puts "file:line: " before the problem's message. */
bool csv_blame(csv *t, size_t line_number, problem *p);
#define CSV_FAIL(t, p, ...) (problem_set(p, STATUS_BAD_INPUT, __VA_ARGS__), csv_blame(t, (t)->line_number, p), false)

#endif
