/* Makes a planned node of the claims that share contacts. Its members and ties are sorted by content, so it is the same
 * in whatever order its roads came. It is a junction if its ties leave a choice of ways. */
#include "base/assert.h"
#include "base/hash.h"
#include "network/declared.h"
#include "network/heights/group.h"
#include "network/identity.h"
#include "network/node_planning.h"
#include "network/rules/rules.h"

typedef struct node_draft {
    wbm_update *update;
    wbm_claim **claims;
    size_t count;
} node_draft;

static void destroy_node(void *object) {
    wbm_planned_node *node = object;
    wbm_drop(atomic_load(&node->kept));
    wbm_drop(node->group);
    wbm_drop(node->settings);
    wbm_drop(node->style);
    for (size_t i = 0; i < node->member_count; i++) wbm_drop(node->members[i].road);
    wbm_free(node->allocator, node);
}

/* NULL when out of memory. */
static wbm_planned_node *allocate_node(const wbm_allocator *allocator, size_t members, size_t ties) {
    wbm_planned_node *node =
        wbm_alloc_zeroed(allocator, 1, sizeof *node + members * sizeof *node->members + ties * sizeof(wbm_tie));
    if (!node) return NULL;
    wbm_counted_init(&node->located.counted, destroy_node);
    node->allocator = allocator;
    return node;
}

static int compare_claims(const void *a, const void *b) {
    return wbm_compare_claims(*(wbm_claim *const *)a, *(wbm_claim *const *)b);
}

static int compare_ties(const void *first, const void *second) {
    const wbm_tie *a = first, *b = second;
    for (int i = 0; i < 2; i++) {
        if (a->members[i] != b->members[i]) return WBM_COMPARE(a->members[i], b->members[i]);
    }
    return a->s[0] != b->s[0] ? WBM_COMPARE(a->s[0], b->s[0]) : WBM_COMPARE(a->s[1], b->s[1]);
}

static void add_tie(wbm_update *update, const wbm_claim *const claims[2], wbm_tie tie) {
    for (int i = 0; i < 2; i++) {
        tie.members[i] = claims[i]->member;
        tie.s[i] = wbm_on_lap_of(claims[i]->road->aligned->alignment, claims[i]->range, tie.s[i]);
    }
    WBM_APPEND(&update->arena, &update->ties, tie);
}

static void add_ties(wbm_update *update, const wbm_claim *own, const wbm_contact *contact) {
    const wbm_claim *claims[2] = {own, wbm_claim_holding(update, (wbm_contact_side){contact, 1})};
    for (size_t k = 0; k < contact->tie_count; k++) add_tie(update, claims, contact->ties[k]);
}

static void add_miss_if_within(const node_draft *draft, const wbm_contact *miss) {
    const wbm_claim *claims[2];
    for (int side = 0; side < 2; side++) {
        const wbm_claim *claim = claims[side] = wbm_claim_at_miss(draft->update, (wbm_contact_side){miss, side});
        if (!claim || claim->member >= draft->count || draft->claims[claim->member] != claim) return;
    }
    add_tie(draft->update, claims, wbm_tie_of_miss(miss));
}

/* Into the update's list. */
static void list_ties(const node_draft *draft) {
    wbm_update *update = draft->update;
    update->ties.count = 0;
    for (size_t i = 0; i < draft->count; i++) {
        const wbm_claim *claim = draft->claims[i];
        for (size_t k = 0; k < claim->contacts.count; k++) {
            const wbm_contact_side own = claim->contacts.items[k];
            if (own.side == 0) add_ties(update, claim, own.contact);
        }
        for (size_t k = 0; k < claim->misses.count; k++) {
            if (claim->misses.items[k].side == 0) add_miss_if_within(draft, claim->misses.items[k].contact);
        }
    }
    wbm_sort(update->ties.items, update->ties.count, sizeof(wbm_tie), compare_ties);
}

static bool is_declared(const wbm_planned_node *node) {
    for (size_t i = 0; i < node->member_count; i++) {
        if (!wbm_road_is_declared(node->members[i].road)) return false;
    }
    return true;
}

/* The tie nearest to the middle of them all, if it has any. */
static wbm_vec3 middle_of(const wbm_planned_node *node) {
    const wbm_tie *ties = node->ties;
    if (!node->tie_count)
        return wbm_alignment_station(node->members->road->alignment, wbm_range_middle(node->members->claim))
            .frame.centre;
    wbm_vec3 middle = ties->position, best = middle;
    for (size_t i = 1; i < node->tie_count; i++) middle = wbm_between(middle, ties[i].position, 1 / ((double)i + 1));
    if (is_declared(node)) return middle;
    for (size_t i = 1; i < node->tie_count; i++) {
        if (wbm_distance(ties[i].position, middle) < wbm_distance(best, middle)) best = ties[i].position;
    }
    return best;
}

static size_t root_of(size_t *parents, size_t member) {
    while (parents[member] != member) {
        parents[member] = parents[parents[member]];
        member = parents[member];
    }
    return member;
}

size_t wbm_count_tied_groups(wbm_arena *arena, size_t member_count, const wbm_tie *ties, size_t tie_count) {
    size_t groups = member_count, *parents = wbm_arena_alloc(arena, groups, sizeof *parents);
    for (size_t i = 0; i < groups; i++) parents[i] = i;
    for (size_t i = 0; i < tie_count; i++) {
        const size_t a = root_of(parents, ties[i].members[0]), b = root_of(parents, ties[i].members[1]);
        groups -= a != b;
        parents[a] = b;
    }
    return groups;
}

bool wbm_end_is_tied(const wbm_tie *ties, size_t tie_count, size_t member, int end) {
    for (size_t i = 0; i < 2 * tie_count; i++) {
        const wbm_tie *tie = &ties[i / 2];
        if (tie->members[i % 2] == member && tie->is_end[i % 2] && (tie->s[i % 2] > 0) == end) return true;
    }
    return false;
}

/* Whether it offers a choice of ways, if only within itself. */
static bool branches(const node_draft *draft, const wbm_planned_node *node) {
    size_t arms = 0, end_ties = 0;
    for (size_t i = 0; i < 2 * draft->count; i++) {
        const int end = (int)(i % 2);
        arms +=
            wbm_claim_has_arm(draft->claims[i / 2], end) || (!wbm_aligned_desc(node->members[i / 2].road)->closed &&
                                                             !wbm_end_is_tied(node->ties, node->tie_count, i / 2, end));
    }
    if (arms > 2 * wbm_count_tied_groups(&draft->update->arena, draft->count, node->ties, node->tie_count)) return true;
    for (const wbm_tie *tie = node->ties; tie < node->ties + node->tie_count; tie++) {
        end_ties += tie->is_end[0] && tie->is_end[1];
        for (int i = 0; i < 2; i++) {
            const wbm_aligned_road *road = node->members[tie->members[i]].road;
            if (wbm_aligned_desc(road)->closed ||
                wbm_min(tie->s[i], wbm_aligned_length(road) - tie->s[i]) > WBM_OVERSHOOT)
                return true;
        }
    }
    return end_ties >= node->member_count && arms > 0;
}

/* The same where the roads say how they meet. */
static bool declares_a_junction(const node_draft *draft) {
    size_t arms = 0;
    for (size_t i = 0; i < draft->count; i++) {
        const wbm_claim *claim = draft->claims[i];
        if (wbm_road_connects(claim->road->aligned)) return true;
        arms += claim->range.from != 0 || claim->range.to != wbm_aligned_length(claim->road->aligned);
    }
    return arms > 2;
}

wbm_planned_node *wbm_planned_node_create(wbm_update *update, wbm_claim **claims, size_t count) {
    WBM_ASSERT(count > 0);
    const node_draft draft = {update, claims, count};
    wbm_sort((void *)claims, count, sizeof *claims, compare_claims);
    for (size_t i = 0; i < count; i++) claims[i]->member = i;
    list_ties(&draft);
    wbm_planned_node *node =
        wbm_arena_keep(&update->arena, allocate_node(update->allocator, count, update->ties.count));
    for (; node->member_count < count; node->member_count++) {
        const wbm_claim *claim = claims[node->member_count];
        node->members[node->member_count] =
            (wbm_planned_member){wbm_hold(claim->road->aligned), claim->range, {claim->room[0], claim->room[1]}};
        node->id =
            wbm_hash_bytes(wbm_hash_u64(node->id, claim->road->aligned->serial), &claim->range, sizeof claim->range);
    }
    node->id += !node->id;
    wbm_tie *ties = (wbm_tie *)(node->members + count);
    for (; node->tie_count < update->ties.count; node->tie_count++)
        ties[node->tie_count] = update->ties.items[node->tie_count];
    node->ties = ties;
    node->identity = wbm_node_identity(claims, count);
    node->position = middle_of(node);
    node->located.area = wbm_area_around(wbm_xz_of(node->position), 0);
    node->is_junction = is_declared(node) ? declares_a_junction(&draft) : branches(&draft, node);
    return node;
}

uint64_t wbm_planned_node_key(const wbm_planned_node *node) {
    /* The node holds its style, so no other can have that address while the key is in use. */
    const uint64_t parts[] = {node->identity, node->settings ? node->settings->serial : 0, (uintptr_t)node->style,
                              node->group ? node->group->key : 0, node->tie_count};
    uint64_t key = wbm_hash_bytes(node->id, parts, sizeof parts);
    for (size_t i = 0; i < node->member_count; i++)
        key = wbm_hash_bytes(key, node->members[i].room, sizeof node->members[i].room);
    return key;
}

bool wbm_node_needs_paint(const wbm_planned_node *node) {
    for (size_t i = 0; i < node->member_count; i++) {
        if (wbm_aligned_desc(node->members[i].road)->closed || wbm_member_has_rules(&node->members[i])) return true;
        const wbm_zones *zones = &node->members[i].road->alignment->zones;
        for (size_t k = 0; k < zones->count; k++) {
            if (zones->items[k].morph->ends->stripes.count) return true;
        }
    }
    return node->settings != NULL;
}

bool wbm_node_has_signals(const wbm_planned_node *node) { return wbm_rules_control(node) == WBM_JUNCTION_SIGNALS; }
