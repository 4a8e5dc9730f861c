/* What `compare` does before its laps: it matches the candidate's quality, and finds what a difference comes from. */
#ifndef RUN_CONTEST_H
#define RUN_CONTEST_H

#include "run/measure/image_quality.h"
#include "run/session.h"

/* Adds the candidate at the baseline's image quality as a third method, where the settings allow a search. It may raise
 * the pass's frames. */
bool contest_prepare(session *s, quality_pass *pass, measurements *all, problem *p);

#endif
