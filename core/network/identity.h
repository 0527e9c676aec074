/* Identities: ids that outlast edits and reloads. Each comes from what a thing connects and in what order, and never
 * from where it lies. A road's comes from its name, and from how many roads had that name before it. */
#pragma once

#include "network/contacts/claims.h"

/* Given all the contacts of two roads, sets how many come before each. Those with ties and those without count apart.
 */
void wbm_number_contacts(wbm_contact *const *contacts, size_t count);

/* Of the node that these claims make. Never 0. */
uint64_t wbm_node_identity(wbm_claim *const *claims, size_t count);

/* Gives each fresh node the identity of the stale one that it replaces, if any, and leaves no two nodes the same. A
 * stale node may be listed many times. */
void wbm_inherit_identities(wbm_update *update, wbm_planned_node **fresh, size_t fresh_count,
                            const wbm_planned_node **stale, size_t stale_count);
