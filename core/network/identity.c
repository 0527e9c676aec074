/* A node is named after the two oldest of its roads that join, and after how often those two have met before along the
 * younger. So it keeps its identity while roads move, and while younger ones come and go. Each contact belongs to one
 * node, so no two nodes have the same. */
#include "network/identity.h"

#include "base/assert.h"
#include "base/hash.h"

/* The side of a contact whose road was added later. */
static int younger(const wbm_contact *contact) { return contact->roads[1]->id.id >= contact->roads[0]->id.id; }

static int compare_roads(const wbm_contact *a, const wbm_contact *b) {
    if (!a->tie_count != !b->tie_count) return a->tie_count ? -1 : 1;
    const int late = WBM_COMPARE(a->roads[younger(a)]->id.id, b->roads[younger(b)]->id.id);
    return late ? late : WBM_COMPARE(a->roads[!younger(a)]->id.id, b->roads[!younger(b)]->id.id);
}

static int compare_places(const wbm_contact *a, const wbm_contact *b) {
    const int late = WBM_COMPARE(a->ranges[younger(a)].from, b->ranges[younger(b)].from);
    const int early = WBM_COMPARE(a->ranges[!younger(a)].from, b->ranges[!younger(b)].from);
    return late ? late : early ? early : WBM_COMPARE(a->kind, b->kind);
}

static bool comes_before(const wbm_contact *a, const wbm_contact *b) {
    const int by_roads = compare_roads(a, b);
    return (by_roads ? by_roads : compare_places(a, b)) < 0;
}

/* How many contacts of the same two roads come before this one. */
static size_t count_earlier(const wbm_network *network, const wbm_contact *contact) {
    const wbm_table_run runs[2] = {wbm_table_find(&network->contacts, contact->roads[0]->id.id),
                                   wbm_table_find(&network->contacts, contact->roads[1]->id.id)};
    const wbm_table_run run = runs[runs[1].count < runs[0].count];
    size_t count = 0;
    for (size_t i = 0; i < run.count; i++) {
        const wbm_contact *other = run.entries[i].object;
        count += compare_roads(other, contact) == 0 && compare_places(other, contact) < 0;
    }
    return count;
}

uint64_t wbm_node_identity(const wbm_network *network, wbm_claim *const *claims, size_t count) {
    const wbm_contact *first = NULL;
    for (size_t i = 0; i < count; i++) {
        for (size_t k = 0; k < claims[i]->contacts.count; k++) {
            const wbm_contact *contact = claims[i]->contacts.items[k].contact;
            if (!first || comes_before(contact, first)) first = contact;
        }
    }
    WBM_ASSERT(first);
    if (!first) return 1;
    const int late = younger(first);
    const uint64_t roads = wbm_hash_u64(first->roads[!late]->identity, first->roads[late]->identity);
    const uint64_t identity = wbm_hash_u64(roads, 2 * count_earlier(network, first) + !first->tie_count);
    return identity + !identity;
}
