/* A grading plan: the heights of many roads, fitted together to whatever land they are laid on.
 *
 * It holds no heights itself, only a graph of places and what must hold between them, so the terrain and the water may
 * come or change later. Each road has a grade line through the graph, which is its part of the plan. */
#pragma once

#include "base/counted.h"
#include "road/alignment/vertical.h"

#include <pthread.h>

/* Metres from a tunnel's floor up to the ground: the lowest lining, and the block round its mouth. */
#define WBM_TUNNEL_COVER 6.0

typedef enum wbm_grade_support { WBM_GRADE_GROUND, WBM_GRADE_BRIDGE, WBM_GRADE_TUNNEL } wbm_grade_support;

/* A place on a line. Lines that meet have stations at one vertex. */
typedef struct wbm_grade_station {
    double distance; /* Along the line, seen from above. */
    uint32_t vertex;
    int rank;         /* From 0 to about 10. Each counts twice as much as the one before. */
    double max_grade; /* Rise over run, as far as the next station. */
} wbm_grade_station;

/* One of the road's corners, by which its stations are found again. */
typedef struct wbm_grade_point {
    wbm_xz place;
    size_t station;
    bool is_shared; /* With another road. */
} wbm_grade_point;

/* The station that a line would have next, on the road that goes on from its end. */
typedef struct wbm_grade_onward {
    uint32_t vertex;
    double length; /* 0 if no road goes on. */
} wbm_grade_onward;

/* A closed line ends with its first station and its first point again. */
struct wbm_grade_line {
    struct wbm_grading_plan *plan;
    const wbm_grade_station *stations;
    const wbm_grade_point *points;
    size_t station_count, point_count;
    wbm_grade_support support;
    wbm_grade_onward onward[2];
    double max_grade; /* The greatest of its stations'. */
};

typedef enum wbm_grade_tie_kind {
    WBM_TIE_LEVEL,   /* They share ground, so they differ by `gap` at most. */
    WBM_TIE_ABREAST, /* They are neighbours, and lie level unless that takes much earth or one is a ramp. */
    WBM_TIE_OVER,    /* The vertex lies at least `gap` above the other place, */
    WBM_TIE_UNDER,   /* or below it, */
    WBM_TIE_APART,   /* or either, as the land leaves the two `crossing` vertices. */
} wbm_grade_tie_kind;

/* Between a vertex and a place on another line, which lies a share of the way from one vertex to the next. */
typedef struct wbm_grade_tie {
    wbm_grade_tie_kind kind;
    uint32_t vertex, others[2];
    uint32_t crossing[2]; /* Where the two lines cross: on this one and on the other. */
    bool has_precedence;  /* Of two that cross and have one rank, this one stays where it is. */
    double share, gap;
} wbm_grade_tie;

/* Counted. Its maker fills in the lists, in its arena, and then only the fit changes. */
typedef struct wbm_grading_plan {
    wbm_counted counted;
    wbm_arena arena;
    WBM_ARRAY(wbm_xz) vertices;
    WBM_ARRAY(wbm_grade_line) lines;
    WBM_ARRAY(wbm_grade_tie) ties;

    pthread_mutex_t lock; /* Over the latest fit: */
    double *heights;      /* of each vertex, or NULL, */
    uint64_t land, site;  /* the key of the land that it was made for, and the hash of what it found there. */
} wbm_grading_plan;

/* NULL when out of memory. */
WBM_INTERNAL_API wbm_grading_plan *wbm_grading_plan_create(const wbm_allocator *allocator);
WBM_INTERNAL_API void wbm_grading_plan_release(const wbm_grading_plan *plan);

/* Writes the height of each station, and then of the two onward ones, unless `heights` is NULL; and gives a hash of
 * them. The first call on a new land fits the whole plan, and calls from other threads wait for that. */
wbm_status wbm_grade_line_heights(const wbm_grade_line *line, const wbm_terrain_sampler *sampler, double *heights,
                                  uint64_t *hash, wbm_error *error);

/* As wbm_heights_lay, for a road that has a grade line. `*hash` is that of the line's heights. */
wbm_status wbm_heights_follow(const wbm_grade_line *line, const wbm_horizontal_alignment *plan,
                              const wbm_terrain_sampler *sampler, wbm_height_limits limits, wbm_spline *heights,
                              uint64_t *key, uint64_t *hash, wbm_error *error);
