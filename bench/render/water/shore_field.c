/* Cells beside the shore get their exact way to it, and two sweeps hand those on (Danielsson 1980). */
#include "render/water/shore_field.h"

#include <math.h>
#include <stdlib.h>

enum {
    CELLS_PER_WAVE = 8,
    FEWEST_CELLS = 16,
    MOST_CELLS = 1024
};

/* From the field's corner. */
typedef struct stretch {
    double start[2], span[2];
} stretch;

static void offer(float way[2], float x, float z) {
    if (x * x + z * z < way[0] * way[0] + way[1] * way[1]) {
        way[0] = x;
        way[1] = z;
    }
}

/* Offers the stretch to the four cells about a place, which is counted in cells. */
static void seed_around(const shore_field *f, const stretch *s, double u, double v) {
    double length2 = fmax(s->span[0] * s->span[0] + s->span[1] * s->span[1], 1e-30);
    for (int i = 0; i < 4; i++) {
        int right = i % 2, down = i / 2;
        double column = floor(u - 0.5) + right, row = floor(v - 0.5) + down;
        if (!(column >= 0 && row >= 0 && column < f->cells[0] && row < f->cells[1]))
            continue;
        double x = s->start[0] - (column + 0.5) * f->cell[0], z = s->start[1] - (row + 0.5) * f->cell[1];
        double t = fmin(fmax(-(x * s->span[0] + z * s->span[1]) / length2, 0), 1);
        offer(f->ways[(size_t)(row * f->cells[0] + column)], (float)(x + t * s->span[0]), (float)(z + t * s->span[1]));
    }
}

/* Walks the part of the stretch that is inside the field, however long the rest is. */
static void seed_stretch(const shore_field *f, const stretch *s) {
    double enters = 0, leaves = 1, start[2], span[2];
    for (int axis = 0; axis < 2; axis++) {
        start[axis] = s->start[axis] / f->cell[axis];
        span[axis] = s->span[axis] != 0 ? s->span[axis] / f->cell[axis] : 1e-30;
        double low = -start[axis] / span[axis], high = (f->cells[axis] - start[axis]) / span[axis];
        enters = fmax(enters, fmin(low, high));
        leaves = fmin(leaves, fmax(low, high));
    }
    if (enters > leaves)
        return;
    uint32_t steps = 1 + (uint32_t)fmin((leaves - enters) * hypot(span[0], span[1]), 2 * MOST_CELLS);
    for (uint32_t i = 0; i <= steps; i++) {
        double t = enters + (leaves - enters) * i / steps;
        seed_around(f, s, start[0] + t * span[0], start[1] + t * span[1]);
    }
}

static double placed(const lod_object *object, int axis, const float position[3]) {
    const float *row = object->transform[axis];
    return (double)row[0] * position[0] + (double)row[1] * position[1] + (double)row[2] * position[2] + row[3];
}

static void seed_triangle(const shore_field *f, const lod_object *object, const float *const corners[3], float level) {
    double heights[3], ends[2][2] = {{0}};
    for (int i = 0; i < 3; i++)
        heights[i] = placed(object, 1, corners[i]) - level;
    int found = 0; /* Either no edge crosses the level, or two do. */
    for (int i = 0; i < 3 && found < 2; i++) {
        int next = (i + 1) % 3;
        if ((heights[i] < 0) == (heights[next] < 0))
            continue;
        double t = heights[i] / (heights[i] - heights[next]);
        for (int axis = 0; axis < 2; axis++)
            ends[found][axis] = (1 - t) * placed(object, 2 * axis, corners[i]) +
                                t * placed(object, 2 * axis, corners[next]) - f->corner[axis];
        found++;
    }
    if (found)
        seed_stretch(f, &(stretch){{ends[0][0], ends[0][1]}, {ends[1][0] - ends[0][0], ends[1][1] - ends[0][1]}});
}

/* Whether the object's box reaches the water's rectangle. */
static bool may_touch(const water *w, const lod_object *object, const lod_bounds *bounds) {
    const float middle[3] = {w->center[0], w->level, w->center[1]}, size[3] = {w->size[0], 0, w->size[1]};
    for (int axis = 0; axis < 3; axis++) {
        double across = size[axis];
        for (int k = 0; k < 3; k++)
            across += fabsf(object->transform[axis][k]) * (bounds->max[k] - bounds->min[k]);
        if (fabs(placed(object, axis, bounds->center) - middle[axis]) > 0.501 * across) /* A margin for rounding. */
            return false;
    }
    return true;
}

/* Offers a cell the shore of the one that is so many columns and rows away. */
static void borrow(const shore_field *f, int column, int row, int right, int down) {
    int columns = (int)f->cells[0];
    if (column + right < 0 || column + right >= columns || row + down < 0 || row + down >= (int)f->cells[1])
        return;
    const float *other = f->ways[(row + down) * columns + column + right];
    offer(f->ways[row * columns + column], other[0] + (float)(right * f->cell[0]),
          other[1] + (float)(down * f->cell[1]));
}

/* Down the rows with a step of 1, or up them with -1. */
static void sweep(const shore_field *f, int step) {
    int columns = (int)f->cells[0], rows = (int)f->cells[1];
    for (int row = step > 0 ? 0 : rows - 1; row >= 0 && row < rows; row += step) {
        for (int column = 0; column < columns; column++) {
            for (int right = -1; right <= 1; right++)
                borrow(f, column, row, right, -step);
            borrow(f, column, row, -1, 0);
        }
        for (int column = columns - 1; column >= 0; column--)
            borrow(f, column, row, 1, 0);
    }
}

bool shore_field_create(const water *w, const layout *objects, const lod_model *const *models, shore_field *field,
                        problem *p) {
    *field = (shore_field){0};
    for (int axis = 0; axis < 2; axis++) {
        float wanted = ceilf(CELLS_PER_WAVE * w->size[axis] / w->wave_length);
        field->cells[axis] = (uint32_t)fminf(fmaxf(wanted, FEWEST_CELLS), MOST_CELLS);
        field->cell[axis] = (double)w->size[axis] / field->cells[axis];
        field->corner[axis] = w->center[axis] - w->size[axis] / 2.0;
    }
    size_t count = (size_t)field->cells[0] * field->cells[1];
    field->ways = calloc(count, sizeof *field->ways);
    if (!field->ways)
        return FAIL_MEMORY(p);
    for (size_t i = 0; i < count; i++)
        field->ways[i][0] = field->ways[i][1] = INFINITY;
    for (const lod_object *object = objects->objects; object < objects->objects + objects->count; object++) {
        lod_bounds bounds = lod_model_bounds(models[object->model]);
        if (!may_touch(w, object, &bounds))
            continue;
        const lod_mesh *mesh = lod_model_mesh(models[object->model]);
        for (const uint32_t *at = mesh->indices; at < mesh->indices + mesh->index_count; at += 3) {
            const float *const corners[3] = {mesh->vertices[at[0]].position, mesh->vertices[at[1]].position,
                                             mesh->vertices[at[2]].position};
            seed_triangle(field, object, corners, w->level);
        }
    }
    sweep(field, 1);
    sweep(field, -1);
    return true;
}

void shore_field_destroy(shore_field *field) {
    free(field->ways);
    *field = (shore_field){0};
}
