#include "render/renderer.h"

#include <stdlib.h>
#include <string.h>

#include <glad/gl.h>

#include "render/frame_block.h"
#include "render/gl/programs.h"

/* A list's place in the buffers' buffers. */
typedef struct placed_list {
    const lod_draw_list *list;
    uint32_t first_draw, first_instance;
} placed_list;

static void copy_list(const drawing *d, const placed_list *at) {
    const lod_draw_list *list = at->list;
    for (uint32_t i = 0; i < list->instance_count; i++) {
        const lod_instance *instance = &list->instances[i];
        gpu_instance made = {.morph = instance->morph, .fade = instance->fade};
        memcpy(made.transform, d->layout->objects[instance->object].transform, sizeof made.transform);
        memcpy(made.tint, d->layout->tints[instance->object].rgba, sizeof made.tint);
        for (int axis = 0; axis < 3; axis++)
            made.transform[axis][3] -= d->camera->eye[axis];
        d->geometry->instances[at->first_instance + i] = made;
    }
    for (uint32_t i = 0; i < list->draw_count; i++) {
        const lod_draw *draw = &list->draws[i];
        d->geometry->commands[at->first_draw + i] = (gpu_command){
            draw->index_count, draw->instance_count, draw->first_index, 0, at->first_instance + draw->first_instance};
    }
}

static void paint_list(const renderer *r, const geometry_buffers *s, const placed_list *at) {
    const lod_draw_list *list = at->list;
    for (const lod_draw *draw = list->draws; draw < list->draws + list->draw_count; draw++) {
        for (uint32_t i = draw->first_instance; i < draw->first_instance + draw->instance_count; i++) {
            tint color = r->paint(r->paint_context, draw, &list->instances[i]);
            memcpy(s->instances[at->first_instance + i].tint, color.rgba, sizeof color.rgba);
        }
    }
}

static bool same_state(const lod_draw *a, const lod_draw *b) {
    return a->geometry == b->geometry && a->flags == b->flags && a->material == b->material;
}

static void draw_singly(const lod_draw *draws, uint32_t count, uint32_t first_instance) {
    for (const lod_draw *draw = draws; draw < draws + count; draw++)
        for (uint32_t i = 0; i < draw->instance_count; i++)
            glDrawElementsInstancedBaseInstance(GL_TRIANGLES, (GLsizei)draw->index_count, GL_UNSIGNED_INT,
                                                buffer_offset(draw->first_index * sizeof(uint32_t)), 1,
                                                first_instance + draw->first_instance + i);
}

/* One multi-draw for each run of draws with the same state. */
static void draw_objects(const renderer *r, const geometry_buffers *s, const placed_list *at, purpose use,
                         uint32_t cascade) {
    const lod_draw_list *list = at->list;
    for (uint32_t first = 0, end = 0; first < list->draw_count; first = end) {
        const lod_draw *draw = &list->draws[first];
        while (end < list->draw_count && same_state(draw, &list->draws[end]))
            end++;
        materials_bind(&r->materials, s, draw, use);
        if (use == PURPOSE_SHADOW)
            glUniform1i(CASCADE_LOCATION, (GLint)cascade);
        geometry_buffers_bind(s, draw->geometry);
        if (!r->def.instancing) {
            draw_singly(draw, end - first, at->first_instance);
            continue;
        }
        uintptr_t offset = ((uintptr_t)at->first_draw + first) * sizeof(gpu_command);
        glMultiDrawElementsIndirect(GL_TRIANGLES, GL_UNSIGNED_INT, buffer_offset(offset), (GLsizei)(end - first), 0);
    }
}

static uint32_t shrunk(const renderer *r, uint32_t length) {
    return (length + r->divisor - 1) / r->divisor;
}

static void aim_at_picture(const renderer *r) {
    GLsizei width = (GLsizei)shrunk(r, r->def.width), height = (GLsizei)shrunk(r, r->def.height);
    glBindFramebuffer(GL_FRAMEBUFFER, r->target.framebuffer);
    glViewport(0, 0, width, height);
    glScissor(0, 0, width, height);
}

/* Moves `at` past their lists. */
static void draw_shadows(const renderer *r, const drawing *d, placed_list *at) {
    for (uint32_t i = 0; i < CASCADES; i++) {
        at->list = &d->shadows->lists[i];
        copy_list(d, at);
        shadow_maps_begin(&r->shadow_maps, i, shrunk(r, r->def.shadow_size));
        draw_objects(r, d->geometry, at, PURPOSE_SHADOW, i);
        at->first_draw += at->list->draw_count;
        at->first_instance += at->list->instance_count;
    }
    shadow_maps_end(&r->shadow_maps);
}

/* Last, so that the depth test spares it the pixels that objects cover. */
static void draw_backdrop(const renderer *r) {
    glBindVertexArray(r->empty_vertex_array);
    glEnable(GL_CULL_FACE); /* From below, the ground hides nothing. */
    if (r->marks_objects) { /* Its colour as it is, with an alpha of 0. */
        glEnable(GL_BLEND);
        glBlendFuncSeparate(GL_ONE, GL_ZERO, GL_ZERO, GL_ZERO);
    }
    if (r->ground_program) {
        glUseProgram(r->ground_program);
        glDrawArrays(GL_TRIANGLE_FAN, 0, 6);
    }
    glUseProgram(r->sky_program);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    if (r->marks_objects)
        glDisable(GL_BLEND);
}

static void draw_picture(const renderer *r, const drawing *d, const placed_list *at) {
    /* The backdrop leaves no pixel unpainted. */
    glClear(r->marks_objects ? GL_DEPTH_BUFFER_BIT | GL_COLOR_BUFFER_BIT : GL_DEPTH_BUFFER_BIT);
    copy_list(d, at);
    if (r->paint)
        paint_list(r, d->geometry, at);
    if (r->wireframe)
        glPolygonMode(GL_FRONT_AND_BACK, GL_LINE);
    draw_objects(r, d->geometry, at, r->paint ? PURPOSE_PAINT : PURPOSE_PICTURE, 0);
    if (r->wireframe)
        glPolygonMode(GL_FRONT_AND_BACK, GL_FILL);
}

void renderer_draw(renderer *r, const drawing *d) {
    renderer_wait(r, MAX_IN_FLIGHT - 1); /* Frees the parts of the buffers that are written next. */
    size_t turn = r->submitted++ % MAX_IN_FLIGHT;
    geometry_buffers *s = d->geometry;
    *r->uniforms[turn] = frame_block_describe(r->def.environment, d->camera, renderer_aspect(r),
                                              r->def.shadow_size ? &d->shadows->cascades : NULL);
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, r->uniform_buffers[turn]);
    placed_list at = {NULL, s->turn * s->max_draws, s->turn * s->max_instances};
    s->turn = (s->turn + 1) % MAX_IN_FLIGHT;
    if (r->primitive_query)
        glBeginQuery(GL_PRIMITIVES_GENERATED, r->primitive_query);
    if (r->def.shadow_size)
        draw_shadows(r, d, &at);
    aim_at_picture(r);
    at.list = d->list;
    draw_picture(r, d, &at);
    if (r->primitive_query)
        glEndQuery(GL_PRIMITIVES_GENERATED);
    draw_backdrop(r);
    if (r->water)
        water_pass_draw(r->water, &(water_frame){d->camera, &r->target, d->seconds, r->divisor});
    if (!r->keeps_frames)
        context_present(r->def.context, r->target.framebuffer, r->def.width, r->def.height);
    r->fences[turn] = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    glFlush();
}

void renderer_wait(renderer *r, uint32_t unfinished) {
    for (; r->finished + unfinished < r->submitted; r->finished++) {
        GLsync fence = r->fences[r->finished % MAX_IN_FLIGHT];
        while (glClientWaitSync(fence, GL_SYNC_FLUSH_COMMANDS_BIT, 1000000000) == GL_TIMEOUT_EXPIRED) {
        }
        glDeleteSync(fence);
    }
}

bool renderer_resize(renderer *r, uint32_t width, uint32_t height, problem *p) {
    renderer_wait(r, 0);
    r->def.width = width;
    r->def.height = height;
    return render_target_size(&r->target, width, height, p) &&
           (!r->water || water_pass_resize(r->water, &r->target, p));
}

static bool create_programs(renderer *r, problem *p) {
    const environment *e = r->def.environment;
    if (!materials_create(r->def.scene_materials, e, r->def.shadow_size > 0, &r->materials, p) ||
        (r->def.context->visible && !materials_allow(&r->materials, PURPOSE_PAINT, p)))
        return false;
    const char *lighting = r->materials.lighting;
    return program_create("sky.vert.glsl", e->space > 0 ? "stars.frag.glsl" : "sky.frag.glsl", lighting,
                          &r->sky_program, p) &&
           (e->space > 0 || e->has_terrain > 0 ||
            program_create("ground.vert.glsl", "ground.frag.glsl", lighting, &r->ground_program, p));
}

static bool create_water(renderer *r, problem *p) {
    const renderer_def *def = &r->def;
    return !def->water || def->water->present == 0 ||
           (water_pass_create(&(water_pass_def){def->water, def->layout, def->models, r->materials.lighting}, &r->water,
                              p) &&
            water_pass_resize(r->water, &r->target, p));
}

bool renderer_create(const renderer_def *def, renderer *r, problem *p) {
    *r = (renderer){.def = *def, .divisor = 1};
    if (!renderer_resize(r, def->width, def->height, p) || !create_programs(r, p) || !create_water(r, p) ||
        (def->shadow_size && !shadow_maps_create(def->shadow_size, &r->shadow_maps, p)))
        return false;
    glCreateVertexArrays(1, &r->empty_vertex_array);
    glCreateBuffers(MAX_IN_FLIGHT, r->uniform_buffers);
    for (size_t i = 0; i < MAX_IN_FLIGHT; i++) {
        const GLbitfield flags = GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
        glNamedBufferStorage(r->uniform_buffers[i], sizeof(frame_block), NULL, flags);
        r->uniforms[i] = glMapNamedBufferRange(r->uniform_buffers[i], 0, sizeof(frame_block), flags);
    }
    glClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_GEQUAL);
    glClearDepth(0);
    return context_check(p);
}

void renderer_destroy(renderer *r) {
    if (!r->target.framebuffer)
        return;
    renderer_wait(r, 0);
    glUseProgram(0);
    materials_destroy(&r->materials);
    shadow_maps_destroy(&r->shadow_maps);
    water_pass_destroy(r->water);
    glDeleteProgram(r->ground_program);
    glDeleteProgram(r->sky_program);
    glDeleteBuffers(MAX_IN_FLIGHT, r->uniform_buffers);
    glDeleteVertexArrays(1, &r->empty_vertex_array);
    render_target_destroy(&r->target);
    *r = (renderer){0};
}

void renderer_shrink(renderer *r, uint32_t divisor) {
    r->divisor = divisor;
    (divisor > 1 ? glEnable : glDisable)(GL_SCISSOR_TEST);
}

bool renderer_read(renderer *r, image *picture, problem *p) {
    renderer_wait(r, 0);
    if (!render_target_read(&r->target, picture, p))
        return false;
    r->covered_pixels = 0;
    for (size_t i = 0; r->marks_objects && i < (size_t)picture->width * picture->height; i++) {
        r->covered_pixels += picture->pixels[i].opaque != 0;
        picture->pixels[i].opaque = 255;
    }
    return true;
}
