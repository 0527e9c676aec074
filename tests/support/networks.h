/* Worlds of roads for tests, and what the mesh checker makes of them. */
#pragma once

#include "support/roads.h"
#include "wayberm/network.h"

wbm_world *world_open(yard *made);
wbm_road world_add(wbm_world *world, wbm_road_desc desc);
#define add_road(world, ...) world_add(world, (wbm_road_desc){__VA_ARGS__})

/* These commit first. */
wbm_snapshot *world_now(wbm_world *world);
uint64_t world_hash(wbm_world *world);
mesh_report world_check(wbm_world *world);
mesh_report world_check_excusing(wbm_world *world, mesh_excuse *excuse, void *user);
/* Of all pieces together, as they tell it to the terrain. */
double world_rim_length(wbm_world *world);
/* With NULL, of any code. */
size_t world_problems(wbm_world *world, const char *code);
