#include "support/characters.h"

#include "base/hash.h"
#include "base/numbers.h"
#include "core/vec.h"
#include "support/testing.h"

static json_t *last_of(const gltf_writer *w, const char *list) {
    return json_array_get(json_at(w->root, list), json_array_size(json_at(w->root, list)) - 1);
}

json_t *gltf_primitive_of(const gltf_writer *w, int mesh) {
    return json_array_get(json_at(json_array_get(json_at(w->root, "meshes"), mesh), "primitives"), 0);
}

static lod_mesh make_tube(limb shape) {
    const uint32_t sides = shape.sides, poles = shape.rings * sides;
    lod_mesh mesh;
    assert_ok(lod_mesh_create(NULL, poles + 2, 6 * poles, &mesh));
    for (uint32_t v = 0; v < poles; v++) {
        const uint32_t ring = v / sides, next = ring * sides + (v + 1) % sides;
        const double y = 2.0 * ring / (shape.rings - 1) - 1, angle = 2 * PI * (v % sides) / sides,
                     radius = 0.15 * (1 + shape.bumps * sin(9 * y + 2 * angle) * cos(5 * y - angle));
        vec_store((vec){radius * sin(angle), y, radius * cos(angle)}, mesh.vertices[v].position);
        memcpy(&mesh.indices[6 * (size_t)v],
               (const uint32_t[]){next, v, ring ? v - sides : poles, v, next,
                                  ring + 1 < shape.rings ? next + sides : poles + 1},
               6 * sizeof(uint32_t));
    }
    mesh.vertices[poles].position[1] = -1;
    mesh.vertices[poles + 1].position[1] = 1;
    lod_mesh_compute_normals(&mesh);
    return mesh;
}

static double joint_height(uint32_t joint, uint32_t joints) {
    return 2.0 * joint / joints - 1;
}

/* Its joints, its weights, and the two targets' offsets. */
static void describe_vertex(limb shape, const lod_vertex *vertex, float *const values[4]) {
    const double y = vertex->position[1];
    const uint32_t upper = (uint32_t)clamp(round((y + 1) / 2 * shape.joints), 1, shape.joints - 1);
    const float share = (float)clamp(0.5 + (y - joint_height(upper, shape.joints)) / shape.blend, 0, 1);
    for (uint32_t i = 0; i < 2; i++) {
        values[0][i] = (float)(shape.scrambled ? shape.joints - 1 - (upper - i) : upper - i);
        values[1][i] = i ? 1 - share : share;
        vec_store(vec_scale(vec_load(vertex->normal), 0.2 * exp(-pow((y - (i ? 0.55 : -0.4)) / 0.15, 2))),
                  values[2 + i]);
    }
}

int gltf_add_limb(gltf_writer *w, limb shape) {
    const lod_mesh mesh = make_tube(shape);
    const size_t count = mesh.vertex_count;
    float *all = calloc(count, 14 * sizeof *all);
    require(all, "no memory");
    for (size_t v = 0; v < count; v++)
        describe_vertex(
            shape, &mesh.vertices[v],
            (float *const[]){all + 4 * v, all + 4 * (count + v), all + 8 * count + 3 * v, all + 11 * count + 3 * v});
    const int place = gltf_add_mesh(w, "", mesh, -1);
    json_t *primitive = gltf_primitive_of(w, place);
    for (size_t i = 0; i < 2; i++)
        json_object_set_new(json_at(primitive, "attributes"), i ? "WEIGHTS_0" : "JOINTS_0",
                            json_integer(gltf_add_floats(w, all + 4 * i * count, count, 4)));
    if (shape.conforms) {
        uint16_t *joints = calloc(4 * count, sizeof *joints);
        require(joints, "no memory");
        for (size_t i = 0; i < 4 * count; i++)
            joints[i] = (uint16_t)all[i];
        json_object_set_new(json_at(primitive, "attributes"), "JOINTS_0",
                            json_integer(gltf_add_shorts(w, joints, count)));
        free(joints);
    }
    if (shape.swells) {
        const int first = gltf_add_floats(w, all + 8 * count, count, 3),
                  second = gltf_add_floats(w, all + 11 * count, count, 3);
        json_object_set_new(primitive, "targets",
                            quoted_json("[{'POSITION':%d,'NORMAL':%d},{'POSITION':%d}]", first, second, second));
        json_object_set_new(last_of(w, "meshes"), "weights", quoted_json("[0.25,0]"));
    }
    free(all);
    return place;
}

int gltf_add_skeleton(gltf_writer *w, uint32_t joints) {
    float(*binds)[16] = calloc(joints, sizeof *binds);
    require(binds, "no memory");
    const int skin = gltf_add(w, "skins", "{'joints':[]}");
    for (uint32_t i = 0; i < joints; i++) {
        assert_int_equal(gltf_add(w, "nodes", "{'name':'Bone%u','translation':[0,%.9g,0]}", i, i ? 2.0 / joints : -1),
                         i);
        if (i + 1 < joints)
            json_object_set_new(last_of(w, "nodes"), "children", quoted_json("[%u]", i + 1));
        json_array_append_new(json_at(last_of(w, "skins"), "joints"), json_integer(i));
        memcpy(binds[i],
               (const float[16]){[0] = 1, [5] = 1, [10] = 1, [13] = (float)-joint_height(i, joints), [15] = 1},
               sizeof *binds);
    }
    json_object_set_new(last_of(w, "skins"), "inverseBindMatrices",
                        json_integer(gltf_add_floats(w, *binds, joints, 16)));
    free(binds);
    return skin;
}

void gltf_add_clip(gltf_writer *w, const char *name) {
    gltf_add(w, "animations", "{'name':'%s','channels':[],'samplers':[]}", name);
}

void gltf_add_channel(gltf_writer *w, test_channel c) {
    json_t *clip = last_of(w, "animations");
    const size_t width = strcmp(c.path, "weights") == 0 ? 1 : strcmp(c.path, "rotation") == 0 ? 4 : 3;
    const int input = gltf_add_floats(w, c.times, c.keys, 1),
              output = gltf_add_floats(w, c.values, c.value_count / width, width);
    json_array_append_new(json_at(clip, "channels"),
                          quoted_json("{'sampler':%zu,'target':{'node':%d,'path':'%s'}}",
                                      json_array_size(json_at(clip, "samplers")), c.node, c.path));
    json_array_append_new(json_at(clip, "samplers"),
                          quoted_json("{'input':%d,'output':%d,'interpolation':'%s'}", input, output, c.interpolation));
}

void gltf_add_slide(gltf_writer *w, const char *name, int node, const float ends[6]) {
    gltf_add_clip(w, name);
    gltf_add_channel(w, (test_channel){node, "translation", "LINEAR", (const float[]){0, 1}, ends, 2, 6});
}

static void add_random_channel(gltf_writer *w, int node, const char *path, const char *interpolation,
                               uint64_t *random) {
    enum {
        KEYS = 5
    };
    const bool cubic = strcmp(interpolation, "CUBICSPLINE") == 0;
    const size_t width = *path == 'r' ? 4 : *path == 's' ? 3 : 2, count = cubic ? 3 * KEYS : KEYS;
    float values[3 * KEYS * 4];
    for (size_t key = 0; key < count; key++) {
        float *own = &values[key * width], length2 = 0;
        const bool is_tangent = cubic && key % 3 != 1;
        for (size_t i = 0; i < width; i++) {
            own[i] = (is_tangent || (width == 4 && i < 3) ? 0
                      : width == 2                        ? 0.5f
                                                          : 1) +
                     (width == 3 ? 0.2f
                      : i < 3    ? 0.5f
                                 : 0) *
                         random_signed(random);
            length2 += own[i] * own[i];
        }
        for (size_t i = 0; width == 4 && !is_tangent && i < 4; i++)
            own[i] /= sqrtf(length2);
    }
    gltf_add_channel(w, (test_channel){node, path, interpolation, (const float[KEYS]){0.05f, 0.3f, 0.45f, 0.9f, 1.25f},
                                       values, KEYS, count * width});
}

void gltf_add_random_clips(gltf_writer *w, limb shape, int node, uint64_t seed) {
    static const char *const kinds[] = {"LINEAR", "CUBICSPLINE", "STEP"};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        gltf_add_clip(w, kinds[i]);
        for (uint32_t joint = 0; joint < shape.joints; joint++)
            add_random_channel(w, (int)joint, "rotation", kinds[i], &seed);
        add_random_channel(w, (int)shape.joints - 1, "scale", kinds[i], &seed);
        if (shape.swells)
            add_random_channel(w, node, "weights", kinds[i], &seed);
    }
}

void write_random_limb(const char *path, limb shape, uint64_t seed) {
    gltf_writer w = gltf_begin();
    gltf_add_skeleton(&w, shape.joints);
    gltf_add_random_clips(&w, shape,
                          gltf_add(&w, "nodes", "{'name':'Limb','skin':0,'mesh':%d}", gltf_add_limb(&w, shape)), seed);
    gltf_finish(&w, path);
}

void gltf_add_bend(gltf_writer *w) {
    const float half = sqrtf(0.5f);
    gltf_add_clip(w, "Bend");
    gltf_add_channel(w, (test_channel){1, "rotation", "LINEAR", (const float[]){0, 0.001f, 1},
                                       (const float[]){0, 0, 0, 1, 0, 0, half, half, 0, 0, half, half}, 3, 12});
}
