#include "bake/baked_levels.h"

#include "bake/atlas.h"
#include "bake/bare_levels.h"
#include "bake/shading_loss.h"
#include "error/level_spacing.h"

#define TEXEL_SHARE 0.6   /* Of a level's distance. At one pixel of error it takes over with two texels to a pixel. */
#define LEVEL_RATIO 0.7   /* Of the triangles, unless a ratio is given. Each level costs a set of texels. */
#define LEAST_GROWTH 1.1  /* Of the distance, from level to level. */
#define LEAST_RANGE 1.3   /* Of the errors that the finest level must serve, if its texels had to be larger. */
#define EXPECTED_USE 0.62 /* Of the atlas. */
#define FINEST_LEVEL_SHARE 0.4 /* Of its texels, about. */
#define GUTTER 2.0 /* Texels: enough for the second mipmap, which a level reaches just as the next takes over. */

/* What an atlas may have, for a full mesh of T triangles: so many texels times the root of T, and for each of T. */
#define TEXELS_BY_ROOT 4000.0
#define TEXELS_BY_TRIANGLE 80.0
#define MOST_TEXELS (2048.0 * 2048)

/* A bake gains nothing where triangles are this small as they take over, in square errors: only thin parts are left,
 * and their outlines make the picture. */
#define LEAST_TRIANGLE_AREA 1.8
/* Nor where the plain levels have lost less shading than this, unless it saves this share of their triangles. */
#define LEAST_LOSS 0.015
#define LEAST_SAVING 0.3

enum {
    PACKING_TRIES = 4
};

typedef struct baker {
    const lod_chain_def *def;
    const lod_model *model;
    lod_levels *plain;
    lod_pool pool;
    lod_reference reference;
    lod_shader shader;
    lod_maps maps;
    double budget; /* Texels. */
    lod_levels *bare;
    lod_bake_level levels[LOD_MAX_LEVELS];
    uint32_t first, count; /* Those before the first would need too many texels. */
} baker;

/* A level whose texels had to be larger takes over later, when they are as small on screen as any other's. */
static double error_of(const lod_bake_level *level) {
    return hypot(greater(level->distance, level->texel / TEXEL_SHARE), level->texel);
}

/* The budget's smallest texel, about. */
static double guess_finest_texel(const baker *b) {
    return sqrt(lod_mesh_area(&b->model->mesh) / (FINEST_LEVEL_SHARE * EXPECTED_USE * b->budget));
}

/* The plain chain shows which levels would be too fine for the budget, and those are not made. */
static lod_status simplify(baker *b) {
    lod_chain_def def = *b->def;
    if (def.ratio == 0) {
        const float error = (float)(guess_finest_texel(b) / TEXEL_SHARE);
        const uint32_t level = b->plain->measured ? lod_coarsest_within(b->plain->errors, b->plain->count, error) : 0;
        def.ratio = LEVEL_RATIO;
        def.finest_share = lesser(LEVEL_RATIO * b->plain->meshes[level].index_count / b->model->mesh.index_count, 0.5);
    }
    b->bare = lod_pool_take(&b->pool, 1, sizeof *b->bare);
    return b->bare ? lod_bare_levels_build(&def, b->maps.material.double_sided, b->bare) : LOD_NO_MEMORY;
}

/* Keeps the levels that no coarser one beats. Texels are sized by distances, so both policies measure them. */
static lod_status measure(baker *b, lod_report *report) {
    lod_measurement measured[LOD_MAX_LEVELS] = {{.triangles = lod_mesh_triangles(&b->model->mesh)}};
    const uint32_t count = b->bare->count;
    for (uint32_t i = 1; i < count; i++)
        measured[i].mesh = &b->bare->meshes[i];
    const double start = lod_cpu_ms();
    lod_status status = lod_reference_create(&b->pool, b->model, NULL, &b->reference);
    if (status == LOD_OK)
        status = lod_measure_against(&b->reference, &b->def->setup->parallel,
                                     &(lod_measurement_set){.measurements = measured + 1, .count = count - 1});
    report->measure_ms += b->plain->measured ? lod_cpu_ms() - start : 0;
    for (uint32_t i = 1; i < count; i++)
        measured[i].error = (float)greater(measured[i].error, b->reference.zero);
    bool kept[LOD_MAX_LEVELS];
    lod_choose_levels(&(lod_measurement_set){.measurements = measured, .count = count}, LEAST_GROWTH, false, kept);
    for (uint32_t i = 1; status == LOD_OK && i < count; i++)
        if (kept[i])
            b->levels[b->count++] = (lod_bake_level){.bare = measured[i].mesh, .distance = measured[i].error};
    return status;
}

/* With no texel smaller than `finest`. Sets the first level that is worth having then, and gives the texels from it on.
 * A level that serves far into the distance is read from smaller mipmaps, and gets wider gutters. */
static double size_texels(baker *b, double finest) {
    double texels = 0;
    for (b->first = b->count; b->first > 0 && (b->first == b->count || b->levels[b->first].texel > finest);) {
        lod_bake_level *own = &b->levels[--b->first];
        own->texel = greater(TEXEL_SHARE * own->distance, finest);
        if (own->texel == finest && b->first + 1 < b->count && own[1].texel < LEAST_RANGE * finest) {
            b->first++;
            break;
        }
        const double own_texels = lod_mesh_area(own->bare) / (own->texel * own->texel),
                     range = b->first + 1 < b->count ? error_of(own + 1) / error_of(own) : INFINITY;
        own->gutter = (uint32_t)greater(lesser(GUTTER * range * LEVEL_RATIO, sqrt(own_texels) / 64), GUTTER);
        texels += own_texels;
    }
    return texels;
}

static double fit_texels(baker *b, double most) {
    double texels, finest = guess_finest_texel(b) / 2 + b->reference.zero;
    while ((texels = size_texels(b, finest)) > most)
        finest *= 1.04;
    return texels;
}

static lod_status find_gain(const baker *b, bool *gains) {
    const lod_bake_level *finest = &b->levels[b->first];
    const lod_levels *plain = b->plain;
    double area = 0, triangles = 0, loss = 0;
    for (const lod_bake_level *own = finest; own < b->levels + b->count; own++) {
        area += lod_mesh_area(own->bare) / (error_of(own) * error_of(own));
        triangles += lod_mesh_triangles(own->bare);
    }
    uint32_t alike = 0;
    while (alike + 1 < plain->count && plain->meshes[alike + 1].index_count >= finest->bare->index_count)
        alike++;
    const lod_mesh *rival =
        &plain->meshes[plain->measured ? lod_coarsest_within(plain->errors, plain->count, (float)error_of(finest))
                                       : alike];
    lod_status status =
        lod_shading_loss(&b->pool.allocator, (lod_projector){&b->shader, &b->reference.surface, NULL, error_of(finest)},
                         rival, finest->texel, &loss);
    *gains = area >= LEAST_TRIANGLE_AREA * triangles &&
             (loss >= LEAST_LOSS || finest->bare->index_count <= (1 - LEAST_SAVING) * rival->index_count);
    return status;
}

/* How tightly charts pack is known only once they have been packed. */
static lod_status bake_within_budget(baker *b) {
    double texels = fit_texels(b, EXPECTED_USE * b->budget);
    bool gains;
    lod_status status = find_gain(b, &gains);
    for (int tries = 0; status == LOD_OK && gains && !b->maps.texels && tries < PACKING_TRIES; tries++) {
        const double area = (double)b->maps.size[0] * b->maps.size[1],
                     side = greater(b->maps.size[0], b->maps.size[1]) / LOD_LONGEST_ATLAS_SIDE;
        if (tries)
            texels = fit_texels(b, 0.9 * texels / greater(area / b->budget, side * side));
        status = lod_atlas_bake(&(lod_atlas_def){b->def->setup, &b->shader, &b->reference.surface, b->levels + b->first,
                                                 b->count - b->first, b->budget},
                                &b->maps);
    }
    return status;
}

static void replace_levels(baker *b) {
    const lod_bake_level *finest = &b->levels[b->first];
    lod_levels *levels = b->plain;
    while (levels->count > 1 && (levels->meshes[levels->count - 1].index_count <= finest->baked.index_count ||
                                 levels->count + b->count - b->first > b->def->most_levels ||
                                 (levels->measured && levels->errors[levels->count - 1] >= error_of(finest))))
        lod_mesh_destroy(&b->pool.allocator, &levels->meshes[--levels->count]);
    levels->first_baked = levels->count;
    levels->atlas = (lod_atlas){b->maps.material, b->model->material + finest->baked.vertices[0].material};
    levels->texels = b->maps.texels;
    b->maps.texels = NULL;
    for (lod_bake_level *own = &b->levels[b->first]; own < b->levels + b->count; own++) {
        levels->errors[levels->count] = (float)error_of(own);
        levels->meshes[levels->count++] = own->baked;
        own->baked = (lod_mesh){0};
    }
}

lod_status lod_bake_levels(const lod_chain_def *def, bool double_sided, lod_levels *levels, lod_report *report) {
    const lod_model *model = def->setup->models[def->model];
    const double triangles = lod_mesh_triangles(&model->mesh);
    baker b = {.def = def,
               .model = model,
               .plain = levels,
               .pool = lod_pool_create(&def->setup->allocator),
               .shader = lod_shader_create(model->materials, model->one_sided),
               .budget = lesser(lesser(TEXELS_BY_TRIANGLE * triangles, TEXELS_BY_ROOT * sqrt(triangles)), MOST_TEXELS)};
    b.maps = lod_maps_plan(&b.shader, &model->mesh);
    b.maps.material.double_sided = double_sided;
    lod_status status = simplify(&b);
    if (status == LOD_OK)
        status = measure(&b, report);
    if (status == LOD_OK && b.count)
        status = bake_within_budget(&b);
    if (status == LOD_OK && b.maps.texels)
        replace_levels(&b);
    report->baked_texels += levels->first_baked ? (uint64_t)b.maps.count * b.maps.size[0] * b.maps.size[1] : 0;
    report->unbaked |= levels->first_baked ? 0u : LOD_UNBAKED_NO_GAIN;
    for (uint32_t i = 0; i < b.count; i++)
        lod_mesh_destroy(&b.pool.allocator, &b.levels[i].baked);
    if (b.bare)
        lod_levels_destroy(&b.pool.allocator, b.bare);
    lod_release(&b.pool.allocator, b.maps.texels);
    return lod_pool_finish(&b.pool, status);
}
