/* FBX and 3DS, and the child process that keeps assimp's faults to itself. */
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "import/game_level.h"
#include "platform/subprocess.h"
#include "support/assets.h"
#include "support/geometry.h"
#include "support/sandbox.h"
#include "support/testing.h"

/* Misbehaves as its context says. */
static bool misbehave(const void *context, FILE *answer, problem *p) {
    if (strcmp(context, "crash") == 0)
        raise(SIGSEGV);
    for (volatile bool spin = strcmp(context, "spin") == 0; spin;)
        continue;
    for (void *held = NULL; strcmp(context, "grow") == 0;) {
        void **block = malloc(1 << 20);
        if (!block)
            pause();
        for (size_t i = 0; block && i < (1 << 20) / sizeof *block; i++)
            ((void *volatile *)block)[i] = held;
        held = block;
    }
    while (strcmp(context, "flood") == 0)
        fprintf(answer, "%65536s", "");
    return strcmp(context, "refuse") != 0 ? fputs("fine", answer) >= 0 : FAIL(p, STATUS_BAD_INPUT, "no good");
}

TEST(a_childs_faults_are_refusals) {
    static const char *const cases[][2] = {{"crash", "parser crashed"},
                                           {"spin", "did not finish"},
                                           {"grow", "memory"},
                                           {"flood", "memory"},
                                           {"refuse", "no good"}};
    file_data answer;
    problem p;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        subprocess_job job = {"parser", misbehave, cases[i][0], strcmp(cases[i][0], "spin") == 0 ? 1 : 30, 50e6};
        assert_false(subprocess_run(&job, &answer, &p));
        assert_int_equal(p.status, STATUS_BAD_INPUT);
        assert_contains(p.message, cases[i][1]);
        assert_true(waitpid(-1, NULL, WNOHANG) == -1 && errno == ECHILD);
    }
    assert_true(subprocess_run(&(subprocess_job){"parser", misbehave, "behave", 30, 50e6}, &answer, &p));
    assert_string_equal(answer.bytes, "fine");
    free(answer.bytes);
}

static bool report_and_wait(const void *context, __attribute__((unused)) FILE *answer,
                            __attribute__((unused)) problem *p) {
    return write(*(const int *)context, "!", 1) == 1 && pause() == 0;
}

/* The pipe closes only when both processes are gone. */
TEST(the_child_ends_with_its_parent) {
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    pid_t parent = fork();
    if (parent == 0) {
        file_data answer;
        problem p;
        _exit(subprocess_run(&(subprocess_job){"parser", report_and_wait, &ends[1], 30, 50e6}, &answer, &p));
    }
    require(parent > 0, "cannot fork");
    close(ends[1]);
    char byte;
    assert_int_equal(read(ends[0], &byte, 1), 1);
    kill(parent, SIGKILL);
    waitpid(parent, NULL, 0);
    assert_int_equal(poll(&(struct pollfd){.fd = ends[0], .events = POLLIN}, 1, 100000), 1);
    assert_int_equal(read(ends[0], &byte, 1), 0);
    close(ends[0]);
}

static void write_fbx(int up_axis, int last_index) {
    char text[4096];
    snprintf(
        text, sizeof text,
        "; FBX 7.4.0 project file\nFBXHeaderExtension: {\nFBXVersion: 7400\n}\n"
        "GlobalSettings: {\nProperties70: {\nP: \"UpAxis\", \"int\", \"Integer\", \"\",%d\n}\n}\nObjects: {\n"
        "Geometry: 1, \"Geometry::quad\", \"Mesh\" {\nVertices: *12 {\na: 0,0,0,1,0,0,1,2,0,0,2,0\n}\n"
        "PolygonVertexIndex: *4 {\na: 0,1,2,%d\n}\nLayerElementUV: 0 {\nMappingInformationType: \"ByVertice\"\n"
        "ReferenceInformationType: \"Direct\"\nUV: *8 {\na: 0,0.25,1,0,1,1,0,1\n}\n}\n"
        "LayerElementMaterial: 0 {\nMappingInformationType: \"AllSame\"\nReferenceInformationType: \"IndexToDirect\"\n"
        "Materials: *1 {\na: 0\n}\n}\n"
        "Layer: 0 {\nLayerElement: {\nType: \"LayerElementUV\"\nTypedIndex: 0\n}\n"
        "LayerElement: {\nType: \"LayerElementMaterial\"\nTypedIndex: 0\n}\n}\n}\n"
        "Model: 2, \"Model::Wall_LOD0\", \"Mesh\" {\nProperties70: {\n"
        "P: \"Lcl Scaling\", \"Lcl Scaling\", \"\", \"A\",-3,1,1\n}\n}\n"
        "Model: 3, \"Model::Wall_LOD1\", \"Mesh\" {\nVersion: 232\n}\n"
        "Material: 4, \"Material::brick\", \"\" {\nShadingModel: \"lambert\"\nProperties70: {\n"
        "P: \"DiffuseColor\", \"Color\", \"\", \"A\",1,0,0\n}\n}\n"
        "Texture: 5, \"Texture::brick\", \"\" {\nRelativeFilename: \"C:\\Art\\BRICK.png\"\n}\n}\n"
        "Connections: {\nC: \"OO\",2,0\nC: \"OO\",3,0\nC: \"OO\",1,2\nC: \"OO\",1,3\nC: \"OO\",4,2\nC: \"OO\",4,3\n"
        "C: \"OP\",5,4, \"DiffuseColor\"\n}\n",
        up_axis, -1 - last_index);
    write_text("wall.fbx", text);
}

TEST(fbx_has_nodes_levels_and_textures_from_another_computer) {
    write_fbx(1, 3);
    asset a = load_asset("wall.fbx", "cannot find the texture");
    assert_memory_equal(a.levels->vertices->color, "\xff\0\0\xff", 4);
    assert_bounds(&a, 0, BOX(-3, 0, 0, 0, 2, 0), 1e-6);
    assert_bounds(&a, 1, BOX(0, 0, 0, 1, 2, 0), 1e-6);
    assert_int_equal(faces_towards(a.levels, (const float[]){0, 0, 9}), 2);
    asset_destroy(&a);
    assert_int_equal(shell("mkdir wall.fbm").status, 0);
    write_png("wall.fbm/brick.png", 1, 1, "\1\2\3\4");
    write_fbx(2, 3);
    a = load_asset("wall.fbx", NULL);
    assert_bounds(&a, 1, BOX(0, 0, -2, 1, 0, 0), 1e-6);
    assert_true(a.texture_count == 1 && vertex_at(a.levels, 0, 0, 0)->uv[1] == 0.75f);
    assert_memory_equal(a.levels->vertices->color, "\xff\xff\xff\xff", 4);
    asset_destroy(&a);
    write_fbx(1, 99);
    assert_refused("wall.fbx", "index out of range");
}

/* A lens of 90 degrees on a square film. The first clip is another object's, as Blender writes them. */
TEST(an_fbx_level_has_its_camera_s_lens_and_its_own_clip) {
    char text[4096] = "; FBX 7.4.0 project file\nFBXHeaderExtension: {\nFBXVersion: 7400\n}\nObjects: {\n"
                      "Geometry: 1, \"Geometry::t\", \"Mesh\" {\nVertices: *9 {\na: "
                      "0,0,0,1,0,0,0,1,0\n}\nPolygonVertexIndex: *3 {\na: 0,1,-3\n}\n}\n"
                      "Model: 2, \"Model::Wall\", \"Mesh\" {\nVersion: 232\n}\n"
                      "Model: 3, \"Model::Eye\", \"Camera\" {\nProperties70: {\nP: \"Lcl Translation\", \"Lcl "
                      "Translation\", \"\", \"A\",5,0,0\n}\n}\n"
                      "NodeAttribute: 4, \"NodeAttribute::Eye\", \"Camera\" {\nProperties70: {\nP: \"FieldOfView\", "
                      "\"FieldOfView\", \"\", \"A\",90\n"
                      "P: \"AspectWidth\", \"double\", \"Number\", \"\",100\nP: \"AspectHeight\", \"double\", "
                      "\"Number\", \"\",100\n}\n}\n";
    for (int clip = 1; clip <= 2; clip++)
        text_append(
            text, sizeof text,
            "AnimationStack: %d0, \"AnimStack::c%d\", \"\" {\n}\nAnimationLayer: %d1, \"AnimLayer::l\", \"\" {\n}\n"
            "AnimationCurveNode: %d2, \"AnimCurveNode::T\", \"\" {\n}\nAnimationCurve: %d3, \"AnimCurve::\", \"\" {\n"
            "KeyTime: *2 {\na: 0,46186158000\n}\nKeyValueFloat: *2 {\na: %d,9\n}\n}\n",
            clip, clip, clip, clip, clip, clip == 1 ? 70 : 5);
    text_append(text, sizeof text, "}\nConnections: {\nC: \"OO\",2,0\nC: \"OO\",3,0\nC: \"OO\",1,2\nC: \"OO\",4,3\n");
    for (int clip = 1; clip <= 2; clip++)
        text_append(
            text, sizeof text,
            "C: \"OO\",%d1,%d0\nC: \"OO\",%d2,%d1\nC: \"OP\",%d2,3, \"Lcl Translation\"\nC: \"OP\",%d3,%d2, \"d|X\"\n",
            clip, clip, clip, clip, clip, clip, clip);
    text_append(text, sizeof text, "}\n");
    write_text("level.fbx", text);
    game_level level;
    problem p;
    require(game_level_load(&(game_level_def){.path = "level.fbx"}, &level, &p), "%s", p.message);
    require(level.cameras.count == 1 && level.track.keys.count == 61, "it has %zu keys", level.track.keys.count);
    assert_near(level.cameras.items->fov_y, acos(0), 1e-5);
    assert_near(level.track.keys.items[30].eye[0], 7, 1e-4);
    game_level_destroy(&level);
}

TEST(a_3ds_file_is_stood_up_or_refused) {
    /* Nested chunks, each an id and a length: the file, its editor, the object "a", its mesh, 3 vertices and 1 face. */
    uint16_t words[] = {0x4d4d, 86, 0, 0x3d3d, 80,     0,      0x4000, 74, 0, 'a',    0x4100, 66, 0, 0x4110, 44,
                        0,      3,  0, 0,      0,      0,      0,      0,  0, 0x3f80, 0,      0,  0, 0,      0,
                        0,      0,  0, 0,      0x4000, 0x4120, 16,     0,  1, 0,      1,      2,  0};
    write_data("a.3ds", words, sizeof words);
    asset a = load_asset("a.3ds", NULL);
    assert_bounds(&a, 0, BOX(0, 0, 0, 1, 2, 0), 1e-6);
    assert_false(a.has_colors);
    asset_destroy(&a);
    write_data("a.3ds", words, sizeof words - 10);
    assert_refused("a.3ds", "assimp");
    words[COUNT_OF(words) - 2] = 3;
    write_data("a.3ds", words, sizeof words);
    assert_refused("a.3ds", "index out of range");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_childs_faults_are_refusals),
        cmocka_unit_test(the_child_ends_with_its_parent),
        cmocka_unit_test(fbx_has_nodes_levels_and_textures_from_another_computer),
        cmocka_unit_test(an_fbx_level_has_its_camera_s_lens_and_its_own_clip),
        cmocka_unit_test(a_3ds_file_is_stood_up_or_refused),
    };
    return cmocka_run_group_tests(tests, sandbox_enter, sandbox_leave);
}
