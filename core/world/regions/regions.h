/* The pieces of a snapshot, by squares of the ground. A piece belongs to the region that holds the middle of its
 * bounds. */
#pragma once

#include "world/snapshot.h"

#define WBM_REGION_SIZE 256.0

/* 0 for an empty region. Equal versions have equal pieces. It builds nothing. */
uint64_t wbm_region_version(const wbm_snapshot *snapshot, int32_t i, int32_t j);

/* Calls `visit` for each of a region's pieces, until it returns false. Any thread. */
wbm_status wbm_region_visit_pieces(const wbm_snapshot *snapshot, int32_t i, int32_t j,
                                   bool (*visit)(void *user, const wbm_bound_piece *piece), void *user,
                                   wbm_error *error);
