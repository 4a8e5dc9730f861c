#include "import/formats/ply_header.h"

static bool read_type(scanner *s, word w, number_type *type) {
    static const struct {
        const char *name, *other_name;
        number_type type;
    } types[] = {{"char", "int8", {1, true, false}},    {"uchar", "uint8", {1, false, false}},
                 {"short", "int16", {2, true, false}},  {"ushort", "uint16", {2, false, false}},
                 {"int", "int32", {4, true, false}},    {"uint", "uint32", {4, false, false}},
                 {"float", "float32", {4, true, true}}, {"double", "float64", {8, true, true}}};
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        *type = types[i].type;
        if (word_is(w, types[i].name) || word_is(w, types[i].other_name))
            return true;
    }
    return SCAN_FAIL(s, "unknown type \"%.*s\"", WORD_SHOWN(w));
}

static ply_role find_role(word name, bool is_list) {
    static const char *const names[PLY_OTHER][4] = {{"x"},
                                                    {"y"},
                                                    {"z"},
                                                    {"nx", "normal_x"},
                                                    {"ny", "normal_y"},
                                                    {"nz", "normal_z"},
                                                    {"u", "s", "texture_u", "texture_s"},
                                                    {"v", "t", "texture_v", "texture_t"},
                                                    {"red", "r", "diffuse_red"},
                                                    {"green", "g", "diffuse_green"},
                                                    {"blue", "b", "diffuse_blue"},
                                                    {"texnumber"},
                                                    {"vertex_indices", "vertex_index"},
                                                    {"texcoord"}};
    for (int role = 0; role < PLY_OTHER; role++)
        for (int i = 0; i < 4 && names[role][i]; i++)
            if (word_is(name, names[role][i]) && is_list == (role >= PLY_INDICES))
                return (ply_role)role;
    return PLY_OTHER;
}

static bool read_property(scanner *s, ply_header *h) {
    if (!h->elements.count)
        return SCAN_FAIL(s, "a property comes before any element");
    ply_property property = {0};
    word w;
    scan_word(s, &w);
    bool is_list = word_is(w, "list");
    if (is_list) {
        scan_word(s, &w);
        if (!read_type(s, w, &property.length_type))
            return false;
        scan_word(s, &w);
    }
    if (!read_type(s, w, &property.type))
        return false;
    scan_word(s, &w);
    ply_element *element = &h->elements.items[h->elements.count - 1];
    property.role = find_role(w, is_list);
    property.role = element->roles & 1u << property.role ? PLY_OTHER : property.role;
    element->roles |= 1u << property.role;
    element->end++;
    return LIST_ADD(h->properties, property) || FAIL_MEMORY(s->problem);
}

static bool read_ply_element(scanner *s, ply_header *h) {
    ply_element element = {.first = h->properties.count, .end = h->properties.count};
    word count;
    if (!scan_word(s, &element.name) || !scan_word(s, &count))
        return SCAN_FAIL(s, "an element needs a name and a count");
    return scan_as_count(s, count, &element.count) && (LIST_ADD(h->elements, element) || FAIL_MEMORY(s->problem));
}

static bool read_comment(scanner *s, raw_mesh *d) {
    word w;
    if (!scan_word(s, &w) || !word_is(w, "texturefile"))
        return true;
    w = scan_rest(s);
    char name[PATH_SIZE];
    snprintf(name, sizeof name, "%.*s", (int)(w.length < PATH_SIZE ? w.length : PATH_SIZE - 1), w.text);
    uint32_t material;
    return raw_mesh_add_material(d, w.text, w.length, &material) &&
           raw_mesh_add_image(d, name, d->path, NULL, &d->materials.items[material].images[MAP_BASE_COLOR]);
}

static bool read_format(scanner *s, ply_header *h) {
    word w;
    scan_word(s, &w);
    h->big_endian = word_is(w, "binary_big_endian");
    h->binary = h->big_endian || word_is(w, "binary_little_endian");
    return h->binary || word_is(w, "ascii") || SCAN_FAIL(s, "unknown format \"%.*s\"", WORD_SHOWN(w));
}

static bool check_counts(const scanner *s, raw_mesh *d, const ply_header *h) {
    double bytes = 0;
    for (size_t i = 0; i < h->elements.count; i++) {
        const ply_element *element = &h->elements.items[i];
        for (size_t k = element->first; k < element->end; k++) {
            const ply_property *property = &h->properties.items[k];
            uint8_t size = property->length_type.size ? property->length_type.size : property->type.size;
            bytes += (double)element->count * (h->binary ? size : 2);
        }
        if (bytes > (double)(s->end - s->at) + !h->binary)
            return RAW_FAIL(d, "it is cut short: it is too small for the %u %.*s elements that it declares",
                            element->count, WORD_SHOWN(element->name));
        if (word_is(element->name, "face") && !raw_mesh_allow_triangles(d, element->count))
            return false;
    }
    return true;
}

bool ply_check_head(const file_data *head, size_t size, raw_mesh *d) {
    (void)size;
    scanner s = scanner_start(d->path, head, &(problem){0});
    word w;
    uint32_t count;
    for (; scan_any_word(&s, &w) && !word_is(w, "end_header"); scan_next_line(&s))
        if (word_is(w, "element") && scan_word(&s, &w) && word_is(w, "face") && scan_word(&s, &w) &&
            scan_as_count(&s, w, &count))
            return raw_mesh_allow_triangles(d, count);
    return true;
}

bool ply_header_read(scanner *s, raw_mesh *d, ply_header *h) {
    word w;
    if (!scan_any_word(s, &w) || !word_is(w, "ply"))
        return SCAN_FAIL(s, "it is not a PLY file: it does not start with \"ply\"");
    bool bare_returns = s->end - s->at >= 2 && s->at[0] == '\r' && s->at[1] != '\n', has_format = false;
    while (scan_next_line(s) && scan_any_word(s, &w) && !word_is(w, "end_header")) {
        has_format = has_format || word_is(w, "format");
        if ((word_is(w, "format") && !read_format(s, h)) || (word_is(w, "element") && !read_ply_element(s, h)) ||
            (word_is(w, "property") && !read_property(s, h)) || (word_is(w, "comment") && !read_comment(s, d)))
            return false;
    }
    if (!word_is(w, "end_header"))
        return SCAN_FAIL(s, "it is cut short before \"end_header\"");
    if (!has_format)
        return SCAN_FAIL(s, "the header has no format");
    scan_rest(s);
    if (h->binary && bare_returns && s->at < s->end) /* The data's first byte may look like the rest of a CRLF. */
        s->at++;
    else
        scan_next_line(s);
    return check_counts(s, d, h);
}
