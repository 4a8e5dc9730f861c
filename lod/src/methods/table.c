/* The built-in methods. */
#include <string.h>

#include "methods/options.h"
#include "select/build.h"

/* One row for each, in the order that `lodbench list` shows. Its file in this folder defines it with LOD_BUILTIN. */
// clang-format off
#define METHODS(ROW) \
    ROW(full)        \
    ROW(fixed)       \
    ROW(dlod)        \
    ROW(remesh)      \
    ROW(collapse)    \
    ROW(cluster)
// clang-format on

#define DECLARE(id) extern const lod_builtin lod_builtin_##id;
#define ADDRESS(id) &lod_builtin_##id,
METHODS(DECLARE)
static const lod_builtin *const builtins[] = {METHODS(ADDRESS) NULL};

const char *const lod_switch_names[] = {"off", "on"};

const lod_method *lod_method_at(uint32_t index) {
    return index < sizeof builtins / sizeof(const lod_builtin *) - 1 ? &builtins[index]->method : NULL;
}

const lod_method *lod_method_find(const char *name) {
    uint32_t index = 0;
    while (builtins[index] && strcmp(builtins[index]->method.name, name) != 0)
        index++;
    return lod_method_at(index);
}

/* Going by `create` also finds the method behind a copy of its table. */
lod_status lod_build_create(const lod_selector_def *def, lod_build **build, lod_error *error) {
    uint32_t index = 0;
    while (builtins[index] && (!def->method || builtins[index]->method.create != def->method->create))
        index++;
    return lod_build_with(builtins[index], def, build, error);
}
