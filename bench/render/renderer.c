#include "render/renderer.h"

#include <stdlib.h>
#include <string.h>

#include <cglm/cglm.h>
#include <glad/gl.h>

#include "render/programs.h"

/* As in common.glsl. */
typedef struct frame_block {
    float view_projection[4][4];
    float eye[4], screen_right[4], screen_up[4], forward[4];
    float sun_direction[4], sun_color[4], ambient_color[4], sky_color[4], haze_color[4], ground_color[4];
    float haze[4];
    float ocean[4], shallow_color[4], deep_color[4];
} frame_block;

static frame_block describe_frame(const renderer_def *def, const camera *c) {
    const environment *e = def->environment;
    float tan_y = tanf(c->fov_y / 2), tan_x = tan_y * (float)def->width / (float)def->height;
    frame_block block = {.haze = {1 / glm_pow2(e->haze_distance)}};
    block.ocean[3] = e->ocean.radius;
    block.shallow_color[3] = 1 / e->ocean.clarity;
    block.deep_color[3] = e->ocean.air_height;
    /* Depth is near / distance: with a float buffer, as fine far away as close by. */
    block.view_projection[3][2] = c->near_distance;
    for (int i = 0; i < 3; i++) {
        block.view_projection[i][0] = c->right[i] / tan_x;
        block.view_projection[i][1] = c->up[i] / tan_y;
        block.view_projection[i][3] = block.forward[i] = c->forward[i];
        block.eye[i] = c->eye[i];
        block.screen_right[i] = c->right[i] * tan_x;
        block.screen_up[i] = c->up[i] * tan_y;
        block.sun_direction[i] = e->sun_direction[i];
        block.sun_color[i] = e->sun_color[i];
        block.ambient_color[i] = e->ambient_color[i];
        block.sky_color[i] = e->sky_color[i];
        block.haze_color[i] = e->haze_color[i];
        block.ground_color[i] = e->ground_color[i];
        block.ocean[i] = e->ocean.center[i] - c->eye[i];
        block.shallow_color[i] = e->ocean.shallow_color[i];
        block.deep_color[i] = e->ocean.deep_color[i];
    }
    return block;
}

static void copy_list(const layout *objects, const camera *c, const store *s, const lod_draw_list *list) {
    uint32_t first_instance = s->turn * s->max_instances;
    for (uint32_t i = 0; i < list->instance_count; i++) {
        const lod_instance *instance = &list->instances[i];
        gpu_instance made = {.morph = instance->morph, .fade = instance->fade};
        memcpy(made.transform, objects->objects[instance->object].transform, sizeof made.transform);
        memcpy(made.tint, objects->tints[instance->object].rgba, sizeof made.tint);
        for (int axis = 0; axis < 3; axis++)
            made.transform[axis][3] -= c->eye[axis];
        s->instances[first_instance + i] = made;
    }
    for (uint32_t i = 0; i < list->draw_count; i++) {
        const lod_draw *draw = &list->draws[i];
        s->commands[s->turn * s->max_draws + i] = (gpu_command){
            draw->index_count, draw->instance_count, draw->first_index, 0, first_instance + draw->first_instance};
    }
}

static void paint_list(const renderer *r, const store *s, const lod_draw_list *list) {
    for (const lod_draw *draw = list->draws; draw < list->draws + list->draw_count; draw++) {
        for (uint32_t i = draw->first_instance; i < draw->first_instance + draw->instance_count; i++) {
            tint color = r->paint(r->paint_context, draw, &list->instances[i]);
            memcpy(s->instances[s->turn * s->max_instances + i].tint, color.rgba, sizeof color.rgba);
        }
    }
}

static bool same_state(const lod_draw *a, const lod_draw *b) {
    return a->geometry == b->geometry && a->flags == b->flags && a->material == b->material;
}

static const void *buffer_offset(uintptr_t bytes) {
    return (const void *)bytes; // NOLINT(performance-no-int-to-ptr): OpenGL takes offsets as pointers.
}

static void draw_singly(const store *s, const lod_draw *draws, uint32_t count) {
    for (const lod_draw *draw = draws; draw < draws + count; draw++)
        for (uint32_t i = 0; i < draw->instance_count; i++)
            glDrawElementsInstancedBaseInstance(GL_TRIANGLES, (GLsizei)draw->index_count, GL_UNSIGNED_INT,
                                                buffer_offset(draw->first_index * sizeof(uint32_t)), 1,
                                                s->turn * s->max_instances + draw->first_instance + i);
}

/* One multi-draw for each run of draws with the same state. */
static void draw_objects(const renderer *r, const store *s, const lod_draw_list *list) {
    for (uint32_t first = 0, end = 0; first < list->draw_count; first = end) {
        const lod_draw *draw = &list->draws[first];
        while (end < list->draw_count && same_state(draw, &list->draws[end]))
            end++;
        materials_bind(&r->materials, draw, r->paint != NULL);
        store_bind(s, draw->geometry);
        if (!r->def.instancing) {
            draw_singly(s, draw, end - first);
            continue;
        }
        uintptr_t offset = ((uintptr_t)s->turn * s->max_draws + first) * sizeof(gpu_command);
        glMultiDrawElementsIndirect(GL_TRIANGLES, GL_UNSIGNED_INT, buffer_offset(offset), (GLsizei)(end - first), 0);
    }
}

/* Last, so that the depth test spares it the pixels that objects cover. */
static void draw_backdrop(const renderer *r) {
    glBindVertexArray(r->empty_vertex_array);
    glEnable(GL_CULL_FACE); /* From below, the ground hides nothing. */
    if (r->ground_program) {
        glUseProgram(r->ground_program);
        glDrawArrays(GL_TRIANGLE_FAN, 0, 6);
    }
    glUseProgram(r->sky_program);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

void renderer_draw(renderer *r, const camera *c, store *s, const lod_draw_list *list) {
    renderer_wait(r, MAX_IN_FLIGHT - 1); /* Frees the parts of the buffers that are written next. */
    size_t turn = r->submitted++ % MAX_IN_FLIGHT;
    *r->uniforms[turn] = describe_frame(&r->def, c);
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, r->uniform_buffers[turn]);
    glClear(GL_DEPTH_BUFFER_BIT); /* The backdrop leaves no pixel unpainted. */
    copy_list(r->def.layout, c, s, list);
    if (r->paint)
        paint_list(r, s, list);
    if (r->wireframe)
        glPolygonMode(GL_FRONT_AND_BACK, GL_LINE);
    if (r->primitive_query)
        glBeginQuery(GL_PRIMITIVES_GENERATED, r->primitive_query);
    draw_objects(r, s, list);
    if (r->primitive_query)
        glEndQuery(GL_PRIMITIVES_GENERATED);
    if (r->wireframe)
        glPolygonMode(GL_FRONT_AND_BACK, GL_FILL);
    s->turn = (s->turn + 1) % MAX_IN_FLIGHT;
    draw_backdrop(r);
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
    return render_target_size(&r->target, width, height, p);
}

static bool create_programs(renderer *r, problem *p) {
    bool in_space = r->def.environment->space > 0;
    if (!materials_create(r->def.palette, in_space, &r->materials, p) ||
        (r->def.context->visible && !materials_allow_paint(&r->materials, p)))
        return false;
    if (in_space)
        return program_create("sky.vert.glsl", "stars.frag.glsl", "#define SPACE\n", &r->sky_program, p);
    return program_create("ground.vert.glsl", "ground.frag.glsl", "", &r->ground_program, p) &&
           program_create("sky.vert.glsl", "sky.frag.glsl", "", &r->sky_program, p);
}

bool renderer_create(const renderer_def *def, renderer *r, problem *p) {
    *r = (renderer){.def = *def};
    if (!renderer_resize(r, def->width, def->height, p) || !create_programs(r, p))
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
    glDeleteProgram(r->ground_program);
    glDeleteProgram(r->sky_program);
    glDeleteBuffers(MAX_IN_FLIGHT, r->uniform_buffers);
    glDeleteVertexArrays(1, &r->empty_vertex_array);
    render_target_destroy(&r->target);
    *r = (renderer){0};
}

void renderer_shrink(const renderer *r, uint32_t divisor) {
    GLsizei width = (GLsizei)((r->def.width + divisor - 1) / divisor),
            height = (GLsizei)((r->def.height + divisor - 1) / divisor);
    glViewport(0, 0, width, height);
    glScissor(0, 0, width, height);
    (divisor > 1 ? glEnable : glDisable)(GL_SCISSOR_TEST);
}

bool renderer_read(renderer *r, image *picture, problem *p) {
    renderer_wait(r, 0);
    return render_target_read(&r->target, picture, p);
}
