/* Gives each mesh node of a file a child for each level, and packs the result. */
#ifndef TUNE_LEVEL_NODES_H
#define TUNE_LEVEL_NODES_H

#include "tune/tuned_chain.h"

typedef struct output_def {
    const group_maker *maker;
    const tuned_chain *chains;
    size_t chain_count;
    engine target;
} output_def;

typedef struct tuned_output {
    file_data packed;
    uint32_t *chain_of; /* For each of its nodes that is a first level, the place of its chain plus 1; otherwise 0. */
} tuned_output;

/* It leaves the source as it was, so it can be called again. Destroy the output even if this fails. */
bool tuned_output_create(const output_def *def, tuned_output *out, problem *p);
void tuned_output_destroy(tuned_output *out);

#endif
