#include "io/csv_numbers.h"

#include <math.h>

#include "io/numeral.h"

bool csv_is_missing(const csv *t, size_t column) {
    const char *cell = csv_cell(t, column);
    if (*cell >= '0' && *cell <= '9')
        return false;
    return !*cell || SDL_strcasecmp(cell, "NA") == 0 || SDL_strcasecmp(cell, "N/A") == 0 ||
           SDL_strcasecmp(cell, "NaN") == 0;
}

static const char *mark_name(char mark) {
    return mark == ',' ? "comma" : "point";
}

/* Any cell will do, such as 0,250 or 16.67. */
static void look_for_mark(csv *t) {
    for (size_t i = 0; !t->mark && i < t->row.filled; i++) {
        numeral n;
        if (numeral_parse(t->row.cells[i], &n) && n.mark && !n.doubtful) {
            t->mark = n.mark;
            t->mark_line = t->line_number;
        }
    }
}

static bool refuse_doubt(csv *t, const csv_column *column, const char *cell, char mark, size_t line, problem *p) {
    problem_set(p, STATUS_BAD_INPUT,
                "%.60s \"%s\" is ambiguous: the %s could mark decimals or thousands; save the file with one decimal "
                "mark and no thousands separators",
                t->header.cells[column->index], cell, mark_name(mark));
    return csv_blame(t, line, p);
}

/* For a number that has a mark. Leaves its value as the file means it. */
static bool settle(csv *t, csv_column *column, bool whole, numeral *n, problem *p) {
    const char *cell = csv_cell(t, column->index);
    look_for_mark(t);
    if (n->mark == t->mark) {
        column->fractions++;
    } else if (!n->doubtful) {
        return CSV_FAIL(t, p, "%.60s \"%.40s\" has a decimal %s, but line %zu has a decimal %s; use one throughout",
                        t->header.cells[column->index], cell, mark_name(n->mark), t->mark_line, mark_name(t->mark));
    } else if (column->fractions || (!t->mark && column->guesses && n->mark != column->guess_mark)) {
        return refuse_doubt(t, column, cell, n->mark, t->line_number, p);
    } else if (t->mark || whole) {
        n->value = n->grouped;
    } else if (column->guesses++ == 0) {
        column->guess_line = t->line_number;
        column->guess_mark = n->mark;
        snprintf(column->guess.text, sizeof column->guess.text, "%.39s", cell);
    }
    return true;
}

bool csv_number(csv *t, csv_column *column, range allowed, double *value, problem *p) {
    const char *cell = csv_cell(t, column->index);
    numeral n;
    bool parsed = numeral_parse(cell, &n);
    if (parsed && n.mark && !settle(t, column, allowed.whole, &n, p))
        return false;
    column->wholes += !n.mark;
    *value = n.value;
    return (parsed && n.value >= allowed.min && n.value <= allowed.max &&
            (!allowed.whole || n.value == floor(n.value))) ||
           CSV_FAIL(t, p, "%.60s must be a %snumber from %.10g to %.10g, not \"%.60s\"", t->header.cells[column->index],
                    allowed.whole ? "whole " : "", allowed.min, allowed.max, cell);
}

bool csv_column_finish(csv *t, const csv_column *column, problem *p) {
    if (!column->guesses || column->guess_mark == t->mark)
        return true;
    /* With nothing else to go by, a column of 16,667 and the like has three decimals, but one 1,234 among whole numbers
     * could be either. Where no semicolons suggest another locale, a point is a decimal point. */
    bool usual = column->guess_mark == '.' && t->separator != ';';
    return (!t->mark && (usual || column->guesses > column->wholes)) ||
           refuse_doubt(t, column, column->guess.text, column->guess_mark, column->guess_line, p);
}
