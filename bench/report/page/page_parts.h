/* The parts of a page, which page.c puts in order. */
#ifndef REPORT_PAGE_PAGE_PARTS_H
#define REPORT_PAGE_PAGE_PARTS_H

#include "report/page/page.h"
#include "report/text/html.h"
#include "results/series/conclusions.h"

typedef struct page {
    FILE *file;
    method_list *methods; /* One for each label in the page; it settles their colours. */
} page;

/* A result's conclusion in words. A brief one leaves out a plain run's lead and page_plain_caveat. */
void page_verdict(const page *pg, const summary *s, bool brief);

/* For each pair of methods that several finished plain runs have, how many runs gave each verdict. */
void page_tally(const page *pg, const saved_results *set);

/* Says that a plain run is not at equal image quality. */
void page_plain_caveat(const page *pg);

/* A result's figures, hitches and notes. */
void page_tables(const page *pg, const summary *s);

/* For each method, a level's meshes in order of image error and of triangles. */
void page_meshes(const page *pg, const summary *s);

/* One table with the chief figures of all the results. */
void page_overview(const page *pg, const saved_results *set);

/* The ranking of models. */
void page_models(const page *pg, const conclusions *c);

/* Each method's worst frame, in about `budget` bytes. `number` is the result's, and keeps the pictures' ids apart. */
void page_frames(const page *pg, const summary *s, const char *folder, size_t number, size_t budget);

#endif
