/* Each fallback of a junction, on a scene that needs it. The ground must be sound or reported, each loss must be told
 * of, and a second world that finds the patch in the cache must tell the same. */
#include "base/hash.h"
#include "junction/fallbacks.h"
#include "support/built.h"
#include "support/soundness.h"
#include "wayberm/junction_style.h"
#include "world/snapshot.h"

#include <string.h>

/* Metres: a wall this thin has two faces on the vertex grid, but not once it is narrowed. */
#define FIN_WIDTH 0.003

/* A straight road. From its centre out it has a median, a level lane and a verge, of these widths. */
typedef struct straight {
    wbm_vec3 from, to;
    double lane, median, verge;
    double kerb; /* The step up to the verge. */
    double bank;
    bool is_one_sided;
    bool has_fins;  /* Its median and its verge are level, but for a very thin wall along their middles. */
    bool is_signed; /* The junction at its start has a sign for those who give way. */
} straight;

static wbm_section *strip_of(yard *made, const wbm_uh *points, size_t count) {
    return yard_section(made, (wbm_section_desc){.surfaces = LIST(wbm_surface_desc, {made->concrete, points, count})});
}

static wbm_section *fin_of(yard *made, double width) {
    const double near = width / 2, far = near + FIN_WIDTH;
    return strip_of(made, LIST(wbm_uh, {0, 0}, {near, 0}, {near, 0.15}, {far, 0.15}, {far, 0}, {width, 0}));
}

static wbm_profile *profile_of(yard *made, const straight *road) {
    wbm_section *side[2] = {yard_section(
        made,
        (wbm_section_desc){.surfaces = LIST(wbm_surface_desc, {made->asphalt, LIST(wbm_uh, {0, 0}, {road->lane, 0})}),
                           .lanes = LIST(wbm_lane_desc, {0, road->lane})})};
    const size_t count = road->verge > 0 ? 2 : 1;
    wbm_profile_desc desc = {.left = side, road->is_one_sided ? 0 : count, side, count};
    if (road->verge > 0)
        side[1] = road->has_fins ? fin_of(made, road->verge)
                                 : strip_of(made, LIST(wbm_uh, {0, 0}, {0, road->kerb}, {road->verge, road->kerb}));
    if (road->median > 0)
        desc.center = road->has_fins
                          ? fin_of(made, road->median)
                          : strip_of(made, LIST(wbm_uh, {0, 0}, {0, 0.15}, {road->median, 0.15}, {road->median, 0}));
    return yard_profile(made, desc);
}

static void ask_for_signs(yard *made, wbm_world *world, wbm_vec3 at) {
    wbm_junction_style *style = NULL;
    assert_ok(wbm_junction_style_create(made->test.registry, &(wbm_junction_style_desc){.give_way.sign = {made->lamp}},
                                        &style, &error));
    assert_ok(wbm_world_set_junction(world, &(wbm_junction_desc){.at = {at.x, at.z}, .style = style}, &error));
    wbm_junction_style_release(style);
}

static wbm_world *world_of(yard *made, const straight *roads, size_t count) {
    wbm_world *world = world_open(made);
    for (const straight *road = roads; road < roads + count; road++) {
        add_road(world, .profile = profile_of(made, road), .bank = road->bank,
                 .points =
                     POINTS({AT(road->from.x, road->from.y, road->from.z)}, {AT(road->to.x, road->to.y, road->to.z)}));
        if (road->is_signed) ask_for_signs(made, world, road->from);
    }
    return world;
}

/* What the user is told. A fallback that loses nothing has no code. */
typedef struct warning {
    const char *code, *words;
} warning;

typedef struct outcome {
    warning wanted;
    size_t matches, losses;
    uint32_t fallbacks;
    uint64_t problems; /* A hash of them all. */
    uint64_t patches;  /* A sum of the junctions' addresses. */
} outcome;

static void read_problem(void *user, const wbm_problem *problem) {
    outcome *seen = user;
    seen->problems = wbm_hash_text(wbm_hash_text(seen->problems, problem->code), problem->message);
    seen->problems = wbm_hash_vec3(seen->problems, problem->position);
    seen->losses += !strcmp(problem->code, "simplified_junction") || !strcmp(problem->code, "capped_arm") ||
                    !strcmp(problem->code, "no_junction");
    seen->matches +=
        seen->wanted.code && !strcmp(problem->code, seen->wanted.code) && strstr(problem->message, seen->wanted.words);
}

static outcome outcome_of(wbm_world *world, warning wanted) {
    outcome seen = {wanted};
    const wbm_snapshot *snapshot = world_now(world);
    assert_ok(wbm_snapshot_visit_problems(snapshot, read_problem, &seen, &error));
    wbm_table_cursor cursor = {0};
    for (const wbm_table_entry *entry; (entry = wbm_table_next(&snapshot->network.nodes, &cursor));) {
        const wbm_road_node *node = built_node(snapshot, entry->object);
        seen.fallbacks |= fallbacks_of(snapshot, node);
        seen.patches += node->binding.patch_key ? (uintptr_t)piece_of_node(snapshot, node)->patch : 0;
    }
    return seen;
}

static void expect(yard *made, wbm_fallback fallback, warning wanted, const straight *roads, size_t count) {
    wbm_world *first = world_of(made, roads, count);
    const outcome built = outcome_of(first, wanted);
    assert_true(built.fallbacks >> fallback & 1);
    assert_true(wanted.code ? built.matches > 0 : built.losses == 0);
    assert_true(world_is_sound_or_reported(first, NULL));

    wbm_world *second = world_of(made, roads, count);
    const outcome cached = outcome_of(second, wanted);
    assert_int_equal(cached.patches, built.patches);
    assert_int_equal(cached.fallbacks, built.fallbacks);
    assert_int_equal(cached.problems, built.problems);
    wbm_world_destroy(first);
    wbm_world_destroy(second);
}

#define ROADS(...) LIST(straight, __VA_ARGS__)
#define SIMPLIFIED(words) ((warning){"simplified_junction", words})
#define NO_LOSS ((warning){0})

static void a_crowd_of_roads_ends_in_caps(void **state) {
    enum { COUNT = 25 };
    straight roads[COUNT];
    for (size_t i = 0; i < WBM_COUNT_OF(roads); i++) {
        const wbm_sincos way = wbm_sincos_of_degrees(360.0 * (double)i / COUNT);
        roads[i] = (straight){{0}, {99 * way.cos, 0, 99 * way.sin}, 3.5};
    }
    expect(*state, WBM_FALLBACK_TOO_CROWDED, (warning){"no_junction", "too many"}, roads, WBM_COUNT_OF(roads));
}

/* Adds a road, and `count` more that cross it so shallowly that it is one junction from end to end. */
static size_t add_braid(straight *roads, wbm_vec3 along, double lane, size_t count) {
    const wbm_vec3 aside = {6 * along.z, 0, 6 * along.x};
    const double half = 500 * (double)count;
    roads[0] = (straight){wbm_scale(along, -half - 100), wbm_scale(along, half + 100), lane};
    for (size_t i = 0; i < count; i++) {
        const wbm_vec3 start = wbm_scale(along, 1000 * (double)i - half);
        roads[i + 1] = (straight){wbm_sub(start, aside), wbm_along(wbm_add(start, aside), along, 1000), 3.5};
    }
    return count + 1;
}

static void heights_too_many_to_solve_are_fitted_in_turn(void **state) {
    /* In a grid of close roads, no order of the unknowns makes a narrow band. */
    enum { EACH_WAY = 48 };
    straight roads[2 * EACH_WAY];
    const size_t count = WBM_COUNT_OF(roads);
    for (size_t i = 0; i < EACH_WAY; i++) {
        const double at = 9 * (double)i, end = 9 * EACH_WAY;
        roads[2 * i] = (straight){{-9, 0, at}, {end, 0, at}, 1};
        roads[2 * i + 1] = (straight){{at, 0, -9}, {at, 0, end}, 1};
    }
    expect(*state, WBM_FALLBACK_GRADE_IN_TURN, NO_LOSS, roads, count);
}

static void a_junction_of_eight_kilometres_ends_in_caps(void **state) {
    straight roads[9];
    const size_t count = add_braid(roads, (wbm_vec3){1, 0, 0}, 3.5, 8);
    expect(*state, WBM_FALLBACK_TOO_LARGE, (warning){"no_junction", "kilometres"}, roads, count);
}

static void a_covered_mouth_moves_further_out(void **state) {
    expect(*state, WBM_FALLBACK_LONGER_APRON, NO_LOSS,
           ROADS({{2, 0, 3}, {3, 0, 4}, 3.5, 0, 0.5, 0.15}, {{1, 0, 2}, {12, 0, -16}, 2, 10, 0.5, 0.15},
                 {{1, 0, -3}, {-4, 0, 4}, 2}));
}

static void a_mouth_that_stays_covered_ends_in_a_cap(void **state) {
    expect(*state, WBM_FALLBACK_CAPPED_ARM, (warning){"capped_arm", "ends there in a cap"},
           ROADS({{-15, 1, 0}, {10, -5, 80}, 7, 10, 2, 2, -25}, {{-5, 0, -10}, {5, 2, -25}, 2, 4, 2, -1, 10},
                 {{15, 2, 15}, {10, 0, 10}, 3.5, 4, 2, -1}, {{-10, 2, 15}, {80, 0, -10}, 0.5, .bank = 10}));
}

static void lanes_that_do_not_touch_stay_in_separate_pieces(void **state) {
    expect(*state, WBM_FALLBACK_SPLIT_GROUND, SIMPLIFIED("separate pieces"),
           ROADS({{0, 0, 5}, {10, 0, 0}, 3.5}, {{-10, 0, 10}, {-40, 0, -60}, 0.5, 4, 6, 0.15},
                 {{-5, 0, 5}, {25, 0, 5}, 0.5, 0, 0.5, 0.15}));
}

static void an_island_too_small_to_round_keeps_its_corners(void **state) {
    expect(*state, WBM_FALLBACK_SHARP_ISLAND, SIMPLIFIED("too small to round"),
           ROADS({{0.25, 0, 0.25}, {-1, 0, 0.75}, 0.1, 1}, {{-0.5, 0, 0.25}, {3, 0, -0.25}, 0.1, 0, 2, 0.15}));
}

static void a_median_that_crosses_a_kerb_is_left_out(void **state) {
    expect(*state, WBM_FALLBACK_DROP_ISLANDS, SIMPLIFIED("a median would cross"),
           ROADS({{-4, 0, 0}, {2, 0, 40}, 3.5, 1, 2, 0.15}, {{4, 0, 2}, {-10, 0, 40}, 3.5, 0, 6, 0.15}));
}

static void a_fillet_that_crosses_an_edge_is_left_sharp(void **state) {
    expect(*state, WBM_FALLBACK_SHARP_KERB, SIMPLIFIED("corners are left sharp"),
           ROADS({{-4, 0, -2}, {-6, 0, 8}, 0.5, 10, 2, 0.15, .is_one_sided = true},
                 {{-6, 0, -2}, {-4, 0, 6}, 0.5, 10, 0.5, 0.15}));
}

static void edges_that_cross_beyond_repair_leave_a_bare_surface(void **state) {
    expect(*state, WBM_FALLBACK_BARE_SURFACE, SIMPLIFIED("sharp corners and no medians"),
           ROADS({{0.5, 0, 0.5}, {0.75, -5, -6}, 0.01, 4, 2, 2, -60, true},
                 {{-0.25, 1, 0.75}, {0.75, 0, -3}, 0.1, 0.1, 6, 0.15, -10}));
}

static void a_verge_that_folds_is_narrowed(void **state) {
    expect(*state, WBM_FALLBACK_NARROW_FOLD, NO_LOSS,
           ROADS({{6, 2, 10}, {-12, -5, -18}, 3.5, 1, 0.5, -4, -25}, {{-6, 0, 3}, {24, -5, -6}, 3.5, 0, 6, -4, 45}));
}

static void a_verge_that_still_folds_is_left_out(void **state) {
    expect(*state, WBM_FALLBACK_DROP_FOLD, SIMPLIFIED("so it is left out"),
           ROADS({{5, 0, 0}, {20, 0, -10}, 7, 4, 2, -1, 25, true}, {{-5, 0, -5}, {-25, 0, -5}, 3.5},
                 {{-15, 2, -5}, {-60, 2, -120}, 2, 4, 6, -4, 25}));
}

static void a_fold_against_an_arm_stays_and_is_reported(void **state) {
    expect(*state, WBM_FALLBACK_KEEP_FOLD, SIMPLIFIED("cannot be left out"),
           ROADS({{-0.5, 4, 1.5}, {-2.5, -5, 1.5}, 0.003, 1, 2, 2, 45, true},
                 {{0, 2, 1.5}, {-10, 2, 8}, 0.01, 0.003, 0, -1, 10, true},
                 {{-0.5, 0, -0.5}, {1.5, 2, -1.5}, 0.5, 0, 6, 5}));
}

static void medians_that_would_leak_are_left_out(void **state) {
    expect(*state, WBM_FALLBACK_NO_ISLANDS, SIMPLIFIED("so it has no medians"),
           ROADS({{0, 0, 15}, {25, 0, 15}, 3.5, 10, .is_one_sided = true, .has_fins = true},
                 {{10, 0, 10}, {-20, 0, -30}, 3.5, 4, .has_fins = true}));
}

static void verges_that_would_leak_are_left_out(void **state) {
    expect(*state, WBM_FALLBACK_NO_VERGES, SIMPLIFIED("no verges"),
           ROADS({{-6, 0, -6}, {4, 0, 6}, 2, 0, 6, .has_fins = true},
                 {{0, 0, -6}, {2, 0, 2}, 0.5, 4, 2, .is_one_sided = true, .has_fins = true}));
}

static void verges_keep_back_from_a_slit(void **state) {
    expect(*state, WBM_FALLBACK_NARROW_SLIT, NO_LOSS,
           ROADS({{-2, 0, -1}, {-2, 0, -3}, 3.5, 0, 2, -4, 10, true}, {{-1, 0, -3}, {1, 0, 1}, 0.5}));
}

static void a_slit_that_stays_is_stitched(void **state) {
    expect(*state, WBM_FALLBACK_STITCH_SLIT, NO_LOSS,
           ROADS({{0, 0, 2}, {-16, 0, 0}, 0.003, .is_one_sided = true}, {{-4, 0, -6}, {-2, 0, 16}, 3.5, 1}));
}

/* A post stands at most 12 m from the middle of a lane. */
static void a_sign_with_no_room_is_left_out_and_reported(void **state) {
    expect(*state, WBM_FALLBACK_NO_POST, SIMPLIFIED("no room beside the road for a sign"),
           ROADS({{-99, 0, 0}, {99, 0, 0}, 3.5}, {{0, 0, 0}, {0, 0, 99}, 30, .is_signed = true}));
}

static void with_no_sound_ground_the_roads_end_in_caps(void **state) {
    expect(*state, WBM_FALLBACK_NO_GROUND, (warning){"no_junction", "no sound ground"},
           ROADS({{4, 0, 2}, {-6, 0, -8}, 2, 10, 0.5, 5, -25}, {{-2, 0, -2}, {0, 0, 0}, 2, 1, 0, 2, -60},
                 {{2, 1, -2}, {-6, 2, 2}, 0.01, 0.1, 0, -20, 45, true}));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        yard_test(a_crowd_of_roads_ends_in_caps),
        yard_test(heights_too_many_to_solve_are_fitted_in_turn),
        yard_test(a_junction_of_eight_kilometres_ends_in_caps),
        yard_test(a_covered_mouth_moves_further_out),
        yard_test(a_mouth_that_stays_covered_ends_in_a_cap),
        yard_test(lanes_that_do_not_touch_stay_in_separate_pieces),
        yard_test(an_island_too_small_to_round_keeps_its_corners),
        yard_test(a_median_that_crosses_a_kerb_is_left_out),
        yard_test(a_fillet_that_crosses_an_edge_is_left_sharp),
        yard_test(edges_that_cross_beyond_repair_leave_a_bare_surface),
        yard_test(a_verge_that_folds_is_narrowed),
        yard_test(a_verge_that_still_folds_is_left_out),
        yard_test(a_fold_against_an_arm_stays_and_is_reported),
        yard_test(medians_that_would_leak_are_left_out),
        yard_test(verges_that_would_leak_are_left_out),
        yard_test(verges_keep_back_from_a_slit),
        yard_test(a_slit_that_stays_is_stitched),
        yard_test(a_sign_with_no_room_is_left_out_and_reported),
        yard_test(with_no_sound_ground_the_roads_end_in_caps),
    };
    _Static_assert(WBM_COUNT_OF(tests) == WBM_FALLBACK_COUNT, "each fallback has a test");
    return cmocka_run_group_tests(tests, NULL, NULL);
}
