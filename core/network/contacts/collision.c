/* The narrow phase of finding contacts: two proxies go in, and the parts of their contacts come out.
 *
 * Each chord of one is tried against each chord of the other that is near. Their ground, as trapezoids grown by the
 * margin that a junction's corner needs, is clipped one against the other, and then to where their heights are
 * close: what remains gives a length of each road. A tie is made where the chords themselves cross, or where a
 * road's end lies on the other's trapezoid. Roads from a map are tied at the nodes that both name instead, and
 * nowhere else. */
#include "geometry/convex.h"
#include "network/contacts/contact.h"

/* Metres: places with one name that lie further apart than this are a mistake. */
#define SAME_NAME_RANGE 10.0
/* The cosine of the widest angle at which an end heads into an edge. */
#define AHEAD_COSINE 0.5
/* Metres: roads that cross further apart in height than this stay clear of each other, however they are regraded. */
#define HIGH_BRIDGE 10.0
/* Edges make a slit where they are within so many metres of each other, and this sine of running side by side. */
#define SLIT_WIDTH 0.04
#define SLIT_SINE 0.025
/* Metres by which ground may lie further above other ground than where they join, and still be claimed with it. */
#define OVERLAP_SLACK 1.0

/* A chord of a proxy. */
typedef struct chord {
    const wbm_aligned_road *road;
    const wbm_proxy_point *ends; /* Two. */
    wbm_xz forward;
    double length;
} chord;

bool wbm_roads_may_meet(const wbm_aligned_road *a, const wbm_aligned_road *b) {
    const wbm_road_desc *first = wbm_aligned_desc(a), *second = wbm_aligned_desc(b);
    return !first->no_junctions && !second->no_junctions &&
           (first->level == second->level || wbm_roads_are_mapped(a, b));
}

static chord chord_of(const wbm_proxy *proxy, size_t i) {
    const wbm_xz step = wbm_xz_sub(proxy->points[i + 1].place, proxy->points[i].place);
    return (chord){proxy->road, &proxy->points[i], wbm_xz_unit(step), wbm_max(wbm_xz_length(step), 1e-9)};
}

static double share_along(const chord *of, wbm_xz place) {
    return wbm_clamp(wbm_xz_dot(wbm_xz_sub(place, of->ends->place), of->forward) / of->length, 0, 1);
}

static double offset_from(const chord *of, wbm_xz place) {
    return wbm_xz_cross(of->forward, wbm_xz_sub(place, of->ends->place));
}

static double s_at(const chord *of, double share) { return wbm_lerp(of->ends[0].s, of->ends[1].s, share); }

static double height_at(const chord *of, wbm_xz place) {
    const wbm_proxy_point *ends = of->ends;
    const double share = share_along(of, place),
                 offset = wbm_clamp(offset_from(of, place), ends->edges[0], ends->edges[1]);
    return wbm_lerp(ends[0].height, ends[1].height, share) + wbm_lerp(ends[0].tilt, ends[1].tilt, share) * offset;
}

static double verge_of(const chord *of) { return wbm_max(of->ends[0].verge, of->ends[1].verge); }

static wbm_convex ground_of(const chord *of, double margin) {
    const wbm_xz right = wbm_xz_right(of->forward);
    const wbm_proxy_point *a = &of->ends[0], *b = &of->ends[1];
    return (wbm_convex){
        {wbm_xz_along(a->place, right, a->edges[1] + margin), wbm_xz_along(b->place, right, b->edges[1] + margin),
         wbm_xz_along(b->place, right, b->edges[0] - margin), wbm_xz_along(a->place, right, a->edges[0] - margin)},
        4};
}

bool wbm_road_follows_terrain_at(const wbm_aligned_road *road, double s) {
    const wbm_road_desc *desc = wbm_aligned_desc(road);
    const double *point_s = road->alignment->point_s;
    const size_t before = wbm_last_at_or_below(point_s, desc->point_count, sizeof *point_s, s);
    const size_t after = s > point_s[before] ? (before + 1) % desc->point_count : before;
    for (int i = 0; i < 2; i++) {
        const wbm_road_point *point = &desc->points[i ? after : before];
        if (point->position.y.set || point->above.set) return false;
    }
    return s >= point_s[0] && road->tolerances.is_designed;
}

static double join_height(const chord pair[2], const double s[2]) {
    const bool are_free =
        wbm_road_follows_terrain_at(pair[0].road, s[0]) && wbm_road_follows_terrain_at(pair[1].road, s[1]);
    return are_free ? WBM_SMOOTHING_HEIGHT : WBM_JOIN_HEIGHT;
}

/* The lengths of both chords that some places lie beside. */
static wbm_contact_part part_over(const chord pair[2], const wbm_xz *places, size_t count, wbm_contact_kind kind) {
    wbm_contact_part part = {{pair[0].road, pair[1].road}, {{INFINITY, -INFINITY}, {INFINITY, -INFINITY}}, kind};
    for (size_t i = 0; i < 2 * count; i++) {
        const double s = s_at(&pair[i % 2], share_along(&pair[i % 2], places[i / 2]));
        part.ranges[i % 2] = wbm_range_union(part.ranges[i % 2], (wbm_range){s, s});
    }
    return part;
}

static void add_overlap(wbm_arena *arena, const chord pair[2], wbm_contact_parts *list) {
    /* A corner's verge is as wide as the wider of the two, all the way round. */
    const double verges[2] = {verge_of(&pair[0]), verge_of(&pair[1])};
    const double margin = wbm_proxy_margin(wbm_max(verges[0], verges[1]));
    wbm_convex shared = ground_of(&pair[0], margin + wbm_max(0, verges[1] - verges[0]) / 2);
    const wbm_convex other =
        ground_of(&pair[1], margin + wbm_max(0, verges[1] - verges[0]) / 2 + wbm_max(0, verges[0] - verges[1]));
    wbm_convex_clip(&shared, other.corners, other.count);
    if (!shared.count) return;
    const double near[2] = {s_at(&pair[0], share_along(&pair[0], *shared.corners)),
                            s_at(&pair[1], share_along(&pair[1], *shared.corners))};
    const double tallest = join_height(pair, near) + OVERLAP_SLACK;
    for (int above = 0; above < 2; above++) {
        double values[WBM_MAX_CONVEX];
        for (size_t i = 0; i < shared.count; i++) {
            const double gap = height_at(&pair[above], shared.corners[i]) - height_at(&pair[!above], shared.corners[i]);
            values[i] = tallest - gap;
        }
        wbm_convex_keep(&shared, values);
    }
    if (!shared.count) return;
    WBM_APPEND(arena, list, part_over(pair, shared.corners, shared.count, WBM_CONTACT_GROUND));
}

static wbm_xz edge_point(const chord *of, int end, int side) {
    return wbm_xz_along(of->ends[end].place, of->ends[end].right, of->ends[end].edges[side]);
}

/* Narrows a range of shares to those at which something that changes evenly from `from` to `to` is not below 0. */
static void keep_positive(wbm_range *shares, double from, double to) {
    if (from < 0 && to < 0) shares->to = -1;
    if (from < 0 && to >= 0) shares->from = wbm_max(shares->from, from / (from - to));
    if (from >= 0 && to < 0) shares->to = wbm_min(shares->to, from / (from - to));
}

/* Where one side of the first chord runs against the second's edge that faces it. */
static void add_slit(wbm_arena *arena, const chord pair[2], int side, wbm_contact_parts *list) {
    const int facing = wbm_xz_dot(pair[0].forward, pair[1].forward) > 0 ? !side : side;
    const wbm_xz start = edge_point(&pair[0], 0, side), run = wbm_xz_sub(edge_point(&pair[0], 1, side), start);
    const wbm_xz along = wbm_xz_unit(run),
                 other[2] = {edge_point(&pair[1], 0, facing), edge_point(&pair[1], 1, facing)};
    if (fabs(wbm_xz_cross(along, wbm_xz_unit(wbm_xz_sub(other[1], other[0])))) > SLIT_SINE) return;
    double ahead[2], aside[2];
    for (int i = 0; i < 2; i++) {
        ahead[i] = wbm_xz_dot(along, wbm_xz_sub(other[i], start));
        aside[i] = wbm_xz_cross(along, wbm_xz_sub(other[i], start));
    }
    wbm_range shares = {0, 1};
    keep_positive(&shares, ahead[0], ahead[1]);
    keep_positive(&shares, wbm_xz_length(run) - ahead[0], wbm_xz_length(run) - ahead[1]);
    keep_positive(&shares, SLIT_WIDTH - aside[0], SLIT_WIDTH - aside[1]);
    keep_positive(&shares, SLIT_WIDTH + aside[0], SLIT_WIDTH + aside[1]);
    if (shares.from > shares.to) return;
    const wbm_xz ends[2] = {wbm_xz_between(other[0], other[1], shares.from),
                            wbm_xz_between(other[0], other[1], shares.to)};
    if (fabs(height_at(&pair[0], ends[0]) - height_at(&pair[1], ends[0])) > WBM_JOIN_HEIGHT) return;
    WBM_APPEND(arena, list, part_over(pair, ends, 2, WBM_CONTACT_SLIT));
}

wbm_tie wbm_tie_at(const wbm_aligned_road *const roads[2], const double s[2]) {
    wbm_tie tie = {0};
    wbm_path_point points[2];
    for (int i = 0; i < 2; i++) {
        const double length = wbm_aligned_length(roads[i]), end = s[i] < length / 2 ? 0 : length;
        tie.is_end[i] = !wbm_aligned_desc(roads[i])->closed && fabs(s[i] - end) <= WBM_JOIN_DISTANCE + WBM_PROXY_ERROR;
        tie.s[i] = tie.is_end[i] ? end : wbm_path_round(s[i]);
        points[i] = wbm_path_at(&roads[i]->alignment->path, tie.s[i]);
    }
    const wbm_xz apart = wbm_xz_of(wbm_sub(points[0].position, points[1].position));
    const double cosine = wbm_xz_dot(points[0].direction, points[1].direction);
    tie.position = wbm_between(points[0].position, points[1].position, 0.5);
    if (tie.is_end[0] && tie.is_end[1]) {
        const double onward = (tie.s[0] > 0) != (tie.s[1] > 0) ? cosine : -cosine;
        tie.is_gentle = onward >= WBM_GENTLE_COSINE && wbm_xz_length(apart) <= WBM_JOIN_REACH;
    } else if (tie.is_end[0] || tie.is_end[1]) {
        const int host = tie.is_end[0];
        tie.offset = wbm_xz_cross(points[host].direction, apart) * (host ? 1 : -1);
        tie.is_merge = fabs(cosine) >= WBM_MERGE_COSINE && fabs(tie.offset) > WBM_JOIN_DISTANCE;
        tie.position = points[tie.is_merge ? !host : host].position;
    }
    return tie;
}

static void add_tie(wbm_arena *arena, const wbm_aligned_road *a, const wbm_aligned_road *b, const double s[2],
                    wbm_contact_parts *list) {
    wbm_contact_part part = {.roads = {a, b}, .is_tie = true};
    part.tie = wbm_tie_at(part.roads, s);
    for (int i = 0; i < 2; i++) part.ranges[i] = (wbm_range){part.tie.s[i], part.tie.s[i]};
    WBM_APPEND(arena, list, part);
}

/* `suspect` is the gap up to which a failure to join is kept as a miss. */
static void add_tie_or_miss(wbm_arena *arena, const chord pair[2], const double s[2], double gap, double suspect,
                            bool is_at_end, wbm_contact_parts *list) {
    if (gap <= join_height(pair, s)) {
        add_tie(arena, pair[0].road, pair[1].road, s, list);
    } else if (gap <= suspect) {
        WBM_APPEND(arena, list,
                   (wbm_contact_part){{pair[0].road, pair[1].road},
                                      {{s[0], s[0]}, {s[1], s[1]}},
                                      WBM_CONTACT_MISS,
                                      .gap = gap,
                                      .is_at_end = is_at_end});
    }
}

static void add_crossing(wbm_arena *arena, const chord pair[2], wbm_contact_parts *list) {
    double shares[2];
    const wbm_proxy_point *a = pair[0].ends, *b = pair[1].ends;
    if (!wbm_segments_meet(a[0].place, a[1].place, b[0].place, b[1].place, shares)) return;
    const double gap = wbm_lerp(a[0].height, a[1].height, shares[0]) - wbm_lerp(b[0].height, b[1].height, shares[1]);
    const double s[2] = {s_at(&pair[0], shares[0]), s_at(&pair[1], shares[1])};
    add_tie_or_miss(arena, pair, s, fabs(gap), HIGH_BRIDGE, false, list);
}

/* If the chord `own` of the pair has an end of its road at its end `which`, and that lies on the other's ground. */
static void add_ending(wbm_arena *arena, const chord pair[2], int own, int which, wbm_contact_parts *list) {
    const wbm_proxy_point *end = &pair[own].ends[which];
    if (end->s != (which ? wbm_aligned_length(pair[own].road) : 0) || wbm_aligned_desc(pair[own].road)->closed) return;
    const chord *host = &pair[!own];
    const double share = share_along(host, end->place), offset = offset_from(host, end->place);
    const double left = wbm_min(0, wbm_lerp(host->ends[0].edges[0], host->ends[1].edges[0], share));
    const double right = wbm_max(0, wbm_lerp(host->ends[0].edges[1], host->ends[1].edges[1], share));
    const wbm_xz foot = wbm_xz_between(host->ends[0].place, host->ends[1].place, share);
    const wbm_xz across = wbm_xz_between(host->ends[0].right, host->ends[1].right, share);
    const wbm_xz nearest = wbm_xz_along(foot, share > 0 && share < 1 ? wbm_xz_right(host->forward) : across,
                                        wbm_clamp(offset, left, right));
    const double lacking = wbm_xz_distance(nearest, end->place);
    if (lacking > WBM_JUST_SHORT) return;

    double s[2];
    s[own] = end->s;
    s[!own] = s_at(host, share);
    const double gap = fabs(height_at(host, end->place) - end->height);
    if (lacking <= WBM_JOIN_REACH) {
        add_tie_or_miss(arena, pair, s, gap, wbm_road_follows_terrain_at(pair[own].road, end->s) ? INFINITY : 0, true,
                        list);
        return;
    }
    const double ahead = wbm_xz_dot(wbm_xz_sub(nearest, end->place), pair[own].forward) * (which ? 1 : -1);
    if (ahead < AHEAD_COSINE * lacking || gap > join_height(pair, s)) return;
    WBM_APPEND(arena, list,
               (wbm_contact_part){
                   {pair[0].road, pair[1].road}, {{s[0], s[0]}, {s[1], s[1]}}, WBM_CONTACT_SHORT, .gap = lacking});
}

/* Neighbouring chords of one road touch, and in a tight bend so do the next ones. */
static bool are_neighbours(const chord pair[2]) {
    if (pair[0].road != pair[1].road) return false;
    const wbm_proxy_point *a = pair[0].ends, *b = pair[1].ends;
    const double width = 2 * (wbm_max(-a->edges[0], a->edges[1]) + wbm_proxy_margin(a->verge));
    double gap = b[0].s - a[1].s;
    if (wbm_aligned_desc(pair[0].road)->closed) gap = wbm_min(gap, a[0].s + wbm_aligned_length(pair[0].road) - b[1].s);
    return gap < 2 * width;
}

static wbm_area area_of(const chord *of, double verge) {
    const wbm_proxy_point *a = &of->ends[0], *b = &of->ends[1];
    const double reach = wbm_max(wbm_max(-a->edges[0], a->edges[1]), wbm_max(-b->edges[0], b->edges[1]));
    return wbm_area_grown(wbm_area_between(a->place, b->place), reach + wbm_proxy_margin(verge) + 1.2 * verge);
}

/* The heights at which some points of a road may touch another. An end is reported however far it misses. */
static wbm_range reach_of(const wbm_aligned_road *road, const wbm_proxy_point *points, size_t count,
                          wbm_range heights) {
    const bool has_end = points->s == 0 || points[count - 1].s == wbm_aligned_length(road);
    return has_end ? (wbm_range){-INFINITY, INFINITY} : heights;
}

static wbm_range reach_of_chord(const chord *of) {
    return reach_of(of->road, of->ends, 2, wbm_proxy_heights(of->ends, 2));
}

/* Else a road that climbs on the spot, as a ramp in a tower does, would have every turn tested against every other. */
static bool are_storeys_apart(wbm_range a, wbm_range b) { return wbm_max(a.from - b.to, b.from - a.to) > HIGH_BRIDGE; }

void wbm_collide_proxies(wbm_arena *arena, const wbm_proxy *a, const wbm_proxy *b, wbm_contact_parts *list) {
    if (are_storeys_apart(reach_of(a->road, a->points, a->count, a->heights),
                          reach_of(b->road, b->points, b->count, b->heights)))
        return;
    const bool is_mapped = wbm_roads_are_mapped(a->road, b->road);
    for (size_t i = 0; i + 1 < a->count; i++) {
        chord pair[2] = {chord_of(a, i), {b->road, b->points}};
        const wbm_area area = area_of(&pair[0], verge_of(&pair[0]));
        if (!wbm_areas_touch(area, b->located.area)) continue;
        const wbm_range reach = reach_of_chord(&pair[0]);
        for (size_t k = a == b ? i + 2 : 0; k + 1 < b->count; k++) {
            pair[1] = (chord){b->road, &b->points[k]};
            if (!wbm_areas_touch(area, area_of(&pair[1], verge_of(&pair[1]))) || are_neighbours(pair)) continue;
            if (are_storeys_apart(reach, reach_of_chord(&pair[1]))) continue;
            pair[1] = chord_of(b, k);
            add_overlap(arena, pair, list);
            for (int side = 0; is_mapped && side < 2; side++) add_slit(arena, pair, side, list);
            if (is_mapped) continue;
            add_crossing(arena, pair, list);
            for (int end = 0; end < 4; end++) add_ending(arena, pair, end / 2, end % 2, list);
        }
    }
}

void wbm_collide_named_places(wbm_arena *arena, const wbm_aligned_road *a, const wbm_aligned_road *b,
                              wbm_contact_parts *list) {
    const wbm_named_place *first = b->places.items;
    for (size_t i = 0, start = 0; i < a->places.count; i++) {
        const wbm_named_place own = a->places.items[i];
        while (start < b->places.count && first[start].node < own.node) start++;
        for (size_t k = a == b ? i + 1 : start; k < b->places.count && first[k].node == own.node; k++) {
            const double s[2] = {own.s, first[k].s};
            if (a == b && wbm_ranges_touch(a->alignment, (wbm_range){s[0], s[0]}, (wbm_range){s[1], s[1]}, 1)) continue;
            const wbm_vec3 apart = wbm_sub(wbm_path_at(&a->alignment->path, s[0]).position,
                                           wbm_path_at(&b->alignment->path, s[1]).position);
            if (wbm_xz_length(wbm_xz_of(apart)) <= SAME_NAME_RANGE) add_tie(arena, a, b, s, list);
        }
    }
}
