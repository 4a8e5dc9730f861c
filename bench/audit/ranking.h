/* Several chains of one model, at equal quality. */
#ifndef AUDIT_RANKING_H
#define AUDIT_RANKING_H

#include "audit/audit.h"

/* Refuses a chain whose full mesh is not the first's. All must have the first's frame. */
bool ranking_check(const examined_chain *first, const examined_chain *other, problem *p);

bool ranking_measure(examined_chain *chains, path_list paths, ranking *r, problem *p);

/* Saves ranking.png and ranking.svg. */
bool ranking_draw(ranking *r, const char *folder, problem *p);

#endif
