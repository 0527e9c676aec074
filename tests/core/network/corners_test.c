/* What a junction makes of rails, parking, pavements, stop lines and islands. */
#include "support/built.h"
#include "support/networks.h"
#include "world/snapshot.h"

#define WEST_TO_EAST POINTS({AT(-80, 0, 0)}, {AT(80, 0, 0)})
#define NORTH_TO_SOUTH POINTS({AT(0, 0, -80)}, {AT(0, 0, 80)})
#define LEVEL(material, width) LIST(wbm_surface_desc, {material, LIST(wbm_uh, {0, 0}, {width, 0})})
#define SECTION(...) yard_section(made, (wbm_section_desc){__VA_ARGS__})

static bool covers(const wbm_mesh_data *mesh, size_t first_index, wbm_xz place) {
    wbm_xz corners[3];
    for (size_t k = 0; k < 3; k++) {
        const wbm_vec3 own = wbm_from_floats(mesh->vertices[mesh->indices[first_index + k]].position);
        corners[k] = wbm_xz_sub(wbm_xz_of(wbm_add(mesh->origin, own)), place);
    }
    for (size_t k = 0; k < 3; k++) {
        if (wbm_xz_cross(corners[k], corners[(k + 1) % 3]) >= 0) return false;
    }
    return true;
}

/* How many triangles of a kind face up at a place, which is moved a little off the edges at round figures. */
static size_t layers(wbm_world *world, wbm_mesh_kind kind, double x, double z) {
    size_t count = 0;
    const wbm_snapshot *snapshot = world_now(world);
    const ground_list all = grounds_of(snapshot);
    for (size_t k = 0; k < all.count; k++) {
        const wbm_mesh_data *mesh = all.items[k]->mesh;
        for (const wbm_mesh_part *part = mesh->parts; part < mesh->parts + mesh->part_count; part++) {
            for (size_t i = 0; part->kind == kind && i < part->index_count; i += 3)
                count += covers(mesh, part->first_index + i, (wbm_xz){x + 0.0013, z + 0.0007});
        }
    }
    return count;
}

static size_t coats(wbm_world *world, double x, double z) { return layers(world, WBM_MESH_MARKING, x, z); }

static double height(wbm_world *world, double x, double z) {
    wbm_hit hit;
    assert_ok(wbm_snapshot_probe(world_now(world), (wbm_position){x, z}, &hit, &error));
    return hit.found ? hit.position.y : NAN;
}

static size_t list_copies(wbm_world *world, wbm_xz *places, size_t capacity) {
    size_t count = 0;
    const wbm_snapshot *snapshot = world_now(world);
    const ground_list all = grounds_of(snapshot);
    for (size_t k = 0; k < all.count; k++) {
        const wbm_patch *patch = all.items[k]->patch;
        assert_true(count + patch->placement_count <= capacity);
        for (size_t i = 0; i < patch->placement_count; i++)
            places[count++] = wbm_xz_of(patch->placements[i].transform.position);
    }
    return count;
}

static void expect_sound(wbm_world *world, size_t rims) {
    const mesh_report report = world_check(world);
    assert_true(mesh_is_sound(&report, 1, rims));
    wbm_world_destroy(world);
}

/* 4 m between the lanes, with a painted rail at z = -1, a solid one at 1 and a wire at 0.5. */
static wbm_profile *tramway(yard *made) {
    wbm_section *track =
        SECTION(.surfaces = LIST(wbm_surface_desc, {made->dirt, LIST(wbm_uh, {0, 0}, {0, 0.15}, {4, 0.15}, {4, 0})}),
                .shapes = LIST(wbm_shape_desc,
                               {made->white, LIST(wbm_uh, {2.95, 0.1}, {3.05, 0.1}, {3.05, 0.2}, {2.95, 0.2}), true},
                               {made->white, LIST(wbm_uh, {2.45, 6}, {2.55, 6}, {2.5, 6.1}), true}),
                .markings = LIST(wbm_marking_desc, {made->white, 1}), .lanes = LIST(wbm_lane_desc, {0, 4, "tram"}));
    return yard_profile(
        made, (wbm_profile_desc){.center = track, .left = SECTIONS(made->lane), .right = SECTIONS(made->lane)});
}

static void rails_and_wires_run_straight_through_a_crossing(void **state) {
    yard *made = *state;
    wbm_world *world = world_open(made);
    add_road(world, .profile = tramway(made), .points = WEST_TO_EAST);
    add_road(world, .profile = made->street, .points = NORTH_TO_SOUTH);
    for (int x = -20; x <= 20; x++) {
        assert_int_equal(coats(world, x, -1), 1);
        assert_int_equal(coats(world, x, -0.7), 0);
        assert_true(coats(world, x, 1) + layers(world, WBM_MESH_SOLID, x, 1) > 0);
        assert_int_equal(layers(world, WBM_MESH_SOLID, x, 0.52), 1);
    }
    assert_int_equal(layers(world, WBM_MESH_SOLID, 0, 1), 0);
    expect_sound(world, 1);
}

static void the_rails_of_a_road_that_ends_keep_off_the_other(void **state) {
    yard *made = *state;
    wbm_world *world = world_open(made);
    add_road(world, .profile = tramway(made), .points = POINTS({AT(-80, 0, 0)}, {AT(0, 0, 0)}));
    add_road(world, .profile = made->street, .points = NORTH_TO_SOUTH);
    assert_int_equal(coats(world, -10, -1), 1);
    assert_int_equal(coats(world, -3, -1) + coats(world, -1, -1), 0);
    expect_sound(world, 1);
}

/* Beside each lane a strip of 5 m with a line and a copy, 1 m long, at each spacing; then a pavement. */
static wbm_profile *with_bays(yard *made, const char *role, double every) {
    wbm_section *bays = SECTION(.role = role, .surfaces = LEVEL(made->dirt, 5),
                                .markings = LIST(wbm_marking_desc, {made->white, 2.5, 4.8, 0.12, every - 0.12}),
                                .repeats = LIST(wbm_repeat_desc, {&made->lamp, 1, .every = every, .u = 4.5}));
    return yard_both_sides(made, SECTIONS(made->lane, bays, made->pavement));
}

static void a_parking_strip_ends_before_corners_and_crossings(void **state) {
    yard *made = *state;
    wbm_world *world = world_open(made);
    add_road(world, .profile = with_bays(made, "parking", 2.5), .points = WEST_TO_EAST);
    add_road(world, .profile = made->street, .points = POINTS({AT(0, 0, 0)}, {AT(0, 0, 80)}));
    assert_near(height(world, 0, -6), 0, 1e-3);
    assert_ok(wbm_world_set_junction(world, &(wbm_junction_desc){.crossings = true}, &error));
    /* The crossings lie from 5.3 to 8.3 m from the middle. */
    for (int i = 0; i < 4; i++) {
        assert_near(height(world, i % 2 ? 8 : -8, i / 2 ? 6 : -6), 0.15, 1e-3);
        assert_near(height(world, i % 2 ? 8 : -8, i / 2 ? 10 : -10), 0.15, 1e-3);
        assert_near(height(world, i % 2 ? 25 : -25, i / 2 ? 6 : -6), 0, 1e-3);
    }
    wbm_xz copies[200];
    for (size_t i = list_copies(world, copies, WBM_COUNT_OF(copies)); i-- > 0;)
        assert_near(height(world, copies[i].x, copies[i].z), 0, 1e-3);
    expect_sound(world, 1);
}

static void parking_and_rails_are_sound_at_any_angle_and_slope(void **state) {
    yard *made = *state;
    wbm_profile *profiles[] = {with_bays(made, "parking", 2.5), tramway(made), made->street, made->plain};
    for (int i = 0; i < 48; i++) {
        const wbm_xz end = wbm_xz_scale(wbm_direction_of(0.3 + 0.05 * i), 120);
        const double rise = 3 * (i % 3), back = i / 4 % 2;
        wbm_world *world = world_open(made);
        add_road(world, .profile = profiles[0], .points = POINTS({AT(-120, -rise, 0)}, {AT(120, rise, 0)}));
        add_road(world, .profile = profiles[i % 4],
                 .points = POINTS({AT(end.x, 0, end.z)}, {AT(-back * end.x, 0, -back * end.z)}));
        expect_sound(world, 1);
    }
}

static void a_corner_pushes_no_copy_into_another(void **state) {
    yard *made = *state;
    wbm_world *world = world_open(made);
    add_road(world, .profile = with_bays(made, NULL, 1.25), .points = WEST_TO_EAST);
    add_road(world, .profile = with_bays(made, NULL, 1.25), .points = NORTH_TO_SOUTH);
    wbm_xz copies[600];
    const size_t count = list_copies(world, copies, WBM_COUNT_OF(copies));
    for (size_t i = 0; i < count; i++) {
        for (size_t k = 0; k < i; k++) assert_true(wbm_xz_distance(copies[i], copies[k]) >= 1);
    }
    expect_sound(world, 1);
}

static void a_pavement_goes_round_a_corner_to_a_road_with_none(void **state) {
    yard *made = *state;
    wbm_section *pavement = SECTION(.surfaces = LEVEL(made->concrete, 2), .lanes = LIST(wbm_lane_desc, {0, 2, "foot"}));
    wbm_world *world = world_open(made);
    add_road(world, .profile = yard_both_sides(made, SECTIONS(made->lane, pavement)), .points = WEST_TO_EAST);
    add_road(world, .profile = made->plain, .points = NORTH_TO_SOUTH);
    /* The kerb runs 6 m from (9.5, 9.5). */
    for (int i = 0; i < 4; i++) {
        const wbm_xz ray = wbm_direction_of(0.4);
        assert_near(height(world, (i % 2 ? 1 : -1) * (9.5 - 4.1 * ray.x), (i / 2 ? 1 : -1) * (9.5 - 4.1 * fabs(ray.z))),
                    0, 1e-3);
        assert_true(isnan(height(world, i % 2 ? 3.6 : -3.6, i / 2 ? 10 : -10)));
    }
    expect_sound(world, 1);
}

/* One lane of 3.5 m, with a fleck every 500 m so that it has paint at all. */
static wbm_profile *one_way(yard *made) {
    return yard_profile(
        made, (wbm_profile_desc){
                  .center = SECTION(.surfaces = LEVEL(made->asphalt, 3.5),
                                    .markings = LIST(wbm_marking_desc, {made->white, 1.75, .paint = 0.1, .gap = 500}),
                                    .lanes = LIST(wbm_lane_desc, {0, 3.5, .direction = WBM_DIRECTION_FORWARD}))});
}

/* The metres of a line from x = -20 to -1 that are painted. */
static double painted_length(wbm_world *world, double z) {
    double length = 0;
    for (int i = 10; i < 200; i++) length += 0.1 * (double)coats(world, -0.1 * i, z);
    return length;
}

static void a_road_stops_for_traffic_that_comes_and_not_for_what_leaves(void **state) {
    yard *made = *state;
    for (int leaves = 0; leaves < 2; leaves++) {
        wbm_world *world = world_open(made);
        add_road(world, .profile = one_way(made), .points = POINTS({AT(-80, 0, 0)}, {AT(0, 0, 0)}));
        add_road(world, .profile = one_way(made), .points = POINTS({AT(0, 0, 0)}, {AT(70, 0, -40)}));
        add_road(world, .profile = one_way(made),
                 .points = leaves ? (wbm_road_point[]){{AT(0, 0, 0)}, {AT(70, 0, 40)}}
                                  : (wbm_road_point[]){{AT(0, 0, 80)}, {AT(0, 0, 0)}},
                 .point_count = 2, .rank = 1);
        assert_near(painted_length(world, 0), leaves ? 0 : 0.4, 0.11);
        expect_sound(world, 1);
    }
}

static void roads_that_overlap_side_by_side_share_one_stop_line(void **state) {
    yard *made = *state;
    wbm_world *world = world_open(made);
    add_road(world, .profile = made->plain, .points = POINTS({AT(-20, 0, -80)}, {AT(20, 0, 80)}));
    add_road(world, .profile = one_way(made), .points = POINTS({AT(-80, 0, 0)}, {AT(0, 0, 0)}));
    add_road(world, .profile = one_way(made), .points = POINTS({AT(-80, 0, 10)}, {AT(0.5, 0, 2)}));
    /* Both cover the lines from z = 1.25 to 1.75. */
    for (int i = -2; i <= 7; i++) assert_near(painted_length(world, 0.5 * i), 0.4, 0.11);
    wbm_world_destroy(world);
}

static void a_small_island_on_a_slope_is_covered_flush_with_its_kerb(void **state) {
    yard *made = *state;
    wbm_world *world = world_open(made);
    wbm_road_point ring[8];
    for (int i = 0; i < 8; i++) {
        const wbm_xz place = wbm_xz_scale(wbm_direction_of(i * WBM_PI / 4), 7);
        ring[i] = (wbm_road_point){AT(place.x, 0.08 * place.x, place.z)};
    }
    add_road(world, .profile = made->street, .points = ring, .point_count = 8, .closed = true);
    for (int i = 0; i < 8; i += 2) {
        const wbm_position start = ring[i].position;
        add_road(world, .profile = made->street,
                 .points = POINTS(ring[i], {AT(8 * start.x, 0.64 * start.x, 8 * start.z)}));
    }
    assert_near(height(world, 0, 0), 0.15, 0.1);
    expect_sound(world, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        yard_test(rails_and_wires_run_straight_through_a_crossing),
        yard_test(the_rails_of_a_road_that_ends_keep_off_the_other),
        yard_test(a_parking_strip_ends_before_corners_and_crossings),
        yard_test(parking_and_rails_are_sound_at_any_angle_and_slope),
        yard_test(a_corner_pushes_no_copy_into_another),
        yard_test(a_pavement_goes_round_a_corner_to_a_road_with_none),
        yard_test(a_road_stops_for_traffic_that_comes_and_not_for_what_leaves),
        yard_test(roads_that_overlap_side_by_side_share_one_stop_line),
        yard_test(a_small_island_on_a_slope_is_covered_flush_with_its_kerb),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
