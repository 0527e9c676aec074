/* What lies along a centreline: banks, transitions, stretches, and roads that continue others. */
#include "support/roads.h"

static double bank_at(const wbm_alignment *road, double s) {
    return wbm_degrees(asin(-wbm_alignment_sample(road, s, 0).right.y));
}
static double right_width(const wbm_alignment *road, double s) { return wbm_alignment_sample(road, s, 0).right_width; }

static void a_bank_turns_the_whole_profile_about_the_centreline(void **state) {
    yard *made = *state;
    const wbm_alignment *road =
        yard_alignment(made, .profile = made->street, .bank = 30, .points = POINTS({AT(0, 10, 0)}, {AT(100, 10, 0)}));
    const wbm_road_sample pavement = wbm_alignment_sample(road, 40, 5);
    assert_near(pavement.position.y, 10 - 5 * 0.5 + 0.15 * sqrt(0.75), 1e-9);
    assert_near(pavement.position.z, 5 * sqrt(0.75) + 0.15 * 0.5, 1e-9);
    assert_near(pavement.up.z, 0.5, 1e-9);
    const wbm_vec3 edge = wbm_alignment_sample(road, 40, 5.5).position,
                   beyond = wbm_alignment_sample(road, 40, 20).position;
    assert_near(wbm_distance(beyond, wbm_add(edge, (wbm_vec3){0, 0, 14.5})), 0, 1e-9);
}

static void on_a_grade_walls_are_plumb_and_the_axes_stay_square(void **state) {
    yard *made = *state;
    const wbm_road_point points[] = {{AT(0, 0, 0)}, {AT(40, 30, 0)}};
    const wbm_road_sample kerb =
        wbm_alignment_sample(yard_alignment(made, .profile = made->street, .points = points, 2), 25, 4);
    assert_near(wbm_distance(kerb.position, (wbm_vec3){20, 15.15, 4}), 0, 1e-5);
    assert_near(wbm_distance(kerb.up, (wbm_vec3){-0.6, 0.8, 0}), 0, 1e-9);
    const wbm_road_sample banked =
        wbm_alignment_sample(yard_alignment(made, .profile = made->street, .points = points, 2, .bank = 20), 25, 3);
    assert_near(wbm_distance(banked.position, wbm_along((wbm_vec3){20, 15, 0}, banked.right, 3)), 0, 1e-5);
    assert_near(wbm_distance(wbm_cross(banked.forward, banked.up), banked.right), 0, 1e-9);
}

static void a_bank_eases_between_points(void **state) {
    yard *made = *state;
    const wbm_alignment *road =
        yard_alignment(made, .profile = made->plain, .bank = 2,
                       .points = POINTS({AT(0, 0, 0)}, {AT(100, 0, 0), .bank = WBM_SOME(10)}, {AT(200, 0, 0)}));
    assert_near(bank_at(road, 0), 2, 1e-9);
    assert_near(bank_at(road, 50), 6, 1e-9);
    assert_near(bank_at(road, 99), 10, 0.01);
    assert_near(bank_at(road, 200), 2, 1e-9);
}

static void an_automatic_bank_lowers_the_inside_of_each_bend(void **state) {
    yard *made = *state;
    const wbm_alignment *road = yard_alignment(
        made, .profile = made->plain, .auto_bank = true, .curve = WBM_CURVE_ARCS, .radius = 120,
        .points = POINTS({AT(0, 0, 0)}, {AT(300, 0, 0)}, {AT(300, 0, 400), .radius = 40}, {AT(600, 0, 400)}));
    assert_near(bank_at(road, 50), 0, 1e-9);
    assert_near(bank_at(road, road->point_s[1]), 5, 1e-3);
    assert_true(bank_at(road, road->point_s[2]) < -5);
}

/* A lane and 2 m of level ground, which has nothing to end first, and so opens over the whole of a transition. */
static wbm_profile *with_margins(yard *made) {
    const wbm_surface_desc ground = {made->concrete, LIST(wbm_uh, {0, 0}, {2, 0})};
    return yard_both_sides(made, SECTIONS(made->lane, yard_section(made, (wbm_section_desc){.surfaces = &ground, 1})));
}

static void a_transition_ends_at_its_point(void **state) {
    yard *made = *state;
    wbm_profile *wide = with_margins(made);
    const wbm_alignment *road =
        yard_alignment(made, .profile = made->plain,
                       .points = POINTS({AT(0, 0, 0)}, {AT(100, 0, 0), {wide, WBM_SOME(40)}}, {AT(200, 0, 0)}));
    assert_near(right_width(road, 60), 3.5, 0);
    assert_near(right_width(road, 80), 4.5, 1e-9);
    assert_near(right_width(road, 100), 5.5, 0);
    assert_ptr_equal(wbm_alignment_sample(road, 99, 0).profile, made->plain);
    assert_ptr_equal(wbm_alignment_sample(road, 100, 0).profile, wide);
}

static void a_kerb_starts_only_once_there_is_room_for_it(void **state) {
    yard *made = *state;
    const wbm_alignment *road =
        yard_alignment(made, .profile = made->plain,
                       .points = POINTS({AT(0, 0, 0)}, {AT(100, 0, 0), {made->street, WBM_SOME(40)}}, {AT(200, 0, 0)}));
    for (int s = 60; s <= 100; s++) {
        if (right_width(road, s) < 5.5) assert_near(wbm_alignment_sample(road, s, 5.5).position.y, 0, 1e-9);
    }
    assert_near(right_width(road, 60), 3.5, 0);
    assert_near(wbm_alignment_sample(road, 100, 4).position.y, 0.15, 1e-9);
}

static void a_transition_with_no_room_is_shortened_and_reported(void **state) {
    yard *made = *state;
    const wbm_alignment *road = yard_alignment(
        made, .profile = made->plain,
        .points = POINTS({AT(0, 0, 0)}, {AT(10, 0, 0), {with_margins(made), WBM_SOME(40)}}, {AT(50, 0, 0)}));
    assert_near(right_width(road, 0), 3.5, 0);
    assert_near(right_width(road, 5), 4.5, 1e-9);
    assert_int_equal(count_problems(road, "no_room"), 1);
}

static void stretches_have_their_transitions_outside_and_later_ones_win(void **state) {
    yard *made = *state;
    const wbm_alignment *road = yard_alignment(
        made, .profile = made->plain, .points = POINTS({AT(0, 0, 0)}, {AT(400, 0, 0)}),
        .stretches = LIST(wbm_stretch_desc, {100, 300, {made->street, WBM_SOME(10)}, .bank = WBM_SOME(5)},
                          {180, 220, {made->fenced, WBM_SOME(20)}, .bridge = WBM_SOME(1)}, {500, 600, {made->fenced}}));
    const double widths[][2] = {{90, 3.5}, {100, 5.5}, {160, 5.5}, {180, 4},
                                {220, 4},  {240, 5.5}, {300, 5.5}, {310, 3.5}};
    for (size_t i = 0; i < WBM_COUNT_OF(widths); i++) assert_near(right_width(road, widths[i][0]), widths[i][1], 0);
    assert_near(bank_at(road, 90), 0, 1e-9);
    assert_near(bank_at(road, 100), 5, 1e-9);
    assert_near(bank_at(road, 305), 2.5, 1e-9);
    assert_int_equal(count_problems(road, "stretch_off_road"), 1);

    const wbm_corridor *corridor = yard_corridor(made, yard_whole(road));
    for (size_t i = 0; i < corridor->lengths.count; i++) {
        const wbm_patch *patch = yard_patch(made, corridor, i, NULL);
        assert_near(patch->bridge, patch->from >= 180 && patch->to <= 220 ? 1 : 6, 0);
    }
}

static const wbm_alignment *ring_with(yard *made, wbm_stretch_desc stretch) {
    return yard_alignment(made, .profile = made->plain, .closed = true, .stretches = &stretch, 1,
                          .points = POINTS({AT(50, 0, 0)}, {AT(0, 0, 50)}, {AT(-50, 0, 0)}, {AT(0, 0, -50)}));
}

static void transitions_and_stretches_run_across_the_seam(void **state) {
    yard *made = *state;
    const wbm_alignment *before = ring_with(made, (wbm_stretch_desc){10, 100, {with_margins(made), WBM_SOME(20)}});
    assert_near(right_width(before, -10), 3.5, 0);
    assert_near(right_width(before, 0), 4.5, 1e-9);
    assert_int_equal(count_problems(before, NULL), 0);
    const wbm_alignment *across =
        ring_with(made, (wbm_stretch_desc){300, 20, {made->fenced, WBM_SOME(10)}, .bank = WBM_SOME(4)});
    assert_near(right_width(across, 0), 4, 0);
    assert_near(bank_at(across, 0), 4, 1e-9);
    assert_near(right_width(across, 150), 3.5, 0);
    for (int i = 0; i < 2; i++) {
        const mesh_report report = yard_check(made, i ? across : before);
        assert_true(mesh_is_sound(&report, 1, 2));
        assert_int_equal(report.solids, i ? 2 : 0);
    }
}

static void a_road_continues_another_in_every_way(void **state) {
    yard *made = *state;
    const wbm_alignment *first =
        yard_alignment(made, .profile = made->fenced, .curve = WBM_CURVE_ARCS, .radius = 50, .bank = 6,
                       .points = POINTS({AT(0, 0, 0)}, {AT(75, 2, 0)}, {AT(75, 5, 50)}));
    const wbm_road_desc desc = {.profile = made->fenced, .points = POINTS({AT(20, 5, 140)}, {AT(-80, 0, 150)})};
    const wbm_alignment *second = yard_alignment_on(made, desc, first, NULL);
    const double length = first->path.length;
    assert_near(wbm_alignment_sample(second, 1e-4, 0).curvature, 1. / 50, 1e-5);
    assert_near(
        wbm_distance(wbm_alignment_sample(second, 1e-4, 3).position, wbm_alignment_sample(first, length, 3).position),
        0, 2e-4);
    assert_near(wbm_dot(wbm_alignment_sample(second, 1e-4, 0).forward, wbm_alignment_sample(first, length, 0).forward),
                1, 1e-9);

    wbm_corridor_desc corridors[2] = {yard_whole(first), yard_whole(second)};
    corridors[0].ends[1].beyond.is_free = corridors[1].ends[0].beyond.is_free = false;
    mesh_soup soup = {0};
    for (int i = 0; i < 2; i++) yard_pour(made, yard_corridor(made, corridors[i]), &soup);
    const mesh_report report = mesh_soup_check(&soup);
    assert_true(mesh_is_sound(&report, 1, 1));
    wbm_prop lamp;
    yard_props(made, yard_corridor(made, corridors[1]), &lamp, 1);
    assert_near(lamp.s + length, 110, 1e-6);
}

static void a_continuation_with_another_profile_starts_with_the_transition(void **state) {
    yard *made = *state;
    const wbm_alignment *first =
        yard_alignment(made, .profile = made->plain, .points = POINTS({AT(0, 0, 0)}, {AT(50, 0, 0)}));
    const wbm_alignment *second = yard_alignment_on(
        made, (wbm_road_desc){.profile = made->street, .points = POINTS({AT(150, 0, 0)})}, first, NULL);
    assert_near(second->path.length, 100, 1e-6);
    assert_near(right_width(second, 0), 3.5, 0);
    assert_near(right_width(second, 50), 5.5, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        yard_test(a_bank_turns_the_whole_profile_about_the_centreline),
        yard_test(on_a_grade_walls_are_plumb_and_the_axes_stay_square),
        yard_test(a_bank_eases_between_points),
        yard_test(an_automatic_bank_lowers_the_inside_of_each_bend),
        yard_test(a_transition_ends_at_its_point),
        yard_test(a_kerb_starts_only_once_there_is_room_for_it),
        yard_test(a_transition_with_no_room_is_shortened_and_reported),
        yard_test(stretches_have_their_transitions_outside_and_later_ones_win),
        yard_test(transitions_and_stretches_run_across_the_seam),
        yard_test(a_road_continues_another_in_every_way),
        yard_test(a_continuation_with_another_profile_starts_with_the_transition),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
