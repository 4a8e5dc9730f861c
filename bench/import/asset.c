#include "import/asset.h"

#include "import/core/level_names.h"
#include "import/level.h"
#include "import/model_file.h"
#include "import/object_groups.h"
#include "import/rigs/raw_rig.h"
#include "mesh/mesh.h"

typedef struct loader {
    const asset_def *def;
    asset *asset;
    texture_table textures;
    material_table materials;
    rig_builder rig;
    bool knows_sides; /* All of its files do. */
    problem *problem;
} loader;

/* The first file says whether the model moves. */
static bool start_rig(loader *l, raw_mesh *d) {
    uint32_t clip = 0;
    if (l->def->animation && !d->still && (d->rig.set || !l->def->may_be_still) &&
        !animation_find_clip(d->rig.set, l->def->animation, &clip, l->problem)) {
        problem_prefix(l->problem, "%s", d->path);
        return false;
    }
    bool moves = false;
    for (size_t i = 0; i < d->instances.count; i++)
        moves = moves || d->instances.items[i].carrier || raw_instance_deforms(&d->instances.items[i]);
    l->asset->rig = l->rig.rig = moves ? rig_create(d->rig.set) : NULL;
    if (l->asset->rig)
        l->asset->rig->clip = clip;
    return l->asset->rig || !moves || FAIL_MEMORY(l->problem);
}

/* A clip that moves only a camera or a light is not the model's. */
static bool choose_first_clip(rig *r, problem *p) {
    rig_player player;
    bool ok = rig_player_create(r, &player);
    for (size_t clip = r->set->clips.count; ok && clip-- > 0;)
        r->clip = rig_player_use_clip(&player, &r->set->clips.items[clip]) ? (uint32_t)clip : r->clip;
    rig_player_destroy(&player);
    return ok || FAIL_MEMORY(p);
}

/* Adds the file's own chain, or else only its finest level. */
static bool load_file(loader *l, const char *path, bool whole_chain) {
    raw_mesh d;
    level_source source = {0};
    asset *a = l->asset;
    bool ok = raw_mesh_create(path, l->def->context, &d, l->problem);
    d.glb = l->def->glb;
    d.tries_poses = l->def->tries_poses && !a->level_count;
    d.leader = a->rig ? a->rig->set : NULL;
    d.still = a->level_count ? !a->rig : animation_is_none(l->def->animation);
    d.as_level = l->def->stops_at_level && !a->level_count; /* A level may place more triangles than a model. */
    ok = ok && model_file_read(&d);
    if (ok && !a->level_count) {
        a->tuning = d.tuning;
        ok = objects_count_if_level(&d, l->def->up, &a->level_objects);
        if (ok && l->def->stops_at_level && objects_are_level(&d, a->level_objects))
            return model_file_finish(&d, true);
        ok = ok && start_rig(l, &d);
    }
    ok = ok && level_source_create(&d, l->def->up, &source);
    source.rig = a->rig ? &l->rig : NULL;
    ok = ok && levels_add(&source, &d.instances, whole_chain, &l->materials, a);
    l->knows_sides = l->knows_sides && d.knows_sides;
    level_source_destroy(&source);
    return model_file_finish(&d, ok);
}

static bool check_level_count(const loader *l, size_t later_levels) {
    return later_levels < ASSET_MAX_LEVELS ||
           FAIL(l->problem, STATUS_BAD_INPUT, "%s has more than %u levels of detail", l->def->path, ASSET_MAX_LEVELS);
}

static bool load_siblings(loader *l) {
    char *paths[LEVEL_NUMBERS];
    uint32_t count = 0, highest = 0;
    bool ok = level_files_find(l->def->path, paths) || FAIL_MEMORY(l->problem);
    /* With a Name_LOD0 beside it, plain Name is a model by itself. */
    bool heads = ok && paths[0] &&
                 (level_file_number(l->def->path, &(uint32_t){0}) || !level_file_number(paths[0], &(uint32_t){0}));
    for (uint32_t number = 1; heads && number < LEVEL_NUMBERS; number++) {
        count += paths[number] != NULL;
        highest = paths[number] ? number : highest;
    }
    ok = ok && check_level_count(l, count);
    if (ok && highest > count)
        load_warn(l->def->context,
                  "%s: some of LOD1 to LOD%u are missing, so the files beside it become levels 1 to %u", l->def->path,
                  highest, count);
    for (uint32_t number = 0; number < LEVEL_NUMBERS; number++) {
        if (ok && heads && number && paths[number])
            ok = load_admit(l->def->context, l->def->path, paths[number], l->problem) &&
                 load_file(l, paths[number], false);
        free(paths[number]);
    }
    return ok;
}

void asset_warn_of_odd_levels(const asset_def *def, const asset *a) {
    double radius = a->level_count > 1 ? lod_mesh_bounds(&a->levels[0]).radius : 0;
    for (uint32_t i = 1; i < a->level_count; i++) {
        double size = lod_mesh_bounds(&a->levels[i]).radius / radius;
        if (a->levels[i].index_count >= a->levels[i - 1].index_count)
            load_warn(def->context, "%s: level %u has no fewer triangles than level %u; level 0 is the finest",
                      def->path, i, i - 1);
        if (size > 2 || size < 0.5)
            load_warn(def->context, "%s: level %u is %.3g times the size of level 0, so they may be in different units",
                      def->path, i, size);
    }
}

bool asset_load(const asset_def *def, asset *a, problem *p) {
    *a = (asset){0};
    loader l = {.def = def,
                .asset = a,
                .textures.skips_texels = def->skip_textures,
                .materials.textures = &l.textures,
                .knows_sides = true,
                .problem = p};
    bool ok = check_level_count(&l, def->level_path_count) && load_admit(def->context, def->owner, def->path, p) &&
              load_file(&l, def->path, !def->level_path_count);
    for (uint32_t i = 0; ok && i < def->level_path_count; i++)
        ok = load_admit(def->context, def->owner, def->level_paths[i], p) && load_file(&l, def->level_paths[i], false);
    uint32_t number;
    if (ok && !def->glb && a->level_count == 1 && (!level_file_number(def->path, &number) || number == 0))
        ok = load_siblings(&l);
    ok = ok && (!a->rig || def->animation || choose_first_clip(a->rig, p));
    rig_builder_destroy(&l.rig);
    levels_finish(&l.materials, l.knows_sides, a);
    a->textures = l.textures.textures.items;
    a->texture_count = (uint32_t)l.textures.textures.count;
    json_decref(l.textures.places);
    a->has_colors = a->has_colors || a->texture_count > 0;
    return ok;
}

void asset_destroy(asset *a) {
    for (uint32_t i = 0; i < a->level_count; i++)
        lod_mesh_destroy(NULL, &a->levels[i]);
    for (uint32_t i = 0; i < a->texture_count; i++)
        free(a->textures[i].texels);
    rig_destroy(a->rig);
    free(a->materials);
    free(a->textures);
    *a = (asset){0};
}

bool asset_copy_at_rest(const asset *a, lod_mesh *mesh) {
    return lod_mesh_copy(NULL, a->levels, mesh) == LOD_OK && (!a->rig || rig_pose_mesh(a->rig, NULL, 0, mesh));
}

bool asset_is_later_level(const char *path) {
    uint32_t number;
    if (!level_file_number(path, &number) || number == 0)
        return false;
    char *paths[LEVEL_NUMBERS];
    bool later = level_files_find(path, paths) && paths[0];
    for (uint32_t i = 0; i < LEVEL_NUMBERS; i++)
        free(paths[i]);
    return later;
}
