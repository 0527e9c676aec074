/* A junction's paint. Each road's lines run on until it must give way, or lies under a higher-ranking road; an edge
 * line that another road opens turns to short dashes. Stop lines and crossings stand where a road gives way, and the
 * gore of a fork is hatched. */
#include "junction/paint/markings.h"
#include "junction/junction.h"
#include "junction/paint/drape.h"
#include "junction/paint/rails.h"
#include "network/rules/stop_lines.h"
#include "road/sweep/sweep_state.h"

/* Metres. */
#define EDGE_LINE_RANGE 0.7
#define WIDEST_LINE 0.35
#define SHORT_DASH 1.0
#define STOP_LINE 0.4
#define CROSSING_LENGTH 3.0
#define CROSSING_GAP 0.8
#define ZEBRA_BAR 0.5
#define GORE_BAR 0.6
#define GORE_SPACING 4.0
#define GORE_INSET 0.45
#define WIDEST_GORE 8.0
/* The least share of a dash that is painted. */
#define SCRAP_SHARE 0.4
/* Above the roads' own lines. */
#define TOP_COAT 2

typedef struct painter {
    const wbm_node_plan *plan;
    wbm_draper draper;
    const wbm_ribbon *ribbon;
    const wbm_boxes *boxes; /* Of that ribbon. */
    const wbm_slot *white;
} painter;

wbm_status wbm_paint_profile_create(wbm_registry *registry, wbm_profile **profile, wbm_error *error) {
    wbm_material white = {0};
    const wbm_material_desc look = {
        .name = "junction paint", .color = {true, {0.9F, 0.9F, 0.87F}}, .roughness = WBM_SOME(0.7)};
    WBM_TRY(wbm_material_create(registry, &look, &white, error));
    const wbm_surface_desc surface = {white, (wbm_uh[]){{0, 0}, {1, 0}}, 2};
    wbm_section *section = NULL;
    wbm_status status =
        wbm_section_create(registry, &(wbm_section_desc){.surfaces = &surface, .surface_count = 1}, &section, error);
    if (status == WBM_OK) status = wbm_profile_create(registry, &(wbm_profile_desc){.center = section}, profile, error);
    wbm_section_release(section);
    wbm_resource_release(registry, white.id);
    return status;
}

/* One of a layout's lines, between a slice and the next. */
typedef struct line {
    const wbm_slice *slice;
    const wbm_stripe *ends[2], *own;
    bool is_on_verge; /* So it shows only where the junction has paved that over. */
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
        if (gap > 0 && is_scrap(job, whole)) continue;
        wbm_xz from[2], to[2];
        across_line(paint, dash.from, from);
        across_line(paint, dash.to, to);
        if (dash.to > dash.from) wbm_drape(&job->draper, paint->own->slot, from, to, paint->own->coats_below);
        if (gap == 0) return;
    }
}

typedef enum showing { HIDDEN, BROKEN, SHOWN } showing;

static bool run_along(const wbm_projection *a, const wbm_projection *b) {
    return fabs(wbm_xz_cross(wbm_projection_forward(a), wbm_projection_forward(b))) < WBM_LEAST_CROSSING;
}

static showing showing_at(const painter *job, const line *paint, double s) {
    wbm_xz sides[2];
    across_line(paint, s, sides);
    const wbm_xz place = wbm_xz_between(sides[0], sides[1], 0.5);
    if (wbm_plan_covers(job->plan, job->ribbon, place, 0)) return HIDDEN;
    const wbm_projection own = wbm_projection_between(job->ribbon, paint->slice, place);
    if (paint->is_on_verge) {
        const wbm_projection other = wbm_plan_nearest_other(job->plan, job->ribbon, place);
        if (!other.ribbon) return HIDDEN;
        if (!run_along(&own, &other)) return job->ribbon->goes_through && !other.ribbon->goes_through ? BROKEN : HIDDEN;
    }
    for (int side = 0; side < 2; side++) {
        wbm_projection beside = own;
        beside.offset = wbm_projection_edge(&own, side) + (side ? 0.2 : -0.2);
        if (fabs(own.offset - wbm_projection_edge(&own, side)) > EDGE_LINE_RANGE) continue;
        const wbm_projection other = wbm_plan_nearest_other(job->plan, job->ribbon, wbm_projection_place(&beside));
        if (other.distance == 0 && other.ribbon->rank > job->ribbon->rank) return BROKEN;
    }
    return SHOWN;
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
        const bool is_edge_line = beside < EDGE_LINE_RANGE && paint.own->width <= WIDEST_LINE;
        if (paint.own->absent || wbm_is_rail(job->plan, layout->zone->morph, i)) continue;
        /* An edge line does not follow the square end of a lane across the road that carries that on. */
        const bool jumps =
            fabs(paint.ends[1]->offset - paint.ends[0]->offset) > layout->zone->end - layout->zone->start;
        if (jumps || (paint.is_on_verge && !is_edge_line)) continue;
        const wbm_runs runs =
            wbm_presence_runs(job->plan->arena, paint.own->fitting.presence, wbm_range_moved(range, -layout->lap));
        for (size_t k = 0; k < runs.count; k++) {
            const wbm_range part = wbm_range_intersection(range, wbm_range_moved(runs.items[k].range, layout->lap));
            if (part.to > part.from) paint_line(job, &paint, part);
        }
    }
}

static void paint_bar(const painter *job, wbm_range along, double left, double right) {
    wbm_xz rows[2][2];
    for (int i = 0; i < 4; i++) {
        const double s = wbm_range_end(along, i / 2);
        rows[i / 2][i % 2] = wbm_slice_place(wbm_projection_at(job->ribbon, s, 0).slice, s, i % 2 ? right : left);
    }
    wbm_drape(&job->draper, job->white, rows[0], rows[1], TOP_COAT);
}

/* Across each lane that enters the box. */
static void paint_stop_line(const painter *job, const wbm_stop_lines *stops, const wbm_stop_line *stop) {
    const double s = stop->s;
    const int end = stop->end;
    const wbm_slice *slice = wbm_projection_at(job->ribbon, s, 0).slice;
    for (size_t i = slice->layout->lanes.edges[0]; i < slice->layout->lanes.edges[1]; i++) {
        if (!wbm_stop_holds(job->plan, stop, slice, i)) continue;
        const wbm_range across =
            wbm_stop_uncovered(stops, stop, (wbm_range){slice->points[i].u, slice->points[i + 1].u});
        if (across.to > across.from)
            paint_bar(job, end ? (wbm_range){s - STOP_LINE, s} : (wbm_range){s, s + STOP_LINE}, across.from, across.to);
    }
}

static void paint_crossing(const painter *job, double s, int end) {
    const double near = s + (end ? -1 : 1) * (STOP_LINE + CROSSING_GAP), far = near + (end ? -1 : 1) * CROSSING_LENGTH;
    const wbm_slice *slice = wbm_projection_at(job->ribbon, near, 0).slice;
    const double left = slice->points[slice->layout->lanes.edges[0]].u,
                 width = slice->points[slice->layout->lanes.edges[1]].u - left;
    const size_t bars = (size_t)(width / (2 * ZEBRA_BAR));
    for (size_t i = 0; i < bars; i++) {
        const double middle = left + width * ((double)i + 0.5) / (double)bars;
        paint_bar(job, (wbm_range){wbm_min(near, far), wbm_max(near, far)}, middle - ZEBRA_BAR / 2,
                  middle + ZEBRA_BAR / 2);
    }
}

static void paint_crossings(const painter *job) {
    const wbm_ribbon *ribbon = job->ribbon;
    for (int end = 0; end < 2 && job->boxes->count; end++) {
        const wbm_junction_box *box = &job->boxes->items[end ? job->boxes->count - 1 : 0];
        if (ribbon->member->rules[end].has_crossing && ribbon->member->has_arm[end])
            paint_crossing(job, wbm_range_end(box->range, end), end);
    }
}

/* One slanting bar of the hatching between a road's edge and that of a higher-ranking one, where the two part. */
static void paint_gore(const painter *job, double s, int side) {
    wbm_projection own = wbm_projection_at(job->ribbon, s, 0);
    own.offset = wbm_projection_edge(&own, side) + (side ? GORE_INSET : -GORE_INSET);
    const wbm_xz start = wbm_projection_place(&own), forward = wbm_projection_forward(&own);
    const wbm_projection other = wbm_plan_nearest_other(job->plan, job->ribbon, start);
    const double gap = other.distance - GORE_INSET;
    if (gap < GORE_INSET || gap > WIDEST_GORE || other.beyond != 0 || other.ribbon->rank > job->ribbon->rank) return;
    if (!run_along(&own, &other) || !own.slice->layout->zone->morph->ends->stripes.count) return;
    const wbm_xz outward = wbm_xz_scale(wbm_xz_right(forward), side ? 1 : -1);
    const wbm_xz apart =
        wbm_xz_sub(wbm_projection_place(&(wbm_projection){other.ribbon, other.slice, other.share}), start);
    if (wbm_xz_dot(apart, outward) <= 0) return;
    /* It leans towards where the gore is wider. */
    const wbm_xz along = wbm_projection_forward(&other);
    const double parting = wbm_xz_dot(along, outward) * wbm_xz_dot(along, forward);
    const wbm_xz end = wbm_xz_along(wbm_xz_along(start, outward, gap), forward, copysign(gap, parting) * 0.7);
    const wbm_xz step = wbm_xz_scale(forward, side ? -GORE_BAR : GORE_BAR);
    wbm_drape(&job->draper, job->white, (wbm_xz[]){start, wbm_xz_add(start, step)},
              (wbm_xz[]){end, wbm_xz_add(end, step)}, TOP_COAT);
}

static bool is_in_a_box(const painter *job, double s) {
    for (size_t i = 0; i < job->boxes->count; i++) {
        if (s >= job->boxes->items[i].range.from - GORE_SPACING && s <= job->boxes->items[i].range.to + GORE_SPACING)
            return true;
    }
    return false;
}

static void paint_gores(const painter *job) {
    const wbm_range middle = wbm_ribbon_middle(job->ribbon);
    for (int64_t n = (int64_t)ceil(middle.from / GORE_SPACING); (double)n * GORE_SPACING < middle.to; n++) {
        const double s = (double)n * GORE_SPACING;
        for (int side = 0; side < 2 && !is_in_a_box(job, s); side++) paint_gore(job, s, side);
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
    paint_crossings(job);
    if (ribbon->rank > 1 && job->plan->node->kind == WBM_NODE_JUNCTION) paint_gores(job);
}

void wbm_junction_paint(const wbm_node_plan *plan, const wbm_boxes *boxes, const wbm_junction_surface *surface,
                        wbm_builder *builder) {
    if (!wbm_node_needs_paint(plan->node)) return;
    painter job = {plan, wbm_draper_of_surface(plan, surface, builder),
                   .white = plan->world->paint->cross_section.ground.edges->slot};
    for (size_t i = 0; i < plan->ribbon_count; i++) {
        job.ribbon = &plan->ribbons[i];
        job.boxes = &boxes[i];
        paint_ribbon(&job);
    }
    const wbm_stop_lines *stops = plan->stop_lines;
    for (size_t i = 0; i < stops->count; i++) {
        job.ribbon = stops->items[i].ribbon;
        if (stops->items[i].has_paint) paint_stop_line(&job, stops, &stops->items[i]);
    }
}
