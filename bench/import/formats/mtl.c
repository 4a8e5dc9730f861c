/* OBJ's material files: Phong materials and the PBR extension, as metallic-roughness ones. */
#include <string.h>

#include "base/srgb.h"
#include "import/core/readers.h"
#include "import/core/references.h"
#include "io/text_stream.h"

enum {
    MAX_MTL_BYTES = 100000000,
    MAX_FILES_A_LINE = 16
};

/* A material being read. Its statements may come in any order, and some outrank others. */
typedef struct definition {
    raw_material *material; /* NULL if no face uses it. */
    bool has_dissolve, has_roughness, has_emission, lacks_highlight;
} definition;

/* OBJ counts v from the bottom, and a map from the top. */
static void apply_option(word option, const double n[2], size_t count, asset_material *look, asset_map *map) {
    float(*rows)[3] = map->transform, offset = 1 - rows[1][1] - rows[1][2];
    if (word_is(option, "-s") && count) {
        rows[0][0] = finite_float(n[0]);
        rows[1][1] = count > 1 ? finite_float(n[1]) : 1;
    } else if (word_is(option, "-o") && count) {
        rows[0][2] = finite_float(n[0]);
        offset = count > 1 ? finite_float(n[1]) : 0;
    } else if (word_is(option, "-bm") && count) {
        look->normal_scale = finite_float(n[0]);
    }
    rows[1][2] = 1 - rows[1][1] - offset;
}

/* Options, such as -s 1 1 1, come before a texture's name, which may have spaces. */
static void read_options(scanner *s, asset_material *look, asset_map *map) {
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
        bool has_value = scan_word(&ahead, &value);
        if (has_value && word_is(option, "-clamp"))
            map->sampler.wrap[0] = map->sampler.wrap[1] = word_is(value, "on") ? ASSET_CLAMP : ASSET_REPEAT;
        double n[3] = {0};
        size_t count = has_value && takes_numbers && word_to_number(value, n);
        for (scanner next = ahead;
             takes_numbers && scan_word(&next, &value) && word_to_number(value, &n[count < 2 ? count : 2]); count++)
            ahead = next;
        apply_option(option, n, count, look, map);
    }
}

static void copy_name(word name, char text[PATH_SIZE]) {
    if (name.length >= 2 && name.text[0] == '"' && name.text[name.length - 1] == '"')
        name = (word){name.text + 1, name.length - 2};
    snprintf(text, PATH_SIZE, "%.*s", (int)(name.length < PATH_SIZE ? name.length : PATH_SIZE - 1), name.text);
}

static bool read_map(scanner *s, raw_mesh *d, raw_material *material, uint32_t image) {
    read_options(s, &material->look, &material->look.maps[raw_image_slot(image)]);
    char name[PATH_SIZE];
    copy_name(scan_rest(s), name);
    return !name[0] || material->images[image] != ASSET_NONE ||
           raw_mesh_add_image(d, name, s->path, NULL, &material->images[image]);
}

static void take_numbers(word keyword, const float n[3], definition *def) {
    raw_material *material = def->material;
    asset_material *look = &material->look;
    bool black = n[0] + n[1] + n[2] == 0;
    float share = fminf(fmaxf(n[0], 0), 1);
    if (word_is(keyword, "kd")) {
        memcpy(material->color, n, sizeof(float[3]));
        material->image_replaces_color = black; /* Maya writes black for a material that has a texture. */
    } else if (word_is(keyword, "ke")) {
        for (int i = 0; i < 3; i++)
            look->emissive[i] = srgb_to_linear(fminf(fmaxf(n[i], 0), 100));
        def->has_emission = !black;
    } else if (word_is(keyword, "ks")) {
        def->lacks_highlight = black;
    } else if (word_is(keyword, "d") || (word_is(keyword, "tr") && !def->has_dissolve)) {
        def->has_dissolve = word_is(keyword, "d");
        material->color[3] = def->has_dissolve ? share : 1 - share;
    } else if (word_is(keyword, "pr") || (word_is(keyword, "ns") && !def->has_roughness)) {
        def->has_roughness = word_is(keyword, "pr");
        look->roughness = def->has_roughness ? share : roughness_from_shininess(n[0]);
    } else if (word_is(keyword, "pm")) {
        look->metallic = share;
    }
}

static bool read_statement(scanner *s, word keyword, raw_mesh *d, definition *def) {
    static const struct {
        const char *keyword;
        uint32_t image;
    } maps[] = {{"map_kd", MAP_BASE_COLOR}, {"map_d", RAW_MASK},  {"map_ke", MAP_EMISSIVE}, {"map_pr", RAW_ROUGHNESS},
                {"map_pm", RAW_METALLIC},   {"norm", MAP_NORMAL}, {"map_bump", RAW_BUMP},   {"bump", RAW_BUMP}};
    static const char *const factors[] = {"kd", "ke", "ks", "d", "tr", "ns", "pr", "pm"};
    for (size_t i = 0; i < COUNT_OF(maps); i++)
        if (word_is(keyword, maps[i].keyword))
            return read_map(s, d, def->material, maps[i].image);
    for (size_t i = 0; i < COUNT_OF(factors); i++) {
        double n[3] = {0};
        size_t count;
        if (!word_is(keyword, factors[i]))
            continue;
        if (scan_numbers(s, 1, 3, n, &count))
            take_numbers(
                keyword,
                (const float[]){finite_float(n[0]), finite_float(n[count == 3]), finite_float(n[count == 3 ? 2 : 0])},
                def);
        else
            raw_mesh_warn(d, "%s; the line is left out", s->problem->message);
    }
    return true;
}

/* Exporters disagree on which end of the opacity is clear, so a material that would be invisible is opaque. */
static void finish_definition(const definition *def) {
    raw_material *material = def->material;
    if (!material)
        return;
    if (def->lacks_highlight && !def->has_roughness)
        material->look.roughness = 1;
    for (int i = 0; material->images[MAP_EMISSIVE] != ASSET_NONE && !def->has_emission && i < 3; i++)
        material->look.emissive[i] = 1;
    material->look.alpha_mode = material->color[3] > 0 && material->color[3] < 1 ? ALPHA_BLEND : ALPHA_OPAQUE;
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
    definition def = {0};
    bool ok = true, defines_any = false;
    for (word keyword; ok && scan_any_word(&s, &keyword); scan_next_line(&s)) {
        if (word_is(keyword, "newmtl")) {
            word name = scan_rest(&s);
            defines_any = true;
            const json_t *place = json_object_getn(places, name.text, name.length);
            finish_definition(&def);
            def = (definition){.material =
                                   json_is_integer(place) ? &d->materials.items[json_integer_value(place)] : NULL};
            if (def.material)
                json_object_setn_new_nocheck(places, name.text, name.length, json_null());
        } else if (def.material) {
            ok = read_statement(&s, keyword, d, &def);
        }
    }
    finish_definition(&def);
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
