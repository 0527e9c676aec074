/* Sweeps a far line: its simplified cross-section, and its skirts and decks.
 *
 * The line is cut into spans that have one cross-section, one support and one style, and each is thinned out to the
 * level's tolerance. A step that touches the cell's border is a span by itself. Its stations are the same at every
 * level, so the cells on both sides cut the same ground there. Chords may lie above the road by half a pixel, but below
 * it only by less than the terrain that is drawn at that distance keeps clear. */
#include "world/far/builder.h"

/* In pixels: how far a chord may stray aside, above, and below. */
#define STRAY_ASIDE 0.25
#define STRAY_ABOVE 0.4
#define STRAY_BELOW 0.07
/* Metres that are added to the last, and its limit. */
#define LEAST_STRAY 0.05
#define MOST_STRAY_BELOW 1.0
/* Metres beside its ground that a step's decks and shapes are taken to reach. */
#define OVERHANG 4.0
/* Metres: a skirt's least depth. */
#define LEAST_SKIRT 2.0
/* In pixels: a road that stands no further out of the ground needs no skirt. */
#define LEAST_DROP 3.0

/* No span has more proxies, which bounds the cost of thinning it out. */
enum { LONGEST_SPAN = 16 };

/* A place along a span. */
typedef struct wbm_far_row {
    wbm_far_station station;
    wbm_vec3 forward;
    double weight;    /* Of the morph. */
    double skirt;     /* Its depth. */
    bool needs_skirt; /* Up to the next row. */
} far_row;

typedef struct span {
    wbm_far_builder *builder;
    wbm_far_station *first, *last;
    wbm_far_across across;
} span;

/* How far the terrain may fall away under a station's edges: by its fill, and on a hillside by a part of a cell. */
static double drop_under(const span *work, const wbm_far_station *station) {
    if (!work->builder->line.snapshot->land.landscape.terrain) return 0;
    const double fill =
        wbm_max(wbm_far_edge(station, 0).y - station->ground[0], wbm_far_edge(station, 1).y - station->ground[1]);
    const double slope =
        fabs((double)station->ground[1] - station->ground[0]) / wbm_max(station->edges[1] - station->edges[0], 1);
    return 2 * wbm_max(fill, 0) + station->doubt + wbm_min(slope, 1) * WBM_FAR_TERRAIN_CELL * work->builder->pixel / 2;
}

static far_row row_of(const span *work, const wbm_far_station *station) {
    const wbm_far_line *line = &work->builder->line;
    const wbm_far_station *before = station - (station > line->stations.items),
                          *after = station + (station + 1 < line->stations.items + line->stations.count);
    return (far_row){*station, wbm_unit_or(wbm_sub(after->centre, before->centre), (wbm_vec3){1, 0, 0}),
                     wbm_zone_blend(work->across.zone, station->s).weight};
}

static void list_rows(const span *work) {
    wbm_far_builder *builder = work->builder;
    builder->rows.count = 0;
    double drop = 0;
    for (const wbm_far_station *station = work->first; station <= work->last; station++) {
        const double own = drop_under(work, station);
        drop = wbm_max(drop, own);
        if (!station->is_kept) continue;
        far_row row = row_of(work, station);
        row.skirt = LEAST_SKIRT + drop;
        if (builder->rows.count) {
            far_row *before = &builder->rows.items[builder->rows.count - 1];
            before->skirt = wbm_max(before->skirt, row.skirt);
            before->needs_skirt = drop >= LEAST_DROP * (builder->pixel - 1);
        }
        WBM_APPEND(builder->arena, &builder->rows, row);
        drop = own;
    }
}

static wbm_vec3 place_of(const span *work, const far_row *row, const wbm_far_strip_edge *edge) {
    const double share = wbm_lerp(edge->share[0], edge->share[1], row->weight);
    wbm_vec3 place =
        wbm_far_point(&row->station, wbm_lerp(row->station.edges[0], row->station.edges[1], share) + edge->aside);
    place.y += wbm_lerp(edge->h[0], edge->h[1], row->weight) - work->across.section->sink - edge->is_foot * row->skirt;
    return place;
}

/* A strip's two corners at an `s` between a row and the next. */
static void corners_at(const span *work, const wbm_far_strip *strip, const far_row *row, double s,
                       wbm_far_corner corners[2]) {
    if (s == row[1].station.s) row++;
    const bool is_between = s != row->station.s;
    const double t = is_between ? (s - row->station.s) / (row[1].station.s - row->station.s) : 0;
    wbm_vec3 places[2];
    for (int k = 0; k < 2; k++) {
        places[k] = place_of(work, row, &strip->edges[k]);
        if (is_between) places[k] = wbm_between(places[k], place_of(work, row + 1, &strip->edges[k]), t);
    }
    const wbm_vec3 forward = is_between ? wbm_between(row->forward, row[1].forward, t) : row->forward;
    const wbm_vec3 across = wbm_sub(places[1], places[0]), normal = wbm_unit_or(wbm_cross(across, forward), WBM_UP);
    const wbm_vec3 tangent = wbm_unit_or(wbm_cross(forward, normal), (wbm_vec3){1, 0, 0});
    for (int k = 0; k < 2; k++)
        corners[k] =
            (wbm_far_corner){places[k], normal, tangent, {k * wbm_length(across), work->first->s - s}, strip->blend};
}

static void sweep_range(const span *work, const wbm_far_strip *strip, wbm_range range) {
    wbm_far_builder *builder = work->builder;
    const far_row *rows = builder->rows.items, *last = rows + builder->rows.count - 1;
    const bool is_skirt = strip->edges[0].is_foot || strip->edges[1].is_foot;
    wbm_far_corner corners[2][2];
    bool follows = false;
    int near = 0;
    const far_row *row = &rows[wbm_last_at_or_below(rows, builder->rows.count - 1, sizeof *rows, range.from)];
    for (; row < last && row->station.s < range.to; row++) {
        if (is_skirt && !row->needs_skirt) {
            follows = false;
            continue;
        }
        if (!follows) corners_at(work, strip, row, wbm_max(row->station.s, range.from), corners[near]);
        corners_at(work, strip, row, wbm_min(row[1].station.s, range.to), corners[!near]);
        wbm_far_mesh_quad(&builder->mesh, &corners[near][0], &corners[near][1], &corners[!near][1], &corners[!near][0]);
        near = !near;
        follows = true;
    }
}

static void sweep_between_gaps(const span *work, const wbm_far_strip *strip, wbm_range range) {
    const wbm_far_ranges *gaps = &work->builder->gaps[strip->band];
    for (size_t i = wbm_far_gap_after(gaps, range.from); range.from < range.to; i++) {
        const wbm_range gap = i < gaps->count ? gaps->items[i] : (wbm_range){INFINITY, INFINITY};
        if (gap.from > range.from) sweep_range(work, strip, (wbm_range){range.from, wbm_min(gap.from, range.to)});
        range.from = gap.to;
    }
}

static void sweep_strip(const span *work, const wbm_far_strip *strip) {
    const wbm_range whole = {work->first->s, work->last->s};
    wbm_far_mesh_begin(&work->builder->mesh, strip->look);
    if (!strip->presence) {
        sweep_between_gaps(work, strip, whole);
        return;
    }
    const wbm_runs runs = wbm_presence_runs(work->builder->arena, strip->presence, whole);
    for (size_t i = 0; i < runs.count; i++)
        sweep_between_gaps(work, strip, wbm_range_intersection(whole, runs.items[i].range));
}

/* A place outward and up from one of the ground's edges. */
static wbm_far_strip_edge beside(const span *work, int side, double outward, double up) {
    wbm_far_strip_edge edge = work->across.section->rims[side];
    edge.aside = side ? outward : -outward;
    for (int end = 0; end < 2; end++) edge.h[end] += up;
    return edge;
}

/* From `top` down to `foot`, facing outward. */
static void sweep_side(const span *work, int side, wbm_far_strip_edge top, wbm_far_strip_edge foot, wbm_far_look look) {
    sweep_strip(work, &(wbm_far_strip){{side ? top : foot, side ? foot : top},
                                       look,
                                       .band = side ? WBM_FAR_RIGHT_VERGE : WBM_FAR_LEFT_VERGE});
}

static void sweep_skirts(const span *work, const wbm_far_works *works) {
    for (int side = 0; side < 2; side++) {
        wbm_far_strip_edge foot = beside(work, side, 0, 0);
        foot.is_foot = true;
        sweep_side(work, side, beside(work, side, 0, 0), foot,
                   (wbm_far_look){works->materials[WBM_SLOT_EARTH], .kind = WBM_MESH_STRUCTURE});
    }
}

/* A box girder that holds the real deck: a face at each side, which is its parapet too, and an underside. */
static void sweep_deck(const span *work, const wbm_far_works *works) {
    const wbm_half_outline *deck = &works->bridge.deck;
    wbm_far_look look = {works->materials[WBM_SLOT_BRIDGE], .kind = WBM_MESH_STRUCTURE};
    const wbm_far_strip_edge feet[2] = {beside(work, 0, 0, deck->lowest), beside(work, 1, 0, deck->lowest)};
    sweep_strip(work, &(wbm_far_strip){{feet[1], feet[0]}, look, .band = WBM_FAR_CARRIAGEWAY});
    for (int side = 0; side < 2; side++) {
        const wbm_far_strip_edge top = beside(work, side, deck->outermost, deck->highest);
        sweep_side(work, side, top, feet[side], look);
        sweep_side(work, side, beside(work, side, 0, 0), top, look);
    }
}

static void sweep_span(const span *work) {
    wbm_far_builder *builder = work->builder;
    const double pixel = builder->pixel;
    wbm_far_simplify(work->first, work->last,
                     (wbm_far_tolerance){STRAY_ASIDE * pixel, STRAY_ABOVE * pixel,
                                         wbm_min(LEAST_STRAY + STRAY_BELOW * pixel, MOST_STRAY_BELOW)});
    list_rows(work);
    const wbm_far_section *section = work->across.section;
    for (size_t i = 0; i < section->strips.count; i++) sweep_strip(work, &section->strips.items[i]);
    if (!builder->line.snapshot->land.landscape.terrain || !section->surface) return;
    const wbm_far_works *works = wbm_far_works_at(&builder->line, wbm_far_step_middle(work->first));
    (work->first->support == WBM_ON_GROUND ? sweep_skirts : sweep_deck)(work, works);
}

typedef enum whereabouts { OUTSIDE, ON_BORDER, INSIDE } whereabouts;

static whereabouts locate_step(wbm_area cell, const wbm_far_station *step) {
    wbm_bounds bounds = WBM_NO_BOUNDS;
    for (int k = 0; k < 4; k++) bounds = wbm_bounds_with(bounds, wbm_far_edge(&step[k / 2], k % 2));
    const wbm_area area = wbm_area_grown(wbm_area_of(bounds), OVERHANG);
    if (!wbm_areas_touch(area, cell)) return OUTSIDE;
    return area.x0 > cell.x0 && area.z0 > cell.z0 && area.x1 < cell.x1 && area.z1 < cell.z1 ? INSIDE : ON_BORDER;
}

/* Whether the step after a span's last station belongs to it too. */
static bool goes_on(const span *work) {
    wbm_far_builder *builder = work->builder;
    const wbm_far_station *first = work->first, *next = work->last;
    const wbm_alignment *alignment = builder->line.road->alignment;
    const double s = wbm_far_step_middle(next);
    if (next->support != first->support || next->proxy / LONGEST_SPAN != first->proxy / LONGEST_SPAN ||
        s >= work->across.zone->to || locate_step(builder->cell, next) != INSIDE)
        return false;
    if (alignment->steps.count > 1 &&
        wbm_alignment_step_at(alignment, s) != wbm_alignment_step_at(alignment, wbm_far_step_middle(first)))
        return false;
    return work->across.zone->morph->is_steady ||
           wbm_far_across_at(builder, builder->line.road, s).section == work->across.section;
}

void wbm_far_sweep(wbm_far_builder *builder) {
    wbm_far_line *line = &builder->line;
    const wbm_far_station *end = &line->stations.items[line->last];
    for (span work = {builder, &line->stations.items[line->first]}; work.first < end; work.first = work.last) {
        work.last = work.first + 1;
        const whereabouts where = locate_step(builder->cell, work.first);
        if (where == OUTSIDE || work.first->support == WBM_IN_TUNNEL) continue;
        work.across = wbm_far_across_at(builder, line->road, wbm_far_step_middle(work.first));
        while (where == INSIDE && work.last < end && goes_on(&work)) work.last++;
        sweep_span(&work);
    }
}
