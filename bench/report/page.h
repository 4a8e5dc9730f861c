/* Saved results as one web page that needs no other file. */
#ifndef REPORT_PAGE_H
#define REPORT_PAGE_H

#include "results/saved.h"

/* What a page needs to know of a result, beyond its contents. */
typedef struct page_origin {
    char folder[PATH_SIZE];
    char *command; /* That repeats it; NULL if its settings give none. */
} page_origin;

/* `origins` has one for each result, of which there must be at least one. Write errors stay in the stream. */
bool page_write(const saved_results *set, const page_origin *origins, FILE *file, problem *p);

#endif
