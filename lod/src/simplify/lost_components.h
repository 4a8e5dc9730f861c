/* meshoptimizer drops small components in no useful order. This puts that right. */
#ifndef LOD_SIMPLIFY_LOST_COMPONENTS_H
#define LOD_SIMPLIFY_LOST_COMPONENTS_H

#include "simplify/simplify.h"

/* Corrects a simplification of the wanted mesh, given as indices with room for all of the mesh's. A component that
 * vanished although its removal error is over `error` comes back as its largest triangle, with both sides if it was
 * closed, and components that matter less make room for it. */
lod_status lod_restore_components(const lod_allocator *allocator, const lod_simplify_def *wanted, double error,
                                  lod_mesh *simplified);

#endif
