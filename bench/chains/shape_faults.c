/* The faults of a level's shape: its place and size, how it moves, and its holes. */
#include "chains/faults.h"

#include "chains/holes.h"
#include "mesh/mesh.h"

#define LEAST_DISTANCE 0.01 /* Radii. A level that is nearer than this is in its place. */
#define BETTER_FIT 0.5
#define POSED_GROWTH 3.0
#define LEAST_POSED_DISTANCE 0.03
#define MANY_STRAYS 0.15
#define HOLE_PIXELS 24.0 /* Across a hole, in its picture. */
enum {
    CLIPS = 16,
    MOMENTS = 7,
    PAIRS = 256
};

/* Of a copy of the level that is scaled about its centre and moved to the full mesh's. */
static bool distance_if_fitted(const fault_site *site, double scale, double *distance) {
    const examined_chain *c = site->chain;
    const vec from = vec_load(lod_mesh_bounds(&c->at_rest[site->level]).center),
              to = vec_load(lod_mesh_bounds(c->at_rest).center);
    lod_mesh fitted;
    float found = INFINITY;
    lod_status status = lod_mesh_copy(NULL, &c->at_rest[site->level], &fitted);
    for (lod_vertex *v = fitted.vertices; status == LOD_OK && v < fitted.vertices + fitted.vertex_count; v++)
        vec_store(vec_add(to, vec_scale(vec_sub(vec_load(v->position), from), scale)), v->position);
    status = status == LOD_OK ? lod_model_distance(c->still, &fitted, &found) : status;
    lod_mesh_destroy(NULL, &fitted);
    *distance = found / c->frame.radius;
    return check_lod(status, NULL, site->problem);
}

static double diagonal_of(lod_bounds bounds) {
    return sqrt(vec_distance2(vec_load(bounds.min), vec_load(bounds.max)));
}

/* A coarse level's box differs a little from the full mesh's anyway, so the test is whether undoing that helps. */
bool faults_of_placement(const fault_site *site, const surface_match *surface) {
    const examined_chain *c = site->chain;
    const lod_mesh *level = &c->at_rest[site->level];
    const lod_bounds own = lod_mesh_bounds(level), full = lod_mesh_bounds(c->at_rest);
    const double distance = c->distances_at_rest[site->level], size = diagonal_of(own) / diagonal_of(full),
                 shift = sqrt(vec_distance2(vec_load(own.center), vec_load(full.center))) / c->frame.radius;
    double moved = distance, scaled = distance;
    if (distance < LEAST_DISTANCE || !(size > 0))
        return true;
    if ((shift > distance / 4 && !distance_if_fitted(site, 1, &moved)) ||
        (fabs(size - 1) + shift > distance / 4 && fabs(size - 1) > LEAST_DISTANCE &&
         !distance_if_fitted(site, 1 / size, &scaled)))
        return false;
    if (scaled < BETTER_FIT * distance && scaled < 0.7 * moved)
        return fault_add(site, FAULT_SCALED, "It is %.3g times the size of LOD0.", size);
    if (lesser(moved, scaled) < BETTER_FIT * distance)
        return fault_add(site, FAULT_SHIFTED, "It lies %.3g away from LOD0, which is %.3g%% of the radius.",
                         shift * c->frame.radius * c->source->scale, 100 * shift);
    /* A triangle strays from the surface that it stands for by much less than its own size. */
    const double spacing = sqrt(lod_mesh_area(level) / lod_mesh_triangles(level)) / c->frame.radius;
    return surface->mean_distance < greater(3 * LEAST_DISTANCE, spacing / 2) ||
           fault_add(site, FAULT_SHIFTED,
                     "It does not lie on LOD0: its surface is %.3g%% of the radius away on average. It may be turned.",
                     100 * surface->mean_distance);
}

typedef struct moment {
    const animation_clip *clip;
    double seconds, apart;
    double strays; /* The share of the vertices that have left their neighbours. */
} moment;

static double gap_of(const lod_vertex *pair) {
    return sqrt(vec_distance2(vec_load(pair[0].position), vec_load(pair[1].position)));
}

static uint32_t nearest_full_vertex(const examined_chain *c, const lod_vertex *to) {
    const vec point = vec_load(to->position);
    const uint32_t *corners =
                       &c->at_rest
                            ->indices[3 * full_surface_nearest(&c->surface, point, vec_load(to->normal), to->material)],
                   *best = corners;
    for (const uint32_t *own = corners + 1; own < corners + 3; own++)
        if (vec_distance2(vec_load(c->at_rest->vertices[*own].position), point) <
            vec_distance2(vec_load(c->at_rest->vertices[*best].position), point))
            best = own;
    return *best;
}

/* The one in which some of the level's vertices get furthest from their neighbours on the full mesh. */
static bool find_worst_moment(const examined_chain *c, uint32_t level, moment *worst) {
    const asset *a = &c->source->asset;
    const lod_mesh *own = &c->at_rest[level];
    const double slack = (2 * c->stated_errors[level] + LEAST_POSED_DISTANCE) * c->frame.radius;
    lod_vertex pairs[2 * PAIRS], posed[2 * PAIRS];
    double allowed[PAIRS];
    for (size_t i = 0; i < PAIRS; i++) {
        const size_t vertex = i * own->vertex_count / PAIRS, neighbour = nearest_full_vertex(c, &own->vertices[vertex]);
        pairs[2 * i] = a->levels[level].vertices[vertex];
        pairs[2 * i + 1] = a->levels->vertices[neighbour];
        allowed[i] =
            POSED_GROWTH * gap_of((lod_vertex[]){own->vertices[vertex], c->at_rest->vertices[neighbour]}) + slack;
    }
    const size_t clips = a->rig->set->clips.count;
    for (size_t i = 0; i < (clips < CLIPS ? clips : CLIPS) * MOMENTS; i++) {
        const animation_clip *clip = &a->rig->set->clips.items[clips - 1 - i / MOMENTS];
        moment now = {clip, clip->seconds * (double)(i % MOMENTS) / (MOMENTS - 1), 0, 0};
        if (!rig_pose_mesh(a->rig, clip, now.seconds,
                           &(lod_mesh){.vertices = memcpy(posed, pairs, sizeof pairs), .vertex_count = 2 * PAIRS}))
            return false;
        for (size_t k = 0; k < PAIRS; k++) {
            now.apart += pow(gap_of(&posed[2 * k]), 2);
            now.strays += gap_of(&posed[2 * k]) > allowed[k] ? 1.0 / PAIRS : 0;
        }
        *worst = i == 0 || now.apart > worst->apart ? now : *worst;
    }
    return true;
}

static bool has_morph_targets(const asset *a, uint32_t level) {
    for (uint32_t v = 0; a->rig && v < a->levels[level].vertex_count; v++)
        if (a->rig->bindings.items[a->levels[level].vertices[v].binding].offset_count)
            return true;
    return false;
}

bool faults_of_joints(const fault_site *site) {
    examined_chain *c = site->chain;
    const asset *a = &c->source->asset;
    const double posed = c->distances[site->level], still = c->distances_at_rest[site->level];
    if (posed > greater(still, c->stated_errors[site->level]) * 1.1 && has_morph_targets(a, 0) &&
        !has_morph_targets(a, site->level))
        return fault_add(site, FAULT_JOINTS,
                         "It has none of the morph targets of LOD0, and so is %.2g%% of the radius off.", 100 * posed);
    moment worst = {0};
    if (a->rig && !find_worst_moment(c, site->level, &worst))
        return FAIL_MEMORY(site->problem);
    /* A surface can slide along itself, and its distance does not show that. */
    const bool is_off = posed > greater(POSED_GROWTH * still, 2 * c->stated_errors[site->level]) + LEAST_POSED_DISTANCE;
    if (!is_off && worst.strays < MANY_STRAYS)
        return true;
    exhibit pair[2] = {0};
    lod_sphere frame = c->frame;
    bool ok = true;
    for (uint32_t i = 0; ok && i < 2; i++) {
        lod_mesh mesh;
        ok = (lod_mesh_copy(NULL, &a->levels[i * site->level], &mesh) == LOD_OK &&
              rig_pose_mesh(a->rig, worst.clip, worst.seconds, &mesh)) ||
             FAIL_MEMORY(site->problem);
        if (ok && i == 0)
            memcpy(frame.center, lod_mesh_bounds(&mesh).center, sizeof frame.center);
        ok = ok &&
             exhibit_add(c->table, &(exhibit_part){.geometry.mesh = mesh, .first_material = c->source->first_material},
                         frame, &pair[i], site->problem);
        lod_mesh_destroy(NULL, &mesh);
    }
    fault_site in_pose = *site;
    in_pose.pair = (const exhibit *[]){&pair[0], &pair[1]};
    ok =
        ok &&
        (is_off ? fault_add(
                      &in_pose, FAULT_JOINTS,
                      "It does not move with LOD0: it is %.2g%% of the radius off at rest, and up to %.0f%% in motion.",
                      100 * still, 100 * posed)
                : fault_add(&in_pose, FAULT_JOINTS,
                            "It does not move with LOD0: %.0f%% of its vertices leave their neighbours there.",
                            100 * worst.strays));
    exhibit_destroy(c->table, &pair[0]);
    exhibit_destroy(c->table, &pair[1]);
    return ok;
}

static void note_crossing(void *found, uint32_t triangle, double along, double cosine) {
    (void)triangle;
    (void)cosine;
    double *furthest = found;
    *furthest = greater(*furthest, along);
}

static double distance_to_mesh(const lod_mesh *mesh, vec point) {
    double least2 = INFINITY;
    for (uint32_t t = 0; t < lod_mesh_triangles(mesh); t++) {
        vec corners[3];
        lod_mesh_corners(mesh, t, corners);
        least2 = lesser(least2, triangle_distance2(point, corners));
    }
    return sqrt(least2);
}

/* A hole counts if its middle is clear of the level by more than the error allowed, and the full mesh's outermost
 * surface is there. Pictures would not do: the far side of a two-sided model shows through, and looks much the same. */
bool faults_of_holes(const fault_site *site, const surface_match *surface) {
    examined_chain *c = site->chain;
    const viewing *v = &c->table->viewing;
    const double radius = c->frame.radius, focal = viewing_focal_length(v),
                 least = greater(surface->high_distance, c->switches[site->level] * v->pixel_error / focal);
    hole_list holes;
    if (!holes_find(c->at_rest, &c->at_rest[site->level], 2 * surface->high_distance * radius, &holes, site->problem))
        return false;
    for (const hole *own = holes.largest; own < holes.largest + MAX_HOLES && sqrt(own->area) > least * radius; own++) {
        const double width = sqrt(own->area) / radius;
        double outermost = -INFINITY;
        lod_bvh_cross(&c->surface.bvh, own->center, own->normal, 2 * radius, note_crossing, &outermost);
        if (fabs(outermost) > (width + surface->high_distance) * radius ||
            distance_to_mesh(&c->at_rest[site->level], own->center) <= least * radius)
            continue;
        fault_site at = *site;
        at.view = turntable_view_at(c->table, greater(lesser(site->view.distance, width * focal / HOLE_PIXELS), 2.5), 0,
                                    false);
        at.view.from = own->normal;
        at.view.target = vec_scale(vec_sub(own->center, vec_load(c->frame.center)), 1 / radius);
        return fault_add(&at, FAULT_HOLES, "It has %s hole%s that LOD0 has not, up to %.2g%% of the radius across.",
                         text_count(holes.count).text, holes.count == 1 ? "" : "s",
                         100 * sqrt(holes.largest->area) / radius);
    }
    return true;
}
