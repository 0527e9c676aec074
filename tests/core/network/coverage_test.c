/* What a wait, a hash and a search for problems build, in ordinary worlds and in sparse ones. */
#include "base/maths/vector.h"
#include "support/country.h"

#include <string.h>

/* Its box is 12 km each way: past both limits of an ordinary world. */
#define FAR 12000.0

static wbm_road lay_diagonal(country *land, double reach) {
    return country_road(land,
                        (wbm_road_desc){.profile = land->parts->plain, POINTS({AT(0, 0, 0)}, {AT(reach, 0, reach)})});
}

static wbm_coverage coverage_of(country *land) {
    wbm_coverage coverage;
    assert_ok(wbm_snapshot_count_coverage(country_commit(land), &coverage, &error));
    return coverage;
}

static size_t count_built(const country *land) { return wbm_registry_counts(land->registry).tiles; }

static void ignore_problem(void *user, const wbm_problem *problem) {
    (void)user;
    (void)problem;
}

static void a_diagonal_road_costs_in_proportion_to_its_length(void **state) {
    country *land = *state;
    for (int times = 1; times <= 2; times++) {
        country_open(land, (wbm_context_desc){.workers = 2, .terrain_budget = 1 << 30});
        country_terrain(land, (wbm_terrain_desc){0});
        lay_diagonal(land, times * FAR);
        /* A piece's box with its margin is about 220 m wide, so each row of tiles needs fewer than 8. */
        const double rows = times * FAR / WBM_TILE_CELLS;
        const size_t covered = coverage_of(land).tiles;
        assert_in_range(covered, (size_t)(3 * rows), (size_t)(8 * rows));
        assert_ok(wbm_world_wait(land->world, &error));
        country_hash(land);
        assert_int_equal(count_built(land), covered);
        assert_ok(wbm_snapshot_visit_problems(country_commit(land), ignore_problem, NULL, &error));
        assert_in_range(count_built(land), covered, 3 * covered);
        assert_true((double)wbm_snapshot_stats(country_commit(land)).tiles > rows * rows);
    }
}

static void an_ordinary_world_has_the_hash_of_its_whole_area(void **state) {
    country *land = *state;
    uint64_t hashes[2];
    wbm_area area = {0};
    for (int i = 0; i < 2; i++) {
        country_new_world(land, (wbm_world_desc){.area = area});
        country_terrain(land, (wbm_terrain_desc){.cell = 8});
        lay_diagonal(land, FAR);
        hashes[i] = country_hash(land);
        area = wbm_snapshot_area(country_commit(land));
        assert_int_equal(coverage_of(land).tiles, wbm_snapshot_stats(country_commit(land)).tiles);
    }
    assert_true(hashes[0] == hashes[1]);
}

static void an_area_of_the_worlds_own_is_covered_whole(void **state) {
    country *land = *state;
    country_new_world(land, (wbm_world_desc){.area = {0, 0, 12800, 12800}});
    country_terrain(land, (wbm_terrain_desc){0});
    lay_diagonal(land, FAR);
    assert_int_equal(coverage_of(land).tiles, 200 * 200);
}

/* `value` where x passes z by more than `beyond`, and exactly 0 elsewhere. */
static wbm_field *east_of_road(country *land, double beyond, wbm_field *value) {
    field_kit *kit = &land->fields;
    wbm_field *across = kit_add(kit, kit_input(kit, WBM_FIELD_X), kit_times(kit, kit_input(kit, WBM_FIELD_Z), -1));
    wbm_field *past =
        kit_apply(kit, WBM_FIELD_MAX, kit_add(kit, across, kit_number(kit, -beyond)), kit_number(kit, 0), NULL);
    return kit_apply(kit, WBM_FIELD_MULTIPLY, past, value, NULL);
}

static void a_sparse_worlds_hash_still_stands_for_all_of_its_area(void **state) {
    country *land = *state;
    country_terrain(land, (wbm_terrain_desc){0});
    lay_diagonal(land, FAR);
    const uint64_t level = country_hash(land);

    wbm_pad pad;
    const wbm_pad_desc far_pad = {LIST(wbm_xz, {9000, 100}, {9020, 100}, {9020, 120}), WBM_SOME(2)};
    assert_ok(wbm_world_add_pad(land->world, &far_pad, &pad, &error));
    assert_true(country_hash(land) != level);
    assert_ok(wbm_world_remove_pad(land->world, pad, &error));
    assert_true(country_hash(land) == level);

    country_terrain(land, (wbm_terrain_desc){east_of_road(land, 9000, kit_number(&land->fields, 0.1))});
    assert_true(country_hash(land) != level);

    country_open(land, (wbm_context_desc){.workers = WBM_NO_WORKERS, .simd = WBM_SIMD_BASELINE});
    lay_diagonal(land, FAR);
    country_terrain(land, (wbm_terrain_desc){0});
    assert_true(country_hash(land) == level);
}

static void note_not_finite(void *found, const wbm_problem *problem) {
    if (strcmp(problem->code, "not_finite") == 0) *(bool *)found = true;
}

static void a_wide_fault_far_from_a_sparse_worlds_road_is_still_found(void **state) {
    country *land = *state;
    country_terrain(land, (wbm_terrain_desc){east_of_road(land, 9000, kit_number(&land->fields, 1e6))});
    lay_diagonal(land, FAR);
    bool found = false;
    assert_ok(wbm_snapshot_visit_problems(country_commit(land), note_not_finite, &found, &error));
    assert_true(found);
}

typedef struct tally {
    wbm_xz place;
    int times;
} tally;

static wbm_status count_cover(void *user, wbm_area area, wbm_error *error) {
    (void)error;
    tally *count = user;
    count->times += wbm_areas_touch(area, wbm_area_around(count->place, 0));
    return WBM_OK;
}

static void the_coverage_holds_all_within_the_margin_of_a_road_once(void **state) {
    country *land = *state;
    country_terrain(land, (wbm_terrain_desc){0});
    lay_diagonal(land, FAR);
    for (int step = 0; step <= 32; step++) {
        const double along = step * FAR / 32 + 0.5;
        tally counts[] = {{{along, along}}, {{along + 45, along - 45}}, {{along - 45, along + 45}}, {{along, -70}}};
        for (size_t i = 0; i < 4; i++) {
            assert_ok(wbm_snapshot_visit_coverage(country_commit(land), count_cover, &counts[i], &error));
            assert_int_equal(counts[i].times, i < 3);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        country_test(a_diagonal_road_costs_in_proportion_to_its_length),
        country_test(an_ordinary_world_has_the_hash_of_its_whole_area),
        country_test(an_area_of_the_worlds_own_is_covered_whole),
        country_test(a_sparse_worlds_hash_still_stands_for_all_of_its_area),
        country_test(a_wide_fault_far_from_a_sparse_worlds_road_is_still_found),
        country_test(the_coverage_holds_all_within_the_margin_of_a_road_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
