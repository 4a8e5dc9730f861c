/* The meshes are those that lodbench draws of the file: welded, and with the normals and tangents that it lacked. */
#include "export/glb/loading.h"

#include "base/hash.h"
#include "base/srgb.h"
#include "export/glb/materials.h"
#include "export/glb/vertices.h"
#include "import/core/references.h"
#include "import/level.h"
#include "import/materials/texture_file.h"
#include "import/model_file.h"
#include "import/object_groups.h"

#define SHEAR_TOLERANCE 1e-4

typedef struct node_state {
    uint64_t content; /* A hash of its instances' runs; 0 if it has none. */
    uint32_t owner;   /* The one node with that content of which a mesh is made. */
    uint32_t mesh;    /* In the GLB, plus 1; or 0. */
    uint32_t number;  /* In the GLB. */
    bool is_needed;
    bool is_coarser; /* It is or holds a coarser level. */
} node_state;

typedef struct converter {
    raw_mesh *raw;
    glb *file;
    level_source source;
    texture_table textures;
    json_t *made; /* Images, materials and meshes' owners, by a hash of what they came from. */
    node_state *nodes;
    double origin[3]; /* Of a file without transforms. */
} converter;

enum {
    IMAGE_KEY,
    MATERIAL_KEY,
    MESH_KEY
};

static uint64_t key_of(uint64_t kind, uint32_t number) {
    return hash_word(kind << 32, number);
}

static bool recall(const converter *c, uint64_t key, uint32_t *index) {
    const json_t *known = json_object_get(c->made, hash_text(key).text);
    *index = (uint32_t)json_integer_value(known);
    return known != NULL;
}

/* A PNG or a JPEG that needs no conversion is kept byte for byte. */
static file_data read_original(raw_mesh *d, const raw_material *from, map_slot slot) {
    file_data data = {0};
    char path[PATH_SIZE];
    if (from->images[slot] == ASSET_NONE || (slot == MAP_BASE_COLOR && from->images[RAW_MASK] != ASSET_NONE))
        return data;
    const raw_image *own = &d->images.items[from->images[slot]];
    data = (file_data){own->embedded.bytes ? malloc(own->embedded.size) : NULL, own->embedded.size};
    if (data.bytes)
        memcpy(data.bytes, own->embedded.bytes, data.size);
    else if (!reference_find(d, own->named_in, own->name, path) ||
             !reference_read(d->context, path, TEXTURE_MAX_FILE_BYTES, &data, &(problem){0}))
        return (file_data){0};
    const char *type = glb_image_type(&data);
    if (type && (strcmp(type, "image/png") == 0 || strcmp(type, "image/jpeg") == 0))
        return data;
    free(data.bytes);
    return (file_data){0};
}

static uint32_t find_image(converter *c, const raw_material *from, map_slot slot, uint32_t texture) {
    uint32_t index;
    if (recall(c, key_of(IMAGE_KEY, texture), &index))
        return index;
    index = glb_add(c->file, "images", json_object());
    const file_data original = read_original(c->raw, from, slot);
    if (original.bytes)
        glb_embed_bytes(c->file, glb_item(c->file, "images", index), original);
    else
        glb_embed_texels(c->file, glb_item(c->file, "images", index), &c->textures.textures.items[texture]);
    glb_set(c->file, c->made, hash_text(key_of(IMAGE_KEY, texture)).text, json_integer(index));
    return index;
}

/* With `color` NULL, the vertices have the colours. */
static uint32_t find_material(converter *c, uint32_t raw_index, asset_material look, const uint8_t *color) {
    float factor[4] = {1, 1, 1, 1};
    for (int i = 0; color && i < 4; i++)
        factor[i] = i < 3 ? fminf(srgb_to_linear((float)color[i] / 255), 1) : (float)color[i] / 255;
    const uint64_t key =
        hash_bytes(hash_word(key_of(MATERIAL_KEY, raw_index), look.double_sided), factor, sizeof factor);
    uint32_t index;
    if (recall(c, key, &index))
        return index;
    const raw_material *from = &c->raw->materials.items[raw_index];
    for (map_slot slot = 0; slot < MAP_SLOTS; slot++)
        if (material_has(&look, slot))
            look.maps[slot].texture = find_image(c, from, slot, look.maps[slot].texture);
    index = glb_add_material(c->file, *from->name ? from->name : "default", &look, factor);
    glb_set(c->file, c->made, hash_text(key).text, json_integer(index));
    return index;
}

static json_t *make_primitive(converter *c, const lod_mesh *part, uint32_t raw_index, const asset_material *look) {
    bool has_uvs[2] = {false, false}, has_colors = false;
    for (const lod_vertex *v = part->vertices; v < part->vertices + part->vertex_count; v++) {
        has_uvs[0] |= v->uv[0] != part->vertices->uv[0] || v->uv[1] != part->vertices->uv[1];
        has_uvs[1] |= (v->uv1[0] != 0 || v->uv1[1] != 0) && (v->uv1[0] != v->uv[0] || v->uv1[1] != v->uv[1]);
        has_colors |= memcmp(v->color, part->vertices->color, sizeof v->color) != 0;
    }
    for (map_slot slot = 0; slot < MAP_SLOTS; slot++)
        has_uvs[look->maps[slot].uv_set] |= material_has(look, slot);
    const struct {
        const char *name;
        bool wanted;
    } members[] = {{"POSITION", true},
                   {"NORMAL", true},
                   {"TANGENT", material_has(look, MAP_NORMAL)},
                   {"TEXCOORD_0", has_uvs[0] || has_uvs[1]},
                   {"TEXCOORD_1", has_uvs[1]},
                   {"COLOR_0", has_colors}};
    json_t *primitive =
        json_pack("{s{} sI}", "attributes", "material",
                  (json_int_t)find_material(c, raw_index, *look, has_colors ? NULL : part->vertices->color));
    for (vertex_member member = 0; member < COUNT_OF(members); member++)
        if (members[member].wanted)
            glb_set_accessor(c->file, json_at(primitive, "attributes"), members[member].name,
                             glb_vertex_array(part, member));
    glb_set_indices(c->file, primitive, part->indices, part->index_count, part->vertex_count);
    return primitive;
}

/* The model's own name stands for a node that has none. */
static json_t *name_of(const raw_mesh *d, size_t name) {
    const char *own = node_tree_text(&d->tree, name), *file = path_name(d->path);
    char stem[256];
    snprintf(stem, sizeof stem, "%.*s", (int)(strrchr(file, '.') - file), file);
    return json_printable(*own ? own : stem);
}

static bool add_parts(converter *c, const instance_list *instances, asset *a, const provenance *from) {
    raw_mesh *d = c->raw;
    for (uint32_t v = 0; v < a->levels->vertex_count; v++)
        for (int axis = 0; axis < 3; axis++)
            a->levels->vertices[v].position[axis] += (float)(a->origin[axis] - c->origin[axis]);
    lod_mesh *parts = calloc(a->material_count + (size_t)1, sizeof *parts);
    bool ok = parts && mesh_split_by_material(a->levels, a->material_count, parts);
    for (uint32_t i = 0; parts && i < a->material_count; i++) {
        const source_part own = from->parts.items[i];
        const uint32_t node = instances->items[own.instance].node;
        const tree_node *named = &d->tree.nodes.items[node];
        uint32_t *mesh = &c->nodes[node].mesh;
        if (ok && parts[i].index_count && !*mesh)
            *mesh =
                1 + glb_add(c->file, "meshes",
                            json_pack("{so}", "name", name_of(d, named->mesh_name ? named->mesh_name : named->name)));
        if (ok && parts[i].index_count)
            glb_append(c->file, glb_item(c->file, "meshes", *mesh - 1), "primitives",
                       make_primitive(c, &parts[i], d->runs.items[own.run].style.material, &a->materials[i]));
        lod_mesh_destroy(NULL, &parts[i]);
    }
    free(parts);
    return ok || FAIL_MEMORY(d->problem);
}

/* Those that are drawn are made together, so that normals are smooth from one to the next, and apart from the rest. */
static bool add_meshes(converter *c, bool hidden) {
    raw_mesh *d = c->raw;
    instance_list chosen = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < d->instances.count; i++) {
        raw_instance own = d->instances.items[i];
        own.world = AFFINE_IDENTITY;
        if (c->nodes[own.node].content && c->nodes[own.node].owner == own.node &&
            d->tree.nodes.items[own.node].hidden == hidden)
            ok = LIST_ADD(chosen, own) || FAIL_MEMORY(d->problem);
    }
    provenance from = {0};
    material_table materials = {.textures = &c->textures};
    asset a = {0};
    c->source.provenance = &from;
    ok = ok && (!chosen.count || levels_add(&c->source, &chosen, false, &materials, &a));
    c->source.provenance = NULL;
    levels_finish(&materials, d->knows_sides, &a);
    if (!hidden && !d->has_instances)
        memcpy(c->origin, a.origin, sizeof c->origin);
    ok = ok && (!chosen.count || add_parts(c, &chosen, &a, &from));
    asset_destroy(&a);
    free(from.parts.items);
    free(from.vertices.items);
    free(chosen.items);
    return ok;
}

static bool survey_nodes(converter *c, uint64_t *dropped_triangles) {
    raw_mesh *d = c->raw;
    bool *coarser = NULL;
    size_t objects;
    if (!objects_count_if_level(d, ASSET_UP_Y, &objects) || !objects_find_coarser(d, objects > 0, &coarser))
        return false;
    for (size_t i = 0; i < d->instances.count; i++) {
        const raw_instance *own = &d->instances.items[i];
        if (coarser[i])
            *dropped_triangles += (raw_run_start(d, own->runs.end) - raw_run_start(d, own->runs.first)) / 3;
        else
            c->nodes[own->node].content = hash_word(c->nodes[own->node].content, key_of(MESH_KEY, own->runs.first));
        for (uint32_t n = own->node; coarser[i] && n != ASSET_NONE && !c->nodes[n].is_coarser;
             n = d->tree.nodes.items[n].parent)
            c->nodes[n].is_coarser = true;
    }
    free(coarser);
    for (uint32_t n = (uint32_t)d->tree.nodes.count; n-- > 0;) {
        node_state *own = &c->nodes[n];
        own->is_needed |= own->content || (d->has_instances && n > 0 && !own->is_coarser); /* Such as a socket. */
        if (own->is_needed && d->tree.nodes.items[n].parent != ASSET_NONE)
            c->nodes[d->tree.nodes.items[n].parent].is_needed = true;
        if (own->content && !recall(c, own->content, &own->owner)) {
            own->owner = n;
            glb_set(c->file, c->made, hash_text(own->content).text, json_integer(n));
        }
    }
    return true;
}

static affine world_of(const converter *c, uint32_t node, asset_up up) {
    affine world = node && c->raw->has_instances ? c->raw->node_worlds.items[node - 1]
                                                 : affine_moving((vec){c->origin[0], c->origin[1], c->origin[2]});
    affine_then(&world, level_upright(up));
    return world;
}

/* False for one with shear, which glTF's nodes may not have. */
static bool set_transform(glb *file, json_t *node, const affine *local) {
    double move[3], turn[4], scale[3];
    affine_to_parts(local, move, turn, scale);
    const affine again = affine_from_parts(move, turn, scale);
    for (int axis = 0; axis < 3; axis++)
        if (!(sqrt(vec_distance2(affine_column(&again, axis), affine_column(local, axis))) <=
              SHEAR_TOLERANCE * fabs(scale[axis])))
            return false;
    const double length = hypot(hypot(turn[0], turn[1]), hypot(turn[2], turn[3]));
    if (move[0] != 0 || move[1] != 0 || move[2] != 0)
        glb_set(file, node, "translation", json_pack("[fff]", move[0], move[1], move[2]));
    if (turn[0] != 0 || turn[1] != 0 || turn[2] != 0)
        glb_set(file, node, "rotation",
                json_pack("[ffff]", turn[0] / length, turn[1] / length, turn[2] / length, turn[3] / length));
    if (scale[0] != 1 || scale[1] != 1 || scale[2] != 1)
        glb_set(file, node, "scale", json_pack("[fff]", scale[0], scale[1], scale[2]));
    return isfinite(move[0] + move[1] + move[2]);
}

static bool add_nodes(converter *c, asset_up up) {
    raw_mesh *d = c->raw;
    for (uint32_t n = 0; n < d->tree.nodes.count; n++) {
        const tree_node *own = &d->tree.nodes.items[n];
        if (!c->nodes[n].is_needed)
            continue;
        affine local = world_of(c, n, up);
        const affine above = own->parent == ASSET_NONE ? AFFINE_IDENTITY : world_of(c, own->parent, up);
        if (affine_equal(&local, &above) || affine_is_singular(&above))
            local = AFFINE_IDENTITY;
        else
            affine_then(&local, affine_inverse(&above));
        json_t *node = json_pack("{so}", "name", name_of(d, own->name));
        const uint32_t mesh = c->nodes[n].content ? c->nodes[c->nodes[n].owner].mesh : 0;
        if (mesh)
            glb_set(c->file, node, "mesh", json_integer(mesh - 1));
        const bool fits = set_transform(c->file, node, &local);
        c->nodes[n].number = glb_add(c->file, "nodes", node);
        if (!fits)
            return RAW_FAIL(d, "the node \"%.100s\" is sheared, which glTF does not allow; apply its transform first",
                            node_tree_text(&d->tree, own->name));
        if (own->parent == ASSET_NONE)
            glb_append(c->file, glb_item(c->file, "scenes", 0), "nodes", json_integer(c->nodes[n].number));
        else
            glb_append(c->file, glb_item(c->file, "nodes", c->nodes[own->parent].number), "children",
                       json_integer(c->nodes[n].number));
    }
    return true;
}

bool glb_from_other(raw_mesh *d, asset_up up, glb *file, uint64_t *dropped_triangles) {
    assert(d->for_export);
    *file = (glb){.root = json_pack("{s{ss} si s[{}]}", "asset", "version", "2.0", "scene", 0, "scenes")};
    if (!model_file_read(d))
        return false;
    converter c = {
        .raw = d, .file = file, .made = json_object(), .nodes = calloc(d->tree.nodes.count, sizeof(node_state))};
    bool ok = (c.nodes || FAIL_MEMORY(d->problem)) && survey_nodes(&c, dropped_triangles) &&
              level_source_create(d, ASSET_UP_Y, &c.source) && add_meshes(&c, false) && add_meshes(&c, true) &&
              add_nodes(&c, up);
    level_source_destroy(&c.source);
    texture_list_destroy(&c.textures.textures);
    json_decref(c.textures.places);
    json_decref(c.made);
    free(c.nodes);
    return ok;
}
