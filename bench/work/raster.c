#include "work/raster.h"

#include <math.h>

#define GUARD_BAND 16.0 /* Half pictures from the middle. Clipping to it keeps the edge functions within 64 bits. */
enum {
    STEPS = 256, /* In a pixel. */
    CLIP_PLANES = 5,
    MOST_CORNERS = 3 + CLIP_PLANES
};

typedef struct screen_vertex {
    int64_t x, y;
    float depth;
} screen_vertex;

/* Edge i is at[i] + x * across[i] + y * up[i] at the middle of pixel (x, y), and is not negative inside. */
typedef struct triangle_setup {
    int64_t at[3], across[3], up[3];
    double depths[3];        /* By which each edge is multiplied. */
    int32_t low[2], high[2]; /* Pixels, inclusive. */
    float area;
    depth_writes writes;
} triangle_setup;

uint32_t raster_size_class(double area) {
    return (uint32_t)((area >= 1) + (area >= 4) + (area >= 16) + (area >= 64));
}

/* A mask of 4 bits has so many set. */
static uint32_t count_bits(uint32_t mask) {
    return (mask & 1) + (mask >> 1 & 1) + (mask >> 2 & 1) + (mask >> 3);
}

static bool test_depth(const raster *r, const triangle_setup *t, int32_t x, int32_t y, const int64_t edges[3]) {
    const size_t at = (size_t)y * r->width + (size_t)x;
    const float depth =
        (float)((double)edges[0] * t->depths[0] + (double)edges[1] * t->depths[1] + (double)edges[2] * t->depths[2]);
    if (depth < r->depths[at])
        return false;
    if (t->writes == WRITES_ALL || (t->writes == WRITES_HALF && (x ^ y) & 8))
        r->depths[at] = depth;
    if (r->areas)
        r->areas[at] = t->area;
    return true;
}

static void draw_block(const raster *r, const triangle_setup *t, int32_t left, int32_t bottom, raster_counts *counts) {
    const int32_t first = left > t->low[0] ? left : t->low[0], last = left + 3 < t->high[0] ? left + 3 : t->high[0];
    uint32_t covered = 0, visible = 0; /* A bit for each quad. */
    for (int32_t y = bottom > t->low[1] ? bottom : t->low[1]; y <= bottom + 3 && y <= t->high[1]; y++) {
        int64_t edges[3];
        for (int i = 0; i < 3; i++)
            edges[i] = t->at[i] + first * t->across[i] + y * t->up[i];
        for (int32_t x = first; x <= last; x++) {
            if ((edges[0] | edges[1] | edges[2]) >= 0) {
                const uint32_t quad = 1u << ((y & 2) | (x >> 1 & 1));
                counts->fragments++;
                covered |= quad;
                visible |= !r->depths || test_depth(r, t, x, y, edges) ? quad : 0;
            }
            for (int i = 0; i < 3; i++)
                edges[i] += t->across[i];
        }
    }
    counts->blocks += covered != 0;
    counts->quads += count_bits(covered);
    counts->visible_blocks += visible != 0;
    counts->visible_quads += count_bits(visible);
    for (uint32_t quad = 0; r->quad_counts && quad < 4; quad++)
        if (visible >> quad & 1)
            r->quad_counts[((uint32_t)bottom / 2 + quad / 2) * (size_t)((r->width + 1) / 2) + (uint32_t)left / 2 +
                           quad % 2]++;
}

static bool misses_block(const triangle_setup *t, int32_t left, int32_t bottom) {
    for (int i = 0; i < 3; i++)
        if (t->at[i] + (left + 3 * (t->across[i] > 0)) * t->across[i] + (bottom + 3 * (t->up[i] > 0)) * t->up[i] < 0)
            return true;
    return false;
}

static int64_t doubled_area(screen_vertex a, screen_vertex b, screen_vertex c) {
    return (b.x - a.x) * (c.y - a.y) - (c.x - a.x) * (b.y - a.y);
}

/* The pixels whose middles lie between the least and the greatest. False if there are none. */
static bool find_span(int64_t a, int64_t b, int64_t c, uint32_t size, int32_t *low, int32_t *high) {
    const int64_t least = a < b ? (a < c ? a : c) : (b < c ? b : c), most = a > b ? (a > c ? a : c) : (b > c ? b : c);
    *low = least <= 0 ? 0 : (int32_t)((least + STEPS / 2 - 1) / STEPS);
    *high = most < STEPS / 2 ? -1 : (int32_t)((most - STEPS / 2) / STEPS);
    *high = *high < (int32_t)size ? *high : (int32_t)size - 1;
    return *low <= *high;
}

/* Returns whether its box has the middle of a pixel. */
static bool fill(const raster *r, screen_vertex v[3], float area, depth_writes writes, raster_counts *counts) {
    triangle_setup t;
    const int64_t doubled = doubled_area(v[0], v[1], v[2]), sign = doubled > 0 ? 1 : -1;
    if (!doubled || !find_span(v[0].x, v[1].x, v[2].x, r->width, &t.low[0], &t.high[0]) ||
        !find_span(v[0].y, v[1].y, v[2].y, r->height, &t.low[1], &t.high[1]))
        return false;
    t.area = area;
    t.writes = writes;
    for (int i = 0; i < 3; i++) {
        const screen_vertex from = v[(i + 1) % 3], to = v[(i + 2) % 3];
        const int64_t dx = sign * (to.x - from.x), dy = sign * (to.y - from.y);
        t.across[i] = -dy * STEPS;
        t.up[i] = dx * STEPS;
        /* Of two triangles that share an edge, one has the pixels that lie on it. */
        t.at[i] = dx * (STEPS / 2 - from.y) - dy * (STEPS / 2 - from.x) - !(dy < 0 || (dy == 0 && dx > 0));
        t.depths[i] = v[i].depth / (double)(sign * doubled);
    }
    for (int32_t bottom = t.low[1] & ~3; bottom <= t.high[1]; bottom += 4)
        for (int32_t left = t.low[0] & ~3; left <= t.high[0]; left += 4)
            if (!misses_block(&t, left, bottom))
                draw_block(r, &t, left, bottom, counts);
    return true;
}

/* Negative outside. The first plane is the near one, and the rest lie `band` half pictures out. */
static double inside_by(clip_vertex v, int plane, double band) {
    return plane == 0 ? (double)v.w - v.z : band * v.w - (plane < 3 ? v.x : v.y) * (plane % 2 ? 1.0 : -1.0);
}

static uint32_t outside_planes(clip_vertex v) {
    return (uint32_t)((v.z <= v.w ? 0 : 1) | (v.x > v.w) << 1 | (v.x < -v.w) << 2 | (v.y > v.w) << 3 |
                      (v.y < -v.w) << 4);
}

/* Sutherland and Hodgman's. Returns the corners that are left. */
static uint32_t clip_polygon(clip_vertex polygon[MOST_CORNERS], uint32_t count, int plane) {
    clip_vertex kept[MOST_CORNERS];
    uint32_t made = 0;
    for (uint32_t i = 0; i < count && made < MOST_CORNERS; i++) {
        const clip_vertex a = polygon[i], b = polygon[(i + 1) % count];
        const double from = inside_by(a, plane, GUARD_BAND), to = inside_by(b, plane, GUARD_BAND),
                     s = from / (from - to);
        if (from >= 0)
            kept[made++] = a;
        if ((from >= 0) != (to >= 0) && made < MOST_CORNERS)
            kept[made++] = (clip_vertex){(float)(a.x + s * (b.x - a.x)), (float)(a.y + s * (b.y - a.y)),
                                         (float)(a.z + s * (b.z - a.z)), (float)(a.w + s * (b.w - a.w))};
    }
    for (uint32_t i = 0; i < made; i++)
        polygon[i] = kept[i];
    return made;
}

void raster_draw(const raster *r, raster_state state, const clip_vertex corners[3], raster_counts *counts) {
    const uint32_t out[3] = {outside_planes(corners[0]), outside_planes(corners[1]), outside_planes(corners[2])};
    clip_vertex polygon[MOST_CORNERS];
    uint32_t count = 3;
    counts->clipped += (out[0] | out[1] | out[2]) != 0;
    if (out[0] & out[1] & out[2])
        return;
    for (int i = 0; i < 3; i++)
        polygon[i] = corners[i];
    for (int plane = 0; out[0] | out[1] | out[2] && plane < CLIP_PLANES; plane++)
        count = clip_polygon(polygon, count, plane);
    screen_vertex v[MOST_CORNERS];
    int64_t doubled = 0;
    for (uint32_t i = 0; i < count; i++) {
        const double scale = 1.0 / polygon[i].w, x = polygon[i].x * scale, y = polygon[i].y * scale;
        if (!(fabs(x) + fabs(y) <= 4 * GUARD_BAND)) /* It is not a number. */
            return;
        /* A cast rounds towards 0, so it is done where every value is positive. */
        const double shift = 1 << 30;
        v[i] = (screen_vertex){(int64_t)((x + 1) * (STEPS / 2.0) * r->width + 0.5 + shift) - (int64_t)shift,
                               (int64_t)((y + 1) * (STEPS / 2.0) * r->height + 0.5 + shift) - (int64_t)shift,
                               (float)(polygon[i].z * scale)};
        doubled += i > 1 ? doubled_area(v[0], v[i - 1], v[i]) : 0;
    }
    if (!doubled || (doubled > 0 ? 1 : -1) == -state.winding)
        return;
    const double area = fabs((double)doubled) / (2 * STEPS * STEPS);
    const uint64_t before = counts->fragments;
    counts->sizes[raster_size_class(area)]++;
    bool spans = false;
    for (uint32_t i = 2; i < count; i++)
        spans |= fill(r, (screen_vertex[]){v[0], v[i - 1], v[i]}, (float)area, state.writes, counts);
    counts->spanning += spans;
    counts->covering += counts->fragments > before;
}
