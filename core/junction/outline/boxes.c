/* Finds the boxes. At each slice it measures how far the nearest road that crosses is, less a margin. A box is where
 * that is below 0, found between slices by linear interpolation. */
#include "junction/outline/boxes.h"

/* Metres: a box reaches this far beyond the carriageway that crosses, and further to hold a crossing. */
#define BOX_MARGIN 2.5
#define CROSSING_ROOM 3.5
/* Metres: lengths that lie nearer to each other than this are one. */
#define LEAST_GAP 3.0

/* How far a slice is from the roads that cross it: those that it gives way to, and all. */
static void measure_crossers(const wbm_node_plan *plan, const wbm_ribbon *ribbon, const wbm_slice *slice,
                             double clear[2]) {
    clear[0] = clear[1] = 2 * WBM_SLICE_SPACING + CROSSING_ROOM;
    for (int i = 0; i < 3; i++) {
        wbm_projections near;
        wbm_plan_project(plan, wbm_xz_between(slice->edges[0], slice->edges[1], i / 2.0), &near);
        for (const wbm_projection *other = near.items; other < near.items + near.count; other++) {
            if (other->ribbon == ribbon ||
                fabs(wbm_xz_cross(slice->forward, wbm_projection_forward(other))) < WBM_LEAST_CROSSING)
                continue;
            if (wbm_ribbons_merge(plan, ribbon, other->ribbon)) continue;
            clear[1] = wbm_min(clear[1], other->distance);
            if (other->ribbon->goes_through || !ribbon->goes_through || plan->node->style.crossings)
                clear[0] = wbm_min(clear[0], other->distance);
        }
    }
}

wbm_ranges wbm_where_negative(wbm_arena *arena, const wbm_ribbon *ribbon, const double *values) {
    wbm_ranges found = {0};
    const wbm_slice *slices = ribbon->slices.items;
    for (size_t i = 0; i + 1 < ribbon->slices.count; i++) {
        const double a = values[i], b = values[i + 1];
        if (a >= 0 && b >= 0) continue;
        const double change = a * b < 0 ? wbm_lerp(slices[i].s, slices[i + 1].s, a / (a - b)) : slices[i + (a < 0)].s;
        const wbm_range part = {a < 0 ? slices[i].s : change, b < 0 ? slices[i + 1].s : change};
        if (found.count && part.from - found.items[found.count - 1].to < LEAST_GAP) {
            found.items[found.count - 1].to = part.to;
        } else {
            WBM_APPEND(arena, &found, part);
        }
    }
    return found;
}

static wbm_boxes find_boxes(const wbm_node_plan *plan, const wbm_ribbon *ribbon) {
    wbm_boxes found = {0};
    const size_t count = ribbon->slices.count;
    double *values = wbm_arena_alloc(plan->arena, 2 * count, sizeof *values), *yields = values + count;
    const double margin = BOX_MARGIN + (plan->node->style.crossings ? CROSSING_ROOM : 0);
    for (size_t i = 0; i < count; i++) {
        double clear[2];
        measure_crossers(plan, ribbon, &ribbon->slices.items[i], clear);
        yields[i] = clear[0] - margin;
        values[i] = clear[1] - margin;
    }
    const wbm_ranges boxes = wbm_where_negative(plan->arena, ribbon, values);
    const wbm_range middle = wbm_ribbon_middle(ribbon);
    for (size_t k = 0; k < boxes.count; k++) {
        wbm_junction_box box = {{wbm_max(boxes.items[k].from, middle.from), wbm_min(boxes.items[k].to, middle.to)}};
        for (size_t i = 0; i < count; i++) {
            const double s = ribbon->slices.items[i].s;
            box.gives_way |= s >= box.range.from && s <= box.range.to && yields[i] < 0;
        }
        if (box.range.to > box.range.from) WBM_APPEND(plan->arena, &found, box);
    }
    return found;
}

const wbm_boxes *wbm_find_boxes(const wbm_node_plan *plan) {
    wbm_boxes *all = WBM_ARENA_NEW(plan->arena, wbm_boxes, plan->ribbon_count);
    if (plan->node->kind != WBM_NODE_JUNCTION) return all;
    const bool has_paint = wbm_node_needs_paint(plan->node);
    for (size_t i = 0; i < plan->ribbon_count; i++) {
        if (has_paint || wbm_ribbon_has_dividers(&plan->ribbons[i])) all[i] = find_boxes(plan, &plan->ribbons[i]);
    }
    return all;
}
