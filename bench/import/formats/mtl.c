/* OBJ's material files: the diffuse colour and texture, and opacity. */
#include <string.h>

#include "import/core/readers.h"
#include "import/core/references.h"
#include "io/text_stream.h"

enum {
    MAX_MTL_BYTES = 100000000,
    MAX_FILES_A_LINE = 16
};

/* Options, such as -s 1 1 1, come before a texture's name, which may have spaces. */
static void skip_options(scanner *s, asset_material *look) {
    static const char *const with_word[] = {"-blendu", "-blendv", "-cc", "-clamp", "-imfchan", "-type", "-colorspace"};
    static const char *const with_numbers[] = {"-o", "-s", "-t", "-mm", "-bm", "-boost", "-texres"};
    scanner ahead = *s;
    for (word option, value; scan_word(&ahead, &option); *s = ahead) {
        bool takes_word = false, takes_numbers = false;
        for (size_t i = 0; i < COUNT_OF(with_word); i++)
            takes_word = takes_word || word_is(option, with_word[i]);
        for (size_t i = 0; i < COUNT_OF(with_numbers); i++)
            takes_numbers = takes_numbers || word_is(option, with_numbers[i]);
        if (!takes_word && !takes_numbers)
            return;
        if (scan_word(&ahead, &value) && word_is(option, "-clamp"))
            look->wrap[0] = look->wrap[1] = word_is(value, "on") ? ASSET_CLAMP : ASSET_REPEAT;
        double number;
        for (scanner next = ahead; takes_numbers && scan_word(&next, &value) && word_to_number(value, &number);)
            ahead = next;
    }
}

static void copy_name(word name, char text[PATH_SIZE]) {
    if (name.length >= 2 && name.text[0] == '"' && name.text[name.length - 1] == '"')
        name = (word){name.text + 1, name.length - 2};
    snprintf(text, PATH_SIZE, "%.*s", (int)(name.length < PATH_SIZE ? name.length : PATH_SIZE - 1), name.text);
}

static bool read_map(scanner *s, raw_mesh *d, raw_material *material, uint32_t *image) {
    skip_options(s, &material->look);
    char name[PATH_SIZE];
    copy_name(scan_rest(s), name);
    return !name[0] || *image != ASSET_NONE || raw_mesh_add_image(d, name, s->path, NULL, image);
}

static bool read_statement(scanner *s, word keyword, raw_mesh *d, raw_material *material) {
    if (word_is(keyword, "map_kd"))
        return read_map(s, d, material, &material->image);
    if (word_is(keyword, "map_d"))
        return read_map(s, d, material, &material->mask);
    if (!word_is(keyword, "kd") && !word_is(keyword, "d"))
        return true;
    double n[3] = {0};
    size_t count;
    if (!scan_numbers(s, 1, 3, n, &count)) {
        raw_mesh_warn(d, "%s; the line is left out", s->problem->message);
    } else if (word_is(keyword, "d")) {
        material->color[3] = finite_float(n[0]);
    } else {
        for (size_t i = 0; i < 3; i++)
            material->color[i] = finite_float(n[count == 3 ? i : 0]);
        /* Maya writes black for a material that has a texture. */
        material->image_replaces_color = material->color[0] + material->color[1] + material->color[2] == 0;
    }
    return true;
}

static bool read_library(const char *path, json_t *places, raw_mesh *d, mtl_outcome *found) {
    file_data data;
    problem p;
    if (!reference_read(d->context, path, MAX_MTL_BYTES, &data, &p) || !text_decode(path, &data, &p)) {
        free(data.bytes);
        raw_mesh_warn_missing(d, "%s", p.message);
        found->absent = true;
        return true;
    }
    scanner s = scanner_start(path, &data, &p);
    s.comments = true;
    raw_material *material = NULL;
    bool ok = true, defines_any = false;
    for (word keyword; ok && scan_any_word(&s, &keyword); scan_next_line(&s)) {
        if (word_is(keyword, "newmtl")) {
            word name = scan_rest(&s);
            defines_any = true;
            const json_t *place = json_object_getn(places, name.text, name.length);
            material = json_is_integer(place) ? &d->materials.items[json_integer_value(place)] : NULL;
            if (material)
                json_object_setn_new_nocheck(places, name.text, name.length, json_null());
        } else if (material) {
            ok = read_statement(&s, keyword, d, material);
        }
    }
    found->doubtful |= !defines_any;
    free(data.bytes);
    return ok;
}

static bool find_library(raw_mesh *d, word name, char path[PATH_SIZE]) {
    char text[PATH_SIZE];
    copy_name(name, text);
    return reference_find(d, d->path, text, path);
}

/* The line is one name with spaces in it, or else several names. */
bool mtl_read(word files, json_t *places, raw_mesh *d, mtl_outcome *found) {
    char path[PATH_SIZE], namesake[PATH_SIZE];
    if (find_library(d, files, path))
        return read_library(path, places, d, found);
    scanner s = {.at = files.text, .end = files.text + files.length};
    bool any = false, all = true;
    word name;
    for (int i = 0; i < MAX_FILES_A_LINE && scan_word(&s, &name); i++) {
        bool exists = find_library(d, name, path);
        if (exists && !read_library(path, places, d, found))
            return false;
        any = any || exists;
        all = all && exists;
    }
    if (all)
        return true;
    const char *model = path_name(d->path); /* People rename both files, but not the line that joins them. */
    snprintf(namesake, sizeof namesake, "%.*smtl", (int)(strlen(model) - strlen("obj")), model);
    if (any || !reference_find(d, d->path, namesake, path)) {
        raw_mesh_warn_missing(d, "%s: cannot find %.*s, so its materials are drawn plain", d->path, WORD_SHOWN(files));
        found->absent = true;
        return true;
    }
    raw_mesh_warn(d, "%s: cannot find %.*s, so %s is used", d->path, WORD_SHOWN(files), path);
    found->doubtful = true;
    return read_library(path, places, d, found);
}
