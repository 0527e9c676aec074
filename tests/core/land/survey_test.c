/* Surveys from C: their cache, their threads, their progress and their memory. tests/lua has the roads they find. */
#include "support/country.h"

enum { ALLOCATIONS_TRIED = 12 };

static void open_hills(country *land) {
    country_new_world(land, (wbm_world_desc){0});
    country_terrain(land, (wbm_terrain_desc){kit_hills(&land->fields)});
}

static wbm_survey_desc usual(const country *land) {
    return (wbm_survey_desc){{0, 0}, {260, 80}, .profile = land->parts->plain, .max_grade = 7};
}

static const wbm_survey *survey_of(country *land, wbm_survey_desc desc) {
    const wbm_survey *survey = NULL;
    assert_ok(wbm_snapshot_survey(country_commit(land), &desc, &survey, &error));
    assert_null(survey->reason);
    return survey;
}

/* Releases the survey. */
static uint64_t hash_with(country *land, const wbm_survey *survey) {
    wbm_road_desc desc = survey->road;
    desc.profile = land->parts->plain;
    double length = 0;
    assert_ok(wbm_world_road_length(land->world, country_road(land, desc), &length, &error));
    assert_near(length, survey->length, 0);
    wbm_survey_release(survey);
    return country_hash(land);
}

static bool is_remembered(country *land, wbm_survey_desc desc, const wbm_survey *first) {
    const wbm_survey *again = survey_of(land, desc);
    const bool is_same = again == first;
    wbm_survey_release(again);
    return is_same;
}

static void a_survey_is_remembered_until_the_land_that_it_read_changes(void **state) {
    country *land = *state;
    open_hills(land);
    const wbm_survey *first = survey_of(land, usual(land));
    open_hills(land);
    assert_true(is_remembered(land, usual(land), first));
    country_road(land,
                 (wbm_road_desc){.profile = land->parts->plain, POINTS({ON_TERRAIN(9000, 0)}, {ON_TERRAIN(9100, 0)})});
    assert_true(is_remembered(land, usual(land), first));

    wbm_survey_desc steeper = usual(land);
    steeper.max_grade++;
    assert_false(is_remembered(land, steeper, first));
    const wbm_road near = country_road(
        land, (wbm_road_desc){.profile = land->parts->plain, POINTS({ON_TERRAIN(0, 200)}, {ON_TERRAIN(90, 200)})});
    assert_false(is_remembered(land, usual(land), first));
    assert_ok(wbm_world_remove_road(land->world, near, &error));
    assert_true(is_remembered(land, usual(land), first));
    assert_ok(wbm_world_add_water(land->world, &(wbm_water_desc){-100}, &(wbm_water){0}, &error));
    assert_false(is_remembered(land, usual(land), first));
    wbm_survey_release(first);
}

static void the_road_is_the_same_with_any_threads_and_instructions(void **state) {
    country *land = *state;
    open_hills(land);
    const uint64_t hash = hash_with(land, survey_of(land, usual(land)));
    country_open(land, (wbm_context_desc){.workers = WBM_NO_WORKERS, .simd = WBM_SIMD_BASELINE});
    open_hills(land);
    assert_int_equal(hash_with(land, survey_of(land, usual(land))), hash);
}

static bool refuse(void *user, size_t done, size_t total) {
    (void)user;
    assert_true(done < total);
    return false;
}

static void a_cancelled_survey_is_not_remembered(void **state) {
    country *land = *state;
    country_open(land, (wbm_context_desc){.workers = WBM_NO_WORKERS});
    open_hills(land);
    wbm_survey_desc desc = usual(land);
    desc.progress = &(wbm_progress){refuse};
    const wbm_survey *survey = NULL;
    assert_fails(wbm_snapshot_survey(country_commit(land), &desc, &survey, &error), WBM_ERROR_CANCELLED, "cancelled");
    wbm_survey_release(survey_of(land, usual(land)));
}

/* The last are those of the design and the record, so the tries grow denser towards the end. */
static void a_survey_survives_running_out_of_memory(void **state) {
    country *land = *state;
    country_open(land, (wbm_context_desc){.workers = WBM_NO_WORKERS});
    open_hills(land);
    test_heap *heap = &land->parts->test.heap;
    const wbm_snapshot *snapshot = country_commit(land);
    wbm_survey_desc desc = usual(land);
    desc.to = (wbm_position){60, 20};
    wbm_survey_release(survey_of(land, desc));
    /* Bridges play no part on this road, so their price only keeps each survey from being remembered. */
    desc.costs.bridge = (wbm_optional)WBM_SOME(2);
    const long before = heap->calls;
    wbm_survey_release(survey_of(land, desc));
    const long allocations = heap->calls - before;
    int refusals = 0;
    for (long k = 0; k < ALLOCATIONS_TRIED; k++) {
        const long share = (allocations >> (ALLOCATIONS_TRIED - 1 - k)) - (k == ALLOCATIONS_TRIED - 1);
        const wbm_survey *survey = NULL;
        desc.costs.bridge.value += 0x1p-40;
        heap->refuse_call = heap->calls + allocations - share;
        const wbm_status status = wbm_snapshot_survey(snapshot, &desc, &survey, NULL);
        heap->refuse_call = 0;
        assert_int_equal(status, survey ? WBM_OK : WBM_ERROR_MEMORY);
        refusals += !survey;
        wbm_survey_release(survey);
    }
    assert_true(refusals > ALLOCATIONS_TRIED / 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        country_test(a_survey_is_remembered_until_the_land_that_it_read_changes),
        country_test(the_road_is_the_same_with_any_threads_and_instructions),
        country_test(a_cancelled_survey_is_not_remembered),
        country_test(a_survey_survives_running_out_of_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
