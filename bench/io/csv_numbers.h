/* A table's numbers. Whether 1,234 is about one or about a thousand is settled by the file's other numbers. */
#ifndef IO_CSV_NUMBERS_H
#define IO_CSV_NUMBERS_H

#include "io/csv.h"

/* Start with `index` set and the rest zero. */
typedef struct csv_column {
    size_t index;
    size_t wholes, fractions; /* Values so far that had no decimal mark, and that had one. */
    size_t guesses;           /* Marks taken for decimal ones before the file had shown its own. The first was: */
    size_t guess_line;
    char guess_mark;
    short_text guess;
} csv_column;

/* Whether the cell is empty, NA, N/A or NaN. */
bool csv_is_missing(const csv *t, size_t column);

/* The row's value. Errors give the line, the column and the cell. */
bool csv_number(csv *t, csv_column *column, range allowed, double *value, problem *p);

/* Call it after the last row: it refuses guesses that the rest of the file did not bear out. */
bool csv_column_finish(csv *t, const csv_column *column, problem *p);

#endif
