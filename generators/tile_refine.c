/* Greedy insertion: Garland and Heckbert 1995, "Fast polygonal approximation of terrains and height fields". Each
 * triangle queues the grid's vertex that is farthest from it, and only triangles that change are scanned again. */
#include "tile_refine.h"

#include "kinds.h"
#include "ruppert.h"

#define EDGE_SLACK 1e-9 /* In cells: a sample on an edge belongs to both of its triangles, despite rounding. */

typedef struct fitter {
    const tile *tile;
    cdt c;
    ruppert angles;
    triangle_queue queue;
    LOD_LIST(lod_vertex) vertices;
} fitter;

/* x and z are in cells. */
typedef struct corner {
    double x, z, height;
} corner;

static void lift_vertices(fitter *f) {
    while (f->vertices.count < f->c.vertices.count && WORKSPACE_RESERVE(&f->c.work, f->vertices, 1)) {
        lattice_point p = f->c.vertices.items[f->vertices.count].point;
        f->vertices.items[f->vertices.count++] =
            tile_vertex(f->tile, (double)p.x / f->tile->step.x, (double)p.y / f->tile->step.y);
    }
}

/* In order of z. */
static void sorted_corners(const fitter *f, uint32_t t, corner out[3]) {
    for (int k = 0; k < 3; k++) {
        uint32_t v = f->c.triangles.items[t].corners[k];
        lattice_point p = f->c.vertices.items[v].point;
        corner next = {(double)p.x / f->tile->step.x, (double)p.y / f->tile->step.y, f->vertices.items[v].position[1]};
        int at = k;
        for (; at > 0 && out[at - 1].z > next.z; at--)
            out[at] = out[at - 1];
        out[at] = next;
    }
}

/* Or so near one that only rounding lies between them. */
static bool is_corner(const fitter *f, uint32_t t, int32_t column, int32_t row) {
    lattice_point p = {column * f->tile->step.x, row * f->tile->step.y};
    for (uint32_t k = 0; k < 3; k++)
        if (squared_distance(p, cdt_start(&f->c, 4 * t + k)) < (int64_t)RUPPERT_MIN_EDGE * RUPPERT_MIN_EDGE)
            return true;
    return false;
}

/* For values of 0 or more, or nearly so. */
static int32_t round_up(double value) {
    int32_t whole = (int32_t)value;
    return whole + (whole < value);
}

static void scan(fitter *f, uint32_t t) {
    corner c[3];
    sorted_corners(f, t, c);
    const corner u = {c[1].x - c[0].x, c[1].z - c[0].z, c[1].height - c[0].height},
                 v = {c[2].x - c[0].x, c[2].z - c[0].z, c[2].height - c[0].height};
    double area = u.x * v.z - u.z * v.x, worst = -1;
    double along_x = (u.height * v.z - v.height * u.z) / area, along_z = (v.height * u.x - u.height * v.x) / area;
    double long_lean = v.x / v.z, first_lean = u.z > 0 ? u.x / u.z : 0,
           second_lean = v.z > u.z ? (v.x - u.x) / (v.z - u.z) : 0;
    queue_entry best = {.triangle = t, .version = f->c.triangles.items[t].version};
    for (int32_t row = round_up(c[0].z); row <= c[2].z; row++) {
        double a = c[0].x + (row - c[0].z) * long_lean,
               b = c[1].x + (row - c[1].z) * (row < c[1].z ? first_lean : second_lean);
        double start = c[0].height + (row - c[0].z) * along_z - c[0].x * along_x;
        const float *heights = tile_row(f->tile, row);
        int32_t last = (int32_t)((a < b ? b : a) + EDGE_SLACK);
        for (int32_t column = round_up((a < b ? a : b) - EDGE_SLACK); column <= last; column++) {
            double error = fabs(heights[column] - (start + column * along_x));
            if (error > worst && !is_corner(f, t, column, row)) {
                worst = error;
                best.column = (uint16_t)column;
                best.row = (uint16_t)row;
            }
        }
    }
    best.priority = (float)worst;
    if (worst >= 0)
        triangle_queue_push(&f->c.work, &f->queue, best);
}

/* The error of the sample that is then first in the queue, or -1 if there is none. */
static double worst_error(fitter *f) {
    lift_vertices(f);
    for (uint32_t t; (t = cdt_take_changed(&f->c, CDT_HEIGHTS)) != CDT_NONE;)
        scan(f, t);
    while (f->queue.count && f->queue.items[0].version != f->c.triangles.items[f->queue.items[0].triangle].version)
        triangle_queue_pop(&f->queue);
    return f->queue.count && !f->c.work.failed ? f->queue.items[0].priority : -1;
}

/* A vertex just inside a long stretch of border would take many more to fix, so it goes onto the border. */
static lattice_point avoid_sliver(const fitter *f, lattice_point p, uint32_t t) {
    for (uint32_t edge = 4 * t; edge % 4 < 3 && f->angles.min_angle > 0 && !f->angles.keeps_border; edge++) {
        lattice_point a = cdt_start(&f->c, edge), b = cdt_start(&f->c, cdt_next(edge));
        if (cdt_label(&f->c, edge) == CDT_BORDER && alignment(p, a, b) < 0 &&
            5 * orientation(a, b, p) < squared_distance(a, b))
            return a.x == b.x ? (lattice_point){a.x, p.y} : (lattice_point){p.x, a.y};
    }
    return p;
}

/* Rounding leaves a sample that was on a segment just beside it. Then the segment is led through the sample. */
static bool split_segment_at(fitter *f, lattice_point p, uint32_t t) {
    for (uint32_t edge = 4 * t; edge % 4 < 3; edge++) {
        uint32_t label = cdt_label(&f->c, edge);
        if (!label || label == CDT_BORDER)
            continue;
        lattice_point a = cdt_start(&f->c, edge), b = cdt_start(&f->c, cdt_next(edge));
        if (fabs((double)orientation(a, b, p)) < RUPPERT_MIN_EDGE * sqrt((double)squared_distance(a, b)) &&
            alignment(p, a, b) < 0 && cdt_split(&f->c, edge, p))
            return true;
    }
    return false;
}

static void insert_worst(fitter *f) {
    queue_entry worst = triangle_queue_pop(&f->queue);
    lattice_point p = {worst.column * f->tile->step.x, worst.row * f->tile->step.y};
    if (!split_segment_at(f, p, worst.triangle))
        cdt_insert(&f->c, avoid_sliver(f, p, worst.triangle), worst.triangle);
    ruppert_refine(&f->angles, &f->c);
}

static void begin(fitter *f, const tile *t, uint32_t max_triangles, const lod_allocator *allocator) {
    *f = (fitter){.tile = t,
                  .angles = {.min_angle = t->def.rules.min_angle,
                             .step = t->step,
                             .keeps_border = t->def.keeps_border,
                             .max_triangles = max_triangles}};
    lattice_point far = {(int32_t)t->def.cells[0] * t->step.x, (int32_t)t->def.cells[1] * t->step.y};
    uint32_t crossing[2]; /* The shore has a gap where an outline crosses it. */
    if (cdt_create(allocator, far, &f->c))
        cdt_add_segments(&f->c, t->lines, crossing);
    ruppert_refine(&f->angles, &f->c);
}

static lod_status finish(fitter *f, const lod_allocator *allocator, lod_mesh *mesh) {
    lift_vertices(f);
    *mesh = (lod_mesh){0};
    lod_status status = f->c.work.failed ? LOD_NO_MEMORY
                                         : lod_mesh_create(allocator, (uint32_t)f->vertices.count,
                                                           3 * (uint32_t)f->c.triangles.count, mesh);
    for (uint32_t v = 0; v < mesh->vertex_count; v++)
        mesh->vertices[v] = f->vertices.items[v];
    /* Counter-clockwise in x and z is clockwise from above. */
    for (uint32_t t = 0; t < mesh->index_count / 3; t++) {
        const uint32_t *corners = f->c.triangles.items[t].corners;
        put_triangle(mesh->indices + 3 * (size_t)t, corners[0], corners[2], corners[1]);
    }
    lod_release(allocator, f->vertices.items);
    lod_release(allocator, f->queue.items);
    ruppert_destroy(&f->angles, &f->c);
    cdt_destroy(&f->c);
    return status;
}

lod_status tile_refine_to_error(const tile *t, double max_error, const lod_allocator *allocator, lod_mesh *mesh,
                                double *error) {
    fitter f;
    begin(&f, t, 0, allocator);
    while ((*error = fmax(worst_error(&f), 0)) > max_error)
        insert_worst(&f);
    return finish(&f, allocator, mesh);
}

lod_status tile_refine_to_count(const tile *t, uint32_t triangles, const lod_allocator *allocator, lod_mesh *mesh) {
    fitter f;
    begin(&f, t, tile_grid_triangles(t), allocator);
    while (f.c.triangles.count < triangles && worst_error(&f) >= 0)
        insert_worst(&f);
    return finish(&f, allocator, mesh);
}
