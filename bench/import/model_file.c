#include "import/model_file.h"

#include "import/asset.h"

bool model_file_load(const char *path, lod_mesh *mesh, problem *p) {
    asset a;
    bool ok = asset_load(&(asset_def){.path = path, .skip_textures = true}, &a, p);
    *mesh = (lod_mesh){0};
    if (ok) {
        *mesh = a.levels[0];
        a.levels[0] = (lod_mesh){0};
    }
    asset_destroy(&a);
    return ok;
}
