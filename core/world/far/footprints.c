/* Makes the footprints that far lines have on coarse tiles.
 *
 * A road is taken in groups of proxies that count from its start, so every tile finds the same footprints, to the bit.
 * Each group is thinned out to chords, and each chord becomes one long bay. The bay's rectangle holds the edges of all
 * the stations that it replaces, and its sag reaches the lowest of them, so thinning buries nothing. As on the finished
 * road, a bridge only keeps the ground under its deck, and a tunnel asks nothing. */
#include "world/far/far.h"
#include "world/far/line.h"
#include "world/far/reach.h"

/* A slope's reach is the least one, and so many times what it would need to meet level ground. */
#define REACH_FACTOR 2.2
/* Metres: no road's skirt is shallower. */
#define LEAST_SKIRT 2.0
/* Of the spacing: how far a chord may stray aside, and up or down, and how much wider a bay is than its road, for the
 * far pieces' own chords. */
#define STRAY_ASIDE (1.0 / 16)
#define STRAY_IN_HEIGHT (1.0 / 80)
#define WIDENING (1.0 / 32)
/* Of what the spacing exceeds the least by. A narrower slope is only fitted to, and not dug: a vertex that happened to
 * lie on it would show bare earth over whole cells. */
#define NARROWEST_SLOPE (1.0 / 8)

typedef struct footprint_maker {
    wbm_far_line line;
    double spacing;
    wbm_footprint_list *footprints;
    const wbm_morph *morph;
    double lowest; /* Of its ground. */
} footprint_maker;

static double lowest_ground(footprint_maker *work, double from, double to) {
    const wbm_zones *zones = &work->line.road->alignment->zones;
    double lowest = INFINITY;
    for (const wbm_zone *zone = wbm_zone_at(zones, from), *last = wbm_zone_at(zones, to); zone <= last; zone++) {
        if (zone->morph != work->morph) {
            work->morph = zone->morph;
            work->lowest = wbm_min(wbm_line_extent(&zone->morph->ends[0].ground).low.h,
                                   wbm_line_extent(&zone->morph->ends[1].ground).low.h);
        }
        lowest = wbm_min(lowest, work->lowest);
    }
    return lowest;
}

static wbm_bay bay_between(footprint_maker *work, const wbm_footprint *footprint, const wbm_far_station *first,
                           const wbm_far_station *last) {
    const wbm_xz start = wbm_xz_of(first->centre), chord = wbm_xz_sub(wbm_xz_of(last->centre), start);
    const wbm_xz along = wbm_xz_unit(chord);
    const double grade = (last->centre.y - first->centre.y) / wbm_max(wbm_xz_length(chord), (last->s - first->s) / 2);
    wbm_bounds box = WBM_NO_BOUNDS;
    double run = 0;
    for (const wbm_far_station *station = first; station <= last; station++) {
        for (int side = 0; side < 2; side++) {
            const wbm_vec3 edge = wbm_far_edge(station, side);
            const wbm_xz from = wbm_xz_sub(wbm_xz_of(edge), start);
            const double fill = edge.y - station->ground[side];
            box = wbm_bounds_with(box, (wbm_vec3){wbm_xz_dot(from, along), 0, wbm_xz_cross(along, from)});
            run = wbm_max(run, fill > 0 ? fill / footprint->slopes.fill : -fill / footprint->slopes.cut);
        }
    }
    const double aside = (box.low.z + box.high.z) / 2, length = wbm_max(box.high.x - box.low.x, WBM_SHORTEST_BAY);
    const double half_width = (box.high.z - box.low.z) / 2 + WIDENING * work->spacing;
    const double base = first->centre.y + lowest_ground(work, first->s, last->s);
    const double y[2] = {base + grade * box.low.x + aside * first->tilt,
                         base + grade * box.high.x + aside * last->tilt};

    double sag = 0;
    for (const wbm_far_station *station = first; station <= last; station++) {
        for (int side = 0; side < 2; side++) {
            const wbm_vec3 edge = wbm_far_edge(station, side);
            const wbm_xz from = wbm_xz_sub(wbm_xz_of(edge), start);
            const double t = (wbm_xz_dot(from, along) - box.low.x) / length;
            const double over = wbm_lerp(y[0], y[1], t) - (base - first->centre.y) - edge.y +
                                (wbm_xz_cross(along, from) - aside) * wbm_lerp(first->tilt, last->tilt, t);
            sag = wbm_max(sag, over + station->doubt);
        }
    }
    /* The fit cuts a twisted bay into two flat triangles, which stray by up to a quarter of the twist. */
    sag += fabs(last->tilt - first->tilt) * half_width / 2;
    const wbm_xz place =
        wbm_xz_along(wbm_xz_along(wbm_xz_sub(start, footprint->origin), along, box.low.x), wbm_xz_right(along), aside);
    const float reach = (float)wbm_min(WBM_LEAST_REACH + REACH_FACTOR * run, WBM_FAR_SLOPE_REACH);
    unsigned roles = WBM_BAY_CUTS | WBM_BAY_CAPS | WBM_BAY_PAVES;
    if (first->support == WBM_ON_GROUND) roles |= WBM_BAY_FILLS | WBM_BAY_RESTS;
    if (run < NARROWEST_SLOPE * (work->spacing - WBM_FAR_SPACING)) roles &= ~(unsigned)(WBM_BAY_CUTS | WBM_BAY_FILLS);
    return (wbm_bay){(float)place.x,
                     (float)place.z,
                     (float)along.x,
                     (float)along.z,
                     (float)length,
                     (float)half_width,
                     {(float)y[0], (float)y[1]},
                     {(float)first->tilt, (float)last->tilt},
                     {reach, reach},
                     (float)sag,
                     roles};
}

/* Of stations with one support and one style. */
static void add_footprint(footprint_maker *work, wbm_far_station *first, wbm_far_station *last) {
    const double in_height = WBM_ROAD_CLEARANCE + STRAY_IN_HEIGHT * work->spacing;
    wbm_far_simplify(first, last, (wbm_far_tolerance){STRAY_ASIDE * work->spacing, in_height, in_height});
    size_t count = 0;
    for (const wbm_far_station *station = first; station < last; station++) count += station->is_kept;
    wbm_arena *arena = work->line.arena;
    const wbm_far_works *works = wbm_far_works_at(&work->line, wbm_far_step_middle(first));
    wbm_bay *bays = wbm_arena_alloc(arena, count, sizeof *bays);
    wbm_footprint *made = wbm_arena_alloc(arena, 1, sizeof *made);
    *made = (wbm_footprint){.origin = {wbm_nearest_whole(first->centre.x), wbm_nearest_whole(first->centre.z)},
                            .bays = bays,
                            .skirt = LEAST_SKIRT,
                            .slopes = works->slopes,
                            .earth = works->earth};
    for (const wbm_far_station *station = first + 1, *from = first; station <= last; station++) {
        if (!station->is_kept) continue;
        bays[made->bay_count++] = bay_between(work, made, from, station);
        from = station;
    }
    wbm_footprint_measure(made);
    WBM_APPEND(arena, work->footprints, made);
}

static bool are_alike(const wbm_alignment *alignment, const wbm_far_station *a, const wbm_far_station *b) {
    return a->support == b->support && a->proxy / WBM_FAR_GROUP == b->proxy / WBM_FAR_GROUP &&
           (alignment->steps.count == 1 || wbm_alignment_step_at(alignment, wbm_far_step_middle(a)) ==
                                               wbm_alignment_step_at(alignment, wbm_far_step_middle(b)));
}

wbm_status wbm_far_gather_footprints(const wbm_snapshot *snapshot, wbm_area area, double spacing, wbm_arena *arena,
                                     wbm_footprint_list *footprints, wbm_error *error) {
    footprint_maker work = {{snapshot, arena, spacing <= WBM_FAR_OVERPASS_SPACING}, spacing, footprints};
    const wbm_far_runs runs =
        wbm_far_runs_in(arena, snapshot, wbm_area_grown(area, WBM_FAR_FOOTPRINT_REACH), WBM_FAR_GROUP);
    for (size_t i = 0; i < runs.count; i++) {
        WBM_TRY(wbm_far_line_lay(&work.line, runs.items[i], error));
        wbm_far_station *stations = work.line.stations.items;
        for (size_t first = work.line.first, end = first; first < work.line.last; first = end) {
            while (end < work.line.last && are_alike(work.line.road->alignment, &stations[first], &stations[end]))
                end++;
            if (stations[first].support != WBM_IN_TUNNEL) add_footprint(&work, &stations[first], &stations[end]);
        }
    }
    return WBM_OK;
}
