/* glTF's node trees, with MSFT_lod and KHR_node_visibility. */
#include "import/gltf/gltf.h"
#include "io/json.h"

/* A node on its way into the raw mesh's tree. */
typedef struct visit {
    uint32_t node;
    uint32_t parent, finest, number; /* As in tree_node. */
    bool in_coarser;                 /* It is part of a coarser level, which has no levels of its own. */
    affine above;         /* Its parent's transform; for a coarser level with none of its own, the finest's. */
    uint32_t above_place; /* The same in the animation set. */
} visit;

typedef LIST(visit) visit_list;

static const json_t *json_of(const gltf *g, uint32_t node) {
    return g->items[GLTF_NODES][node].json;
}

static const json_t *coarser_ids(const json_t *node) {
    return json_object_get(gltf_extension(node, "MSFT_lod"), "ids");
}

/* Of an index that gltf_look_up has accepted. */
static uint32_t index_at(const json_t *list, size_t place) {
    return (uint32_t)json_number_value(json_array_get(list, place));
}

/* With one parent each, nodes can neither loop below a root nor multiply. */
static bool link_nodes(gltf *g) {
    for (uint32_t n = 0; n < g->counts[GLTF_NODES]; n++) {
        const json_t *children = json_object_get(json_of(g, n), "children"), *ids = coarser_ids(json_of(g, n));
        gltf_item *other;
        for (size_t i = 0; i < json_array_size(children); i++) {
            if (!gltf_look_up(g, json_array_get(children, i), GLTF_NODES, &other))
                return false;
            if (g->nodes[other->index].parent != ASSET_NONE)
                return RAW_FAIL(g->raw, "nodes[%u] has two parents, or is in a cycle", other->index);
            g->nodes[other->index].parent = n;
        }
        if (json_array_size(ids) >= ASSET_MAX_LEVELS)
            return RAW_FAIL(g->raw, "nodes[%u] has more than %u levels of detail", n, ASSET_MAX_LEVELS);
        for (size_t i = 0; i < json_array_size(ids); i++) {
            if (!gltf_look_up(g, json_array_get(ids, i), GLTF_NODES, &other))
                return false;
            if (other->index == n)
                return RAW_FAIL(g->raw, "the MSFT_lod of nodes[%u] names that node itself", n);
            g->nodes[other->index].is_coarser = true;
        }
    }
    return true;
}

/* The default scene, or else the first, or else every node. */
static bool mark_scene(gltf *g) {
    gltf_item *scene, *root;
    if (!gltf_follow(g, g->root, "scene", GLTF_SCENES, &scene))
        return false;
    scene = scene || !g->counts[GLTF_SCENES] ? scene : g->items[GLTF_SCENES];
    for (uint32_t n = 0; !scene && n < g->counts[GLTF_NODES]; n++)
        g->nodes[n].in_scene = true;
    const json_t *roots = scene ? json_object_get(scene->json, "nodes") : NULL;
    for (size_t i = 0; i < json_array_size(roots); i++) {
        if (!gltf_look_up(g, json_array_get(roots, i), GLTF_NODES, &root))
            return false;
        g->nodes[root->index].in_scene = true;
    }
    return true;
}

bool gltf_read_transform(gltf *g, const json_t *node, double parts[TRS_PARTS][4], affine *local) {
    double columns[16] = {0};
    memcpy(parts, (const double[TRS_PARTS][4]){[ROTATION] = {0, 0, 0, 1}, [SCALE] = {1, 1, 1}},
           sizeof(double[TRS_PARTS][4]));
    if (!gltf_numbers(g, node, "translation", 3, parts[TRANSLATION]) ||
        !gltf_numbers(g, node, "rotation", 4, parts[ROTATION]) || !gltf_numbers(g, node, "scale", 3, parts[SCALE]) ||
        !gltf_numbers(g, node, "matrix", 16, columns))
        return false;
    *local = json_object_get(node, "matrix") ? affine_from_columns(columns)
                                             : affine_from_parts(parts[TRANSLATION], parts[ROTATION], parts[SCALE]);
    if (json_object_get(node, "matrix"))
        affine_to_parts(local, parts[TRANSLATION], parts[ROTATION], parts[SCALE]);
    return true;
}

/* With `place`, it also joins any animation set, below the node that is there, and gives its own. */
static bool find_world(gltf *g, uint32_t node, const affine *above, affine *world, uint32_t *place) {
    animation_node own = {.source = node, .paths = g->nodes[node].paths};
    if (!gltf_read_transform(g, json_of(g, node), own.rest, &own.local))
        return false;
    *world = affine_product(above, &own.local);
    animation_set *set = g->raw->rig.set;
    if (!set || !place)
        return true;
    own.parent = *place;
    *place = (uint32_t)set->nodes.count;
    return animation_set_add_node(set, own, json_text_at(json_of(g, node), "name")) || FAIL_MEMORY(g->raw->problem);
}

/* Parents before children, by a queue, since a tree may be deeper than the stack. */
static bool find_worlds(gltf *g, uint32_t *queue) {
    uint32_t count = 0;
    for (uint32_t n = 0; n < g->counts[GLTF_NODES]; n++)
        if (g->nodes[n].parent == ASSET_NONE)
            queue[count++] = n;
    for (uint32_t next = 0; next < count; next++) {
        gltf_node *own = &g->nodes[queue[next]], *parent = own->parent == ASSET_NONE ? NULL : &g->nodes[own->parent];
        own->in_scene = own->in_scene || (parent && parent->in_scene);
        own->place = parent ? parent->place : 0;
        if (!find_world(g, queue[next], parent ? &parent->world : &AFFINE_IDENTITY, &own->world, &own->place))
            return false;
        const json_t *children = json_object_get(json_of(g, queue[next]), "children");
        for (size_t i = 0; i < json_array_size(children); i++)
            queue[count++] = index_at(children, i);
    }
    return count == g->counts[GLTF_NODES] || RAW_FAIL(g->raw, "its nodes form a cycle");
}

static bool add_placement(gltf *g, uint32_t node, gltf_item *mesh, const affine *world, uint32_t place) {
    gltf_placement placement = {node, mesh, (uint32_t)g->raw->tree.nodes.count - 1, place, 0, *world};
    return (node_tree_set_mesh(&g->raw->tree, json_text_at(mesh->json, "name")) &&
            LIST_ADD(g->placements, placement)) ||
           FAIL_MEMORY(g->raw->problem);
}

static bool has_transform(const json_t *node) {
    return json_object_get(node, "matrix") || json_object_get(node, "translation") ||
           json_object_get(node, "rotation") || json_object_get(node, "scale");
}

static bool queue_relatives(gltf *g, const visit *v, const affine *world, uint32_t place, visit_list *queue) {
    const json_t *children = json_object_get(json_of(g, v->node), "children");
    const json_t *ids = v->in_coarser ? NULL : coarser_ids(json_of(g, v->node));
    uint32_t own = (uint32_t)g->raw->tree.nodes.count - 1;
    if (!raw_mesh_allow_instances(g->raw, (double)(queue->count + json_array_size(children) + json_array_size(ids)), 0))
        return false;
    bool ok = true;
    for (size_t i = 0; ok && i < json_array_size(children); i++)
        ok = g->nodes[index_at(children, i)].is_coarser ||
             LIST_ADD(*queue, ((visit){index_at(children, i), own, ASSET_NONE, 0, v->in_coarser, *world, place}));
    /* As the finest's children, the coarser levels are hidden with it. */
    for (uint32_t i = 0; ok && i < json_array_size(ids); i++) {
        g->raw->tree.nodes.items[own].finest = own;
        bool follows = !has_transform(json_of(g, index_at(ids, i))) || g->nodes[index_at(ids, i)].parent == v->node;
        ok = LIST_ADD(*queue, ((visit){index_at(ids, i), own, own, i + 1, true, follows ? *world : v->above,
                                       follows ? place : v->above_place}));
    }
    return ok || FAIL_MEMORY(g->raw->problem);
}

/* Extras are free in form, so anything but a number above 0 says nothing. */
static float stated_number(const json_t *number, double scale) {
    return fmaxf(finite_float(json_number_value(number) * scale), 0);
}

/* The lengths are for the scale that the node had when they were written, and follow it. */
static void read_switch_extras(const gltf *g, const json_t *json, const affine *world, tree_node *node) {
    node->scale = finite_float(affine_largest_scale(world));
    const double then = json_number_at(json, "extras.node_scale"), scale = then > 0 ? node->scale / then : 1;
    node->error = stated_number(json_at(json, "extras.error"), scale);
    node->switch_distance = stated_number(json_at(json, "extras.switch_distance"), scale);
    if (node->finest == ASSET_NONE)
        return;
    const json_t *finest = json_of(g, g->raw->tree.nodes.items[node->finest].source);
    node->coverage =
        stated_number(json_array_get(json_at(finest, "extras.MSFT_screencoverage"), node->place.number - 1), 1);
}

static bool add_to_tree(gltf *g, visit v, visit_list *queue) {
    node_tree *tree = &g->raw->tree;
    const json_t *json = json_of(g, v.node);
    const char *name = json_text_at(json, "name");
    affine world;
    gltf_item *mesh;
    uint32_t place = v.in_coarser ? v.above_place : g->nodes[v.node].place; /* A coarser level hangs from the finest. */
    if (!find_world(g, v.node, &v.above, &world, v.in_coarser ? &place : NULL) ||
        !gltf_follow(g, json, "mesh", GLTF_MESHES, &mesh))
        return false;
    if (!node_tree_add(tree, v.parent, name, strlen(name)))
        return FAIL_MEMORY(g->raw->problem);
    tree_node *added = &tree->nodes.items[tree->nodes.count - 1];
    added->finest = v.finest;
    added->place.number = v.number;
    added->source = v.node;
    read_switch_extras(g, json, &world, added);
    added->hidden = json_is_false(json_object_get(gltf_extension(json, "KHR_node_visibility"), "visible"));
    for (int axis = 0; axis < 3; axis++)
        added->pivot[axis] = world.m[axis][3];
    return (!mesh || add_placement(g, v.node, mesh, &world, place)) && queue_relatives(g, &v, &world, place, queue);
}

static bool build_tree(gltf *g) {
    visit_list queue = {0};
    bool ok = true;
    for (uint32_t n = 0; ok && n < g->counts[GLTF_NODES]; n++) {
        const gltf_node *own = &g->nodes[n], *parent = own->parent == ASSET_NONE ? NULL : &g->nodes[own->parent];
        if (own->in_scene && !own->is_coarser && !(parent && parent->in_scene))
            ok = LIST_ADD(queue, ((visit){n, ASSET_NONE, ASSET_NONE, 0, false, parent ? parent->world : AFFINE_IDENTITY,
                                          parent ? parent->place : 0})) ||
                 FAIL_MEMORY(g->raw->problem);
    }
    for (size_t next = 0; ok && next < queue.count; next++)
        ok = add_to_tree(g, queue.items[next], &queue);
    free(queue.items);
    return ok;
}

/* A file without nodes is a library of meshes, and each gets a node at the origin. */
static bool place_library(gltf *g) {
    for (uint32_t i = 0; i < g->counts[GLTF_MESHES]; i++)
        if (!raw_mesh_start_group(g->raw, ASSET_NONE, "", 0) ||
            !add_placement(g, ASSET_NONE, &g->items[GLTF_MESHES][i], &AFFINE_IDENTITY, 0))
            return false;
    return true;
}

/* In the order of the file's nodes. */
static int compare_placements(const void *a, const void *b) {
    const gltf_placement *x = a, *y = b;
    if (x->node != y->node)
        return x->node < y->node ? -1 : 1;
    return (x->tree_node > y->tree_node) - (x->tree_node < y->tree_node);
}

bool gltf_read_nodes(gltf *g) {
    uint32_t count = g->counts[GLTF_NODES], *queue = calloc(count + (size_t)1, sizeof *queue);
    g->nodes = calloc(count + (size_t)1, sizeof *g->nodes);
    for (uint32_t n = 0; g->nodes && n < count; n++)
        g->nodes[n].parent = ASSET_NONE;
    bool ok = ((g->nodes && queue) || FAIL_MEMORY(g->raw->problem)) && gltf_read_animations(g) &&
              (count ? link_nodes(g) && mark_scene(g) && find_worlds(g, queue) && build_tree(g) : place_library(g)) &&
              (node_tree_resolve(&g->raw->tree) || FAIL_MEMORY(g->raw->problem));
    free(queue);
    size_t kept = 0;
    for (size_t i = 0; ok && i < g->placements.count; i++)
        if (!g->raw->tree.nodes.items[g->placements.items[i].tree_node].hidden)
            g->placements.items[kept++] = g->placements.items[i];
    g->placements.count = kept;
    if (kept)
        qsort(g->placements.items, kept, sizeof *g->placements.items, compare_placements);
    return ok;
}
