/* Rivers as a host sees them: their surfaces, and what an edit changes. */
#include "base/maths/vector.h"
#include "support/country.h"
#include "wayberm/changes.h"

/* The terrain falls to the east, and has cells of 1 m. */
static wbm_river add_river(country *land, const wbm_river_point *points, size_t count) {
    country_terrain(land, (wbm_terrain_desc){kit_times(&land->fields, kit_input(&land->fields, WBM_FIELD_X), -0.05)});
    wbm_river river;
    assert_ok(wbm_world_add_river(land->world, &(wbm_river_desc){points, count, .width = 10}, &river, &error));
    return river;
}

static void the_surfaces_cover_the_water_once_at_the_height_that_probes_find(void **state) {
    country *land = *state;
    add_river(land, (wbm_river_point[]){{{0, 0}}, {{600, 0}}}, 2);
    const wbm_snapshot *snapshot = country_commit(land);
    double area = 0;
    for (size_t i = 0; i < wbm_snapshot_water_count(snapshot); i++) {
        const wbm_water_surface *water = wbm_snapshot_water(snapshot, i);
        for (size_t k = 0; k < water->index_count; k += 3) {
            wbm_vec3 p[3];
            for (size_t c = 0; c < 3; c++) p[c] = wbm_water_position(water, water->indices[k + c]);
            const double own = wbm_cross(wbm_sub(p[1], p[0]), wbm_sub(p[2], p[0])).y / 2;
            assert_true(own > 0);
            area += own;
            const wbm_vec3 middle = wbm_scale(wbm_add(p[0], wbm_add(p[1], p[2])), 1 / 3.0);
            if (middle.x < 0 || middle.x > 600) continue;
            wbm_hit hit;
            assert_ok(wbm_snapshot_probe(snapshot, (wbm_position){middle.x, middle.z}, &hit, &error));
            assert_near(hit.position.y + hit.water_depth, middle.y, 0.005);
            assert_true(water->corners[water->indices[k]].flow.x > 0);
        }
    }
    /* A cell and a half wider on each side, with round ends. */
    assert_near(area, 600 * 13 + WBM_PI * 6.5 * 6.5, 10);
}

static void level_water_comes_first_and_hides_the_river_in_it(void **state) {
    country *land = *state;
    add_river(land, (wbm_river_point[]){{{0, 0}}, {{600, 0}}}, 2);
    country_commit(land);
    assert_ok(wbm_world_add_water(land->world, &(wbm_water_desc){-10}, NULL, &error));
    const wbm_snapshot *snapshot = country_commit(land);
    assert_null(wbm_snapshot_water(snapshot, 0)->corners);
    wbm_bounds bounds = WBM_NO_BOUNDS;
    for (size_t i = 1; i < wbm_snapshot_water_count(snapshot); i++) {
        const wbm_water_surface *water = wbm_snapshot_water(snapshot, i);
        for (size_t k = 0; k < water->outline_count; k++)
            bounds = wbm_bounds_with(bounds, wbm_water_position(water, k));
    }
    /* The shore is at x = 200, and the surface lies 0.9 m under the ground. */
    assert_near(bounds.high.x, 200 - 0.9 / 0.05, 5);
    assert_near(bounds.low.y, -10.03, 1e-9);
}

static void join_area(void *all, wbm_area area) { *(wbm_area *)all = wbm_area_union(*(wbm_area *)all, area); }

static void moving_a_point_changes_only_the_land_along_the_spans_round_it(void **state) {
    country *land = *state;
    wbm_river_point points[41] = {0};
    for (size_t i = 0; i < WBM_COUNT_OF(points); i++) points[i].place.x = 100 * (double)i;
    const wbm_river river = add_river(land, points, WBM_COUNT_OF(points));
    country_commit(land);
    wbm_snapshot *before = wbm_world_acquire(land->world);
    points[10].place.z = 30;
    const wbm_river_desc moved = {points, WBM_COUNT_OF(points), .width = 10};
    assert_ok(wbm_world_update_river(land->world, river, &moved, &error));
    wbm_area changed = wbm_area_of(WBM_NO_BOUNDS);
    assert_ok(wbm_snapshot_visit_terrain_changes(before, country_commit(land), 0, join_area, &changed, &error));
    wbm_snapshot_release(before);
    assert_true(changed.x0 > 600 && changed.x0 < 900);
    assert_true(changed.x1 > 1100 && changed.x1 < 1500);
}

static void rolling_back_takes_a_laid_river_away(void **state) {
    country *land = *state;
    country_new_world(land, (wbm_world_desc){.area = {0, -32, 64, 32}});
    const wbm_river_point points[] = {{{0, 0}}, {{100, 0}}, {{50, 60}}};
    add_river(land, points, 2);
    const wbm_savepoint savepoint = wbm_world_savepoint(land->world);
    const uint64_t hash = country_hash(land);
    const wbm_river later = add_river(land, (wbm_river_point[]){points[2], {{50, 0}}}, 2);
    assert_int_not_equal(country_hash(land), hash);
    assert_ok(wbm_world_roll_back(land->world, savepoint, &error));
    wbm_world_release_savepoint(land->world);
    assert_int_equal(country_hash(land), hash);
    assert_int_equal(wbm_world_remove_river(land->world, later, NULL), WBM_ERROR_STALE);
    assert_int_equal(wbm_snapshot_river_length(country_commit(land), later, &(double){0}, NULL), WBM_ERROR_STALE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        country_test(the_surfaces_cover_the_water_once_at_the_height_that_probes_find),
        country_test(level_water_comes_first_and_hides_the_river_in_it),
        country_test(moving_a_point_changes_only_the_land_along_the_spans_round_it),
        country_test(rolling_back_takes_a_laid_river_away),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
