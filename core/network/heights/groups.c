/* Divides the road graph into groups of bounded size, looking only at what lies near the nodes that are asked about.
 *
 * A short link ties its two nodes if either is strained. A group is a connected component of such links, if that is
 * small enough. If not, links are cut in rounds until it is: each round halves the length, and the size of the grid's
 * cells, within which a link still holds. So long links go first, and a town of equal blocks falls apart along the
 * grid. Each round only divides the components of the one before. Every node of a group therefore finds the same group,
 * and none looks further than a group can reach. */
#include "network/heights/groups.h"

#include "base/assert.h"
#include "base/hash.h"
#include "network/heights/group.h"

/* About a dozen junctions. One node alone may have more. */
enum { MOST_MEMBERS = 32, ROUNDS = 6 };
/* Metres, in the first round that cuts anything. */
#define FIRST_CELL 256.0

/* The claims that make one node. */
typedef struct wbm_graph_node {
    WBM_ARRAY(wbm_claim *) claims;
    wbm_xz corner;
    bool is_strained;
    bool is_declared; /* All its contacts are, so its roads keep their heights. */
    bool is_grouped;
    wbm_height_group *group; /* NULL if it needs none. */
    bool is_queued;
} graph_node;

typedef WBM_ARRAY(graph_node *) graph_nodes;

static const wbm_alignment *alignment_of(const wbm_claim *claim) { return claim->road->aligned->alignment; }

/* The claim of the same node that one of a claim's misses ties it to, or NULL. */
static const wbm_claim *claim_tied_by(wbm_update *update, const wbm_claim *claim, wbm_contact_side own) {
    if (wbm_claim_at_miss(update, own) != claim) return NULL;
    const wbm_claim *other = wbm_claim_at_miss(update, (wbm_contact_side){own.contact, !own.side});
    return other && other->graph_node == claim->graph_node ? other : NULL;
}

static graph_node *node_of(wbm_update *update, wbm_claim *seed) {
    if (seed->graph_node) return seed->graph_node;
    graph_node *node = seed->graph_node = WBM_ARENA_NEW(&update->arena, graph_node, 1);
    node->corner = (wbm_xz){INFINITY, INFINITY};
    node->is_declared = true;
    /* Most have two claims, and an update may hold a whole town of them. */
    node->claims.items = WBM_ARENA_NEW(&update->arena, wbm_claim *, 2);
    node->claims.capacity = 2;
    WBM_APPEND(&update->arena, &node->claims, seed);
    for (size_t i = 0; i < node->claims.count; i++) {
        const wbm_claim *claim = node->claims.items[i];
        const wbm_vec3 start = wbm_path_at(&alignment_of(claim)->path, claim->range.from).position;
        node->corner = (wbm_xz){wbm_min(node->corner.x, start.x), wbm_min(node->corner.z, start.z)};
        node->is_strained = node->is_strained || wbm_claim_is_strained(&update->arena, &update->couplings, claim);
        for (size_t k = 0; k < claim->contacts.count; k++) {
            const wbm_contact_side own = claim->contacts.items[k];
            wbm_claim *other = wbm_claim_holding(update, (wbm_contact_side){own.contact, !own.side});
            if (!other->graph_node) WBM_APPEND(&update->arena, &node->claims, other);
            other->graph_node = node;
            node->is_declared &= own.contact->kind == WBM_CONTACT_DECLARED;
        }
    }
    for (size_t i = 0; i < node->claims.count; i++) {
        const wbm_claim *claim = node->claims.items[i];
        for (size_t k = 0; k < claim->misses.count; k++)
            node->is_strained |= claim_tied_by(update, claim, claim->misses.items[k]) != NULL;
    }
    return node;
}

/* The claim before (0) or after (1) one on its road, or NULL if no short link leads to one. */
static wbm_claim *claim_beyond(const wbm_claim *claim, int end) {
    if (2 * claim->room[end] > WBM_LONGEST_TYING_LINK) return NULL;
    wbm_claim *list = claim->road->claims->list.items;
    const size_t count = claim->road->claims->list.count, index = (size_t)(claim - list);
    if (!alignment_of(claim)->spec->desc.closed && index == (end ? count - 1 : 0)) return NULL;
    return &list[(index + (end ? 1 : count - 1)) % count];
}

static bool holds(const graph_node *a, const graph_node *b, double length, int round) {
    if (!a->is_strained && !b->is_strained) return false;
    if (round == ROUNDS || a->is_declared || b->is_declared) return false;
    const double scale = 1 << round, cell = 2 * FIRST_CELL / scale;
    return length * scale <= WBM_LONGEST_TYING_LINK || (floor(a->corner.x / cell) == floor(b->corner.x / cell) &&
                                                        floor(a->corner.z / cell) == floor(b->corner.z / cell));
}

/* Lists a node's component in one round, breadth first. False if that is too large. */
static bool gather(wbm_update *update, graph_node *seed, int round, graph_nodes *found) {
    found->count = 0;
    WBM_APPEND(&update->arena, found, seed);
    seed->is_queued = true;
    size_t members = seed->claims.count;
    for (size_t i = 0; i < found->count && members <= MOST_MEMBERS; i++) {
        const graph_node *node = found->items[i];
        for (size_t k = 0; k < 2 * node->claims.count; k++) {
            const wbm_claim *claim = node->claims.items[k / 2];
            wbm_claim *beyond = claim_beyond(claim, (int)(k % 2));
            graph_node *other = beyond ? node_of(update, beyond) : NULL;
            if (!other || other->is_queued || !holds(node, other, 2 * claim->room[k % 2], round)) continue;
            WBM_APPEND(&update->arena, found, other);
            other->is_queued = true;
            members += other->claims.count;
        }
    }
    for (size_t i = 0; i < found->count; i++) found->items[i]->is_queued = false;
    return members <= MOST_MEMBERS || round == ROUNDS;
}

static int compare_members(const void *a, const void *b) {
    return wbm_compare_claims(((const wbm_group_member *)a)->claim, ((const wbm_group_member *)b)->claim);
}

static int compare_contacts(const void *first, const void *second) {
    const wbm_group_contact *a = first, *b = second;
    for (int i = 0; i < 2; i++) {
        const wbm_range own = a->contact->ranges[i], other = b->contact->ranges[i];
        if (a->members[i] != b->members[i]) return WBM_COMPARE(a->members[i], b->members[i]);
        if (own.from != other.from) return WBM_COMPARE(own.from, other.from);
        if (own.to != other.to) return WBM_COMPARE(own.to, other.to);
    }
    return WBM_COMPARE(a->contact->kind, b->contact->kind);
}

static int compare_overpasses(const void *first, const void *second) {
    const wbm_overpass *a = first, *b = second;
    if (a->member != b->member) return WBM_COMPARE(a->member, b->member);
    return a->s != b->s ? WBM_COMPARE(a->s, b->s) : WBM_COMPARE(a->rise, b->rise);
}

static void list_contacts(wbm_update *update, wbm_height_group *group, const wbm_claim *claim) {
    for (size_t i = 0; i < claim->contacts.count; i++) {
        const wbm_contact *contact = claim->contacts.items[i].contact;
        if (claim->contacts.items[i].side) continue;
        const wbm_claim *other = wbm_claim_holding(update, (wbm_contact_side){contact, 1});
        WBM_APPEND(&update->arena, &group->contacts,
                   (wbm_group_contact){contact, {claim->group_member, other->group_member}});
    }
}

static void list_misses(wbm_update *update, wbm_height_group *group, const wbm_claim *claim) {
    for (size_t i = 0; i < claim->misses.count; i++) {
        const wbm_contact_side own = claim->misses.items[i];
        const wbm_claim *other = claim_tied_by(update, claim, own);
        if (!other) {
            WBM_APPEND(&update->arena, &group->overpasses,
                       (wbm_overpass){claim->group_member, own.contact->ranges[own.side].from,
                                      wbm_miss_rise(own.contact, own.side)});
        } else if (own.side == 0) {
            WBM_APPEND(&update->arena, &group->contacts,
                       (wbm_group_contact){own.contact, {claim->group_member, other->group_member}});
        }
    }
}

static uint64_t key_of(const wbm_height_group *group) {
    uint64_t key = 0;
    for (size_t i = 0; i < group->members.count; i++) {
        const wbm_claim *claim = group->members.items[i].claim;
        const double numbers[] = {claim->range.from, claim->range.to, claim->room[0], claim->room[1],
                                  group->members.items[i].is_linked};
        key = wbm_hash_bytes(wbm_hash_u64(key, alignment_of(claim)->key), numbers, sizeof numbers);
    }
    for (size_t i = 0; i < group->contacts.count; i++) {
        const wbm_group_contact *listed = &group->contacts.items[i];
        key = wbm_hash_u64(wbm_hash_u64(key, listed->members[0]), listed->members[1]);
        key = wbm_hash_bytes(key, listed->contact->ranges, sizeof listed->contact->ranges);
    }
    for (size_t i = 0; i < group->overpasses.count; i++) {
        const wbm_overpass *at = &group->overpasses.items[i];
        key = wbm_hash_vec3(key, (wbm_vec3){(double)at->member, at->s, at->rise});
    }
    return key + !key;
}

static void describe(wbm_update *update, wbm_height_group *group, graph_nodes nodes) {
    for (size_t i = 0; i < nodes.count; i++) {
        for (size_t k = 0; k < nodes.items[i]->claims.count; k++)
            WBM_APPEND(&update->arena, &group->members, (wbm_group_member){nodes.items[i]->claims.items[k]});
    }
    wbm_group_member *members = group->members.items;
    wbm_sort(members, group->members.count, sizeof *members, compare_members);
    for (size_t i = 0; i < group->members.count; i++) members[i].claim->group_member = i;
    for (size_t i = 0; i < group->members.count; i++) {
        const wbm_claim *next = claim_beyond(members[i].claim, 1);
        members[i].is_linked = next && next->graph_node && next->graph_node->group == group;
        list_contacts(update, group, members[i].claim);
        list_misses(update, group, members[i].claim);
    }
    wbm_sort(group->contacts.items, group->contacts.count, sizeof(wbm_group_contact), compare_contacts);
    wbm_sort(group->overpasses.items, group->overpasses.count, sizeof(wbm_overpass), compare_overpasses);
    group->key = key_of(group);
}

static wbm_height_group *group_of(wbm_update *update, wbm_claim *claim) {
    graph_node *node = node_of(update, claim);
    if (node->is_grouped) return node->group;
    graph_node *few[MOST_MEMBERS];
    graph_nodes nodes = {.items = few, .capacity = WBM_COUNT_OF(few)};
    for (int round = 0; !gather(update, node, round, &nodes);) round++;
    wbm_height_group *group =
        nodes.count > 1 || node->is_strained ? WBM_ARENA_NEW(&update->arena, wbm_height_group, 1) : NULL;
    for (size_t i = 0; i < nodes.count; i++) {
        WBM_ASSERT(!nodes.items[i]->is_grouped);
        nodes.items[i]->is_grouped = true;
        nodes.items[i]->group = group;
    }
    if (group) describe(update, group, nodes);
    return group;
}

/* Of the solution that the network's node at a claim has, or 0. */
static uint64_t built_key(const wbm_claim *claim) {
    for (size_t i = 0; i < claim->road->incidences.count; i++) {
        const wbm_planned_incidence *old = &claim->road->incidences.items[i];
        if (old->claim.from == claim->range.from) return old->node->group ? old->node->group->key : 0;
    }
    return 0;
}

static wbm_claim *claim_of(wbm_update *update, const wbm_planned_member *member) {
    const wbm_claims *claims = wbm_claims_of(update, wbm_update_road(update, member->road->id));
    return &claims->list.items[wbm_claim_before(claims, member->claim.from)];
}

void wbm_visit_regraded_neighbours(wbm_update *update, const wbm_planned_node *node,
                                   void (*visit)(void *user, wbm_claim *claim), void *user) {
    for (size_t i = 0; i < 2 * node->member_count; i++) {
        const wbm_claim *claim = claim_of(update, &node->members[i / 2]);
        wbm_claim *beyond = claim_beyond(claim, (int)(i % 2));
        if (!beyond || beyond->round == claim->round) continue;
        const wbm_height_group *group = group_of(update, beyond);
        if ((group ? group->key : 0) != built_key(beyond)) visit(user, beyond);
    }
}

typedef struct solving {
    wbm_context *context;
    WBM_ARRAY(wbm_height_group *) groups;
} solving;

static wbm_status solve_one(void *user, size_t index, wbm_error *error) {
    const solving *work = user;
    const wbm_height_group *group = work->groups.items[index];
    const wbm_group_solution *solution = NULL;
    WBM_TRY(wbm_group_solve(work->context, group, &solution, error));
    *group->solution = solution;
    return WBM_OK;
}

wbm_status wbm_regrade_nodes(wbm_update *update, wbm_planned_node *const *nodes, size_t count, wbm_error *error) {
    solving work = {update->edit->world.context};
    for (size_t i = 0; i < count; i++) {
        wbm_height_group *group = group_of(update, claim_of(update, nodes[i]->members));
        if (!group || group->solution) continue;
        group->solution = wbm_arena_slots(&update->arena, 1);
        WBM_APPEND(&update->arena, &work.groups, group);
    }
    WBM_TRY(wbm_update_in_parallel(update, work.groups.count, solve_one, &work, error));
    for (size_t i = 0; i < count; i++) {
        wbm_planned_node *node = nodes[i];
        const wbm_height_group *group = group_of(update, claim_of(update, node->members));
        if (!group) continue;
        const wbm_group_solution *solution = *group->solution;
        node->group = wbm_hold(solution);
        for (wbm_planned_member *member = node->members; member < node->members + node->member_count; member++)
            member->regrade = &solution->regrades[claim_of(update, member)->group_member];
    }
    return WBM_OK;
}
