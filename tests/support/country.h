/* A world with a terrain, and the fields and profiles to fill it with. */
#pragma once

#include "support/fields.h"
#include "support/roads.h"
#include "wayberm/tiles.h"

#define ON_TERRAIN(x, z) .position = {x, z}
#define NO_STRUCTURES .bridge = WBM_SOME(WBM_NEVER), .tunnel = WBM_SOME(WBM_NEVER)

typedef struct country {
    yard *parts;
    field_kit fields;
    wbm_context *context;
    wbm_registry *registry;
    wbm_world *world;
} country;

/* Replaces the context of a zeroed or open one. `desc` says nothing of the allocator, which counts. */
void country_open(country *land, wbm_context_desc desc);
/* Fails the test if anything leaked. */
void country_close(country *land);

/* For cmocka: the state is a country with two workers. */
int country_setup(void **state);
int country_teardown(void **state);
#define country_test(function) cmocka_unit_test_setup_teardown(function, country_setup, country_teardown)

void country_new_world(country *land, wbm_world_desc desc);
/* With no layers, it gets asphalt, and dirt on slopes of over 28 degrees. */
void country_terrain(country *land, wbm_terrain_desc desc);
wbm_road country_road(country *land, wbm_road_desc desc);
wbm_snapshot *country_commit(country *land);
uint64_t country_hash(country *land);

/* The caller releases it with country_release. */
const wbm_tile_data *country_tile(country *land, wbm_tile_place place, wbm_tile *tile);
void country_release(const country *land, wbm_tile tile);

/* Of the triangles of one level. */
double country_height(country *land, int level, wbm_xz place);
