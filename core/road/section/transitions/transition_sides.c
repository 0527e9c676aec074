/* Gives strips the sides by which they find their partners, where those differ from the sides that they lie on. */
#include "road/section/carriageway.h"
#include "road/section/transitions/transition.h"

#include <string.h>

static size_t centre_of(const wbm_cross_section *cross_section) {
    for (size_t i = 0; i < cross_section->strips.count; i++) {
        if (cross_section->strips.items[i].side == 0) return i;
    }
    return WBM_NO_STRIP;
}

static bool drives_in_the_centre(const wbm_cross_section *cross_section) {
    const size_t centre = centre_of(cross_section);
    return centre != WBM_NO_STRIP && (cross_section->strips.items[centre].slot->section->data->lane_count ||
                                      !wbm_carriageway_strips(cross_section).end);
}

static wbm_cross_section *copy_of(wbm_arena *arena, const wbm_cross_section *cross_section) {
    const wbm_cross_section copy = wbm_cross_section_copy(arena, cross_section);
    return wbm_arena_copy(arena, &copy, 1, sizeof copy);
}

static void follow_split(size_t *strip, double u, size_t centre, double middle) {
    *strip += *strip > centre || (*strip == centre && u >= middle);
}

const wbm_cross_section *wbm_cross_section_centre_split(wbm_arena *arena, const wbm_cross_section *cross_section,
                                                        const wbm_cross_section *other) {
    const bool splits = drives_in_the_centre(cross_section) && !drives_in_the_centre(other);
    return splits ? wbm_cross_section_halved(arena, cross_section) : cross_section;
}

const wbm_cross_section *wbm_cross_section_halved(wbm_arena *arena, const wbm_cross_section *cross_section) {
    const size_t centre = centre_of(cross_section);
    if (centre == WBM_NO_STRIP) return cross_section;
    const wbm_strip whole = cross_section->strips.items[centre];
    const wbm_uh *points = cross_section->ground.points;
    const double middle = (points[whole.first].u + points[whole.last].u) / 2;
    size_t split = whole.first;
    for (size_t i = whole.first; i <= whole.last; i++) {
        if (fabs(points[i].u - middle) < fabs(points[split].u - middle)) split = i;
    }
    wbm_cross_section *halved = copy_of(arena, cross_section);
    wbm_strip *strips = halved->strips.items;
    memmove(strips + centre + 1, strips + centre, (halved->strips.count++ - centre) * sizeof *strips);
    strips[centre] = (wbm_strip){whole.slot, whole.first, split, -1};
    strips[centre + 1] = (wbm_strip){whole.slot, split, whole.last, 1};
    for (size_t i = 0; i < cross_section->shapes.count; i++)
        follow_split(&halved->shapes.items[i].strip, wbm_line_middle(&cross_section->shapes.items[i].line), centre,
                     points[split].u);
    for (size_t i = 0; i < cross_section->stripes.count; i++)
        follow_split(&halved->stripes.items[i].strip, cross_section->stripes.items[i].offset, centre, points[split].u);
    for (size_t i = 0; i < cross_section->repeats.count; i++)
        follow_split(&halved->repeats.items[i].strip, cross_section->repeats.items[i].at.u, centre, points[split].u);
    return halved;
}

const wbm_cross_section *wbm_cross_section_flanked(wbm_arena *arena, const wbm_cross_section *cross_section) {
    const wbm_strips lanes = wbm_carriageway_strips(cross_section);
    if (!lanes.end || centre_of(cross_section) != WBM_NO_STRIP) return cross_section;
    wbm_cross_section *flanked = NULL;
    for (size_t i = 0; i < cross_section->strips.count; i++) {
        const int side = i < lanes.first ? -1 : 1;
        if (wbm_strips_hold(lanes, i) || cross_section->strips.items[i].side == side) continue;
        if (!flanked) flanked = copy_of(arena, cross_section);
        flanked->strips.items[i].side = side;
    }
    return flanked ? flanked : cross_section;
}
