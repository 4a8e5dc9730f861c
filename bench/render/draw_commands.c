#include "render/draw_commands.h"

#include <string.h>

#include <glad/gl.h>

#include "base/affine.h"

/* The multi-draw that is being gathered. */
typedef struct multi_draw {
    command_stream *stream;
    const placed_list *at;
    purpose use;
    uint32_t cascade;
    const lod_draw *state; /* Its first draw; NULL before there is one. */
    bool mirrored;
    uint32_t first_command;
    material_binding bound;
} multi_draw;

static bool is_mirrored(const layout *l, uint32_t object) {
    return l->has_mirrors && object_is_mirrored(&l->objects[object]);
}

uint64_t commands_needed(const materials *m, const layout *l, const lod_draw_list *list, uint64_t *blended) {
    uint64_t count = list->draw_count;
    *blended = 0;
    for (uint32_t i = 0; (l->has_mirrors || m->scene_materials->blends) && i < list->draw_count; i++) {
        count += l->has_mirrors ? list->draws[i].instance_count : 0;
        *blended += materials_draw_for(m, &list->draws[i], PURPOSE_BLEND) ? list->draws[i].instance_count : 0;
    }
    return count + *blended;
}

placed_list commands_place(command_stream *stream, const lod_draw_list *list) {
    const layout *l = stream->layout;
    placed_list at = {list, stream->next_instance};
    for (const lod_instance *instance = list->instances; instance < list->instances + list->instance_count;
         instance++) {
        gpu_instance made = {.morph = instance->morph,
                             .fade = instance->fade,
                             .pose = is_mirrored(l, instance->object) ? INSTANCE_MIRRORED : 0};
        if (stream->poses->models)
            made.pose |= pose_buffers_find(stream->poses, l, instance->object);
        memcpy(made.transform, l->objects[instance->object].transform, sizeof made.transform);
        memcpy(made.tint, l->tints[instance->object].rgba, sizeof made.tint);
        for (int axis = 0; axis < 3; axis++)
            made.transform[axis][3] -= stream->eye[axis];
        stream->geometry->instances[stream->next_instance++] = made;
    }
    return at;
}

static void submit(multi_draw *d) {
    GLsizei count = (GLsizei)(d->stream->next_command - d->first_command);
    if (count)
        glMultiDrawElementsIndirect(GL_TRIANGLES, GL_UNSIGNED_INT,
                                    buffer_offset(d->first_command * sizeof(gpu_command)), count, 0);
    d->first_command = d->stream->next_command;
}

/* In a shadow map, only a cut-out needs anything of its material. */
static bool casts_alike(const multi_draw *d, const lod_draw *a, const lod_draw *b) {
    const materials *m = d->stream->materials;
    const uint32_t place = m->variant_of[a->material][PURPOSE_SHADOW];
    return d->use == PURPOSE_SHADOW && place == m->variant_of[b->material][PURPOSE_SHADOW] &&
           !(m->variants.items[place].traits & TRAIT_MASKED);
}

static void set_state(multi_draw *d, const lod_draw *draw, bool mirrored) {
    const lod_draw *last = d->state;
    if (last && mirrored == d->mirrored && last->geometry == draw->geometry && last->flags == draw->flags &&
        (last->material == draw->material || casts_alike(d, last, draw)))
        return;
    submit(d);
    if (mirrored != d->mirrored)
        glFrontFace(mirrored ? GL_CW : GL_CCW);
    d->state = draw;
    d->mirrored = mirrored;
    const uint32_t program = d->bound.program;
    materials_bind(d->stream->materials, d->stream->geometry, draw, d->use, &d->bound);
    if (d->use == PURPOSE_SHADOW && d->bound.program != program)
        glUniform1i(CASCADE_LOCATION, (GLint)d->cascade);
    if (!last || last->geometry != draw->geometry)
        geometry_buffers_bind(d->stream->geometry, draw->geometry);
}

/* `first` is among the list's instances. */
static void add(multi_draw *d, const lod_draw *draw, uint32_t first, uint32_t count, bool mirrored) {
    command_stream *stream = d->stream;
    set_state(d, draw, mirrored);
    first += d->at->first_instance;
    const uint32_t index_count = stream->one_triangle && draw->index_count ? 3 : draw->index_count;
    if (stream->instancing)
        stream->geometry->commands[stream->next_command++] =
            (gpu_command){index_count, count, draw->first_index, 0, first};
    for (uint32_t i = 0; !stream->instancing && i < count; i++)
        glDrawElementsInstancedBaseInstance(GL_TRIANGLES, (GLsizei)index_count, GL_UNSIGNED_INT,
                                            buffer_offset(draw->first_index * sizeof(uint32_t)), 1, first + i);
}

static void finish(multi_draw *d) {
    submit(d);
    if (d->mirrored)
        glFrontFace(GL_CCW);
}

static void add_runs(multi_draw *d, const lod_draw *draw, bool mirrored) {
    const lod_instance *instances = d->at->list->instances;
    uint32_t end = draw->first_instance + draw->instance_count;
    for (uint32_t first = draw->first_instance, next = first; first < end; first = ++next) {
        while (next < end && is_mirrored(d->stream->layout, instances[next].object) == mirrored)
            next++;
        if (next > first)
            add(d, draw, first, next - first, mirrored);
    }
}

void commands_draw(command_stream *stream, const placed_list *at, purpose use, uint32_t cascade) {
    multi_draw d = {.stream = stream, .at = at, .use = use, .cascade = cascade, .first_command = stream->next_command};
    bool has_mirrors = stream->layout->has_mirrors;
    for (int mirrored = 0; mirrored <= has_mirrors; mirrored++) {
        for (const lod_draw *draw = at->list->draws; draw < at->list->draws + at->list->draw_count; draw++) {
            if (!materials_draw_for(stream->materials, draw, use))
                continue;
            if (has_mirrors)
                add_runs(&d, draw, mirrored);
            else
                add(&d, draw, draw->first_instance, draw->instance_count, false);
        }
    }
    finish(&d);
}

/* Far to near. Within an object the order is the materials', which is the same under every method. */
static int compare_pieces(const void *a, const void *b) {
    const blended_piece *x = a, *y = b;
    if (x->distance2 != y->distance2)
        return x->distance2 > y->distance2 ? -1 : 1;
    const uint32_t keys[][2] = {
        {x->object, y->object}, {x->material, y->material}, {x->draw, y->draw}, {x->instance, y->instance}};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (keys[i][0] != keys[i][1])
            return keys[i][0] < keys[i][1] ? -1 : 1;
    return 0;
}

static float distance2_to(const command_stream *stream, uint32_t object) {
    const lod_object *own = &stream->layout->objects[object];
    const affine world = affine_from_rows(own->transform);
    const lod_bounds bounds = lod_model_bounds(stream->models[own->model]);
    return (float)vec_distance2(affine_point(&world, vec_load(bounds.center)), vec_load(stream->eye));
}

void commands_draw_blended(command_stream *stream, const placed_list *at) {
    const lod_draw_list *list = at->list;
    size_t count = 0;
    for (uint32_t i = 0; i < list->draw_count; i++) {
        const lod_draw *draw = &list->draws[i];
        uint32_t end = materials_draw_for(stream->materials, draw, PURPOSE_BLEND)
                           ? draw->first_instance + draw->instance_count
                           : 0;
        for (uint32_t instance = draw->first_instance; instance < end; instance++) {
            uint32_t object = list->instances[instance].object;
            stream->pieces[count++] =
                (blended_piece){distance2_to(stream, object), object, draw->material, i, instance};
        }
    }
    if (!count)
        return;
    qsort(stream->pieces, count, sizeof *stream->pieces, compare_pieces);
    multi_draw d = {.stream = stream, .at = at, .use = PURPOSE_BLEND, .first_command = stream->next_command};
    for (const blended_piece *piece = stream->pieces; piece < stream->pieces + count; piece++)
        add(&d, &list->draws[piece->draw], piece->instance, 1, is_mirrored(stream->layout, piece->object));
    finish(&d);
}
