/* Removing nodes from a GLB, with all that only they use. */
#ifndef EXPORT_GLB_PRUNING_H
#define EXPORT_GLB_PRUNING_H

#include "export/glb/glb.h"

/* `removed` has an entry for each node. Their animation channels go with them, and what is left is renumbered. Refuses
 * a file in which something else needs one of them, or that has an extension whose references are unknown. */
bool glb_remove_nodes(glb *file, const bool *removed, problem *p);

#endif
