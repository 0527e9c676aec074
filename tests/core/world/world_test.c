/* Edits, commits and snapshots. */
#include "support/networks.h"

#include <pthread.h>
#include <stdlib.h>

static wbm_vec3 place_of(const wbm_snapshot *snapshot, wbm_road road, double s) {
    wbm_road_sample sample;
    assert_ok(wbm_snapshot_road_at(snapshot, road, s, 0, &sample, &error));
    return sample.position;
}

static wbm_status add_street(wbm_world *world, wbm_profile *profile, wbm_xz from, wbm_xz to, wbm_road *road) {
    const wbm_road_desc desc = {.profile = profile, .points = POINTS({AT(from.x, 0, from.z)}, {AT(to.x, 1, to.z)})};
    return wbm_world_add_road(world, &desc, road, NULL);
}

/* Streets 100 m apart, which cross in `count` by `count` junctions. */
static wbm_world *open_grid(yard *made, int count) {
    wbm_world *world = world_open(made);
    for (int i = 0; i < count; i++) {
        const double across = 100 * i, end = 100 * count - 50;
        assert_ok(add_street(world, made->street, (wbm_xz){-50, across}, (wbm_xz){end, across}, NULL));
        assert_ok(add_street(world, made->fenced, (wbm_xz){across, -50}, (wbm_xz){across, end}, NULL));
    }
    return world;
}

static void a_snapshot_never_changes(void **state) {
    yard *made = *state;
    wbm_world *world = world_open(made);
    const wbm_road road = add_road(world, .profile = made->plain, .points = POINTS({AT(0, 0, 0)}, {AT(100, 0, 0)}));
    wbm_snapshot *empty = wbm_world_acquire(world), *first = wbm_snapshot_retain(world_now(world));
    assert_ptr_equal(world_now(world), first);
    const wbm_road_desc moved = {.profile = made->plain, .points = POINTS({AT(0, 0, 7)}, {AT(40, 0, 7)})};
    assert_ok(wbm_world_update_road(world, road, &moved, &error));
    assert_near(place_of(world_now(world), road, 10).z, 7, 0);
    assert_near(wbm_snapshot_stats(world_now(world)).road_metres, 40, 1e-6);
    wbm_world_destroy(world);
    assert_near(place_of(first, road, 10).z, 0, 0);
    assert_int_equal(wbm_snapshot_stats(empty).roads, 0);
    assert_near(wbm_snapshot_area(empty).x1, 512, 0);
    wbm_snapshot_release(empty);
    wbm_snapshot_release(first);
}

static void a_removed_road_leaves_nothing_behind(void **state) {
    yard *made = *state;
    wbm_world *world = open_grid(made, 2);
    const uint64_t hash = world_hash(world);
    const wbm_stats before = wbm_snapshot_stats(world_now(world));
    const wbm_road road = add_road(world, .profile = made->fenced, .points = POINTS({AT(0, 0, 0)}, {AT(100, 1, 100)}));
    assert_int_not_equal(world_hash(world), hash);
    assert_ok(wbm_world_remove_road(world, road, &error));
    assert_int_equal(world_hash(world), hash);
    const wbm_stats after = wbm_snapshot_stats(world_now(world));
    assert_true(after.pieces == before.pieces && after.props == before.props &&
                after.road_triangles == before.road_triangles);
    assert_fails(wbm_world_remove_road(world, road, &error), WBM_ERROR_STALE, "removed");
    assert_fails(wbm_snapshot_road_at(world_now(world), road, 0, 0, &(wbm_road_sample){0}, &error), WBM_ERROR_STALE,
                 "removed");
    assert_int_equal(wbm_world_roads(world, NULL, 0), 4);
    wbm_world_destroy(world);
}

static void a_refused_update_changes_nothing(void **state) {
    yard *made = *state;
    wbm_world *world = world_open(made);
    const wbm_road road = add_road(world, .profile = made->plain, .points = POINTS({AT(0, 0, 0)}, {AT(100, 0, 0)}));
    const wbm_snapshot *before = world_now(world);
    const wbm_road_desc bad = {.profile = made->plain, .points = POINTS({AT(0, 0, 0)}, {AT(NAN, 0, 0)})};
    assert_fails(wbm_world_update_road(world, road, &bad, &error), WBM_ERROR_INVALID, "points[2]");
    assert_fails(wbm_world_set_junction(world, &(wbm_junction_desc){.radius = WBM_SOME(-1)}, &error), WBM_ERROR_INVALID,
                 "radius");
    assert_ptr_equal(world_now(world), before);
    wbm_world_destroy(world);
    assert_fails(wbm_world_create(made->test.context, &(wbm_world_desc){.area = {5, 0, 1, 9}}, &world, &error),
                 WBM_ERROR_INVALID, "x0 < x1");
}

static void a_road_follows_the_end_that_it_continues(void **state) {
    yard *made = *state;
    wbm_world *world = world_open(made);
    wbm_road_desc desc = {.profile = made->fenced, .points = POINTS({AT(0, 0, 0)}, {AT(100, 0, 0)})};
    const wbm_road first = world_add(world, desc);
    const wbm_road second =
        add_road(world, .profile = made->street, .after = first, .points = POINTS({AT(200, 0, 30)}));
    const wbm_road third = add_road(world, .profile = made->street, .after = second, .points = POINTS({AT(300, 0, 0)}));
    desc.after = third;
    assert_fails(wbm_world_update_road(world, first, &desc, &error), WBM_ERROR_INVALID, "continue itself");
    const wbm_road_desc moved = {.profile = made->fenced, .points = POINTS({AT(0, 0, 0)}, {AT(90, 2, 10)})};
    assert_ok(wbm_world_update_road(world, first, &moved, &error));
    const mesh_report report = world_check(world);
    assert_true(mesh_is_sound(&report, 1, 1));
    const wbm_vec3 along = place_of(world_now(world), second, 30);
    assert_ok(wbm_world_remove_road(world, first, &error));
    assert_near(wbm_distance(place_of(world_now(world), second, 0), (wbm_vec3){90, 2, 10}), 0, 1e-9);
    assert_near(wbm_distance(place_of(world_now(world), second, 30), along), 0, 0);
    wbm_world_destroy(world);
}

static size_t patches_for_one_more_street(yard *made, int count) {
    wbm_world *world = open_grid(made, count);
    const size_t before = wbm_snapshot_stats(world_now(world)).pieces_built;
    assert_ok(add_street(world, made->plain, (wbm_xz){150, 100}, (wbm_xz){150, 200}, NULL));
    const size_t built = wbm_snapshot_stats(world_now(world)).pieces_built - before;
    wbm_world_destroy(world);
    return built;
}

static void an_edit_builds_only_what_lies_beside_it(void **state) {
    /* The street, its two junctions, the four legs that those cut, and at most the four junctions beyond. */
    assert_in_range(patches_for_one_more_street(*state, 4), 7, 15);
    assert_in_range(patches_for_one_more_street(*state, 7), 7, 15);
}

static void a_second_world_finds_the_patches_of_the_first(void **state) {
    wbm_world *first = open_grid(*state, 3), *second = open_grid(*state, 3);
    assert_true(wbm_snapshot_stats(world_now(first)).pieces_built >= 9 + 24);
    assert_int_equal(wbm_snapshot_stats(world_now(second)).pieces_built, 0);
    wbm_world_destroy(first);
    wbm_world_destroy(second);
}

static wbm_status build_star(const yard *made, wbm_world *world, int *done) {
    wbm_profile *profiles[] = {made->street, made->fenced, made->plain};
    const wbm_xz ends[] = {{60, 0}, {-40, 30}, {0, -50}};
    for (; *done < 3; ++*done) WBM_TRY(add_street(world, profiles[*done], (wbm_xz){0, 0}, ends[*done], NULL));
    if (*done == 3) WBM_TRY(wbm_world_set_junction(world, &(wbm_junction_desc){.crossings = true}, NULL));
    *done = 4;
    return wbm_world_commit(world, NULL, NULL);
}

static void a_world_outlasts_any_failed_allocation(void **state) {
    yard *made = *state;
    test_heap *heap = &made->test.heap;
    wbm_world *world = world_open(made);
    const long before = heap->calls;
    assert_ok(build_star(made, world, &(int){0}));
    const long calls = heap->calls - before;
    const uint64_t hash = world_hash(world);
    wbm_world_destroy(world);
    /* Under AddressSanitizer an arena allocates each item by itself, and a sample of those is enough. */
    for (long call = 1; call <= calls; call += 1 + calls / 400) {
        world = world_open(made);
        int done = 0;
        heap->refuse_call = heap->calls + call;
        const wbm_status status = build_star(made, world, &done);
        assert_int_equal(status, heap->calls >= heap->refuse_call ? WBM_ERROR_MEMORY : WBM_OK);
        heap->refuse_call = 0;
        assert_ok(build_star(made, world, &done));
        assert_int_equal(world_hash(world), hash);
        wbm_world_destroy(world);
        wbm_registry_sweep(made->test.registry);
    }
}

typedef struct reader {
    wbm_world *world;
    atomic_bool stops;
    size_t wrong_answers;
} reader;

static void *read_snapshots(void *user) {
    reader *work = user;
    while (!atomic_load(&work->stops)) {
        wbm_snapshot *snapshot = wbm_world_acquire(work->world);
        wbm_hit hit;
        work->wrong_answers +=
            wbm_snapshot_probe(snapshot, (wbm_position){0, 0}, &hit, NULL) != WBM_OK || !hit.junction.id;
        work->wrong_answers += wbm_snapshot_stats(snapshot).junctions % 2 == 0;
        wbm_snapshot_release(snapshot);
    }
    return NULL;
}

static uint64_t hash_while_read(int workers) {
    yard *made = calloc(1, sizeof *made);
    if (!made) abort();
    test_context_open(&made->test, workers);
    yard_stock(made);
    reader work = {open_grid(made, 3)};
    world_now(work.world);
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, read_snapshots, &work), 0);
    /* Each adds two junctions to the nine. */
    const wbm_xz ends[][2] = {
        {{50, 0}, {50, 100}}, {{150, 100}, {150, 200}}, {{0, 150}, {100, 150}}, {{100, 50}, {200, 50}}};
    for (size_t i = 0; i < WBM_COUNT_OF(ends); i++) {
        assert_ok(add_street(work.world, made->plain, ends[i][0], ends[i][1], NULL));
        world_now(work.world);
    }
    atomic_store(&work.stops, true);
    pthread_join(thread, NULL);
    assert_int_equal(work.wrong_answers, 0);
    const uint64_t hash = world_hash(work.world);
    wbm_world_destroy(work.world);
    yard_teardown((void **)&made);
    return hash;
}

static void any_count_of_workers_gives_one_hash_while_others_read(void **state) {
    (void)state;
    assert_int_equal(hash_while_read(WBM_NO_WORKERS), hash_while_read(5));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        yard_test(a_snapshot_never_changes),
        yard_test(a_removed_road_leaves_nothing_behind),
        yard_test(a_refused_update_changes_nothing),
        yard_test(a_road_follows_the_end_that_it_continues),
        yard_test(an_edit_builds_only_what_lies_beside_it),
        yard_test(a_second_world_finds_the_patches_of_the_first),
        yard_test(a_world_outlasts_any_failed_allocation),
        cmocka_unit_test(any_count_of_workers_gives_one_hash_while_others_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
