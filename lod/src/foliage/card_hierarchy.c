#include "foliage/card_hierarchy.h"

#include "core/sort.h"
#include "mesh/mesh.h"

typedef struct lod_card_node {
    double area;
    vec middle, color;     /* Means by area. */
    double material;       /* Of a single card. */
    float cost;            /* Roughly how far its cards are from the one that stands for them. No child's is more. */
    uint32_t first, count; /* In the list that is being divided. */
    uint32_t parent, children; /* The second is the first of two. */
    uint32_t survivor;
    uint32_t needs; /* It is divided among more cards than this. */
} card_node;

static void absorb(card_node *into, double area, vec middle, vec color) {
    into->area += area;
    double share = into->area > 0 ? area / into->area : 0;
    into->middle = vec_add(into->middle, vec_scale(vec_sub(middle, into->middle), share));
    into->color = vec_add(into->color, vec_scale(vec_sub(color, into->color), share));
}

static void describe_cards(const lod_card_hierarchy *tree, card_node *cards) {
    for (uint32_t t = 0; t < lod_mesh_triangles(tree->mesh); t++) {
        const uint32_t *indices = &tree->mesh->indices[3 * (size_t)t];
        card_node *card = &cards[tree->cards.of_vertex[indices[0]]];
        vec corner[3], color[3];
        lod_mesh_corners(tree->mesh, t, corner);
        for (int i = 0; i < 3; i++) {
            const uint8_t *own = tree->mesh->vertices[indices[i]].color;
            color[i] = (vec){own[0], own[1], own[2]};
        }
        absorb(card, vec_length(triangle_normal(corner)) / 2, triangle_centroid(corner), triangle_centroid(color));
        card->material = tree->mesh->vertices[indices[0]].material;
    }
}

static double coordinate(const card_node *card, int axis) {
    return (const double[]){card->material, card->middle.x, card->middle.y, card->middle.z}[axis];
}

/* Splits its cards by material, or else across the longest side of their box. Returns how many come first. */
static uint32_t divide(card_node *b, const card_node *cards, uint32_t *list) {
    double low[4] = {INFINITY, INFINITY, INFINITY, INFINITY}, high[4] = {-INFINITY, -INFINITY, -INFINITY, -INFINITY};
    for (uint32_t i = 0; i < 4 * b->count; i++) {
        low[i % 4] = lesser(low[i % 4], coordinate(&cards[list[i / 4]], (int)(i % 4)));
        high[i % 4] = greater(high[i % 4], coordinate(&cards[list[i / 4]], (int)(i % 4)));
    }
    int axis = 0;
    for (int other = 1; high[0] == low[0] && other < 4; other++)
        axis = high[other] - low[other] > high[axis] - low[axis] ? other : axis;
    b->cost =
        high[0] > low[0] ? INFINITY : (float)vec_length((vec){high[1] - low[1], high[2] - low[2], high[3] - low[3]});
    uint32_t before = 0;
    for (uint32_t i = 0; i < b->count; i++) {
        uint32_t card = list[i];
        if (coordinate(&cards[card], axis) < (low[axis] + high[axis]) / 2) {
            list[i] = list[before];
            list[before++] = card;
        }
    }
    return before ? before : b->count / 2;
}

static void grow_tree(lod_card_hierarchy *tree, const card_node *cards, uint32_t *list) {
    uint32_t count = 1;
    tree->nodes->count = tree->cards.count;
    for (uint32_t i = 0; i < count; i++) {
        card_node *b = &tree->nodes[i];
        if (b->count == 1)
            continue;
        uint32_t before = divide(b, cards, list + b->first);
        b->children = count;
        tree->nodes[count++] = (card_node){.first = b->first, .count = before, .parent = i};
        tree->nodes[count++] = (card_node){.first = b->first + before, .count = b->count - before, .parent = i};
    }
    while (count-- > 0) {
        card_node *b = &tree->nodes[count];
        const card_node *children = &tree->nodes[b->children];
        if (b->count == 1) {
            b->survivor = list[b->first];
            tree->leaves[b->survivor] = count;
            absorb(b, cards[b->survivor].area, cards[b->survivor].middle, cards[b->survivor].color);
            continue;
        }
        for (int i = 0; i < 2; i++)
            absorb(b, children[i].area, children[i].middle, children[i].color);
        b->survivor = children[children[1].area > children[0].area].survivor;
        double growth = sqrt(b->area) - sqrt(cards[b->survivor].area);
        b->cost = (float)greater(b->cost + growth, greater(children[0].cost, children[1].cost));
    }
}

/* The costliest nodes are divided first. The sort is stable, so a parent comes before a child of the same cost. */
static void rank_nodes(lod_card_hierarchy *tree, lod_keyed *order) {
    uint32_t count = 0;
    tree->fewest = 1;
    for (uint32_t i = 0; i < 2 * tree->cards.count - 1; i++) {
        tree->nodes[i].needs = UINT32_MAX;
        tree->fewest += tree->nodes[i].cost == INFINITY;
        if (tree->nodes[i].count > 1)
            order[count++] = (lod_keyed){~lod_float_key(tree->nodes[i].cost), {i}};
    }
    const lod_keyed *sorted = lod_sort(order, order + count, count);
    for (uint32_t i = 0; i < count; i++)
        tree->nodes[sorted[i].values[0]].needs = i + 1;
}

lod_status lod_card_hierarchy_create(lod_pool *pool, const lod_mesh *mesh, lod_card_hierarchy *tree) {
    *tree = (lod_card_hierarchy){.mesh = mesh};
    if (lod_components_find(pool, mesh, &tree->cards) != LOD_OK)
        return LOD_NO_MEMORY;
    uint32_t count = tree->cards.count;
    tree->nodes = lod_pool_take(pool, count, 2 * sizeof(card_node));
    tree->leaves = lod_pool_take(pool, count, sizeof *tree->leaves);
    lod_pool scratch = lod_pool_create(&pool->allocator);
    card_node *cards = lod_pool_take(&scratch, count, sizeof *cards);
    uint32_t *list = lod_pool_take(&scratch, count, sizeof *list);
    lod_keyed *order = lod_pool_take(&scratch, count, 2 * sizeof *order);
    bool ok = !pool->failed && !scratch.failed;
    for (uint32_t i = 0; ok && i < count; i++)
        list[i] = i;
    if (ok) {
        describe_cards(tree, cards);
        grow_tree(tree, cards, list);
        rank_nodes(tree, order);
    }
    return lod_pool_finish(&scratch, ok ? LOD_OK : LOD_NO_MEMORY);
}

/* The node that a vertex's card stands for among so many cards, or NULL if it has gone. */
static const card_node *node_of(const lod_card_hierarchy *tree, uint32_t vertex, uint32_t count) {
    uint32_t card = tree->cards.of_vertex[vertex];
    const card_node *b = &tree->nodes[tree->leaves[card]];
    while (b->survivor == card && b != tree->nodes && tree->nodes[b->parent].needs >= count)
        b = &tree->nodes[b->parent];
    return b->survivor == card ? b : NULL;
}

static lod_vertex posed(const lod_card_hierarchy *tree, uint32_t vertex, const card_node *b, bool vanished) {
    const card_node *card = &tree->nodes[tree->leaves[b->survivor]];
    lod_vertex v = tree->mesh->vertices[vertex];
    double scale = vanished ? 0 : sqrt(b->area / greater(card->area, 1e-300));
    if (b != card || vanished)
        vec_store(vec_add(b->middle, vec_scale(vec_sub(vec_load(v.position), card->middle), scale)), v.position);
    vec shift = vec_sub(b->color, card->color);
    for (int i = 0; i < 3; i++)
        v.color[i] = (uint8_t)clamp(v.color[i] + (const double[]){shift.x, shift.y, shift.z}[i] + 0.5, 0, 255);
    return v;
}

lod_status lod_card_hierarchy_mesh(const lod_card_hierarchy *tree, const lod_allocator *allocator,
                                   const uint32_t counts[2], lod_mesh *mesh, lod_vertex **targets) {
    assert(counts[0] <= tree->cards.count && counts[1] <= counts[0]);
    *mesh = (lod_mesh){0};
    lod_pool pool = lod_pool_create(allocator);
    lod_mesh kept = {tree->mesh->vertices, lod_pool_take(&pool, tree->mesh->index_count, sizeof(uint32_t)),
                     tree->mesh->vertex_count, 0};
    uint32_t *sources = lod_pool_take(&pool, kept.vertex_count, sizeof *sources);
    /* Cards share no vertices, so those that are left are still in order, by material and for the cache. */
    for (uint32_t i = 0; !pool.failed && i < tree->mesh->index_count; i++)
        if (node_of(tree, tree->mesh->indices[i], counts[0]))
            kept.indices[kept.index_count++] = tree->mesh->indices[i];
    lod_status status = pool.failed ? LOD_NO_MEMORY : lod_mesh_compact(allocator, &kept, mesh, sources);
    if (status == LOD_OK && targets) {
        *targets = lod_allocate(allocator, mesh->vertex_count, sizeof **targets);
        status = *targets ? LOD_OK : LOD_NO_MEMORY;
    }
    for (uint32_t v = 0; status == LOD_OK && v < mesh->vertex_count; v++) {
        const card_node *now = node_of(tree, sources[v], counts[0]),
                        *next = targets ? node_of(tree, sources[v], counts[1]) : NULL;
        mesh->vertices[v] = posed(tree, sources[v], now, false);
        if (targets)
            (*targets)[v] = posed(tree, sources[v], next ? next : now, !next);
    }
    return lod_pool_finish(&pool, status);
}
