#include "qem/refit.h"

#include <string.h>

#include "mesh/surface.h"
#include "mesh/topology.h"

#define SAMPLES_A_TRIANGLE 8.0 /* Of the simplified mesh. */
#define LARGE_TRIANGLE 5.0     /* A source triangle that is owed this many samples gets three, and any other one. */
#define OVERHANG 0.3           /* In barycentric weights: a sample further beyond a seam or a ridge is left out. */
#define FACING_COSINE 0.4      /* So is one whose triangle faces away. */
#define SLIDE_STIFFNESS 0.1    /* Of a point's weight. It holds a point on flat ground from sliding. */
#define LINE_STIFFNESS 8.0     /* The same across a seam or a border, which the samples say nothing about. */
#define DAMPING 0.02           /* Of a vertex's weight. It holds one that has few samples. */
#define TURN_COSINE 0.7        /* No triangle turns further. */
#define ROUNDING 1e-5          /* Smaller changes, of an edge's length or of 1, are not made. */
#define LONGEST_MOVE 1.2       /* In root mean square heights of the samples round a point. */
#define SURE_COSINE 0.85       /* A sample whose triangle leans further from the one that it found tries other ways. */

enum {
    SWEEPS = 5,
    /* An attribute vector: the normal, the colour and both sets of UVs. */
    COLOR_AT = 3,
    UV_AT = 7,
    CHANNELS = 12
};

/* Each sweep removes 40% or more of the residual, since a mass matrix is between 1/4 and 1 of its lumped form. */
#define RELAXATION 1.5f

/* Sums over the samples on a triangle, by area. */
typedef struct moments {
    float mass[3][3]; /* Of the products of two corners' weights. */
    float heights[3]; /* Of each corner's weight times the height. */
    float area, height2;
} moments;

typedef struct fitter {
    const lod_refit_def *def;
    lod_mesh *mesh;
    lod_surface surface;
    uint32_t channels; /* In use: only the normal's in a mesh of one colour without UVs. */
    double unit;       /* One over the mean area, which keeps the sums within a float's range. */
    uint32_t *starts;  /* For each vertex, a triangle of it. */
    float *densities;  /* For each vertex, samples for each unit of doubled area around it. */
    uint8_t *holds;    /* For each point. */
    moments *moments;
    float *values, *residuals; /* `channels` for each vertex. The second are summed by weight. */
    float low[CHANNELS], high[CHANNELS];
} fitter;

static inline void get_attributes(const lod_vertex *v, uint32_t channels, float *values) {
    memcpy(values, v->normal, sizeof v->normal);
    if (channels < CHANNELS)
        return;
    for (int i = 0; i < 4; i++)
        values[COLOR_AT + i] = (float)v->color[i] * (1.0f / 255);
    memcpy(values + UV_AT, v->uv, sizeof v->uv);
    memcpy(values + UV_AT + 2, v->uv1, sizeof v->uv1);
}

static void set_attributes(const float *values, uint32_t channels, lod_vertex *v) {
    if (vec_distance2(vec_load(values), vec_load(v->normal)) > ROUNDING * ROUNDING)
        vec_store(vec_normalize(vec_load(values), vec_load(v->normal)), v->normal);
    for (int i = 0; channels == CHANNELS && i < 4; i++) {
        float *uv = i < 2 ? &v->uv[i] : &v->uv1[i - 2];
        v->color[i] = (uint8_t)(255 * values[COLOR_AT + i] + 0.5f);
        *uv = fabsf(values[UV_AT + i] - *uv) > ROUNDING ? values[UV_AT + i] : *uv;
    }
}

typedef struct source_triangle {
    const lod_vertex *corners[3];
    float values[3][CHANNELS];
    const uint32_t *indices;
    const float *normal;
} source_triangle;

/* A walk from the wrong side of a tip or a thin part can end over a far triangle. Returns LOD_NONE if none will do. */
static inline uint32_t find_foot(const fitter *f, const source_triangle *from, const float position[3],
                                 lod_projection *best) {
    uint32_t found = LOD_NONE;
    float least = INFINITY;
    for (uint32_t i = 0, tried = LOD_NONE; i < 3; i++) {
        uint32_t heir = f->def->heirs[from->indices[i]];
        if (heir == LOD_NONE || heir == tried)
            continue;
        tried = heir;
        uint32_t at = f->starts[heir];
        lod_projection foot;
        bool inside = lod_surface_walk(&f->surface, position, LOD_AT_SEAMS, &at, &foot);
        float cosine = lod_dot3(from->normal, f->surface.faces[at].normal);
        if (fabsf(foot.height) >= least || cosine < FACING_COSINE || !lod_is_inside(&foot, (float)OVERHANG))
            continue;
        least = fabsf(foot.height);
        *best = foot;
        found = at;
        if (inside && cosine > SURE_COSINE)
            break;
    }
    return found;
}

static inline void add_sample(fitter *f, source_triangle *from, const float at[3], float area, uint32_t channels) {
    float position[3], residual[CHANNELS];
    for (int i = 0; i < 3; i++)
        position[i] = at[0] * from->corners[0]->position[i] + at[1] * from->corners[1]->position[i] +
                      at[2] * from->corners[2]->position[i];
    lod_projection foot = {0};
    uint32_t under = find_foot(f, from, position, &foot);
    if (under == LOD_NONE)
        return;
    const uint32_t *own = &f->mesh->indices[3 * (size_t)under];
    const float *w = foot.weights;
    float drawn[CHANNELS];
    for (uint32_t i = 0; i < channels; i++) {
        residual[i] = at[0] * from->values[0][i] + at[1] * from->values[1][i] + at[2] * from->values[2][i];
        drawn[i] = w[0] * f->values[(size_t)own[0] * channels + i] + w[1] * f->values[(size_t)own[1] * channels + i] +
                   w[2] * f->values[(size_t)own[2] * channels + i];
    }
    /* A shader normalises the normal, so only its direction is off. */
    float length2 = lod_dot3(drawn, drawn), along = lod_dot3(drawn, residual), scale = sqrtf(length2);
    along = along / (scale + 1e-9f);
    for (uint32_t i = 0; i < channels; i++)
        residual[i] = i < COLOR_AT ? scale * residual[i] - along * drawn[i] : residual[i] - drawn[i];
    moments *sums = &f->moments[under];
    for (int a = 0; a < 3; a++) {
        for (int b = 0; b < 3; b++)
            sums->mass[a][b] += area * w[a] * w[b];
        sums->heights[a] += area * w[a] * foot.height;
        for (uint32_t i = 0; i < channels; i++)
            f->residuals[(size_t)own[a] * channels + i] += area * w[a] * residual[i];
    }
    sums->area += area;
    sums->height2 += area * foot.height * foot.height;
}

/* A triangle that is owed less than a sample gets one in its turn. */
static inline void add_samples_with(fitter *f, uint32_t channels) {
    const lod_mesh *source = f->def->source;
    float owed = 0.5f;
    for (uint32_t t = 0; t < lod_mesh_triangles(source); t++) {
        const uint32_t *own = &source->indices[3 * (size_t)t], heir = f->def->heirs[own[0]];
        float wanted = heir == LOD_NONE ? 0 : f->def->facets[t].area * f->densities[heir];
        owed += wanted < 1 ? wanted : 0;
        if (wanted < 1 && owed < 1)
            continue;
        owed -= wanted < 1 ? 1 : 0;
        source_triangle from;
        from.indices = own;
        from.normal = f->def->facets[t].normal;
        for (int i = 0; i < 3; i++) {
            from.corners[i] = &source->vertices[own[i]];
            get_attributes(from.corners[i], channels, from.values[i]);
        }
        float area = (float)(f->unit * f->def->facets[t].area);
        static const float middle[3] = {1.0f / 3, 1.0f / 3, 1.0f / 3},
                           thirds[5] = {2.0f / 3, 1.0f / 6, 1.0f / 6, 2.0f / 3, 1.0f / 6};
        if (wanted < LARGE_TRIANGLE)
            add_sample(f, &from, middle, wanted < 1 ? area / wanted : area, channels);
        for (int i = 0; wanted >= LARGE_TRIANGLE && i < 3; i++)
            add_sample(f, &from, thirds + i, area / 3, channels);
    }
}

LOD_VECTORISED static void add_samples(fitter *f) {
    memset(f->moments, 0, lod_mesh_triangles(f->mesh) * sizeof *f->moments);
    memset(f->residuals, 0, (size_t)f->mesh->vertex_count * f->channels * sizeof *f->residuals);
    for (uint32_t v = 0; v < f->mesh->vertex_count; v++)
        get_attributes(&f->mesh->vertices[v], f->channels, &f->values[(size_t)v * f->channels]);
    if (f->channels == CHANNELS)
        add_samples_with(f, CHANNELS);
    else
        add_samples_with(f, COLOR_AT);
}

static float lumped(const moments *sums, int corner) {
    return fabsf(sums->mass[corner][0]) + fabsf(sums->mass[corner][1]) + fabsf(sums->mass[corner][2]);
}

LOD_VECTORISED static void fit_attributes(fitter *f, lod_pool *pool) {
    const uint32_t count = f->mesh->vertex_count, channels = f->channels, *indices = f->mesh->indices;
    float *weights = lod_pool_take(pool, count, sizeof *weights),
          *steps = lod_pool_take(pool, count, channels * sizeof *steps);
    if (pool->failed)
        return;
    for (uint32_t corner = 0; corner < f->mesh->index_count; corner++)
        weights[indices[corner]] += lumped(&f->moments[corner / 3], (int)(corner % 3));
    for (int sweep = 0; sweep < SWEEPS; sweep++) {
        for (size_t v = 0; v < count; v++) {
            bool moves = weights[v] > 0 && !(f->holds[f->surface.points[v]] & LOD_HOLD_ATTRIBUTES);
            float rate = moves ? (sweep ? RELAXATION : 1) / weights[v] : 0;
            for (size_t i = v * channels; i < (v + 1) * channels; i++) {
                steps[i] = rate * f->residuals[i];
                f->values[i] += steps[i];
                f->residuals[i] -= (float)DAMPING * weights[v] * steps[i];
            }
        }
        for (size_t t = 0; sweep + 1 < SWEEPS && t < lod_mesh_triangles(f->mesh); t++) {
            const float *a = &steps[(size_t)indices[3 * t] * channels],
                        *b = &steps[(size_t)indices[3 * t + 1] * channels],
                        *c = &steps[(size_t)indices[3 * t + 2] * channels];
            for (size_t corner = 0; corner < 3; corner++) {
                const float *row = f->moments[t].mass[corner];
                float *residual = &f->residuals[(size_t)indices[3 * t + corner] * channels];
                for (uint32_t i = 0; i < channels; i++)
                    residual[i] -= row[0] * a[i] + row[1] * b[i] + row[2] * c[i];
            }
        }
    }
    for (size_t v = 0; v < count; v++) {
        float *values = &f->values[v * channels];
        for (uint32_t i = COLOR_AT; i < channels; i++)
            values[i] = (float)clamp(values[i], f->low[i], f->high[i]);
        set_attributes(values, channels, &f->mesh->vertices[v]);
    }
}

typedef struct point_fit {
    vec rows[3]; /* Its lumped stiffness, and then that's inverse. */
    vec residual, step, move;
    double area, height2; /* Of its triangles' samples. */
} point_fit;

static void add_stiffness(point_fit *p, vec direction, double weight) {
    p->rows[0] = vec_add(p->rows[0], vec_scale(direction, weight * direction.x));
    p->rows[1] = vec_add(p->rows[1], vec_scale(direction, weight * direction.y));
    p->rows[2] = vec_add(p->rows[2], vec_scale(direction, weight * direction.z));
}

static void invert_stiffness(point_fit *p, vec axis, bool held) {
    double spring = SLIDE_STIFFNESS * p->area / 3;
    const vec x = vec_add(p->rows[0], (vec){spring, 0, 0}), y = vec_add(p->rows[1], (vec){0, spring, 0}),
              z = vec_add(p->rows[2], (vec){0, 0, spring});
    double along = vec_dot(axis, (vec){vec_dot(x, axis), vec_dot(y, axis), vec_dot(z, axis)});
    if (along > 0 && !held) {
        p->rows[0] = vec_scale(axis, axis.x / along);
        p->rows[1] = vec_scale(axis, axis.y / along);
        p->rows[2] = vec_scale(axis, axis.z / along);
        return;
    }
    double determinant = vec_dot(x, vec_cross(y, z)), scale = !held && determinant > 0 ? 1 / determinant : 0;
    p->rows[0] = vec_scale(vec_cross(y, z), scale);
    p->rows[1] = vec_scale(vec_cross(z, x), scale);
    p->rows[2] = vec_scale(vec_cross(x, y), scale);
}

static point_fit *fit_at(const fitter *f, point_fit *points, size_t corner) {
    return &points[f->surface.points[f->mesh->indices[corner]]];
}

/* The moves that bring the triangles' planes closest to their samples. */
static void find_moves(const fitter *f, point_fit *points) {
    for (size_t corner = 0; corner < f->mesh->index_count; corner++) {
        point_fit *p = fit_at(f, points, corner);
        const moments *sums = &f->moments[corner / 3];
        const lod_face *face = &f->surface.faces[corner / 3];
        const vec normal = vec_load(face->normal);
        const double weight = lumped(sums, (int)(corner % 3));
        p->area += sums->area;
        p->height2 += sums->height2;
        add_stiffness(p, normal, weight);
        for (uint32_t turn = 1; turn <= 2; turn++) {
            uint32_t edge = lod_corner_turn((uint32_t)corner, turn) % 3;
            if (face->neighbours[edge] != LOD_NONE && !(face->barriers >> edge & LOD_AT_CHARTS))
                continue;
            vec ends[3];
            lod_mesh_corners(f->mesh, (uint32_t)corner / 3, ends);
            add_stiffness(
                p, vec_normalize(vec_cross(vec_sub(ends[(edge + 1) % 3], ends[(edge + 2) % 3]), normal), (vec){0}),
                LINE_STIFFNESS * weight);
        }
        p->residual = vec_add(p->residual, vec_scale(normal, sums->heights[corner % 3]));
    }
    for (uint32_t v = 0; v < f->mesh->vertex_count; v++)
        invert_stiffness(&points[v], f->def->border->up, f->holds[v] & LOD_HOLD_POSITION);
    for (int sweep = 0; sweep < SWEEPS; sweep++) {
        for (point_fit *p = points; p < points + f->mesh->vertex_count; p++) {
            p->step = vec_scale((vec){vec_dot(p->rows[0], p->residual), vec_dot(p->rows[1], p->residual),
                                      vec_dot(p->rows[2], p->residual)},
                                sweep ? RELAXATION : 1);
            p->move = vec_add(p->move, p->step);
        }
        for (size_t t = 0; sweep + 1 < SWEEPS && t < lod_mesh_triangles(f->mesh); t++) {
            point_fit *own[3] = {fit_at(f, points, 3 * t), fit_at(f, points, 3 * t + 1), fit_at(f, points, 3 * t + 2)};
            const vec normal = vec_load(f->surface.faces[t].normal),
                      rises = {vec_dot(normal, own[0]->step), vec_dot(normal, own[1]->step),
                               vec_dot(normal, own[2]->step)};
            for (int i = 0; i < 3; i++)
                own[i]->residual =
                    vec_sub(own[i]->residual, vec_scale(normal, vec_dot(vec_load(f->moments[t].mass[i]), rises)));
        }
    }
}

/* Takes back the moves of each triangle that they would turn too far. Returns whether there was one. */
static bool undo_folds(const fitter *f, point_fit *points) {
    bool any = false;
    for (uint32_t t = 0; t < lod_mesh_triangles(f->mesh); t++) {
        vec corner[3];
        lod_mesh_corners(f->mesh, t, corner);
        double moved2 = 0;
        for (size_t i = 0; i < 3; i++) {
            vec move = fit_at(f, points, 3 * (size_t)t + i)->move;
            corner[i] = vec_add(corner[i], move);
            moved2 += vec_dot(move, move);
        }
        vec normal = triangle_normal(corner);
        if (moved2 == 0 || vec_dot(normal, vec_load(f->surface.faces[t].normal)) > TURN_COSINE * vec_length(normal))
            continue;
        for (size_t i = 0; i < 3; i++)
            fit_at(f, points, 3 * (size_t)t + i)->move = (vec){0};
        any = true;
    }
    return any;
}

LOD_VECTORISED static void fit_positions(fitter *f, lod_pool *pool) {
    enum {
        MAX_ROUNDS = 16
    };
    point_fit *points = lod_pool_take(pool, f->mesh->vertex_count, sizeof *points);
    if (!points)
        return;
    find_moves(f, points);
    for (point_fit *p = points; p < points + f->mesh->vertex_count; p++) {
        double length2 = vec_dot(p->move, p->move),
               longest2 = LONGEST_MOVE * LONGEST_MOVE * p->height2 / (p->area + 1e-30);
        p->move = lesser(length2, longest2) * f->unit > ROUNDING * ROUNDING
                      ? vec_scale(p->move, sqrt(lesser(longest2 / length2, 1)))
                      : (vec){0};
    }
    for (int round = 0; undo_folds(f, points); round++)
        if (round == MAX_ROUNDS)
            return;
    for (uint32_t v = 0; v < f->mesh->vertex_count; v++)
        vec_store(vec_add(vec_load(f->mesh->vertices[v].position), points[f->surface.points[v]].move),
                  f->mesh->vertices[v].position);
}

/* No colour or UV may leave the range that the mesh has. */
static void find_ranges(fitter *f) {
    get_attributes(f->mesh->vertices, CHANNELS, f->low);
    get_attributes(f->mesh->vertices, CHANNELS, f->high);
    for (uint32_t v = 1; v < f->mesh->vertex_count; v++) {
        float values[CHANNELS] = {0};
        get_attributes(&f->mesh->vertices[v], CHANNELS, values);
        for (uint32_t i = COLOR_AT; i < CHANNELS; i++) {
            f->low[i] = values[i] < f->low[i] ? values[i] : f->low[i];
            f->high[i] = values[i] > f->high[i] ? values[i] : f->high[i];
        }
    }
    f->channels = COLOR_AT;
    for (uint32_t i = COLOR_AT; i < CHANNELS; i++)
        f->channels = f->low[i] < f->high[i] ? CHANNELS : f->channels;
}

static void find_densities(fitter *f) {
    const lod_mesh *mesh = f->mesh;
    double total = 1e-300;
    for (uint32_t t = 0; t < lod_mesh_triangles(mesh); t++) {
        double area = vec_length(lod_mesh_normal(mesh, t));
        total += area;
        for (const uint32_t *v = &mesh->indices[3 * (size_t)t]; v < &mesh->indices[3 * (size_t)t + 3]; v++) {
            f->densities[*v] += (float)area;
            f->starts[*v]++;
        }
    }
    f->unit = lod_mesh_triangles(mesh) / total;
    for (uint32_t v = 0; v < mesh->vertex_count; v++) {
        f->densities[v] = (float)lesser(SAMPLES_A_TRIANGLE * f->starts[v] / f->densities[v], 1e37);
    }
    for (uint32_t corner = 0; corner < mesh->index_count; corner++)
        f->starts[mesh->indices[corner]] = corner / 3;
}

/* The simplifier has left no fin along a kept border, so the points next to it stay too. */
static void find_holds(fitter *f) {
    const lod_mesh *mesh = f->mesh;
    const uint32_t *points = f->surface.points;
    for (uint32_t v = 0; f->def->holds && v < mesh->vertex_count; v++)
        f->holds[points[v]] |= f->def->holds[v];
    for (uint32_t corner = 0; f->def->border->points.slots && corner < mesh->index_count; corner++) {
        if (!lod_border_has(f->def->border, mesh->vertices[mesh->indices[corner]].position))
            continue;
        f->holds[points[mesh->indices[corner]]] |= LOD_HOLD_ATTRIBUTES;
        for (uint32_t turn = 0; turn < 3; turn++)
            f->holds[points[mesh->indices[lod_corner_turn(corner, turn)]]] |= LOD_HOLD_POSITION;
    }
}

lod_facet *lod_facets_create(lod_pool *pool, const lod_mesh *mesh) {
    lod_facet *facets = lod_pool_take(pool, lod_mesh_triangles(mesh), sizeof *facets);
    for (uint32_t t = 0; facets && t < lod_mesh_triangles(mesh); t++) {
        vec normal = lod_mesh_normal(mesh, t);
        vec_store(vec_normalize(normal, (vec){0}), facets[t].normal);
        facets[t].area = (float)vec_length(normal);
    }
    return facets;
}

lod_status lod_refit(const lod_allocator *allocator, const lod_refit_def *def, lod_mesh *mesh) {
    assert(mesh->index_count > 0);
    lod_pool pool = lod_pool_create(allocator);
    fitter f = {.def = def, .mesh = mesh};
    find_ranges(&f);
    f.starts = lod_pool_take(&pool, mesh->vertex_count, sizeof *f.starts);
    f.densities = lod_pool_take(&pool, mesh->vertex_count, sizeof *f.densities);
    f.holds = lod_pool_take(&pool, mesh->vertex_count, sizeof *f.holds);
    f.moments = lod_pool_take(&pool, lod_mesh_triangles(mesh), sizeof *f.moments);
    f.values = lod_pool_take(&pool, mesh->vertex_count, f.channels * sizeof *f.values);
    f.residuals = lod_pool_take(&pool, mesh->vertex_count, f.channels * sizeof *f.residuals);
    if (lod_surface_connect(&pool, mesh, &f.surface) != LOD_OK)
        return lod_pool_finish(&pool, LOD_NO_MEMORY);
    find_densities(&f);
    find_holds(&f);
    add_samples(&f);
    fit_attributes(&f, &pool);
    fit_positions(&f, &pool);
    return lod_pool_finish(&pool, LOD_OK);
}
