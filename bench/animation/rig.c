#include "animation/rig.h"

#include "base/hash.h"

typedef struct played_joint {
    const affine *world;
    affine from_model;
} played_joint;

rig *rig_create(animation_set *set) {
    rig *r = malloc(sizeof *r);
    if (r)
        *r = (rig){.set = animation_set_share(set), .placement = AFFINE_IDENTITY};
    return r;
}

void rig_destroy(rig *r) {
    if (!r)
        return;
    animation_set_release(r->set);
    free(r->joints.items);
    free(r->shapes.items);
    free(r->bindings.items);
    free(r->offsets.items);
    free(r);
}

void rig_place(rig *r, vec base, double scale) {
    affine_then(&r->placement, affine_moving(vec_scale(base, -1)));
    affine_then(&r->placement, affine_scaling(scale));
    for (size_t i = 0; i < r->offsets.count; i++)
        vec_store(vec_scale(vec_load(r->offsets.items[i].position), scale), r->offsets.items[i].position);
}

lod_skin rig_skin(const rig *r) {
    return (lod_skin){.bindings = r->bindings.items,
                      .offsets = r->offsets.items,
                      .binding_count = (uint32_t)r->bindings.count,
                      .offset_count = (uint32_t)r->offsets.count,
                      .joint_count = (uint32_t)r->joints.count,
                      .shape_count = (uint32_t)r->shapes.count};
}

uint64_t rig_hash(const rig *r) {
    uint64_t hash = hash_bytes(0, r->bindings.items, r->bindings.count * sizeof(lod_binding));
    hash = hash_bytes(hash, r->offsets.items, r->offsets.count * sizeof(lod_shape_offset));
    for (size_t i = 0; i < r->joints.count; i++)
        hash = hash_bytes(hash_word(hash, r->joints.items[i].node), &r->joints.items[i].inverse_bind, sizeof(affine));
    return hash;
}

bool rig_player_create(const rig *r, rig_player *player) {
    const size_t count = r->joints.count;
    *player = (rig_player){.rig = r,
                           .joints = calloc(count + 1, sizeof(played_joint)),
                           .weights = calloc(r->shapes.count + 1, sizeof(animation_channel *))};
    uint32_t *nodes = calloc(count + 1, sizeof *nodes);
    for (size_t i = 0; nodes && i <= count; i++)
        nodes[i] = i < count ? r->joints.items[i].node : r->root;
    bool ok =
        nodes && player->joints && player->weights && skeleton_create(r->set, nodes, count + 1, &player->skeleton);
    const affine to_file = affine_inverse(&r->placement);
    for (size_t i = 0; ok && i < count; i++)
        player->joints[i] = (played_joint){skeleton_world(&player->skeleton, nodes[i]),
                                           affine_product(&r->joints.items[i].inverse_bind, &to_file)};
    player->root = ok ? skeleton_world(&player->skeleton, r->root) : NULL;
    free(nodes);
    return ok;
}

void rig_player_destroy(rig_player *player) {
    skeleton_destroy(&player->skeleton);
    free(player->joints);
    free(player->weights);
    *player = (rig_player){0};
}

bool rig_player_use_clip(rig_player *player, const animation_clip *clip) {
    const rig *r = player->rig;
    bool moves = skeleton_use_clip(&player->skeleton, clip);
    for (size_t i = 0; i < r->shapes.count; i++) {
        const animation_channel *found =
            clip ? animation_find_channel(r->set, clip, r->shapes.items[i].source, SHAPE_WEIGHTS) : NULL;
        player->weights[i] = found && r->shapes.items[i].target < found->keys.width ? found : NULL;
        moves = moves || player->weights[i];
    }
    return moves;
}

void rig_player_pose(rig_player *player, double seconds, float (*matrices)[3][4], float *shape_weights) {
    const rig *r = player->rig;
    skeleton_pose(&player->skeleton, seconds);
    affine to_model =
        affine_moving(vec_sub(affine_column(&r->set->nodes.items[r->root].world, 3), affine_column(player->root, 3)));
    affine_then(&to_model, r->placement);
    for (size_t i = 0; i < r->joints.count; i++) {
        affine posed = affine_product(player->joints[i].world, &player->joints[i].from_model);
        affine_then(&posed, to_model);
        affine_to_rows(&posed, matrices[i]);
    }
    for (size_t i = 0; i < r->shapes.count; i++) {
        const animation_channel *channel = player->weights[i];
        double weight = r->shapes.items[i].rest;
        if (channel)
            keyframes_evaluate(&channel->keys, r->set->numbers.items, channel_time(channel, seconds),
                               r->shapes.items[i].target, 1, &weight);
        shape_weights[i] = (float)clamp(weight - r->shapes.items[i].rest, -1e30, 1e30);
    }
}

bool rig_pose_mesh(const rig *r, const animation_clip *clip, double seconds, lod_mesh *mesh) {
    float(*matrices)[3][4] = calloc(r->joints.count + 1, sizeof *matrices),
    *weights = calloc(r->shapes.count + 1, sizeof *weights);
    rig_player player;
    bool ok = rig_player_create(r, &player) && matrices && weights;
    if (ok) {
        rig_player_use_clip(&player, clip);
        rig_player_pose(&player, seconds, matrices, weights);
    }
    lod_skin skin = rig_skin(r);
    skin.matrices = (const float(*)[3][4])matrices;
    skin.shape_weights = weights;
    skin.pose_count = 1;
    for (uint32_t v = 0; ok && v < mesh->vertex_count; v++)
        mesh->vertices[v] = lod_vertex_pose(&mesh->vertices[v], &skin, 0);
    rig_player_destroy(&player);
    free(matrices);
    free(weights);
    return ok;
}
