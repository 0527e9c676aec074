/* Sections and profiles: how they stack, what they refuse, and which of them pair up in a transition. */
#include "support/roads.h"

static double height_at(const wbm_profile *profile, double offset) {
    return wbm_morph_height(&profile->steady, 0, offset);
}

static wbm_section *slope_of(yard *made, wbm_material material, double width, double rise) {
    return yard_section(
        made, (wbm_section_desc){.surfaces = LIST(wbm_surface_desc, {material, LIST(wbm_uh, {0, 0}, {width, rise})})});
}

static void sections_stack_outward_from_the_edges_of_the_centre(void **state) {
    yard *made = *state;
    wbm_section *ramp = slope_of(made, made->dirt, 2, 1);
    const wbm_profile *profile =
        yard_profile(made, (wbm_profile_desc){.left = SECTIONS(made->pavement, ramp), SECTIONS(made->lane), ramp});
    assert_near(wbm_profile_width(profile), 9.5, 0);
    assert_near(height_at(profile, 0), 0.5, 1e-12);
    assert_near(height_at(profile, 3), 1, 1e-12);
    assert_near(height_at(profile, -4), 0.65, 1e-12);
    assert_near(height_at(profile, -99), 1.15, 1e-12);
    assert_ptr_equal(wbm_profile_section(profile, 1).section, made->pavement);
}

static void a_mirror_shares_its_data_and_twice_is_the_section_again(void **state) {
    yard *made = *state;
    wbm_section *mirror = wbm_section_mirror(made->pavement);
    assert_ptr_equal(mirror->data, made->pavement->data);
    assert_ptr_equal(wbm_section_mirror(mirror), made->pavement);
    assert_near(wbm_section_rise(mirror), -0.15, 0);
    const wbm_profile *profile = yard_both_sides(made, SECTIONS(mirror, made->lane));
    assert_near(height_at(profile, -1.9), 0, 0);
    assert_near(height_at(profile, 2.1), -0.15, 0);
}

static void a_bad_section_is_refused_with_the_path_of_its_fault(void **state) {
    yard *made = *state;
    const wbm_surface_desc ground = {.points = LIST(wbm_uh, {0, 0}, {3, 0})};
    const struct {
        wbm_section_desc desc;
        wbm_status status;
        const char *words;
    } cases[] = {
        {{0}, WBM_ERROR_INVALID, "at least one"},
        {{.surfaces = LIST(wbm_surface_desc, ground, ground)},
         WBM_ERROR_INVALID,
         "surfaces[2].points[1]: is {0, 0}, but must be {3, 0}"},
        {{.surfaces = LIST(wbm_surface_desc, {.points = LIST(wbm_uh, {0, 0}, {3, 0}, {2, 1})})},
         WBM_ERROR_INVALID,
         "points[3]: u goes back"},
        {{.shapes = LIST(wbm_shape_desc, {.points = LIST(wbm_uh, {0, 0}, {1, 1}, {1, 0}, {0, 1}), true})},
         WBM_ERROR_INVALID,
         "never touch itself"},
        {{.surfaces = &ground, 1, .markings = LIST(wbm_marking_desc, {.at = 4})}, WBM_ERROR_INVALID, "markings[1].at"},
        {{.surfaces = &ground, 1, .lanes = LIST(wbm_lane_desc, {2, 1})}, WBM_ERROR_INVALID, "lanes[1].to"},
        {{.repeats = LIST(wbm_repeat_desc, {&made->lamp, 1, .every = 0.001})}, WBM_ERROR_LIMIT, "repeats[1].every"},
        {{.repeats = LIST(wbm_repeat_desc, {.every = 1})}, WBM_ERROR_INVALID, "a model, a light or both"},
    };
    for (size_t i = 0; i < WBM_COUNT_OF(cases); i++)
        assert_fails(wbm_section_create(made->test.registry, &cases[i].desc, &(wbm_section *){0}, &error),
                     cases[i].status, cases[i].words);
}

/* Its transition lies from 400 to 500. */
static const wbm_alignment *road_of(yard *made, wbm_profile *from, wbm_profile_change change) {
    change.transition = (wbm_optional)WBM_SOME(100);
    return yard_alignment(made, .profile = from, .points = POINTS({AT(0, 0, 0)}, {AT(500, 0, 0), change}));
}

/* The widths of the strips, from left to right, before and after the road's edges move. Halfway they are halfway. */
static void assert_widths(const wbm_alignment *road, const double (*widths)[2], size_t count) {
    const wbm_zone *zone = wbm_zone_at(&road->zones, 450);
    const double weight = wbm_zone_blend(zone, 450).weight;
    assert_int_equal(zone->morph->ends->strips.count, count);
    for (size_t i = 0; i < count; i++) {
        const double width = wbm_lerp(wbm_cross_section_strip_width(&zone->morph->ends[0], i),
                                      wbm_cross_section_strip_width(&zone->morph->ends[1], i), weight);
        /* The stages before and after may be of unlike lengths, which moves the middle by up to 5 m. */
        assert_near(width, (widths[i][0] + widths[i][1]) / 2, 1e-9 + 0.08 * fabs(widths[i][1] - widths[i][0]));
    }
}

static wbm_profile *right_side(yard *made, wbm_section *const *sections, size_t count) {
    return yard_profile(made, (wbm_profile_desc){.right = sections, count});
}

static void a_lane_opens_outermost_and_pushes_the_pavement_along(void **state) {
    yard *made = *state;
    const wbm_profile_change change = {right_side(made, SECTIONS(made->lane, made->lane, made->pavement))};
    assert_widths(road_of(made, right_side(made, SECTIONS(made->lane, made->pavement)), change),
                  (const double[][2]){{3.5, 3.5}, {0, 3.5}, {2, 2}}, 3);
}

static void a_pair_by_hand_overrules_the_choice(void **state) {
    yard *made = *state;
    wbm_section *verge = slope_of(made, made->dirt, 1, 0);
    wbm_profile *from = right_side(made, SECTIONS(made->lane, made->pavement));
    wbm_profile_change change = {right_side(made, SECTIONS(made->lane, verge, made->pavement))};
    assert_widths(road_of(made, from, change), (const double[][2]){{3.5, 3.5}, {0, 1}, {2, 2}}, 3);
    change.pairs = &(wbm_section_pair){made->pavement, verge};
    change.pair_count = 1;
    assert_widths(road_of(made, from, change), (const double[][2]){{3.5, 3.5}, {2, 1}, {0, 2}}, 3);
}

static void a_lane_in_the_centre_becomes_one_on_each_side(void **state) {
    yard *made = *state;
    wbm_profile *single = yard_profile(made, (wbm_profile_desc){.center = made->lane});
    assert_widths(road_of(made, single, (wbm_profile_change){made->plain}),
                  (const double[][2]){{1.75, 3.5}, {1.75, 3.5}}, 2);
}

static void the_near_fence_of_a_one_sided_road_never_lies_between_its_lanes(void **state) {
    yard *made = *state;
    wbm_profile *single = right_side(made, SECTIONS(wbm_section_mirror(made->fence), made->lane, made->fence));
    assert_widths(road_of(made, single, (wbm_profile_change){made->fenced}),
                  (const double[][2]){{0.5, 0.5}, {0, 3.5}, {3.5, 3.5}, {0.5, 0.5}}, 4);
}

static void a_kerb_stays_upright_while_it_moves(void **state) {
    yard *made = *state;
    wbm_profile *ends[2];
    for (int i = 0; i < 2; i++) {
        const wbm_surface_desc ground = {made->concrete, LIST(wbm_uh, {0, 0}, {1 + i, 0}, {1 + i, 0.2}, {4, 0.2})};
        ends[i] = right_side(made, SECTIONS(yard_section(made, (wbm_section_desc){.surfaces = &ground, 1})));
    }
    const wbm_alignment *road = road_of(made, ends[0], (wbm_profile_change){ends[1]});
    assert_near(wbm_alignment_sample(road, 450, 1.49).position.y, 0, 1e-12);
    assert_near(wbm_alignment_sample(road, 450, 1.51).position.y, 0.2, 1e-12);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        yard_test(sections_stack_outward_from_the_edges_of_the_centre),
        yard_test(a_mirror_shares_its_data_and_twice_is_the_section_again),
        yard_test(a_bad_section_is_refused_with_the_path_of_its_fault),
        yard_test(a_lane_opens_outermost_and_pushes_the_pavement_along),
        yard_test(a_pair_by_hand_overrules_the_choice),
        yard_test(a_lane_in_the_centre_becomes_one_on_each_side),
        yard_test(the_near_fence_of_a_one_sided_road_never_lies_between_its_lanes),
        yard_test(a_kerb_stays_upright_while_it_moves),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
