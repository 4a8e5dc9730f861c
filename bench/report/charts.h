/* Charts of saved results. */
#ifndef REPORT_CHARTS_H
#define REPORT_CHARTS_H

#include "base/json.h"

/* Each path is a result folder, its result.json, or a folder that holds result folders. Adds the files that it writes
 * into `folder` to a list. */
bool charts_draw(const char *const *paths, size_t count, const char *folder, json_t *written, problem *p);

#endif
