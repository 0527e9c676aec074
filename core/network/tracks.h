/* A road as other roads find it: its course, and its footprint in short tracks that lie in a grid. */
#pragma once

#include "base/grid.h"
#include "network/buckets.h"
#include "road/course.h"

/* Metres: how far a track's chords may stray from the centreline. */
#define WBM_TRACK_ERROR 0.05

typedef struct wbm_track_point {
    double s;
    wbm_xz place, right;
    double height, tilt; /* Of the centreline, and the rise per level metre to its right. */
    double edges[2];     /* Level offsets of the ground's left and right edge. */
    double verge;        /* The most ground that either side has beyond the lanes. */
} wbm_track_point;

/* Its area holds its ground, and as much more as a junction may fill. */
typedef struct wbm_track {
    wbm_located located;
    const wbm_allocator *allocator;
    const struct wbm_laid_road *road; /* Which holds it. */
    wbm_range heights;
    size_t count; /* At least 2. */
    wbm_track_point points[];
} wbm_track;

/* No ground between these points lies beyond it. */
wbm_range wbm_track_heights(const wbm_track_point *points, size_t count);

/* A place that a map has named. */
typedef struct wbm_named_place {
    uint64_t node;
    double s;
} wbm_named_place;

/* Counted, and never changes. */
typedef struct wbm_laid_road {
    wbm_counted counted;
    wbm_arena arena;
    wbm_road id;
    uint64_t serial; /* Differs after each edit. */
    const wbm_course *course;
    wbm_area area;
    WBM_ARRAY(wbm_track *) tracks;     /* By rising `s`, over the whole centreline. */
    WBM_ARRAY(wbm_named_place) places; /* By rising node. */
} wbm_laid_road;

/* Any thread. */
wbm_status wbm_laid_road_create(wbm_context *context, wbm_road id, const wbm_course *course, const wbm_laid_road **road,
                                wbm_error *error);

static inline const wbm_road_desc *wbm_laid_desc(const wbm_laid_road *road) { return &road->course->recipe->desc; }
static inline double wbm_laid_length(const wbm_laid_road *road) { return road->course->path.length; }

/* An order that depends on content, and on the order of adding only between roads that are alike. */
static inline int wbm_compare_roads(const wbm_laid_road *a, const wbm_laid_road *b) {
    return a->course->key != b->course->key ? WBM_COMPARE(a->course->key, b->course->key)
                                            : WBM_COMPARE(a->id.id, b->id.id);
}

/* Metres beside a road's ground that a junction may need, to turn a verge this wide round a sharp corner. */
static inline double wbm_track_margin(double verge) { return 0.6 + 0.2 * verge; }
