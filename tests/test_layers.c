/* The rules of docs/architecture.md, checked on the source. */
#include <glob.h>
#include <stdio.h>

#include "support/testing.h"

#define MAX_FOLDER_FILES 24u

/* Each includes only from itself and those before it. The library's come first. */
static const char *const folders[] = {"core",        "meshopt",        "skin",
                                      "mesh",        "error",          "qem",
                                      "simplify",    "cluster",        "foliage",
                                      "unwrap",      "bake",           "select",
                                      "methods",     "base",           "platform",
                                      "io",          "stats",          "logs",
                                      "quality",     "results",        "results/series",
                                      "animation",   "import/core",    "import/assimp",
                                      "import/gltf", "import/formats", "import/materials",
                                      "import/rigs", "import",         "export",
                                      "export/glb",  "scene/parts",    "scene",
                                      "render/gl",   "render/water",   "render",
                                      "report/text", "report/charts",  "report/page",
                                      "work",        "predict",        "world",
                                      "stage",       "run/measure",    "run",
                                      "profile",     "chains",         "tune",
                                      "audit",       "viewer",         "cli/options",
                                      "cli"};

static const char *const posix_headers[] = {"sys/",    "linux/",    "unistd.h", "fcntl.h", "dirent.h",
                                            "dlfcn.h", "pthread.h", "spawn.h",  "glob.h",  "fnmatch.h",
                                            "poll.h",  "strings.h", "libgen.h", "ftw.h"};

/* Of the folder that holds the file, or -1. */
static int layer_of(const char *file) {
    const char *slash = strrchr(file, '/');
    for (int i = 0; slash && i < (int)COUNT_OF(folders); i++)
        if (strlen(folders[i]) == (size_t)(slash - file) && strncmp(folders[i], file, (size_t)(slash - file)) == 0)
            return i;
    return -1;
}

/* Returns how many of the project's own headers it includes. */
static size_t check_includes(const char *path, int layer) {
    FILE *file = fopen(path, "r");
    require(file, "cannot read %s", path);
    char line[256], header[256];
    size_t own = 0;
    while (fgets(line, sizeof line, file)) {
        if (sscanf(line, "#include \"%255[^\"]", header) == 1) {
            require(layer_of(header) <= layer, "%s includes %s, from a later folder", path, header);
            own += layer_of(header) >= 0;
        } else if (sscanf(line, "#include <%255[^>]", header) == 1 && strcmp(folders[layer], "platform") != 0) {
            for (size_t i = 0; i < COUNT_OF(posix_headers); i++)
                require(strstr(header, posix_headers[i]) != header, "%s includes %s, outside platform/", path, header);
        }
    }
    fclose(file);
    return own;
}

static void check_tree(const char *root) {
    glob_t found = {0};
    const char *const patterns[] = {"*.[ch]", "*/*.[ch]", "*/*/*.[ch]", "*/*/*/*.[ch]"};
    for (size_t i = 0; i < COUNT_OF(patterns); i++) {
        char pattern[4096];
        snprintf(pattern, sizeof pattern, "%s%s", root, patterns[i]);
        glob(pattern, i ? GLOB_APPEND : 0, NULL, &found);
    }
    size_t files[COUNT_OF(folders)] = {0}, includes = 0;
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *path = found.gl_pathv[i];
        int layer = layer_of(path + strlen(root));
        require(layer >= 0, "%s is in no listed folder", path);
        require(++files[layer] <= MAX_FOLDER_FILES, "%s has too many files", folders[layer]);
        includes += check_includes(path, layer);
    }
    assert_true(found.gl_pathc > 0 && includes > found.gl_pathc);
    globfree(&found);
}

TEST(the_library_depends_one_way) {
    check_tree(LODBENCH_SOURCE "/lod/src/");
}

TEST(the_program_depends_one_way) {
    check_tree(LODBENCH_SOURCE "/bench/");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_library_depends_one_way),
        cmocka_unit_test(the_program_depends_one_way),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
