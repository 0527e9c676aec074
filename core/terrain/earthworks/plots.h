/* Pads, bodies of water and landforms, and finding those that reach into an area. Any thread. */
#pragma once

#include "base/containers/array.h"
#include "base/containers/grid.h"
#include "field/sample.h"
#include "terrain/terrain.h"

/* Pads apply layer by layer. A lot's terrace lies under the world's own pads, and its model's platform over them. */
typedef enum wbm_pad_layer { WBM_PAD_TERRACE = -1, WBM_PAD_OWN, WBM_PAD_PLATFORM } wbm_pad_layer;

/* Where the pad of a lot comes in the order. Its id would depend on the edits that led to it. */
typedef struct wbm_pad_order {
    wbm_pad_layer layer;
    uint64_t row;
    int side;
    double s;
} wbm_pad_order;

/* Counted, and never changes. */
typedef struct wbm_plot {
    wbm_located located; /* As an index has it: its reach, at the scale of its level. */
    int level;
    wbm_context *context;
    uint64_t id;         /* Later ones have a greater one. */
    uint64_t hash;       /* Of its shape. */
    wbm_field *distance; /* To its outline, negative inside. NULL for a sea or a river. */
    wbm_area area;       /* Of its outline. */
    wbm_optional height;
    double blend; /* How far past its area a pad slopes, or a stroke that smooths reads the ground. */
    wbm_pad_order order;
    wbm_water_surface surface;         /* A pad has only its outline and its material, which may be null. */
    const struct wbm_channel *channel; /* That a river's water lies in, and which it holds. Else NULL. */
} wbm_plot;

/* For a list of pointers: in the order of adding. */
int wbm_compare_plots(const void *a, const void *b);

#define WBM_PLOT_LEVELS 14

/* A set of plots. Its copies are as cheap as a table's. A zeroed one is empty. */
typedef struct wbm_plot_index {
    wbm_table by_id;
    wbm_table levels[WBM_PLOT_LEVELS];
} wbm_plot_index;

wbm_plot_index wbm_plot_index_copy(const wbm_plot_index *index);
void wbm_plot_index_free(wbm_plot_index *index);

/* Gives a new plot its level, once it has its area and its blend. */
void wbm_plot_locate(wbm_plot *plot);

/* Takes `old` out and puts `made` in. Either may be NULL. False when out of memory, and then it changes nothing. */
bool wbm_plot_index_replace(wbm_plot_index *index, const wbm_plot *old, const wbm_plot *made);

/* Visits all whose area and blend reach into an area, and perhaps some more, until `visit` is false. */
bool wbm_visit_plots_near(const wbm_plot_index *index, wbm_area area, bool (*visit)(void *user, void *plot),
                          void *user);

/* The highest of some waters at each place, or minus infinity. Rivers count only where they are wider than `width`. */
WBM_INTERNAL_API wbm_status wbm_wide_water_levels(const wbm_plot_index *waters, double width, const wbm_xz *places,
                                                  size_t count, double *levels, wbm_error *error);

/* The same with all rivers, and with none. */
static inline wbm_status wbm_water_levels(const wbm_plot_index *waters, const wbm_xz *places, size_t count,
                                          double *levels, wbm_error *error) {
    return wbm_wide_water_levels(waters, 0, places, count, levels, error);
}

static inline wbm_status wbm_still_water_levels(const wbm_plot_index *waters, const wbm_xz *places, size_t count,
                                                double *levels, wbm_error *error) {
    return wbm_wide_water_levels(waters, INFINITY, places, count, levels, error);
}

/* Of the waters that reach into an area. */
WBM_INTERNAL_API uint64_t wbm_waters_hash(const wbm_plot_index *waters, wbm_area area);

/* The height that a pad takes from its terrain. Counted, and never changes. */
typedef struct wbm_pad_height {
    wbm_counted counted;
    const wbm_allocator *allocator;
    double height;
} wbm_pad_height;

/* A world's plots on one terrain. Counted, and never changes. */
typedef struct wbm_plots {
    wbm_counted counted;
    wbm_context *context;
    uint64_t revision; /* Of the plan that it was made from. */
    wbm_material palette[WBM_MAX_TERRAIN_MATERIALS];
    uint64_t first_uses[WBM_MAX_TERRAIN_MATERIALS]; /* For each slot past the terrain's, the first id that has it. */
    size_t material_count;
    wbm_plot_index pads, landforms, waters; /* With no terrain it has no pads. */
    wbm_table pad_heights;                  /* By id, of those that name none. */
    const struct wbm_river_set *rivers;     /* Held. May be NULL. */
    size_t level_count, surface_count;
    const wbm_plot *water_list[]; /* So many level ones in the order of adding, and then the rivers' that show. */
} wbm_plots;

/* The slot in the palette of a pad's or a stroke's material, or 0 if it has none. */
uint8_t wbm_plot_slot(const wbm_plots *plots, const wbm_terrain *terrain, const wbm_plot *plot);

/* The width of the level ground round a pad, and with its slope. */
static inline double wbm_pad_margin(const wbm_terrain *terrain) { return WBM_TRIANGLE_REACH * terrain->cell; }

static inline double wbm_pad_reach(const wbm_terrain *terrain, const wbm_plot *pad) {
    return wbm_max(pad->blend, wbm_pad_margin(terrain) + WBM_MIN_FIELD_LENGTH);
}

/* Places in one call of wbm_plot_distances. */
#define WBM_PLOT_BATCH 256

static inline wbm_status wbm_plot_distances(const wbm_plot *plot, const wbm_xz *places, size_t count, float *distances,
                                            wbm_error *error) {
    return wbm_field_sample_points(plot->distance, &(wbm_sampling){plot->context}, places, count, distances, error);
}
