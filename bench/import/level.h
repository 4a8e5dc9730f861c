/* Makes an asset's levels of detail from a raw mesh's instances: in floats, with cracks closed, with normals and
 * tangents, and welded. */
#ifndef IMPORT_LEVEL_H
#define IMPORT_LEVEL_H

#include "import/asset.h"
#include "import/materials/material_table.h"
#include "import/rigs/rig_builder.h"

/* The triangles of one node that have one material, and in glTF one primitive. It names their first run. */
typedef struct source_part {
    uint32_t instance, run;
} source_part;

typedef struct source_vertex {
    lod_vertex vertex; /* Before welding, so it may lack its normal. */
    uint32_t element;  /* As in raw_vertex. */
} source_vertex;

/* Where a level's triangles came from, so that what is made of them can go back into the file. Each part has a material
 * of its own, with the same number. The owner frees both lists. */
typedef struct provenance {
    LIST(source_part) parts;
    LIST(source_vertex) vertices;
} provenance;

/* A raw mesh, with what all the levels that are made from it share. */
typedef struct level_source {
    raw_mesh *raw;
    asset_up up;
    material_entry *entries;    /* For each of its materials. */
    struct vertex_copy *copies; /* For each of its vertices. */
    uint32_t stamp;             /* Counts the instances that have been copied. */
    rig_builder *rig;           /* For the caller to set, while the levels that it adds are of an asset with a rig. */
    provenance *provenance;     /* The same, for an asset of one level with a material table of its own; or NULL. */
    double world_scale;         /* Of the space that the instances are in. It starts as 1. */
} level_source;

/* Destroy the source even if this fails. */
bool level_source_create(raw_mesh *d, asset_up up, level_source *source);
void level_source_destroy(level_source *source);

/* Turns a model with this axis up so that y is. */
affine level_upright(asset_up up);

/* Adds the chain that these instances make, or only its finest level; or with a provenance, all of them as one level.
 * The asset's first level sets its origin, and adds that and `up` to the placement of any rig. */
bool levels_add(level_source *source, const instance_list *instances, bool whole_chain, material_table *materials,
                asset *a);

/* Hands the table's materials to the asset. Unless the file says which are two-sided, all are if a level is open or
 * inside out. */
void levels_finish(material_table *materials, bool knows_sides, asset *a);

#endif
