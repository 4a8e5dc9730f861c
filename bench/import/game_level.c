#include "import/game_level.h"

#include "base/hash.h"
#include "import/core/level_names.h"
#include "import/level.h"
#include "import/model_file.h"
#include "import/object_groups.h"
#include "import/rigs/raw_rig.h"
#include "mesh/mesh.h"
#include "skin/bindings.h"

#define MAX_TRANSFORM 1e15
#define SAME_PLACE 1e-4 /* Parts that are placed this much alike make the same mesh. */
#define MIN_SIZE 1e-14  /* Of a mesh. The library refuses much less. */

/* What the objects with the same parts share. */
typedef struct mesh_use {
    uint32_t mesh; /* ASSET_NONE for one that cannot be seen. */
    double origin[3];
    uint32_t root; /* Of its rig; or 0. */
} mesh_use;

typedef struct assembler {
    game_level *level;
    level_source source;
    texture_table textures;
    instance_list parts; /* Of the object in hand, in its own space. */
    LIST(mesh_use) uses;
    json_t *places;      /* Among those, by a hash of the parts. */
    json_t *names;       /* How many meshes have asked for each. */
    double *copy_scales; /* For each node with GPU instances: the largest, which its stated switches are for. */
} assembler;

/* Otherwise its parts move as one body, if at all. */
static bool needs_rig(const instance_list *parts) {
    bool needs = false;
    for (const raw_instance *part = parts->items; part < parts->items + parts->count; part++)
        needs = needs || raw_instance_deforms(part) || part->carrier != parts->items->carrier;
    return needs;
}

/* Returns the object's transform: that of its first part, unless others need the inverse and it has none. */
static affine localize(instance_list *parts) {
    affine world = parts->items->world;
    bool shared = true;
    for (size_t i = 1; i < parts->count; i++)
        shared = shared && affine_equal(&world, &parts->items[i].world);
    if ((!shared || needs_rig(parts)) && !isnormal(affine_determinant(&world)))
        return AFFINE_IDENTITY;
    const affine inverse = shared ? AFFINE_IDENTITY : affine_inverse(&world);
    for (raw_instance *part = parts->items; part < parts->items + parts->count; part++)
        part->world = affine_equal(&world, &part->world) ? AFFINE_IDENTITY : affine_product(&inverse, &part->world);
    return world;
}

/* Offsets are measured by the first triangle, since a file's units can be anything. */
static uint64_t hash_parts(const raw_mesh *d, const instance_list *parts) {
    box first = BOX_EMPTY;
    for (size_t i = 0, start = raw_run_start(d, parts->items->runs.first); i < 3; i++) {
        const double *at = d->vertices.items[d->indices.items[start + i]].position;
        box_add(&first, (vec){at[0], at[1], at[2]});
    }
    uint64_t hash = 0;
    for (const raw_instance *part = parts->items; part < parts->items + parts->count; part++) {
        double facts[14] = {[12] = part->runs.first};
        for (int i = 0; i < 12; i++)
            facts[i] = round(part->world.m[i / 4][i % 4] /
                             (i % 4 == 3 ? 100 * SAME_PLACE * greater(box_diagonal(first), 1e-30) : SAME_PLACE)) +
                       0.0;
        facts[13] =
            (double)d->tree.nodes.items[part->node].place.number - d->tree.nodes.items[parts->items->node].place.number;
        hash = hash_bytes(hash, facts, sizeof facts);
    }
    return hash;
}

/* A chain's is the stem of its levels' names. The caller frees it; NULL without memory. */
static char *choose_name(assembler *a, bool is_chain) {
    const node_tree *tree = &a->source.raw->tree;
    const tree_node *node = &tree->nodes.items[a->parts.items->node];
    const char *own = node_tree_text(tree, is_chain ? tree->nodes.items[node->holder].name : node->mesh_name);
    own = *own ? own : node_tree_text(tree, is_chain ? node->mesh_name : node->name);
    level_name found;
    size_t length =
        is_chain && level_name_find(own, strlen(own), &found) && found.stem_length ? found.stem_length : strlen(own);
    char name[320];
    snprintf(name, sizeof name, "%.*s", length ? (int)length : 4, length ? own : "mesh");
    json_int_t earlier = json_integer_value(json_object_get(a->names, name));
    if (json_object_set_new_nocheck(a->names, name, json_integer(earlier + 1)) != 0)
        return NULL;
    if (earlier)
        text_append(name, sizeof name, " #%lld", (long long)earlier + 1);
    return text_copy(name);
}

static bool has_area(const lod_mesh *mesh) {
    for (uint32_t t = 0; t < lod_mesh_triangles(mesh); t++)
        if (vec_length(lod_mesh_normal(mesh, t)) > MIN_SIZE * MIN_SIZE)
            return true;
    return false;
}

/* The node that has the most of the vertices' weight. */
static bool find_root(rig *r, const lod_mesh *mesh) {
    double *sums = calloc(r->joints.count, sizeof *sums), most = 0;
    for (uint32_t v = 0; sums && v < mesh->vertex_count; v++) {
        const lod_binding *own = &r->bindings.items[mesh->vertices[v].binding];
        LOD_EACH_INFLUENCE (i, own) {
            sums[own->joints[i]] += own->weights[i];
            r->root = sums[own->joints[i]] > most ? r->joints.items[own->joints[i]].node : r->root;
            most = greater(most, sums[own->joints[i]]);
        }
    }
    free(sums);
    return sums != NULL;
}

/* `world` is the object's. */
static bool add_levels(assembler *a, const affine *world, material_table *materials, asset *made) {
    raw_mesh *d = a->source.raw;
    const double of_copies = a->copy_scales[a->parts.items->node];
    a->source.world_scale = of_copies > 0 ? of_copies : affine_largest_scale(world);
    if (!needs_rig(&a->parts))
        return levels_add(&a->source, &a->parts, true, materials, made);
    rig_builder builder = {.rig = made->rig = rig_create(d->rig.set)};
    if (!made->rig)
        return FAIL_MEMORY(d->problem);
    made->rig->is_level = true;
    made->rig->placement = affine_inverse(world);
    a->source.rig = &builder;
    bool ok = levels_add(&a->source, &a->parts, true, materials, made) &&
              (find_root(made->rig, made->levels) || FAIL_MEMORY(d->problem));
    a->source.rig = NULL;
    rig_builder_destroy(&builder);
    return ok;
}

static bool make_mesh(assembler *a, const affine *world, mesh_use *use) {
    raw_mesh *d = a->source.raw;
    if (a->level->meshes.count == GAME_LEVEL_MAX_MESHES)
        return RAW_FAIL(d, "it has more than %s distinct meshes", text_count(GAME_LEVEL_MAX_MESHES).text);
    game_mesh made = {0};
    material_table materials = {.textures = &a->textures};
    bool ok = add_levels(a, world, &materials, &made.asset);
    levels_finish(&materials, d->knows_sides, &made.asset);
    *use = (mesh_use){.mesh = ASSET_NONE};
    if (ok && has_area(&made.asset.levels[0])) {
        use->mesh = (uint32_t)a->level->meshes.count;
        memcpy(use->origin, made.asset.origin, sizeof use->origin);
        use->root = made.asset.rig ? made.asset.rig->root : 0;
        memset(made.asset.origin, 0, sizeof made.asset.origin);
        lod_bounds bounds = lod_mesh_bounds(made.asset.levels);
        made.bounds = (box){vec_load(bounds.min), vec_load(bounds.max)};
        made.node = d->tree.nodes.items[a->parts.items->node].source;
        made.scale = a->source.world_scale;
        made.name = choose_name(a, made.asset.level_count > 1);
        if (made.name && LIST_ADD(a->level->meshes, made))
            return true;
        ok = FAIL_MEMORY(d->problem);
    }
    free(made.name);
    asset_destroy(&made.asset);
    return ok;
}

/* An object with a rig has a mesh to itself. */
static bool find_use(assembler *a, const affine *world, mesh_use *use) {
    if (needs_rig(&a->parts))
        return make_mesh(a, world, use);
    const short_text key = hash_text(hash_parts(a->source.raw, &a->parts));
    const json_t *known = json_object_get(a->places, key.text);
    if (known) {
        *use = a->uses.items[json_integer_value(known)];
        return true;
    }
    return make_mesh(a, world, use) &&
           ((json_object_set_new(a->places, key.text, json_integer((json_int_t)a->uses.count)) == 0 &&
             LIST_ADD(a->uses, *use)) ||
            FAIL_MEMORY(a->source.raw->problem));
}

/* One that is scaled to nothing is left out. */
static bool add_object(assembler *a, const raw_instance *instances, size_t count) {
    raw_mesh *d = a->source.raw;
    a->parts.count = 0;
    if (!LIST_RESERVE(a->parts, count))
        return FAIL_MEMORY(d->problem);
    memcpy(a->parts.items, instances, count * sizeof *instances);
    a->parts.count = count;
    const affine world = localize(&a->parts);
    bool has_size = false;
    for (int i = 0; i < 12; i++) {
        if (!(fabs(world.m[i / 4][i % 4]) <= MAX_TRANSFORM))
            return RAW_FAIL(d, "the transform of the node \"%s\" is beyond 1e15, or is not a number",
                            node_tree_text(&d->tree, d->tree.nodes.items[instances->node].name));
        has_size = has_size || (i % 4 < 3 && world.m[i / 4][i % 4] != 0);
    }
    mesh_use use = {.mesh = ASSET_NONE};
    if (has_size && !find_use(a, &world, &use))
        return false;
    game_object object = {world, use.mesh, needs_rig(&a->parts) ? use.root : instances->carrier, needs_rig(&a->parts)};
    if ((object.carrier || object.only_travels) && !a->level->animations)
        a->level->animations = animation_set_share(d->rig.set);
    double place[3];
    affine_apply(&world, use.origin, place);
    for (int axis = 0; axis < 3; axis++)
        object.world.m[axis][3] = place[axis];
    return use.mesh == ASSET_NONE || LIST_ADD(a->level->objects, object) || FAIL_MEMORY(d->problem);
}

/* For the caller to free; NULL without memory. */
static double *find_copy_scales(const raw_mesh *d) {
    double *scales = calloc(d->tree.nodes.count + 1, sizeof *scales);
    for (int firsts = 0; scales && firsts < 2; firsts++)
        for (const raw_instance *own = d->instances.items; own < d->instances.items + d->instances.count; own++)
            if (firsts ? scales[own->node] > 0 : own->copy > 0)
                scales[own->node] = greater(scales[own->node], affine_largest_scale(&own->world));
    return scales;
}

static bool assemble(raw_mesh *d, game_level *level) {
    assembler a = {.level = level, .places = json_object(), .names = json_object(), .copy_scales = find_copy_scales(d)};
    uint32_t *ends = NULL;
    bool ok = ((a.places && a.names && a.copy_scales) || FAIL_MEMORY(d->problem)) && objects_group(d, &ends) &&
              level_source_create(d, ASSET_UP_Y, &a.source);
    for (uint32_t i = 0, first = 0; ok && ends[i]; first = ends[i++])
        ok = add_object(&a, &d->instances.items[first], ends[i] - first);
    level->textures = a.textures.textures;
    free(ends);
    level_source_destroy(&a.source);
    json_decref(a.textures.places);
    free(a.parts.items);
    free(a.uses.items);
    free(a.copy_scales);
    json_decref(a.places);
    json_decref(a.names);
    return ok && (level->objects.count || RAW_FAIL(d, "none of its triangles has an area"));
}

/* The clip that the user names comes first, and then the camera's. */
static bool play_clips(const game_level_def *def, raw_mesh *d, camera_track *track) {
    uint32_t preferred[2] = {LOD_NONE, LOD_NONE};
    if (def->animation && !d->still && !animation_find_clip(d->rig.set, def->animation, &preferred[0], d->problem)) {
        problem_prefix(d->problem, "%s", d->path);
        return false;
    }
    if (!d->rig.set)
        return true;
    preferred[1] = camera_find_clip(d->rig.set, &d->cameras, def->camera);
    return (animation_set_merge_clips(d->rig.set, preferred) &&
            camera_track_sample(d->rig.set, &d->cameras, def->camera, track)) ||
           FAIL_MEMORY(d->problem);
}

bool game_level_load(const game_level_def *def, game_level *level, problem *p) {
    *level = (game_level){.scale = 1};
    if (!load_admit(def->context, def->owner, def->path, p))
        return false;
    raw_mesh d;
    bool ok = raw_mesh_create(def->path, def->context, &d, p);
    d.as_level = true;
    d.glb = def->glb;
    d.tries_poses = def->tries_poses;
    d.still = animation_is_none(def->animation);
    ok = ok && model_file_read(&d) && play_clips(def, &d, &level->track) && assemble(&d, level);
    level->tuning = d.tuning;
    level->cameras = d.cameras;
    d.cameras.items = NULL;
    return model_file_finish(&d, ok);
}

void game_level_destroy(game_level *level) {
    for (size_t i = 0; i < level->meshes.count; i++) {
        free(level->meshes.items[i].name);
        asset_destroy(&level->meshes.items[i].asset);
    }
    free(level->meshes.items);
    free(level->objects.items);
    texture_list_destroy(&level->textures);
    animation_set_release(level->animations);
    free(level->cameras.items);
    free(level->track.keys.items);
    *level = (game_level){0};
}

void game_level_scale(game_level *level, double factor) {
    level->scale *= factor;
    for (size_t i = 0; i < 12 * level->objects.count; i++)
        level->objects.items[i / 12].world.m[i % 12 / 4][i % 4] *= factor;
    for (size_t i = 0; i < 3 * level->track.keys.count; i++)
        level->track.keys.items[i / 3].eye[i % 3] *= factor;
    for (size_t i = 0; i < level->cameras.count; i++) {
        level->cameras.items[i].near_distance *= factor;
        for (int axis = 0; axis < 3; axis++)
            level->cameras.items[i].rest.eye[axis] *= factor;
    }
}
