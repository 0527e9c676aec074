/* What other queries share with those that read one road. Any thread. */
#pragma once

#include "network/road_reader.h"
#include "world/land/sites.h"

/* Where a reader is in a node, moves its sample up or down onto the node's ground, and tips it to match. */
wbm_status wbm_settle_sample(const wbm_snapshot *snapshot, const wbm_road_reader *reader, wbm_road_sample *sample,
                             wbm_error *error);

/* `incidence` is NULL on a link. */
typedef wbm_status wbm_works_visitor(void *user, const wbm_placed_works *placed, const wbm_incidence *incidence,
                                     wbm_error *error);

/* Visits the finished pieces of a road's links and nodes, along the road. Within a run on `arena`, which holds those
 * links and nodes, but only one piece at a time. */
wbm_status wbm_visit_road_works(wbm_arena *arena, const wbm_snapshot *snapshot, const wbm_planned_road *road,
                                wbm_works_visitor *visit, void *user, wbm_error *error);
