/* Probes, rays and the nearest road, against geometry and against a plain search of every drawn triangle. */
#include "base/maths/vector.h"
#include "support/dice.h"
#include "support/roads.h"
#include "wayberm/route.h"

#include <pthread.h>

typedef struct drawn {
    wbm_vec3 corners[3];
    wbm_mesh_kind kind;
} drawn;

typedef struct scene {
    yard *made;
    wbm_world *world;
    wbm_snapshot *snapshot;
    WBM_ARRAY(drawn) triangles;
} scene;

static scene open_scene(void **state) {
    scene opened = {*state};
    assert_ok(wbm_world_create(opened.made->test.context, NULL, &opened.world, &error));
    return opened;
}

static wbm_road add(scene *in, wbm_road_desc desc) {
    wbm_road road;
    assert_ok(wbm_world_add_road(in->world, &desc, &road, &error));
    assert_ok(wbm_world_commit(in->world, &in->snapshot, &error));
    return road;
}

static void close_scene(scene *in) {
    WBM_ARRAY_FREE(wbm_context_allocator(in->made->test.context), &in->triangles);
    wbm_world_destroy(in->world);
}

static bool list_triangles(void *user, const wbm_piece *piece) {
    scene *in = user;
    const wbm_mesh_data *mesh = wbm_mesh_get(in->made->test.registry, piece->mesh);
    for (const wbm_mesh_part *part = mesh->parts; part < mesh->parts + mesh->part_count; part++) {
        for (uint32_t first = 0; first < part->index_count && part->kind != WBM_MESH_MARKING; first += 3) {
            drawn triangle = {.kind = part->kind};
            for (uint32_t i = 0; i < 3; i++) {
                const wbm_vertex *vertex = &mesh->vertices[mesh->indices[part->first_index + first + i]];
                triangle.corners[i] = wbm_add(mesh->origin, wbm_from_floats(vertex->position));
            }
            assert_true(WBM_PUSH(wbm_context_allocator(in->made->test.context), &in->triangles, triangle));
        }
    }
    return true;
}

/* A banked road that changes its profile, with a second that meets it and a third above both. */
static scene open_tangle(void **state, double away) {
    scene in = open_scene(state);
    add(&in, (wbm_road_desc){.profile = in.made->street,
                             .auto_bank = true,
                             .points = POINTS({AT(away - 90, 0, -20)}, {AT(away, 2, 10)},
                                              {AT(away + 90, 5, -30), .change = {in.made->fenced}})});
    add(&in,
        (wbm_road_desc){.profile = in.made->plain, .points = POINTS({AT(away - 20, 1, -60)}, {AT(away + 15, 3, 70)})});
    add(&in, (wbm_road_desc){.profile = in.made->fenced,
                             .points = POINTS({AT(away - 70, 9, 50)}, {AT(away + 70, 14, -55)})});
    wbm_snapshot_visit_pieces(in.snapshot, list_triangles, &in);
    return in;
}

/* Moller and Trumbore's test, on each triangle. Queries count a surface that they start on, to a millimetre. */
static double plain_cast(const scene *in, wbm_vec3 from, wbm_vec3 direction, bool ground_only) {
    double nearest = INFINITY;
    for (const drawn *triangle = in->triangles.items; triangle < in->triangles.items + in->triangles.count;
         triangle++) {
        const wbm_vec3 a = wbm_sub(triangle->corners[1], triangle->corners[0]),
                       b = wbm_sub(triangle->corners[2], triangle->corners[0]);
        const wbm_vec3 away = wbm_sub(from, triangle->corners[0]), p = wbm_cross(direction, b), q = wbm_cross(away, a);
        const double volume = wbm_dot(a, p);
        if (fabs(volume) < 1e-12 || (ground_only && triangle->kind != WBM_MESH_SURFACE)) continue;
        const double u = wbm_dot(away, p) / volume, v = wbm_dot(direction, q) / volume, t = wbm_dot(b, q) / volume;
        if (u >= 0 && v >= 0 && u + v <= 1 && t >= -0.001) nearest = wbm_min(nearest, t);
    }
    return nearest;
}

static wbm_hit probe(const scene *in, wbm_position position) {
    wbm_hit hit;
    assert_ok(wbm_snapshot_probe(in->snapshot, position, &hit, &error));
    return hit;
}

static wbm_hit cast(const scene *in, wbm_vec3 from, wbm_vec3 direction, double range) {
    wbm_hit hit;
    assert_ok(wbm_snapshot_raycast(in->snapshot, from, direction, range, &hit, &error));
    return hit;
}

static wbm_nearest nearest_to(const scene *in, wbm_road road, wbm_position position) {
    wbm_nearest nearest;
    assert_ok(wbm_snapshot_nearest(in->snapshot, road, position, &nearest, &error));
    return nearest;
}

static wbm_vec3 point_of(const scene *in, wbm_road road, double s, double offset) {
    wbm_road_sample sample;
    assert_ok(wbm_snapshot_road_at(in->snapshot, road, s, offset, &sample, &error));
    return sample.position;
}

/* Rays are watertight, so one may hit an edge that it passes within the vertex grid's step. */
static double grazing_cast(const scene *in, wbm_vec3 from, wbm_vec3 direction) {
    double nearest = INFINITY;
    for (int k = 0; k < 6; k++) {
        const double step = (k % 2 ? 1 : -1) / WBM_GRID_STEPS_PER_METRE;
        const wbm_vec3 aside = {k / 2 == 0 ? step : 0, k / 2 == 1 ? step : 0, k / 2 == 2 ? step : 0};
        nearest = wbm_min(nearest, plain_cast(in, wbm_add(from, aside), direction, false));
    }
    return nearest;
}

static void probes_and_rays_agree_with_the_drawn_triangles(void **state) {
    for (int far = 0; far < 2; far++) {
        scene in = open_tangle(state, far * 1e7);
        dice rolls = {7};
        int hits = 0;
        for (int i = 0; i < 1500; i++) {
            const wbm_vec3 near = in.triangles.items[roll_below(&rolls, in.triangles.count)].corners[0];
            const wbm_vec3 from = wbm_add(near, roll_vec3(&rolls, 6)),
                           direction = wbm_unit_or(roll_vec3(&rolls, 1), WBM_UP);
            const double below = plain_cast(&in, from, (wbm_vec3){0, -1, 0}, true);
            double ahead = plain_cast(&in, from, direction, false);
            const wbm_hit ground = probe(&in, (wbm_position){from.x, from.z, WBM_SOME(from.y)}),
                          struck = cast(&in, from, direction, INFINITY);
            assert_int_equal(ground.found, isfinite(below));
            if (struck.found && isinf(ahead)) ahead = grazing_cast(&in, from, direction);
            assert_int_equal(struck.found, isfinite(ahead));
            if (ground.found) assert_near(ground.position.y, from.y - below, 1e-4);
            if (struck.found) assert_near(struck.distance, ahead, 1e-3);
            hits += ground.found + struck.found;
        }
        assert_true(hits > 600);
        close_scene(&in);
    }
}

static void nothing_slips_through_an_edge_or_a_vertex(void **state) {
    scene in = open_tangle(state, 0);
    dice rolls = {3};
    for (const drawn *triangle = in.triangles.items; triangle < in.triangles.items + in.triangles.count; triangle++) {
        for (int i = 0; i < 6 && triangle->kind == WBM_MESH_SURFACE; i++) {
            const wbm_vec3 on = wbm_between(triangle->corners[i / 2], triangle->corners[(i / 2 + 1) % 3],
                                            i % 2 ? roll_between(&rolls, 0, 1) : 0);
            const wbm_hit hit = probe(&in, (wbm_position){on.x, on.z, WBM_SOME(on.y + 1)});
            assert_true(hit.found);
            assert_near(hit.position.y, on.y, 0.16);
            const wbm_vec3 from = wbm_add(wbm_along(on, WBM_UP, 2), roll_vec3(&rolls, 1));
            assert_true(cast(&in, from, wbm_sub(on, from), wbm_distance(on, from) + 0.01).found);
        }
    }
    close_scene(&in);
}

static void the_very_rim_is_ground_and_a_millimetre_beyond_is_not(void **state) {
    scene in = open_scene(state);
    const wbm_road road =
        add(&in, (wbm_road_desc){.profile = in.made->plain, .points = POINTS({AT(0, 0, 0)}, {AT(300, 0, 173.3)})});
    for (int s = 0; s < 340; s++) {
        const double side = s % 2 ? 1 : -1;
        const wbm_vec3 rim = point_of(&in, road, s, 3.5 * side), beyond = point_of(&in, road, s, 3.501 * side);
        assert_true(probe(&in, (wbm_position){rim.x, rim.z}).found);
        assert_true(cast(&in, wbm_add(rim, WBM_UP), (wbm_vec3){0, -1, 0}, 2).found);
        assert_false(probe(&in, (wbm_position){beyond.x, beyond.z}).found);
    }
    close_scene(&in);
}

static void a_hit_names_its_place_on_the_road(void **state) {
    scene in = open_scene(state);
    const wbm_road road =
        add(&in, (wbm_road_desc){.profile = in.made->street, .points = POINTS({AT(0, 0, 0)}, {AT(400, 0, 0)})});
    const wbm_hit lane = probe(&in, (wbm_position){300, -3.49}),
                  kerb = cast(&in, (wbm_vec3){20, 0.1, 0}, (wbm_vec3){0, 0, 9}, 3.6);
    assert_true(lane.road.id == road.id && lane.section == in.made->lane && lane.material.id == in.made->asphalt.id);
    assert_int_equal(lane.lane_direction, WBM_DIRECTION_BACKWARD);
    assert_near(lane.s, 300, 1e-4);
    assert_near(lane.offset, -3.49, 1e-4);
    assert_true(kerb.section == in.made->pavement && !kerb.lane);
    assert_near(kerb.distance, 3.5, 1e-9);
    assert_near(kerb.normal.z, -1, 1e-6);
    assert_false(cast(&in, (wbm_vec3){20, 0.1, 0}, (wbm_vec3){0, 0, 9}, 3.4).found);
    assert_false(probe(&in, (wbm_position){20, 1, WBM_SOME(-0.01)}).found);
    close_scene(&in);
}

static void a_ray_hits_from_below_and_from_afar_but_not_where_it_leaves(void **state) {
    scene in = open_scene(state);
    add(&in, (wbm_road_desc){.profile = in.made->plain, .points = POINTS({AT(0, 0, 0)}, {AT(100, 0, 0)})});
    assert_near(cast(&in, (wbm_vec3){50, -2, 1}, WBM_UP, 9).normal.y, -1, 1e-6);
    assert_false(cast(&in, (wbm_vec3){50, 0, 1}, WBM_UP, 9).found);
    assert_true(cast(&in, (wbm_vec3){50, 0, 1}, (wbm_vec3){0, -1, 0}, 0).found);
    assert_near(cast(&in, (wbm_vec3){3e6 + 50, 4e6, 1}, (wbm_vec3){-3, -4, 0}, 1e12).distance, 5e6, 1e-3);
    close_scene(&in);
}

static void a_ray_hits_the_copies_of_solid_models(void **state) {
    scene in = open_scene(state);
    wbm_registry *registry = in.made->test.registry;
    wbm_model box;
    assert_ok(wbm_model_create(
        registry, &(wbm_model_desc){.parts = LIST(wbm_part_desc, {.box = {1, 2, 1}}), .solid = true}, &box, &error));
    wbm_section *row =
        yard_section(in.made, (wbm_section_desc){.repeats = LIST(wbm_repeat_desc, {&box, 1, .every = 20, .u = 2})});
    add(&in, (wbm_road_desc){.profile = yard_both_sides(in.made, SECTIONS(in.made->lane, row)),
                             .points = POINTS({AT(0, 0, 0)}, {AT(100, 0, 0)})});
    for (int side = -1; side <= 1; side += 2) {
        const wbm_hit hit = cast(&in, (wbm_vec3){30, 1, 0}, (wbm_vec3){0, 0, side}, 50);
        assert_true(hit.model.id == box.id);
        assert_near(hit.distance, 5, 1e-6);
        assert_near(hit.normal.z, -side, 1e-6);
    }
    assert_false(cast(&in, (wbm_vec3){20, 1, 0}, (wbm_vec3){0, 0, 1}, 50).found);

    const wbm_instance turned = {box,
                                 wbm_transform_make((wbm_vec3){10, 0, 0}, (wbm_vec3){0, 45, 0}, (wbm_vec3){2, 1, -2})};
    wbm_hit hit;
    assert_ok(wbm_model_raycast(registry, &turned, (wbm_vec3){0, 1, 0.5}, (wbm_vec3){3, 0, 0}, 20, &hit, &error));
    assert_near(hit.distance, 10 - sqrt(2) + 0.5, 1e-6);
    assert_near(wbm_distance(hit.normal, (wbm_vec3){-sqrt(0.5), 0, sqrt(0.5)}), 0, 1e-6);
    wbm_resource_release(registry, box.id);
    close_scene(&in);
}

static void the_nearest_point_is_no_further_than_any_other(void **state) {
    scene in = open_scene(state);
    assert_int_equal(
        nearest_to(&in,
                   add(&in, (wbm_road_desc){.profile = in.made->plain, .points = POINTS({AT(0, 0, 0)}, {AT(9, 0, 0)})}),
                   (wbm_position){3, 4})
            .distance,
        4);
    wbm_road_point points[30];
    dice rolls = {11};
    for (int i = 0; i < 30; i++) {
        const wbm_vec3 jolt = roll_vec3(&rolls, 30);
        points[i] = (wbm_road_point){AT(100 + 40.0 * i + jolt.x / 3, jolt.y / 10, 100 * (i % 2) + jolt.z)};
    }
    const wbm_road road = add(&in, (wbm_road_desc){.profile = in.made->plain, .points = points, .point_count = 30});
    double length = 0;
    assert_ok(wbm_world_road_length(in.world, road, &length, &error));
    for (int i = 0; i < 60; i++) {
        const wbm_vec3 at = wbm_add((wbm_vec3){800, 0, 50}, roll_vec3(&rolls, i < 50 ? 150 : 700));
        const wbm_position position = {at.x, at.z, {i % 2, at.y}};
        const wbm_nearest any = nearest_to(&in, (wbm_road){0}, position), own = nearest_to(&in, road, position);
        assert_true(any.road.id == road.id && any.s == own.s);
        double least = INFINITY;
        for (int s = 0; s < length; s++) {
            const wbm_vec3 point = point_of(&in, road, s, 0);
            least = wbm_min(least, wbm_distance(point, (wbm_vec3){at.x, i % 2 ? at.y : point.y, at.z}));
        }
        assert_true(own.distance <= least + 1e-6 && own.distance > least - 0.5);
    }
    close_scene(&in);
}

static void nearest_finds_its_way_back_across_a_bank(void **state) {
    scene in = open_scene(state);
    assert_ok(wbm_world_commit(in.world, &in.snapshot, &error));
    assert_int_equal(nearest_to(&in, (wbm_road){0}, (wbm_position){0}).road.id, 0);
    const wbm_road road = add(&in, (wbm_road_desc){.profile = in.made->plain,
                                                   .bank = 30,
                                                   .points = POINTS({AT(0, 0, 0)}, {AT(80, 0, 30)}, {AT(90, 0, 120)})});
    const wbm_vec3 point = point_of(&in, road, 77, -3);
    for (int has_height = 0; has_height < 2; has_height++) {
        const wbm_nearest found =
            nearest_to(&in, (wbm_road){0}, (wbm_position){point.x, point.z, {has_height, point.y}});
        assert_near(found.s, 77, 1e-5);
        assert_near(found.offset, -3, 1e-6);
        assert_near(found.distance, has_height ? 3 : 3 * sqrt(0.75), 1e-6);
    }
    assert_int_equal(nearest_to(&in, (wbm_road){0}, (wbm_position){-9e8, 0}).s, 0);
    close_scene(&in);
}

static void bad_questions_are_refused(void **state) {
    scene in = open_tangle(state, 0);
    wbm_hit hit;
    wbm_nearest nearest;
    assert_fails(wbm_snapshot_probe(in.snapshot, (wbm_position){NAN}, &hit, &error), WBM_ERROR_INVALID, "position");
    assert_fails(wbm_snapshot_raycast(in.snapshot, WBM_UP, (wbm_vec3){0}, 1, &hit, &error), WBM_ERROR_INVALID,
                 "direction: has no length");
    assert_fails(wbm_snapshot_raycast(in.snapshot, WBM_UP, WBM_UP, -1, &hit, &error), WBM_ERROR_INVALID,
                 "range: must be 0 or more");
    assert_fails(wbm_snapshot_nearest(in.snapshot, (wbm_road){99999}, (wbm_position){0}, &nearest, &error),
                 WBM_ERROR_STALE, "road");
    close_scene(&in);
}

typedef struct asker {
    const wbm_snapshot *snapshot;
    wbm_status status;
    double sum;
} asker;

/* Asks one of everything, all over the tangle. */
static void *ask_around(void *user) {
    asker *own = user;
    own->sum = 0;
    own->status = WBM_OK;
    for (int x = -80; x <= 80 && own->status == WBM_OK; x += 20) {
        wbm_hit ground = {0}, struck = {0};
        wbm_route *route = NULL;
        own->status = wbm_snapshot_probe(own->snapshot, (wbm_position){x, 3}, &ground, NULL);
        if (!own->status)
            own->status =
                wbm_snapshot_raycast(own->snapshot, (wbm_vec3){x, 30, 0}, (wbm_vec3){0.1, -1, 0}, 99, &struck, NULL);
        if (!own->status)
            own->status = wbm_snapshot_route(own->snapshot, &(wbm_route_desc){{-85, -15}, {x / 8.0, x / 2.0}}, &route,
                                             NULL, NULL);
        own->sum += ground.position.y + struck.distance + (route ? wbm_route_length(route) : 0);
        wbm_route_release(route);
    }
    return NULL;
}

static void threads_that_race_to_build_the_indexes_get_one_answer(void **state) {
    for (int round = 0; round < 5; round++) {
        scene in = open_tangle(state, round);
        pthread_t threads[4];
        asker askers[5];
        for (int i = 0; i < 5; i++) askers[i] = (asker){in.snapshot};
        for (int i = 0; i < 4; i++) assert_int_equal(pthread_create(&threads[i], NULL, ask_around, &askers[i]), 0);
        for (int i = 0; i < 4; i++) pthread_join(threads[i], NULL);
        ask_around(&askers[4]);
        for (int i = 0; i < 4; i++)
            assert_true(askers[i].status == WBM_OK && askers[i].sum == askers[4].sum && askers[i].sum > 500);
        close_scene(&in);
    }
}

/* What a failed round has built stays, so each round refuses a call that lies a little further on. */
static void running_out_of_memory_is_an_error_that_passes(void **state) {
    scene in = open_tangle(state, 0);
    asker wanted = {in.snapshot};
    ask_around(&wanted);
    close_scene(&in);
    in = open_tangle(state, 0);
    test_heap *heap = &in.made->test.heap;
    asker starved = {in.snapshot, WBM_ERROR_MEMORY};
    long refused = 0;
    while (starved.status != WBM_OK) {
        assert_int_equal(starved.status, WBM_ERROR_MEMORY);
        heap->refuse_call = heap->calls + 1 + refused;
        refused += 1 + refused / 40;
        ask_around(&starved);
    }
    heap->refuse_call = 0;
    assert_true(refused > 20 && starved.sum == wanted.sum);
    close_scene(&in);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        yard_test(probes_and_rays_agree_with_the_drawn_triangles),
        yard_test(nothing_slips_through_an_edge_or_a_vertex),
        yard_test(the_very_rim_is_ground_and_a_millimetre_beyond_is_not),
        yard_test(a_hit_names_its_place_on_the_road),
        yard_test(a_ray_hits_from_below_and_from_afar_but_not_where_it_leaves),
        yard_test(a_ray_hits_the_copies_of_solid_models),
        yard_test(the_nearest_point_is_no_further_than_any_other),
        yard_test(nearest_finds_its_way_back_across_a_bank),
        yard_test(bad_questions_are_refused),
        yard_test(threads_that_race_to_build_the_indexes_get_one_answer),
        yard_test(running_out_of_memory_is_an_error_that_passes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
