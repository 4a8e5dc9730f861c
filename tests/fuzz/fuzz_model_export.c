/* Reading a glTF file for `tune`: embedding its data, removing its levels, and grouping its meshes. */
#include "fuzz_model.h"
#include "tune/mesh_groups.h"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char folder[256], path[PATH_SIZE];
    snprintf(folder, sizeof folder, "%s/lodbench-fuzz-XXXXXX", getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp");
    if (!mkdtemp(folder))
        abort();
    snprintf(path, sizeof path, "%s/model.gltf", folder);
    write_bytes(path, data, size);
    source_file source;
    turntable table = {0};
    group_maker maker = {.source = &source, .table = &table};
    group_list groups = {0};
    problem p = {0};
    const bool ok = source_file_load(&(source_def){.path = path}, &source, &p) &&
                    turntable_create(&(viewing){64, 64, 60, 1}, &table, &p) &&
                    mesh_groups_create(&maker, size % 2, &groups);
    remove(path);
    rmdir(folder);
    if (!ok && p.status != STATUS_BAD_INPUT)
        abort();
    mesh_groups_destroy(&groups);
    group_maker_destroy(&maker);
    turntable_destroy(&table);
    source_file_destroy(&source);
    return 0;
}
