/* The view of roads: it shows each road exactly once at every moment, in step with the ground, within its budgets. */
#include "support/towns.h"
#include "terrain/landscape.h"

#include <sched.h>

/* A host that keeps count. */
typedef struct host {
    country *land;
    wbm_road_view *view;
    wbm_road_view_frame frame;
    size_t held, arrivals;
    size_t weight, last_weight; /* Of all that arrived in this update, and of the last of those. */
    size_t refusals;            /* So many more arrivals fail. */
} host;

static wbm_status arrive(void *user, wbm_view_piece *shown, wbm_error *error) {
    host *h = user;
    assert_null(shown->user);
    if (h->refusals) {
        h->refusals--;
        *error = (wbm_error){WBM_ERROR_LIMIT, "", "the host is full"};
        return error->status;
    }
    const wbm_mesh_data *mesh = wbm_mesh_get(h->land->registry, shown->piece->mesh);
    h->weight += h->last_weight = (mesh ? mesh->vertex_count : 0) + shown->piece->instance_count;
    h->held++;
    h->arrivals++;
    shown->user = h;
    return WBM_OK;
}

static void depart(void *user, wbm_view_piece *shown) {
    assert_ptr_equal(shown->user, user);
    ((host *)user)->held--;
}

static void open_host(host *h, country *land, wbm_road_view_desc desc) {
    *h = (host){land};
    desc.listener = (wbm_view_listener){arrive, depart, h};
    assert_ok(wbm_road_view_create(land->context, &desc, &h->view, &error));
}

static void close_host(host *h) {
    wbm_road_view_destroy(h->view);
    assert_int_equal(h->held, 0);
}

static void update(host *h, wbm_vec3 camera) {
    h->weight = h->last_weight = 0;
    assert_ok(wbm_road_view_update(h->view, country_commit(h->land), camera, &h->frame, &error));
    sched_yield();
}

static void finish(host *h, wbm_vec3 camera) {
    assert_ok(wbm_road_view_finish(h->view, country_commit(h->land), camera, &h->frame, &error));
    assert_true(h->frame.settled && h->frame.pending == 0);
    assert_ptr_equal(h->frame.snapshot, country_commit(h->land));
}

/* Every level has all the lights, so they tell whether something is missing, or is there twice. */
static size_t lights_in(const host *h) {
    size_t lights = 0;
    for (size_t i = 0; i < h->frame.cell_count; i++) {
        for (size_t k = 0; k < h->frame.cells[i].piece_count; k++) {
            assert_ptr_equal(h->frame.cells[i].pieces[k]->user, h);
            lights += h->frame.cells[i].pieces[k]->piece->light_count;
        }
    }
    return lights;
}

static double road_height(const host *h, wbm_xz place) {
    double top = -INFINITY;
    for (size_t i = 0; i < h->frame.cell_count; i++) {
        const wbm_view_cell *cell = &h->frame.cells[i];
        if (!wbm_areas_touch(wbm_area_of(cell->bounds), wbm_area_around(place, 0))) continue;
        for (size_t k = 0; k < cell->piece_count; k++)
            top = fmax(top, piece_height(h->land->registry, cell->pieces[k]->piece, WBM_MESH_SURFACE, place));
    }
    return top;
}

/* Along the x axis, at a height of 0. */
static void lay_street(country *land, double length) {
    country_road(land,
                 (wbm_road_desc){.profile = town_street(land), .points = POINTS({AT(0, 0, 9)}, {AT(length, 0, 9)})});
}

static double distance_to(wbm_tile_place place, wbm_vec3 camera) {
    const wbm_area area = wbm_tile_area(WBM_ROAD_CELL_SIZE / WBM_TILE_CELLS, place);
    return wbm_distance(camera,
                        (wbm_vec3){wbm_clamp(camera.x, area.x0, area.x1), 0, wbm_clamp(camera.z, area.z0, area.z1)});
}

static void a_finished_view_has_each_piece_once_at_the_level_that_its_distance_says(void **state) {
    lay_street(*state, 15000);
    host h;
    open_host(&h, *state, (wbm_road_view_desc){.detail = 3});
    const wbm_vec3 cameras[] = {{0, 20, 0}, {7000, 2, 300}, {7100, 5000, 0}, {14000, 50, -900}};
    for (size_t k = 0; k < WBM_COUNT_OF(cameras); k++) {
        finish(&h, cameras[k]);
        assert_int_equal(lights_in(&h), 2 * 15000 / 25);
        double last = 0;
        for (size_t i = 0; i < h.frame.cell_count; i++) {
            const wbm_tile_place place = h.frame.cells[i].place;
            const wbm_tile_place parent = {place.level + 1, (int32_t)floor(place.i / 2.0),
                                           (int32_t)floor(place.j / 2.0)};
            const double distance = distance_to(place, cameras[k]), width = ldexp(WBM_ROAD_CELL_SIZE, place.level);
            /* Give or take the height of the props. */
            assert_true(place.level == 0 || distance >= 1.5 * width);
            assert_true(distance_to(parent, cameras[k]) < 3 * width + 6 && distance >= last - 6);
            last = distance;
        }
    }
    finish(&h, (wbm_vec3){-17000, 0, 0});
    assert_int_equal(h.held, 0);
    close_host(&h);
}

static void in_flight_nothing_is_missing_or_doubled_and_pieces_arrive_within_the_limit(void **state) {
    country *land = *state;
    for (int workers = WBM_NO_WORKERS; workers <= 3; workers += 4) {
        country_open(land, (wbm_context_desc){.workers = workers});
        lay_street(land, 6000);
        host h;
        open_host(&h, land, (wbm_road_view_desc){.arrivals = 500});
        finish(&h, (wbm_vec3){0, 20, 0});
        /* Out, a jump back, and up. */
        for (int step = 0; step < 300 || !h.frame.settled; step++) {
            update(&h, step < 200 ? (wbm_vec3){step * 30, 20, 0} : (wbm_vec3){100, 20 + 30 * fmin(step - 200, 100), 0});
            assert_int_equal(lights_in(&h), 2 * 6000 / 25);
            assert_true(h.weight - h.last_weight < 500);
        }
        assert_true(h.frame.cells[0].place.level >= 3);
        close_host(&h);
    }
}

static void a_camera_that_hovers_at_a_threshold_rebuilds_nothing(void **state) {
    lay_street(*state, 3000);
    host h;
    open_host(&h, *state, (wbm_road_view_desc){0});
    /* The cell from 1024 to 1536 m opens 640 m away. */
    finish(&h, (wbm_vec3){390, 0, 9});
    const size_t arrivals = h.arrivals;
    for (int step = 0; step < 6; step++) {
        do update(&h, (wbm_vec3){step % 2 ? 390 : 370, 0, 9});
        while (!h.frame.settled);
    }
    assert_int_equal(h.arrivals, arrivals);
    close_host(&h);
}

static void what_is_far_above_the_roads_is_whole_when_the_camera_is_near_it(void **state) {
    country *land = *state;
    lay_street(land, 100);
    const wbm_placed_desc high = {.model = land->parts->lamp, .at.position = {50, 50, WBM_SOME(3000)}};
    assert_ok(wbm_world_add_placed(land->world, &high, &(wbm_decor){0}, &error));
    host h;
    open_host(&h, land, (wbm_road_view_desc){0});
    finish(&h, (wbm_vec3){50, 3010, 60});
    assert_int_equal(h.frame.cells[0].place.level, 0);
    assert_true(h.frame.cells[0].bounds.high.y > 3000);
    close_host(&h);
}

static double ground_height(const wbm_terrain_frame *frame, wbm_xz place) {
    const wbm_tile_data *nearest = frame->tiles[0].data;
    assert_true(wbm_areas_touch(wbm_tile_area(1, nearest->place), wbm_area_around(place, 0)));
    return wbm_tile_point_at(nearest, place).height;
}

static void a_road_and_its_cutting_show_in_one_frame_and_nothing_else_arrives_again(void **state) {
    country *land = *state;
    country_terrain(land, (wbm_terrain_desc){0});
    country_road(land,
                 (wbm_road_desc){.profile = town_street(land), .points = POINTS({AT(0, 0, 200)}, {AT(3000, 0, 200)})});
    const wbm_vec3 camera = {30, 20, 30};
    /* Either of the two may be the slower. */
    for (size_t tiles = 1; tiles <= 100; tiles += 99) {
        host h;
        open_host(&h, land,
                  (wbm_road_view_desc){3000, .arrivals = tiles == 1 ? 0 : 1,
                                       .terrain = &(wbm_terrain_view_desc){3000, .arrivals = tiles}});
        finish(&h, camera);
        const size_t held = h.held, arrivals = h.arrivals;
        const wbm_road road = country_road(
            land, (wbm_road_desc){.profile = land->parts->plain, .points = POINTS({AT(20, -5, 30)}, {AT(40, -5, 30)})});
        do {
            update(&h, camera);
            const bool is_new = h.frame.snapshot == country_commit(land);
            assert_ptr_equal(h.frame.terrain.snapshot, h.frame.snapshot);
            assert_near(ground_height(&h.frame.terrain, (wbm_xz){30, 30}), is_new ? -5 : 0, 0.1);
            assert_true(road_height(&h, (wbm_xz){30, 30}) == (is_new ? -5 : -INFINITY));
        } while (!h.frame.settled);
        assert_true(h.held > held);
        assert_int_equal(h.arrivals - arrivals, h.held - held);
        assert_ok(wbm_world_remove_road(land->world, road, &error));
        finish(&h, camera);
        assert_int_equal(h.held, held);
        close_host(&h);
    }
}

static void a_reload_of_the_same_scene_hands_over_nothing(void **state) {
    country *land = *state;
    host h;
    open_host(&h, land, (wbm_road_view_desc){0});
    size_t arrivals = 0;
    for (int load = 0; load < 2; load++) {
        arrivals = h.arrivals;
        country_new_world(land, (wbm_world_desc){0});
        lay_street(land, 4000);
        town_grid(land, 2, 150, 5);
        do update(&h, (wbm_vec3){0, 20, 0});
        while (!h.frame.settled);
    }
    assert_true(arrivals > 0);
    assert_int_equal(h.arrivals, arrivals);
    close_host(&h);
}

static void memory_stays_flat_over_a_flight_of_100_km(void **state) {
    country *land = *state;
    country_open(land, (wbm_context_desc){.workers = 2, .road_budget = 1 << 20});
    lay_street(land, 1e5);
    host h;
    open_host(&h, land, (wbm_road_view_desc){.range = 4000});
    long first = 0;
    size_t first_held = 0;
    for (int km = 5; km < 95; km++) {
        finish(&h, (wbm_vec3){km * 1024, 50, 0});
        wbm_registry_sweep(land->registry);
        const long bytes = atomic_load(&land->parts->test.heap.bytes);
        if (km < 20) {
            first = bytes > first ? bytes : first;
            first_held = h.held > first_held ? h.held : first_held;
        }
        /* What is remembered of the chunks that were evicted is a small part of it. */
        assert_true(bytes < first + first / 4 && h.held < first_held + first_held / 4);
    }
    assert_true(h.arrivals > 10 * first_held);
    close_host(&h);
}

static void count_head(void *user, const wbm_signal_head *head) {
    ((size_t *)user)[head->signal == WBM_SIGNAL_GREEN]++;
}

static void a_kept_piece_shows_the_signals_of_the_world_that_replaced_its_own(void **state) {
    country *land = *state;
    const wbm_model model = land->parts->lamp;
    const wbm_junction_style_desc lit = {.heads = {model, 3, 0.5, .cars = {model, model, model, model}}};
    wbm_junction_style *style = NULL;
    assert_ok(wbm_junction_style_create(land->registry, &lit, &style, &error));
    host h;
    open_host(&h, land, (wbm_road_view_desc){0});
    for (int load = 0; load < 2; load++) {
        country_new_world(land, (wbm_world_desc){.style = style});
        town_grid(land, 1, 100, 0);
        assert_ok(wbm_world_set_junction(land->world, &(wbm_junction_desc){.control = WBM_JUNCTION_SIGNALS}, &error));
        finish(&h, (wbm_vec3){0, 20, 0});
        size_t heads[2] = {0};
        for (size_t i = 0; i < h.frame.cell_count; i++) {
            for (size_t k = 0; k < h.frame.cells[i].piece_count; k++) {
                assert_ok(wbm_snapshot_visit_piece_signal_heads(h.frame.snapshot, h.frame.cells[i].pieces[k]->piece, 5,
                                                                count_head, heads, &error));
            }
        }
        /* One at each of four arms, and one road has green. */
        assert_true(heads[0] == 2 && heads[1] == 2);
    }
    close_host(&h);
    wbm_junction_style_release(style);
}

/* Straight roads of 210 km in all, of which one runs at a slant past the camera. */
static void a_large_world_has_no_gap_where_real_pieces_meet_those_of_the_plan(void **state) {
    country *land = *state;
    wbm_profile *street = town_street(land);
    for (int i = 0; i < 10; i++) {
        country_road(
            land, (wbm_road_desc){.profile = street,
                                  .points = POINTS({AT(-9000, 0, -3000 + i * 4e4)}, {AT(11000, 0, 3667 + i * 4e4)})});
    }
    assert_true(wbm_snapshot_is_large(country_commit(land)));
    host h;
    open_host(&h, land, (wbm_road_view_desc){0});
    for (int k = 0; k < 8; k++) {
        finish(&h, (wbm_vec3){k * 700 - 2000, 30, k * 300 - 900});
        for (int x = -8000; x < 8000; x += 7) assert_near(road_height(&h, (wbm_xz){x, x / 3.0 + 1}), 0, 4);
        /* This reaches past the real pieces, and not to where lights are thinned. */
        size_t near = 0;
        for (size_t i = 0; i < h.frame.cell_count; i++) {
            for (size_t n = 0; n < h.frame.cells[i].piece_count; n++) {
                const wbm_piece *piece = h.frame.cells[i].pieces[n]->piece;
                for (size_t m = 0; m < piece->light_count; m++)
                    near += fabs(piece->lights[m].position.x - (k * 700 - 2000)) < 2500;
            }
        }
        assert_near((double)near, 2 * hypot(5000, 5000 / 3.0) / 25, 2);
    }
    close_host(&h);
}

/* A job system whose threads are all busy. */
typedef struct backlog {
    void (*run)(void *task);
    void *task;
} backlog;

static void put_off(void *user, void (*run)(void *task), void *task) { *(backlog *)user = (backlog){run, task}; }

static void an_update_builds_nothing_while_there_are_workers(void **state) {
    country *land = *state;
    static backlog later;
    country_open(land, (wbm_context_desc){.workers = 1, .jobs = {put_off, &later}});
    lay_street(land, 3000);
    host h;
    open_host(&h, land, (wbm_road_view_desc){0});
    for (int i = 0; i < 5; i++) update(&h, (wbm_vec3){0});
    const bool has_waited = h.frame.pending > 0 && !h.frame.settled && h.arrivals == 0;
    while (later.run) {
        const backlog due = later;
        later = (backlog){0};
        due.run(due.task);
        update(&h, (wbm_vec3){0});
    }
    assert_true(has_waited && h.arrivals > 0);
    close_host(&h);
}

static void a_piece_that_the_host_refuses_is_offered_again(void **state) {
    country *land = *state;
    lay_street(land, 1000);
    host h;
    open_host(&h, land, (wbm_road_view_desc){0});
    h.refusals = 1;
    assert_fails(wbm_road_view_finish(h.view, country_commit(land), (wbm_vec3){0}, &h.frame, &error), WBM_ERROR_LIMIT,
                 "the host is full");
    finish(&h, (wbm_vec3){0});
    assert_int_equal(lights_in(&h), 2 * 1000 / 25);
    close_host(&h);
}

static void an_update_that_runs_out_of_memory_fails_and_the_next_is_whole(void **state) {
    country *land = *state;
    country_open(land, (wbm_context_desc){.workers = WBM_NO_WORKERS});
    lay_street(land, 900);
    test_heap *heap = &land->parts->test.heap;
    wbm_snapshot *snapshot = country_commit(land);
    wbm_status status = WBM_ERROR_MEMORY;
    for (long call = 1; status != WBM_OK; call++) {
        host h;
        open_host(&h, land, (wbm_road_view_desc){.range = 1000});
        heap->refuse_call = heap->calls + call;
        status = wbm_road_view_finish(h.view, snapshot, (wbm_vec3){-200, 0, 0}, &h.frame, NULL);
        heap->refuse_call = 0;
        assert_true(status == WBM_OK || status == WBM_ERROR_MEMORY);
        finish(&h, (wbm_vec3){-200, 0, 0});
        assert_int_equal(lights_in(&h), 2 * 900 / 25);
        close_host(&h);
    }
}

static void a_bad_setting_is_an_error_that_names_it(void **state) {
    const country *land = *state;
    wbm_road_view *view = NULL;
    assert_fails(wbm_road_view_create(land->context, &(wbm_road_view_desc){.range = 2e5}, &view, &error),
                 WBM_ERROR_LIMIT, "range");
    const wbm_road_view_desc coarse = {.terrain = &(wbm_terrain_view_desc){.detail = 1}};
    assert_fails(wbm_road_view_create(land->context, &coarse, &view, &error), WBM_ERROR_INVALID, "terrain.detail");
    assert_null(view);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        country_test(a_finished_view_has_each_piece_once_at_the_level_that_its_distance_says),
        country_test(in_flight_nothing_is_missing_or_doubled_and_pieces_arrive_within_the_limit),
        country_test(a_camera_that_hovers_at_a_threshold_rebuilds_nothing),
        country_test(what_is_far_above_the_roads_is_whole_when_the_camera_is_near_it),
        country_test(a_road_and_its_cutting_show_in_one_frame_and_nothing_else_arrives_again),
        country_test(a_reload_of_the_same_scene_hands_over_nothing),
        country_test(memory_stays_flat_over_a_flight_of_100_km),
        country_test(a_kept_piece_shows_the_signals_of_the_world_that_replaced_its_own),
        country_test(a_large_world_has_no_gap_where_real_pieces_meet_those_of_the_plan),
        country_test(an_update_builds_nothing_while_there_are_workers),
        country_test(a_piece_that_the_host_refuses_is_offered_again),
        country_test(an_update_that_runs_out_of_memory_fails_and_the_next_is_whole),
        country_test(a_bad_setting_is_an_error_that_names_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
