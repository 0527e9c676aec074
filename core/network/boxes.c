/* Where a junction's ribbons cross one another, and which of them give way there. */
#include "network/junction.h"

/* Metres: a box reaches this far beyond the carriageway that crosses, and further to hold a crossing. */
#define BOX_MARGIN 2.5
#define CROSSING_ROOM 3.5
/* Metres: lengths that lie nearer to each other than this are one. */
#define LEAST_GAP 3.0

bool wbm_ribbons_merge(const wbm_junction_work *work, const wbm_ribbon *a, const wbm_ribbon *b) {
    for (size_t i = 0; i < a->ties.count; i++) {
        const wbm_tie *tie = a->ties.items[i];
        if (tie->is_merge && &work->ribbons[tie->members[!wbm_tie_side(work, tie, a)]] == b) return true;
    }
    return false;
}

/* How far a rung is from the roads that cross it: those that it gives way to, and all. */
static void measure_crossers(const wbm_junction_work *work, const wbm_ribbon *ribbon, const wbm_rung *rung,
                             double clear[2]) {
    clear[0] = clear[1] = 2 * WBM_RUNG_SPACING + CROSSING_ROOM;
    for (int i = 0; i < 3; i++) {
        wbm_footings near;
        wbm_junction_footings(work, wbm_xz_between(rung->edges[0], rung->edges[1], i / 2.0), &near);
        for (const wbm_footing *other = near.items; other < near.items + near.count; other++) {
            if (other->ribbon == ribbon ||
                fabs(wbm_xz_cross(rung->forward, wbm_footing_forward(other))) < WBM_LEAST_CROSSING)
                continue;
            if (wbm_ribbons_merge(work, ribbon, other->ribbon)) continue;
            clear[1] = wbm_min(clear[1], other->distance);
            if (other->ribbon->goes_through || !ribbon->goes_through || work->meeting->style.crossings)
                clear[0] = wbm_min(clear[0], other->distance);
        }
    }
}

wbm_ranges wbm_where_negative(wbm_arena *arena, const wbm_ribbon *ribbon, const double *values) {
    wbm_ranges found = {0};
    const wbm_rung *rungs = ribbon->rungs.items;
    for (size_t i = 0; i + 1 < ribbon->rungs.count; i++) {
        const double a = values[i], b = values[i + 1];
        if (a >= 0 && b >= 0) continue;
        const double change = a * b < 0 ? wbm_lerp(rungs[i].s, rungs[i + 1].s, a / (a - b)) : rungs[i + (a < 0)].s;
        const wbm_range part = {a < 0 ? rungs[i].s : change, b < 0 ? rungs[i + 1].s : change};
        if (found.count && part.from - found.items[found.count - 1].to < LEAST_GAP) {
            found.items[found.count - 1].to = part.to;
        } else {
            WBM_APPEND(arena, &found, part);
        }
    }
    return found;
}

static void find_boxes(const wbm_junction_work *work, wbm_ribbon *ribbon) {
    const size_t count = ribbon->rungs.count;
    double *values = wbm_arena_alloc(work->arena, 2 * count, sizeof *values), *yields = values + count;
    const double margin = BOX_MARGIN + (work->meeting->style.crossings ? CROSSING_ROOM : 0);
    for (size_t i = 0; i < count; i++) {
        double clear[2];
        measure_crossers(work, ribbon, &ribbon->rungs.items[i], clear);
        yields[i] = clear[0] - margin;
        values[i] = clear[1] - margin;
    }
    const wbm_ranges boxes = wbm_where_negative(work->arena, ribbon, values);
    const wbm_range middle = wbm_ribbon_middle(ribbon);
    for (size_t k = 0; k < boxes.count; k++) {
        wbm_box box = {{wbm_max(boxes.items[k].from, middle.from), wbm_min(boxes.items[k].to, middle.to)}};
        for (size_t i = 0; i < count; i++) {
            const double s = ribbon->rungs.items[i].s;
            box.gives_way |= s >= box.range.from && s <= box.range.to && yields[i] < 0;
        }
        if (box.range.to > box.range.from) WBM_APPEND(work->arena, &ribbon->boxes, box);
    }
}

bool wbm_ribbon_has_dividers(const wbm_ribbon *ribbon) {
    for (size_t i = 0; i < ribbon->rungs.count; i++) {
        if (ribbon->rungs.items[i].layout->dividers.count) return true;
    }
    return false;
}

void wbm_junction_find_boxes(wbm_junction_work *work) {
    if (work->meeting->kind != WBM_MEETING_JUNCTION) return;
    const bool has_paint = wbm_meeting_needs_paint(work->meeting);
    for (size_t i = 0; i < work->ribbon_count; i++) {
        if (has_paint || wbm_ribbon_has_dividers(&work->ribbons[i])) find_boxes(work, &work->ribbons[i]);
    }
}
