/* A model or a scene reads only what belongs to it, and a result lists what was read. */
#include "platform/subprocess.h"
#include "support/assets.h"
#include "support/sandbox.h"
#include "support/testing.h"

#define SPHERE "{\"generator\": \"sphere\", \"resolution\": 8, \"roughness\": 0.3}"

static int set_up(void **state) {
    int status = sandbox_enter(state);
    write_png("red.png", 1, 1, "\xff\0\0\xff");
    shell_ok(
        "mkdir -p work/private work/asset/deep/er work/asset/.cache work/Textures/wood work/assets && "
        "for f in private/photo asset/deep/er/own asset/.cache/hidden asset/.secret Textures/wood/oak assets/near; "
        "do cp red.png work/$f.png; done; ln -s ../private/photo.png work/asset/link.png; "
        "ln -s ../private work/asset/maps; ln -s private work/texture; ln -s deep/er/own.png work/asset/alias.png");
    return status;
}

static void assert_reads(const char *stem, const char *texture, const char *before, const char *flags) {
    write_textured_model(stem, texture);
    json_t *facts = shell_json("%s lodbench inspect %s.obj --json %s", before, stem, flags);
    require(json_number_at(facts, "textures") == 1, "%s was not read", texture);
    json_decref(facts);
}

static void assert_kept_out(const char *stem, const char *texture, const char *before, const char *flags) {
    write_textured_model(stem, texture);
    outcome o = shell_refused("--allow-dir", "%s lodbench inspect %s.obj %s", before, stem, flags);
    assert_contains(o.err, path_name(texture));
    assert_null(strstr(o.err, "warning"));
}

TEST(a_model_reads_its_own_folder_and_the_texture_folders) {
    static const char *const names[] = {"deep/er/own.png",          "alias.png",          "../asset/deep/er/own.png",
                                        "../textures/wood/oak.png", "C:\\art\\alias.png", "/no/such/place/alias.png"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        assert_reads("work/asset/a", names[i], "", "");
}

TEST(every_way_out_is_refused) {
    char absolute[PATH_SIZE];
    assert_non_null(realpath("work/private/photo.png", absolute));
    const char *const names[] = {"../private/photo.png", "../PRIVATE/photo.png", absolute,    "link.png",
                                 "maps/photo.png",       "../texture/photo.png", "photo.png", "../assets/near.png",
                                 ".cache/hidden.png",    ".secret.png",          "/dev/zero"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        assert_kept_out("work/asset/a", names[i], "", "");
    shell_refused("photo.png", "lodbench" BRIEF "--model work/asset/a.obj 2>/dev/null; "
                               "sed -i 's,/dev/zero,..\\\\private\\\\photo.png,' work/asset/a.mtl; "
                               "lodbench" BRIEF "--model work/asset/a.obj");
}

TEST(buffers_material_files_and_levels_are_held_to_the_same_rule) {
    write_data("work/private/notes.bin", (const float[]){0, 0, 0, 1, 0, 0, 0, 1, 0}, 36);
    write_text("work/asset/b.gltf",
               "{\"asset\": {\"version\": \"2.0\"}, \"nodes\": [{\"mesh\": 0}], \"scenes\": [{\"nodes\": [0]}],"
               "\"meshes\": [{\"primitives\": [{\"attributes\": {\"POSITION\": 0}}]}],"
               "\"accessors\": [{\"bufferView\": 0, \"componentType\": 5126, \"count\": 3, \"type\": \"VEC3\"}],"
               "\"bufferViews\": [{\"buffer\": 0, \"byteLength\": 36}],"
               "\"buffers\": [{\"uri\": \"%2e%2e%2Fprivate/notes.bin\", \"byteLength\": 36}]}");
    const char *simplify = "lodbench simplify work/asset/b.gltf --method full --triangles 9 -o b.obj";
    assert_contains(shell_refused("--allow-dir", "%s", simplify).err, "notes.bin");
    assert_false(path_exists("b.obj"));
    shell_ok("%s --allow-dir work/assets --allow-dir work/private", simplify);
    write_textured_model("work/private/p", "photo.png");
    shell_refused(
        "p.mtl",
        "sed 's,p.mtl,../private/p.mtl,' work/private/p.obj >work/asset/m.obj; lodbench inspect work/asset/m.obj");
    write_textured_model("work/asset/tree", "alias.png");
    shell_refused("private/p.obj",
                  "ln -s ../private/p.obj work/asset/tree_LOD1.obj; lodbench inspect work/asset/tree.obj");
    outcome o = shell_ok("mkdir work/all; cp work/private/p* work/all; ln -s ../private/p.obj work/all/q.obj; "
                         "lodbench sweep --model work/all --methods dlod" BRIEF);
    assert_contains(o.out, "may not read work/all/q.obj");
    shell_refused("no such folder", "lodbench inspect work/private/p.obj --allow-dir nowhere");
}

TEST(a_scene_is_held_to_it_too) {
    write_textured_model("work/private/p", "photo.png");
    write_textured_model("work/asset/own", "alias.png");
    static const char *const changes[][2] = {
        {SPHERE, "{\"file\": \"../private/p.obj\"}"},
        {SPHERE, "{\"file\": \"own.obj\", \"lods\": [\"../private/p.obj\"]}"},
        {"\"frames\"", "\"ground\": {\"size\": [9, 9], \"height_map\": \"link.png\"}, \"frames\""}};
    for (size_t i = COUNT_OF(changes); i-- > 0;) {
        write_small_scene("work/asset/s.json", changes[i][0], changes[i][1]);
        shell_refused("--allow-dir", "lodbench --scene work/asset/s.json" BRIEF);
    }
    shell_ok("lodbench --scene work/asset/s.json --allow-dir work/private --out stored" BRIEF);
    shell_refused(
        "--allow-dir",
        "sed -i 's,\"seed\",\"allow_dir\": \"work/private\"\\, &,' stored/result.json; lodbench check stored");
    shell_ok("lodbench check stored --allow-dir work/private");
}

TEST(a_git_work_tree_grants_all_but_its_dot_names) {
    shell_ok("mkdir -p repo/.git repo/art/props repo/shared repo/art/module; cp red.png repo/shared; cp red.png "
             "repo/.git; cp red.png repo/.env; touch repo/art/module/.git");
    assert_reads("repo/art/props/a", "../../shared/red.png", "", "");
    assert_kept_out("repo/art/props/a", "../../.git/red.png", "", "");
    assert_kept_out("repo/art/props/a", "../../.env", "", "--allow-dir repo");
    assert_kept_out("repo/art/props/a", "../../../red.png", "", "");
    assert_kept_out("repo/art/module/a", "../../shared/red.png", "", "");
}

TEST(the_home_folder_and_those_above_it_grant_little) {
    shell_ok("mkdir -p users/me/.git users/me/photos users/me/textures users/me/downloads; cd users; "
             "for f in . me me/photos me/textures; do cp ../red.png $f; done");
    const char *home = "HOME=$PWD/users/me/";
    assert_reads("users/me/a", "red.png", home, "");
    assert_reads("users/me/a", "textures/red.png", home, "");
    assert_reads("users/a", "red.png", home, "");
    assert_kept_out("users/me/a", "photos/red.png", home, "");
    assert_kept_out("users/a", "me/photos/red.png", home, "");
    assert_kept_out("users/me/downloads/a", "../photos/red.png", home, "--allow-dir users/me --allow-dir /");
    assert_reads("users/me/downloads/a", "../photos/red.png", home, "--allow-dir users/me/photos");
}

static bool open_a_file(const void *path, FILE *answer, problem *p) {
    (void)p;
    return fputs(fopen(path, "rb") ? "opened" : "shut", answer) >= 0;
}

TEST(other_projects_parsers_can_open_nothing) {
    file_data answer;
    assert_true(subprocess_run(&(subprocess_job){"test", open_a_file, "red.png", 5, 1e9}, &answer, &(problem){0}));
    assert_string_equal(answer.bytes, "shut");
    free(answer.bytes);
}

TEST(a_result_lists_every_file_read) {
    write_textured_model("work/asset/listed", "deep/er/own.png");
    write_small_scene("work/s.json", SPHERE, "{\"file\": \"asset/listed.obj\"}");
    json_t *before = shell_json("lodbench --scene work/s.json --json" BRIEF);
    write_png("work/asset/deep/er/own.png", 1, 1, "\0\xff\0\xff");
    json_t *after = shell_json("lodbench --scene work/s.json --json" BRIEF);
    static const char *const paths[] = {"work/s.json", "work/asset/listed.obj", "work/asset/listed.mtl",
                                        "work/asset/deep/er/own.png"};
    assert_int_equal(json_array_size(json_at(before, "scene.files")), COUNT_OF(paths));
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        const json_t *file = json_array_get(json_at(before, "scene.files"), i);
        assert_string_equal(json_text_at(file, "path"), paths[i]);
        assert_int_equal(json_agree(file, json_array_get(json_at(after, "scene.files"), i), "hash"), i < 3);
    }
    json_decref(before);
    json_decref(after);
}

TEST(a_baseline_shows_nothing_of_a_far_file_that_it_names) {
    shell_ok("mkdir -p far work && lodbench generate sphere --resolution 5 -o far/own.obj && cd work && "
             "lodbench --model ../far/own.obj --methods dlod --out base" BRIEF "&& lodbench check base");
    shell_ok("rm far/own.obj && lodbench generate sphere --resolution 6 -o far/own.obj");
    outcome refused = shell_refused("--allow-dir", "cd work && lodbench check base --update");
    assert_null(strstr(refused.err, "triangles"));
    shell_ok("cd work && lodbench check base --update --model ../far/own.obj");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_model_reads_its_own_folder_and_the_texture_folders),
        cmocka_unit_test(every_way_out_is_refused),
        cmocka_unit_test(buffers_material_files_and_levels_are_held_to_the_same_rule),
        cmocka_unit_test(a_scene_is_held_to_it_too),
        cmocka_unit_test(a_git_work_tree_grants_all_but_its_dot_names),
        cmocka_unit_test(the_home_folder_and_those_above_it_grant_little),
        cmocka_unit_test(other_projects_parsers_can_open_nothing),
        cmocka_unit_test(a_result_lists_every_file_read),
        cmocka_unit_test(a_baseline_shows_nothing_of_a_far_file_that_it_names),
    };
    return cmocka_run_group_tests(tests, set_up, sandbox_leave);
}
