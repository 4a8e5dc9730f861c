#include "profile/test_objects.h"

#include <meshoptimizer.h>

#include "base/hash.h"
#include "mesh/mesh.h"

#define HALF_TURN 3.14159265358979
enum {
    TEXELS = 512,
    JOINTS = 24,
    BINDINGS = 96,
    LAMPS = 4,
    SHADOW_TEXELS = 1024
};

static lod_vertex ball_vertex(uint32_t ring, uint32_t step, uint32_t rings) {
    const double v = (ring + 0.25) / (rings + 0.5), u = step / (2.0 * rings), across = sin(HALF_TURN * v),
                 turn = 2 * HALF_TURN * u;
    lod_vertex made = {.uv = {(float)u, (float)v},
                       .color = {200, 180, 160, 255},
                       .tangent = {(int8_t)(127 * cos(turn)), 0, (int8_t)(-127 * sin(turn)), 127},
                       .binding = (uint32_t)(v * BINDINGS)};
    vec_store((vec){across * sin(turn), cos(HALF_TURN * v), across * cos(turn)}, made.position);
    memcpy(made.normal, made.position, sizeof made.normal);
    return made;
}

/* Each patch has vertices of its own, as between seams. Small patches shade more vertices for each triangle. */
static void fill_ball(uint32_t rings, uint32_t patch, lod_mesh *ball) {
    ball->vertex_count = ball->index_count = 0;
    const uint32_t across = 2 * rings / patch;
    for (uint32_t piece = 0; piece < across * (rings / patch); piece++) {
        const uint32_t first = ball->vertex_count;
        for (uint32_t i = 0; i < (patch + 1) * (patch + 1); i++)
            ball->vertices[ball->vertex_count++] =
                ball_vertex(piece / across * patch + i / (patch + 1), piece % across * patch + i % (patch + 1), rings);
        for (uint32_t i = 0; i < patch * patch; i++, ball->index_count += 6) {
            const uint32_t a = first + i + i / patch, b = a + patch + 1;
            memcpy(ball->indices + ball->index_count, (const uint32_t[]){a, b, b + 1, a, b + 1, a + 1},
                   sizeof(uint32_t[6]));
        }
    }
    meshopt_optimizeVertexCache(ball->indices, ball->indices, ball->index_count, ball->vertex_count);
    meshopt_optimizeVertexFetch(ball->vertices, ball->indices, ball->index_count, ball->vertices, ball->vertex_count,
                                sizeof(lod_vertex));
}

static lod_status add_ball(test_objects *o, uint32_t index) {
    static const uint32_t shapes[TEST_MESHES][2] = {{2, 2},   {4, 1},  {4, 4},  {6, 2},   {8, 8},  {12, 1},  {12, 4},
                                                    {16, 16}, {24, 2}, {32, 1}, {32, 32}, {48, 4}, {64, 64}, {96, 96}};
    const uint32_t rings = shapes[index][0];
    lod_mesh ball = {0}, targets = {0};
    lod_status status = lod_mesh_create(NULL, 8 * rings * rings, 12 * rings * rings, &ball);
    if (status == LOD_OK)
        fill_ball(rings, shapes[index][1], &ball);
    status = status == LOD_OK ? lod_mesh_copy(NULL, &ball, &targets) : status;
    for (lod_vertex *v = targets.vertices; status == LOD_OK && v < targets.vertices + targets.vertex_count; v++) {
        v->position[1] *= 0.98f;
        v->normal[1] *= 0.98f;
        v->uv[1] *= 0.98f;
    }
    for (int i = 0; status == LOD_OK && i < 2; i++)
        status = geometry_buffers_add(&o->geometry, &(lod_geometry){ball, targets.vertices, NULL},
                                      &o->meshes[index].geometries[i]);
    for (int i = 0; status == LOD_OK && index == 0 && i < 2; i++)
        status = lod_model_create(&(lod_model_def){.mesh = &ball}, &o->models[i], NULL);
    o->meshes[index].index_count = ball.index_count;
    lod_mesh_destroy(NULL, &ball);
    lod_mesh_destroy(NULL, &targets);
    return status;
}

/* It sways a little, so that posing it costs what a character's joint does. */
static bool add_joint(animation_set *set, uint32_t joint) {
    keyframes keys = {.count = 2, .width = 4};
    float *numbers = animation_set_add_keys(set, &keys);
    if (numbers)
        memcpy(numbers, (const float[]){0, 1, 0, 0, 0, 1, 0, 0.05f, 0, 0.99875f},
               keyframes_size(&keys) * sizeof *numbers);
    const animation_node node = {
        .source = joint, .paths = 1u << ROTATION, .rest = {{0}, {0, 0, 0, 1}, {1, 1, 1}}, .local = AFFINE_IDENTITY};
    return numbers && LIST_ADD(set->channels, ((animation_channel){.source = joint, .path = ROTATION, .keys = keys})) &&
           animation_set_add_node(set, node, "");
}

static bool add_rig(test_objects *o) {
    animation_set *set = animation_set_create();
    bool ok = set;
    for (uint32_t i = 0; ok && i < JOINTS; i++)
        ok = add_joint(set, i);
    rig *r = o->rigs[1] = ok && animation_set_close_clip(set, "") ? rig_create(set) : NULL;
    animation_set_release(set);
    ok = r;
    for (uint32_t i = 0; ok && i < JOINTS; i++)
        ok = LIST_ADD(r->joints, ((rig_joint){1 + i, AFFINE_IDENTITY}));
    for (uint32_t i = 0; ok && i < BINDINGS; i++) {
        lod_binding binding = {0};
        for (uint32_t k = 0, count = 1 + i % 3; k < count; k++) {
            binding.joints[k] = (uint16_t)((i / 4 + k) % JOINTS);
            binding.weights[k] = 1.0f / (float)count;
        }
        ok = LIST_ADD(r->bindings, binding);
    }
    return ok;
}

/* One for each slot, and then one with holes. */
static bool add_textures(test_objects *o, problem *p) {
    uint64_t random = 1;
    bool ok = true;
    for (uint32_t slot = 0; ok && slot <= MAP_SLOTS; slot++) {
        asset_texture texture = {malloc((size_t)4 * TEXELS * TEXELS), TEXELS, TEXELS};
        for (uint32_t i = 0; texture.texels && i < 4 * TEXELS * TEXELS; i++)
            texture.texels[i] = i % 4 < 3 ? (uint8_t)((i % 4 == 2 ? 224 : 128) + 30 * random_signed(&random))
                                : slot == MAP_SLOTS && (i / 4 ^ i / 4 / TEXELS) & 32 ? 0
                                                                                     : 255;
        ok = (texture.texels || FAIL_MEMORY(p)) &&
             scene_materials_take_textures(&o->materials, &texture, 1, &(uint32_t){0}, p);
        free(texture.texels);
    }
    return ok;
}

static asset_material describe_material(test_material kind) {
    static const uint32_t maps[TEST_MATERIALS] = {[TEST_TEXTURED] = 1, [TEST_THREE_MAPS] = 3, [TEST_FIVE_MAPS] = 5};
    asset_material made = material_matte();
    for (uint32_t slot = 0; slot < maps[kind]; slot++)
        made.maps[slot].texture = slot;
    made.roughness = kind >= TEST_GLOSSY && kind <= TEST_BLENDED ? 0.4f : 1;
    made.emissive[0] = kind == TEST_FIVE_MAPS ? 0.1f : 0;
    made.double_sided = kind == TEST_CUT_OUT || kind == TEST_TWO_SIDED || kind == TEST_THREE_MAPS;
    made.alpha_mode = kind == TEST_CUT_OUT ? ALPHA_MASK : kind == TEST_BLENDED ? ALPHA_BLEND : ALPHA_OPAQUE;
    made.opacity = kind == TEST_BLENDED ? 0.5f : 1;
    made.alpha_cutoff = 0.5f;
    made.maps[MAP_BASE_COLOR].texture = kind == TEST_CUT_OUT ? MAP_SLOTS : made.maps[MAP_BASE_COLOR].texture;
    return made;
}

static bool add_materials(test_objects *o, problem *p) {
    bool ok = scene_materials_create(&o->materials, p) && add_textures(o, p);
    for (test_material kind = TEST_TEXTURED; ok && kind < TEST_MATERIALS; kind++) {
        asset_material own = describe_material(kind);
        ok = kind == TEST_TERRAIN
                 ? scene_materials_add_terrain(&o->materials, &(terrain){.detail = 2, .bump = 1, .level = 1}, p)
                 : scene_materials_add_asset(&o->materials, &(asset){.materials = &own, .material_count = 1}, 0, p);
    }
    scene_materials_set_rig(&o->materials, TEST_SKINNED, o->rigs[1]);
    return ok;
}

bool test_objects_create(const context *gl, test_objects *o, problem *p) {
    o->geometry.meter = &o->meter;
    bool ok = (add_rig(o) || FAIL_MEMORY(p)) && add_materials(o, p);
    for (uint32_t i = 0; ok && i < TEST_MESHES; i++)
        ok = check_lod(add_ball(o, i), NULL, p);
    for (uint32_t i = 0; ok && i < LIGHTINGS; i++) {
        environment *e = &o->environments[i];
        *e = environment_default();
        vec_store(vec_normalize(vec_load(e->sun_direction), (vec){0}), e->sun_direction);
        e->shadow_distance = 40;
        for (uint32_t k = 0; i == LIGHT_LAMPS && k < LAMPS; k++)
            e->lamps[k] = (lamp){{4 * (float)k - 6, 20, -10}, 30, {1, 1, 1}, 5, {0, -1, 0}, -1};
        const renderer_def def = {.context = gl,
                                  .environment = e,
                                  .scene_materials = &o->materials,
                                  .width = 1,
                                  .height = 1,
                                  .shadow_size = i == LIGHT_SHADOWS ? SHADOW_TEXELS : 0,
                                  .models = (const lod_model *const *)o->models,
                                  .rigs = o->rigs,
                                  .model_count = 2};
        ok = renderer_create(&def, &o->renderers[i], p);
    }
    return ok && check_lod(geometry_buffers_reserve(&o->geometry, 1, 1), NULL, p);
}

void test_objects_destroy(test_objects *o) {
    for (uint32_t i = 0; i < LIGHTINGS; i++)
        renderer_destroy(&o->renderers[i]);
    geometry_buffers_destroy(&o->geometry);
    scene_materials_destroy(&o->materials);
    lod_model_destroy(o->models[0]);
    lod_model_destroy(o->models[1]);
    rig_destroy(o->rigs[1]);
}
