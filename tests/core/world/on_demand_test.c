/* Roads are built on demand: what that costs, and that no result depends on what was built before. */
#include "support/country.h"
#include "support/dice.h"
#include "wayberm/changes.h"
#include "wayberm/decor.h"
#include "wayberm/route.h"

#include "base/hash.h"

#include <pthread.h>

/* Metres. A town of so many streets each way covers about 6 by 6 chunks. */
#define BLOCK 200.0
enum { STREETS = 8, THREADS = 4 };
#define SIDE ((STREETS - 1) * BLOCK)
/* Less than any chunk takes. */
#define NO_BUDGET 1

static wbm_road lay_street(country *land, wbm_xz from, wbm_xz to) {
    return country_road(land,
                        (wbm_road_desc){.profile = land->parts->street,
                                        .points = POINTS({ON_TERRAIN(from.x, from.z)}, {ON_TERRAIN(to.x, to.z)})});
}

/* On hills, with paint and a world's area of one tile, so that a hash builds little terrain. */
static wbm_road lay_town(country *land, int streets) {
    country_new_world(land, (wbm_world_desc){.area = {0, 0, 64, 64}});
    country_terrain(land,
                    (wbm_terrain_desc){.height = kit_times(&land->fields, kit_hills(&land->fields), 0.3), .cell = 4});
    const double side = (streets - 1) * BLOCK;
    wbm_road last = {0};
    for (int i = 0; i < streets; i++) {
        lay_street(land, (wbm_xz){-30, i * BLOCK}, (wbm_xz){side + 30, i * BLOCK});
        last = lay_street(land, (wbm_xz){i * BLOCK, -30}, (wbm_xz){i * BLOCK, side + 30});
        const wbm_paint_area area = {50, 700, {0.5, 1}};
        assert_ok(wbm_world_add_paint(land->world, &(wbm_paint_desc){.at = {last}, .area = &area}, NULL, &error));
    }
    return last;
}

static size_t count_built(country *land) { return wbm_snapshot_plan_stats(country_commit(land)).pieces_built; }

static wbm_hit probe(const wbm_snapshot *snapshot, double x, double z) {
    wbm_hit hit;
    assert_ok(wbm_snapshot_probe(snapshot, (wbm_position){x, z}, &hit, &error));
    return hit;
}

typedef struct census {
    const wbm_registry *registry;
    size_t count;
    uint64_t sum;
} census;

static bool count_piece(void *user, const wbm_piece *piece) {
    census *seen = user;
    const wbm_mesh_data *mesh = wbm_mesh_get(seen->registry, piece->mesh);
    seen->count++;
    seen->sum +=
        mesh ? wbm_hash_bytes(piece->serial, mesh->vertices, mesh->vertex_count * sizeof(wbm_vertex)) : piece->serial;
    return true;
}

static census census_of(country *land) {
    census seen = {land->registry};
    assert_ok(wbm_snapshot_visit_pieces_in(country_commit(land), (wbm_area){-1e5, -1e5, 1e5, 1e5}, count_piece, &seen,
                                           &error));
    return seen;
}

static void count_lane(void *user, const wbm_lane *lane) {
    (void)lane;
    ++*(size_t *)user;
}

static void a_commit_and_a_listing_of_lanes_build_no_mesh(void **state) {
    country *land = *state;
    lay_town(land, STREETS);
    const wbm_stats plan = wbm_snapshot_plan_stats(country_commit(land));
    assert_int_equal(plan.junctions, STREETS * STREETS);
    assert_int_equal(plan.pieces_built, 0);
    size_t lanes = 0;
    assert_ok(wbm_snapshot_visit_lanes(country_commit(land), NULL, NULL, count_lane, &lanes, &error));
    /* Twelve turns in each junction, and two lanes on each link. */
    assert_int_equal(lanes, 12 * STREETS * STREETS + 2 * 2 * STREETS * (STREETS + 1));
    assert_int_equal(count_built(land), 0);
}

static void a_probe_builds_as_much_in_a_town_of_any_size(void **state) {
    country *land = *state;
    size_t built[2];
    for (int i = 0; i < 2; i++) {
        lay_town(land, (1 + 3 * i) * STREETS);
        assert_true(probe(country_commit(land), BLOCK, BLOCK).junction.id);
        built[i] = count_built(land);
    }
    assert_int_equal(built[1], built[0]);
}

static void nothing_depends_on_the_budget_the_threads_or_what_came_first(void **state) {
    country *land = *state;
    lay_town(land, STREETS);
    const census wanted = census_of(land);
    const wbm_stats stats = wbm_snapshot_stats(country_commit(land));
    const uint64_t hash = country_hash(land);
    assert_int_equal(wanted.count, stats.pieces);
    for (int workers = 0; workers < 2; workers++) {
        country_open(land, (wbm_context_desc){.workers = workers ? 3 : WBM_NO_WORKERS, .road_budget = NO_BUDGET});
        lay_town(land, STREETS);
        probe(country_commit(land), SIDE, workers * SIDE);
        assert_int_equal(census_of(land).sum, wanted.sum);
        assert_int_equal(census_of(land).sum, wanted.sum);
        assert_true(count_built(land) > stats.pieces_built);
        assert_int_equal(wbm_snapshot_stats(country_commit(land)).road_triangles, stats.road_triangles);
        assert_int_equal(country_hash(land), hash);
    }
}

static void memory_stays_flat_along_a_road_that_is_larger_than_the_budget(void **state) {
    country *land = *state;
    country_open(land, (wbm_context_desc){.workers = 2, .road_budget = NO_BUDGET});
    lay_street(land, (wbm_xz){0, 0}, (wbm_xz){40000, 0});
    size_t most[2] = {0};
    for (int x = 0; x < 40000; x += 100) {
        assert_true(probe(country_commit(land), x + 50, 1).road.id);
        most[x >= 10000] = (size_t)wbm_max((double)most[x >= 10000], (double)wbm_registry_counts(land->registry).bytes);
    }
    assert_in_range(most[1], 1, most[0] + most[0] / 4);
}

static bool keep_piece(void *user, const wbm_piece *piece) {
    *(const wbm_piece **)user = piece;
    return !piece->mesh.id;
}

static void a_lent_piece_outlasts_the_budget(void **state) {
    country *land = *state;
    country_open(land, (wbm_context_desc){.workers = 2, .road_budget = NO_BUDGET});
    lay_town(land, STREETS);
    const wbm_piece *lent = NULL;
    wbm_snapshot_visit_pieces(country_commit(land), keep_piece, (void *)&lent);
    census_of(land);
    wbm_registry_sweep(land->registry);
    assert_non_null(wbm_mesh_get(land->registry, lent->mesh));
}

static void count_change(void *user, const wbm_piece *piece) {
    (void)piece;
    ++*(size_t *)user;
}

static size_t count_changes(const wbm_snapshot *before, const wbm_snapshot *after) {
    size_t count = 0;
    assert_ok(wbm_snapshot_compare(before, after, (wbm_piece_listener){count_change, count_change, &count}, &error));
    return count;
}

static void a_world_that_is_built_again_has_no_changes_and_keeps_what_was_lent(void **state) {
    country *land = *state;
    lay_town(land, 3);
    wbm_snapshot *before = wbm_snapshot_retain(country_commit(land));
    const wbm_piece *lent = NULL;
    wbm_snapshot_visit_pieces(before, keep_piece, (void *)&lent);
    const uint64_t serial = lent->serial;
    lay_town(land, 3);
    assert_int_equal(count_changes(before, country_commit(land)), 0);
    wbm_snapshot_release(before);
    wbm_registry_sweep(land->registry);
    assert_int_equal(lent->serial, serial);
    assert_non_null(wbm_mesh_get(land->registry, lent->mesh));
}

static void edit_at_random(country *land, dice *roll, wbm_road *roads, size_t count) {
    wbm_road *road = &roads[roll_below(roll, count)];
    if (road->id) assert_ok(wbm_world_remove_road(land->world, *road, &error));
    const wbm_xz from = {roll_between(roll, 0, SIDE), BLOCK * (double)roll_below(roll, STREETS)};
    *road =
        lay_street(land, from, (wbm_xz){from.x + roll_between(roll, -60, 60), from.z + roll_between(roll, 60, 500)});
    const wbm_xz corner = {roll_between(roll, 0, SIDE), roll_between(roll, 0, SIDE)};
    const wbm_pad_desc pad = {LIST(wbm_xz, corner, {corner.x + 150, corner.z}, {corner.x, corner.z + 150}),
                              .height = WBM_SOME(-9)};
    assert_ok(wbm_world_add_pad(land->world, &pad, NULL, &error));
    const wbm_placed_desc lamp = {.light = &(wbm_light_desc){0}, .at.position = {corner.x + 20, corner.z - 20}};
    assert_ok(wbm_world_add_placed(land->world, &lamp, NULL, &error));
}

/* Chunks that were built, evicted or never entered all meet the same edits. */
static void an_edited_world_equals_one_that_was_never_looked_at(void **state) {
    country *land = *state;
    uint64_t sums[3];
    for (int looks = 0; looks < 3; looks++) {
        country_open(land, (wbm_context_desc){.workers = 2, .road_budget = looks == 2 ? NO_BUDGET : 0});
        lay_town(land, STREETS);
        wbm_road roads[3] = {0};
        dice edits = {1}, places = {2};
        for (int i = 0; i < 6; i++) {
            edit_at_random(land, &edits, roads, WBM_COUNT_OF(roads));
            country_commit(land);
            if (looks == 1) census_of(land);
            for (int k = 0; looks == 2 && k < 3; k++)
                probe(country_commit(land), roll_between(&places, 0, SIDE), roll_between(&places, 0, SIDE));
        }
        sums[looks] = census_of(land).sum;
    }
    assert_int_equal(sums[1], sums[0]);
    assert_int_equal(sums[2], sums[0]);
}

typedef struct prober {
    const wbm_snapshot *snapshot;
    int first;
    bool has_failed;
    double heights[STREETS * STREETS], trips[STREETS * STREETS];
} prober;

static void *probe_junctions(void *user) {
    prober *own = user;
    for (int turn = 0; turn < STREETS * STREETS; turn++) {
        const int i = (own->first + turn) % (STREETS * STREETS), row = i / STREETS;
        wbm_hit hit;
        own->has_failed |= wbm_snapshot_raycast(own->snapshot, (wbm_vec3){i % STREETS * BLOCK, 100, row * BLOCK},
                                                (wbm_vec3){0, -1, 0}, 200, &hit, NULL) != WBM_OK ||
                           !hit.junction.id;
        own->heights[i] = hit.position.y;
        const wbm_route_desc trip = {{50, 1.75}, {i % STREETS * BLOCK + 20, row * BLOCK + 1.75}};
        wbm_route *route = NULL;
        own->has_failed |= wbm_snapshot_route(own->snapshot, &trip, &route, NULL, NULL) != WBM_OK;
        own->trips[i] = route ? wbm_route_length(route) : 0;
        wbm_route_release(route);
    }
    return NULL;
}

static void threads_that_evict_each_others_chunks_get_the_same_answers(void **state) {
    country *land = *state;
    country_open(land, (wbm_context_desc){.workers = 2, .road_budget = NO_BUDGET});
    lay_town(land, STREETS);
    prober all[THREADS];
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++) {
        all[i] = (prober){country_commit(land), i / 2 * STREETS * STREETS / 2};
        assert_int_equal(pthread_create(&threads[i], NULL, probe_junctions, &all[i]), 0);
    }
    for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
    for (int i = 0; i < THREADS; i++) {
        assert_false(all[i].has_failed);
        assert_memory_equal(all[i].heights, all[0].heights, sizeof all[0].heights);
        assert_memory_equal(all[i].trips, all[0].trips, sizeof all[0].trips);
        assert_true(all[i].trips[STREETS * STREETS - 1] > SIDE);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        country_test(a_commit_and_a_listing_of_lanes_build_no_mesh),
        country_test(a_probe_builds_as_much_in_a_town_of_any_size),
        country_test(nothing_depends_on_the_budget_the_threads_or_what_came_first),
        country_test(memory_stays_flat_along_a_road_that_is_larger_than_the_budget),
        country_test(a_lent_piece_outlasts_the_budget),
        country_test(a_world_that_is_built_again_has_no_changes_and_keeps_what_was_lent),
        country_test(an_edited_world_equals_one_that_was_never_looked_at),
        country_test(threads_that_evict_each_others_chunks_get_the_same_answers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
