/* The markings that a junction's style gives it. The node has a style. */
#pragma once

#include "junction/paint/ground.h"
#include "junction/style/style.h"

/* Above the roads' own lines. */
#define WBM_STYLE_COAT 2

void wbm_paint_stop_lines(wbm_junction_ground *ground);
void wbm_paint_crossings(wbm_junction_ground *ground);
void wbm_paint_gores(wbm_junction_ground *ground);

/* One of the marks along a cycle track's edge, where that runs over a mouth. */
typedef struct wbm_cycle_mark {
    wbm_projection middle;
    double outward; /* From the track: -1 or 1. */
} wbm_cycle_mark;

typedef WBM_ARRAY(wbm_cycle_mark) wbm_cycle_marks;

wbm_cycle_marks wbm_find_cycle_marks(const wbm_node_plan *plan);
void wbm_paint_cycle_marks(wbm_junction_ground *ground, wbm_cycle_marks marks);
/* Whether they take the place of a ribbon's own line there. */
bool wbm_cycle_marks_replace(const wbm_node_plan *plan, wbm_cycle_marks marks, const wbm_ribbon *ribbon, double s,
                             double offset);

/* One dash of a line, or all of a solid one, over a rectangle. Its shape's top faces along `ahead`, of length 1. */
void wbm_paint_dash(const wbm_draper *draper, const wbm_style_line *line, wbm_xz middle, wbm_xz ahead, double length);

static inline bool wbm_run_along(const wbm_projection *a, const wbm_projection *b) {
    return fabs(wbm_xz_cross(wbm_projection_forward(a), wbm_projection_forward(b))) < WBM_LEAST_CROSSING;
}

/* Whether a ribbon's ground takes paint at a `u` of its profile. */
static inline bool wbm_ribbon_is_paved(const wbm_ribbon *ribbon, double s, double u) {
    const wbm_layout *layout = wbm_projection_at(ribbon, s, 0).slice->layout;
    return wbm_is_paved_at(layout->zone, s - layout->lap, u);
}
