/* A tree is a seeded skeleton of curved branches. A resolution N gives them rings and sides, and hangs the first N * N
 * of an endless list of cards on them, at the size that keeps their total area. */
#include "tree.h"

#include "kinds.h"
#include "simplex.h"

#define TURN 6.2831853f
#define GOLDEN_ANGLE 2.3999632f

enum {
    MAX_BRANCHES = 72,
    TWIGS_A_LIMB = 4
};

typedef struct point {
    float x, y, z;
} point;

typedef enum rank {
    TRUNK,
    LIMB,
    TWIG
} rank;

/* A quadratic Bezier curve that tapers to nothing. */
typedef struct branch {
    point from, via, to;
    float radius;
    rank rank;
} branch;

typedef struct skeleton {
    branch branches[MAX_BRANCHES];
    uint32_t count, first_leafy, random;
} skeleton;

typedef struct species_params {
    void (*grow)(skeleton *k);
    float card_area;      /* Of all cards. */
    float spread, upward; /* How far cards stray from their branch, and how much they face the sky. */
    point heart, reach;   /* The crown's middle and half-axes: cards face away from it, and are darker inside. */
} species_params;

static point mixed(point a, float wa, point b, float wb) {
    return (point){a.x * wa + b.x * wb, a.y * wa + b.y * wb, a.z * wa + b.z * wb};
}

static float length_of(point a) {
    return sqrtf(a.x * a.x + a.y * a.y + a.z * a.z);
}

static point unit(point a) {
    float length = length_of(a);
    return length > 1e-9f ? mixed(a, 1 / length, a, 0) : (point){1, 0, 0};
}

static point crossed(point a, point b) {
    return (point){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static point around(float angle, float radius, float height) {
    return (point){radius * cosf(angle), height, radius * sinf(angle)};
}

static point scattered(uint32_t *random, float reach) {
    point p;
    do {
        p.x = 2 * next_share(random) - 1;
        p.y = 2 * next_share(random) - 1;
        p.z = 2 * next_share(random) - 1;
    } while (length_of(p) > 1);
    return mixed(p, reach, p, 0);
}

static point along(const branch *b, float t) {
    return mixed(mixed(b->from, (1 - t) * (1 - t), b->via, 2 * t * (1 - t)), 1, b->to, t * t);
}

/* `sag` lowers its middle, as a share of its length. */
static void add_branch(skeleton *k, const point ends[2], float radius, float sag, rank r) {
    float length = length_of(mixed(ends[1], 1, ends[0], -1));
    point via =
        mixed(mixed(ends[0], 0.5f, ends[1], 0.5f), 1, scattered(&k->random, r == TRUNK ? 0.04f : 0.15f), length);
    via.y -= sag * length;
    assert(k->count < MAX_BRANCHES);
    k->branches[k->count++] = (branch){ends[0], via, ends[1], radius, r};
}

static void add_twigs(skeleton *k, uint32_t first_limb, float length) {
    k->first_leafy = k->count;
    for (uint32_t limb = first_limb; limb < k->first_leafy; limb++) {
        const branch *b = &k->branches[limb];
        for (int i = 0; i < TWIGS_A_LIMB; i++) {
            point from = along(b, 0.45f + 0.15f * (float)i);
            point way = unit(mixed(unit(mixed(b->to, 1, b->from, -1)), 0.6f, unit(scattered(&k->random, 1)), 1));
            add_branch(k, (point[]){from, mixed(from, 1, way, length)}, 0.35f * b->radius, 0.1f, TWIG);
        }
    }
}

static void grow_broadleaf(skeleton *k) {
    enum {
        LIMBS = 12
    };
    add_branch(k, (point[]){{0, -0.02f, 0}, around(TURN * next_share(&k->random), 0.04f, 0.8f)}, 0.028f, 0, TRUNK);
    for (int i = 0; i < LIMBS; i++) {
        float share = (float)i / (LIMBS - 1), reach = 0.29f * sqrtf(1.02f - share * share * share);
        point to =
            around(GOLDEN_ANGLE * (float)i, reach * (0.75f + 0.35f * next_share(&k->random)), 0.45f + 0.45f * share);
        add_branch(k, (point[]){along(k->branches, 0.33f + 0.5f * share), to}, 0.012f - 0.005f * share, 0.15f, LIMB);
    }
    add_twigs(k, 1, 0.13f);
}

static void grow_conifer(skeleton *k) {
    add_branch(k, (point[]){{0, -0.02f, 0}, around(TURN * next_share(&k->random), 0.01f, 1)}, 0.02f, 0, TRUNK);
    k->first_leafy = 1;
    for (int i = 0; i < MAX_BRANCHES - 1; i++) {
        float below_top = powf(1 - (float)i / (MAX_BRANCHES - 1), 0.8f);
        float reach = (0.01f + 0.22f * below_top) * (0.75f + 0.35f * next_share(&k->random));
        point from = along(k->branches, 1 - 0.76f * below_top);
        add_branch(k, (point[]){from, mixed(from, 1, around(GOLDEN_ANGLE * (float)i, reach, -0.3f * reach), 1)},
                   0.02f * reach, 0.12f, TWIG);
    }
}

static void grow_bush(skeleton *k) {
    enum {
        STEMS = 6
    };
    for (int i = 0; i < STEMS; i++) {
        float lean = 1.2f * sqrtf((float)i / (STEMS - 1)), length = 0.6f + 0.2f * next_share(&k->random);
        add_branch(k,
                   (point[]){{0, -0.02f, 0}, around(GOLDEN_ANGLE * (float)i, length * sinf(lean), length * cosf(lean))},
                   0.018f, -0.15f, LIMB);
    }
    add_twigs(k, 0, 0.3f);
}

static const species_params species_table[] = {
    [TREE_BROADLEAF] = {grow_broadleaf, 2.6f, 0.075f, 0.3f, {0, 0.62f, 0}, {0.38f, 0.38f, 0.38f}},
    [TREE_CONIFER] = {grow_conifer, 1.9f, 0.03f, 0.5f, {0, 0.35f, 0}, {0.2f, 0.55f, 0.2f}},
    [TREE_BUSH] = {grow_bush, 5.5f, 0.16f, 0.4f, {0, 0.15f, 0}, {0.85f, 0.8f, 0.85f}}};

static void grow(const shape *s, skeleton *k) {
    *k = (skeleton){.random = mix_bits(s->seed, s->species + 1)};
    species_table[s->species].grow(k);
}

static uint32_t sides_of(const branch *b, uint32_t n) {
    return 3 + n / (b->rank == TRUNK ? 6 : b->rank == LIMB ? 16 : 48);
}

static uint32_t rings_of(const branch *b, uint32_t n) {
    return 1 + n / (b->rank == TRUNK ? 6 : b->rank == LIMB ? 12 : 32);
}

static uint64_t count_triangles(const shape *s, uint32_t n) {
    skeleton k;
    grow(s, &k);
    uint64_t count = 2 * (uint64_t)n * n;
    for (const branch *b = k.branches; b < k.branches + k.count; b++)
        count += (uint64_t)sides_of(b, n) * (2 * rings_of(b, n) - 1);
    return count;
}

static lod_vertex *add_vertex(lod_mesh *mesh, point position, point normal, point color) {
    lod_vertex *v = &mesh->vertices[mesh->vertex_count++];
    *v = (lod_vertex){.position = {position.x, position.y, position.z},
                      .normal = {normal.x, normal.y, normal.z},
                      .color = {(uint8_t)color.x, (uint8_t)color.y, (uint8_t)color.z, 255}};
    return v;
}

static void add_triangle(lod_mesh *mesh, uint32_t a, uint32_t b, uint32_t c) {
    put_triangle(mesh->indices + mesh->index_count, a, b, c);
    mesh->index_count += 3;
}

/* Open at its foot, which is hidden in the ground or in its parent. */
static void add_tube(const branch *b, uint32_t n, lod_mesh *mesh) {
    const point bark = {122, 98, 76};
    uint32_t sides = sides_of(b, n), rings = rings_of(b, n), first = mesh->vertex_count, tip = first + rings * sides;
    point axis = unit(mixed(b->to, 1, b->from, -1));
    point u = unit(crossed(axis, fabsf(axis.y) < 0.9f ? (point){0, 1, 0} : (point){1, 0, 0})), v = crossed(axis, u);
    for (uint32_t ring = 0; ring < rings; ring++) {
        float t = (float)ring / (float)rings, radius = b->radius * (1 - 0.8f * t);
        for (uint32_t side = 0; side < sides; side++) {
            float angle = TURN * (float)side / (float)sides;
            point out = mixed(u, cosf(angle), v, sinf(angle)), at = mixed(along(b, t), 1, out, radius);
            float shade = 0.85f + 0.15f * (float)simplex_noise((double[]){60.0 * at.x, 6.0 * at.y, 60.0 * at.z}, 1);
            add_vertex(mesh, at, out, mixed(bark, shade, bark, 0));
            uint32_t here = first + ring * sides + side, next = first + ring * sides + (side + 1) % sides;
            add_triangle(mesh, here, next, ring + 1 < rings ? next + sides : tip);
            if (ring + 1 < rings)
                add_triangle(mesh, here, next + sides, here + sides);
        }
    }
    add_vertex(mesh, b->to, axis, bark);
}

/* Longer branches get more. */
static const branch *choose_branch(const skeleton *k, const float *lengths, float share) {
    uint32_t i = k->first_leafy;
    while (i + 1 < k->count && lengths[i] < share * lengths[k->count - 1])
        i++;
    return &k->branches[i];
}

static void add_card(const species_params *h, const branch *b, float side, uint32_t random, lod_mesh *mesh) {
    point middle = along(b, 0.2f + 0.8f * sqrtf(next_share(&random)));
    middle = mixed(middle, 1, scattered(&random, h->spread), 1);
    point out = mixed(middle, 1, h->heart, -1);
    out = (point){out.x / h->reach.x, out.y / h->reach.y, out.z / h->reach.z};
    point lit = unit(mixed(unit(out), 1, (point){0, 1, 0}, h->upward));
    point facing = unit(mixed(lit, 1, unit(scattered(&random, 1)), 0.9f));
    /* The texture's stalk is at the bottom, and points along the branch. */
    point right = unit(crossed(mixed(unit(mixed(b->to, 1, b->from, -1)), 1, scattered(&random, 1), 1), facing));
    point up = crossed(facing, right), white = {255, 255, 255};
    float shade = (0.5f + 0.5f * fminf(length_of(out), 1)) * (0.85f + 0.15f * next_share(&random));
    uint32_t first = mesh->vertex_count;
    for (int corner = 0; corner < 4; corner++) {
        float x = corner == 1 || corner == 2 ? 1 : 0, y = corner >= 2 ? 1 : 0;
        /* Shaded mostly as the crown is, as foliage artists do, or it would be all sparkle. */
        lod_vertex *v = add_vertex(mesh, mixed(middle, 1, mixed(right, x - 0.5f, up, y - 0.5f), side),
                                   unit(mixed(lit, 1, facing, 0.5f)), mixed(white, shade, white, 0));
        v->uv[0] = x;
        v->uv[1] = 1 - y;
        v->material = TREE_CARDS;
    }
    add_triangle(mesh, first, first + 1, first + 2);
    add_triangle(mesh, first, first + 2, first + 3);
}

static lod_status build(const shape *s, uint32_t n, const lod_allocator *allocator, lod_mesh *mesh) {
    skeleton k;
    grow(s, &k);
    uint32_t vertex_count = 4 * n * n;
    float lengths[MAX_BRANCHES] = {0}, sum = 0; /* Running sums. */
    for (uint32_t i = 0; i < k.count; i++) {
        const branch *b = &k.branches[i];
        vertex_count += sides_of(b, n) * rings_of(b, n) + 1;
        lengths[i] = sum += i >= k.first_leafy ? length_of(mixed(b->to, 1, b->from, -1)) : 0;
    }
    if (lod_mesh_create(allocator, vertex_count, 3 * (uint32_t)count_triangles(s, n), mesh) != LOD_OK)
        return LOD_NO_MEMORY;
    mesh->vertex_count = mesh->index_count = 0;
    for (const branch *b = k.branches; b < k.branches + k.count; b++)
        add_tube(b, n, mesh);
    const species_params *h = &species_table[s->species];
    for (uint32_t card = 0; card < n * n; card++) {
        float share = (float)(card * 0x9e3779b9u >> 8) / (1 << 24); /* Any first few are spread over the branches. */
        add_card(h, choose_branch(&k, lengths, share), sqrtf(h->card_area) / (float)n, mix_bits(k.random, card), mesh);
    }
    return LOD_OK;
}

const shape_kind shape_tree = {.name = "tree",
                               .help = "a trunk, branches, and N x N alpha-tested cards of leaves or needles",
                               .min_resolution = 2,
                               .count_triangles = count_triangles,
                               .build = build,
                               .octaves = 4};
