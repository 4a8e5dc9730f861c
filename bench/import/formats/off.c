/* Geomview's OFF, with the prefixes ST, C and N for texture coordinates, colours and normals. */
#include <string.h>

#include "import/core/readers.h"

enum {
    MIN_VERTEX_BYTES = 6, /* "0 0 0" and a line end. */
    MIN_FACE_BYTES = 2
};

typedef struct off {
    raw_mesh *raw;
    scanner scan;
    bool has_uvs, has_colors, has_normals;
    uint32_t vertex_count, face_count;
    bool lacks_corners; /* The last face read. */
} off;

static bool take_prefix(word *w, const char *prefix) {
    size_t length = strlen(prefix);
    if (w->length < length || !word_is((word){w->text, length}, prefix))
        return false;
    *w = (word){w->text + length, w->length - length};
    return true;
}

static bool read_counts(off *o) {
    scanner *s = &o->scan;
    word first, w;
    if (!scan_any_word(s, &first))
        return SCAN_FAIL(s, "it is empty");
    w = first;
    o->has_uvs = take_prefix(&w, "st");
    o->has_colors = take_prefix(&w, "c");
    o->has_normals = take_prefix(&w, "n");
    double number;
    if (!take_prefix(&w, "off") && !word_to_number(first, &number)) /* The keyword is optional. */
        return SCAN_FAIL(s, "expected OFF, COFF, NOFF or STOFF, not \"%.*s\"", WORD_SHOWN(first));
    if (!w.length && !scan_any_word(s, &w)) /* ModelNet's files have no space after the keyword. */
        return SCAN_FAIL(s, "it is cut short before its counts");
    if (word_is(w, "binary"))
        return SCAN_FAIL(s, "binary OFF cannot be read; save the model as text, or as PLY");
    if (!scan_as_count(s, w, &o->vertex_count))
        return false;
    if (!scan_any_word(s, &w))
        return SCAN_FAIL(s, "it is cut short before its count of faces");
    return scan_as_count(s, w, &o->face_count);
}

bool off_check_head(const file_data *head, size_t size, raw_mesh *d) {
    (void)size;
    off o = {.raw = d, .scan = scanner_start(d->path, head, &(problem){0})};
    o.scan.comments = true;
    return !read_counts(&o) || raw_mesh_allow_triangles(d, o.face_count);
}

static bool read_header(off *o) {
    scanner *s = &o->scan;
    if (!read_counts(o))
        return false;
    if (MIN_VERTEX_BYTES * (double)o->vertex_count + MIN_FACE_BYTES * (double)o->face_count > (double)(s->end - s->at))
        return SCAN_FAIL(s, "it is cut short: it declares %u vertices and %u faces", o->vertex_count, o->face_count);
    return raw_mesh_allow_triangles(o->raw, o->face_count);
}

/* Goes to the start of the next line that has a word. */
static bool next_record(scanner *s, const char *kind, uint32_t index, uint32_t count) {
    word w;
    if (!scan_next_line(s) || !scan_any_word(s, &w))
        return SCAN_FAIL(s, "it is cut short: it declares %u %s, and holds %u", count, kind, index);
    s->at = w.text;
    return true;
}

static void set_color(raw_vertex *vertex, const double color[3]) {
    for (int i = 0; i < 3; i++)
        vertex->color[i] = finite_float(color[i]);
    vertex->raw_color = true;
}

static bool read_vertex(off *o) {
    double n[12] = {0};
    size_t color_at = o->has_normals ? 6 : 3, uv_count = o->has_uvs ? 2 : 0, count;
    if (!scan_numbers(&o->scan, color_at + uv_count, COUNT_OF(n), n, &count) || !scan_check_position(&o->scan, n))
        return false;
    raw_vertex vertex = RAW_BLANK_VERTEX;
    memcpy(vertex.position, n, sizeof vertex.position);
    for (int i = 0; o->has_normals && i < 3; i++)
        vertex.normal[i] = finite_float(n[3 + i]);
    if (o->has_colors && count >= color_at + 3 + uv_count)
        set_color(&vertex, n + color_at);
    if (o->has_uvs) {
        vertex.uv[0] = finite_float(n[count - 2]);
        vertex.uv[1] = finite_float(1 - n[count - 1]);
    }
    return raw_mesh_add_vertex(o->raw, &vertex);
}

static bool read_face(off *o) {
    scanner *s = &o->scan;
    raw_mesh *d = o->raw;
    word w;
    uint32_t corners, vertex;
    scan_word(s, &w);
    if (!scan_as_count(s, w, &corners))
        return false;
    for (uint32_t i = 0; i < corners; i++) {
        o->lacks_corners = !scan_word(s, &w);
        if (o->lacks_corners)
            return SCAN_FAIL(s, "the line is cut short: expected %u corners, not %u", corners, i);
        if (!scan_as_count(s, w, &vertex))
            return false;
        if (vertex >= o->vertex_count)
            return SCAN_FAIL(s, "the index %u is out of range: there are %u vertices", vertex, o->vertex_count);
        if (!raw_mesh_add_corner(d, vertex))
            return false;
    }
    double color[3];
    size_t count;
    if (!scan_numbers(s, 0, 3, color, &count))
        return false;
    for (uint32_t i = 0; count == 3 && i < corners; i++) {
        raw_vertex copy = d->vertices.items[d->corners.items[i]];
        set_color(&copy, color);
        d->corners.items[i] = (uint32_t)d->vertices.count;
        if (!raw_mesh_add_vertex(d, &copy))
            return false;
    }
    return true;
}

bool off_read(const file_data *data, raw_mesh *d) {
    off o = {.raw = d, .scan = scanner_start(d->path, data, d->problem)};
    o.scan.comments = true;
    if (!read_header(&o))
        return false;
    for (uint32_t i = 0; i < o.vertex_count; i++)
        if (!next_record(&o.scan, "vertices", i, o.vertex_count) || !read_vertex(&o))
            return false;
    for (uint32_t i = 0; i < o.face_count; i++) {
        if (!next_record(&o.scan, "faces", i, o.face_count))
            return false;
        bool whole = read_face(&o), unfinished = i && i + 1 == o.face_count && scan_line_is_unfinished(&o.scan);
        if (whole ? !raw_mesh_close_polygon(d) : !unfinished || !o.lacks_corners)
            return false;
        if (!whole)
            raw_mesh_warn(d, "%s; this last face is left out", d->problem->message);
        else if (unfinished)
            raw_mesh_warn(d, "%s:%zu: the last line has no line end, so its face may be cut short", d->path,
                          o.scan.line);
    }
    raw_mesh_settle_colors(d);
    return true;
}
