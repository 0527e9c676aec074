/* Far pieces: they look like the finished roads, and meet them and each other. */
#include "support/far.h"
#include "support/random_roads.h"
#include "world/snapshot.h"

static const wbm_area everywhere = {-2048, -2048, 2048, 2048};

#define road(land, ...) country_road(land, (wbm_road_desc){__VA_ARGS__})

static void add_hills(country *land, double height) {
    field_kit *kit = &land->fields;
    country_terrain(land, (wbm_terrain_desc){kit_times(
                              kit, kit_noise(kit, (wbm_noise_desc){.wavelength = 900, .octaves = 3}), height)});
}

static void every_level_covers_the_whole_road_and_shows_each_material(void **state) {
    country *land = *state;
    const yard *parts = land->parts;
    /* One runs across borders, and the other along one. */
    road(land, .profile = parts->street, POINTS({AT(-600, 0, 100)}, {AT(600, 0, 1000)}));
    road(land, .profile = parts->street, POINTS({AT(-700, 0, 0)}, {AT(800, 0, 0)}));
    for (int level = 0; level <= WBM_MAX_FAR_LEVEL; level++) {
        shown far = {0};
        show_far(land, level, everywhere, &far);
        const double concrete = shown_area(&far, parts->concrete);
        assert_near(shown_area(&far, parts->asphalt) + concrete, 3000 * 11, 10);
        /* Once the pavements have merged with the carriageway, a metre of them counts for 0.6. */
        assert_near(concrete, 3000 * (level <= 3 ? 4 : 11 * 2.4 / 9.4), 10);
        shown_free(&far);
    }
}

static void a_straight_road_takes_a_few_triangles_however_long(void **state) {
    country *land = *state;
    road(land, .profile = land->parts->street, POINTS({AT(100, 0, 100)}, {AT(8000, 50, 200)}));
    shown far = {0};
    show_far_cell(land, (wbm_tile_place){5, 0, 0}, &far);
    /* One strip, with a chord to each 1024 m. */
    assert_int_equal(far.triangles.count, 2 * 8);
    shown_free(&far);
}

static void a_piece_keeps_within_its_cell_and_meets_a_neighbour_of_any_level(void **state) {
    country *land = *state;
    add_hills(land, 40);
    road(land, .profile = land->parts->street,
         POINTS({ON_TERRAIN(-500, 20)}, {ON_TERRAIN(-60, 60)}, {ON_TERRAIN(40, 170)}, {ON_TERRAIN(500, 120)}),
         .auto_bank = true);
    for (int pair = 0; pair < 25; pair++) {
        wbm_vec3 ends[2][2];
        for (int east = 0; east < 2; east++) {
            const wbm_tile_place cell = {1 + (east ? pair % 5 : pair / 5), east - 1, 0};
            shown far = {0};
            show_far_cell(land, cell, &far);
            ends[east][0] = (wbm_vec3){.z = INFINITY};
            ends[east][1] = (wbm_vec3){.z = -INFINITY};
            for (size_t i = 0; i < 3 * far.triangles.count; i++) {
                const wbm_vec3 p = far.triangles.items[i / 3].corners[i % 3];
                assert_true(wbm_areas_touch(wbm_far_cell_area(cell), wbm_area_around(wbm_xz_of(p), 0)));
                if (p.x != 0 || far.triangles.items[i / 3].kind != WBM_MESH_SURFACE) continue;
                if (p.z < ends[east][0].z) ends[east][0] = p;
                if (p.z > ends[east][1].z) ends[east][1] = p;
            }
            shown_free(&far);
        }
        assert_true(ends[0][1].z - ends[0][0].z >= 11);
        for (int side = 0; side < 2; side++) assert_true(wbm_vec3_equal(ends[0][side], ends[1][side]));
    }
}

static void the_first_far_level_lies_on_the_finished_roads_of_a_hilly_town(void **state) {
    country *land = *state;
    add_hills(land, 25);
    for (int i = 0; i < 4; i++) {
        const double at = 100 + 125 * i;
        wbm_profile *profile = i == 2 ? land->parts->plain : land->parts->street;
        road(land, .profile = profile, POINTS({ON_TERRAIN(i == 1 ? 100 : 50, at)}, {ON_TERRAIN(525, at)}));
        road(land, .profile = profile, POINTS({ON_TERRAIN(at, 50)}, {ON_TERRAIN(at, 525)}));
    }
    shown far = {0};
    show_far(land, 2, everywhere, &far);
    double worst = 0;
    for (int n = 0; n < 8 * 84; n++) {
        const double along = 102 + 5 * floor(n / 8.0), across = 100 + 125 * (n % 4) + (n % 3 - 1) * 3;
        const wbm_xz place = n % 8 < 4 ? (wbm_xz){along, across} : (wbm_xz){across, along};
        wbm_hit hit = {0};
        assert_ok(wbm_snapshot_probe(country_commit(land), (wbm_position){place.x, place.z}, &hit, &error));
        double height = 0;
        assert_non_null(shown_ground_at(&far, place, &height));
        worst = wbm_max(worst, fabs(height - hit.position.y));
    }
    /* A pixel is a metre there. */
    assert_near(worst, 0, 0.6);
    shown_free(&far);
}

static wbm_material material_at(const shown *all, double x, double z) {
    double height = 0;
    const shown_triangle *top = shown_ground_at(all, (wbm_xz){x, z}, &height);
    return top ? top->material : (wbm_material){0};
}

static void a_crossing_shows_the_carriageway_of_the_greater_road(void **state) {
    country *land = *state;
    yard *parts = land->parts;
    wbm_section *track = yard_section(
        parts, (wbm_section_desc){.surfaces = LIST(wbm_surface_desc, {parts->dirt, LIST(wbm_uh, {0, 0}, {2, 0})}),
                                  .lanes = LIST(wbm_lane_desc, {0, 2})});
    /* On a grade of 8%, so that the roads' own lines differ by more than a kerb. */
    road(land, .profile = parts->street, POINTS({AT(10, 0, 100)}, {AT(410, 32, 100)}));
    road(land, .profile = parts->street, POINTS({AT(110, 8, 10)}, {AT(110, 8, 200)}));
    road(land, .profile = yard_both_sides(parts, SECTIONS(track)), POINTS({AT(310, 24, 10)}, {AT(310, 24, 200)}));
    for (int level = 2; level <= 3; level++) {
        shown far = {0};
        show_far(land, level, everywhere, &far);
        for (int n = 0; n < 13 * 25; n++) {
            const double narrow = (n % 13 - 6) * 0.45, wide = (floor(n / 13.0) - 12) * 0.5;
            assert_int_equal(material_at(&far, 110 + narrow, 100 + wide).id, parts->asphalt.id);
            assert_int_equal(material_at(&far, 110 + wide, 100 + narrow).id, parts->asphalt.id);
            assert_int_equal(material_at(&far, 310 + wide, 100 + narrow).id, parts->asphalt.id);
        }
        assert_int_equal(material_at(&far, 114.5, 104.5).id, parts->concrete.id);
        assert_int_equal(material_at(&far, 310, 104.5).id, parts->dirt.id);
        assert_int_equal(material_at(&far, 313, 104.5).id, parts->concrete.id);
        shown_free(&far);
    }
}

static void two_ends_that_meet_at_an_angle_leave_no_notch(void **state) {
    country *land = *state;
    road(land, .profile = land->parts->street, POINTS({AT(10, 0, 100)}, {AT(200, 0, 100)}));
    road(land, .profile = land->parts->street, POINTS({AT(200, 0, 300)}, {AT(200, 0, 100)}));
    shown far = {0};
    show_far(land, 2, everywhere, &far);
    assert_int_equal(material_at(&far, 203, 97.1).id, land->parts->asphalt.id);
    assert_int_equal(material_at(&far, 205, 95.1).id, land->parts->concrete.id);
    assert_int_equal(material_at(&far, 195.5, 104.6).id, land->parts->concrete.id);
    assert_near(shown_area(&far, land->parts->asphalt), 390 * 7, 1);
    shown_free(&far);
}

/* The lowest corner of a structure within 3 m of an x, or infinity. */
static double lowest_structure(const shown *all, double x) {
    double lowest = INFINITY;
    for (size_t i = 0; i < 3 * all->triangles.count; i++) {
        const wbm_vec3 p = all->triangles.items[i / 3].corners[i % 3];
        if (all->triangles.items[i / 3].kind == WBM_MESH_STRUCTURE && fabs(p.x - x) < 3) lowest = wbm_min(lowest, p.y);
    }
    return lowest;
}

static void a_viaduct_stands_on_its_piers_and_a_tunnel_shows_only_its_portal(void **state) {
    country *land = *state;
    country_terrain(land, (wbm_terrain_desc){kit_times(&land->fields, kit_input(&land->fields, WBM_FIELD_X), 0.2),
                                             .bridge.span = 40});
    road(land, .profile = land->parts->fenced, POINTS({AT(-500, 0, 50)}, {AT(500, 0, 50)}));
    shown far = {0};
    show_far(land, 2, everywhere, &far);
    for (int x = -480; x < -60; x += 40) {
        assert_true(lowest_structure(&far, x) < 0.2 * x);
        assert_true(lowest_structure(&far, x + 20) > -3);
    }
    /* The cut is 15 m deep at 75 m, and a portal is 7.55 m high. */
    size_t lids = 0;
    for (size_t i = 0; i < far.triangles.count; i++) {
        const wbm_vec3 *p = far.triangles.items[i].corners;
        assert_false(far.triangles.items[i].is_inside_out);
        if (wbm_min(wbm_min(p[0].y, p[1].y), p[2].y) < 7) continue;
        assert_near(wbm_min(wbm_min(p[0].x, p[1].x), p[2].x), 75, 0.01);
        lids++;
    }
    assert_int_equal(lids, 2);
    assert_int_equal(material_at(&far, 74, 50).id, land->parts->asphalt.id);
    for (size_t i = 0; i < 3 * far.triangles.count; i++)
        assert_true(far.triangles.items[i / 3].corners[i % 3].x < 75 + 16);
    for (size_t i = 0; i < far.instances.count; i++) assert_true(far.instances.items[i].transform.position.x < 75 + 16);
    shown_free(&far);
}

static void dashes_become_a_whole_line_with_as_much_paint(void **state) {
    country *land = *state;
    yard *parts = land->parts;
    wbm_section *lane = yard_section(
        parts, (wbm_section_desc){
                   .surfaces = LIST(wbm_surface_desc, {parts->asphalt, LIST(wbm_uh, {0, 0}, {3, 0})}),
                   .markings = LIST(wbm_marking_desc, {parts->white, .at = 1, .width = 0.3, .paint = 2, .gap = 4})});
    road(land, .profile = yard_profile(parts, (wbm_profile_desc){.right = SECTIONS(lane)}),
         POINTS({AT(-300, 0, -390)}, {AT(300, 0, 410)}));
    shown far = {0};
    show_far(land, 2, everywhere, &far);
    double area = 0;
    for (size_t i = 0; i < far.triangles.count; i++) {
        const wbm_vec3 *p = far.triangles.items[i].corners;
        if (far.triangles.items[i].kind != WBM_MESH_MARKING) continue;
        area += wbm_length(wbm_cross(wbm_sub(p[1], p[0]), wbm_sub(p[2], p[0]))) / 2;
        /* At the cells' borders too. */
        assert_near(wbm_min(wbm_min(wbm_distance(p[0], p[1]), wbm_distance(p[1], p[2])), wbm_distance(p[2], p[0])), 0.1,
                    0.03);
    }
    assert_near(area, 1000 * 0.1, 3);
    shown_free(&far);
}

static wbm_profile *lit_profile(yard *parts) {
    const wbm_light_desc light = {.intensity = WBM_SOME(900), .at = {0, 6, 0}};
    wbm_section *lit = yard_section(
        parts, (wbm_section_desc){.surfaces = LIST(wbm_surface_desc, {parts->concrete, LIST(wbm_uh, {0, 0}, {2, 0})}),
                                  .repeats = LIST(wbm_repeat_desc, {&parts->lamp, 1, &light, .every = 25, .u = 1})});
    return yard_profile(parts, (wbm_profile_desc){.left = SECTIONS(parts->lane), SECTIONS(parts->lane, lit)});
}

static void lamps_stand_where_the_finished_ones_do_and_further_off_give_as_much_light(void **state) {
    country *land = *state;
    road(land, .profile = lit_profile(land->parts), POINTS({AT(-800, 0, 40)}, {AT(800, 0, 40)}));
    shown finished = {0};
    show_finished(land, &finished);
    assert_int_equal(finished.lights.count, 64);
    for (int level = 2; level <= 6; level++) {
        shown far = {0};
        show_far(land, level, everywhere, &far);
        /* Half of a post's surface is 6.7 square metres. */
        assert_int_equal(far.instances.count, level <= 3 ? 64 : 0);
        for (size_t i = 0; i < far.instances.count; i++) {
            double nearest = INFINITY;
            for (size_t k = 0; k < finished.instances.count; k++)
                nearest = wbm_min(nearest, wbm_distance(far.instances.items[i].transform.position,
                                                        finished.instances.items[k].transform.position));
            assert_near(nearest, 0, 1e-6);
        }
        double candela = 0;
        for (size_t i = 0; i < far.lights.count; i++) candela += far.lights.items[i].intensity;
        assert_near(candela, 64 * 900, 0);
        assert_int_equal(far.lights.count, level <= 3 ? 64 : 64 >> (level - 3));
        shown_free(&far);
    }
    shown_free(&finished);
}

static void a_placed_model_is_kept_for_as_long_as_it_covers_a_pixel(void **state) {
    country *land = *state;
    country_terrain(land, (wbm_terrain_desc){kit_times(&land->fields, kit_input(&land->fields, WBM_FIELD_X), 0.1)});
    const wbm_road street = road(land, .profile = land->parts->street, POINTS({AT(0, 0, 500)}, {AT(900, 90, 500)}));
    const wbm_placed_desc models[] = {
        {.model = land->parts->lamp, .at.position = {100, 100}},
        {.model = land->parts->lamp, .at = {street, 301.5, -40}, .above = 1, .scale = {4, 4, 4}}};
    for (int i = 0; i < 2; i++) assert_ok(wbm_world_add_placed(land->world, &models[i], NULL, &error));
    for (int level = 2; level <= 6; level++) {
        shown far = {0};
        show_far(land, level, everywhere, &far);
        assert_int_equal(far.instances.count, level <= 3 ? 2 : level <= 5);
        for (size_t i = 0; i < far.instances.count; i++) {
            const wbm_vec3 place = far.instances.items[i].transform.position;
            assert_near(wbm_distance(place, place.x < 200 ? (wbm_vec3){100, 10, 100} : (wbm_vec3){300, 31, 460}), 0,
                        0.01);
        }
        shown_free(&far);
    }
}

/* With transitions, side edits, rings, slivers and hairpins. */
static void a_random_road_has_as_much_ground_far_away_as_near(void **state) {
    country *land = *state;
    for (uint64_t seed = 0, tried = 0; tried < 100; seed++) {
        country_open(land, (wbm_context_desc){.workers = WBM_NO_WORKERS});
        dice from = {seed};
        random_road rolled;
        const bool is_wild = seed % 2;
        roll_road(land->parts, &from, is_wild, &rolled);
        if (seed % 4 < 2) add_hills(land, 60);
        rolled.desc.tunnel = (wbm_optional)WBM_SOME(WBM_NEVER);
        rolled.desc.no_junctions = true;
        /* A world refuses those whose widths name no section. */
        if (wbm_world_add_road(land->world, &rolled.desc, &(wbm_road){0}, NULL) != WBM_OK) continue;
        tried++;
        shown finished = {0};
        if (!is_wild) show_finished(land, &finished);
        const wbm_area area = wbm_snapshot_area(country_commit(land));
        for (int level = 2; level <= 4; level += 2) {
            shown far = {0};
            show_far(land, level, area, &far);
            assert_true(far.triangles.count > 0);
            const double near = shown_area(&finished, (wbm_material){0});
            /* Each edge may stray by a quarter of a pixel. */
            const double slack = 2 * 0.25 * (1 << (level - 2)) * country_commit(land)->network.metres;
            if (!is_wild) assert_near(shown_area(&far, (wbm_material){0}), near, slack);
            shown_free(&far);
        }
        shown_free(&finished);
    }
}

static bool count_piece(void *count, const wbm_bound_piece *piece) {
    *(size_t *)count += piece->mesh->vertex_count;
    return true;
}

static wbm_status build_all(const wbm_snapshot *snapshot, size_t *vertices, wbm_error *error) {
    const wbm_tile_place cell = {2, 0, 0};
    wbm_status status = wbm_far_version(snapshot, cell, &(uint64_t){0}, error);
    if (status == WBM_OK) status = wbm_far_visit_pieces(snapshot, cell, count_piece, vertices, error);
    wbm_tile tile = {0};
    if (status == WBM_OK) status = wbm_snapshot_tile(snapshot, (wbm_tile_place){4, 0, 0}, &tile, error);
    if (status == WBM_OK) wbm_resource_release(snapshot->context->registry, tile.id);
    return status;
}

static void any_allocation_may_fail(void **state) {
    country *land = *state;
    country_open(land, (wbm_context_desc){.workers = WBM_NO_WORKERS});
    add_hills(land, 20);
    const wbm_road_style_desc style = {.bridge.span = 20};
    road(land, .profile = lit_profile(land->parts), POINTS({AT(0, 20, 100)}, {AT(300, 20, 100)}), .style = &style);
    road(land, .profile = land->parts->street, POINTS({AT(100, 20, 0)}, {AT(100, 20, WBM_LARGE_WORLD)}));
    assert_ok(wbm_world_add_placed(land->world, &(wbm_placed_desc){.model = land->parts->lamp, .at.position = {5, 10}},
                                   NULL, &error));
    const wbm_snapshot *snapshot = country_commit(land);
    test_heap *heap = &land->parts->test.heap;
    size_t vertices[2] = {0};
    long refused = 0;
    for (wbm_status status = WBM_ERROR_MEMORY; status != WBM_OK;) {
        heap->refuse_call = heap->calls + ++refused;
        vertices[0] = 0;
        status = build_all(snapshot, &vertices[0], &(wbm_error){0});
        assert_true(status == WBM_OK || status == WBM_ERROR_MEMORY);
    }
    heap->refuse_call = 0;
    assert_true(refused > 20);
    assert_ok(build_all(snapshot, &vertices[1], &error));
    assert_int_equal(vertices[0], vertices[1]);
}

static uint64_t version_at_origin(country *land) {
    uint64_t version = 0;
    assert_ok(wbm_far_version(country_commit(land), (wbm_tile_place){2, 0, 0}, &version, &error));
    return version;
}

/* A road of one surface, in a new world. */
static uint64_t version_in(country *land, wbm_material material, wbm_road_style_desc style) {
    country_new_world(land, (wbm_world_desc){0});
    add_hills(land, 20);
    wbm_section *lane = yard_section(
        land->parts, (wbm_section_desc){.surfaces = LIST(wbm_surface_desc, {material, LIST(wbm_uh, {0, 0}, {3, 0})})});
    road(land, .profile = yard_both_sides(land->parts, SECTIONS(lane)),
         POINTS({ON_TERRAIN(0, 500)}, {ON_TERRAIN(3000, 500)}), .style = &style);
    return version_at_origin(land);
}

static void a_version_is_of_content_and_of_nothing_that_lies_elsewhere(void **state) {
    country *land = *state;
    const yard *parts = land->parts;
    assert_int_equal(version_at_origin(land), 0);
    const uint64_t plain = version_in(land, parts->asphalt, (wbm_road_style_desc){0});
    assert_int_not_equal(version_in(land, parts->dirt, (wbm_road_style_desc){0}), plain);
    assert_int_not_equal(version_in(land, parts->asphalt, (wbm_road_style_desc){.bridge.material = parts->white}),
                         plain);
    assert_int_equal(version_in(land, parts->asphalt, (wbm_road_style_desc){0}), plain);
    road(land, .profile = parts->street, POINTS({ON_TERRAIN(2000, 0)}, {ON_TERRAIN(2000, 900)}));
    assert_ok(wbm_world_add_placed(land->world, &(wbm_placed_desc){.model = parts->lamp, .at.position = {1500, 10}},
                                   NULL, &error));
    assert_int_equal(version_at_origin(land), plain);
    assert_ok(wbm_world_add_placed(land->world, &(wbm_placed_desc){.model = parts->lamp, .at.position = {500, 10}},
                                   NULL, &error));
    assert_int_not_equal(version_at_origin(land), plain);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        country_test(every_level_covers_the_whole_road_and_shows_each_material),
        country_test(a_straight_road_takes_a_few_triangles_however_long),
        country_test(a_piece_keeps_within_its_cell_and_meets_a_neighbour_of_any_level),
        country_test(the_first_far_level_lies_on_the_finished_roads_of_a_hilly_town),
        country_test(a_crossing_shows_the_carriageway_of_the_greater_road),
        country_test(two_ends_that_meet_at_an_angle_leave_no_notch),
        country_test(a_viaduct_stands_on_its_piers_and_a_tunnel_shows_only_its_portal),
        country_test(dashes_become_a_whole_line_with_as_much_paint),
        country_test(lamps_stand_where_the_finished_ones_do_and_further_off_give_as_much_light),
        country_test(a_placed_model_is_kept_for_as_long_as_it_covers_a_pixel),
        country_test(a_random_road_has_as_much_ground_far_away_as_near),
        country_test(any_allocation_may_fail),
        country_test(a_version_is_of_content_and_of_nothing_that_lies_elsewhere),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
