/* A centreline in three dimensions, read by the distance along it. */
#pragma once

#include "geometry/spline.h"
#include "road/alignment/clothoid.h"
#include "road/section/zone.h"

typedef struct wbm_path_point {
    wbm_vec3 position;
    wbm_xz direction; /* At length 1, seen from above, as is the curvature. */
    double curvature;
    double grade; /* Rise over run. */
} wbm_path_point;

/* Part of one clothoid and of one cubic of height, short enough to be read without iterating. */
typedef struct wbm_path_segment {
    double s, distance; /* At its start: along the path, and along its plan. */
    wbm_xz place, direction;
    double heading; /* Counts whole turns. */
    double curvature, sharpness;
    wbm_cubic height;
    double run[3]; /* The distance along the plan is s * (run[0] + s * (run[1] + s * run[2])) from its start. */
} wbm_path_segment;

typedef struct wbm_path {
    const wbm_path_segment *segments; /* One more stands at the end, with no length. */
    size_t count;
    double length;
    /* So that a read costs the same on any length: for each of `count` equal parts, and one more, the segment in which
     * it starts. */
    const uint32_t *firsts;
    double parts_per_metre;
    wbm_path_point ends[2]; /* Given for `s` at or beyond them, so that whoever continues the path can copy one. */
} wbm_path;

/* `scratch` may be freed afterwards. */
wbm_path wbm_path_make(wbm_arena *arena, wbm_arena *scratch, const wbm_clothoids *plan, const wbm_spline *heights);

WBM_INTERNAL_API wbm_path_point wbm_path_at(const wbm_path *path, double s);
double wbm_path_heading(const wbm_path *path, double s);
/* The `s` at a distance along the plan, and the other way round. */
double wbm_path_s_of(const wbm_path *path, double distance);
WBM_INTERNAL_API double wbm_path_distance(const wbm_path *path, double s);

/* Folds in the segments that shape the path between two places. */
uint64_t wbm_path_hash(uint64_t hash, const wbm_path *path, double from, double to);

/* The greatest magnitudes between two places. */
typedef struct wbm_path_extremes {
    double curvature[2]; /* To the left and to the right. */
    double crest;        /* Curvature seen from the side. */
    double grade;
} wbm_path_extremes;

wbm_path_extremes wbm_path_extremes_between(const wbm_path *path, double from, double to);
