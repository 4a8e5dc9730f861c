/* The data of a PLY file, as text or in either byte order. */
#include "import/formats/ply_header.h"

typedef struct ply {
    raw_mesh *raw;
    scanner scan;
    ply_header header;
    const ply_element *element; /* The one being read, */
    uint32_t index;             /* and which of its records. */
    double values[PLY_OTHER + 1];
    bool raw_color;
    bool begun, ran_out;   /* The record has a value; the file ended within it. */
    LIST(double) lists[2]; /* Indices, and the corners' UVs. */
    size_t vertex_count;
} ply;

static bool has(const ply *r, ply_role first, uint32_t count) {
    uint32_t bits = ((1u << count) - 1) << first;
    return (r->element->roles & bits) == bits;
}

static bool refuse(const ply *r, const char *fault) {
    scan_refuse(&r->scan, "%s", fault);
    if (r->header.binary)
        raw_mesh_refuse(r->raw, "%.*s %u of %u: %s", WORD_SHOWN(r->element->name), r->index + 1, r->element->count,
                        fault);
    return false;
}

static bool read_value(ply *r, number_type type, double *value) {
    scanner *s = &r->scan;
    word w = {0};
    *value = 0;
    r->ran_out = r->header.binary ? s->end - s->at < type.size : !scan_any_word(s, &w);
    if (r->ran_out)
        return refuse(r, "the file is cut short");
    r->begun = true;
    if (!r->header.binary)
        return scan_as_number(s, w, value);
    *value = bytes_number(s->at, type, r->header.big_endian);
    s->at += type.size;
    return true;
}

static bool read_list(ply *r, const ply_property *property) {
    double length, value;
    if (!read_value(r, property->length_type, &length))
        return false;
    if (!(length >= 0 && length <= UINT32_MAX) || length != (uint32_t)length)
        return refuse(r, "a list's length is not a whole number");
    r->ran_out = length > (double)(r->scan.end - r->scan.at);
    if (r->ran_out)
        return refuse(r, "the file is cut short");
    if (length > RAW_MAX_VERTICES)
        return refuse(r, "a list is too long");
    for (uint32_t i = 0; i < (uint32_t)length; i++) {
        if (!read_value(r, property->type, &value))
            return false;
        if (property->role != PLY_OTHER && !LIST_ADD(r->lists[property->role == PLY_CORNER_UVS], value))
            return FAIL_MEMORY(r->scan.problem);
    }
    return true;
}

static bool read_record(ply *r) {
    r->lists[0].count = r->lists[1].count = 0;
    r->begun = false;
    for (size_t k = r->element->first; k < r->element->end; k++) {
        const ply_property *property = &r->header.properties.items[k];
        double *value = &r->values[property->role];
        if (property->length_type.size ? !read_list(r, property) : !read_value(r, property->type, value))
            return false;
        if (property->role >= PLY_RED && property->role < PLY_RED + 3) {
            r->raw_color = property->type.is_real;
            *value /= r->raw_color ? 1 : property->type.size == 2 && !property->type.is_signed ? 65535 : 255;
        }
    }
    word w;
    return r->header.binary || !scan_word(&r->scan, &w) ||
           refuse(r, "the line has more values than the header declares");
}

static void take_color(const ply *r, raw_vertex *vertex) {
    for (int i = 0; i < 3; i++)
        vertex->color[i] = finite_float(r->values[PLY_RED + i]);
    vertex->raw_color = r->raw_color;
}

/* Scanners write NaN for points that they missed, so only a vertex that a face uses has to be finite. */
static bool add_vertex(ply *r) {
    raw_vertex vertex = RAW_BLANK_VERTEX;
    for (int axis = 0; axis < 3; axis++) {
        vertex.position[axis] = r->values[PLY_X + axis];
        vertex.normal[axis] = has(r, PLY_NORMAL_X, 3) ? finite_float(r->values[PLY_NORMAL_X + axis]) : 0;
    }
    if (has(r, PLY_U, 2)) {
        vertex.uv[0] = finite_float(r->values[PLY_U]);
        vertex.uv[1] = finite_float(1 - r->values[PLY_U + 1]);
    }
    if (has(r, PLY_RED, 3))
        take_color(r, &vertex);
    r->vertex_count++;
    return raw_mesh_add_vertex(r->raw, &vertex);
}

static bool check_index(const ply *r, double index) {
    return (index >= 0 && index < (double)r->vertex_count && index == (uint32_t)index) ||
           refuse(r, "a vertex index is out of range");
}

static bool add_face(ply *r) {
    raw_mesh *d = r->raw;
    size_t count = r->lists[0].count;
    bool own_uvs = r->lists[1].count == 2 * count, own_color = has(r, PLY_RED, 3);
    double texture = has(r, PLY_TEXTURE_NUMBER, 1) ? r->values[PLY_TEXTURE_NUMBER] : 0;
    d->style.material = texture >= 0 && texture + 1 < (double)d->materials.count ? (uint32_t)texture + 1 : 0;
    for (size_t i = 0; i < count; i++) {
        if (!check_index(r, r->lists[0].items[i]))
            return false;
        uint32_t vertex = (uint32_t)r->lists[0].items[i];
        if (own_uvs || own_color) {
            raw_vertex copy = d->vertices.items[vertex];
            if (own_uvs) {
                copy.uv[0] = finite_float(r->lists[1].items[2 * i]);
                copy.uv[1] = finite_float(1 - r->lists[1].items[2 * i + 1]);
            }
            if (own_color)
                take_color(r, &copy);
            vertex = (uint32_t)d->vertices.count;
            if (!raw_mesh_add_vertex(d, &copy))
                return false;
        }
        if (!raw_mesh_add_corner(d, vertex))
            return false;
    }
    return raw_mesh_close_polygon(d);
}

/* -1 ends a strip. */
static bool add_strips(ply *r) {
    const double *at = r->lists[0].items;
    r->raw->style.material = r->raw->materials.count > 1;
    for (size_t i = 0, length = 0; i < r->lists[0].count; i++) {
        length = at[i] == -1 ? 0 : length + 1;
        if (length && !check_index(r, at[i]))
            return false;
        size_t odd = length % 2;
        if (length >= 3 &&
            !raw_mesh_add_triangle(r->raw, (uint32_t)at[i - 1 - odd], (uint32_t)at[i - 2 + odd], (uint32_t)at[i]))
            return false;
    }
    return true;
}

static bool read_records(ply *r) {
    raw_mesh *d = r->raw;
    const ply_element *e = r->element;
    bool vertices = word_is(e->name, "vertex"), faces = word_is(e->name, "face"),
         strips = word_is(e->name, "tristrips");
    if (vertices && (!has(r, PLY_X, 3) || r->vertex_count))
        return RAW_FAIL(d, "it needs one vertex element, with x, y and z");
    if ((faces || strips) && e->count && (!has(r, PLY_INDICES, 1) || !r->vertex_count))
        return RAW_FAIL(d, "its faces need a list named vertex_indices, and vertices before them");
    for (r->index = 0; e->end > e->first && r->index < e->count; r->index++) {
        bool whole = read_record(r);
        bool unfinished = faces && r->index && r->index + 1 == e->count && !r->header.binary && r->begun &&
                          scan_line_is_unfinished(&r->scan);
        if (!whole && (!unfinished || !r->ran_out))
            return false;
        if (!whole)
            raw_mesh_warn(d, "%s; this last face is left out", d->problem->message);
        else if ((vertices && !add_vertex(r)) || (faces && !add_face(r)) || (strips && !add_strips(r)))
            return false;
        else if (unfinished)
            raw_mesh_warn(d, "%s:%zu: the last line has no line end, so its face may be cut short", d->path,
                          r->scan.line);
    }
    return true;
}

bool ply_read(const file_data *data, raw_mesh *d) {
    ply r = {.raw = d, .scan = scanner_start(d->path, data, d->problem)};
    bool ok = ply_header_read(&r.scan, d, &r.header), has_faces = false;
    for (size_t i = 0; ok && i < r.header.elements.count; i++) {
        r.element = &r.header.elements.items[i];
        has_faces = has_faces || word_is(r.element->name, "face") || word_is(r.element->name, "tristrips");
    }
    ok = ok && (has_faces || RAW_FAIL(d, "it has no triangles, only points"));
    for (size_t i = 0; ok && i < r.header.elements.count; i++) {
        r.element = &r.header.elements.items[i];
        ok = read_records(&r);
    }
    raw_mesh_settle_colors(d);
    free(r.header.elements.items);
    free(r.header.properties.items);
    free(r.lists[0].items);
    free(r.lists[1].items);
    return ok;
}
