/* The two steps of making a node: on the committing thread, and then on a worker. */
#pragma once

#include "network/claims.h"

/* Sorts the claims, and gives a node of them with its id, members, ties and position. The update holds it. */
wbm_road_node *wbm_node_create(wbm_update *update, wbm_claim **claims, size_t count);

/* Once it has its style. Any thread. */
wbm_status wbm_node_build(wbm_road_node *node, const wbm_node_environment *world, bool *was_built, wbm_error *error);
