#include "import/asset.h"

#include <string.h>

#include "import/core/level_names.h"
#include "import/core/readers.h"
#include "import/core/references.h"
#include "import/level.h"
#include "io/text_stream.h"

enum {
    HEAD_BYTES = 65536
};

typedef struct format {
    const char *ending;
    bool (*read)(const file_data *data, raw_mesh *d);
    bool (*check_head)(const file_data *head, size_t size, raw_mesh *d); /* Or NULL. */
    bool (*is_binary)(const file_data *data); /* For a format that can start with zeros or a byte order mark. */
} format;

/* A binary STL's header is free. */
static bool stl_is_binary(const file_data *data) {
    return !text_has_byte_order_mark(data) || stl_is_exact_binary(data);
}

static const format formats[] = {{".gltf", .read = gltf_read},
                                 {".glb", .read = gltf_read},
                                 {".obj", .read = obj_read},
                                 {".ply", .read = ply_read, .check_head = ply_check_head},
                                 {".stl", .read = stl_read, .check_head = stl_check_head, .is_binary = stl_is_binary},
                                 {".off", .read = off_read, .check_head = off_check_head},
                                 {".fbx", .read = fbx_read},
                                 {".3ds", .read = max_3ds_read}};

typedef struct loader {
    const asset_def *def;
    asset *asset;
    material_table materials;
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

static bool refuse_ending(raw_mesh *d) {
    char endings[128] = "";
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        text_append(endings, sizeof endings, "%s%s",
                    !i                          ? ""
                    : i + 1 < COUNT_OF(formats) ? ", "
                                                : " or ",
                    formats[i].ending);
    return RAW_FAIL(d, "a model's name must end in %s", endings);
}

/* Refuses a large file from its first bytes, where they are enough. */
static bool check_head(const format *f, raw_mesh *d) {
    size_t size;
    if (!reference_size(d->path, RAW_MAX_FILE_BYTES, &size, d->problem))
        return false;
    FILE *file = f && f->check_head && size > HEAD_BYTES ? fopen(d->path, "rb") : NULL;
    if (!file)
        return true;
    char bytes[HEAD_BYTES + 1] = "";
    file_data head = {bytes, fread(bytes, 1, HEAD_BYTES, file)};
    fclose(file);
    return (text_has_byte_order_mark(&head) && !stl_is_exact_binary(&(file_data){bytes, size})) ||
           f->check_head(&head, size, d);
}

static bool read_raw_mesh(raw_mesh *d) {
    const format *f = find_format(d->path);
    if (path_is_folder(d->path))
        return RAW_FAIL(d, "it is a folder; for all the models in one, use: lodbench sweep --model FOLDER");
    if (!f && path_exists(d->path))
        return refuse_ending(d);
    file_data data;
    if (!check_head(f, d) || !reference_read(d->context, d->path, RAW_MAX_FILE_BYTES, &data, d->problem))
        return false;
    bool ok = (f && f->is_binary && f->is_binary(&data)) || text_decode(d->path, &data, d->problem);
    if (ok && (!data.size || !f))
        ok = FAIL(d->problem, STATUS_BAD_INPUT, "%s is empty", d->path);
    else if (ok && starts_with(&data, "version https://git-lfs"))
        ok = RAW_FAIL(d, "it is a Git LFS pointer; fetch the model with: git lfs pull");
    ok = ok && f->read(&data, d);
    free(data.bytes);
    return ok;
}

/* Adds the file's own chain, or else only its finest level. */
static bool load_file(loader *l, const char *path, bool whole_chain) {
    raw_mesh d;
    chain c = {0};
    bool ok = raw_mesh_create(path, l->def->context, &d, l->problem) && read_raw_mesh(&d) && chain_find(&d, &c);
    material_entry *entries = ok ? calloc(d.materials.count, sizeof *entries) : NULL;
    ok = ok && (entries || FAIL_MEMORY(l->problem));
    for (uint32_t level = 0; ok && level < (whole_chain ? c.level_count : 1); level++)
        ok = level_add(&(level_def){&d, &c, level, l->def->up, &l->materials, entries}, l->asset);
    if (d.refused) {
        *l->problem = d.refusal;
        ok = false;
    }
    free(entries);
    free(c.run_levels);
    raw_mesh_destroy(&d);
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
    if (ok && highest > count)
        load_warn(l->def->context,
                  "%s: some of LOD1 to LOD%u are missing, so the files beside it become levels 1 to %u", l->def->path,
                  highest, count);
    for (uint32_t number = 0; number < LEVEL_NUMBERS; number++) {
        if (ok && heads && number && paths[number])
            ok = load_admit(l->def->context, l->def->path, paths[number], l->problem) &&
                 load_file(l, paths[number], false);
        free(paths[number]);
    }
    return ok;
}

void asset_warn_of_odd_levels(const asset_def *def, const asset *a) {
    double radius = a->level_count > 1 ? lod_mesh_bounds(&a->levels[0]).radius : 0;
    for (uint32_t i = 1; i < a->level_count; i++) {
        double size = lod_mesh_bounds(&a->levels[i]).radius / radius;
        if (a->levels[i].index_count >= a->levels[i - 1].index_count)
            load_warn(def->context, "%s: level %u has no fewer triangles than level %u; level 0 is the finest",
                      def->path, i, i - 1);
        if (size > 2 || size < 0.5)
            load_warn(def->context, "%s: level %u is %.3g times the size of level 0; are they in the same unit?",
                      def->path, i, size);
    }
}

bool asset_load(const asset_def *def, asset *a, problem *p) {
    *a = (asset){0};
    loader l = {.def = def, .asset = a, .materials.skip_textures = def->skip_textures, .problem = p};
    bool ok = check_level_count(&l, def->level_path_count) && load_admit(def->context, def->owner, def->path, p) &&
              load_file(&l, def->path, !def->level_path_count);
    for (uint32_t i = 0; ok && i < def->level_path_count; i++)
        ok = load_admit(def->context, def->owner, def->level_paths[i], p) && load_file(&l, def->level_paths[i], false);
    uint32_t number;
    if (ok && a->level_count == 1 && (!level_file_number(def->path, &number) || number == 0))
        ok = load_siblings(&l);
    material_table_finish(&l.materials, a);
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
