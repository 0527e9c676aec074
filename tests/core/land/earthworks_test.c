/* Roads in the terrain: never buried, never floating, and the same whatever edits led there. Give a number of scenes
 * and a first seed to try more of them. */
#include "base/error.h"
#include "structures/builder.h"
#include "structures/wall.h"
#include "support/country.h"
#include "support/dice.h"
#include "world/land/sites.h"
#include "world/snapshot.h"

#include <stdio.h>
#include <stdlib.h>

/* Skirts are sized to hide what cells up to this wide leave open, in metres. */
#define WIDEST_SKIRTED_CELL 16.0
enum { MOST_POINTS = 8, MOST_ROADS = 4 };

static uint64_t scene_count = 20, first_seed;

typedef struct rolled_road {
    wbm_road_point points[MOST_POINTS];
    wbm_road_desc desc;
    wbm_road_style_desc styles[2];
    wbm_stretch_desc stretch;
} rolled_road;

static wbm_profile *roll_profile(country *land, dice *roll) {
    yard *parts = land->parts;
    wbm_section *berm = yard_section(
        parts, (wbm_section_desc){.surfaces =
                                      LIST(wbm_surface_desc, {parts->dirt, LIST(wbm_uh, {0, 0}, {1, 0.2}, {2, 0.9})})});
    wbm_section *edges[] = {parts->pavement, parts->fence, parts->ditch, berm, parts->lane};
    wbm_section *left[] = {parts->lane, edges[roll_below(roll, 5)]},
                *right[] = {parts->lane, edges[roll_below(roll, 5)]};
    return yard_profile(parts, (wbm_profile_desc){.left = left, roll_below(roll, 3), right, 2});
}

/* A winding road across 300 m, or switchbacks up them. */
static void roll_road(country *land, dice *roll, bool may_bore, rolled_road *road) {
    const bool zigzags = roll_chance(roll, 0.3), is_pinned = roll_chance(roll, 0.4);
    const double turn = roll_between(roll, 0, 2 * WBM_PI), height = roll_between(roll, -12, 12);
    const size_t count = zigzags ? MOST_POINTS : 4;
    for (size_t i = 0; i < count; i++) {
        const double along = zigzags ? (double)i * 22 - 80 : (double)i * 100 - 150;
        const double aside = zigzags ? ((i + 1) / 2 % 2 ? 60 : -60) : roll_between(roll, -50, 50);
        road->points[i] =
            (wbm_road_point){{along * cos(turn) - aside * sin(turn), along * sin(turn) + aside * cos(turn)}};
        if (is_pinned) road->points[i].position.y = (wbm_optional)WBM_SOME(height + roll_between(roll, -4, 4));
        if (roll_chance(roll, 0.3)) road->points[i].bank = (wbm_optional)WBM_SOME(roll_between(roll, -20, 20));
    }
    if (roll_chance(roll, 0.3)) road->points[2].change.profile = roll_profile(land, roll);
    road->desc = (wbm_road_desc){.profile = roll_profile(land, roll), .points = road->points, count};
    road->desc.curve = zigzags ? WBM_CURVE_ARCS : WBM_CURVE_SMOOTH;
    if (roll_chance(roll, 0.4)) road->desc.bridge = (wbm_optional)WBM_SOME(WBM_NEVER);
    road->desc.tunnel = (wbm_optional)WBM_SOME(may_bore ? roll_between(roll, 4, 15) : WBM_NEVER);
}

static wbm_road_style_desc roll_style(country *land, dice *roll) {
    static const wbm_uh slab_deck[] = {{0, 1}, {0.4, 1}, {0.4, -0.8}}, box_lining[] = {{1.5, 0}, {1.5, 5}, {0, 7}};
    const wbm_material earths[] = {{0}, land->parts->dirt, land->parts->asphalt};
    wbm_road_style_desc style = {{earths[roll_below(roll, WBM_COUNT_OF(earths))]}};
    if (roll_chance(roll, 0.8)) style.earthworks.wall.above = (wbm_optional)WBM_SOME(roll_between(roll, 0, 3));
    if (roll_chance(roll, 0.3)) style.earthworks.cut_slope = roll_between(roll, 30, 70);
    if (roll_chance(roll, 0.3)) style.earthworks.verge = roll_between(roll, 1, 5);
    if (roll_chance(roll, 0.3)) style.bridge = (wbm_bridge_desc){.deck = slab_deck, WBM_COUNT_OF(slab_deck)};
    if (roll_chance(roll, 0.3)) style.tunnel = (wbm_tunnel_desc){.lining = box_lining, WBM_COUNT_OF(box_lining)};
    return style;
}

/* Mostly with walls, and with another style over a part of it. */
static void style_road(country *land, dice *roll, rolled_road *road) {
    for (int k = 0; k < 2; k++) road->styles[k] = roll_style(land, roll);
    const double from = roll_between(roll, 0, 200);
    road->stretch = (wbm_stretch_desc){from, from + roll_between(roll, 5, 90), .style = &road->styles[1]};
    road->desc.style = road->styles;
    road->desc.stretches = &road->stretch;
    road->desc.stretch_count = roll_below(roll, 2);
}

static wbm_terrain_desc roll_terrain(country *land, dice *roll) {
    field_kit *kit = &land->fields;
    const double cells[] = {1, 1, 1, 0.6, 2, 4, 7.5};
    wbm_field *hills = kit_noise(kit, (wbm_noise_desc){.wavelength = 170, .octaves = 5, .seed = roll_bits(roll)});
    hills = kit_times(kit, hills, roll_between(roll, 5, 70));
    wbm_field *slope =
        kit_times(kit, kit_input(kit, WBM_FIELD_X), roll_chance(roll, 0.4) ? roll_between(roll, 0, 0.7) : 0);
    return (wbm_terrain_desc){kit_add(kit, hills, slope), cells[roll_below(roll, WBM_COUNT_OF(cells))]};
}

/* Plots far above and below the roads, wherever they fall. */
static void add_pads(country *land, dice *roll) {
    for (size_t k = roll_below(roll, 12); k > 0; k--) {
        const double x = roll_between(roll, -100, 100), z = roll_between(roll, -100, 100);
        const wbm_pad_desc pad = {LIST(wbm_xz, {x, z}, {x + 25, z + 5}, {x + 5, z + 30}),
                                  WBM_SOME(roll_between(roll, -20, 20)), WBM_SOME(roll_between(roll, 0, 15))};
        assert_ok(wbm_world_add_pad(land->world, &pad, NULL, &error));
    }
}

static void start_scene(country *land) {
    country_open(land, (wbm_context_desc){.workers = 2});
    country_new_world(land, (wbm_world_desc){.area = {-160, -160, 160, 160}});
}

typedef struct inspection {
    country *land;
    uint64_t seed;
    int level;
    double cell;
    size_t points, wall_rows;
} inspection;

static void assert_above_terrain(void *user, const wbm_vec3 corners[3]) {
    inspection *check = user;
    for (int k = 0; k < 2; k++, check->points++) {
        const double t = (double)(check->points % 17) / 16, u = k ? (double)(check->points % 7) / 6 : 0;
        const wbm_vec3 p = wbm_between(wbm_between(corners[check->points % 3], corners[(check->points + 1) % 3], t),
                                       corners[(check->points + 2) % 3], u);
        const double above = country_height(check->land, check->level, wbm_xz_of(p)) - p.y;
        if (above > 0)
            fail_msg("seed %d, level %d: {%g, %g, %g} is buried by %g m", (int)check->seed, check->level, p.x, p.y, p.z,
                     above);
    }
}

static void assert_skirts_reach_terrain(inspection *check, const wbm_mesh_data *mesh) {
    for (const wbm_mesh_part *part = mesh->parts; part < mesh->parts + mesh->part_count; part++) {
        for (uint32_t i = 0; part->slot == WBM_SLOT_EARTH && i < part->index_count; i++) {
            const uint32_t *triangle = mesh->indices + part->first_index + i / 3 * 3;
            const wbm_vec3 p = wbm_add(mesh->origin, wbm_from_floats(mesh->vertices[triangle[i % 3]].position));
            const wbm_vec3 next =
                wbm_add(mesh->origin, wbm_from_floats(mesh->vertices[triangle[(i + 1) % 3]].position));
            if (p.x != next.x || p.z != next.z || fabs(p.y - next.y) < 0.1) continue;
            const double gap = wbm_min(p.y, next.y) - country_height(check->land, check->level, wbm_xz_of(p));
            if (gap > 0)
                fail_msg("seed %d, level %d: the skirt at {%g, %g, %g} floats by %g m", (int)check->seed, check->level,
                         p.x, wbm_max(p.y, next.y), p.z, gap);
        }
    }
}

static bool inspect_piece(void *user, const wbm_piece *piece) {
    inspection *check = user;
    const wbm_mesh_data *mesh = wbm_mesh_get(check->land->registry, piece->mesh);
    wbm_visit_ground(mesh, assert_above_terrain, check);
    const bool is_structure = mesh->part_count && mesh->parts[0].kind == WBM_MESH_STRUCTURE;
    if (is_structure && (check->level == 0 || ldexp(check->cell, check->level) <= WIDEST_SKIRTED_CELL))
        assert_skirts_reach_terrain(check, mesh);
    return true;
}

/* The terrain keeps under the verge, and over the foot of the wall. */
static bool inspect_walls(void *user, void *footprint) {
    inspection *check = user;
    const wbm_walls walls = ((const wbm_works *)footprint)->walls;
    const bool is_skirted = check->level == 0 || ldexp(check->cell, check->level) <= WIDEST_SKIRTED_CELL;
    for (size_t i = 0; i < walls.count * WBM_PANEL_ROWS; i++, check->wall_rows++) {
        const wbm_wall_row *row = &walls.panels[i / WBM_PANEL_ROWS].rows[i % WBM_PANEL_ROWS];
        const double at_face = country_height(check->land, check->level, row->face);
        const wbm_xz middle = wbm_xz_of(wbm_between(row->edge, wbm_xz_at(row->face, 0), 0.5));
        const double above = wbm_max(at_face, country_height(check->land, check->level, middle)) - row->edge.y;
        const double lowest = wbm_min(at_face, country_height(check->land, check->level, row->rear));
        if (above > 0 || (is_skirted && lowest < row->foot))
            fail_msg(
                "seed %d, level %d: at the wall at {%g, %g} the ground is %g m over the verge, and %g m over its foot",
                (int)check->seed, check->level, row->face.x, row->face.z, above, lowest - row->foot);
    }
    return true;
}

/* Gives how many rows of walls it saw. */
static size_t inspect_scenes(country *land, bool with_styles) {
    size_t wall_rows = 0;
    for (uint64_t seed = first_seed; seed < first_seed + scene_count; seed++) {
        dice roll = {seed};
        start_scene(land);
        const wbm_terrain_desc terrain = roll_terrain(land, &roll);
        country_terrain(land, terrain);
        for (size_t k = roll_below(&roll, 3); k < 3; k++) {
            rolled_road road;
            roll_road(land, &roll, false, &road);
            if (with_styles) style_road(land, &roll, &road);
            country_road(land, road.desc);
        }
        if (seed % 2) add_pads(land, &roll);
        inspection check = {land, seed, .cell = terrain.cell};
        const wbm_snapshot *snapshot = country_commit(land);
        for (; check.level < 8; check.level++) {
            wbm_snapshot_visit_pieces(snapshot, inspect_piece, &check);
            wbm_footprint_list footprints = {0};
            assert_ok(wbm_gather_footprints(snapshot, (wbm_area){-1e3, -1e3, 1e3, 1e3}, NULL, &footprints, &error));
            for (size_t i = 0; i < footprints.count; i++) inspect_walls(&check, (void *)footprints.items[i]);
            wbm_footprints_free(snapshot->context->allocator, &footprints);
        }
        assert_true(check.points > 1000);
        wall_rows += check.wall_rows;
    }
    return wall_rows;
}

static void no_level_buries_a_road_or_leaves_it_floating(void **state) {
    assert_int_equal(inspect_scenes(*state, false), 0);
}

static void no_level_buries_a_wall_or_leaves_it_floating(void **state) {
    assert_true(inspect_scenes(*state, true) > 1000);
}

static bool pour_structures(void *soup, const wbm_piece *shown) {
    const wbm_bound_piece *piece = wbm_bound_piece_of(shown);
    if (!piece->patch) mesh_soup_add(soup, piece->mesh);
    return true;
}

static void assert_sound_structures(country *land) {
    mesh_soup soup = {0};
    wbm_snapshot_visit_pieces(country_commit(land), pour_structures, &soup);
    const mesh_report report = mesh_soup_check(&soup);
    assert_true(report.triangles[WBM_MESH_STRUCTURE] > 0);
    assert_true(mesh_is_sound(&report, 0, 0));
}

static void compare_edited_with_fresh(country *land, bool with_styles) {
    for (uint64_t seed = first_seed; seed < first_seed + scene_count / 2; seed++) {
        dice roll = {seed};
        start_scene(land);
        const wbm_terrain_desc terrain = roll_terrain(land, &roll);
        const wbm_pad_desc pad = {LIST(wbm_xz, {-40, -30}, {50, -40}, {10, 60}),
                                  WBM_SOME(roll_between(&roll, -20, 20))};
        country_terrain(land, terrain);
        rolled_road roads[MOST_ROADS];
        wbm_road ids[MOST_ROADS];
        for (size_t k = 0; k < 2 * MOST_ROADS; k++) {
            rolled_road *road = &roads[k % MOST_ROADS];
            roll_road(land, &roll, true, road);
            if (with_styles) style_road(land, &roll, road);
            if (k < MOST_ROADS) ids[k] = country_road(land, road->desc);
            if (k >= MOST_ROADS)
                assert_ok(wbm_world_update_road(land->world, ids[k % MOST_ROADS], &road->desc, &error));
            if (k == 2 * MOST_ROADS - 2) assert_ok(wbm_world_add_pad(land->world, &pad, NULL, &error));
            country_commit(land);
        }
        assert_ok(wbm_world_remove_road(land->world, ids[0], &error));
        const uint64_t edited = country_hash(land);
        assert_sound_structures(land);

        country_new_world(land, (wbm_world_desc){.area = wbm_snapshot_area(country_commit(land))});
        for (size_t k = MOST_ROADS - 1; k > 0; k--) country_road(land, roads[k].desc);
        assert_ok(wbm_world_add_pad(land->world, &pad, NULL, &error));
        country_terrain(land, terrain);
        if (country_hash(land) != edited) fail_msg("seed %d", (int)seed);
    }
}

static void edits_end_in_the_world_that_a_fresh_start_gives(void **state) { compare_edited_with_fresh(*state, false); }
static void so_do_edits_of_roads_with_styles_and_walls(void **state) { compare_edited_with_fresh(*state, true); }

/* The hill rises by 0.7 to the left of a level road, whose faces stand 3.5 m and a verge of 1.5 m from its middle. */
static void no_level_puts_a_slope_before_a_wall_at_any_heading(void **state) {
    country *land = *state;
    const wbm_road_style_desc style = {.earthworks.wall.above = WBM_SOME(2)};
    for (int degrees = 0; degrees < 180; degrees += 15) {
        const wbm_sincos turn = wbm_sincos_of_degrees(degrees);
        const wbm_xz along = {turn.cos, turn.sin}, right = wbm_xz_right(along);
        field_kit *kit = &land->fields;
        start_scene(land);
        country_terrain(land,
                        (wbm_terrain_desc){kit_add(kit, kit_times(kit, kit_input(kit, WBM_FIELD_X), -0.7 * right.x),
                                                   kit_times(kit, kit_input(kit, WBM_FIELD_Z), -0.7 * right.z))});
        country_road(land, (wbm_road_desc){.profile = land->parts->plain,
                                           .points = POINTS({AT(-200 * along.x, 0, -200 * along.z)},
                                                            {AT(200 * along.x, 0, 200 * along.z)}),
                                           .style = &style});
        for (int step = -100; step <= 100; step++) {
            const wbm_xz middle = wbm_xz_scale(along, step * 1.3);
            for (int level = 0; level <= 4; level++) {
                assert_true(country_height(land, level, wbm_xz_along(middle, right, -4.99)) <= 0);
                assert_true(country_height(land, level, wbm_xz_along(middle, right, 5.01)) <= -0.7 * 5.01 + 1e-3);
            }
            assert_true(fabs(country_height(land, 0, wbm_xz_along(middle, right, -4.99)) + WBM_ROAD_CLEARANCE) < 0.03);
            assert_true(fabs(country_height(land, 0, wbm_xz_along(middle, right, 5.01)) + 0.7 * 5.01) < 1e-3);
            assert_true(fabs(country_height(land, 0, wbm_xz_along(middle, right, -8)) - 0.7 * 8) < 1e-3);
        }
    }
}

static wbm_status build_valley(country *land, wbm_world *world, const wbm_terrain_desc *terrain,
                               wbm_terrain_view **view, wbm_error *error) {
    const wbm_xz outline[] = {{-60, -30}, {-20, -30}, {-20, 30}, {-60, 30}};
    const wbm_road_style_desc style = {{land->parts->dirt, .wall.above = WBM_SOME(1)},
                                       .tunnel.light = &(wbm_light_desc){0}};
    const wbm_road_desc road = {.profile = land->parts->plain,
                                .points = POINTS({AT(-60, 0, 0)}, {AT(60, 0, 0)}),
                                .stretches = LIST(wbm_stretch_desc, {62, 100, .style = &style})};
    wbm_snapshot *snapshot = NULL;
    wbm_terrain_frame frame;
    WBM_TRY(wbm_world_set_terrain(world, terrain, error));
    WBM_TRY(wbm_world_add_road(world, &road, &(wbm_road){0}, error));
    WBM_TRY(wbm_world_commit(world, NULL, error));
    WBM_TRY(wbm_world_add_pad(world, &(wbm_pad_desc){outline, 3}, NULL, error));
    WBM_TRY(wbm_world_add_water(world, &(wbm_water_desc){-12, outline, 4}, NULL, error));
    WBM_TRY(wbm_world_commit(world, &snapshot, error));
    WBM_TRY(wbm_terrain_view_create(land->context, &(wbm_terrain_view_desc){.range = 20}, view, error));
    return wbm_terrain_view_finish(*view, snapshot, (wbm_vec3){30, 0, 30}, &frame, error);
}

static void every_allocation_may_fail(void **state) {
    country *land = *state;
    country_open(land, (wbm_context_desc){.workers = WBM_NO_WORKERS});
    test_heap *heap = &land->parts->test.heap;
    const wbm_terrain_desc terrain = {kit_times(&land->fields, kit_input(&land->fields, WBM_FIELD_X), 0.6), 2,
                                      .scatter = LIST(wbm_scatter_desc, {&land->parts->lamp, 1, 0.001})};
    bool was_refused = true;
    for (long call = 1; was_refused; call++) {
        country_new_world(land, (wbm_world_desc){.area = {0, 0, 64, 64}});
        wbm_terrain_view *view = NULL;
        heap->refuse_call = heap->calls + call;
        const wbm_status status = build_valley(land, land->world, &terrain, &view, NULL);
        was_refused = heap->calls >= heap->refuse_call;
        heap->refuse_call = 0;
        assert_true(status == WBM_OK || (was_refused && status == WBM_ERROR_MEMORY));
        wbm_terrain_frame frame;
        if (view) assert_ok(wbm_terrain_view_finish(view, country_commit(land), (wbm_vec3){30, 0, 30}, &frame, &error));
        assert_ok(wbm_world_wait(land->world, &error));
        wbm_terrain_view_destroy(view);
    }
}

int main(int count, char **arguments) {
    if (count > 1) scene_count = strtoull(arguments[1], NULL, 10);
    if (count > 2) first_seed = strtoull(arguments[2], NULL, 10);
    const struct CMUnitTest tests[] = {
        country_test(no_level_buries_a_road_or_leaves_it_floating),
        country_test(edits_end_in_the_world_that_a_fresh_start_gives),
        country_test(no_level_buries_a_wall_or_leaves_it_floating),
        country_test(so_do_edits_of_roads_with_styles_and_walls),
        country_test(no_level_puts_a_slope_before_a_wall_at_any_heading),
        country_test(every_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
