#include "world/roadmap.h"

enum {
    UNTESTED,
    OPEN,
    BLOCKED
};

/* The line itself, and four more round it. Those start a little way in, since an artist's camera may be near a wall. */
static bool test_line(const roadmap *map, vec from, vec to) {
    vec way = vec_normalize(vec_sub(to, from), (vec){1, 0, 0}),
        right = vec_normalize(vec_cross(way, (vec){0, 1, 0}), (vec){1, 0, 0});
    const vec sides[2] = {right, vec_cross(right, way)},
              inset = vec_scale(way, lesser(4 * map->clearance, sqrt(vec_distance2(from, to)) / 2));
    bool open = !collision_blocks(map->collision, from, to);
    for (int i = 0; open && i < 4; i++) {
        vec offset = vec_scale(sides[i / 2], i % 2 ? -map->clearance : map->clearance);
        open = !collision_blocks(map->collision, vec_add(vec_add(from, inset), offset),
                                 vec_add(vec_sub(to, inset), offset));
    }
    return open;
}

static bool is_open(roadmap *map, uint32_t a, uint32_t b) {
    if (map->lines[a][b] == UNTESTED)
        map->lines[a][b] = map->lines[b][a] = test_line(map, map->points[a], map->points[b]) ? OPEN : BLOCKED;
    return map->lines[a][b] == OPEN;
}

static double distance(const roadmap *map, uint32_t a, uint32_t b) {
    return sqrt(vec_distance2(map->points[a], map->points[b]));
}

/* A*, from the end, so that following each point's `next` gives the path in order. */
void roadmap_find_path(roadmap *map, uint32_t from, uint32_t to, roadmap_path *path) {
    assert(from < map->count && to < map->count);
    double lengths[ROADMAP_POINTS];
    uint32_t next[ROADMAP_POINTS] = {0};
    bool settled[ROADMAP_POINTS] = {false};
    for (uint32_t i = 0; i < ROADMAP_POINTS; i++)
        lengths[i] = i == to ? 0 : INFINITY;
    path->count = 0;
    for (uint32_t best = to; best != from;) {
        uint32_t own = best;
        settled[own] = true;
        if (is_open(map, own, from)) { /* Its estimate was the least, and has turned out exact. */
            next[from] = own;
            break;
        }
        double least = INFINITY;
        for (uint32_t i = 0; i < map->count; i++) {
            if (!settled[i] && lengths[own] + distance(map, own, i) < lengths[i] && is_open(map, own, i)) {
                lengths[i] = lengths[own] + distance(map, own, i);
                next[i] = own;
            }
            if (!settled[i] && lengths[i] + distance(map, i, from) < least) {
                least = lengths[i] + distance(map, i, from);
                best = i;
            }
        }
        if (best == own)
            return;
    }
    for (uint32_t at = from; at != to; at = next[at])
        path->points[path->count++] = at;
    path->points[path->count++] = to;
}
