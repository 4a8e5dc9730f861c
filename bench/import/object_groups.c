#include "import/object_groups.h"

#include "base/hash.h"
#include "import/level_assignment.h"

#define SIMILAR_SIZE 1.6
#define LEVEL_SPAN 3.0  /* A level is at least this many times as wide as any of its objects, */
#define LEVEL_WIDTH 2.0 /* and as it is high. */
enum {
    LEVEL_OBJECTS = 8
};

typedef struct member {
    uint32_t object; /* The instance that started it. */
    uint32_t number; /* Of its level of detail. */
    uint32_t instance;
} member;

typedef struct grouper {
    raw_mesh *raw;
    box *run_boxes;
    json_t *starters;  /* Instances that started a chain, by the keys under which its other levels may look for it. */
    uint32_t *started; /* For each instance: that of its chain. */
    bool *has_levels;  /* For each instance that started one. */
} grouper;

/* For the caller to free; NULL without memory. */
static box *find_run_boxes(const raw_mesh *d) {
    box *boxes = calloc(d->runs.count + 1, sizeof *boxes);
    for (size_t run = 0; boxes && run < d->runs.count; run++) {
        boxes[run] = BOX_EMPTY;
        for (size_t i = raw_run_start(d, run); i < d->runs.items[run].end; i++) {
            const double *at = d->vertices.items[d->indices.items[i]].position;
            box_add(&boxes[run], (vec){at[0], at[1], at[2]});
        }
    }
    return boxes;
}

static box instance_box(const box *run_boxes, const raw_instance *instance) {
    box own = BOX_EMPTY;
    for (uint32_t run = instance->runs.first; run < instance->runs.end; run++)
        own = box_union(own, run_boxes[run]);
    return affine_box(&instance->world, own);
}

static const tree_node *node_of(const raw_mesh *d, uint32_t instance) {
    return &d->tree.nodes.items[d->instances.items[instance].node];
}

static int compare_members(const void *a, const void *b) {
    const member *x = a, *y = b;
    if (x->object != y->object)
        return x->object < y->object ? -1 : 1;
    if (x->number != y->number)
        return x->number < y->number ? -1 : 1;
    return (x->instance > y->instance) - (x->instance < y->instance);
}

static uint64_t hash_pivot(const tree_node *node) {
    char place[96];
    snprintf(place, sizeof place, "%.7g %.7g %.7g", node->pivot[0] + 0.0, node->pivot[1] + 0.0, node->pivot[2] + 0.0);
    return hash_bytes(1, place, strlen(place));
}

enum {
    KEY_COUNT = 5
};

/* The levels of one object have one name, and are siblings or share a pivot. A level may hold many such, which differ
 * in their pivots or in the numbers that an editor gave the copies. The first key is for an exact match, and the rest
 * are ever looser. */
static void make_keys(const raw_mesh *d, uint32_t instance, uint64_t keys[KEY_COUNT]) {
    const tree_node *node = node_of(d, instance), *holder = &d->tree.nodes.items[node->holder];
    const char *name = node_tree_text(&d->tree, holder->name), *copy_number = name + name_without_copy_number(name);
    uint32_t copy = d->instances.items[instance].copy;
    uint64_t siblings = hash_word(hash_word(0, holder->parent), copy), family = hash_word(siblings, node->place.family);
    uint64_t pivot = hash_pivot(holder), number = hash_bytes(2, copy_number, strlen(copy_number));
    keys[0] = holder->finest != ASSET_NONE ? hash_word(hash_word(3, holder->finest), copy)
                                           : hash_word(hash_word(family, pivot), number);
    keys[1] = hash_word(family, pivot);
    keys[2] = hash_word(family, number);
    keys[3] = family;
    keys[4] = hash_word(hash_word(hash_word(4, copy), node->place.family), pivot);
}

/* Finer levels must come first. A loose match counts only where the two lie in one place. */
static bool join_chain(grouper *g, uint32_t instance) {
    const raw_mesh *d = g->raw;
    uint64_t keys[KEY_COUNT];
    make_keys(d, instance, keys);
    box own = instance_box(g->run_boxes, &d->instances.items[instance]);
    for (size_t i = 0; i < KEY_COUNT; i++) {
        const json_t *found = json_object_get(g->starters, hash_text(keys[i]).text);
        uint32_t starter = (uint32_t)json_integer_value(found);
        bool coarser = node_of(d, instance)->place.number > node_of(d, starter)->place.number;
        if (found &&
            (i == 0 || (coarser && boxes_overlap(own, instance_box(g->run_boxes, &d->instances.items[starter]))))) {
            g->started[instance] = starter;
            g->has_levels[starter] |= coarser;
            return true;
        }
    }
    g->started[instance] = instance;
    for (size_t i = 0; i < KEY_COUNT; i++)
        if (!json_object_get(g->starters, hash_text(keys[i]).text) &&
            json_object_set_new(g->starters, hash_text(keys[i]).text, json_integer(instance)) != 0)
            return false;
    return true;
}

/* Siblings at one pivot get one number. */
static uint32_t hash_site(const raw_mesh *d, uint32_t instance) {
    const tree_node *holder = &d->tree.nodes.items[node_of(d, instance)->holder];
    return (uint32_t)hash_word(hash_word(hash_pivot(holder), holder->parent), d->instances.items[instance].copy);
}

/* Billboard_LOD2 has no finer level of its own name. It stands for all its siblings if it is about their size. */
static void join_site(grouper *g, const member *site, uint32_t count) {
    const raw_mesh *d = g->raw;
    box finest = BOX_EMPTY, orphans = BOX_EMPTY;
    for (const member *own = site; own < site + count; own++) {
        box bounds = instance_box(g->run_boxes, &d->instances.items[own->instance]);
        if (own->number == 0)
            finest = box_union(finest, bounds);
        else if (node_of(d, g->started[own->instance])->place.number > 0)
            orphans = box_union(orphans, bounds);
    }
    if (!boxes_overlap(finest, orphans) ||
        box_diagonal(box_union(finest, orphans)) > SIMILAR_SIZE * lesser(box_diagonal(finest), box_diagonal(orphans)))
        return;
    g->has_levels[g->started[site->instance]] = true;
    for (const member *own = site; own < site + count; own++)
        g->started[own->instance] = g->started[site->instance];
}

static void join_sites(grouper *g, member *members, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        members[i].object = hash_site(g->raw, members[i].instance);
    qsort(members, count, sizeof *members, compare_members);
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        while (end < count && members[end].object == members[first].object)
            end++;
        join_site(g, members + first, end - first);
    }
}

/* A node's instances are listed one after the other. */
static bool continues_node(const raw_mesh *d, size_t index) {
    const raw_instance *own = &d->instances.items[index];
    return index > 0 && own[-1].node == own->node && own[-1].copy == own->copy;
}

static bool assign_objects(grouper *g, member *members) {
    const raw_mesh *d = g->raw;
    uint32_t count = (uint32_t)d->instances.count, chained = 0;
    for (uint32_t i = 0; i < count; i++)
        if (node_of(d, i)->place.family != ASSET_NONE)
            members[chained++] = (member){0, node_of(d, i)->place.number, i};
    qsort(members, chained, sizeof *members, compare_members);
    for (uint32_t i = 0; i < chained; i++)
        if (!join_chain(g, members[i].instance))
            return false;
    join_sites(g, members, chained);
    for (uint32_t i = 0, first_of_node = 0; i < count; i++) {
        chain_place place = node_of(d, i)->place;
        first_of_node = continues_node(d, i) ? first_of_node : i;
        members[i] = place.family != ASSET_NONE && g->has_levels[g->started[i]]
                         ? (member){g->started[i], place.number, i}
                         : (member){first_of_node, 0, i};
    }
    qsort(members, count, sizeof *members, compare_members);
    return true;
}

bool objects_group(raw_mesh *d, uint32_t **ends) {
    size_t count = d->instances.count;
    grouper g = {d, find_run_boxes(d), json_object(), calloc(count, sizeof(uint32_t)), calloc(count, sizeof(bool))};
    member *members = calloc(count, sizeof *members);
    instance_list sorted = {0};
    *ends = calloc(count + 1, sizeof **ends);
    bool ok = g.run_boxes && g.starters && g.started && g.has_levels && members && *ends &&
              LIST_RESERVE(sorted, count) && assign_objects(&g, members);
    for (size_t i = 0, object = 0; ok && i < count; i++) {
        object += i > 0 && members[i].object != members[i - 1].object;
        sorted.items[sorted.count++] = d->instances.items[members[i].instance];
        (*ends)[object] = (uint32_t)sorted.count;
    }
    free(ok ? d->instances.items : sorted.items);
    d->instances = ok ? sorted : d->instances;
    free(members);
    free(g.run_boxes);
    json_decref(g.starters);
    free(g.started);
    free(g.has_levels);
    return ok || FAIL_MEMORY(d->problem);
}

static bool mark_coarser(raw_mesh *d, size_t first, size_t end, bool *coarser) {
    chain c;
    bool ok = chain_find(d, &(instance_list){.items = d->instances.items + first, .count = end - first}, &c);
    for (size_t i = first; ok && i < end; i++)
        coarser[i] = !(c.levels[i - first] & 1) && !node_of(d, (uint32_t)i)->hidden;
    free(c.levels);
    return ok;
}

bool objects_find_coarser(raw_mesh *d, bool is_level, bool **coarser) {
    uint32_t *ends = NULL;
    *coarser = calloc(d->instances.count + 1, sizeof **coarser);
    bool ok = (*coarser || FAIL_MEMORY(d->problem)) &&
              (is_level ? objects_group(d, &ends) : mark_coarser(d, 0, d->instances.count, *coarser));
    for (uint32_t i = 0; ok && ends && ends[i]; i++)
        ok = mark_coarser(d, i ? ends[i - 1] : 0, ends[i], *coarser);
    free(ends);
    if (!ok)
        free(*coarser);
    *coarser = ok ? *coarser : NULL;
    return ok;
}

static double width_of(box b) {
    return greater(b.max.x - b.min.x, b.max.z - b.min.z);
}

bool objects_count_if_level(raw_mesh *d, asset_up up, size_t *count) {
    *count = 0;
    if (d->instances.count < LEVEL_OBJECTS)
        return true;
    box *run_boxes = find_run_boxes(d), all = BOX_EMPTY;
    if (!run_boxes)
        return FAIL_MEMORY(d->problem);
    size_t objects = 0, standing = 0;
    double widest = 0, widest_ground = 0;
    for (uint32_t i = 0; i < d->instances.count; i++) {
        box own = instance_box(run_boxes, &d->instances.items[i]);
        if (up == ASSET_UP_Z)
            own = (box){{own.min.x, own.min.z, own.min.y}, {own.max.x, own.max.z, own.max.y}};
        bool is_new = !continues_node(d, i) && node_of(d, i)->place.number == 0;
        objects += is_new;
        if (box_is_ground(own)) {
            widest_ground = greater(widest_ground, width_of(own));
            continue;
        }
        standing += is_new;
        widest = greater(widest, width_of(own));
        all = box_union(all, own);
    }
    free(run_boxes);
    if (standing >= LEVEL_OBJECTS && width_of(all) >= LEVEL_WIDTH * (all.max.y - all.min.y) &&
        greater(width_of(all), widest_ground) >= LEVEL_SPAN * widest)
        *count = objects;
    return true;
}
