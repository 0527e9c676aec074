/* Where a cross-section stands in the world. A vertex depends on nothing but a frame and a point of a cross-section, so
 * whoever uses a neighbour's frame and points, turned round or not, has that neighbour's ring to the bit. */
#pragma once

#include "base/maths/vector.h"
#include "road/section/transitions/morph.h"

typedef struct wbm_road_frame {
    wbm_vec3 centre;
    wbm_vec3 forward;  /* At length 1. It shades and turns things, and moves no vertex. */
    wbm_vec3 up;       /* Leans with the bank and never with the grade: walls are plumb, and no crest folds them. */
    wbm_vec3 right;    /* A mitre shears it along the road. */
    double squeeze[2]; /* The share by which offsets to the left and to the right shrink. */
} wbm_road_frame;

/* One place of a sweep. */
typedef struct wbm_station {
    double s;
    wbm_road_frame frame;
    wbm_blend blend;
    double twist; /* The bank's change in radians per metre, for shading. */
} wbm_station;

static inline double wbm_frame_offset(const wbm_road_frame *frame, double u) { return u * (1 - frame->squeeze[u > 0]); }

static inline wbm_vec3 wbm_frame_place(const wbm_road_frame *frame, wbm_uh point) {
    const wbm_vec3 aside = wbm_scale(frame->right, wbm_frame_offset(frame, point.u));
    return wbm_add(frame->centre, wbm_along(aside, frame->up, point.h));
}

static inline wbm_vec3 wbm_frame_vertex(const wbm_road_frame *frame, wbm_uh point) {
    return wbm_snapped(wbm_frame_place(frame, point));
}

/* The normal of level ground. */
static inline wbm_vec3 wbm_frame_normal(const wbm_road_frame *frame) {
    return wbm_unit_or(wbm_cross(frame->right, frame->forward), WBM_UP);
}

/* The same frame for wbm_cross_section_turned's cross-section. */
static inline wbm_road_frame wbm_frame_turned(const wbm_road_frame *frame) {
    return (wbm_road_frame){frame->centre,
                            wbm_scale(frame->forward, -1),
                            frame->up,
                            wbm_scale(frame->right, -1),
                            {frame->squeeze[1], frame->squeeze[0]}};
}

/* `direction` has length 1, `grade` is rise over run, and `bank` is in degrees. */
wbm_road_frame wbm_frame_make(wbm_vec3 centre, wbm_xz direction, double grade, double bank);

/* Coarsens a station's blend by its frame's squeezes. */
void wbm_station_coarsen(wbm_station *station);

uint64_t wbm_frame_hash(uint64_t hash, const wbm_road_frame *frame);
