/* The paint of a taper: hatching on the room that is kept for something, and arrows in a lane that closes. */
#include "road/alignment/zone_lanes.h"
#include "road/sweep/sweep_state.h"

/* Metres. */
#define BORDER_WIDTH 0.12
#define BAR_LENGTH 0.5 /* Along the road. */
#define BAR_MARGIN 0.25
#define BAR_SPACING 3.0
#define SHAFT_WIDTH 0.18
#define HEAD_WIDTH 0.8
#define ARROW_SWERVE 1.0
/* The share of an arrow's length that is its head. */
#define HEAD_SHARE 0.35

typedef struct taper_painter {
    const wbm_sweep_state *work;
    const wbm_taper_paint *paint;
    wbm_range range; /* Of the sweep. */
    int passed;      /* The side of hatching on which traffic passes: 0 for the left. */
} taper_painter;

/* The offsets between which the paint's ground lies at `s`. */
static wbm_range ground_at(const taper_painter *job, double s) {
    const wbm_sweep *sweep = job->work->sweep;
    const size_t k = wbm_last_at_or_below(sweep->stations, sweep->count - 1, sizeof(wbm_station), s);
    const wbm_uh *before = wbm_lattice_points(&job->work->ground, k),
                 *after = wbm_lattice_points(&job->work->ground, k + 1);
    const double t = wbm_clamp(wbm_station_share(&sweep->stations[k], s), 0, 1);
    const size_t first = job->paint->first, last = job->paint->last;
    wbm_range ground = {wbm_lerp(before[first].u, after[first].u, t), wbm_lerp(before[last].u, after[last].u, t)};
    const wbm_wedge wedge = job->paint->wedge;
    const double left = wedge.tip == wedge.base
                            ? 0
                            : wbm_range_length(ground) * wbm_clamp((wedge.base - s) / (wedge.base - wedge.tip), 0, 1);
    *(job->passed ? &ground.to : &ground.from) += job->passed ? -left : left;
    return ground;
}

/* A line along one side of the ground, or along its whole width where that is less. */
static void add_border(const taper_painter *job, int side) {
    const wbm_sweep *sweep = job->work->sweep;
    wbm_paint_row *rows = wbm_arena_alloc(job->work->builder->arena, sweep->count, sizeof *rows);
    for (size_t k = 0; k < sweep->count; k++) {
        const wbm_range ground = ground_at(job, sweep->stations[k].s);
        const double edge = wbm_range_end(ground, side), width = wbm_min(BORDER_WIDTH, wbm_range_length(ground));
        rows[k] = (wbm_paint_row){sweep->stations[k].s,
                                  side ? (wbm_range){edge - width, edge} : (wbm_range){edge, edge + width}};
    }
    wbm_sweep_paint_rows(job->work, job->paint->slot, rows, sweep->count);
}

typedef struct hatching {
    const taper_painter *job;
    double margins[2];
    double lean; /* The bars' offset rises by this for each metre along: 1 or -1. */
} hatching;

/* It runs backwards where the ground is too narrow for its margins. */
static wbm_range area_at(const hatching *area, double s) {
    const wbm_range ground = ground_at(area->job, s);
    return (wbm_range){ground.from + area->margins[0], ground.to - area->margins[1]};
}

/* The bar whose middle crosses the centreline at `start`. It has a corner wherever one of its sides meets one of the
 * area's. Those slant little, so a few steps of fixed-point iteration find them. */
static void add_bar(const hatching *area, double start) {
    const wbm_range range = area->job->range;
    double corners[4];
    for (int k = 0; k < 4; k++) {
        corners[k] = wbm_clamp(start, range.from, range.to);
        for (int step = 0; step < 4; step++) {
            const double s = start + area->lean * wbm_range_end(area_at(area, corners[k]), k / 2) +
                             (k % 2 ? BAR_LENGTH : -BAR_LENGTH) / 2;
            corners[k] = wbm_clamp(s, range.from, range.to);
        }
    }
    wbm_sort(corners, 4, sizeof *corners, wbm_compare_doubles);
    wbm_paint_row rows[4];
    for (int k = 0; k < 4; k++) {
        const wbm_range room = area_at(area, corners[k]);
        const double middle = area->lean * (corners[k] - start);
        if (wbm_range_length(room) < BORDER_WIDTH) return;
        rows[k] = (wbm_paint_row){corners[k],
                                  {wbm_clamp(middle - BAR_LENGTH / 2, room.from, room.to),
                                   wbm_clamp(middle + BAR_LENGTH / 2, room.from, room.to)}};
    }
    wbm_sweep_paint_rows(area->job->work, area->job->paint->slot, rows, 4);
}

static bool has_line_at(const taper_painter *job, int side) {
    const wbm_cross_section *ends = job->work->sweep->morph->ends;
    const size_t point = side ? job->paint->last : job->paint->first;
    for (size_t i = 0; i < ends->stripes.count; i++) {
        bool is_beside = ends->stripes.items[i].marking->gap == 0 &&
                         wbm_is_present(ends->stripes.items[i].fitting.presence, wbm_range_middle(job->range));
        for (int end = 0; end < 2; end++)
            is_beside &= fabs(ends[end].stripes.items[i].offset - ends[end].ground.points[point].u) < 2 * BAR_MARGIN;
        if (is_beside) return true;
    }
    return false;
}

/* Whether a lane lies just beyond one side of the ground. */
static bool has_lane_at(const taper_painter *job, int side) {
    const wbm_line *ground = &job->work->sweep->morph->ends->ground;
    const size_t edge = side ? job->paint->last : job->paint->first - 1;
    return edge < ground->count - 1 && ground->edges[edge].u[0] != WBM_OFF_LANES &&
           wbm_section_has_lane(ground->edges[edge].slot->section, WBM_USE_ANY);
}

/* Its bars lie at 45 degrees, and lead traffic off it: going with that, they run towards the side on which it passes.
 */
static void add_hatching(taper_painter *job) {
    const wbm_phasing *phasing = &job->work->sweep->phasing;
    const int outer = job->paint->side > 0, passed = job->passed = has_lane_at(job, outer) ? outer : !outer;
    const bool is_forward = outer != phasing->drives_on_left;
    hatching area = {job, .lean = passed == is_forward ? 1 : -1};
    wbm_range starts = {INFINITY, -INFINITY};
    for (int side = 0; side < 2; side++) {
        const bool is_slanted = side == passed && job->paint->wedge.tip != job->paint->wedge.base;
        const bool has_line = !is_slanted && has_line_at(job, side), has_lane = has_lane_at(job, side);
        if (has_lane && !has_line) add_border(job, side);
        area.margins[side] = has_line ? BAR_MARGIN + BORDER_WIDTH : has_lane ? BAR_MARGIN : 0;
        for (int end = 0; end < 2; end++) {
            const double offset = wbm_range_end(ground_at(job, wbm_range_end(job->range, end)), side);
            starts = wbm_range_union(starts, wbm_range_moved(job->range, phasing->phase - area.lean * offset));
        }
    }
    const double spacing = wbm_phasing_spacing(phasing, BAR_SPACING);
    for (int64_t n = (int64_t)floor(starts.from / spacing); (double)(n - 1) * spacing < starts.to; n++)
        add_bar(&area, (double)n * spacing - phasing->phase);
}

static bool is_driven_that_way(const taper_painter *job) {
    const wbm_sweep *sweep = job->work->sweep;
    const wbm_section *section = sweep->morph->ends->ground.edges[job->paint->first].slot->section;
    const wbm_side drive_on = sweep->phasing.drives_on_left ? WBM_SIDE_LEFT : WBM_SIDE_RIGHT;
    const wbm_direction wanted = job->paint->way > 0 ? WBM_DIRECTION_FORWARD : WBM_DIRECTION_BACKWARD;
    return section->data->lane_count &&
           wbm_lane_runs(&section->data->lanes->desc, section, job->paint->side, drive_on) == wanted;
}

/* The part of a deflection arrow between two shares of its length, which narrows from one width to another. */
static void add_arrow_part(const taper_painter *job, wbm_range shares, wbm_range widths) {
    enum { ROWS = 5 };
    wbm_paint_row rows[ROWS];
    const wbm_taper_paint *arrow = job->paint;
    for (int k = 0; k < ROWS; k++) {
        const double step = (double)k / (ROWS - 1), t = wbm_lerp(shares.from, shares.to, step),
                     s = arrow->s + arrow->way * (t - 0.5) * WBM_ARROW_LENGTH;
        const wbm_range ground = ground_at(job, s);
        const double middle = wbm_range_middle(ground) + arrow->lean * ARROW_SWERVE * (t * t - 0.5);
        rows[arrow->way > 0 ? k : ROWS - 1 - k] = (wbm_paint_row){
            s, wbm_range_grown((wbm_range){middle, middle}, wbm_lerp(widths.from, widths.to, step) / 2)};
    }
    wbm_sweep_paint_rows(job->work, arrow->slot, rows, ROWS);
}

void wbm_sweep_taper_paint(const wbm_sweep_state *work) {
    const wbm_sweep *sweep = work->sweep;
    for (size_t i = 0; i < sweep->paint_count; i++) {
        taper_painter job = {work, &sweep->paints[i], {sweep->stations->s, sweep->stations[sweep->count - 1].s}};
        if (!job.paint->is_arrow) add_hatching(&job);
        if (!job.paint->is_arrow || !is_driven_that_way(&job)) continue;
        add_arrow_part(&job, (wbm_range){0, 1 - HEAD_SHARE}, (wbm_range){SHAFT_WIDTH, SHAFT_WIDTH});
        add_arrow_part(&job, (wbm_range){1 - HEAD_SHARE, 1}, (wbm_range){HEAD_WIDTH, 0});
    }
}
