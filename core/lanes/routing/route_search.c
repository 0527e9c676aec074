/* Finds the best route along lanes, by A*.
 *
 * A state is the end of a road's lane, with the turn restrictions that are pending there. An edge is one lane section
 * with any changes of lane on it, after any turn that leads into it. Costs are metres, with penalties for changing
 * lanes, so the straight distance to the goal serves as the estimate of what is left. By time, a metre at any speed
 * counts for as many as take that long at the usual speed. The stages that win are then drawn and joined into one line.
 *
 * In a grid of streets no such estimate helps much, as nearly every lane lies on a way that is almost the shortest. So
 * each step is made cheap: a lane's edges are listed once in the network's search graph, and read from there. They are
 * found anew only where they depend on the search, which is near its goal and within a turn restriction. */
#include "base/assert.h"
#include "base/containers/priority_queue.h"
#include "base/error.h"
#include "base/hash.h"
#include "lanes/lane_lines.h"
#include "lanes/routing/search_graph.h"
#include "lanes/routing/trip_ends.h"
#include "lanes/rules/restrictions.h"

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

#define NONE UINT32_MAX

/* The drive along one edge, or along the part of one that leads from a start or to a goal. */
typedef struct stage {
    wbm_lane_place turn;     /* From where it drives a turn first, up to its end. It may have no lane. */
    wbm_lane_place from, to; /* On a turn, `to.at` may be infinity for its end. */
    double cost;             /* Up to `to`. */
    bool arrives;
    const wbm_pending *pending;
} stage;

/* A way to a state, or to a goal. It ends with one of the graph's edges, or else with one of the search's stages. */
typedef struct label {
    uint32_t before, vertex, edge, stage;
} label;

typedef struct route_search {
    const wbm_lane_world *world;
    const wbm_route_desc *desc;
    wbm_arena arena;
    wbm_lane_places goals;
    wbm_trip_ends pinned; /* Empty unless the search is between those. */
    wbm_xz target;
    wbm_area goal_ends;             /* Of their lanes. */
    double usual_speed, top_speed;  /* Of its kind. */
    double least_pace;              /* The least that any metre costs. */
    WBM_ARRAY(uint64_t) avoided[2]; /* The sorted ids of roads, and of lanes. */
    wbm_search_graph *graph;
    WBM_ARRAY(label) labels; /* Those that have been queued. */
    WBM_ARRAY(stage) stages;
    wbm_queue queue;
    /* A hash table of the cheapest label of each state that has restrictions pending. They count from 1. The others'
     * are with their vertices. */
    uint32_t *best;
    size_t capacity, count;
    wbm_route *route;
    const char *reason;
} route_search;

/* Finds the edges that follow a label, or that start the search. */
typedef struct expansion {
    route_search *work;
    uint32_t before;
    uint32_t listed; /* A vertex: they are for its list, which knows nothing of this search. */
    stage so_far;    /* Its cost, what is pending, and the turn that it has taken. */
} expansion;

static bool is_listed(const route_search *work, int list, uint64_t id) {
    return work->avoided[list].count &&
           bsearch(&id, work->avoided[list].items, work->avoided[list].count, sizeof id, wbm_compare_u64);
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

static uint32_t *slot_of(const route_search *work, uint32_t vertex, const wbm_pending *pending) {
    WBM_ASSERT(work->count < work->capacity);
    for (size_t i = (size_t)wbm_mix(vertex);; i++) {
        uint32_t *slot = &work->best[i & (work->capacity - 1)];
        const label *known = *slot ? &work->labels.items[*slot - 1] : NULL;
        if (!known ||
            (known->vertex == vertex && wbm_is_same_pending(work->stages.items[known->stage].pending, pending)))
            return slot;
    }
}

static void grow_table(route_search *work) {
    const uint32_t *old = work->best;
    const size_t capacity = work->capacity;
    work->capacity = capacity ? 4 * capacity : 256;
    work->best = WBM_ARENA_NEW(&work->arena, uint32_t, work->capacity);
    for (size_t i = 0; i < capacity; i++) {
        const label *known = old[i] ? &work->labels.items[old[i] - 1] : NULL;
        if (known) *slot_of(work, known->vertex, work->stages.items[known->stage].pending) = old[i];
    }
}

/* These two say whether the next label is the cheapest so far to its state, and if so note that. */
static bool improves_restricted(route_search *work, uint32_t vertex, const stage *made) {
    if (2 * work->count >= work->capacity) grow_table(work);
    uint32_t *slot = slot_of(work, vertex, made->pending);
    if (*slot && work->stages.items[work->labels.items[*slot - 1].stage].cost <= made->cost) return false;
    work->count += !*slot;
    *slot = (uint32_t)work->labels.count + 1;
    return true;
}

static inline bool improves(const route_search *work, wbm_search_vertex *vertex, double cost) {
    if (vertex->search == work->graph->search && vertex->cost <= cost) return false;
    vertex->search = work->graph->search;
    vertex->cost = cost;
    vertex->label = (uint32_t)work->labels.count;
    return true;
}

static inline void enqueue(route_search *work, label made, double cost) {
    if (made.vertex != NONE)
        cost += work->least_pace * wbm_xz_distance(work->graph->vertices.items[made.vertex].place, work->target);
    wbm_arena_require(&work->arena, work->labels.count < NONE);
    wbm_queue_push(&work->arena, &work->queue, (wbm_queued){cost, work->labels.count});
    WBM_APPEND(&work->arena, &work->labels, made);
}

static void offer(const expansion *from, stage made) {
    route_search *work = from->work;
    wbm_search_graph *graph = work->graph;
    const uint32_t to = made.arrives ? NONE : wbm_search_vertex_of(graph, &work->arena, made.to.lane);
    if (from->listed != NONE) {
        if (made.pending) graph->vertices.items[from->listed].state = WBM_EDGES_RESTRICTED;
        const wbm_search_edge edge = {made.cost, made.turn.lane, made.from.lane, to};
        wbm_arena_require(&work->arena, graph->edges.count < NONE && WBM_PUSH(graph->allocator, &graph->edges, edge));
        return;
    }
    if (!made.arrives &&
        !(made.pending ? improves_restricted(work, to, &made) : improves(work, &graph->vertices.items[to], made.cost)))
        return;
    enqueue(work, (label){from->before, to, NONE, (uint32_t)work->stages.count}, made.cost);
    WBM_APPEND(&work->arena, &work->stages, made);
}

/* How many goals an expansion looks for on a lane. A list notes instead that a goal there would bear on it. */
static size_t goals_sought(const expansion *from, const wbm_lane *lane) {
    if (from->listed == NONE) return from->work->goals.count;
    wbm_search_vertex *vertex = &from->work->graph->vertices.items[from->listed];
    vertex->reach = wbm_max(vertex->reach, wbm_xz_distance(vertex->place, lane->end));
    return 0;
}

static bool may_drive(const expansion *from, const wbm_lane *lane) {
    return from->listed != NONE || !is_avoided(from->work, lane);
}

static void drive_lane_section(const expansion *from, wbm_lane_place start, wbm_lane_place end, int changes,
                               bool arrives) {
    route_search *work = from->work;
    stage made = {from->so_far.turn, start, end, from->so_far.cost, arrives, from->so_far.pending};
    const wbm_lane *lane = end.lane;
    const double ahead = (end.at - start.at) * lane->ends->way;
    if (changes) {
        const double across = fabs(wbm_lane_offset(lane, end.at) - wbm_lane_offset(start.lane, start.at));
        if (ahead <= across) return;
        made.cost += CHANGE_COST * changes + (ahead < EASY_CHANGE * across ? SWERVE_COST : 0);
    }
    made.cost +=
        pace_of(work, lane) * lane->length * ahead / (lane->lane_section->ends[1] - lane->lane_section->ends[0]);
    if (ahead >= 0 && wbm_drive_restricted(&work->arena, &made.pending, lane->set->road->aligned,
                                           lane->set->traffic.kind, start.at, end.at))
        offer(from, made);
}

static void drive_road(const expansion *from, wbm_lane_place start, const wbm_lane *lane, int changes) {
    const wbm_lane_place *goals = from->work->goals.items;
    for (size_t i = 0, count = goals_sought(from, lane); i < count; i++) {
        if (goals[i].lane == lane) drive_lane_section(from, start, goals[i], changes, true);
    }
    drive_lane_section(from, start, (wbm_lane_place){lane, lane->ends[1].s}, changes, false);
}

static void leave(const expansion *from, const wbm_lane *lane);

static void drive_turn(const expansion *from, wbm_lane_place start) {
    route_search *work = from->work;
    const wbm_lane *lane = start.lane;
    stage made = from->so_far;
    if (!wbm_turn_restricted(&work->arena, &made.pending, lane)) return;
    const bool is_first = from->before == NONE && from->listed == NONE && !made.turn.lane;
    const double pace = pace_of(work, lane);
    const double cost =
        (is_first ? ASIDE_COST * start.aside : made.cost + delay_of(work, lane)) + WRONG_LANE_COST * lane->lane_changes;
    for (size_t i = 0, count = goals_sought(from, lane); i < count; i++) {
        const wbm_lane_place goal = work->goals.items[i];
        if (goal.lane == lane && goal.at >= start.at)
            offer(from,
                  (stage){made.turn, start, goal, cost + pace * (goal.at - start.at) + ASIDE_COST * goal.aside, true});
    }
    made.cost = cost + pace * wbm_max(lane->length - start.at, 0);
    if (lane->footway) {
        offer(from, (stage){made.turn, start, {lane, INFINITY}, made.cost, .pending = made.pending});
        return;
    }
    /* A turn from mouth to mouth has one way in, so it need not wait in the queue. */
    WBM_ASSERT(!made.turn.lane);
    made.turn = start;
    leave(&(expansion){work, from->before, from->listed, made}, lane);
}

static void enter(const expansion *from, wbm_lane_place start) {
    const wbm_lane *lane = start.lane;
    if (!may_drive(from, lane)) return;
    if (!lane->lane_section) {
        drive_turn(from, start);
        return;
    }
    drive_road(from, start, lane, 0);
    for (int side = 0; side < 2; side++) {
        int changes = 0;
        for (const wbm_lane *other = lane->beside[side]; other && may_drive(from, other); other = other->beside[side])
            drive_road(from, start, other, ++changes);
    }
}

static wbm_lane_place start_of(const wbm_lane *lane) {
    return (wbm_lane_place){lane, lane->lane_section ? lane->ends[0].s : 0};
}

static void enter_next(void *from, const wbm_lane *lane) { enter(from, start_of(lane)); }

static void leave(const expansion *from, const wbm_lane *lane) {
    route_search *work = from->work;
    wbm_arena_require(&work->arena, wbm_visit_next_lanes(work->world->network, lane, enter_next, (void *)from));
}

/* The next lane on the way from one to another of its lane section. */
static const wbm_lane *lane_towards(const wbm_lane *lane, const wbm_lane *to) {
    return lane->beside[(to > lane) == (lane->ends->way > 0)];
}

static bool edge_is_avoided(const route_search *work, const wbm_search_edge *edge) {
    const wbm_lane *lane = edge->entered, *last = work->graph->vertices.items[edge->to].lane;
    for (; lane != last; lane = lane_towards(lane, last)) {
        if (is_avoided(work, lane)) return true;
    }
    return is_avoided(work, last) || (edge->turn && is_avoided(work, edge->turn));
}

static void list_edges(route_search *work, uint32_t index) {
    wbm_search_graph *graph = work->graph;
    const size_t first = graph->edges.count;
    graph->vertices.items[index].state = WBM_EDGES_LISTED;
    leave(&(expansion){work, NONE, index}, graph->vertices.items[index].lane);
    graph->vertices.items[index].first_edge = (uint32_t)first;
    graph->vertices.items[index].edge_count = (uint32_t)(graph->edges.count - first);
}

static void follow_edges(route_search *work, uint32_t before, const wbm_search_vertex *vertex, double cost) {
    const wbm_search_graph *graph = work->graph;
    const bool avoids = work->avoided[0].count || work->avoided[1].count;
    for (uint32_t i = vertex->first_edge; i < vertex->first_edge + vertex->edge_count; i++) {
        const wbm_search_edge *edge = &graph->edges.items[i];
        if (!(avoids && edge_is_avoided(work, edge)) &&
            improves(work, &graph->vertices.items[edge->to], cost + edge->cost))
            enqueue(work, (label){before, edge->to, i, NONE}, cost + edge->cost);
    }
}

/* Unless a cheaper label has reached its state since it was queued. */
static void expand(route_search *work, uint32_t index) {
    const label own = work->labels.items[index];
    const stage *last = own.stage == NONE ? NULL : &work->stages.items[own.stage];
    const wbm_pending *pending = last ? last->pending : NULL;
    const wbm_search_vertex *vertex = &work->graph->vertices.items[own.vertex];
    if ((pending ? *slot_of(work, own.vertex, pending) - 1 : vertex->label) != index) return;
    const expansion from = {work, index, NONE, {.cost = pending ? last->cost : vertex->cost, .pending = pending}};
    const wbm_lane *lane = vertex->lane;
    if (!pending && vertex->state == WBM_EDGES_UNKNOWN) list_edges(work, own.vertex);
    vertex = &work->graph->vertices.items[own.vertex];
    if (pending || vertex->state == WBM_EDGES_RESTRICTED ||
        wbm_areas_touch(wbm_area_around(vertex->place, vertex->reach + WBM_SAME_LANE_PLACE), work->goal_ends))
        leave(&from, lane);
    else
        follow_edges(work, index, vertex, from.so_far.cost);
    for (size_t i = 0; i < work->pinned.approaches.count; i++) {
        const wbm_lane *approach = work->pinned.approaches.items[i];
        if (wbm_leads_into_approach(lane, approach)) enter(&from, (wbm_lane_place){approach});
    }
}

typedef WBM_ARRAY(const wbm_lane *) lane_list;

static bool is_partial(const wbm_lane *lane) { return !lane->lane_section && lane->is_partial; }

/* With those that a change of lanes passes over. */
static void list_lanes(wbm_arena *arena, const wbm_lane *lane, const wbm_lane *last, lane_list *lanes) {
    if (is_partial(lane)) {
        if (lane->whole) WBM_APPEND(arena, lanes, lane->whole);
        return;
    }
    for (; lane != last; lane = lane_towards(lane, last)) WBM_APPEND(arena, lanes, lane);
    WBM_APPEND(arena, lanes, lane);
}

typedef struct route_drawing {
    route_search *work;
    wbm_route_line line, part;
    lane_list lanes;
    bool was_on_foot;
} route_drawing;

/* Along one turn, or along one lane section. */
static void draw_part(route_drawing *drawing, wbm_lane_place from, wbm_lane_place to) {
    route_search *work = drawing->work;
    wbm_route_line *part = &drawing->part;
    const double rounding = from.lane->footway || drawing->was_on_foot ? FOOTWAY_ROUNDING : ROUNDING;
    drawing->was_on_foot = from.lane->footway;
    list_lanes(&work->arena, from.lane, to.lane, &drawing->lanes);
    if (from.lane->lane_section || is_partial(from.lane)) {
        part->points.count = 0;
        if (from.lane->lane_section) {
            wbm_draw_road_lane(part, work->world, from, to);
        } else {
            wbm_draw_turn(part, work->world, from.lane);
        }
        wbm_line_join(&drawing->line, part->points.items, part->points.count, 0,
                      part->points.items[part->points.count - 1].s, rounding);
        return;
    }
    size_t count = 0;
    const wbm_route_sample *points = wbm_route_samples(wbm_lane_line(&work->arena, work->world, from.lane), &count);
    wbm_line_join(&drawing->line, points, count, from.at, wbm_min(to.at, points[count - 1].s), rounding);
}

static stage stage_of(const route_search *work, label own) {
    if (own.stage != NONE) return work->stages.items[own.stage];
    const wbm_search_edge *edge = &work->graph->edges.items[own.edge];
    const wbm_lane *last = work->graph->vertices.items[own.vertex].lane;
    return (stage){{edge->turn}, start_of(edge->entered), {last, last->lane_section ? last->ends[1].s : INFINITY}};
}

static wbm_route *draw_route(route_search *work, uint32_t last) {
    WBM_ARRAY(stage) backwards = {0};
    for (; last != NONE; last = work->labels.items[last].before)
        WBM_APPEND(&work->arena, &backwards, stage_of(work, work->labels.items[last]));
    route_drawing drawing = {work, {&work->arena}, {&work->arena}};
    WBM_ARENA_RESERVE(&work->arena, &drawing.lanes, backwards.count);
    while (backwards.count) {
        const stage *here = &backwards.items[--backwards.count];
        if (here->turn.lane) draw_part(&drawing, here->turn, (wbm_lane_place){here->turn.lane, INFINITY});
        draw_part(&drawing, here->from, here->to);
    }
    return wbm_line_finish(&drawing.line, drawing.lanes.items, drawing.lanes.count, work->world->context->registry);
}

/* The last label of the shortest way to a goal, or NONE. */
static uint32_t find_way(route_search *work, wbm_lane_places starts) {
    work->graph->search++;
    work->labels.count = work->stages.count = work->queue.count = work->capacity = work->count = 0;
    work->goal_ends = wbm_area_of(WBM_NO_BOUNDS);
    for (size_t i = 0; i < work->goals.count; i++) {
        const wbm_lane *lane = work->goals.items[i].lane;
        if (!is_partial(lane)) work->goal_ends = wbm_area_union(work->goal_ends, wbm_area_around(lane->end, 0));
    }
    for (size_t i = 0; i < starts.count; i++) enter(&(expansion){work, NONE, NONE}, starts.items[i]);
    while (work->queue.count) {
        const uint32_t next = (uint32_t)wbm_queue_pop(&work->queue).item;
        if (work->labels.items[next].vertex == NONE) return next;
        expand(work, next);
    }
    return NONE;
}

/* Ends that lie on the roads within a junction keep to those, if there is such a way. */
static uint32_t find_pinned_way(route_search *work, wbm_traffic traffic, wbm_lane_places starts) {
    const wbm_lane_places goals = work->goals;
    work->pinned = (wbm_trip_ends){starts, goals};
    if (!wbm_pin_trip_ends(&work->arena, work->world, traffic, work->desc, &work->pinned)) return NONE;
    work->goals = work->pinned.goals;
    const uint32_t last = find_way(work, work->pinned.starts);
    work->goals = goals;
    work->pinned = (wbm_trip_ends){0};
    return last;
}

static uint32_t find_parallel_way(route_search *work, wbm_lane_places *starts) {
    const bool has_starts =
        wbm_add_parallel_lanes(&work->arena, work->world, work->desc->from, work->desc->heading, starts);
    const bool has_goals =
        wbm_add_parallel_lanes(&work->arena, work->world, work->desc->to, (wbm_optional){0}, &work->goals);
    return has_starts || has_goals ? find_way(work, *starts) : NONE;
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
        work->avoided[0].count = work->avoided[1].count = 0;
        if (find_way(work, starts) != NONE)
            return "every way from the start to the destination uses something that is to be avoided";
    }
    const size_t count = starts.count + work->goals.count;
    if (!work->desc->heading.set) add_other_sides(&work->arena, &starts);
    add_other_sides(&work->arena, &work->goals);
    return starts.count + work->goals.count > count && find_way(work, starts) != NONE
               ? "no lanes lead from the start to the destination, but some do from or to the other side of the road"
               : "no lanes lead from the start to the destination";
}

static void prepare(route_search *work, wbm_traffic traffic) {
    const wbm_route_desc *desc = work->desc;
    for (size_t i = 0; i < desc->avoid_road_count; i++)
        WBM_APPEND(&work->arena, &work->avoided[0], desc->avoid_roads[i].id);
    for (size_t i = 0; i < desc->avoid_lane_count; i++)
        WBM_APPEND(&work->arena, &work->avoided[1], desc->avoid_lanes[i]);
    for (int i = 0; i < 2; i++)
        wbm_sort(work->avoided[i].items, work->avoided[i].count, sizeof(uint64_t), wbm_compare_u64);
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
    wbm_lane_places starts = wbm_nearest_lanes(&work->arena, work->world, traffic, desc->from, desc->heading);
    work->reason = "no lane runs with that heading";
    if (!starts.count) return WBM_OK;
    work->graph = wbm_search_graph_take(work->world->network, work->arena.allocator, traffic.kind, desc->by);
    wbm_arena_require(&work->arena, work->graph != NULL);
    uint32_t last = find_pinned_way(work, traffic, starts);
    if (last == NONE) last = find_way(work, starts);
    if (last == NONE) last = find_parallel_way(work, &starts);
    if (last != NONE) {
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
    /* After a failure a vertex may have half of its edges. */
    if (work.graph && status == WBM_OK)
        wbm_search_graph_return(world->network, work.graph);
    else
        wbm_drop(work.graph);
    *route = work.route;
    if (reason) *reason = work.route ? NULL : work.reason;
    return status;
}
