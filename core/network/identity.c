/* A new node is named after the two oldest of its roads that join, and after how often those two have met before along
 * the younger. That alone outlasts a reload, and any edit but one that takes those two apart.
 *
 * For such edits, a node that is rebuilt inherits from the node that it replaces: a stale one with two of the same
 * roads. Where there are several, they are matched greedily, the nearest first. */
#include "network/identity.h"

#include "base/assert.h"
#include "base/hash.h"

#include <stdlib.h>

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

void wbm_number_contacts(wbm_contact *const *contacts, size_t count) {
    for (size_t i = 0; i < count; i++) {
        contacts[i]->ordinal = 0;
        for (size_t k = 0; k < count; k++)
            contacts[i]->ordinal +=
                compare_roads(contacts[k], contacts[i]) == 0 && compare_places(contacts[k], contacts[i]) < 0;
    }
}

uint64_t wbm_node_identity(wbm_claim *const *claims, size_t count) {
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
    const uint64_t identity = wbm_hash_u64(roads, 2 * first->ordinal + !first->tie_count);
    return identity + !identity;
}

typedef struct succession {
    double distance;
    size_t heir;
    const wbm_planned_node *old;
} succession;

typedef WBM_ARRAY(succession) successions;

static int compare_successions(const void *first, const void *second) {
    const succession *a = first, *b = second;
    if (a->distance != b->distance) return WBM_COMPARE(a->distance, b->distance);
    return a->heir != b->heir ? WBM_COMPARE(a->heir, b->heir) : WBM_COMPARE(a->old->identity, b->old->identity);
}

static size_t count_members_on(const wbm_planned_node *node, size_t before, wbm_road road) {
    size_t count = 0;
    for (size_t i = 0; i < before; i++) count += node->members[i].road->id.id == road.id;
    return count;
}

static bool share_two_roads(const wbm_planned_node *a, const wbm_planned_node *b) {
    size_t shared = 0;
    for (size_t i = 0; i < a->member_count && shared < 2; i++) {
        const wbm_road road = a->members[i].road->id;
        shared += count_members_on(a, i, road) < count_members_on(b, b->member_count, road);
    }
    return shared >= 2 || (shared == a->member_count && shared == b->member_count);
}

/* A sorted list of identities. */
typedef struct identity_set {
    uint64_t *items;
    bool *is_taken;
    size_t count;
} identity_set;

/* Its flag, or NULL if it is not in the set. */
static bool *find(const identity_set *set, uint64_t identity) {
    const uint64_t *found =
        set->count ? bsearch(&identity, set->items, set->count, sizeof identity, wbm_compare_u64) : NULL;
    return found ? &set->is_taken[found - set->items] : NULL;
}

static void list_successions(wbm_update *update, const identity_set *stale, const wbm_planned_node *node, size_t heir,
                             successions *found) {
    /* Any two of its roads include one that is not the busiest, so a long road's nodes need not be searched. */
    size_t busiest = SIZE_MAX, most = 0;
    for (size_t i = 0; node->member_count > 1 && i < node->member_count; i++) {
        const size_t count = wbm_update_road(update, node->members[i].road->id)->incidences.count;
        if (count >= most) busiest = i, most = count;
    }
    for (size_t i = 0; i < node->member_count; i++) {
        const wbm_road_work *road = wbm_update_road(update, node->members[i].road->id);
        for (size_t k = 0; i != busiest && k < road->incidences.count; k++) {
            const wbm_planned_node *old = road->incidences.items[k].node;
            if (!share_two_roads(node, old) || !find(stale, old->identity)) continue;
            const double distance = wbm_xz_distance(wbm_xz_of(old->position), wbm_xz_of(node->position));
            WBM_APPEND(&update->arena, found, (succession){old->id == node->id ? -1 : distance, heir, old});
        }
    }
}

void wbm_inherit_identities(wbm_update *update, wbm_planned_node **fresh, size_t fresh_count,
                            const wbm_planned_node **stale, size_t stale_count) {
    wbm_arena *arena = &update->arena;
    const identity_set old = {WBM_ARENA_NEW(arena, uint64_t, stale_count), WBM_ARENA_NEW(arena, bool, stale_count),
                              stale_count};
    for (size_t i = 0; i < stale_count; i++) old.items[i] = stale[i]->identity;
    wbm_sort(old.items, old.count, sizeof *old.items, wbm_compare_u64);
    successions found = {0};
    for (size_t i = 0; stale_count && i < fresh_count; i++) list_successions(update, &old, fresh[i], i, &found);
    wbm_sort(found.items, found.count, sizeof *found.items, compare_successions);
    bool *has_inherited = WBM_ARENA_NEW(arena, bool, fresh_count);
    for (size_t i = 0; i < found.count; i++) {
        const succession *next = &found.items[i];
        bool *is_taken = find(&old, next->old->identity);
        if (!is_taken || *is_taken || has_inherited[next->heir]) continue;
        *is_taken = has_inherited[next->heir] = true;
        fresh[next->heir]->identity = next->old->identity;
    }
    for (size_t i = 0; i < fresh_count; i++) {
        /* Another node may have inherited the name that this one would have. */
        while (!has_inherited[i] && wbm_table_get(&update->network->identities, fresh[i]->identity))
            fresh[i]->identity = wbm_mix(fresh[i]->identity) | 1;
    }
}
