#include "support/country.h"

#include "terrain/landscape.h"

#include <stdlib.h>

void country_open(country *land, wbm_context_desc desc) {
    if (land->parts) country_close(land);
    land->parts = calloc(1, sizeof *land->parts);
    assert_non_null(land->parts);
    desc.allocator = test_allocator(&land->parts->test.heap);
    assert_ok(wbm_context_create(&desc, &land->parts->test.context, &error));
    land->parts->test.registry = wbm_context_registry(land->parts->test.context);
    yard_stock(land->parts);
    land->context = land->parts->test.context;
    land->registry = land->parts->test.registry;
    land->fields = kit_open(land->context);
    country_new_world(land, (wbm_world_desc){0});
}

void country_close(country *land) {
    wbm_world_destroy(land->world);
    kit_close(&land->fields);
    yard_teardown(&(void *){land->parts});
    *land = (country){0};
}

int country_setup(void **state) {
    *state = calloc(1, sizeof(country));
    if (!*state) return -1;
    country_open(*state, (wbm_context_desc){.workers = 2});
    return 0;
}

int country_teardown(void **state) {
    country_close(*state);
    free(*state);
    return 0;
}

void country_new_world(country *land, wbm_world_desc desc) {
    wbm_world_destroy(land->world);
    assert_ok(wbm_world_create(land->context, &desc, &land->world, &error));
}

void country_terrain(country *land, wbm_terrain_desc desc) {
    field_kit *kit = &land->fields;
    wbm_layer_desc layers[2] = {{land->parts->asphalt}, {land->parts->dirt}};
    if (!desc.layer_count) {
        layers[1].where =
            kit_apply(kit, WBM_FIELD_ABOVE, kit_input(kit, WBM_FIELD_SLOPE), kit_number(kit, 28), kit_number(kit, 8));
        desc.layers = layers;
        desc.layer_count = 2;
    }
    assert_ok(wbm_world_set_terrain(land->world, &desc, &error));
}

wbm_road country_road(country *land, wbm_road_desc desc) {
    wbm_road road = {0};
    assert_ok(wbm_world_add_road(land->world, &desc, &road, &error));
    return road;
}

wbm_snapshot *country_commit(country *land) {
    wbm_snapshot *snapshot = NULL;
    assert_ok(wbm_world_commit(land->world, &snapshot, &error));
    return snapshot;
}

uint64_t country_hash(country *land) {
    uint64_t hash = 0;
    assert_ok(wbm_snapshot_hash(country_commit(land), NULL, &hash, &error));
    return hash;
}

const wbm_tile_data *country_tile(country *land, wbm_tile_place place, wbm_tile *tile) {
    assert_ok(wbm_snapshot_tile(country_commit(land), place, tile, &error));
    return wbm_tile_get(land->registry, *tile);
}

void country_release(const country *land, wbm_tile tile) { wbm_resource_release(land->registry, tile.id); }

double country_height(country *land, int level, wbm_xz place) {
    const double width = wbm_tile_width(wbm_snapshot_palette(country_commit(land)).cell, level);
    wbm_tile tile = {0};
    const wbm_tile_place holder = {level, (int32_t)floor(place.x / width), (int32_t)floor(place.z / width)};
    const double height = wbm_tile_point_at(country_tile(land, holder, &tile), place).height;
    country_release(land, tile);
    return height;
}
