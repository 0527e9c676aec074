/* Where mapped roads lie on one another without meeting. It is worked out from the finished pieces, when asked for. */
#pragma once

#include "world/snapshot.h"

/* One problem for each two roads, in an order that depends on content alone. */
wbm_status wbm_overlaps_visit(const wbm_snapshot *snapshot, void (*visit)(void *user, const wbm_problem *problem),
                              void *user, wbm_error *error);
