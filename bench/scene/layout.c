#include "scene/layout.h"

#include <stdlib.h>

#include <cglm/cglm.h>

#include "base/hash.h"
#include "base/numbers.h"

typedef struct placer {
    const scene *scene;
    layout *layout;
    uint64_t random;
    uint32_t seed; /* The run's. */
} placer;

/* What a placement passes down to everything inside it. */
typedef struct pose {
    mat4 transform;
    vec3 color;
    float lift; /* What the ground has added to its height. */
} pose;

static void add_object(layout *l, uint32_t mesh, const pose *at) {
    lod_object *object = &l->objects[l->count];
    tint *color = &l->tints[l->count++];
    object->model = mesh;
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 4; column++)
            object->transform[row][column] = at->transform[column][row];
        color->rgba[row] = (uint8_t)lroundf(255 * glm_clamp_zo(at->color[row]));
    }
    color->rgba[3] = 255;
}

/* An even scatter steps through the R2 sequence (Roberts 2018), which spaces points well in a square. A long
 * area is a row of squares. */
static void scatter_point(const scatter *s, uint64_t seed, uint32_t index, vec3 position) {
    static const double steps[2] = {0.7548776662466927, 0.5698402909980532};
    bool ring = s->ring[1] > 0;
    const double sides[2] = {ring ? PI * (s->ring[0] + s->ring[1]) : s->area[0],
                             ring ? s->ring[1] - s->ring[0] : s->area[1]};
    int longer = sides[1] > sides[0];
    double squares = fmax(1, fmin(round(sides[longer] / fmax(sides[!longer], 1e-30)), s->count)), shares[2];
    uint64_t random = s->even ? seed : hash_word(seed, index);
    for (int axis = 0; axis < 2; axis++) {
        shares[axis] = (random_signed(&random) + 1) / 2;
        if (s->even)
            shares[axis] = fmod(shares[axis] + floor(index / squares) * steps[axis], 1);
        if (s->even && axis == longer)
            shares[axis] = (shares[axis] + fmod(index, squares)) / squares;
    }
    double radius = sqrt((1 - shares[1]) * s->ring[0] * s->ring[0] + shares[1] * s->ring[1] * s->ring[1]);
    position[0] = (float)(ring ? radius * cos(2 * PI * shares[0]) : (shares[0] - 0.5) * sides[0]);
    position[2] = (float)(ring ? radius * sin(2 * PI * shares[0]) : (shares[1] - 0.5) * sides[1]);
}

/* Scales, then turns about z, x and y, then moves. `cell` counts through the grid or the scatter, which is centred on
 * the position. */
static void apply(placer *pl, const placement *item, uint32_t cell, uint64_t seed, pose *at) {
    vec3 position = {0}, angles, scale;
    if (item->scatter.count)
        scatter_point(&item->scatter, seed, cell, position);
    float size = 1 + item->vary.scale * random_signed(&pl->random);
    float shade = 1 + item->vary.color * random_signed(&pl->random);
    for (int axis = 0; axis < 3; axis++) {
        uint32_t count = (uint32_t)item->grid_count[axis];
        position[axis] +=
            item->position[axis] + ((float)(cell % count) - (float)(count - 1) / 2) * item->grid_spacing[axis];
        cell /= count;
        position[axis] += item->vary.position[axis] * random_signed(&pl->random);
        angles[axis] = glm_rad(item->rotation[axis] + item->vary.rotation[axis] * random_signed(&pl->random));
        scale[axis] = item->scale[axis] * size;
        /* Mostly lighter or darker, with a little change of hue. */
        at->color[axis] *= item->color[axis] * shade * (1 + item->vary.color * random_signed(&pl->random) / 4);
    }
    glm_translate(at->transform, position);
    glm_rotate_y(at->transform, angles[1], at->transform);
    glm_rotate_x(at->transform, angles[0], at->transform);
    glm_rotate_z(at->transform, angles[2], at->transform);
    glm_scale(at->transform, scale);
}

/* False if it may not stand there. Inside a prefab that is on the ground too, its own lift replaces the prefab's. */
static bool put_on_ground(const placer *pl, const footing *f, pose *at) {
    float *position = at->transform[3], height;
    bool allowed =
        ground_supports(&pl->scene->ground, pl->seed, f, (const double[]){position[0], position[2]}, &height);
    position[1] += height - at->lift;
    at->lift = height;
    return allowed;
}

static void place(placer *pl, const prefab *f, const pose *parent) {
    for (const placement *item = f->placements; item < f->placements + f->count; item++) {
        uint32_t cells = (uint32_t)placement_instances(item);
        uint64_t seed = hash_word(pl->random, (uint64_t)item->scatter.seed + 1);
        for (uint32_t cell = 0; cell < cells; cell++) {
            pose at = *parent;
            apply(pl, item, cell, seed, &at);
            if (item->footing.on_ground && !put_on_ground(pl, &item->footing, &at))
                continue;
            if (item->mesh != SCENE_NONE)
                add_object(pl->layout, item->mesh, &at);
            else
                place(pl, &pl->scene->prefabs[item->prefab], &at);
        }
    }
}

/* Copies fill square rings around the first. Each ring fills from the middles of its four sides towards its corners, a
 * side at a time, so that any number of copies is about as wide in every direction. */
static void cell_of_copy(uint32_t copy, int32_t cell[2]) {
    int32_t ring = (int32_t)((sqrt(copy) + 1) / 2), index = copy ? (int32_t)copy - (2 * ring - 1) * (2 * ring - 1) : 0;
    int32_t step = index / 4, along = step % 2 ? (step + 1) / 2 : -step / 2;
    const int32_t sides[4][2] = {{along, -ring}, {-along, ring}, {ring, along}, {-ring, -along}};
    cell[0] = sides[index % 4][0];
    cell[1] = sides[index % 4][1];
}

bool layout_reserve(size_t count, layout *l, problem *p) {
    *l = (layout){.objects = calloc(count, sizeof *l->objects),
                  .tints = calloc(count, sizeof *l->tints),
                  .phases = calloc(count, sizeof *l->phases)};
    return (l->objects && l->tints && l->phases) || FAIL_MEMORY(p);
}

/* For the objects from `first` on. The step is odd, and near the golden section, which keeps neighbours far apart. */
static void deal_phases(uint64_t seed, uint32_t first, layout *l) {
    enum {
        STEP = 159
    };
    for (uint32_t i = first; i < l->count; i++)
        l->phases[i] = (uint8_t)((hash_word(seed, LAYOUT_PHASES) + (uint64_t)STEP * (i - first)) % LAYOUT_PHASES);
}

static void place_fixtures(const scene *s, uint32_t seed, layout *l) {
    const pose origin = {.transform = GLM_MAT4_IDENTITY_INIT, .color = {1, 1, 1}};
    for (uint32_t mesh = s->first_tile; mesh < s->mesh_count; mesh++)
        add_object(l, mesh, &origin);
    if (s->landmarks.count)
        place(&(placer){s, l, hash_word(1, seed), seed}, &s->landmarks, &origin);
    deal_phases(hash_word(1, seed), 0, l);
}

/* There is room for it. */
static void add_moving(const scene *s, const affine *copy, const game_object *own, layout *l) {
    const game_level *content = s->level.content;
    const animation_node *node = &content->animations->nodes.items[own->carrier];
    moving_object made = {l->count - 1, own->carrier, own->only_travels, affine_scaling(content->scale), own->world};
    affine_then(&made.before, affine_moving((vec){-s->level.origin[0], -s->level.origin[1], -s->level.origin[2]}));
    affine_then(&made.before, *copy);
    affine_then(&made.after, affine_scaling(1 / content->scale));
    affine_then(&made.after, own->only_travels ? affine_moving(vec_scale(affine_column(&node->world, 3), -1))
                                               : affine_inverse(&node->unfolded));
    l->moving.items[l->moving.count++] = made;
}

/* Mirrored objects come last, so that each draw has them together. */
static void place_level(const scene *s, const pose *at, layout *l) {
    const game_level *content = s->level.content;
    affine copy = AFFINE_IDENTITY;
    for (int i = 0; i < 12; i++)
        copy.m[i / 4][i % 4] = at->transform[i % 4][i / 4];
    for (int mirrored = 0; mirrored < 2; mirrored++) {
        for (const game_object *own = content->objects.items; own < content->objects.items + content->objects.count;
             own++) {
            if ((affine_determinant(&own->world) < 0) != mirrored)
                continue;
            affine world = own->world;
            for (int axis = 0; axis < 3; axis++)
                world.m[axis][3] -= s->level.origin[axis];
            world = affine_product(&copy, &world);
            pose placed = *at;
            for (int i = 0; i < 12; i++)
                placed.transform[i % 4][i / 4] = (float)world.m[i / 4][i % 4];
            add_object(l, s->first_level_mesh + own->mesh, &placed);
            if (own->carrier)
                add_moving(s, &copy, own, l);
            l->has_mirrors = l->has_mirrors || mirrored;
        }
    }
}

static void place_copy(const scene *s, uint32_t seed, uint64_t copy, const int32_t cell[2], layout *l) {
    placer pl = {s, l, hash_word(hash_word(0, seed), copy), seed};
    pose at = {.color = {1, 1, 1}};
    glm_translate_make(at.transform, (vec3){(float)cell[0] * s->area[0], 0, (float)cell[1] * s->area[1]});
    if (s->turn_copies && copy > 0)
        glm_rotate_y(at.transform, (float)(pl.random % 4) * GLM_PI_2f, at.transform);
    const uint32_t first = l->count;
    if (s->contents.count)
        place(&pl, &s->contents, &at);
    deal_phases(hash_word(hash_word(0, seed), copy), first, l);
    if (s->level.content)
        place_level(s, &at, l);
    l->first_count = l->first_count ? l->first_count : l->count;
}

bool layout_create(const scene *s, uint32_t copies, uint32_t seed, layout *l, problem *p) {
    *l = (layout){0};
    uint64_t count = (uint64_t)copies * scene_objects(s) + s->landmarks.objects + ground_tile_count(&s->ground);
    if (count > SCENE_MAX_OBJECTS)
        return FAIL(p, STATUS_BAD_INPUT, "--copies %u makes %s objects; the limit is %s", copies,
                    text_count((double)count).text, text_count(SCENE_MAX_OBJECTS).text);
    if (!layout_reserve(count, l, p))
        return false;
    size_t moving = 0;
    for (size_t i = 0; s->level.content && i < s->level.content->objects.count; i++)
        moving += s->level.content->objects.items[i].carrier ? copies : 0;
    if (moving && !LIST_RESERVE(l->moving, moving))
        return FAIL_MEMORY(p);
    place_fixtures(s, seed, l);
    for (uint32_t copy = 0; copy < copies; copy++) {
        int32_t cell[2];
        cell_of_copy(copy, cell);
        place_copy(s, seed, copy, cell, l);
    }
    return true;
}

bool layout_create_cell(const scene *s, int64_t index, uint32_t seed, layout *l, problem *p) {
    if (!layout_reserve((size_t)s->contents.objects + ground_tile_count(&s->ground), l, p))
        return false;
    place_fixtures(s, seed, l);
    place_copy(s, seed, (uint64_t)index, (const int32_t[]){0, (int32_t)-index}, l);
    return true;
}

void layout_destroy(layout *l) {
    free(l->objects);
    free(l->tints);
    free(l->phases);
    free(l->moving.items);
    *l = (layout){0};
}
