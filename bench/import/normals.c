#include "import/normals.h"

#include <math.h>
#include <string.h>

#include "base/list.h"
#include "core/union_find.h"

#define CREASE_COSINE 0.766 /* 40 degrees. */
#define FLAT_COSINE 0.9999  /* Under a degree: the triangles of one flat polygon. */

/* A mesh is boxy if smooth normals would lean further than the crease angle from this share of its area. */
#define BOXY_SHARE 0.1

typedef struct direction {
    double v[3];
} direction;

/* An edge from the point being worked on, and the wedge beside it. */
typedef struct spoke {
    uint32_t far_point, wedge;
} spoke;

/* One triangle's corner at that point. */
typedef struct wedge {
    direction face, sum;
    uint32_t corner, vertex;
    uint32_t made; /* For a group's root: the last wedge that got a vertex, + 1. */
} wedge;

typedef struct creaser {
    const lod_mesh *mesh;
    const normals_def *def;
    LIST(wedge) wedges;
    LIST(spoke) spokes;
    LIST(uint32_t) parents;
    LIST(lod_vertex) vertices;
    uint32_t *indices;
} creaser;

static double dot(direction a, direction b) {
    return a.v[0] * b.v[0] + a.v[1] * b.v[1] + a.v[2] * b.v[2];
}

static void accumulate(direction *sum, direction more) {
    for (int axis = 0; axis < 3; axis++)
        sum->v[axis] += more.v[axis];
}

static bool within(direction a, direction b, double cosine) {
    return dot(a, b) > cosine * sqrt(dot(a, a)) * sqrt(dot(b, b));
}

/* Twice the area in length. */
static direction face_direction(const lod_mesh *mesh, uint32_t triangle) {
    const uint32_t *t = mesh->indices + 3 * (size_t)triangle;
    const float *a = mesh->vertices[t[0]].position, *b = mesh->vertices[t[1]].position,
                *c = mesh->vertices[t[2]].position;
    direction n;
    for (int axis = 0; axis < 3; axis++) {
        int u = (axis + 1) % 3, v = (axis + 2) % 3;
        n.v[axis] = ((double)b[u] - a[u]) * ((double)c[v] - a[v]) - ((double)b[v] - a[v]) * ((double)c[u] - a[u]);
    }
    return n;
}

static bool lacks_normal(const lod_vertex *vertex) {
    return vertex->normal[0] == 0 && vertex->normal[1] == 0 && vertex->normal[2] == 0;
}

static void fill(lod_vertex *vertex, direction sum) {
    if (!lacks_normal(vertex))
        return;
    double length = sqrt(dot(sum, sum));
    for (int axis = 0; axis < 3; axis++)
        vertex->normal[axis] = (float)(length > 0 ? sum.v[axis] / length : axis == 1);
}

/* Sets `done` unless the mesh is boxy. */
static lod_status try_smooth(lod_mesh *mesh, const uint32_t *points, bool *done) {
    direction *sums = calloc(mesh->vertex_count, sizeof *sums);
    if (!sums)
        return LOD_NO_MEMORY;
    for (uint32_t t = 0; t < mesh->index_count / 3; t++) {
        direction face = face_direction(mesh, t);
        for (uint32_t k = 0; k < 3; k++)
            accumulate(&sums[points[mesh->indices[3 * t + k]]], face);
    }
    double total = 0, leaning = 0;
    for (uint32_t t = 0; t < mesh->index_count / 3; t++) {
        direction face = face_direction(mesh, t);
        double area = sqrt(dot(face, face));
        for (uint32_t k = 0; k < 3; k++) {
            total += area;
            leaning += within(face, sums[points[mesh->indices[3 * t + k]]], CREASE_COSINE) ? 0 : area;
        }
    }
    *done = leaning <= BOXY_SHARE * total;
    for (uint32_t v = 0; *done && v < mesh->vertex_count; v++)
        fill(&mesh->vertices[v], sums[points[v]]);
    free(sums);
    return LOD_OK;
}

static int compare_spokes(const void *a, const void *b) {
    const spoke *x = a, *y = b;
    if (x->far_point != y->far_point)
        return x->far_point < y->far_point ? -1 : 1;
    return (x->wedge > y->wedge) - (x->wedge < y->wedge);
}

static bool is_soft(const creaser *c, const wedge *a, const wedge *b) {
    const uint32_t *smoothing = c->def->smoothing;
    if (!smoothing)
        return within(a->face, b->face, CREASE_COSINE);
    return smoothing[a->corner / 3] == smoothing[b->corner / 3] &&
           (smoothing[a->corner / 3] || within(a->face, b->face, FLAT_COSINE));
}

/* Joins the wedges that soft edges lie between. One with no area has no direction, and joins any other. */
static void group_wedges(creaser *c, uint32_t count) {
    wedge *wedges = c->wedges.items;
    spoke *spokes = c->spokes.items;
    uint32_t *parents = c->parents.items, spoke_count = 0, sound = 0;
    for (uint32_t w = 0; w < count; w++) {
        uint32_t corner = wedges[w].corner;
        parents[w] = w;
        for (uint32_t k = 1; k < 3 && dot(wedges[w].face, wedges[w].face) > 0; k++) {
            spokes[spoke_count++] =
                (spoke){c->def->points[c->mesh->indices[corner - corner % 3 + (corner + k) % 3]], w};
            sound = w;
        }
    }
    qsort(spokes, spoke_count, sizeof *spokes, compare_spokes);
    for (uint32_t i = 1; i < spoke_count; i++)
        if (spokes[i].far_point == spokes[i - 1].far_point &&
            is_soft(c, &wedges[spokes[i].wedge], &wedges[spokes[i - 1].wedge]))
            lod_union_find_join(parents, spokes[i].wedge, spokes[i - 1].wedge);
    for (uint32_t w = 0; w < count; w++)
        if (!(dot(wedges[w].face, wedges[w].face) > 0))
            lod_union_find_join(parents, w, sound);
}

static bool crease_point(creaser *c, const uint32_t *corners, uint32_t count) {
    if (!LIST_RESERVE(c->wedges, count) || !LIST_RESERVE(c->spokes, 2 * (size_t)count) ||
        !LIST_RESERVE(c->parents, count) || !LIST_RESERVE(c->vertices, count))
        return false;
    wedge *wedges = c->wedges.items;
    for (uint32_t w = 0; w < count; w++)
        wedges[w] = (wedge){.face = face_direction(c->mesh, corners[w] / 3),
                            .corner = corners[w],
                            .vertex = c->mesh->indices[corners[w]]};
    group_wedges(c, count);
    for (uint32_t w = 0; w < count; w++)
        accumulate(&wedges[lod_union_find_root(c->parents.items, w)].sum, wedges[w].face);
    for (uint32_t w = 0; w < count; w++) {
        wedge *root = &wedges[lod_union_find_root(c->parents.items, w)];
        if (root->made && wedges[root->made - 1].vertex == wedges[w].vertex) {
            c->indices[corners[w]] = c->indices[corners[root->made - 1]];
            continue;
        }
        root->made = w + 1;
        c->indices[corners[w]] = (uint32_t)c->vertices.count;
        c->vertices.items[c->vertices.count] = c->mesh->vertices[wedges[w].vertex];
        fill(&c->vertices.items[c->vertices.count++], root->sum);
    }
    return true;
}

static lod_status crease(lod_mesh *mesh, const normals_def *def) {
    creaser c = {.mesh = mesh, .def = def, .indices = calloc(mesh->index_count, sizeof(uint32_t))};
    uint32_t *corners = calloc(mesh->index_count, sizeof *corners); /* Sorted by point. */
    uint32_t *starts = calloc(mesh->vertex_count + (size_t)2, sizeof *starts);
    bool ok = c.indices && corners && starts;
    if (ok) {
        for (uint32_t i = 0; i < mesh->index_count; i++)
            starts[def->points[mesh->indices[i]] + 2]++;
        for (uint32_t v = 0; v < mesh->vertex_count; v++)
            starts[v + 2] += starts[v + 1];
        for (uint32_t i = 0; i < mesh->index_count; i++)
            corners[starts[def->points[mesh->indices[i]] + 1]++] = i;
    }
    for (uint32_t v = 0; ok && v < mesh->vertex_count; v++)
        ok = starts[v + 1] == starts[v] || crease_point(&c, corners + starts[v], starts[v + 1] - starts[v]);
    lod_mesh creased = {c.vertices.items, c.indices, (uint32_t)c.vertices.count, mesh->index_count};
    lod_mesh_destroy(NULL, ok ? mesh : &creased);
    if (ok)
        *mesh = creased;
    free(c.wedges.items);
    free(c.spokes.items);
    free(c.parents.items);
    free(corners);
    free(starts);
    return ok ? LOD_OK : LOD_NO_MEMORY;
}

lod_status mesh_fill_normals(lod_mesh *mesh, const normals_def *def) {
    bool done = true;
    for (uint32_t v = 0; done && v < mesh->vertex_count; v++)
        done = !lacks_normal(&mesh->vertices[v]);
    lod_status status = done || def->faceted || def->smoothing ? LOD_OK : try_smooth(mesh, def->points, &done);
    return done || status != LOD_OK ? status : crease(mesh, def);
}
