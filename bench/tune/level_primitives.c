#include "tune/level_primitives.h"

#include "base/mesh_transform.h"
#include "export/glb/vertices.h"

/* Weights in the search for a vertex's original, beside its position in radii. */
#define MUST_MATCH 1e3
#define UV_WEIGHT 0.3
#define NORMAL_WEIGHT 0.02
#define LEAST_FACTOR 0.02 /* A darker base colour has left too little of the vertices' own. */

/* The original of one vertex. */
typedef struct original {
    const json_t *primitive;
    uint32_t element;
} original;

typedef struct primitive_job {
    primitive_writer *writer;
    lod_mesh *mesh;
    uint32_t part;
    bool is_baked;
    const json_t *primitive; /* The part's. */
    original *originals;     /* NULL until they are needed. */
} primitive_job;

void primitive_writer_destroy(primitive_writer *w) {
    free(w->originals[0]);
    free(w->originals[1]);
}

affine part_to_node(const mesh_group *group, uint32_t part) {
    const double *origin = group->asset.origin;
    affine to_node = affine_moving((vec){origin[0], origin[1], origin[2]});
    affine_then(&to_node, affine_inverse(&group->instances.items[group->from.parts.items[part].instance].world));
    return to_node;
}

static kd_point key_of(const lod_vertex *v, double radius, bool is_baked) {
    const double plain = !is_baked;
    return (kd_point){.at = {MUST_MATCH * v->binding, MUST_MATCH * plain * v->material, v->position[0] / radius,
                             v->position[1] / radius, v->position[2] / radius, UV_WEIGHT * plain * v->uv[0],
                             UV_WEIGHT * plain * v->uv[1], NORMAL_WEIGHT * v->normal[0], NORMAL_WEIGHT * v->normal[1],
                             NORMAL_WEIGHT * v->normal[2]}};
}

static bool find_originals(primitive_job *job) {
    const mesh_group *group = job->writer->group;
    const size_t count = group->from.vertices.count;
    const double radius = lod_model_bounds(group->model).radius;
    kd_point **tree = &job->writer->originals[job->is_baked];
    if (!*tree && (*tree = calloc(count, sizeof **tree))) {
        for (uint32_t i = 0; i < count; i++) {
            (*tree)[i] = key_of(&group->from.vertices.items[i].vertex, radius, job->is_baked);
            (*tree)[i].id = i;
        }
        kd_tree_sort(*tree, count);
    }
    job->originals = *tree ? calloc(job->mesh->vertex_count, sizeof *job->originals) : NULL;
    for (uint32_t v = 0; job->originals && v < job->mesh->vertex_count; v++) {
        const source_vertex *own =
            &group->from.vertices
                 .items[kd_tree_nearest(*tree, count, key_of(&job->mesh->vertices[v], radius, job->is_baked).at)->id];
        job->originals[v] = (original){
            source_primitive(job->writer->source, group->from.parts.items[own->vertex.material].run), own->element};
    }
    return job->originals || FAIL_MEMORY(job->writer->source->raw.problem);
}

static const json_t *attributes_of(const json_t *primitive, size_t target) {
    return target == SIZE_MAX ? json_at(primitive, "attributes")
                              : json_array_get(json_at(primitive, "targets"), target);
}

/* Of the attributes, or with a `target` that is not SIZE_MAX, of that morph target. The caller frees the values. */
static bool gather(const primitive_job *job, size_t target, const char *name, glb_array *array) {
    gltf *g = &job->writer->source->data;
    gltf_accessor from;
    assert(job->originals);
    *array = (glb_array){0};
    if (!gltf_open_attribute(g, attributes_of(job->primitive, target), name, GLTF_WIDTHS(1, 4), 0, &from))
        return false;
    const bool is_position = strcmp(name, "POSITION") == 0;
    *array = glb_array_create(job->mesh->vertex_count, from.width ? from.width : 3,
                              is_position ? GLB_POSITIONS : GLB_ATTRIBUTE);
    if (from.count && !from.type.is_real && !is_position && target == SIZE_MAX) {
        array->component_type = (uint32_t)(from.type.size == 1   ? GLB_UNSIGNED_BYTE
                                           : from.type.size == 2 ? GLB_UNSIGNED_SHORT
                                                                 : GLB_UNSIGNED_INT) -
                                from.type.is_signed;
        array->normalized = from.normalized;
    }
    const json_t *open = job->primitive;
    for (size_t v = 0; array->values && v < array->count; v++) {
        const original *own = &job->originals[v];
        if (own->primitive != open && !gltf_open_attribute(g, attributes_of(open = own->primitive, target), name,
                                                           GLTF_WIDTHS(array->width, array->width), 0, &from))
            return false;
        if (own->element < from.count)
            gltf_read_element(&from, own->element, array->values + v * array->width);
    }
    return array->values || FAIL_MEMORY(g->raw->problem);
}

static bool copy_attribute(const primitive_job *job, size_t target, const char *name, json_t *attributes) {
    glb_array array;
    const bool ok = gather(job, target, name, &array);
    if (ok)
        glb_set_accessor(&job->writer->source->file, attributes, name, array);
    else
        free(array.values);
    return ok;
}

/* The library was given the mesh with its morph targets at their weights. */
static bool undo_weights(const primitive_job *job) {
    const primitive_writer *w = job->writer;
    const source_part part = w->group->from.parts.items[job->part];
    const json_t *
        node =
           w->source->data
               .items[GLTF_NODES][w->source->raw.tree.nodes.items[w->group->instances.items[part.instance].node].source]
               .json,
       *weights = json_at(json_at(node, "weights")
                              ? node
                              : w->source->data.items[GLTF_MESHES][(uint32_t)json_number_at(node, "mesh")].json,
                          "weights");
    bool ok = true;
    for (size_t i = 0; ok && i < 2 * json_array_size(json_at(job->primitive, "targets")); i++) {
        const double weight = json_number_value(json_array_get(weights, i / 2));
        glb_array offsets = {0};
        ok = weight == 0 || gather(job, i / 2, i % 2 ? "NORMAL" : "POSITION", &offsets);
        for (size_t k = 0; ok && offsets.width == 3 && k < 3 * (size_t)offsets.count; k++)
            (i % 2 ? job->mesh->vertices[k / 3].normal : job->mesh->vertices[k / 3].position)[k % 3] -=
                (float)(weight * offsets.values[k]);
        free(offsets.values);
    }
    return ok;
}

/* The reader applied the transform of the set's first texture. */
static glb_array untransformed_uvs(const lod_mesh *mesh, vertex_member member, const uv_source *source) {
    const glb_array array = glb_vertex_array(mesh, member);
    const double(*t)[3] = source->transform, determinant = t[0][0] * t[1][1] - t[0][1] * t[1][0];
    for (double *uv = array.values; uv && uv < array.values + 2 * (size_t)array.count; uv += 2) {
        const double u = uv[0] - t[0][2], v = uv[1] - t[1][2];
        uv[0] = (t[1][1] * u - t[0][1] * v) / determinant;
        uv[1] = (t[0][0] * v - t[1][0] * u) / determinant;
    }
    return array;
}

/* The reader multiplied the material's base colour in, and clamped it. */
static bool write_colors(const primitive_job *job, const float factor[4], json_t *attributes) {
    glb_array own, made = glb_vertex_array(job->mesh, VERTEX_COLOR);
    const bool ok = gather(job, SIZE_MAX, "COLOR_0", &own);
    for (size_t i = 0; ok && made.values && i < (size_t)own.count * own.width; i++)
        if (factor[i % own.width] >= LEAST_FACTOR && own.values[i] >= 0 && own.values[i] <= 1)
            own.values[i] = lesser(made.values[i / own.width * 4 + i % own.width] / factor[i % own.width], 1);
    free(made.values);
    if (ok)
        glb_set_accessor(&job->writer->source->file, attributes, "COLOR_0", own);
    else
        free(own.values);
    return ok;
}

static bool write_known_attributes(const primitive_job *job, json_t *attributes) {
    const primitive_writer *w = job->writer;
    glb *file = &w->source->file;
    const raw_style style = w->source->raw.runs.items[w->group->from.parts.items[job->part].run].style;
    const json_t *old = json_at(job->primitive, "attributes");
    glb_set_accessor(file, attributes, "POSITION", glb_vertex_array(job->mesh, VERTEX_POSITION));
    glb_set_accessor(file, attributes, "NORMAL", glb_vertex_array(job->mesh, VERTEX_NORMAL));
    if (job->is_baked || material_has(&w->group->asset.materials[job->part], MAP_NORMAL))
        glb_set_accessor(file, attributes, "TANGENT", glb_vertex_array(job->mesh, VERTEX_TANGENT));
    if (job->is_baked) {
        glb_set_accessor(file, attributes, "TEXCOORD_0", glb_vertex_array(job->mesh, VERTEX_UV));
        bool is_white = true;
        for (uint32_t i = 0; i < 4 * job->mesh->vertex_count; i++)
            is_white = is_white && job->mesh->vertices[i / 4].color[i % 4] == 255;
        if (!is_white)
            glb_set_accessor(file, attributes, "COLOR_0", glb_vertex_array(job->mesh, VERTEX_COLOR));
        return true;
    }
    for (uint32_t i = 0; i < 2; i++) {
        const uv_source *uvs = &w->source->raw.primitives.items[style.primitive].uvs[i];
        char name[24];
        snprintf(name, sizeof name, "TEXCOORD_%u", uvs->set);
        if (json_object_get(old, name))
            glb_set_accessor(file, attributes, name, untransformed_uvs(job->mesh, i ? VERTEX_UV1 : VERTEX_UV, uvs));
    }
    return !json_object_get(old, "COLOR_0") || write_colors(job, w->levels->entries[style.material].color, attributes);
}

/* A baked level has UVs and colours of its own, and so takes none of the original's. */
static bool is_left_out(const primitive_job *job, const char *name) {
    return job->is_baked && (strncmp(name, "TEXCOORD_", 9) == 0 || strncmp(name, "COLOR_", 6) == 0);
}

static bool copy_the_rest(const primitive_job *job, size_t target, json_t *attributes) {
    json_t *old = (json_t *)attributes_of(job->primitive, target);
    for (void *i = json_object_iter(old); i; i = json_object_iter_next(old, i)) {
        const char *name = json_object_iter_key(i);
        if (!json_object_get(attributes, name) && !is_left_out(job, name) &&
            !copy_attribute(job, target, name, attributes))
            return false;
    }
    return true;
}

static bool needs_originals(const json_t *primitive) {
    const json_t *attributes = json_at(primitive, "attributes");
    return json_at(primitive, "targets") || json_object_size(attributes) > 1u + !!json_at(attributes, "NORMAL");
}

typedef struct sorted_face {
    uint32_t corners[3], first_index;
} sorted_face;

static int compare_faces(const void *a, const void *b) {
    return memcmp(a, b, sizeof(sorted_face));
}

/* A thin part can collapse to two faces back to back. Blender drops a face that has another's three vertices, so the
 * second gets one of its own. False without memory. */
static bool separate_doubled_faces(lod_mesh *mesh) {
    const uint32_t count = mesh->index_count / 3;
    if (count < 2)
        return true;
    sorted_face *faces = calloc(count, sizeof *faces);
    lod_mesh made = {0};
    if (!faces || lod_mesh_create(NULL, mesh->vertex_count + count, mesh->index_count, &made) != LOD_OK) {
        free(faces);
        return false;
    }
    for (uint32_t i = 0; i < mesh->index_count; i += 3) {
        const uint32_t *at = mesh->indices + i, low = (uint32_t)lesser(lesser(at[0], at[1]), at[2]),
                       high = (uint32_t)greater(greater(at[0], at[1]), at[2]);
        faces[i / 3] = (sorted_face){{low, at[0] ^ at[1] ^ at[2], high}, i};
    }
    qsort(faces, count, sizeof *faces, compare_faces);
    made.vertex_count = mesh->vertex_count;
    memcpy(made.vertices, mesh->vertices, mesh->vertex_count * sizeof *made.vertices);
    memcpy(made.indices, mesh->indices, mesh->index_count * sizeof *made.indices);
    for (uint32_t i = 1; i < count; i++) {
        if (memcmp(faces[i].corners, faces[i - 1].corners, sizeof faces->corners) != 0)
            continue;
        made.vertices[made.vertex_count] = mesh->vertices[mesh->indices[faces[i].first_index]];
        made.indices[faces[i].first_index] = made.vertex_count++;
    }
    free(faces);
    lod_mesh_destroy(NULL, mesh);
    *mesh = made;
    return true;
}

bool primitive_write(primitive_writer *w, lod_mesh *mesh, uint32_t part, uint32_t atlas_material, json_t *target) {
    glb *file = &w->source->file;
    primitive_job job = {w,
                         mesh,
                         part,
                         atlas_material != ASSET_NONE,
                         source_primitive(w->source, w->group->from.parts.items[part].run),
                         NULL};
    json_t *made = json_deep_copy(job.primitive);
    for (const char *const *key = KEYS("attributes", "targets", "mode"); *key; key++)
        json_object_del(made, *key);
    if (job.is_baked)
        glb_set(file, made, "material", json_integer(atlas_material));
    bool ok = (separate_doubled_faces(mesh) || FAIL_MEMORY(w->source->raw.problem)) &&
              (!needs_originals(job.primitive) || find_originals(&job));
    const affine to_node = part_to_node(w->group, part);
    mesh_transform(mesh, &to_node);
    json_t *attributes = glb_child(file, made, "attributes");
    ok = ok && undo_weights(&job) && write_known_attributes(&job, attributes) &&
         copy_the_rest(&job, SIZE_MAX, attributes);
    for (size_t i = 0; ok && i < json_array_size(json_at(job.primitive, "targets")); i++) {
        json_t *offsets = json_object();
        ok = copy_the_rest(&job, i, offsets);
        glb_append(file, made, "targets", offsets);
    }
    glb_set_indices(file, made, mesh->indices, mesh->index_count, mesh->vertex_count);
    glb_append(file, target, "primitives", made);
    free(job.originals);
    return ok;
}
