/* A junction's settings and rules, as a host in C has them. The Lua tests go into the rules themselves. */
#include "support/networks.h"

#include "wayberm/road_rules.h"
#include "wayberm/route.h"

#include <math.h>

typedef struct crossroads {
    wbm_world *world;
    wbm_road main, side;
} crossroads;

static crossroads crossroads_of(yard *made) {
    wbm_world *world = world_open(made);
    const wbm_road main =
        add_road(world, .profile = made->plain, .points = POINTS({AT(-80, 0, 0)}, {AT(80, 0, 0)}), .speed_limit = 20);
    const wbm_road side =
        add_road(world, .profile = made->plain, .points = POINTS({AT(0, 0, -80)}, {AT(0, 0, 80)}), .rank = -1);
    return (crossroads){world, main, side};
}

/* The one turn of a route. */
static const wbm_lane *turn_between(wbm_world *world, wbm_position from, wbm_position to) {
    wbm_route *route = NULL;
    assert_ok(wbm_snapshot_route(world_now(world), &(wbm_route_desc){from, to}, &route, NULL, &error));
    assert_non_null(route);
    size_t count = 0;
    const wbm_lane *turn = wbm_route_lanes(route, &count)[1];
    assert_int_equal(count, 3);
    wbm_route_release(route);
    return turn;
}

static const wbm_lane *eastward(wbm_world *world) {
    return turn_between(world, (wbm_position){-50, 2}, (wbm_position){50, 2});
}
static const wbm_lane *southward(wbm_world *world) {
    return turn_between(world, (wbm_position){-2, -50}, (wbm_position){-2, 50});
}

static void the_lesser_road_yields_where_it_crosses_the_other(void **state) {
    const crossroads at = crossroads_of(*state);
    const wbm_lane *main = eastward(at.world), *side = southward(at.world);
    assert_int_equal(wbm_lane_describe(side).control, WBM_CONTROL_GIVE_WAY);
    assert_near(wbm_lane_describe(main).speed_limit, 20, 0);
    wbm_turn_rules rules;
    assert_ok(wbm_snapshot_turn_rules(world_now(at.world), side, &rules, &error));
    size_t found = 0;
    for (size_t i = 0; i < rules.conflict_count; i++) {
        assert_true(rules.stop_s < rules.conflicts[i].s);
        found += rules.conflicts[i].lane == main && rules.conflicts[i].yields;
    }
    assert_int_equal(found, 1);
    wbm_world_destroy(at.world);
}

static void a_roads_rules_are_copied_and_ban_its_turns(void **state) {
    yard *made = *state;
    wbm_world *world = world_open(made);
    uint64_t path[] = {1, 2, 4};
    char kind[] = "car";
    wbm_road_rule rules[] = {{.path = path, .path_count = 3, .kinds = (const char *[]){kind}, .kind_count = 1},
                             {.at.s = WBM_SOME(70), .control = WBM_RULE_STOP}};
    add_road(world, .profile = made->plain, .rules = rules, .rule_count = 2,
             .points = POINTS({AT(-80, 0, 0), .node = 1}, {AT(0, 0, 0), .node = 2}, {AT(80, 0, 0), .node = 3}));
    add_road(world, .profile = made->plain, .points = POINTS({AT(0, 0, 0), .node = 2}, {AT(0, 0, 80), .node = 4}));
    path[2] = 3;
    kind[0] = 'b';
    rules[1].control = WBM_RULE_SIGNALS;
    const wbm_lane *ahead = eastward(world);
    assert_int_equal(wbm_lane_describe(ahead).control, WBM_CONTROL_STOP);
    bool is_allowed = false;
    assert_ok(wbm_snapshot_allows(world_now(world), &ahead, 1, &is_allowed, &error));
    assert_true(is_allowed);
    wbm_route *route = NULL;
    assert_ok(wbm_snapshot_route(world_now(world), &(wbm_route_desc){{-50, 2}, {-2, 50}}, &route, NULL, &error));
    assert_null(route);
    wbm_world_destroy(world);
}

static void settings_are_copied_and_their_handles_go_stale(void **state) {
    const crossroads at = crossroads_of(*state);
    wbm_signal_group green = {{at.side}};
    const wbm_phase_desc phases[] = {{&green, 1, 10}, {&(wbm_signal_group){{at.main}}, 1, 10}};
    wbm_junction_desc desc = {.control = WBM_JUNCTION_SIGNALS, .phases = phases, .phase_count = 2};
    wbm_junction_settings settings;
    assert_ok(wbm_world_add_junction_settings(at.world, &desc, &settings, &error));
    green.arm.road = (wbm_road){0};
    assert_fails(wbm_world_update_junction_settings(at.world, settings, &desc, &error), WBM_ERROR_INVALID,
                 "phases[1].green[1].road");
    wbm_signal signal = WBM_SIGNAL_NONE;
    assert_ok(wbm_snapshot_lane_signal(world_now(at.world), southward(at.world), 5, &signal, &error));
    assert_int_equal(signal, WBM_SIGNAL_GREEN);
    assert_fails(wbm_snapshot_lane_signal(world_now(at.world), southward(at.world), NAN, &signal, &error),
                 WBM_ERROR_INVALID, "time");
    assert_ok(wbm_world_remove_junction_settings(at.world, settings, &error));
    assert_fails(wbm_world_remove_junction_settings(at.world, settings, &error), WBM_ERROR_STALE, "");
    wbm_world_destroy(at.world);
}

static void settings_with_no_handle_replace_those_at_their_place(void **state) {
    yard *made = *state;
    const crossroads at = crossroads_of(made);
    const wbm_junction_desc stop = {.control = WBM_JUNCTION_ALL_STOP};
    for (int i = 0; i < 2; i++) assert_ok(wbm_world_set_junction(at.world, &stop, &error));
    const long bytes = made->test.heap.bytes;
    for (int i = 0; i < 100; i++) assert_ok(wbm_world_set_junction(at.world, &stop, &error));
    assert_int_equal(made->test.heap.bytes, bytes);
    assert_int_equal(wbm_lane_describe(eastward(at.world)).control, WBM_CONTROL_STOP);
    assert_ok(wbm_world_set_junction(at.world, &(wbm_junction_desc){0}, &error));
    assert_int_equal(wbm_lane_describe(eastward(at.world)).control, WBM_CONTROL_PRIORITY);
    wbm_world_destroy(at.world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        yard_test(the_lesser_road_yields_where_it_crosses_the_other),
        yard_test(a_roads_rules_are_copied_and_ban_its_turns),
        yard_test(settings_are_copied_and_their_handles_go_stale),
        yard_test(settings_with_no_handle_replace_those_at_their_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
