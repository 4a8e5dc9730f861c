#include "skin/pose_choice.h"

#include "core/hash.h"
#include "core/sort.h"
#include "core/vec.h"
#include "skin/bindings.h"

#define CLOSE_ENOUGH 0.1 /* Of the distance from the bind pose to the furthest. */
#define LONE_SHARE                                                                                                     \
    0.25 /* What a joint's motion in model space counts. It matters to a level that has the wrong joint. */

enum {
    MAX_PAIRS = 192,
    PAIR_FEATURES = 12,
    LANES = 8
};

/* Two joints that share a triangle; or one alone, with LOD_NONE second. */
typedef struct joint_pair {
    uint32_t joints[2];
    box around;
} joint_pair;

typedef struct chooser {
    const lod_skin *skin;
    joint_pair *table; /* Open addressing. An entry with equal joints is empty. */
    size_t size, count;
    float *reaches; /* For each shape: its longest offset. */
    size_t width;   /* Features of each pose. */
    float *features;
} chooser;

static void add_pair(chooser *c, uint32_t first, uint32_t second, const float position[3]) {
    size_t slot = (size_t)lod_hash_word(lod_hash_word(0, first), second) & (c->size - 1);
    joint_pair *own = &c->table[slot];
    while (own->joints[0] != own->joints[1] && (own->joints[0] != first || own->joints[1] != second))
        own = &c->table[slot = (slot + 1) & (c->size - 1)];
    if (own->joints[0] == own->joints[1]) {
        if (2 * c->count >= c->size)
            return;
        c->count++;
        *own = (joint_pair){{first, second}, BOX_EMPTY};
    }
    box_add(&own->around, vec_load(position));
}

static uint32_t heaviest_joint(const lod_binding *own) {
    uint32_t best = 0;
    LOD_EACH_INFLUENCE (i, own)
        best = own->weights[i] > own->weights[best] ? i : best;
    return own->joints[best];
}

static void find_pairs(chooser *c, const lod_mesh *mesh) {
    for (uint32_t corner = 0; corner < mesh->index_count; corner++) {
        const lod_vertex *vertex = &mesh->vertices[mesh->indices[corner]],
                         *next = &mesh->vertices[mesh->indices[corner % 3 == 2 ? corner - 2 : corner + 1]];
        const uint32_t joint = heaviest_joint(&c->skin->bindings[vertex->binding]);
        const lod_binding *other = &c->skin->bindings[next->binding];
        add_pair(c, joint, LOD_NONE, vertex->position);
        LOD_EACH_INFLUENCE (i, other)
            if (other->joints[i] != joint)
                add_pair(c, joint < other->joints[i] ? joint : other->joints[i],
                         joint < other->joints[i] ? other->joints[i] : joint, vertex->position);
    }
    for (uint32_t i = 0; i < c->skin->offset_count; i++) {
        float *reach = &c->reaches[c->skin->offsets[i].shape];
        *reach = (float)greater(*reach, vec_length(vec_load(c->skin->offsets[i].position)));
    }
}

static double size_of(const joint_pair *pair) {
    return (pair->joints[1] == LOD_NONE ? LONE_SHARE : 1) * box_diagonal(pair->around) / 4;
}

/* How the first joint moves the place where they meet, seen from the second: all 0 if the two move as one. */
static void describe_pair(const lod_skin *skin, size_t pose, const joint_pair *pair, float *features) {
    static const float identity[3][4] = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}};
    const bool alone = pair->joints[1] == LOD_NONE;
    const float(*a)[4] = skin->matrices[pose * skin->joint_count + pair->joints[0]],
          (*b)[4] = alone ? identity : skin->matrices[pose * skin->joint_count + pair->joints[1]];
    const vec middle = vec_middle(pair->around.min, pair->around.max);
    const double size = size_of(pair);
    double sums[3][4] = {0};
    for (int k = 0; k < 3; k++) {
        const vec turn = vec_sub(vec_load(a[k]), vec_load(b[k]));
        const double row[4] = {size * turn.x, size * turn.y, size * turn.z,
                               (alone ? LONE_SHARE / 4 : 1) * (vec_dot(turn, middle) + a[k][3] - b[k][3])};
        for (int i = 0; i < PAIR_FEATURES; i++)
            sums[i / 4][i % 4] += b[k][i / 4] * row[i % 4];
    }
    for (int i = 0; i < PAIR_FEATURES; i++)
        features[i] = (float)clamp(sums[i / 4][i % 4], -1e15, 1e15);
}

/* By the largest pairs, and all the shapes. */
static void describe_poses(chooser *c, lod_pool *pool) {
    const lod_skin *skin = c->skin;
    const size_t pairs = c->count < MAX_PAIRS ? c->count : MAX_PAIRS;
    c->width = (pairs * PAIR_FEATURES + skin->shape_count + LANES - 1) / LANES * LANES;
    c->features = lod_pool_take(pool, (size_t)skin->pose_count + 1, c->width * sizeof *c->features);
    lod_keyed *order = lod_pool_take(pool, c->count, 2 * sizeof *order);
    if (pool->failed)
        return;
    for (uint32_t slot = 0, count = 0; slot < c->size; slot++)
        if (c->table[slot].joints[0] != c->table[slot].joints[1])
            order[count++] = (lod_keyed){~lod_float_key((float)size_of(&c->table[slot])), {slot}};
    order = lod_sort(order, order + c->count, c->count);
    for (size_t pose = 0; pose < skin->pose_count; pose++) {
        float *own = &c->features[pose * c->width];
        for (size_t i = 0; i < pairs; i++, own += PAIR_FEATURES)
            describe_pair(skin, pose, &c->table[order[i].values[0]], own);
        for (size_t shape = 0; shape < skin->shape_count; shape++)
            own[shape] = c->reaches[shape] * skin->shape_weights[pose * skin->shape_count + shape];
    }
}

/* Lowers each pose's squared gap to its distance from one more, and returns the pose whose gap is then widest. */
LOD_VECTORISED static uint32_t narrow_gaps(const chooser *c, uint32_t chosen, float *gaps) {
    const float *from = &c->features[chosen * c->width];
    uint32_t widest = 0;
    for (uint32_t pose = 0; pose < c->skin->pose_count; pose++) {
        const float *to = &c->features[pose * c->width];
        float sums[LANES] = {0}, sum = 0;
        for (size_t first = 0; first < c->width; first += LANES)
            for (size_t i = 0; i < LANES; i++)
                sums[i] += (to[first + i] - from[first + i]) * (to[first + i] - from[first + i]);
        for (size_t i = 0; i < LANES; i++)
            sum += sums[i];
        gaps[pose] = chosen == c->skin->pose_count || sum < gaps[pose] ? sum : gaps[pose];
        widest = gaps[pose] > gaps[widest] ? pose : widest;
    }
    return widest;
}

lod_status lod_choose_poses(const lod_allocator *allocator, const lod_skin *skin, const lod_mesh *mesh,
                            uint32_t chosen[LOD_MAX_KEY_POSES], uint32_t *count) {
    lod_pool pool = lod_pool_create(allocator);
    chooser c = {.skin = skin, .size = lod_hash_table_size((size_t)LOD_MAX_INFLUENCES * skin->joint_count)};
    c.table = lod_pool_take(&pool, c.size, sizeof *c.table);
    c.reaches = lod_pool_take(&pool, skin->shape_count, sizeof *c.reaches);
    float *gaps = lod_pool_take(&pool, skin->pose_count, sizeof *gaps);
    if (!pool.failed) {
        find_pairs(&c, mesh);
        describe_poses(&c, &pool);
    }
    if (pool.failed)
        return lod_pool_finish(&pool, LOD_NO_MEMORY);
    uint32_t next =
        narrow_gaps(&c, skin->pose_count, gaps); /* The features after the last pose's are the bind pose's. */
    const double enough = CLOSE_ENOUGH * CLOSE_ENOUGH * gaps[next];
    for (*count = 0; *count < LOD_MAX_KEY_POSES && (!*count || gaps[next] > enough); next = narrow_gaps(&c, next, gaps))
        chosen[(*count)++] = next;
    return lod_pool_finish(&pool, LOD_OK);
}
