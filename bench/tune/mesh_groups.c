#include "tune/mesh_groups.h"

#include "import/rigs/raw_rig.h"
#include "mesh/mesh.h"
#include "world/loaded_models.h"

#define MIN_AREA 1e-28 /* The library refuses a mesh that is much smaller. */

typedef struct sorter {
    const raw_mesh *raw;
    bool apart;
    uint32_t *uses;     /* For each run that starts a mesh: the instances that have it, */
    uint32_t *group_of; /* and their group plus 1, if it is in its own space. */
    uint32_t joined;    /* The model's own group, plus 1. */
    group_list *groups;
} sorter;

/* These are all the instances of one node. */
static bool sort_node(sorter *s, const raw_instance *own, size_t count) {
    bool deforms = false;
    double scale = 0; /* The instances share their thresholds, so those of the largest must hold. */
    for (size_t i = 0; i < count; i++) {
        deforms = deforms || raw_instance_deforms(&own[i]);
        scale = greater(scale, affine_largest_scale(&own[i].world));
    }
    if (scale == 0 && !deforms && !own->carrier) /* That is a way to hide a part. */
        return true;
    const bool in_own_space = !deforms && (s->apart || s->uses[own->runs.first] > 1 || affine_is_singular(&own->world));
    uint32_t *place = in_own_space ? &s->group_of[own->runs.first] : s->apart ? &(uint32_t){0} : &s->joined;
    if (!*place && !LIST_ADD(*s->groups, (mesh_group){.in_own_space = in_own_space}))
        return false;
    *place = *place ? *place : (uint32_t)s->groups->count;
    mesh_group *group = &s->groups->items[*place - 1];
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        raw_instance added = own[i];
        added.world = in_own_space || affine_is_singular(&added.world) ? AFFINE_IDENTITY : added.world;
        added.carrier = in_own_space ? 0 : added.carrier;
        if (in_own_space ? !group->instances.count : added.copy == 0)
            ok = LIST_ADD(group->instances, added);
        ok = ok && (!in_own_space || LIST_ADD(group->places, own[i].world));
    }
    return ok && LIST_ADD(group->nodes,
                          ((group_node){own->node, in_own_space ? group->instances.items->node : own->node, scale}));
}

static bool sort_nodes(const raw_mesh *d, bool apart, group_list *groups) {
    sorter s = {d, apart, calloc(d->runs.count, sizeof(uint32_t)), calloc(d->runs.count, sizeof(uint32_t)), 0, groups};
    const raw_instance *all = d->instances.items;
    bool ok = s.uses && s.group_of;
    for (size_t i = 0; ok && i < d->instances.count; i++)
        s.uses[all[i].runs.first]++;
    for (size_t first = 0, end = 0; ok && first < d->instances.count; first = end) {
        while (end < d->instances.count && all[end].node == all[first].node)
            end++;
        ok = sort_node(&s, all + first, end - first);
    }
    free(s.uses);
    free(s.group_of);
    return ok || FAIL_MEMORY(d->problem);
}

/* A bake has only what lodbench draws, and only as it stands. */
static bool can_be_baked(const source_file *source, const json_t *primitive) {
    const json_t *number = json_at(primitive, "material");
    json_t *extensions = json_at(
        number ? glb_item(&source->file, "materials", (uint32_t)json_number_value(number)) : NULL, "extensions");
    size_t others = json_object_size(extensions);
    for (const char *const *name =
             KEYS("KHR_materials_unlit", "KHR_materials_emissive_strength", "KHR_materials_pbrSpecularGlossiness");
         *name; name++)
        others -= json_object_get(extensions, *name) != NULL;
    const json_t *used = json_at(source->file.root, "extensionsUsed");
    for (size_t i = 0; i < json_array_size(used); i++)
        others += json_is_string(json_array_get(used, i)) &&
                  strcmp(json_string_value(json_array_get(used, i)), "KHR_animation_pointer") == 0;
    const json_t *target;
    size_t index;
    json_array_foreach (json_at(primitive, "targets"), index, target)
        others += json_object_size(target) - !!json_at(target, "POSITION") - !!json_at(target, "NORMAL") -
                  !!json_at(target, "TANGENT");
    return !others && !json_at(primitive, "extensions.KHR_materials_variants");
}

static bool add_materials(group_maker *maker, mesh_group *group) {
    scene_materials *all = &maker->table->materials;
    problem *p = maker->source->raw.problem;
    const texture_list *textures = &maker->textures.textures;
    group->first_material = scene_materials_next(all);
    bool ok = (textures->count == maker->taken_textures ||
               scene_materials_take_textures(all, textures->items + maker->taken_textures,
                                             textures->count - maker->taken_textures, &(uint32_t){0}, p)) &&
              scene_materials_add_asset(all, &group->asset, 0, p);
    maker->taken_textures = (uint32_t)textures->count;
    for (uint32_t i = 0; ok && i < group->asset.material_count; i++)
        all->materials.items[group->first_material + i].no_bake =
            !can_be_baked(maker->source, source_primitive(maker->source, group->from.parts.items[i].run));
    return ok;
}

static bool make_asset(group_maker *maker, mesh_group *group) {
    raw_mesh *d = &maker->source->raw;
    asset *a = &group->asset;
    bool moves = false;
    for (size_t i = 0; i < group->instances.count; i++)
        moves = moves || group->instances.items[i].carrier || raw_instance_deforms(&group->instances.items[i]);
    rig_builder builder = {.rig = a->rig = moves ? rig_create(d->rig.set) : NULL};
    material_table table = {.textures = &maker->textures};
    maker->levels.rig = moves ? &builder : NULL;
    maker->levels.provenance = &group->from;
    bool ok = ((a->rig || !moves) && (group->places.count || LIST_ADD(group->places, AFFINE_IDENTITY))) ||
              FAIL_MEMORY(d->problem);
    ok = ok && levels_add(&maker->levels, &group->instances, false, &table, a);
    maker->levels.rig = NULL;
    maker->levels.provenance = NULL;
    rig_builder_destroy(&builder);
    levels_finish(&table, true, a);
    const affine origin = affine_moving((vec){a->origin[0], a->origin[1], a->origin[2]});
    for (size_t i = 0; i < group->places.count; i++)
        group->places.items[i] = affine_product(&group->places.items[i], &origin);
    return ok && add_materials(maker, group);
}

/* Where the borders of two groups meet, neither may move. */
static bool find_borders(const group_list *groups, point_set *shared, problem *p) {
    size_t count = 0;
    for (size_t i = 0; i < groups->count; i++)
        count += groups->items[i].places.count;
    const lod_mesh **meshes = calloc(groups->count, sizeof(lod_mesh *));
    layout l = {0};
    bool ok = (meshes || FAIL_MEMORY(p)) && layout_reserve(count, &l, p);
    for (uint32_t i = 0; ok && i < groups->count; i++) {
        meshes[i] = groups->items[i].asset.levels;
        for (size_t k = 0; k < groups->items[i].places.count; k++) {
            l.objects[l.count].model = i;
            affine_to_rows(&groups->items[i].places.items[k], l.objects[l.count++].transform);
        }
    }
    ok = ok && shared_borders_find(meshes, (uint32_t)groups->count, &l, shared, p);
    layout_destroy(&l);
    free(meshes);
    return ok;
}

bool mesh_groups_create(group_maker *maker, bool apart, group_list *groups) {
    raw_mesh *d = &maker->source->raw;
    *groups = (group_list){0};
    bool ok = (maker->levels.raw || level_source_create(d, ASSET_UP_Y, &maker->levels)) &&
              sort_nodes(d, apart, groups) && (groups->count || RAW_FAIL(d, "all its meshes have a scale of 0"));
    for (size_t i = 0; ok && i < groups->count; i++)
        ok = make_asset(maker, &groups->items[i]);
    point_set *shared = calloc(groups->count + 1, sizeof *shared);
    ok = ok && (shared || FAIL_MEMORY(d->problem)) && find_borders(groups, shared, d->problem);
    for (size_t i = 0; shared && i < groups->count; i++) {
        mesh_group *own = &groups->items[i];
        const model_options options = {
            .first_material = own->first_material, .shared_border = shared[i], .materials = &maker->table->materials};
        if (ok && lod_mesh_area(own->asset.levels) > MIN_AREA &&
            !(ok = loaded_model(&own->asset, &options, &own->model, d->problem)))
            problem_prefix(d->problem, "%s", d->path);
        free(shared[i].points);
    }
    free(shared);
    return ok;
}

void mesh_groups_destroy(group_list *groups) {
    for (size_t i = 0; i < groups->count; i++) {
        mesh_group *own = &groups->items[i];
        lod_model_destroy(own->model);
        asset_destroy(&own->asset);
        free(own->instances.items);
        free(own->nodes.items);
        free(own->places.items);
        free(own->from.parts.items);
        free(own->from.vertices.items);
    }
    free(groups->items);
    *groups = (group_list){0};
}

void group_maker_destroy(group_maker *maker) {
    level_source_destroy(&maker->levels);
    texture_list_destroy(&maker->textures.textures);
    json_decref(maker->textures.places);
}
