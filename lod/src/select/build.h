/* A lod_build's insides, and the checks that it shares with a selector. */
#ifndef LOD_SELECT_BUILD_H
#define LOD_SELECT_BUILD_H

#include "select/builtin.h"

struct lod_build {
    lod_pool pool;
    const lod_builtin *builtin;
    lod_setup setup; /* Its `models` array is the build's own copy. It has no objects and no sink. */
    lod_built_model *models;
    lod_report report;
};

/* LOD_INVALID unless the def's method, options and models are fit to build from. */
lod_status lod_check_method_and_models(const lod_selector_def *def, lod_error *error);

/* lod_build_create, given the built-in method that the def names, or NULL. */
lod_status lod_build_with(const lod_builtin *builtin, const lod_selector_def *def, lod_build **build, lod_error *error);

#endif
