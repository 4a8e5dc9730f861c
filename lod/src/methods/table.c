#include "methods/options.h"

#include <string.h>

const char *const lod_switch_names[] = {"off", "on"};

const lod_method *lod_method_at(uint32_t index) {
    static const lod_method *const methods[] = {&lod_method_full,   &lod_method_fixed,    &lod_method_dlod,
                                                &lod_method_remesh, &lod_method_collapse, &lod_method_cluster};
    return index < sizeof methods / sizeof(const lod_method *) ? methods[index] : NULL;
}

const lod_method *lod_method_find(const char *name) {
    const lod_method *method = NULL;
    for (uint32_t i = 0; (method = lod_method_at(i)) != NULL; i++)
        if (strcmp(method->name, name) == 0)
            break;
    return method;
}
