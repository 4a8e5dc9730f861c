#include "tune/source_file.h"

#include "base/hash.h"
#include "export/glb/loading.h"
#include "export/glb/pruning.h"
#include "import/model_file.h"
#include "import/object_groups.h"

static bool make_glb(const source_def *def, source_file *s, problem *p) {
    raw_mesh d;
    bool ok = raw_mesh_create(def->path, def->context, &d, p) && load_admit(def->context, def->owner, def->path, p);
    d.for_export = true;
    d.as_level = model_file_is_gltf(def->path);
    if (ok && d.as_level && def->up != ASSET_UP_Y)
        ok = RAW_FAIL(&d, "--up is for other formats: glTF has y up, and its nodes are kept as they are");
    ok =
        ok && (d.as_level ? glb_from_gltf(&d, &s->file) : glb_from_other(&d, def->up, &s->file, &s->dropped_triangles));
    return model_file_finish(&d, ok);
}

static bool read_meshes(const source_def *def, source_file *s, problem *p) {
    raw_mesh_destroy(&s->raw);
    free(s->packed.bytes);
    if (!glb_pack(&s->file, &s->packed, p)) {
        problem_prefix(p, "%s", def->path);
        return false;
    }
    const bool ok = raw_mesh_create(def->path, def->context, &s->raw, p);
    s->raw.glb = &s->packed;
    s->raw.as_level = s->raw.for_export = s->raw.tries_poses = true;
    return ok && model_file_read(&s->raw);
}

/* A node that held only such levels goes too. */
static bool mark_removed(const source_file *s, const bool *coarser, bool *removed) {
    const raw_mesh *d = &s->raw;
    const tree_node *nodes = d->tree.nodes.items;
    bool *holds_other = calloc(d->tree.nodes.count, sizeof *holds_other), ok = holds_other || FAIL_MEMORY(d->problem);
    for (size_t i = 0; i < d->instances.count; i++)
        removed[nodes[d->instances.items[i].node].source] = coarser[i];
    for (size_t n = d->tree.nodes.count; ok && n-- > 1;) {
        const tree_node *own = &nodes[n], *parent = own->parent == ASSET_NONE ? NULL : &nodes[own->parent];
        const json_t *json = glb_item(&s->file, "nodes", own->source);
        const bool is_needed =
            holds_other[n] || json_at(json, "camera") || json_at(json, "extensions.KHR_lights_punctual");
        if (is_needed && removed[own->source] && own->has_mesh)
            ok = FAIL(d->problem, STATUS_BAD_INPUT, "the node \"%.100s\" holds more than its mesh",
                      node_tree_text(&d->tree, own->name));
        removed[own->source] &= !is_needed;
        if (parent && !removed[own->source])
            holds_other[own->parent] = true;
        else if (parent && !parent->has_mesh && parent->place.family != ASSET_NONE)
            removed[parent->source] = true;
    }
    free(holds_other);
    return ok;
}

static void forget_switches(glb *file) {
    json_t *node;
    size_t index;
    json_array_foreach (json_at(file->root, "nodes"), index, node) {
        json_object_del(json_at(node, "extras"), "MSFT_screencoverage");
        glb_remove_extension(node, "MSFT_lod");
    }
    bool in_materials = false;
    json_array_foreach (json_at(file->root, "materials"), index, node)
        in_materials = in_materials || gltf_extension(node, "MSFT_lod");
    if (!in_materials)
        glb_drop_extension(file, "MSFT_lod");
}

static bool remove_old_levels(const source_def *def, source_file *s, problem *p) {
    raw_mesh *d = &s->raw;
    bool *coarser, *removed = calloc(json_array_size(json_at(s->file.root, "nodes")) + 1, sizeof *removed);
    bool ok = objects_find_coarser(d, s->is_level, &coarser) && (removed || FAIL_MEMORY(p));
    uint64_t triangles = 0;
    for (size_t i = 0; ok && i < d->instances.count; i++) {
        const run_span runs = d->instances.items[i].runs;
        triangles += coarser[i] ? (raw_run_start(d, runs.end) - raw_run_start(d, runs.first)) / 3 : 0;
    }
    if (triangles)
        forget_switches(&s->file);
    if (triangles && !(ok = mark_removed(s, coarser, removed) && glb_remove_nodes(&s->file, removed, p)))
        problem_prefix(p, "%s: its levels of detail cannot be replaced, so give it without them", def->path);
    free(coarser);
    free(removed);
    s->dropped_triangles += triangles;
    return ok && (!triangles || read_meshes(def, s, p));
}

/* Such extensions may hold data for each vertex or triangle, which new levels would lack. */
static bool check_primitives(source_file *s) {
    for (uint32_t run = 0; run < s->raw.runs.count; run++) {
        json_t *extensions = json_at(source_primitive(s, run), "extensions");
        for (void *i = json_object_iter(extensions); i; i = json_object_iter_next(extensions, i))
            if (strcmp(json_object_iter_key(i), "KHR_materials_variants") != 0)
                return RAW_FAIL(&s->raw, "a mesh has the extension %.100s, which its levels could not keep",
                                json_object_iter_key(i));
    }
    return true;
}

typedef struct vertex_hashes {
    uint64_t known, other; /* Of the attributes that the simplifier sees, and of one that it does not. */
} vertex_hashes;

static int compare_hashes(const void *a, const void *b) {
    return memcmp(a, b, sizeof(vertex_hashes));
}

static bool is_unseen(const char *name) {
    return *name == '_' || (strncmp(name, "TEXCOORD_", 9) == 0 && strtol(name + 9, NULL, 10) > 1) ||
           (strncmp(name, "COLOR_", 6) == 0 && strtol(name + 6, NULL, 10) > 0);
}

/* Levels would smear a seam that only this attribute has. */
static bool check_seams(source_file *s, json_t *attributes, const char *other) {
    gltf_accessor values;
    if (!gltf_open_attribute(&s->data, attributes, "POSITION", GLTF_WIDTHS(3, 3), 0, &values))
        return false;
    const uint32_t count = values.count;
    vertex_hashes *all = calloc(count + (size_t)1, sizeof *all);
    bool ok = all || FAIL_MEMORY(s->raw.problem);
    for (void *i = json_object_iter(attributes); ok && i; i = json_object_iter_next(attributes, i)) {
        const char *name = json_object_iter_key(i);
        if (is_unseen(name) ? strcmp(name, other) != 0 : strcmp(name, "TANGENT") == 0)
            continue;
        ok = gltf_open_attribute(&s->data, attributes, name, GLTF_WIDTHS(1, 4), 0, &values);
        for (uint32_t v = 0; ok && v < count && v < values.count; v++) {
            double own[4] = {0};
            uint64_t *hash = is_unseen(name) ? &all[v].other : &all[v].known;
            gltf_read_element(&values, v, own);
            *hash =
                hash_bytes(*hash, (const double[]){own[0] + 0.0, own[1] + 0.0, own[2] + 0.0, own[3] + 0.0}, sizeof own);
        }
    }
    if (ok)
        qsort(all, count, sizeof *all, compare_hashes);
    for (uint32_t v = 1; ok && v < count; v++)
        ok = all[v].known != all[v - 1].known || all[v].other == all[v - 1].other ||
             RAW_FAIL(&s->raw,
                      "a mesh has a seam only in %.100s, which its levels could not keep; move it to TEXCOORD_1, or "
                      "leave it out",
                      other);
    free(all);
    return ok;
}

static bool check_attributes(source_file *s) {
    bool ok = true;
    for (uint32_t run = 0; ok && run < s->raw.runs.count; run++) {
        json_t *attributes = json_at(source_primitive(s, run), "attributes");
        for (void *i = json_object_iter(attributes); ok && i; i = json_object_iter_next(attributes, i))
            ok = !is_unseen(json_object_iter_key(i)) || check_seams(s, attributes, json_object_iter_key(i));
    }
    return ok;
}

static bool check_channels(source_file *s) {
    const json_t *clip, *channel;
    size_t i, k;
    json_array_foreach (json_at(s->file.root, "animations"), i, clip) {
        json_array_foreach (json_at(clip, "channels"), k, channel) {
            const char *pointer = json_text_at(channel, "target.extensions.KHR_animation_pointer.pointer");
            if (strstr(pointer, "/weights"))
                return RAW_FAIL(&s->raw, "KHR_animation_pointer animates %.100s, which its levels could not follow",
                                pointer);
        }
    }
    return true;
}

/* A file without nodes is a library of meshes, and levels need nodes. */
static void give_nodes(glb *file) {
    if (json_array_size(json_at(file->root, "nodes")) || !json_array_size(json_at(file->root, "meshes")))
        return;
    glb_set(file, file->root, "scenes", json_pack("[{}]"));
    glb_set(file, file->root, "scene", json_integer(0));
    for (json_int_t i = 0; (size_t)i < json_array_size(json_at(file->root, "meshes")); i++)
        glb_append(file, glb_item(file, "scenes", 0), "nodes",
                   json_integer(glb_add(file, "nodes", json_pack("{sI}", "mesh", i))));
}

bool source_file_load(const source_def *def, source_file *source, problem *p) {
    *source = (source_file){0};
    if (!make_glb(def, source, p))
        return false;
    give_nodes(&source->file);
    size_t objects;
    if (!read_meshes(def, source, p) || !objects_count_if_level(&source->raw, ASSET_UP_Y, &objects))
        return false;
    source->is_level =
        def->as == CHAINS_OF_EITHER ? objects_are_level(&source->raw, objects) : def->as == CHAINS_OF_LEVEL;
    if (!remove_old_levels(def, source, p) || !gltf_open(&source->packed, &source->raw, &source->data))
        return false;
    if (json_array_size(json_at(source->file.root, "scenes")) > 1)
        raw_mesh_warn(&source->raw, "%s: only the nodes of its default scene get levels", def->path);
    return check_primitives(source) && check_attributes(source) && check_channels(source);
}

void source_file_destroy(source_file *source) {
    gltf_close(&source->data);
    raw_mesh_destroy(&source->raw);
    free(source->packed.bytes);
    glb_destroy(&source->file);
    *source = (source_file){0};
}

const json_t *source_primitive(const source_file *source, uint32_t run) {
    const primitive_source *own = &source->raw.primitives.items[source->raw.runs.items[run].style.primitive];
    return json_array_get(json_at(source->data.items[GLTF_MESHES][own->mesh].json, "primitives"), own->index);
}
