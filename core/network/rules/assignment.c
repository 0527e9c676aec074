/* Assigns each of a world's settings to the junction that is nearest to it, and keeps that true through edits.
 *
 * An assignment can change only if its junction goes, or if another comes within its distance. Nearly all settings lie
 * close to their junctions, so a grid finds those that a new junction may take. The few others are in a list. */
#include "network/rules/assignment.h"

#include "base/assert.h"
#include "network/nearest.h"

/* Metres. */
#define NEAR 64.0
#define LIKELY_REACH 16.0
/* Once more junctions than this have come, it is cheaper to assign the far settings afresh than to compare. */
#define MOST_COMPARED 32

/* Counted, and never changes. */
typedef struct wbm_assignment {
    wbm_located located;
    const wbm_allocator *allocator;
    const wbm_settings_spec *spec; /* Held. */
    uint64_t junction;             /* 0 if there is none. */
    double distance;
} assignment;

wbm_assignments wbm_assignments_copy(const wbm_assignments *assignments) {
    return (wbm_assignments){wbm_table_copy(&assignments->settings), wbm_table_copy(&assignments->grid),
                             wbm_table_copy(&assignments->by_junction), wbm_table_copy(&assignments->far)};
}

void wbm_assignments_free(wbm_assignments *assignments) {
    wbm_table_free(&assignments->settings);
    wbm_table_free(&assignments->grid);
    wbm_table_free(&assignments->by_junction);
    wbm_table_free(&assignments->far);
}

static void destroy_assignment(void *object) {
    assignment *own = object;
    wbm_drop(own->spec);
    wbm_free(own->allocator, own);
}

static void move(wbm_reassignment *work, const assignment *own, bool adds) {
    wbm_update *update = work->update;
    wbm_assignments *all = &update->network->assignments;
    const void **held = wbm_arena_slots(&update->arena, 1);
    *held = wbm_hold(own);
    wbm_arena_require(&update->arena,
                      (adds ? wbm_grid_add : wbm_grid_remove)(&all->grid, update->allocator, &own->located));
    if (own->distance > NEAR) (adds ? wbm_update_put : wbm_update_take)(update, &all->far, own->spec->id, own);
    if (!own->junction) return;
    (adds ? wbm_update_put : wbm_update_take)(update, &all->by_junction, own->junction, own);
    WBM_APPEND(&update->arena, &work->touched, own->junction);
}

static const assignment *assign(wbm_reassignment *work, const wbm_settings_spec *spec, uint64_t junction,
                                double distance) {
    wbm_update *update = work->update;
    const void **held = wbm_arena_slots(&update->arena, 1);
    assignment *made = WBM_NEW(update->allocator, assignment);
    wbm_arena_require(&update->arena, made != NULL);
    *made = (assignment){.located.area = wbm_area_around((wbm_xz){spec->desc.at.x, spec->desc.at.z}, 0),
                         .allocator = update->allocator,
                         .spec = wbm_hold(spec),
                         .junction = junction,
                         .distance = distance};
    wbm_counted_init(&made->located.counted, destroy_assignment);
    *held = made;
    move(work, made, true);
    return made;
}

static void take_out(void *user, const wbm_table_entry *entry) {
    wbm_reassignment *work = user;
    const wbm_settings_spec *spec = entry->object;
    const wbm_table_run run = wbm_grid_at(&work->update->network->assignments.grid, spec->desc.at.x, spec->desc.at.z);
    size_t i = 0;
    while (i < run.count && ((const assignment *)run.entries[i].object)->spec != spec) i++;
    WBM_ASSERT(i < run.count);
    move(work, run.entries[i].object, false);
}

static void take_in(void *user, const wbm_table_entry *entry) {
    wbm_reassignment *work = user;
    const assignment *made = assign(work, entry->object, 0, INFINITY);
    WBM_APPEND(&work->update->arena, &work->doubtful, made);
}

wbm_reassignment wbm_reassignment_begin(wbm_update *update) {
    wbm_reassignment work = {update};
    wbm_table *known = &update->network->assignments.settings;
    const wbm_table *wanted = update->edit->junction_settings;
    wbm_table_visit_extra(known, wanted, take_out, &work);
    wbm_table_visit_extra(wanted, known, take_in, &work);
    wbm_table_free(known);
    *known = wbm_table_copy(wanted);
    return work;
}

/* The settings that win so far, of those that are offered to one junction. */
typedef struct contest {
    const wbm_planned_node *node;
    const wbm_settings_spec *spec;
    double distance;
} contest;

/* Distances count in whole millimetres, so that rounding does not part two that a script made equal. */
static void offer(contest *best, const wbm_settings_spec *spec, double metres) {
    const double distance = round(1000 * metres);
    if (best->spec && (distance == best->distance ? spec->order < best->spec->order : distance > best->distance))
        return;
    best->spec = spec;
    best->distance = distance;
}

static contest contest_for(const wbm_network *network, const wbm_planned_node *node) {
    contest best = {node};
    const wbm_table_run run = wbm_table_find(&network->assignments.by_junction, node->identity);
    for (size_t i = 0; i < run.count; i++) {
        const assignment *own = run.entries[i].object;
        offer(&best, own->spec, own->distance);
    }
    return best;
}

static bool offer_if_new(void *user, void *object) {
    contest *best = user;
    const assignment *own = object;
    if (!own->junction) offer(best, own->spec, wbm_distance_from(own->spec->desc.at, best->node->position));
    return true;
}

const wbm_settings_spec *wbm_likely_settings(const wbm_network *network, const wbm_planned_node *node) {
    contest best = contest_for(network, node);
    wbm_grid_visit(&network->assignments.grid, wbm_area_grown(node->located.area, LIKELY_REACH), offer_if_new, &best);
    return best.spec;
}

const wbm_settings_spec *wbm_assigned_settings(const wbm_network *network, const wbm_planned_node *node) {
    return node->is_junction ? contest_for(network, node).spec : NULL;
}

void wbm_reassignment_note(wbm_reassignment *work, const wbm_planned_node *junction, bool has_come) {
    wbm_arena *arena = &work->update->arena;
    const wbm_assignments *all = &work->update->network->assignments;
    if (has_come && all->settings.count) WBM_APPEND(arena, &work->arrivals, junction->position);
    const wbm_table_run run = wbm_table_find(&all->by_junction, junction->identity);
    for (size_t i = 0; !has_come && i < run.count; i++) WBM_APPEND(arena, &work->doubtful, run.entries[i].object);
}

typedef struct arrival {
    wbm_reassignment *work;
    wbm_vec3 position;
} arrival;

static bool doubt_if_nearer(void *user, void *object) {
    const arrival *junction = user;
    const assignment *own = object;
    if (wbm_distance_from(own->spec->desc.at, junction->position) <= own->distance)
        WBM_APPEND(&junction->work->update->arena, &junction->work->doubtful, own);
    return true;
}

static void doubt_near_arrivals(wbm_reassignment *work) {
    const wbm_assignments *all = &work->update->network->assignments;
    for (size_t i = 0; i < work->arrivals.count; i++) {
        arrival junction = {work, work->arrivals.items[i]};
        wbm_grid_visit(&all->grid, wbm_area_around(wbm_xz_of(junction.position), NEAR), doubt_if_nearer, &junction);
    }
    wbm_table_cursor cursor = {0};
    for (const wbm_table_entry *entry; work->arrivals.count && (entry = wbm_table_next(&all->far, &cursor));) {
        if (work->arrivals.count > MOST_COMPARED) {
            WBM_APPEND(&work->update->arena, &work->doubtful, entry->object);
            continue;
        }
        for (size_t i = 0; i < work->arrivals.count; i++)
            doubt_if_nearer(&(arrival){work, work->arrivals.items[i]}, entry->object);
    }
}

typedef struct nearest {
    wbm_position to;
    const wbm_planned_node *node;
    double distance;
} nearest;

static bool consider(void *user, void *object) {
    nearest *best = user;
    const wbm_planned_node *node = object;
    const wbm_vec3 at = node->position;
    const double distance = wbm_distance_from(best->to, at);
    if (best->node && distance == best->distance) {
        const wbm_vec3 other = best->node->position;
        if (at.x != other.x ? at.x > other.x : at.z != other.z ? at.z > other.z : at.y > other.y) return true;
    }
    if (distance <= best->distance) *best = (nearest){best->to, node, distance};
    return true;
}

static nearest junction_nearest(const wbm_network *network, wbm_position to) {
    nearest best = {to, NULL, INFINITY};
    for (int64_t reach = 16; network->junction_count; reach *= 4) {
        wbm_grid_visit(&network->junctions, wbm_area_around((wbm_xz){to.x, to.z}, (double)reach), consider, &best);
        if (best.distance <= (double)reach) break;
    }
    return best;
}

const wbm_planned_node *wbm_junction_of_settings(const wbm_network *network, const wbm_settings_spec *spec) {
    return junction_nearest(network, spec->desc.at).node;
}

static int compare_orders(const void *a, const void *b) {
    return WBM_COMPARE((*(const assignment *const *)a)->spec->order, (*(const assignment *const *)b)->spec->order);
}

void wbm_reassignment_finish(wbm_reassignment *work) {
    doubt_near_arrivals(work);
    wbm_sort((void *)work->doubtful.items, work->doubtful.count, sizeof(void *), compare_orders);
    for (size_t i = 0; i < work->doubtful.count; i++) {
        const assignment *old = work->doubtful.items[i];
        if (i > 0 && old == work->doubtful.items[i - 1]) continue;
        const nearest found = junction_nearest(work->update->network, old->spec->desc.at);
        const uint64_t junction = found.node ? found.node->identity : 0;
        if (junction == old->junction && found.distance == old->distance) continue;
        move(work, old, false);
        assign(work, old->spec, junction, found.distance);
    }
}
