/* Scenes, exported as folders of tiles and read back. */
#include "base/maths/vector.h"
#include "export_fixture.h"
#include "support/scratch.h"
#include "wayberm/play.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* One of everything. Each of the `o` may be overridden, to edit it. */
static const char scene[] =
    "local wb = require 'wayberm' local f = wb.field\n"
    "local function paint(name, color) return wb.material { name = name, color = color } end\n"
    "local plain = wb.junction_style { material = wb.material {} } -- The default would load the stock library.\n"
    "local world = wb.world { area = o.area or { -70.5, -40, 130, 60 }, seed = o.seed, style = plain }\n"
    "local function post(name) return wb.model { name = name, parts = { { box = { 1, 2, 1 } } },\n"
    "  lights = { { at = { 0, 3, 0 } } } } end\n"
    "world:terrain { cell = o.cell or 2, height = f.perlin { wavelength = 60 } * (o.hills or 4),\n"
    "  layers = { { material = paint(o.grass or 'grass', o.green or '#00ff00') } },\n"
    "  scatter = { { model = post(o.tree or 'tree'), density = 0.01 } } }\n"
    "world:water { level = o.sea or -2 }\n"
    "world:water { level = o.lake or 1, outline = { { 40, 30 }, { 70, 30 }, { 70, 55 }, { 40, 55 } } }\n"
    "world:pad { outline = { { -60, 30 }, { -55, 30 }, { -55, 35 } }, height = o.pad or 3 }\n"
    "local half = wb.section { surfaces = { { material = paint(o.tar or 'tar', '#202020'),\n"
    "  points = { { 0, 0 }, { 3, 0 } } } }, repeats = { { model = post(o.lamp or 'lamp'), every = 25, at = { 2 } } } "
    "}\n"
    "world:road { name = o.road, profile = wb.profile { left = { half }, right = { half } },\n"
    "  points = { { -300, 3, -20 }, { 0, 3, 0 }, { 300, 3, o.bend or 0 } } }\n"
    "world:place { model = post('placed'), position = { 100, 9, 50 }, rotation = o.turn }\n"
    "world:spawn { model = post('on a corner'), position = { 50, o.object or 9, 0 } }\n"
    "world:spawn { model = post('on the edge'), position = { 130, 9, 60 } }\n";

/* With the scene's objects, and no patterns to bake. */
static void run(fixture *fx, const char *text) {
    run_scene(fx, text);
    wbm_objects_view seen = {0};
    if (wbm_script_objects(fx->script)) assert_ok(wbm_objects_show(wbm_script_objects(fx->script), 1, &seen, &error));
    fx->desc =
        (wbm_export_desc){.instances = seen.instances, .instance_count = seen.instance_count, .no_patterns = true};
}

static void run_with(fixture *fx, const char *overrides, const char *after) {
    char text[4096];
    snprintf(text, sizeof text, "local o = { %s }\n%s%s", overrides, scene, after);
    run(fx, text);
}

static wbm_tiled_report export_to(const fixture *fx, const char *folder, wbm_tiled_desc tiled) {
    wbm_tiled_report report;
    assert_ok(wbm_export_tiles(fx->snapshot, &fx->desc, &tiled, folder, &report, &error));
    assert_int_equal(report.written + report.skipped, report.share);
    return report;
}

typedef struct path {
    char text[128];
} path;

static path path_in(const char *folder, const char *name) {
    path joined;
    snprintf(joined.text, sizeof joined.text, "%s/%s", folder, name);
    return joined;
}

static wbm_status expect_twin(void *other, const char *name, wbm_error *error) {
    (void)error;
    const char *const *folders = other;
    const path a = path_in(folders[0], name), b = path_in(folders[1], name);
    if (access(b.text, F_OK) != 0 || !scratch_same(a.text, b.text)) fail_msg("%s is not %s", b.text, a.text);
    return WBM_OK;
}

static void assert_same_folders(const char *a, const char *b) {
    assert_ok(wbm_disk_visit_folder(a, expect_twin, (void *)(const char *[]){a, b}, &error));
    assert_ok(wbm_disk_visit_folder(b, expect_twin, (void *)(const char *[]){b, a}, &error));
}

/* Triangles and places, summed so that neither their order nor their file leaves a trace. */
typedef struct inventory {
    size_t triangles, copies, lights;
    uint64_t sum;
    double water_area;
} inventory;

static uint64_t fold(uint64_t sum, wbm_vec3 place) {
    uint64_t bits[3];
    memcpy(bits, (double[]){place.x + 0.0, place.y + 0.0, place.z + 0.0}, sizeof bits);
    for (int k = 0; k < 3; k++) sum = (sum ^ bits[k] ^ bits[k] >> 32) * 0x9e3779b97f4a7c15u;
    return sum;
}

static void count_triangles(inventory *all, const glb *file, const glb_node *node) {
    glb_triangles own = {0};
    glb_gather_node(&own, file, node);
    for (size_t i = 0; i < own.count; i++) {
        const wbm_vec3 *p = &own.corners[3 * i];
        if (strncmp(node->name, "water", 5) == 0) {
            all->water_area += wbm_cross(wbm_sub(p[1], p[0]), wbm_sub(p[2], p[0])).y / 2;
        } else {
            all->triangles++;
            all->sum += fold(fold(fold(0, p[0]), p[1]), p[2]);
        }
    }
    free(own.corners);
}

static void count_file(inventory *all, const char *name) {
    glb file = glb_read(name);
    for (const glb_node *node = file.nodes; node < file.nodes + file.node_count; node++) {
        const bool is_light = glb_get(node->json, "extensions/KHR_lights_punctual");
        all->lights += is_light;
        all->copies += strcmp(node->kind, "model") == 0;
        if (is_light) all->sum += fold(1, node->pose.position);
        count_triangles(all, &file, node);
    }
    glb_free(&file);
}

static inventory count_folder(const char *folder) {
    inventory all = {0};
    json_t *index = json_load_file(path_in(folder, "index.json").text, 0, NULL);
    const json_t *files = glb_get(index, "files");
    for (size_t i = 0; i < json_array_size(files); i++)
        count_file(&all, path_in(folder, json_string_value(glb_get(json_array_get(files, i), "file"))).text);
    json_decref(index);
    return all;
}

static void the_tiles_hold_each_triangle_copy_and_light_of_one_file_once_and_to_the_bit(void **state) {
    fixture *fx = *state;
    static const struct {
        const char *overrides;
        double tiles;
        int lod;
        double water_area; /* The lake's and the sea's. */
    } rows[] = {{"", 50, 0, 750 + 201 * 100},
                {"", 128, 0, 750 + 201 * 100},
                {"", 32, 3, 750 + 201 * 100},
                {"cell = 0.7", 35, 0, 750 + 201 * 100},
                {"area = { 0, 0, 50, 50 }", 10, 0, 750 + 50 * 50}};
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        run_with(fx, rows[i].overrides, "");
        fx->desc.lod = rows[i].lod;
        assert_ok(wbm_export_gltf(fx->snapshot, &fx->desc, "whole.glb", &error));
        inventory whole = {0};
        count_file(&whole, "whole.glb");
        assert_true(export_to(fx, "tiles", (wbm_tiled_desc){rows[i].tiles}).files > 4);
        const inventory tiled = count_folder("tiles");
        assert_true(whole.copies > 2 && whole.lights > 2);
        assert_int_equal(tiled.triangles, whole.triangles);
        assert_int_equal(tiled.copies, whole.copies);
        assert_int_equal(tiled.lights, whole.lights);
        assert_true(tiled.sum == whole.sum);
        assert_near(tiled.water_area, rows[i].water_area, 0);
    }
}

static void shards_in_any_order_share_out_the_files_of_one_run(void **state) {
    fixture *fx = *state;
    run_with(fx, "", "");
    assert_int_equal(export_to(fx, "one", (wbm_tiled_desc){50}).files, 5 * 3);
    static const int counts[] = {4, 20};
    for (size_t i = 0; i < 2; i++) {
        const char *folder = i ? "deep/er/many" : "few";
        size_t written = 0;
        for (int shard = counts[i]; shard >= 1; shard--) {
            const wbm_tiled_report report = export_to(fx, folder, (wbm_tiled_desc){50, shard, counts[i]});
            assert_int_equal(report.skipped, 0);
            assert_in_range(report.share, 15 / counts[i], 15 / counts[i] + 1);
            assert_true(scratch_same("one/index.json", path_in(folder, "index.json").text));
            written += report.written;
        }
        assert_int_equal(written, 15);
        assert_same_folders("one", folder);
    }
}

static size_t count_tiles(const fixture *fx) { return wbm_registry_counts(fx->test.registry).tiles; }

static void a_shard_builds_only_its_own_terrain_and_a_rerun_none(void **state) {
    fixture *fx = *state;
    static const char plain[] = "require('wayberm').world { area = { 0, 0, 256, 256 } }:terrain {}";
    run(fx, plain);
    export_to(fx, "tiles", (wbm_tiled_desc){128, 2, 4});
    assert_int_equal(count_tiles(fx), 2 * 2);
    run(fx, "require('wayberm').world {}");
    wbm_registry_sweep(fx->test.registry);
    run(fx, plain);
    assert_int_equal(export_to(fx, "tiles", (wbm_tiled_desc){128, 2, 4}).skipped, 1);
    assert_int_equal(count_tiles(fx), 0);
}

static void after_any_edit_a_rerun_gives_what_a_fresh_folder_gets(void **state) {
    fixture *fx = *state;
    static const struct {
        const char *overrides;
        bool is_local;
    } edits[] = {{"hills = 5"},
                 {"seed = 2"},
                 {"grass = 'lawn'"},
                 {"green = '#00f000'"},
                 {"tree = 'bush'"},
                 {"sea = -30"},
                 {"lake = 1.001", true},
                 {"pad = 4", true},
                 {"tar = 'asphalt'", true},
                 {"lamp = 'lantern'", true},
                 {"road = 'High Street'", true},
                 {"bend = 9"},
                 {"turn = 90", true},
                 {"object = 10", true},
                 {"area = { -70.5, -40, 120, 60 }", true},
                 {"area = { -70.5, -40, 100, 60 }", true},
                 {"cell = 5"}};
    run_with(fx, "", "");
    export_to(fx, "kept", (wbm_tiled_desc){50});
    char so_far[512] = ""; /* Each edit is made on top of the last. */
    for (size_t i = 0, length = 0; i < sizeof edits / sizeof *edits; i++) {
        assert_int_equal(export_to(fx, "kept", (wbm_tiled_desc){50}).written, 0);
        length += (size_t)snprintf(so_far + length, sizeof so_far - length, "%s, ", edits[i].overrides);
        run_with(fx, so_far, "");
        const wbm_tiled_report report = export_to(fx, "kept", (wbm_tiled_desc){50});
        if (report.written + report.removed == 0 || (edits[i].is_local && !report.skipped))
            fail_msg("%s: %zu written, %zu skipped", edits[i].overrides, report.written, report.skipped);
        char fresh[16];
        snprintf(fresh, sizeof fresh, "fresh%zu", i);
        export_to(fx, fresh, (wbm_tiled_desc){50});
        assert_same_folders(fresh, "kept");
    }
}

static void other_options_replace_the_files_and_spare_the_users_own(void **state) {
    fixture *fx = *state;
    run_with(fx, "", "");
    export_to(fx, "kept", (wbm_tiled_desc){40});
    assert_ok(wbm_export_gltf(fx->snapshot, NULL, "kept/tile_9_9.glb", &error));
    size_t size;
    char *tile = scratch_read("kept/tile_0_0.glb", &size);
    scratch_write_bytes("kept/tile_0_0 copy.glb", tile, size);
    free(tile);
    fx->desc.lod = 1;
    assert_int_equal(export_to(fx, "kept", (wbm_tiled_desc){40}).skipped, 0);
    assert_int_equal(export_to(fx, "kept", (wbm_tiled_desc){100}).removed, 6 * 3 - 3 * 2);
    assert_int_equal(remove("kept/tile_9_9.glb"), 0);
    assert_int_equal(remove("kept/tile_0_0 copy.glb"), 0);
    export_to(fx, "fresh", (wbm_tiled_desc){100});
    assert_same_folders("fresh", "kept");
}

static bool stop_after_three(void *user, size_t done, size_t total) {
    (void)user;
    assert_int_equal(total, 15);
    return done < 3;
}

static void a_rerun_finishes_an_export_that_was_cancelled_or_damaged(void **state) {
    fixture *fx = *state;
    run_with(fx, "", "");
    export_to(fx, "fresh", (wbm_tiled_desc){50});
    wbm_export_desc desc = fx->desc;
    desc.progress.report = stop_after_three;
    assert_fails(wbm_export_tiles(fx->snapshot, &desc, &(wbm_tiled_desc){50}, "kept", NULL, &error),
                 WBM_ERROR_CANCELLED, "");
    assert_int_equal(export_to(fx, "kept", (wbm_tiled_desc){50}).skipped, 3);
    assert_int_equal(truncate("kept/tile_0_0.glb", 500), 0);
    scratch_write("kept/tile_1_0.glb", "");
    scratch_write("kept/index.json", "{}");
    assert_int_equal(export_to(fx, "kept", (wbm_tiled_desc){50}).written, 2);
    assert_same_folders("fresh", "kept");
}

static void with_no_ground_only_squares_that_hold_something_get_a_file(void **state) {
    fixture *fx = *state;
    run(fx, "local world = require('wayberm').world {}\n"
            "world:road { profile = 'stock:farm_track', points = { { 10, 50 }, { 60, 50 } } }\n"
            "world:road { profile = 'stock:farm_track', points = { { 910, -850 }, { 960, -850 } } }");
    assert_int_equal(export_to(fx, "tiles", (wbm_tiled_desc){100}).files, 2);
    assert_int_equal(access("tiles/tile_0_0.glb", F_OK) + access("tiles/tile_9_-9.glb", F_OK), 0);
}

static void a_long_diagonal_road_gets_files_only_along_it(void **state) {
    fixture *fx = *state;
    run(fx, "local world = require('wayberm').world {} world:terrain {}\n"
            "world:road { profile = 'stock:farm_track', points = { { 0, 0 }, { 10240, 10240 } } }");
    fx->desc.lod = 6;
    /* The 10 squares that it crosses, the one past each end, and both neighbours at each of the 11 corners. */
    assert_int_equal(export_to(fx, "tiles", (wbm_tiled_desc){1024}).files, 12 + 2 * 11);
    assert_ok(wbm_export_gltf(fx->snapshot, &fx->desc, "whole.glb", &error));
    inventory whole = {0};
    count_file(&whole, "whole.glb");
    assert_int_equal(count_folder("tiles").copies, whole.copies);
    fx->desc.area = wbm_snapshot_area(fx->snapshot);
    assert_int_equal(export_to(fx, "tiles", (wbm_tiled_desc){1024}).files, 12 * 12);
    assert_true(count_folder("tiles").sum == whole.sum);
}

static void bad_options_are_refused_before_anything_is_written(void **state) {
    fixture *fx = *state;
    run_with(fx, "", "");
    static const struct {
        wbm_tiled_desc tiled;
        const char *folder;
        wbm_export_desc desc;
        wbm_status status;
        const char *words;
    } rows[] = {
        {{50, 5, 4}, "t", .status = WBM_ERROR_INVALID, "shard: there is no shard 5 of 4"},
        {{50, 0, 4}, "t", .status = WBM_ERROR_INVALID, "no shard 0 of 4"},
        {{50, 1, 0}, "t", .status = WBM_ERROR_INVALID, "no shard 1 of 0"},
        {{NAN}, "t", .status = WBM_ERROR_INVALID, "tiles"},
        {{51}, "t", .status = WBM_ERROR_INVALID, "2 m wide at lod 0; take 50 or 52"},
        {{50}, "t", {.lod = 5}, WBM_ERROR_INVALID, "take 64 or 128"},
        {{50}, "t", {{-1e8, -1e8, 1e8, 1e8}}, WBM_ERROR_LIMIT, "more files than the limit of 262144"},
        {{1e5}, "t", {{-1e6, -1e6, 1e6, 1e6}}, WBM_ERROR_LIMIT, "limit of 4 GB"},
        {{50}, "t.glb", .status = WBM_ERROR_INVALID, "named like a file"},
        {{50}, "", .status = WBM_ERROR_INVALID, "empty"},
        {{50}, "a.lua", .status = WBM_ERROR_FILE, "cannot make the folder \"a.lua\""},
    };
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        assert_fails(wbm_export_tiles(fx->snapshot, &rows[i].desc, &rows[i].tiled, rows[i].folder, NULL, &error),
                     rows[i].status, rows[i].words);
        assert_int_equal(scratch_count(), 1);
    }
}

static void each_file_has_the_patterns_that_it_uses_and_is_outdated_by_their_size(void **state) {
    fixture *fx = *state;
    run(fx, "require('wayberm').world { area = { 0, 0, 16, 8 } }:terrain { layers = { { material = 'stock:sand' } } }");
    fx->desc.no_patterns = false;
    for (fx->desc.pattern_size = 16; fx->desc.pattern_size <= 32; fx->desc.pattern_size *= 2)
        assert_int_equal(export_to(fx, "tiles", (wbm_tiled_desc){8}).written, 2);
    glb second = glb_read("tiles/tile_1_0.glb");
    assert_int_equal(json_array_size(glb_get(second.json, "images")), 3);
    glb_free(&second);
}

static void running_out_of_memory_anywhere_leaves_a_folder_that_a_rerun_finishes(void **state) {
    fixture *fx = *state;
    run_with(fx, "area = { 40, -8, 64, 40 }, cell = 4", "");
    export_to(fx, "fresh", (wbm_tiled_desc){64});
    long failures = 0;
    for (long refused = 1;; refused++) {
        char folder[24];
        snprintf(folder, sizeof folder, "kept%ld", refused);
        fx->test.heap.refuse_call = fx->test.heap.calls + refused;
        const wbm_status status = wbm_export_tiles(fx->snapshot, &fx->desc, &(wbm_tiled_desc){64}, folder, NULL, NULL);
        if (fx->test.heap.calls < fx->test.heap.refuse_call) break;
        assert_true(status == WBM_OK || status == WBM_ERROR_MEMORY);
        failures += status != WBM_OK;
        export_to(fx, folder, (wbm_tiled_desc){64});
        assert_same_folders("fresh", folder);
    }
    fx->test.heap.refuse_call = 0;
    assert_true(failures > 20);
}

static void a_script_writes_what_a_host_does(void **state) {
    fixture *fx = *state;
    run_with(fx, "",
             "for k = 1, 2 do\n"
             "  local report = world:export('lua', { tiles = 50, shard = { k, 2 }, patterns = false })\n"
             "  assert(report.files == 15 and report.share == 6 + k and report.written == 6 + k)\n"
             "end\n"
             "for words, keys in pairs { ['got {3, 2}'] = { tiles = 50, shard = { 3, 2 } },\n"
             "  ['needs \"tiles\"'] = { shard = { 1, 2 } }, ['take 50 or 52'] = { tiles = 51 } } do\n"
             "  local _, message = pcall(world.export, world, 'bad', keys)\n"
             "  assert(message:find(words, 1, true), message)\n"
             "end");
    export_to(fx, "c", (wbm_tiled_desc){50});
    assert_same_folders("c", "lua");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fixture_test(the_tiles_hold_each_triangle_copy_and_light_of_one_file_once_and_to_the_bit),
        fixture_test(shards_in_any_order_share_out_the_files_of_one_run),
        fixture_test(a_shard_builds_only_its_own_terrain_and_a_rerun_none),
        fixture_test(after_any_edit_a_rerun_gives_what_a_fresh_folder_gets),
        fixture_test(other_options_replace_the_files_and_spare_the_users_own),
        fixture_test(a_rerun_finishes_an_export_that_was_cancelled_or_damaged),
        fixture_test(with_no_ground_only_squares_that_hold_something_get_a_file),
        fixture_test(a_long_diagonal_road_gets_files_only_along_it),
        fixture_test(bad_options_are_refused_before_anything_is_written),
        fixture_test(each_file_has_the_patterns_that_it_uses_and_is_outdated_by_their_size),
        fixture_test(running_out_of_memory_anywhere_leaves_a_folder_that_a_rerun_finishes),
        fixture_test(a_script_writes_what_a_host_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
