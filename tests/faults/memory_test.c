/* Fails allocations one at a time, through scenes that touch every room. Where there are very many, an evenly spread
 * share is tried; with WAYBERM_EVERY_ALLOCATION set, each one is. */
#include "support/landscape.h"

#include "base/sanitizer.h"
#include "support/scratch.h"
#include "wayberm/export.h"
#include "wayberm/junction_style.h"
#include "wayberm/lua.h"
#include "wayberm/savepoint.h"

#include <stdlib.h>
#include <string.h>

#define CALL(call) LANDSCAPE_CALL(scene, call)

/* A whole scene gets so many tries. One edit gets one for each allocation, but for under AddressSanitizer, where each
 * item of an arena is an allocation. */
enum { SCENE_TRIES = 60, EDIT_TRIES = WBM_UNDER_ASAN ? 150 : 1000000 };

static long stride_for(long allocations, long tries) {
    return getenv("WAYBERM_EVERY_ALLOCATION") ? 1 : allocations / tries + 1;
}

static void ignore_problem(void *user, const wbm_problem *problem) { (void)user, (void)problem; }

static void ignore_head(void *user, const wbm_signal_head *head) { (void)user, (void)head; }

static void query(landscape *scene, wbm_terrain_view **view) {
    wbm_snapshot *snapshot = landscape_commit(scene);
    wbm_hit hit = {0};
    wbm_nearest nearest = {0};
    wbm_terrain_frame frame = {0};
    CALL(wbm_snapshot_probe(snapshot, (wbm_position){20, 48}, &hit, &error));
    assert_true(hit.road.id);
    CALL(wbm_snapshot_raycast(snapshot, (wbm_vec3){10, 80, 10}, (wbm_vec3){1, -1, 1}, 200, &hit, &error));
    assert_true(hit.found);
    CALL(wbm_snapshot_nearest(snapshot, (wbm_road){0}, (wbm_position){200, 20}, &nearest, &error));
    CALL(wbm_snapshot_visit_problems(snapshot, ignore_problem, NULL, &error));
    CALL(wbm_terrain_view_create(scene->context, &(wbm_terrain_view_desc){.range = 50}, view, &error));
    CALL(wbm_terrain_view_finish(*view, snapshot, (wbm_vec3){60, 20, 60}, &frame, &error));
    CALL(wbm_export_gltf(snapshot, &(wbm_export_desc){.lod = 2, .no_patterns = true}, "out.glb", &error));
    CALL(wbm_export_heightmap(snapshot, &(wbm_export_desc){.lod = 2}, "out.png", NULL, &error));
    CALL(wbm_export_opendrive(snapshot, NULL, "out.xodr", ignore_problem, NULL, &error));
}

typedef struct trial {
    test_heap heap;
    landscape scene;
    wbm_terrain_view *view;
    wbm_objects *objects;
    wbm_stencil *stencils[2];
    wbm_section *guard;
    uint64_t hash;
} trial;

static void play(trial *t) {
    landscape *scene = &t->scene;
    wbm_snapshot *snapshot = landscape_commit(scene);
    wbm_route *route = NULL;
    CALL(wbm_snapshot_route(snapshot, &(wbm_route_desc){{10, 47.5}, {43, 80}}, &route, NULL, &error));
    assert_non_null(route);
    const wbm_object_pose goal = {wbm_route_at(route, INFINITY, 0).position};
    wbm_route_release(route);

    wbm_object object = {0};
    wbm_trigger trigger = {0};
    wbm_trigger_event event = {0};
    wbm_objects_view seen = {0};
    CALL(wbm_objects_create(wbm_context_registry(scene->context), &t->objects, &error));
    CALL(wbm_objects_spawn(t->objects, &(wbm_object_desc){scene->lamp, &(wbm_light_desc){0}}, &object, &error));
    CALL(wbm_objects_add_trigger(t->objects, &(wbm_trigger_desc){goal.position, 2}, &trigger, &error));
    wbm_objects_begin_step(t->objects);
    CALL(wbm_objects_move(t->objects, object, &goal, &error));
    CALL(wbm_objects_end_step(t->objects, &error));
    assert_true(wbm_objects_next_trigger_event(t->objects, &event) && event.enters);
    CALL(wbm_objects_show(t->objects, 1, &seen, &error));
    assert_int_equal(seen.instance_count, 1);
}

static void decorate(trial *t) {
    landscape *scene = &t->scene;
    wbm_registry *registry = wbm_context_registry(scene->context);
    const wbm_stencil_stroke stroke = {(wbm_stencil_point[]){{0, 0}, {0, 2}, {1, 2}}, 3, 0.2};
    CALL(wbm_stencil_create(registry, &(wbm_stencil_desc){.strokes = &stroke, .stroke_count = 1}, t->stencils, &error));
    const wbm_lettering_desc text = {"FF", &(wbm_letter){'F', t->stencils[0]}, 1};
    CALL(wbm_stencil_create_text(registry, &text, &t->stencils[1], &error));
    const wbm_location at = {scene->side_street, 12, 1};
    const wbm_paint_area area = {0, 80, {-1, 2}, .fill = {WBM_FILL_CHEVRONS, 0.3, 2, 45, 0.1}};
    CALL(wbm_world_add_paint(scene->world, &(wbm_paint_desc){.at = at, .area = &area}, NULL, &error));
    CALL(wbm_world_add_paint(scene->world, &(wbm_paint_desc){.at = at, .stencil = t->stencils[1]}, NULL, &error));
    CALL(wbm_world_add_placed(scene->world, &(wbm_placed_desc){.model = scene->lamp, .at = at}, NULL, &error));
    CALL(wbm_world_add_placed(scene->world, &(wbm_placed_desc){.model = scene->lamp, .at.position = {9, 9}}, NULL,
                              &error));
}

static void build_and_edit(trial *t) {
    landscape *scene = &t->scene;
    const wbm_context_desc desc = {test_allocator(&t->heap), .workers = WBM_NO_WORKERS};
    CALL(wbm_context_create(&desc, &scene->context, &error));
    landscape_open(scene);
    landscape_add_terrain(scene);
    landscape_add_pass(scene);
    landscape_add_streets(scene);
    decorate(t);
    query(scene, &t->view);
    play(t);
    landscape_move_side_street(scene, 30);
    t->hash = landscape_hash(scene);
}

static void run_trial(trial *t, long refused, bool gives_up) {
    jmp_buf give_up;
    *t = (trial){.heap.refuse_call = refused, .scene.give_up = gives_up ? &give_up : NULL};
    if (setjmp(give_up) == 0) build_and_edit(t);
    wbm_objects_destroy(t->objects);
    for (int i = 0; i < 2; i++) wbm_stencil_release(t->stencils[i]);
    wbm_terrain_view_destroy(t->view);
    if (t->scene.context) landscape_close(&t->scene);
    wbm_context_destroy(t->scene.context);
    if (t->heap.blocks) fail_msg("allocation %ld leaks", refused);
}

static void in_c_a_failed_call_can_be_made_again_or_the_world_closed(void **state) {
    (void)state;
    trial clean, t;
    run_trial(&clean, 0, false);
    long tries = 0, refusals = 0;
    for (long refused = 1; refused <= clean.heap.calls; refused += stride_for(clean.heap.calls, SCENE_TRIES), tries++) {
        run_trial(&t, refused, false);
        if (t.hash != clean.hash) fail_msg("allocation %ld changes the world", refused);
        refusals += t.scene.refusals;
        run_trial(&t, refused, true);
    }
    print_message("%ld allocations, %ld tried, %ld errors\n", (long)clean.heap.calls, tries, refusals);
    assert_true(refusals > tries * 3 / 4);
}

/* A road with widths, side edits and a condition, which another joins, and what can be asked of it. */
static void edit_sides(trial *t) {
    landscape *scene = &t->scene;
    const wbm_condition conditions[] = {{.drop = WBM_SOME(1)}, {.bridge = WBM_SOME(false)}};
    const wbm_shape_desc rail = {scene->stone, (wbm_uh[]){{0, 0}, {0, 1}}, 2, .terminal = scene->lamp,
                                 .when = {conditions, 2}};
    CALL(wbm_section_create(wbm_context_registry(scene->context),
                            &(wbm_section_desc){.shapes = &rail, .shape_count = 1}, &t->guard, &error));
    const wbm_widths widths = {&(wbm_section_width_desc){{.number = WBM_SOME(1)}, 4}, 1};
    const wbm_road_point points[] = {{{0, 200}, .widths = widths}, {{120, 200}}},
                         onward[] = {{{120, 200}}, {{160, 200}}};
    const wbm_replacement swap = {{scene->pavement}, scene->wall};
    const wbm_stretch_desc stretches[] = {{50, 60, .right = {scene->lane, {scene->lane}}},
                                          {55, 120, .left = {t->guard, .replace = &swap, .replace_count = 1}}};
    wbm_road road;
    const wbm_road_desc desc = {"edited", scene->street, points, 2, .stretches = stretches, .stretch_count = 2};
    CALL(wbm_world_add_road(scene->world, &desc, &road, &error));
    CALL(wbm_world_add_road(scene->world, &(wbm_road_desc){"on", scene->street, onward, 2}, NULL, &error));
    wbm_snapshot *snapshot = landscape_commit(scene);
    size_t count = 0;
    CALL(wbm_snapshot_road_layout(snapshot, road, 40, NULL, 0, &count, &error));
    assert_true(count >= 4);
    wbm_route *route = NULL;
    CALL(wbm_snapshot_route(snapshot, &(wbm_route_desc){{55, 205}, {150, 202}}, &route, NULL, &error));
    assert_non_null(route);
    wbm_route_release(route);
}

/* Two streets, and a link that is too steep for them to stay as they are. */
static void climb_a_hill(trial *t) {
    landscape *scene = &t->scene;
    const wbm_road_point points[][2] = {{{{-40, 200, WBM_SOME(0)}}, {{40, 200, WBM_SOME(0)}}},
                                        {{{-40, 230, WBM_SOME(6)}}, {{40, 230, WBM_SOME(6)}}},
                                        {{{0, 200, WBM_SOME(0)}}, {{0, 230, WBM_SOME(6)}}}};
    for (size_t i = 0; i < sizeof points / sizeof *points; i++)
        CALL(wbm_world_add_road(scene->world, &(wbm_road_desc){"", scene->street, points[i], 2}, NULL, &error));
    /* The landscape has one of its own. */
    assert_int_equal(wbm_snapshot_plan_stats(landscape_commit(scene)).junctions, 3);
}

/* A junction with every part of a style, whose heads are then listed. */
static void style_junctions(trial *t) {
    landscape *scene = &t->scene;
    wbm_registry *registry = wbm_context_registry(scene->context);
    const wbm_stencil_outline tooth = {(wbm_stencil_point[]){{0, 0}, {1, 2}, {-1, 2}}, 3};
    CALL(wbm_stencil_create(registry, &(wbm_stencil_desc){&tooth, 1}, t->stencils, &error));
    const wbm_style_line teeth = {.width = 0.5, .paint = 0.5, .gap = 0.2, .shape = t->stencils[0]};
    const wbm_style_head head = {scene->lamp, scene->lamp};
    const wbm_junction_style_desc desc = {
        .signals = {&(wbm_style_stop_line){teeth}, 1, &(wbm_style_symbol){t->stencils[0], 3}, 1, {scene->lamp}},
        .signal_crossing = {teeth, teeth},
        .heads = {scene->lamp, 2, .mast = {scene->lamp, scene->lamp, 5}, .cars = head, .walkers = head}};
    wbm_junction_style *style = NULL;
    CALL(wbm_junction_style_create(registry, &desc, &style, &error));
    wbm_world_set_junction_style(scene->world, style);
    wbm_junction_style_release(style);
    CALL(wbm_world_set_junction(scene->world, &(wbm_junction_desc){.crossings = true, .control = WBM_JUNCTION_SIGNALS},
                                &error));
    const wbm_snapshot *snapshot = landscape_commit(scene);
    assert_true(wbm_snapshot_has_signals(snapshot));
    CALL(wbm_snapshot_visit_signal_heads(snapshot, NULL, 0, ignore_head, NULL, &error));
}

/* Strokes of every kind under a street with lots, one of which is then moved. */
static void shape_land(trial *t) {
    landscape *scene = &t->scene;
    wbm_stroke hill = {0};
    wbm_stroke_desc stroke = {(wbm_xz[]){{30, 70}, {40, 80}}, 2, 15, .raise = WBM_SOME(2), .material = scene->stone};
    CALL(wbm_world_set_terrain(scene->world, &(wbm_terrain_desc){.cell = 8}, &error));
    CALL(wbm_world_add_stroke(scene->world, &stroke, &hill, &error));
    CALL(wbm_world_add_stroke(scene->world, &(wbm_stroke_desc){stroke.points, 1, 12, WBM_SOME(1)}, NULL, &error));
    const wbm_lots_desc lots = {.road = scene->side_street, .frontage = 12, .depth = 12, .models = &scene->lamp, 1};
    wbm_decor row = {0};
    CALL(wbm_world_add_lots(scene->world, &lots, &row, &error));
    assert_true(wbm_snapshot_lot_count(landscape_commit(scene), row) > 0);
    stroke.radius = 20;
    CALL(wbm_world_update_stroke(scene->world, hill, &stroke, &error));
}

/* A road goes, and takes its lamp with it. Both come back, before a commit and after one. */
static void remove_and_roll_back(trial *t) {
    landscape *scene = &t->scene;
    const wbm_placed_desc desc = {.model = scene->lamp, .at = {scene->side_street, 12, 1}};
    wbm_decor lamp = {0}, found = {0};
    CALL(wbm_world_add_placed(scene->world, &desc, &lamp, &error));
    const wbm_savepoint savepoint = wbm_world_savepoint(scene->world);
    for (int commits = 0; commits < 2; commits++) {
        CALL(wbm_world_remove_road(scene->world, scene->side_street, &error));
        if (commits) landscape_commit(scene);
        CALL(wbm_world_roll_back(scene->world, savepoint, &error));
        assert_int_equal(wbm_world_road_decor(scene->world, scene->side_street, &found, 1), 1);
        assert_int_equal(found.id, lamp.id);
    }
    wbm_world_release_savepoint(scene->world);
    assert_int_equal(wbm_world_roll_back(scene->world, savepoint, NULL), WBM_ERROR_STALE);
}

/* Some work on bare streets. It counts, and gives, only the allocations that the work makes. */
static long run_street_trial(trial *t, void (*work)(trial *t), long refused) {
    *t = (trial){0};
    landscape *scene = &t->scene;
    CALL(wbm_context_create(&(wbm_context_desc){test_allocator(&t->heap), .workers = WBM_NO_WORKERS}, &scene->context,
                            &error));
    landscape_open(scene);
    landscape_add_streets(scene);
    landscape_commit(scene);
    const long before = t->heap.calls;
    if (refused) t->heap.refuse_call = before + refused;
    work(t);
    CALL(wbm_snapshot_visit_problems(landscape_commit(scene), ignore_problem, NULL, &error));
    const long allocations = t->heap.calls - before;
    t->hash = landscape_hash(scene);
    for (int i = 0; i < 2; i++) wbm_stencil_release(t->stencils[i]);
    wbm_section_release(t->guard);
    landscape_close(scene);
    wbm_context_destroy(scene->context);
    if (t->heap.blocks) fail_msg("allocation %ld leaks", refused);
    return allocations;
}

static void fail_each_allocation(void (*work)(trial *t)) {
    trial clean, t;
    const long allocations = run_street_trial(&clean, work, 0);
    for (long refused = 1; refused <= allocations; refused += stride_for(allocations, EDIT_TRIES)) {

        run_street_trial(&t, work, refused);
        if (t.hash != clean.hash) fail_msg("allocation %ld changes the world", refused);
        /* Tables keyed by address grow at other times in each run, so a run may make a few allocations fewer. */
        assert_int_equal(t.scene.refusals, t.heap.calls >= t.heap.refuse_call);
    }
}

static void each_allocation_for_decor_can_fail(void **state) {
    (void)state;
    fail_each_allocation(decorate);
}

static void each_allocation_for_a_group_of_heights_can_fail(void **state) {
    (void)state;
    fail_each_allocation(climb_a_hill);
}

static void each_allocation_for_a_roll_back_can_fail(void **state) {
    (void)state;
    fail_each_allocation(remove_and_roll_back);
}

static void each_allocation_for_side_edits_can_fail(void **state) {
    (void)state;
    fail_each_allocation(edit_sides);
}

static void each_allocation_for_strokes_and_lots_can_fail(void **state) {
    (void)state;
    fail_each_allocation(shape_land);
}

static void each_allocation_for_a_junction_style_can_fail(void **state) {
    (void)state;
    fail_each_allocation(style_junctions);
}

/* Lua collects and asks again before it gives up, so the call after a refused one is refused too. */
static void *refuse_twice(void *user, void *memory, size_t size) {
    test_heap *heap = user;
    if (size && heap->refuse_call && heap->calls == heap->refuse_call) {
        heap->calls++;
        return NULL;
    }
    return test_allocator(heap).reallocate(heap, memory, size);
}

static void ignore_line(void *user, wbm_log_level level, const char *line) { (void)user, (void)level, (void)line; }

/* Gives the hash, or 0 after an error. */
static uint64_t run_script(test_heap *heap) {
    wbm_context *context = NULL;
    wbm_script *script = NULL;
    wbm_snapshot *snapshot = NULL;
    wbm_error error = {0};
    uint64_t hash = 0;
    const wbm_script_desc desc = {SCENE_FOLDER, .seconds = -1, .print = {ignore_line}};
    if (wbm_context_create(&(wbm_context_desc){{refuse_twice, heap}, .workers = WBM_NO_WORKERS}, &context, &error) ||
        wbm_script_create(context, &desc, &script, &error) || wbm_script_run(script, &error) ||
        wbm_world_commit(wbm_script_world(script), &snapshot, &error) ||
        wbm_snapshot_hash(snapshot, NULL, &hash, &error)) {
        if (!strstr(error.message, " memory")) fail_msg("allocation %ld: %s", (long)heap->refuse_call, error.message);
        hash = 0;
    }
    wbm_script_destroy(script);
    wbm_context_destroy(context);
    if (heap->blocks) fail_msg("allocation %ld leaks", (long)heap->refuse_call);
    return hash;
}

static void through_lua_each_is_an_error_or_changes_nothing(void **state) {
    (void)state;
    test_heap clean = {0};
    const uint64_t wanted = run_script(&clean);
    assert_true(wanted);
    long tries = 0, errors = 0;
    for (long refused = 1; refused <= clean.calls; refused += stride_for(clean.calls, SCENE_TRIES), tries++) {
        const uint64_t hash = run_script(&(test_heap){.refuse_call = refused});
        if (hash && hash != wanted) fail_msg("allocation %ld changes the world", refused);
        errors += !hash;
    }
    print_message("%ld allocations, %ld tried, %ld errors\n", (long)clean.calls, tries, errors);
    assert_true(errors > tries * 3 / 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(in_c_a_failed_call_can_be_made_again_or_the_world_closed),
        cmocka_unit_test(each_allocation_for_decor_can_fail),
        cmocka_unit_test(each_allocation_for_a_roll_back_can_fail),
        cmocka_unit_test(each_allocation_for_side_edits_can_fail),
        cmocka_unit_test(each_allocation_for_a_group_of_heights_can_fail),
        cmocka_unit_test(each_allocation_for_a_junction_style_can_fail),
        cmocka_unit_test(each_allocation_for_strokes_and_lots_can_fail),
        cmocka_unit_test(through_lua_each_is_an_error_or_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
