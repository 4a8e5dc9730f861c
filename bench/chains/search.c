#include "chains/search.h"

#include "mesh/mesh.h"
#include "platform/machine.h"
#include "stage/method_spec.h"

#define BOUND_STEP 1.08      /* Between the errors at which levels are offered. */
#define LEAST_TIGHTENING 0.4 /* A candidate whose errors would have to grow by more than 1 over this has lost. */
#define LEAST_GAIN 0.98      /* A later candidate must have under this share of the triangles: less is noise. */

/* The first sets the quality, and the last is the bake. */
static const char *const methods[] = {"dlod",
                                      "dlod:normal-weight=0.15",
                                      "dlod:normal-weight=1",
                                      "dlod:preserve-area=off",
                                      "dlod:source=meshopt",
                                      "dlod:bake=normals"};
_Static_assert(COUNT_OF(methods) <= SEARCH_MAX_CANDIDATES, "each has its figures");

typedef struct searcher {
    const search_def *def;
    lod_sphere frame;
    exhibit full;
    tradeoff_reference reference;
    double flip; /* The quality asked. */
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

/* A level that loses nothing still gets an error, so that it has a place to take over. */
static void choose_levels(const searcher *s, found_chain *c) {
    const viewing *v = &s->def->table->viewing;
    const gap_range gaps = tradeoff_range(v);
    const double least = s->frame.radius * gaps.nearest / viewing_gap(v, 1),
                 step = greater(BOUND_STEP, pow(gaps.furthest / gaps.nearest, 1.0 / (MAX_OFFERED_LEVELS - 2)));
    found_level all[MAX_OFFERED_LEVELS] = {level_within(c, 0)};
    offered_level offered[MAX_OFFERED_LEVELS] = {{all->triangles, 0}};
    uint32_t count = 1, chosen[CHAIN_MAX_LEVELS];
    for (uint32_t i = 0; i + 1 < MAX_OFFERED_LEVELS && pow(step, i) <= gaps.furthest / gaps.nearest; i++) {
        all[count] = level_within(c, least * pow(step, i));
        all[count].error = greater(all[count].error, least / 4);
        offered[count] = (offered_level){all[count].triangles, all[count].error / s->frame.radius};
        count += all[count].triangles < all[count - 1].triangles;
    }
    c->level_count = levels_choose(v, offered, count, chosen);
    for (uint32_t i = 0; i < c->level_count; i++)
        c->levels[i] = all[chosen[i]];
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

static bool show_level(const searcher *s, const found_chain *c, uint32_t level, exhibit *e, problem *p) {
    lod_geometry geometry;
    for (uint32_t m = 0; m < c->members.count; m++) {
        for (uint32_t part = 0; found_chain_mesh(c, level, m, part, &geometry, &(uint32_t){0}); part++) {
            const exhibit_part own = part_of(&c->members.items[m], geometry);
            if (!exhibit_add(s->def->table, &own, s->frame, e, p))
                return false;
        }
    }
    return true;
}

/* A chain with too much FLIP has its errors raised until it has no more. Its point then has the pixel error at which
 * its own would have done that. */
static bool judge(searcher *s, found_chain *c, tradeoff_point *point, problem *p) {
    const double asked = s->def->table->viewing.pixel_error;
    exhibit exhibits[CHAIN_MAX_LEVELS] = {0};
    judged_chain judged = {.count = c->level_count};
    bool ok = true;
    for (uint32_t i = 0; ok && i < c->level_count; i++) {
        judged.levels[i] =
            (judged_level){i ? &exhibits[i] : NULL, c->levels[i].triangles, c->levels[i].error / s->frame.radius, {0}};
        ok = i == 0 || show_level(s, c, i, &exhibits[i], p);
    }
    ok = ok &&
         tradeoff_match(&s->reference, &judged, s->flip, (range){LEAST_TIGHTENING * asked, asked, false}, point, p);
    for (uint32_t i = 0; i < c->level_count; i++) {
        c->levels[i].error *= ok ? asked / point->pixel_error : 1;
        exhibit_destroy(s->def->table, &exhibits[i]);
    }
    return ok;
}

static bool try_method(searcher *s, const char *method, member_list members, found_chain *best, problem *p) {
    found_chain own = {.method = method, .members = members};
    tradeoff_point point = {0};
    bool ok = interrupt_check(s->def->interrupt, p) && build_levels(&own, p);
    if (ok)
        choose_levels(s, &own);
    ok = ok && judge(s, &own, &point, p);
    s->flip = best->build ? s->flip : point.flip;
    double fewest = INFINITY;
    for (uint32_t i = 0; i < best->candidate_count; i++)
        fewest = best->candidates[i].method == best->method ? best->candidates[i].point.triangles : fewest;
    best->candidates[best->candidate_count++] = (candidate_figures){method, point, own.level_count};
    if (ok && point.flip <= s->flip && point.triangles < LEAST_GAIN * fewest) {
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
                  .flip = INFINITY};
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
