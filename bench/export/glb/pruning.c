#include "export/glb/pruning.h"

#include <string.h>

typedef enum item_kind {
    NODES,
    SKINS,
    MESHES,
    MATERIALS,
    TEXTURES,
    IMAGES,
    ACCESSORS,
    VIEWS,
    KINDS
} item_kind;

static const char *const kind_names[KINDS] = {"nodes",    "skins",  "meshes",    "materials",
                                              "textures", "images", "accessors", "bufferViews"};

/* Where a file has the numbers of its items. `*` is every element or member. Only later kinds are named from earlier
 * ones, apart from nodes. */
static const struct {
    item_kind kind;
    const char *path;
} references[] = {{NODES, "scenes.*.nodes.*"},
                  {NODES, "nodes.*.children.*"},
                  {NODES, "nodes.*.extensions.MSFT_lod.ids.*"},
                  {NODES, "animations.*.channels.*.target.node"},
                  {NODES, "skins.*.joints.*"},
                  {NODES, "skins.*.skeleton"},
                  {SKINS, "nodes.*.skin"},
                  {MESHES, "nodes.*.mesh"},
                  {MATERIALS, "meshes.*.primitives.*.material"},
                  {MATERIALS, "meshes.*.primitives.*.extensions.KHR_materials_variants.mappings.*.material"},
                  {MATERIALS, "materials.*.extensions.MSFT_lod.ids.*"},
                  {TEXTURES, "materials.*.*.index"},
                  {TEXTURES, "materials.*.pbrMetallicRoughness.*.index"},
                  {TEXTURES, "materials.*.extensions.*.*.index"},
                  {IMAGES, "textures.*.source"},
                  {IMAGES, "textures.*.extensions.*.source"},
                  {ACCESSORS, "meshes.*.primitives.*.indices"},
                  {ACCESSORS, "meshes.*.primitives.*.attributes.*"},
                  {ACCESSORS, "meshes.*.primitives.*.targets.*.*"},
                  {ACCESSORS, "nodes.*.extensions.EXT_mesh_gpu_instancing.attributes.*"},
                  {ACCESSORS, "skins.*.inverseBindMatrices"},
                  {ACCESSORS, "animations.*.samplers.*.input"},
                  {ACCESSORS, "animations.*.samplers.*.output"},
                  {VIEWS, "accessors.*.bufferView"},
                  {VIEWS, "accessors.*.sparse.*.bufferView"},
                  {VIEWS, "images.*.bufferView"}};

static bool has_known_references(const char *extension) {
    static const char *const starts[] = {"KHR_materials_",
                                         "KHR_texture_",
                                         "EXT_texture_",
                                         "MSFT_texture_dds",
                                         "MSFT_lod",
                                         "KHR_mesh_quantization",
                                         "KHR_lights_punctual",
                                         "KHR_node_visibility",
                                         "EXT_mesh_gpu_instancing",
                                         "KHR_xmp_json_ld"};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (strncmp(extension, starts[i], strlen(starts[i])) == 0)
            return true;
    return false;
}

typedef struct visitor {
    uint32_t *numbers; /* For each item of a kind. */
    size_t count;
    bool renumbers; /* Otherwise it sets the number of each item that is named to 1. */
} visitor;

static void visit(json_t *json, const char *path, const visitor *v) {
    const double index = json_number_value(json);
    if (!*path && json_is_number(json) && index >= 0 && index < (double)v->count) {
        uint32_t *number = &v->numbers[(size_t)index];
        if (!v->renumbers)
            *number = 1;
        else if (json_integer_set(json, *number) != 0)
            json_real_set(json, *number);
    }
    const size_t length = strcspn(path, ".");
    const char *rest = path + length + (path[length] == '.'), *key;
    json_t *value;
    for (size_t i = 0; *path == '*' && i < json_array_size(json); i++)
        visit(json_array_get(json, i), rest, v);
    json_object_foreach (json, key, value)
        if (*path == '*' ? strcmp(key, "extras") != 0
                         : length && strlen(key) == length && strncmp(key, path, length) == 0)
            visit(value, rest, v);
}

static void visit_kind(glb *file, item_kind kind, const visitor *v) {
    for (size_t i = 0; i < COUNT_OF(references); i++)
        if (references[i].kind == kind)
            visit(file->root, references[i].path, v);
}

/* Of an array at `key`, keeps the elements for which `kept` is not 0. glTF allows no empty array. */
static void keep(glb *file, json_t *object, const char *key, const uint32_t *kept) {
    json_t *old = json_incref(json_object_get(object, key));
    json_object_del(object, key);
    for (size_t i = 0; i < json_array_size(old); i++)
        if (kept[i])
            glb_append(file, object, key, json_incref(json_array_get(old, i)));
    json_decref(old);
}

/* Of an array at `key`, drops the elements that name a removed node, at `path` if there is one. */
static void drop_mentions(glb *file, json_t *object, const char *key, const char *path, const bool *removed) {
    const json_t *list = json_object_get(object, key);
    const double count = (double)json_array_size(json_at(file->root, "nodes"));
    uint32_t *kept = calloc(json_array_size(list) + 1, sizeof *kept);
    for (size_t i = 0; kept && i < json_array_size(list); i++) {
        const json_t *node = path ? json_at(json_array_get(list, i), path) : json_array_get(list, i);
        const double index = json_number_value(node);
        kept[i] = !(node && index >= 0 && index < count && removed[(size_t)index]);
    }
    if (kept && list)
        keep(file, object, key, kept);
    file->lacks_memory |= !kept;
    free(kept);
}

static void unlink_nodes(glb *file, const bool *removed) {
    json_t *item, *clips = json_at(file->root, "animations");
    size_t i;
    json_array_foreach (json_at(file->root, "scenes"), i, item)
        drop_mentions(file, item, "nodes", NULL, removed);
    json_array_foreach (json_at(file->root, "nodes"), i, item)
        drop_mentions(file, item, "children", NULL, removed);
    for (i = json_array_size(clips); i-- > 0;) {
        drop_mentions(file, json_array_get(clips, i), "channels", "target.node", removed);
        if (!json_at(json_array_get(clips, i), "channels"))
            json_array_remove(clips, i);
    }
    if (!json_array_size(clips))
        json_object_del(file->root, "animations");
}

/* `numbers` comes with 1 for each item that stays, and 0 for the rest. */
static void compact(glb *file, item_kind kind, uint32_t *numbers, size_t count) {
    keep(file, file->root, kind_names[kind], numbers);
    uint32_t next = 0;
    for (size_t i = 0; i < count; i++) {
        if (kind == VIEWS && numbers[i])
            file->views.items[next] = file->views.items[i];
        else if (kind == VIEWS)
            free(file->views.items[i].bytes);
        const uint32_t stays = numbers[i];
        numbers[i] = next;
        next += stays;
    }
    file->views.count = kind == VIEWS ? next : file->views.count;
    visit_kind(file, kind, &(visitor){numbers, count, true});
}

/* `named` comes as zeros, and `before` has 1 for each item that something named at first. One that nothing did stays.
 */
static bool remove_unused(glb *file, item_kind kind, const bool *removed, const visitor *before, const visitor *named,
                          problem *p) {
    visit_kind(file, kind, named);
    for (size_t i = 0; i < named->count; i++) {
        if (kind == NODES && removed[i] && named->numbers[i])
            return FAIL(p, STATUS_BAD_INPUT, "nodes[%zu] is a joint too", i);
        named->numbers[i] = kind == NODES ? !removed[i] : named->numbers[i] || !before->numbers[i];
    }
    compact(file, kind, named->numbers, named->count);
    return true;
}

bool glb_remove_nodes(glb *file, const bool *removed, problem *p) {
    const json_t *name;
    size_t index;
    json_array_foreach (json_at(file->root, "extensionsUsed"), index, name)
        if (json_is_string(name) && !has_known_references(json_string_value(name)))
            return FAIL(p, STATUS_BAD_INPUT, "the extension %.100s may refer to them", json_string_value(name));
    visitor before[KINDS] = {{0}}, after[KINDS] = {{0}};
    bool ok = !file->lacks_memory;
    for (item_kind kind = 0; ok && kind < KINDS; kind++) {
        const size_t count = json_array_size(json_object_get(file->root, kind_names[kind]));
        before[kind] = (visitor){calloc(count + 1, sizeof(uint32_t)), count, false};
        after[kind] = (visitor){calloc(count + 1, sizeof(uint32_t)), count, false};
        ok = before[kind].numbers && after[kind].numbers;
        if (ok)
            visit_kind(file, kind, &before[kind]);
    }
    if (ok || FAIL_MEMORY(p))
        unlink_nodes(file, removed);
    for (item_kind kind = 0; kind < KINDS; kind++) {
        ok = ok && remove_unused(file, kind, removed, &before[kind], &after[kind], p);
        free(before[kind].numbers);
        free(after[kind].numbers);
    }
    return ok;
}
