/* Normals, base colours and poses against those of three.js. LODBENCH_THREE names the folder of its package. */
#include "base/affine.h"
#include "base/numbers.h"
#include "mesh/mesh.h"
#include "support/assets.h"
#include "support/browser.h"
#include "support/characters.h"
#include "support/sandbox.h"
#include "support/shots.h"
#include "support/testing.h"

static void write_views(const char *model) {
    json_t *facts = shell_json("lodbench inspect '%s' --json", model);
    double middle[3], radius2 = 0;
    for (size_t axis = 0; axis < 3; axis++) {
        double min = json_number_value(json_array_get(json_at(facts, "bounds.min"), axis)),
               max = json_number_value(json_array_get(json_at(facts, "bounds.max"), axis));
        middle[axis] = (min + max) / 2;
        radius2 += (max - min) * (max - min) / 4;
    }
    json_decref(facts);
    double radius = sqrt(radius2);
    char key[256];
    snprintf(key, sizeof key, "'eye':[%g,%g,%g],'target':[%g,%g,%g]", middle[0] + 1.3 * radius,
             middle[1] + 0.7 * radius, middle[2] + 1.5 * radius, middle[0], middle[1], middle[2]);
    write_quoted("shot.json", "{'file':'%s','width':400,'height':400,'fov':45,%s,'show':['normals','base-color']}",
                 model, key);
    write_quoted("scene.json", "{'format':1,'level':'%s','camera':{'fov':45,'near':%g,'route':[{%s}]}}", model,
                 radius / 100, key);
}

static vec normal_of(const uint8_t rgb[3]) {
    return vec_normalize((vec){rgb[0] - 127.5, rgb[1] - 127.5, rgb[2] - 127.5}, (vec){0});
}

/* Of a tuned file, both draw the coarsest level. */
static void compare_with_three(const char *model) {
    const char *method = strstr(model, "tuned") ? "dlod:source=authored:pixel-error=1000" : "full";
    write_views(model);
    shell_ok(
        "ln -sfn \"$LODBENCH_THREE\" three && cp '" LODBENCH_SOURCE "/tests/three_shot.html' . && " BROWSER
        "--use-angle=swiftshader --enable-unsafe-swiftshader --allow-file-access-from-files --virtual-time-budget=5000 "
        "\"file://$PWD/three_shot.html\" >page.txt 2>log.txt && ! grep '^error ' page.txt >&2 && for show in normals "
        "base-color; do "
        "sed -n \"s/^$show //p\" page.txt | base64 -d >$show.png; done");
    image normals[2] = {load_picture("normals.png"),
                        take_shot("--scene scene.json --method %s --size 400x400 --show normals", method)},
          colors[2] = {load_picture("base-color.png"),
                       take_shot("--scene scene.json --method %s --size 400x400 --show base-color", method)};
    double both = 0, either = 0, degrees = 0, steps = 0;
    for (size_t i = 0; i < (size_t)400 * 400; i++) {
        const uint8_t *theirs = normals[0].pixels[i].rgb, *ours = normals[1].pixels[i].rgb;
        int drawn = (memcmp(theirs, "\0\0\0", 3) != 0) + (memcmp(ours, "\0\0\0", 3) != 0);
        either += drawn > 0;
        if (drawn < 2)
            continue;
        both++;
        degrees += acos(clamp(vec_dot(normal_of(theirs), normal_of(ours)), -1, 1)) * 180 / PI;
        for (int channel = 0; channel < 3; channel++)
            steps += abs(colors[0].pixels[i].rgb[channel] - colors[1].pixels[i].rgb[channel]) / 3.0;
    }
    print_message("%s: normals within %.2f degrees, colours within %.2f of 255\n", model, degrees / both, steps / both);
    assert_between(both, fmax(0.95 * either, 4000), either);
    assert_between(degrees / both, 0, 3);
    assert_between(steps / both, 0, 3);
    for (int i = 0; i < 2; i++) {
        image_destroy(&normals[i]);
        image_destroy(&colors[i]);
    }
}

TEST(a_generated_model_with_mirrors_two_uv_sets_and_derived_tangents) {
    write_waves("waves.png");
    gltf_writer w = gltf_begin();
    gltf_add_texture(&w, "waves.png", "'wrapS':33648");
    gltf_add(&w, "materials",
             "{'doubleSided':true,'normalTexture':{'index':0,'scale':0.7},'pbrMetallicRoughness':{'baseColorFactor':[1,"
             "0.5,0.8,1],"
             "'baseColorTexture':{'index':0,'texCoord':1,'extensions':{'KHR_texture_transform':{'rotation':0.4,'scale':"
             "[2,2]}}}}}");
    json_object_set_new(w.root, "extensionsUsed", quoted_json("['KHR_texture_transform']"));
    /* The tangents that three.js derives are right only where texels are square. */
    lod_mesh ball = make_ball(32, 0);
    for (lod_vertex *v = ball.vertices; v < ball.vertices + ball.vertex_count; v++)
        memcpy(
            v->tangent,
            (const int8_t[]){(int8_t)(127 * cos(2 * PI * v->uv[0])), 0, (int8_t)(-127 * sin(2 * PI * v->uv[0])), 127},
            4);
    gltf_add(&w, "nodes", "{'mesh':%d}", gltf_add_mesh(&w, "", ball, 0));
    gltf_add(&w, "nodes", "{'mesh':%d,'translation':[2,0,0],'scale':[-1,1,-1]}",
             gltf_add_mesh(&w, "", make_wall(2), 0));
    gltf_add(&w, "nodes", "{'mesh':1,'translation':[-2,0,0],'scale':[-1,1,1]}");
    gltf_finish(&w, "a.gltf");
    compare_with_three("a.gltf");
}

TEST(a_baked_level_that_tune_wrote) {
    shell_ok("lodbench generate sphere --resolution 30 --roughness 0.4 --seed 7 -o rock.obj && lodbench tune rock.obj "
             "-o tuned.glb --bake --size 320x180 | grep 'bake=normals.*written'");
    compare_with_three("tuned.glb");
}

TEST(the_helmet_and_the_ship_of_the_corpus) {
    if (!getenv("LODBENCH_CORPUS"))
        skip();
    shell_ok(
        "cp -r --no-preserve=mode \"$LODBENCH_CORPUS/models/flight_helmet\" \"$LODBENCH_CORPUS/models/dutch_ship\" .");
    compare_with_three("flight_helmet/FlightHelmet.gltf");
    compare_with_three("dutch_ship/dutch_ship_medium_1k.gltf");
}

enum {
    MOMENTS = 5
};

/* The furthest that any of three.js's vertices is, at any moment, from the one of ours that is at its place at rest. */
static double find_worst_stray(const char *lines, const lod_mesh poses[1 + MOMENTS], double radius, uint32_t *count) {
    double worst = 0;
    for (char *at = strstr(lines, "vertex "); at; at = strstr(at, "vertex "), ++*count) {
        vec theirs[1 + MOMENTS];
        at += strlen("vertex ");
        for (vec *own = theirs; own <= theirs + MOMENTS; own++) {
            own->x = strtod(at, &at);
            own->y = strtod(at, &at);
            own->z = strtod(at, &at);
        }
        double least = INFINITY;
        for (uint32_t v = 0; v < poses->vertex_count; v++) {
            if (fabs(poses->vertices[v].position[0] - theirs->x) > 1e-4 * radius)
                continue;
            double stray2 = 0;
            for (int i = 0; i <= MOMENTS; i++)
                stray2 = fmax(stray2, vec_distance2(vec_load(poses[i].vertices[v].position), theirs[i]));
            least = fmin(least, sqrt(stray2));
        }
        worst = fmax(worst, least / radius);
    }
    return worst;
}

static void compare_poses(const char *model, uint32_t clip) {
    asset a = load_asset(model, NULL);
    require(a.rig && clip < a.rig->set->clips.count, "%s has no clip %u", model, clip);
    const animation_clip *own = &a.rig->set->clips.items[clip];
    lod_mesh poses[1 + MOMENTS];
    double times[MOMENTS];
    assert_true(asset_copy_at_rest(&a, poses));
    for (int i = 0; i < MOMENTS; i++) {
        times[i] = own->seconds * (0.013 + 0.29 * i); /* The last is in the second round. */
        assert_true(lod_mesh_copy(NULL, a.levels, &poses[1 + i]) == LOD_OK &&
                    rig_pose_mesh(a.rig, own, times[i], &poses[1 + i]));
    }
    write_quoted("poses.json", "{'file':'%s','clip':%u,'times':[%.12g,%.12g,%.12g,%.12g,%.12g]}", model, clip, times[0],
                 times[1], times[2], times[3], times[4]);
    shell_ok("ln -sfn \"$LODBENCH_THREE\" three && cp '" LODBENCH_SOURCE "/tests/three_poses.html' . && " BROWSER
             "--allow-file-access-from-files --virtual-time-budget=5000 \"file://$PWD/three_poses.html\" >page.txt "
             "2>log.txt && "
             "! grep '^error ' page.txt >&2 && grep '^vertex ' page.txt >vertices.txt");
    char *lines = read_text("vertices.txt");
    uint32_t count = 0;
    const double worst = find_worst_stray(lines, poses, lod_mesh_bounds(poses).radius, &count);
    print_message("%s, %s: %u vertices within %.2g of the radius\n", model, own->name, count, worst);
    assert_between(count, poses->vertex_count, INFINITY);
    assert_between(worst, 0, 1e-4);
    free(lines);
    for (int i = 0; i <= MOMENTS; i++)
        lod_mesh_destroy(NULL, &poses[i]);
    asset_destroy(&a);
}

TEST(a_skin_with_morph_targets_under_cubic_splines) {
    write_random_limb("limb.gltf", (limb){20, 8, 4, 0.3f, 0.1f, true, false}, 4);
    compare_poses("limb.gltf", 1);
}

TEST(the_fox_and_the_mannequin_of_the_corpus) {
    if (!getenv("LODBENCH_CORPUS"))
        skip();
    shell_ok("cp \"$LODBENCH_CORPUS/models/fox.glb\" \"$LODBENCH_CORPUS/models/mannequiny.glb\" .");
    compare_poses("fox.glb", 2);
    compare_poses("mannequiny.glb", 6);
}

int main(void) {
    if (!getenv("LODBENCH_THREE")) {
        puts("Skipped: LODBENCH_THREE is not set. scripts/test installs three.js and sets it.");
        return SKIPPED;
    }
    if (!browser_works())
        return SKIPPED;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_generated_model_with_mirrors_two_uv_sets_and_derived_tangents),
        cmocka_unit_test(a_baked_level_that_tune_wrote),
        cmocka_unit_test(the_helmet_and_the_ship_of_the_corpus),
        cmocka_unit_test(a_skin_with_morph_targets_under_cubic_splines),
        cmocka_unit_test(the_fox_and_the_mannequin_of_the_corpus),
    };
    return cmocka_run_group_tests(tests, sandbox_enter, sandbox_leave);
}
