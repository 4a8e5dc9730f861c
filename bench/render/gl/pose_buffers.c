#include "render/gl/pose_buffers.h"

#include <glad/gl.h>

#include "skin/bindings.h"

enum {
    FIRST_UNIT = 15, /* As in skin.glsl. */
    BINDINGS = 0,
    POSES = 1
};

typedef struct posed_model {
    rig_player player; /* All zero without a rig. */
    uint32_t first_binding, binding_texels;
    uint32_t first_pose, pose_texels;
    uint64_t *frames; /* For each phase: the last that had it. */
} posed_model;

typedef struct texel {
    uint32_t words[4];
} texel;

typedef LIST(texel) texel_list;

static uint32_t phases_of(const rig *r) {
    return r->is_level ? 1 : LAYOUT_PHASES;
}

static uint32_t count_influences(const lod_binding *own) {
    uint32_t count = 0;
    LOD_EACH_INFLUENCE (i, own)
        count++;
    return count;
}

/* Each is a joint, and 16 bits of weight. Rounding the running sum keeps the total exact. */
static void pack_influences(const lod_binding *own, texel *texels) {
    double sum = 0;
    uint32_t before = 0, count = 0;
    LOD_EACH_INFLUENCE (i, own) {
        sum += own->weights[i];
        const uint32_t total =
            i + 1 == count_influences(own) ? UINT16_MAX : (uint32_t)lesser(sum * UINT16_MAX + 0.5, UINT16_MAX);
        texels[count / 4].words[count % 4] = total > before ? (uint32_t)own->joints[i] << 16 | (total - before) : 0;
        count += total > before;
        before = total;
    }
}

static bool pack_bindings(const rig *r, posed_model *m, texel_list *all) {
    uint32_t most = 1;
    for (size_t i = 0; i < r->bindings.count; i++)
        most = (uint32_t)greater(most, count_influences(&r->bindings.items[i]));
    m->first_binding = (uint32_t)all->count;
    m->binding_texels = (most + 3) / 4 + (r->shapes.count > 0);
    const size_t first_offset = all->count + r->bindings.count * m->binding_texels,
                 more = first_offset + 2 * r->offsets.count - all->count;
    if (!LIST_RESERVE(*all, more))
        return false;
    texel *own = memset(all->items + all->count, 0, more * sizeof *own);
    all->count += more;
    for (size_t i = 0; i < r->bindings.count; i++, own += m->binding_texels) {
        const lod_binding *binding = &r->bindings.items[i];
        if (r->shapes.count)
            *own = (texel){{(uint32_t)first_offset + 2 * binding->first_offset, binding->offset_count}};
        pack_influences(binding, own + (r->shapes.count > 0));
    }
    for (size_t i = 0; i < r->offsets.count; i++, own += 2) {
        memcpy(own[0].words, r->offsets.items[i].position, sizeof(float[3]));
        memcpy(own[1].words, r->offsets.items[i].normal, sizeof(float[3]));
        own[0].words[3] = r->offsets.items[i].shape;
    }
    return true;
}

static bool create_buffers(pose_buffers *b, const texel_list *bindings, uint64_t part_texels, problem *p) {
    GLint most;
    glGetIntegerv(GL_MAX_TEXTURE_BUFFER_SIZE, &most);
    if (bindings->count > (size_t)most || MAX_IN_FLIGHT * part_texels > (uint64_t)most)
        return FAIL(p, STATUS_MACHINE,
                    "the skins are too large for the OpenGL driver; --animation none draws them at rest");
    const GLbitfield flags = GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
    const GLsizeiptr pose_bytes = (GLsizeiptr)(MAX_IN_FLIGHT * part_texels * sizeof(texel));
    b->part_texels = (uint32_t)part_texels;
    glCreateBuffers(2, b->buffers);
    glCreateTextures(GL_TEXTURE_BUFFER, 2, b->textures);
    glNamedBufferStorage(b->buffers[BINDINGS], (GLsizeiptr)(bindings->count * sizeof(texel)), bindings->items, 0);
    glNamedBufferStorage(b->buffers[POSES], pose_bytes, NULL, flags);
    glTextureBuffer(b->textures[BINDINGS], GL_RGBA32UI, b->buffers[BINDINGS]);
    glTextureBuffer(b->textures[POSES], GL_RGBA32F, b->buffers[POSES]);
    b->texels = glMapNamedBufferRange(b->buffers[POSES], 0, pose_bytes, flags);
    for (GLuint end = 0; end < 2; end++) /* Geometry whose bindings are all 0 leaves them out. */
        glVertexAttribI4ui(BINDING_LOCATION + end * VERTEX_LOCATIONS, 0, 0, 0, 0);
    return b->texels || FAIL_MEMORY(p);
}

bool pose_buffers_create(rig *const *rigs, uint32_t model_count, pose_buffers *b, problem *p) {
    *b = (pose_buffers){0};
    bool ok = true, any = false;
    for (uint32_t i = 0; i < model_count; i++)
        any = any || rigs[i];
    b->models = any ? calloc(model_count, sizeof *b->models) : NULL;
    if (!b->models)
        return !any || FAIL_MEMORY(p);
    b->model_count = model_count;
    texel_list bindings = {0};
    uint64_t part_texels = 0;
    for (uint32_t i = 0; ok && i < model_count; i++) {
        const rig *r = rigs[i];
        posed_model *m = &b->models[i];
        if (!r)
            continue;
        m->first_pose = (uint32_t)part_texels;
        m->pose_texels = (uint32_t)(1 + 3 * r->joints.count + (r->shapes.count + 3) / 4);
        m->frames = calloc(phases_of(r), sizeof *m->frames);
        part_texels += (uint64_t)phases_of(r) * m->pose_texels;
        ok = (rig_player_create(r, &m->player) && m->frames && pack_bindings(r, m, &bindings)) || FAIL_MEMORY(p);
        if (ok)
            rig_player_use_clip(&m->player, &r->set->clips.items[r->clip]);
    }
    ok = ok && create_buffers(b, &bindings, part_texels, p);
    free(bindings.items);
    return ok;
}

void pose_buffers_destroy(pose_buffers *b) {
    for (uint32_t i = 0; i < b->model_count; i++) {
        rig_player_destroy(&b->models[i].player);
        free(b->models[i].frames);
    }
    free(b->models);
    glDeleteTextures(2, b->textures);
    glDeleteBuffers(2, b->buffers);
    *b = (pose_buffers){0};
}

void pose_buffers_begin(pose_buffers *b, scene_time time) {
    b->frame++;
    b->time = time;
    if (b->models)
        glBindTextures(FIRST_UNIT, 2, b->textures);
}

double pose_seconds(const rig *r, scene_time time, uint32_t phase) {
    return r->is_level ? time.level : time.clips + (phase + 0.5) / LAYOUT_PHASES * r->set->clips.items[r->clip].seconds;
}

uint32_t pose_buffers_find(pose_buffers *b, const layout *l, uint32_t object) {
    posed_model *m = &b->models[l->objects[object].model];
    const rig *r = m->player.rig;
    if (!r)
        return 0;
    const uint32_t phase = l->phases[object] % phases_of(r), joints = (uint32_t)r->joints.count,
                   first =
                       (uint32_t)(b->frame % MAX_IN_FLIGHT) * b->part_texels + m->first_pose + phase * m->pose_texels;
    if (m->frames[phase] == b->frame)
        return first;
    m->frames[phase] = b->frame;
    const uint32_t low = m->first_binding & UINT16_MAX, high = m->first_binding >> 16;
    memcpy(b->texels[first],
           (const float[]){(float)low, (float)high, (float)m->binding_texels, (float)(1 + 3 * joints)}, sizeof(texel));
    rig_player_pose(&m->player, pose_seconds(r, b->time, phase), (float(*)[3][4])b->texels[first + 1],
                    b->texels[first + 1 + 3 * joints]);
    return first;
}
