/* The list of changes, from which a host keeps a node for each object. */
#include "base/hash.h"
#include "base/maths/vector.h"
#include "support/testing.h"

typedef struct change_list {
    const wbm_object_change *items;
    size_t count;
} change_list;

static change_list take(wbm_objects *objects, double share) {
    change_list list;
    assert_ok(wbm_objects_take_changes(objects, share, &list.items, &list.count, &error));
    return list;
}

static wbm_objects *open_objects(test_context *test) {
    wbm_objects *objects;
    assert_ok(wbm_objects_create(test->registry, &objects, &error));
    return objects;
}

static wbm_object spawn(wbm_objects *objects, wbm_object_desc desc) {
    wbm_object object;
    assert_ok(wbm_objects_spawn(objects, &desc, &object, &error));
    return object;
}

static void assert_only(wbm_objects *objects, wbm_object object, unsigned what) {
    const change_list list = take(objects, 1);
    assert_int_equal(list.count, 1);
    assert_int_equal(list.items->object.id, object.id);
    assert_int_equal(list.items->what, what);
    assert_int_equal(take(objects, 1).count, 0);
}

static void each_change_is_told_once_and_what_came_and_went_never(void **state) {
    wbm_objects *objects = open_objects(*state);
    const wbm_object lamp = spawn(objects, (wbm_object_desc){0});
    assert_only(objects, lamp, WBM_OBJECT_ADDED);
    wbm_objects_remove(objects, spawn(objects, (wbm_object_desc){0}));
    assert_ok(wbm_objects_set_light(objects, lamp, &(wbm_light_desc){0}, &error));
    assert_ok(wbm_objects_place(objects, lamp, &(wbm_object_pose){{1, 2, 3}}, &error));
    assert_only(objects, lamp, WBM_OBJECT_NEW_LIGHT | WBM_OBJECT_MOVED);
    assert_ok(wbm_objects_set_tint(objects, lamp, (wbm_optional_color)WBM_SOME({1, 0, 0}), &error));
    assert_only(objects, lamp, WBM_OBJECT_NEW_TINT);
    assert_ok(wbm_objects_set_hidden(objects, lamp, true, &error));
    assert_only(objects, lamp, WBM_OBJECT_REMOVED);
    assert_ok(wbm_objects_set_hidden(objects, lamp, false, &error));
    assert_only(objects, lamp, WBM_OBJECT_ADDED);
    wbm_objects_remove(objects, lamp);
    assert_only(objects, lamp, WBM_OBJECT_REMOVED);
    wbm_objects_destroy(objects);
}

static void what_is_carried_glides_with_its_parent_and_then_rests(void **state) {
    wbm_objects *objects = open_objects(*state);
    const wbm_object car = spawn(objects, (wbm_object_desc){0});
    const wbm_object wheel = spawn(objects, (wbm_object_desc){.pose.position = {0, 0, 1}, .parent = car});
    spawn(objects, (wbm_object_desc){0});
    assert_int_equal(take(objects, 1).count, 3);
    wbm_objects_begin_step(objects);
    assert_ok(wbm_objects_move(objects, car, &(wbm_object_pose){{8, 0, 0}}, &error));
    assert_ok(wbm_objects_end_step(objects, &error));
    for (int quarter = 1; quarter <= 4; quarter++) {
        /* The last look comes after a step in which nothing moved. */
        if (quarter == 4) wbm_objects_begin_step(objects);
        const change_list list = take(objects, quarter % 4 / 4.0);
        assert_int_equal(list.count, 2);
        assert_int_equal(list.items[1].object.id, wheel.id);
        assert_near(wbm_distance(list.items[1].instance.transform.position, (wbm_vec3){2 * quarter, 0, 1}), 0, 1e-12);
    }
    assert_int_equal(take(objects, 0.5).count, 0);
    wbm_objects_destroy(objects);
}

enum { ROUNDS = 1500 };

static void edit_at_random(wbm_objects *objects, uint64_t roll, wbm_object *last) {
    const wbm_object any = {last->id - (roll >> 8) % (last->id < 12 ? last->id + 1 : 12)};
    const wbm_object_pose pose = {{(double)(roll >> 40), 0, 0}};
    switch (roll % 6) {
    case 0: wbm_objects_remove(objects, any); break;
    case 1: wbm_objects_set_hidden(objects, any, roll >> 32 & 1, NULL); break;
    case 2: wbm_objects_move(objects, any, &pose, NULL); break;
    default:
        wbm_objects_spawn(
            objects, &(wbm_object_desc){.light = &(wbm_light_desc){0}, pose, roll % 6 == 3 ? any : (wbm_object){0}},
            last, NULL);
    }
}

static void a_host_that_follows_the_list_has_what_is_shown_though_memory_fails(void **state) {
    test_context *test = *state;
    wbm_objects *objects = open_objects(test);
    static double nodes[ROUNDS + 1]; /* By id: one more than its x, or 0. */
    wbm_object last = {0};
    for (uint64_t round = 1; round <= ROUNDS; round++) {
        const uint64_t roll = wbm_hash_u64(7, round);
        test->heap.refuse_call = test->heap.calls + (long)(roll >> 20 & 7);
        edit_at_random(objects, roll, &last);
        change_list list;
        if (round % 5 || wbm_objects_take_changes(objects, 1, &list.items, &list.count, NULL) != WBM_OK) continue;
        test->heap.refuse_call = 0;
        for (const wbm_object_change *change = list.items; list.count--; change++) {
            assert_true((nodes[change->object.id] == 0) == (change->what == WBM_OBJECT_ADDED));
            nodes[change->object.id] =
                change->what == WBM_OBJECT_REMOVED ? 0 : change->instance.transform.position.x + 1;
        }
        wbm_objects_view view;
        assert_ok(wbm_objects_show(objects, 1, &view, &error));
        double sum = 0;
        for (size_t i = 0; i < view.light_count; i++) sum += view.lights[i].position.x + 1;
        for (uint64_t id = 1; id <= last.id; id++) sum -= nodes[id];
        assert_near(sum, 0, 0);
    }
    test->heap.refuse_call = 0;
    wbm_objects_destroy(objects);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        context_test(each_change_is_told_once_and_what_came_and_went_never),
        context_test(what_is_carried_glides_with_its_parent_and_then_rests),
        context_test(a_host_that_follows_the_list_has_what_is_shown_though_memory_fails),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
