/* Where roads join, and what is built there. Expected values come from the geometry of the test's own roads. */
#include "support/networks.h"

#define WEST_TO_EAST POINTS({AT(-80, 0, 0)}, {AT(80, 0, 0)})
#define NORTH_TO_SOUTH POINTS({AT(0, 0, -80)}, {AT(0, 0, 80)})

static wbm_hit probe(wbm_world *world, double x, double z) {
    wbm_hit hit;
    assert_ok(wbm_snapshot_probe(world_now(world), (wbm_position){x, z}, &hit, &error));
    return hit;
}

/* The distance to the first thing in a level line, or infinity. */
static double look(wbm_world *world, wbm_vec3 from, wbm_xz direction) {
    wbm_hit hit;
    assert_ok(wbm_snapshot_raycast(world_now(world), from, wbm_xz_at(direction, 0), 50, &hit, &error));
    return hit.found ? hit.distance : INFINITY;
}

static size_t count_junctions(wbm_world *world) { return wbm_snapshot_stats(world_now(world)).junctions; }

static wbm_junction_info junction_at(wbm_world *world, double x, double z) {
    wbm_junction_info info = {0};
    assert_ok(wbm_snapshot_junction(world_now(world), probe(world, x, z).junction, &info, &error));
    return info;
}

/* Checks a world's ground, and destroys the world. */
static void expect_ground(wbm_world *world, size_t pieces, size_t rims) {
    const mesh_report report = world_check(world);
    assert_true(mesh_is_sound(&report, pieces, rims));
    assert_near(world_rim_length(world), report.ground.rim_length, 1e-6);
    assert_int_equal(world_problems(world, "capped_arm") + world_problems(world, "no_junction"), 0);
    wbm_world_destroy(world);
}

static void a_crossing_is_both_roads_and_four_rounded_corners(void **state) {
    yard *made = *state;
    const double radii[] = {6, 2, 15};
    for (size_t i = 0; i < WBM_COUNT_OF(radii); i++) {
        wbm_world *world = world_open(made);
        add_road(world, .profile = made->plain, .points = WEST_TO_EAST);
        add_road(world, .profile = made->plain, .points = NORTH_TO_SOUTH);
        if (i) assert_ok(wbm_world_set_junction(world, &(wbm_junction_desc){{9, 9}, WBM_SOME(radii[i])}, &error));
        /* Chords lie up to 2.5 cm off their arcs. */
        const double corners = (4 - WBM_PI) * radii[i] * radii[i], slack = 0.025 * 2 * WBM_PI * radii[i];
        assert_near(world_check(world).ground.area, 2 * 160 * 7 - 7 * 7 + corners, slack);
        const wbm_junction_info junction = junction_at(world, 0, 0);
        assert_int_equal(junction.arm_count, 4);
        assert_true(junction.arms[0].s < 80 && !junction.arms[0].leaves_forward && junction.arms[2].leaves_forward);
        expect_ground(world, 1, 1);
    }
}

static size_t junctions_with(yard *made, wbm_road_desc other) {
    wbm_world *world = world_open(made);
    add_road(world, .profile = made->street, .points = WEST_TO_EAST);
    other.profile = made->street;
    world_add(world, other);
    const size_t count = count_junctions(world);
    if (count) expect_ground(world, 1, 1);
    if (!count) wbm_world_destroy(world);
    return count;
}

#define JUNCTIONS_WITH(...) junctions_with(*state, (wbm_road_desc){__VA_ARGS__})

static void roads_join_only_on_one_level_and_at_one_height(void **state) {
    assert_int_equal(JUNCTIONS_WITH(.points = NORTH_TO_SOUTH, .level = 1), 0);
    assert_int_equal(JUNCTIONS_WITH(.points = NORTH_TO_SOUTH, .no_junctions = true), 0);
    assert_int_equal(JUNCTIONS_WITH(.points = POINTS({AT(0, 2.45, -80)}, {AT(0, 2.45, 80)})), 1);
    assert_int_equal(JUNCTIONS_WITH(.points = POINTS({AT(0, 2.55, -80)}, {AT(0, 2.55, 80)})), 0);
    /* The pavement ends 5.5 m out. */
    assert_int_equal(JUNCTIONS_WITH(.points = POINTS({AT(0, 0, 5.4)}, {AT(0, 0, 80)})), 1);
    assert_int_equal(JUNCTIONS_WITH(.points = POINTS({AT(0, 0, 6.1)}, {AT(0, 0, 80)})), 0);
    assert_int_equal(JUNCTIONS_WITH(.points = POINTS({AT(0, 0, -3)}, {AT(30, 0, 80)})), 1);
}

static void two_ends_make_a_joint_at_any_angle_and_either_way_round(void **state) {
    yard *made = *state;
    for (int i = 0; i < 4 * 12; i++) {
        const wbm_sincos way = wbm_sincos_of_degrees(15 * (i >> 2));
        const wbm_road_point west = {AT(-90, 0, 0)}, joint = {AT(0, 0, 0)};
        const wbm_road_point near = {AT(0.3, 0.1, 0.2)}, far = {AT(150 * way.cos, 4, 150 * way.sin)};
        wbm_world *world = world_open(made);
        add_road(world, .profile = made->street, .points = POINTS(i & 1 ? west : joint, i & 1 ? joint : west));
        add_road(world, .profile = made->fenced, .points = POINTS(i & 2 ? near : far, i & 2 ? far : near));
        assert_int_equal(count_junctions(world), 0);
        assert_true(probe(world, -0.5, 0.5).found && !probe(world, -0.5, 0.5).junction.id);
        expect_ground(world, 1, 1);
    }
}

static void kerbs_and_fences_run_round_corners(void **state) {
    yard *made = *state;
    for (int is_fenced = 0; is_fenced < 2; is_fenced++) {
        wbm_world *world = world_open(made);
        add_road(world, .profile = is_fenced ? made->fenced : made->street, .points = WEST_TO_EAST);
        add_road(world, .profile = is_fenced ? made->fenced : made->street, .points = NORTH_TO_SOUTH);
        /* The kerb is a circle of 6 m about {9.5, 9.5}, and the fence's face stands 0.125 m behind it at half height.
         */
        const double kerb = 9.5 * sqrt(2) - 6;
        assert_near(look(world, (wbm_vec3){0, is_fenced ? 0.5 : 0.1, 0}, (wbm_xz){1, 1}), kerb + 0.125 * is_fenced,
                    0.04);
        assert_true(isinf(look(world, (wbm_vec3){-25, 0.1, 3.4}, (wbm_xz){1, 0})));
        expect_ground(world, 1, 1);
    }
}

static void junctions_merge_only_where_they_leave_no_road_between_them(void **state) {
    yard *made = *state;
    for (int is_close = 0; is_close < 2; is_close++) {
        const double apart = is_close ? 9 : 25;
        wbm_world *world = world_open(made);
        add_road(world, .profile = made->street, .points = WEST_TO_EAST);
        add_road(world, .profile = made->street, .points = POINTS({AT(0, 0, 0)}, {AT(0, 0, 80)}));
        add_road(world, .profile = made->fenced, .points = POINTS({AT(apart, 0, 0)}, {AT(apart, 0, -80)}));
        assert_int_equal(count_junctions(world), is_close ? 1 : 2);
        assert_int_equal(junction_at(world, 0, 0).arm_count, is_close ? 4 : 3);
        expect_ground(world, 1, 1);
    }
}

static void a_road_that_crosses_itself_has_a_junction(void **state) {
    yard *made = *state;
    wbm_world *world = world_open(made);
    add_road(world, .profile = made->fenced, .curve = WBM_CURVE_ARCS, .radius = 20,
             .points = POINTS({AT(-80, 0, 0)}, {AT(60, 0, 0)}, {AT(60, 0, 60)}, {AT(0, 1, 60)}, {AT(0, 1, -80)}));
    assert_int_equal(junction_at(world, 0, 0).arm_count, 4);
    expect_ground(world, 1, 2);
}

static void a_roundabout_of_any_size_keeps_its_island(void **state) {
    yard *made = *state;
    for (int radius = 8; radius <= 32; radius *= 2) {
        wbm_world *world = world_open(made);
        wbm_road_point ring[8];
        for (int i = 0; i < 8; i++) {
            const wbm_sincos way = wbm_sincos_of_degrees(45 * i);
            ring[i] = (wbm_road_point){AT(radius * way.cos, 0, radius * way.sin)};
            if (i % 2 == 0)
                add_road(world, .profile = made->street,
                         .points = POINTS(ring[i], {AT(99 * way.cos, 0, 99 * way.sin)}));
        }
        add_road(world, .profile = made->street, .closed = true, .points = ring, .point_count = 8);
        assert_near(look(world, (wbm_vec3){radius, 0.1, 0}, (wbm_xz){-1, 0}), 3.5, 0.05);
        assert_false(probe(world, 0, 0).found);
        expect_ground(world, 1, 2);
    }
}

static wbm_profile *motorway_of(yard *made) {
    return yard_profile(made, (wbm_profile_desc){.left = SECTIONS(made->lane, made->lane),
                                                 .right = SECTIONS(made->lane, made->lane),
                                                 .center = made->fence});
}

static void a_merge_opens_one_side_and_a_side_road_opens_the_median(void **state) {
    yard *made = *state;
    wbm_world *world = world_open(made);
    const wbm_road motorway =
        add_road(world, .profile = motorway_of(made), .points = POINTS({AT(-300, 0, 0)}, {AT(300, 0, 0)}));
    add_road(world, .profile = made->plain, .points = POINTS({AT(-200, 2, 40)}, {AT(0, 0, 5.5)}));
    add_road(world, .profile = made->plain, .points = POINTS({AT(200, 0, 80)}, {AT(200, 0, 0)}));
    assert_int_equal(junction_at(world, -10, 6).arm_count, 3);
    for (int x = -100; x <= 50; x++) {
        const wbm_hit far = probe(world, x, -4.5);
        assert_true(far.road.id == motorway.id && !far.junction.id && far.lane);
        assert_near(far.s, x + 300, 0.01);
        assert_near(far.position.y, 0, 0.001);
        assert_near(look(world, (wbm_vec3){x, 0.5, -3}, (wbm_xz){0, 1}), 3 - 0.125, 0.01);
    }
    assert_true(isinf(look(world, (wbm_vec3){200, 0.5, -3}, (wbm_xz){0, 1})));
    expect_ground(world, 1, 1);
}

static void a_sharp_fork_has_a_nose_where_its_pavements_have_room(void **state) {
    yard *made = *state;
    wbm_world *world = world_open(made);
    const wbm_sincos way = wbm_sincos_of_degrees(1.5);
    for (int side = -1; side <= 1; side++)
        add_road(world, .profile = made->street,
                 .points = POINTS({AT(0, 0, 0)}, {AT(side ? 400 * way.cos : -99, 0, side * 400 * way.sin)}));
    /* Their outer edges part where each is 5.5 m from the middle. */
    const double parting = 5.5 / way.sin;
    assert_near(probe(world, parting - 5, 0).position.y, 0, 0.001);
    assert_true(look(world, (wbm_vec3){parting - 5, 0.1, 0}, (wbm_xz){1, 0}) < 30);
    expect_ground(world, 1, 1);
}

/* The greatest change of grade from one 2 m of a road's right lane to the next. */
static double worst_bump(wbm_world *world, wbm_road road) {
    double heights[81], worst = 0;
    for (int i = 0; i <= 80; i++) {
        wbm_road_sample sample;
        assert_ok(wbm_snapshot_road_at(world_now(world), road, 0.1 + 1.99 * i, 1.75, &sample, &error));
        heights[i] = probe(world, sample.position.x, sample.position.z).position.y;
        assert_near(sample.position.y, heights[i], 0.03);
        if (i >= 2) worst = wbm_max(worst, fabs(heights[i] - 2 * heights[i - 1] + heights[i - 2]) / 2);
    }
    return worst;
}

static void roads_of_other_heights_grades_and_banks_are_fitted_smoothly(void **state) {
    yard *made = *state;
    for (int i = 0; i < 8; i++) {
        const double gap = i & 1 ? 1.5 : 0, rise = i & 2 ? 7 : 0, bank = i & 4 ? 6 : 0;
        wbm_world *world = world_open(made);
        const wbm_road a = add_road(world, .profile = made->plain, .bank = bank,
                                    .points = POINTS({AT(-80, -rise, 0)}, {AT(80, rise, 0)}));
        const wbm_road b = add_road(world, .profile = made->plain,
                                    .points = POINTS({AT(0, gap - rise, -80)}, {AT(0, gap + rise, 80)}));
        /* A vertical curve of 50 m radius. */
        assert_true(worst_bump(world, a) < 2.0 / 50 && worst_bump(world, b) < 2.0 / 50);
        assert_near(probe(world, 0, 79.99).position.y, gap + rise, 0.01);
        expect_ground(world, 1, 1);
    }
}

static void cross_a_step(yard *made, wbm_section *median) {
    wbm_section *raised = yard_section(
        made, (wbm_section_desc){
                  .surfaces = LIST(wbm_surface_desc, {made->asphalt, LIST(wbm_uh, {0, 0}, {0.5, 0.6}, {4, 0.6})}),
                  .lanes = LIST(wbm_lane_desc, {0.5, 4})});
    wbm_world *world = world_open(made);
    add_road(world,
             .profile = yard_profile(made, (wbm_profile_desc){.left = SECTIONS(made->lane),
                                                              .right = SECTIONS(made->lane, raised),
                                                              .center = median}),
             .points = WEST_TO_EAST);
    add_road(world, .profile = made->plain, .points = NORTH_TO_SOUTH);
    /* It rises by 0.6 m over at least 7.5 m, which is 4 cm in each half metre. */
    for (int i = -20; i < 20; i++)
        assert_near(probe(world, 0.5, 0.5 * i).position.y, probe(world, 0.5, 0.5 * i + 0.5).position.y, 0.05);
    assert_near(probe(world, 40, 5).position.y - probe(world, 40, 3).position.y, 0.6, 0.05);
    expect_ground(world, 1, 1);
}

static void a_step_between_lanes_is_evened_out_for_those_who_cross(void **state) {
    yard *made = *state;
    cross_a_step(made, NULL);
    cross_a_step(made, made->fence);
}

static void count_on_the_lanes(void *user, const wbm_prop *prop) {
    *(int *)user += fabs(prop->transform.position.x) < 5.5;
}

static int lamps_in_the_way(wbm_world *world, wbm_road road) {
    int count = 0;
    assert_ok(wbm_snapshot_visit_props(world_now(world), road, count_on_the_lanes, &count, &error));
    return count;
}

static void lamps_keep_off_other_roads_for_as_long_as_those_are_there(void **state) {
    yard *made = *state;
    wbm_world *world = world_open(made);
    /* A pair of lamps stands at s = 90. */
    const wbm_road lit = add_road(world, .profile = made->fenced, .points = POINTS({AT(-90, 0, 0)}, {AT(80, 0, 0)}));
    assert_int_equal(lamps_in_the_way(world, lit), 2);
    for (int level = 0; level < 2; level++) {
        const wbm_road other = add_road(world, .profile = made->street, .points = NORTH_TO_SOUTH, .level = level);
        assert_int_equal(lamps_in_the_way(world, lit), 0);
        assert_ok(wbm_world_remove_road(world, other, &error));
        assert_int_equal(lamps_in_the_way(world, lit), 2);
    }
    add_road(world, .profile = made->street, .points = POINTS({AT(0, -8, -80)}, {AT(0, -8, 80)}));
    assert_int_equal(lamps_in_the_way(world, lit), 2);
    wbm_world_destroy(world);
}

static void settings_go_to_the_nearest_junction_there_is(void **state) {
    yard *made = *state;
    wbm_world *world = world_open(made);
    assert_ok(wbm_world_set_junction(world, &(wbm_junction_desc){{50, 0}, WBM_SOME(12), true}, &error));
    add_road(world, .profile = made->plain, .points = WEST_TO_EAST);
    assert_int_equal(world_problems(world, "unused_settings"), 1);
    add_road(world, .profile = made->plain, .points = NORTH_TO_SOUTH);
    assert_true(probe(world, -6.5, 6.5).found);
    assert_true(world_check(world).triangles[WBM_MESH_MARKING] >= (size_t)4 * 7 * 2);
    add_road(world, .profile = made->plain, .points = POINTS({AT(50, 0, -80)}, {AT(50, 0, 80)}));
    assert_true(!probe(world, -6.5, 6.5).found && probe(world, 56.5, 6.5).found);
    expect_ground(world, 1, 1);
}

static void a_road_that_never_leaves_another_is_capped_and_reported(void **state) {
    yard *made = *state;
    wbm_world *world = world_open(made);
    add_road(world, .profile = made->plain, .points = POINTS({AT(-99, 0, 2)}, {AT(2500, 0, 2)}));
    add_road(world, .profile = made->plain, .curve = WBM_CURVE_ARCS,
             .points = POINTS({AT(0, 0, 2.1)}, {AT(2000, 0, 2.1)}, {AT(2000, 0, 99)}));
    assert_true(world_problems(world, "capped_arm") >= 1);
    const mesh_report report = world_check(world);
    assert_near(world_rim_length(world), report.ground.rim_length, 1e-6);
    assert_int_equal(report.faults[MESH_TANGLED] + report.faults[MESH_FOLD], 0);
    wbm_world_destroy(world);
}

static void roads_that_lie_on_one_another_are_reported(void **state) {
    yard *made = *state;
    const double offsets[] = {0, 9, 11.2};
    for (size_t i = 0; i < WBM_COUNT_OF(offsets); i++) {
        wbm_world *world = world_open(made);
        add_road(world, .profile = made->street, .points = WEST_TO_EAST);
        add_road(world, .profile = made->street, .points = POINTS({AT(-80, 0, offsets[i])}, {AT(80, 0, offsets[i])}));
        assert_int_equal(world_problems(world, "overlap"), offsets[i] < 11);
        wbm_world_destroy(world);
    }
}

static void keep_position(void *user, const wbm_problem *problem) { *(wbm_vec3 *)user = problem->position; }

static size_t overlaps_with(yard *made, wbm_road_desc other) {
    wbm_world *world = world_open(made);
    add_road(world, .profile = made->street, .points = WEST_TO_EAST);
    other.profile = made->street;
    world_add(world, other);
    const size_t count = world_problems(world, "overlap");
    wbm_vec3 last = {0};
    assert_ok(wbm_snapshot_visit_problems(world_now(world), keep_position, &last, &error));
    assert_true(count == world_problems(world, NULL) && fabs(last.z) <= 5.5);
    wbm_world_destroy(world);
    return count;
}

#define OVERLAPS_WITH(...) overlaps_with(*state, (wbm_road_desc){__VA_ARGS__})

static void ground_on_ground_is_reported_once_for_each_place(void **state) {
    assert_int_equal(OVERLAPS_WITH(.points = NORTH_TO_SOUTH), 0);
    assert_int_equal(OVERLAPS_WITH(.points = NORTH_TO_SOUTH, .bank = 12), 0);
    assert_int_equal(OVERLAPS_WITH(.points = NORTH_TO_SOUTH, .level = 1), 1);
    assert_int_equal(OVERLAPS_WITH(.points = NORTH_TO_SOUTH, .no_junctions = true), 1);
    assert_int_equal(OVERLAPS_WITH(.points = POINTS({AT(0, 0.9, -80)}, {AT(0, 0.9, 80)}), .level = 1), 1);
    assert_int_equal(OVERLAPS_WITH(.points = POINTS({AT(0, 1.2, -80)}, {AT(0, 1.2, 80)}), .level = 1), 0);
    /* Each is 11 m wide. */
    assert_int_equal(OVERLAPS_WITH(.points = POINTS({AT(-70, 0, 11)}, {AT(70, 0, 11)})), 0);
    assert_int_equal(OVERLAPS_WITH(.points = POINTS({AT(-70, 0, 10.98)}, {AT(70, 0, 10.98)})), 1);
    assert_int_equal(
        OVERLAPS_WITH(.curve = WBM_CURVE_ARCS, .radius = 20, .level = 1,
                      .points = POINTS({AT(-40, 0, -50)}, {AT(-40, 0, 50)}, {AT(40, 0, 50)}, {AT(40, 0, -50)})),
        2);
}

static void a_road_that_lies_on_itself_is_reported(void **state) {
    yard *made = *state;
    wbm_world *world = world_open(made);
    add_road(world, .profile = made->street, .curve = WBM_CURVE_ARCS, .radius = 20, .no_junctions = true,
             .points = POINTS({AT(-80, 0, 0)}, {AT(60, 0, 0)}, {AT(60, 0, 60)}, {AT(0, 0, 60)}, {AT(0, 0, -80)}));
    wbm_vec3 place = {0};
    assert_ok(wbm_snapshot_visit_problems(world_now(world), keep_position, &place, &error));
    assert_int_equal(world_problems(world, "overlap"), 1);
    assert_true(fabs(place.x) <= 5.5 && fabs(place.z) <= 5.5);
    wbm_world_destroy(world);
}

static void a_dead_end_within_a_junction_is_still_an_arm(void **state) {
    yard *made = *state;
    wbm_world *world = world_open(made);
    add_road(world, .profile = made->street, .points = WEST_TO_EAST);
    add_road(world, .profile = made->street, .points = POINTS({AT(-80, 0, -9)}, {AT(80, 0, 9)}));
    assert_int_equal(junction_at(world, 0, 0).arm_count, 4);
    expect_ground(world, 1, 1);
}

static void mapped_roads_that_graze_each_other_leave_no_slit(void **state) {
    yard *made = *state;
    wbm_profile *profiles[] = {made->plain, made->street};
    for (size_t i = 0; i < WBM_COUNT_OF(profiles); i++) {
        /* Their edges cross at half a degree, in the very middle of both. */
        const double width = wbm_profile_width(profiles[i]);
        wbm_world *world = world_open(made);
        add_road(world, .profile = profiles[i],
                 .points = POINTS({AT(-60, 0, 0), .node = 1}, {AT(60, 0, 0), .node = 2}));
        add_road(world, .profile = profiles[i],
                 .points = POINTS({AT(60, 0, width - 0.5), .node = 3}, {AT(-60, 0, width + 0.5), .node = 4}));
        const mesh_report report = world_check(world);
        assert_int_equal(report.faults[MESH_CRACK] + report.faults[MESH_TANGLED] + count_junctions(world), 0);
        assert_near(world_rim_length(world), report.ground.rim_length, 1e-6);
        wbm_world_destroy(world);
    }
}

static void a_lift_that_passes_the_grade_asked_for_is_reported(void **state) {
    yard *made = *state;
    for (int grade = 1; grade <= 10; grade += 9) {
        wbm_world *world = world_open(made);
        add_road(world, .profile = made->plain, .points = POINTS({AT(-80, 2.4, 0)}, {AT(80, 2.4, 0)}));
        /* It climbs 2.4 m in under 60 m, which is over 4% on average. */
        add_road(world, .profile = made->plain, .max_grade = WBM_SOME(grade), .points = POINTS({{0, 0}}, {{0, 60}}));
        assert_int_equal(world_problems(world, "steep_grade"), grade < 4);
        expect_ground(world, 1, 1);
    }
}

static void too_many_roads_at_one_place_end_in_caps(void **state) {
    yard *made = *state;
    for (int count = 24; count <= 25; count++) {
        wbm_world *world = world_open(made);
        for (int i = 0; i < count; i++) {
            const wbm_sincos way = wbm_sincos_of_degrees(360.0 * i / count);
            add_road(world, .profile = made->plain,
                     .points = POINTS({AT(0, 0, 0)}, {AT(99 * way.cos, 0, 99 * way.sin)}));
        }
        assert_int_equal(world_problems(world, "no_junction"), count > 24);
        const mesh_report report = world_check(world);
        const size_t pieces = count > 24 ? 25 : 1;
        assert_true(mesh_is_sound(&report, pieces, pieces));
        wbm_world_destroy(world);
    }
}

static void an_end_that_the_ground_keeps_from_a_road_is_reported(void **state) {
    yard *made = *state;
    wbm_world *world = world_open(made);
    add_road(world, .profile = made->plain, .points = POINTS({AT(-80, 4, 0)}, {AT(80, 4, 0)}));
    add_road(world, .profile = made->plain, .points = POINTS({AT(-40, 0, 0)}, {AT(-40, 0, 80)}));
    assert_int_equal(world_problems(world, NULL), 0);
    add_road(world, .profile = made->plain, .points = POINTS({{0, 80}}, {{0, 0}}));
    assert_int_equal(world_problems(world, "missed_junction"), 1);
    assert_int_equal(count_junctions(world), 0);
    wbm_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        yard_test(a_crossing_is_both_roads_and_four_rounded_corners),
        yard_test(roads_join_only_on_one_level_and_at_one_height),
        yard_test(two_ends_make_a_joint_at_any_angle_and_either_way_round),
        yard_test(kerbs_and_fences_run_round_corners),
        yard_test(junctions_merge_only_where_they_leave_no_road_between_them),
        yard_test(a_road_that_crosses_itself_has_a_junction),
        yard_test(a_roundabout_of_any_size_keeps_its_island),
        yard_test(a_merge_opens_one_side_and_a_side_road_opens_the_median),
        yard_test(a_sharp_fork_has_a_nose_where_its_pavements_have_room),
        yard_test(roads_of_other_heights_grades_and_banks_are_fitted_smoothly),
        yard_test(a_step_between_lanes_is_evened_out_for_those_who_cross),
        yard_test(lamps_keep_off_other_roads_for_as_long_as_those_are_there),
        yard_test(settings_go_to_the_nearest_junction_there_is),
        yard_test(a_road_that_never_leaves_another_is_capped_and_reported),
        yard_test(roads_that_lie_on_one_another_are_reported),
        yard_test(ground_on_ground_is_reported_once_for_each_place),
        yard_test(a_road_that_lies_on_itself_is_reported),
        yard_test(a_dead_end_within_a_junction_is_still_an_arm),
        yard_test(mapped_roads_that_graze_each_other_leave_no_slit),
        yard_test(a_lift_that_passes_the_grade_asked_for_is_reported),
        yard_test(too_many_roads_at_one_place_end_in_caps),
        yard_test(an_end_that_the_ground_keeps_from_a_road_is_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
