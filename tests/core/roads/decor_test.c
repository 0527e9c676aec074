/* Paint and placed models, judged by the pieces that a host gets. */
#include "base/maths/vector.h"
#include "support/dice.h"
#include "support/networks.h"

/* Paint lies over four coats of a road's own, at 8 mm, and low enough to pass for part of the road. */
#define LOWEST_PAINT 0.008
#define HIGHEST_PAINT 0.02

/* All the added paint of a snapshot. */
typedef struct survey {
    wbm_snapshot *snapshot;
    double area; /* Seen from above. */
    wbm_vec3 centre;
    wbm_bounds bounds, uvs;
    uint32_t layers;
    size_t pieces, triangles;
} survey;

static void survey_triangle(survey *seen, const wbm_mesh_data *mesh, const uint32_t *indices) {
    wbm_vec3 at[3];
    for (int i = 0; i < 3; i++) {
        const wbm_vertex *vertex = &mesh->vertices[indices[i]];
        at[i] = wbm_add(mesh->origin, wbm_from_floats(vertex->position));
        assert_true(wbm_vec3_equal(at[i], wbm_snapped(at[i])));
        assert_near(wbm_length(wbm_from_floats(vertex->normal)), 1, 1e-5);
        assert_near(wbm_dot(wbm_from_floats(vertex->normal), wbm_from_floats(vertex->tangent)), 0, 1e-5);
        seen->bounds = wbm_bounds_with(seen->bounds, at[i]);
        seen->uvs = wbm_bounds_with(seen->uvs, (wbm_vec3){vertex->uv[0], vertex->uv[1]});
    }
    const wbm_vec3 middle = wbm_scale(wbm_add(wbm_add(at[0], at[1]), at[2]), 1.0 / 3);
    const double area = wbm_cross(wbm_sub(at[1], at[0]), wbm_sub(at[2], at[0])).y / 2;
    assert_true(area > 0);
    seen->area += area;
    seen->centre = wbm_along(seen->centre, middle, area);
    seen->triangles++;
    /* The middle of a sliver may lie over the triangle next to its own, across a kerb. */
    if (area < 0.001 * (wbm_distance(at[0], at[1]) + wbm_distance(at[1], at[2]))) return;
    wbm_hit hit;
    assert_ok(
        wbm_snapshot_probe(seen->snapshot, (wbm_position){middle.x, middle.z, WBM_SOME(middle.y + 0.5)}, &hit, &error));
    assert_true(hit.found && (hit.road.id || hit.junction.id));
    assert_near((middle.y - hit.position.y) * hit.normal.y, (LOWEST_PAINT + HIGHEST_PAINT) / 2,
                (HIGHEST_PAINT - LOWEST_PAINT) / 2);
}

static bool survey_piece(void *user, const wbm_piece *piece) {
    survey *seen = user;
    const wbm_mesh_data *mesh = wbm_mesh_get(wbm_context_registry(wbm_snapshot_context(seen->snapshot)), piece->mesh);
    if (!mesh || !mesh->part_count || !mesh->parts->layer) return true;
    seen->pieces++;
    for (const wbm_mesh_part *part = mesh->parts; part < mesh->parts + mesh->part_count; part++) {
        assert_true(part->kind == WBM_MESH_MARKING && (part == mesh->parts || part->layer >= part[-1].layer));
        if (part->layer > seen->layers) seen->layers = part->layer;
        for (size_t i = 0; i < part->index_count; i += 3)
            survey_triangle(seen, mesh, mesh->indices + part->first_index + i);
    }
    return true;
}

/* Also checks that each triangle faces up, and lies just over a road. */
static survey paint_of(wbm_world *world) {
    survey seen = {world_now(world), .bounds = WBM_NO_BOUNDS, .uvs = WBM_NO_BOUNDS};
    wbm_snapshot_visit_pieces(seen.snapshot, survey_piece, &seen);
    if (seen.triangles) seen.centre = wbm_scale(seen.centre, 1 / seen.area);
    return seen;
}

static wbm_decor paint_with(wbm_world *world, wbm_paint_desc desc) {
    wbm_decor decor = {0};
    assert_ok(wbm_world_add_paint(world, &desc, &decor, &error));
    return decor;
}

#define add_paint(world, ...) paint_with(world, (wbm_paint_desc){__VA_ARGS__})
#define AREA(...) .area = (&(wbm_paint_area){__VA_ARGS__})

/* The paint alone in a world, which is left as it was. */
static survey survey_alone(wbm_world *world, wbm_paint_desc desc, size_t problems) {
    const wbm_decor decor = paint_with(world, desc);
    const survey seen = paint_of(world);
    assert_int_equal(world_problems(world, "off_road"), problems);
    assert_ok(wbm_world_remove_decor(world, decor, &error));
    return seen;
}

#define try_paint(world, ...) survey_alone(world, (wbm_paint_desc){__VA_ARGS__}, 0)
#define try_stray_paint(world, ...) survey_alone(world, (wbm_paint_desc){__VA_ARGS__}, 1)

/* 3.5 m that fall by 0.2 m, for cars. */
static wbm_section *crowned_lane(yard *made, wbm_direction direction) {
    return yard_section(
        made, (wbm_section_desc){.surfaces = LIST(wbm_surface_desc, {.points = LIST(wbm_uh, {0, 0}, {3.5, -0.2})}),
                                 .lanes = LIST(wbm_lane_desc, {0, 3.5, .direction = direction})});
}

static wbm_profile *crowned_street(yard *made) {
    return yard_both_sides(made, SECTIONS(crowned_lane(made, WBM_DIRECTION_BY_SIDE), made->pavement));
}

/* A triangle that is 3 m long, so that its centre of area lies 0.5 m behind its middle. */
static wbm_stencil *pointer(yard *made) {
    wbm_stencil *stencil = NULL;
    const wbm_stencil_outline outline = {LIST(wbm_stencil_point, {-0.5, 0}, {0.5, 0}, {0, 3})};
    assert_ok(wbm_stencil_create(made->test.registry, &(wbm_stencil_desc){&outline, 1}, &stencil, &error));
    return stencil;
}

static void paint_drapes_whole_over_crowns_kerbs_transitions_and_junctions(void **state) {
    yard *made = *state;
    wbm_world *world = world_open(made);
    wbm_profile *street = crowned_street(made);
    const wbm_road road =
        add_road(world, .profile = street, .points = POINTS({AT(0, 0, 0)}, {AT(300, 0, 0), .change = {made->street}}));
    add_road(world, .profile = street, .points = POINTS({AT(60, 3, -60)}, {AT(60, -3, 60)}));
    assert_near(try_paint(world, .at = {road, 20}, .along = 5, .across = 10).area, 50, 0.02);
    assert_near(try_paint(world, .at.position = {60, 0}, .along = 5, .across = 6, .rotation = WBM_SOME(30)).area, 30,
                0.2);
    wbm_section *bevel = yard_section(
        made,
        (wbm_section_desc){.surfaces = LIST(wbm_surface_desc, {.points = LIST(wbm_uh, {0, 0}, {0.1, 0.3}, {1, 0.3})})});
    const wbm_road kerbed = add_road(world, .profile = yard_both_sides(made, SECTIONS(made->lane, bevel)),
                                     .points = POINTS({AT(0, 0, 99)}, {AT(50, 0, 99)}));
    assert_near(try_paint(world, .at.road = kerbed, AREA(0, 50, {3.4, 3.7})).area, 50 * 0.2, 0.02);
    const survey all = try_paint(world, .at.road = road, AREA(0, 300, {-3, 3}));
    assert_near(all.area, 300 * 6, 1);
    assert_true(all.pieces >= 4 && all.layers == 1);
    assert_int_equal(paint_of(world).pieces, 0);
    wbm_world_destroy(world);
}

static void paint_keeps_its_size_on_a_bank_and_bends_with_its_road(void **state) {
    yard *made = *state;
    wbm_world *world = world_open(made);
    const wbm_road banked =
        add_road(world, .profile = made->plain, .bank = 60, .points = POINTS({AT(0, 0, 500)}, {AT(50, 0, 500)}));
    assert_near(try_paint(world, .at = {banked, 20}, .along = 4, .across = 4).area, 16 * 0.5, 0.01);
    const wbm_road bend = add_road(world, .profile = made->plain, .curve = WBM_CURVE_ARCS, .radius = 20,
                                   .points = POINTS({AT(0, 0, 0)}, {AT(50, 0, 0)}, {AT(50, 0, 50)}));
    /* The quarter of a ring between the radii 17 and 19. */
    const double quarter = WBM_PI / 4 * (19 * 19 - 17 * 17), length = 10 * WBM_PI;
    assert_near(try_paint(world, .at.road = bend, AREA(30, 30 + length, {1, 3})).area, quarter, 0.1);
    assert_near(try_paint(world, .at = {bend, 30 + length / 2, 2}, .along = length, .across = 2).area, quarter, 0.1);
    wbm_world_destroy(world);
}

static void each_fill_covers_its_share(void **state) {
    yard *made = *state;
    wbm_world *world = world_open(made);
    const wbm_road road = add_road(world, .profile = made->plain, .points = POINTS({AT(0, 0, 0)}, {AT(1000, 0, 0)}));
#define filled(...) try_paint(world, .at.road = road, AREA(__VA_ARGS__))
    const survey zebra = filled(10, 14, {3.5, -3.5}, .fill = {WBM_FILL_BARS, 0.5, 1});
    assert_near(zebra.area, 7 * 0.5 * 4, 0.01);
    assert_near(zebra.bounds.high.z, 3.25, 0.001);
    assert_near(filled(10, 30, {0, 0}, true, {-1, 3}).area, 20 * 4 / 2.0, 0.01);
    const double whole = 1000 * 6, within = 999.6 * 5.6, border = whole - within;
    assert_near(filled(0, 1000, {-3, 3}, .fill = {WBM_FILL_BARS, 0.5, 2, 45, 0.2}).area, border + within / 4, 1);
    assert_near(filled(0, 1000, {-3, 3}, .fill = {WBM_FILL_CHEVRONS, 0.5, 2, 30}).area, whole / 4, 1);
    /* Two whole cells across. */
    const double cell = 2 * sqrt(2);
    assert_near(filled(0, 1000, {-cell, cell}, .fill = {WBM_FILL_GRID, 0.5, 2, 45}).area,
                2000 * cell * (1 - 0.75 * 0.75), 2);

    /* One bar of 0.2 m through the middle. At 45 degrees to the right, it leaves the area 1 m ahead of that. */
    const survey bar = filled(0, 20, {0, 2}, .fill = {WBM_FILL_BARS, 0.2, 100, 45});
    assert_near(bar.bounds.high.x, 11 + 0.1 * sqrt(2), 0.001);
    /* Each arm of a chevron is such a bar, so it is the same length, and its tip is where the traffic comes from. */
    for (int side = -1; side <= 1; side += 2) {
        const survey tip = filled(0, 20, {0, 2 * side}, .fill = {WBM_FILL_CHEVRONS, 0.2, 100, 45});
        assert_near(tip.area, bar.area, 0.001);
        const wbm_decor chevron =
            add_paint(world, .at.road = road, AREA(0, 20, {0, 2 * side}, .fill = {WBM_FILL_CHEVRONS, 0.2, 100, 45}));
        assert_int_equal(try_paint(world, .at = {road, 10 - 0.5 * side, side}, .along = 0.1, .across = 0.1).layers, 2);
        assert_int_equal(try_paint(world, .at = {road, 10 + 0.5 * side, side}, .along = 0.1, .across = 0.1).layers, 1);
        assert_ok(wbm_world_remove_decor(world, chevron, &error));
    }
    wbm_world_destroy(world);
}

static void paint_faces_the_traffic_of_its_lane_unless_it_is_turned(void **state) {
    yard *made = *state;
    wbm_stencil *arrow = pointer(made);
    wbm_section *back = crowned_lane(made, WBM_DIRECTION_BACKWARD);
    for (wbm_side drive_on = WBM_SIDE_RIGHT; drive_on <= WBM_SIDE_LEFT; drive_on++) {
        wbm_world *world = NULL;
        assert_ok(wbm_world_create(made->test.context, &(wbm_world_desc){.drive_on = drive_on}, &world, &error));
        const wbm_road east =
            add_road(world, .profile = crowned_street(made), .points = POINTS({AT(0, 0, 0)}, {AT(100, 0, 0)}));
        const wbm_road one_way = add_road(world, .profile = yard_both_sides(made, SECTIONS(back)),
                                          .points = POINTS({AT(50, 0, -50)}, {AT(50, 0, 50)}));
        for (int side = -1; side <= 1; side += 2) {
            const double way = drive_on == WBM_SIDE_RIGHT ? side : -side;
            assert_near(try_paint(world, .at = {east, 20, 2 * side}, .stencil = arrow).centre.x, 20 - way / 2, 0.01);
            assert_near(try_paint(world, .at.position = {20, 2 * side}, .stencil = arrow).centre.x, 20 - way / 2, 0.01);
            /* On its own ground, and within the junction. */
            for (int s = 20; s <= 50; s += 25) {
                assert_near(try_paint(world, .at = {one_way, s, 2 * side}, .stencil = arrow).centre.z, s - 49.5, 0.01);
                assert_near(try_paint(world, .at.position = {50 + side, s - 50}, .stencil = arrow).centre.z, s - 49.5,
                            0.01);
            }
        }
        /* The road runs south, so a quarter turn to its left is east. At a position, it is north. */
        assert_near(try_paint(world, .at = {one_way, 20}, .rotation = WBM_SOME(90), .stencil = arrow).centre.x, 49.5,
                    0.01);
        assert_near(try_paint(world, .at.position = {50, -30}, .rotation = WBM_SOME(90), .stencil = arrow).centre.z,
                    -29.5, 0.01);
        wbm_world_destroy(world);
    }
    wbm_stencil_release(arrow);
}

static void a_texture_is_stretched_once_over_a_rectangle(void **state) {
    yard *made = *state;
    wbm_world *world = world_open(made);
    const wbm_road road = add_road(world, .profile = crowned_street(made), .curve = WBM_CURVE_ARCS,
                                   .points = POINTS({AT(0, 0, 0)}, {AT(150, 0, 0)}, {AT(150, 0, 90)}));
    wbm_texture texture = {0};
    wbm_material material = {0};
    assert_ok(
        wbm_texture_create(made->test.registry, &(wbm_texture_desc){"", 1, 1, (uint8_t[4]){0}}, &texture, &error));
    assert_ok(wbm_material_create(
        made->test.registry, &(wbm_material_desc){.texture = texture, .tile = 2, .tile_along = 3}, &material, &error));
    for (int along = 5; along <= 50; along += 45) {
        const wbm_bounds uvs =
            try_paint(world, .material = material, .at = {road, 128}, .along = along, .across = 4).uvs;
        assert_near(wbm_length(uvs.low), 0, 0.002);
        assert_near(wbm_distance(uvs.high, (wbm_vec3){2, 3}), 0, 0.002);
    }
    wbm_resource_release(made->test.registry, texture.id);
    wbm_resource_release(made->test.registry, material.id);
    wbm_world_destroy(world);
}

static void paint_lands_on_one_storey_and_is_reported_where_it_misses(void **state) {
    yard *made = *state;
    wbm_world *world = world_open(made);
    const wbm_road low = add_road(world, .profile = made->plain, .points = POINTS({AT(0, 0, 0)}, {AT(100, 0, 0)}));
    const wbm_road high = add_road(world, .profile = made->plain, .points = POINTS({AT(50, 6, -50)}, {AT(50, 6, 50)}));
#define SQUARE .along = 2, .across = 2
    const struct {
        wbm_location at;
        double height;
    } cases[] = {{{low, 50}, 0}, {{high, 50}, 6}, {{.position = {50, 0}}, 6}, {{.position = {50, 0, WBM_SOME(0)}}, 0}};
    for (size_t i = 0; i < WBM_COUNT_OF(cases); i++) {
        const survey seen = try_paint(world, .at = cases[i].at, SQUARE);
        assert_near(seen.area, 4, 0.01);
        assert_near(seen.centre.y, cases[i].height, HIGHEST_PAINT);
    }
    assert_near(try_stray_paint(world, .at = {low, 20, 3.5}, SQUARE).area, 2, 0.01);
    assert_near(try_stray_paint(world, .at.position = {20, 4}, SQUARE).area, 1, 0.01);
    assert_near(try_stray_paint(world, .at.road = low, AREA(90, 120, {0, 1})).area, 10, 0.01);
    assert_int_equal(try_stray_paint(world, .at = {low, 20, 9}, SQUARE).pieces, 0);
    assert_int_equal(try_stray_paint(world, .at = {low, 101}, SQUARE).pieces, 0);
    assert_int_equal(try_stray_paint(world, .at.position = {20, 20}, SQUARE).pieces, 0);
    wbm_world_destroy(world);
}

static uint64_t hash_of_two(yard *made, wbm_paint_desc first, wbm_paint_desc second, uint32_t layers) {
    wbm_world *world = world_open(made);
    first.at.road = second.at.road =
        add_road(world, .profile = made->plain, .points = POINTS({AT(0, 0, 0)}, {AT(60, 0, 80)}));
    paint_with(world, first);
    paint_with(world, second);
    assert_int_equal(paint_of(world).layers, layers);
    const uint64_t hash = world_hash(world);
    wbm_world_destroy(world);
    return hash;
}

static void the_order_of_adding_shows_only_where_paint_lies_on_paint(void **state) {
    yard *made = *state;
    const wbm_paint_desc zebra = {AREA(10, 20, {-3.5, 3.5}, .fill = {WBM_FILL_BARS, 0.5, 1})};
    const wbm_paint_desc in_a_gap = {.at = {.s = 15, .offset = 0.5}, .along = 4, .across = 0.5};
    const wbm_paint_desc next_to_it = {AREA(20, 30, {-3.5, 3.5})};
    const wbm_paint_desc on_a_bar = {.material = made->dirt, .at = {.s = 15, .offset = 0.4}, .along = 4, .across = 0.5};
    assert_true(hash_of_two(made, zebra, in_a_gap, 1) == hash_of_two(made, in_a_gap, zebra, 1));
    assert_true(hash_of_two(made, zebra, next_to_it, 1) == hash_of_two(made, next_to_it, zebra, 1));
    assert_true(hash_of_two(made, zebra, on_a_bar, 2) != hash_of_two(made, on_a_bar, zebra, 2));
}

static void count_piece(void *count, const wbm_piece *piece) {
    (void)piece;
    ++*(size_t *)count;
}

/* The pieces that came, and those that went, since `*before`, which then moves on. */
static size_t changes_since(wbm_world *world, wbm_snapshot **before) {
    size_t count = 0;
    wbm_snapshot_visit_changes(*before, world_now(world), (wbm_piece_listener){count_piece, count_piece, &count});
    wbm_snapshot_release(*before);
    *before = wbm_world_acquire(world);
    return count;
}

static void a_host_hears_only_of_the_pieces_that_an_edit_changes(void **state) {
    yard *made = *state;
    wbm_world *world = world_open(made);
    const wbm_road_desc desc = {.profile = made->plain, .points = POINTS({AT(0, 0, 0)}, {AT(2000, 0, 0)})};
    const wbm_road road = world_add(world, desc);
    add_paint(world, .at.road = road, AREA(0, 2000, {-1, 1}));
    wbm_snapshot *seen = wbm_snapshot_retain(world_now(world));
    wbm_decor post = {0};
    assert_ok(
        wbm_world_add_placed(world, &(wbm_placed_desc){.model = made->lamp, .at = {road, 300, 3}}, &post, &error));
    assert_int_equal(changes_since(world, &seen), 1);
    const wbm_paint_desc patch = {.at = {road, 300, 2}, SQUARE};
    const wbm_decor paint = paint_with(world, patch);
    assert_int_equal(changes_since(world, &seen), 2);
    assert_ok(wbm_world_update_paint(world, paint, &patch, &error));
    assert_ok(wbm_world_update_road(world, road, &desc, &error));
    assert_int_equal(changes_since(world, &seen), 0);
    /* A side street replaces one piece of road and its paint with two, and a junction, each with its paint. */
    add_road(world, .profile = made->plain, .points = POINTS({AT(1600, 0, 0)}, {AT(1600, 0, 50)}));
    assert_int_equal(changes_since(world, &seen), 2 + 3 * 2 + 1);

    assert_int_equal(wbm_world_road_decor(world, road, NULL, 0), 3);
    assert_fails(wbm_world_update_paint(world, post, &patch, &error), WBM_ERROR_INVALID, "not paint");
    assert_ok(wbm_world_remove_road(world, road, &error));
    assert_fails(wbm_world_remove_decor(world, post, &error), WBM_ERROR_STALE, "removed");
    assert_fails(wbm_world_add_paint(world, &patch, NULL, &error), WBM_ERROR_STALE, "road:");
    assert_int_equal(wbm_snapshot_stats(world_now(world)).pieces, 1);
    wbm_snapshot_release(seen);
    wbm_world_destroy(world);
}

enum { ROADS = 3, ITEMS = 24 };

/* A world's content, as the seeds that each part of it is drawn from. */
typedef struct scene {
    wbm_world *world;
    uint64_t road_seeds[ROADS], item_seeds[ITEMS], pad_seed;
    wbm_road roads[ROADS];
    wbm_decor items[ITEMS];
    wbm_pad pad;
} scene;

static void put_road(yard *made, scene *in, size_t index, uint64_t seed) {
    dice from = {in->road_seeds[index] = seed};
    wbm_road_point points[3] = {0};
    for (int i = 0; i < 3; i++) {
        const double along = 60 * (i - 1), aside = roll_between(&from, -15, 15) + (index == 2 ? 40 : 0);
        points[i].position = (wbm_position){index ? aside : along, index ? along : aside, WBM_SOME(1 + (double)i)};
    }
    const wbm_road_desc desc = {.profile = roll_chance(&from, 0.5) ? made->street : made->plain, points, 3};
    if (in->roads[index].id) assert_ok(wbm_world_update_road(in->world, in->roads[index], &desc, &error));
    if (!in->roads[index].id) in->roads[index] = world_add(in->world, desc);
}

static void put_item(yard *made, scene *in, size_t index, uint64_t seed, wbm_stencil *arrow) {
    dice from = {in->item_seeds[index] = seed};
    const wbm_vec3 place = roll_vec3(&from, 1);
    wbm_location at = {in->roads[roll_below(&from, ROADS)], 60 + 65 * place.x, (index % 3 ? 3 : 12) * place.z};
    if (index % 3 != 2 && roll_chance(&from, 0.4)) at = (wbm_location){.position = {40 * place.x, 16 * place.z}};
    const wbm_paint_area area = {
        at.s, at.s + 20, {-1, 2}, .fill = {(wbm_fill_pattern)roll_below(&from, 4), 0.3, 2, 45}};
    const wbm_paint_desc paint = {
        .at = at, .stencil = index % 3 == 1 ? arrow : NULL, .area = index % 3 == 2 ? &area : NULL};
    const wbm_placed_desc model = {.model = made->lamp, .at = at};
    wbm_decor *item = &in->items[index];
    if (index % 3 == 0) {
        assert_ok(item->id ? wbm_world_update_placed(in->world, *item, &model, &error)
                           : wbm_world_add_placed(in->world, &model, item, &error));
    } else {
        assert_ok(item->id ? wbm_world_update_paint(in->world, *item, &paint, &error)
                           : wbm_world_add_paint(in->world, &paint, item, &error));
    }
}

static void put_pad(scene *in, uint64_t seed) {
    const wbm_vec3 at = roll_vec3(&(dice){in->pad_seed = seed}, 20);
    const wbm_pad_desc desc = {LIST(wbm_xz, {at.x, at.z}, {at.x + 20, at.z}, {at.x, at.z + 20}), WBM_SOME(at.y / 5)};
    assert_ok(in->pad.id ? wbm_world_update_pad(in->world, in->pad, &desc, &error)
                         : wbm_world_add_pad(in->world, &desc, &in->pad, &error));
}

static scene make_scene(yard *made, const scene *like, wbm_stencil *arrow) {
    scene fresh = {0};
    assert_ok(
        wbm_world_create(made->test.context, &(wbm_world_desc){.area = {-60, -60, 60, 60}}, &fresh.world, &error));
    assert_ok(wbm_world_set_terrain(fresh.world, &(wbm_terrain_desc){.cell = 2}, &error));
    for (size_t i = 0; i < ROADS; i++) put_road(made, &fresh, i, like->road_seeds[i]);
    for (size_t i = 0; i < ITEMS; i++) put_item(made, &fresh, i, like->item_seeds[i], arrow);
    put_pad(&fresh, like->pad_seed);
    return fresh;
}

static void an_edited_world_has_the_hash_and_the_warnings_of_a_fresh_one(void **state) {
    yard *made = *state;
    wbm_stencil *arrow = pointer(made);
    dice from = {7};
    scene edited = {.road_seeds = {1, 2, 3}};
    for (size_t i = 0; i < ITEMS; i++) edited.item_seeds[i] = roll_bits(&from);
    edited = make_scene(made, &edited, arrow);
    for (int step = 0; step < 60; step++) {
        world_now(edited.world);
        if (step % 3 == 0) put_road(made, &edited, roll_below(&from, ROADS), roll_bits(&from));
        if (step % 3 == 1) put_pad(&edited, roll_bits(&from));
        for (int i = 0; step % 3 == 2 && i < 6; i++) {
            const size_t index = roll_below(&from, ITEMS);
            put_item(made, &edited, index, roll_bits(&from), arrow);
        }
        const scene fresh = make_scene(made, &edited, arrow);
        if (world_hash(fresh.world) != world_hash(edited.world)) fail_msg("step %d", step);
        assert_int_equal(world_problems(fresh.world, "off_road"), world_problems(edited.world, "off_road"));
        if (step % 6 == 0) assert_true(paint_of(edited.world).triangles > 0);
        wbm_world_destroy(fresh.world);
    }
    wbm_world_destroy(edited.world);
    wbm_stencil_release(arrow);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        yard_test(paint_drapes_whole_over_crowns_kerbs_transitions_and_junctions),
        yard_test(paint_keeps_its_size_on_a_bank_and_bends_with_its_road),
        yard_test(each_fill_covers_its_share),
        yard_test(paint_faces_the_traffic_of_its_lane_unless_it_is_turned),
        yard_test(a_texture_is_stretched_once_over_a_rectangle),
        yard_test(paint_lands_on_one_storey_and_is_reported_where_it_misses),
        yard_test(the_order_of_adding_shows_only_where_paint_lies_on_paint),
        yard_test(a_host_hears_only_of_the_pieces_that_an_edit_changes),
        yard_test(an_edited_world_has_the_hash_and_the_warnings_of_a_fresh_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
