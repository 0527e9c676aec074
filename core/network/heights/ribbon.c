/* Lays one ribbon, and reads places from it. Its road is trimmed to the claim and the aprons, with a short collar
 * inside each arm. Slices stand at every change of zone, and between those as closely as the curvature asks. Each
 * keeps its deck: the heights across the carriageway. Between two slices everything is linear, by the ratio of a
 * place's distances from their planes. */
#include "network/heights/ribbon.h"

#include "base/assert.h"
#include "base/hash.h"
#include "network/declared.h"

/* Metres. A collar is this long where there is room, and never reaches a change of zone. */
#define COLLAR 1.0
#define SHORTEST_COLLAR 0.4
/* Metres that a road which goes on keeps at least. */
#define LEAST_LINK 0.5
/* Metres: how far the slices' chords may stray, and how near they stand at most in a bend. */
#define SLICE_ERROR 0.02
#define CLOSEST_SLICES 0.25
/* Metres: a bank's slope is carried on beyond the edge, and fades over about this distance. */
#define BANK_FADE 5.0
/* A carriageway is rough where it is steeper across than the first, by more than the second in metres. That is evened
 * out over the third. */
#define ROUGH_SLOPE 0.2
#define ROUGH_STEP 0.05
#define EVENING_LENGTH 8.0
/* Metres along for each that a ramp across a verge rises, and the most of the next strip that it may take for that. */
#define RAMP_RUN 8.0
#define RAMP_SHARE 0.4
/* Metres along: which side of a zone's end a place is on. */
#define NUDGE 0x1p-16

/* The zone just after (1) or just before (-1) a place, in the ribbon's count of `s`. */
static wbm_layout zone_beside(const wbm_alignment *alignment, double s, double way) {
    const double near = s + way * NUDGE, here = wbm_alignment_wrap(alignment, near);
    return (wbm_layout){wbm_zone_at(&alignment->zones, here),
                        alignment->spec->desc.closed ? wbm_path_round(near - here) : 0};
}

static double end_of_zone(const wbm_alignment *alignment, double s, double way) {
    const wbm_layout beside = zone_beside(alignment, s, way);
    return beside.lap + (way > 0 ? beside.zone->to : beside.zone->from);
}

static double collar_within(double length) { return wbm_min(COLLAR, 0.7 * length); }

double wbm_mouth_within(double apron) { return apron - collar_within(apron); }

double wbm_longest_apron(const wbm_member *member, int end) {
    return member->room[end] - wbm_min(LEAST_LINK, member->room[end] / 2);
}

/* Gives where the junction's middle ends. */
static double trim(wbm_member *member, int end, double apron, double extension) {
    const wbm_alignment *alignment = member->road->alignment;
    const double outward = end ? 1 : -1, claimed = wbm_range_end(member->claim, end), length = alignment->path.length;
    const double left = end ? length - claimed : claimed;
    double *mouth = end ? &member->range.to : &member->range.from;
    const bool is_ring = member->claim.to - member->claim.from >= length;
    const bool is_taken_in = extension > 0 && left == member->room[end] && left <= apron + extension;
    member->has_arm[end] =
        alignment->spec->desc.closed ? !is_ring : left >= wbm_shortest_stub(member->road) && !is_taken_in;
    if (!member->has_arm[end]) return *mouth = end ? length : 0;
    apron = wbm_min(apron + extension, wbm_longest_apron(member, end));
    *mouth = wbm_alignment_snap(alignment, claimed + outward * apron);
    const double change = end_of_zone(alignment, *mouth, -outward);
    if (fabs(change - *mouth) < wbm_min(SHORTEST_COLLAR, apron / 2)) *mouth = change;
    const double clear = wbm_min(fabs(*mouth - claimed), fabs(end_of_zone(alignment, *mouth, -outward) - *mouth));
    return *mouth - outward * collar_within(clear);
}

static void add_slice(wbm_arena *arena, wbm_ribbon *ribbon, double s, double way) {
    wbm_layout zone = zone_beside(ribbon->alignment, s, way);
    const wbm_layout *layout = ribbon->slices.count ? ribbon->slices.items[ribbon->slices.count - 1].layout : NULL;
    if (!layout || layout->zone != zone.zone || layout->lap != zone.lap) {
        zone.lanes = zone.cars = wbm_carriageway_of(zone.zone->morph);
        zone.dividers = wbm_dividers_of(arena, zone.zone->morph, zone.lanes);
        layout = wbm_arena_copy(arena, &zone, 1, sizeof zone);
    }
    WBM_APPEND(arena, &ribbon->slices, (wbm_slice){s, layout});
}

/* Adds the slices from `from` up to, but without, `to`, within one zone. */
static void add_slices(wbm_arena *arena, wbm_ribbon *ribbon, double from, double to) {
    const wbm_layout zone = zone_beside(ribbon->alignment, from, 1);
    const wbm_path_extremes most = wbm_path_extremes_between(&ribbon->alignment->path, from - zone.lap, to - zone.lap);
    const wbm_reach reach = zone.zone->morph->reach;
    const double turning = wbm_max(most.curvature[0], most.curvature[1]);
    const double bend = turning * (1 + turning * wbm_max(reach.side[0], reach.side[1])) + most.crest +
                        wbm_spline_extremes_between(&ribbon->member->regrade.lift, from, to).bend;
    const double step = wbm_clamp(sqrt(8 * SLICE_ERROR / (bend + 1e-9)), CLOSEST_SLICES, WBM_SLICE_SPACING);
    if (step < WBM_SLICE_SPACING && to - from > 4 * step) {
        add_slices(arena, ribbon, from, (from + to) / 2);
        add_slices(arena, ribbon, (from + to) / 2, to);
        return;
    }
    const size_t count = (size_t)ceil((to - from) / step);
    for (size_t i = 0; i < count; i++) add_slice(arena, ribbon, wbm_lerp(from, to, (double)i / (double)count), 1);
}

void wbm_ribbon_lay(wbm_arena *arena, wbm_ribbon *ribbon, const double aprons[2], const double extensions[2]) {
    wbm_member *member = ribbon->member;
    const double from = trim(member, 0, aprons[0], extensions[0]), to = trim(member, 1, aprons[1], extensions[1]);
    WBM_ARENA_RESERVE(arena, &ribbon->slices, 4 + (size_t)((to - from) / WBM_SLICE_SPACING));
    if (member->has_arm[0]) add_slice(arena, ribbon, member->range.from, 1);
    ribbon->inner[0] = ribbon->slices.count;
    for (double s = from; s < to;) {
        const double change = end_of_zone(ribbon->alignment, s, 1), stop = change > s ? wbm_min(change, to) : to;
        add_slices(arena, ribbon, s, stop);
        s = stop;
    }
    ribbon->inner[1] = ribbon->slices.count;
    add_slice(arena, ribbon, to, -1);
    if (member->has_arm[1]) add_slice(arena, ribbon, member->range.to, -1);
    WBM_ASSERT(ribbon->inner[0] < ribbon->inner[1]);
    for (size_t i = 1; i < ribbon->slices.count; i++)
        WBM_ASSERT(ribbon->slices.items[i - 1].s < ribbon->slices.items[i].s);
    wbm_ribbon_refit(arena, ribbon);
}

uint64_t wbm_ribbon_hash_heights(uint64_t hash, const wbm_ribbon *ribbon) {
    hash = wbm_regrade_hash(hash, &ribbon->member->regrade, ribbon->member->range);
    return wbm_regrade_hash(hash + 1, &ribbon->fit, (wbm_range){-INFINITY, INFINITY});
}

wbm_station wbm_ribbon_station(const wbm_ribbon *ribbon, const wbm_layout *layout, double s) {
    const wbm_regrade regrades[] = {ribbon->member->regrade, ribbon->fit};
    wbm_station station = wbm_regraded_station(ribbon->alignment, regrades, WBM_COUNT_OF(regrades), s);
    station.s = s;
    station.blend = wbm_zone_blend(layout->zone, s - layout->lap);
    wbm_station_coarsen(&station);
    return station;
}

wbm_phasing wbm_ribbon_phasing(const wbm_ribbon *ribbon, const wbm_world_desc *settings) {
    const wbm_alignment *alignment = ribbon->alignment;
    return (wbm_phasing){alignment->anchor.phase, alignment->spec->desc.closed ? alignment->path.length : 0,
                         wbm_hash_u64(alignment->seed, settings->seed), settings->drive_on == WBM_SIDE_LEFT};
}

const wbm_strips *wbm_layout_divider(const wbm_layout *layout, size_t edge) {
    const wbm_cross_section *cross_section = layout->zone->morph->ends;
    for (const wbm_strips *strips = layout->dividers.items;
         strips && strips < layout->dividers.items + layout->dividers.count; strips++) {
        if (edge >= wbm_cross_section_border(cross_section, strips->first) &&
            edge < wbm_cross_section_border(cross_section, strips->end))
            return strips;
    }
    return NULL;
}

wbm_divider_place wbm_divider_place_of(const wbm_layout *layout, wbm_strips divider) {
    const size_t first = wbm_cross_section_border(layout->zone->morph->ends, divider.first);
    return first < layout->cars.edges[0]    ? WBM_IN_LEFT_VERGE
           : first >= layout->cars.edges[1] ? WBM_IN_RIGHT_VERGE
                                            : WBM_IN_MEDIAN;
}

wbm_uh wbm_ramp_top(const wbm_layout *layout, const wbm_uh *points, wbm_strips divider) {
    const wbm_cross_section *cross_section = layout->zone->morph->ends;
    const bool is_right = wbm_divider_place_of(layout, divider) == WBM_IN_RIGHT_VERGE;
    const size_t edges[2] = {wbm_cross_section_border(cross_section, divider.first),
                             wbm_cross_section_border(cross_section, divider.end)};
    const wbm_uh foot = points[edges[!is_right]], top = points[edges[is_right]];
    const wbm_uh next = points[is_right ? edges[1] + 1 : edges[0] - 1];
    const double lacking = RAMP_RUN * fabs(top.h - foot.h) - fabs(top.u - foot.u), room = fabs(next.u - top.u);
    return lacking > 0 && room > 0 ? wbm_uh_between(top, next, wbm_min(lacking / room, RAMP_SHARE)) : top;
}

/* A point of the ground as the deck has it. */
static wbm_uh deck_point(const wbm_slice *slice, size_t point) {
    const wbm_layout *layout = slice->layout;
    const bool is_left = point<layout->cars.edges[0], is_right = point> layout->cars.edges[1];
    const wbm_strips *divider = is_left || is_right ? wbm_layout_divider(layout, point - is_right) : NULL;
    return divider ? wbm_ramp_top(layout, slice->points, *divider) : slice->points[point];
}

static void refit_slice(wbm_arena *arena, const wbm_ribbon *ribbon, wbm_slice *slice) {
    const wbm_layout *layout = slice->layout;
    const wbm_morph *morph = layout->zone->morph;
    slice->station = wbm_ribbon_station(ribbon, layout, slice->s);
    slice->points = morph->ends[0].ground.points;
    if (!morph->is_steady || wbm_blend_is_coarse(&slice->station.blend)) {
        wbm_uh *points = wbm_arena_alloc(arena, morph->ends[0].ground.count, sizeof *points);
        wbm_morph_ground(morph, slice->station.blend, points);
        slice->points = points;
    }
    const wbm_road_frame *frame = &slice->station.frame;
    slice->centre = wbm_xz_of(frame->centre);
    slice->forward = wbm_xz_scale(wbm_xz_right(wbm_xz_unit(wbm_xz_of(frame->right))), -1);
    const size_t *edges = layout->lanes.edges;
    for (int side = 0; side < 2; side++)
        slice->edges[side] = wbm_xz_of(wbm_frame_vertex(frame, slice->points[edges[side]]));
    if (!slice->deck) slice->deck = wbm_arena_alloc(arena, edges[1] - edges[0] + 1, sizeof *slice->deck);
    slice->deck_count = 0;
    for (size_t i = edges[0]; i <= edges[1]; i++) {
        if (i > edges[0] && wbm_layout_divider(layout, i - 1) && wbm_layout_divider(layout, i)) continue;
        const wbm_vec3 place = wbm_frame_place(frame, deck_point(slice, i));
        double offset = wbm_xz_cross(slice->forward, wbm_xz_sub(wbm_xz_of(place), slice->centre));
        if (slice->deck_count) offset = wbm_max(offset, slice->deck[slice->deck_count - 1].u);
        slice->deck[slice->deck_count++] = (wbm_uh){offset, place.y};
    }
    WBM_ASSERT(slice->deck_count > 0 && isfinite(slice->deck->h));
}

/* Draws the points of a rough run of a deck a share of the way to the line between its ends. */
static void even_run(wbm_uh *deck, size_t count, double share) {
    const wbm_uh chord[2] = {deck[0], deck[count - 1]};
    const double tilt = (chord[1].h - chord[0].h) / wbm_max(chord[1].u - chord[0].u, 1);
    bool is_rough = false;
    for (size_t i = 1; i < count; i++) {
        const wbm_uh run = wbm_uh_sub(deck[i], deck[i - 1]);
        is_rough |= fabs(run.h - tilt * run.u) > ROUGH_SLOPE * run.u + ROUGH_STEP;
    }
    for (size_t i = 1; is_rough && i + 1 < count; i++)
        deck[i].h = wbm_lerp(deck[i].h, wbm_ground_height(chord, 2, deck[i].u), share);
}

/* A berm or a step between lanes would be in the way of all that turns, so it sinks to an even slope past the mouths.
 * Dividers stand on the road's own heights, so their edges keep those. */
static void even_out(const wbm_ribbon *ribbon, const wbm_slice *slice) {
    const wbm_range middle = wbm_ribbon_middle(ribbon);
    double inside = EVENING_LENGTH;
    if (ribbon->member->has_arm[0]) inside = wbm_min(inside, slice->s - middle.from);
    if (ribbon->member->has_arm[1]) inside = wbm_min(inside, middle.to - slice->s);
    const size_t *edges = slice->layout->lanes.edges, *cars = slice->layout->cars.edges;
    for (size_t i = edges[0] + 1, first = 0, last = 0; i <= edges[1]; i++) {
        const bool before = wbm_layout_divider(slice->layout, i - 1), after = wbm_layout_divider(slice->layout, i);
        if (before && after) continue;
        last++;
        if (!before && !after && i < edges[1] && i != cars[0] && i != cars[1]) continue;
        even_run(slice->deck + first, last - first + 1, wbm_ease(inside / EVENING_LENGTH));
        first = last;
    }
}

void wbm_ribbon_refit(wbm_arena *arena, wbm_ribbon *ribbon) {
    for (size_t i = 0; i < ribbon->slices.count; i++) {
        refit_slice(arena, ribbon, &ribbon->slices.items[i]);
        even_out(ribbon, &ribbon->slices.items[i]);
    }
}

wbm_projection wbm_projection_at(const wbm_ribbon *ribbon, double s, double offset) {
    const wbm_slice *slices = ribbon->slices.items;
    const wbm_slice *slice = &slices[wbm_last_at_or_below(slices, ribbon->slices.count - 1, sizeof *slices, s)];
    return (wbm_projection){ribbon, slice, wbm_clamp((s - slice->s) / (slice[1].s - slice->s), 0, 1), s, offset};
}

wbm_xz wbm_projection_place(const wbm_projection *projection) {
    const wbm_slice *slice = projection->slice;
    return wbm_xz_between(wbm_xz_along(slice[0].centre, wbm_xz_right(slice[0].forward), projection->offset),
                          wbm_xz_along(slice[1].centre, wbm_xz_right(slice[1].forward), projection->offset),
                          projection->share);
}

static double height_on(const wbm_slice *slice, double offset, double beyond) {
    const wbm_road_frame *frame = &slice->station.frame;
    double height = wbm_ground_height(slice->deck, slice->deck_count, offset);
    const double aside = offset - wbm_clamp(offset, wbm_slice_edge(slice, 0), wbm_slice_edge(slice, 1));
    if (aside != 0 && frame->right.y != 0) {
        const double tilt = frame->right.y / wbm_xz_length(wbm_xz_of(frame->right));
        /* A gentle tilt is the lie of the land, and carries on. */
        const double gentle = wbm_clamp(tilt, -0.12, 0.12);
        height += aside * (gentle + (tilt - gentle) * BANK_FADE / (BANK_FADE + fabs(aside)));
    }
    return beyond == 0 ? height : height + beyond * wbm_frame_grade(frame);
}

double wbm_projection_height(const wbm_projection *projection) {
    return wbm_lerp(height_on(projection->slice, projection->offset, projection->beyond),
                    height_on(projection->slice + 1, projection->offset, projection->beyond), projection->share);
}

bool wbm_slice_has_pavements(const wbm_slice *slice) {
    const wbm_cross_section *own = slice->layout->zone->morph->ends;
    bool sides[2] = {false, false};
    for (const wbm_strip *strip = own->strips.items; strip < own->strips.items + own->strips.count; strip++)
        sides[strip->first > slice->layout->cars.edges[0]] |= wbm_section_has_lane(strip->slot->section, WBM_USE_FOOT);
    return sides[0] && sides[1];
}

wbm_xz wbm_slice_place(const wbm_slice *slice, double s, double u) {
    wbm_xz ends[2];
    for (int i = 0; i < 2; i++) {
        const double h = wbm_ground_height(slice[i].points, slice[i].layout->zone->morph->ends->ground.count, u);
        ends[i] = wbm_xz_of(wbm_frame_place(&slice[i].station.frame, (wbm_uh){u, h}));
    }
    return wbm_xz_between(ends[0], ends[1], (s - slice->s) / (slice[1].s - slice->s));
}
