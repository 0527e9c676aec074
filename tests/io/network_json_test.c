/* The road network as JSON, read back and held against the world's own answers. */
#include "base/maths/vector.h"
#include "export_fixture.h"
#include "support/scratch.h"
#include "wayberm/route.h"

#include <stdlib.h>
#include <string.h>

#define CROSSROADS                                                                                                     \
    "world:road { name = 'High', profile = 'stock:street', speed_limit = 10, points = { { -100, 0 }, { 300, 0 } } }\n" \
    "world:road { name = 'Mill', profile = 'stock:street', points = { { 0, -80 }, { 0, 0 }, { 40, 80 } } }\n"          \
    "world:junction { at = { 0, 0 }, control = 'signals', crossings = true, cycle_offset = 7 }\n"

static json_t *export_network(const fixture *fx, wbm_area area) {
    assert_ok(wbm_export_network(fx->snapshot, &(wbm_export_desc){area}, "a.json", &error));
    json_t *file = json_load_file("a.json", JSON_REJECT_DUPLICATES, NULL);
    assert_non_null(file);
    return file;
}

static const char *text_of(const json_t *from, const char *path) {
    const char *text = json_string_value(glb_get(from, path));
    assert_non_null(text);
    return text;
}

static wbm_vec3 point_of(const json_t *list) {
    return (wbm_vec3){glb_number(list, "0"), glb_number(list, "1"), glb_number(list, "2")};
}

/* Just one has it. */
static const json_t *with_id(const json_t *file, const char *list, const json_t *id) {
    const json_t *items = glb_get(file, list), *found = NULL;
    for (size_t i = 0; i < json_array_size(items); i++) {
        if (!json_equal(glb_get(json_array_get(items, i), "id"), id)) continue;
        assert_null(found);
        found = json_array_get(items, i);
    }
    assert_non_null(found);
    return found;
}

static void a_centreline_follows_its_road_to_a_centimetre(void **state) {
    fixture *fx = *state;
    build(fx, "world:road { name = '\"ring\"\\\\\\n\\xfc</script>', profile = profile {}, curve = 'arcs', closed = "
              "true, radius = 50,\n"
              "  points = { { -50, 2, -50 }, { 50, 2, -50 }, { 50, 2, 50 }, { -50, 2, 50 } } }");
    json_t *file = export_network(fx, (wbm_area){0});
    assert_string_equal(text_of(file, "roads/0/name"), "\"ring\"\\\n\xC3\xBC</script>");
    assert_near(glb_number(file, "roads/0/length"), 100 * WBM_PI, 0.01);
    const json_t *line = glb_get(file, "roads/0/centreline");
    assert_true(json_array_size(line) > 100 && json_array_size(line) < 400);
    for (size_t i = 1; i < json_array_size(line); i++) {
        const json_t *station = json_array_get(line, i);
        const wbm_vec3 p = point_of(glb_get(station, "position")), centre = {0, 2, 0};
        const wbm_vec3 before = point_of(glb_get(json_array_get(line, i - 1), "position"));
        assert_near(wbm_distance(wbm_between(p, before, 0.5), centre), 50, 0.011);
        assert_near(wbm_distance(wbm_along(p, point_of(glb_get(station, "right")), 50), centre), 0, 0.01);
        assert_near(glb_number(station, "widths/0"), 3, 0);
    }
    json_decref(file);
}

static void assert_references_hold(const json_t *file) {
    const json_t *lanes = glb_get(file, "lanes");
    for (size_t i = 0; i < json_array_size(lanes); i++) {
        const json_t *lane = json_array_get(lanes, i), *points = glb_get(lane, "points");
        const json_t *next = glb_get(lane, "next"), *conflicts = glb_get(lane, "conflicts");
        const json_t *road = glb_get(lane, "road");
        with_id(file, "lanes", glb_get(lane, "id"));
        with_id(file, road ? "roads" : "junctions", road ? road : glb_get(lane, "junction"));
        for (size_t k = 0; k < json_array_size(conflicts); k++)
            with_id(file, "lanes", glb_get(json_array_get(conflicts, k), "lane"));
        const wbm_vec3 end = point_of(json_array_get(points, json_array_size(points) - 1));
        for (size_t k = 0; k < json_array_size(next); k++)
            assert_near(
                wbm_distance(end, point_of(glb_get(with_id(file, "lanes", json_array_get(next, k)), "points/0"))), 0,
                0.05);
    }
}

static void lanes_of_every_kind_join_up_and_name_only_what_is_there(void **state) {
    fixture *fx = *state;
    build(fx, CROSSROADS "world:road { profile = 'stock:street', points = { { 280, -80 }, { 280, 80 } } }");
    json_t *all = export_network(fx, (wbm_area){0}), *part = export_network(fx, (wbm_area){-5, -5, 5, 5});
    assert_references_hold(all);
    assert_references_hold(part);
    assert_true(json_array_size(glb_get(all, "junctions")) == 2 && json_array_size(glb_get(part, "junctions")) == 1);
    assert_true(json_array_size(glb_get(all, "roads")) == 3 && json_array_size(glb_get(part, "roads")) == 2);
    assert_string_equal(text_of(part, "junctions/0/control"), "signals");
    assert_int_equal(json_array_size(glb_get(part, "junctions/0/arms")), 4);
    size_t turns_for_cars = 0, for_feet = 0;
    const json_t *lanes = glb_get(part, "lanes");
    for (size_t i = 0; i < json_array_size(lanes); i++) {
        const json_t *lane = json_array_get(lanes, i);
        const bool is_for_cars = strcmp(text_of(lane, "kind"), "car") == 0;
        turns_for_cars += is_for_cars && glb_get(lane, "turn");
        for_feet += strcmp(text_of(lane, "kind"), "foot") == 0;
        if (is_for_cars && json_equal(glb_get(lane, "road"), glb_get(part, "roads/0/id")))
            assert_near(glb_number(lane, "speed_limit"), 10, 0);
    }
    assert_int_equal(turns_for_cars, 4 * 3);
    assert_true(for_feet > 8);
    json_decref(all);
    json_decref(part);
}

static bool is_within(const json_t *ranges, double time) {
    for (size_t i = 0; i < json_array_size(ranges); i++) {
        if (time >= glb_number(json_array_get(ranges, i), "0") && time < glb_number(json_array_get(ranges, i), "1"))
            return true;
    }
    return false;
}

typedef struct comparison {
    const wbm_snapshot *snapshot;
    const json_t *file;
    size_t signals;
} comparison;

static void compare_rules(void *user, const wbm_lane *lane) {
    comparison *work = user;
    json_t *id = json_sprintf("%lld", (long long)wbm_lane_describe(lane).id);
    const json_t *written = with_id(work->file, "lanes", id), *signal = glb_get(written, "signal");
    json_decref(id);
    wbm_turn_rules rules;
    assert_ok(wbm_snapshot_turn_rules(work->snapshot, lane, &rules, &error));
    assert_int_equal(json_array_size(glb_get(written, "conflicts")), rules.conflict_count);
    if (rules.conflict_count)
        assert_int_equal(json_is_true(glb_get(written, "conflicts/0/yields")), rules.conflicts->yields);
    for (int step = 0; signal && step < 200; step++) {
        const double time = 100.0003 + step * 0.7,
                     in_cycle = fmod(time - glb_number(signal, "offset"), glb_number(signal, "cycle"));
        wbm_signal shown;
        assert_ok(wbm_snapshot_lane_signal(work->snapshot, lane, time, &shown, &error));
        assert_int_equal(is_within(glb_get(signal, "green"), in_cycle), shown == WBM_SIGNAL_GREEN);
        assert_int_equal(is_within(glb_get(signal, "amber"), in_cycle), shown == WBM_SIGNAL_AMBER);
    }
    work->signals += signal != NULL;
}

static void signals_and_conflicts_are_those_that_the_world_obeys(void **state) {
    fixture *fx = *state;
    build(fx, CROSSROADS);
    json_t *file = export_network(fx, (wbm_area){0});
    comparison work = {fx->snapshot, file};
    assert_ok(wbm_snapshot_visit_lanes(fx->snapshot, NULL, "car", compare_rules, &work, &error));
    assert_ok(wbm_snapshot_visit_lanes(fx->snapshot, NULL, "foot", compare_rules, &work, &error));
    assert_true(work.signals >= 12 + 8);
    json_decref(file);
}

static void a_ban_across_two_junctions_is_one_row_of_lanes(void **state) {
    fixture *fx = *state;
    build(fx,
          "local street = profile { lanes = { { from = 0, to = 3 } } }\n"
          "local function way(points, rules) world:road { profile = street, points = points, rules = rules } end\n"
          "way({ { -100, 0, node = 1 }, { 0, 0, node = 2 }, { 100, 0, node = 3 } }, { { path = { 1, 2, 5, 4 } } })\n"
          "way { { -100, -90, node = 4 }, { 0, -90, node = 5 }, { 100, -90, node = 6 } }\n"
          "way { { 0, 0, node = 2 }, { 0, -90, node = 5 } }");
    json_t *file = export_network(fx, (wbm_area){0});
    assert_int_equal(json_array_size(glb_get(file, "banned")), 1);
    assert_int_equal(json_array_size(glb_get(file, "banned/0")), 3);
    assert_string_equal(text_of(with_id(file, "lanes", glb_get(file, "banned/0/0")), "turn"), "left");
    assert_string_equal(text_of(with_id(file, "lanes", glb_get(file, "banned/0/2")), "turn"), "left");
    json_decref(file);
}

static void a_script_writes_what_a_host_does_after_a_reload(void **state) {
    fixture *fx = *state;
    build(fx, CROSSROADS "world:export 'b.json'");
    build(fx, CROSSROADS);
    json_decref(export_network(fx, (wbm_area){0}));
    assert_true(scratch_same("a.json", "b.json"));
}

static bool refuse(void *user, size_t done, size_t total) {
    (void)user;
    return done < total / 2;
}

static void an_empty_world_is_a_sound_file_which_a_cancelled_export_leaves(void **state) {
    fixture *fx = *state;
    build(fx, "");
    json_t *file = export_network(fx, (wbm_area){0});
    assert_true(json_is_array(glb_get(file, "lanes")) && glb_number(file, "version") == 1);
    build(fx, CROSSROADS);
    assert_fails(wbm_export_network(fx->snapshot, &(wbm_export_desc){.progress = {refuse}}, "a.json", &error),
                 WBM_ERROR_CANCELLED, "cancelled");
    json_t *after = json_load_file("a.json", 0, NULL);
    assert_true(json_equal(file, after));
    json_decref(file);
    json_decref(after);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fixture_test(a_centreline_follows_its_road_to_a_centimetre),
        fixture_test(lanes_of_every_kind_join_up_and_name_only_what_is_there),
        fixture_test(signals_and_conflicts_are_those_that_the_world_obeys),
        fixture_test(a_ban_across_two_junctions_is_one_row_of_lanes),
        fixture_test(a_script_writes_what_a_host_does_after_a_reload),
        fixture_test(an_empty_world_is_a_sound_file_which_a_cancelled_export_leaves),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
