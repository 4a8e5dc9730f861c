#include "work/work_count.h"

#include <string.h>

#include "work/vertex_stage.h"

enum {
    VERTEX_CACHE = 32, /* First in, first out. It starts empty for each instance. */
    IMPOSTOR_VIEWS = 3 /* Each of an impostor's fragments blends so many. */
};

typedef struct counter {
    vertex_stage vertices;
    raster target;
    double *of;
    /* For each vertex: how many had been shaded before it last was, plus 1. */
    LIST(uint64_t) stamps;
    uint64_t shaded;
    clip_vertex cache[VERTEX_CACHE];
} counter;

static bool count_instance(counter *c, const lod_draw *draw, raster_state state, raster_counts *counts,
                           double *vertices) {
    const packed_geometry *g = c->vertices.geometry;
    const size_t count = g->sizes[PACKED_VERTICES] / g->vertex.stride;
    if (count > c->stamps.count) {
        if (!LIST_RESERVE(c->stamps, count - c->stamps.count))
            return false;
        memset(c->stamps.items, 0, count * sizeof *c->stamps.items);
        c->stamps.count = count;
    }
    const uint64_t start = c->shaded += VERTEX_CACHE;
    const uint32_t *indices = (const uint32_t *)g->parts[PACKED_INDICES] + draw->first_index;
    for (uint32_t i = 0; i < draw->index_count; i += 3) {
        clip_vertex corners[3];
        for (uint32_t k = 0; k < 3; k++) {
            /* A driver that draws nothing may read back anything. */
            const uint32_t vertex = indices[i + k] < count ? indices[i + k] : 0;
            uint64_t *stamp = &c->stamps.items[vertex];
            if (c->shaded - *stamp >= VERTEX_CACHE) {
                *stamp = ++c->shaded;
                c->cache[*stamp % VERTEX_CACHE] = vertex_stage_shade(&c->vertices, vertex);
            }
            corners[k] = c->cache[*stamp % VERTEX_CACHE];
        }
        raster_draw(&c->target, state, corners, counts);
    }
    *vertices += (double)(c->shaded - start);
    return true;
}

static double count_maps(uint32_t traits) {
    double maps = traits & TRAIT_IMPOSTOR ? IMPOSTOR_VIEWS * (traits & TRAIT_MATTE ? 2 : IMPOSTOR_TEXTURES) : 0;
    for (map_slot slot = 0; slot < MAP_SLOTS; slot++)
        maps += traits >> slot & 1;
    return maps;
}

static void add_lit_quads(const renderer *r, double quads, double *of) {
    of[WORK_SHADOWED_QUADS] += r->def.shadow_size ? quads : 0;
    of[WORK_LAMP_QUADS] += environment_lamp_count(r->def.environment) * quads;
}

static void add_shading(const counter *c, uint32_t traits, purpose use, const raster_counts *counts, double vertices) {
    double *of = c->of;
    const double quads = (double)counts->visible_quads, blocks = (double)counts->visible_blocks,
                 maps = count_maps(traits), glossy = !(traits & (TRAIT_MATTE | TRAIT_UNLIT));
    of[WORK_VERTICES] += vertices;
    of[WORK_TEXTURED_VERTICES] += maps > 0 ? vertices : 0;
    of[WORK_TANGENT_VERTICES] += traits & (1u << MAP_NORMAL | TRAIT_TERRAIN) ? vertices : 0;
    of[WORK_CLIPPED_TRIANGLES] += (double)counts->clipped;
    for (int i = 0; i < SIZE_CLASSES; i++)
        of[WORK_TRIANGLES_UNDER_1 + i] += (double)counts->sizes[i];
    of[WORK_SPANNING_TRIANGLES] += (double)counts->spanning;
    of[WORK_COVERING_TRIANGLES] += (double)counts->covering;
    of[WORK_TEXTURED_TRIANGLES] += maps > 0 || traits & TRAIT_TERRAIN ? (double)counts->spanning : 0;
    of[WORK_BLOCKS] += (double)counts->blocks;
    of[WORK_QUADS] += (double)counts->quads;
    of[WORK_FRAGMENTS] += (double)counts->fragments;
    of[WORK_VISIBLE_QUADS] += quads;
    of[WORK_VISIBLE_BLOCKS] += blocks;
    of[WORK_GLOSSY_QUADS] += glossy * quads;
    of[WORK_GLOSSY_BLOCKS] += glossy * blocks;
    of[WORK_MAP_QUADS] += maps * quads;
    of[WORK_MAP_BLOCKS] += maps * blocks;
    of[WORK_MASKED_QUADS] += traits & (TRAIT_MASKED | TRAIT_IMPOSTOR) ? quads : 0;
    of[WORK_BLENDED_QUADS] += use == PURPOSE_BLEND ? quads : 0;
    of[WORK_TERRAIN_QUADS] += traits & TRAIT_TERRAIN ? quads : 0;
    add_lit_quads(c->vertices.renderer, traits & TRAIT_UNLIT ? 0 : quads, of);
}

static bool count_draw(counter *c, const lod_draw_list *list, const lod_draw *draw, purpose use) {
    const drawing *d = c->vertices.frame;
    const uint32_t traits = materials_traits(&c->vertices.renderer->materials, d->geometry, draw, use);
    const bool is_cut = traits & (TRAIT_MASKED | TRAIT_IMPOSTOR) || draw->flags & LOD_DRAW_FADE;
    raster_counts counts = {0};
    double vertices = 0, *of = c->of;
    for (uint32_t i = 0; i < draw->instance_count; i++) {
        const lod_instance *instance = &list->instances[draw->first_instance + i];
        const raster_state state = {traits & (TRAIT_TWO_SIDED | TRAIT_IMPOSTOR)                 ? 0
                                    : object_is_mirrored(&d->layout->objects[instance->object]) ? -1
                                                                                                : 1,
                                    use == PURPOSE_BLEND ? WRITES_NONE
                                    : is_cut             ? WRITES_HALF
                                                         : WRITES_ALL};
        if (!vertex_stage_begin_instance(&c->vertices, draw, instance) ||
            !count_instance(c, draw, state, &counts, &vertices))
            return false;
    }
    const uint32_t triangles = draw->index_count / 3;
    of[WORK_INSTANCES] += draw->instance_count;
    of[WORK_MORPHED_VERTICES] += draw->flags & LOD_DRAW_MORPH ? vertices : 0;
    of[WORK_SKINNED_VERTICES] += traits & TRAIT_SKINNED ? vertices : 0;
    of[use == PURPOSE_SHADOW ? WORK_SHADOW_TRIANGLES : WORK_TRIANGLES] += (double)triangles * draw->instance_count;
    of[WORK_SHADOW_VERTICES] += use == PURPOSE_SHADOW ? vertices : 0;
    of[WORK_SHADOW_BLOCKS] += use == PURPOSE_SHADOW ? (double)counts.blocks : 0;
    if (use != PURPOSE_SHADOW)
        add_shading(c, traits, use, &counts, vertices);
    return true;
}

/* Blended instances are sorted by depth, so each is a draw. */
static bool count_pass(counter *c, const lod_draw_list *list, purpose use) {
    const renderer *r = c->vertices.renderer;
    const lod_draw *last = NULL;
    for (size_t i = 0; i < list->draw_count; i++) {
        const lod_draw *draw = &list->draws[i];
        if (!materials_draw_for(&r->materials, draw, use))
            continue;
        const double changes =
            !last || last->geometry != draw->geometry || last->flags != draw->flags || last->material != draw->material;
        c->of[WORK_DRAWS] += r->def.instancing && use != PURPOSE_BLEND ? 1 : draw->instance_count;
        c->of[WORK_DRAW_CALLS] += r->def.instancing ? changes : draw->instance_count;
        c->of[WORK_STATE_CHANGES] += changes;
        if (!count_draw(c, list, last = draw, use))
            return false;
    }
    return true;
}

/* The ground's plane and the sky fill what the opaque objects have left. */
static void count_backdrop(const counter *c) {
    const renderer *r = c->vertices.renderer;
    const camera *eye = c->vertices.frame->camera;
    const double width = c->target.width, height = c->target.height, step = 2 * tan(eye->fov_y / 2.0) / height;
    double empty = 0, below = 0;
    const float *depth = c->target.depths;
    for (uint32_t y = 0; y < c->target.height; y++) {
        for (uint32_t x = 0; x < c->target.width; x++, depth++) {
            empty += *depth == 0;
            below += *depth == 0 &&
                     eye->forward[1] + step * ((x - width / 2) * eye->right[1] + (y - height / 2) * eye->up[1]) < 0;
        }
    }
    below = r->ground_program && eye->eye[1] > 0 ? below : 0;
    c->of[WORK_PIXELS] += width * height;
    c->of[WORK_SKY_PIXELS] += empty - below;
    c->of[WORK_GROUND_PIXELS] += below;
    c->of[WORK_WATER_PIXELS] += r->water ? width * height : 0;
    add_lit_quads(r, below / 4, c->of);
}

static bool count_picture(counter *c, raster target) {
    c->target = target;
    vertex_stage_begin_pass(&c->vertices, CASCADES);
    if (!target.depths || !count_pass(c, c->vertices.frame->list, PURPOSE_PICTURE))
        return false;
    count_backdrop(c);
    return count_pass(c, c->vertices.frame->list, PURPOSE_BLEND);
}

static raster create_target(const renderer *r) {
    return (raster){.width = r->def.width,
                    .height = r->def.height,
                    .depths = calloc((size_t)r->def.width * r->def.height, sizeof(float))};
}

static void counter_destroy(counter *c) {
    vertex_stage_destroy(&c->vertices);
    free(c->target.depths);
    free(c->target.areas);
    free(c->target.quad_counts);
    free(c->stamps.items);
}

/* Objects of one model and one phase share a pose. */
static bool count_poses(const renderer *r, const drawing *d, double *joints) {
    bool *posed = r->poses.models ? calloc(r->def.model_count, LAYOUT_PHASES) : NULL;
    for (uint32_t pass = r->def.shadow_size ? 0 : CASCADES; posed && pass <= CASCADES; pass++) {
        const lod_draw_list *list = pass < CASCADES ? &d->shadows->lists[pass] : d->list;
        for (uint32_t i = 0; i < list->instance_count; i++) {
            const uint32_t object = list->instances[i].object, model = d->layout->objects[object].model;
            const rig *own = r->def.rigs[model];
            bool *seen =
                &posed[(size_t)model * LAYOUT_PHASES + (own && !own->is_level ? d->layout->phases[object] : 0)];
            *joints += own && !*seen ? (double)own->joints.count : 0;
            *seen = true;
        }
    }
    const bool ok = posed || !r->poses.models;
    free(posed);
    return ok;
}

bool work_count(const renderer *r, const drawing *d, frame_work *sum, problem *p) {
    const uint32_t side = r->def.shadow_size;
    counter c = {.vertices = {.renderer = r, .frame = d}, .target = {.width = side, .height = side}, .of = sum->of};
    bool ok = count_poses(r, d, &sum->of[WORK_POSED_JOINTS]);
    for (uint32_t i = 0; ok && side && i < CASCADES; i++) {
        vertex_stage_begin_pass(&c.vertices, i);
        sum->of[WORK_SHADOW_TEXELS] += (double)side * side;
        ok = count_pass(&c, &d->shadows->lists[i], PURPOSE_SHADOW);
    }
    ok = ok && count_picture(&c, create_target(r));
    counter_destroy(&c);
    return ok || FAIL_MEMORY(p);
}

const char *work_legend(work_view shown) {
    return shown == VIEW_TRIANGLE_SIZE ? "triangle size: red under 1 px, orange 4, yellow 16, green 64, blue more"
                                       : "quad overdraw: blue 1, green 2, yellow 3-4, orange 5-8, red more";
}

bool work_paint(const renderer *r, const drawing *d, work_view shown, image *picture, problem *p) {
    /* From cheap to dear, after black for nothing. They differ under colour blindness too. */
    static const pixel colors[1 + SIZE_CLASSES] = {{{0, 0, 0}, 255},      {{0, 114, 178}, 255}, {{0, 158, 115}, 255},
                                                   {{240, 228, 66}, 255}, {{230, 159, 0}, 255}, {{200, 40, 20}, 255}};
    frame_work unused = {0};
    counter c = {.vertices = {.renderer = r, .frame = d}, .target = create_target(r), .of = unused.of};
    const size_t width = r->def.width, height = r->def.height, quads_across = (width + 1) / 2;
    c.target.areas = calloc(width * height, sizeof(float));
    c.target.quad_counts = calloc(quads_across * ((height + 1) / 2), sizeof(uint32_t));
    const bool ok = ((c.target.areas && c.target.quad_counts && count_picture(&c, c.target)) || FAIL_MEMORY(p)) &&
                    image_create(r->def.width, r->def.height, picture, p);
    for (size_t i = 0; ok && i < width * height; i++) {
        const size_t x = i % width, y = height - 1 - i / width;
        const float area = c.target.areas[y * width + x];
        const uint32_t quads = c.target.quad_counts[y / 2 * quads_across + x / 2];
        picture->pixels[i] =
            colors[shown == VIEW_QUAD_OVERDRAW
                       ? (uint32_t)((quads > 0) + (quads > 1) + (quads > 2) + (quads > 4) + (quads > 8))
                   : area > 0 ? SIZE_CLASSES - raster_size_class(area)
                              : 0];
    }
    counter_destroy(&c);
    return ok;
}
