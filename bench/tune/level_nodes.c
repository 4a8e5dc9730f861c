#include "tune/level_nodes.h"

#include "import/core/level_names.h"
#include "tune/level_meshes.h"

/* What one of the source's nodes has become. */
typedef struct node_levels {
    uint32_t nodes[CHAIN_MAX_LEVELS];
    uint32_t count, chain;
    bool is_moved; /* By a clip. */
} node_levels;

typedef struct node_writer {
    const output_def *def;
    glb *file;
    node_meshes *meshes; /* By the tree's nodes. */
    node_levels *levels; /* By the source's. */
    uint32_t node_count;
} node_writer;

/* What only a node with a mesh can have. */
static const char *const mesh_keys[] = {"mesh", "skin", "weights"}, *const mesh_extensions[] = {
                                                                        "EXT_mesh_gpu_instancing",
                                                                        "EXT_instance_features"};

static json_t *take_mesh_keys(glb *file, json_t *node) {
    json_t *taken = json_object(), *extensions = json_at(node, "extensions");
    for (size_t i = 0; i < COUNT_OF(mesh_keys); i++)
        if (json_at(node, mesh_keys[i]))
            glb_set(file, taken, mesh_keys[i], json_incref(json_at(node, mesh_keys[i])));
    for (size_t i = 0; i < COUNT_OF(mesh_extensions); i++)
        if (json_at(extensions, mesh_extensions[i]))
            glb_set(file, glb_child(file, taken, "extensions"), mesh_extensions[i],
                    json_incref(json_at(extensions, mesh_extensions[i])));
    for (size_t i = 0; i < COUNT_OF(mesh_keys); i++)
        json_object_del(node, mesh_keys[i]);
    for (size_t i = 0; i < COUNT_OF(mesh_extensions); i++)
        glb_remove_extension(node, mesh_extensions[i]);
    return taken;
}

/* Name_LOD0 below Name, as in a file that was tuned before, stays the first level. */
static bool is_first_level(const node_writer *w, uint32_t node) {
    const node_tree *tree = &w->def->maker->source->raw.tree;
    const tree_node *own = &tree->nodes.items[node],
                    *parent = own->parent == ASSET_NONE ? NULL : &tree->nodes.items[own->parent];
    const json_t *json = glb_item(w->file, "nodes", own->source);
    const char *name = node_tree_text(tree, own->name);
    bool fits = parent && !parent->has_mesh && !w->levels[own->source].is_moved &&
                level_name_find(name, strlen(name), &(level_name){0}) &&
                (!*node_tree_text(tree, parent->name) ||
                 strcmp(engine_stem(name).text, engine_stem(node_tree_text(tree, parent->name)).text) == 0);
    for (const char *const *key = KEYS("children", "matrix", "translation", "rotation", "scale"); *key; key++)
        fits = fits && !json_at(json, *key);
    return fits;
}

static void link_levels(const node_writer *w, json_t *holder, const node_levels *own, uint32_t source) {
    const bool uses_extension = w->def->target == ENGINE_MSFT && own->count > 1;
    json_t *first = glb_item(w->file, "nodes", own->nodes[0]);
    for (uint32_t i = 0; i < own->count; i++) {
        if (i && uses_extension)
            glb_append(w->file, glb_child(w->file, glb_child(w->file, first, "extensions"), "MSFT_lod"), "ids",
                       json_integer(own->nodes[i]));
        else if (own->nodes[i] != source)
            glb_append(w->file, holder, "children", json_integer(own->nodes[i]));
        /* Each figure is where a level ends, and the last never does. */
        const json_t *next = i + 1 < own->count ? glb_item(w->file, "nodes", own->nodes[i + 1]) : NULL;
        if (uses_extension)
            glb_append(w->file, json_at(first, "extras"), "MSFT_screencoverage",
                       json_real(json_number_at(next, "extras.msft_screen_coverage")));
    }
    if (uses_extension)
        glb_use_extension(w->file, "MSFT_lod");
}

static void write_node(const node_writer *w, uint32_t chain, const group_node *from) {
    const source_file *source = w->def->maker->source;
    const tuned_chain *c = &w->def->chains[chain];
    const tree_node *old = &source->raw.tree.nodes.items[from->node];
    const bool stays = is_first_level(w, from->node);
    const level_label stem = node_stem(&source->raw, from->node);
    const char *name = node_tree_text(&source->raw.tree, old->name);
    json_t *node = glb_item(w->file, "nodes", old->source), *shared = take_mesh_keys(w->file, node);
    if (!stays && level_name_find(name, strlen(name), &(level_name){0})) /* Its first child has that name now. */
        glb_set(w->file, node, "name", json_string_nocheck(stem.text));
    const chain_switches switches = tuned_chain_switches(c, from->scale);
    node_levels *own = &w->levels[old->source];
    own->chain = chain;
    for (own->count = 0; own->count < switches.count; own->count++) {
        const uint32_t level = own->count;
        json_t *made = stays && level == 0 ? node : json_object(), *copy = json_deep_copy(shared),
               *extras = engine_thresholds(&w->def->maker->table->viewing, &switches, level,
                                           group_size_of(w->meshes[from->owner].bounds, from->scale));
        glb_set(w->file, made, "name", json_string_nocheck(engine_level_name(w->def->target, stem.text, level).text));
        glb_set(w->file, extras, "node_scale", json_real(old->scale));
        w->file->lacks_memory |= json_object_update_recursive(made, copy) != 0 ||
                                 json_object_update(glb_child(w->file, made, "extras"), extras) != 0;
        glb_set(w->file, made, "mesh", json_integer(w->meshes[from->owner].meshes[level]));
        own->nodes[level] = made == node ? old->source : glb_add(w->file, "nodes", made);
        json_decref(copy);
        json_decref(extras);
    }
    link_levels(w, stays ? glb_item(w->file, "nodes", source->raw.tree.nodes.items[old->parent].source) : node, own,
                old->source);
    json_decref(shared);
}

/* Or NULL. */
static node_levels *target_of(const node_writer *w, const json_t *channel) {
    const double node = json_at(channel, "target.node") ? json_number_at(channel, "target.node") : -1;
    return node >= 0 && node < w->node_count ? &w->levels[(uint32_t)node] : NULL;
}

static bool is_of_weights(const json_t *channel) {
    return strcmp(json_text_at(channel, "target.path"), "weights") == 0;
}

/* Before the nodes have levels, it notes which of them move. After, it hands the channels of morph weights on to the
 * levels, since only a node with a mesh can have one. */
static void visit_channels(const node_writer *w) {
    json_t *clip;
    size_t index;
    json_array_foreach (json_at(w->file->root, "animations"), index, clip) {
        for (size_t i = 0, count = json_array_size(json_at(clip, "channels")); i < count; i++) {
            json_t *channel = json_array_get(json_at(clip, "channels"), i);
            node_levels *own = target_of(w, channel);
            if (own && !is_of_weights(channel))
                own->is_moved = true;
            for (uint32_t level = 0; own && is_of_weights(channel) && level < own->count; level++) {
                json_t *made = level ? json_deep_copy(channel) : channel;
                glb_set(w->file, json_at(made, "target"), "node", json_integer(own->nodes[level]));
                if (level)
                    glb_append(w->file, clip, "channels", made);
            }
        }
    }
}

static void write_record(const node_writer *w) {
    const viewing *v = &w->def->maker->table->viewing;
    json_t *about = json_at(w->file->root, "asset");
    if (!json_at(about, "extras") || json_is_object(json_at(about, "extras")))
        glb_set(w->file, glb_child(w->file, about, "extras"), "lodbench",
                json_pack("{sI sI sf sf sb}", "width", (json_int_t)v->width, "height", (json_int_t)v->height, "fov",
                          v->fov_degrees, "pixel_error", v->pixel_error, "level", w->def->maker->source->is_level));
}

static bool write_all(const node_writer *w, tuned_output *out, problem *p) {
    visit_channels(w);
    for (uint32_t i = 0; i < w->def->chain_count; i++) {
        const tuned_chain *c = &w->def->chains[i];
        for (uint32_t member = 0; member < c->found.members.count; member++) {
            if (!level_meshes_write(w->def->maker, c, member, w->def->target, w->meshes))
                return false;
            for (size_t k = 0; k < c->groups[member]->nodes.count; k++)
                write_node(w, i, &c->groups[member]->nodes.items[k]);
        }
    }
    visit_channels(w);
    write_record(w);
    out->chain_of = calloc(json_array_size(json_at(w->file->root, "nodes")), sizeof *out->chain_of);
    if (!out->chain_of || w->file->lacks_memory)
        return FAIL_MEMORY(p);
    for (const node_levels *own = w->levels; own < w->levels + w->node_count; own++)
        if (own->count)
            out->chain_of[own->nodes[0]] = own->chain + 1;
    return glb_pack(w->file, &out->packed, p);
}

bool tuned_output_create(const output_def *def, tuned_output *out, problem *p) {
    source_file *source = def->maker->source;
    glb *file = &source->file;
    const uint32_t node_count = source->data.counts[GLTF_NODES];
    const node_writer w = {def, file, calloc(source->raw.tree.nodes.count, sizeof(node_meshes)),
                           calloc(node_count, sizeof(node_levels)), node_count};
    json_t *original = file->root;
    const size_t view_count = file->views.count;
    file->root = json_deep_copy(original);
    *out = (tuned_output){0};
    const bool ok = ((w.meshes && w.levels && file->root) || FAIL_MEMORY(p)) && write_all(&w, out, p);
    json_decref(file->root);
    file->root = original;
    while (file->views.count > view_count)
        free(file->views.items[--file->views.count].bytes);
    free(w.meshes);
    free(w.levels);
    return ok;
}

void tuned_output_destroy(tuned_output *out) {
    free(out->packed.bytes);
    free(out->chain_of);
    *out = (tuned_output){0};
}
