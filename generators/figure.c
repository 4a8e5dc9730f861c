/* The figure: five closed tubes through rows of elliptical sections. Lengths here are in metres, for a height of 1.8.
 */
#include "figure.h"

#include <stb_perlin.h>

#include "kinds.h"

#define TAU 6.283185307179586
#define HALF_HEIGHT 0.9
#define FOLD_DEPTH 0.009

enum {
    HIPS,
    CHEST,
    HEAD,
    UPPER_ARM, /* These five are on the left, and then again on the right. */
    FOREARM,
    THIGH,
    SHIN,
    FOOT,
    LIMB_JOINTS = FOOT + 1 - UPPER_ARM
};

static const struct {
    uint32_t parent;
    double x, y, blend; /* The last is half the height over which it takes over from its parent. */
} joints[] = {[HIPS] = {HIPS, 0, 0.95, 0},
              [CHEST] = {HIPS, 0, 1.15, 0.14},
              [HEAD] = {CHEST, 0, 1.54, 0.04},
              [UPPER_ARM] = {CHEST, 0.2, 1.42, 0.06},
              [FOREARM] = {UPPER_ARM, 0.25, 1.14, 0.06},
              [THIGH] = {HIPS, 0.09, 0.9, 0.09},
              [SHIN] = {THIGH, 0.1, 0.5, 0.07},
              [FOOT] = {SHIN, 0.1, 0.1, 0.04}};

typedef enum cover {
    SKIN,
    HAIR,
    SHIRT,
    TROUSERS,
    SHOES,
    COVERS
} cover;

typedef struct section {
    float x, y, z, width, depth; /* Its middle, and its radii. */
    cover cover;                 /* From here to the next. */
} section;

static const section trunk[] = {{0, 1.8f, 0, 0, 0, HAIR},
                                {0, 1.785f, 0, 0.048f, 0.058f, HAIR},
                                {0, 1.745f, 0, 0.079f, 0.096f, HAIR},
                                {0, 1.7f, 0.004f, 0.08f, 0.1f, SKIN},
                                {0, 1.64f, 0.012f, 0.072f, 0.092f, SKIN},
                                {0, 1.58f, 0.016f, 0.054f, 0.072f, SKIN},
                                {0, 1.545f, 0, 0.048f, 0.052f, SKIN},
                                {0, 1.505f, -0.008f, 0.066f, 0.064f, SHIRT},
                                {0, 1.455f, -0.008f, 0.175f, 0.092f, SHIRT},
                                {0, 1.35f, 0.004f, 0.172f, 0.12f, SHIRT},
                                {0, 1.23f, 0.006f, 0.158f, 0.112f, SHIRT},
                                {0, 1.11f, 0.006f, 0.146f, 0.102f, SHIRT},
                                {0, 1.0f, 0, 0.168f, 0.114f, TROUSERS},
                                {0, 0.91f, -0.008f, 0.17f, 0.116f, TROUSERS},
                                {0, 0.84f, -0.004f, 0.11f, 0.08f, TROUSERS},
                                {0, 0.82f, 0, 0, 0, TROUSERS}};

static const section arm[] = {
    {0.185f, 1.485f, -0.008f, 0, 0, SHIRT},         {0.195f, 1.46f, -0.008f, 0.047f, 0.05f, SHIRT},
    {0.215f, 1.38f, -0.008f, 0.056f, 0.06f, SHIRT}, {0.235f, 1.25f, -0.008f, 0.049f, 0.053f, SHIRT},
    {0.25f, 1.14f, -0.004f, 0.043f, 0.045f, SHIRT}, {0.26f, 1.04f, 0, 0.041f, 0.043f, SKIN},
    {0.268f, 0.9f, 0.004f, 0.023f, 0.028f, SKIN},   {0.272f, 0.83f, 0.008f, 0.021f, 0.045f, SKIN},
    {0.266f, 0.755f, 0.008f, 0.014f, 0.034f, SKIN}, {0.26f, 0.73f, 0.008f, 0, 0, SKIN}};

static const section leg[] = {{0.08f, 1.01f, 0, 0, 0, TROUSERS},
                              {0.084f, 0.96f, 0, 0.072f, 0.082f, TROUSERS},
                              {0.092f, 0.83f, 0.002f, 0.087f, 0.098f, TROUSERS},
                              {0.097f, 0.66f, 0.006f, 0.074f, 0.082f, TROUSERS},
                              {0.1f, 0.5f, 0.008f, 0.058f, 0.064f, TROUSERS},
                              {0.1f, 0.36f, -0.008f, 0.06f, 0.068f, TROUSERS},
                              {0.1f, 0.21f, -0.008f, 0.048f, 0.052f, TROUSERS},
                              {0.1f, 0.11f, -0.01f, 0.042f, 0.05f, SHOES},
                              {0.1f, 0.055f, 0.035f, 0.048f, 0.108f, SHOES},
                              {0.1f, 0.008f, 0.05f, 0.048f, 0.128f, SHOES},
                              {0.1f, 0, 0.05f, 0, 0, SHOES}};

typedef struct tube {
    const section *sections;
    uint32_t count;
    uint32_t sides, rings;         /* For each 4 of the resolution. */
    uint32_t top_joint, end_joint; /* Those whose blends it passes through. */
    bool on_right;
} tube;

#define SECTIONS(list) list, sizeof(list) / sizeof *(list)

static const tube tubes[] = {{SECTIONS(trunk), 7, 11, CHEST, HEAD, false},
                             {SECTIONS(arm), 3, 7, UPPER_ARM, FOREARM, false},
                             {SECTIONS(arm), 3, 7, UPPER_ARM, FOREARM, true},
                             {SECTIONS(leg), 4, 9, THIGH, FOOT, false},
                             {SECTIONS(leg), 4, 9, THIGH, FOOT, true}};

#define TUBES (sizeof tubes / sizeof *tubes)

static uint32_t on_side(uint32_t joint, bool right) {
    return joint + (right && joint >= UPPER_ARM ? LIMB_JOINTS : 0u);
}

figure_joint figure_joint_at(uint32_t joint) {
    assert(joint < FIGURE_JOINTS);
    const bool right = joint > FOOT;
    joint -= right ? LIMB_JOINTS : 0u;
    return (figure_joint){
        on_side(joints[joint].parent, right),
        {(float)((right ? -1 : 1) * joints[joint].x / HALF_HEIGHT), (float)(joints[joint].y / HALF_HEIGHT - 1), 0}};
}

lod_binding figure_binding(uint32_t index) {
    const uint16_t joint = (uint16_t)(index / (FIGURE_BLEND_STEPS + 1)),
                   parent = (uint16_t)figure_joint_at(joint).parent;
    const float share = (float)(index % (FIGURE_BLEND_STEPS + 1)) / FIGURE_BLEND_STEPS;
    return share == 0 ? (lod_binding){.joints = {parent}, .weights = {1}}
                      : (lod_binding){.joints = {joint, parent}, .weights = {share, 1 - share}};
}

void figure_walk(uint32_t joint, double share, double angles[3]) {
    const bool right = joint > FOOT;
    const double t = TAU * (share + (right ? 0.5 : 0)), swing = sin(t), lift = (1 + cos(t + 0.6)) / 2;
    const double all[][3] = {
        [HIPS] = {0.03, -0.1 * swing, 0.03 * cos(t)}, [CHEST] = {0.03, 0.24 * swing, -0.04 * cos(t)},
        [HEAD] = {-0.03, -0.12 * swing, 0},           [UPPER_ARM] = {0.5 * swing, 0, right ? -0.05 : 0.05},
        [FOREARM] = {-0.55 + 0.35 * swing, 0, 0},     [THIGH] = {-0.17 - 0.45 * swing - 0.12 * lift, 0, 0},
        [SHIN] = {0.12 + 1.0 * lift * lift, 0, 0},    [FOOT] = {0.05 * swing - 0.12 * lift, 0, 0}};
    for (int axis = 0; axis < 3; axis++)
        angles[axis] = all[joint - (right ? LIMB_JOINTS : 0u)][axis];
}

double figure_bounce(double share) {
    return -0.05 * pow(sin(TAU * share), 2);
}

/* Joints take over downwards in a limb, and upwards in the trunk. */
static uint32_t binding_at(const tube *t, double y) {
    uint32_t joint = t->top_joint, step = 0;
    for (uint32_t next = joint; next <= t->end_joint; next++) {
        const double beyond = (next < UPPER_ARM ? y - joints[next].y : joints[next].y - y) / joints[next].blend;
        const uint32_t own = (uint32_t)lround(FIGURE_BLEND_STEPS * smooth_step((beyond + 1) / 2));
        joint = own ? next : joint;
        step = own ? own : step;
    }
    return on_side(joint, t->on_right) * (FIGURE_BLEND_STEPS + 1) + step;
}

static uint32_t pick(const shape *s, uint32_t what, uint32_t count) {
    return (s->seed * (2 * what + 3) + what + (s->seed - 1) / count) % count;
}

static void paint(const shape *s, cover c, uint8_t color[4]) {
    static const uint32_t choices[COVERS][4] = {[SKIN] = {0xe8bc9c, 0xc68c62, 0x8a5a3c, 0xd9a47e},
                                                [HAIR] = {0x2c2420, 0x6b4526, 0xb89450, 0x45342a},
                                                [SHIRT] = {0xc2413a, 0x3f74b5, 0xe3b63f, 0x4a9468},
                                                [TROUSERS] = {0x39496b, 0x4a4a50, 0xa8946c, 0x5c4636},
                                                [SHOES] = {0x2a2624, 0x57381f, 0xd8d8d2, 0x303540}};
    for (int i = 0; i < 3; i++)
        color[i] = (uint8_t)(choices[c][pick(s, c, 4)] >> (16 - 8 * i));
    color[3] = 255;
}

/* A Catmull-Rom spline through four values. */
static double spline(double a, double b, double c, double d, double t) {
    return b + 0.5 * t * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a)));
}

/* `along` runs from 0 to 1 down the tube. */
static lod_vertex tube_vertex(const shape *s, const tube *t, double along, double angle) {
    const double place = along * (t->count - 1);
    const uint32_t i = (uint32_t)lesser(place, t->count - 2);
    const section *b = &t->sections[i], *a = i ? b - 1 : b, *c = b + 1, *d = i + 2 < t->count ? c + 1 : c;
#define ALONG(member) spline(a->member, b->member, c->member, d->member, place - i)
    const vec middle = {(t->on_right ? -1 : 1) * ALONG(x), clamp(ALONG(y), c->y, b->y), ALONG(z)};
    const double build = middle.y > joints[HEAD].y ? 1 : 0.94 + 0.05 * pick(s, COVERS, 4);
    vec out = {build * ALONG(width) * sin(angle), 0, build * ALONG(depth) * cos(angle)};
#undef ALONG
    const vec at = vec_add(middle, out);
    double relief = 0;
    if (b->cover != SKIN && b->cover != SHOES)
        relief = FOLD_DEPTH * stb_perlin_noise3_seed((float)(16 * at.x), (float)(34 * at.y + 12 * at.x),
                                                     (float)(16 * at.z), 0, 0, 0, (int)(s->seed & 255));
    else if (t->sections == trunk && at.z > 0) /* The nose. */
        relief = 0.024 * exp(-pow(at.x / 0.013, 2) - pow((at.y - 1.655) / 0.022, 2));
    out = vec_scale(out, 1 + relief / greater(vec_length(out), 4 * FOLD_DEPTH));
    lod_vertex vertex = {.binding = binding_at(t, middle.y)};
    vec_store(vec_sub(vec_scale(vec_add(middle, out), 1 / HALF_HEIGHT), (vec){0, 1, 0}), vertex.position);
    paint(s, t->sections == trunk && middle.y > 1.61 && at.z < -0.01 ? HAIR : b->cover, vertex.color);
    return vertex;
}

static uint32_t count_sides(const tube *t, uint32_t n) {
    return t->sides * n / 4 < 3 ? 3 : t->sides * n / 4;
}

static uint32_t count_rings(const tube *t, uint32_t n) {
    return t->rings * n / 4;
}

static uint64_t count_triangles(const shape *s, uint32_t n) {
    (void)s;
    uint64_t count = 0;
    for (const tube *t = tubes; t < tubes + TUBES; t++)
        count += 2 * (uint64_t)count_sides(t, n) * count_rings(t, n);
    return count;
}

/* Its two poles come first. */
static void add_tube(const shape *s, const tube *t, uint32_t n, lod_mesh *mesh) {
    const uint32_t sides = count_sides(t, n), rings = count_rings(t, n), top = mesh->vertex_count, first = top + 2;
    uint32_t *indices = mesh->indices + mesh->index_count;
    for (int end = 0; end < 2; end++)
        mesh->vertices[mesh->vertex_count++] = tube_vertex(s, t, end, 0);
    for (uint32_t ring = 0; ring < rings; ring++) {
        for (uint32_t side = 0; side < sides; side++) {
            const uint32_t own = mesh->vertex_count++, next = first + ring * sides + (side + 1) % sides;
            mesh->vertices[own] = tube_vertex(s, t, (ring + 1.0) / (rings + 1), TAU * side / sides);
            indices = put_triangle(indices, own, next, ring ? own - sides : top);
            indices = put_triangle(indices, next, own, ring + 1 < rings ? next + sides : top + 1);
        }
    }
    mesh->index_count = (uint32_t)(indices - mesh->indices);
}

static lod_status build_figure(const shape *s, uint32_t n, const lod_allocator *allocator, lod_mesh *mesh) {
    const uint32_t triangles = (uint32_t)count_triangles(s, n);
    if (lod_mesh_create(allocator, triangles / 2 + 2 * (uint32_t)TUBES, 3 * triangles, mesh) != LOD_OK)
        return LOD_NO_MEMORY;
    mesh->vertex_count = mesh->index_count = 0;
    for (const tube *t = tubes; t < tubes + TUBES; t++)
        add_tube(s, t, n, mesh);
    lod_mesh_compute_normals(mesh);
    return LOD_OK;
}

const shape_kind shape_figure = {.name = "figure",
                                 .help = "a person of about 24 N^2 triangles, who is skinned and walks in a scene",
                                 .min_resolution = 2,
                                 .count_triangles = count_triangles,
                                 .build = build_figure,
                                 .octaves = 4};
