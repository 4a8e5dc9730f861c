#include "world/world_files.h"

#include "base/hash.h"
#include "mesh/mesh.h"
#include "world/loaded_models.h"

#define MODEL_SIZE 2.0f /* --model fills the box from -1 to 1, as a generated shape does. */
#define MOST_GLASS 0.1  /* Of the area of a model with an impostor, which cannot blend. */
enum {
    NEIGHBOURHOOD = 9,     /* Copies: the first and all round it. */
    MANY_OBJECTS = 100000u /* With more in a copy, borders are looked for in that one alone. */
};

typedef struct loaded_mesh {
    asset own;
    asset *asset; /* That one or the level's; NULL for a mesh that is generated. */
    const char *path;
    const char *animation; /* As in asset_def, as is the next. */
    bool may_be_still;
    uint64_t hash; /* Of a file's content. */
    model_options options;
} loaded_mesh;

static double glass_share(const lod_mesh *mesh, const scene_material *materials) {
    double glass = 0, all = 0;
    for (uint32_t t = 0; t < lod_mesh_triangles(mesh); t++) {
        double area = vec_length(lod_mesh_normal(mesh, t));
        glass += materials[mesh->vertices[mesh->indices[3 * t]].material].has_opaque_parts ? 0 : area;
        all += area;
    }
    return glass / all;
}

static bool add_asset(world *w, uint32_t first_texture, loaded_mesh *mesh, problem *p) {
    uint32_t first = mesh->options.first_material = scene_materials_next(&w->scene_materials);
    mesh->options.materials = &w->scene_materials;
    w->has_chain |= mesh->asset->level_count > 1;
    if (!scene_materials_add_asset(&w->scene_materials, mesh->asset, first_texture, p))
        return false;
    scene_materials_set_rig(&w->scene_materials, first, mesh->asset->rig);
    w->has_rigs |= mesh->asset->rig != NULL;
    mesh->options.no_impostor =
        glass_share(mesh->asset->levels, &w->scene_materials.materials.items[first]) > MOST_GLASS;
    return true;
}

static bool load_file(world *w, uint32_t index, const scene_file *file, const char *owner, loaded_mesh *mesh,
                      problem *p) {
    const asset_def def = {.path = file->paths[0],
                           .level_paths = (const char *const *)file->paths + 1,
                           .level_path_count = file->path_count - 1,
                           .up = file->up,
                           .owner = owner,
                           .context = w->scene->context,
                           .animation = mesh->animation,
                           .may_be_still = mesh->may_be_still};
    asset *a = mesh->asset = &mesh->own;
    mesh->path = def.path;
    if (!asset_load(&def, a, p))
        return false;
    asset_warn_of_odd_levels(&def, a);
    if (!loaded_check_heights(file, a, p))
        return false;
    mesh->options.screen_heights = file->height_count ? file->screen_heights : NULL;
    mesh->options.heights_of_box = file->height_count && file->heights_of_box;
    w->mesh_hash = mesh->options.heights_of_box ? hash_word(w->mesh_hash, 1) : w->mesh_hash;
    mesh->hash = loaded_hash(a);
    double *offset = w->meshes[index].offset;
    if (!loaded_place(a, file->on_base ? NULL : file->origin, file->size, offset))
        return FAIL_MEMORY(p);
    w->mesh_hash = a->rig ? hash_word(w->mesh_hash, a->rig->clip) : w->mesh_hash;
    const double recipe[] = {index, file->size, file->on_base, offset[0], offset[1], offset[2]};
    w->mesh_hash = hash_bytes(hash_bytes(hash_word(w->mesh_hash, mesh->hash), recipe, sizeof recipe),
                              file->screen_heights, file->height_count * sizeof(float));
    uint32_t first_texture;
    return scene_materials_take_textures(&w->scene_materials, a->textures, a->texture_count, &first_texture, p) &&
           add_asset(w, first_texture, mesh, p);
}

static bool load_given_model(const world_def *def, world *w, loaded_mesh *mesh, problem *p) {
    const scene_file file = {
        .paths = {(char *)def->model_path}, .path_count = 1, .up = def->up, .size = MODEL_SIZE, .on_base = true};
    mesh->animation = def->animation;
    if (!load_file(w, w->scene->model_mesh, &file, def->model_owner, mesh, p))
        return false;
    w->model_hash = mesh->hash;
    w->model_triangles = mesh->own.levels[0].index_count / 3;
    w->meshes[w->scene->model_mesh].offset[1] = -MODEL_SIZE / 2;
    w->meshes[w->scene->model_mesh].untinted = mesh->own.has_colors;
    if (mesh->own.level_objects)
        load_warn(w->scene->context,
                  "%s looks like a level of %s objects, and --model draws it as one; give it with --scene to judge it "
                  "as it was placed",
                  def->model_path, text_count((double)mesh->own.level_objects).text);
    return true;
}

static bool take_level(world *w, loaded_mesh *meshes, problem *p) {
    const scene_level *level = &w->scene->level;
    game_level *content = level->content;
    w->mesh_hash = loaded_hash_textures(w->mesh_hash, content->textures.items, content->textures.count);
    if (content->animations)
        w->mesh_hash = hash_word(w->mesh_hash, animation_set_hash(content->animations));
    uint32_t first_texture;
    bool ok = scene_materials_take_textures(&w->scene_materials, content->textures.items, content->textures.count,
                                            &first_texture, p);
    for (size_t i = 0; ok && i < content->meshes.count; i++) {
        game_mesh *own = &content->meshes.items[i];
        meshes[i] = (loaded_mesh){.asset = &own->asset, .path = level->path};
        char subject[512];
        snprintf(subject, sizeof subject, "%.150s: %s", level->path, own->name);
        asset_warn_of_odd_levels(&(asset_def){.path = subject, .context = w->scene->context}, &own->asset);
        w->mesh_hash = hash_word(w->mesh_hash, loaded_hash(&own->asset));
        ok = add_asset(w, first_texture, &meshes[i], p);
    }
    return ok;
}

/* Whatever the run's own copies, since its models serve for any number. A level's copies are kept apart unless the
 * scene spaces them. */
static bool find_borders(const world *w, loaded_mesh *meshes, problem *p) {
    const scene *s = w->scene;
    bool repeats = scene_objects(s) <= MANY_OBJECTS && (!s->level.content || json_at(s->doc.root, "area"));
    const lod_mesh **shapes = calloc(s->mesh_count, sizeof(lod_mesh *));
    point_set *shared = calloc(s->mesh_count, sizeof *shared);
    layout l = {0};
    bool ok = ((shapes && shared) || FAIL_MEMORY(p)) && layout_create(s, repeats ? NEIGHBOURHOOD : 1, w->seed, &l, p);
    for (uint32_t i = 0; ok && i < s->mesh_count; i++)
        shapes[i] = meshes[i].asset ? meshes[i].asset->levels : NULL;
    generated_adapt(w->meshes, &l);
    ok = ok && shared_borders_find(shapes, s->mesh_count, &l, shared, p);
    for (uint32_t i = 0; shared && i < s->mesh_count; i++)
        meshes[i].options.shared_border = shared[i];
    layout_destroy(&l);
    free(shapes);
    free(shared);
    return ok;
}

static bool load_all(const world_def *def, world *w, loaded_mesh *meshes, problem *p) {
    const scene *s = w->scene;
    w->model_refused = def->model_path && !load_given_model(def, w, &meshes[s->model_mesh], p);
    bool ok = !w->model_refused, any = def->model_path || s->level.content;
    for (uint32_t i = 0; ok && i < s->first_level_mesh; i++) {
        any = any || s->meshes[i].file.path_count;
        if (meshes[i].asset || !s->meshes[i].file.path_count)
            continue;
        meshes[i].may_be_still = def->animation && !def->model_path;
        meshes[i].animation = meshes[i].may_be_still ? def->animation : s->meshes[i].animation;
        ok = load_file(w, i, &s->meshes[i].file, s->doc.name, &meshes[i], p);
    }
    return ok && (!s->level.content || take_level(w, meshes + s->first_level_mesh, p)) &&
           (!any || find_borders(w, meshes, p));
}

bool world_files_load(const world_def *def, world *w, problem *p) {
    const scene *s = w->scene;
    loaded_mesh *meshes = calloc(s->mesh_count, sizeof *meshes);
    if (!meshes)
        return FAIL_MEMORY(p);
    bool ok = load_all(def, w, meshes, p);
    for (uint32_t i = 0; i < s->mesh_count; i++) {
        loaded_mesh *mesh = &meshes[i];
        if (ok && mesh->asset && !loaded_model(mesh->asset, &mesh->options, &w->models[i], p)) {
            problem_prefix(p, "%s", mesh->path);
            w->model_refused = def->model_path && i == s->model_mesh;
            ok = false;
        }
        if (mesh->asset) {
            w->rigs[i] = mesh->asset->rig;
            mesh->asset->rig = NULL;
            asset_destroy(mesh->asset);
        }
        free(mesh->options.shared_border.points);
    }
    free(meshes);
    return ok;
}
