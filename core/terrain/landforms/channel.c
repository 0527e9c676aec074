/* Carves rivers into the ground, and finds the one at a place.
 *
 * As with a road's earthworks, each segment between two stations gives a ceiling and a floor. The ceiling is a
 * parabolic bed, and banks that rise from the water's edge. The floor is the same bed, and a low levee that holds the
 * water where the ground would not. The ground is raised to the highest floor and then cut down to the lowest ceiling,
 * so the order of the channels never matters, and no river dams another.
 *
 * Where two channels pass close by each other, the bank of the lower would cut through the levee of the higher. So each
 * gives both limits once more with banks that steepen into cliffs, and the ceiling stays over the ridge that those
 * allow.
 *
 * Beyond its ends a segment's limits draw back faster than the river falls. Otherwise the foot of some rapids would
 * undercut the banks at their head. */
#include "terrain/landforms/channel.h"

#include "terrain/earthworks/footprint.h"

/* Metres by which a levee stands over the water. */
#define LEVEE_HEIGHT 0.3
/* Metres of height over which the top of a bank is rounded off, at most; and for each metre from the water. */
#define ROUNDING 1.5
#define ROUNDING_GROWTH 0.4
/* Half widths by which a coarse tile widens a bed, at most. By then the river is under a pixel wide. */
#define MOST_WIDENING 8.0

/* Where a place lies from a segment. */
typedef struct segment_offset {
    double t; /* From 0 to 1 along it. */
    double distance;
} segment_offset;

static inline segment_offset offset_from(const wbm_channel_station *a, wbm_xz place) {
    const double t = wbm_xz_project(a->place, a[1].place, place);
    return (segment_offset){t, wbm_xz_distance(place, wbm_xz_along(a->place, wbm_xz_sub(a[1].place, a->place), t))};
}

static inline bool holds(wbm_area area, wbm_xz place) { return wbm_areas_touch(area, wbm_area_between(place, place)); }

static inline double bed_at(double distance, double half_width, double depth) {
    const double share = distance / half_width;
    return depth * (share * share - 1);
}

static inline void limit_place(wbm_ground_batch *batch, size_t i, const wbm_channel_station *a, double crest,
                               double widening) {
    const wbm_channel_station *b = a + 1;
    const wbm_xz place = {batch->x[i], batch->z[i]};
    const segment_offset at = offset_from(a, place);
    const double half_width = wbm_lerp(a->half_width, b->half_width, at.t), reach = wbm_lerp(a->reach, b->reach, at.t);
    const double edge = at.distance - half_width, cut_edge = wbm_max(at.distance - widening, 0) - half_width;
    if (cut_edge >= crest + reach) return;
    const double level = wbm_lerp(a->level, b->level, at.t), depth = wbm_lerp(a->depth, b->depth, at.t);
    const double slope = wbm_lerp(a->bank_slope, b->bank_slope, at.t);
    const double steepest = wbm_max(a->steepest, b->steepest);
    const double past = wbm_max(
        wbm_max(wbm_xz_dot(wbm_xz_sub(a->place, place), a->mitre), wbm_xz_dot(wbm_xz_sub(place, b->place), b->mitre)),
        0);
    const double cut = cut_edge < 0 ? bed_at(cut_edge + half_width, half_width, depth)
                                    : slope * wbm_slope_run(cut_edge, crest + reach);
    const double steep_cut = cut_edge < 0 ? cut : WBM_RIDGE_SLOPE * wbm_slope_run(cut_edge, crest);
    batch->ceilings[i] = wbm_min(batch->ceilings[i], level + cut + steepest * past);
    batch->steep_ceilings[i] = wbm_min(batch->steep_ceilings[i], level + steep_cut + steepest * past);
    const bool is_drowned = a->is_drowned != 0 || b->is_drowned != 0;
    /* It leaves no trace on a lake's bed that lies deeper than its own. */
    if (!is_drowned || batch->heights[i] > level + cut - ROUNDING) batch->edges[i] = wbm_min(batch->edges[i], edge);
    if (is_drowned) return;
    const double top = edge < 0 ? bed_at(at.distance, half_width, depth) : wbm_min(slope * edge, LEVEE_HEIGHT);
    const double dry_run = wbm_slope_run(edge - crest, reach), drawn_back = (steepest + 1) * past;
    batch->floors[i] = wbm_max(batch->floors[i], level + (top - WBM_LEVEE_SLOPE * dry_run) - drawn_back);
    batch->steep_floors[i] = wbm_max(batch->steep_floors[i], level + (top - WBM_RIDGE_SLOPE * dry_run) - drawn_back);
}

static void clear_limits(wbm_ground_batch *batch) {
    for (size_t i = 0; i < batch->count; i++) {
        batch->floors[i] = batch->steep_floors[i] = -INFINITY;
        batch->ceilings[i] = batch->steep_ceilings[i] = batch->edges[i] = INFINITY;
    }
    batch->has_limits = true;
}

void wbm_limit_by_channel(const wbm_landform *landform, wbm_ground_batch *batch) {
    const wbm_channel *channel = (const wbm_channel *)landform;
    const double crest = 2 * wbm_shore_width(channel->cell);
    for (const wbm_channel_station *a = channel->stations; a + 1 < channel->stations + channel->station_count; a++) {
        const double widening = wbm_min(batch->widening, MOST_WIDENING * a->half_width);
        const double extent = wbm_max(wbm_channel_extent(a, channel->cell), wbm_channel_extent(a + 1, channel->cell));
        const wbm_area area = wbm_area_grown(wbm_area_between(a->place, a[1].place), extent + widening);
        if (!wbm_areas_touch(area, batch->area)) continue;
        if (!batch->has_limits) clear_limits(batch);
        for (size_t i = 0; i < batch->count; i++) limit_place(batch, i, a, crest, widening);
    }
}

/* A polynomial smooth minimum rounds the top of the bank, and leaves the water's edge where it is. */
void wbm_carve_to_limits(wbm_ground_batch *batch) {
    for (size_t i = 0; i < batch->count; i++) {
        const double raised = wbm_max(batch->heights[i], batch->floors[i]);
        const double ceiling = wbm_max(batch->ceilings[i], wbm_min(batch->steep_floors[i], batch->steep_ceilings[i]));
        const double rounding = wbm_min(ROUNDING_GROWTH * batch->edges[i], ROUNDING);
        const double overlap = rounding - fabs(raised - ceiling);
        batch->heights[i] = wbm_min(raised, ceiling) - (overlap > 0 ? overlap * overlap / (4 * rounding) : 0);
    }
}

typedef struct channel_search {
    const wbm_xz *places;
    size_t count;
    wbm_area area;
    wbm_channel_point *points;
} channel_search;

/* A total order, so that the order of the visits does not show. */
static bool is_nearer(const wbm_channel_point *a, const wbm_channel_point *b) {
    const double first[] = {a->edge, -a->level, a->half_width, a->depth, a->fall, a->forward.x};
    const double second[] = {b->edge, -b->level, b->half_width, b->depth, b->fall, b->forward.x};
    for (size_t k = 0; k < WBM_COUNT_OF(first); k++) {
        if (first[k] != second[k]) return first[k] < second[k];
    }
    return a->forward.z < b->forward.z;
}

static wbm_channel_point point_at(const wbm_channel_station *a, segment_offset at) {
    const wbm_channel_station *b = a + 1;
    const double half_width = wbm_lerp(a->half_width, b->half_width, at.t);
    return (wbm_channel_point){.level = wbm_lerp(a->level, b->level, at.t),
                               .edge = at.distance - half_width,
                               .half_width = half_width,
                               .depth = wbm_lerp(a->depth, b->depth, at.t),
                               .fall = wbm_fall_after(a),
                               .forward = wbm_xz_unit(wbm_xz_sub(b->place, a->place))};
}

static void try_segment(const wbm_channel_station *a, double shore, wbm_xz place, wbm_channel_point *best) {
    const segment_offset at = offset_from(a, place);
    if (at.distance - wbm_lerp(a->half_width, a[1].half_width, at.t) > wbm_min(shore, best->edge)) return;
    const wbm_channel_point found = point_at(a, at);
    if (is_nearer(&found, best)) *best = found;
}

static bool search_channel(void *user, void *object) {
    const channel_search *work = user;
    const wbm_channel *channel = ((const wbm_plot *)object)->channel;
    if (!channel) return true;
    const double shore = wbm_shore_width(channel->cell);
    for (const wbm_channel_station *a = channel->stations; a + 1 < channel->stations + channel->station_count; a++) {
        const wbm_area area =
            wbm_area_grown(wbm_area_between(a->place, a[1].place), wbm_max(a->half_width, a[1].half_width) + shore);
        if (!wbm_areas_touch(area, work->area)) continue;
        for (size_t i = 0; i < work->count; i++) {
            if (holds(area, work->places[i])) try_segment(a, shore, work->places[i], &work->points[i]);
        }
    }
    return true;
}

void wbm_channels_find(const wbm_plot_index *waters, const wbm_xz *places, size_t count, wbm_channel_point *points) {
    for (size_t i = 0; i < count; i++) points[i] = (wbm_channel_point){-INFINITY, INFINITY};
    for (size_t first = 0; waters->by_id.count && first < count; first += WBM_PLOT_BATCH) {
        channel_search work = {places + first, count - first < WBM_PLOT_BATCH ? count - first : WBM_PLOT_BATCH};
        work.area = wbm_area_round(work.places, work.count);
        work.points = points + first;
        wbm_visit_plots_near(waters, work.area, search_channel, &work);
    }
}

typedef struct crossing_search {
    wbm_xz from, to;
    double t;
    wbm_channel_point point;
} crossing_search;

/* A point on a line counts as being to its left, so a chain of lines crosses a chain of segments just once. */
static bool cross_channel(void *user, void *object) {
    crossing_search *work = user;
    const wbm_channel *channel = ((const wbm_plot *)object)->channel;
    const wbm_xz line = wbm_xz_sub(work->to, work->from);
    for (size_t i = 0; channel && i + 1 < channel->station_count; i++) {
        const wbm_channel_station *a = &channel->stations[i];
        const double start = wbm_xz_cross(line, wbm_xz_sub(a->place, work->from));
        const double stop = wbm_xz_cross(line, wbm_xz_sub(a[1].place, work->from));
        if ((start > 0) == (stop > 0)) continue;
        const wbm_xz step = wbm_xz_sub(a[1].place, a->place);
        const double from = wbm_xz_cross(step, wbm_xz_sub(work->from, a->place));
        const double to = wbm_xz_cross(step, wbm_xz_sub(work->to, a->place));
        if ((from > 0) == (to > 0)) continue;
        const double t = from / (from - to);
        const wbm_channel_point found = point_at(a, (segment_offset){start / (start - stop), 0});
        if (t > work->t || (t == work->t && !is_nearer(&found, &work->point))) continue;
        work->t = t;
        work->point = found;
    }
    return true;
}

bool wbm_channels_cross(const wbm_plot_index *waters, wbm_xz from, wbm_xz to, double *t, wbm_channel_point *point) {
    crossing_search work = {from, to, INFINITY};
    wbm_visit_plots_near(waters, wbm_area_between(from, to), cross_channel, &work);
    *t = work.t;
    *point = work.point;
    return work.t < INFINITY;
}
