#include "export/glb/draco.h"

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

bool glb_unpack_draco(gltf *g, glb *file) {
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
        glb_remove_extension((json_t *)g->primitives.items[i].json, GLTF_DRACO);
    }
    glb_drop_extension(file, GLTF_DRACO);
    return true;
}
