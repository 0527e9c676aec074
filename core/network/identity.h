/* Identities: ids that outlast edits and reloads. Each comes from what a thing connects and in what order, and never
 * from where it lies. A road's comes from its name, and from how many roads had that name before it. */
#pragma once

#include "network/claims.h"

/* Of the node that these claims make. Never 0. */
uint64_t wbm_node_identity(const wbm_network *network, wbm_claim *const *claims, size_t count);
