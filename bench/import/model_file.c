#include "import/model_file.h"

#include <string.h>

#include "import/core/readers.h"
#include "import/core/references.h"
#include "import/rigs/raw_rig.h"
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

bool model_file_fetch(raw_mesh *d, file_data *bytes) {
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
    if (!ok)
        free(data.bytes);
    *bytes = ok ? data : (file_data){0};
    return ok;
}

bool model_file_read(raw_mesh *d) {
    file_data data = {0};
    bool ok = d->glb ? gltf_read(d->glb, d) : model_file_fetch(d, &data) && find_format(d->path)->read(&data, d);
    free(data.bytes);
    return ok && raw_mesh_settle_instances(d) && raw_rig_settle(d);
}

bool model_file_is_readable(const char *path) {
    return find_format(path) != NULL;
}

bool model_file_is_gltf(const char *path) {
    return find_format(path) && find_format(path)->read == gltf_read;
}

bool model_file_finish(raw_mesh *d, bool ok) {
    if (d->refused)
        *d->problem = d->refusal;
    ok = ok && !d->refused;
    raw_mesh_destroy(d);
    return ok;
}

bool model_file_has_ending(const char *path) {
    static const char *const others[] = {".dae",  ".blend", ".max", ".usd", ".usda", ".usdc",
                                         ".usdz", ".abc",   ".x3d", ".3mf", ".step", ".stp"};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (text_ends_with(path, others[i]))
            return true;
    return find_format(path) != NULL;
}
