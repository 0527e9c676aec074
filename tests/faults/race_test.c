/* Edits, reloads, queries, streaming and sweeping on one context at once, and a shutdown with work pending. */
#include "support/landscape.h"

#include "wayberm/lua.h"

#include <pthread.h>

enum { ROUNDS = 3, EDITS = 6, HELPERS = 4 };

typedef struct race {
    landscape scene;
    atomic_bool over;
    atomic_int queries, frames, reloads, faults;
} race;

typedef struct rules_query {
    race *r;
    const wbm_snapshot *snapshot;
} rules_query;

static void read_rules(void *user, const wbm_lane *lane) {
    const rules_query *query = user;
    wbm_turn_rules rules;
    query->r->faults += wbm_snapshot_turn_rules(query->snapshot, lane, &rules, NULL) != WBM_OK;
}

/* The main street never moves, whatever the edits do beside it. */
static void *query(void *user) {
    race *r = user;
    while (!r->over) {
        wbm_snapshot *snapshot = wbm_world_acquire(r->scene.world);
        wbm_hit road, ground;
        const double x = 100 + 13 * (r->queries++ % 40);
        r->faults += wbm_snapshot_probe(snapshot, (wbm_position){10, 46}, &road, NULL) != WBM_OK || !road.road.id;
        r->faults += wbm_snapshot_raycast(snapshot, (wbm_vec3){x, 90, 9}, (wbm_vec3){0, -1, 1}, 300, &ground, NULL) ||
                     !ground.found;
        r->faults += wbm_snapshot_visit_lanes(snapshot, &(wbm_area){0, 0, 80, 80}, NULL, read_rules,
                                              &(rules_query){r, snapshot}, NULL) != WBM_OK;
        wbm_snapshot_release(snapshot);
    }
    return NULL;
}

/* The camera jumps about, so the view never settles, and is destroyed with tiles and cells pending. */
static void *stream(void *user) {
    race *r = user;
    wbm_road_view *view = NULL;
    const wbm_road_view_desc desc = {.terrain = &(wbm_terrain_view_desc){0}};
    r->faults += wbm_road_view_create(r->scene.context, &desc, &view, NULL) != WBM_OK;
    while (view && !r->over) {
        wbm_snapshot *snapshot = wbm_world_acquire(r->scene.world);
        wbm_road_view_frame frame;
        const wbm_vec3 camera = {300.0 * (r->frames++ % 50), 30, 0};
        r->faults += wbm_road_view_update(view, snapshot, camera, &frame, NULL) != WBM_OK;
        wbm_snapshot_release(snapshot);
        wbm_registry_sweep(wbm_context_registry(r->scene.context));
    }
    wbm_road_view_destroy(view);
    return NULL;
}

static void ignore_line(void *user, wbm_log_level level, const char *line) { (void)user, (void)level, (void)line; }

/* As the player does, it keeps the old script until the new one has run. */
static void *reload(void *user) {
    race *r = user;
    wbm_script *old = NULL;
    for (; !r->over; r->reloads++) {
        wbm_script *fresh = NULL;
        const wbm_script_desc desc = {SCENE_FOLDER, .seconds = 100, .print = {ignore_line}};
        r->faults += wbm_script_create(r->scene.context, &desc, &fresh, NULL) || wbm_script_run(fresh, NULL);
        wbm_script_destroy(old);
        old = fresh;
    }
    wbm_script_destroy(old);
    return NULL;
}

static void run_round(void) {
    static void *(*const jobs[HELPERS])(void *) = {query, query, stream, reload};
    test_context test;
    test_context_open(&test, 3);
    race r = {{test.context}};
    landscape_open(&r.scene);
    landscape_add_terrain(&r.scene);
    landscape_add_pass(&r.scene);
    landscape_add_streets(&r.scene);
    landscape_commit(&r.scene);

    pthread_t threads[HELPERS];
    for (int i = 0; i < HELPERS; i++) assert_int_equal(pthread_create(&threads[i], NULL, jobs[i], &r), 0);
    for (int edit = 0; edit < EDITS || r.reloads < 2 || r.queries < 2 || r.frames < 2; edit++) {
        landscape_move_side_street(&r.scene, 30 + edit % 7);
        landscape_commit(&r.scene);
    }
    r.over = true;
    for (int i = 0; i < HELPERS; i++) pthread_join(threads[i], NULL);
    assert_int_equal(r.faults, 0);

    landscape_move_side_street(&r.scene, 40);
    const uint64_t edited = landscape_hash(&r.scene);
    landscape_close(&r.scene);
    test_context_close(&test);

    test_context_open(&test, WBM_NO_WORKERS);
    assert_int_equal(edited, landscape_whole_hash(test.context));
    test_context_close(&test);
}

static void everything_at_once_leaves_the_world_that_a_quiet_run_builds(void **state) {
    (void)state;
    for (int round = 0; round < ROUNDS; round++) run_round();
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(everything_at_once_leaves_the_world_that_a_quiet_run_builds)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
