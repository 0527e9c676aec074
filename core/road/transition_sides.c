/* Gives strips the sides by which they find their partners, where those differ from the sides that they lie on. */
#include "road/transition.h"

#include <string.h>

static size_t centre_of(const wbm_cut *cut) {
    for (size_t i = 0; i < cut->strips.count; i++) {
        if (cut->strips.items[i].side == 0) return i;
    }
    return WBM_NO_STRIP;
}

/* From the first to the last strip with a lane for cars, or failing those, with any lane. */
static wbm_strips carriageway_of(const wbm_cut *cut) {
    wbm_strips found = {0};
    for (int for_cars = 1; for_cars >= 0 && !found.end; for_cars--) {
        for (size_t i = 0; i < cut->strips.count; i++) {
            if (wbm_section_has_lane(cut->strips.items[i].slot->section, for_cars ? "car" : NULL))
                found = (wbm_strips){found.end ? found.first : i, i + 1};
        }
    }
    return found;
}

static bool drives_in_the_centre(const wbm_cut *cut) {
    const size_t centre = centre_of(cut);
    return centre != WBM_NO_STRIP &&
           (cut->strips.items[centre].slot->section->data->lane_count || !carriageway_of(cut).end);
}

/* A copy whose lists can be altered, with room for one more strip. */
static wbm_cut *copy_of(wbm_arena *arena, const wbm_cut *cut) {
    wbm_cut *copy = WBM_ARENA_NEW(arena, wbm_cut, 1);
    copy->ground = cut->ground;
    for (size_t i = 0; i < cut->strips.count; i++) WBM_APPEND(arena, &copy->strips, cut->strips.items[i]);
    WBM_ARENA_RESERVE(arena, &copy->strips, 1);
    for (size_t i = 0; i < cut->shapes.count; i++) WBM_APPEND(arena, &copy->shapes, cut->shapes.items[i]);
    for (size_t i = 0; i < cut->stripes.count; i++) WBM_APPEND(arena, &copy->stripes, cut->stripes.items[i]);
    for (size_t i = 0; i < cut->riders.count; i++) WBM_APPEND(arena, &copy->riders, cut->riders.items[i]);
    return copy;
}

static void follow_split(size_t *strip, double u, size_t centre, double middle) {
    *strip += *strip > centre || (*strip == centre && u >= middle);
}

const wbm_cut *wbm_cut_centre_split(wbm_arena *arena, const wbm_cut *cut, const wbm_cut *other) {
    if (!drives_in_the_centre(cut) || drives_in_the_centre(other)) return cut;
    const size_t centre = centre_of(cut);
    const wbm_strip whole = cut->strips.items[centre];
    const wbm_uh *points = cut->ground.points;
    size_t split = whole.first;
    for (size_t i = whole.first; i <= whole.last; i++) {
        if (fabs(points[i].u) < fabs(points[split].u)) split = i;
    }
    wbm_cut *halved = copy_of(arena, cut);
    wbm_strip *strips = halved->strips.items;
    memmove(strips + centre + 1, strips + centre, (halved->strips.count++ - centre) * sizeof *strips);
    strips[centre] = (wbm_strip){whole.slot, whole.first, split, -1};
    strips[centre + 1] = (wbm_strip){whole.slot, split, whole.last, 1};
    for (size_t i = 0; i < cut->shapes.count; i++)
        follow_split(&halved->shapes.items[i].strip, wbm_line_middle(&cut->shapes.items[i].line), centre,
                     points[split].u);
    for (size_t i = 0; i < cut->stripes.count; i++)
        follow_split(&halved->stripes.items[i].strip, cut->stripes.items[i].offset, centre, points[split].u);
    for (size_t i = 0; i < cut->riders.count; i++)
        follow_split(&halved->riders.items[i].strip, cut->riders.items[i].at.u, centre, points[split].u);
    return halved;
}

const wbm_cut *wbm_cut_flanked(wbm_arena *arena, const wbm_cut *cut) {
    const wbm_strips lanes = carriageway_of(cut);
    if (!lanes.end || centre_of(cut) != WBM_NO_STRIP) return cut;
    wbm_cut *flanked = NULL;
    for (size_t i = 0; i < cut->strips.count; i++) {
        const int side = i < lanes.first ? -1 : 1;
        if (wbm_strips_hold(lanes, i) || cut->strips.items[i].side == side) continue;
        if (!flanked) flanked = copy_of(arena, cut);
        flanked->strips.items[i].side = side;
    }
    return flanked ? flanked : cut;
}
