/* Refines the search's road by a pattern search (Hooke and Jeeves) on its vertices.
 *
 * Each round tries a few changes at each vertex: moving it, alone or with the next; raising it; resizing its arc;
 * removing it; and merging it with the next. A change is kept if the road costs less by the same measure that the
 * search used, with a price for each vertex too. The steps shrink from round to round. So bends open out, wiggles that
 * only the search's few curvatures made are lost, and the vertices that are left each earn their place.
 *
 * A change is made on a copy of the few vertices round it, and only the road between those is priced again. The radius,
 * the obstacles and the road's distance from itself are kept throughout. The grade has a steep price instead, so that a
 * road that is too steep can mend. */
#include "world/survey/refine.h"

#include "world/survey/costs.h"

#include <string.h>

/* The share of the greatest grade that is free of charge. */
#define GRADE_SHARE 0.975
/* A rise past this share of the limit could not be built at all, and counts so many times more. */
#define LIMIT_SHARE 0.99
#define OVER_LIMIT_FACTOR 8.0
/* Of the tightest bend here to that of the road, which leaves room for rounding. */
#define RADIUS_FACTOR 1.01
/* What a change must save to be made. */
#define LEAST_GAIN 0.2
/* Radians. Beyond this a vertex lies so far from its arc that it is hard to edit. */
#define GREATEST_TURN 2.3
/* Metres: a wider arc is as good as straight. */
#define WIDEST_RADIUS 800.0
/* Metres between two vertices. */
#define SHORTEST_LEG 5.0
/* Metres by which the middle of an arc may miss its stop. */
#define STOP_TOLERANCE 0.05
/* Metres between the stations that are priced. */
#define STEP WBM_SURVEY_CELL
/* The rate for each metre by which a road is within an obstacle's margin. */
#define TRESPASS_RATE 200.0
/* For the square of a change of grade, in percent. */
#define GRADE_CHANGE_COST 0.04

/* Vertices to each side of a change: those that are copied, and those that it may come too near to. */
enum { MARGIN = 4, WINDOW = 2 * MARGIN + 2, NEIGHBOURHOOD = 16 };
enum { STOP_ITERATIONS = 12, MOST_DOUBLINGS = 4 };

/* A copy of some vertices, of which those from `first` to `last` have moved. */
typedef struct window {
    wbm_survey_vertex vertices[WINDOW];
    size_t offset, count, replaced; /* Where it lies in the road, and for how many of its vertices it stands. */
    size_t first, last;
} window;

typedef struct refinement {
    wbm_survey_task *task;
    wbm_survey_raster *raster;
    wbm_survey_vertices *vertices;
    WBM_ARRAY(double) costs; /* Of the road from each vertex to the next. */
    wbm_survey_stations stations;
    double grade, radius, widest;
    double strictness; /* A factor on the price of all that is not allowed, so that dear earth never outweighs it. */
} refinement;

static double station_rate(const refinement *work, const wbm_survey_station *at) {
    const wbm_survey_reading reading = wbm_survey_read(work->raster, at->place);
    const wbm_survey_spot spot = wbm_survey_spot_of(work->task, &reading, at->place, at->direction);
    const double trespass = wbm_max(work->task->attempt - spot.clearance, 0);
    return wbm_survey_penalised_rate(work->task, &spot, at->height) + work->strictness * TRESPASS_RATE * trespass;
}

static double length_after(const wbm_survey_vertex *from) {
    const wbm_survey_vertex *to = from + 1;
    return from->leg + from->radius * (fabs(from->turn) / 2 - from->tangent) +
           to->radius * (fabs(to->turn) / 2 - to->tangent);
}

/* From a vertex to the next, but for the land. `from` has a vertex before it if `has_before`. */
static double shape_cost(const refinement *work, const wbm_survey_vertex *from, bool has_before) {
    const double length = length_after(from), rise = from[1].height - from->height;
    const double excess = wbm_max(fabs(rise) - work->grade * length, 0) +
                          OVER_LIMIT_FACTOR * wbm_max(fabs(rise) - LIMIT_SHARE * work->task->grade * length, 0);
    const double change =
        has_before ? 100 * (rise / length - (from->height - from[-1].height) / length_after(from - 1)) : 0;
    return WBM_SURVEY_VERTEX_COST + wbm_survey_bend_cost(from->turn, from->radius) +
           GRADE_CHANGE_COST * change * change + work->strictness * excess * (4 + 4 * excess) / work->grade;
}

/* It may stop once that is past `most`. */
static double land_cost(refinement *work, const wbm_survey_vertex *from, double most) {
    work->stations.count = 0;
    wbm_survey_trace(work->task->arena, from, STEP, &work->stations);
    double cost = 0;
    for (size_t k = 0; k < work->stations.count && cost < most; k++)
        cost += work->stations.items[k].length * station_rate(work, &work->stations.items[k]);
    return cost;
}

static window window_at(const refinement *work, size_t index, size_t moved) {
    const size_t offset = index > MARGIN ? index - MARGIN : 0, left = work->vertices->count - offset;
    window made = {.offset = offset, .first = index - offset, .last = index - offset + moved - 1};
    made.count = made.replaced = left < made.last + 1 + MARGIN ? left : made.last + 1 + MARGIN;
    memcpy(made.vertices, work->vertices->items + offset, made.count * sizeof *made.vertices);
    return made;
}

/* The vertices whose arcs a move changes. */
static size_t first_arc(const window *part) { return part->first ? part->first - 1 : 0; }
static size_t last_arc(const window *part) { return part->last + 1 < part->count ? part->last + 1 : part->last; }

static bool is_via(const refinement *work, const wbm_survey_vertex *vertex) {
    return vertex->stop && vertex->stop != work->task->stops &&
           vertex->stop != &work->task->stops[work->task->stop_count - 1];
}

/* Fits the arcs of a changed window. A vertex with a stop moves until its arc passes through that again. */
static bool lay_out(const refinement *work, window *part) {
    wbm_survey_vertex *vertices = part->vertices;
    if (part->first && is_via(work, &vertices[part->first - 1])) part->first--;
    if (part->last + 1 < part->count && is_via(work, &vertices[part->last + 1])) part->last++;
    for (int tries = 0; tries < STOP_ITERATIONS; tries++) {
        wbm_survey_measure(vertices, part->count, first_arc(part), last_arc(part));
        for (size_t i = first_arc(part); i <= last_arc(part); i++) {
            if (fabs(vertices[i].turn) > GREATEST_TURN ||
                (i + 1 < part->count && part->count > 2 && vertices[i].leg < SHORTEST_LEG))
                return false;
        }
        if (!wbm_survey_fit_arcs(vertices, part->count, first_arc(part), last_arc(part), work->radius)) return false;
        bool passes_stops = true;
        for (size_t i = first_arc(part); i <= last_arc(part); i++) {
            if (!is_via(work, &vertices[i])) continue;
            const wbm_xz miss = wbm_xz_sub(vertices[i].stop->place, wbm_survey_arc_middle(&vertices[i]));
            if (wbm_xz_length(miss) <= STOP_TOLERANCE) continue;
            if (i < part->first || i > part->last) return false;
            vertices[i].place = wbm_xz_add(vertices[i].place, miss);
            passes_stops = false;
        }
        if (passes_stops) return true;
    }
    return false;
}

static bool comes_near_itself(refinement *work, const window *part, size_t first, size_t end) {
    const wbm_survey_vertex *all = work->vertices->items;
    const size_t before = part->offset + first, after = part->offset + end + part->replaced - part->count;
    wbm_survey_stations *stations = &work->stations;
    stations->count = 0;
    for (size_t i = before > NEIGHBOURHOOD ? before - NEIGHBOURHOOD : 0; i < before; i++)
        wbm_survey_trace(work->task->arena, &all[i], STEP, stations);
    const size_t first_station = stations->count;
    for (size_t i = first; i < end; i++) wbm_survey_trace(work->task->arena, &part->vertices[i], STEP, stations);
    const size_t end_station = stations->count;
    for (size_t i = after; i < after + NEIGHBOURHOOD && i + 1 < work->vertices->count; i++)
        wbm_survey_trace(work->task->arena, &all[i], STEP, stations);
    return wbm_survey_find_crowding(stations, first_station, end_station, STEP,
                                    wbm_survey_spacing(work->task) + work->task->attempt);
}

/* `costs` has those of the window's lengths from `first` up to `end`. */
static void adopt(refinement *work, const window *part, const double *costs, size_t first, size_t end) {
    wbm_survey_vertex *vertices = work->vertices->items + part->offset;
    double *kept = work->costs.items + part->offset;
    const size_t lost = part->replaced - part->count, later = work->vertices->count - part->offset - end - lost;
    if (lost) {
        memmove(vertices + end, vertices + end + lost, later * sizeof *vertices);
        memmove(kept + end, kept + end + lost, later * sizeof *kept);
        work->vertices->count -= lost;
    }
    memcpy(vertices, part->vertices, part->count * sizeof *vertices);
    memcpy(kept + first, costs + first, (end - first) * sizeof *kept);
    for (size_t i = first; i <= end; i++) vertices[i].is_active = true;
}

/* Keeps a changed window if its road is sound, and cheaper. With `keeps_plan`, only heights have changed. */
static bool try_window(refinement *work, window *part, bool keeps_plan) {
    if (!keeps_plan && !lay_out(work, part)) return false;
    const size_t reach = keeps_plan ? 1 : 2, lost = part->replaced - part->count;
    const size_t first = part->first > reach ? part->first - reach : 0;
    const size_t end = part->last + reach < part->count ? part->last + reach : part->count - 1;
    const wbm_survey_vertex *old = work->vertices->items + part->offset;
    double gain = -LEAST_GAIN, costs[WINDOW] = {0};
    for (size_t i = first; i < end + lost; i++) gain += work->costs.items[part->offset + i];
    /* The change of grade at `end` has changed too. */
    const size_t shaped = end + (end + 1 < part->count);
    for (size_t i = first; i < shaped + lost; i++) gain += shape_cost(work, &old[i], i > 0);
    for (size_t i = first; i < shaped; i++) gain -= shape_cost(work, &part->vertices[i], i > 0);
    /* No metre costs less than 1, so the pricing can stop as soon as the change has lost. */
    for (size_t i = first; i < end; i++) gain -= length_after(&part->vertices[i]);
    for (size_t i = first; i < end && gain > 0; i++) {
        gain += length_after(&part->vertices[i]);
        costs[i] = land_cost(work, &part->vertices[i], gain);
        gain -= costs[i];
    }
    if (gain <= 0 || (!keeps_plan && comes_near_itself(work, part, first, end))) return false;
    adopt(work, part, costs, first, end);
    return true;
}

static void drop_vertex(window *part, size_t index) {
    part->count--;
    memmove(&part->vertices[index], &part->vertices[index + 1], (part->count - index) * sizeof *part->vertices);
}

static bool try_removal(refinement *work, size_t index) {
    window part = window_at(work, index, 1);
    drop_vertex(&part, part.first);
    /* Nothing has moved, but the arcs on both sides of the gap change, as they do beside a vertex that has. */
    part.last = part.first - 1;
    return try_window(work, &part, false);
}

/* Puts one vertex for two: where the outer tangents meet, if both turn one way, or else between them. */
static bool try_merge(refinement *work, size_t index) {
    window part = window_at(work, index, 2);
    wbm_survey_vertex *pair = &part.vertices[part.first];
    const wbm_xz in = pair[-1].direction, out = pair[1].direction, across = wbm_xz_sub(pair[1].place, pair->place);
    const double sine = wbm_xz_cross(in, out);
    double share = 0.5;
    if (pair->turn * pair[1].turn > 0 && fabs(sine) > 1e-6) {
        if (fabs(pair->turn + pair[1].turn) > GREATEST_TURN) return false;
        share = pair[1].turn / (pair->turn + pair[1].turn);
        pair->place = wbm_xz_along(pair->place, in, wbm_xz_cross(across, out) / sine);
        const double setbacks = pair->radius * pair->tangent + pair[1].radius * pair[1].tangent;
        pair->radius = wbm_clamp((setbacks + pair->leg) / fabs(pair->turn + pair[1].turn), work->radius, work->widest);
    } else {
        pair->place = wbm_xz_along(pair->place, across, share);
        pair->radius = wbm_max(pair->radius, pair[1].radius);
    }
    pair->height = wbm_lerp(pair->height, pair[1].height, share);
    drop_vertex(&part, part.last--);
    return try_window(work, &part, false);
}

/* Moves one vertex or two along the road or across it, to whichever side pays. A step that pays is doubled. */
static void try_moves(refinement *work, size_t index, size_t moved, wbm_xz step) {
    for (int side = 0; side < 2; side++, step = wbm_xz_scale(step, -1)) {
        int steps = 0;
        for (; steps < MOST_DOUBLINGS; steps++) {
            window part = window_at(work, index, moved);
            for (size_t i = part.first; i <= part.last; i++)
                part.vertices[i].place = wbm_xz_along(part.vertices[i].place, step, 1 << steps);
            if (!try_window(work, &part, false)) break;
        }
        if (steps) return;
    }
}

static bool try_height(refinement *work, size_t index, size_t moved, double rise) {
    window part = window_at(work, index, moved);
    for (size_t i = part.first; i <= part.last; i++) {
        if (wbm_survey_is_pinned(&part.vertices[i])) return false;
        part.vertices[i].height += rise;
    }
    return try_window(work, &part, true);
}

static bool try_radius(refinement *work, size_t index, double factor) {
    window part = window_at(work, index, 1);
    wbm_survey_vertex *vertex = &part.vertices[part.first];
    const double radius = wbm_clamp(vertex->radius * factor, work->radius, work->widest);
    if (radius == vertex->radius) return false;
    vertex->radius = radius;
    return try_window(work, &part, false);
}

static void adjust(refinement *work, size_t index, double step) {
    const wbm_survey_vertex *vertex = &work->vertices->items[index];
    for (size_t moved = 1; moved <= 2 && index + moved < work->vertices->count; moved++) {
        if (!try_height(work, index, moved, step / 6)) try_height(work, index, moved, -step / 6);
        if (vertex->stop || vertex[moved - 1].stop) continue;
        const wbm_xz along =
            moved == 2 ? vertex->direction : wbm_xz_unit(wbm_xz_add(vertex[-1].direction, vertex->direction));
        try_moves(work, index, moved, wbm_xz_scale(wbm_xz_right(along), step));
        if (moved == 1) try_moves(work, index, moved, wbm_xz_scale(along, 2 * step));
    }
    const double factor = 1 + step / 8;
    if (!try_radius(work, index, factor * factor)) try_radius(work, index, 1 / factor);
}

/* Gives whether any vertex has gone. */
static bool thin_out(refinement *work) {
    const size_t count = work->vertices->count;
    for (size_t i = 1; i + 1 < work->vertices->count; i++) {
        const wbm_survey_vertex *vertex = &work->vertices->items[i];
        if (vertex->is_active && !vertex->stop && !try_removal(work, i) && !vertex[1].stop) try_merge(work, i);
    }
    return work->vertices->count < count;
}

void wbm_survey_refine(wbm_survey_raster *raster, wbm_survey_vertices *vertices) {
    /* Metres. A round whose step differs from the last one's tries every vertex. */
    static const double steps[] = {4, 4, 4, 2, 2, 2, 6, 6, 1, 1, 1};
    wbm_survey_task *task = raster->task;
    refinement work = {task,
                       raster,
                       vertices,
                       .grade = wbm_survey_grade_share(task, GRADE_SHARE),
                       .radius = task->radius * RADIUS_FACTOR,
                       .widest = wbm_max(WIDEST_RADIUS, 3 * task->radius),
                       .strictness = wbm_max(task->earth, 1)};
    for (size_t i = 0; i < vertices->count; i++)
        vertices->items[i].radius = wbm_clamp(vertices->items[i].radius, work.radius, work.widest);
    wbm_survey_fit_arcs(vertices->items, vertices->count, 0, vertices->count - 1, work.radius);
    for (size_t i = 0; i < vertices->count; i++)
        WBM_APPEND(task->arena, &work.costs,
                   i + 1 < vertices->count ? land_cost(&work, &vertices->items[i], INFINITY) : 0);
    for (size_t round = 0; round < WBM_COUNT_OF(steps); round++) {
        for (size_t i = 0; (!round || steps[round] != steps[round - 1]) && i < vertices->count; i++)
            vertices->items[i].is_active = true;
        while (thin_out(&work)) continue;
        for (size_t i = 1; i + 1 < vertices->count; i++) {
            if (!vertices->items[i].is_active) continue;
            vertices->items[i].is_active = false;
            adjust(&work, i, steps[round]);
        }
    }
    while (thin_out(&work)) continue;
}
