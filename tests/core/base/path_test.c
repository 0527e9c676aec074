/* Centrelines: their plan, their height and what is reported of them. */
#include "support/roads.h"

static wbm_path_point at(const wbm_alignment *road, double s) { return wbm_path_at(&road->path, s); }

static double greatest_curvature_jump(const wbm_alignment *road) {
    double jump = 0;
    for (size_t i = 1; i < road->path.count; i++) {
        const double s = road->path.segments[i].s;
        jump = fmax(jump, fabs(at(road, s - 1e-7).curvature - at(road, s + 1e-7).curvature));
    }
    return jump;
}

static void a_smooth_road_passes_through_its_points_with_no_jump_in_curvature(void **state) {
    yard *made = *state;
    const wbm_road_point points[] = {
        {AT(0, 0, 0)}, {AT(60, 3, 25)}, {AT(90, 1, -20)}, {AT(260, 9, 10)}, {AT(280, 9, 70)}};
    const wbm_alignment *road = yard_alignment(made, .profile = made->plain, .points = points, 5);
    for (size_t i = 0; i < 5; i++) {
        const wbm_position asked = points[i].position;
        assert_near(wbm_distance(at(road, road->point_s[i]).position, (wbm_vec3){asked.x, asked.y.value, asked.z}), 0,
                    1e-4);
    }
    assert_near(greatest_curvature_jump(road), 0, 1e-6);
    assert_int_equal(count_problems(road, NULL), 0);
}

static void s_is_the_distance_travelled_in_three_dimensions(void **state) {
    yard *made = *state;
    const wbm_alignment *road = yard_alignment(made, .profile = made->plain,
                                               .points = POINTS({AT(0, 0, 0)}, {AT(40, 30, 20)}, {AT(90, 0, -10)}));
    for (int step = 0; step + 1 < road->path.length * 10; step++)
        assert_near(wbm_distance(at(road, step * 0.1).position, at(road, step * 0.1 + 0.1).position), 0.1, 1e-4);
    const wbm_alignment *ramp =
        yard_alignment(made, .profile = made->plain, .points = POINTS({AT(0, 0, 0)}, {AT(30, 40, 0)}));
    assert_near(ramp->path.length, 50, 1e-5);
}

static void an_arc_is_as_exact_far_away_as_at_home(void **state) {
    yard *made = *state;
    for (int i = 0; i < 2; i++) {
        const double far = i * 1e7;
        const wbm_alignment *road =
            yard_alignment(made, .profile = made->fenced, .curve = WBM_CURVE_ARCS, .radius = 30,
                           .points = POINTS({AT(far, 0, far)}, {AT(far + 100, 0, far)}, {AT(far + 100, 0, far - 100)}));
        assert_near(road->path.length, 140 + 15 * WBM_PI, 1e-5);
        const wbm_path_point middle = at(road, road->path.length / 2);
        assert_near(wbm_distance(middle.position, (wbm_vec3){far + 70, 0, far - 30}), 30, 1e-6);
        assert_near(middle.curvature, -1. / 30, 1e-9);
        const mesh_report report = yard_check(made, road);
        assert_true(mesh_is_sound(&report, 1, 1));
    }
}

static void spirals_ease_an_arc_in_and_out(void **state) {
    yard *made = *state;
    const double radius = 40, spiral = 12;
    const wbm_alignment *road =
        yard_alignment(made, .profile = made->plain, .curve = WBM_CURVE_ARCS, .radius = radius, .spiral = spiral,
                       .points = POINTS({AT(0, 0, 0)}, {AT(100, 0, 0)}, {AT(100, 0, 100)}));
    /* The surveyor's series for how far a spiral shifts its arc inward and back. */
    const double shift = spiral * spiral / (24 * radius),
                 back = spiral / 2 - spiral * spiral * spiral / (240 * radius * radius);
    const double straight = 100 - (radius + shift + back);
    assert_near(road->path.length, 2 * straight + spiral + radius * WBM_PI / 2, 1e-3);
    assert_near(at(road, straight + spiral / 4).curvature, 0.25 / radius, 1e-5);
    assert_near(greatest_curvature_jump(road), 0, 1e-6);
}

static void a_closed_road_through_points_of_a_circle_is_that_circle(void **state) {
    yard *made = *state;
    const wbm_alignment *road = yard_alignment(made, .profile = made->fenced, .closed = true,
                                               .points = POINTS({AT(50, 0, 0)}, {AT(0, 0, 50)}, {AT(-30, 0, 40)},
                                                                {AT(-50, 0, 0)}, {AT(0, 0, -50)}, {AT(50, 0, 0)}));
    assert_near(road->path.length, 100 * WBM_PI, 1e-3);
    assert_near(at(road, 1).curvature, 1. / 50, 1e-6);
    assert_near(wbm_alignment_wrap(road, -1), road->path.length - 1, 1e-9);
    const mesh_report report = yard_check(made, road);
    assert_true(mesh_is_sound(&report, 1, 2));
}

static void heading_and_grade_pin_the_tangent(void **state) {
    yard *made = *state;
    for (wbm_road_curve curve = WBM_CURVE_SMOOTH; curve <= WBM_CURVE_ARCS; curve++) {
        const wbm_alignment *road =
            yard_alignment(made, .profile = made->plain, .curve = curve,
                           .points = POINTS({AT(0, 0, 0), .heading = WBM_SOME(90), .grade = WBM_SOME(5)},
                                            {AT(100, 0, 0), .heading = WBM_SOME(-90)}));
        assert_near(at(road, 0).direction.z, -1, 1e-9);
        assert_near(at(road, 0).grade, 0.05, 1e-9);
        assert_near(at(road, road->path.length).direction.z, 1, 1e-9);
    }
}

#define HEADING(degrees) .heading = WBM_SOME(degrees)

/* The furthest that a road strays from the line between two of its points. */
static double bow_between(const wbm_alignment *road, double from, double to) {
    const wbm_xz start = wbm_xz_of(at(road, from).position);
    const wbm_xz along = wbm_xz_unit(wbm_xz_sub(wbm_xz_of(at(road, to).position), start));
    double bow = 0;
    for (int i = 0; i <= 400; i++) {
        const wbm_xz place = wbm_xz_of(at(road, wbm_lerp(from, to, i / 400.0)).position);
        bow = fmax(bow, fabs(wbm_xz_cross(along, wbm_xz_sub(place, start))));
    }
    return bow;
}

static void expect_straight(const wbm_alignment *road, double from, double to, double tolerance) {
    assert_near(bow_between(road, from, to), 0, tolerance);
    assert_near(greatest_curvature_jump(road), 0, 1e-6);
    assert_int_equal(count_problems(road, NULL), 0);
}

static void points_that_head_along_their_line_have_a_straight_between_them(void **state) {
    yard *made = *state;
    for (wbm_road_curve curve = WBM_CURVE_SMOOTH; curve <= WBM_CURVE_ARCS; curve++) {
        /* Three in a row, and between two of them one that only gives a height. */
        const wbm_alignment *road = yard_alignment(made, .profile = made->plain, .curve = curve,
                                                   .points = POINTS({AT(-200, 0, 40)}, {AT(-110, 0, 0), HEADING(0)},
                                                                    {AT(0, 0, 0), HEADING(360)}, {AT(40, 1, 0)},
                                                                    {AT(110, 0, 0), HEADING(0)}, {AT(200, 0, -60)}));
        expect_straight(road, road->point_s[1], road->point_s[4], 1e-6);
    }
    const wbm_alignment *ends =
        yard_alignment(made, .profile = made->plain,
                       .points = POINTS({AT(0, 0, 0), HEADING(0)}, {AT(200, 0, 0), HEADING(0)},
                                        {AT(260, 0, 60), HEADING(-90)}, {AT(260, 0, 300), HEADING(270)}));
    expect_straight(ends, 0, ends->point_s[1], 1e-6);
    expect_straight(ends, ends->point_s[2], ends->path.length, 1e-6);
}

static void a_closed_road_has_straights_across_its_seam_too(void **state) {
    yard *made = *state;
    const wbm_alignment *oval = yard_alignment(
        made, .profile = made->plain, .closed = true,
        .points = POINTS({AT(100, 0, 0), HEADING(0)}, {AT(150, 0, 50)}, {AT(100, 0, 100), HEADING(180)},
                         {AT(-100, 0, 100), HEADING(-180)}, {AT(-150, 0, 50)}, {AT(-100, 0, 0), HEADING(0)}));
    expect_straight(oval, oval->point_s[2], oval->point_s[3], 1e-6);
    expect_straight(oval, oval->point_s[5], oval->path.length - 1e-3, 1e-6);
    assert_near(at(oval, 0).curvature, 0, 1e-9);
}

static void a_heading_that_is_rounded_still_makes_a_straight(void **state) {
    yard *made = *state;
    /* The line's own is 26.565 degrees. An S that starts 0.035 degrees off strays by a fifth of that over its length.
     */
    const wbm_alignment *road = yard_alignment(made, .profile = made->plain,
                                               .points = POINTS({AT(-80, 0, -20)}, {AT(0, 0, 0), HEADING(26.6)},
                                                                {AT(200, 0, -100), HEADING(26.6)}, {AT(280, 0, -80)}));
    expect_straight(road, road->point_s[1], road->point_s[2], 0.2 * 224 * wbm_radians(0.035));
}

static void a_road_that_continues_a_bend_is_soon_on_its_straight(void **state) {
    yard *made = *state;
    const wbm_alignment *bend = yard_alignment(
        made, .profile = made->plain, .points = POINTS({AT(-50, 0, 50), HEADING(90)}, {AT(0, 0, 0), HEADING(0)}));
    for (wbm_road_curve curve = WBM_CURVE_SMOOTH; curve <= WBM_CURVE_ARCS; curve++) {
        const wbm_road_desc desc = {
            .profile = made->plain, .curve = curve, .points = POINTS({AT(200, 0, 0), HEADING(0)})};
        const wbm_alignment *road = yard_alignment_on(made, desc, bend, NULL);
        assert_near(at(road, 0).curvature, 1.0 / 50, 1e-6);
        expect_straight(road, 0, road->path.length, 0.01);
    }
}

static void close_points_on_a_wide_arc_are_no_straights(void **state) {
    yard *made = *state;
    enum { COUNT = 9 };
    const double radius = 5000, step = 0.04;
    wbm_road_point points[COUNT];
    for (int i = 0; i < COUNT; i++) {
        const wbm_sincos way = wbm_sincos_of_degrees(step * i);
        points[i] = (wbm_road_point){AT(radius * way.sin, 0, radius * (1 - way.cos)), HEADING(-step * i)};
    }
    const wbm_alignment *road = yard_alignment(made, .profile = made->plain, .points = points, COUNT);
    for (int i = 0; i < COUNT; i++) assert_near(at(road, road->point_s[i]).curvature, 1 / radius, 1e-7);
}

static void a_doubled_point_changes_nothing_and_a_jog_is_left_out(void **state) {
    yard *made = *state;
    const wbm_alignment *doubled =
        yard_alignment(made, .profile = made->street,
                       .points = POINTS({AT(0, 0, 0)}, {AT(50, 0, 0)}, {AT(50, 0, 0)}, {AT(100, 0, 0)}));
    assert_near(doubled->path.length, 100, 1e-6);
    assert_near(doubled->point_s[2], 50, 1e-6);
    assert_int_equal(count_problems(doubled, NULL), 0);
    const wbm_alignment *jog =
        yard_alignment(made, .profile = made->street,
                       .points = POINTS({AT(0, 0, 0)}, {AT(50, 0, 0)}, {AT(50, 0, 0.2)}, {AT(100, 0, 0)}));
    assert_near(jog->path.length, 100, 1e-6);
    assert_int_equal(count_problems(jog, NULL), 1);
    assert_int_equal(count_problems(jog, "crowded_point"), 1);
    const wbm_alignment *hook = yard_alignment(made, .profile = made->street,
                                               .points = POINTS({AT(0, 0, 0)}, {AT(100, 0, 0)}, {AT(100, 0, 0.2)}));
    assert_near(at(hook, hook->path.length).position.z, 0.2, 0);
}

static void a_road_that_is_all_jog_is_still_a_road(void **state) {
    yard *made = *state;
    const wbm_alignment *road =
        yard_alignment(made, .profile = made->street, .points = POINTS({AT(0, 0, 0)}, {AT(0.8, 0, 0)}, {AT(0, 0, 0)}));
    assert_near(at(road, road->point_s[1]).position.x, 0.8, 1e-5);
}

static void a_short_leg_between_long_ones_is_followed_where_it_turns_gently(void **state) {
    yard *made = *state;
    const wbm_alignment *road =
        yard_alignment(made, .profile = made->street,
                       .points = POINTS({AT(0, 0, 0)}, {AT(500, 0, 0)}, {AT(500.4, 0, 0.1)}, {AT(900, 0, 150)}));
    assert_near(at(road, road->point_s[2]).position.x, 500.4, 1e-4);
    assert_near(at(road, 250).position.z, 0, 1e-6);
    assert_int_equal(count_problems(road, NULL), 0);
}

static void turning_straight_back_is_reported(void **state) {
    yard *made = *state;
    for (wbm_road_curve curve = WBM_CURVE_SMOOTH; curve <= WBM_CURVE_ARCS; curve++) {
        const wbm_alignment *road = yard_alignment(made, .profile = made->street, .curve = curve,
                                                   .points = POINTS({AT(0, 0, 0)}, {AT(100, 0, 0)}, {AT(20, 0, 0)}));
        assert_int_equal(count_problems(road, "tight_bend"), 1);
    }
}

static void dense_points_on_a_gentle_curve_are_all_kept(void **state) {
    yard *made = *state;
    wbm_road_point points[200];
    for (int i = 0; i < 200; i++) points[i] = (wbm_road_point){AT(20 * sin(i * 0.01), 0, 20 * cos(i * 0.01))};
    const wbm_alignment *road = yard_alignment(made, .profile = made->street, .points = points, 200);
    assert_near(road->path.length, 20 * 1.99, 1e-3);
    assert_int_equal(count_problems(road, NULL), 0);
}

static void radii_that_do_not_fit_are_changed_and_reported(void **state) {
    yard *made = *state;
    const wbm_road_point corner[] = {{AT(0, 0, 0)}, {AT(40, 0, 0)}, {AT(40, 0, 60)}};
    const wbm_alignment *wide =
        yard_alignment(made, .profile = made->street, .points = corner, 3, .curve = WBM_CURVE_ARCS, .radius = 90);
    assert_near(at(wide, 10).curvature, 1. / 40, 1e-9);
    assert_int_equal(count_problems(wide, "radius_too_large"), 1);
    const wbm_alignment *tight =
        yard_alignment(made, .profile = made->street, .points = corner, 3, .curve = WBM_CURVE_ARCS, .radius = 2);
    assert_true(at(tight, tight->point_s[1]).curvature < 1 / 5.5);
    assert_int_equal(count_problems(tight, "tight_bend"), 1);
}

static void a_bend_tighter_than_the_road_narrows_its_inner_side_only(void **state) {
    yard *made = *state;
    const wbm_alignment *road = yard_alignment(
        made, .profile = made->fenced,
        .points = POINTS({AT(-30, 0, -3)}, {AT(0, 0, -3)}, {AT(3, 0, 0)}, {AT(0, 0, 3)}, {AT(-30, 0, 9)}));
    const wbm_road_sample apex = wbm_alignment_sample(road, road->point_s[2], 0);
    assert_true(apex.right_width * apex.curvature < 1);
    assert_near(apex.left_width, 4, 0);
    assert_true(count_problems(road, "tight_bend") > 0);
    const mesh_report report = yard_check(made, road);
    assert_true(mesh_is_sound(&report, 1, 1));
}

static void the_legs_of_a_tight_u_turn_keep_apart_all_the_way(void **state) {
    yard *made = *state;
    const wbm_alignment *road =
        yard_alignment(made, .profile = made->street, .curve = WBM_CURVE_ARCS,
                       .points = POINTS({AT(0, 0, 0)}, {AT(300, 0, 0)}, {AT(300, 0, 8)}, {AT(0, 0, 8)}));
    for (int s = 0; s < 600; s += 7) assert_near(wbm_alignment_sample(road, s, 0).right_width, 3.85, 0.1);
    const mesh_report report = yard_check(made, road);
    assert_true(mesh_is_sound(&report, 1, 1));
}

static void a_ring_tighter_than_the_road_is_narrowed_all_round_and_reported(void **state) {
    yard *made = *state;
    const wbm_alignment *ring =
        yard_alignment(made, .profile = made->street, .closed = true,
                       .points = POINTS({AT(3, 0, 0)}, {AT(0, 0, 3)}, {AT(-3, 0, 0)}, {AT(0, 0, -3)}));
    for (int s = 0; s < 19; s++) assert_near(wbm_alignment_sample(ring, s, 0).right_width, 3 * WBM_BEND_FILL, 1e-3);
    assert_int_equal(count_problems(ring, "tight_bend"), 1);
    const mesh_report report = yard_check(made, ring);
    assert_true(mesh_is_sound(&report, 1, 2));
}

/* A cliff of 20 m at x = 300. */
static wbm_status survey_cliff(void *user, const wbm_xz *places, size_t count, double *heights, double *floors,
                               uint64_t *local_key, wbm_error *error) {
    (void)local_key;
    (void)user;
    (void)error;
    for (size_t i = 0; i < count; i++) {
        heights[i] = places[i].x < 300 ? 0 : 20;
        floors[i] = -INFINITY;
    }
    return WBM_OK;
}

static const wbm_terrain_sampler cliff = {survey_cliff, NULL, 1};

static void a_road_follows_the_terrain_within_its_grade(void **state) {
    yard *made = *state;
    const wbm_road_desc desc = {
        .profile = made->plain, .points = POINTS({{0, 0}}, {{600, 0}}), .max_grade = WBM_SOME(8)};
    const wbm_alignment *road = yard_alignment_on(made, desc, NULL, &cliff);
    assert_near(at(road, 20).position.y, 0, 0.01);
    assert_near(at(road, 580).position.y, 20, 0.01);
    assert_near(at(road, road->path.length / 2).position.y, 10, 0.5);
    for (int s = 0; s < 600; s++) assert_true(fabs(at(road, s).grade) <= 0.08);
}

static void a_point_can_be_pinned_above_the_terrain(void **state) {
    yard *made = *state;
    const wbm_road_desc desc = {.profile = made->plain,
                                .points = POINTS({{310, 0}}, {{450, 0}, .above = WBM_SOME(6)}, {{600, 0}})};
    const wbm_alignment *road = yard_alignment_on(made, desc, NULL, &cliff),
                        *bare = yard_alignment_on(made, desc, NULL, NULL);
    assert_near(at(road, road->point_s[1]).position.y, 26, 1e-5);
    assert_near(at(road, 0).position.y, 20, 0.1);
    assert_near(at(bare, bare->point_s[1]).position.y, 6, 1e-5);
}

static void pins_that_need_more_than_the_grade_are_kept_and_reported(void **state) {
    yard *made = *state;
    const wbm_alignment *road = yard_alignment(made, .profile = made->plain, .max_grade = WBM_SOME(5),
                                               .points = POINTS({AT(0, 0, 0)}, {AT(100, 20, 0)}));
    assert_near(at(road, 50).grade, 0.2, 1e-9);
    assert_int_equal(count_problems(road, "steep_grade"), 1);
}

static void bad_points_are_errors_that_name_them(void **state) {
    yard *made = *state;
    const struct {
        wbm_road_point second;
        wbm_status status;
        const char *words;
    } cases[] = {
        {{AT(0, 5, 0.01)}, WBM_ERROR_INVALID, "points[2]: a road needs two distinct points"},
        {{AT(NAN, 0, 0)}, WBM_ERROR_INVALID, "points[2]"},
        {{AT(9, 0, 0), .above = WBM_SOME(1)}, WBM_ERROR_INVALID, "points[2].above"},
        {{AT(9, 0, 0), .radius = -1}, WBM_ERROR_INVALID, "points[2].radius"},
        {{AT(6e6, 0, 0)}, WBM_ERROR_LIMIT, "past the limit"},
    };
    for (size_t i = 0; i < WBM_COUNT_OF(cases); i++) {
        const wbm_road_desc desc = {.profile = made->plain, .points = POINTS({AT(0, 0, 0)}, cases[i].second)};
        assert_fails(
            wbm_spec_create(wbm_context_allocator(made->test.context), &desc, NULL, &(wbm_road_spec *){0}, &error),
            cases[i].status, cases[i].words);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        yard_test(a_smooth_road_passes_through_its_points_with_no_jump_in_curvature),
        yard_test(s_is_the_distance_travelled_in_three_dimensions),
        yard_test(an_arc_is_as_exact_far_away_as_at_home),
        yard_test(spirals_ease_an_arc_in_and_out),
        yard_test(a_closed_road_through_points_of_a_circle_is_that_circle),
        yard_test(heading_and_grade_pin_the_tangent),
        yard_test(points_that_head_along_their_line_have_a_straight_between_them),
        yard_test(a_closed_road_has_straights_across_its_seam_too),
        yard_test(a_heading_that_is_rounded_still_makes_a_straight),
        yard_test(a_road_that_continues_a_bend_is_soon_on_its_straight),
        yard_test(close_points_on_a_wide_arc_are_no_straights),
        yard_test(a_doubled_point_changes_nothing_and_a_jog_is_left_out),
        yard_test(a_road_that_is_all_jog_is_still_a_road),
        yard_test(a_short_leg_between_long_ones_is_followed_where_it_turns_gently),
        yard_test(turning_straight_back_is_reported),
        yard_test(dense_points_on_a_gentle_curve_are_all_kept),
        yard_test(radii_that_do_not_fit_are_changed_and_reported),
        yard_test(a_bend_tighter_than_the_road_narrows_its_inner_side_only),
        yard_test(the_legs_of_a_tight_u_turn_keep_apart_all_the_way),
        yard_test(a_ring_tighter_than_the_road_is_narrowed_all_round_and_reported),
        yard_test(a_road_follows_the_terrain_within_its_grade),
        yard_test(a_point_can_be_pinned_above_the_terrain),
        yard_test(pins_that_need_more_than_the_grade_are_kept_and_reported),
        yard_test(bad_points_are_errors_that_name_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
