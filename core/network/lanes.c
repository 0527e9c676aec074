/* Makes the sets of lanes, and finds where a lane leads. */
#include "network/lanes.h"

#include <string.h>

/* Metres: places along or across a road that are this near are one. */
#define SAME_PLACE 0.001
/* Metres: no two mouths of a road that face one way are nearer. */
#define SAME_MOUTH 0.1
/* Metres: lanes with no more between them are neighbours, which is too little for a kerb and a barrier. */
#define WIDEST_GAP 0.45

static double distance_along(const wbm_course *course, double a, double b) {
    return fabs(wbm_on_lap_of(course, (wbm_range){a, a}, b) - a);
}

static int compare_bundles(const void *a, const void *b) {
    return WBM_COMPARE(((const wbm_bundle *)a)->ends[0], ((const wbm_bundle *)b)->ends[0]);
}

static void add_leg_bundles(wbm_lane_set *set, const wbm_leg *leg) {
    const wbm_span *span = leg->paved->span;
    for (size_t i = 0; i < span->zones.count; i++) {
        const wbm_zone *zone = &span->zones.items[i].zone;
        WBM_APPEND(&set->arena, &set->bundles,
                   (wbm_bundle){{zone->from, zone->to}, span, zone, {leg->meetings[0], leg->meetings[1]}});
    }
}

/* On a closed road the range may lie on any lap, and over the seam. */
static void add_plain_bundles(wbm_lane_set *set, const wbm_meeting *meeting, wbm_range range) {
    const wbm_course *course = set->road->laid->course;
    const wbm_zone *last = &course->zones.items[course->zones.count - 1];
    double s = wbm_course_wrap(course, range.from), left = range.to - range.from;
    for (const wbm_zone *zone = wbm_zone_at(&course->zones, s); left > SAME_PLACE; s = zone->from) {
        const double to = wbm_min(zone->to, s + left);
        if (to > s + SAME_PLACE)
            WBM_APPEND(&set->arena, &set->bundles, (wbm_bundle){{s, to}, NULL, zone, {meeting, meeting}});
        left -= to - s;
        zone = zone == last ? course->zones.items : zone + 1;
    }
}

/* What the branches leave of a member. */
static void add_berth_bundles(wbm_lane_set *set, wbm_arena *scratch, const wbm_berth *berth) {
    if (!berth->meeting->paving.patch) return;
    wbm_branches branches = {0};
    wbm_add_branches(scratch, &branches, berth->meeting, berth->member);
    wbm_range rest = berth->member->range;
    if (wbm_is_ring(berth->member) && branches.count)
        rest = (wbm_range){branches.items->range.from, branches.items->range.from + wbm_laid_length(set->road->laid)};
    for (size_t i = 0; i < branches.count; i++) {
        add_plain_bundles(set, berth->meeting, (wbm_range){rest.from, branches.items[i].range.from});
        rest.from = branches.items[i].range.to;
    }
    add_plain_bundles(set, berth->meeting, rest);
}

static void list_bundles(wbm_lane_set *set, wbm_arena *scratch) {
    for (size_t i = 0; i < set->road->legs.count; i++) add_leg_bundles(set, &set->road->legs.items[i]);
    for (size_t i = 0; i < set->road->berths.count; i++) add_berth_bundles(set, scratch, &set->road->berths.items[i]);
    wbm_sort(set->bundles.items, set->bundles.count, sizeof(wbm_bundle), compare_bundles);
}

static bool are_neighbours(const wbm_zone_lane *left, const wbm_zone_lane *right) {
    const double widest = wbm_max(right->offsets[0] - left->offsets[0], right->offsets[1] - left->offsets[1]);
    return left->way == right->way && widest <= (left->width + right->width) / 2 + WIDEST_GAP;
}

static void fill_bundle(wbm_lane_set *set, wbm_bundle *bundle, wbm_zone_lanes across) {
    const wbm_path *path = &set->road->laid->course->path;
    const double turn = wbm_path_heading(path, bundle->ends[1]) - wbm_path_heading(path, bundle->ends[0]);
    const wbm_path_point ends[2] = {wbm_path_at(path, bundle->ends[0]), wbm_path_at(path, bundle->ends[1])};
    wbm_lane *lanes = set->lanes.items + set->lanes.count, *last[2] = {0};
    bundle->lanes = lanes;
    for (; bundle->count < across.count; bundle->count++, set->lanes.count++) {
        wbm_lane *lane = &lanes[bundle->count];
        *lane = (wbm_lane){set, .across = across.items[bundle->count], .bundle = bundle};
        const int forward = lane->across.way > 0;
        lane->road = set->road->laid->id;
        lane->start = bundle->ends[!forward];
        const double offset = wbm_lane_offset(lane, bundle->ends[forward]);
        lane->end = wbm_xz_along(wbm_xz_of(ends[forward].position), wbm_xz_right(ends[forward].direction), offset);
        lane->length = wbm_max(bundle->ends[1] - bundle->ends[0] - turn * offset, SAME_PLACE);
        if (last[forward] && are_neighbours(&last[forward]->across, &lane->across)) {
            last[forward]->beside[forward] = lane;
            lane->beside[!forward] = last[forward];
        }
        last[forward] = lane;
    }
}

static void list_road_lanes(wbm_lane_set *set, wbm_arena *scratch) {
    list_bundles(set, scratch);
    wbm_zone_lanes *across = WBM_ARENA_NEW(scratch, wbm_zone_lanes, set->bundles.count);
    size_t count = 1;
    for (size_t i = 0; i < set->bundles.count; i++) {
        const wbm_morph *morph = set->bundles.items[i].zone->morph;
        const bool is_alike = i > 0 && morph == set->bundles.items[i - 1].zone->morph;
        across[i] = is_alike ? across[i - 1] : wbm_zone_lanes_of(scratch, morph, set->traffic);
        count += across[i].count;
    }
    WBM_ARENA_RESERVE(&set->arena, &set->lanes, count);
    for (size_t i = 0; i < set->bundles.count; i++) fill_bundle(set, &set->bundles.items[i], across[i]);
}

typedef struct making {
    wbm_lane_set *set;
    wbm_arena scratch;
} making;

static wbm_status fill_set(void *user, wbm_error *error) {
    (void)error;
    making *work = user;
    wbm_lane_set *set = work->set;
    work->scratch.escape = set->arena.escape;
    set->traffic.kind = wbm_arena_text(&set->arena, set->traffic.kind);
    (set->road ? list_road_lanes : wbm_list_turns)(set, &work->scratch);
    return WBM_OK;
}

static void destroy_set(void *object) {
    wbm_lane_set *set = object;
    for (size_t i = 0; i < set->lanes.count; i++) wbm_drop(atomic_load(&set->lanes.items[i].line));
    wbm_drop(atomic_load(&set->other_kind));
    wbm_arena_free(&set->arena);
    wbm_free(set->arena.allocator, set);
}

/* A road or a meeting, and the lanes that are asked of it. */
typedef struct keeper {
    const wbm_allocator *allocator;
    wbm_traffic traffic;
    const wbm_built_road *road;
    const wbm_meeting *meeting;
} keeper;

static wbm_lane_set *make_set(const keeper *owner) {
    const wbm_allocator *allocator = owner->allocator;
    making work = {WBM_NEW(allocator, wbm_lane_set), {.allocator = allocator}};
    if (!work.set) return NULL;
    *work.set = (wbm_lane_set){
        .arena.allocator = allocator, .traffic = owner->traffic, .road = owner->road, .meeting = owner->meeting};
    wbm_counted_init(&work.set->counted, destroy_set);
    const wbm_status status = wbm_arena_run(&work.set->arena, fill_set, &work, NULL);
    wbm_arena_free(&work.scratch);
    if (status == WBM_OK) return work.set;
    wbm_drop(work.set);
    return NULL;
}

static const wbm_lane_set *set_in(_Atomic(void *) *slot, const keeper *owner) {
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
    return set_in(&((wbm_built_road *)road)->lanes, &(keeper){road->arena.allocator, traffic, .road = road});
}

const wbm_lane_set *wbm_meeting_lanes(const wbm_meeting *meeting, wbm_traffic traffic) {
    return set_in(&((wbm_meeting *)meeting)->lanes, &(keeper){meeting->arena.allocator, traffic, .meeting = meeting});
}

/* A driver who leaves one lane and looks for the next. */
typedef struct arrival {
    const wbm_laid_road *road;
    double s, offset;
    int way;
    const wbm_lane *from;
    wbm_lane_visitor *visit;
    void *user;
} arrival;

static inline double gap_to(const wbm_lane *lane, const arrival *driver) {
    if (lane->across.way != driver->way || lane->road.id != driver->road->id.id) return INFINITY;
    if (lane->bundle) return fabs(wbm_lane_offset(lane, lane->start) - driver->offset);
    const bool starts_here =
        lane->start == driver->s || distance_along(driver->road->course, lane->start, driver->s) < SAME_MOUTH;
    return starts_here ? fabs(lane->across.offsets[0] - driver->offset) : INFINITY;
}

static void visit_nearest(const wbm_lane *lanes, size_t count, const arrival *driver) {
    double least = WBM_LANE_REACH * driver->from->across.width;
    for (size_t i = 0; i < count && least > 0; i++) least = wbm_min(least, gap_to(&lanes[i], driver));
    for (size_t i = 0; i < count; i++) {
        if (gap_to(&lanes[i], driver) < least + SAME_PLACE) driver->visit(driver->user, &lanes[i]);
    }
}

/* False if no bundle follows at once. */
static bool go_on_along(const wbm_lane_set *set, const arrival *driver) {
    const double ahead = wbm_course_wrap(driver->road->course, driver->s + driver->way * SAME_PLACE);
    if (!set->bundles.count || fabs(ahead - driver->s) < SAME_PLACE / 2) return false;
    const wbm_bundle *bundle =
        &set->bundles.items[wbm_last_at_or_below(set->bundles.items, set->bundles.count, sizeof *bundle, ahead)];
    if (ahead < bundle->ends[0] || ahead > bundle->ends[1]) return false;
    visit_nearest(bundle->lanes, bundle->count, driver);
    return true;
}

/* Puts a driver at a member's mouth. False when out of memory. */
static bool leave_by(const wbm_network *network, const wbm_member *member, int way, double offset, arrival *driver) {
    driver->road = member->road;
    driver->s = way > 0 ? member->range.to : member->range.from;
    driver->way = way;
    driver->offset = offset;
    const wbm_lane_set *set =
        wbm_road_lanes(wbm_table_get(&network->roads, member->road->id.id), driver->from->set->traffic);
    if (set) go_on_along(set, driver);
    return set != NULL;
}

static bool cross_joint(const wbm_network *network, const wbm_meeting *joint, arrival *driver) {
    const wbm_member *first = joint->members.items;
    const bool is_own = first->road->id.id == driver->road->id.id && first->has_arm[driver->way < 0];
    const int way = first[is_own].has_arm[1] ? 1 : -1;
    return leave_by(network, &first[is_own], way, driver->offset * way * driver->way, driver);
}

bool wbm_visit_next_lanes(const wbm_network *network, const wbm_lane *lane, wbm_lane_visitor *visit, void *user) {
    arrival driver = {.way = lane->across.way, .from = lane, .visit = visit, .user = user};
    if (!lane->bundle) {
        const wbm_stride *last = &lane->passage.strides[lane->passage.count - 1];
        return leave_by(network, last->member, last->way, lane->across.offsets[1], &driver);
    }
    driver.road = lane->set->road->laid;
    driver.s = wbm_lane_s(lane, 1);
    driver.offset = wbm_lane_offset(lane, driver.s);
    const wbm_meeting *meeting = lane->bundle->meetings[driver.way > 0];
    if (go_on_along(lane->set, &driver) || !meeting) return true;
    if (meeting->kind == WBM_MEETING_JOINT) return cross_joint(network, meeting, &driver);
    const wbm_lane_set *turns = wbm_meeting_lanes(meeting, lane->set->traffic);
    if (turns) visit_nearest(turns->lanes.items, turns->lanes.count, &driver);
    return turns != NULL;
}
