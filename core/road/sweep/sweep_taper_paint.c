/* The paint of a taper: hatching on the room that is kept for something, and arrows in a lane that closes. */
#include "road/alignment/zone_lanes.h"
#include "road/sweep/sweep_state.h"

/* Metres. */
#define BORDER_WIDTH 0.12
#define BAR_LENGTH 0.5 /* Along the road. */
#define BAR_MARGIN 0.25
#define LEAST_BAR_SPACING 2.5
#define NARROWEST_HATCHED 0.3
#define SHAFT_WIDTH 0.18
#define HEAD_WIDTH 0.8
#define ARROW_SWERVE 1.0
/* The share of an arrow's length that is its head. */
#define HEAD_SHARE 0.35

typedef struct taper_painter {
    const wbm_sweep_state *work;
    const wbm_taper_paint *paint;
    wbm_range range; /* Of the sweep. */
} taper_painter;

/* The offsets between which the paint's ground lies at `s`. */
static wbm_range ground_at(const taper_painter *job, double s) {
    const wbm_sweep *sweep = job->work->sweep;
    const size_t k = wbm_last_at_or_below(sweep->stations, sweep->count - 1, sizeof(wbm_station), s);
    const wbm_uh *before = wbm_lattice_points(&job->work->ground, k),
                 *after = wbm_lattice_points(&job->work->ground, k + 1);
    const double t = wbm_clamp(wbm_station_share(&sweep->stations[k], s), 0, 1);
    const size_t first = job->paint->first, last = job->paint->last;
    return (wbm_range){wbm_lerp(before[first].u, after[first].u, t), wbm_lerp(before[last].u, after[last].u, t)};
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

/* A bar that runs from the ground's left side at `start` to its right, or the other way round, over `run` metres. */
static void add_bar(const taper_painter *job, double start, double run, bool starts_on_left, const double margins[2]) {
    const double along[4] = {0, wbm_min(BAR_LENGTH, run), wbm_max(BAR_LENGTH, run), run + BAR_LENGTH};
    wbm_paint_row rows[4];
    for (int k = 0; k < 4; k++) {
        wbm_range ground = ground_at(job, start + along[k]);
        ground = (wbm_range){ground.from + margins[0], ground.to - margins[1]};
        if (wbm_range_length(ground) < WBM_FINEST_DETAIL) return;
        const double behind = wbm_clamp((along[k] - BAR_LENGTH) / run, 0, 1), ahead = wbm_clamp(along[k] / run, 0, 1);
        const wbm_range shares = starts_on_left ? (wbm_range){behind, ahead} : (wbm_range){1 - ahead, 1 - behind};
        rows[k] = (wbm_paint_row){
            start + along[k],
            {wbm_lerp(ground.from, ground.to, shares.from), wbm_lerp(ground.from, ground.to, shares.to)}};
    }
    wbm_sweep_paint_rows(job->work, job->paint->slot, rows, 4);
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

/* Its bars lead traffic off it: going with that traffic, they run towards the side on which it passes. */
static void add_hatching(const taper_painter *job) {
    const wbm_sweep *sweep = job->work->sweep;
    double margins[2] = {0}, widest = 0;
    for (int side = 0; side < 2; side++) {
        const bool has_line = has_line_at(job, side), has_lane = has_lane_at(job, side);
        if (has_lane && !has_line) add_border(job, side);
        margins[side] = has_line ? BAR_MARGIN + BORDER_WIDTH : has_lane ? BAR_MARGIN : 0;
        widest = wbm_max(widest, wbm_range_length(ground_at(job, wbm_range_end(job->range, side))));
    }
    const int outer = job->paint->side > 0, passed = has_lane_at(job, outer) ? outer : !outer;
    const bool is_forward = outer != sweep->phasing.drives_on_left;
    const double length = wbm_range_length(job->range), count = round(length / wbm_max(LEAST_BAR_SPACING, widest));
    for (size_t i = 0; (double)i < count; i++) {
        const double spacing = length / count, middle = job->range.from + ((double)i + 0.5) * spacing;
        const double width = wbm_range_length(ground_at(job, middle)) - margins[0] - margins[1],
                     run = wbm_min(width, spacing - BAR_LENGTH);
        if (run >= NARROWEST_HATCHED) add_bar(job, middle - (run + BAR_LENGTH) / 2, run, passed == is_forward, margins);
    }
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
        const taper_painter job = {work, &sweep->paints[i], {sweep->stations->s, sweep->stations[sweep->count - 1].s}};
        if (!job.paint->is_arrow) add_hatching(&job);
        if (!job.paint->is_arrow || !is_driven_that_way(&job)) continue;
        add_arrow_part(&job, (wbm_range){0, 1 - HEAD_SHARE}, (wbm_range){SHAFT_WIDTH, SHAFT_WIDTH});
        add_arrow_part(&job, (wbm_range){1 - HEAD_SHARE, 1}, (wbm_range){HEAD_WIDTH, 0});
    }
}
