/* Pictures of what a change of content did. Each has the full meshes above and one method below. Where the baseline has
 * that frame, its pictures are on the left and the new ones on the right. */
#ifndef RUN_CHANGE_PICTURES_H
#define RUN_CHANGE_PICTURES_H

#include "results/baseline.h"
#include "run/benchmark.h"

/* For a session that has been measured. Saves one for each method in the run's folder, adds its path to `paths`, and
 * adds sentences about them to `notes`. */
bool change_pictures_save(session *s, const baseline *stored, const run_outcome *run, json_t *paths, json_t *notes,
                          problem *p);

#endif
