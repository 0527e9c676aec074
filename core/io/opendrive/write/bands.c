/* Lays a span's bands.
 *
 * The lanes for cars come from the lane graph, so that each band has its lane's line down its middle, even where that
 * swerves over other ground. A lane that merges gives way where it overlaps its neighbour, and so narrows to nothing.
 * Two that part from a lane for both ways narrow alike, each about its own line. A lane in a taper keeps to its own
 * ground instead, as the paint does. All other ground fills what these leave.
 *
 * A zone's two ends may differ in what their ground is for, so each half of a zone is a slab of its own. */
#include "io/opendrive/write/bands.h"

#include "base/assert.h"
#include "wayberm/query.h"

/* Metres: a shorter zone, such as a square end, gets no lane section, unless a lane moves further than this within it.
 */
#define SHORTEST_SLAB 0.5
#define UNMOVED 0.01
/* Metres along for each across, of a merge that is no swerve; and metres, of a taper that is as good as over. */
#define GENTLE_MERGE 8.0
#define THIN_END 0.5
/* Metres: ground that is never wider goes to its neighbour. */
#define SLIVER 0.01
/* Metres: within a node, the verges come and go in steps of this. */
#define NODE_SLAB 8.0
/* Metres above its own height from which a band is looked for. */
#define PROBE_HEADROOM 1.0
/* Metres: rounding. */
#define NO_OVERLAP 1e-9
enum { WIDTH_CHECKS = 8 };

double wbm_odr_slab_weight(const wbm_odr_slab *slab, double s) { return wbm_zone_blend(slab->part->zone, s).weight; }

/* The end of its lane section towards which a lane is merging at `s`, or -1. */
static int merging_end(const wbm_lane *lane, double s) {
    for (int end = 0; end < 2; end++) {
        if (lane->merges[end] && (s - lane->merges[end]->start) * (end ? 1 : -1) > 0) return end;
    }
    return -1;
}

/* Where a lane would lie if it shared no ground with its neighbours. */
static wbm_range car_extent(const wbm_odr_slab *slab, size_t car, double s) {
    const wbm_odr_car_lane *own = &slab->cars[car];
    const double weight = wbm_odr_slab_weight(slab, s), half = wbm_lerp(own->widths[0], own->widths[1], weight) / 2;
    if (own->own_ground) return wbm_odr_ground_at(own->own_ground, weight);
    s = wbm_clamp(s, slab->part->ends[0], slab->part->ends[1]);
    const int end = merging_end(own->lane, s);
    const double middle = end >= 0 && own->tapers[end]
                              ? wbm_lerp(own->across->offsets[0], own->across->offsets[1], weight)
                              : wbm_lane_offset(own->lane, s);
    return (wbm_range){middle - half, middle + half};
}

static bool gives_way(const wbm_odr_car_lane *car, double s) {
    const int end = merging_end(car->lane, s);
    return end >= 0 && !car->tapers[end];
}

static wbm_range scaled(wbm_range range, double share) {
    return wbm_range_grown(range, (share - 1) * wbm_range_length(range) / 2);
}

static void part_neighbours(wbm_range *left, wbm_range *right, int yielding) {
    if (yielding < 0) {
        *left = (wbm_range){wbm_min(left->from, right->from), right->from};
    } else if (yielding > 0) {
        *right = (wbm_range){left->to, wbm_max(right->to, left->to)};
    } else {
        const double wanted = wbm_max(wbm_range_length(*left) + wbm_range_length(*right), WBM_ODR_THINNEST) / 2;
        const double share = wbm_max(wbm_range_middle(*right) - wbm_range_middle(*left), 0) / wanted;
        *left = scaled(*left, share);
        *right = scaled(*right, share);
    }
}

static void lay_cars(const wbm_odr_slab *slab, double s) {
    for (size_t i = 0; i < slab->car_count; i++) {
        wbm_range *own = &slab->extents[i];
        *own = car_extent(slab, i, s);
        if (i > 0 && own[-1].to > own->from + NO_OVERLAP)
            part_neighbours(own - 1, own, gives_way(&slab->cars[i], s) - gives_way(&slab->cars[i - 1], s));
    }
}

/* Once the cars' lanes are laid. */
static wbm_range extent_of(const wbm_odr_slab *slab, const wbm_odr_band *band, double weight) {
    const size_t next = band->cars_before;
    if (!band->ground) return slab->extents[next];
    const wbm_range own = wbm_odr_ground_at(band->ground, weight);
    const double low = next > 0 ? slab->extents[next - 1].to : -INFINITY,
                 high = next < slab->car_count ? slab->extents[next].from : INFINITY;
    return (wbm_range){wbm_clamp(own.from, low, high), wbm_clamp(own.to, low, high)};
}

void wbm_odr_slab_borders(const wbm_odr_slab *slab, double s, wbm_uh *borders) {
    const double weight = wbm_odr_slab_weight(slab, s);
    lay_cars(slab, s);
    for (size_t i = 0; i < slab->count; i++) {
        const wbm_range own = extent_of(slab, &slab->bands[i], weight);
        if (i == 0 || (!slab->bands[i].ground && slab->bands[i - 1].ground))
            borders[i] = (wbm_uh){i ? wbm_max(own.from, borders[i - 1].u) : own.from};
        borders[i + 1] = (wbm_uh){wbm_max(own.to, borders[i].u)};
    }
}

/* The one that holds an offset at one end of the morph, or else the nearest. */
static const wbm_odr_ground *ground_under(const wbm_odr_grounds *grounds, int end, double offset) {
    const wbm_odr_ground *best = grounds->items;
    double least = INFINITY;
    for (const wbm_odr_ground *own = best; own < grounds->items + grounds->count; own++) {
        const wbm_range range = own->offsets[end];
        const double outside = wbm_max(range.from - offset, offset - range.to);
        if (own->type == WBM_ODR_DRIVING && outside < least) best = own, least = outside;
    }
    return best;
}

static double zone_offset(const wbm_lane *lane, double s) {
    const wbm_lane_section *own = lane->lane_section;
    const wbm_lane_zone *part = &own->zones[wbm_last_at_or_below(own->zones, own->zone_count, sizeof *part, s)];
    return wbm_zone_lane_offset(&part->across.items[lane - own->lanes], part->zone, s);
}

/* The width at one end of its lane section, of the ground on which a lane enters the last zone there. */
static double last_width(wbm_arena *arena, const wbm_lane *lane, int end) {
    const wbm_lane_section *own = lane->lane_section;
    const wbm_lane_zone *part = &own->zones[end ? own->zone_count - 1 : 0];
    const wbm_odr_grounds grounds = wbm_odr_grounds_of(arena, part->zone->morph, !end, lane->set->traffic.drive_on);
    const wbm_odr_ground *ground = ground_under(&grounds, !end, part->across.items[lane - own->lanes].offsets[!end]);
    return wbm_range_length(ground->offsets[end]);
}

/* A lane also merges ahead of a square end, or ahead of a taper that is too short to drive. And where it swerves off
 * the start of a longer taper, it is the swerve that a driver needs to know. */
static bool tapers(wbm_arena *arena, const wbm_lane *lane, int end) {
    const wbm_lane_merge *merge = lane->merges[end];
    if (!merge) return false;
    const double last = lane->lane_section->ends[end], early = wbm_lerp(merge->start, last, 0.1);
    const double apart[2] = {fabs(zone_offset(lane, merge->start) - zone_offset(merge->into, merge->start)),
                             fabs(zone_offset(lane, early) - zone_offset(merge->into, early))};
    const bool swerves = fabs(last - merge->start) < GENTLE_MERGE * fabs(merge->apart);
    return apart[1] < apart[0] - WBM_SAME_LANE_PLACE &&
           last_width(arena, lane, end) < (swerves ? THIN_END : WBM_ODR_USABLE_WIDTH);
}

static bool are_twins(const wbm_lane *a, const wbm_lane *b) {
    const double *ends = a->lane_section->ends;
    for (int i = 0; i <= 2; i++) {
        const double s = wbm_lerp(ends[0], ends[1], i / 2.0);
        if (fabs(wbm_lane_offset(a, s) - wbm_lane_offset(b, s)) > WBM_SAME_LANE_PLACE) return false;
    }
    return a->ends->way != b->ends->way;
}

typedef WBM_ARRAY(wbm_odr_car_lane) car_lanes;

/* With what holds for the whole lane section. */
static car_lanes list_cars(wbm_arena *arena, const wbm_lane_section *lane_section) {
    car_lanes cars = {0};
    for (const wbm_lane *lane = lane_section->lanes; lane < lane_section->lanes + lane_section->count; lane++) {
        size_t twin = 0;
        while (twin < cars.count && !are_twins(cars.items[twin].lane, lane)) twin++;
        if (twin == cars.count)
            WBM_APPEND(arena, &cars,
                       (wbm_odr_car_lane){lane, .tapers = {tapers(arena, lane, 0), tapers(arena, lane, 1)}});
        cars.items[twin].ways |= lane->ends->way > 0 ? WBM_ODR_FORWARD : WBM_ODR_BACKWARD;
    }
    return cars;
}

/* Exact geometry says where each lane lies, though the line of a narrow one draws in to its neighbour's. */
static const wbm_odr_ground *shaped_ground(const wbm_odr_grounds *grounds, const wbm_zone_lane *lane) {
    const wbm_odr_ground *best = NULL;
    double least = INFINITY;
    for (const wbm_odr_ground *own = grounds->items; own < grounds->items + grounds->count; own++) {
        double misfit = 0;
        for (int end = 0; end < 2; end++) {
            const bool is_as_wide = fabs(wbm_range_length(own->offsets[end]) - lane->widths[end]) < UNMOVED;
            misfit +=
                fabs(wbm_range_middle(own->offsets[end]) - lane->offsets[end]) + (is_as_wide ? 0 : WBM_MAX_SIDE_WIDTH);
        }
        if (own->type == WBM_ODR_DRIVING && misfit < least) best = own, least = misfit;
    }
    return best;
}

static const wbm_odr_car_lane *cars_in_zone(wbm_arena *arena, const car_lanes *cars, const wbm_lane_zone *part,
                                            const wbm_odr_grounds grounds[2]) {
    wbm_odr_car_lane *all = wbm_arena_copy(arena, cars->items, cars->count, sizeof *all);
    for (wbm_odr_car_lane *car = all; car < all + cars->count; car++) {
        const wbm_lane_section *own = car->lane->lane_section;
        car->across = &part->across.items[car->lane - own->lanes];
        for (int end = 0; end < 2; end++) {
            const wbm_odr_ground *ground = ground_under(&grounds[end], end, car->across->offsets[end]);
            car->widths[end] = wbm_range_length(ground->offsets[end]);
            if (car->tapers[!end] && part == &own->zones[end ? 0 : own->zone_count - 1]) car->own_ground = ground;
        }
        if (part->zone->morph->is_shaped && !part->zone->morph->is_step)
            car->own_ground = shaped_ground(grounds, car->across);
    }
    return all;
}

typedef struct slab_lister {
    wbm_odr_exporter *exporter;
    const wbm_odr_span *span;
    wbm_odr_slabs slabs;
    bool has_thin_ends; /* No lane has swerved off a taper that runs on into the lane section in hand. */
} slab_lister;

/* Ground of a lane for cars is theirs only as the thin end of a taper. Else their line has left it. */
static wbm_odr_band band_of(const wbm_odr_ground *ground, size_t cars_before, bool is_thin_end) {
    const bool is_left = ground->type == WBM_ODR_DRIVING && !is_thin_end;
    return (wbm_odr_band){is_left ? WBM_ODR_RESTRICTED : ground->type,
                          is_left ? 0 : ground->ways,
                          ground->slot,
                          ground->lane,
                          ground,
                          cars_before};
}

/* In the gap before each lane for cars, and after the last, it keeps each ground that shows there anywhere. */
static void list_bands(const slab_lister *work, wbm_odr_slab *slab, const wbm_odr_grounds *grounds) {
    wbm_arena *arena = work->exporter->scratch;
    const bool has_thin_ends = work->has_thin_ends && !slab->part->zone->morph->is_steady;
    WBM_ARRAY(wbm_odr_band) bands = {0};
    double *widest = WBM_ARENA_NEW(arena, double, (slab->car_count + 1) * grounds->count);
    bool *is_unfit = WBM_ARENA_NEW(arena, bool, (slab->car_count + 1) * grounds->count);
    for (int check = 0; check <= WIDTH_CHECKS; check++) {
        const double s = wbm_lerp(slab->range.from, slab->range.to, (double)check / WIDTH_CHECKS);
        const double weight = wbm_odr_slab_weight(slab, s);
        lay_cars(slab, s);
        for (size_t i = 0; i < (slab->car_count + 1) * grounds->count; i++) {
            const wbm_odr_band band = band_of(&grounds->items[i % grounds->count], i / grounds->count, false);
            const double width = wbm_range_length(extent_of(slab, &band, weight));
            const double whole = wbm_range_length(wbm_odr_ground_at(band.ground, weight));
            widest[i] = wbm_max(widest[i], width);
            is_unfit[i] |= width < whole - WBM_ODR_THINNEST || whole >= WBM_ODR_USABLE_WIDTH;
        }
    }
    for (size_t gap = 0, i = 0; gap <= slab->car_count; gap++) {
        for (size_t k = 0; k < grounds->count; k++, i++) {
            if (widest[i] >= SLIVER)
                WBM_APPEND(arena, &bands, band_of(&grounds->items[k], gap, has_thin_ends && !is_unfit[i]));
        }
        if (gap == slab->car_count) break;
        const wbm_odr_car_lane *car = &slab->cars[gap];
        const wbm_odr_ground *ground =
            car->own_ground ? car->own_ground : ground_under(grounds, slab->end, car->across->offsets[slab->end]);
        WBM_APPEND(arena, &bands, (wbm_odr_band){WBM_ODR_DRIVING, car->ways, ground->slot, ground->lane, NULL, gap});
    }
    slab->bands = bands.items;
    slab->count = bands.count;
}

/* Whether a node has built a band where its road would have it. */
static bool is_built(const slab_lister *work, const wbm_odr_slab *slab, const wbm_odr_band *band) {
    const double s = wbm_range_middle(slab->range);
    const wbm_road_frame frame = wbm_built_road_station(work->span->built, s).frame;
    const double u = wbm_range_middle(wbm_odr_ground_at(band->ground, wbm_odr_slab_weight(slab, s)));
    const wbm_vec3 place = wbm_frame_place(&frame, (wbm_uh){u, 0});
    const wbm_position position = {place.x, place.z, WBM_SOME(place.y + PROBE_HEADROOM)};
    wbm_hit hit;
    wbm_odr_require(work->exporter, wbm_snapshot_probe(work->exporter->snapshot, position, &hit, NULL));
    return hit.found && hit.section && hit.section->data == band->slot->section->data;
}

/* Where roads lie against each other in a node, the verges between them are gone, and would lie on the other's lanes.
 */
static void trim_verges(const slab_lister *work, wbm_odr_slab *slab) {
    size_t first = 0, end = slab->count;
    while (first < end && slab->bands[first].ground && !is_built(work, slab, &slab->bands[first])) first++;
    if (first == end) return;
    while (slab->bands[end - 1].ground && end > first + 1 && !is_built(work, slab, &slab->bands[end - 1])) end--;
    slab->bands += first;
    slab->count = end - first;
}

/* A lane section at an end of the span is needed however short, as turns and other roads lead into its lanes. */
static bool is_negligible(const wbm_odr_span *span, const wbm_lane_section *lane_section, const wbm_lane_zone *part) {
    const bool is_at_end = lane_section == span->lane_sections || lane_section == span->lane_sections + span->count - 1;
    bool is_still = part->ends[1] - part->ends[0] < SHORTEST_SLAB, has_longer = !is_at_end;
    for (size_t i = 0; is_still && !has_longer && i < lane_section->zone_count; i++) {
        const wbm_lane_zone *other = &lane_section->zones[i];
        has_longer = other->ends[1] - other->ends[0] >= SHORTEST_SLAB;
    }
    is_still &= has_longer;
    for (size_t i = 0; is_still && i < lane_section->count; i++) {
        const wbm_lane *lane = &lane_section->lanes[i];
        is_still = fabs(wbm_lane_offset(lane, part->ends[1]) - wbm_lane_offset(lane, part->ends[0])) < UNMOVED;
    }
    return is_still;
}

/* The first place after `s` at which a slab must end, or else the end of the zone's part. */
static double slab_end(const wbm_odr_span *span, const wbm_odr_slab *slab, double s) {
    const wbm_zone *zone = slab->part->zone;
    const double cuts[] = {zone->morph->is_steady ? s : (zone->start + zone->end) / 2, span->own.from, span->own.to,
                           slab->lane_section->corridor ? s : s + NODE_SLAB};
    const double last = slab->part->ends[1];
    double end = last;
    for (size_t i = 0; i < WBM_COUNT_OF(cuts); i++) {
        if (cuts[i] > s + SHORTEST_SLAB && cuts[i] < last - SHORTEST_SLAB) end = wbm_min(end, cuts[i]);
    }
    return end;
}

static void add_zone_slabs(slab_lister *work, const wbm_lane_section *lane_section, const wbm_lane_zone *part,
                           const car_lanes *cars) {
    wbm_arena *arena = work->exporter->scratch;
    const wbm_zone *zone = part->zone;
    wbm_odr_grounds grounds[2];
    for (int end = 0; end < 2; end++)
        grounds[end] = wbm_odr_grounds_of(arena, zone->morph, end, work->exporter->world.drive_on);
    wbm_odr_slab slab = {.range.to = part->ends[0],
                         .lane_section = lane_section,
                         .part = part,
                         .cars = cars_in_zone(arena, cars, part, grounds),
                         .car_count = cars->count,
                         .extents = WBM_ARENA_NEW(arena, wbm_range, cars->count)};
    while (slab.range.to < part->ends[1]) {
        slab.range = (wbm_range){slab.range.to, slab_end(work->span, &slab, slab.range.to)};
        slab.end = wbm_range_middle(slab.range) > (zone->start + zone->end) / 2;
        list_bands(work, &slab, &grounds[slab.end]);
        if (!lane_section->corridor) trim_verges(work, &slab);
        WBM_APPEND(arena, &work->slabs, slab);
    }
}

static bool keeps_to_tapers(wbm_arena *arena, const wbm_lane_section *lane_section, int end) {
    for (const wbm_lane *lane = lane_section->lanes; lane < lane_section->lanes + lane_section->count; lane++) {
        if (lane->merges[end] && !tapers(arena, lane, end)) return false;
    }
    return true;
}

wbm_odr_slabs wbm_odr_list_slabs(wbm_odr_exporter *exporter, const wbm_odr_span *span) {
    slab_lister work = {exporter, span};
    for (const wbm_lane_section *own = span->lane_sections; own < span->lane_sections + span->count; own++) {
        const car_lanes cars = list_cars(exporter->scratch, own);
        work.has_thin_ends =
            (own == span->lane_sections || keeps_to_tapers(exporter->scratch, own - 1, 1)) &&
            (own + 1 == span->lane_sections + span->count || keeps_to_tapers(exporter->scratch, own + 1, 0));
        for (const wbm_lane_zone *part = own->zones; part < own->zones + own->zone_count; part++) {
            if (!is_negligible(span, own, part)) add_zone_slabs(&work, own, part, &cars);
        }
    }
    WBM_ASSERT(work.slabs.count > 0);
    wbm_odr_slab *slabs = work.slabs.items;
    for (size_t i = 0; i < work.slabs.count; i++) {
        if (i == 0) slabs[i].range.from = span->range.from;
        slabs[i].range.to = i + 1 < work.slabs.count ? slabs[i + 1].range.from : span->range.to;
    }
    return work.slabs;
}
