/* Sections of known size, and roads built from them with no world around them. */
#pragma once

#include "road/sweep/corridor.h"
#include "support/mesh_check.h"
#include "support/testing.h"

/* A list and its count, for a descriptor: `.points = LIST(wbm_uh, {0, 0}, {3, 0})`. */
#define LIST(type, ...) (type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__}) / sizeof(type)
#define POINTS(...) LIST(wbm_road_point, __VA_ARGS__)
#define SECTIONS(...) LIST(wbm_section *, __VA_ARGS__)
#define AT(x, y, z) .position = {x, z, WBM_SOME(y)}

/* A context, and all that a test has made in it. */
typedef struct yard {
    test_context test;
    WBM_ARRAY(const void *) held;
    wbm_material asphalt, concrete, dirt, white;
    wbm_model lamp;
    wbm_section *lane;     /* 3.5 m of level asphalt. */
    wbm_section *pavement; /* A kerb of 0.15 m, and 2 m of concrete. */
    wbm_section *fence;    /* 0.5 m of concrete under a solid of 0.25 m2, 1 m high, with a lamp on top every 20 m. */
    wbm_section *ditch;    /* 2 m of dirt, 0.8 m deep in the middle. */
    wbm_profile *plain, *street, *fenced; /* On both sides a lane; that and a pavement; that and a fence. */
} yard;

/* Makes the materials, sections and profiles in a yard whose context is open. */
void yard_stock(yard *made);

/* For cmocka_unit_test_setup_teardown. */
int yard_setup(void **state);
int yard_teardown(void **state);
#define yard_test(function) cmocka_unit_test_setup_teardown(function, yard_setup, yard_teardown)

/* These last until the teardown, or until the yard is cleared back to an earlier count of `held`. */
wbm_section *yard_section(yard *made, wbm_section_desc desc);
wbm_profile *yard_profile(yard *made, wbm_profile_desc desc);
wbm_profile *yard_both_sides(yard *made, wbm_section *const *sections, size_t count);
/* `before` is the road that it continues, and `survey` the terrain. Both may be NULL. */
const wbm_alignment *yard_alignment_on(yard *made, wbm_road_desc desc, const wbm_alignment *before,
                                       const wbm_terrain_sampler *survey);
const wbm_corridor *yard_corridor(yard *made, wbm_corridor_desc desc);
/* The whole road, with free ends unless it is closed. */
wbm_corridor_desc yard_whole(const wbm_alignment *alignment);
const wbm_patch *yard_patch(yard *made, const wbm_corridor *corridor, size_t length, bool *was_built);
void yard_clear(yard *made, size_t count);

#define yard_alignment(made, ...) yard_alignment_on(made, (wbm_road_desc){__VA_ARGS__}, NULL, NULL)

void yard_pour(yard *made, const wbm_corridor *corridor, mesh_soup *soup);
mesh_report yard_check(yard *made, const wbm_alignment *alignment);

/* Writes up to `capacity` of a corridor's props, by rising `s`, and gives how many it has. */
size_t yard_props(yard *made, const wbm_corridor *corridor, wbm_prop *props, size_t capacity);

/* How many of the road's problems have that code; with NULL, how many it has. */
size_t count_problems(const wbm_alignment *alignment, const char *code);
