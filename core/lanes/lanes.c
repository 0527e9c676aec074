/* Makes the sets of lanes, and finds where a lane leads.
 *
 * A road's lanes are made in lane sections, as OpenDRIVE has them: lengths within which no lane starts or ends. No
 * successors are stored, so a set never points into another road's. They are found when asked for: the lanes that
 * start where this one ends, run its way, and lie nearest across the road. */
#include "lanes/lanes.h"

#include "base/assert.h"

#include <string.h>

/* Metres: places along or across a road that are this near are one. */
#define SAME_PLACE 0.001
/* Metres: no two mouths of a road that face one way are nearer. */
#define SAME_MOUTH 0.1
/* Metres: lanes with no more between them are neighbours, which is too little for a kerb and a barrier. */
#define WIDEST_GAP 0.45

static int compare_lane_sections(const void *a, const void *b) {
    return WBM_COMPARE(((const wbm_lane_section *)a)->ends[0], ((const wbm_lane_section *)b)->ends[0]);
}

static void add_link_lane_sections(wbm_lane_set *set, const wbm_road_link *link) {
    const wbm_corridor *corridor = link->mesh->corridor;
    for (size_t i = 0; i < corridor->zones.count; i++) {
        const wbm_zone *zone = &corridor->zones.items[i].zone;
        WBM_APPEND(&set->arena, &set->lane_sections,
                   (wbm_lane_section){{zone->from, zone->to}, corridor, zone, {link->nodes[0], link->nodes[1]}});
    }
}

/* On a closed road the range may lie on any lap, and over the seam. */
static void add_plain_lane_sections(wbm_lane_set *set, const wbm_road_node *node, wbm_range range) {
    const wbm_alignment *alignment = set->road->aligned->alignment;
    const wbm_zone *last = &alignment->zones.items[alignment->zones.count - 1];
    double s = wbm_alignment_wrap(alignment, range.from), left = range.to - range.from;
    for (const wbm_zone *zone = wbm_zone_at(&alignment->zones, s); left > SAME_PLACE; s = zone->from) {
        const double to = wbm_min(zone->to, s + left);
        if (to > s + SAME_PLACE)
            WBM_APPEND(&set->arena, &set->lane_sections, (wbm_lane_section){{s, to}, NULL, zone, {node, node}});
        left -= to - s;
        zone = zone == last ? alignment->zones.items : zone + 1;
    }
}

/* What the branches leave of a member. */
static void add_incidence_lane_sections(wbm_lane_set *set, wbm_arena *scratch, const wbm_incidence *incidence) {
    if (!incidence->node->binding.patch) return;
    wbm_branches branches = {0};
    wbm_add_branches(scratch, &branches, incidence->node, incidence->member);
    wbm_range rest = incidence->member->range;
    if (wbm_is_ring(incidence->member) && branches.count)
        rest = (wbm_range){branches.items->range.from,
                           branches.items->range.from + wbm_aligned_length(set->road->aligned)};
    for (size_t i = 0; i < branches.count; i++) {
        add_plain_lane_sections(set, incidence->node, (wbm_range){rest.from, branches.items[i].range.from});
        rest.from = branches.items[i].range.to;
    }
    add_plain_lane_sections(set, incidence->node, rest);
}

static void list_lane_sections(wbm_lane_set *set, wbm_arena *scratch) {
    for (size_t i = 0; i < set->road->links.count; i++) add_link_lane_sections(set, &set->road->links.items[i]);
    for (size_t i = 0; i < set->road->incidences.count; i++)
        add_incidence_lane_sections(set, scratch, &set->road->incidences.items[i]);
    wbm_sort(set->lane_sections.items, set->lane_sections.count, sizeof(wbm_lane_section), compare_lane_sections);
}

static bool are_neighbours(const wbm_zone_lane *left, const wbm_zone_lane *right) {
    const double widest = wbm_max(right->offsets[0] - left->offsets[0], right->offsets[1] - left->offsets[1]);
    return left->way == right->way && widest <= (left->width + right->width) / 2 + WIDEST_GAP;
}

static void fill_lane_section(wbm_lane_set *set, wbm_lane_section *lane_section, wbm_zone_lanes across) {
    const wbm_path *path = &set->road->aligned->alignment->path;
    const double turn = wbm_path_heading(path, lane_section->ends[1]) - wbm_path_heading(path, lane_section->ends[0]);
    const wbm_path_point ends[2] = {wbm_path_at(path, lane_section->ends[0]), wbm_path_at(path, lane_section->ends[1])};
    wbm_lane *lanes = set->lanes.items + set->lanes.count, *last[2] = {0};
    WBM_ASSERT(set->lanes.count + across.count <= set->lanes.capacity);
    lane_section->lanes = lanes;
    for (; lane_section->count < across.count; lane_section->count++, set->lanes.count++) {
        wbm_lane *lane = &lanes[lane_section->count];
        const wbm_zone_lane *own = &across.items[lane_section->count];
        const int forward = own->way > 0;
        *lane = (wbm_lane){.set = set, .lane_section = lane_section, .width = own->width, .across = own};
        for (int end = 0; end < 2; end++) {
            const double s = lane_section->ends[end == forward];
            lane->ends[end] = (wbm_lane_end){set->road->aligned->id, s, wbm_lane_offset(lane, s), own->way};
        }
        const double offset = lane->ends[1].offset;
        lane->end = wbm_xz_along(wbm_xz_of(ends[forward].position), wbm_xz_right(ends[forward].direction), offset);
        /* A curve at a steady offset is shorter than the centreline by that offset times the angle turned. */
        lane->length = wbm_max(lane_section->ends[1] - lane_section->ends[0] - turn * offset, SAME_PLACE);
        if (last[forward] && are_neighbours(last[forward]->across, own)) {
            last[forward]->beside[forward] = lane;
            lane->beside[!forward] = last[forward];
        }
        last[forward] = lane;
    }
}

static void list_road_lanes(wbm_lane_set *set, wbm_arena *scratch) {
    list_lane_sections(set, scratch);
    wbm_zone_lanes *across = WBM_ARENA_NEW(scratch, wbm_zone_lanes, set->lane_sections.count);
    size_t count = 1;
    for (size_t i = 0; i < set->lane_sections.count; i++) {
        const wbm_morph *morph = set->lane_sections.items[i].zone->morph;
        const bool is_alike = i > 0 && morph == set->lane_sections.items[i - 1].zone->morph;
        across[i] = is_alike ? across[i - 1] : wbm_zone_lanes_of(&set->arena, morph, set->traffic);
        count += across[i].count;
    }
    WBM_ARENA_RESERVE(&set->arena, &set->lanes, count);
    for (size_t i = 0; i < set->lane_sections.count; i++)
        fill_lane_section(set, &set->lane_sections.items[i], across[i]);
}

static wbm_status fill_set(void *user, wbm_error *error) {
    (void)error;
    wbm_lane_set *set = user;
    set->traffic.kind = wbm_arena_text(&set->arena, set->traffic.kind);
    (set->road ? list_road_lanes : wbm_list_turns)(set, wbm_arena_scratch(&set->arena));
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
        if (gap_to(&lanes[i], driver) < least + SAME_PLACE) driver->visit(driver->user, &lanes[i]);
    }
}

/* False if no lane section of the road follows at once. */
static bool go_on_along(const wbm_lane_set *set, arrival *driver) {
    const wbm_alignment *alignment = set->road->aligned->alignment;
    driver->lap = alignment->spec->desc.closed ? alignment->path.length : INFINITY;
    const double ahead = wbm_alignment_wrap(alignment, driver->at.s + driver->at.way * SAME_PLACE);
    if (!set->lane_sections.count || fabs(ahead - driver->at.s) < SAME_PLACE / 2) return false;
    const wbm_lane_section *lane_section = &set->lane_sections.items[wbm_last_at_or_below(
        set->lane_sections.items, set->lane_sections.count, sizeof *lane_section, ahead)];
    if (ahead < lane_section->ends[0] || ahead > lane_section->ends[1]) return false;
    visit_nearest(lane_section->lanes, lane_section->count, driver);
    return true;
}

/* The same place, as the other road of a joint has it. */
static wbm_lane_end across_joint(const wbm_road_node *joint, wbm_lane_end at) {
    const wbm_member *first = joint->members.items;
    const wbm_member *other = &first[first->road->id.id == at.road.id && first->has_arm[at.way < 0]];
    const int way = other->has_arm[1] ? 1 : -1;
    return (wbm_lane_end){other->road->id, wbm_range_end(other->range, way > 0), at.offset * way * at.way, way};
}

bool wbm_visit_next_lanes(const wbm_network *network, const wbm_lane *lane, wbm_lane_visitor *visit, void *user) {
    const wbm_traffic traffic = lane->set->traffic;
    arrival driver = {lane->ends[1], WBM_LANE_REACH * lane->width, .visit = visit, .user = user};
    if (lane->lane_section) {
        const wbm_road_node *node = lane->lane_section->nodes[driver.at.way > 0];
        if (go_on_along(lane->set, &driver) || !node) return true;
        if (node->kind != WBM_NODE_JOINT) {
            const wbm_lane_set *turns = wbm_node_lanes(node, traffic);
            if (turns) visit_nearest(turns->lanes.items, turns->lanes.count, &driver);
            return turns != NULL;
        }
        driver.at = across_joint(node, driver.at);
    }
    const wbm_lane_set *set = wbm_road_lanes(wbm_table_get(&network->roads, driver.at.road.id), traffic);
    if (set) go_on_along(set, &driver);
    return set != NULL;
}
