/* The coarse tiles of a large world, which are fitted to far footprints. Give a number of scenes to try more of them.
 */
#include "support/dice.h"
#include "support/far.h"
#include "wayberm/changes.h"
#include "world/snapshot.h"

#include <stdlib.h>

static uint64_t scene_count = 8;

/* The four tiles of one level that meet at the origin. */
typedef struct quarters {
    wbm_tile handles[4];
    const wbm_tile_data *tiles[4];
} quarters;

static quarters quarters_of(country *land, int level) {
    quarters made = {0};
    for (int k = 0; k < 4; k++)
        made.tiles[k] = country_tile(land, (wbm_tile_place){level, k % 2 - 1, k / 2 - 1}, &made.handles[k]);
    return made;
}

static void quarters_free(const country *land, const quarters *four) {
    for (int k = 0; k < 4; k++) country_release(land, four->handles[k]);
}

static double height_in(const quarters *four, wbm_xz place) {
    return wbm_tile_point_at(four->tiles[(place.x >= 0) + 2 * (place.z >= 0)], place).height;
}

/* A new world with that ground, which a distant road makes large. */
static void open_large(country *land, wbm_field *height) {
    country_new_world(land, (wbm_world_desc){0});
    country_terrain(land, (wbm_terrain_desc){height});
    country_road(land, (wbm_road_desc){.profile = land->parts->plain,
                                       POINTS({AT(0, 0, 1e5)}, {AT(0, 0, 1e5 + WBM_LARGE_WORLD)})});
}

/* Winding roads that cross round the origin, follow the ground, and are never in a tunnel. */
static void roll_scene(country *land, uint64_t seed) {
    dice roll = {seed};
    field_kit *kit = &land->fields;
    wbm_field *hills = kit_noise(kit, (wbm_noise_desc){.wavelength = 500, .octaves = 4, .seed = seed});
    open_large(land, kit_times(kit, hills, roll_between(&roll, 10, 70)));
    wbm_profile *profiles[] = {land->parts->plain, land->parts->street, land->parts->fenced,
                               yard_both_sides(land->parts, SECTIONS(land->parts->lane, land->parts->ditch))};
    for (int road = 0; road < 4; road++) {
        const double turn = roll_between(&roll, 0, 0.4) + road * WBM_PI / 2, shift = roll_between(&roll, 60, 200);
        wbm_road_point points[4];
        for (int i = 0; i < 4; i++) {
            const double along = i * 200 - 300, aside = shift + roll_between(&roll, -45, 45);
            points[i] =
                (wbm_road_point){{along * cos(turn) - aside * sin(turn), along * sin(turn) + aside * cos(turn)}};
        }
        country_road(land, (wbm_road_desc){.profile = profiles[roll_below(&roll, 4)],
                                           points,
                                           4,
                                           .auto_bank = roll_chance(&roll, 0.3),
                                           .tunnel = WBM_SOME(WBM_NEVER)});
    }
}

/* The most that the terrain lies over the corners, and the middles of the edges, of some ground. */
static double deepest_burial(const shown *all, const quarters *four, wbm_vec3 *where) {
    double deepest = -INFINITY;
    for (size_t i = 0; i < 6 * all->triangles.count; i++) {
        const shown_triangle *triangle = &all->triangles.items[i / 6];
        if (triangle->kind != WBM_MESH_SURFACE) continue;
        const wbm_vec3 p = wbm_between(triangle->corners[i % 3], triangle->corners[(i + 1) % 3], i % 6 < 3 ? 0 : 0.5);
        const double depth = height_in(four, wbm_xz_of(p)) - p.y;
        if (depth > deepest) *where = p;
        deepest = wbm_max(deepest, depth);
    }
    return deepest;
}

static void no_coarse_tile_buries_a_finished_road_or_a_far_one(void **state) {
    country *land = *state;
    int burials = 0;
    for (uint64_t seed = 0; seed < scene_count; seed++) {
        country_open(land, (wbm_context_desc){.workers = WBM_NO_WORKERS});
        roll_scene(land, seed);
        shown finished = {0};
        show_finished(land, &finished);
        for (int level = 4; level <= 7; level++) {
            quarters four = quarters_of(land, level);
            /* Cells that are twice as wide as these tiles are seen no nearer than the next coarser tiles are. */
            shown far = {0};
            show_far(land, level - 1, (wbm_area){-512, -512, 512, 512}, &far);
            for (int is_far = 0; is_far < 2; is_far++) {
                wbm_vec3 where = {0};
                const double depth = deepest_burial(is_far ? &far : &finished, &four, &where);
                assert_true(isfinite(depth));
                if (depth <= 0) continue;
                print_error("scene %d, level %d: a %s road lies %.2f m deep at %.1f, %.1f\n", (int)seed, level,
                            is_far ? "far" : "finished", depth, where.x, where.z);
                burials++;
            }
            shown_free(&far);
            quarters_free(land, &four);
        }
        shown_free(&finished);
    }
    assert_int_equal(burials, 0);
}

static void neighbouring_tiles_share_their_edges_to_the_bit(void **state) {
    country *land = *state;
    roll_scene(land, 1);
    for (int level = 4; level <= 6; level++) {
        quarters four = quarters_of(land, level);
        for (size_t n = 0; n < 4 * WBM_TILE_SIDE; n++) {
            const size_t k = n / 4, pair = n % 2;
            const bool is_upright = n / 2 % 2;
            const wbm_tile_data *a = four.tiles[is_upright ? 2 * pair : pair],
                                *b = four.tiles[is_upright ? 2 * pair + 1 : pair + 2];
            const size_t in_b = is_upright ? k * WBM_TILE_SIDE : k,
                         in_a = in_b + (is_upright ? WBM_TILE_CELLS : WBM_TILE_CELLS * WBM_TILE_SIDE);
            assert_memory_equal(&a->heights[in_a], &b->heights[in_b], sizeof(float));
            assert_memory_equal(&a->normals[2 * in_a], &b->normals[2 * in_b], 2 * sizeof(int16_t));
        }
        quarters_free(land, &four);
    }
}

static void an_embankment_rises_to_within_reach_of_the_skirts(void **state) {
    country *land = *state;
    open_large(land, kit_number(&land->fields, 0));
    country_road(
        land,
        (wbm_road_desc){.profile = land->parts->street, POINTS({AT(-500, 12, 7)}, {AT(500, 12, 90)}), NO_STRUCTURES});
    for (int level = 4; level <= 6; level++) {
        quarters four = quarters_of(land, level);
        /* No skirt is less than 2 m deep, and one on a fill is twice as deep as that. */
        for (int x = -480; x <= 480; x += 7) {
            const double gap = 12 - height_in(&four, (wbm_xz){x, 48.5 + x * 0.083});
            assert_true(gap > 0 && gap < 2);
        }
        assert_near(height_in(&four, (wbm_xz){0, 400}), 0, 0);
        quarters_free(land, &four);
    }
}

static void bridges_and_tunnels_leave_the_ground_alone(void **state) {
    country *land = *state;
    open_large(land, kit_times(&land->fields, kit_input(&land->fields, WBM_FIELD_X), 0.2));
    country_road(land, (wbm_road_desc){.profile = land->parts->street, POINTS({AT(-900, 0, 5)}, {AT(900, 0, 5)})});
    quarters four = quarters_of(land, 4);
    /* The bridge ends at -30 m, and the tunnel starts at 75 m. */
    for (int x = -880; x <= 880; x += 8) {
        if (x < -100 || x > 200) assert_near(height_in(&four, (wbm_xz){x, 5}), 0.2 * x, 1e-4);
        if (x > -30 && x < 75) assert_true(height_in(&four, (wbm_xz){x, 5}) < 0);
    }
    quarters_free(land, &four);
}

static void a_road_over_another_does_not_fill_the_cutting_of_that(void **state) {
    country *land = *state;
    open_large(land, kit_number(&land->fields, 0));
    country_road(land, (wbm_road_desc){.profile = land->parts->street, POINTS({AT(-300, 5, 0)}, {AT(300, 5, 0)})});
    country_road(land, (wbm_road_desc){.profile = land->parts->street, POINTS({AT(0, -2, -300)}, {AT(0, -2, 300)})});
    quarters four = quarters_of(land, 4);
    assert_true(height_in(&four, (wbm_xz){0, 0}) < -2);
    assert_true(height_in(&four, (wbm_xz){96, 0}) > 3);
    quarters_free(land, &four);
}

static uint64_t key_at_origin(country *land) {
    uint64_t key = 0;
    assert_ok(wbm_far_footprints_key(country_commit(land), (wbm_area){0, 0, 1024, 1024}, 16, &key, &error));
    return key;
}

static void a_key_changes_only_with_what_reaches_its_tile(void **state) {
    country *land = *state;
    wbm_field *hills = kit_hills(&land->fields);
    const wbm_road_desc near = {.profile = land->parts->street,
                                POINTS({ON_TERRAIN(100, 500)}, {ON_TERRAIN(3000, 500)})};
    const wbm_road_desc crossing = {.profile = land->parts->plain,
                                    POINTS({ON_TERRAIN(500, 0)}, {ON_TERRAIN(500, 900)})};
    open_large(land, hills);
    assert_int_equal(key_at_origin(land), 0);
    country_road(land, near);
    const uint64_t alone = key_at_origin(land);
    assert_int_not_equal(alone, 0);

    country_road(
        land, (wbm_road_desc){.profile = land->parts->plain, POINTS({ON_TERRAIN(2500, 0)}, {ON_TERRAIN(2500, 900)})});
    const wbm_pad_desc far_pad = {LIST(wbm_xz, {2000, 480}, {2100, 480}, {2100, 600})};
    assert_ok(wbm_world_add_pad(land->world, &far_pad, &(wbm_pad){0}, &error));
    assert_ok(wbm_world_add_placed(
        land->world, &(wbm_placed_desc){.model = land->parts->lamp, .at.position = {300, 510}}, NULL, &error));
    assert_int_equal(key_at_origin(land), alone);

    const wbm_road added = country_road(land, crossing);
    const uint64_t crossed = key_at_origin(land);
    assert_int_not_equal(crossed, alone);
    assert_ok(wbm_world_remove_road(land->world, added, &error));
    assert_int_equal(key_at_origin(land), alone);

    open_large(land, hills);
    country_road(land, crossing);
    country_road(land, near);
    assert_int_equal(key_at_origin(land), crossed);
    const wbm_pad_desc near_pad = {LIST(wbm_xz, {200, 480}, {300, 480}, {300, 600})};
    assert_ok(wbm_world_add_pad(land->world, &near_pad, &(wbm_pad){0}, &error));
    assert_int_not_equal(key_at_origin(land), crossed);
}

static void far_tiles_and_pieces_build_no_road(void **state) {
    country *land = *state;
    roll_scene(land, 2);
    const wbm_snapshot *snapshot = country_commit(land);
    quarters four = quarters_of(land, 4);
    quarters_free(land, &four);
    shown far = {0};
    show_far(land, 2, (wbm_area){-512, -512, 512, 512}, &far);
    assert_true(far.triangles.count > 0);
    shown_free(&far);
    assert_int_equal(snapshot->built->patches, 0);
    four = quarters_of(land, 3);
    quarters_free(land, &four);
    assert_true(snapshot->built->patches > 0);
}

enum { WATCHED = 6 };

/* Of the tiles of level 4 from {-1, -1} on. */
static void list_digests(country *land, uint64_t digests[WATCHED * WATCHED]) {
    for (int k = 0; k < WATCHED * WATCHED; k++) {
        wbm_tile tile = {0};
        digests[k] = wbm_tile_digest(country_tile(land, (wbm_tile_place){4, k % WATCHED - 1, k / WATCHED - 1}, &tile));
        country_release(land, tile);
    }
}

static void note_tiles(void *user, wbm_area area) {
    for (int k = 0; k < WATCHED * WATCHED; k++) {
        const wbm_area own = wbm_tile_area(1, (wbm_tile_place){4, k % WATCHED - 1, k / WATCHED - 1});
        ((bool *)user)[k] |= wbm_areas_touch(wbm_area_grown(own, -1), area);
    }
}

/* Three streets each way, and one more between two of them. Gives that. */
static wbm_road add_streets(country *land, wbm_road_desc extra) {
    open_large(land, kit_hills(&land->fields));
    for (int i = 0; i < 3; i++) {
        const double at = 500 + 400 * i;
        country_road(
            land, (wbm_road_desc){.profile = land->parts->street, POINTS({ON_TERRAIN(0, at)}, {ON_TERRAIN(4000, at)})});
        country_road(
            land, (wbm_road_desc){.profile = land->parts->street, POINTS({ON_TERRAIN(at, 0)}, {ON_TERRAIN(at, 4000)})});
    }
    return country_road(land, extra);
}

static void an_edit_gives_the_tiles_of_a_fresh_world_and_tells_which_have_changed(void **state) {
    country *land = *state;
    wbm_road_point ends[2][2] = {{{ON_TERRAIN(700, 500)}, {ON_TERRAIN(700, 900)}},
                                 {{ON_TERRAIN(1100, 500)}, {ON_TERRAIN(1040, 900)}}};
    const wbm_road moved = add_streets(land, (wbm_road_desc){.profile = land->parts->plain, ends[0], 2});
    uint64_t digests[3][WATCHED * WATCHED];
    list_digests(land, digests[0]);
    wbm_snapshot *before = wbm_snapshot_retain(country_commit(land));
    assert_ok(
        wbm_world_update_road(land->world, moved, &(wbm_road_desc){.profile = land->parts->plain, ends[1], 2}, &error));
    list_digests(land, digests[1]);
    bool is_told[WATCHED * WATCHED] = {0};
    assert_ok(wbm_snapshot_visit_terrain_changes(before, country_commit(land), 4, note_tiles, is_told, &error));
    assert_int_equal(before->built->patches, 0);
    wbm_snapshot_release(before);

    country_open(land, (wbm_context_desc){.workers = WBM_NO_WORKERS});
    add_streets(land, (wbm_road_desc){.profile = land->parts->plain, ends[1], 2});
    list_digests(land, digests[2]);
    assert_memory_equal(digests[1], digests[2], sizeof digests[1]);
    int changed = 0;
    for (int k = 0; k < WATCHED * WATCHED; k++) {
        changed += digests[0][k] != digests[1][k];
        if (digests[0][k] != digests[1][k]) assert_true(is_told[k]);
        /* These lie over 900 m from the edit. */
        if (k % WATCHED > 2 || k / WATCHED > 2) assert_false(is_told[k]);
    }
    assert_true(changed >= 2);
}

enum { STROKE, RIVER, LOTS, LAND_EDITS };

/* Adds one of those at `x`, or with its `id` moves it there. Gives its id. */
static uint64_t edit_land(country *land, wbm_road road, int kind, uint64_t id, double x) {
    const wbm_stroke_desc hill = {(wbm_xz[]){{x, 480}}, 1, 120, .raise = WBM_SOME(25)};
    const wbm_river_desc stream = {(wbm_river_point[]){{{x, 1000}}, {{x + 50, 1500}}}, 2, .width = 40, .depth = 4};
    const wbm_lots_desc row = {
        .road = road, .from = WBM_SOME(x), .to = WBM_SOME(x + 200), .models = &land->parts->lamp, 1};
    wbm_stroke stroke = {id};
    wbm_river river = {id};
    wbm_decor lots = {id};
    wbm_world *world = land->world;
    if (kind == STROKE)
        assert_ok(id ? wbm_world_update_stroke(world, stroke, &hill, &error)
                     : wbm_world_add_stroke(world, &hill, &stroke, &error));
    if (kind == RIVER)
        assert_ok(id ? wbm_world_update_river(world, river, &stream, &error)
                     : wbm_world_add_river(world, &stream, &river, &error));
    if (kind == LOTS)
        assert_ok(id ? wbm_world_update_lots(world, lots, &row, &error)
                     : wbm_world_add_lots(world, &row, &lots, &error));
    return kind == STROKE ? stroke.id : kind == RIVER ? river.id : lots.id;
}

static uint64_t far_version(country *land) {
    uint64_t version = 0;
    assert_ok(wbm_far_version(country_commit(land), (wbm_tile_place){3, 0, 0}, &version, &error));
    return version;
}

static void edits_of_the_land_reach_far_tiles_and_pieces_and_give_those_of_a_fresh_world(void **state) {
    country *land = *state;
    wbm_road_point ends[] = {{ON_TERRAIN(0, 700)}, {ON_TERRAIN(2000, 700)}};
    wbm_road road = add_streets(land, (wbm_road_desc){.profile = land->parts->plain, ends, 2});
    uint64_t ids[LAND_EDITS], digests[2][WATCHED * WATCHED], version = 0;
    for (int kind = 0; kind < LAND_EDITS; kind++) ids[kind] = edit_land(land, road, kind, 0, 700);
    list_digests(land, digests[0]);
    for (int kind = 0; kind < LAND_EDITS; kind++) {
        wbm_snapshot *before = wbm_snapshot_retain(country_commit(land));
        version = far_version(land);
        edit_land(land, road, kind, ids[kind], 1080);
        assert_int_not_equal(far_version(land), version);
        list_digests(land, digests[1]);
        bool is_told[WATCHED * WATCHED] = {0};
        assert_ok(wbm_snapshot_visit_terrain_changes(before, country_commit(land), 4, note_tiles, is_told, &error));
        wbm_snapshot_release(before);
        assert_memory_not_equal(digests[0], digests[1], sizeof digests[1]);
        for (int k = 0; k < WATCHED * WATCHED; k++) {
            assert_true(is_told[k] || digests[0][k] == digests[1][k]);
            digests[0][k] = digests[1][k];
        }
    }
    version = far_version(land);

    country_open(land, (wbm_context_desc){.workers = WBM_NO_WORKERS});
    road = add_streets(land, (wbm_road_desc){.profile = land->parts->plain, ends, 2});
    for (int kind = 0; kind < LAND_EDITS; kind++) edit_land(land, road, kind, 0, 1080);
    list_digests(land, digests[1]);
    assert_memory_equal(digests[0], digests[1], sizeof digests[1]);
    assert_int_equal(far_version(land), version);
}

int main(int count, char **arguments) {
    if (count > 1) scene_count = strtoull(arguments[1], NULL, 10);
    const struct CMUnitTest tests[] = {
        country_test(no_coarse_tile_buries_a_finished_road_or_a_far_one),
        country_test(neighbouring_tiles_share_their_edges_to_the_bit),
        country_test(an_embankment_rises_to_within_reach_of_the_skirts),
        country_test(bridges_and_tunnels_leave_the_ground_alone),
        country_test(a_road_over_another_does_not_fill_the_cutting_of_that),
        country_test(far_tiles_and_pieces_build_no_road),
        country_test(an_edit_gives_the_tiles_of_a_fresh_world_and_tells_which_have_changed),
        country_test(edits_of_the_land_reach_far_tiles_and_pieces_and_give_those_of_a_fresh_world),
        country_test(a_key_changes_only_with_what_reaches_its_tile),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
