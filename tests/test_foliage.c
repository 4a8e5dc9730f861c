/* Trees, thinned crowns, impostors and coverage. */
#include "render/gl/mipmaps.h"
#include "support/bench.h"
#include "support/fixture.h"
#include "support/geometry.h"
#include "support/sandbox.h"
#include "support/testing.h"
#include "tree.h"

#define TINY "--size 160x90 --laps 1 --warmup 0 --frames 6 --quality-frames 4 "

static shape tree_of(tree_species species, uint32_t seed) {
    shape s = test_shape("tree", 0, seed);
    s.species = species;
    return s;
}

static double card_area(const lod_mesh *mesh, uint32_t *triangles) {
    double area = 0;
    *triangles = 0;
    for (uint32_t t = 0; t < mesh->index_count / 3; t++) {
        if (mesh->vertices[mesh->indices[3 * (size_t)t]].material != TREE_CARDS)
            continue;
        double normal[3];
        face_normal(mesh, t, normal);
        area += sqrt(normal[0] * normal[0] + normal[1] * normal[1] + normal[2] * normal[2]) / 2;
        ++*triangles;
    }
    return area;
}

TEST(a_tree_follows_its_seed_and_has_as_much_leaf_at_any_resolution) {
    for (int species = 0; species < TREE_SPECIES_COUNT; species++) {
        const uint32_t seeds[] = {1, 1, 2, 1}, resolutions[] = {12, 12, 12, 30};
        lod_mesh meshes[4];
        double areas[4];
        for (int i = 0; i < 4; i++) {
            shape s = tree_of((tree_species)species, seeds[i]);
            uint32_t triangles;
            assert_ok(shape_generate(&s, resolutions[i], NULL, &meshes[i]));
            areas[i] = card_area(&meshes[i], &triangles);
            assert_int_equal(triangles, 2 * resolutions[i] * resolutions[i]);
            assert_true(meshes[i].index_count > 3 * triangles); /* It has wood too. */
        }
        assert_memory_equal(meshes[0].vertices, meshes[1].vertices, meshes[0].vertex_count * sizeof(lod_vertex));
        assert_memory_not_equal(meshes[0].vertices, meshes[2].vertices, 100 * sizeof(lod_vertex));
        assert_near(areas[3] / areas[0], 1, 0.1);
        for (int i = 0; i < 4; i++)
            lod_mesh_destroy(NULL, &meshes[i]);
    }
}

TEST(mipmaps_keep_the_coverage_that_averaging_changes) {
    double worst_plain = 0;
    for (int species = 0; species < TREE_SPECIES_COUNT; species++) {
        uint8_t texels[4 * TREE_TEXTURE_SIDE * TREE_TEXTURE_SIDE];
        asset_texture leaves = {texels, TREE_TEXTURE_SIDE, TREE_TEXTURE_SIDE};
        tree_paint((tree_species)species, 1, texels);
        double wanted = texture_coverage(&leaves, TREE_ALPHA_CUTOFF);
        assert_between(wanted, 0.15, 0.75);
        mipmaps chain;
        assert_true(mipmaps_create(&leaves, &leaves, true, mipmaps_count(leaves.width, leaves.height), &chain));
        assert_int_equal(chain.count, 5);
        for (asset_texture *level = chain.levels; level < chain.levels + chain.count; level++) {
            worst_plain = fmax(worst_plain, fabs(texture_coverage(level, TREE_ALPHA_CUTOFF) / wanted - 1));
            texture_set_coverage(level, TREE_ALPHA_CUTOFF, wanted);
            assert_near(texture_coverage(level, TREE_ALPHA_CUTOFF) / wanted, 1, 0.02);
        }
        mipmaps_destroy(&chain);
    }
    assert_true(worst_plain > 0.1);
}

/* Of the cards drawn at this error, over the full mesh's. */
static double area_share(fixture *r, double max_error, double *triangle_share) {
    uint32_t full, drawn;
    lod_mesh mesh = fixture_mesh(r, fixture_select(r, fixture_view(r, max_error)));
    double share = card_area(&mesh, &drawn) / card_area(lod_model_mesh(r->model), &full);
    *triangle_share = (double)drawn / full;
    lod_mesh_destroy(NULL, &mesh);
    return share;
}

TEST(a_thinned_crown_keeps_its_area_where_a_simplified_one_goes_bald) {
    static const char *const specs[] = {"dlod:preserve-area=on", "collapse:preserve-area=on", "dlod:preserve-area=off",
                                        "collapse:preserve-area=off"};
    fixture r;
    fixture_from_shape(&r, tree_of(TREE_BROADLEAF, 1), 24, true);
    for (size_t m = 0; m < COUNT_OF(specs); m++) {
        fixture_define(&r, specs[m]);
        fixture_start(&r);
        double triangles = 1, area = 1;
        for (int step = 0; step < 33; step++) {
            area = area_share(&r, 0.02 * pow(1.08, step), &triangles);
            if (m < 2)
                assert_near(area, 1, m ? 0.12 : 0.02); /* Cards that are sliding together have a little less. */
        }
        require(triangles <= 0.3, "%s keeps %g of the cards", specs[m], triangles);
        if (m >= 2)
            assert_between(area, 0, 0.5);
    }
    fixture_destroy(&r);
}

/* The distance from the full mesh of what is drawn at this error, with no hysteresis. */
static double drawn_distance(fixture *r, double max_error, uint32_t *card_triangles) {
    lod_selector_reset(r->selector);
    lod_mesh mesh = fixture_mesh(r, fixture_select(r, fixture_view(r, max_error)));
    card_area(&mesh, card_triangles);
    double distance = slow_hausdorff(lod_model_mesh(r->model), &mesh);
    lod_mesh_destroy(NULL, &mesh);
    return distance;
}

/* The lower bounds rest on the cards alone, since the wood's levels depend on the version of meshoptimizer. */
TEST(a_thinned_crown_is_as_near_as_it_claims) {
    fixture r;
    fixture_from_shape(&r, tree_of(TREE_BUSH, 2), 9, true);
    for (int m = 0; m < 2; m++) {
        fixture_define(&r, m ? "collapse:preserve-area=on" : "dlod:preserve-area=on");
        fixture_start(&r);
        lod_build *build;
        assert_ok(lod_build_create(&r.def, &build, NULL));
        lod_level cards;
        uint32_t level = 1, drawn;
        for (; lod_build_level(build, 0, 1, level, &cards); level++) {
            /* Under collapse, this is where the morph into the level is under way. */
            assert_between(drawn_distance(&r, (m ? 1.099 : 1.001) * cards.error, &drawn) / cards.error, m ? 0 : 0.75,
                           1.05);
            lod_level before;
            assert_true(lod_build_level(build, 0, 1, level - (uint32_t)m, &before));
            assert_int_equal(drawn, before.geometry.mesh.index_count / 3);
        }
        assert_true(level > 2);
        lod_build_destroy(build);
        /* Removing the first cards already costs more than 0.12, so all 81 stay. */
        assert_true(drawn_distance(&r, 0.12, &drawn) <= 1.25 * 0.12);
        assert_int_equal(drawn, 2 * 81);
        for (int step = 2; step <= 3; step++)
            assert_between(drawn_distance(&r, 0.12 * step, &drawn) / (0.12 * step), 0.7, 1.25);
    }
    fixture_destroy(&r);
}

TEST(preserving_area_changes_nothing_without_cards) {
    fixture r;
    fixture_from_shape(&r, test_shape("sphere", 0.3f, 1), 9, false);
    lod_extraction made[2];
    for (int i = 0; i < 2; i++) {
        fixture_define(&r, i ? "dlod" : "dlod:preserve-area=off");
        made[i] = fixture_extract(&r, 100);
    }
    assert_int_equal(made[0].mesh.vertex_count, made[1].mesh.vertex_count);
    assert_memory_equal(made[0].mesh.vertices, made[1].mesh.vertices, made[0].mesh.vertex_count * sizeof(lod_vertex));
    for (int i = 0; i < 2; i++)
        lod_mesh_destroy(NULL, &made[i].mesh);
    fixture_destroy(&r);
}

TEST(the_impostor_takes_over_once_its_texels_are_within_the_error) {
    static const char *const specs[] = {"dlod:impostor=on:impostor-texels=32:hysteresis=0",
                                        "collapse:impostor=on:impostor-texels=32:preserve-area=on",
                                        "cluster:impostor=on:impostor-texels=32"};
    fixture r;
    fixture_from_shape(&r, tree_of(TREE_CONIFER, 1), 10, false);
    double texel = 2 * lod_model_bounds(r.model).radius / 32.0;
    for (size_t m = 0; m < COUNT_OF(specs); m++) {
        fixture_define(&r, specs[m]);
        fixture_start(&r);
        lod_draw_list list = fixture_select(&r, fixture_view(&r, 0.99 * texel));
        for (uint32_t i = 0; i < list.draw_count; i++)
            assert_false(list.draws[i].flags & LOD_DRAW_IMPOSTOR);
        list = fixture_select(&r, fixture_view(&r, 1.01 * texel));
        assert_true(list.draw_count == 1 && list.instance_count == 1 && list.draws->flags == LOD_DRAW_IMPOSTOR);
        assert_near(list.instances->error, texel, 1e-6);
        fixture_stop(&r);
        r.def.setup.baker = (lod_baker){0};
        assert_int_equal(lod_selector_create(&r.def, &r.selector, NULL), LOD_INVALID);
    }
    fixture_destroy(&r);
}

TEST(objects_below_the_least_size_are_dropped) {
    fixture r;
    fixture_from_shape(&r, test_shape("sphere", 0, 1), 5, false);
    for (uint32_t m = 0; lod_method_at(m); m++) {
        fixture_define(&r, lod_method_at(m)->name);
        fixture_start(&r);
        for (int dropped = 0; dropped < 2; dropped++) {
            lod_view view = view_from(100); /* The sphere is 2 pixels across. */
            view.min_size_px = dropped ? 2.1f : 1.9f;
            assert_int_equal(fixture_select(&r, view).instance_count, !dropped);
            assert_int_equal(lod_selector_drops(r.selector, &view, 0), dropped);
        }
    }
    fixture_destroy(&r);
}

/* A lopsided model of the user's, so that a view from the wrong side would show. */
TEST(an_impostor_of_a_file_looks_like_it_from_all_round_and_is_paid_for) {
    write_text("wedge.obj", "v 0 0 0\nv 3 0 0\nv 0 2 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n");
    write_small_scene("s.json", "", "");
    json_t *json = shell_json("lodbench --scene s.json --model wedge.obj " TINY
                              "--methods full,dlod,dlod:impostor=on:impostor-texels=64:pixel-error=4 --json");
    const json_t *full = method_of(json, 0), *mesh = method_of(json, 1), *baked = method_of(json, 2);
    assert_true(json_number_at(full, "quality.coverage") == 1);
    assert_true(json_number_at(baked, "triangles.max") <= 2 * 4);
    assert_near(json_number_at(baked, "quality.coverage"), 1, 0.08);

    /* Two models, each with two textures of 12 x 12 views, and a third more for mipmaps. */
    assert_near((json_number_at(baked, "memory_bytes") - json_number_at(mesh, "memory_bytes")) /
                    (2 * 2 * 4 * 768.0 * 768),
                1.33, 0.02);
    assert_true(json_number_at(baked, "build_peak_bytes") > 2 * json_number_at(baked, "memory_bytes"));
    json_decref(json);

    bench *b = open_bench("--scene s.json --model wedge.obj --instancing off " PICTURE_SIZE
                          "--methods full:cull-below=9999,full,dlod:impostor=on:pixel-error=4");
    double of_absence = 0, of_impostor = 0; /* Summed differences from the full meshes. */
    for (uint32_t frame = 0; frame < 24; frame++) {
        uint8_t *pictures[3];
        for (int m = 0; m < 3; m++) {
            time_frame(&b->session.stages[m], frame);
            pictures[m] = last_frame(&b->session.stages[m]);
        }
        for (size_t i = 0; i < PICTURE_BYTES; i++) {
            of_absence += abs(pictures[0][i] - pictures[1][i]);
            of_impostor += abs(pictures[2][i] - pictures[1][i]);
        }
        for (int m = 0; m < 3; m++)
            free(pictures[m]);
    }
    assert_between(of_impostor / of_absence, 0.01, 0.25);
    close_bench(b);
}

TEST(dropped_objects_lower_the_coverage_and_pop) {
    write_small_scene("s.json", "", "");
    json_t *json = shell_json("lodbench --scene s.json " TINY "--methods full,full:cull-below=20 --out dropped --json");
    assert_true(json_number_at(method_of(json, 0), "quality.pop") == 0);
    assert_between(json_number_at(method_of(json, 1), "quality.coverage"), 0.3, 0.97);
    assert_true(json_number_at(method_of(json, 1), "quality.pop") > 0.3);
    json_object_set_new(json_at(method_of(json, 1), "quality"), "coverage", json_real(1.001));
    assert_int_equal(json_dump_file(json, "fuller.json", 0), 0);
    outcome o = shell("lodbench check fuller.json");
    assert_int_equal(o.status, 1);
    assert_contains(o.err, "full:cull-below=20 coverage");
    json_object_del(json_at(method_of(json, 0), "quality"), "coverage");
    assert_int_equal(json_dump_file(json, "without.json", 0), 0);
    shell_refused("coverage", "lodbench check without.json");
    json_decref(json);
}

TEST(a_wood_of_thinned_crowns_covers_what_the_full_one_does) {
    write_small_scene("s.json", "\"sphere\", \"resolution\": 8, \"roughness\": 0.3", "\"tree\", \"resolution\": 30");
    assert_int_equal(
        shell("sed -i 's/\"mesh\": \"spike\"/\"mesh\": \"rock\"/; s/\"color\": \"#ff8040\"/\"scale\": 3/' s.json")
            .status,
        0);
    json_t *json =
        shell_json("lodbench --scene s.json --copies 3 " TINY
                   "--pixel-error 8 --methods dlod,collapse,dlod:preserve-area=off,collapse:preserve-area=off --json");
    for (size_t m = 0; m < 4; m++)
        assert_between(json_number_at(method_of(json, m), "quality.coverage"), m < 2 ? 0.92 : 0,
                       m < 2 ? 1.12 : 0.85); /* Large cards overlap less. */
    json_decref(json);
}

TEST(simplify_refuses_what_it_cannot_write) {
    outcome o = shell("lodbench generate tree --resolution 8 -o t.obj && lodbench simplify t.obj --method "
                      "dlod:impostor=on --triangles 9 -o u.obj");
    assert_int_equal(o.status, 2);
    assert_contains(o.err, "impostor is only for drawing scenes");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tree_follows_its_seed_and_has_as_much_leaf_at_any_resolution),
        cmocka_unit_test(mipmaps_keep_the_coverage_that_averaging_changes),
        cmocka_unit_test(a_thinned_crown_keeps_its_area_where_a_simplified_one_goes_bald),
        cmocka_unit_test(a_thinned_crown_is_as_near_as_it_claims),
        cmocka_unit_test(preserving_area_changes_nothing_without_cards),
        cmocka_unit_test(the_impostor_takes_over_once_its_texels_are_within_the_error),
        cmocka_unit_test(objects_below_the_least_size_are_dropped),
        cmocka_unit_test(an_impostor_of_a_file_looks_like_it_from_all_round_and_is_paid_for),
        cmocka_unit_test(dropped_objects_lower_the_coverage_and_pop),
        cmocka_unit_test(a_wood_of_thinned_crowns_covers_what_the_full_one_does),
        cmocka_unit_test(simplify_refuses_what_it_cannot_write),
    };
    return cmocka_run_group_tests(tests, sandbox_enter, sandbox_leave);
}
