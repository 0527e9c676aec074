/* Ramps through the C calls, and the soundness of their ground. */
#include "support/dice.h"
#include "support/networks.h"
#include "wayberm/query.h"

static wbm_profile *one_way(yard *made, wbm_section *verge) {
    const wbm_surface_desc surface = {made->asphalt, LIST(wbm_uh, {0, 0}, {4, 0})};
    const wbm_lane_desc lane = {0, 4, .direction = WBM_DIRECTION_FORWARD};
    wbm_section *center = yard_section(made, (wbm_section_desc){.surfaces = &surface, 1, .lanes = &lane, 1});
    return yard_profile(made, (wbm_profile_desc){.left = &verge, 1, .right = &verge, 1, .center = center});
}

static wbm_road_sample sample_at(wbm_world *world, wbm_road road, double s) {
    wbm_road_sample sample;
    assert_ok(wbm_snapshot_road_at(world_now(world), road, s, 0, &sample, &error));
    return sample;
}

static void a_ramp_is_a_road_that_widens_the_one_that_it_leaves(void **state) {
    yard *made = *state;
    wbm_world *world = world_open(made);
    const wbm_road road = add_road(world, .profile = made->fenced, .points = POINTS({AT(0, 0, 0)}, {AT(600, 0, 0)}));
    const uint64_t alone = world_hash(world);
    wbm_road_desc desc = {.profile = one_way(made, made->fence), POINTS({AT(500, 0, 80)}), .leaves = {road, 300}};
    const wbm_road ramp = world_add(world, desc);
    assert_near(sample_at(world, road, 250).right_width, 3.5 + 4 + 0.5, 1e-9);
    assert_near(sample_at(world, ramp, 0).position.z, 3.5 + 2, 1e-9);
    wbm_hit hit;
    const wbm_vec3 on_ramp = sample_at(world, ramp, 25).position;
    assert_ok(wbm_snapshot_probe(world_now(world), (wbm_position){on_ramp.x, on_ramp.z}, &hit, &error));
    assert_true(hit.road.id == ramp.id && hit.junction.id && hit.lane_direction == WBM_DIRECTION_FORWARD);
    assert_near(hit.s, 25, 0.01);

    desc.leaves.side = (wbm_ramp_side)3;
    assert_fails(wbm_world_update_road(world, ramp, &desc, &error), WBM_ERROR_INVALID, "leaves.side");
    desc.leaves = (wbm_ramp_terminal){ramp, 100};
    assert_fails(wbm_world_update_road(world, ramp, &desc, &error), WBM_ERROR_INVALID, "is this ramp");
    assert_ok(wbm_world_remove_road(world, ramp, &error));
    assert_true(world_hash(world) == alone);
    assert_fails(wbm_world_add_road(world, &desc, NULL, &error), WBM_ERROR_STALE, "leaves.road");
    wbm_world_destroy(world);
}

static void a_road_has_a_limit_of_exits_and_entries(void **state) {
    yard *made = *state;
    wbm_world *world = world_open(made);
    const wbm_road road = add_road(world, .profile = made->plain, .points = POINTS({AT(0, 0, 0)}, {AT(600, 0, 0)}));
    const wbm_road_desc desc = {.profile = one_way(made, made->fence), .leaves = {road, 200}, .joins = {road, 400}};
    wbm_road last = {0};
    for (int i = 0; i < WBM_MAX_ROAD_RAMPS / 2; i++) last = world_add(world, desc);
    assert_fails(wbm_world_add_road(world, &desc, NULL, &error), WBM_ERROR_LIMIT, "1000");
    assert_ok(wbm_world_update_road(world, last, &desc, &error));
    wbm_world_destroy(world);
}

static void the_ground_of_random_ramps_is_one_sound_piece(void **state) {
    yard *made = *state;
    wbm_profile *const hosts[] = {made->plain, made->street, made->fenced};
    wbm_profile *const ramps[] = {one_way(made, made->fence), one_way(made, made->ditch)};
    for (uint64_t seed = 0; seed < 48; seed++) {
        dice luck = {seed};
        wbm_world *world = world_open(made);
        wbm_road_point points[5];
        for (int i = 0; i < 5; i++) {
            const wbm_vec3 stray = roll_vec3(&luck, 30);
            points[i] = (wbm_road_point){AT(200 * i, stray.y / 5, stray.z)};
        }
        const wbm_road road = add_road(world, .profile = hosts[seed % 3], points, 5, .auto_bank = seed / 3 % 2);
        const int way = seed / 6 % 2 ? -1 : 1;
        const wbm_ramp_side side = way > 0 ? WBM_RAMP_SIDE_RIGHT : WBM_RAMP_SIDE_LEFT;
        const double half = way * roll_between(&luck, 150, 210), lane = roll_between(&luck, 0, 120);
        const wbm_ramp_terminal leaves = {road, 400 - half, side, WBM_SOME(lane)};
        const wbm_ramp_terminal joins = {road, 400 + half, side, .gap = WBM_SOME(30)};
        add_road(world, .profile = ramps[seed / 12 % 2], .leaves = leaves, .joins = joins);
        const mesh_report report = world_check(world);
        assert_true(mesh_is_sound(&report, 1, 2));
        assert_int_equal(world_problems(world, NULL), 0);
        wbm_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        yard_test(a_ramp_is_a_road_that_widens_the_one_that_it_leaves),
        yard_test(a_road_has_a_limit_of_exits_and_entries),
        yard_test(the_ground_of_random_ramps_is_one_sound_piece),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
