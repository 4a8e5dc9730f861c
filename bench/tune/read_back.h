/* Reads a tuned file as any other command would, and puts each level through `audit`'s tests. One that fails takes over
 * later, or else is dropped. So the figures that `tune` gives are the file's own. */
#ifndef TUNE_READ_BACK_H
#define TUNE_READ_BACK_H

#include "chains/faults.h"
#include "tune/level_nodes.h"

typedef struct read_back_def {
    const output_def *output;
    tuned_chain *chains; /* The same as the output's. */
    const context *gl;
    const char *picture_folder; /* It is there already. */
    const interrupt *interrupt;
} read_back_def;

/* Settles the chains' levels and switches, and saves a picture of each level where it takes over. */
bool read_back(const read_back_def *def, const tuned_output *out, problem *p);

#define LEVEL_PICTURE_FILES "*LOD[0-9].png"

/* `number` is the chain's among those of a game's level, from 1; or 0 for a model's. */
bool level_picture_path(const char *folder, const tuned_chain *c, size_t number, uint32_t level, char path[PATH_SIZE],
                        problem *p);

#endif
