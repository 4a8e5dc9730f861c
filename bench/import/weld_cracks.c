#include "import/weld_cracks.h"

#include <math.h>

#include "base/hash.h"
#include "base/list.h"
#include "core/union_find.h"

/* In tolerances. With cells this large, most points need look in only their own. */
#define CELL_SIDE 16

typedef struct border_edge {
    uint32_t leaders[2]; /* The lower first. */
    uint32_t points[2];  /* In the same order. */
    int32_t direction;   /* 1 or -1. */
} border_edge;

typedef struct snapper {
    lod_mesh *mesh;
    uint32_t *points;
    double tolerance;
    uint32_t *leaders; /* For a point on a border, the first such point near it. Otherwise UINT32_MAX. */
    bool *crowded;     /* Whether a leader has followers. */
    uint32_t *table;   /* Leaders + 1, by cell. They are a tolerance apart, so a cell holds a bounded number. */
    size_t table_size;
} snapper;

static uint32_t next_corner(uint32_t corner) {
    return corner % 3 == 2 ? corner - 2 : corner + 1;
}

/* A point is on a border if its edges out and its edges in lead to different points. Returns how many are. */
static size_t mark_borders(snapper *s, uint64_t *balances) {
    const lod_mesh *mesh = s->mesh;
    for (uint32_t corner = 0; corner < mesh->index_count; corner++) {
        uint32_t from = s->points[mesh->indices[corner]], to = s->points[mesh->indices[next_corner(corner)]];
        balances[from] += hash_word(0, to);
        balances[to] -= hash_word(0, from);
    }
    size_t count = 0;
    for (uint32_t v = 0; v < mesh->vertex_count; v++) {
        s->leaders[v] = balances[v] ? v : UINT32_MAX;
        count += balances[v] != 0;
    }
    return count;
}

/* Round coordinates fall in the middle of a cell. */
static int64_t cell_of(const snapper *s, double coordinate) {
    return (int64_t)floor(coordinate / (CELL_SIDE * s->tolerance) + 0.5);
}

static size_t first_slot(const snapper *s, int64_t x, int64_t y, int64_t z) {
    return (size_t)(hash_word(hash_word(hash_word(0, (uint64_t)x), (uint64_t)y), (uint64_t)z) % s->table_size);
}

static void find_leader(snapper *s, uint32_t point) {
    const float *at = s->mesh->vertices[point].position;
    int64_t low[3], high[3];
    for (int axis = 0; axis < 3; axis++) {
        low[axis] = cell_of(s, at[axis] - s->tolerance);
        high[axis] = cell_of(s, at[axis] + s->tolerance);
    }
    for (int64_t corner = 0; corner < 8; corner++) {
        int64_t x = low[0] + (corner & 1), y = low[1] + (corner >> 1 & 1), z = low[2] + (corner >> 2);
        if (x > high[0] || y > high[1] || z > high[2])
            continue;
        for (size_t slot = first_slot(s, x, y, z); s->table[slot]; slot = (slot + 1) % s->table_size) {
            uint32_t leader = s->table[slot] - 1;
            const float *other = s->mesh->vertices[leader].position;
            if (fabs((double)other[0] - at[0]) <= s->tolerance && fabs((double)other[1] - at[1]) <= s->tolerance &&
                fabs((double)other[2] - at[2]) <= s->tolerance) {
                s->leaders[point] = leader;
                s->crowded[leader] = true;
                return;
            }
        }
    }
    size_t slot = first_slot(s, cell_of(s, at[0]), cell_of(s, at[1]), cell_of(s, at[2]));
    while (s->table[slot])
        slot = (slot + 1) % s->table_size;
    s->table[slot] = point + 1;
}

static int compare_edges(const void *a, const void *b) {
    const border_edge *x = a, *y = b;
    const uint32_t first[] = {x->leaders[0], x->leaders[1], x->points[0], x->points[1]};
    const uint32_t second[] = {y->leaders[0], y->leaders[1], y->points[0], y->points[1]};
    for (int i = 0; i < 4; i++)
        if (first[i] != second[i])
            return first[i] < second[i] ? -1 : 1;
    return 0;
}

/* Adds up the directions of equal edges, and keeps those that are open. Returns how many those are. */
static size_t keep_open(border_edge *edges, size_t count) {
    qsort(edges, count, sizeof *edges, compare_edges);
    size_t kept = 0;
    for (size_t i = 0; i < count;) {
        border_edge sum = edges[i++];
        while (i < count && compare_edges(&sum, &edges[i]) == 0)
            sum.direction += edges[i++].direction;
        if (sum.direction)
            edges[kept++] = sum;
    }
    return kept;
}

static void join_opposites(const border_edge *edges, size_t count, uint32_t *parents) {
    for (size_t first = 0, end = 0; first < count; first = end) {
        bool opposed = false;
        for (; end < count && memcmp(edges[end].leaders, edges[first].leaders, sizeof edges->leaders) == 0; end++)
            opposed = opposed || (edges[end].direction > 0) != (edges[first].direction > 0);
        for (size_t i = first + 1; opposed && i < end; i++)
            for (int side = 0; side < 2; side++)
                lod_union_find_join(parents, edges[first].points[side], edges[i].points[side]);
    }
}

static bool close_cracks(snapper *s) {
    lod_mesh *mesh = s->mesh;
    LIST(border_edge) edges = {0};
    bool ok = true;
    for (uint32_t corner = 0; ok && corner < mesh->index_count; corner++) {
        uint32_t from = s->points[mesh->indices[corner]], to = s->points[mesh->indices[next_corner(corner)]];
        uint32_t a = s->leaders[from], b = s->leaders[to];
        if (a == UINT32_MAX || b == UINT32_MAX || a == b || (!s->crowded[a] && !s->crowded[b]))
            continue;
        border_edge edge = a < b ? (border_edge){{a, b}, {from, to}, 1} : (border_edge){{b, a}, {to, from}, -1};
        ok = LIST_ADD(edges, edge);
    }
    if (ok && edges.count) {
        join_opposites(edges.items, keep_open(edges.items, edges.count), s->points);
        for (uint32_t v = 0; v < mesh->vertex_count; v++) {
            s->points[v] = lod_union_find_root(s->points, v);
            memmove(mesh->vertices[v].position, mesh->vertices[s->points[v]].position, 3 * sizeof(float));
        }
    }
    free(edges.items);
    return ok;
}

lod_status mesh_weld_cracks(lod_mesh *mesh, uint32_t *points, double tolerance) {
    if (!(tolerance > 0))
        return LOD_OK;
    snapper s = {.mesh = mesh, .points = points, .tolerance = tolerance};
    uint64_t *balances = calloc(mesh->vertex_count, sizeof *balances);
    s.leaders = calloc(mesh->vertex_count, sizeof *s.leaders);
    s.crowded = calloc(mesh->vertex_count, sizeof *s.crowded);
    bool ok = balances && s.leaders && s.crowded;
    size_t count = ok ? mark_borders(&s, balances) : 0;
    free(balances);
    if (count) {
        s.table_size = 3 * count;
        s.table = calloc(s.table_size, sizeof *s.table);
        for (uint32_t v = 0; s.table && v < mesh->vertex_count; v++)
            if (s.leaders[v] == v)
                find_leader(&s, v);
        ok = s.table && close_cracks(&s);
    }
    free(s.leaders);
    free(s.crowded);
    free(s.table);
    return ok ? LOD_OK : LOD_NO_MEMORY;
}
