/* Models are built a batch at a time. Small ones of much the same size go side by side, one to a thread. A large one
 * goes alone, and uses the threads for its own levels. */
#ifndef LOD_SELECT_MODEL_BATCHES_H
#define LOD_SELECT_MODEL_BATCHES_H

#include "select/builtin.h"

#define LOD_MAX_BATCHED_MODELS 64u

/* How many models make the batch that starts at `first`. */
uint32_t lod_model_batch_size(const lod_setup *setup, uint32_t first);

/* `built` has one for each of them, with its `data` and `pool` set. */
lod_status lod_model_batch_build(const lod_builtin *builtin, const lod_setup *setup, uint32_t first,
                                 lod_built_model *built, lod_report *report);

#endif
