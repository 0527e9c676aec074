/* Simplified terrain, measured against the full mesh and the roads of the same world. */
#include "base/maths/vector.h"
#include "export_fixture.h"
#include "geometry/buckets.h"
#include "geometry/triangle.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Rough ground with a cliff, under a road that is cut into it, bridges a gorge and runs through a hill. */
#define HILLS                                                                                                          \
    "local hill = f.clamp(1 - (f.x - 40) * (f.x - 40) / 900, 0, 1) * 22 + f.clamp(f.z * 6 - 260, 0, 9)\n"              \
    "world:terrain { cell = 1.5, height = f.perlin { wavelength = 50, octaves = 4 } * 5 + hill\n"                      \
    "  - f.clamp(1 - (f.x + 70) * (f.x + 70) / 200, 0, 1) * 12 }\n"                                                    \
    "world:road { profile = 'stock:country_road', tunnel = 9, points = { { -110, 1, -30 }, { -20, 0, 0.7 }, { 100, "   \
    "2, 5 } } }\n"                                                                                                     \
    "world:road { profile = 'stock:street', points = { { -20, 0, 0.7 }, { -30, 2, -60 } } }\n"

static const wbm_area hills_area = {-109.5, -58.5, 100.5, 61.5};
static const double cell = 1.5;

/* Triangles that can be asked for their height. */
typedef struct surface {
    glb_triangles triangles;
    wbm_arena arena;
    wbm_buckets buckets;
} surface;

static wbm_status sort_into_buckets(void *user, wbm_error *error) {
    (void)error;
    surface *ground = user;
    wbm_area *areas = WBM_ARENA_NEW(&ground->arena, wbm_area, ground->triangles.count);
    for (size_t i = 0; i < ground->triangles.count; i++) {
        const wbm_vec3 *p = &ground->triangles.corners[3 * i];
        areas[i] = wbm_area_of(wbm_bounds_with(wbm_bounds_with((wbm_bounds){p[0], p[0]}, p[1]), p[2]));
    }
    ground->buckets = wbm_buckets_make(&ground->arena, areas, ground->triangles.count);
    return WBM_OK;
}

static void index_surface(const fixture *fx, surface *ground) {
    ground->arena = (wbm_arena){wbm_context_allocator(fx->test.context)};
    assert_ok(wbm_arena_run(&ground->arena, sort_into_buckets, ground, &error));
}

static void read_ground(const fixture *fx, surface *ground, int level) {
    *ground = (surface){0};
    glb_gather(&ground->triangles, &fx->file, "terrain", level);
    index_surface(fx, ground);
}

static void free_surface(surface *ground) {
    free(ground->triangles.corners);
    wbm_arena_free(&ground->arena);
}

/* NaN where there is none. */
static double height_of(const surface *ground, wbm_vec3 place) {
    for (size_t found = wbm_buckets_find(&ground->buckets, wbm_area_around(wbm_xz_of(place), 0)); found--;) {
        wbm_vec3 p[3];
        double areas[3];
        for (size_t k = 0; k < 3; k++)
            p[k] = wbm_sub(ground->triangles.corners[3 * ground->buckets.found[found] + k],
                           (wbm_vec3){place.x, 0, place.z});
        wbm_triangle_areas(p, areas);
        if (areas[0] >= -1e-9 && areas[1] >= -1e-9 && areas[2] >= -1e-9)
            return (areas[0] * p[0].y + areas[1] * p[1].y + areas[2] * p[2].y) / (areas[0] + areas[1] + areas[2]);
    }
    return NAN;
}

/* Two surfaces of triangles are furthest apart at a vertex of one, or where their edges cross. The full mesh has its
 * edges where x, z or x - z is a whole number of cells. */
static double greatest_error(const surface *full, const surface *simple) {
    double most = 0;
    for (size_t i = 0; i < 3 * full->triangles.count; i += 2) {
        const wbm_vec3 p = full->triangles.corners[i];
        const double error = fabs(height_of(simple, p) - p.y);
        if (isnan(error)) fail_msg("there is no ground at %g, %g", p.x, p.z);
        most = wbm_max(most, error);
    }
    for (size_t i = 0; i < 3 * simple->triangles.count; i++) {
        const wbm_vec3 a = simple->triangles.corners[i], b = simple->triangles.corners[i - i % 3 + (i + 1) % 3];
        const double from[] = {a.x / cell, a.z / cell, (a.x - a.z) / cell},
                     to[] = {b.x / cell, b.z / cell, (b.x - b.z) / cell};
        for (int axis = 0; axis < 3; axis++) {
            for (int line = (int)ceil(from[axis]); line < to[axis] && from[axis] < to[axis]; line++) {
                const wbm_vec3 p = wbm_between(a, b, (line - from[axis]) / (to[axis] - from[axis]));
                const double error = fabs(height_of(full, p) - p.y);
                if (isnan(error)) fail_msg("there is no ground at %g, %g", p.x, p.z);
                most = wbm_max(most, error);
            }
        }
    }
    return most;
}

static double area_in_plan(const glb_triangles *all) {
    double area = 0;
    for (const wbm_vec3 *p = all->corners; p < all->corners + 3 * all->count; p += 3) {
        const double own = wbm_cross(wbm_sub(p[1], p[0]), wbm_sub(p[2], p[0])).y / 2;
        assert_true(own > 0);
        area += own;
    }
    return area;
}

/* The same ground is covered, and the only open edges are those of the full mesh: its rim and its holes. */
static void assert_no_cracks(const glb_triangles *full, const glb_triangles *simple) {
    assert_near(area_in_plan(simple), area_in_plan(full), 1e-3);
    assert_near(glb_survey_triangles(simple).open_length_in_plan, glb_survey_triangles(full).open_length_in_plan, 1e-6);
}

static const glb *export_hills(fixture *fx, wbm_export_desc desc) {
    desc.area = hills_area;
    desc.no_patterns = true;
    return export_with(fx, desc);
}

static void the_error_holds_everywhere_and_leaves_no_crack(void **state) {
    fixture *fx = *state;
    build(fx, HILLS);
    surface full, simple;
    export_hills(fx, (wbm_export_desc){0});
    read_ground(fx, &full, 0);
    assert_true(area_in_plan(&full.triangles) < (hills_area.x1 - hills_area.x0) * (hills_area.z1 - hills_area.z0) - 1);
    static const double errors[] = {0.02, 0.3, 5};
    for (size_t i = 0, before = full.triangles.count; i < WBM_COUNT_OF(errors); i++) {
        export_hills(fx, (wbm_export_desc){.simplify = errors[i]});
        read_ground(fx, &simple, 0);
        const double error = greatest_error(&full, &simple);
        assert_true(error <= errors[i] && error > 0.9 * errors[i]);
        assert_no_cracks(&full.triangles, &simple.triangles);
        assert_true(simple.triangles.count < before);
        before = simple.triangles.count;
        free_surface(&simple);
    }
    free_surface(&full);
}

/* Gives how many of the places that it tried show in the full export. */
static size_t assert_not_buried(const glb_triangles *roads, const surface *full, const surface *simple) {
    static const double shares[][2] = {{0, 0}, {1, 0}, {0, 1}, {0.5, 0}, {0, 0.5}, {0.5, 0.5}, {0.3, 0.3}, {0.1, 0.8}};
    size_t shown = 0;
    for (const wbm_vec3 *p = roads->corners; p < roads->corners + 3 * roads->count; p += 3) {
        for (size_t k = 0; k < WBM_COUNT_OF(shares); k++) {
            const wbm_vec3 place = wbm_weighted(p, (double[]){0, shares[k][0], shares[k][1]});
            const double over = place.y - height_of(full, place), now = place.y - height_of(simple, place);
            if (over > 0 && !(now > 0)) fail_msg("%g, %g is buried by %g m", place.x, place.z, -now);
            if (over < -4 && !(now < -2)) fail_msg("the tunnel at %g, %g is laid bare", place.x, place.z);
            shown += over > 0;
        }
    }
    return shown;
}

static void no_road_or_paint_is_buried_by_any_level_of_the_ground(void **state) {
    fixture *fx = *state;
    build(fx, HILLS);
    for (int lod = 0; lod <= 2; lod += 2) {
        surface full, simple;
        export_hills(fx, (wbm_export_desc){.lod = lod});
        read_ground(fx, &full, 0);
        export_hills(fx, (wbm_export_desc){.lod = lod, .simplify = 1, .levels = 3});
        glb_triangles roads = {0};
        glb_gather(&roads, &fx->file, "marking", 0);
        for (int level = 0; level <= 3; level++) glb_gather(&roads, &fx->file, "surface", level);
        for (int level = 0; level <= 3; level += 3) {
            read_ground(fx, &simple, level);
            assert_true(assert_not_buried(&roads, &full, &simple) > 10000);
            free_surface(&simple);
        }
        free(roads.corners);
        free_surface(&full);
    }
}

static void any_levels_of_the_ground_meet_and_each_keeps_its_error(void **state) {
    fixture *fx = *state;
    build(fx, HILLS);
    surface full, simple;
    export_hills(fx, (wbm_export_desc){0});
    read_ground(fx, &full, 0);
    for (int is_simplified = 0; is_simplified < 2; is_simplified++) {
        const glb *file = export_hills(fx, (wbm_export_desc){.simplify = 0.1 * is_simplified, .levels = 2});
        glb_triangles mixed = {0};
        size_t seen[3] = {0};
        for (const glb_node *node = file->nodes; node < file->nodes + file->node_count; node++) {
            if (strcmp(node->kind, "terrain") == 0 && seen[node->level]++ % 3 == (size_t)node->level)
                glb_gather_node(&mixed, file, node);
        }
        assert_no_cracks(&full.triangles, &mixed);
        free(mixed.corners);
        read_ground(fx, &simple, 1 + is_simplified);
        assert_true(greatest_error(&full, &simple) <= (is_simplified ? 1 : 0.5));
        free_surface(&simple);
    }
    free_surface(&full);
}

static void the_files_of_separate_shards_meet_within_the_error(void **state) {
    fixture *fx = *state;
    build(fx, HILLS);
    surface full, simple = {0};
    export_hills(fx, (wbm_export_desc){0});
    read_ground(fx, &full, 0);
    const wbm_export_desc desc = {hills_area, .simplify = 0.4, .no_patterns = true};
    for (int shard = 3; shard > 0; shard--)
        assert_ok(wbm_export_tiles(fx->snapshot, &desc, &(wbm_tiled_desc){37 * cell, shard, 3}, "tiles", NULL, &error));
    json_t *index = json_load_file("tiles/index.json", 0, NULL);
    const json_t *files = glb_get(index, "files");
    assert_int_equal(json_array_size(files), 16);
    for (size_t i = 0; i < json_array_size(files); i++) {
        char path[64];
        snprintf(path, sizeof path, "tiles/%s", json_string_value(glb_get(json_array_get(files, i), "file")));
        glb file = glb_read(path);
        glb_gather(&simple.triangles, &file, "terrain", 0);
        glb_free(&file);
    }
    json_decref(index);
    index_surface(fx, &simple);
    assert_no_cracks(&full.triangles, &simple.triangles);
    assert_true(greatest_error(&full, &simple) <= 0.4);
    free_surface(&simple);
    free_surface(&full);
}

static void flat_ground_round_a_circuit_keeps_under_a_fiftieth_of_its_triangles(void **state) {
    fixture *fx = *state;
    build(
        fx,
        "world:terrain {}\n"
        "world:road { profile = 'stock:country_road', closed = true,\n"
        "  points = { { 0, 0 }, { 200, -30 }, { 330, 60 }, { 300, 220 }, { 150, 180 }, { 40, 300 }, { -60, 150 } } }");
    const glb_survey ground =
        glb_survey_of(export_with(fx, (wbm_export_desc){.simplify = 0.05, .no_patterns = true}), "terrain");
    const wbm_vec3 size = wbm_sub(ground.bounds.high, ground.bounds.low);
    assert_true(50 * (double)ground.triangles < 2 * size.x * size.z);
}

static void the_edge_of_a_layer_stays_where_it_is_on_flat_ground(void **state) {
    fixture *fx = *state;
    build(fx,
          "world:terrain { layers = { { material = red }, { material = blue, where = f.clamp(f.x - 20, 0, 1) } } }");
    const glb *file = export_with(fx, (wbm_export_desc){{0, 0, 64, 64}, .simplify = 1, .collision = true});
    const json_t *primitives = glb_primitives(file, &file->nodes[1]);
    for (size_t i = 0; i < json_array_size(primitives); i++) {
        const json_t *primitive = json_array_get(primitives, i);
        const char *name = json_string_value(glb_get(glb_follow(file, "materials", primitive, "material"), "name"));
        for (size_t k = 0; k < glb_count(file, primitive, "POSITION"); k++) {
            const double x = glb_position(file, &file->nodes[1], primitive, k).x;
            assert_true(name[0] == 'r' ? x <= 22 : x >= 19);
        }
    }
    assert_true(json_array_size(primitives) >= 2 && glb_survey_of(file, "terrain").triangles < 8192 / 20);
}

static void low_land_stays_dry_and_shallow_water_stays_wet(void **state) {
    fixture *fx = *state;
    build(fx, "world:terrain { height = f.perlin { wavelength = 25 } } world:water { level = 0 }");
    surface full, simple;
    export_with(fx, (wbm_export_desc){{0, 0, 100, 50}, .no_patterns = true});
    read_ground(fx, &full, 0);
    export_with(fx, (wbm_export_desc){{0, 0, 100, 50}, .simplify = 5, .no_patterns = true});
    read_ground(fx, &simple, 0);
    for (const wbm_vec3 *p = full.triangles.corners; p < full.triangles.corners + 3 * full.triangles.count; p += 3)
        assert_true(fabs(p->y) <= 0.1 || p->y * height_of(&simple, *p) > 0);
    assert_no_cracks(&full.triangles, &simple.triangles);
    assert_true(10 * simple.triangles.count < full.triangles.count);
    free_surface(&simple);
    free_surface(&full);
}

static void scatter_stands_on_the_simplified_ground(void **state) {
    fixture *fx = *state;
    build(fx, "world:terrain { height = f.perlin { wavelength = 30 } * 4,\n"
              "  scatter = { { model = wb.model { parts = { { box = { 1, 2, 1 } } } }, density = 0.02 } } }");
    const glb *file = export_with(fx, (wbm_export_desc){{0, 0, 50, 50}, .simplify = 1, .no_patterns = true});
    surface ground;
    read_ground(fx, &ground, 0);
    for (const glb_node *node = file->nodes; node < file->nodes + file->node_count; node++) {
        if (strcmp(node->kind, "model") == 0)
            assert_near(node->pose.position.y, height_of(&ground, node->pose.position), 1e-3);
    }
    assert_true(glb_survey_of(file, "model").nodes > 20);
    free_surface(&ground);
}

static void ground_far_from_the_origin_and_at_the_coarsest_lod_has_no_crack(void **state) {
    fixture *fx = *state;
    build(fx, "world:terrain { cell = 0.3, height = f.perlin { wavelength = 9 } + 3000 }\n"
              "road({}, { { 9999950.2, 3000, -9999990 }, { 9999990, 3000, -9999960.1 } })");
    for (int lod = 0; lod <= WBM_MAX_TILE_LEVEL; lod += WBM_MAX_TILE_LEVEL) {
        wbm_export_desc desc = {{9999960, -1e7, 1e7, -9999970}, lod, .no_patterns = true};
        glb_triangles full = {0}, simple = {0};
        glb_gather(&full, export_with(fx, desc), "terrain", 0);
        desc.simplify = 0.1;
        glb_gather(&simple, export_with(fx, desc), "terrain", 0);
        assert_no_cracks(&full, &simple);
        free(full.corners);
        free(simple.corners);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fixture_test(the_error_holds_everywhere_and_leaves_no_crack),
        fixture_test(no_road_or_paint_is_buried_by_any_level_of_the_ground),
        fixture_test(any_levels_of_the_ground_meet_and_each_keeps_its_error),
        fixture_test(the_files_of_separate_shards_meet_within_the_error),
        fixture_test(flat_ground_round_a_circuit_keeps_under_a_fiftieth_of_its_triangles),
        fixture_test(the_edge_of_a_layer_stays_where_it_is_on_flat_ground),
        fixture_test(low_land_stays_dry_and_shallow_water_stays_wet),
        fixture_test(scatter_stands_on_the_simplified_ground),
        fixture_test(ground_far_from_the_origin_and_at_the_coarsest_lod_has_no_crack),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
