/* A junction's patch: what it is made from, and how the cache knows it. */
#pragma once

#include "network/heights/plan.h"

/* The node's binding, with no patch yet. Its palette lives in the node's arena. */
wbm_patch_binding wbm_junction_binding(const wbm_node_plan *plan);

/* A hash of all that the steps read, but for the palette. */
uint64_t wbm_junction_key(const wbm_node_plan *plan);

/* An empty one, once the node has its binding. */
wbm_builder wbm_junction_builder_make(const wbm_node_plan *plan);

/* Holds all its ground. */
wbm_area wbm_junction_area(const wbm_node_plan *plan);
