#include "animation/pose_samples.h"

#include <string.h>

#define EVEN_RATE                                                                                                      \
    10.0 /* Samples a second, whatever the keys. A level's clips drift against each other as they loop.                \
          */
#define MAX_FLOATS 24e6

enum {
    MAX_POSES = 8192,
    MAX_EVEN = 1024,
    FEW_KEYS = 256 /* In a clip. Each span between them gets 4 samples, and otherwise 2. */
};

typedef struct moment {
    uint32_t clip;
    float seconds;
} moment;

typedef LIST(moment) moment_list;
typedef LIST(float) time_list;

static int compare_floats(const void *a, const void *b) {
    const float x = *(const float *)a, y = *(const float *)b;
    return (x > y) - (x < y);
}

/* Channels mostly have the same times as the one before. *last is that one. */
static bool add_key_times(const animation_set *set, const animation_channel *channel, const animation_channel **last,
                          time_list *times) {
    if (!channel)
        return true;
    const float *own = set->numbers.items + channel->keys.first;
    const size_t count = channel->keys.count;
    if (*last && (*last)->keys.count == count && (*last)->period == channel->period &&
        memcmp(own, set->numbers.items + (*last)->keys.first, count * sizeof *own) == 0)
        return true;
    *last = count > 2 || !*last ? channel : *last;
    if (!LIST_RESERVE(*times, count + 2))
        return false;
    for (size_t i = 0; i < count + 2; i++)
        times->items[times->count++] = i < count ? fmaxf(own[i], 0) : (float)((double)(i - count) * channel->period);
    return true;
}

/* Of the clip that the player has, in order and each once. */
static bool find_key_times(const rig_player *player, time_list *times) {
    const animation_channel *last = NULL;
    bool ok = true;
    times->count = 0;
    for (size_t i = 0; ok && i < TRS_PARTS * player->skeleton.nodes.count; i++)
        ok = add_key_times(player->rig->set, player->skeleton.nodes.items[i / TRS_PARTS].channels[i % TRS_PARTS], &last,
                           times);
    for (size_t i = 0; ok && i < player->rig->shapes.count; i++)
        ok = add_key_times(player->rig->set, player->weights[i], &last, times);
    if (!ok || !times->count)
        return ok && LIST_ADD(*times, 0);
    qsort(times->items, times->count, sizeof(float), compare_floats);
    size_t kept = 1;
    for (size_t i = 1; i < times->count; i++)
        if (times->items[i] != times->items[kept - 1])
            times->items[kept++] = times->items[i];
    times->count = kept;
    return true;
}

static bool add_moments(uint32_t clip, const time_list *times, moment_list *moments) {
    const double rate = lesser(EVEN_RATE, MAX_EVEN / greater(times->items[times->count - 1], 1));
    bool ok = true;
    for (size_t i = 0; ok && i < times->count; i++) {
        const double span = i + 1 < times->count ? (double)times->items[i + 1] - times->items[i] : 0;
        const uint32_t steps = span > 0 ? (uint32_t)greater(times->count <= FEW_KEYS ? 4 : 2, ceil(span * rate)) : 1;
        for (uint32_t step = 0; ok && step < steps; step++)
            ok = LIST_ADD(*moments, ((moment){clip, (float)(times->items[i] + span * step / steps)}));
    }
    return ok;
}

/* Evenly. */
static void thin_out(moment_list *moments, size_t most) {
    for (size_t i = 0; moments->count > most && i < most; i++)
        moments->items[i] = moments->items[i * moments->count / most];
    moments->count = moments->count > most ? most : moments->count;
}

/* Where there are too many, the clip that plays keeps at least half. */
static bool find_moments(rig_player *player, moment_list lists[2]) {
    const rig *r = player->rig;
    time_list times = {0};
    bool ok = true;
    for (uint32_t clip = 0; ok && clip < r->set->clips.count; clip++)
        if (rig_player_use_clip(player, &r->set->clips.items[clip]) || clip == r->clip)
            ok = find_key_times(player, &times) && add_moments(clip, &times, &lists[clip != r->clip]);
    free(times.items);
    const size_t most = (size_t)lesser(MAX_POSES, MAX_FLOATS / (double)(12 * r->joints.count + r->shapes.count));
    thin_out(&lists[0], most - (lists[1].count < most / 2 ? lists[1].count : most / 2));
    thin_out(&lists[1], most - lists[0].count);
    return ok;
}

/* The mean of the joints' places in a pose; or with NULL, in the bind pose. */
static vec find_middle(const rig *r, const vec *places, float (*matrices)[3][4]) {
    vec sum = {0};
    for (size_t i = 0; i < r->joints.count; i++) {
        const affine m = matrices ? affine_from_rows((const float(*)[4])matrices[i]) : AFFINE_IDENTITY;
        sum = vec_add(sum, affine_point(&m, places[i]));
    }
    return vec_scale(sum, 1.0 / (double)r->joints.count);
}

/* The other clips count for the error, which does not depend on where the model is. So they are played on the spot, and
 * a leap in one of them does not swell the bounds. */
static bool hold_in_place(const rig *r, float (*matrices)[3][4], size_t pose_count) {
    vec *places = calloc(r->joints.count, sizeof *places);
    for (size_t i = 0; places && i < r->joints.count; i++) {
        const affine bound = affine_inverse(&r->joints.items[i].inverse_bind);
        places[i] = affine_point(&r->placement, affine_column(&bound, 3));
    }
    const vec home = places ? find_middle(r, places, NULL) : (vec){0};
    for (size_t pose = 0; places && pose < pose_count; pose++, matrices += r->joints.count) {
        const vec away = vec_sub(find_middle(r, places, matrices), home);
        for (size_t i = 0; i < 3 * r->joints.count; i++)
            matrices[i / 3][i % 3][3] -= (float)clamp((const double[]){away.x, away.y, away.z}[i % 3], -1e30, 1e30);
    }
    free(places);
    return places != NULL;
}

bool pose_samples_create(const rig *r, lod_skin *skin) {
    assert(r->clip < r->set->clips.count && r->joints.count > 0);
    *skin = rig_skin(r);
    rig_player player;
    moment_list lists[2] = {0};
    bool ok = rig_player_create(r, &player) && find_moments(&player, lists);
    const size_t count = lists[0].count + lists[1].count;
    float(*matrices)[3][4] = calloc(count * r->joints.count + 1, sizeof *matrices),
    *weights = calloc(count * r->shapes.count + 1, sizeof *weights);
    skin->matrices = (const float(*)[3][4])matrices;
    skin->shape_weights = weights;
    skin->pose_count = (uint32_t)count;
    ok = ok && matrices && weights;
    for (size_t i = 0, clip = LOD_NONE; ok && i < count; i++) {
        const moment own = i < lists[0].count ? lists[0].items[i] : lists[1].items[i - lists[0].count];
        if (own.clip != clip)
            rig_player_use_clip(&player, &r->set->clips.items[clip = own.clip]);
        rig_player_pose(&player, own.seconds, matrices + i * r->joints.count, weights + i * r->shapes.count);
    }
    ok = ok && hold_in_place(r, matrices + lists[0].count * r->joints.count, lists[1].count);
    rig_player_destroy(&player);
    free(lists[0].items);
    free(lists[1].items);
    return ok;
}

void pose_samples_destroy(lod_skin *skin) {
    free((void *)skin->matrices);
    free((void *)skin->shape_weights);
    *skin = (lod_skin){0};
}
