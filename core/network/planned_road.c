/* The last stage of an update: lists anew the nodes of each road whose nodes have changed, and tells where that alters
 * the road. */
#include "base/assert.h"
#include "network/update.h"

/* Metres past a claim: a node's room, and then a whole patch. */
#define JUNCTION_INFLUENCE 260.0
/* The same for what may be a joint, where one road takes on the other's profile. */
#define JOINT_INFLUENCE 4000.0

static void destroy_road(void *object) {
    wbm_planned_road *road = object;
    wbm_drop(atomic_load(&road->built));
    for (size_t i = 0; i <= road->count; i++) wbm_drop(atomic_load(&road->links[i]));
    for (size_t i = 0; i < road->count; i++) wbm_drop(road->incidences[i].node);
    wbm_drop(road->aligned);
    wbm_free(road->allocator, road);
}

static const wbm_planned_road *plan_road(wbm_update *update, const wbm_road_work *source) {
    const size_t count = source->incidences.count;
    const void **held = wbm_arena_slots(&update->arena, 1);
    wbm_planned_road *road = wbm_alloc_zeroed(
        update->allocator, 1, sizeof *road + count * sizeof *road->incidences + (count + 1) * sizeof *road->links);
    wbm_arena_require(&update->arena, road != NULL);
    wbm_counted_init(&road->counted, destroy_road);
    *held = road;
    road->allocator = update->allocator;
    road->aligned = wbm_hold(source->aligned);
    road->links = (_Atomic(void *) *)(road->incidences + count);
    for (; road->count < count; road->count++) {
        const wbm_planned_incidence *own = &source->incidences.items[road->count];
        WBM_ASSERT(own->node->members[own->member].road == road->aligned);
        road->incidences[road->count] = *own;
        wbm_hold(own->node);
    }
    wbm_sort(road->incidences, count, sizeof *road->incidences, wbm_compare_doubles);
    return road;
}

static void tell_range(const wbm_network_edit *edit, const wbm_aligned_road *road, wbm_range range) {
    const int laps = 2 * wbm_aligned_desc(road)->closed;
    for (int lap = -laps; lap <= laps; lap++) {
        const wbm_proxy_span span = wbm_proxies_over(road, wbm_range_moved(range, lap * wbm_aligned_length(road)));
        for (size_t i = span.first; i < span.end; i++) edit->tell(edit->user, road->proxies.items[i]->located.area);
    }
}

/* Of each node that `road` has and `other` lacks: its claim, and as much of its links as it bears on. */
static void tell_extra(const wbm_network_edit *edit, const wbm_planned_road *road, const wbm_planned_road *other) {
    for (size_t i = 0, k = 0; i < road->count; i++) {
        const wbm_planned_incidence *own = &road->incidences[i];
        while (k < other->count && other->incidences[k].claim.from < own->claim.from) k++;
        if (k < other->count && other->incidences[k].node == own->node) continue;
        wbm_range range = wbm_range_grown(own->claim, own->node->is_junction ? JUNCTION_INFLUENCE : JOINT_INFLUENCE);
        if (i > 0) range.from = wbm_max(range.from, own[-1].claim.to);
        if (i + 1 < road->count) range.to = wbm_min(range.to, own[1].claim.from);
        tell_range(edit, road->aligned, range);
    }
}

void wbm_update_roads(wbm_update *update) {
    for (size_t i = 0; i < update->roads.count; i++) {
        const wbm_road_work *road = update->roads.items[i];
        if (!road->is_stale) continue;
        const wbm_planned_road *made = road->aligned ? plan_road(update, road) : NULL;
        if (road->old) wbm_update_take(update, &update->network->roads, road->id.id, road->old);
        if (made) wbm_update_put(update, &update->network->roads, road->id.id, made);
        /* All of an edited road has been told of. */
        if (road->is_edited || !road->old || !made) continue;
        tell_extra(update->edit, road->old, made);
        tell_extra(update->edit, made, road->old);
    }
}

size_t wbm_incidence_nearest(const wbm_planned_road *road, double s) {
    WBM_ASSERT(road->count > 0);
    return wbm_range_nearest(road->aligned->alignment, road->incidences, road->count, sizeof *road->incidences, s);
}
