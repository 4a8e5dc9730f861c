/* The logs that need more than a time from each row. Each reads the rows under a header that it recognises. */
#ifndef LOGS_TABLES_H
#define LOGS_TABLES_H

#include "io/csv_numbers.h"
#include "logs/collector.h"

bool is_fraps_header(const csv *t);
bool log_read_fraps(csv *t, collector *c, problem *p);

bool is_mangohud_header(const csv *t);
bool log_read_mangohud(csv *t, collector *c, problem *p);

/* Early versions describe the computer, and then give rows with no header. The line last tried as a header is then the
 * first row. */
bool is_mangohud_preamble(const csv *t);
bool is_mangohud_row(const csv *t);
bool log_read_early_mangohud(csv *t, collector *c, problem *p);

/* The row's frame time, or 0 where it has none. */
bool log_row_time(csv *t, csv_column *column, double *time, problem *p);

#endif
