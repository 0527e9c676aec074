/* What a snapshot builds on demand, for tests that look inside it. The snapshot keeps all of it. */
#pragma once

#include "world/snapshot.h"

/* The pieces of roads and junctions. The list holds until the next call. */
typedef struct ground_list {
    const wbm_bound_piece **items;
    size_t count;
} ground_list;

ground_list grounds_of(const wbm_snapshot *snapshot);

/* For the object of an entry in the network's nodes. */
const wbm_road_node *built_node(const wbm_snapshot *snapshot, const void *planned);

/* NULL if it has no ground. */
const wbm_bound_piece *piece_of_node(const wbm_snapshot *snapshot, const wbm_road_node *node);

/* A bit for each fallback that its plan or its mesh needed. */
uint32_t fallbacks_of(const wbm_snapshot *snapshot, const wbm_road_node *node);
