#include "render/renderer.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <glad/gl.h>

#include "render/frame_block.h"
#include "render/gl/programs.h"

static void paint_list(const renderer *r, const geometry_buffers *s, const placed_list *at) {
    const lod_draw_list *list = at->list;
    for (const lod_draw *draw = list->draws; draw < list->draws + list->draw_count; draw++) {
        for (uint32_t i = draw->first_instance; i < draw->first_instance + draw->instance_count; i++) {
            tint color = r->paint(r->paint_context, draw, &list->instances[i]);
            memcpy(s->instances[at->first_instance + i].tint, color.rgba, sizeof color.rgba);
        }
    }
}

static uint32_t shrunk(const renderer *r, uint32_t length) {
    return (length + r->divisor - 1) / r->divisor;
}

static void draw_shadows(const renderer *r, const shadow_lists *shadows, command_stream *stream) {
    for (uint32_t i = 0; i < CASCADES; i++) {
        const placed_list at = commands_place(stream, &shadows->lists[i]);
        shadow_maps_begin(&r->shadow_maps, i, shrunk(r, r->def.shadow_size));
        commands_draw(stream, &at, PURPOSE_SHADOW, i);
    }
    shadow_maps_end(&r->shadow_maps);
}

/* After the opaque objects, so that the depth test spares it the pixels that objects cover. */
static void draw_backdrop(const renderer *r) {
    glBindVertexArray(r->empty_vertex_array);
    glEnable(GL_CULL_FACE); /* From below, the ground hides nothing. */
    if (r->judges) {        /* Its colour as it is, with an alpha of 0. */
        glEnable(GL_BLEND);
        glBlendFuncSeparate(GL_ONE, GL_ZERO, GL_ZERO, GL_ZERO);
    }
    if (r->ground_program) {
        glUseProgram(r->ground_program);
        /* A rug or a floor that lies on the ground is in front of it. Depth falls with distance. */
        glEnable(GL_POLYGON_OFFSET_FILL);
        glPolygonOffset(-0.25f, -16);
        glDrawArrays(GL_TRIANGLE_FAN, 0, 6);
        glDisable(GL_POLYGON_OFFSET_FILL);
    }
    glUseProgram(r->sky_program);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    if (r->judges)
        glDisable(GL_BLEND);
}

static void draw_opaque(const renderer *r, command_stream *stream, const placed_list *at, purpose use) {
    /* The backdrop leaves no pixel unpainted. */
    glClear(r->judges || use >= PURPOSE_NORMALS ? GL_DEPTH_BUFFER_BIT | GL_COLOR_BUFFER_BIT : GL_DEPTH_BUFFER_BIT);
    if (r->paint)
        paint_list(r, stream->geometry, at);
    if (r->wireframe)
        glPolygonMode(GL_FRONT_AND_BACK, GL_LINE);
    commands_draw(stream, at, use, 0);
    if (r->wireframe)
        glPolygonMode(GL_FRONT_AND_BACK, GL_FILL);
}

static void draw_blended(const renderer *r, command_stream *stream, const placed_list *at) {
    glPolygonMode(GL_FRONT_AND_BACK, r->wireframe ? GL_LINE : GL_FILL);
    if (r->judges)
        blending_draw_unordered(&r->unordered, &r->target, r->empty_vertex_array, stream, at);
    else
        blending_draw_sorted(stream, at);
    glPolygonMode(GL_FRONT_AND_BACK, GL_FILL);
}

bool renderer_show(renderer *r, purpose use, problem *p) {
    assert(use != PURPOSE_BLEND && use < PURPOSE_SHADOW);
    r->shown = use;
    return materials_allow(&r->materials, use, p);
}

bool renderer_fit(renderer *r, const drawing *d, problem *p) {
    uint64_t blended, instances = d->list->instance_count,
                      commands = commands_needed(&r->materials, d->layout, d->list, &blended);
    for (const lod_draw_list *list = d->shadows->lists; r->def.shadow_size && list < d->shadows->lists + CASCADES;
         list++) {
        commands += commands_needed(&r->materials, d->layout, list, &(uint64_t){0});
        instances += list->instance_count;
    }
    return check_lod(geometry_buffers_fit(d->geometry, commands, instances), NULL, p) &&
           (LIST_RESERVE(r->blended_pieces, blended) || FAIL_MEMORY(p));
}

void renderer_draw(renderer *r, const drawing *d) {
    renderer_wait(r, MAX_IN_FLIGHT - 1); /* Frees the parts of the buffers that are written next. */
    size_t turn = r->submitted++ % MAX_IN_FLIGHT;
    geometry_buffers *s = d->geometry;
    *r->uniforms[turn] = frame_block_describe(r->def.environment, d->camera, renderer_aspect(r),
                                              r->def.shadow_size ? &d->shadows->cascades : NULL);
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, r->uniform_buffers[turn]);
    pose_buffers_begin(&r->poses, d->time);
    command_stream stream = {&r->materials,
                             s,
                             &r->poses,
                             d->layout,
                             r->def.models,
                             d->camera->eye,
                             r->def.instancing,
                             r->blended_pieces.items,
                             s->turn * s->max_draws,
                             s->turn * s->max_instances,
                             r->one_triangle};
    purpose use = r->paint && r->shown == PURPOSE_PICTURE ? PURPOSE_PAINT : r->shown;
    s->turn = (s->turn + 1) % MAX_IN_FLIGHT;
    if (r->primitive_query)
        glBeginQuery(GL_PRIMITIVES_GENERATED, r->primitive_query);
    if (r->def.shadow_size)
        draw_shadows(r, d->shadows, &stream);
    render_target_bind_corner(&r->target, r->divisor);
    const placed_list at = commands_place(&stream, d->list);
    draw_opaque(r, &stream, &at, use);
    if (r->primitive_query)
        glEndQuery(GL_PRIMITIVES_GENERATED);
    if (use < PURPOSE_NORMALS)
        draw_backdrop(r);
    if (use < PURPOSE_NORMALS && r->water)
        water_pass_draw(r->water, &(water_frame){d->camera, &r->target, d->time.water, r->divisor});
    if (use == PURPOSE_PICTURE && r->def.scene_materials->blends)
        draw_blended(r, &stream, &at);
    if (!r->keeps_frames && !r->judges && r->samples[0] * r->samples[1] == 1)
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
    return render_target_size(&r->target, width * r->samples[0], height * r->samples[1], p) &&
           (!r->water || water_pass_resize(r->water, &r->target, p));
}

bool renderer_supersample(renderer *r, uint32_t samples, problem *p) {
    assert(samples > 0);
    uint32_t rows = (uint32_t)sqrt(samples);
    while (samples % rows)
        rows--;
    GLint most;
    glGetIntegerv(GL_MAX_RENDERBUFFER_SIZE, &most);
    uint32_t room[2] = {(uint32_t)most / r->def.width, (uint32_t)most / r->def.height};
    const uint32_t wanted[2] = {samples / rows < room[0] ? samples / rows : room[0], rows < room[1] ? rows : room[1]};
    if (memcmp(wanted, r->samples, sizeof wanted) == 0)
        return true;
    memcpy(r->samples, wanted, sizeof wanted);
    if (renderer_resize(r, r->def.width, r->def.height, p))
        return true;
    text_append(p->message, sizeof p->message, ", or fewer --samples");
    return false;
}

bool renderer_judge(renderer *r, uint32_t samples, problem *p) {
    r->judges = samples > 0;
    if (!renderer_supersample(r, r->judges ? samples : 1, p))
        return false;
    if (r->judges && r->def.scene_materials->blends)
        return blending_prepare(&r->unordered, &r->target, p);
    blending_destroy(&r->unordered);
    return true;
}

static bool create_programs(renderer *r, problem *p) {
    const environment *e = r->def.environment;
    if (!materials_create(r->def.scene_materials, e, r->def.shadow_size > 0, &r->materials, p) ||
        (r->def.context->visible && !materials_allow(&r->materials, PURPOSE_PAINT, p)))
        return false;
    const char *lighting = r->materials.lighting;
    return program_create("sky.vert.glsl", e->space > 0 ? "stars.frag.glsl" : "sky.frag.glsl", lighting,
                          &r->sky_program, p) &&
           (e->space > 0 || e->without_plane > 0 ||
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
    *r = (renderer){.def = *def, .divisor = 1, .samples = {1, 1}};
    if (!renderer_resize(r, def->width, def->height, p) || !create_programs(r, p) || !create_water(r, p) ||
        !pose_buffers_create(def->rigs, def->model_count, &r->poses, p) ||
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
    pose_buffers_destroy(&r->poses);
    free(r->blended_pieces.items);
    blending_destroy(&r->unordered);
    image_destroy(&r->supersampled);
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
    image *read = r->samples[0] * r->samples[1] > 1 ? &r->supersampled : picture;
    if (r->supersampled.width != r->target.width || r->supersampled.height != r->target.height)
        image_destroy(&r->supersampled);
    if (!render_target_read(&r->target, read, p) ||
        (!picture->pixels && !image_create(r->def.width, r->def.height, picture, p)))
        return false;
    r->covered_pixels = 0;
    for (size_t i = 0; r->judges && i < (size_t)read->width * read->height; i++)
        r->covered_pixels += read->pixels[i].opaque;
    if (read != picture)
        image_shrink(read, r->shown != PURPOSE_NORMALS, picture);
    for (size_t i = 0; i < (size_t)picture->width * picture->height; i++)
        picture->pixels[i].opaque = 255;
    return true;
}
