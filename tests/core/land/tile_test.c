/* Tiles: their samples, their seams, and the cache that holds them. */
#include "field/filters/blocks.h"
#include "support/country.h"
#include "terrain/landscape.h"

#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>

#define LAST WBM_TILE_CELLS

static void assert_same_vertex(const wbm_tile_data *a, size_t in_a, const wbm_tile_data *b, size_t in_b) {
    assert_memory_equal(a->heights + in_a, b->heights + in_b, sizeof *a->heights);
    assert_memory_equal(a->normals + 2 * in_a, b->normals + 2 * in_b, 2 * sizeof *a->normals);
    int total = 0;
    for (size_t slot = 0; slot < WBM_MAX_TERRAIN_MATERIALS; slot++) {
        const int weight = a->weights[slot] ? a->weights[slot][in_a] : 0;
        assert_int_equal(weight, b->weights[slot] ? b->weights[slot][in_b] : 0);
        total += weight;
    }
    assert_int_equal(total, 255);
}

static void assert_seamless(country *land, wbm_tile_place place) {
    wbm_tile tiles[3];
    const wbm_tile_data *own = country_tile(land, place, &tiles[0]);
    const wbm_tile_data *east = country_tile(land, (wbm_tile_place){place.level, place.i + 1, place.j}, &tiles[1]);
    const wbm_tile_data *south = country_tile(land, (wbm_tile_place){place.level, place.i, place.j + 1}, &tiles[2]);
    for (size_t k = 0; k < WBM_TILE_SIDE; k++) {
        assert_same_vertex(own, k * WBM_TILE_SIDE + LAST, east, k * WBM_TILE_SIDE);
        assert_same_vertex(own, LAST * WBM_TILE_SIDE + k, south, k);
    }
    for (int k = 0; k < 3; k++) country_release(land, tiles[k]);
}

/* Hills round `middle` with all that can shape them: roads that bridge and bore, a pad, a lake and scatter. */
static void furnish(country *land, wbm_xz middle, double cell) {
    field_kit *kit = &land->fields;
    const double x = middle.x, z = middle.z;
    country_new_world(land, (wbm_world_desc){.area = {x - 130, z - 130, x + 130, z + 130}});
    wbm_field *near_road = kit_apply(kit, WBM_FIELD_BELOW, kit_input(kit, WBM_FIELD_ROAD_DISTANCE), kit_number(kit, 40),
                                     kit_number(kit, 60));
    wbm_field *gentle =
        kit_apply(kit, WBM_FIELD_BELOW, kit_input(kit, WBM_FIELD_SLOPE), kit_number(kit, 20), kit_number(kit, 20));
    country_terrain(
        land,
        (wbm_terrain_desc){
            kit_times(kit, kit_noise(kit, (wbm_noise_desc){.wavelength = 150, .octaves = 4}), 70), cell,
            LIST(wbm_layer_desc, {land->parts->asphalt}, {land->parts->dirt, gentle}, {land->parts->white, near_road}),
            LIST(wbm_scatter_desc, {&land->parts->lamp, 1, 0.01, gentle})});
    country_road(land,
                 (wbm_road_desc){.profile = land->parts->street,
                                 .tunnel = WBM_SOME(8),
                                 .points = POINTS({AT(x - 140, 0, z - 70)}, {AT(x, 3, z + 2), .bank = WBM_SOME(8)},
                                                  {AT(x + 140, -4, z + 64)})});
    country_road(land, (wbm_road_desc){.profile = land->parts->fenced,
                                       NO_STRUCTURES,
                                       .points = POINTS({AT(x - 64, 12, z - 140)}, {AT(x - 64, 12, z + 140)})});
    const wbm_pad_desc pad = {LIST(wbm_xz, {x + 40, z - 90}, {x + 90, z - 70}, {x + 60, z - 30}),
                              .material = land->parts->concrete};
    assert_ok(wbm_world_add_pad(land->world, &pad, NULL, &error));
    assert_ok(wbm_world_add_water(land->world, &(wbm_water_desc){-15}, NULL, &error));
}

static void neighbours_share_every_bit_of_their_edge(void **state) {
    const struct {
        wbm_xz middle;
        double cell;
    } sites[] = {{{0, 0}, 1}, {{-9.9e8, 9.9e8}, 1}, {{1e7, 333}, 0.7}, {{17, -5}, 5}};
    for (size_t k = 0; k < WBM_COUNT_OF(sites); k++) {
        furnish(*state, sites[k].middle, sites[k].cell);
        for (int level = 0; level < 5; level++) {
            const double width = wbm_tile_width(wbm_snapshot_palette(country_commit(*state)).cell, level);
            const int32_t i = (int32_t)floor(sites[k].middle.x / width), j = (int32_t)floor(sites[k].middle.z / width);
            for (int32_t n = 0; n < 9; n++)
                assert_seamless(*state, (wbm_tile_place){level, i - 2 + n % 3, j - 2 + n / 3});
        }
    }
}

static void every_instruction_set_gives_the_same_bits(void **state) {
    uint64_t hashes[WBM_SIMD_AVX512 + 1];
    for (wbm_simd simd = WBM_SIMD_BASELINE; simd <= WBM_SIMD_AVX512; simd++) {
        country_open(*state, (wbm_context_desc){.workers = (int)simd, .simd = simd});
        furnish(*state, (wbm_xz){5, 7}, 1);
        hashes[simd] = country_hash(*state);
        assert_int_equal(hashes[simd], hashes[WBM_SIMD_BASELINE]);
    }
}

/* What the observer saw of the blocks. */
typedef struct witness {
    pthread_mutex_t lock;
    struct sighting {
        wbm_block_key key;
        pthread_t maker;
        int made, reused, reused_elsewhere;
    } blocks[512];
    size_t count;
} witness;

static void watch_and_yield(void *user, wbm_block_event event, wbm_block_key key) {
    witness *seen = user;
    pthread_mutex_lock(&seen->lock);
    struct sighting *block = seen->blocks;
    while (block < seen->blocks + seen->count && memcmp(&block->key, &key, sizeof key) != 0) block++;
    if (block == seen->blocks + WBM_COUNT_OF(seen->blocks)) abort();
    if (block == seen->blocks + seen->count) seen->blocks[seen->count++] = (struct sighting){key};
    if (event == WBM_BLOCK_CLAIMED) block->maker = pthread_self();
    block->made += event == WBM_BLOCK_WRITTEN;
    block->reused += event == WBM_BLOCK_REUSED;
    block->reused_elsewhere += event == WBM_BLOCK_REUSED && !pthread_equal(block->maker, pthread_self());
    pthread_mutex_unlock(&seen->lock);
    if (event != WBM_BLOCK_REUSED) sched_yield();
}

static void open_blurred(country *land, int workers, witness *seen, double radius) {
    country_open(land, (wbm_context_desc){.workers = workers});
    seen->count = 0;
    assert_true(wbm_blocks_observe(land->context, (wbm_block_observer){watch_and_yield, seen}));
    country_new_world(land, (wbm_world_desc){.area = {0, 0, 384, 384}});
    field_kit *kit = &land->fields;
    country_terrain(land, (wbm_terrain_desc){kit_blur(kit, kit_times(kit, kit_hills(kit), 3), radius)});
}

static void any_number_of_workers_gives_the_tiles_of_one_thread(void **state) {
    static witness seen = {PTHREAD_MUTEX_INITIALIZER};
    country *land = *state, alone = {0};
    open_blurred(&alone, WBM_NO_WORKERS, &seen, 8);
    assert_ok(wbm_world_wait(alone.world, &error));
    int shared = 0;
    for (int workers = 1; workers <= 32; workers++) {
        open_blurred(land, workers, &seen, 8);
        assert_ok(wbm_world_wait(land->world, &error));
        for (int32_t n = 0; n < 36; n++) {
            wbm_tile got, wanted;
            const wbm_tile_place place = {0, n % 6, n / 6};
            assert_int_equal(wbm_tile_digest(country_tile(land, place, &got)),
                             wbm_tile_digest(country_tile(&alone, place, &wanted)));
            country_release(land, got);
            country_release(&alone, wanted);
        }
        for (int32_t n = 0; n < 5; n++) assert_seamless(land, (wbm_tile_place){0, n, 4 - n});
        for (size_t i = 0; i < seen.count; i++) {
            assert_int_equal(seen.blocks[i].made, 1);
            shared += seen.blocks[i].reused_elsewhere;
        }
    }
    assert_true(shared > 0);
    country_close(&alone);
}

/* With a radius of 8 m the blur's blocks have cells of 1 m, and so lie just as the tiles do. */
static void a_tile_reuses_the_blocks_that_its_neighbour_generated(void **state) {
    static witness seen = {PTHREAD_MUTEX_INITIALIZER};
    open_blurred(*state, WBM_NO_WORKERS, &seen, 8);
    country_height(*state, 0, (wbm_xz){32, 32});
    const size_t generated = seen.count;
    int reused_before[WBM_COUNT_OF(seen.blocks)];
    for (size_t i = 0; i < generated; i++) reused_before[i] = seen.blocks[i].reused;
    country_height(*state, 0, (wbm_xz){96, 32});
    int own_blocks = 0;
    for (size_t i = 0; i < generated; i++) {
        if (seen.blocks[i].key.column != 1 || seen.blocks[i].key.row != 0) continue;
        assert_int_equal(seen.blocks[i].made, 1);
        assert_true(seen.blocks[i].reused > reused_before[i]);
        own_blocks++;
    }
    /* That of the source, and the blurred one. */
    assert_int_equal(own_blocks, 2);
}

static void normals_and_slopes_are_those_of_the_ground(void **state) {
    country *land = *state;
    field_kit *kit = &land->fields;
    wbm_field *slope_of_90 = kit_times(kit, kit_input(kit, WBM_FIELD_SLOPE), 1 / 90.0);
    for (int degrees = 0; degrees < 90; degrees += 11) {
        const double rise = tan(degrees * WBM_PI / 180);
        wbm_field *plane = kit_add(kit, kit_times(kit, kit_input(kit, WBM_FIELD_X), 0.6 * rise),
                                   kit_times(kit, kit_input(kit, WBM_FIELD_Z), -0.8 * rise));
        country_terrain(
            land, (wbm_terrain_desc){plane, 2,
                                     LIST(wbm_layer_desc, {land->parts->asphalt}, {land->parts->dirt, slope_of_90})});
        wbm_tile tile;
        const wbm_tile_data *data = country_tile(land, (wbm_tile_place){1, -1, 0}, &tile);
        const wbm_vec3 wanted = wbm_unit_or((wbm_vec3){-0.6 * rise, 1, 0.8 * rise}, WBM_UP);
        for (size_t vertex = 0; vertex < WBM_TILE_VERTICES; vertex += 16) {
            assert_near(wbm_distance(wbm_tile_normal(data, vertex), wanted), 0, 2e-3);
            assert_near(data->weights[1] ? data->weights[1][vertex] : 0, 255 * degrees / 90.0, 0.52);
        }
        country_release(land, tile);
    }
}

static void keep_problem(void *user, const wbm_problem *problem) {
    assert_string_equal(problem->code, "not_finite");
    *(wbm_vec3 *)user = problem->position;
}

static void values_that_are_not_finite_are_replaced_and_reported(void **state) {
    country *land = *state;
    field_kit *kit = &land->fields;
    country_new_world(land, (wbm_world_desc){.area = {0, 0, 128, 64}});
    wbm_field *across = kit_add(kit, kit_input(kit, WBM_FIELD_X), kit_number(kit, -70));
    wbm_field *faults[] = {kit_apply(kit, WBM_FIELD_DIVIDE, kit_number(kit, 1e5), across, NULL),
                           kit_apply(kit, WBM_FIELD_DIVIDE, across, across, NULL)};
    for (size_t k = 0; k < 4; k++) {
        country_terrain(land, (wbm_terrain_desc){k < 2 ? faults[k] : NULL, 1,
                                                 LIST(wbm_layer_desc, {0}, {.where = k < 2 ? NULL : faults[k % 2]})});
        wbm_vec3 position = {0};
        assert_ok(wbm_snapshot_visit_problems(country_commit(land), keep_problem, &position, &error));
        assert_near(position.x, 70, 0);
        wbm_tile tile;
        const wbm_tile_data *data = country_tile(land, (wbm_tile_place){0, 1, 0}, &tile);
        for (size_t vertex = 0; vertex < WBM_TILE_VERTICES; vertex++) {
            assert_true(isfinite(data->heights[vertex]));
            assert_true(wbm_tile_normal(data, vertex).y > 0);
        }
        country_release(land, tile);
    }
}

static void moving_a_road_rebuilds_only_the_tiles_that_it_touched(void **state) {
    country *land = *state;
    country_terrain(land, (wbm_terrain_desc){kit_times(&land->fields, kit_hills(&land->fields), 0.2)});
    country_road(land, (wbm_road_desc){.profile = land->parts->street,
                                       .points = POINTS({ON_TERRAIN(0, 420)}, {ON_TERRAIN(500, 420)})});
    wbm_road_point points[] = {{ON_TERRAIN(90, 96)}, {ON_TERRAIN(160, 96)}};
    const wbm_road_desc desc = {.profile = land->parts->street, .points = points, 2};
    const wbm_road road = country_road(land, desc);
    wbm_tile before[64], after;
    for (int32_t n = 0; n < 64; n++) country_tile(land, (wbm_tile_place){0, n % 8, n / 8}, &before[n]);
    points[1].position.z = 99;
    assert_ok(wbm_world_update_road(land->world, road, &desc, &error));
    for (int32_t n = 0; n < 64; n++) {
        country_tile(land, (wbm_tile_place){0, n % 8, n / 8}, &after);
        assert_int_equal(after.id != before[n].id, n == 9 || n == 10);
        country_release(land, before[n]);
        country_release(land, after);
    }
}

static void a_reloaded_world_finds_its_tiles_and_a_replaced_terrain_frees_them(void **state) {
    country *land = *state;
    wbm_tile first, second;
    furnish(land, (wbm_xz){0, 0}, 1);
    country_tile(land, (wbm_tile_place){0}, &first);
    country_release(land, first);
    wbm_world *old = land->world;
    land->world = NULL;
    furnish(land, (wbm_xz){0, 0}, 1);
    wbm_world_destroy(old);
    country_tile(land, (wbm_tile_place){0}, &second);
    country_release(land, second);
    assert_int_equal(first.id, second.id);

    assert_ok(wbm_world_set_terrain(land->world, NULL, &error));
    assert_ok(wbm_world_wait(land->world, &error));
    assert_int_equal(wbm_registry_counts(land->registry).tiles, 0);
}

typedef struct tourist {
    const country *land;
    size_t tiles, stop_after;
    long most_bytes;
} tourist;

static wbm_status note_tile(void *user, const wbm_tile_data *tile, wbm_error *error) {
    tourist *walker = user;
    const long bytes = atomic_load(&walker->land->parts->test.heap.bytes);
    (void)error;
    assert_int_equal((tile->place.j + 1) * 40 + tile->place.i, walker->tiles++);
    walker->most_bytes = bytes > walker->most_bytes ? bytes : walker->most_bytes;
    return WBM_OK;
}

static bool goes_on(void *user, size_t done, size_t total) {
    assert_int_equal(total, 1600);
    return done < ((tourist *)user)->stop_after;
}

static void a_visit_goes_row_by_row_within_the_budget_and_can_be_cancelled(void **state) {
    country *land = *state;
    country_open(land, (wbm_context_desc){.workers = 2, .terrain_budget = 4 << 20});
    country_terrain(land, (wbm_terrain_desc){kit_hills(&land->fields)});
    const wbm_area area = {0, -1, 2560, 2496};
    tourist walker = {land, .stop_after = SIZE_MAX};
    const wbm_progress progress = {goes_on, &walker};
    assert_ok(wbm_snapshot_visit_tiles(country_commit(land), area, 0, note_tile, &walker, &progress, &error));
    assert_int_equal(walker.tiles, 1600);
    assert_true(walker.most_bytes < 8 << 20);

    walker = (tourist){land, .stop_after = 100};
    assert_fails(wbm_snapshot_visit_tiles(country_commit(land), area, 0, note_tile, &walker, &progress, &error),
                 WBM_ERROR_CANCELLED, "of 1600");
    assert_fails(
        wbm_snapshot_visit_tiles(country_commit(land), (wbm_area){0, 0, 1e6, 1e6}, 0, NULL, NULL, NULL, &error),
        WBM_ERROR_LIMIT, "limit of 4194304");
}

static void a_copy_stands_in_the_same_place_at_every_level(void **state) {
    country *land = *state;
    furnish(land, (wbm_xz){128, 128}, 1);
    double sums[3] = {0};
    size_t counts[3] = {0};
    for (int level = 0; level < 3; level++) {
        for (int32_t n = 0, side = 4 >> level; n < side * side; n++) {
            wbm_tile tile;
            const wbm_tile_data *data = country_tile(land, (wbm_tile_place){level, n % side, n / side}, &tile);
            for (size_t i = 0; i < data->copy_count; i++) {
                const wbm_transform copy = wbm_tile_copy_transform(data, &data->copies[i]);
                assert_near(copy.position.y, country_height(land, level, wbm_xz_of(copy.position)), 1e-3);
                sums[level] += copy.position.x + 3 * copy.position.z + copy.x.x;
            }
            counts[level] += data->copy_count;
            country_release(land, tile);
        }
        assert_int_equal(counts[level], counts[0]);
        assert_near(sums[level], sums[0], 0.01);
    }
    assert_true(counts[0] > 50);
}

static void a_ray_meets_the_triangles_that_a_probe_finds(void **state) {
    country *land = *state;
    country_terrain(land, (wbm_terrain_desc){kit_times(&land->fields, kit_hills(&land->fields), 3), 3});
    const wbm_snapshot *snapshot = country_commit(land);
    for (int k = 0; k < 200; k++) {
        /* Every fourth runs along the edges of tiles and cells. */
        const wbm_xz heading = k % 4 ? (wbm_xz){cos(k), sin(k)} : (wbm_xz){k % 3 - 1, k % 8 ? 1 : 0};
        const wbm_vec3 from = {192.0 * (k % 5), 160, k % 4 ? 7.3 * k : 0},
                       direction = wbm_unit_or(wbm_xz_at(heading, -0.2 - k % 7), WBM_UP);
        wbm_hit hit;
        assert_ok(wbm_snapshot_raycast(snapshot, from, direction, 1e9, &hit, &error));
        assert_true(hit.found);
        const wbm_vec3 end = wbm_along(from, direction, hit.distance);
        assert_near(end.y, country_height(land, 0, wbm_xz_of(end)), 1e-6);
        for (int step = 0; step < 50; step++) {
            const wbm_vec3 passed = wbm_between(from, end, step / 50.0);
            assert_true(passed.y > country_height(land, 0, wbm_xz_of(passed)));
        }
        assert_ok(wbm_snapshot_raycast(snapshot, from, direction, hit.distance - 0.01, &hit, &error));
        assert_false(hit.found);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        country_test(neighbours_share_every_bit_of_their_edge),
        country_test(every_instruction_set_gives_the_same_bits),
        country_test(any_number_of_workers_gives_the_tiles_of_one_thread),
        country_test(a_tile_reuses_the_blocks_that_its_neighbour_generated),
        country_test(normals_and_slopes_are_those_of_the_ground),
        country_test(values_that_are_not_finite_are_replaced_and_reported),
        country_test(moving_a_road_rebuilds_only_the_tiles_that_it_touched),
        country_test(a_reloaded_world_finds_its_tiles_and_a_replaced_terrain_frees_them),
        country_test(a_visit_goes_row_by_row_within_the_budget_and_can_be_cancelled),
        country_test(a_copy_stands_in_the_same_place_at_every_level),
        country_test(a_ray_meets_the_triangles_that_a_probe_finds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
