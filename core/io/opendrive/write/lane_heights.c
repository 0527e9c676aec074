/* Gives each lane the heights of its two edges above the road's plane, which carry the crossfall and the kerbs.
 *
 * The format has each lane flat across. One for cars is laid through the ground under its middle, where they drive.
 * Along the road, some readers hold a height up to the next record and others interpolate. So there is a record
 * wherever a height has changed by the tolerance, and one where it starts to, which suits both. */
#include "io/opendrive/write/bands.h"
#include "io/opendrive/write/fit.h"

/* Metres by which a height may be off: in a lane with traffic, in any other, and at the end of a lane section. */
#define HEIGHT_TOLERANCE 0.008
#define VERGE_TOLERANCE 0.02
#define END_TOLERANCE 0.002
/* Metres. */
#define SHORTEST_STEP 0.05
#define LONGEST_STEP 16.0
#define NODE_STEP 1.0 /* A junction's ground has creases. */
/* Metres: a lane for cars whose ground is further off a plane is reported. */
#define UNEVEN 0.05
#define DECIMALS 9

typedef struct height_walk {
    wbm_odr_exporter *exporter;
    const wbm_odr_span *span;
    const wbm_odr_slab *slab;
    wbm_odr_section *section;
    wbm_uh *borders, *ground;
    size_t ground_count;
} height_walk;

/* The height of one edge of a range, past any wall or kerb face that stands there. */
static double edge_height(const height_walk *work, wbm_range range, int side) {
    for (size_t k = 1; k < work->ground_count; k++) {
        const wbm_uh *edge = &work->ground[side ? work->ground_count - 1 - k : k - 1];
        const wbm_range shared = wbm_range_intersection(range, (wbm_range){edge[0].u, edge[1].u});
        if (wbm_range_length(shared) < WBM_ODR_THINNEST / 2 || fabs(edge[1].h - edge[0].h) > edge[1].u - edge[0].u)
            continue;
        return wbm_lerp(edge[0].h, edge[1].h, (wbm_range_end(shared, side) - edge[0].u) / (edge[1].u - edge[0].u));
    }
    return wbm_ground_height(work->ground, work->ground_count, wbm_range_end(range, side));
}

static double height_at(const height_walk *work, double u) {
    return wbm_ground_height(work->ground, work->ground_count, u);
}

static void level_car_lane(const height_walk *work, double s, wbm_uh edges[2]) {
    const double bulge = height_at(work, (edges[0].u + edges[1].u) / 2) - (edges[0].h + edges[1].h) / 2;
    for (int side = 0; side < 2; side++) edges[side].h += bulge;
    if (work->slab->part->zone->morph->is_steady && fabs(bulge) > UNEVEN)
        wbm_odr_warn(work->exporter, work->span, s, "uneven_lane",
                     "a lane is curved across, but OpenDRIVE's lanes are flat; it is written through its middle");
}

/* By how much a node's finished ground lies above the road as that was fitted to it. */
static double lift_at(const height_walk *work, double s, double u) {
    const wbm_road_frame frame = wbm_built_road_station(work->span->built, s).frame;
    wbm_road_sample sample;
    wbm_odr_require(work->exporter, wbm_snapshot_road_at(work->exporter->snapshot, work->span->built->aligned->id, s,
                                                         wbm_frame_offset(&frame, u), &sample, NULL));
    return sample.position.y - wbm_frame_place(&frame, (wbm_uh){u, height_at(work, u)}).y;
}

/* The left and the right edge of each lane. */
static const wbm_uh *edges_at(const height_walk *work, double s) {
    const wbm_odr_slab *slab = work->slab;
    const wbm_cross_section *ends = slab->part->zone->morph->ends;
    const double weight = wbm_odr_slab_weight(slab, s);
    for (size_t i = 0; i < work->ground_count; i++)
        work->ground[i] = wbm_uh_between(ends[0].ground.points[i], ends[1].ground.points[i], weight);
    wbm_odr_slab_borders(slab, s, work->borders);
    wbm_uh *all = WBM_ARENA_NEW(work->exporter->scratch, wbm_uh, 2 * slab->count);
    for (size_t i = 0; i < slab->count; i++) {
        const wbm_range range = {work->borders[i].u, work->borders[i + 1].u};
        wbm_uh *edges = &all[2 * i];
        for (int side = 0; side < 2; side++)
            edges[side] = (wbm_uh){wbm_range_end(range, side), edge_height(work, range, side)};
        if (!slab->bands[i].ground) level_car_lane(work, s, edges);
        const double lift = slab->lane_section->corridor ? 0 : lift_at(work, s, wbm_range_middle(range));
        for (int side = 0; side < 2; side++) edges[side].h += lift;
    }
    wbm_odr_place_across(work->span, s, all, 2 * slab->count);
    return all;
}

typedef struct sample {
    double s;
    const wbm_uh *edges;
} sample;

static wbm_odr_height height_of(const height_walk *work, sample at, size_t lane) {
    const double s = wbm_odr_s_of(work->span, at.s) - work->section->s;
    /* One at the very end would hold for no length. */
    return (wbm_odr_height){
        wbm_clamp(s, 0, wbm_max(work->section->length - SHORTEST_STEP / 2, 0)),
        {wbm_odr_rounded(at.edges[2 * lane].h, DECIMALS), wbm_odr_rounded(at.edges[2 * lane + 1].h, DECIMALS)}};
}

static wbm_odr_height *last_height(const wbm_odr_lane *lane) {
    return lane->heights.items ? &lane->heights.items[lane->heights.count - 1] : NULL;
}

static void put_height(const height_walk *work, wbm_odr_lane *lane, wbm_odr_height height) {
    wbm_odr_height *last = last_height(lane);
    if (last && last->s >= height.s) {
        *last = (wbm_odr_height){last->s, {height.edges[0], height.edges[1]}};
    } else {
        WBM_APPEND(work->exporter->arena, &lane->heights, height);
    }
}

static double tolerance_of(const wbm_odr_band *band) { return band->ways ? HEIGHT_TOLERANCE : VERGE_TOLERANCE; }

static void take_step(const height_walk *work, sample from, sample to) {
    const bool is_end = wbm_odr_s_of(work->span, to.s) > work->section->s + work->section->length - SHORTEST_STEP / 2;
    for (size_t i = 0; i < work->section->count; i++) {
        wbm_odr_lane *lane = &work->section->lanes[i];
        const wbm_odr_height next = height_of(work, to, i), before = height_of(work, from, i);
        const wbm_odr_height *last = last_height(lane);
        const double tolerance = is_end ? END_TOLERANCE : tolerance_of(&work->slab->bands[i]);
        if (last && fabs(next.edges[0] - last->edges[0]) < tolerance &&
            fabs(next.edges[1] - last->edges[1]) < tolerance)
            continue;
        if (last && before.s - last->s > LONGEST_STEP && before.s < next.s) put_height(work, lane, before);
        put_height(work, lane, next);
    }
}

static bool differ(const height_walk *work, sample a, sample b) {
    for (size_t i = 0; i < 2 * work->slab->count; i++) {
        if (fabs(a.edges[i].h - b.edges[i].h) > tolerance_of(&work->slab->bands[i / 2]) / 2) return true;
    }
    return false;
}

static void walk(const height_walk *work, sample from, sample to, double longest) {
    const double length = to.s - from.s;
    if (length < 2 * SHORTEST_STEP || (length <= longest && !differ(work, from, to))) {
        take_step(work, from, to);
        return;
    }
    const sample middle = {from.s + length / 2, edges_at(work, from.s + length / 2)};
    walk(work, from, middle, longest);
    walk(work, middle, to, longest);
}

void wbm_odr_add_heights(wbm_odr_exporter *exporter, const wbm_odr_span *span, const wbm_odr_slab *slab,
                         wbm_odr_section *section) {
    const wbm_morph *morph = slab->part->zone->morph;
    const size_t ground_count = morph->ends->ground.count;
    const height_walk work = {exporter,
                              span,
                              slab,
                              section,
                              WBM_ARENA_NEW(exporter->scratch, wbm_uh, slab->count + 1),
                              WBM_ARENA_NEW(exporter->scratch, wbm_uh, ground_count),
                              ground_count};
    const wbm_range range = slab->range;
    const sample first = {range.from, edges_at(&work, range.from)}, last = {range.to, edges_at(&work, range.to)};
    const bool is_own = wbm_range_holds(span->own, wbm_range_middle(range)) && slab->lane_section->corridor;
    bool is_steady = morph->is_steady;
    for (size_t i = 0; i < slab->car_count; i++) {
        const wbm_lane *lane = slab->cars[i].lane;
        is_steady &= !lane->merges[0] && !lane->merges[1] && !lane->shift;
    }
    take_step(&work, first, first);
    walk(&work, first, last, !is_own ? NODE_STEP : is_steady ? INFINITY : LONGEST_STEP);
}
