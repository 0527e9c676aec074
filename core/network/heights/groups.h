/* The step of an update that finds which nodes have their heights solved together, and solves them. It reads claims, so
 * it comes before any node is built. */
#pragma once

#include "network/contacts/claims.h"

/* Visits a claim of each node next to a new one whose heights are no longer those that it was built with. */
void wbm_visit_regraded_neighbours(wbm_update *update, const wbm_planned_node *node,
                                   void (*visit)(void *user, wbm_claim *claim), void *user);

/* Gives new nodes their members' regrades, solving their groups on the workers. */
wbm_status wbm_regrade_nodes(wbm_update *update, wbm_planned_node *const *nodes, size_t count, wbm_error *error);
