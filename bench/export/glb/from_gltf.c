#include "export/glb/loading.h"

#include "export/glb/draco.h"
#include "export/glb/materials.h"
#include "import/core/references.h"
#include "import/gltf/gltf.h"
#include "import/materials/texture_file.h"
#include "import/model_file.h"

static const char *const packings[] = {"EXT_meshopt_compression", "KHR_meshopt_compression"};

static bool take_views(gltf *g, glb *file) {
    for (uint32_t i = 0; i < g->counts[GLTF_VIEWS]; i++) {
        gltf_item *view = &g->items[GLTF_VIEWS][i];
        if (!gltf_load_view(g, view) || !gltf_hold(g, 2.0 * (double)view->data.size))
            return false;
        const file_data copy = {malloc(view->data.size + 1), view->data.size};
        if (!copy.bytes || !LIST_ADD(file->views, copy)) {
            free(copy.bytes);
            return FAIL_MEMORY(g->raw->problem);
        }
        memcpy(copy.bytes, view->data.bytes, copy.size);
        for (size_t k = 0; k < COUNT_OF(packings); k++)
            glb_remove_extension(glb_item(file, "bufferViews", i), packings[k]);
    }
    for (size_t k = 0; k < COUNT_OF(packings); k++)
        glb_drop_extension(file, packings[k]);
    return true;
}

/* An image of a kind that glTF does not allow becomes a PNG. */
static bool take_image(gltf *g, glb *file, uint32_t index) {
    raw_mesh *d = g->raw;
    json_t *picture = glb_item(file, "images", index);
    const char *uri = json_string_value(json_object_get(picture, "uri"));
    char name[PATH_SIZE], path[PATH_SIZE];
    file_data data;
    if (!uri || !gltf_decode_uri(g, uri, &data, name))
        return !uri;
    if (!data.bytes && !reference_find(d, d->path, name, path)) {
        raw_mesh_warn_missing(d, "%s: cannot find the texture %s, so only its name is kept", d->path, name);
        return true;
    }
    if (!data.bytes && !reference_read(d->context, path, TEXTURE_MAX_FILE_BYTES, &data, d->problem))
        return false;
    asset_texture texture = {0};
    bool ok = gltf_hold(g, 2.0 * (double)data.size);
    if (ok && glb_image_type(&data)) {
        glb_embed_bytes(file, picture, data);
        return true;
    }
    problem why;
    if (ok && texture_decode(&data, (double)TEXTURE_MAX_SIDE * TEXTURE_MAX_SIDE, &texture, &why))
        glb_embed_texels(file, picture, &texture);
    else if (ok)
        raw_mesh_warn_missing(d, "%s: images[%u] is left out: %s", d->path, index, why.message);
    free(texture.texels);
    free(data.bytes);
    return ok;
}

/* glTF demands the bounds of positions and of key times, and engines rely on them. Some exporters leave them out. */
static bool supply_bounds(gltf *g, glb *file, const json_t *holder, const char *key) {
    gltf_item *item;
    gltf_accessor values;
    if (!gltf_follow(g, holder, key, GLTF_ACCESSORS, &item))
        return false;
    if (!item || (json_at(item->json, "min") && json_at(item->json, "max")))
        return true;
    if (!gltf_open_accessor(g, item, 1, 4, &values))
        return false;
    values.normalized = false;
    double low[4] = {0}, high[4] = {0}, own[4];
    for (uint32_t i = 0; i < values.count; i++) {
        gltf_read_element(&values, i, own);
        for (uint32_t k = 0; k < values.width; k++) {
            low[k] = i ? lesser(low[k], own[k]) : own[k];
            high[k] = i ? greater(high[k], own[k]) : own[k];
        }
    }
    json_t *accessor = glb_item(file, "accessors", item->index);
    json_object_del(accessor, "min");
    json_object_del(accessor, "max");
    for (uint32_t k = 0; k < values.width; k++) {
        glb_append(file, accessor, "min", json_real(finite_float(low[k])));
        glb_append(file, accessor, "max", json_real(finite_float(high[k])));
    }
    return true;
}

static bool supply_all_bounds(gltf *g, glb *file) {
    const json_t *item, *part, *target;
    size_t i, k, t;
    bool ok = true;
    json_array_foreach (json_at(g->root, "meshes"), i, item) {
        json_array_foreach (json_at(item, "primitives"), k, part) {
            ok = ok &&
                 (gltf_extension(part, GLTF_DRACO) || supply_bounds(g, file, json_at(part, "attributes"), "POSITION"));
            json_array_foreach (json_at(part, "targets"), t, target)
                ok = ok && supply_bounds(g, file, target, "POSITION");
        }
    }
    json_array_foreach (json_at(g->root, "animations"), i, item)
        json_array_foreach (json_at(item, "samplers"), k, part)
            ok = ok && supply_bounds(g, file, part, "input");
    return ok;
}

/* Returns a URI that an extension has, and that would lead nowhere from the new file; or NULL. Extras are the user's.
 */
static const char *find_outside_uri(json_t *json, bool in_extension) {
    const char *key, *found = in_extension ? json_string_value(json_object_get(json, "uri")) : NULL;
    found = found && SDL_strncasecmp(found, "data:", 5) != 0 ? found : NULL;
    json_t *value;
    json_object_foreach (json, key, value)
        if (!found && strcmp(key, "extras") != 0)
            found = find_outside_uri(value, in_extension || strcmp(key, "extensions") == 0);
    for (size_t i = 0; !found && i < json_array_size(json); i++)
        found = find_outside_uri(json_array_get(json, i), in_extension);
    return found;
}

bool glb_from_gltf(raw_mesh *d, glb *file) {
    assert(d->for_export);
    *file = (glb){0};
    file_data data = {0};
    gltf g = {0};
    bool ok = model_file_fetch(d, &data) && gltf_open(&data, d, &g);
    file->root = json_incref(g.root);
    const char *uri = ok ? find_outside_uri(g.root, false) : NULL;
    ok = ok && (!uri || RAW_FAIL(d, "an extension names the file %.200s, which cannot be put into a GLB", uri)) &&
         take_views(&g, file);
    for (uint32_t i = 0; ok && i < g.counts[GLTF_IMAGES]; i++)
        ok = take_image(&g, file, i);
    ok = ok && supply_all_bounds(&g, file) && glb_unpack_draco(&g, file);
    gltf_close(&g);
    free(data.bytes);
    return ok;
}
