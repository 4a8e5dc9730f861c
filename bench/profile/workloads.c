#include "profile/workloads.h"

#include "base/hash.h"

#define FOV 1.0f /* Radians. */
#define EYE_HEIGHT 20.0f
#define MOST_INSTANCES 2e4
#define MOST_DRAWS 4e3

static double random_share(uint64_t *random) {
    return (random_signed(random) + 1) / 2.0;
}

/* Evenly in its logarithm. */
static double random_between(uint64_t *random, double low, double high) {
    return low * pow(high / low, random_share(random));
}

static uint32_t random_below(uint64_t *random, uint32_t count) {
    return (uint32_t)lesser(random_share(random) * count, count - 1);
}

/* `covered` is the share of the picture that the balls would cover if none hid another. */
static void place_balls(workload *w, double covered, uint32_t model, uint64_t *random) {
    const uint32_t phases = 1 + random_below(random, LAYOUT_PHASES);
    const double up = tan(FOV / 2.0), across = up * w->width / w->height, spread = 0.6 + 0.55 * random_share(random),
                 radius = sqrt(covered * 4 * up * across / (3.14159 * w->layout.count));
    for (uint32_t i = 0; i < w->layout.count; i++) {
        const double depth = random_between(random, 8, 25), x = spread * across * random_signed(random),
                     y = spread * up * random_signed(random),
                     size = depth * lesser(radius * random_between(random, 0.6, 1.5), 0.5);
        const vec ray =
            vec_add(vec_load(w->camera.forward), vec_add((vec){x, 0, 0}, vec_scale(vec_load(w->camera.up), y)));
        affine place = affine_scaling(size);
        affine_then(&place, affine_moving(vec_add(vec_load(w->camera.eye), vec_scale(ray, depth))));
        affine_to_rows(&place, w->layout.objects[i].transform);
        w->layout.objects[i].model = model;
        w->layout.tints[i] = (tint){{255, 255, 255, 255}};
        w->layout.phases[i] = (uint8_t)(i % phases);
    }
}

/* Draws differ in their instances or, as clusters do, in their ranges. */
static bool make_list(workload *w, const test_mesh *mesh, lod_draw kind, uint64_t *random) {
    const uint32_t count = w->layout.count, triangles = mesh->index_count / 3,
                   ranges = random_share(random) < 0.25 ? (triangles + 127) / 128 : 1,
                   groups = (uint32_t)clamp(random_between(random, 1, MOST_DRAWS) / ranges, 1, count);
    const bool alternates = random_share(random) < 0.4;
    lod_draw *draws = calloc((size_t)groups * ranges, sizeof *draws);
    lod_instance *instances = calloc(count, sizeof *instances);
    w->list = (lod_draw_list){draws, instances, groups * ranges, count, 0};
    for (uint32_t i = 0; instances && i < count; i++)
        instances[i] = (lod_instance){.object = i, .morph = 0.5f};
    for (uint32_t i = 0; draws && i < groups * ranges; i++) {
        const uint64_t group = i / ranges, part = i % ranges;
        draws[i] = kind;
        draws[i].geometry = mesh->geometries[alternates && group % 2];
        draws[i].first_index = 3 * (uint32_t)(part * triangles / ranges);
        draws[i].index_count = 3 * (uint32_t)((part + 1) * triangles / ranges) - draws[i].first_index;
        draws[i].first_instance = (uint32_t)(group * count / groups);
        draws[i].instance_count = (uint32_t)((group + 1) * count / groups) - draws[i].first_instance;
    }
    return draws && instances;
}

bool workload_create(const workload_def *def, workload *w, problem *p) {
    static const struct {
        uint32_t lighting, height;
    } stretches[] = {{LIGHT_PLAIN, 90},    {LIGHT_PLAIN, 180}, {LIGHT_PLAIN, 180}, {LIGHT_PLAIN, 270},
                     {LIGHT_PLAIN, 360},   {LIGHT_PLAIN, 360}, {LIGHT_PLAIN, 360}, {LIGHT_PLAIN, 540},
                     {LIGHT_SHADOWS, 270}, {LIGHT_LAMPS, 270}};
    const size_t stretch = def->index * COUNT_OF(stretches) / def->count;
    const uint32_t lighting = stretches[stretch].lighting, height = def->size_factor * stretches[stretch].height;
    uint64_t random = hash_word(1, def->index);
    const float pitch = 0.5f * random_signed(&random);
    *w = (workload){
        .renderer = &def->objects->renderers[lighting],
        .width = height * 16 / 9,
        .height = height,
        .instancing = random_share(&random) < 0.9,
        .camera = {
            {0, EYE_HEIGHT, 0}, {1, 0, 0}, {0, cosf(pitch), sinf(pitch)}, {0, sinf(pitch), -cosf(pitch)}, FOV, 0.1f}};
    /* A driver compiles each shader when it first draws with it, so few of them are tried under every light. */
    const test_material material = lighting != LIGHT_PLAIN ? def->index % 2
                                   : def->index % 5 == 0   ? TEST_MATTE
                                                           : def->index * 4 / 5 % TEST_MATERIALS;
    const bool morphs = lighting == LIGHT_PLAIN && random_share(&random) < 0.35 &&
                        (material <= TEST_TEXTURED || material == TEST_THREE_MAPS || material == TEST_SKINNED);
    const test_mesh *mesh = &def->objects->meshes[random_below(&random, TEST_MESHES)];
    const double triangles =
        random_between(&random, def->most_triangles / 30, def->most_triangles) / (lighting == LIGHT_SHADOWS ? 3 : 1);
    const uint32_t count = (uint32_t)clamp(3 * triangles / mesh->index_count, 1, MOST_INSTANCES);
    if (!layout_reserve(count, &w->layout, p))
        return false;
    w->layout.count = count;
    place_balls(w, random_between(&random, 0.006, 2), material == TEST_SKINNED, &random);
    if (!make_list(w, mesh, (lod_draw){.material = material, .flags = morphs ? LOD_DRAW_MORPH : 0}, &random))
        return FAIL_MEMORY(p);
    const renderer_def *lit = &w->renderer->def;
    if (lit->shadow_size)
        w->shadows.cascades =
            cascades_fit(&w->camera, (float)w->width / (float)w->height, lit->environment, lit->shadow_size);
    for (uint32_t i = 0; lit->shadow_size && i < CASCADES; i++)
        w->shadows.lists[CASCADES - 1 - i] = i < def->index % (CASCADES + 1) ? w->list : (lod_draw_list){0};
    return true;
}

void workload_destroy(workload *w) {
    layout_destroy(&w->layout);
    free((void *)w->list.draws);
    free((void *)w->list.instances);
}

bool workload_begin(workload *w, test_objects *objects, drawing *d, problem *p) {
    renderer *r = w->renderer;
    *d = (drawing){.camera = &w->camera,
                   .layout = &w->layout,
                   .geometry = &objects->geometry,
                   .list = &w->list,
                   .shadows = &w->shadows};
    r->def.instancing = w->instancing;
    const bool resizes = r->def.height != w->height;
    if ((resizes && !renderer_resize(r, w->width, w->height, p)) || !renderer_fit(r, d, p))
        return false;
    if (resizes) /* The first frame in new memory is slow. */
        renderer_draw(r, d);
    renderer_wait(r, 0);
    return true;
}
