/* Lists the strips of a transition. Sections that find a partner (transition.c) share a strip, and the others have one
 * each, in the order of both profiles. This also decides how each of those ends, and what the stages need. */
#include "base/assert.h"
#include "road/section/carriageway.h"
#include "road/strips/staging.h"

#include <string.h>

/* Metres: carriageways that differ by less are equally wide. */
#define SAME_WIDTH 0.05

typedef struct planner {
    wbm_staging *staging;
    wbm_strip_list *list;
    wbm_cross_section sources[2]; /* With halved centres, and without the edge lines that have a strip of their own. */
    wbm_transition transition;
} planner;

/* The places in the list, from one up to and with the other, where a strip may go so that at one end of the transition
 * it lies just before a given strip of that cross-section. */
typedef struct places {
    size_t first, last;
} places;

static places places_before(const wbm_transition *transition, int end, size_t strip) {
    places found = {0, transition->matches.count};
    for (size_t i = 0; i < transition->matches.count; i++) {
        const size_t own = transition->matches.items[i].strips[end];
        if (own < strip) found.first = i + 1;
        if (own == strip) found.last = i;
    }
    return found;
}

static wbm_road_strip matched_strip(const planner *work, size_t index) {
    const size_t *strips = work->transition.matches.items[index].strips;
    const wbm_morph *morph = work->transition.morph;
    const wbm_strip *merged = &morph->ends->strips.items[index];
    wbm_road_strip strip = {.part_count = 2};
    if (strips[0] == WBM_NO_STRIP || strips[1] == WBM_NO_STRIP) {
        const int end = strips[0] == WBM_NO_STRIP;
        strip = wbm_road_strip_of(work->list->scratch, &work->sources[end], strips[end]);
        strip.parts->is_at[!end] = false;
    }
    for (int end = 0; strip.part_count == 2 && end < 2; end++) {
        wbm_strip_part *part = &strip.parts[end];
        const wbm_line *ground = &morph->ends[end].ground;
        *part = wbm_strip_part_of(&work->sources[end], strips[end]);
        part->is_at[!end] = false;
        part->first = merged->first;
        part->originals = morph->originals[end] + merged->first;
        part->matched = (wbm_line){ground->points + merged->first, ground->across + merged->first,
                                   ground->edges + merged->first, merged->last - merged->first + 1};
        strip.fittings[end] = wbm_fittings_on(work->list->scratch, &morph->ends[end], index);
    }
    strip.side = merged->side;
    return strip;
}

/* A strip with no ground, and the match before which it goes. */
typedef struct marker {
    size_t place;
    int order; /* Among those in one place, from the left. */
    wbm_road_strip strip;
} marker;

static marker spine_marker(const planner *work, int end) {
    const wbm_cross_section *source = &work->sources[end];
    size_t spine = 0, place = 0;
    while (spine < source->strips.count && source->strips.items[spine].side < 0) spine++;
    while (place < work->transition.matches.count && work->transition.morph->ends->strips.items[place].side < 0)
        place++;
    const places allowed = places_before(&work->transition, end, spine);
    return (marker){place < allowed.first  ? allowed.first
                    : place > allowed.last ? allowed.last
                                           : place,
                    0, wbm_spine_of(source, end)};
}

static size_t first_strip_from(const wbm_cross_section *cross_section, size_t point, int side) {
    const wbm_strips lanes = wbm_carriageway_strips(cross_section);
    WBM_ASSERT(point == wbm_cross_section_border(cross_section, side < 0 ? lanes.first : lanes.end));
    return side < 0 ? lanes.first : lanes.end;
}

/* Gives both profiles' edge lines on one side a strip of their own, so that the line never jumps. False if one has
 * none. */
static bool edge_line_marker(planner *work, int side, marker *made) {
    size_t stripes[2], edges[2];
    places allowed = {0, SIZE_MAX};
    for (int end = 0; end < 2; end++) {
        if (!wbm_find_edge_line(&work->sources[end], side, &stripes[end], &edges[end])) return false;
        const places own =
            places_before(&work->transition, end, first_strip_from(&work->sources[end], edges[end], side));
        allowed = (places){own.first > allowed.first ? own.first : allowed.first,
                           own.last < allowed.last ? own.last : allowed.last};
    }
    if (allowed.first > allowed.last) return false;
    *made = (marker){side < 0 ? allowed.last : allowed.first, side, {WBM_STRIP_EDGE_LINE, side, .part_count = 2}};
    for (int end = 0; end < 2; end++) {
        wbm_cross_section *source = &work->sources[end];
        wbm_stripe *stripe = &source->stripes.items[stripes[end]];
        wbm_strip_part *part = &made->strip.parts[end];
        *part = wbm_strip_part_of(source, stripe->strip);
        part->is_at[!end] = false;
        part->own = part->matched = (wbm_line){source->ground.points + edges[end], .count = 1};
        WBM_APPEND(work->list->scratch, &made->strip.fittings[end].stripes, *stripe);
        memmove(stripe, stripe + 1, (--source->stripes.count - stripes[end]) * sizeof *stripe);
    }
    return true;
}

static void list_strips(planner *work) {
    marker markers[4];
    size_t count = 0;
    wbm_transition *transition = &work->transition;
    for (int side = -1; side <= 1; side += 2) count += edge_line_marker(work, side, &markers[count]);
    /* They pair again as they did, now without those lines. */
    for (int end = 0; count && end < 2; end++) {
        wbm_cross_section *paired =
            wbm_arena_copy(transition->arena, transition->cross_sections[end], 1, sizeof *paired);
        paired->stripes = work->sources[end].stripes;
        transition->cross_sections[end] = paired;
    }
    wbm_transition_pair_fittings(transition);
    for (int end = 0; end < 2; end++) markers[count++] = spine_marker(work, end);
    WBM_ARENA_RESERVE(work->list->scratch, &work->list->strips, transition->matches.count + count);
    for (size_t i = 0; i <= transition->matches.count; i++) {
        for (size_t k = 0; k < 3 * count; k++) {
            const marker *own = &markers[k % count];
            if (own->place == i && own->order + 1 == (int)(k / count))
                WBM_APPEND(work->list->scratch, &work->list->strips, own->strip);
        }
        if (i < transition->matches.count) WBM_APPEND(work->list->scratch, &work->list->strips, matched_strip(work, i));
    }
}

static double edge_of(const wbm_cross_section *cross_section, int side) {
    const wbm_strips lanes = wbm_carriageway_strips(cross_section);
    return cross_section->ground.points[wbm_cross_section_border(cross_section, side ? lanes.end : lanes.first)].u;
}

/* Of the outermost section with lanes on one side. */
static double middle_of_lane(const wbm_cross_section *cross_section, int side) {
    const wbm_strips lanes = wbm_carriageway_strips(cross_section);
    const wbm_strip *strip = &cross_section->strips.items[side ? lanes.end - 1 : lanes.first];
    const wbm_uh *points = cross_section->ground.points;
    return strip->slot->side ? (points[strip->first].u + points[strip->last].u) / 2
                             : points[strip->side < 0 ? strip->last : strip->first].u;
}

static bool has_cars(const wbm_staging *staging, int end) { return staging->list.infill.surfaces[0][end].slot != NULL; }

/* Whether a part is one of the ways that a profile with no cars is for. */
static bool is_path(const wbm_staging *staging, const wbm_strip_part *part, int end) {
    return part->slot && part->is_at[end] && !has_cars(staging, end) && wbm_part_has_lane(part, WBM_USE_ANY);
}

/* A road that meets a path ends square. The path goes over to its partner if it has one, and else runs up to the road's
 * end.  */
static void meet_paths(planner *work) {
    wbm_staging *staging = work->staging;
    if (has_cars(staging, 0) && has_cars(staging, 1)) return;
    if (!wbm_carriageway_strips(&work->sources[0]).end || !wbm_carriageway_strips(&work->sources[1]).end) return;
    wbm_road_strip *strips = work->list->strips.items, *end = strips + work->list->strips.count;
    bool has_partner = false;
    for (const wbm_road_strip *strip = strips; strip < end; strip++)
        has_partner |=
            strip->part_count == 2 && (is_path(staging, &strip->parts[0], 0) || is_path(staging, &strip->parts[1], 1));
    staging->has_no_road = true;
    for (wbm_road_strip *strip = strips; strip < end; strip++) {
        wbm_strip_part *part = strip->parts;
        const int at = part->is_at[1];
        if (strip->kind != WBM_STRIP_SECTION || strip->part_count == 2) continue;
        if (part->traits.is_carriageway && part->traits.ending != WBM_ENDING_NOSE)
            part->traits.ending = WBM_ENDING_SQUARE;
        if (has_partner || !has_cars(staging, !at) || !is_path(staging, part, at) || part->traits.width == 0) continue;
        staging->apron = wbm_edge_look(wbm_part_widest_edge(part)).slot;
        part->traits.ending = WBM_ENDING_ABUTTING;
    }
}

static void measure_needs(const planner *work) {
    wbm_staging *staging = work->staging;
    staging->needs.travel = work->transition.morph->travel;
    double widening = 0;
    for (int side = 0; side < 2; side++) {
        const double move = edge_of(&work->sources[1], side) - edge_of(&work->sources[0], side);
        const bool has_lanes =
            wbm_carriageway_strips(&work->sources[0]).end && wbm_carriageway_strips(&work->sources[1]).end;
        if (has_lanes && !staging->has_no_road) {
            const double drift = middle_of_lane(&work->sources[1], side) - middle_of_lane(&work->sources[0], side);
            staging->needs.swerve = wbm_max(staging->needs.swerve, wbm_max(fabs(move), fabs(drift)));
        }
        widening += side ? move : -move;
    }
    staging->wide_end = fabs(widening) < SAME_WIDTH ? -1 : widening > 0;
    for (size_t i = 0; i < work->list->strips.count; i++) {
        const wbm_road_strip *strip = &work->list->strips.items[i];
        if (strip->part_count == 1) wbm_stage_needs_add(&staging->needs, &strip->parts->traits, strip->parts->is_at[1]);
    }
}

const wbm_staging *wbm_staging_plan(wbm_arena *arena, wbm_arena *scratch, const wbm_staging_desc *desc) {
    wbm_staging *staging = WBM_ARENA_NEW(scratch, wbm_staging, 1);
    planner work = {staging, &staging->list,
                    .transition = {arena, .pairs = desc->pairs, .pair_count = desc->pair_count, .is_staged = true}};
    for (int end = 0; end < 2; end++) {
        work.transition.cross_sections[end] = wbm_cross_section_halved(scratch, desc->cross_sections[end]);
        work.sources[end] = wbm_cross_section_copy(scratch, work.transition.cross_sections[end]);
    }
    staging->list =
        (wbm_strip_list){arena, scratch, .infill = wbm_infill_of(work.transition.cross_sections, desc->stand_ins)};
    wbm_transition_match(&work.transition);
    wbm_morph_measure(work.transition.morph);
    list_strips(&work);
    meet_paths(&work);
    measure_needs(&work);
    return staging;
}
