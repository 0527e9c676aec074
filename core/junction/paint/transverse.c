/* The paint that runs across a road: stop lines, give-way lines and crossings. Each lies along a transect, and is
 * painted on each run of roadway by itself. So it reaches from kerb to kerb, leaves out the islands, and has whole
 * dashes between them. */
#include "junction/paint/styled.h"
#include "network/rules/stop_lines.h"
#include "road/stencil.h"

/* Metres: a lane that ends this near to the carriageway's edge is the outermost, and a shorter run gets no paint. */
#define SAME_OFFSET 0.05
#define SHORTEST_RUN 0.3
/* Metres: a line that lies no further from the place where traffic waits shares the transect of its sign. */
#define NEAR_THE_STOP 1.0
/* A line is skewed if it lies within so many metres of the other road, by an angle whose sine is at least the second,
 * and if that puts its one end no more metres than the third ahead of the other. */
#define NEAR_THE_EDGE 10.0
#define LEAST_SKEW 0.05
#define MOST_LEAD 4.0
/* Metres: a kerb that lies further from the lanes is not their corner's, but lies beyond open ground. */
#define WIDEST_FLARE 7.0
/* Metres from a crossing to the line at the edge of a roundabout. */
#define PAST_CROSSING 0.6

void wbm_paint_dash(const wbm_draper *draper, const wbm_style_line *line, wbm_xz middle, wbm_xz ahead, double length) {
    static const wbm_xz square[] = {{-1, -1}, {-1, 1}, {1, 1}, {1, -1}};
    const wbm_slot *slot = wbm_style_slot(draper->plan->node->style, line->material);
    const wbm_stencil *shape = line->shape;
    const wbm_area bounds = shape ? shape->bounds : (wbm_area){-1, -1, 1, 1};
    const wbm_xz *corners = shape ? shape->corners : square;
    for (size_t part = 0, start = 0; part < (shape ? shape->part_count : 1); part++) {
        wbm_convex polygon = {.count = (shape ? shape->ends[part] : WBM_COUNT_OF(square)) - start};
        for (size_t i = 0; i < polygon.count; i++, start++) {
            const double x = (corners[start].x - bounds.x0) / (bounds.x1 - bounds.x0) - 0.5,
                         z = (corners[start].z - bounds.z0) / (bounds.z1 - bounds.z0) - 0.5;
            polygon.corners[i] =
                wbm_xz_along(wbm_xz_along(middle, ahead, x * line->width), wbm_xz_right(ahead), z * length);
        }
        wbm_drape_convex(draper, slot, &polygon, ahead, WBM_STYLE_COAT);
    }
}

/* A transect, as the traffic that enters at one end of its ribbon sees it. */
typedef struct crossbar {
    const wbm_transect *transect;
    const wbm_draper *draper;
    wbm_xz ahead;
} crossbar;

static crossbar crossbar_on(wbm_junction_ground *ground, const wbm_transect *transect, int end) {
    return (crossbar){transect, wbm_ground_draper(ground, transect->is_mixed),
                      wbm_xz_scale(transect->forward, end ? -1 : 1)};
}

static crossbar crossbar_at(wbm_junction_ground *ground, const wbm_ribbon *ribbon, double s, int end) {
    return crossbar_on(ground, wbm_transect_at(ground, ribbon, s), end);
}

/* A corner is wider ahead of its transect. So a solid line is drawn out past the kerb, which then trims it. */
static wbm_range into_the_corners(const wbm_transect *transect, wbm_range run, double ahead) {
    const wbm_range kerbs = transect->kerbs, lanes = transect->carriageway;
    return (wbm_range){run.from - (run.from == kerbs.from ? wbm_min(ahead, lanes.from - kerbs.from) : 0),
                       run.to + (run.to == kerbs.to ? wbm_min(ahead, kerbs.to - lanes.to) : 0)};
}

/* Between two offsets, with its middle `past` metres ahead. Half a gap is left at each end. */
static void paint_run(const crossbar *bar, const wbm_style_line *line, double past, wbm_range run) {
    const double length = wbm_range_length(run), period = line->paint + line->gap;
    if (line->width == 0 || length < SHORTEST_RUN) return;
    if (period == 0) {
        run = into_the_corners(bar->transect, run, wbm_max(past + line->width / 2, 0));
        const wbm_xz middle = wbm_transect_place(bar->transect, (run.from + run.to) / 2);
        wbm_paint_dash(bar->draper, line, wbm_xz_along(middle, bar->ahead, past), bar->ahead, wbm_range_length(run));
        return;
    }
    const size_t count = (size_t)wbm_max(wbm_nearest_whole(length / period), 1);
    const double step = length / (double)count;
    for (size_t i = 0; i < count; i++) {
        const wbm_xz place = wbm_transect_place(bar->transect, run.from + ((double)i + 0.5) * step);
        wbm_paint_dash(bar->draper, line, wbm_xz_along(place, bar->ahead, past), bar->ahead,
                       step * line->paint / period);
    }
}

static void paint_roadways(const crossbar *bar, const wbm_style_line *line, double past, wbm_range offsets) {
    for (size_t i = 0; i < bar->transect->roadways.count; i++)
        paint_run(bar, line, past, wbm_range_intersection(bar->transect->roadways.items[i], offsets));
}

/* The offsets of each group of neighbouring lanes that a stop holds. The outermost reach to the kerbs. */
static wbm_ranges held_runs(const wbm_node_plan *plan, const wbm_stop_line *stop, const wbm_transect *transect) {
    const wbm_slice *slice = wbm_projection_at(stop->ribbon, transect->s, 0).slice;
    const size_t *edges = slice->layout->cars.edges;
    const wbm_uh *points = slice->points;
    const wbm_range whole = {points[edges[0]].u, points[edges[1]].u};
    const wbm_range lanes = transect->carriageway;
    const wbm_range kerbs = {lanes.from - transect->kerbs.from > WIDEST_FLARE ? lanes.from : transect->kerbs.from,
                             transect->kerbs.to - lanes.to > WIDEST_FLARE ? lanes.to : transect->kerbs.to};
    wbm_ranges runs = {0};
    for (size_t first = edges[0], last = first; first < edges[1]; first = ++last) {
        while (last < edges[1] && (wbm_stop_holds(plan, stop, slice, last) ||
                                   (last > first && points[last + 1].u - points[last].u < SAME_OFFSET)))
            last++;
        const wbm_range held = wbm_stop_uncovered(plan->stop_lines, stop, (wbm_range){points[first].u, points[last].u});
        if (held.to <= held.from || !wbm_ribbon_is_paved(stop->ribbon, transect->s, (held.from + held.to) / 2))
            continue;
        WBM_APPEND(
            plan->arena, &runs,
            (wbm_range){held.from < whole.from + SAME_OFFSET ? kerbs.from : wbm_transect_offset_of(transect, held.from),
                        held.to > whole.to - SAME_OFFSET ? kerbs.to : wbm_transect_offset_of(transect, held.to)});
    }
    return runs;
}

/* Where traffic gives way to a road that it meets at an angle, its line follows that road's edge. The line then turns
 * about its end that is nearer to that road, so that no part of it lies behind the place where traffic waits. */
static const wbm_transect *transect_of_line(wbm_junction_ground *ground, const wbm_stop_line *stop, double s) {
    const wbm_ribbon *ribbon = stop->ribbon;
    const wbm_projection middle = wbm_projection_at(ribbon, s, (stop->offsets.from + stop->offsets.to) / 2);
    const wbm_projection other = wbm_plan_nearest_other(ground->plan, ribbon, wbm_projection_place(&middle));
    if (stop->control == WBM_CONTROL_SIGNALS || other.distance > NEAR_THE_EDGE || other.beyond != 0 ||
        other.ribbon->member->precedence <= ribbon->member->precedence)
        return wbm_transect_at(ground, ribbon, s);
    const wbm_xz own = wbm_projection_forward(&middle), normal = wbm_xz_right(wbm_projection_forward(&other));
    const wbm_xz forward = wbm_xz_scale(normal, wbm_xz_dot(own, normal) < 0 ? -1 : 1);
    const double cosine = wbm_xz_dot(own, forward), sine = wbm_xz_cross(own, forward);
    const bool is_before_crossing = ribbon->member->rules[stop->end].has_crossing && s == stop->s;
    if (is_before_crossing || fabs(sine) < LEAST_SKEW ||
        fabs(sine) * wbm_range_length(stop->offsets) > MOST_LEAD * cosine)
        return wbm_transect_at(ground, ribbon, s);
    const double pivot = wbm_range_end(stop->offsets, (sine > 0) != stop->end);
    const wbm_range whole = ribbon->member->range;
    return wbm_skew_transect_at(ground, ribbon, wbm_clamp(s + pivot * sine / cosine, whole.from, whole.to), forward);
}

static void paint_stop_line(wbm_junction_ground *ground, const wbm_stop_line *stop, double s,
                            const wbm_style_approach *style) {
    const wbm_transect *transect = style->line_count ? transect_of_line(ground, stop, s) : NULL;
    for (const wbm_style_stop_line *own = style->lines; own < style->lines + style->line_count; own++) {
        const double middle = own->at + own->line.width / 2, moved = fabs(middle) > NEAR_THE_STOP ? middle : 0;
        const wbm_range whole = stop->ribbon->member->range;
        const double at = wbm_clamp(s + (stop->end ? -moved : moved), whole.from, whole.to);
        const crossbar bar =
            crossbar_on(ground, moved != 0 ? wbm_transect_at(ground, stop->ribbon, at) : transect, stop->end);
        const wbm_ranges runs = held_runs(ground->plan, stop, bar.transect);
        if (own->both_ways && runs.count) paint_roadways(&bar, &own->line, middle - moved, bar.transect->kerbs);
        for (size_t k = 0; !own->both_ways && k < runs.count; k++)
            paint_roadways(&bar, &own->line, middle - moved, runs.items[k]);
    }
}

void wbm_paint_stop_lines(wbm_junction_ground *ground) {
    const wbm_node_plan *plan = ground->plan;
    for (size_t i = 0; i < plan->stop_lines->count; i++) {
        const wbm_stop_line *stop = &plan->stop_lines->items[i];
        const wbm_style_approach *style = wbm_approach_style(plan->node, stop->control);
        paint_stop_line(ground, stop, stop->s, style);
        /* Traffic waits before a crossing, but a roundabout's edge is marked all the same. */
        const wbm_arm_rules *rules = &stop->ribbon->member->rules[stop->end];
        if (style != &plan->node->style->desc.roundabout || !stop->faces_arm || !rules->has_crossing) continue;
        paint_stop_line(ground, stop, wbm_range_end(wbm_range_grown(rules->crossing, PAST_CROSSING), !stop->end),
                        style);
    }
}

static void paint_crossing(wbm_junction_ground *ground, const wbm_ribbon *ribbon, int end) {
    const wbm_style_crossing *style = wbm_crossing_style(ground->plan->node);
    const wbm_range along = ribbon->member->rules[end].crossing;
    const double middle = (along.from + along.to) / 2, room = wbm_range_length(along);
    const crossbar bar = crossbar_at(ground, ribbon, middle, end);
    if (!wbm_ribbon_is_paved(ribbon, middle, bar.transect->carriageway.to - SHORTEST_RUN)) return;
    wbm_style_line bars = style->bars, border = style->border;
    border.width = wbm_min(border.width, room / 2);
    bars.width = wbm_min(bars.width, room - 2 * border.width);
    paint_roadways(&bar, &bars, 0, bar.transect->kerbs);
    /* Each has a transect of its own, since the corners' curves make the two differ in length. */
    for (int side = -1; side <= 1 && border.width > 0; side += 2) {
        const crossbar edge = crossbar_at(ground, ribbon, middle + side * (room - border.width) / 2, end);
        paint_roadways(&edge, &border, 0, edge.transect->kerbs);
    }
}

void wbm_paint_crossings(wbm_junction_ground *ground) {
    const wbm_node_plan *plan = ground->plan;
    for (size_t i = 0; i < 2 * plan->ribbon_count; i++) {
        const wbm_ribbon *ribbon = &plan->ribbons[i / 2];
        const int end = (int)(i % 2);
        if (ribbon->member->has_arm[end] && ribbon->member->rules[end].has_crossing)
            paint_crossing(ground, ribbon, end);
    }
}
