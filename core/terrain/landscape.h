/* All that decides a world's tiles: its terrain, landforms, pads and water, and the footprints of its roads. Any
 * thread. */
#pragma once

#include "base/arena.h"
#include "field/sample.h"
#include "terrain/earthworks/footprint.h"
#include "terrain/key_memo.h"
#include "terrain/landforms/landforms.h"
#include "terrain/terrain.h"

/* The entries in which a landscape remembers the keys of its recent tiles. */
enum { WBM_REMEMBERED_TILES = 128 };

/* What the slots of a tile's weights stand for. It borrows the materials from the terrain, the pads and the roads. */
typedef struct wbm_tile_palette {
    wbm_material materials[WBM_MAX_TERRAIN_MATERIALS];
    uint64_t earths[WBM_MAX_TERRAIN_MATERIALS]; /* As footprints name them; 0 for a layer's or a pad's. */
    size_t count;
} wbm_tile_palette;

typedef WBM_ARRAY(const wbm_footprint *) wbm_footprint_list;

/* Gives each footprint whose area touches `area` once, with a count on it, in a list that lives in the context's
 * allocator. The caller frees it with wbm_footprints_free, after a failure too. `cancelled` may be NULL. */
typedef wbm_status wbm_footprint_source(const void *user, wbm_area area, const atomic_bool *cancelled,
                                        wbm_footprint_list *footprints, wbm_error *error);

void wbm_footprints_free(const wbm_allocator *allocator, wbm_footprint_list *footprints);

/* Metres between vertices from which a tile takes far footprints, where there are any. The finest level never does. */
#define WBM_FAR_SPACING 16.0

/* Footprints that cost far less than the finished roads do. Each call is as its namesake in world/far/far.h. */
typedef struct wbm_far_source {
    wbm_status (*footprints_key)(const wbm_snapshot *snapshot, wbm_area area, double spacing, uint64_t *key,
                                 wbm_error *error);
    wbm_status (*gather_footprints)(const wbm_snapshot *snapshot, wbm_area area, double spacing, wbm_arena *arena,
                                    wbm_footprint_list *footprints, wbm_error *error);
} wbm_far_source;

/* A zeroed one has no terrain. One that has a terrain has plots and a memo too. */
typedef struct wbm_landscape {
    const wbm_terrain *terrain;
    const wbm_plots *plots;
    wbm_plot_index lot_pads;      /* Each has a height, and no material. */
    wbm_footprint_source *gather; /* The world lends it, as it builds the roads on demand. */
    const wbm_far_source *far;    /* Likewise, but NULL unless it is large. */
    const void *user;
    uint64_t seed;
    wbm_key_memo *memo;
    wbm_tile_palette palette;
} wbm_landscape;

/* The slot of a footprint's cuts and fills: the terrain's own, if it names no other or the palette had no room. */
static inline size_t wbm_earth_slot(const wbm_landscape *landscape, const wbm_footprint *footprint) {
    for (size_t slot = landscape->plots->material_count; footprint->earth && slot < landscape->palette.count; slot++) {
        if (landscape->palette.earths[slot] == footprint->earth) return slot;
    }
    return landscape->terrain->layer_count;
}

static inline bool wbm_is_earth_slot(const wbm_landscape *landscape, size_t slot) {
    return slot == landscape->terrain->layer_count || slot >= landscape->plots->material_count;
}

/* The natural heights, once the pads have levelled them. */
wbm_status wbm_landscape_heights(const wbm_landscape *landscape, const wbm_xz *places, size_t count, float *heights,
                                 wbm_error *error);
/* Of the landforms and pads in an area: it changes whenever those heights would on this terrain. */
wbm_status wbm_reshaping_hash(const wbm_landscape *landscape, wbm_area area, uint64_t *hash, wbm_error *error);
/* Finds a tile in the cache, or builds it. The caller owes a release. `cancelled` may be NULL. */
wbm_status wbm_landscape_tile(const wbm_landscape *landscape, wbm_tile_place place, const atomic_bool *cancelled,
                              wbm_tile *tile, wbm_error *error);

/* The key under which the cache has that tile. It builds no tile, and for a far one no roads either. */
wbm_status wbm_landscape_tile_key(const wbm_landscape *landscape, wbm_tile_place place, uint64_t *key,
                                  wbm_error *error);

/* What the far footprints of a tile are gathered from. */
wbm_area wbm_far_tile_reach(const wbm_terrain *terrain, wbm_tile_place place);

/* A footprint, a pad or a part of a landform bears on no tile of that level which lies clear of this. */
wbm_area wbm_footprint_influence(const wbm_terrain *terrain, const wbm_footprint *footprint, int level);
wbm_area wbm_pad_influence(const wbm_terrain *terrain, const wbm_plot *pad, int level);
wbm_area wbm_landform_influence(const wbm_terrain *terrain, wbm_area part, int level);

static inline double wbm_tile_width(double cell, int level) {
    return cell * (double)((int64_t)WBM_TILE_CELLS << level);
}

static inline wbm_area wbm_tile_area(double cell, wbm_tile_place place) {
    const double width = wbm_tile_width(cell, place.level);
    return (wbm_area){place.i * width, place.j * width, (place.i + 1.0) * width, (place.j + 1.0) * width};
}

static inline bool wbm_is_far_tile_level(const wbm_landscape *landscape, int level) {
    return landscape->far && level > 0 &&
           wbm_tile_width(landscape->terrain->cell, level) >= WBM_FAR_SPACING * WBM_TILE_CELLS;
}

/* One to one for the few tiles that are in use at a time. */
uint64_t wbm_tile_place_hash(wbm_tile_place place);

/* The triangle under a place, and how much each of its corners counts there. */
typedef struct wbm_tile_point {
    size_t cell, corners[3];
    double shares[3];
    double height;
} wbm_tile_point;

/* For a place in cells from the tile's origin. One outside counts as the nearest inside. */
static inline wbm_tile_point wbm_tile_point_in_cells(const wbm_tile_data *tile, wbm_xz place) {
    const double x = wbm_clamp(place.x, 0, WBM_TILE_CELLS);
    const double z = wbm_clamp(place.z, 0, WBM_TILE_CELLS);
    const int a = (int)wbm_min(x, WBM_TILE_CELLS - 1), b = (int)wbm_min(z, WBM_TILE_CELLS - 1);
    const double u = x - a, v = z - b;
    const size_t first = (size_t)b * WBM_TILE_SIDE + (size_t)a;
    wbm_tile_point point = {first - (size_t)b,
                            {first, first + (u > v ? 1 : WBM_TILE_SIDE), first + WBM_TILE_SIDE + 1},
                            {1 - wbm_max(u, v), fabs(u - v), wbm_min(u, v)}};
    /* From one corner, so that level ground is level to the bit. */
    const double base = tile->heights[first];
    point.height = base + point.shares[1] * (tile->heights[point.corners[1]] - base) +
                   point.shares[2] * (tile->heights[point.corners[2]] - base);
    return point;
}

static inline wbm_tile_point wbm_tile_point_at(const wbm_tile_data *tile, wbm_xz place) {
    const wbm_xz from = wbm_xz_sub(place, tile->origin);
    return wbm_tile_point_in_cells(tile, (wbm_xz){from.x / tile->spacing, from.z / tile->spacing});
}

wbm_vec3 wbm_tile_point_normal(const wbm_tile_data *tile, const wbm_tile_point *point);
/* The slot of the material that weighs most. */
size_t wbm_tile_point_slot(const wbm_tile_data *tile, const wbm_tile_point *point);

/* Where a ray crosses a family of parallel lines: next, and then at every step. */
typedef struct wbm_line_crossings {
    double next, step;
} wbm_line_crossings;

/* Past `near`, of the lines on which `start` + `rate` * distance is whole. */
wbm_line_crossings wbm_line_crossings_from(double start, double rate, double near);

/* Moves on past the nearest line of any family, and gives its distance, or `far` if that is less. */
static inline double wbm_pass_line(wbm_line_crossings *lines, int count, double far) {
    wbm_line_crossings *nearest = lines;
    for (int k = 1; k < count; k++) nearest = lines[k].next < nearest->next ? &lines[k] : nearest;
    const double distance = nearest->next;
    nearest->next += nearest->step;
    return wbm_min(distance, far);
}

/* How far along a ray, between `near` and `far`, it first crosses the tile's triangles; or infinity. */
double wbm_tile_raycast(const wbm_tile_data *tile, wbm_vec3 from, wbm_vec3 direction, double near, double far);

uint64_t wbm_tile_digest(const wbm_tile_data *tile);
