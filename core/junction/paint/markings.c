/* A junction's paint. Each road's lines run on until it must give way, or lies under a greater road; an edge line
 * that another road opens turns to short dashes, and so does a solid line that turning traffic crosses. Then come the
 * markings of the junction's style. */
#include "junction/paint/markings.h"

#include "junction/paint/rails.h"
#include "junction/paint/styled.h"
#include "junction/paint/turning.h"
#include "network/rules/boxes.h"
#include "road/sweep/sweep_state.h"

/* Metres. */
#define EDGE_LINE_RANGE 0.7
#define WIDEST_LINE 0.35
#define SHORT_DASH 1.0
/* The least share of a dash that is painted. */
#define SCRAP_SHARE 0.4

typedef struct painter {
    const wbm_node_plan *plan;
    wbm_junction_ground *ground;
    wbm_cycle_marks cycle_marks;
    const wbm_ribbon *ribbon;
    const wbm_boxes *boxes;   /* Of that ribbon, */
    wbm_crossed_list crossed; /* as is this. */
} painter;

/* One of a layout's lines, between a slice and the next. */
typedef struct line {
    const wbm_slice *slice;
    const wbm_stripe *ends[2], *own;
    bool is_on_verge; /* So it shows only where the junction has paved that over. */
    bool is_inner;    /* It is too far from both edges to be an edge line. */
    bool is_barrier;  /* It is a solid line within the carriageway, which no traffic may cross. */
} line;

static void across_line(const line *paint, double s, wbm_xz sides[2]) {
    const wbm_layout *layout = paint->slice->layout;
    const double weight = wbm_zone_blend(layout->zone, s - layout->lap).weight;
    const double middle = wbm_lerp(paint->ends[0]->offset, paint->ends[1]->offset, weight);
    const double half = wbm_lerp(paint->ends[0]->width, paint->ends[1]->width, weight) / 2;
    for (int side = 0; side < 2; side++)
        sides[side] = wbm_slice_place(paint->slice, s, side ? middle + half : middle - half);
}

/* Whether a box leaves only a scrap of a dash. */
static bool is_scrap(const painter *job, wbm_range dash) {
    double left = dash.to - dash.from;
    for (const wbm_junction_box *box = job->boxes->items; box && box < job->boxes->items + job->boxes->count; box++) {
        if (box->ends_lines) left -= wbm_max(wbm_min(dash.to, box->range.to) - wbm_max(dash.from, box->range.from), 0);
    }
    const wbm_range whole = job->ribbon->member->range;
    return left < SCRAP_SHARE * (dash.to - dash.from) && dash.from >= whole.from && dash.to <= whole.to;
}

static void paint_dashes(const painter *job, const line *paint, wbm_range range, double length, double gap) {
    const wbm_phasing phasing = wbm_ribbon_phasing(job->ribbon, &job->plan->world->settings);
    const double period = gap > 0 ? wbm_phasing_spacing(&phasing, length + gap) : 0;
    for (int64_t n = gap > 0 ? (int64_t)floor((range.from + phasing.phase) / period) : 0;; n++) {
        const double start = (double)n * period - phasing.phase;
        const wbm_range whole = gap > 0 ? (wbm_range){start, start + length * period / (length + gap)} : range;
        const wbm_range dash = {wbm_max(whole.from, range.from), wbm_min(whole.to, range.to)};
        if (dash.from >= range.to) return;
        if (gap > 0 && (dash.to <= dash.from || is_scrap(job, whole))) continue;
        wbm_xz from[2], to[2];
        across_line(paint, dash.from, from);
        across_line(paint, dash.to, to);
        if (dash.to > dash.from)
            wbm_drape(wbm_ground_draper(job->ground, false), paint->own->slot, from, to, paint->own->coats_below);
        if (gap == 0) return;
    }
}

typedef enum showing { HIDDEN, BROKEN, SHOWN } showing;

/* Of two roads that cross, the one with priority keeps its lines. Of two that run along, the one whose surface shows.
 */
static bool prevails(const wbm_projection *own, const wbm_projection *other) {
    const size_t ours = own->ribbon->member->precedence, theirs = other->ribbon->member->precedence;
    return ours == theirs || wbm_run_along(own, other) ? own->ribbon->rank < other->ribbon->rank : ours > theirs;
}

static bool is_covered(const painter *job, const wbm_projection *own, wbm_xz place) {
    wbm_projections near;
    wbm_plan_project_close(job->plan, place, &near);
    for (const wbm_projection *other = near.items; other < near.items + near.count && other->distance == 0; other++) {
        if (other->ribbon != job->ribbon && !prevails(own, other)) return true;
    }
    return false;
}

static showing showing_among_roads(const painter *job, const line *paint, double s) {
    if (job->ground->hides_line || (job->ribbon->rank == 1 && paint->is_inner)) return SHOWN;
    wbm_xz sides[2];
    across_line(paint, s, sides);
    const wbm_xz place = wbm_xz_between(sides[0], sides[1], 0.5);
    const wbm_projection own = wbm_projection_between(job->ribbon, paint->slice, place);
    if (wbm_plan_covers(job->plan, job->ribbon, place, 0) && is_covered(job, &own, place)) return HIDDEN;
    if (paint->is_on_verge) {
        const wbm_projection other = wbm_plan_nearest_other(job->plan, job->ribbon, place);
        if (!other.ribbon || !wbm_ribbon_is_paved(other.ribbon, other.s, 0)) return HIDDEN;
        if (!wbm_run_along(&own, &other)) return job->ribbon->goes_through && prevails(&own, &other) ? BROKEN : HIDDEN;
    }
    for (int side = 0; side < 2; side++) {
        wbm_projection beside = own;
        beside.offset = wbm_projection_edge(&own, side) + (side ? 0.2 : -0.2);
        if (fabs(own.offset - wbm_projection_edge(&own, side)) > EDGE_LINE_RANGE) continue;
        const wbm_projection other = wbm_plan_nearest_other(job->plan, job->ribbon, wbm_projection_place(&beside));
        if (other.distance == 0 && prevails(&own, &other)) return BROKEN;
    }
    return SHOWN;
}

static showing showing_at(const painter *job, const line *paint, double s) {
    const wbm_layout *layout = paint->slice->layout;
    const double offset =
        wbm_lerp(paint->ends[0]->offset, paint->ends[1]->offset, wbm_zone_blend(layout->zone, s - layout->lap).weight);
    if (paint->own->width <= WBM_BROAD_PAINT &&
        wbm_cycle_marks_replace(job->plan, job->cycle_marks, job->ribbon, s, offset))
        return HIDDEN;
    const showing how = showing_among_roads(job, paint, s);
    return how == SHOWN && paint->is_barrier && wbm_line_is_crossed(job->crossed, s, offset) ? BROKEN : how;
}

/* Paints a length that lies in no box, in runs that show alike. */
static void paint_line(const painter *job, const line *paint, wbm_range range) {
    const size_t count = (size_t)ceil((range.to - range.from) / SHORT_DASH);
    const double step = (range.to - range.from) / (double)count;
    showing next = showing_at(job, paint, range.from + step / 2);
    for (size_t first = 0, end = 1; first < count; first = end++) {
        const showing how = next;
        while (end < count && (next = showing_at(job, paint, range.from + ((double)end + 0.5) * step)) == how) end++;
        const wbm_range run = {range.from + (double)first * step,
                               end < count ? range.from + (double)end * step : range.to};
        const wbm_marking *marking = paint->own->marking;
        if (how == SHOWN) paint_dashes(job, paint, run, marking->paint, marking->gap);
        if (how == BROKEN) paint_dashes(job, paint, run, SHORT_DASH, SHORT_DASH);
    }
}

static void paint_lines(const painter *job, const wbm_slice *slice, wbm_range range) {
    const wbm_layout *layout = slice->layout;
    const wbm_cross_section *ends = layout->zone->morph->ends;
    const int nearer = wbm_zone_blend(layout->zone, (range.from + range.to) / 2 - layout->lap).weight >= 0.5;
    for (size_t i = 0; i < ends->stripes.count && range.to > range.from; i++) {
        line paint = {slice, {&ends[0].stripes.items[i], &ends[1].stripes.items[i]}, &ends[nearer].stripes.items[i]};
        const wbm_uh *points = ends[nearer].ground.points;
        const double beside = wbm_max(points[layout->lanes.edges[0]].u - paint.own->offset,
                                      paint.own->offset - points[layout->lanes.edges[1]].u);
        paint.is_on_verge = beside > 0;
        paint.is_inner = layout->zone->morph->is_steady && beside < -2 * EDGE_LINE_RANGE;
        paint.is_barrier =
            paint.own->marking->gap == 0 && beside < -EDGE_LINE_RANGE && paint.own->width <= WBM_BROAD_PAINT;
        const bool is_edge_line = beside < EDGE_LINE_RANGE && paint.own->width <= WIDEST_LINE;
        const wbm_junction_ground *ground = job->ground;
        if (paint.own->absent || (!ground->hides_line && wbm_is_rail(job->plan, layout->zone->morph, i))) continue;
        /* An edge line does not follow the square end of a lane across the road that carries that on. */
        const bool jumps =
            fabs(paint.ends[1]->offset - paint.ends[0]->offset) > layout->zone->end - layout->zone->start;
        if (jumps || (ground->hides_line ? ground->hides_line(ground->user, job->ribbon, slice, paint.own->offset)
                                         : paint.is_on_verge && !is_edge_line))
            continue;
        const wbm_runs runs =
            wbm_presence_runs(job->plan->arena, paint.own->fitting.presence, wbm_range_moved(range, -layout->lap));
        for (size_t k = 0; k < runs.count; k++) {
            const wbm_range part = wbm_range_intersection(range, wbm_range_moved(runs.items[k].range, layout->lap));
            if (part.to > part.from) paint_line(job, &paint, part);
        }
    }
}

static void paint_ribbon(const painter *job) {
    const wbm_ribbon *ribbon = job->ribbon;
    const wbm_junction_box *boxes = job->boxes->items;
    for (const wbm_slice *slice = ribbon->slices.items; slice + 1 < ribbon->slices.items + ribbon->slices.count;
         slice++) {
        double from = slice->s;
        for (size_t i = 0; i < job->boxes->count && boxes[i].range.from < slice[1].s; i++) {
            if (!boxes[i].ends_lines || boxes[i].range.to <= from) continue;
            paint_lines(job, slice, (wbm_range){from, boxes[i].range.from});
            from = boxes[i].range.to;
        }
        paint_lines(job, slice, (wbm_range){from, slice[1].s});
    }
}

void wbm_junction_paint(wbm_junction_ground *ground) {
    const wbm_node_plan *plan = ground->plan;
    if (!plan->node->style) return;
    const bool is_inferred = plan->node->kind == WBM_NODE_JUNCTION && !ground->hides_line;
    painter job = {plan, ground};
    if (is_inferred) job.cycle_marks = wbm_find_cycle_marks(plan);
    for (size_t i = 0; i < plan->ribbon_count; i++) {
        job.ribbon = &plan->ribbons[i];
        job.boxes = &plan->boxes[i];
        if (is_inferred) job.crossed = wbm_find_crossed_lines(plan, job.ribbon);
        paint_ribbon(&job);
    }
    if (plan->node->kind != WBM_NODE_JUNCTION) return;
    wbm_paint_stop_lines(ground);
    wbm_paint_crossings(ground);
    if (!is_inferred) return;
    wbm_paint_cycle_marks(ground, job.cycle_marks);
    wbm_paint_gores(ground);
}
