#include "import/asset.h"

#include <string.h>

#include "base/text.h"
#include "import/level.h"
#include "import/level_names.h"
#include "import/readers.h"
#include "import/references.h"

typedef struct format {
    const char *ending;
    bool (*read)(const file_data *data, draft *d);
} format;

static const format formats[] = {{".gltf", gltf_read}, {".glb", gltf_read}, {".obj", obj_read}, {".ply", ply_read},
                                 {".stl", stl_read},   {".off", off_read},  {".fbx", fbx_read}, {".3ds", max_3ds_read}};

typedef struct loader {
    const asset_def *def;
    asset *asset;
    palette palette;
    problem *problem;
} loader;

static const format *find_format(const char *path) {
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (text_ends_with(path, formats[i].ending))
            return &formats[i];
    return NULL;
}

static bool starts_with(const file_data *data, const char *text) {
    return strncmp(data->bytes, text, strlen(text)) == 0;
}

/* Only a binary STL, whose header is free, can start like a byte order mark without having one. */
static bool read_bytes(const char *path, file_data *data, problem *p) {
    if (!reference_read(path, DRAFT_MAX_FILE_BYTES, false, data, p))
        return false;
    if (!(starts_with(data, "\xef\xbb\xbf") || starts_with(data, "\xff\xfe") || starts_with(data, "\xfe\xff")) ||
        stl_is_exact_binary(data))
        return true;
    free(data->bytes);
    return reference_read(path, DRAFT_MAX_FILE_BYTES, true, data, p);
}

static bool is_unmarked_utf16(const file_data *data) {
    enum {
        SAMPLE = 16
    };
    bool alternates = data->size >= SAMPLE && !stl_is_exact_binary(data);
    for (size_t i = 1; alternates && i < SAMPLE; i++)
        alternates = !data->bytes[i] != !data->bytes[i - 1];
    return alternates;
}

static bool read_draft(draft *d) {
    const format *f = find_format(d->path);
    if (path_is_folder(d->path))
        return DRAFT_FAIL(d, "it is a folder; for all the models in one, use: lodbench sweep --model FOLDER");
    if (!f && path_exists(d->path))
        return DRAFT_FAIL(d, "a model's name must end in .gltf, .glb, .obj, .ply, .stl, .off, .fbx or .3ds");
    file_data data;
    if (!read_bytes(d->path, &data, d->problem))
        return false;
    bool ok;
    if (!data.size || !f)
        ok = FAIL(d->problem, STATUS_BAD_INPUT, "%s is empty", d->path);
    else if (starts_with(&data, "version https://git-lfs"))
        ok = DRAFT_FAIL(d, "it is a Git LFS pointer; fetch the model with: git lfs pull");
    else if (is_unmarked_utf16(&data))
        ok = DRAFT_FAIL(d, "it is UTF-16 without a byte order mark; save it as UTF-8");
    else
        ok = f->read(&data, d);
    free(data.bytes);
    return ok;
}

/* Adds the file's own chain, or else only its finest level. */
static bool load_file(loader *l, const char *path, bool whole_chain) {
    draft d;
    chain c = {0};
    bool ok = draft_create(path, &d, l->problem) && read_draft(&d) && chain_find(&d, &c);
    palette_entry *entries = ok ? calloc(d.materials.count, sizeof *entries) : NULL;
    ok = ok && (entries || FAIL_MEMORY(l->problem));
    for (uint32_t level = 0; ok && level < (whole_chain ? c.level_count : 1); level++)
        ok = level_add(&(level_def){&d, &c, level, l->def->up, &l->palette, entries}, l->asset);
    free(entries);
    free(c.run_levels);
    draft_destroy(&d);
    return ok;
}

static bool check_level_count(const loader *l, size_t later_levels) {
    return later_levels < ASSET_MAX_LEVELS ||
           FAIL(l->problem, STATUS_BAD_INPUT, "%s has more than %u levels of detail", l->def->path, ASSET_MAX_LEVELS);
}

static bool load_siblings(loader *l) {
    char *paths[LEVEL_NUMBERS];
    uint32_t count = 0, highest = 0;
    bool ok = level_files_find(l->def->path, paths) || FAIL_MEMORY(l->problem);
    /* With a Name_LOD0 beside it, plain Name is a model by itself. */
    bool heads = ok && paths[0] &&
                 (level_file_number(l->def->path, &(uint32_t){0}) || !level_file_number(paths[0], &(uint32_t){0}));
    for (uint32_t number = 1; heads && number < LEVEL_NUMBERS; number++) {
        count += paths[number] != NULL;
        highest = paths[number] ? number : highest;
    }
    ok = ok && check_level_count(l, count);
    if (ok && highest > count) {
        problem warning;
        problem_set(&warning, STATUS_DONE,
                    "%s: some of LOD1 to LOD%u are missing, so the files beside it become levels 1 to %u", l->def->path,
                    highest, count);
        inform("warning: %s", warning.message);
    }
    for (uint32_t number = 0; number < LEVEL_NUMBERS; number++) {
        ok = ok && (!heads || !number || !paths[number] || load_file(l, paths[number], false));
        free(paths[number]);
    }
    return ok;
}

bool asset_load(const asset_def *def, asset *a, problem *p) {
    *a = (asset){0};
    loader l = {.def = def, .asset = a, .palette.skip_textures = def->skip_textures, .problem = p};
    bool ok = check_level_count(&l, def->level_path_count) && load_file(&l, def->path, !def->level_path_count);
    for (uint32_t i = 0; ok && i < def->level_path_count; i++)
        ok = load_file(&l, def->level_paths[i], false);
    uint32_t number;
    if (ok && a->level_count == 1 && (!level_file_number(def->path, &number) || number == 0))
        ok = load_siblings(&l);
    palette_finish(&l.palette, a);
    a->has_colors = a->has_colors || a->texture_count > 0;
    return ok;
}

void asset_destroy(asset *a) {
    for (uint32_t i = 0; i < a->level_count; i++)
        lod_mesh_destroy(NULL, &a->levels[i]);
    for (uint32_t i = 0; i < a->texture_count; i++)
        free(a->textures[i].texels);
    free(a->materials);
    free(a->textures);
    *a = (asset){0};
}

bool asset_has_model_ending(const char *path) {
    static const char *const others[] = {".dae",  ".blend", ".max", ".usd", ".usda", ".usdc",
                                         ".usdz", ".abc",   ".x3d", ".3mf", ".step", ".stp"};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (text_ends_with(path, others[i]))
            return true;
    return find_format(path) != NULL;
}

bool asset_is_later_level(const char *path) {
    uint32_t number;
    if (!level_file_number(path, &number) || number == 0)
        return false;
    char *paths[LEVEL_NUMBERS];
    bool later = level_files_find(path, paths) && paths[0];
    for (uint32_t i = 0; i < LEVEL_NUMBERS; i++)
        free(paths[i]);
    return later;
}
