/* Ends a verge's parking strip before each corner and crossing: the kerb is built out, and the pavement widens. */
#include "base/hash.h"
#include "junction/verge/verge.h"

#include <string.h>

/* Metres: between two build-outs, a strip opens only for at least this much. */
#define SHORTEST_BAY 5.0
/* The share of a taper that stays open, for the car that stands just before it. */
#define OPEN_SHARE 0.4

static bool is_parked_on(const wbm_cross_section *cross_section, size_t strip) {
    return wbm_is_parking(cross_section->strips.items[strip].slot->section);
}

static bool is_at_crossing(const wbm_node_plan *plan, const wbm_boxes *all, const wbm_edge_source *source) {
    const wbm_boxes *boxes = wbm_boxes_of(plan, all, source->ribbon);
    const double s = (source->s[0] + source->s[1]) / 2;
    for (size_t i = 0; wbm_member_has_crossing(source->ribbon->member) && i < boxes->count; i++) {
        if (s > boxes->items[i].range.from && s < boxes->items[i].range.to) return true;
    }
    return false;
}

/* Of the open sides from `first` up to `end`, with a closed one before (0), after (1) or both. */
static void mark_tapers(wbm_verge_sample *samples, size_t first, size_t end, const bool closes[2]) {
    const double from = samples[first].distance, to = samples[end].distance;
    size_t opens = first, shuts = end;
    while (closes[0] && opens < end && samples[opens].distance < from + WBM_PARKING_TAPER) opens++;
    while (closes[1] && shuts > first && samples[shuts].distance > to - WBM_PARKING_TAPER) shuts--;
    const bool is_short = closes[0] && closes[1] && samples[shuts].distance - samples[opens].distance < SHORTEST_BAY;
    for (size_t i = first; i < end; i++) {
        if (is_short) {
            samples[i].parking = WBM_PARKING_CLOSED;
        } else if ((i < opens || i >= shuts) && wbm_source_has(&samples[i].source, wbm_is_parking)) {
            samples[i].parking = WBM_PARKING_TAPERS;
        }
    }
    if (opens > first && samples[first].parking == WBM_PARKING_TAPERS)
        samples[first].holds[1] = OPEN_SHARE * (samples[opens].distance - from);
    if (shuts < end && samples[shuts].parking == WBM_PARKING_TAPERS)
        samples[shuts].holds[0] = OPEN_SHARE * (to - samples[shuts].distance);
}

void wbm_mark_parking(const wbm_verge *verge, const wbm_boxes *boxes) {
    wbm_verge_sample *samples = verge->samples.items;
    const size_t sides = verge->samples.count - 1;
    const bool closed = verge->closed;
    bool has_parking = false, closes = false;
    for (size_t i = 0; i < sides && !has_parking; i++) has_parking = wbm_source_has(&samples[i].source, wbm_is_parking);
    for (size_t i = 0; i < sides && has_parking; i++) {
        if (samples[i].ring || samples[i + 1].ring) continue;
        if (!samples[i].source.is_loose && !is_at_crossing(verge->plan, boxes, &samples[i].source)) continue;
        samples[i].parking = WBM_PARKING_CLOSED;
        closes = true;
    }
    for (size_t first = 0, end = 0; closes && first < sides; first = end + 1) {
        for (end = first; end < sides && samples[end].parking == WBM_PARKING_OPEN; end++) {}
        if (end > first) mark_tapers(samples, first, end, (bool[]){closed || first > 0, closed || end < sides});
    }
    if (closed) samples[sides].parking = samples->parking;
}

wbm_cross_section wbm_verge_vacated(wbm_arena *arena, const wbm_cross_section *verge) {
    wbm_cross_section made = {verge->ground, .hash = wbm_mix(verge->hash)};
    for (size_t i = 0; i < verge->strips.count; i++) WBM_APPEND(arena, &made.strips, verge->strips.items[i]);
    for (size_t i = 0; i < verge->shapes.count; i++) WBM_APPEND(arena, &made.shapes, verge->shapes.items[i]);
    for (size_t i = 0; i < verge->stripes.count; i++) {
        const wbm_stripe *stripe = &verge->stripes.items[i];
        if (!is_parked_on(verge, stripe->strip)) WBM_APPEND(arena, &made.stripes, *stripe);
    }
    for (size_t i = 0; i < verge->repeats.count; i++) {
        const wbm_placed_repeat *placed = &verge->repeats.items[i];
        if (!is_parked_on(verge, placed->strip)) WBM_APPEND(arena, &made.repeats, *placed);
    }
    return made.stripes.count + made.repeats.count < verge->stripes.count + verge->repeats.count ? made : *verge;
}

/* The edge that takes a strip's width: the widest of the next strip with lanes, which so stay on their own ground, or
 * else of all beyond it. 0 if there is none. */
static size_t heir_of(const wbm_cross_section *verge, size_t strip) {
    size_t first = verge->strips.items[strip].last, end = verge->ground.count - 1, heir = 0;
    for (size_t i = verge->strips.count - 1; i > strip; i--) {
        const wbm_strip *other = &verge->strips.items[i];
        if (!wbm_section_has_lane(other->slot->section, WBM_USE_ANY) || wbm_cross_section_strip_width(verge, i) <= 0)
            continue;
        first = other->first;
        end = other->last;
    }
    double widest = 0;
    for (size_t i = first; i < end; i++) {
        const double width = verge->ground.points[i + 1].u - verge->ground.points[i].u;
        if (width > widest) heir = i;
        widest = wbm_max(widest, width);
    }
    return heir;
}

/* The ground without a strip's edges, and with what lies between them and their heir moved in. */
static wbm_line ground_without(wbm_arena *arena, const wbm_line *ground, const wbm_strip *gone, size_t heir) {
    const size_t lost = gone->last - gone->first;
    const wbm_line made = wbm_line_new(arena, ground->count - lost, false);
    const wbm_uh step = wbm_uh_sub(ground->points[gone->last], ground->points[gone->first]);
    for (size_t i = 0; i < made.count; i++) {
        const size_t old = i > gone->first ? i + lost : i;
        const bool moves = i > gone->first && old <= heir;
        made.points[i] = moves ? wbm_uh_sub(ground->points[old], step) : ground->points[old];
        made.across[i] = ground->across[old] - (moves ? ground->across[gone->last] - ground->across[gone->first] : 0);
        if (i > 0) made.points[i].u = wbm_max(made.points[i].u, made.points[i - 1].u);
        if (i + 1 < made.count) made.edges[i] = ground->edges[i < gone->first ? i : i + lost];
    }
    return made;
}

/* Renumbers the strip of something on a verge that loses one, and gives how far that moves in. */
static wbm_uh follow(const wbm_cross_section *verge, size_t gone, size_t heir, size_t *strip) {
    const wbm_strip *strips = verge->strips.items;
    const bool moves = *strip > gone && strips[*strip].last <= heir;
    *strip -= *strip > gone;
    const wbm_uh *points = verge->ground.points;
    return moves ? wbm_uh_sub(points[strips[gone].last], points[strips[gone].first]) : (wbm_uh){0};
}

/* Of a vacated verge. */
static wbm_cross_section without_strip(wbm_arena *arena, const wbm_cross_section *verge, size_t gone, size_t heir) {
    wbm_cross_section made = {ground_without(arena, &verge->ground, &verge->strips.items[gone], heir),
                              .hash = wbm_hash_u64(verge->hash, gone)};
    for (size_t i = 0; i < verge->strips.count; i++) {
        wbm_strip strip = verge->strips.items[i];
        const size_t lost = i > gone ? verge->ground.count - made.ground.count : 0;
        strip.first -= lost;
        strip.last -= lost;
        if (i != gone) WBM_APPEND(arena, &made.strips, strip);
    }
    for (size_t i = 0; i < verge->shapes.count; i++) {
        wbm_shape shape = verge->shapes.items[i];
        if (shape.strip == gone) continue;
        const wbm_uh step = follow(verge, gone, heir, &shape.strip);
        wbm_uh *points = wbm_arena_alloc(arena, shape.line.count, sizeof *points);
        for (size_t k = 0; k < shape.line.count; k++) points[k] = wbm_uh_sub(shape.line.points[k], step);
        shape.line.points = points;
        WBM_APPEND(arena, &made.shapes, shape);
    }
    for (size_t i = 0; i < verge->stripes.count; i++) {
        wbm_stripe stripe = verge->stripes.items[i];
        stripe.offset -= follow(verge, gone, heir, &stripe.strip).u;
        WBM_APPEND(arena, &made.stripes, stripe);
    }
    for (size_t i = 0; i < verge->repeats.count; i++) {
        wbm_placed_repeat placed = verge->repeats.items[i];
        placed.at = wbm_uh_sub(placed.at, follow(verge, gone, heir, &placed.strip));
        WBM_APPEND(arena, &made.repeats, placed);
    }
    return made;
}

wbm_cross_section wbm_verge_built_out(wbm_arena *arena, const wbm_cross_section *verge) {
    wbm_cross_section made = wbm_verge_vacated(arena, verge);
    for (size_t i = made.strips.count; i-- > 0;) {
        const size_t heir = is_parked_on(&made, i) ? heir_of(&made, i) : 0;
        if (heir) made = without_strip(arena, &made, i, heir);
    }
    return made;
}
