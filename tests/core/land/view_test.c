/* The streaming view: what it draws is whole at every moment, changes gently, and stays within its budgets. */
#include "base/containers/map.h"
#include "field/filters/blocks.h"
#include "support/country.h"
#include "terrain/landscape.h"

#include <sched.h>

#define LAST WBM_TILE_CELLS

static const wbm_view_tile *tile_holding(const wbm_terrain_frame *frame, wbm_xz place) {
    const wbm_view_tile *found = NULL;
    for (size_t i = 0; i < frame->tile_count; i++) {
        const wbm_view_tile *tile = &frame->tiles[i];
        const wbm_xz from = wbm_xz_scale(wbm_xz_sub(place, tile->data->origin), 1 / tile->data->spacing);
        if (from.x < 0 || from.z < 0 || from.x >= LAST || from.z >= LAST) continue;
        assert_null(found);
        found = tile;
    }
    return found;
}

static wbm_vec3 vertex_at(const wbm_view_tile *tile, wbm_xz place) {
    const wbm_xz from = wbm_xz_scale(wbm_xz_sub(place, tile->data->origin), 1 / tile->data->spacing);
    assert_true(from.x == floor(from.x) && from.z == floor(from.z));
    return wbm_view_tile_vertex(tile, (int)from.x, (int)from.z);
}

/* Every vertex on a tile's edge is one of the neighbour's, where that is no finer. */
static void assert_no_crack(const wbm_terrain_frame *frame) {
    for (size_t i = 0; i < frame->tile_count; i++) {
        const wbm_view_tile *tile = &frame->tiles[i];
        for (int side = 0; side < 4; side++) {
            const int line = side % 2 * LAST;
            const double out = (side % 2 ? LAST + 0.1 : -0.1) * tile->data->spacing, half = 31.9 * tile->data->spacing;
            const wbm_view_tile *other = tile_holding(
                frame, wbm_xz_add(tile->data->origin, side < 2 ? (wbm_xz){out, half} : (wbm_xz){half, out}));
            if (!other || other->data->place.level < tile->data->place.level) continue;
            for (int k = 0; k <= LAST; k += k % 16 ? 15 : 1) {
                const wbm_vec3 own = wbm_view_tile_vertex(tile, side < 2 ? line : k, side < 2 ? k : line);
                assert_true(wbm_vec3_equal(own, vertex_at(other, wbm_xz_of(own))));
            }
        }
    }
}

/* Of the drawn triangles, away from the edges of tiles. */
static double drawn_height(const wbm_terrain_frame *frame, wbm_xz place) {
    const wbm_view_tile *tile = tile_holding(frame, place);
    assert_non_null(tile);
    const wbm_tile_point spot = wbm_tile_point_at(tile->data, place);
    double height = 0;
    for (int k = 0; k < 3; k++)
        height +=
            spot.shares[k] *
            wbm_view_tile_vertex(tile, (int)spot.corners[k] % WBM_TILE_SIDE, (int)spot.corners[k] / WBM_TILE_SIDE).y;
    return height;
}

static wbm_terrain_view *open_view(country *land, wbm_terrain_view_desc desc) {
    wbm_terrain_view *view = NULL;
    assert_ok(wbm_terrain_view_create(land->context, &desc, &view, &error));
    return view;
}

static wbm_terrain_frame update(country *land, wbm_terrain_view *view, wbm_vec3 camera) {
    wbm_terrain_frame frame;
    assert_ok(wbm_terrain_view_update(view, country_commit(land), camera, &frame, &error));
    return frame;
}

static wbm_terrain_frame finish(country *land, wbm_terrain_view *view, wbm_vec3 camera) {
    wbm_terrain_frame frame;
    assert_ok(wbm_terrain_view_finish(view, country_commit(land), camera, &frame, &error));
    assert_true(frame.settled);
    return frame;
}

/* Hills, with a cliff of 1000 m along x = 300. */
static void lay_cliff(country *land) {
    field_kit *kit = &land->fields;
    wbm_field *step =
        kit_apply(kit, WBM_FIELD_ABOVE, kit_input(kit, WBM_FIELD_X), kit_number(kit, 300), kit_number(kit, 2));
    country_terrain(land, (wbm_terrain_desc){kit_add(kit, kit_hills(kit), kit_times(kit, step, 1000))});
}

static void a_finished_view_covers_its_range_finest_at_the_camera(void **state) {
    lay_cliff(*state);
    const wbm_vec3 cameras[] = {{10, 30, -20}, {290, 500, 64}, {-9.99e8, 20, 9.99e8}, {8192, 9000, 0}};
    wbm_terrain_view *view = open_view(*state, (wbm_terrain_view_desc){0});
    for (size_t k = 0; k < WBM_COUNT_OF(cameras); k++) {
        const wbm_terrain_frame frame = finish(*state, view, cameras[k]);
        assert_no_crack(&frame);
        for (int n = 0; n < 400; n++)
            assert_non_null(tile_holding(
                &frame, wbm_xz_along(wbm_xz_of(cameras[k]), (wbm_xz){cos(n), sin(n)}, 16000 / (1 + n % 40 * 0.5))));
        /* From 8 km up, cells of 32 m are fine enough. */
        assert_true(k < 3 ? frame.tiles[0].data->place.level == 0 : frame.tiles[0].data->place.level >= 5);
        assert_true(frame.tile_count < 900);
    }
    wbm_terrain_view_destroy(view);
}

static void tiles_arrive_within_the_limit_before_they_are_drawn_and_never_crack(void **state) {
    country *land = *state;
    const wbm_allocator allocator = wbm_default_allocator();
    for (int workers = WBM_NO_WORKERS; workers <= 3; workers += 4) {
        country_open(land, (wbm_context_desc){.workers = workers});
        lay_cliff(land);
        wbm_terrain_view *view = open_view(land, (wbm_terrain_view_desc){.range = 2000, .arrivals = 9});
        wbm_map arrived = {0};
        wbm_terrain_frame frame = {0};
        for (int step = 0; step < 60 || !frame.settled; step++) {
            const double flown = wbm_min(step, 60);
            frame = update(land, view, (wbm_vec3){flown * 11, flown * 17, flown * -23});
            assert_true(frame.arrival_count <= 9);
            for (size_t i = 0; i < frame.arrival_count; i++)
                assert_true(wbm_map_put(&arrived, &allocator, frame.arrivals[i].id, view));
            for (size_t i = 0; i < frame.tile_count; i++)
                assert_true(wbm_map_get(&arrived, frame.tiles[i].tile.id) &&
                            wbm_map_get(&arrived, frame.tiles[i].parent.id));
            if (step < 200) assert_no_crack(&frame);
            sched_yield();
        }
        wbm_map_free(&arrived, &allocator);
        wbm_terrain_view_destroy(view);
    }
}

/* A pop would move the ground by all that two levels differ. An update may move it by a quarter of that for each. */
static void ground_never_pops_as_the_camera_comes_nearer(void **state) {
    country *land = *state;
    country_open(land, (wbm_context_desc){.workers = WBM_NO_WORKERS});
    country_terrain(land, (wbm_terrain_desc){kit_times(
                              &land->fields, kit_noise(&land->fields, (wbm_noise_desc){.wavelength = 11}), 5)});
    wbm_terrain_view *view = open_view(land, (wbm_terrain_view_desc){.range = 1000});
    wbm_terrain_frame frame = finish(land, view, (wbm_vec3){-500, 10, 0});
    enum { PLACES = 12 };
    double heights[PLACES], differences[PLACES] = {0};
    wbm_xz places[PLACES];
    for (int k = 0; k < PLACES; k++) {
        places[k] = (wbm_xz){20.3 + 2.1 * k, 21.6 + 1.7 * k};
        assert_true(tile_holding(&frame, places[k])->data->place.level >= 2);
        heights[k] = drawn_height(&frame, places[k]);
        for (int level = 0; level < 3; level++)
            differences[k] += fabs(country_height(land, level, places[k]) - country_height(land, level + 1, places[k]));
    }
    for (int step = 0; step < 200 || !frame.settled; step++) {
        frame = update(land, view, (wbm_vec3){wbm_min(-500 + 2.5 * step, 0), 10, 0});
        for (int k = 0; k < PLACES; k++) {
            const double height = drawn_height(&frame, places[k]);
            assert_near(height, heights[k], 0.26 * differences[k] + 0.01);

            heights[k] = height;
        }
    }
    for (int k = 0; k < PLACES; k++) assert_near(heights[k], country_height(land, 0, places[k]), 1e-6);
    wbm_terrain_view_destroy(view);
}

static void memory_stays_flat_over_a_flight_of_100_km(void **state) {
    country *land = *state;
    const long budget = 24 << 20;
    country_open(land, (wbm_context_desc){.workers = 2, .terrain_budget = (size_t)budget});
    country_terrain(land, (wbm_terrain_desc){kit_hills(&land->fields), 8});
    wbm_terrain_view *view = open_view(land, (wbm_terrain_view_desc){0});
    size_t arrivals = 0;
    for (int km = 0; km <= 100; km++) {
        arrivals += finish(land, view, (wbm_vec3){km * 800, 100, km * -600}).arrival_count;
        wbm_registry_sweep(land->registry);
        assert_true(atomic_load(&land->parts->test.heap.bytes) < budget);
    }
    assert_true(arrivals * WBM_TILE_VERTICES * 8 > 4 * (size_t)budget);
    wbm_terrain_view_destroy(view);
}

static void an_edit_shows_all_at_once_and_uploads_only_what_changed(void **state) {
    country *land = *state;
    country_terrain(land, (wbm_terrain_desc){0});
    const wbm_vec3 camera = {0, 20, 0};
    wbm_terrain_view *view = open_view(land, (wbm_terrain_view_desc){.arrivals = 2});
    wbm_terrain_frame frame = finish(land, view, camera);
    const size_t tile_count = frame.tile_count;
    country_road(land,
                 (wbm_road_desc){.profile = land->parts->plain, .points = POINTS({AT(20, -5, 30)}, {AT(40, -5, 30)})});
    size_t arrivals = 0;
    do {
        frame = update(land, view, camera);
        arrivals += frame.arrival_count;
        assert_int_equal(frame.tile_count, tile_count);
        assert_near(drawn_height(&frame, (wbm_xz){30, 30}), frame.snapshot == country_commit(land) ? -5 : 0, 0.1);
        sched_yield();
    } while (!frame.settled);
    /* A few of each level. */
    assert_in_range(arrivals, 8, tile_count / 6);

    assert_ok(wbm_world_set_terrain(land->world, NULL, &error));
    frame = update(land, view, camera);
    assert_true(frame.settled && frame.tile_count == 0 && frame.snapshot == country_commit(land));
    wbm_terrain_view_destroy(view);
}

typedef struct gate {
    atomic_int claims;
    atomic_bool is_open;
} gate;

static void wait_at_gate(void *user, wbm_block_event event, wbm_block_key key) {
    gate *shut = user;
    (void)key;
    shut->claims += event == WBM_BLOCK_CLAIMED;
    while (!shut->is_open) sched_yield();
}

static void an_update_never_waits_for_a_slow_field_and_replacing_it_cancels_the_work(void **state) {
    country *land = *state;
    static gate shut;
    assert_true(wbm_blocks_observe(land->context, (wbm_block_observer){wait_at_gate, &shut}));
    country_terrain(land, (wbm_terrain_desc){kit_blur(&land->fields, kit_hills(&land->fields), 2000)});
    wbm_terrain_view *view = open_view(land, (wbm_terrain_view_desc){0});
    while (shut.claims < 2) {
        assert_true(update(land, view, (wbm_vec3){0}).pending > 0);
        sched_yield();
    }
    country_terrain(land, (wbm_terrain_desc){0});
    update(land, view, (wbm_vec3){0});
    shut.is_open = true;
    assert_true(finish(land, view, (wbm_vec3){0}).tile_count > 0);
    wbm_terrain_view_destroy(view);
    assert_int_equal(shut.claims, 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        country_test(a_finished_view_covers_its_range_finest_at_the_camera),
        country_test(tiles_arrive_within_the_limit_before_they_are_drawn_and_never_crack),
        country_test(ground_never_pops_as_the_camera_comes_nearer),
        country_test(memory_stays_flat_over_a_flight_of_100_km),
        country_test(an_edit_shows_all_at_once_and_uploads_only_what_changed),
        country_test(an_update_never_waits_for_a_slow_field_and_replacing_it_cancels_the_work),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
