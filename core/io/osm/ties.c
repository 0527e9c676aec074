/* Turns the sampled polylines into a grading plan: a vertex for each sample, and ties between neighbours.
 *
 * `layer`, `bridge` and `tunnel` only order ways. Two of different storeys are tied apart where they cross, or where
 * one runs above the other, and nowhere else. So are two tunnels or two bridges of one storey that cross. The arms of a
 * junction are tied level for as long as they share ground, whatever their storeys, and ways that only run side by side
 * are tied loosely. */
#include "geometry/convex.h"
#include "io/osm/neighbours.h"
#include "io/osm/widths.h"
#include "road/alignment/grading/plan.h"

/* Metres between two ways' edges up to which they are tied, and up to which two tunnels share a wall. */
#define WIDEST_GAP 3.0
#define SHARED_WALL 2.0
/* The cosine of the widest angle at which two ways run side by side, and at which one goes on from the other's end. */
#define PARALLEL_COSINE 0.85
#define ONWARD_COSINE 0.6
/* Rise over run: across a carriageway that another leads off; across two of one rank that cross, which bank to each
 * other; and of the ground between two that have parted. */
#define CROSSFALL 0.03
#define CROSSING_BANK 0.08
#define PARTED_SLOPE 0.2
/* Metres that a bridge needs besides: more for the crowns and banks of two roads, and less over a way that is only for
 * feet or bicycles. */
#define CROWN 0.5
#define PATH_SAVING 1.5
/* Metres from their fork beyond which a tunnel no longer shares ground with a way in the open, and beyond which one
 * way that is mapped on top of another has had room to get above it. */
#define PORTAL_FORK 16.0
#define STACKED_FORK 70.0

typedef struct planner {
    const wbm_osm_graph *graph;
    const wbm_osm_sample *samples;
    wbm_grading_plan *plan;
    uint32_t *vertices; /* Of each sample. */
    wbm_osm_walker walker;
    WBM_ARRAY(wbm_grade_tie) ties;
} planner;

static void number_vertices(planner *work) {
    wbm_grading_plan *plan = work->plan;
    const size_t count = work->graph->samples.count;
    work->vertices = WBM_ARENA_NEW(work->graph->arena, uint32_t, count);
    WBM_ARENA_RESERVE(&plan->arena, &plan->vertices, count);
    for (size_t i = 0; i < count; i++) {
        /* Links lead from the first at a node to the last, and from there back one by one. */
        const size_t earlier = work->samples[i].next_at_node;
        work->vertices[i] = earlier < i ? work->vertices[earlier] : (uint32_t)plan->vertices.count;
        if (earlier >= i) WBM_APPEND(&plan->arena, &plan->vertices, work->samples[i].position);
    }
}

/* The straightest way on from a polyline's start (0) or end (1). */
static wbm_grade_onward find_onward(const planner *work, size_t sample, int end) {
    const wbm_osm_sample *samples = work->samples;
    const wbm_xz heading = wbm_xz_scale(wbm_osm_direction(work->graph, sample), end ? 1 : -1);
    wbm_grade_onward onward = {work->vertices[sample]};
    double straightest = ONWARD_COSINE;
    for (size_t at = samples[sample].next_at_node; at != sample; at = samples[at].next_at_node) {
        /* A road goes on round any bend where no other meets it. */
        if (!samples[at].is_junction) straightest = -INFINITY;
        for (int way = 0; way < 2; way++) {
            if (way ? !wbm_osm_has_next(work->graph, at) : samples[at].station == 0) continue;
            const size_t next = way ? at + 1 : at - 1;
            const double cosine =
                wbm_xz_dot(heading, wbm_xz_unit(wbm_xz_sub(samples[next].position, samples[at].position)));
            if (cosine <= straightest) continue;
            straightest = cosine;
            onward = (wbm_grade_onward){work->vertices[next], fabs(samples[next].station - samples[at].station)};
        }
    }
    return onward;
}

static void add_line(const planner *work, const wbm_osm_polyline *polyline) {
    wbm_grading_plan *plan = work->plan;
    const wbm_osm_sample *samples = &work->samples[polyline->first];
    size_t corners = 0;
    for (size_t i = 0; i < polyline->count; i++) corners += samples[i].is_corner;
    wbm_grade_station *stations = WBM_ARENA_NEW(&plan->arena, wbm_grade_station, polyline->count);
    wbm_grade_point *points = WBM_ARENA_NEW(&plan->arena, wbm_grade_point, corners);
    wbm_grade_line line = {
        plan,
        stations,
        points,
        polyline->count,
        0,
        samples->style->is_tunnel ? WBM_GRADE_TUNNEL : samples->style->is_bridge ? WBM_GRADE_BRIDGE : WBM_GRADE_GROUND};
    for (size_t i = 0, at = polyline->first; i < polyline->count; i++, at++) {
        const wbm_osm_class kind = samples[i].style->kind;
        stations[i] = (wbm_grade_station){samples[i].station, work->vertices[at], kind.rank, kind.max_grade / 100};
        line.max_grade = wbm_max(line.max_grade, stations[i].max_grade);
        if (samples[i].is_corner)
            points[line.point_count++] = (wbm_grade_point){samples[i].corner, i, samples[i].next_at_node != at};
    }
    for (int end = 0; end < 2; end++)
        line.onward[end] = find_onward(work, polyline->first + (end ? polyline->count - 1 : 0), end);
    WBM_APPEND(&plan->arena, &plan->lines, line);
}

static wbm_grade_tie tie_of(const planner *work, size_t sample, const wbm_osm_neighbour *near, wbm_grade_tie_kind kind,
                            double gap) {
    return (wbm_grade_tie){kind,
                           work->vertices[sample],
                           {work->vertices[near->segment], work->vertices[near->segment + 1]},
                           .share = near->share,
                           gap};
}

static void add_tie(planner *work, wbm_grade_tie made) {
    if (made.vertex != made.others[0] && made.vertex != made.others[1])
        WBM_APPEND(work->graph->arena, &work->ties, made);
}

static void tie_apart(planner *work, size_t sample, const wbm_osm_neighbour *near, const size_t crossing[2]) {
    const wbm_osm_style *styles[2] = {work->samples[sample].style, work->samples[near->segment].style};
    const int own = wbm_osm_storey(styles[0]), other = wbm_osm_storey(styles[1]);
    const wbm_osm_style *lower = styles[own > other];
    const double more = lower->is_tunnel ? 0 : own != other && wbm_osm_is_path(lower->profile) ? -PATH_SAVING : CROWN;
    const wbm_grade_tie_kind kind = own == other ? WBM_TIE_APART : own > other ? WBM_TIE_OVER : WBM_TIE_UNDER;
    wbm_grade_tie made = tie_of(work, sample, near, kind, WBM_OSM_LAYER_HEIGHT + more);
    for (int i = 0; i < 2; i++) made.crossing[i] = work->vertices[crossing[i]];
    made.has_precedence = own * own < other * other || (own == -other && own > 0);
    add_tie(work, made);
}

static bool ends_within(const planner *work, size_t sample, double distance) {
    const wbm_osm_sample *own = &work->samples[sample];
    const wbm_osm_polyline *polyline = &work->graph->polylines.items[own->polyline];
    const double length = work->samples[polyline->first + polyline->count - 1].station;
    return !polyline->is_closed && wbm_min(own->station, length - own->station) < distance;
}

/* The lesser arm of a junction lies level across the greater, which keeps its own grade. */
static void tie_arm(planner *work, size_t sample, const wbm_osm_neighbour *near, double gap) {
    const int lead = work->samples[sample].style->kind.rank - work->samples[near->segment].style->kind.rank;
    const bool is_parallel = fabs(near->cosine) >= PARALLEL_COSINE;
    if (lead > 0 && !is_parallel) return;
    const bool gives_way = is_parallel || lead < 0 || ends_within(work, sample, 2 * near->distance);
    add_tie(work, tie_of(work, sample, near, WBM_TIE_LEVEL,
                         (gives_way ? CROSSFALL : CROSSING_BANK) * near->distance + PARTED_SLOPE * wbm_max(gap, 0)));
}

static void tie_neighbour(planner *work, size_t sample, const wbm_osm_neighbour *near) {
    const wbm_osm_sample *own = &work->samples[sample], *other = &work->samples[near->segment];
    const double cosine = fabs(near->cosine), sine = sqrt(wbm_max(1 - cosine * cosine, 0));
    const double gap = wbm_osm_gap(work->graph, sample, near);
    const bool is_parallel = cosine >= PARALLEL_COSINE;
    const bool is_one_storey = wbm_osm_storey(own->style) == wbm_osm_storey(other->style);
    size_t segments[2] = {sample, near->segment};
    if (own->polyline != other->polyline && wbm_osm_may_pass(own->style, other->style) &&
        wbm_osm_cross_near(work->graph, sample, near, segments)) {
        /* The samples on either side of a narrow way hold the height between them. */
        if (gap < sine * WBM_OSM_SAMPLE_STEP / 2) tie_apart(work, sample, near, segments);
        return;
    }
    if (gap > WIDEST_GAP) return;
    const bool is_dead_end = own->next_at_node == sample && ends_within(work, sample, WBM_OSM_SAMPLE_STEP / 8);
    const double fork = is_parallel && gap < 0 ? wbm_osm_fork_distance(&work->walker, sample, near) : INFINITY;
    const bool is_stacked = is_parallel && wbm_osm_are_stacked(own, other, near);
    const double longest_fork = own->style->is_tunnel != other->style->is_tunnel ? PORTAL_FORK
                                : is_stacked                                     ? STACKED_FORK
                                                                                 : INFINITY;
    if (is_parallel ? fork < longest_fork
                    : wbm_osm_are_linked(&work->walker, sample, near, 2 * near->distance + WBM_OSM_SAMPLE_STEP)) {
        tie_arm(work, sample, near, gap);
    } else if (is_stacked) {
        if (fork >= STACKED_FORK) tie_apart(work, sample, near, segments);
    } else if (is_one_storey && own->style->is_tunnel && is_parallel && gap < SHARED_WALL) {
        add_tie(work, tie_of(work, sample, near, WBM_TIE_LEVEL, 0));
    } else if (is_one_storey && own->polyline != other->polyline && (is_parallel || is_dead_end)) {
        add_tie(work, tie_of(work, sample, near, WBM_TIE_ABREAST, 0));
    }
}

void wbm_osm_plan_grading(const wbm_osm_graph *graph, wbm_grading_plan *plan) {
    planner work = {graph, graph->samples.items, plan, .walker = {graph}};
    number_vertices(&work);
    WBM_ARENA_RESERVE(&plan->arena, &plan->lines, graph->polylines.count);
    for (size_t i = 0; i < graph->polylines.count; i++) add_line(&work, &graph->polylines.items[i]);
    for (size_t i = 0; i < graph->samples.count; i++) {
        wbm_osm_neighbours near;
        wbm_osm_find_neighbours(graph, i, 0, WBM_OSM_SAMPLE_STEP / 2, &near);
        for (size_t k = 0; k < near.count; k++) tie_neighbour(&work, i, &near.items[k]);
    }
    plan->ties.items = wbm_arena_copy(&plan->arena, work.ties.items, work.ties.count, sizeof *work.ties.items);
    plan->ties.count = plan->ties.capacity = work.ties.count;
}
