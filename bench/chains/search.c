#include "chains/search.h"

#include "error/measure.h"
#include "mesh/mesh.h"
#include "platform/machine.h"
#include "stage/method_spec.h"

#define BOUND_STEP 1.08 /* Between the errors at which levels are offered, */
#define OFFER_STEP 0.9  /* and between their triangles. */
#define PAINT_SLACK                                                                                                    \
    2.0                  /* Where the pictures allow, paint and shading may be off by this many times the pixel error. \
                          */
#define LEAST_FLIP 0.002 /* The quality asked is never finer than this, which no eye tells from none. */
#define LEAST_GAIN 0.98  /* A later candidate must have under this share of the triangles: less is noise. */

/* The first sets the quality, and the last is the bake. The others offer more levels to choose from. meshoptimizer's
 * own chains need two to four times the triangles, and are not tried. */
static const char *const methods[] = {"dlod", "dlod:ratio=0.75:normal-weight=0.15", "dlod:ratio=0.75:normal-weight=1",
                                      "dlod:ratio=0.75:preserve-area=off", "dlod:bake=normals"};
_Static_assert(COUNT_OF(methods) <= SEARCH_MAX_CANDIDATES, "each has its figures");

typedef struct searcher {
    const search_def *def;
    lod_sphere frame;
    exhibit full;
    tradeoff_reference reference;
    tradeoff_point asked; /* The first candidate's, with all its levels. */
    /* Of the candidate in hand: */
    found_level offered[MAX_OFFERED_LEVELS];
    exhibit exhibits[MAX_OFFERED_LEVELS];
    judged_level judged[MAX_OFFERED_LEVELS];
    uint32_t count;
} searcher;

static double scale_of(const chain_member *member) {
    double scale = !member->place_count;
    for (size_t i = 0; i < member->place_count; i++)
        scale = greater(scale, affine_largest_scale(&member->places[i]));
    return scale;
}

static bool pick(const found_chain *c, double bound, uint32_t member, uint32_t part, lod_level *level,
                 uint32_t *index) {
    const double scale = scale_of(&c->members.items[member]);
    lod_level next;
    for (*index = 0;
         bound > 0 && lod_build_level(c->build, member, part, *index + 1, &next) && next.error * scale <= bound;)
        ++*index;
    return lod_build_level(c->build, member, part, *index, level);
}

bool found_chain_mesh(const found_chain *found, uint32_t level, uint32_t member, uint32_t part, lod_geometry *geometry,
                      uint32_t *index) {
    lod_level own;
    const bool exists = pick(found, found->levels[level].bound, member, part, &own, index);
    *geometry = exists ? own.geometry : (lod_geometry){0};
    return exists;
}

static found_level level_within(const found_chain *c, double bound) {
    found_level made = {.bound = bound};
    lod_level own;
    for (uint32_t m = 0; m < c->members.count; m++) {
        const chain_member *member = &c->members.items[m];
        for (uint32_t part = 0; pick(c, bound, m, part, &own, &(uint32_t){0}); part++) {
            made.triangles += greater((double)member->place_count, 1) * lod_mesh_triangles(&own.geometry.mesh);
            made.error = greater(made.error, own.error * scale_of(member));
        }
    }
    return made;
}

static void offer_levels(searcher *s, const found_chain *c) {
    const viewing *v = &s->def->table->viewing;
    const field f = field_create(v);
    const double unit = s->frame.radius / viewing_gap(v, 1), least = unit * f.rings->gap,
                 most = unit * f.rings[f.count - 1].gap * PAINT_SLACK;
    s->offered[0] = level_within(c, 0);
    s->count = 1;
    for (int i = 0; least * pow(BOUND_STEP, i) < most && s->count < MAX_OFFERED_LEVELS; i++) {
        s->offered[s->count] = level_within(c, least * pow(BOUND_STEP, i));
        s->count += s->offered[s->count].triangles < OFFER_STEP * s->offered[s->count - 1].triangles;
    }
}

static bool build_levels(found_chain *c, problem *p) {
    const lod_model **models = calloc(c->members.count, sizeof(lod_model *));
    method_spec *spec = calloc(1, sizeof *spec);
    lod_error error;
    bool ok = ((models && spec) || FAIL_MEMORY(p)) && spec_parse(c->method, 1, spec, p);
    if (ok) {
        for (uint32_t i = 0; i < c->members.count; i++)
            models[i] = c->members.items[i].model;
        spec->def.setup.models = models;
        spec->def.setup.model_count = c->members.count;
        spec->def.setup.parallel = machine_parallel();
        ok = check_lod(lod_build_create(&spec->def, &c->build, &error), &error, p);
    }
    free(models);
    free(spec);
    return ok;
}

static exhibit_part part_of(const chain_member *member, lod_geometry geometry) {
    return (exhibit_part){geometry, lod_model_material(member->model), member->rig, member->places,
                          member->place_count};
}

static bool show_level(const searcher *s, const found_chain *c, double bound, exhibit *e, problem *p) {
    lod_level level;
    for (uint32_t m = 0; m < c->members.count; m++) {
        for (uint32_t part = 0; pick(c, bound, m, part, &level, &(uint32_t){0}); part++) {
            const exhibit_part own = part_of(&c->members.items[m], level.geometry);
            if (!exhibit_add(s->def->table, &own, s->frame, e, p))
                return false;
        }
    }
    return true;
}

typedef struct member_levels {
    const searcher *searcher;
    const found_chain *chain;
    uint32_t member;
} member_levels;

/* All of a member's meshes in an offered level, as one. */
static lod_status join_parts(const void *source, uint32_t offered, const lod_allocator *allocator, lod_mesh *joined) {
    const member_levels *from = source;
    lod_level parts[LOD_MAX_CHAINS];
    uint32_t count = 0, vertices = 0, indices = 0;
    for (; count < LOD_MAX_CHAINS && pick(from->chain, from->searcher->offered[offered].bound, from->member, count,
                                          &parts[count], &(uint32_t){0});
         count++) {
        vertices += parts[count].geometry.mesh.vertex_count;
        indices += parts[count].geometry.mesh.index_count;
    }
    const lod_status status = lod_mesh_create(allocator, vertices, indices, joined);
    for (uint32_t i = count; status == LOD_OK && i-- > 0;) {
        const lod_mesh *own = &parts[i].geometry.mesh;
        vertices -= own->vertex_count;
        indices -= own->index_count;
        memcpy(joined->vertices + vertices, own->vertices, own->vertex_count * sizeof(lod_vertex));
        for (uint32_t k = 0; k < own->index_count; k++)
            joined->indices[indices + k] = vertices + own->indices[k];
    }
    return status;
}

/* Lowers each level's error as far as its shape and PAINT_SLACK allow. */
static bool find_least_errors(searcher *s, const found_chain *c, problem *p) {
    for (uint32_t i = 1; i < s->count; i++)
        s->judged[i].error /= PAINT_SLACK;
    for (uint32_t m = 0; s->count > 1 && m < c->members.count; m++) {
        lod_measurement all[MAX_OFFERED_LEVELS] = {{0}};
        for (uint32_t i = 1; i < s->count; i++)
            all[i].key = i;
        const lod_measurement_set set = {all + 1, s->count - 1, join_parts, &(member_levels){s, c, m}, true};
        if (!check_lod(lod_measure_meshes(&(lod_setup){.parallel = machine_parallel()}, c->members.items[m].model, &set,
                                          &(lod_report){0}),
                       NULL, p))
            return false;
        for (uint32_t i = 1; i < s->count; i++)
            s->judged[i].error =
                greater(s->judged[i].error, all[i].error * scale_of(&c->members.items[m]) / s->frame.radius);
    }
    return true;
}

static bool judge(searcher *s, found_chain *c, tradeoff_point *point, problem *p) {
    offer_levels(s, c);
    const judged_chain offered = {s->judged, s->count};
    bool ok = true;
    for (uint32_t i = 0; ok && i < s->count; i++) {
        s->judged[i] = (judged_level){
            i ? &s->exhibits[i] : NULL, s->offered[i].triangles, s->offered[i].error / s->frame.radius, {0}};
        ok = i == 0 || show_level(s, c, s->offered[i].bound, &s->exhibits[i], p);
    }
    ok = ok && (s->asked.triangles > 0 || tradeoff_measure(&s->reference, offered, &s->asked, p));
    s->asked.flip = greater(s->asked.flip, LEAST_FLIP);
    chosen_levels chosen = {0};
    ok = ok && find_least_errors(s, c, p) && levels_choose(&s->reference, offered, s->asked, &chosen, p);
    for (c->level_count = 0; c->level_count < chosen.count; c->level_count++) {
        c->levels[c->level_count] = s->offered[chosen.levels[c->level_count]];
        c->levels[c->level_count].error = chosen.errors[c->level_count] * s->frame.radius;
    }
    for (uint32_t i = 0; i < s->count; i++)
        exhibit_destroy(s->def->table, &s->exhibits[i]);
    *point = chosen.point;
    return ok;
}

static bool try_method(searcher *s, const char *method, member_list members, found_chain *best, problem *p) {
    found_chain own = {.method = method, .members = members};
    tradeoff_point point = {0};
    const bool ok = interrupt_check(s->def->interrupt, p) && build_levels(&own, p) && judge(s, &own, &point, p);
    double fewest = INFINITY;
    for (uint32_t i = 0; i < best->candidate_count; i++)
        fewest = best->candidates[i].method == best->method ? best->candidates[i].point.triangles : fewest;
    best->candidates[best->candidate_count++] = (candidate_figures){method, point, own.level_count};
    if (ok && point.triangles < LEAST_GAIN * fewest) {
        memcpy(own.candidates, best->candidates, sizeof own.candidates);
        own.candidate_count = best->candidate_count;
        const found_chain loser = *best;
        *best = own;
        own = loser;
    }
    found_chain_destroy(&own);
    return ok;
}

static lod_sphere find_frame(member_list members) {
    if (members.count == 1 && members.items->place_count <= 1) {
        const lod_bounds own = lod_model_bounds(members.items->model);
        lod_sphere frame = {.radius = (float)(own.radius * scale_of(members.items))};
        vec_store(
            affine_point(members.items->place_count ? members.items->places : &AFFINE_IDENTITY, vec_load(own.center)),
            frame.center);
        return frame;
    }
    box all = BOX_EMPTY;
    for (const chain_member *member = members.items; member < members.items + members.count; member++) {
        const lod_bounds own = lod_model_bounds(member->model);
        for (size_t i = 0; i == 0 || i < member->place_count; i++)
            all = box_union(all, affine_box(member->place_count ? &member->places[i] : &AFFINE_IDENTITY,
                                            (box){vec_load(own.min), vec_load(own.max)}));
    }
    lod_sphere frame = {.radius = (float)(box_diagonal(all) / 2)};
    vec_store(vec_middle(all.min, all.max), frame.center);
    return frame;
}

bool chain_search(const search_def *def, found_chain *found, problem *p) {
    assert(def->members.count > 0);
    *found = (found_chain){0};
    searcher s = {.def = def,
                  .frame = find_frame(def->members),
                  .reference = {.table = def->table, .full = &s.full},
                  .asked.pixel_error = def->table->viewing.pixel_error};
    bool ok = true;
    for (const chain_member *member = def->members.items; ok && member < def->members.items + def->members.count;
         member++) {
        const exhibit_part own = part_of(member, (lod_geometry){.mesh = *lod_model_mesh(member->model)});
        ok = exhibit_add(def->table, &own, s.frame, &s.full, p);
    }
    for (size_t i = 0; ok && i + 1 < COUNT_OF(methods); i++)
        ok = try_method(&s, methods[i], def->members, found, p);
    ok = ok &&
         (!def->baked_members.count || try_method(&s, methods[COUNT_OF(methods) - 1], def->baked_members, found, p));
    tradeoff_reference_destroy(&s.reference);
    exhibit_destroy(def->table, &s.full);
    return ok;
}

void found_chain_destroy(found_chain *found) {
    lod_build_destroy(found->build);
    *found = (found_chain){0};
}
