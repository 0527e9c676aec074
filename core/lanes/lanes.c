/* Makes the sets of lanes, and finds where a lane leads.
 *
 * No successors are stored, so a set never points into another road's. They are found when asked for: the lanes that
 * start where this one ends, run its way, and lie nearest across the road. */
#include "lanes/lanes.h"

#include "network/rules/road_rules.h"

#include <string.h>

/* Metres: no two mouths of a road that face one way are nearer. */
#define SAME_MOUTH 0.1

static wbm_status fill_set(void *user, wbm_error *error) {
    (void)error;
    wbm_lane_set *set = user;
    set->traffic.kind = wbm_arena_text(&set->arena, set->traffic.kind);
    (set->road ? wbm_list_road_lanes : wbm_list_turns)(set, wbm_arena_scratch(&set->arena));
    return WBM_OK;
}

static void destroy_set(void *object) {
    wbm_lane_set *set = object;
    for (size_t i = 0; i < set->lanes.count; i++) wbm_drop(atomic_load(&set->lanes.items[i].line));
    wbm_drop(atomic_load(&set->other_kind));
    wbm_arena_free(&set->arena);
    wbm_free(set->arena.allocator, set);
}

/* A road or a node, and the lanes that are asked of it. */
typedef struct set_owner {
    const wbm_allocator *allocator;
    wbm_traffic traffic;
    const wbm_built_road *road;
    const wbm_road_node *node;
} set_owner;

static wbm_lane_set *make_set(const set_owner *owner) {
    const wbm_allocator *allocator = owner->allocator;
    wbm_lane_set *set = WBM_NEW(allocator, wbm_lane_set);
    if (!set) return NULL;
    *set = (wbm_lane_set){
        .arena.allocator = allocator, .traffic = owner->traffic, .road = owner->road, .node = owner->node};
    wbm_counted_init(&set->counted, destroy_set);
    if (wbm_arena_run(&set->arena, fill_set, set, NULL) == WBM_OK) return set;
    wbm_drop(set);
    return NULL;
}

static const wbm_lane_set *set_in(_Atomic(void *) *slot, const set_owner *owner) {
    for (;;) {
        wbm_lane_set *set = atomic_load_explicit(slot, memory_order_acquire);
        if (!set) {
            set = make_set(owner);
            if (!set) return NULL;
            set = wbm_publish(slot, set);
        }
        if (strcmp(set->traffic.kind, owner->traffic.kind) == 0) return set;
        slot = &set->other_kind;
    }
}

const wbm_lane_set *wbm_road_lanes(const wbm_built_road *road, wbm_traffic traffic) {
    if (!road) return NULL;
    return set_in(&((wbm_built_road *)road)->lanes, &(set_owner){road->arena.allocator, traffic, .road = road});
}

const wbm_lane_set *wbm_node_lanes(const wbm_road_node *node, wbm_traffic traffic) {
    return set_in(&((wbm_road_node *)node)->lanes, &(set_owner){node->arena.allocator, traffic, .node = node});
}

/* A driver who leaves one lane and looks for the next. */
typedef struct arrival {
    wbm_lane_end at;
    double reach; /* Aside. */
    double lap;   /* Of a closed road, else infinity. */
    wbm_lane_visitor *visit;
    void *user;
} arrival;

static inline double gap_to(const wbm_lane *lane, const arrival *driver) {
    const wbm_lane_end *start = lane->ends;
    if (start->way != driver->at.way || start->road.id != driver->at.road.id) return INFINITY;
    const double apart = fabs(start->s - driver->at.s);
    const bool starts_here =
        apart < SAME_MOUTH || fabs(apart - driver->lap) < SAME_MOUTH || fabs(apart - 2 * driver->lap) < SAME_MOUTH;
    return starts_here ? fabs(start->offset - driver->at.offset) : INFINITY;
}

static void visit_nearest(const wbm_lane *lanes, size_t count, const arrival *driver) {
    double least = driver->reach;
    for (size_t i = 0; i < count && least > 0; i++) least = wbm_min(least, gap_to(&lanes[i], driver));
    for (size_t i = 0; i < count; i++) {
        if (gap_to(&lanes[i], driver) < least + WBM_SAME_LANE_PLACE) driver->visit(driver->user, &lanes[i]);
    }
}

/* The lane section that follows a place at once, going one way, or NULL. */
static const wbm_lane_section *lane_section_after(const wbm_lane_set *set, double s, int way) {
    const double ahead = wbm_alignment_wrap(set->road->aligned->alignment, s + way * WBM_SAME_LANE_PLACE);
    if (!set->lane_sections.count || fabs(ahead - s) < WBM_SAME_LANE_PLACE / 2) return NULL;
    const wbm_lane_section *lane_section = &set->lane_sections.items[wbm_last_at_or_below(
        set->lane_sections.items, set->lane_sections.count, sizeof *lane_section, ahead)];
    return ahead < lane_section->ends[0] || ahead > lane_section->ends[1] ? NULL : lane_section;
}

/* False if no lane section of the road follows at once. */
static bool go_on_along(const wbm_lane_set *set, arrival *driver) {
    const wbm_alignment *alignment = set->road->aligned->alignment;
    driver->lap = alignment->spec->desc.closed ? alignment->path.length : INFINITY;
    const wbm_lane_section *lane_section = lane_section_after(set, driver->at.s, driver->at.way);
    if (lane_section) visit_nearest(lane_section->lanes, lane_section->count, driver);
    return lane_section != NULL;
}

static void go_on_from_landing(const wbm_lane *lane, wbm_lane_visitor *visit, void *user) {
    for (const wbm_lane *next = lane->set->lanes.items; next < lane->set->lanes.items + lane->set->lanes.count;
         next++) {
        if (wbm_footway_leads(lane, next)) visit(user, next);
    }
}

/* The same place, as the other road of a joint has it. */
static wbm_lane_end across_joint(const wbm_road_node *joint, wbm_lane_end at) {
    const wbm_member *first = joint->members.items;
    const wbm_member *other = &first[first->road->id.id == at.road.id && first->has_arm[at.way < 0]];
    const int way = other->has_arm[1] ? 1 : -1;
    return (wbm_lane_end){other->road->id, wbm_range_end(other->range, way > 0), at.offset * way * at.way, way};
}

static bool ends_at_closure(const wbm_lane *lane) {
    const wbm_aligned_road *road = lane->set->road->aligned;
    const wbm_lane_end *end = &lane->ends[1];
    return wbm_is_closed_between(road, lane->set->traffic.kind, end->s, end->s + end->way * WBM_SAME_LANE_PLACE);
}

bool wbm_visit_next_lanes(const wbm_network *network, const wbm_lane *lane, wbm_lane_visitor *visit, void *user) {
    const wbm_traffic traffic = lane->set->traffic;
    arrival driver = {lane->ends[1], WBM_LANE_REACH * lane->width, .visit = visit, .user = user};
    if (lane->landings[1]) {
        go_on_from_landing(lane, visit, user);
        return true;
    }
    if (lane->lane_section) {
        const wbm_road_node *node = lane->lane_section->nodes[driver.at.way > 0];
        if (go_on_along(lane->set, &driver) || !node || ends_at_closure(lane)) return true;
        if (node->kind != WBM_NODE_JOINT) {
            const wbm_lane_set *turns = wbm_node_lanes(node, traffic);
            if (turns) visit_nearest(turns->lanes.items, turns->lanes.count, &driver);
            return turns != NULL;
        }
        driver.at = across_joint(node, driver.at);
    }
    const wbm_lane_set *set = wbm_road_lanes(wbm_network_built_road(network, driver.at.road), traffic);
    if (set) go_on_along(set, &driver);
    return set != NULL;
}

/* A search for the lanes that lead into one. */
typedef struct look_back {
    const wbm_network *network;
    const wbm_lane *lane;
    wbm_lane_visitor *visit;
    void *user;
    bool is_found;
} look_back;

static void note_if_found(void *user, const wbm_lane *next) {
    look_back *search = user;
    search->is_found |= next == search->lane;
}

/* Each is asked where it leads, so that the two directions cannot disagree. */
static bool visit_those_that_lead(const wbm_lane *lanes, size_t count, look_back *search) {
    for (size_t i = 0; i < count; i++) {
        search->is_found = false;
        if (!wbm_visit_next_lanes(search->network, &lanes[i], note_if_found, search)) return false;
        if (search->is_found) search->visit(search->user, &lanes[i]);
    }
    return true;
}

bool wbm_visit_previous_lanes(const wbm_network *network, const wbm_lane *lane, wbm_lane_visitor *visit, void *user) {
    look_back search = {network, lane, visit, user};
    const wbm_lane_set *set = lane->set;
    if (lane->landings[0]) return visit_those_that_lead(set->lanes.items, set->lanes.count, &search);
    wbm_lane_end at = lane->ends[0];
    at.way = -at.way;
    const wbm_road_node *node = lane->lane_section ? lane->lane_section->nodes[at.way > 0] : NULL;
    if (node && !lane_section_after(set, at.s, at.way)) {
        if (node->kind != WBM_NODE_JOINT) {
            set = wbm_node_lanes(node, set->traffic);
            return set && visit_those_that_lead(set->lanes.items, set->lanes.count, &search);
        }
        at = across_joint(node, at);
    }
    set = wbm_road_lanes(wbm_network_built_road(network, at.road), set->traffic);
    const wbm_lane_section *before = set ? lane_section_after(set, at.s, at.way) : NULL;
    return set && (!before || visit_those_that_lead(before->lanes, before->count, &search));
}
