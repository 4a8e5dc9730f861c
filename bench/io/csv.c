#include "io/csv.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum {
    SAMPLE_ROWS = 100000, /* Enough to estimate the rest from. */
    COUNTER_DIGITS = 5    /* A whole number this long that never got shorter is a clock or a counter. */
};

csv *csv_create(text_stream *in, json_t *warnings) {
    csv *t = calloc(1, sizeof *t);
    if (t) {
        t->in = in;
        t->warnings = warnings;
        t->endings.shortest = t->endings.fewest_decimals = SIZE_MAX;
    }
    return t;
}

bool csv_blame(csv *t, size_t line_number, problem *p) {
    problem_prefix(p, "%s:%zu", t->in->name, line_number);
    t->failed = true;
    return false;
}

static bool refuse_rows(csv *t, problem *p) {
    t->failed = true;
    return FAIL(p, STATUS_BAD_INPUT, "%s has more than %s rows, which is the limit; split it", t->in->name,
                text_count(CSV_MAX_ROWS).text);
}

/* A line ends with LF, CRLF or CR. */
static bool read_line(csv *t, problem *p) {
    text_stream *in = t->in;
    size_t length = 0;
    t->line_number++;
    t->line_ended = false;
    while (!t->line_ended && text_stream_peek(in) != EOF) {
        size_t part = strcspn(in->at, "\r\n");
        if (part > CSV_MAX_LINE - length)
            return CSV_FAIL(t, p, "the line is longer than %s bytes, which is the limit",
                            text_count(CSV_MAX_LINE).text);
        memcpy(t->line + length, in->at, part);
        length += part;
        in->at += part;
        t->line_ended = in->at < in->end;
    }
    t->line[length] = '\0';
    if (t->line_ended && *in->at++ == '\r' && text_stream_peek(in) == '\n')
        in->at++;
    if (t->line[0] == '\xef' && strncmp(t->line, "\xef\xbb\xbf", 3) == 0) /* From files that were joined. */
        memmove(t->line, t->line + 3, length - 2);
    t->failed = !text_stream_check(in, p);
    return !t->failed && (length || t->line_ended);
}

static bool is_blank_or_comment(const char *line) {
    /* Ctrl-Z ends files that DOS's commands wrote. */
    const char *at = line + strspn(line, " \t,;\"\x1a");
    return !*at ||
           (at - line <= 1 && (strncmp(at, "//", 2) == 0 || strncmp(at, "# ", 2) == 0 || strncmp(at, "```", 3) == 0));
}

static bool next_line(csv *t, problem *p) {
    while (read_line(t, p)) {
        if (t->line_number > 4 * (size_t)CSV_MAX_ROWS) /* Blank lines must run out too. */
            return refuse_rows(t, p);
        if (!is_blank_or_comment(t->line))
            return true;
    }
    return false;
}

/* Copies the cell at `at` to `*out` with a zero byte, and returns where it stopped. */
static const char *copy_cell(const char *at, char separator, char **out, bool *open_quote) {
    char *start = *out, *to = start;
    while (*at != separator && (*at == ' ' || *at == '\t'))
        at++;
    if (*at == '"') {
        for (at++; *at && (*at != '"' || at[1] == '"'); at += 1 + (*at == '"'))
            if (to > start || *at != ' ')
                *to++ = *at;
        *open_quote = !*at;
        at += *at != '\0';
    }
    while (*at && *at != separator)
        *to++ = *at++;
    while (to > start && (to[-1] == ' ' || to[-1] == '\t' || (!separator && (to[-1] == ',' || to[-1] == ';'))))
        to--;
    *to = '\0';
    *out = to + 1;
    return at;
}

static void split(const char *line, char separator, csv_cells *c) {
    c->count = c->filled = 0;
    c->open_quote = false;
    char *out = c->text;
    for (const char *at = separator ? line : line + strspn(line, ";");; at++) {
        char *cell = c->cells[c->count++] = out;
        at = copy_cell(at, separator, &out, &c->open_quote);
        c->filled = *cell ? c->count : c->filled;
        if (!*at || c->count == CSV_MAX_COLUMNS)
            return;
    }
}

bool csv_next_title(csv *t, problem *p) {
    if (t->line_number >= CSV_MAX_TITLE_LINES || !next_line(t, p))
        return false;
    split(t->line, '\0', &t->row);
    return true;
}

bool csv_try_header(csv *t, bool (*fits)(const csv *t)) {
    for (const char *separator = ",;\t"; *separator; separator++) {
        split(t->line, *separator, &t->header);
        if (fits(t)) {
            t->separator = (char)(t->header.filled > 1 ? *separator : '\0');
            t->least_cells = t->header.filled;
            return true;
        }
    }
    return false;
}

void csv_start_column(csv *t, const char *name) {
    split(name, '\0', &t->header);
    t->separator = '\0';
    t->least_cells = 1;
    t->line_pending = true;
}

void csv_start_rows(csv *t, const char *name) {
    char names[CSV_MAX_LINE];
    size_t length = (size_t)snprintf(names, sizeof names, "%.100s", name);
    for (size_t i = 1; i < t->least_cells; i++)
        length += (size_t)snprintf(names + length, sizeof names - length, ",column %zu", i + 1);
    split(names, ',', &t->header);
    t->line_pending = true;
}

/* Separators count, or "Frame;Time" would pass for "frametime". So do letters such as the micro sign. */
static bool name_matches(const char *cell, const char *name) {
    for (const unsigned char *c = (const unsigned char *)cell; *c; c++)
        if ((isalnum(*c) || *c >= 0x80 || strchr(",;\t", *c)) && tolower(*c) != *name++)
            return false;
    return !*name;
}

size_t csv_find(const csv *t, const char *name) {
    for (size_t i = 0; i < t->header.filled; i++)
        if (name_matches(t->header.cells[i], name))
            return i;
    return CSV_NO_COLUMN;
}

static bool repeats_header(const csv *t) {
    size_t same = 0;
    while (same < t->header.filled && strcmp(t->header.cells[same], csv_cell(t, same)) == 0)
        same++;
    return same == t->header.filled;
}

static bool sums_up(const csv *t) {
    static const char *const words[] = {"total", "sum", "average"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (SDL_strcasecmp(t->row.cells[0], words[i]) == 0)
            return true;
    return false;
}

/* Only the file's last line may lack its line end, and a program that was killed leaves it half written. */
static bool ends_whole(csv *t) {
    csv_endings *e = &t->endings;
    const char *cell = t->row.cells[t->row.count - 1];
    size_t length = strlen(cell), whole = length;
    while (whole > 0 && isdigit((unsigned char)cell[whole - 1]))
        whole--;
    size_t decimals = whole > 0 && (cell[whole - 1] == '.' || cell[whole - 1] == ',') ? length - whole : 0;
    if (!t->line_ended && t->row_count > 0) {
        bool numeric = isdigit((unsigned char)*cell) || *cell == '-', fixed = e->fewest_decimals == e->most_decimals;
        if ((!length && e->shortest) || (numeric && fixed && decimals < e->most_decimals) ||
            (!whole && !e->most_decimals && !e->shrank && length < e->last_length && e->last_length >= COUNTER_DIGITS))
            return false;
        if (length < e->longest && !(numeric && fixed && decimals))
            notes_add(t->warnings, "%s:%zu: the last line has no line end, so \"%.40s\" may be cut short; it is kept",
                      t->in->name, t->line_number, cell);
    }
    *e = (csv_endings){.last_length = length,
                       .shortest = length < e->shortest ? length : e->shortest,
                       .longest = length > e->longest ? length : e->longest,
                       .fewest_decimals = decimals < e->fewest_decimals ? decimals : e->fewest_decimals,
                       .most_decimals = decimals > e->most_decimals ? decimals : e->most_decimals,
                       .shrank = e->shrank || length < e->last_length};
    return true;
}

/* Always false: such a row ends the table, with a warning if it is the last and otherwise with an error. */
static bool stop_at_short_row(csv *t, problem *p) {
    size_t number = t->line_number;
    short_text start;
    snprintf(start.text, sizeof start.text, "%.39s", t->line);
    if (next_line(t, p)) {
        if (t->row.open_quote)
            problem_set(p, STATUS_BAD_INPUT, "a quote is not closed in the row that starts \"%s\"", start.text);
        else
            problem_set(p, STATUS_BAD_INPUT, "the row that starts \"%s\" has only %zu of the table's %zu cells",
                        start.text, t->row.count, t->least_cells);
        return csv_blame(t, number, p);
    }
    t->cut_short = true;
    notes_add(t->warnings, "%s:%zu: the last line is cut short, and is left out", t->in->name, number);
    return false;
}

static bool accept_row(csv *t, problem *p) {
    const csv_cells *row = &t->row;
    if (row->count < t->least_cells || row->open_quote || !ends_whole(t))
        return stop_at_short_row(t, p);
    if (!t->ragged && row->filled > t->header.filled && row->count != t->header.count)
        return CSV_FAIL(t, p, "the row has %zu cells and the header %zu%s", row->filled, t->header.filled,
                        t->separator == ',' ? "; numbers with commas need quotes, or semicolons between them" : "");
    if (++t->row_count > CSV_MAX_ROWS ||
        (t->row_count == SAMPLE_ROWS && text_stream_exceeds(t->in, SAMPLE_ROWS, CSV_MAX_ROWS - SAMPLE_ROWS)))
        return refuse_rows(t, p);
    return true;
}

bool csv_next_row(csv *t, problem *p) {
    while (t->line_pending || next_line(t, p)) {
        t->line_pending = false;
        split(t->line, t->separator, &t->row);
        if (repeats_header(t))
            continue;
        if (!sums_up(t))
            return accept_row(t, p);
        size_t number = t->line_number;
        if (next_line(t, p)) {
            problem_set(p, STATUS_BAD_INPUT, "\"%s\" is a summary among the rows; delete it", t->row.cells[0]);
            return csv_blame(t, number, p);
        }
        notes_add(t->warnings, "%s:%zu: the row \"%s\" is left out", t->in->name, number, t->row.cells[0]);
        break;
    }
    return false;
}
