/* Where the copies of repeats stand, and which way round. */
#include "support/roads.h"

enum { MOST = 256 };

typedef struct copies {
    wbm_prop props[MOST];
    size_t count;
} copies;

static wbm_section *verge_with(yard *made, wbm_repeat_desc repeat) {
    repeat.models = (wbm_model[]){made->lamp, made->lamp};
    if (!repeat.model_count) repeat.model_count = 1;
    return yard_section(
        made, (wbm_section_desc){.surfaces = LIST(wbm_surface_desc, {made->dirt, LIST(wbm_uh, {0, 0}, {4, 1})}),
                                 .repeats = &repeat,
                                 1});
}

static wbm_profile *on_the_right(yard *made, wbm_repeat_desc repeat) {
    return yard_profile(made, (wbm_profile_desc){.right = SECTIONS(verge_with(made, repeat))});
}

static void gather(yard *made, const wbm_alignment *road, uint64_t seed, copies *found) {
    wbm_corridor_desc desc = yard_whole(road);
    desc.seed = seed;
    found->count = yard_props(made, yard_corridor(made, desc), found->props, MOST);
    assert_true(found->count <= MOST);
}

static void gather_straight(yard *made, wbm_profile *profile, double length, copies *found) {
    gather(made, yard_alignment(made, .profile = profile, .points = POINTS({AT(0, 0, 0)}, {AT(length, 0, 0)})), 0,
           found);
}

static void assert_vec3(wbm_vec3 got, double x, double y, double z) {
    assert_near(wbm_distance(got, (wbm_vec3){x, y, z}), 0, 1e-5);
}

static void copies_stand_from_start_to_before_the_end(void **state) {
    copies found;
    gather_straight(*state, on_the_right(*state, (wbm_repeat_desc){.every = 32, .start = WBM_SOME(0), .u = 2}), 320,
                    &found);
    assert_int_equal(found.count, 10);
    for (int k = 0; k < 10; k++) assert_vec3(found.props[k].transform.position, 32 * k, 0.5, 2);
    gather_straight(
        *state, on_the_right(*state, (wbm_repeat_desc){.every = 10, .start = WBM_SOME(35), .u = -1, .h = WBM_SOME(3)}),
        50, &found);
    assert_int_equal(found.count, 2);
    assert_vec3(found.props[0].transform.position, 35, 3, -1);
}

static void the_left_and_a_mirror_each_reflect_a_copy_and_its_light(void **state) {
    yard *made = *state;
    wbm_section *verge =
        verge_with(made, (wbm_repeat_desc){.light = &(wbm_light_desc){.at = {0.5, 6, -1}}, .every = 20, .u = 1});
    wbm_section *mirror = wbm_section_mirror(verge);
    const struct {
        wbm_profile_desc profile;
        double y, z, light_z;
    } cases[] = {{{.right = &verge, 1}, 0.25, 1, 0},
                 {{.left = &verge, 1}, 0.25, -1, 0},
                 {{.right = &mirror, 1}, -0.75, 3, 4},
                 {{.left = &mirror, 1}, -0.75, -3, -4},
                 {{.center = verge}, 0.25, -1, -2}};
    for (size_t i = 0; i < WBM_COUNT_OF(cases); i++) {
        copies found;
        gather_straight(made, yard_profile(made, cases[i].profile), 20, &found);
        assert_vec3(found.props->transform.position, 10, cases[i].y, cases[i].z);
        assert_vec3(found.props->light.position, 10.5, cases[i].y + 6, cases[i].light_z);
        assert_int_equal(found.props->reflected, i == 1 || i == 2);
    }
}

static void a_sign_turns_half_round_instead(void **state) {
    yard *made = *state;
    copies found;
    wbm_section *verge = verge_with(made, (wbm_repeat_desc){.every = 20, .no_reflect = true});
    gather_straight(made, yard_profile(made, (wbm_profile_desc){.left = &verge, 1}), 20, &found);
    assert_false(found.props->reflected);
    assert_vec3(found.props->transform.x, -1, 0, 0);
    assert_near(fabs(found.props->rotation.y), 180, 1e-9);
}

static void a_copy_is_scaled_and_turned_and_upright_unless_told(void **state) {
    yard *made = *state;
    copies found;
    for (int leans = 0; leans < 2; leans++) {
        wbm_profile *profile = on_the_right(
            made, (wbm_repeat_desc){.every = 50, .rotation = {0, 90, 0}, .scale = {2, 3, 4}, .upright = {leans, 0}});
        gather(made, yard_alignment(made, .profile = profile, .points = POINTS({AT(0, 0, 0)}, {AT(40, 30, 0)})), 0,
               &found);
        assert_vec3(found.props->transform.x, 0, 0, -2);
        assert_vec3(found.props->transform.y, leans ? -1.8 : 0, leans ? 2.4 : 3, 0);
    }
}

static void a_closed_road_evens_the_spacing(void **state) {
    yard *made = *state;
    copies found;
    const wbm_alignment *ring = yard_alignment(
        made, .profile = on_the_right(made, (wbm_repeat_desc){.every = 30, .start = WBM_SOME(100)}), .closed = true,
        .points = POINTS({AT(50, 0, 0)}, {AT(0, 0, 50)}, {AT(-50, 0, 0)}, {AT(0, 0, -50)}));
    gather(made, ring, 0, &found);
    assert_int_equal(found.count, 10);
    for (size_t k = 1; k < 10; k++) assert_near(found.props[k].s - found.props[k - 1].s, 10 * WBM_PI, 1e-4);
}

static void chance_and_a_list_of_models_follow_the_seed(void **state) {
    yard *made = *state;
    wbm_profile *profile =
        on_the_right(made, (wbm_repeat_desc){.model_count = 2, .every = 1, .chance = WBM_SOME(0.25)});
    const wbm_alignment *road =
        yard_alignment(made, .profile = profile, .points = POINTS({AT(0, 0, 0)}, {AT(128, 0, 0)}));
    double sums[2] = {0, 0};
    for (uint64_t seed = 0; seed < 2; seed++) {
        wbm_corridor_desc desc = yard_whole(road);
        desc.seed = seed;
        const wbm_patch *patch = yard_patch(made, yard_corridor(made, desc), 0, NULL);
        assert_in_range(patch->placement_count, 32 - 15, 32 + 15); /* Three standard deviations. */
        size_t seconds = 0;
        for (size_t k = 0; k < patch->placement_count; k++) {
            sums[seed] += patch->placements[k].s;
            seconds += patch->placements[k].model;
        }
        assert_in_range(seconds, 4, patch->placement_count - 4);
    }
    assert_true(sums[0] != sums[1]);
}

static void jitter_keeps_to_its_ranges_and_to_the_ground_and_loses_no_copy(void **state) {
    copies found;
    gather_straight(*state, on_the_right(*state, (wbm_repeat_desc){.every = 2, .u = 2, .jitter = {5, 1.5, 30, 0.2}}),
                    400, &found);
    assert_int_equal(found.count, 200);
    wbm_jitter most = {0};
    for (size_t k = 0; k < 200; k++) {
        const wbm_prop *prop = &found.props[k];
        assert_true(prop->s >= (k ? prop[-1].s : 0) && prop->s < 400);
        assert_vec3(prop->transform.position, prop->s, prop->transform.position.z / 4, prop->transform.position.z);
        most = (wbm_jitter){fmax(most.s, fabs(prop->s - 1 - 2 * (double)k)),
                            fmax(most.u, fabs(prop->transform.position.z - 2)), fmax(most.yaw, fabs(prop->rotation.y)),
                            fmax(most.scale, fabs(prop->transform.y.y - 1))};
    }
    assert_near(most.s, 3.5, 1.5);
    assert_near(most.u, 1.4, 0.1);
    assert_near(most.yaw, 28, 2);
    assert_near(most.scale, 0.19, 0.01);
}

static void panels_touch_through_bends_patches_and_transitions(void **state) {
    yard *made = *state;
    wbm_section *panels = verge_with(made, (wbm_repeat_desc){.every = 4, .u = 3, .span = true, .jitter.u = 0.1});
    wbm_profile *near = yard_profile(made, (wbm_profile_desc){.right = &panels, 1});
    wbm_profile *far = yard_profile(made, (wbm_profile_desc){.right = SECTIONS(made->lane, panels)});
    const wbm_alignment *road =
        yard_alignment(made, .profile = near,
                       .points = POINTS({AT(0, 0, 0)}, {AT(150, 9, 0), {far, WBM_SOME(21)}},
                                        {AT(170, 9, -30), {near, WBM_SOME(0.5)}}, {AT(100, 0, -90)}));
    copies found;
    gather(made, road, 0, &found);
    assert_vec3(wbm_sub(found.props->from, wbm_alignment_sample(road, 0, 3).position), 0, 0, 0);
    assert_vec3(wbm_sub(found.props[found.count - 1].to, wbm_alignment_sample(road, 1e9, 3).position), 0, 0, 0);
    for (const wbm_prop *panel = found.props; panel < found.props + found.count; panel++) {
        if (panel > found.props) assert_vec3(wbm_sub(panel->from, panel[-1].to), 0, 0, 0);
        assert_vec3(wbm_sub(wbm_transform_point(&panel->transform, (wbm_vec3){0.5, 0, 0}), panel->to), 0, 0, 0);
    }
}

static void copies_keep_their_phasing_and_ride_a_moving_edge(void **state) {
    yard *made = *state;
    wbm_profile *wide = yard_both_sides(made, SECTIONS(made->lane, made->lane, made->fence));
    const wbm_alignment *road =
        yard_alignment(made, .profile = made->fenced,
                       .points = POINTS({AT(0, 0, 0)}, {AT(150, 0, 0), {wide, WBM_SOME(120)}}, {AT(200, 0, 0)}));
    copies found;
    gather(made, road, 0, &found);
    assert_int_equal(found.count, 20);
    for (int k = 0; k < 20; k++) {
        const wbm_vec3 foot = found.props[k].transform.position;
        const int pair = k / 2;
        assert_vec3((wbm_vec3){foot.x, foot.y, fabs(foot.z)}, 10 + 20 * pair, 1,
                    wbm_alignment_sample(road, foot.x, 0).right_width - 0.25);
    }
}

static void lamps_go_down_with_their_fence_and_trees_leave_before_their_verge_narrows(void **state) {
    yard *made = *state;
    copies found;
    /* The fence ends in the first stage, which starts at 44.5 and is half a metre longer than its ramp. */
    const wbm_road_point points[] = {{AT(0, 0, 0)}, {AT(100, 0, 0), {made->plain, WBM_SOME(55.5)}}};
    gather(made, yard_alignment(made, .profile = made->fenced, .points = points, 2), 0, &found);
    assert_int_equal(found.count, 6);
    assert_near(found.props[3].transform.position.y, 1, 1e-9);
    /* The last stands 2 m before the end of a ramp of 7 m. */
    assert_near(found.props[5].transform.position.y, 0.02 + 0.98 * wbm_ease(2. / 7), 0.01);

    wbm_profile *avenue =
        yard_both_sides(made, SECTIONS(made->lane, verge_with(made, (wbm_repeat_desc){.every = 2, .u = 2})));
    const wbm_alignment *road = yard_alignment(made, .profile = avenue, .points = points, 2);
    gather(made, road, 0, &found);
    assert_near(wbm_alignment_sample(road, found.props[found.count - 1].s, 0).right_width, 3.5 + 4, 1e-9);
    assert_true(found.props[found.count - 1].s > 44.5 - 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        yard_test(copies_stand_from_start_to_before_the_end),
        yard_test(the_left_and_a_mirror_each_reflect_a_copy_and_its_light),
        yard_test(a_sign_turns_half_round_instead),
        yard_test(a_copy_is_scaled_and_turned_and_upright_unless_told),
        yard_test(a_closed_road_evens_the_spacing),
        yard_test(chance_and_a_list_of_models_follow_the_seed),
        yard_test(jitter_keeps_to_its_ranges_and_to_the_ground_and_loses_no_copy),
        yard_test(panels_touch_through_bends_patches_and_transitions),
        yard_test(copies_keep_their_phasing_and_ride_a_moving_edge),
        yard_test(lamps_go_down_with_their_fence_and_trees_leave_before_their_verge_narrows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
