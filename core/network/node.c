/* Makes a node of the claims that share contacts, and decides what kind it is. Its members and ties are sorted by
 * content, so it is the same in whatever order its roads came. It is a joint if two ends can simply be mitred; a
 * junction if its ties leave a choice of ways; and otherwise a bend. */
#include "base/assert.h"
#include "base/error.h"
#include "base/hash.h"
#include "network/declared.h"
#include "network/heights/group.h"
#include "network/identity.h"
#include "network/node_build.h"
#include "network/rules/rules.h"

static void destroy_node(void *object) {
    wbm_road_node *node = object;
    wbm_drop(atomic_load(&node->right_of_way));
    wbm_drop(atomic_load(&node->lanes));
    wbm_drop(node->binding.patch);
    wbm_drop(node->group);
    wbm_drop(node->solution);
    wbm_drop(node->settings);
    wbm_drop(node->style);
    for (size_t i = 0; i < node->members.count; i++) wbm_drop(node->members.items[i].road);
    wbm_arena_free(&node->arena);
    wbm_free(node->arena.allocator, node);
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

static void add_tie(wbm_road_node *node, const wbm_claim *const claims[2], wbm_tie tie) {
    for (int i = 0; i < 2; i++) {
        tie.members[i] = claims[i]->member;
        tie.s[i] = wbm_on_lap_of(claims[i]->road->aligned->alignment, claims[i]->range, tie.s[i]);
        WBM_ASSERT(node->members.items[tie.members[i]].road == claims[i]->road->aligned);
    }
    WBM_APPEND(&node->arena, &node->ties, tie);
}

static void add_ties(wbm_update *update, wbm_road_node *node, const wbm_claim *own, const wbm_contact *contact) {
    const wbm_claim *claims[2] = {own, wbm_claim_holding(update, (wbm_contact_side){contact, 1})};
    for (size_t k = 0; k < contact->tie_count; k++) add_tie(node, claims, contact->ties[k]);
}

/* The tie nearest to the middle of them all, if it has any. */
static wbm_vec3 middle_of(const wbm_road_node *node) {
    const wbm_tie *ties = node->ties.items;
    if (!node->ties.count) {
        const wbm_member *member = node->members.items;
        return wbm_alignment_station(member->road->alignment, (member->claim.from + member->claim.to) / 2).frame.centre;
    }
    wbm_vec3 middle = ties->position, best = middle;
    for (size_t i = 1; i < node->ties.count; i++) middle = wbm_between(middle, ties[i].position, 1 / ((double)i + 1));
    if (wbm_node_is_declared(node)) return middle;
    for (size_t i = 1; i < node->ties.count; i++) {
        if (wbm_distance(ties[i].position, middle) < wbm_distance(best, middle)) best = ties[i].position;
    }
    return best;
}

typedef struct member_job {
    wbm_update *update;
    wbm_road_node *node;
    wbm_claim **claims;
    size_t count;
} member_job;

static void add_miss_if_within(const member_job *work, const wbm_contact *miss) {
    const wbm_claim *claims[2];
    for (int side = 0; side < 2; side++) {
        const wbm_claim *claim = claims[side] = wbm_claim_at_miss(work->update, (wbm_contact_side){miss, side});
        if (!claim || claim->member >= work->count || work->claims[claim->member] != claim) return;
    }
    add_tie(work->node, claims, wbm_tie_of_miss(miss));
}

static wbm_status list_members(void *user, wbm_error *error) {
    (void)error;
    const member_job *work = user;
    wbm_road_node *node = work->node;
    node->members.items = WBM_ARENA_NEW(&node->arena, wbm_member, work->count);
    for (size_t i = 0; i < work->count; i++) {
        wbm_claim *claim = work->claims[i];
        claim->member = i;
        node->members.items[node->members.count++] =
            (wbm_member){wbm_hold(claim->road->aligned), claim->range, .room = {claim->room[0], claim->room[1]}};
        node->id =
            wbm_hash_bytes(wbm_hash_u64(node->id, claim->road->aligned->serial), &claim->range, sizeof claim->range);
    }
    node->id += !node->id;
    for (size_t i = 0; i < work->count; i++) {
        const wbm_claim *claim = work->claims[i];
        for (size_t k = 0; k < claim->contacts.count; k++) {
            const wbm_contact_side own = claim->contacts.items[k];
            if (own.side == 0) add_ties(work->update, node, claim, own.contact);
        }
        for (size_t k = 0; k < claim->misses.count; k++) {
            if (claim->misses.items[k].side == 0) add_miss_if_within(work, claim->misses.items[k].contact);
        }
    }
    return WBM_OK;
}

wbm_road_node *wbm_node_create(wbm_update *update, wbm_claim **claims, size_t count) {
    WBM_ASSERT(count > 0);
    const void **held = wbm_update_hold(update, 1);
    wbm_road_node *node = WBM_NEW(update->allocator, wbm_road_node);
    wbm_arena_require(&update->arena, node != NULL);
    wbm_counted_init(&node->located.counted, destroy_node);
    *held = node;
    node->arena.allocator = update->allocator;
    node->problems.arena = &node->arena;
    wbm_sort((void *)claims, count, sizeof *claims, compare_claims);
    member_job work = {update, node, claims, count};
    wbm_arena_require(&update->arena,
                      wbm_arena_run_child(&update->arena, &node->arena, list_members, &work, NULL) == WBM_OK);
    wbm_sort(node->ties.items, node->ties.count, sizeof(wbm_tie), compare_ties);
    node->identity = wbm_node_identity(update->network, claims, count);
    node->position = middle_of(node);
    node->located.area = wbm_area_around(wbm_xz_of(node->position), 0);
    return node;
}

typedef struct heading_arm {
    double heading;
    size_t order;
    wbm_junction_arm arm;
} heading_arm;

static int compare_arms(const void *a, const void *b) {
    const heading_arm *first = a, *second = b;
    return first->heading != second->heading ? WBM_COMPARE(first->heading, second->heading)
                                             : WBM_COMPARE(first->order, second->order);
}

bool wbm_member_leads_away(const wbm_road_node *node, size_t index, int end) {
    const wbm_member *member = &node->members.items[index];
    if (member->has_arm[end]) return true;
    if (node->kind == WBM_NODE_JOINT || wbm_aligned_desc(member->road)->closed || wbm_node_is_declared(node))
        return false;
    for (size_t i = 0; i < 2 * node->ties.count; i++) {
        const wbm_tie *tie = &node->ties.items[i / 2];
        if (tie->members[i % 2] == index && tie->is_end[i % 2] && (tie->s[i % 2] > 0) == end) return false;
    }
    return true;
}

static void list_arms(wbm_road_node *node) {
    heading_arm *arms = wbm_arena_alloc(&node->arena, 2 * node->members.count, sizeof *arms);
    size_t count = 0;
    for (size_t i = 0; i < 2 * node->members.count; i++) {
        const wbm_member *member = &node->members.items[i / 2];
        const int end = (int)(i % 2);
        if (!wbm_member_leads_away(node, i / 2, end)) continue;
        const double s = member->has_arm[end] ? member->ends[end].s : wbm_range_end(member->range, end);
        const wbm_vec3 mouth = wbm_path_at(&member->road->alignment->path, s).position;
        const double heading = wbm_heading_of(wbm_xz_of(wbm_sub(mouth, node->position)));
        arms[count++] = (heading_arm){heading < WBM_PI ? heading : -WBM_PI, i, {member->road->id, s, end == 1}};
    }
    wbm_sort(arms, count, sizeof *arms, compare_arms);
    for (size_t i = 0; i < count; i++) WBM_APPEND(&node->arena, &node->arms, arms[i].arm);
}

static size_t root_of(size_t *parents, size_t member) {
    while (parents[member] != member) {
        parents[member] = parents[parents[member]];
        member = parents[member];
    }
    return member;
}

size_t wbm_node_count_groups(wbm_road_node *node) {
    size_t groups = node->members.count, *parents = wbm_arena_alloc(&node->arena, groups, sizeof *parents);
    for (size_t i = 0; i < groups; i++) parents[i] = i;
    for (size_t i = 0; i < node->ties.count; i++) {
        const size_t *members = node->ties.items[i].members;
        const size_t a = root_of(parents, members[0]), b = root_of(parents, members[1]);
        groups -= a != b;
        parents[a] = b;
    }
    return groups;
}

bool wbm_node_branches(wbm_road_node *node) {
    size_t arms = 0, end_ties = 0;
    for (size_t i = 0; i < 2 * node->members.count; i++) arms += wbm_member_leads_away(node, i / 2, (int)(i % 2));
    if (arms > 2 * wbm_node_count_groups(node)) return true;
    for (size_t k = 0; k < node->ties.count; k++) {
        const wbm_tie *tie = &node->ties.items[k];
        end_ties += tie->is_end[0] && tie->is_end[1];
        for (int i = 0; i < 2; i++) {
            const wbm_aligned_road *road = node->members.items[tie->members[i]].road;
            if (wbm_aligned_desc(road)->closed ||
                wbm_min(tie->s[i], wbm_aligned_length(road) - tie->s[i]) > WBM_OVERSHOOT)
                return true;
        }
    }
    return end_ties >= node->members.count && arms > 0;
}

static uint64_t key_of(const wbm_road_node *node) {
    uint64_t key = wbm_hash_u64(node->id + node->identity, node->settings ? node->settings->serial : 0);
    key = wbm_hash_u64(wbm_hash_u64(key, node->binding.id), node->group ? node->group->key : 0);
    for (size_t i = 0; i < node->members.count; i++) {
        const wbm_member *member = &node->members.items[i];
        const wbm_corridor_desc ends = {member->road->alignment, {member->ends[0], member->ends[1]}};
        key = wbm_hash_u64(key, wbm_corridor_key(&ends));
    }
    return key;
}

static wbm_status finish(void *user, wbm_error *error) {
    (void)error;
    wbm_road_node *node = user;
    list_arms(node);
    wbm_patch_binding *binding = &node->binding;
    binding->name = node->kind == WBM_NODE_JUNCTION ? "junction" : "bend";
    if (node->kind == WBM_NODE_JUNCTION) binding->junction.id = node->identity;
    if (binding->patch) binding->id = wbm_patch_binding_id(binding);
    node->key = key_of(node);
    return WBM_OK;
}

wbm_status wbm_node_build(wbm_road_node *node, const wbm_node_environment *world, bool *was_built, wbm_error *error) {
    node->kind = wbm_joint_lay(node) ? WBM_NODE_JOINT : WBM_NODE_BEND;
    if (node->kind == WBM_NODE_BEND) WBM_TRY(world->build_junction(node, world, was_built, error));
    return wbm_arena_run(&node->arena, finish, node, error);
}

wbm_title wbm_member_title(const wbm_member *member) {
    const char *name = wbm_aligned_desc(member->road)->name;
    wbm_title title = {"a road"};
    if (*name) wbm_format(title.text, sizeof title.text, "road \"%.100s\"", name);
    return title;
}

const wbm_junction_desc *wbm_node_desc(const wbm_road_node *node) {
    static const wbm_junction_desc defaults = {0};
    return node->settings ? &node->settings->desc : &defaults;
}

bool wbm_node_needs_paint(const wbm_road_node *node) {
    for (size_t i = 0; i < node->members.count; i++) {
        if (wbm_aligned_desc(node->members.items[i].road)->closed || wbm_member_has_rules(&node->members.items[i]))
            return true;
        const wbm_zones *zones = &node->members.items[i].road->alignment->zones;
        for (size_t k = 0; k < zones->count; k++) {
            if (zones->items[k].morph->ends->stripes.count) return true;
        }
    }
    return node->settings != NULL;
}

wbm_zone_lanes wbm_member_lanes(wbm_arena *arena, const wbm_member *member, double s, int side, int way,
                                wbm_traffic traffic) {
    const wbm_alignment *alignment = member->road->alignment;
    s = wbm_alignment_wrap(alignment, s + side * 1e-6);
    const wbm_zone *zone = wbm_zone_at(&alignment->zones, s);
    const wbm_zone_lanes all = wbm_zone_lanes_of(arena, zone->morph, traffic);
    wbm_zone_lanes lanes = {0};
    for (size_t i = 0; i < all.count; i++) {
        const wbm_zone_lane *lane = &all.items[way > 0 ? i : all.count - 1 - i];
        const double offset = wbm_zone_lane_offset(lane, zone, s);
        const bool is_repeated = lanes.count && fabs(lanes.items[lanes.count - 1].offsets[0] - offset) < 0.001;
        if (lane->way == way && !is_repeated)
            WBM_APPEND(arena, &lanes, (wbm_zone_lane){{offset, offset}, lane->width, way});
    }
    return lanes;
}
