/* The land as a survey reads it: at any places, or from a raster whose tiles are filled as a search reaches them. */
#pragma once

#include "world/survey/task.h"

/* A straight piece of an existing road. */
typedef struct wbm_survey_chord {
    wbm_xz from, direction;
    double length, height, grade;
    double half_width;
    bool ends[2];      /* Its road starts at its start; its road ends at its end. */
    double to_ends[2]; /* From its start back to its road's, and on to its road's end. */
    bool takes_no_junction;
} wbm_survey_chord;

/* What lies at one place. */
typedef struct wbm_survey_post {
    float ground;
    float water;                  /* The level, or minus infinity. */
    float distance;               /* To the nearest obstacle, negative inside. It stops at a few cells. */
    float pad;                    /* The height of a pad here on which a stop lies, or NaN. */
    const wbm_survey_chord *road; /* The nearest, if any is near. */
    bool is_crowded;              /* A second road is near too. */
    bool is_brook;                /* The water is a stream that a culvert can take. */
} wbm_survey_post;

static inline bool wbm_survey_needs_bridge(const wbm_survey_post *post) {
    return post->water > post->ground && !post->is_brook;
}

/* `cell` is how far apart the places lie, or 0 for exact values: detail that is finer than it is left out. They
 * should lie close together. */
void wbm_survey_read_posts(wbm_survey_task *task, const wbm_xz *places, size_t count, double cell,
                           wbm_survey_post *posts);

/* Of all that the posts in an area depend on, but for the description. */
wbm_status wbm_survey_land_hash(const wbm_snapshot *snapshot, const wbm_survey_desc *desc, wbm_area area,
                                uint64_t *hash, wbm_error *error);

/* Metres from an existing road's edge within which the new road's centreline meets it: its own width, and a kerb. */
static inline double wbm_survey_meeting_reach(const wbm_survey_task *task) { return task->reach + 5; }

/* How far a place lies along a chord's line, and beyond the edge of its ground. */
static inline double wbm_survey_along_chord(const wbm_survey_chord *chord, wbm_xz place) {
    return wbm_xz_dot(wbm_xz_sub(place, chord->from), chord->direction);
}

static inline double wbm_survey_off_chord(const wbm_survey_chord *chord, wbm_xz place) {
    const double along = wbm_clamp(wbm_survey_along_chord(chord, place), 0, chord->length);
    return wbm_xz_distance(place, wbm_xz_along(chord->from, chord->direction, along)) - chord->half_width;
}

/* The head of a tile of an endless lattice, and a hash table of them. A zeroed table is empty. */
enum { WBM_SURVEY_TILE_BITS = 4, WBM_SURVEY_TILE = 1 << WBM_SURVEY_TILE_BITS, WBM_SURVEY_BUCKETS = 64 };

typedef struct wbm_survey_tile {
    int32_t i, j;
    struct wbm_survey_tile *next;
} wbm_survey_tile;

typedef struct wbm_survey_tiles {
    wbm_survey_tile *buckets[WBM_SURVEY_BUCKETS][WBM_SURVEY_BUCKETS];
} wbm_survey_tiles;

static inline void *wbm_survey_find_tile(const wbm_survey_tiles *tiles, int32_t i, int32_t j) {
    wbm_survey_tile *tile = tiles->buckets[(uint32_t)j % WBM_SURVEY_BUCKETS][(uint32_t)i % WBM_SURVEY_BUCKETS];
    while (tile && (tile->i != i || tile->j != j)) tile = tile->next;
    return tile;
}

/* Adds a zeroed tile of `size` bytes. */
void *wbm_survey_add_tile(wbm_arena *arena, wbm_survey_tiles *tiles, int32_t i, int32_t j, size_t size);

/* Rounds down, for |x| < 2^31. */
static inline int32_t wbm_survey_floor(double x) { return (int32_t)x - (x < (int32_t)x); }

/* Metres between a raster's posts: about the width of a road, as finer bumps are simply graded away. */
#define WBM_SURVEY_CELL 8.0

/* Its lattice has a post on the first stop. Zero all but the task. */
typedef struct wbm_survey_raster {
    wbm_survey_task *task;
    wbm_survey_tiles tiles;
} wbm_survey_raster;

/* The land between a raster's posts. */
typedef struct wbm_survey_reading {
    wbm_survey_post post;
    wbm_xz slope;
    double wet; /* The share of the ground round it that needs a bridge. */
} wbm_survey_reading;

wbm_survey_reading wbm_survey_read(wbm_survey_raster *raster, wbm_xz place);
