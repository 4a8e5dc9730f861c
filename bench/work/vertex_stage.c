#include "work/vertex_stage.h"

#include <string.h>

#include "render/frame_block.h"

void vertex_stage_begin_pass(vertex_stage *s, uint32_t cascade) {
    const renderer *r = s->renderer;
    s->casts = cascade < CASCADES;
    const frame_block block = frame_block_describe(r->def.environment, s->frame->camera, renderer_aspect(r),
                                                   s->casts ? &s->frame->shadows->cascades : NULL);
    for (int row = 0; row < 4; row++)
        for (int column = 0; column < 4; column++)
            s->projection[row][column] = s->casts ? row == 3 && column == 3 : block.view_projection[column][row];
    /* A shadow map clamps depths, so they clip nothing. */
    for (int row = 0; s->casts && row < 2; row++)
        for (int column = 0; column < 4; column++)
            s->projection[row][column] =
                (double)block.cascades[cascade][3] *
                (column < 3 ? s->frame->shadows->cascades.axes[row][column] : -block.cascades[cascade][row]);
}

/* From the corners of a square to the quad, in the model's space, as in impostor.vert.glsl. */
static affine place_impostor(const vertex_stage *s, const impostor *pictures, const affine *world) {
    const affine inverse = affine_inverse(world);
    const vec middle = vec_load(pictures->sphere), sun = vec_load(s->renderer->def.environment->sun_direction),
              eye = s->casts ? vec_add(affine_point(world, middle),
                                       vec_scale(sun, 1e4 * pictures->sphere[3] * affine_largest_scale(world)))
                             : (vec){0},
              viewer = vec_scale(vec_sub(affine_point(&inverse, eye), middle), 1.0 / pictures->sphere[3]),
              towards = vec_normalize(viewer, (vec){0, 0, 1}),
              right = vec_normalize((vec){towards.z, 0, -towards.x}, (vec){1, 0, 0}), up = vec_cross(towards, right);
    const double distance = greater(vec_length(viewer), 1.1), growth = distance / (distance - 1),
                 most = pictures->sphere[3] * distance / sqrt(distance * distance - 1),
                 x = lesser(pictures->cylinder[0] * growth, most),
                 y = lesser((pictures->cylinder[1] * fabs(up.y) + pictures->cylinder[0] * fabs(towards.y)) * growth,
                            most);
    return (affine){{{right.x * x, up.x * y, 0, middle.x},
                     {right.y * x, up.y * y, 0, middle.y},
                     {right.z * x, up.z * y, 0, middle.z}}};
}

void vertex_stage_destroy(vertex_stage *s) {
    rig_player_destroy(&s->player);
    s->player = (rig_player){0};
    free(s->pose);
    s->pose = NULL;
}

static bool pose_rig(vertex_stage *s, uint32_t object) {
    const rig *r = s->rig;
    const double seconds = pose_seconds(r, s->frame->time, s->frame->layout->phases[object]);
    const size_t matrix_floats = 12 * r->joints.count;
    if (s->player.rig == r && s->seconds == seconds)
        return true;
    if (s->player.rig != r) {
        vertex_stage_destroy(s);
        s->pose = calloc(matrix_floats + r->shapes.count + 1, sizeof *s->pose);
        if (!s->pose || !rig_player_create(r, &s->player))
            return false;
        rig_player_use_clip(&s->player, &r->set->clips.items[r->clip]);
    }
    s->seconds = seconds;
    rig_player_pose(&s->player, seconds, (float(*)[3][4])s->pose, s->pose + matrix_floats);
    s->skin = rig_skin(r);
    s->skin.matrices = (const float(*)[3][4])s->pose;
    s->skin.shape_weights = s->pose + matrix_floats;
    s->skin.pose_count = 1;
    return true;
}

bool vertex_stage_begin_instance(vertex_stage *s, const lod_draw *draw, const lod_instance *instance) {
    const lod_object *object = &s->frame->layout->objects[instance->object];
    const renderer_def *def = &s->renderer->def;
    const bool is_impostor = draw->flags & LOD_DRAW_IMPOSTOR;
    affine world = affine_from_rows(object->transform);
    affine_then(&world, affine_moving(vec_scale(vec_load(s->frame->camera->eye), -1)));
    if (is_impostor) {
        const affine quad = place_impostor(s, geometry_buffers_impostor(s->frame->geometry, draw->geometry), &world);
        world = affine_product(&world, &quad);
    }
    for (int row = 0; row < 4; row++) {
        for (int column = 0; column < 4; column++) {
            s->rows[row][column] = column == 3 ? s->projection[row][3] : 0;
            for (int k = 0; k < 3; k++)
                s->rows[row][column] += s->projection[row][k] * world.m[k][column];
        }
    }
    s->geometry = geometry_buffers_contents(s->frame->geometry, draw->geometry);
    s->morph = draw->flags & LOD_DRAW_MORPH ? instance->morph : 0;
    s->rig = !is_impostor && object->model < def->model_count ? def->rigs[object->model] : NULL;
    return s->geometry && (!s->rig || pose_rig(s, instance->object));
}

/* A position comes first in a packed vertex and a binding last, if they are there at all. */
static void unpack(const packed_layout *from, const void *bytes, uint32_t index, lod_vertex *vertex) {
    if (from->sizes[0])
        memcpy(vertex->position, (const char *)bytes + (size_t)index * from->stride, sizeof vertex->position);
    if (from->sizes[VERTEX_ATTRIBUTES - 1])
        memcpy(&vertex->binding, (const char *)bytes + (index + (size_t)1) * from->stride - sizeof vertex->binding,
               sizeof vertex->binding);
}

static vec position_of(const vertex_stage *s, const lod_vertex *vertex) {
    return s->rig && vertex->binding < s->skin.binding_count ? vec_load(lod_vertex_pose(vertex, &s->skin, 0).position)
                                                             : vec_load(vertex->position);
}

clip_vertex vertex_stage_shade(const vertex_stage *s, uint32_t vertex) {
    const packed_geometry *g = s->geometry;
    lod_vertex own = {0};
    unpack(&g->vertex, g->parts[PACKED_VERTICES], vertex, &own);
    vec at = position_of(s, &own);
    if (s->morph > 0) {
        unpack(&g->target, g->parts[PACKED_TARGETS], vertex, &own);
        at = vec_add(at, vec_scale(vec_sub(position_of(s, &own), at), s->morph));
    }
    float clip[4];
    for (int row = 0; row < 4; row++)
        clip[row] = (float)(s->rows[row][0] * at.x + s->rows[row][1] * at.y + s->rows[row][2] * at.z + s->rows[row][3]);
    return (clip_vertex){clip[0], clip[1], clip[2], clip[3]};
}
