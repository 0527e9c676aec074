/* Makes the sets of lanes, and finds where a lane leads. */
#include "network/lanes.h"

#include <string.h>

/* Metres: places along or across a road that are this near are one. */
#define SAME_PLACE 0.001
/* Metres: no two mouths of a road that face one way are nearer. */
#define SAME_MOUTH 0.1
/* Metres: lanes with no more between them are neighbours, which is too little for a kerb and a barrier. */
#define WIDEST_GAP 0.45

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
        const wbm_zone_lane *own = &across.items[bundle->count];
        const int forward = own->way > 0;
        *lane = (wbm_lane){.set = set, .bundle = bundle, .width = own->width, .across = own};
        for (int end = 0; end < 2; end++) {
            const double s = bundle->ends[end == forward];
            lane->ends[end] = (wbm_lane_end){set->road->laid->id, s, wbm_lane_offset(lane, s), own->way};
        }
        const double offset = lane->ends[1].offset;
        lane->end = wbm_xz_along(wbm_xz_of(ends[forward].position), wbm_xz_right(ends[forward].direction), offset);
        lane->length = wbm_max(bundle->ends[1] - bundle->ends[0] - turn * offset, SAME_PLACE);
        if (last[forward] && are_neighbours(last[forward]->across, own)) {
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
        across[i] = is_alike ? across[i - 1] : wbm_zone_lanes_of(&set->arena, morph, set->traffic);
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

/* False if no bundle of the road follows at once. */
static bool go_on_along(const wbm_lane_set *set, arrival *driver) {
    const wbm_course *course = set->road->laid->course;
    driver->lap = course->recipe->desc.closed ? course->path.length : INFINITY;
    const double ahead = wbm_course_wrap(course, driver->at.s + driver->at.way * SAME_PLACE);
    if (!set->bundles.count || fabs(ahead - driver->at.s) < SAME_PLACE / 2) return false;
    const wbm_bundle *bundle =
        &set->bundles.items[wbm_last_at_or_below(set->bundles.items, set->bundles.count, sizeof *bundle, ahead)];
    if (ahead < bundle->ends[0] || ahead > bundle->ends[1]) return false;
    visit_nearest(bundle->lanes, bundle->count, driver);
    return true;
}

/* The same place, as the other road of a joint has it. */
static wbm_lane_end across_joint(const wbm_meeting *joint, wbm_lane_end at) {
    const wbm_member *first = joint->members.items;
    const wbm_member *other = &first[first->road->id.id == at.road.id && first->has_arm[at.way < 0]];
    const int way = other->has_arm[1] ? 1 : -1;
    return (wbm_lane_end){other->road->id, wbm_range_end(other->range, way > 0), at.offset * way * at.way, way};
}

bool wbm_visit_next_lanes(const wbm_network *network, const wbm_lane *lane, wbm_lane_visitor *visit, void *user) {
    const wbm_traffic traffic = lane->set->traffic;
    arrival driver = {lane->ends[1], WBM_LANE_REACH * lane->width, .visit = visit, .user = user};
    if (lane->bundle) {
        const wbm_meeting *meeting = lane->bundle->meetings[driver.at.way > 0];
        if (go_on_along(lane->set, &driver) || !meeting) return true;
        if (meeting->kind != WBM_MEETING_JOINT) {
            const wbm_lane_set *turns = wbm_meeting_lanes(meeting, traffic);
            if (turns) visit_nearest(turns->lanes.items, turns->lanes.count, &driver);
            return turns != NULL;
        }
        driver.at = across_joint(meeting, driver.at);
    }
    const wbm_lane_set *set = wbm_road_lanes(wbm_table_get(&network->roads, driver.at.road.id), traffic);
    if (set) go_on_along(set, &driver);
    return set != NULL;
}
