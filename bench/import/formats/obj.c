/* Wavefront OBJ, in two passes: the first reads coordinates and counts triangles, and the second reads faces. */
#include <string.h>

#include "import/core/readers.h"

enum {
    POSITION,
    UV,
    NORMAL,
    KINDS,
    MAX_LOOKS = 8, /* For a vertex to share. Welding finds the rest, and a fan's centre cannot slow the search. */
    MAX_LIBRARIES = 1000
};

typedef struct obj_vector {
    float values[3];
} obj_vector;

/* The raw mesh's first vertices are the "v" lines. One that is used with another UV or normal gets a copy. */
typedef struct obj_use {
    uint32_t uv, normal; /* From 1; 0 is none. */
    uint32_t next;       /* Another copy; 0 is none. */
    bool taken;
} obj_use;

typedef struct obj {
    raw_mesh *raw;
    scanner scan;
    LIST(obj_vector) uvs, normals;
    LIST(obj_use) uses;
    size_t totals[KINDS], so_far[KINDS];
    double triangles;
    json_t *materials, *libraries; /* Keyed by name. */
    uint32_t object;               /* Its node, or ASSET_NONE. */
    bool warned;
    bool beyond_repair; /* The fault is not one that cutting a line short can cause. */
} obj;

typedef bool obj_statement(obj *o, word keyword);

static int coordinate_kind(word keyword) {
    return word_is(keyword, "v") ? POSITION : word_is(keyword, "vt") ? UV : word_is(keyword, "vn") ? NORMAL : KINDS;
}

static size_t skip_words(scanner *s) {
    size_t count = 0;
    for (word w; scan_word(s, &w);)
        count++;
    return count;
}

static bool read_position(obj *o) {
    double n[7] = {0};
    size_t count;
    if (!scan_numbers(&o->scan, 3, COUNT_OF(n), n, &count))
        return false;
    o->beyond_repair = !scan_check_position(&o->scan, n);
    if (o->beyond_repair)
        return false;
    raw_vertex vertex = RAW_BLANK_VERTEX;
    memcpy(vertex.position, n, sizeof vertex.position);
    vertex.raw_color = count >= 6;
    for (int i = 0; vertex.raw_color && i < 3; i++)
        vertex.color[i] = finite_float(n[3 + i]);
    return raw_mesh_add_vertex(o->raw, &vertex);
}

static bool read_coordinates(obj *o, word keyword) {
    if (word_is(keyword, "f")) {
        size_t corners = skip_words(&o->scan);
        o->triangles += corners > 2 ? (double)(corners - 2) : 0;
        o->beyond_repair = !raw_mesh_allow_triangles(o->raw, o->triangles);
        return !o->beyond_repair;
    }
    int kind = coordinate_kind(keyword);
    if (kind == KINDS)
        return true;
    if (kind == POSITION)
        return read_position(o);
    double n[3] = {0};
    size_t count;
    if (!scan_numbers(&o->scan, kind == UV ? 1 : 3, 3, n, &count))
        return false;
    obj_vector vector = {{finite_float(n[0]), finite_float(kind == UV ? 1 - n[1] : n[1]), finite_float(n[2])}};
    return (kind == UV ? LIST_ADD(o->uvs, vector) : LIST_ADD(o->normals, vector)) || FAIL_MEMORY(o->scan.problem);
}

/* Reads v, v/vt, v//vn or v/vt/vn as numbers from 1, with 0 for what is not given. */
static bool read_corner(obj *o, word w, uint32_t numbers[KINDS]) {
    static const char *const names[KINDS] = {"vertex", "texture", "normal"};
    const char *at = w.text, *end = w.text + w.length;
    for (int kind = 0; kind < KINDS && at < end; kind++) {
        bool negative = *at == '-';
        at += negative || *at == '+';
        const char *first = at;
        int64_t value = 0;
        for (; at < end && *at >= '0' && *at <= '9'; at++)
            value = value <= UINT32_MAX ? 10 * value + (*at - '0') : value;
        bool given = at > first;
        if ((at < end && *at++ != '/') || (!given && (negative || kind == POSITION)))
            return SCAN_FAIL(&o->scan, "expected a corner such as 1 or 1/2/3, not \"%.*s\"", WORD_SHOWN(w));
        if (!given || (kind != POSITION && !o->totals[kind])) /* Some exporters number what they never wrote. */
            continue;
        value = negative ? (int64_t)o->so_far[kind] + 1 - value : value;
        o->beyond_repair = value < 1 || value > (int64_t)o->totals[kind];
        if (o->beyond_repair)
            return SCAN_FAIL(&o->scan, "the %s index in \"%.*s\" is out of range: they run from 1 to %zu", names[kind],
                             WORD_SHOWN(w), o->totals[kind]);
        numbers[kind] = (uint32_t)value;
    }
    return at == end || SCAN_FAIL(&o->scan, "expected a corner such as 1 or 1/2/3, not \"%.*s\"", WORD_SHOWN(w));
}

static bool add_corner(obj *o, const uint32_t numbers[KINDS]) {
    raw_mesh *d = o->raw;
    uint32_t first = numbers[POSITION] - 1, vertex = first;
    obj_use use = {numbers[UV], numbers[NORMAL], o->uses.items[first].next, true};
    if (o->uses.items[first].taken) {
        for (int look = 0; look < MAX_LOOKS && (!look || vertex); look++, vertex = o->uses.items[vertex].next)
            if (o->uses.items[vertex].uv == use.uv && o->uses.items[vertex].normal == use.normal)
                return raw_mesh_add_corner(d, vertex);
        vertex = (uint32_t)d->vertices.count;
        if (!raw_mesh_add_vertex(d, &d->vertices.items[first]))
            return false;
        if (!LIST_ADD(o->uses, use))
            return FAIL_MEMORY(d->problem);
        o->uses.items[first].next = vertex;
    }
    o->uses.items[vertex] = use;
    static const obj_vector none = {{0}};
    raw_vertex *v = &d->vertices.items[vertex];
    memcpy(v->uv, use.uv ? &o->uvs.items[use.uv - 1] : &none, sizeof v->uv);
    memcpy(v->normal, use.normal ? &o->normals.items[use.normal - 1] : &none, sizeof v->normal);
    return raw_mesh_add_corner(d, vertex);
}

static bool read_face(obj *o) {
    raw_mesh *d = o->raw;
    d->corners.count = 0;
    for (word w; scan_word(&o->scan, &w);) {
        uint32_t numbers[KINDS] = {0};
        if (!read_corner(o, w, numbers) || !add_corner(o, numbers))
            return false;
    }
    bool unfinished = scan_line_is_unfinished(&o->scan);
    if (d->corners.count < 3 && (unfinished || !d->corners.count))
        return SCAN_FAIL(&o->scan, "a face needs three corners");
    if (d->corners.count < 3)
        raw_mesh_warn(d, "%s:%zu: a face with fewer than three corners is left out", d->path, o->scan.line);
    else if (unfinished)
        raw_mesh_warn(d, "%s:%zu: the last line has no line end, so its face may be cut short", d->path, o->scan.line);
    return raw_mesh_close_polygon(d);
}

static bool use_material(obj *o, word name) {
    raw_mesh *d = o->raw;
    const json_t *known = json_object_getn(o->materials, name.text, name.length);
    d->style.material = (uint32_t)json_integer_value(known);
    if (known || !name.length || word_is(name, "(null)"))
        return true;
    return raw_mesh_add_material(d, name.text, name.length, &d->style.material) &&
           (json_object_setn_new_nocheck(o->materials, name.text, name.length, json_integer(d->style.material)) == 0 ||
            FAIL_MEMORY(d->problem));
}

static bool note_library(obj *o, word files) {
    if (json_object_size(o->libraries) >= MAX_LIBRARIES)
        return SCAN_FAIL(&o->scan, "it names more than %d material files", MAX_LIBRARIES);
    return !files.length || json_object_setn_new_nocheck(o->libraries, files.text, files.length, json_null()) == 0 ||
           FAIL_MEMORY(o->scan.problem);
}

static void pass_over(obj *o, word keyword) {
    static const char *const harmless[] = {"l",      "p",     "vp",       "mg",       "lod",        "usemap",
                                           "maplib", "bevel", "c_interp", "d_interp", "shadow_obj", "trace_obj"};
    bool known = false;
    for (size_t i = 0; !known && i < COUNT_OF(harmless); i++)
        known = word_is(keyword, harmless[i]);
    if (!known && !o->warned)
        raw_mesh_warn(o->raw, "%s:%zu: lines such as \"%.*s\" are ignored", o->scan.path, o->scan.line,
                      WORD_SHOWN(keyword));
    o->warned = o->warned || !known;
    if (known)
        skip_words(&o->scan);
}

static bool read_structure(obj *o, word keyword) {
    raw_mesh *d = o->raw;
    if (word_is(keyword, "f"))
        return read_face(o);
    int kind = coordinate_kind(keyword);
    if (kind != KINDS) {
        o->so_far[kind]++;
        skip_words(&o->scan);
    } else if (word_is(keyword, "o") || word_is(keyword, "g")) {
        word name = scan_rest(&o->scan);
        if (!raw_mesh_start_group(d, word_is(keyword, "g") ? o->object : ASSET_NONE, name.text, name.length))
            return false;
        o->object = word_is(keyword, "o") ? d->style.group : o->object;
    } else if (word_is(keyword, "s")) {
        word w;
        double group = 0;
        if (scan_word(&o->scan, &w) && !word_to_number(w, &group))
            group = word_is(w, "on");
        d->style.smoothing = group >= 0 && group <= UINT32_MAX ? (uint32_t)group : 0;
    } else if (word_is(keyword, "usemtl")) {
        return use_material(o, scan_rest(&o->scan));
    } else if (word_is(keyword, "mtllib")) {
        return note_library(o, scan_rest(&o->scan));
    } else {
        pass_over(o, keyword);
    }
    return true;
}

/* A bad last line with no line end is taken off `text`, with a warning. */
static bool read_pass(obj *o, file_data *text, obj_statement *statement) {
    raw_mesh *d = o->raw;
    o->scan = scanner_start(d->path, text, d->problem);
    o->scan.comments = o->scan.continuations = true;
    for (word keyword; scan_any_word(&o->scan, &keyword); scan_next_line(&o->scan)) {
        size_t indices = d->indices.count;
        if (statement(o, keyword))
            continue;
        bool has_faces = statement == read_structure ? indices > 0 : o->triangles > 0;
        if (o->beyond_repair || !has_faces || d->indices.count != indices || d->problem->status != STATUS_BAD_INPUT ||
            !scan_line_is_unfinished(&o->scan))
            return false;
        raw_mesh_warn(d, "%s; this last line seems cut short, and is left out", d->problem->message);
        text->size = (size_t)(keyword.text - text->bytes);
    }
    return true;
}

static bool read_libraries(obj *o) {
    mtl_outcome found = {0};
    for (void *i = json_object_iter(o->libraries); i; i = json_object_iter_next(o->libraries, i))
        if (!mtl_read((word){json_object_iter_key(i), json_object_iter_key_len(i)}, o->materials, o->raw, &found))
            return false;
    void (*warn)(raw_mesh *, const char *, ...) = found.doubtful ? raw_mesh_warn_missing : raw_mesh_warn;
    for (void *i = json_object_iter(o->materials); !found.absent && i; i = json_object_iter_next(o->materials, i))
        if (json_is_integer(json_object_iter_value(i)))
            warn(o->raw, "%s: no .mtl file defines the material \"%.100s\", so it is drawn plain", o->scan.path,
                 json_object_iter_key(i));
    return true;
}

bool obj_read(const file_data *data, raw_mesh *d) {
    obj o = {.raw = d, .materials = json_object(), .libraries = json_object(), .object = ASSET_NONE};
    file_data text = *data;
    bool ok = (o.materials && o.libraries) ? read_pass(&o, &text, read_coordinates) : FAIL_MEMORY(d->problem);
    if (ok) {
        o.totals[POSITION] = o.uses.count = d->vertices.count;
        o.totals[UV] = o.uvs.count;
        o.totals[NORMAL] = o.normals.count;
        o.uses.capacity = o.uses.count + 1;
        o.uses.items = calloc(o.uses.capacity, sizeof *o.uses.items);
        raw_mesh_settle_colors(d);
        ok = o.uses.items ? read_pass(&o, &text, read_structure) : FAIL_MEMORY(d->problem);
    }
    ok = ok && (!d->indices.count || read_libraries(&o));
    free(o.uvs.items);
    free(o.normals.items);
    free(o.uses.items);
    json_decref(o.materials);
    json_decref(o.libraries);
    return ok;
}
