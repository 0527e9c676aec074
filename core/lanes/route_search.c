/* Finds the shortest route along lanes, by A*.
 *
 * A state is the end of a road's lane. An edge is one lane section with any changes of lane on it, after any turn
 * that leads into it. Costs are metres, with penalties for changing lanes, so the straight distance to the goal
 * serves as the estimate of what is left. The stages that win are then drawn and joined into one line. */
#include "base/assert.h"
#include "base/error.h"
#include "base/hash.h"
#include "base/priority_queue.h"
#include "lanes/lane_lines.h"

/* Metres that a route would rather drive than change one lane, turn from or into a wrong one, or change lanes in less
 * than the last figure times the distance across. */
#define CHANGE_COST 2.0
#define WRONG_LANE_COST 25.0
#define SWERVE_COST 60.0
#define EASY_CHANGE 4.0

/* The drive along one turn, or along one lane section with any changes of lane. */
typedef struct stage {
    const struct stage *before;
    wbm_lane_place from, to; /* On a turn, `to.at` may be infinity for its end. */
    double cost;             /* Up to `to`. */
    bool arrives;
} stage;

typedef struct route_search {
    const wbm_lane_world *world;
    const wbm_route_desc *desc;
    wbm_arena arena;
    wbm_lane_places goals;
    wbm_xz target;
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

static const stage **slot_of(const route_search *work, const wbm_lane *lane) {
    WBM_ASSERT(work->count < work->capacity);
    size_t i = (size_t)wbm_mix((uintptr_t)lane);
    while (work->best[i &= work->capacity - 1] && work->best[i]->to.lane != lane) i++;
    return &work->best[i];
}

static void grow_table(route_search *work) {
    const stage **old = work->best;
    const size_t capacity = work->capacity;
    work->capacity = capacity ? 4 * capacity : 256;
    work->best = WBM_ARENA_NEW(&work->arena, const stage *, work->capacity);
    for (size_t i = 0; i < capacity; i++) {
        if (old[i]) *slot_of(work, old[i]->to.lane) = old[i];
    }
}

static const stage *keep(route_search *work, const stage *made) {
    return wbm_arena_copy(&work->arena, made, 1, sizeof *made);
}

static void offer(route_search *work, stage made) {
    if (2 * work->count >= work->capacity) grow_table(work);
    const stage **slot = made.arrives ? NULL : slot_of(work, made.to.lane);
    if (slot && *slot && (*slot)->cost <= made.cost) return;
    /* A turn's stage is kept only once it has led somewhere. */
    if (made.before && !made.before->from.lane->lane_section) made.before = keep(work, made.before);
    const stage *kept = keep(work, &made);
    if (slot) {
        work->count += !*slot;
        *slot = kept;
    }
    const double left = made.arrives ? 0 : wbm_xz_distance(made.to.lane->end, work->target);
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
    made.cost += lane->length * ahead / (lane->lane_section->ends[1] - lane->lane_section->ends[0]);
    if (ahead >= 0) offer(work, made);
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
    if (lane->lane_section) {
        drive_road(work, before, from, lane, 0);
        for (int side = 0; side < 2; side++) {
            int changes = 0;
            for (const wbm_lane *other = lane->beside[side]; other; other = other->beside[side])
                drive_road(work, before, from, other, ++changes);
        }
        return;
    }
    const double cost = (before ? before->cost : 0) + WRONG_LANE_COST * lane->lane_changes;
    for (size_t i = 0; i < work->goals.count; i++) {
        const wbm_lane_place goal = work->goals.items[i];
        if (goal.lane == lane && goal.at >= from.at)
            offer(work, (stage){before, from, goal, cost + goal.at - from.at, true});
    }
    /* A turn has one way in, so it need not wait in the queue. */
    leave(work, &(stage){before, from, {lane, INFINITY}, cost + wbm_max(lane->length - from.at, 0)});
}

static void enter_next(void *user, const wbm_lane *lane) {
    const expansion *from = user;
    enter(from->work, from->before, (wbm_lane_place){lane, lane->lane_section ? lane->ends[0].s : 0});
}

static void leave(route_search *work, const stage *before) {
    wbm_arena_require(&work->arena, wbm_visit_next_lanes(work->world->network, before->to.lane, enter_next,
                                                         &(expansion){work, before}));
}

static wbm_route *draw_route(route_search *work, const stage *last) {
    WBM_ARRAY(const stage *) backwards = {0};
    for (; last; last = last->before) WBM_APPEND(&work->arena, &backwards, last);
    wbm_route_line line = {&work->arena}, part = {&work->arena};
    while (backwards.count) {
        const stage *here = backwards.items[--backwards.count];
        if (here->from.lane->lane_section) {
            part.points.count = 0;
            wbm_draw_road_lane(&part, work->world, here->from, here->to);
            wbm_line_join(&line, part.points.items, part.points.count, 0, part.points.items[part.points.count - 1].s);
            continue;
        }
        size_t count = 0;
        const wbm_route_sample *points =
            wbm_route_samples(wbm_lane_line(&work->arena, work->world, here->from.lane), &count);
        wbm_line_join(&line, points, count, here->from.at, wbm_min(here->to.at, points[count - 1].s));
    }
    return wbm_line_finish(&line, work->world->context->registry);
}

/* The last stage of the shortest way to a goal, or NULL. */
static const stage *find_way(route_search *work, wbm_lane_places starts) {
    for (size_t i = 0; i < starts.count; i++) enter(work, NULL, starts.items[i]);
    while (work->queue.count) {
        const stage *next = work->stages.items[wbm_queue_pop(&work->queue).item];
        if (next->arrives) return next;
        if (*slot_of(work, next->to.lane) == next) leave(work, next);
    }
    return NULL;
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
    const size_t count = starts.count + work->goals.count;
    if (!work->desc->heading.set) add_other_sides(&work->arena, &starts);
    add_other_sides(&work->arena, &work->goals);
    work->capacity = work->count = 0;
    return starts.count + work->goals.count > count && find_way(work, starts)
               ? "no lanes lead from the start to the destination, but some do from or to the other side of the road"
               : "no lanes lead from the start to the destination";
}

static wbm_status search(void *user, wbm_error *error) {
    (void)error;
    route_search *work = user;
    const wbm_route_desc *desc = work->desc;
    const wbm_traffic traffic = wbm_traffic_of(work->world, desc->kind);
    work->goals = wbm_nearest_lanes(&work->arena, work->world, traffic, desc->to, (wbm_optional){0});
    work->reason = "the world has no lane of that kind";
    if (!work->goals.count) return WBM_OK;
    const wbm_lane_place goal = work->goals.items[0];
    work->target = wbm_xz_of(wbm_place_point(&work->arena, work->world, goal).position);
    const wbm_lane_places starts = wbm_nearest_lanes(&work->arena, work->world, traffic, desc->from, desc->heading);
    work->reason = "no lane runs with that heading";
    if (!starts.count) return WBM_OK;
    const stage *last = find_way(work, starts);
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
    route_search work = {world, desc, {.allocator = world->context->allocator}};
    const wbm_status status = wbm_arena_run(&work.arena, search, &work, error);
    wbm_arena_free(&work.arena);
    *route = work.route;
    if (reason) *reason = work.route ? NULL : work.reason;
    return status;
}
