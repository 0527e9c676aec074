/* What a host asks by area: the pieces there, and where an edit has changed the tiles. */
#include "base/maths/vector.h"
#include "support/country.h"
#include "support/dice.h"
#include "terrain/landscape.h"
#include "wayberm/changes.h"

enum { MOST_AREAS = 1024, SLOTS = 3, LEVELS = 3 };
#define CELL 2.0
#define REACH 768.0 /* Of the tiles that are compared, each way from the origin. */

typedef struct area_list {
    wbm_area items[MOST_AREAS];
    size_t count;
} area_list;

static void note_area(void *user, wbm_area area) {
    area_list *list = user;
    assert_true(list->count < MOST_AREAS);
    list->items[list->count++] = area;
}

static const area_list *changes_between(const wbm_snapshot *before, const wbm_snapshot *after, int level) {
    static area_list list;
    list.count = 0;
    assert_ok(wbm_snapshot_visit_terrain_changes(before, after, level, note_area, &list, &error));
    return &list;
}

static bool covers_part(const area_list *list, wbm_area tile) {
    for (size_t i = 0; i < list->count; i++) {
        const wbm_area part = wbm_area_overlap(list->items[i], tile);
        if (part.x0 < part.x1 && part.z0 < part.z1) return true;
    }
    return false;
}

/* With the materials that its weights stand for. */
static uint64_t look_of(const country *land, const wbm_snapshot *snapshot, wbm_tile_place place) {
    wbm_tile tile;
    assert_ok(wbm_snapshot_tile(snapshot, place, &tile, &error));
    const wbm_tile_data *data = wbm_tile_get(land->registry, tile);
    uint64_t look = wbm_tile_digest(data);
    for (size_t slot = 0; slot < WBM_MAX_TERRAIN_MATERIALS; slot++) {
        if (data->weights[slot]) look = look * 31 + slot + wbm_snapshot_palette(snapshot).materials[slot].id;
    }
    country_release(land, tile);
    return look;
}

typedef struct score {
    size_t changed, spared;
} score;

static void compare_tiles(const country *land, const wbm_snapshot *before, const wbm_snapshot *after, score *all) {
    for (int level = 0; level < LEVELS; level++) {
        const area_list *told = changes_between(before, after, level);
        const int32_t side = (int32_t)ceil(REACH / wbm_tile_width(CELL, level));
        for (int32_t k = 0; k < 4 * side * side; k++) {
            const wbm_tile_place place = {level, k % (2 * side) - side, k / (2 * side) - side};
            const bool is_told = covers_part(told, wbm_tile_area(CELL, place));
            const bool differs = look_of(land, before, place) != look_of(land, after, place);
            if (differs && !is_told) fail_msg("tile %d, %d of level %d changed untold", place.i, place.j, level);
            all->changed += differs;
            all->spared += !is_told;
        }
    }
}

static void lay_hills(country *land, bool reads_roads) {
    field_kit *kit = &land->fields;
    wbm_field *by_road = kit_times(kit, kit_input(kit, WBM_FIELD_ROAD_DISTANCE), 1 / WBM_MAX_ROAD_DISTANCE);
    const wbm_layer_desc layers[] = {{land->parts->asphalt}, {land->parts->dirt, by_road}};
    const wbm_scatter_desc lamps = {&land->parts->lamp, 1, 0.02, .scale_low = 8, .range = 4000};
    country_terrain(land, (wbm_terrain_desc){kit_hills(kit), CELL, layers, reads_roads ? 2 : 1, &lamps, 1});
}

typedef struct things {
    wbm_road roads[SLOTS];
    wbm_pad pads[SLOTS];
    wbm_water lakes[SLOTS];
} things;

/* Adds one of them, or removes it if it is there. Materials of their own make the palette's slots move. */
static void toggle(country *land, things *all, dice *roll, int kind, int slot) {
    const wbm_material materials[SLOTS] = {land->parts->concrete, land->parts->white, {0}};
    const double x = roll_between(roll, -500, 400), z = roll_between(roll, -500, 400);
    const wbm_xz outline[] = {{x, z}, {x + 90, z}, {x + 90, z + 70}, {x, z + 70}};
    if (kind == 0 && all->roads[slot].id) {
        assert_ok(wbm_world_remove_road(land->world, all->roads[slot], &error));
        all->roads[slot].id = 0;
    } else if (kind == 0) {
        const wbm_road_style_desc style = {.earthworks = {materials[slot]}};
        all->roads[slot] = country_road(land, (wbm_road_desc){.profile = land->parts->plain,
                                                              POINTS({AT(x, 0, z)}, {AT(x + 150, 5, z + 90)}),
                                                              .style = &style});
    } else if (kind == 1 && all->pads[slot].id) {
        assert_ok(wbm_world_remove_pad(land->world, all->pads[slot], &error));
        all->pads[slot].id = 0;
    } else if (kind == 1) {
        const wbm_pad_desc pad = {outline, 4, .blend = WBM_SOME(30.0 * slot), .material = materials[slot]};
        assert_ok(wbm_world_add_pad(land->world, &pad, &all->pads[slot], &error));
    } else if (all->lakes[slot].id) {
        assert_ok(wbm_world_remove_water(land->world, all->lakes[slot], &error));
        all->lakes[slot].id = 0;
    } else {
        assert_ok(wbm_world_add_water(land->world, &(wbm_water_desc){30, outline, 4}, &all->lakes[slot], &error));
    }
}

static void no_tile_differs_outside_the_areas_that_are_told(void **state) {
    country *land = *state;
    dice roll = {1};
    for (int reads_roads = 0; reads_roads < 2; reads_roads++) {
        country_new_world(land, (wbm_world_desc){0});
        lay_hills(land, reads_roads);
        things all = {0};
        /* Each is added, removed and added again. */
        for (int edit = 0; edit < 3 * 3 * SLOTS; edit++) {
            wbm_snapshot *before = wbm_snapshot_retain(country_commit(land));
            toggle(land, &all, &roll, edit % 3, edit / 3 % SLOTS);
            score found = {0};
            compare_tiles(land, before, country_commit(land), &found);
            assert_true(found.changed > 0 && found.spared > found.changed);
            wbm_snapshot_release(before);
        }
    }
}

static void another_terrain_or_a_sea_changes_everything_and_an_equal_terrain_nothing(void **state) {
    country *land = *state;
    assert_int_equal(changes_between(NULL, country_commit(land), 0)->count, 0);
    lay_hills(land, false);
    wbm_snapshot *first = wbm_snapshot_retain(country_commit(land));
    assert_true(isinf(changes_between(NULL, first, 0)->items[0].x0));
    assert_true(isinf(changes_between(first, NULL, 0)->items[0].x0));
    lay_hills(land, true);
    assert_true(isinf(changes_between(first, country_commit(land), 0)->items[0].x0));

    country_new_world(land, (wbm_world_desc){.seed = 5});
    lay_hills(land, false);
    assert_int_equal(changes_between(first, country_commit(land), 0)->count, 1);
    country_new_world(land, (wbm_world_desc){0});
    lay_hills(land, false);
    assert_int_equal(changes_between(first, country_commit(land), 0)->count, 0);
    assert_ok(wbm_world_add_water(land->world, &(wbm_water_desc){3}, &(wbm_water){0}, &error));
    assert_true(isinf(changes_between(first, country_commit(land), 0)->items[0].x0));
    assert_fails(wbm_snapshot_visit_terrain_changes(first, first, 21, note_area, NULL, &error), WBM_ERROR_INVALID,
                 "level");
    wbm_snapshot_release(first);
}

typedef struct piece_tally {
    wbm_area area;
    size_t visits, touching;
    uint64_t serials; /* Of those that touch. */
} piece_tally;

static bool tally_piece(void *user, const wbm_piece *piece) {
    piece_tally *tally = user;
    const bool touches = wbm_areas_touch(wbm_area_of(piece->bounds), tally->area);
    tally->visits++;
    tally->touching += touches;
    tally->serials += touches ? piece->serial : 0;
    return true;
}

static void the_pieces_in_an_area_are_those_that_touch_it_each_once(void **state) {
    country *land = *state;
    for (int k = 0; k < 3; k++) {
        country_road(land, (wbm_road_desc){.profile = land->parts->fenced,
                                           POINTS({AT(-600, 0, 200 * k)}, {AT(600, 0, 200 * k + 90)})});
    }
    const wbm_snapshot *snapshot = country_commit(land);
    dice roll = {2};
    size_t found = 0;
    for (int i = 0; i < 100; i++) {
        const wbm_xz middle = {roll_between(&roll, -700, 700), roll_between(&roll, -100, 600)};
        piece_tally some = {wbm_area_around(middle, i * i / 10.0)}, all = some;
        assert_ok(wbm_snapshot_visit_pieces_in(snapshot, some.area, tally_piece, &some, &error));
        wbm_snapshot_visit_pieces(snapshot, tally_piece, &all);
        assert_int_equal(some.visits, all.touching);
        assert_true(some.serials == all.serials);
        found += some.visits;
    }
    assert_true(found > 100);
    piece_tally none = {0};
    assert_ok(wbm_snapshot_visit_pieces_in(snapshot, (wbm_area){NAN, 0, 100, 100}, tally_piece, &none, &error));
    assert_ok(wbm_snapshot_visit_pieces_in(snapshot, (wbm_area){10, 50, 5, 40}, tally_piece, &none, &error));
    assert_int_equal(none.visits, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        country_test(no_tile_differs_outside_the_areas_that_are_told),
        country_test(another_terrain_or_a_sea_changes_everything_and_an_equal_terrain_nothing),
        country_test(the_pieces_in_an_area_are_those_that_touch_it_each_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
