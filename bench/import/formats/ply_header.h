/* The header of a PLY file: which elements follow, and what their properties mean. */
#ifndef IMPORT_FORMATS_PLY_HEADER_H
#define IMPORT_FORMATS_PLY_HEADER_H

#include "import/core/bytes.h"
#include "import/core/readers.h"

typedef enum ply_role {
    PLY_X,
    PLY_NORMAL_X = PLY_X + 3,
    PLY_U = PLY_NORMAL_X + 3,
    PLY_RED = PLY_U + 2,
    PLY_TEXTURE_NUMBER = PLY_RED + 3,
    PLY_INDICES, /* This and the next are lists. */
    PLY_CORNER_UVS,
    PLY_OTHER
} ply_role;

typedef struct ply_property {
    ply_role role;
    number_type type;
    number_type length_type; /* Its size is 0 unless this is a list. */
} ply_property;

typedef struct ply_element {
    word name;
    uint32_t count;
    uint32_t roles;    /* A bit for each that it has. */
    size_t first, end; /* In `properties`. */
} ply_element;

typedef struct ply_header {
    bool binary, big_endian;
    LIST(ply_element) elements;
    LIST(ply_property) properties;
} ply_header;

/* Leaves the scanner at the data, and adds a material for each texture. Refuses counts that the file is too small for.
 * Free the lists even if this fails. */
bool ply_header_read(scanner *s, raw_mesh *d, ply_header *h);

#endif
