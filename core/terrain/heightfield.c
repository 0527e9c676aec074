/* Shapes a heightfield of bare ground: first the pads level it, then the roads cut and fill it.
 *
 * Each bay of a road's footprint gives a ceiling, which rises from the verge at the slope of a cut, and a floor,
 * which falls at the slope of a fill. The planes keep the lowest ceiling and the highest floor, and the ground is
 * clamped between them. Minimum and maximum are exact and commute, so neither the order of the roads nor the tile
 * that asks changes a bit. */
#include "base/assert.h"
#include "base/error.h"
#include "registry/context.h"
#include "terrain/earthworks/pads.h"
#include "terrain/kernels.h"
#include "terrain/landforms/channel.h"

#include <string.h>

/* Metres that a window reaches further than the kernel measures, so that rounding never decides by the window. */
#define WINDOW_SLACK 0.1

static size_t index_within(double lattice_index, int64_t first, size_t count) {
    return (size_t)wbm_clamp(lattice_index - (double)first, 0, (double)count);
}

/* Those that may lie in an area; false if there is none. */
static bool window_of(const wbm_heightfield *ground, wbm_area area, wbm_heightfield_window *window) {
    const wbm_field_lattice *lattice = &ground->lattice;
    const double per_cell = 1 / lattice->cell, before = ground->places ? 1 : 0;
    *window =
        (wbm_heightfield_window){index_within(area.x0 * per_cell - before, lattice->first_column, lattice->columns),
                                 index_within(area.z0 * per_cell - before, lattice->first_row, lattice->rows),
                                 index_within(area.x1 * per_cell + 1.01, lattice->first_column, lattice->columns),
                                 index_within(area.z1 * per_cell + 1.01, lattice->first_row, lattice->rows)};
    return window->i0 < window->i1 && window->j0 < window->j1;
}

/* Fills that window of a plane, and for scatter the rest of its rows. */
static wbm_status sample_window(const wbm_heightfield *ground, const wbm_field *field, const wbm_sampling *sampling,
                                wbm_heightfield_window window, float *plane, wbm_error *error) {
    const size_t first = window.j0 * ground->stride, rows = window.j1 - window.j0;
    if (ground->places) {
        return wbm_field_sample_points(field, sampling, ground->places + first, rows * ground->stride, plane + first,
                                       error);
    }
    const wbm_field_lattice part = {.cell = ground->lattice.cell,
                                    .columns = window.i1 - window.i0,
                                    .rows = rows,
                                    .first_column = ground->lattice.first_column + (int64_t)window.i0,
                                    .first_row = ground->lattice.first_row + (int64_t)window.j0};
    return wbm_field_sample_grid(field, sampling, &part, plane + first + window.i0, ground->stride, error);
}

/* Which bays a kernel is handed, and with which samples. */
typedef struct bay_pass {
    wbm_bay_kernel *kernel;
    unsigned roles; /* It has one of these. */
    double reach;   /* The samples lie within this of it. */
    /* The reach counts from the edge of its verge, and then also from the end of its slopes. Distances are measured
     * as if that verge were as wide as the terrain's. */
    bool past_verge, past_slopes;
} bay_pass;

static void apply_footprint(wbm_heightfield *ground, const wbm_footprint *footprint, bay_pass pass) {
    const wbm_field_lattice *lattice = &ground->lattice;
    WBM_ASSERT(ground->stride <= WBM_HEIGHTFIELD_STRIDE && lattice->rows <= WBM_HEIGHTFIELD_ROWS);
    const double verge = footprint->slopes.verge, reach = pass.reach + (pass.past_verge ? verge : 0);
    float x[WBM_HEIGHTFIELD_STRIDE], z[WBM_HEIGHTFIELD_ROWS];
    wbm_bay_work work = {footprint, NULL, x, z};
    if (pass.past_verge) work.nearer = (float)(verge - ground->landscape->terrain->design->slopes.verge);
    if (!window_of(ground, pass.past_slopes ? footprint->located.area : wbm_area_grown(footprint->paved, reach),
                   &work.window))
        return;
    for (size_t i = 0; i < ground->stride; i++)
        x[i] = (float)((double)(lattice->first_column + (int64_t)i) * lattice->cell - footprint->origin.x);
    for (size_t j = 0; j < lattice->rows; j++)
        z[j] = (float)((double)(lattice->first_row + (int64_t)j) * lattice->cell - footprint->origin.z);
    for (work.bay = footprint->bays; work.bay < footprint->bays + footprint->bay_count; work.bay++) {
        if (!(work.bay->roles & pass.roles)) continue;
        WBM_ASSERT(work.bay->length > 0);
        const double margin = reach + (pass.past_slopes ? wbm_max(work.bay->reach[0], work.bay->reach[1]) : 0);
        if (window_of(ground, wbm_area_grown(wbm_bay_area(work.bay, footprint->origin), margin), &work.window))
            pass.kernel(ground, &work);
    }
}

static void apply_bays(wbm_heightfield *ground, bay_pass pass) {
    for (size_t k = 0; k < ground->footprints->count; k++) apply_footprint(ground, ground->footprints->items[k], pass);
}

static const wbm_earthworks_kernel_table *kernels_of(const wbm_heightfield *ground) {
    return WBM_PICK_KERNEL(wbm_earthworks_kernels, ground->sampling.context->simd);
}

void wbm_heightfield_measure_roads(wbm_heightfield *ground) {
    const size_t count = ground->lattice.rows * ground->stride;
    for (size_t at = 0; at < count; at++) ground->road_distance[at] = (float)WBM_MAX_ROAD_DISTANCE;
    if (ground->distance_reach == 0) return;
    apply_bays(ground, (bay_pass){kernels_of(ground)->measure, WBM_BAY_PAVES | (ground->places ? WBM_BAY_CLEARS : 0u),
                                  ground->distance_reach + WINDOW_SLACK});
}

static float levelled(const wbm_terrain *terrain, const wbm_laid_pad *pad, float height, float distance) {
    const double margin = wbm_pad_margin(terrain);
    const double natural = wbm_ease((distance - margin) / (wbm_pad_reach(terrain, pad->plot) - margin));
    return (float)wbm_lerp(pad->height, height, natural);
}

static wbm_area area_of(const wbm_heightfield *ground) {
    const wbm_field_lattice *lattice = &ground->lattice;
    const double west = (double)lattice->first_column, north = (double)lattice->first_row,
                 last = ground->places ? 0 : 1;
    return (wbm_area){west * lattice->cell, north * lattice->cell,
                      (west + (double)lattice->columns - last) * lattice->cell,
                      (north + (double)lattice->rows - last) * lattice->cell};
}

static bool has_pads_and_roads(const wbm_heightfield *ground, const wbm_laid_pads *pads) {
    for (size_t i = 0; ground->footprints->count && i < pads->count; i++) {
        if (wbm_areas_touch(pads->items[i].reach, area_of(ground))) return true;
    }
    return false;
}

/* Fills a plane with the distance past the verge of the bays that have one of the roles. It looks no further than all
 * slopes reach, so every heightfield that holds a place knows the same bays there. */
static void measure_verges(wbm_heightfield *ground, unsigned roles, float *plane) {
    const size_t count = ground->lattice.rows * ground->stride;
    const double verge = ground->landscape->terrain->design->slopes.verge, asked = ground->distance_reach;
    ground->distance_reach = verge + WBM_LEAST_REACH;
    for (size_t at = 0; at < count; at++) ground->road_distance[at] = (float)ground->distance_reach;
    apply_bays(ground, (bay_pass){kernels_of(ground)->measure, roles, WBM_LEAST_REACH + WINDOW_SLACK, true});
    for (size_t at = 0; at < count; at++) plane[at] = (float)wbm_max(ground->road_distance[at] - verge, 0);
    ground->distance_reach = asked;
}

/* Earthworks set in over `width` from a pad's level ground, or else over what room there is up to the verge. */
static float share_between(double from_pad, double from_verge, double width) {
    if (from_verge == 0 || from_pad >= width) return 1;
    return (float)(from_pad / wbm_min(from_pad + from_verge, width));
}

static void clear_shares(wbm_heightfield *ground) {
    for (size_t at = 0; at < ground->lattice.rows * ground->stride; at++)
        ground->cut_share[at] = ground->fill_share[at] = 1;
    ground->has_shares = true;
}

/* Once the floors and ceilings are known: no fill dams a river, and no cut drains one through its levee. Each sets in
 * over about as many metres as it is high. */
static void spare_rivers(wbm_heightfield *ground) {
    if (!ground->has_shares) clear_shares(ground);
    const double shore = wbm_shore_width(ground->landscape->terrain->cell);
    float *from_verge = ground->moved;
    for (int is_fill = 0; is_fill < 2; is_fill++) {
        measure_verges(ground, is_fill ? WBM_BAY_FILLS | WBM_BAY_OPENS : WBM_BAY_CUTS, from_verge);
        float *shares = is_fill ? ground->fill_share : ground->cut_share;
        for (size_t j = 0; j < ground->lattice.rows; j++) {
            for (size_t at = j * ground->stride; at < j * ground->stride + ground->lattice.columns; at++) {
                const double height =
                    is_fill ? ground->floor[at] - ground->heights[at] : ground->heights[at] - ground->ceiling[at];
                const double from_river = wbm_max(ground->river_edge[at] - (is_fill ? 0 : shore), 0);
                const double width = wbm_clamp(height, WBM_LEAST_SPARED, WBM_LEAST_BANK_REACH);
                shares[at] = fminf(shares[at], share_between(from_river, from_verge[at], width));
            }
        }
    }
}

static wbm_status level_pads(wbm_heightfield *ground, const wbm_laid_pads *pads, double margin, wbm_error *error) {
    const wbm_terrain *terrain = ground->landscape->terrain;
    const wbm_sampling sampling = {ground->sampling.context};
    float *distances = ground->floor, *from_cuts = ground->ceiling, *from_fills = ground->cover;
    const bool has_shares = has_pads_and_roads(ground, pads);
    ground->has_shares = false;
    if (has_shares) {
        measure_verges(ground, WBM_BAY_CUTS, from_cuts);
        measure_verges(ground, WBM_BAY_FILLS | WBM_BAY_OPENS, from_fills);
        clear_shares(ground);
    }
    memset(ground->pad_cover, 0, ground->lattice.rows * ground->stride * sizeof *ground->pad_cover);
    memset(ground->pad_slot, 0, ground->lattice.rows * ground->stride);
    /* A material fades out over the cell that the outline passes through. */
    const double fade = ground->places ? WBM_MIN_FIELD_LENGTH : ground->lattice.cell;
    for (size_t k = 0; k < pads->count; k++) {
        const wbm_laid_pad *pad = &pads->items[k];
        wbm_heightfield_window window;
        if (!window_of(ground, wbm_area_grown(pad->reach, margin + fade), &window)) continue;
        WBM_TRY(sample_window(ground, pad->plot->distance, &sampling, window, distances, error));
        const double width = wbm_min(wbm_pad_reach(terrain, pad->plot) - wbm_pad_margin(terrain), WBM_LEAST_REACH);
        for (size_t j = window.j0; j < window.j1; j++) {
            for (size_t at = j * ground->stride + window.i0; at < j * ground->stride + window.i1; at++) {
                ground->heights[at] = levelled(terrain, pad, ground->heights[at], distances[at]);
                if (has_shares) {
                    const double from_pad = wbm_max(distances[at] - wbm_pad_margin(terrain), 0);
                    ground->cut_share[at] = fminf(ground->cut_share[at], share_between(from_pad, from_cuts[at], width));
                    ground->fill_share[at] =
                        fminf(ground->fill_share[at], share_between(from_pad, from_fills[at], width));
                }
                const float cover = (float)wbm_min(0.5 + (margin - distances[at]) / fade, 1);
                if (cover <= 0 || (cover < 0.5f && cover < ground->pad_cover[at])) continue;
                if (ground->pad_slot[at] != pad->slot || cover > ground->pad_cover[at]) ground->pad_cover[at] = cover;
                ground->pad_slot[at] = pad->slot;
            }
        }
    }
    return WBM_OK;
}

wbm_status wbm_heightfield_level_pads(wbm_heightfield *ground, double margin, wbm_error *error) {
    const wbm_landscape *landscape = ground->landscape;
    /* A pad's window takes in the cell that its material fades over, and is rounded outward. */
    const wbm_area area = wbm_area_grown(area_of(ground), margin + 3 * ground->lattice.cell);
    wbm_laid_pads pads = {0};
    wbm_status status = wbm_pads_within(landscape, area, &pads, error);
    if (status == WBM_OK) status = level_pads(ground, &pads, margin, error);
    WBM_ARRAY_FREE(landscape->terrain->context->allocator, &pads);
    return status;
}

/* A bit for each slot that a footprint's earth has. */
static unsigned earth_slots_of(const wbm_heightfield *ground) {
    unsigned slots = 0;
    for (size_t k = 0; k < ground->footprints->count; k++)
        slots |= 1u << wbm_earth_slot(ground->landscape, ground->footprints->items[k]);
    return slots;
}

/* Takes the footprints slot by slot, and notes which slot last narrowed each limit. A tie goes to the lower slot. */
static void shape_by_slots(wbm_heightfield *ground, bay_pass pass, unsigned slots) {
    const size_t count = ground->lattice.rows * ground->stride;
    float *ceiling = ground->moved, *floor = ground->road_distance; /* As they were before the slot. */
    memset(ground->earth_slot, (int)ground->landscape->terrain->layer_count, count);
    memset(ground->fill_slot, (int)ground->landscape->terrain->layer_count, count);
    for (uint8_t slot = 0; slot < WBM_MAX_TERRAIN_MATERIALS; slot++) {
        if (!(slots >> slot & 1)) continue;
        memcpy(ceiling, ground->ceiling, count * sizeof *ceiling);
        memcpy(floor, ground->floor, count * sizeof *floor);
        for (size_t k = 0; k < ground->footprints->count; k++) {
            const wbm_footprint *footprint = ground->footprints->items[k];
            if (wbm_earth_slot(ground->landscape, footprint) == slot) apply_footprint(ground, footprint, pass);
        }
        for (size_t at = 0; at < count; at++) {
            if (ground->ceiling[at] < ceiling[at]) ground->earth_slot[at] = slot;
            if (ground->floor[at] > floor[at]) ground->fill_slot[at] = slot;
        }
    }
    /* The limit that the bare ground is further past is the one that shapes it. */
    for (size_t at = 0; at < count; at++) {
        if (ground->floor[at] - ground->heights[at] > ground->heights[at] - ground->ceiling[at])
            ground->earth_slot[at] = ground->fill_slot[at];
    }
}

void wbm_heightfield_move_earth(wbm_heightfield *ground) {
    const size_t count = ground->lattice.rows * ground->stride;
    for (size_t at = 0; at < count; at++) {
        ground->floor[at] = ground->cover[at] = -WBM_NO_CEILING;
        ground->ceiling[at] = WBM_NO_CEILING;
    }
    const bay_pass pass = {kernels_of(ground)->shape, WBM_BAY_CUTS | WBM_BAY_FILLS | WBM_BAY_COVERS, 0, true, true};
    const unsigned slots = earth_slots_of(ground);
    ground->has_earth_slots = !ground->places && slots & ~(1u << ground->landscape->terrain->layer_count);
    if (ground->has_earth_slots)
        shape_by_slots(ground, pass, slots);
    else
        apply_bays(ground, pass);

    if (ground->footprints->count && wbm_has_channels(ground->landforms)) spare_rivers(ground);
    kernels_of(ground)->settle(ground);
    wbm_heightfield_measure_roads(ground);
}

static wbm_status level_batch(const wbm_landscape *landscape, wbm_laid_pads *pads, const wbm_xz *places, size_t count,
                              float *heights, wbm_error *error) {
    WBM_TRY(wbm_pads_within(landscape, wbm_area_round(places, count), pads, error));
    for (size_t k = 0; k < pads->count; k++) {
        float distances[WBM_PLOT_BATCH];
        WBM_TRY(wbm_plot_distances(pads->items[k].plot, places, count, distances, error));
        for (size_t i = 0; i < count; i++)
            heights[i] = levelled(landscape->terrain, &pads->items[k], heights[i], distances[i]);
    }
    return WBM_OK;
}

wbm_status wbm_landscape_heights(const wbm_landscape *landscape, const wbm_xz *places, size_t count, float *heights,
                                 wbm_error *error) {
    wbm_status status =
        wbm_natural_heights(landscape->terrain, &landscape->plots->landforms, places, count, heights, error);
    wbm_laid_pads pads = {0};
    const bool has_pads = landscape->plots->pads.by_id.count || landscape->lot_pads.by_id.count;
    for (size_t first = 0; status == WBM_OK && first < count && has_pads; first += WBM_PLOT_BATCH) {
        const size_t size = count - first < WBM_PLOT_BATCH ? count - first : WBM_PLOT_BATCH;
        status = level_batch(landscape, &pads, places + first, size, heights + first, error);
    }
    WBM_ARRAY_FREE(landscape->terrain->context->allocator, &pads);
    return status;
}
