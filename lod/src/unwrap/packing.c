#include "unwrap/packing.h"

#include "core/sort.h"
#include "unwrap/raster.h"

#define EXPECTED_FILL 0.85 /* Of the atlas, with gutters. It sets the width, and the height follows. */
#define RESCAN_SHARE 0.8   /* A chart that is this much smaller than the last looks for gaps from the top again. */

enum {
    TURNS = 4,
    SIDE_STEP = 16 /* The sides are multiples of this, so that four mipmaps halve exactly. */
};

typedef struct span {
    uint32_t first, end; /* Both 0 for an empty row. */
} span;

typedef struct outline {
    span *rows;
    uint32_t width, height, widest; /* The last is a row. */
} outline;

typedef struct packer {
    const lod_allocator *allocator;
    LOD_LIST(uint64_t) taken; /* A bit for each texel, by rows. */
    uint32_t width, words, height;
    uint32_t first_row; /* No chart of the present size fits any higher. */
} packer;

static void turn(lod_atlas_chart *chart) {
    for (lod_vertex *v = chart->uvs.vertices; v < chart->uvs.vertices + chart->uvs.vertex_count; v++) {
        const float u = v->uv[0];
        v->uv[0] = chart->size[1] - v->uv[1];
        v->uv[1] = u;
    }
    const float width = chart->size[0];
    chart->size[0] = chart->size[1];
    chart->size[1] = width;
}

static uint32_t padded(const lod_atlas_chart *chart, int axis) {
    return (uint32_t)chart->size[axis] + 1 + 2 * chart->gutter;
}

static void widen(span *row, uint32_t first, uint32_t end) {
    *row = (span){row->end && row->first < first ? row->first : first, row->end > end ? row->end : end};
}

/* `rows` has room for twice the longer side. */
static outline trace(const lod_atlas_chart *chart, span *rows) {
    outline made = {rows, padded(chart, 0), padded(chart, 1), 0};
    const uint32_t gutter = chart->gutter, last = made.height - 2 * gutter - 1;
    span *bare = rows + made.height;
    memset(rows, 0, 2 * (size_t)made.height * sizeof *rows);
    for (uint32_t t = 0; t < chart->uvs.triangle_count; t++) {
        const float *corners[3];
        double range[2], across[2];
        lod_uv_corners(&chart->uvs, t, corners, range);
        for (uint32_t y = (uint32_t)greater(range[0], 0); y <= lesser(range[1], last); y++)
            if (lod_uv_span(corners, y, y + 1, across))
                widen(&bare[y], (uint32_t)greater(across[0], 0), (uint32_t)clamp(across[1], 0, chart->size[0]) + 1);
    }
    for (uint32_t y = 0; y <= last; y++)
        for (uint32_t i = 0; bare[y].end && i <= 2 * gutter; i++)
            widen(&rows[y + i], bare[y].first, bare[y].end + 2 * gutter);
    for (uint32_t y = 0; y < made.height; y++)
        if (rows[y].end - rows[y].first > rows[made.widest].end - rows[made.widest].first)
            made.widest = y;
    return made;
}

/* The first texel of a row from `x` on that is taken, or with `flip` all ones, free; or `end` if none is before that.
 */
static inline uint32_t find_bit(const uint64_t *row, uint32_t x, uint32_t end, uint64_t flip) {
    for (; x < end; x = (x | 63) + 1) {
        const uint64_t bits = (row[x / 64] ^ flip) >> x % 64;
        if (bits)
            return x + lod_lowest_bit(bits) < end ? x + lod_lowest_bit(bits) : end;
    }
    return end;
}

/* The first x from this one on at which one of an outline's rows fits; or one that is out of the atlas. */
static inline uint32_t fit_row(const packer *p, const outline *shape, uint32_t row, uint32_t x, uint32_t y) {
    const span own = shape->rows[row];
    if (y + row >= p->height)
        return x;
    const uint64_t *bits = &p->taken.items[(size_t)(y + row) * p->words];
    for (uint32_t block;
         x + shape->width <= p->width && (block = find_bit(bits, x + own.first, x + own.end, 0)) < x + own.end;)
        x = find_bit(bits, block, p->width, UINT64_MAX) - own.first;
    return x;
}

/* The first x at which all of it fits with its top at y, or LOD_NONE. The row that blocked it last is tried first. */
static uint32_t fit_across(const packer *p, const outline *shape, uint32_t y, uint32_t *blocking) {
    uint32_t x = 0;
    for (uint32_t fitted = 0, row = *blocking; fitted < shape->height; row = row + 1 < shape->height ? row + 1 : 0) {
        const uint32_t moved = fit_row(p, shape, row, x, y);
        if (moved + shape->width > p->width) {
            *blocking = row;
            return LOD_NONE;
        }
        fitted = moved == x ? fitted + 1 : 1;
        x = moved;
    }
    return x;
}

static bool take(packer *p, const outline *shape, const uint32_t corner[2]) {
    const size_t words = (size_t)(corner[1] + shape->height) * p->words;
    if (words > p->taken.count) {
        if (!LOD_LIST_RESERVE(p->allocator, &p->taken, words))
            return false;
        memset(p->taken.items + p->taken.count, 0, (words - p->taken.count) * sizeof(uint64_t));
        p->taken.count = words;
        p->height = corner[1] + shape->height;
    }
    for (uint32_t y = 0; y < shape->height; y++)
        for (uint32_t x = corner[0] + shape->rows[y].first; x < corner[0] + shape->rows[y].end; x++)
            p->taken.items[(size_t)(corner[1] + y) * p->words + x / 64] |= (uint64_t)1 << x % 64;
    return true;
}

/* In the turn that ends highest. Each turn starts from the same UVs, so that rounding cannot change an outline. */
static bool place(packer *p, lod_atlas_chart *chart, span *rows, lod_vertex *spare) {
    lod_atlas_chart trial = *chart;
    trial.uvs.vertices = memcpy(spare, chart->uvs.vertices, chart->uvs.vertex_count * sizeof *spare);
    uint32_t best = 0, least_bottom = UINT32_MAX;
    for (uint32_t i = 0; i < TURNS; i++, turn(&trial)) {
        const outline shape = trace(&trial, rows);
        for (uint32_t y = p->first_row, blocking = shape.widest; y + shape.height < least_bottom; y++) {
            const uint32_t x = fit_across(p, &shape, y, &blocking);
            if (x == LOD_NONE)
                continue;
            least_bottom = y + shape.height;
            best = i;
            chart->corner[0] = x;
            chart->corner[1] = y;
        }
    }
    while (best--)
        turn(chart);
    const outline shape = trace(chart, rows);
    p->first_row = chart->corner[1] > p->first_row + shape.height ? chart->corner[1] - shape.height : p->first_row;
    for (lod_vertex *v = chart->uvs.vertices; v < chart->uvs.vertices + chart->uvs.vertex_count; v++)
        for (int axis = 0; axis < 2; axis++)
            v->uv[axis] += (float)chart->gutter;
    return take(p, &shape, chart->corner);
}

static uint32_t round_up(double side) {
    return SIDE_STEP * (uint32_t)ceil(side / SIDE_STEP);
}

lod_status lod_pack(const lod_allocator *allocator, lod_atlas_chart *charts, uint32_t count, uint32_t size[2]) {
    assert(count > 0);
    double longest = 0, most_vertices = 0, area = 0;
    for (const lod_atlas_chart *chart = charts; chart < charts + count; chart++) {
        longest = greater(longest, greater(padded(chart, 0), padded(chart, 1)));
        most_vertices = greater(most_vertices, chart->uvs.vertex_count);
    }
    lod_pool pool = lod_pool_create(allocator);
    span *rows = lod_pool_take(&pool, (size_t)longest, 2 * sizeof *rows);
    lod_vertex *spare = lod_pool_take(&pool, (size_t)most_vertices, sizeof *spare);
    lod_keyed *order = lod_pool_take(&pool, count, 2 * sizeof *order);
    if (pool.failed)
        return lod_pool_finish(&pool, LOD_NO_MEMORY);
    for (uint32_t i = 0; i < count; i++) {
        const outline shape = trace(&charts[i], rows);
        for (uint32_t y = 0; y < shape.height; y++)
            area += rows[y].end - rows[y].first;
        order[i] = (lod_keyed){UINT32_MAX - shape.width * shape.height, {i, shape.width * shape.height}};
    }
    order = lod_sort(order, order + count, count);
    packer p = {.allocator = allocator, .width = round_up(greater(longest, sqrt(area / EXPECTED_FILL)))};
    p.words = (p.width + 63) / 64;
    bool ok = true;
    for (uint32_t i = 0, scanned = UINT32_MAX; ok && i < count; i++) {
        if (order[i].values[1] < RESCAN_SHARE * scanned) {
            scanned = order[i].values[1];
            p.first_row = 0;
        }
        ok = place(&p, &charts[order[i].values[0]], rows, spare);
    }
    size[0] = p.width;
    size[1] = round_up(p.height);
    lod_release(allocator, p.taken.items);
    return lod_pool_finish(&pool, ok ? LOD_OK : LOD_NO_MEMORY);
}
