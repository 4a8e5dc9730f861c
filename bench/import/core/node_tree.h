/* A file's nodes, objects, groups or solids, and what other tools' conventions make of their names: which are
 * colliders, and which are levels of detail. */
#ifndef IMPORT_CORE_NODE_TREE_H
#define IMPORT_CORE_NODE_TREE_H

#include <jansson.h>

#include "base/list.h"
#include "import/core/asset_parts.h"

#define TREE_MAX_NODES 10000000u

/* The Name and n of Name_LODn. */
typedef struct chain_place {
    uint32_t family; /* ASSET_NONE for a node in no chain. */
    uint32_t number;
} chain_place;

typedef struct tree_node {
    size_t name, mesh_name; /* In the tree's `names`; 0 is the empty one. */
    uint32_t parent;        /* An earlier node, or ASSET_NONE. */
    /* If the file says so: the node of which it is level `place.number`. That node names itself. Or ASSET_NONE. */
    uint32_t finest;
    bool has_mesh, hidden;
    double pivot[3];                        /* In the world. */
    uint32_t source;                        /* glTF's number for it; otherwise ASSET_NONE. */
    float scale;                            /* In glTF: its largest, in the world. */
    float error, switch_distance, coverage; /* As a glTF file states them for a level, in the world; or 0. */
    /* node_tree_resolve sets these, and hides colliders and the children of hidden nodes. */
    chain_place place;
    uint32_t holder; /* The node, itself or an ancestor, that gave it its place. */
} tree_node;

/* Start with all zeros. */
typedef struct node_tree {
    LIST(tree_node) nodes;
    LIST(char) names;
    json_t *families; /* Their numbers, by name. */
    bool resolved;
} node_tree;

/* These are false without memory. The new node is the last. */
bool node_tree_add(node_tree *tree, uint32_t parent, const char *name, size_t length);
bool node_tree_set_mesh(node_tree *tree, const char *mesh_name); /* Of the last node. */

/* Once all nodes are there. Calling it again does nothing. */
bool node_tree_resolve(node_tree *tree);

void node_tree_destroy(node_tree *tree);

static inline const char *node_tree_text(const node_tree *tree, size_t name) {
    return tree->names.items + name;
}

/* The length of a name without the number that an editor gives a copy, as in "Rock.001" and "Rock (2)". */
size_t name_without_copy_number(const char *name);

#endif
