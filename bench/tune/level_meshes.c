#include "tune/level_meshes.h"

#include "export/glb/materials.h"
#include "export/glb/vertices.h"
#include "mesh/mesh.h"
#include "tune/level_primitives.h"

enum {
    TRIANGLES = 4 /* Lower modes are points and lines. */
};

typedef struct mesh_writer {
    primitive_writer primitives;
    const tuned_chain *chain;
    uint32_t member;
    engine target;
    node_meshes *made;
    lod_mesh *full_parts;
    uint32_t atlas_material; /* Or ASSET_NONE. */
} mesh_writer;

level_label node_stem(const raw_mesh *d, uint32_t node) {
    const tree_node *own = &d->tree.nodes.items[node];
    level_label stem = engine_stem(node_tree_text(&d->tree, own->name));
    stem = stem.text[0] ? stem : engine_stem(node_tree_text(&d->tree, own->mesh_name));
    return stem.text[0] ? stem : (level_label){"Mesh"};
}

static uint32_t node_of(const mesh_group *group, uint32_t part) {
    return group->instances.items[group->from.parts.items[part].instance].node;
}

/* It starts with all but the triangles of the original: its weights, the names of its targets, its lines and points. */
static json_t *find_mesh(mesh_writer *w, uint32_t level, uint32_t part) {
    source_file *source = w->primitives.source;
    const uint32_t node = node_of(w->primitives.group, part);
    uint32_t *meshes = w->made[node].meshes;
    if (meshes[level] == meshes[0]) {
        const json_t *original = glb_item(&source->file, "meshes", meshes[0]), *primitive;
        json_t *made = json_copy((json_t *)original);
        size_t index;
        json_object_del(made, "primitives");
        glb_set(&source->file, made, "name",
                json_string_nocheck(engine_level_name(w->target, node_stem(&source->raw, node).text, level).text));
        json_array_foreach (json_at(original, "primitives"), index, primitive)
            if (json_at(primitive, "mode") && json_number_at(primitive, "mode") < TRIANGLES)
                glb_append(&source->file, made, "primitives", json_deep_copy(primitive));
        meshes[level] = glb_add(&source->file, "meshes", made);
    }
    return glb_item(&source->file, "meshes", meshes[level]);
}

static void destroy_parts(lod_mesh *parts, uint32_t count) {
    for (uint32_t i = 0; parts && i < count; i++)
        lod_mesh_destroy(NULL, &parts[i]);
    free(parts);
}

static bool write_plain(mesh_writer *w, uint32_t level, const lod_mesh *mesh) {
    const uint32_t count = w->primitives.group->asset.material_count;
    lod_mesh *parts = calloc(count + (size_t)1, sizeof *parts);
    bool ok = (parts && mesh_split_by_material(mesh, count, parts)) || FAIL_MEMORY(w->primitives.source->raw.problem);
    for (uint32_t i = 0; ok && i < count; i++)
        ok = !parts[i].index_count || primitive_write(&w->primitives, &parts[i], i, ASSET_NONE, find_mesh(w, level, i));
    destroy_parts(parts, count);
    return ok;
}

static bool write_baked(mesh_writer *w, uint32_t level, const lod_geometry *geometry) {
    source_file *source = w->primitives.source;
    const mesh_group *group = w->primitives.group;
    const uint32_t part = geometry->atlas->draw_material - group->first_material;
    level_label name = node_stem(&source->raw, node_of(group, part));
    text_append(name.text, sizeof name.text, "_baked");
    if (w->atlas_material == ASSET_NONE)
        w->atlas_material = glb_add_atlas(&source->file, name.text, geometry->atlas);
    lod_mesh copy;
    const bool ok = check_lod(lod_mesh_copy(NULL, &geometry->mesh, &copy), NULL, source->raw.problem) &&
                    primitive_write(&w->primitives, &copy, part, w->atlas_material, find_mesh(w, level, part));
    lod_mesh_destroy(NULL, &copy);
    return ok;
}

/* glTF has no empty mesh, so a node that a level leaves out keeps its smallest triangle. */
static bool write_remnant(mesh_writer *w, uint32_t level, uint32_t part) {
    const lod_mesh *full = &w->full_parts[part];
    uint32_t smallest = 0;
    double least = INFINITY;
    for (uint32_t t = 0; t < lod_mesh_triangles(full); t++) {
        const double area = vec_length(lod_mesh_normal(full, t));
        smallest = area > 0 && area < least ? t : smallest;
        least = area > 0 ? lesser(least, area) : least;
    }
    lod_vertex corners[3];
    for (uint32_t i = 0; i < 3; i++)
        corners[i] = full->vertices[full->indices[3 * smallest + i]];
    return primitive_write(&w->primitives, &(lod_mesh){corners, (uint32_t[]){0, 1, 2}, 3, 3}, part, ASSET_NONE,
                           find_mesh(w, level, part));
}

/* Whether the group has the same meshes as in the level before. */
static bool is_unchanged(const mesh_writer *w, uint32_t level) {
    const tuned_chain *c = w->chain;
    lod_geometry geometry;
    uint32_t index, before;
    bool same = true;
    for (uint32_t part = 0; found_chain_mesh(&c->found, c->levels[level], w->member, part, &geometry, &index); part++)
        same = same && found_chain_mesh(&c->found, c->levels[level - 1], w->member, part, &geometry, &before) &&
               index == before;
    return same;
}

static bool write_level(mesh_writer *w, uint32_t level) {
    const mesh_group *group = w->primitives.group;
    const bool unchanged = is_unchanged(w, level);
    for (uint32_t i = 0; i < group->asset.material_count; i++) {
        uint32_t *meshes = w->made[node_of(group, i)].meshes;
        meshes[level] = meshes[unchanged ? level - 1 : 0];
    }
    lod_geometry geometry;
    bool ok = true;
    for (uint32_t part = 0;
         ok && !unchanged &&
         found_chain_mesh(&w->chain->found, w->chain->levels[level], w->member, part, &geometry, &(uint32_t){0});
         part++)
        ok = geometry.atlas ? write_baked(w, level, &geometry) : write_plain(w, level, &geometry.mesh);
    for (uint32_t i = 0; ok && !unchanged && i < group->asset.material_count; i++) {
        const uint32_t *meshes = w->made[node_of(group, i)].meshes;
        ok = meshes[level] != meshes[0] || !w->full_parts[i].index_count || write_remnant(w, level, i);
    }
    return ok;
}

static void describe_nodes(const mesh_writer *w) {
    const mesh_group *group = w->primitives.group;
    const source_file *source = w->primitives.source;
    for (uint32_t first = 0, end = 0; first < group->asset.material_count; first = end) {
        const uint32_t node = node_of(group, first);
        while (end < group->asset.material_count && node_of(group, end) == node)
            end++;
        box all = BOX_EMPTY;
        double radius = 0;
        for (uint32_t pass = 0; pass < 2 * (end - first); pass++) {
            const lod_mesh *part = &w->full_parts[first + pass % (end - first)];
            const affine to_node = part_to_node(group, first + pass % (end - first));
            for (uint32_t v = 0; v < part->vertex_count; v++) {
                const vec at = affine_point(&to_node, vec_load(part->vertices[v].position));
                box_add(&all, at);
                radius =
                    pass < end - first ? 0 : greater(radius, sqrt(vec_distance2(at, vec_middle(all.min, all.max))));
            }
        }
        node_meshes *own = &w->made[node];
        *own =
            (node_meshes){{(uint32_t)json_number_at(
                              source->data.items[GLTF_NODES][source->raw.tree.nodes.items[node].source].json, "mesh")},
                          {.radius = (float)radius}};
        vec_store(radius > 0 ? all.min : (vec){0}, own->bounds.min);
        vec_store(radius > 0 ? all.max : (vec){0}, own->bounds.max);
    }
}

bool level_meshes_write(const group_maker *maker, const tuned_chain *c, uint32_t member, engine target,
                        node_meshes *made) {
    const mesh_group *group = c->groups[member];
    const uint32_t count = group->asset.material_count;
    mesh_writer w = {{maker->source, &maker->levels, group, {NULL, NULL}},
                     c,
                     member,
                     target,
                     made,
                     calloc(count, sizeof(lod_mesh)),
                     ASSET_NONE};
    bool ok = (w.full_parts && mesh_split_by_material(group->asset.levels, count, w.full_parts)) ||
              FAIL_MEMORY(maker->source->raw.problem);
    if (ok)
        describe_nodes(&w);
    for (uint32_t level = 1; ok && level < c->switches.count; level++)
        ok = write_level(&w, level);
    destroy_parts(w.full_parts, count);
    primitive_writer_destroy(&w.primitives);
    return ok;
}
