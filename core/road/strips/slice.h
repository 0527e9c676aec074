/* The ground of a list of strips at one place, shared by the steps that make zones of it. */
#pragma once

#include "road/strips/strips.h"

/* What is in force on one part. Each is 1 for none. */
typedef struct wbm_factors {
    double width, size, relief;
    double rise; /* This is 0 for none. */
} wbm_factors;

typedef struct wbm_strip_state {
    double weight; /* Of its second part. */
    wbm_factors factors[2];
    bool is_closed;  /* It has no size. */
    bool is_altered; /* Else it is only moved. */
    wbm_uh left, right;
} wbm_strip_state;

/* One for each strip of the list. */
const wbm_strip_state *wbm_strips_at(const wbm_strip_list *list, double s);

/* A bound on the metres that any ground moves sideways there, for each along. It is 0 outside all ramps. */
double wbm_strips_speed(const wbm_strip_list *list, const wbm_strip_state *states, double s);

/* Which line of a strip is read: 0 or 1 for that part's own, or 2 for the matched ones. */
enum { WBM_MATCHED = 2 };

static inline const wbm_line *wbm_strip_line(const wbm_road_strip *strip, int which, int part) {
    return which == WBM_MATCHED ? &strip->parts[part].matched : &strip->parts[which].own;
}

/* Writes a strip's points, and the tangents of its edges. */
void wbm_strip_ground(const wbm_road_strip *strip, const wbm_strip_state *state, int which, wbm_uh *points,
                      wbm_edge *edges);

/* Adds a strip's shapes, stripes and repeats to both ends of a zone, as far as they are built near its range. Each
 * end's last strip is this one. */
void wbm_strip_add_fittings(const wbm_strip_list *list, const wbm_road_strip *strip,
                            const wbm_strip_state *const states[2], wbm_range range, wbm_cross_section ends[2]);

/* Gives each wire that ends the nearest mast, so that one stands there. */
void wbm_anchor_wires(const wbm_cross_section ends[2]);
