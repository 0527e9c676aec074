/* The stage that replans the nodes around each dirty range, and applies the settings of junctions.
 *
 * Claims are the vertices of a graph whose edges are contacts, and a node is a connected component of it. The old
 * nodes that touch a dirty range are stale. From each claim there a breadth-first search finds its component, which
 * becomes a fresh node, and makes stale any other old node that it reaches. So do the nodes that share a group of
 * heights with one, where that has changed. The fresh ones are regraded on workers. One that has the key of a
 * stale one changes nothing.
 *
 * Settings go to the nearest junction, which is known only then. So the first round guesses them, and a second replans
 * the nodes that have the wrong ones. */
#include "network/heights/groups.h"
#include "network/identity.h"
#include "network/node_planning.h"
#include "network/rules/assignment.h"
#include "registry/context.h"
#include "road/alignment/centreline.h"

/* Metres: covers the aprons within which one contact makes another count. */
#define DIRTY_REACH 10.0

typedef struct node_update {
    wbm_update *update;
    int round;
    WBM_ARRAY(const wbm_planned_node *) stale; /* Old nodes that may be gone, many times over. */
    WBM_ARRAY(wbm_planned_node *) fresh;
    WBM_ARRAY(wbm_claim *) claims;
    wbm_reassignment reassignment;
} node_update;

static const wbm_settings_spec *settings_for(const node_update *work, const wbm_planned_node *node) {
    const wbm_network *network = work->update->network;
    if (work->round == 1) return wbm_likely_settings(network, node);
    const wbm_planned_node *built = wbm_table_get(&network->nodes, node->id);
    return built ? wbm_assigned_settings(network, built) : NULL;
}

static void mark_stale(node_update *work, const wbm_road_work *road, wbm_range range) {
    if (!road->incidences.count) return;
    const wbm_planned_incidence *any = road->incidences.items;
    const wbm_alignment *alignment = any->node->members[any->member].road->alignment;
    for (size_t i = 0; i < road->incidences.count; i++) {
        if (wbm_ranges_touch(alignment, road->incidences.items[i].claim, range, WBM_SAME_S))
            WBM_APPEND(&work->update->arena, &work->stale, road->incidences.items[i].node);
    }
}

static void enqueue(node_update *work, wbm_claim *claim) {
    if (claim->round == work->round) return;
    claim->round = work->round;
    WBM_APPEND(&work->update->arena, &work->claims, claim);
    mark_stale(work, claim->road, claim->range);
}

/* Makes a node of all the claims that contacts connect with this one. */
static void add_component(node_update *work, wbm_claim *seed) {
    work->claims.count = 0;
    enqueue(work, seed);
    if (!work->claims.count) return;
    for (size_t i = 0; i < work->claims.count; i++) {
        const wbm_claim *claim = work->claims.items[i];
        for (size_t k = 0; k < claim->contacts.count; k++) {
            const wbm_contact_side own = claim->contacts.items[k];
            enqueue(work, wbm_claim_holding(work->update, (wbm_contact_side){own.contact, !own.side}));
        }
    }
    wbm_planned_node *node = wbm_planned_node_create(work->update, work->claims.items, work->claims.count);

    WBM_APPEND(&work->update->arena, &work->fresh, node);
}

/* Of the claims in a range, and with `and_neighbours` of the next on either side, whose room may have changed. */
static void add_components_near(node_update *work, wbm_dirty_range place, bool and_neighbours) {
    wbm_road_work *road = wbm_update_road(work->update, place.road);
    const wbm_claims *claims = wbm_claims_of(work->update, road);
    const size_t count = claims->list.count;
    if (!count) return;
    const wbm_alignment *alignment = road->aligned->alignment;
    wbm_claim *list = claims->list.items;
    const size_t first = wbm_claim_before(claims, wbm_alignment_wrap(alignment, place.range.from));
    /* From two before, round the seam, until two in a row are clear of it. */
    for (size_t step = 0, clear = 0; step < count && (step < 5 || clear < 2); step++) {
        const size_t i = (first + 2 * count - 2 + step) % count;
        wbm_range reach = list[i].range;
        if (and_neighbours) reach = (wbm_range){reach.from - 2 * list[i].room[0], reach.to + 2 * list[i].room[1]};
        const bool is_near = wbm_ranges_touch(alignment, reach, place.range, WBM_SAME_S);
        clear = is_near ? 0 : clear + 1;
        if (is_near) add_component(work, &list[i]);
    }
}

/* A contact with no tie counts or not by those that it lies against, and so dirties its other road too. */
static void spread_dirty_ranges(wbm_update *update) {
    for (size_t i = 0, count = update->dirty_ranges.count; i < count; i++) {
        const wbm_dirty_range place = update->dirty_ranges.items[i];
        /* All of an edited road's contacts are listed already. */
        if (wbm_update_road(update, place.road)->is_edited) continue;
        const wbm_table_run run = wbm_table_find(&update->network->contacts, place.road.id);
        for (size_t k = 0; k < 2 * run.count; k++) {
            const wbm_contact *contact = run.entries[k / 2].object;
            const wbm_aligned_road *road = contact->roads[k % 2];
            if (!wbm_contact_may_be_taken(contact) || road->id.id != place.road.id) continue;
            if (!wbm_ranges_touch(road->alignment, contact->ranges[k % 2], place.range, DIRTY_REACH)) continue;
            for (int side = 0; side < 2; side++) {
                WBM_APPEND(&update->arena, &update->dirty_ranges,
                           (wbm_dirty_range){contact->roads[side]->id, contact->ranges[side]});
            }
        }
    }
}

static int compare_ids(const void *a, const void *b) {
    return WBM_COMPARE((*(const wbm_planned_node *const *)a)->id, (*(const wbm_planned_node *const *)b)->id);
}

static void add_regraded(void *user, wbm_claim *claim) { add_component(user, claim); }

static void find_components(node_update *work) {
    wbm_update *update = work->update;
    for (size_t i = 0; i < update->dirty_ranges.count; i++) {
        const wbm_dirty_range place = update->dirty_ranges.items[i];
        mark_stale(work, wbm_update_road(update, place.road), place.range);
    }
    /* What is left of a node that has lost a contact may lie far from that. */
    wbm_sort((void *)work->stale.items, work->stale.count, sizeof(void *), compare_ids);
    for (size_t i = 0, count = work->stale.count; i < count; i++) {
        const wbm_planned_node *old = work->stale.items[i];
        if (i > 0 && old == work->stale.items[i - 1]) continue;
        for (size_t k = 0; k < old->member_count; k++)
            add_components_near(work, (wbm_dirty_range){old->members[k].road->id, old->members[k].claim}, false);
    }
    for (size_t i = 0; i < update->dirty_ranges.count; i++)
        add_components_near(work, update->dirty_ranges.items[i], work->round == 1);
    update->dirty_ranges.count = 0;
    /* The list grows, for as far as a group of heights has changed. */
    for (size_t i = 0; i < work->fresh.count; i++)
        wbm_visit_regraded_neighbours(update, work->fresh.items[i], add_regraded, work);
}

static void move_incidences(wbm_update *update, const wbm_planned_node *node, bool adds) {
    for (size_t i = 0; i < node->member_count; i++) {
        wbm_road_work *road = wbm_update_road(update, node->members[i].road->id);
        road->is_stale = true;
        if (adds) {
            /* It will have one for each claim. */
            if (!road->incidences.count) WBM_ARENA_RESERVE(&update->arena, &road->incidences, road->claims->list.count);
            WBM_APPEND(&update->arena, &road->incidences, (wbm_planned_incidence){node->members[i].claim, node, i});
        }
        for (size_t k = road->incidences.count; !adds && k-- > 0;) {
            if (road->incidences.items[k].node == node)
                road->incidences.items[k] = road->incidences.items[--road->incidences.count];
        }
    }
}

/* No two places of its claims lie further apart, seen from above. */
static double width_of(const wbm_planned_node *node, double known) {
    double sum = 0;
    for (size_t i = 0; i < node->member_count; i++) sum += wbm_range_length(node->members[i].claim);
    if (sum <= known) return sum;
    wbm_area area = node->located.area;
    for (const wbm_planned_member *member = node->members; member < node->members + node->member_count; member++) {
        const wbm_vec3 middle = wbm_centreline_at(member->road->alignment, wbm_range_middle(member->claim)).position;
        area = wbm_area_union(area, wbm_area_around(wbm_xz_of(middle), wbm_range_length(member->claim) / 2));
    }
    return wbm_max(area.x1 - area.x0, area.z1 - area.z0);
}

static void move_node(node_update *work, const wbm_planned_node *node, bool adds) {
    wbm_update *update = work->update;
    wbm_network *network = update->network;
    move_incidences(update, node, adds);
    (adds ? wbm_update_put : wbm_update_take)(update, &network->nodes, node->id, node);
    (adds ? wbm_update_put : wbm_update_take)(update, &network->identities, node->identity, node);
    if (adds) network->widest_node = wbm_max(network->widest_node, width_of(node, network->widest_node));
    if (!node->is_junction) return;
    if (work->round == 1) wbm_reassignment_note(&work->reassignment, node, adds);
    network->junction_count += adds ? 1 : SIZE_MAX;
    if (wbm_node_has_signals(node)) network->signal_count += adds ? 1 : SIZE_MAX;
    wbm_arena_require(&update->arena,
                      (adds ? wbm_grid_add : wbm_grid_remove)(&network->junctions, update->allocator, &node->located));
}

/* Swaps the stale nodes for the fresh ones, except where they have come out the same. */
static void replace_nodes(node_update *work) {
    wbm_planned_node **fresh = work->fresh.items;
    const wbm_planned_node **stale = work->stale.items;
    wbm_sort((void *)fresh, work->fresh.count, sizeof *fresh, compare_ids);
    wbm_sort((void *)stale, work->stale.count, sizeof *stale, compare_ids);
    for (size_t i = 0, k = 0; i < work->stale.count; i++) {
        if (i > 0 && stale[i] == stale[i - 1]) continue;
        while (k < work->fresh.count && fresh[k]->id < stale[i]->id) k++;
        if (k < work->fresh.count && fresh[k]->key == stale[i]->key) continue;
        move_node(work, stale[i], false);
    }
    for (size_t k = 0; k < work->fresh.count; k++) {
        if (!wbm_table_get(&work->update->network->nodes, fresh[k]->id)) move_node(work, fresh[k], true);
    }
}

static const wbm_junction_style *own_style(const wbm_planned_node *node) {
    return node->settings ? node->settings->desc.style : NULL;
}

static wbm_status give_style(const wbm_update *update, wbm_planned_node *node, wbm_error *error) {
    if (!wbm_node_needs_paint(node)) return WBM_OK;
    wbm_network *network = update->network;
    const wbm_junction_style *style = own_style(node) ? own_style(node) : network->style;
    if (!style && !network->plain_style)
        WBM_TRY(update->edit->create_plain_style(update->edit->world.context->registry, &network->plain_style, error));
    node->style = wbm_hold(style ? style : network->plain_style);
    return WBM_OK;
}

static wbm_status run_round(node_update *work, wbm_error *error) {
    wbm_update *update = work->update;
    work->round++;
    work->stale.count = work->fresh.count = 0;
    find_components(work);
    WBM_TRY(wbm_regrade_nodes(update, work->fresh.items, work->fresh.count, error));
    wbm_inherit_identities(update, work->fresh.items, work->fresh.count, work->stale.items, work->stale.count);
    for (size_t i = 0; i < work->fresh.count; i++) {
        wbm_planned_node *node = work->fresh.items[i];
        node->settings = wbm_hold(settings_for(work, node));
        WBM_TRY(give_style(update, node, error));
        node->key = wbm_planned_node_key(node);
    }
    replace_nodes(work);
    return WBM_OK;
}

static void mark_node(wbm_update *update, const wbm_planned_node *node) {
    const wbm_planned_member *member = node->members;
    WBM_APPEND(&update->arena, &update->dirty_ranges, (wbm_dirty_range){member->road->id, member->claim});
}

static void mark_if_unsettled(wbm_update *update, const wbm_planned_node *node) {
    if (node && node->settings != wbm_assigned_settings(update->network, node)) mark_node(update, node);
}

/* Where the world's style has changed: the nodes that the first round has left with the old one. */
static void mark_restyled_nodes(wbm_update *update) {
    const wbm_network *network = update->network;
    const wbm_junction_style *wanted = network->style ? network->style : network->plain_style;
    wbm_table_cursor cursor = {0};
    for (const wbm_table_entry *entry; (entry = wbm_table_next(&network->nodes, &cursor));) {
        const wbm_planned_node *node = entry->object;
        if (node->style && node->style != wanted && !own_style(node)) mark_node(update, node);
    }
}

static void mark_unsettled_nodes(node_update *work) {
    wbm_update *update = work->update;
    wbm_reassignment_finish(&work->reassignment);
    for (size_t i = 0; i < work->fresh.count; i++) mark_if_unsettled(update, work->fresh.items[i]);
    for (size_t i = 0; i < work->reassignment.touched.count; i++)
        mark_if_unsettled(update, wbm_table_get(&update->network->identities, work->reassignment.touched.items[i]));
}

wbm_status wbm_update_nodes(wbm_update *update, wbm_error *error) {
    node_update work = {.update = update, .reassignment = wbm_reassignment_begin(update)};
    const wbm_junction_style *last_style = update->network->style;
    update->network->style = wbm_hold(update->edit->world.settings.style);
    const bool is_restyled = update->network->style != last_style;
    wbm_drop(last_style);
    spread_dirty_ranges(update);
    WBM_TRY(run_round(&work, error));
    mark_unsettled_nodes(&work);
    if (is_restyled) mark_restyled_nodes(update);
    WBM_TRY(run_round(&work, error));
    if (update->network->nodes.count) return WBM_OK;
    wbm_drop(update->network->plain_style);
    update->network->plain_style = NULL;
    return WBM_OK;
}
