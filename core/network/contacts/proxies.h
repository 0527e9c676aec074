/* A road as other roads find it: its alignment, and its footprint in short proxies that lie in a grid. */
#pragma once

#include "base/containers/grid.h"
#include "geometry/buckets.h"
#include "network/tolerances.h"
#include "road/alignment/alignment.h"

/* Metres: how far a proxy's chords may stray from the centreline. */
#define WBM_PROXY_ERROR 0.05

typedef struct wbm_proxy_point {
    double s;
    wbm_xz place, right;
    double height, tilt; /* Of the centreline, and the rise per level metre to its right. */
    double edges[2];     /* Level offsets of the ground's left and right edge. */
    double verge;        /* The most ground that either side has beyond the lanes. */
} wbm_proxy_point;

/* Its area holds its ground, and as much more as a junction may fill. */
typedef struct wbm_proxy {
    wbm_located located;
    const wbm_allocator *allocator;
    const struct wbm_aligned_road *road; /* Which holds it. */
    wbm_range heights;
    size_t count;                  /* At least 2. */
    const wbm_proxy_point *points; /* The road's. The last is the next proxy's first. */
} wbm_proxy;

/* No ground between these points lies beyond it. */
wbm_range wbm_proxy_heights(const wbm_proxy_point *points, size_t count);

/* A place that a map has named. */
typedef struct wbm_named_place {
    uint64_t node;
    double s;
    bool is_by_rule; /* And not by a point. */
} wbm_named_place;

/* Counted, and never changes. */
typedef struct wbm_aligned_road {
    wbm_counted counted;
    wbm_arena arena;
    wbm_road id;
    uint64_t identity; /* See network/identity.h. */
    uint64_t serial;   /* Differs after each edit. */
    const wbm_alignment *alignment;
    wbm_tolerances tolerances;
    wbm_area area;
    WBM_ARRAY(wbm_proxy *) proxies;          /* By rising `s`, over the whole centreline. */
    WBM_ARRAY(wbm_named_place) places;       /* By rising node. */
    WBM_ARRAY(struct wbm_placed_rule) rules; /* In its description's order. See network/rules/road_rules.h. */
} wbm_aligned_road;

/* Any thread. */
wbm_status wbm_aligned_road_create(wbm_context *context, wbm_road id, uint64_t identity, const wbm_alignment *alignment,
                                   const wbm_aligned_road **road, wbm_error *error);

static inline const wbm_road_desc *wbm_aligned_desc(const wbm_aligned_road *road) {
    return &road->alignment->spec->desc;
}
static inline double wbm_aligned_length(const wbm_aligned_road *road) { return road->alignment->path.length; }

/* Some of a road's proxies, from `first` up to but without `end`. */
typedef struct wbm_proxy_span {
    size_t first, end;
} wbm_proxy_span;

/* Those that cover a range of `s`. Nothing lies before the road's start or past its end. */
wbm_proxy_span wbm_proxies_over(const wbm_aligned_road *road, wbm_range range);

/* Whether they are tied only at the places that both name. */
static inline bool wbm_roads_are_mapped(const wbm_aligned_road *a, const wbm_aligned_road *b) {
    return a->places.count && b->places.count;
}

/* An order that depends on content, and on the order of adding only between roads that are alike. */
static inline int wbm_compare_roads(const wbm_aligned_road *a, const wbm_aligned_road *b) {
    return a->alignment->key != b->alignment->key ? WBM_COMPARE(a->alignment->key, b->alignment->key)
                                                  : WBM_COMPARE(a->id.id, b->id.id);
}

/* Metres beside a road's ground that a junction may need, to turn a verge this wide round a sharp corner. */
static inline double wbm_proxy_margin(double verge) { return 0.6 + 0.2 * verge; }
/* Metres by which a proxy's area reaches past its ground. */
static inline double wbm_proxy_reach(double verge) { return wbm_proxy_margin(verge) + 1.2 * verge; }
