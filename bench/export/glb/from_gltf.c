#include "export/glb/loading.h"

#include "export/glb/materials.h"
#include "import/core/references.h"
#include "import/gltf/gltf.h"
#include "import/materials/texture_file.h"
#include "import/model_file.h"

static const char *const packings[] = {"EXT_meshopt_compression", "KHR_meshopt_compression"};

static void remove_extension(json_t *object, const char *name) {
    json_object_del(json_object_get(object, "extensions"), name);
    if (!json_object_size(json_object_get(object, "extensions")))
        json_object_del(object, "extensions");
}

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
            remove_extension(glb_item(file, "bufferViews", i), packings[k]);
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
        raw_mesh_warn_missing(d, "%s: cannot find the texture %s, so it is left out", d->path, name);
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

typedef enum draco_attribute {
    POSITION,
    NORMAL,
    TANGENT,
    TEXCOORD_0,
    TEXCOORD_1,
    COLOR_0,
    JOINTS_0,
    WEIGHTS_0,
    DRACO_ATTRIBUTES
} draco_attribute;

static const struct {
    const char *name;
    uint32_t width;
} draco_attributes[DRACO_ATTRIBUTES] = {{"POSITION", 3},   {"NORMAL", 3},  {"TANGENT", 4},  {"TEXCOORD_0", 2},
                                        {"TEXCOORD_1", 2}, {"COLOR_0", 4}, {"JOINTS_0", 4}, {"WEIGHTS_0", 4}};

static double component_of(const raw_primitive *piece, draco_attribute kind, uint32_t v, uint32_t k) {
    const raw_vertex *own = &piece->vertices[v];
    const vec tangent = {own->tangent[0], own->tangent[1], own->tangent[2]};
    const float *weights = piece->bindings ? piece->bindings[v].weights : NULL;
    switch (kind) {
    case POSITION:
        return own->position[k];
    case NORMAL:
        return own->normal[k] / vec_length(vec_load(own->normal));
    case TANGENT:
        return k == 3 ? copysign(1, own->tangent[3]) : own->tangent[k] / vec_length(tangent);
    case TEXCOORD_0:
        return own->uv[k];
    case TEXCOORD_1:
        return own->uv1[k];
    case COLOR_0:
        return clamp(own->color[k], 0, 1);
    case JOINTS_0:
        return weights ? piece->bindings[v].joints[k] : 0;
    default:
        return weights ? weights[k] / ((double)weights[0] + weights[1] + weights[2] + weights[3]) : k == 0;
    }
}

static void replace_accessor(glb *file, const json_t *object, const char *key, glb_array array) {
    const size_t index = (size_t)json_number_value(json_object_get(object, key));
    file->lacks_memory |=
        json_array_set_new(json_at(file->root, "accessors"), index, glb_make_accessor(file, array)) != 0;
}

static void store_unpacked(glb *file, const gltf_primitive *primitive) {
    const raw_primitive *piece = &primitive->piece;
    const json_t *attributes = json_at(primitive->json, "attributes");
    for (draco_attribute kind = 0; kind < DRACO_ATTRIBUTES; kind++) {
        const char *name = draco_attributes[kind].name;
        if (!json_object_get(attributes, name) ||
            !json_object_get(json_at(gltf_extension(primitive->json, GLTF_DRACO), "attributes"), name))
            continue;
        glb_array array = glb_array_create(piece->vertex_count, draco_attributes[kind].width,
                                           kind == POSITION ? GLB_POSITIONS : GLB_ATTRIBUTE);
        array.component_type = kind == JOINTS_0 ? GLB_UNSIGNED_SHORT : GLB_FLOAT;
        for (size_t i = 0; array.values && i < (size_t)array.count * array.width; i++)
            array.values[i] = component_of(piece, kind, (uint32_t)(i / array.width), (uint32_t)(i % array.width));
        replace_accessor(file, attributes, name, array);
    }
    glb_array indices = glb_array_create(piece->index_count, 1, GLB_INDICES);
    indices.component_type = piece->vertex_count <= UINT16_MAX ? GLB_UNSIGNED_SHORT : GLB_UNSIGNED_INT;
    for (uint32_t i = 0; indices.values && i < indices.count; i++)
        indices.values[i] = piece->indices[i];
    replace_accessor(file, primitive->json, "indices", indices);
}

static bool ask_for_attributes(gltf *g, gltf_primitive *primitive) {
    json_t *packed = json_at(gltf_extension(primitive->json, GLTF_DRACO), "attributes");
    for (void *i = json_object_iter(packed); i; i = json_object_iter_next(packed, i)) {
        draco_attribute kind = 0;
        while (kind < DRACO_ATTRIBUTES && strcmp(json_object_iter_key(i), draco_attributes[kind].name) != 0)
            kind++;
        if (kind == DRACO_ATTRIBUTES || (kind >= JOINTS_0 && !g->counts[GLTF_SKINS]))
            return RAW_FAIL(g->raw,
                            "the %.40s of meshes[%u] cannot be unpacked from Draco; convert the file with: npx "
                            "@gltf-transform/cli copy FILE plain.glb",
                            json_object_iter_key(i), primitive->mesh);
        if (kind == TEXCOORD_0 || kind == TEXCOORD_1)
            snprintf(primitive->uv_names[kind - TEXCOORD_0], sizeof *primitive->uv_names, "%s",
                     draco_attributes[kind].name);
        primitive->needs_tangents |= kind == TANGENT;
    }
    return true;
}

static bool unpack_draco(gltf *g, glb *file) {
    bool ok = true, any = false;
    double triangles = 0;
    for (uint32_t i = 0; ok && i < g->counts[GLTF_MESHES]; i++) {
        ok = gltf_survey_mesh(g, &g->items[GLTF_MESHES][i]);
        triangles += g->items[GLTF_MESHES][i].triangles;
    }
    for (size_t i = 0; ok && i < g->primitives.count; i++) {
        any = any || g->primitives.items[i].compressed;
        ok = !g->primitives.items[i].compressed || ask_for_attributes(g, &g->primitives.items[i]);
    }
    if (!ok || !raw_mesh_allow_triangles(g->raw, triangles) || (any && !gltf_unpack_draco(g)))
        return false;
    for (size_t i = 0; i < g->primitives.count; i++) {
        if (g->primitives.items[i].compressed)
            store_unpacked(file, &g->primitives.items[i]);
        remove_extension((json_t *)g->primitives.items[i].json, GLTF_DRACO);
    }
    glb_drop_extension(file, GLTF_DRACO);
    return true;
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
    ok = ok && unpack_draco(&g, file);
    gltf_close(&g);
    free(data.bytes);
    return ok;
}
