/* Clothoids: curves on the ground whose curvature changes evenly. Straights and arcs are clothoids too, so a whole
 * centreline is a list of them. Headings are radians from east, and like curvatures are positive turning right. */
#pragma once

#include "base/arena.h"
#include "base/maths/vector.h"

/* Radians: how far one step of wbm_clothoid_step may turn. */
#define WBM_CLOTHOID_STEP_TURN 0.5

typedef struct wbm_pose {
    wbm_xz place;
    double heading, curvature;
} wbm_pose;

typedef struct wbm_clothoid {
    wbm_pose start;
    double sharpness; /* Curvature's change per metre. */
    double length;
} wbm_clothoid;

typedef WBM_ARRAY(wbm_clothoid) wbm_clothoids;

static inline wbm_xz wbm_direction_of(double heading) {
    const wbm_sincos turn = wbm_sincos_of(heading);
    return (wbm_xz){turn.cos, turn.sin};
}

static inline double wbm_heading_of(wbm_xz direction) { return wbm_atan2(direction.z, direction.x); }

/* `v`, turned as far as `direction` is from east. */
static inline wbm_xz wbm_turned(wbm_xz v, wbm_xz direction) {
    return (wbm_xz){v.x * direction.x - v.z * direction.z, v.x * direction.z + v.z * direction.x};
}

/* The same angle, from -pi to pi. */
static inline double wbm_wrapped(double angle) { return angle - 2 * WBM_PI * wbm_nearest_whole(angle / (2 * WBM_PI)); }

/* Where a short clothoid that starts eastward from the origin ends, and which way it then points. */
typedef struct wbm_clothoid_end {
    wbm_xz offset, direction;
} wbm_clothoid_end;

wbm_clothoid_end wbm_clothoid_step(double curvature, double sharpness, double length);

/* Of any length. */
WBM_INTERNAL_API wbm_pose wbm_clothoid_at(const wbm_clothoid *clothoid, double distance);

/* The one clothoid that joins two places with their headings. It ignores their curvatures. */
WBM_INTERNAL_API wbm_clothoid wbm_clothoid_fit(wbm_pose from, wbm_pose to);

/* Adds up to three clothoids that join two poses, curvatures included. False if it could only match the headings. */
bool wbm_clothoids_join(wbm_arena *arena, wbm_clothoids *list, wbm_pose from, wbm_pose to);
