/* Makes the sets of lanes, and finds where a lane leads. */
#include "network/lanes.h"

#include <string.h>

/* Metres: places along or across a road that are this near are one. */
#define SAME_PLACE 0.001
/* Metres: lanes with no more between them are neighbours, which is too little for a kerb and a barrier. */
#define WIDEST_GAP 0.45

static double distance_along(const wbm_course *course, double a, double b) {
    return fabs(wbm_on_lap_of(course, (wbm_range){a, a}, b) - a);
}

static const wbm_member *member_at(const wbm_meeting *meeting, const wbm_laid_road *road, double s, int leg_end) {
    const wbm_member *nearest = NULL;
    double least = INFINITY;
    for (size_t i = 0; i < meeting->members.count; i++) {
        const wbm_member *member = &meeting->members.items[i];
        if (member->road->id.id != road->id.id || !member->has_arm[!leg_end]) continue;
        const double apart = distance_along(road->course, s, leg_end ? member->range.from : member->range.to);
        if (apart < least) nearest = member;
        least = wbm_min(least, apart);
    }
    return nearest;
}

static int compare_bundles(const void *a, const void *b) {
    return WBM_COMPARE(((const wbm_bundle *)a)->ends[0], ((const wbm_bundle *)b)->ends[0]);
}

static void list_bundles(wbm_lane_set *set) {
    for (size_t i = 0; i < set->road->legs.count; i++) {
        const wbm_leg *leg = &set->road->legs.items[i];
        const wbm_span *span = leg->paved->span;
        for (size_t k = 0; k < span->zones.count; k++) {
            const wbm_zone *zone = &span->zones.items[k].zone;
            wbm_bundle bundle = {{zone->from, zone->to}, span, zone};
            for (int end = 0; end < 2; end++) {
                if (k != (end ? span->zones.count - 1 : 0) || !leg->meetings[end]) continue;
                bundle.meetings[end] = leg->meetings[end];
                bundle.members[end] = member_at(leg->meetings[end], set->road->laid, bundle.ends[end], end);
            }
            WBM_APPEND(&set->arena, &set->bundles, bundle);
        }
    }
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
    list_bundles(set);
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

static wbm_lane_set *make_set(const wbm_built_road *road, const wbm_meeting *meeting, wbm_traffic traffic) {
    const wbm_allocator *allocator = road ? road->arena.allocator : meeting->arena.allocator;
    making work = {WBM_NEW(allocator, wbm_lane_set), {.allocator = allocator}};
    if (!work.set) return NULL;
    *work.set = (wbm_lane_set){.arena.allocator = allocator, .traffic = traffic, .road = road, .meeting = meeting};
    wbm_counted_init(&work.set->counted, destroy_set);
    const wbm_status status = wbm_arena_run(&work.set->arena, fill_set, &work, NULL);
    wbm_arena_free(&work.scratch);
    if (status == WBM_OK) return work.set;
    wbm_drop(work.set);
    return NULL;
}

static const wbm_lane_set *set_in(_Atomic(void *) *slot, const wbm_built_road *road, const wbm_meeting *meeting,
                                  wbm_traffic traffic) {
    for (;;) {
        wbm_lane_set *set = atomic_load_explicit(slot, memory_order_acquire);
        if (!set) {
            set = make_set(road, meeting, traffic);
            if (!set) return NULL;
            set = wbm_publish(slot, set);
        }
        if (strcmp(set->traffic.kind, traffic.kind) == 0) return set;
        slot = &set->other_kind;
    }
}

const wbm_lane_set *wbm_road_lanes(const wbm_built_road *road, wbm_traffic traffic) {
    return set_in(&((wbm_built_road *)road)->lanes, road, NULL, traffic);
}

const wbm_lane_set *wbm_meeting_lanes(const wbm_meeting *meeting, wbm_traffic traffic) {
    return set_in(&((wbm_meeting *)meeting)->lanes, NULL, meeting, traffic);
}

/* A driver who leaves one lane and looks for the next. */
typedef struct arrival {
    wbm_traffic traffic;
    double offset;
    int way;
    wbm_lane_visitor *visit;
    void *user;
} arrival;

static double gap_to(const wbm_lane *lane, const wbm_member *member, const arrival *driver) {
    if (lane->across.way != driver->way || (member && lane->passage.strides->member != member)) return INFINITY;
    return fabs((member ? lane->across.offsets[0] : wbm_lane_offset(lane, wbm_lane_s(lane, 0))) - driver->offset);
}

/* Visits those that start nearest: of a bundle's lanes, or of the turns from a member's mouth. */
static void visit_nearest(const wbm_lane *lanes, size_t count, const wbm_member *member, const arrival *driver) {
    double least = INFINITY;
    for (size_t i = 0; i < count; i++) least = wbm_min(least, gap_to(&lanes[i], member, driver));
    for (size_t i = 0; i < count; i++) {
        if (gap_to(&lanes[i], member, driver) < least + SAME_PLACE) driver->visit(driver->user, &lanes[i]);
    }
}

static void go_on_along(const wbm_lane_set *set, double s, const arrival *driver) {
    const double ahead = wbm_course_wrap(set->road->laid->course, s + driver->way * SAME_PLACE);
    if (!set->bundles.count || ahead == s) return;
    const wbm_bundle *bundle =
        &set->bundles.items[wbm_last_at_or_below(set->bundles.items, set->bundles.count, sizeof *bundle, ahead)];
    if (ahead >= bundle->ends[0] && ahead <= bundle->ends[1]) visit_nearest(bundle->lanes, bundle->count, NULL, driver);
}

static bool leave_by(const wbm_network *network, const wbm_member *member, const arrival *driver) {
    const wbm_lane_set *set = wbm_road_lanes(wbm_table_get(&network->roads, member->road->id.id), driver->traffic);
    if (set) go_on_along(set, driver->way > 0 ? member->range.to : member->range.from, driver);
    return set != NULL;
}

static bool cross_joint(const wbm_network *network, const wbm_meeting *joint, const wbm_member *own, arrival driver) {
    const wbm_member *other = &joint->members.items[own == joint->members.items];
    const int way = other->has_arm[1] ? 1 : -1;
    driver.offset *= way * driver.way;
    driver.way = way;
    return leave_by(network, other, &driver);
}

bool wbm_visit_next_lanes(const wbm_network *network, const wbm_lane *lane, wbm_lane_visitor *visit, void *user) {
    const wbm_traffic traffic = lane->set->traffic;
    if (!lane->bundle) {
        const wbm_stride *last = &lane->passage.strides[lane->passage.count - 1];
        return leave_by(network, last->member, &(arrival){traffic, lane->across.offsets[1], last->way, visit, user});
    }
    const double s = wbm_lane_s(lane, 1);
    const arrival driver = {traffic, wbm_lane_offset(lane, s), lane->across.way, visit, user};
    const wbm_meeting *meeting = lane->bundle->meetings[driver.way > 0];
    const wbm_member *member = lane->bundle->members[driver.way > 0];
    if (!member) {
        go_on_along(lane->set, s, &driver);
        return true;
    }
    if (meeting->kind == WBM_MEETING_JOINT) return cross_joint(network, meeting, member, driver);
    const wbm_lane_set *turns = wbm_meeting_lanes(meeting, traffic);
    if (turns) visit_nearest(turns->lanes.items, turns->lanes.count, member, &driver);
    return turns != NULL;
}
