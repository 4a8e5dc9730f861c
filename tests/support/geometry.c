#include "support/geometry.h"

#include "support/testing.h"

typedef struct edge {
    float ends[2][3]; /* The lesser first. */
    int direction;
} edge;

static const float *corner(const lod_mesh *mesh, uint32_t triangle, uint32_t i) {
    return mesh->vertices[mesh->indices[3 * triangle + i % 3]].position;
}

static int compare_points(const float *a, const float *b) {
    for (int axis = 0; axis < 3; axis++)
        if (a[axis] != b[axis])
            return a[axis] < b[axis] ? -1 : 1;
    return 0;
}

static int compare_edges(const void *a, const void *b) {
    const edge *x = a, *y = b;
    int first = compare_points(x->ends[0], y->ends[0]);
    return first ? first : compare_points(x->ends[1], y->ends[1]);
}

static size_t count_bad_edges(const lod_mesh *mesh, bool exactly_two) {
    edge *edges = calloc(mesh->index_count, sizeof *edges);
    require(edges, "no memory");
    for (uint32_t i = 0; i < mesh->index_count; i++) {
        const float *a = corner(mesh, i / 3, i), *b = corner(mesh, i / 3, i + 1);
        edges[i].direction = compare_points(a, b);
        memcpy(edges[i].ends[edges[i].direction > 0], a, sizeof edges->ends[0]);
        memcpy(edges[i].ends[edges[i].direction <= 0], b, sizeof edges->ends[0]);
    }
    qsort(edges, mesh->index_count, sizeof *edges, compare_edges);
    size_t bad = 0;
    for (size_t first = 0, end = 0; first < mesh->index_count; first = end) {
        int balance = 0;
        while (end < mesh->index_count && compare_edges(&edges[first], &edges[end]) == 0)
            balance += edges[end++].direction;
        bad += balance != 0 || (exactly_two && end - first != 2);
    }
    free(edges);
    return bad;
}

size_t open_edges(const lod_mesh *mesh) {
    return count_bad_edges(mesh, false);
}

bool is_manifold(const lod_mesh *mesh) {
    return count_bad_edges(mesh, true) == 0;
}

static double dot(const double a[3], const double b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

typedef struct face {
    double origin[3], u[3], v[3];
    double center[3], radius;
} face;

static face load_face(const lod_mesh *mesh, uint32_t triangle) {
    face f = {0};
    for (int axis = 0; axis < 3; axis++) {
        f.origin[axis] = corner(mesh, triangle, 0)[axis];
        f.u[axis] = corner(mesh, triangle, 1)[axis] - f.origin[axis];
        f.v[axis] = corner(mesh, triangle, 2)[axis] - f.origin[axis];
        f.center[axis] = f.origin[axis] + (f.u[axis] + f.v[axis]) / 3;
    }
    for (uint32_t i = 0; i < 3; i++) {
        const float *p = corner(mesh, triangle, i);
        const double offset[3] = {p[0] - f.center[0], p[1] - f.center[1], p[2] - f.center[2]};
        f.radius = fmax(f.radius, sqrt(dot(offset, offset)));
    }
    return f;
}

void face_normal(const lod_mesh *mesh, uint32_t triangle, double normal[3]) {
    face f = load_face(mesh, triangle);
    for (int axis = 0; axis < 3; axis++)
        normal[axis] = f.u[(axis + 1) % 3] * f.v[(axis + 2) % 3] - f.u[(axis + 2) % 3] * f.v[(axis + 1) % 3];
}

/* Six times the signed volume between the triangle and the point. */
static double volume_over(const lod_mesh *mesh, uint32_t triangle, const float point[3]) {
    double normal[3];
    face_normal(mesh, triangle, normal);
    const float *p = corner(mesh, triangle, 0);
    return dot(normal, (const double[]){p[0] - point[0], p[1] - point[1], p[2] - point[2]});
}

double mesh_volume(const lod_mesh *mesh) {
    double volume = 0;
    for (uint32_t t = 0; t < mesh->index_count / 3; t++)
        volume += volume_over(mesh, t, (const float[3]){0}) / 6;
    return volume;
}

double mesh_area(const lod_mesh *mesh) {
    double area = 0, normal[3];
    for (uint32_t t = 0; t < mesh->index_count / 3; t++) {
        face_normal(mesh, t, normal);
        area += sqrt(dot(normal, normal)) / 2;
    }
    return area;
}

size_t faces_towards(const lod_mesh *mesh, const float point[3]) {
    size_t count = 0;
    for (uint32_t t = 0; t < mesh->index_count / 3; t++)
        count += volume_over(mesh, t, point) < 0;
    return count;
}

static double unit_clamp(double numerator, double denominator) {
    return numerator <= 0 ? 0 : numerator >= denominator ? 1 : numerator / denominator;
}

/* Minimises |d - s u - t v| over the triangle: the free minimum if it is inside, and the minimum along each side. */
static double face_distance(const face *f, const double p[3]) {
    const double d[3] = {p[0] - f->origin[0], p[1] - f->origin[1], p[2] - f->origin[2]};
    double uu = dot(f->u, f->u), uv = dot(f->u, f->v), vv = dot(f->v, f->v), du = dot(d, f->u), dv = dot(d, f->v);
    double determinant = uu * vv - uv * uv, across = unit_clamp(dv - du + uu - uv, uu - 2 * uv + vv), best = INFINITY;
    const double tries[4][2] = {{unit_clamp(du, uu), 0},
                                {0, unit_clamp(dv, vv)},
                                {1 - across, across},
                                {(du * vv - dv * uv) / determinant, (dv * uu - du * uv) / determinant}};
    for (int i = 0; i < 4; i++) {
        double s = tries[i][0], t = tries[i][1], gap[3];
        for (int axis = 0; axis < 3; axis++)
            gap[axis] = d[axis] - s * f->u[axis] - t * f->v[axis];
        if (s >= 0 && t >= 0 && s + t <= 1 + 1e-12 && dot(gap, gap) < best)
            best = dot(gap, gap);
    }
    return sqrt(best);
}

/* Stops as soon as the point cannot beat `worst`. It starts where the last search ended. */
static double point_distance(const face *faces, uint32_t count, const double p[3], double worst, uint32_t *start) {
    double best = INFINITY;
    for (uint32_t i = 0, first = *start; i < count && best > worst; i++) {
        uint32_t t = first + i < count ? first + i : first + i - count;
        const double offset[3] = {p[0] - faces[t].center[0], p[1] - faces[t].center[1], p[2] - faces[t].center[2]};
        if (dot(offset, offset) > (best + faces[t].radius) * (best + faces[t].radius))
            continue;
        double distance = face_distance(&faces[t], p);
        if (distance < best) {
            best = distance;
            *start = t;
        }
    }
    return best;
}

/* With an eye, each distance is over that point's distance from it. */
static double one_sided(const lod_mesh *from, const lod_mesh *to, const float *eye, double worst) {
    uint32_t count = to->index_count / 3, start = 0;
    face *faces = calloc(count, sizeof *faces);
    require(faces, "no memory");
    for (uint32_t t = 0; t < count; t++)
        faces[t] = load_face(to, t);
    int steps = (int)fmax(eye ? 2 : 6, sqrt(60000.0 / from->index_count));
    for (uint32_t t = 0; t < from->index_count / 3; t++) {
        face f = load_face(from, t);
        for (int i = 0; i <= steps; i++) {
            for (int j = 0; j <= steps - i; j++) {
                double p[3];
                for (int axis = 0; axis < 3; axis++)
                    p[axis] = f.origin[axis] + (f.u[axis] * i + f.v[axis] * j) / steps;
                double away = eye ? hypot(hypot(p[0] - eye[0], p[1] - eye[1]), p[2] - eye[2]) : 1;
                worst = fmax(worst, point_distance(faces, count, p, worst * away, &start) / away);
            }
        }
    }
    free(faces);
    return worst;
}

double slow_hausdorff(const lod_mesh *a, const lod_mesh *b) {
    return one_sided(b, a, NULL, one_sided(a, b, NULL, 0));
}

double slow_projected_error(const lod_mesh *a, const lod_mesh *b, const float eye[3]) {
    return one_sided(b, a, eye, one_sided(a, b, eye, 0));
}
