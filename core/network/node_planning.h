/* How an update makes planned nodes. */
#pragma once

#include "network/contacts/claims.h"

/* Sorts the claims, and gives a node of them with its id, members, ties and position. The update holds it. */
wbm_planned_node *wbm_planned_node_create(wbm_update *update, wbm_claim **claims, size_t count);

/* Once it has its identity, its group, its settings and its style. */
uint64_t wbm_planned_node_key(const wbm_planned_node *node);
