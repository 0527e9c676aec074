/* Finds the best route along lanes, by A*.
 *
 * A state is the end of a road's lane, with the turn restrictions that are pending there. An edge is one lane section
 * with any changes of lane on it, after any turn that leads into it. Costs are metres, with penalties for changing
 * lanes, so the straight distance to the goal serves as the estimate of what is left. By time, a metre at any speed
 * counts for as many as take that long at the usual speed. The stages that win are then drawn and joined into one line.
 */
#include "base/assert.h"
#include "base/error.h"
#include "base/hash.h"
#include "base/priority_queue.h"
#include "lanes/lane_lines.h"
#include "lanes/rules/restrictions.h"
#include "lanes/trip_ends.h"

#include <stdlib.h>

/* Metres that a route would rather drive than change one lane, turn from or into a wrong one, or change lanes in less
 * than the last figure times the distance across. */
#define CHANGE_COST 2.0
#define WRONG_LANE_COST 25.0
#define SWERVE_COST 60.0
#define EASY_CHANGE 4.0
/* Metres that it would rather drive than start or end one metre further from where it was asked to. */
#define ASIDE_COST 3.0
/* Metres a second: where a road has no limit, and the most that feet and bicycles make. */
#define USUAL_SPEED (50 / 3.6)
#define WALKING_SPEED 1.4
#define CYCLING_SPEED 5.0
/* Seconds that are lost in turning off. */
#define TURNING_DELAY 2.0
/* Metres to either side over which a kink between two lanes is rounded. A walker turns almost on the spot. */
#define ROUNDING 3.0
#define FOOTWAY_ROUNDING 0.5

/* Seconds that are lost on average, by a turn's control. */
static const double delays[] = {[WBM_CONTROL_GIVE_WAY] = 2, [WBM_CONTROL_STOP] = 5, [WBM_CONTROL_SIGNALS] = 12};

/* The drive along one turn, or along one lane section with any changes of lane. */
typedef struct stage {
    const struct stage *before;
    wbm_lane_place from, to; /* On a turn, `to.at` may be infinity for its end. */
    double cost;             /* Up to `to`. */
    bool arrives;
    const wbm_pending *pending;
} stage;

typedef struct route_search {
    const wbm_lane_world *world;
    const wbm_route_desc *desc;
    wbm_arena arena;
    wbm_lane_places goals;
    wbm_trip_ends pinned; /* Empty unless the search is between those. */
    wbm_xz target;
    double usual_speed, top_speed;   /* Of its kind. */
    double least_pace;               /* The least that any metre costs. */
    WBM_ARRAY(uint64_t) avoided[2];  /* The sorted ids of roads, and of lanes. */
    WBM_ARRAY(const stage *) stages; /* Those that have been queued. */
    wbm_queue queue;
    const stage **best; /* A hash table, by lane, of the cheapest stage that reaches its end. */
    size_t capacity, count;
    wbm_route *route;
    const char *reason;
} route_search;

typedef struct expansion {
    route_search *work;
    const stage *before;
} expansion;

static int compare_ids(const void *a, const void *b) { return WBM_COMPARE(*(const uint64_t *)a, *(const uint64_t *)b); }

static bool is_listed(const route_search *work, int list, uint64_t id) {
    return work->avoided[list].count &&
           bsearch(&id, work->avoided[list].items, work->avoided[list].count, sizeof id, compare_ids);
}

static bool is_avoided(const route_search *work, const wbm_lane *lane) {
    if (!work->avoided[0].count && !work->avoided[1].count) return false;
    bool found = is_listed(work, 1, lane->id) || (lane->lane_section && is_listed(work, 0, lane->ends->road.id));
    /* A road that is avoided may still be crossed. */
    for (size_t i = 0; !lane->lane_section && !lane->footway && i < lane->movement.count; i++)
        found |= is_listed(work, 0, lane->movement.parts[i].member->road->id.id);
    return found;
}

/* What a metre of a lane costs. */
static double pace_of(const route_search *work, const wbm_lane *lane) {
    if (work->desc->by != WBM_BY_TIME) return 1;
    return work->usual_speed / wbm_min(wbm_nonzero_or(lane->speed_limit, work->usual_speed), work->top_speed);
}

static double delay_of(const route_search *work, const wbm_lane *turn) {
    if (work->desc->by != WBM_BY_TIME) return 0;
    return work->usual_speed *
           (delays[turn->control] + (turn->turn != WBM_TURN_STRAIGHT && !turn->footway) * TURNING_DELAY);
}

static const stage **slot_of(const route_search *work, const stage *own) {
    WBM_ASSERT(work->count < work->capacity);
    size_t i = (size_t)wbm_mix((uintptr_t)own->to.lane);
    while (work->best[i &= work->capacity - 1] &&
           (work->best[i]->to.lane != own->to.lane || !wbm_is_same_pending(work->best[i]->pending, own->pending)))
        i++;
    return &work->best[i];
}

static void grow_table(route_search *work) {
    const stage **old = work->best;
    const size_t capacity = work->capacity;
    work->capacity = capacity ? 4 * capacity : 256;
    work->best = WBM_ARENA_NEW(&work->arena, const stage *, work->capacity);
    for (size_t i = 0; i < capacity; i++) {
        if (old[i]) *slot_of(work, old[i]) = old[i];
    }
}

static const stage *keep(route_search *work, const stage *made) {
    return wbm_arena_copy(&work->arena, made, 1, sizeof *made);
}

static void offer(route_search *work, stage made) {
    if (2 * work->count >= work->capacity) grow_table(work);
    const stage **slot = made.arrives ? NULL : slot_of(work, &made);
    if (slot && *slot && (*slot)->cost <= made.cost) return;
    /* A turn's stage is kept only once it has led somewhere. */
    if (made.before && !made.before->from.lane->lane_section) made.before = keep(work, made.before);
    const stage *kept = keep(work, &made);
    if (slot) {
        work->count += !*slot;
        *slot = kept;
    }
    const double left = made.arrives ? 0 : work->least_pace * wbm_xz_distance(made.to.lane->end, work->target);
    wbm_queue_push(&work->arena, &work->queue, (wbm_queued){made.cost + left, work->stages.count});
    WBM_APPEND(&work->arena, &work->stages, kept);
}

static void drive_lane_section(route_search *work, stage made, int changes) {
    const wbm_lane *lane = made.to.lane;
    const double ahead = (made.to.at - made.from.at) * lane->ends->way;
    if (changes) {
        const double across = fabs(wbm_lane_offset(lane, made.to.at) - wbm_lane_offset(made.from.lane, made.from.at));
        if (ahead <= across) return;
        made.cost += CHANGE_COST * changes + (ahead < EASY_CHANGE * across ? SWERVE_COST : 0);
    }
    made.cost +=
        pace_of(work, lane) * lane->length * ahead / (lane->lane_section->ends[1] - lane->lane_section->ends[0]);
    made.pending = made.before ? made.before->pending : NULL;
    if (ahead >= 0 && wbm_drive_restricted(&work->arena, &made.pending, lane->set->road->aligned,
                                           lane->set->traffic.kind, made.from.at, made.to.at))
        offer(work, made);
}

static void drive_road(route_search *work, const stage *before, wbm_lane_place from, const wbm_lane *lane,
                       int changes) {
    const double cost = before ? before->cost : 0;
    for (size_t i = 0; i < work->goals.count; i++) {
        if (work->goals.items[i].lane == lane)
            drive_lane_section(work, (stage){before, from, work->goals.items[i], cost, true}, changes);
    }
    drive_lane_section(work, (stage){before, from, {lane, lane->ends[1].s}, cost}, changes);
}

static void leave(route_search *work, const stage *before);

static void enter(route_search *work, const stage *before, wbm_lane_place from) {
    const wbm_lane *lane = from.lane;
    if (is_avoided(work, lane)) return;
    if (lane->lane_section) {
        drive_road(work, before, from, lane, 0);
        for (int side = 0; side < 2; side++) {
            int changes = 0;
            for (const wbm_lane *other = lane->beside[side]; other && !is_avoided(work, other);
                 other = other->beside[side])
                drive_road(work, before, from, other, ++changes);
        }
        return;
    }
    const wbm_pending *pending = before ? before->pending : NULL;
    if (!wbm_turn_restricted(&work->arena, &pending, lane)) return;
    const double pace = pace_of(work, lane);
    const double cost =
        (before ? before->cost + delay_of(work, lane) : ASIDE_COST * from.aside) + WRONG_LANE_COST * lane->lane_changes;
    for (size_t i = 0; i < work->goals.count; i++) {
        const wbm_lane_place goal = work->goals.items[i];
        if (goal.lane == lane && goal.at >= from.at)
            offer(work, (stage){before, from, goal, cost + pace * (goal.at - from.at) + ASIDE_COST * goal.aside, true});
    }
    const stage made = {
        before, from, {lane, INFINITY}, cost + pace * wbm_max(lane->length - from.at, 0), .pending = pending};
    /* A turn from mouth to mouth has one way in, so it need not wait in the queue. */
    if (lane->footway) {
        offer(work, made);
    } else {
        leave(work, &made);
    }
}

static void enter_next(void *user, const wbm_lane *lane) {
    const expansion *from = user;
    enter(from->work, from->before, (wbm_lane_place){lane, lane->lane_section ? lane->ends[0].s : 0});
}

static void leave(route_search *work, const stage *before) {
    wbm_arena_require(&work->arena, wbm_visit_next_lanes(work->world->network, before->to.lane, enter_next,
                                                         &(expansion){work, before}));
    for (size_t i = 0; i < work->pinned.approaches.count; i++) {
        const wbm_lane *approach = work->pinned.approaches.items[i];
        if (wbm_leads_into_approach(before->to.lane, approach)) enter(work, before, (wbm_lane_place){approach});
    }
}

typedef WBM_ARRAY(const wbm_lane *) lane_list;

static bool is_partial(const wbm_lane *lane) { return !lane->lane_section && lane->is_partial; }

/* With those that a change of lanes passes over. */
static void list_lanes(wbm_arena *arena, const stage *here, lane_list *lanes) {
    const wbm_lane *lane = here->from.lane;
    if (is_partial(lane)) {
        if (lane->whole) WBM_APPEND(arena, lanes, lane->whole);
        return;
    }
    const int side = lane != here->to.lane && (here->to.lane > lane) == (lane->ends->way > 0);
    for (; lane != here->to.lane; lane = lane->beside[side]) WBM_APPEND(arena, lanes, lane);
    WBM_APPEND(arena, lanes, lane);
}

static wbm_route *draw_route(route_search *work, const stage *last) {
    WBM_ARRAY(const stage *) backwards = {0};
    for (; last; last = last->before) WBM_APPEND(&work->arena, &backwards, last);
    wbm_route_line line = {&work->arena}, part = {&work->arena};
    lane_list lanes = {0};
    WBM_ARENA_RESERVE(&work->arena, &lanes, backwards.count);
    while (backwards.count) {
        const stage *here = backwards.items[--backwards.count];
        const bool is_on_foot = here->from.lane->footway || (here->before && here->before->from.lane->footway);
        const double rounding = is_on_foot ? FOOTWAY_ROUNDING : ROUNDING;
        list_lanes(&work->arena, here, &lanes);
        if (here->from.lane->lane_section || is_partial(here->from.lane)) {
            part.points.count = 0;
            if (here->from.lane->lane_section) {
                wbm_draw_road_lane(&part, work->world, here->from, here->to);
            } else {
                wbm_draw_turn(&part, work->world, here->from.lane);
            }
            wbm_line_join(&line, part.points.items, part.points.count, 0, part.points.items[part.points.count - 1].s,
                          rounding);
            continue;
        }
        size_t count = 0;
        const wbm_route_sample *points =
            wbm_route_samples(wbm_lane_line(&work->arena, work->world, here->from.lane), &count);
        wbm_line_join(&line, points, count, here->from.at, wbm_min(here->to.at, points[count - 1].s), rounding);
    }
    return wbm_line_finish(&line, lanes.items, lanes.count, work->world->context->registry);
}

/* The last stage of the shortest way to a goal, or NULL. */
static const stage *find_way(route_search *work, wbm_lane_places starts) {
    for (size_t i = 0; i < starts.count; i++) enter(work, NULL, starts.items[i]);
    while (work->queue.count) {
        const stage *next = work->stages.items[wbm_queue_pop(&work->queue).item];
        if (next->arrives) return next;
        if (*slot_of(work, next) == next) leave(work, next);
    }
    return NULL;
}

/* Ends that lie on the roads within a junction keep to those, if there is such a way. */
static const stage *find_pinned_way(route_search *work, wbm_traffic traffic, wbm_lane_places starts) {
    const wbm_lane_places goals = work->goals;
    work->pinned = (wbm_trip_ends){starts, goals};
    if (!wbm_pin_trip_ends(&work->arena, work->world, traffic, work->desc, &work->pinned)) return NULL;
    work->goals = work->pinned.goals;
    const stage *last = find_way(work, work->pinned.starts);
    work->goals = goals;
    work->pinned = (wbm_trip_ends){0};
    work->capacity = work->count = 0;
    return last;
}

/* Adds the places abreast of some, on the lanes of their roads that run the other way. */
static void add_other_sides(wbm_arena *arena, wbm_lane_places *places) {
    for (size_t i = 0, count = places->count; i < count; i++) {
        const wbm_lane_place own = places->items[i];
        for (size_t k = 0; own.lane->lane_section && k < own.lane->lane_section->count; k++) {
            const wbm_lane *other = &own.lane->lane_section->lanes[k];
            if (other->ends->way != own.lane->ends->way) WBM_APPEND(arena, places, (wbm_lane_place){other, own.at});
        }
    }
}

static const char *why_no_way(route_search *work, wbm_lane_places starts) {
    if (work->avoided[0].count || work->avoided[1].count) {
        work->avoided[0].count = work->avoided[1].count = work->capacity = work->count = 0;
        if (find_way(work, starts))
            return "every way from the start to the destination uses something that is to be avoided";
    }
    const size_t count = starts.count + work->goals.count;
    if (!work->desc->heading.set) add_other_sides(&work->arena, &starts);
    add_other_sides(&work->arena, &work->goals);
    work->capacity = work->count = 0;
    return starts.count + work->goals.count > count && find_way(work, starts)
               ? "no lanes lead from the start to the destination, but some do from or to the other side of the road"
               : "no lanes lead from the start to the destination";
}

static void prepare(route_search *work, wbm_traffic traffic) {
    const wbm_route_desc *desc = work->desc;
    for (size_t i = 0; i < desc->avoid_road_count; i++)
        WBM_APPEND(&work->arena, &work->avoided[0], desc->avoid_roads[i].id);
    for (size_t i = 0; i < desc->avoid_lane_count; i++)
        WBM_APPEND(&work->arena, &work->avoided[1], desc->avoid_lanes[i]);
    for (int i = 0; i < 2; i++) wbm_sort(work->avoided[i].items, work->avoided[i].count, sizeof(uint64_t), compare_ids);
    const wbm_lane_use use = wbm_lane_use_of(traffic.kind);
    work->top_speed = use == WBM_USE_FOOT ? WALKING_SPEED : use == WBM_USE_BICYCLE ? CYCLING_SPEED : INFINITY;
    work->usual_speed = wbm_min(USUAL_SPEED, work->top_speed);
    const double fastest =
        desc->by == WBM_BY_TIME ? wbm_min(wbm_highest_speed_limit(work->world->network), work->top_speed) : 0;
    work->least_pace = work->usual_speed / wbm_max(fastest, work->usual_speed);
}

static wbm_status search(void *user, wbm_error *error) {
    (void)error;
    route_search *work = user;
    const wbm_route_desc *desc = work->desc;
    const wbm_traffic traffic = wbm_traffic_of(work->world, desc->kind);
    prepare(work, traffic);
    work->goals = wbm_nearest_lanes(&work->arena, work->world, traffic, desc->to, (wbm_optional){0});
    work->reason = "the world has no lane of that kind";
    if (!work->goals.count) return WBM_OK;
    const wbm_lane_place goal = work->goals.items[0];
    work->target = wbm_xz_of(wbm_place_point(&work->arena, work->world, goal).position);
    const wbm_lane_places starts = wbm_nearest_lanes(&work->arena, work->world, traffic, desc->from, desc->heading);
    work->reason = "no lane runs with that heading";
    if (!starts.count) return WBM_OK;
    const stage *last = find_pinned_way(work, traffic, starts);
    if (!last) last = find_way(work, starts);
    if (last) {
        work->route = draw_route(work, last);
    } else {
        work->reason = why_no_way(work, starts);
    }
    return WBM_OK;
}

wbm_status wbm_lanes_route(const wbm_lane_world *world, const wbm_route_desc *desc, wbm_route **route,
                           const char **reason, wbm_error *error) {
    *route = NULL;
    WBM_TRY(wbm_check_position(desc->from, "from", error));
    WBM_TRY(wbm_check_position(desc->to, "to", error));
    WBM_TRY(wbm_check_finite(wbm_or(desc->heading, 0), "heading", error));
    WBM_TRY(wbm_check_range(desc->by, WBM_BY_DISTANCE, WBM_BY_TIME, "by", error));
    WBM_TRY(wbm_check_list(desc->avoid_roads, desc->avoid_road_count, WBM_MAX_AVOIDED, "avoid_roads", error));
    WBM_TRY(wbm_check_list(desc->avoid_lanes, desc->avoid_lane_count, WBM_MAX_AVOIDED, "avoid_lanes", error));
    route_search work = {world, desc, {.allocator = world->context->allocator}};
    const wbm_status status = wbm_arena_run(&work.arena, search, &work, error);
    wbm_arena_free(&work.arena);
    *route = work.route;
    if (reason) *reason = work.route ? NULL : work.reason;
    return status;
}
