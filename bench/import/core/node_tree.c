#include "import/core/node_tree.h"

#include <string.h>

#include "base/text.h"
#include "import/core/level_names.h"

enum {
    MAX_NAME = 255 /* Bytes. Any more are left out. */
};

typedef struct folded_name {
    char text[MAX_NAME + 1];
} folded_name;

static bool add_name(node_tree *tree, const char *name, size_t length, size_t *place) {
    length = length < MAX_NAME ? length : MAX_NAME;
    if ((!tree->names.count && !LIST_ADD(tree->names, '\0')) || !LIST_RESERVE(tree->names, length + 1))
        return false;
    *place = tree->names.count;
    memcpy(tree->names.items + *place, name, length);
    tree->names.items[*place + length] = '\0';
    tree->names.count += length + 1;
    return true;
}

bool node_tree_add(node_tree *tree, uint32_t parent, const char *name, size_t length) {
    assert(!tree->resolved && (parent == ASSET_NONE || parent < tree->nodes.count));
    tree_node node = {
        .parent = parent, .finest = ASSET_NONE, .source = ASSET_NONE, .place.family = ASSET_NONE, .holder = ASSET_NONE};
    return tree->nodes.count < ASSET_NONE && add_name(tree, name, length, &node.name) && LIST_ADD(tree->nodes, node);
}

bool node_tree_set_mesh(node_tree *tree, const char *mesh_name) {
    tree_node *last = &tree->nodes.items[tree->nodes.count - 1];
    last->has_mesh = true;
    return add_name(tree, mesh_name, strlen(mesh_name), &last->mesh_name);
}

void node_tree_destroy(node_tree *tree) {
    free(tree->nodes.items);
    free(tree->names.items);
    json_decref(tree->families);
    *tree = (node_tree){0};
}

static folded_name fold(const char *name, size_t length) {
    folded_name folded = {""};
    memcpy(folded.text, name, length);
    SDL_strlwr(folded.text);
    return folded;
}

/* Where the digits, spaces and these other characters that end a name begin. */
static size_t before_digits(const char *name, size_t length, const char *others) {
    while (length && (strchr("0123456789", name[length - 1]) || strchr(others, name[length - 1])))
        length--;
    return length;
}

size_t name_without_copy_number(const char *name) {
    size_t length = strlen(name), bracket = length && name[length - 1] == ')';
    size_t start = before_digits(name, length - bracket, "");
    if (!start || start == length - bracket || name[start - 1] != (bracket ? '(' : '.'))
        return length;
    return start - 1 - (bracket && start > 1 && name[start - 2] == ' ');
}

/* Unreal's prefixes are in capitals. Godot's hints end the name after "-" or "_", or stand anywhere after "$". */
static bool is_collider(const char *name) {
    static const char *const prefixes[] = {"UCX_", "UBX_", "USP_", "UCP_"};
    static const char *const hints[] = {"colonly", "convcolonly", "occonly", "navmesh", "noimp"};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (strncmp(name, prefixes[i], strlen(prefixes[i])) == 0)
            return true;
    folded_name folded = fold(name, before_digits(name, strlen(name), " _."));
    for (size_t i = 0; i < COUNT_OF(hints); i++)
        for (const char *at = strstr(folded.text, hints[i]); at; at = strstr(at + 1, hints[i]))
            if (at > folded.text && (at[-1] == '$' || (strchr("-_", at[-1]) && !at[strlen(hints[i])])))
                return true;
    return false;
}

/* Finds "$LOD" and a number. The stem is the rest of the name, before that or else after it. */
static bool find_dollar_name(const char *name, folded_name *stem, uint32_t *number) {
    size_t length = name_without_copy_number(name);
    for (const char *at = strchr(name, '$'); at && at < name + length; at = strchr(at + 1, '$')) {
        level_name found;
        if (!level_name_find(at + 1, (size_t)(name + length - at - 1), &found) || SDL_strncasecmp(at, "$lod", 4) != 0 ||
            found.stem_length)
            continue;
        size_t before = (size_t)(at - name), after = before + 1 + found.end;
        before -= before && strchr("_- ", name[before - 1]);
        after += after < length && strchr("_- ", name[after]);
        *stem = before ? fold(name, before) : fold(name + after, length - after);
        *number = found.number;
        return true;
    }
    return false;
}

static bool place_in_family(node_tree *tree, const char *family, uint32_t number, chain_place *place) {
    const json_t *known = json_object_get(tree->families, family);
    *place =
        (chain_place){(uint32_t)(known ? (size_t)json_integer_value(known) : json_object_size(tree->families)), number};
    return known || json_object_set_new_nocheck(tree->families, family, json_integer(place->family)) == 0;
}

static folded_name plain_stem(const node_tree *tree, const tree_node *node) {
    const char *name = node_tree_text(tree, node->name);
    return fold(name, name_without_copy_number(name));
}

/* A $LOD node is a level of its parent, or of the node that it names. `stems` receives those names. */
static bool link_dollar_nodes(node_tree *tree, json_t *stems) {
    for (tree_node *node = tree->nodes.items; node < tree->nodes.items + tree->nodes.count; node++) {
        folded_name stem;
        uint32_t number;
        if (node->finest != ASSET_NONE || !find_dollar_name(node_tree_text(tree, node->name), &stem, &number))
            continue;
        tree_node *parent = node->parent == ASSET_NONE ? NULL : &tree->nodes.items[node->parent];
        if (parent && (!stem.text[0] || parent->has_mesh || strcmp(plain_stem(tree, parent).text, stem.text) == 0)) {
            parent->finest = parent->finest == ASSET_NONE ? node->parent : parent->finest;
            node->finest = parent->finest;
            node->place.number = number;
        } else if (json_object_set_new_nocheck(stems, stem.text, json_true()) != 0) {
            return false;
        }
    }
    return true;
}

/* Leaves the place as it is unless the name has a level in it. */
static bool read_place(node_tree *tree, const char *name, chain_place *place) {
    level_name found;
    folded_name stem;
    uint32_t number;
    if (find_dollar_name(name, &stem, &number))
        return place_in_family(tree, stem.text, number, place);
    return !level_name_find(name, strlen(name), &found) ||
           place_in_family(tree, fold(name, found.stem_length).text, found.number, place);
}

/* Beside Name_LOD1 with no Name_LOD0, a mesh called Name is level 0. `headless` receives such names. */
static bool find_headless_chains(const node_tree *tree, json_t *headless) {
    for (int pass = 0; pass < 2; pass++) {
        for (const tree_node *node = tree->nodes.items; node < tree->nodes.items + tree->nodes.count; node++) {
            const char *name = node_tree_text(tree, node->name);
            level_name found;
            if (!level_name_find(name, strlen(name), &found) || !found.stem_length)
                continue;
            if (pass == 1 && found.number == 0)
                json_object_del(headless, fold(name, found.stem_length).text);
            else if (pass == 0 &&
                     json_object_set_new_nocheck(headless, fold(name, found.stem_length).text, json_false()) != 0)
                return false;
        }
    }
    return true;
}

static bool place_node(node_tree *tree, const json_t *stems, uint32_t index) {
    tree_node *node = &tree->nodes.items[index];
    const tree_node *parent = node->parent == ASSET_NONE ? NULL : &tree->nodes.items[node->parent];
    const char *name = node_tree_text(tree, node->name);
    node->hidden =
        node->hidden || (parent && parent->hidden) || is_collider(*name ? name : node_tree_text(tree, node->mesh_name));
    node->holder = index;
    if (node->finest != ASSET_NONE) {
        char family[16]; /* In capitals, which no folded name has. */
        snprintf(family, sizeof family, "N%u", node->finest);
        return place_in_family(tree, family, node->place.number, &node->place);
    }
    if (!read_place(tree, name, &node->place))
        return false;
    if (node->place.family != ASSET_NONE)
        return true;
    if (parent && parent->place.family != ASSET_NONE) {
        node->place = parent->place;
        node->holder = parent->holder;
        return true;
    }
    folded_name stem = plain_stem(tree, node);
    const json_t *wanted = stem.text[0] ? json_object_get(stems, stem.text) : NULL; /* False if only a mesh will do. */
    if (json_is_true(wanted) || (wanted && node->has_mesh))
        return place_in_family(tree, stem.text, 0, &node->place);
    return parent || !json_object_get(stems, "") || place_in_family(tree, "", 0, &node->place);
}

bool node_tree_resolve(node_tree *tree) {
    if (tree->resolved || !tree->nodes.count)
        return true;
    tree->resolved = true;
    tree->families = json_object();
    json_t *stems = json_object();
    bool ok = tree->families && stems && find_headless_chains(tree, stems) && link_dollar_nodes(tree, stems);
    for (uint32_t i = 0; ok && i < tree->nodes.count; i++)
        ok = place_node(tree, stems, i);
    /* Last, since children do not take after a mesh's name. */
    for (tree_node *node = tree->nodes.items; ok && node < tree->nodes.items + tree->nodes.count; node++)
        ok = node->place.family != ASSET_NONE || read_place(tree, node_tree_text(tree, node->mesh_name), &node->place);
    json_decref(stems);
    return ok;
}
