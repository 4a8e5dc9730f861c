/* Saved results as one web page that needs no other file. */
#ifndef REPORT_PAGE_PAGE_H
#define REPORT_PAGE_PAGE_H

#include "results/series/saved.h"

/* The command that repeats a run, for the caller to free; NULL if there is none. */
typedef char *command_writer(const summary *s);

/* There must be at least one result. Write errors stay in the stream. */
bool page_write(const saved_results *set, command_writer *command, FILE *file, problem *p);

#endif
