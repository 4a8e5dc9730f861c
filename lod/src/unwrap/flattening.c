#include "unwrap/flattening.h"

#include "core/sort.h"

#define LEAST_AREA 0.2 /* Of a triangle's true area, while it is relaxed. */
#define MOMENTUM 0.8   /* Of a vertex's last move. It carries a correction across a large chart in few passes. */
#define TOUCH 1e-5     /* Of a triangle's area: an overlap that is only rounding. */
#define HALF_PI 1.5707963267948966

enum {
    RELAXATIONS = 30,
    ANGLES = 24 /* In a right angle, to try for the least box. */
};

static float *uv_of(const lod_uv_chart *chart, uint32_t triangle, uint32_t corner) {
    return chart->vertices[chart->indices[3 * (size_t)triangle + corner % 3]].uv;
}

static vec position_of(const lod_uv_chart *chart, uint32_t triangle, uint32_t corner) {
    return vec_load(chart->vertices[chart->indices[3 * (size_t)triangle + corner % 3]].position);
}

void lod_chart_project(const lod_uv_chart *chart, vec axis) {
    const vec right =
                  vec_normalize(vec_cross(fabs(axis.y) < 0.7 ? (vec){0, 1, 0} : (vec){1, 0, 0}, axis), (vec){1, 0, 0}),
              down = vec_cross(right, axis), origin = vec_load(chart->vertices[0].position);
    for (lod_vertex *v = chart->vertices; v < chart->vertices + chart->vertex_count; v++) {
        const vec offset = vec_sub(vec_load(v->position), origin);
        v->uv[0] = (float)vec_dot(offset, right);
        v->uv[1] = (float)vec_dot(offset, down);
    }
}

/* A triangle's true shape, with corner `first` at 0 and the next along u. */
static void lay_out(const lod_uv_chart *chart, uint32_t triangle, uint32_t first, double thinnest, float uvs[3][2]) {
    const vec origin = position_of(chart, triangle, first),
              base = vec_sub(position_of(chart, triangle, first + 1), origin),
              side = vec_sub(position_of(chart, triangle, first + 2), origin), along = vec_normalize(base, (vec){0});
    const double places[3][2] = {{0, 0},
                                 {greater(vec_length(base), thinnest), 0},
                                 {vec_dot(side, along), -greater(vec_length(vec_cross(along, side)), thinnest)}};
    for (uint32_t i = 0; i < 6; i++)
        uvs[(first + i / 2) % 3][i % 2] = (float)places[i / 2][i % 2];
}

void lod_chart_lay_triangle(const lod_uv_chart *chart, double thinnest) {
    assert(chart->triangle_count == 1);
    uint32_t longest = 0;
    for (uint32_t i = 1; i < 3; i++)
        if (vec_distance2(position_of(chart, 0, i), position_of(chart, 0, i + 1)) >
            vec_distance2(position_of(chart, 0, longest), position_of(chart, 0, longest + 1)))
            longest = i;
    float uvs[3][2];
    lay_out(chart, 0, longest, thinnest, uvs);
    for (uint32_t i = 0; i < 3; i++)
        memcpy(uv_of(chart, 0, i), uvs[i], sizeof uvs[i]);
}

static double area_of(const lod_uv_chart *chart, uint32_t triangle) {
    return lod_uv_area(uv_of(chart, triangle, 0), uv_of(chart, triangle, 1), uv_of(chart, triangle, 2));
}

/* Whether one of a's edges has all of b on its outer side. */
static bool separates(const lod_uv_chart *chart, uint32_t a, uint32_t b) {
    const double touch = TOUCH * area_of(chart, a);
    for (uint32_t edge = 0; edge < 3; edge++) {
        bool outside = true;
        for (uint32_t i = 0; outside && i < 3; i++)
            outside = lod_uv_area(uv_of(chart, a, edge), uv_of(chart, a, edge + 1), uv_of(chart, b, i)) <= touch;
        if (outside)
            return true;
    }
    return false;
}

/* A sweep along u. */
lod_status lod_chart_find_overlaps(const lod_allocator *allocator, const lod_uv_chart *chart, bool *marks, bool *any) {
    const uint32_t count = chart->triangle_count;
    lod_pool pool = lod_pool_create(allocator);
    lod_keyed *order = lod_pool_take(&pool, count, 2 * sizeof *order);
    box *boxes = lod_pool_take(&pool, count, sizeof *boxes), all = BOX_EMPTY;
    if (pool.failed)
        return lod_pool_finish(&pool, LOD_NO_MEMORY);
    for (uint32_t t = 0; t < count; t++) {
        boxes[t] = BOX_EMPTY;
        for (uint32_t i = 0; i < 3; i++)
            box_add(&boxes[t], (vec){uv_of(chart, t, i)[0], uv_of(chart, t, i)[1], 0});
        all = box_union(all, boxes[t]);
    }
    for (uint32_t t = 0; t < count; t++)
        order[t] = (lod_keyed){lod_float_key((float)(boxes[t].min.x - all.min.x)), {t}};
    order = lod_sort(order, order + count, count);
    *any = false;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t a = order[i].values[0];
        for (uint32_t j = i + 1, b; !marks[a] && j < count && boxes[b = order[j].values[0]].min.x < boxes[a].max.x; j++)
            if (!marks[b] && boxes_overlap(boxes[a], boxes[b]) && !separates(chart, a, b) && !separates(chart, b, a))
                *any = marks[a > b ? a : b] = true;
    }
    return lod_pool_finish(&pool, LOD_OK);
}

typedef struct rest_triangle {
    float uvs[3][2], weights[3]; /* The second for the edge from each corner to the next. */
    float least_area;
} rest_triangle;

typedef struct moving_vertex {
    float pull[2], weight, step[2], start[2];
} moving_vertex;

/* Cotangent weights, kept positive so that a pull is never a push. */
static rest_triangle rest_of(const lod_uv_chart *chart, uint32_t t) {
    rest_triangle rest;
    lay_out(chart, t, 0, 0, rest.uvs);
    const double area = lod_uv_area(rest.uvs[0], rest.uvs[1], rest.uvs[2]);
    for (uint32_t i = 0; i < 3; i++) {
        const vec apex = position_of(chart, t, i + 2);
        const double along =
            vec_dot(vec_sub(position_of(chart, t, i), apex), vec_sub(position_of(chart, t, i + 1), apex));
        rest.weights[i] = (float)clamp(along / (area + 1e-300), 0.1, 20);
    }
    rest.least_area = (float)lesser(LEAST_AREA * area, area_of(chart, t));
    return rest;
}

/* Towards the true shape, turned to fit best. */
static void add_pulls(const lod_uv_chart *chart, uint32_t t, const rest_triangle *rest, moving_vertex *vertices) {
    double wanted[3][2], now[3][2], cosine = 0, sine = 0;
    for (uint32_t i = 0; i < 3; i++) {
        for (int axis = 0; axis < 2; axis++) {
            wanted[i][axis] = rest->uvs[(i + 1) % 3][axis] - rest->uvs[i][axis];
            now[i][axis] = uv_of(chart, t, i + 1)[axis] - uv_of(chart, t, i)[axis];
        }
        cosine += rest->weights[i] * (wanted[i][0] * now[i][0] + wanted[i][1] * now[i][1]);
        sine += rest->weights[i] * (wanted[i][0] * now[i][1] - wanted[i][1] * now[i][0]);
    }
    const double scale = 1 / sqrt(cosine * cosine + sine * sine + 1e-300);
    for (uint32_t i = 0; i < 3; i++) {
        const double turned[2] = {scale * (cosine * wanted[i][0] - sine * wanted[i][1]),
                                  scale * (sine * wanted[i][0] + cosine * wanted[i][1])};
        moving_vertex *from = &vertices[chart->indices[3 * t + i]],
                      *to = &vertices[chart->indices[3 * t + (i + 1) % 3]];
        for (int axis = 0; axis < 2; axis++) {
            const float pull = rest->weights[i] * (float)(turned[axis] - now[i][axis]);
            to->pull[axis] += pull;
            from->pull[axis] -= pull;
        }
        from->weight += rest->weights[i];
        to->weight += rest->weights[i];
    }
}

/* Takes back the last move of any triangle that it has squashed, until none is left. */
static void undo_squashing(const lod_uv_chart *chart, const rest_triangle *rests, moving_vertex *vertices) {
    for (bool undone = true; undone;) {
        undone = false;
        for (uint32_t t = 0; t < chart->triangle_count; t++) {
            for (uint32_t i = area_of(chart, t) < rests[t].least_area ? 0 : 3; i < 3; i++) {
                moving_vertex *own = &vertices[chart->indices[3 * t + i]];
                undone |= own->step[0] != 0 || own->step[1] != 0;
                memcpy(uv_of(chart, t, i), own->start, sizeof own->start);
                own->step[0] = own->step[1] = 0;
            }
        }
    }
}

static void relax_once(const lod_uv_chart *chart, const rest_triangle *rests, moving_vertex *vertices) {
    for (uint32_t t = 0; t < chart->triangle_count; t++)
        add_pulls(chart, t, &rests[t], vertices);
    for (uint32_t v = 0; v < chart->vertex_count; v++) {
        moving_vertex *own = &vertices[v];
        for (int axis = 0; axis < 2; axis++) {
            own->step[axis] = (float)(MOMENTUM * own->step[axis] + own->pull[axis] / own->weight);
            own->start[axis] = chart->vertices[v].uv[axis];
            chart->vertices[v].uv[axis] += own->step[axis];
            own->pull[axis] = 0;
        }
        own->weight = 0;
    }
    undo_squashing(chart, rests, vertices);
}

lod_status lod_chart_relax(const lod_allocator *allocator, const lod_uv_chart *chart) {
    lod_pool pool = lod_pool_create(allocator);
    rest_triangle *rests = lod_pool_take(&pool, chart->triangle_count, sizeof *rests);
    moving_vertex *vertices = lod_pool_take(&pool, chart->vertex_count, sizeof *vertices);
    float(*before)[2] = lod_pool_take(&pool, chart->vertex_count, sizeof *before);
    bool *marks = lod_pool_take(&pool, chart->triangle_count, sizeof *marks), overlaps = false;
    if (pool.failed)
        return lod_pool_finish(&pool, LOD_NO_MEMORY);
    for (uint32_t t = 0; t < chart->triangle_count; t++)
        rests[t] = rest_of(chart, t);
    for (uint32_t v = 0; v < chart->vertex_count; v++)
        memcpy(before[v], chart->vertices[v].uv, sizeof before[v]);
    for (int pass = 0; pass < RELAXATIONS; pass++)
        relax_once(chart, rests, vertices);
    lod_status status = lod_chart_find_overlaps(allocator, chart, marks, &overlaps);
    for (uint32_t v = 0; overlaps && v < chart->vertex_count; v++)
        memcpy(chart->vertices[v].uv, before[v], sizeof before[v]);
    return lod_pool_finish(&pool, status);
}

static vec turned_uv(const lod_vertex *v, vec turn) {
    return (vec){turn.x * v->uv[0] - turn.y * v->uv[1], turn.y * v->uv[0] + turn.x * v->uv[1], 0};
}

static box turned_box(const lod_uv_chart *chart, vec turn) {
    box bounds = BOX_EMPTY;
    for (const lod_vertex *v = chart->vertices; v < chart->vertices + chart->vertex_count; v++)
        box_add(&bounds, turned_uv(v, turn));
    return bounds;
}

void lod_chart_align(const lod_uv_chart *chart, float size[2]) {
    vec best = {1, 0, 0};
    double least = INFINITY;
    for (uint32_t i = 0; i < ANGLES + 3; i++) { /* The last lay an edge along u, which suits strips. */
        const float *from = uv_of(chart, 0, i), *to = uv_of(chart, 0, i + 1);
        const vec turn = i < ANGLES ? (vec){cos(HALF_PI * i / ANGLES), sin(HALF_PI * i / ANGLES), 0}
                                    : vec_normalize((vec){to[0] - from[0], from[1] - to[1], 0}, best);
        const box bounds = turned_box(chart, turn);
        const vec sides = vec_sub(bounds.max, bounds.min);
        if (sides.x * sides.y < least) {
            least = sides.x * sides.y;
            best = sides.x >= sides.y ? turn : (vec){-turn.y, turn.x, 0};
        }
    }
    const box bounds = turned_box(chart, best);
    for (lod_vertex *v = chart->vertices; v < chart->vertices + chart->vertex_count; v++) {
        const vec place = vec_sub(turned_uv(v, best), bounds.min);
        v->uv[0] = (float)place.x;
        v->uv[1] = (float)place.y;
    }
    size[0] = (float)(bounds.max.x - bounds.min.x);
    size[1] = (float)(bounds.max.y - bounds.min.y);
}
