/* STL, as text or binary. Its normals belong to facets and would make every edge a hard one, so they are not read. */
#include <math.h>

#include "base/hash.h"
#include "import/core/bytes.h"
#include "import/core/readers.h"

enum {
    HEADER_BYTES = 84,
    FACET_BYTES = 50,
    NORMAL_BYTES = 12
};

/* Each position is written about six times. Remembering the last vertex with each hash spares most of the copies. */
typedef struct stl {
    raw_mesh *raw;
    uint32_t *recent; /* A vertex's number + 1. */
    size_t slots;
} stl;

static bool add_corner(stl *r, const double position[3]) {
    raw_mesh *d = r->raw;
    raw_vertex vertex = RAW_BLANK_VERTEX;
    memcpy(vertex.position, position, sizeof vertex.position);
    uint32_t *slot = &r->recent[hash_bytes(0, position, sizeof vertex.position) % r->slots];
    if (!*slot || memcmp(d->vertices.items[*slot - 1].position, position, sizeof vertex.position) != 0) {
        if (!raw_mesh_add_vertex(d, &vertex))
            return false;
        *slot = (uint32_t)d->vertices.count;
    }
    return raw_mesh_add_corner(d, *slot - 1);
}

static bool check_count(const char *header, size_t size, raw_mesh *d) {
    if (size < HEADER_BYTES)
        return RAW_FAIL(d, "it is cut short, or is not an STL file");
    size_t count = bytes_u32(header + HEADER_BYTES - 4), held = (size - HEADER_BYTES) / FACET_BYTES;
    if (count > held)
        return RAW_FAIL(d, "it is cut short: it declares %zu triangles, and holds %zu", count, held);
    return count ? raw_mesh_allow_triangles(d, (double)count) : RAW_FAIL(d, "it has no triangles");
}

static bool read_binary(stl *r, const file_data *data) {
    raw_mesh *d = r->raw;
    if (!check_count(data->bytes, data->size, d))
        return false;
    size_t count = bytes_u32(data->bytes + HEADER_BYTES - 4), held = (data->size - HEADER_BYTES) / FACET_BYTES;
    if (count < held)
        raw_mesh_warn(d, "%s: it declares %zu triangles, and the bytes after them are ignored", d->path, count);
    for (size_t facet = 0; facet < count; facet++) {
        const char *at = data->bytes + HEADER_BYTES + facet * FACET_BYTES + NORMAL_BYTES;
        for (int corner = 0; corner < 3; corner++) {
            double position[3];
            for (int axis = 0; axis < 3; axis++, at += 4)
                position[axis] = bytes_number(at, (number_type){.size = 4, .is_real = true}, false);
            if (!add_corner(r, position))
                return false;
        }
        if (!raw_mesh_close_polygon(d))
            return false;
    }
    return true;
}

static bool expect(scanner *s, word *w, bool already_read, const char *keyword) {
    if (!already_read && !scan_any_word(s, w))
        return SCAN_FAIL(s, "it is cut short before \"%s\"", keyword);
    return word_is(*w, keyword) || SCAN_FAIL(s, "%sexpected \"%s\", not \"%.*s\"",
                                             s->at == s->end ? "it is cut short: " : "", keyword, WORD_SHOWN(*w));
}

static bool read_facet(stl *r, scanner *s) {
    word w;
    for (int skipped = 0; scan_any_word(s, &w) && !word_is(w, "outer") && skipped < 4;) /* normal x y z */
        skipped++;
    if (!expect(s, &w, w.length > 0, "outer") || !expect(s, &w, false, "loop") || !expect(s, &w, false, "vertex"))
        return false;
    do {
        double position[3];
        for (int axis = 0; axis < 3; axis++) {
            if (!scan_any_word(s, &w))
                return SCAN_FAIL(s, "it is cut short within a vertex");
            if (!scan_as_number(s, w, &position[axis]))
                return false;
        }
        if (!scan_check_position(s, position) || !add_corner(r, position))
            return false;
    } while (scan_any_word(s, &w) && word_is(w, "vertex"));
    if (!expect(s, &w, w.length > 0, "endloop") || !expect(s, &w, false, "endfacet"))
        return false;
    return r->raw->corners.count >= 3 ? raw_mesh_close_polygon(r->raw) : SCAN_FAIL(s, "a facet needs three vertices");
}

static bool read_solid(stl *r, scanner *s) {
    raw_mesh *d = r->raw;
    word w = scan_rest(s);
    if (!raw_mesh_start_group(d, ASSET_NONE, w.text, w.length))
        return false;
    while (scan_any_word(s, &w) && word_is(w, "facet"))
        if (!read_facet(r, s))
            return false;
    if (w.length && w.length < strlen("endsolid") && s->at == s->end && (w.text[0] | 0x20) == 'e')
        raw_mesh_warn(d, "%s:%zu: the last line is cut short", d->path, s->line);
    else if (!word_is(w, "end") && !expect(s, &w, w.length > 0, "endsolid"))
        return false;
    scan_rest(s);
    return true;
}

bool stl_is_exact_binary(const file_data *data) {
    return data->size >= HEADER_BYTES &&
           data->size == HEADER_BYTES + FACET_BYTES * (uint64_t)bytes_u32(data->bytes + HEADER_BYTES - 4);
}

/* Binary files may start with "solid" too, but the top byte of any count within the limit is one that text lacks. */
static bool is_text(const file_data *data) {
    for (size_t i = 0; i < HEADER_BYTES && i < data->size; i++)
        if ((uint8_t)data->bytes[i] < '\t')
            return false;
    return true;
}

bool stl_check_head(const file_data *head, size_t size, raw_mesh *d) {
    return is_text(head) || check_count(head->bytes, size, d);
}

bool stl_read(const file_data *data, raw_mesh *d) {
    d->faceted = true;
    bool text = is_text(data);
    stl r = {.raw = d, .slots = data->size / (text ? 100 : 25) + 64};
    r.recent = calloc(r.slots, sizeof *r.recent);
    if (!r.recent)
        return FAIL_MEMORY(d->problem);
    bool ok = text || read_binary(&r, data);
    scanner s = scanner_start(d->path, data, d->problem);
    for (word w; ok && text && scan_any_word(&s, &w);)
        ok = expect(&s, &w, true, "solid") && read_solid(&r, &s);
    free(r.recent);
    return ok;
}
