/* Works a node out from its plan. It is a joint if two ends can simply be mitred. Else it has ground of its own, as a
 * junction or a bend. */
#include "base/assert.h"
#include "base/error.h"
#include "base/hash.h"
#include "network/declared.h"
#include "network/planned_node.h"
#include "network/rules/rules.h"
#include "registry/context.h"

static void destroy_node(void *object) {
    wbm_road_node *node = object;
    if (node->cache) wbm_weak_map_forget(node->cache, node->key, node);
    wbm_drop(atomic_load(&node->right_of_way));
    wbm_drop(atomic_load(&node->lanes));

    wbm_drop(node->group);
    wbm_drop(node->solution);
    wbm_drop(node->settings);
    wbm_drop(node->style);
    for (size_t i = 0; i < node->members.count; i++) wbm_drop(node->members.items[i].road);
    wbm_arena_free(&node->arena);
    wbm_free(node->arena.allocator, node);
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
    return !wbm_end_is_tied(node->ties.items, node->ties.count, index, end);
}

static void list_arms(wbm_road_node *node) {
    heading_arm *arms = wbm_arena_alloc(wbm_arena_scratch(&node->arena), 2 * node->members.count, sizeof *arms);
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
    node->arms.items = wbm_arena_alloc(&node->arena, count, sizeof *node->arms.items);
    node->arms.capacity = count;
    for (size_t i = 0; i < count; i++) WBM_APPEND(&node->arena, &node->arms, arms[i].arm);
}

uint64_t wbm_patch_binding_id(const wbm_patch_binding *binding) {
    uint64_t id = wbm_hash_u64(wbm_hash_u64(binding->patch_key, binding->road.id), binding->identity);
    for (size_t i = 0; i < binding->palette.count; i++) id = wbm_hash_u64(id, (uintptr_t)binding->palette.profiles[i]);
    for (size_t i = 0; i < binding->member_count; i++) id = wbm_hash_u64(id, binding->members[i].id);
    if (binding->style) id = wbm_hash_u64(id, binding->style->id);
    return wbm_hash_text(id, binding->name);
}

static void finish(wbm_road_node *node) {
    list_arms(node);
    wbm_patch_binding *binding = &node->binding;
    binding->name = node->kind == WBM_NODE_JUNCTION ? "junction" : "bend";
    if (node->kind == WBM_NODE_JUNCTION) binding->junction.id = node->identity;
    binding->anchor = wbm_xz_of(node->position);
    binding->identity = node->identity;
    for (size_t i = 0; i < node->members.count; i++)
        binding->identity = wbm_hash_u64(binding->identity, node->members.items[i].road->identity);
    if (binding->patch_key) binding->id = wbm_patch_binding_id(binding);
}

typedef struct node_job {
    const wbm_planned_node *planned;
    const wbm_node_environment *world;
    const wbm_patch **patch;
    wbm_weak_map *cache;
    wbm_road_node *node;
} node_job;

static wbm_status work_out(void *user, wbm_error *error) {
    const node_job *job = user;
    const wbm_planned_node *planned = job->planned;
    wbm_road_node *node = job->node;
    node->ties.items = wbm_arena_copy(&node->arena, planned->ties, planned->tie_count, sizeof(wbm_tie));
    node->ties.count = node->ties.capacity = planned->tie_count;
    node->members.items = WBM_ARENA_NEW(&node->arena, wbm_member, planned->member_count);
    for (const wbm_planned_member *own = planned->members; own < planned->members + planned->member_count; own++) {
        node->members.items[node->members.count++] =
            (wbm_member){wbm_hold(own->road), own->claim, .room = {own->room[0], own->room[1]},
                         .regrade = own->regrade ? *own->regrade : (wbm_regrade){0}};
    }
    node->kind = planned->is_junction ? WBM_NODE_JUNCTION : wbm_joint_lay(node) ? WBM_NODE_JOINT : WBM_NODE_BEND;
    if (node->kind != WBM_NODE_JOINT) node->control = wbm_rules_control(planned);
    if (node->kind != WBM_NODE_JOINT) WBM_TRY(job->world->build_junction(node, job->world, job->patch, error));
    finish(node);
    return WBM_OK;
}

static wbm_status make_node(void *user, const void **made, wbm_error *error) {
    node_job *job = user;
    const wbm_planned_node *planned = job->planned;
    wbm_road_node *node = job->node = WBM_NEW(planned->allocator, wbm_road_node);
    if (!node) return wbm_fail_memory(error);
    *node = (wbm_road_node){.located.area = planned->located.area,
                            .cache = job->cache,
                            .arena.allocator = planned->allocator,
                            .id = planned->id,
                            .identity = planned->identity,
                            .key = planned->key,
                            .settings = wbm_hold(planned->settings),
                            .style = wbm_hold(planned->style),
                            .position = planned->position,
                            .problems.arena = &node->arena,
                            .group = wbm_hold(planned->group)};
    wbm_counted_init(&node->located.counted, destroy_node);
    *made = node;
    return wbm_arena_run(&node->arena, work_out, job, error);
}

wbm_status wbm_node_obtain(const wbm_planned_node *planned, const wbm_node_environment *world, wbm_effort effort,
                           const wbm_road_node **node, const wbm_patch **patch, wbm_error *error) {
    *node = wbm_hold(atomic_load_explicit(&((wbm_planned_node *)planned)->kept, memory_order_acquire));
    if (*node) return WBM_OK;
    node_job job = {planned, world, patch, wbm_context_weak_cache(world->context, WBM_CACHE_NODES)};
    if (!job.cache) return wbm_fail_memory(error);
    const void *found = NULL;
    const wbm_status status = wbm_weak_map_obtain(job.cache, planned->key, effort, make_node, &job, &found, error);
    *node = found;
    return status;
}

wbm_status wbm_node_build_patch(const wbm_planned_node *planned, const wbm_node_environment *world,
                                const wbm_patch **patch, wbm_error *error) {
    const void *node = NULL;
    const wbm_status status = make_node(&(node_job){planned, world, patch}, &node, error);
    wbm_drop(node);
    WBM_ASSERT(status != WBM_OK || *patch);
    return status;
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
