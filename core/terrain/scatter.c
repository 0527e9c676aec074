/* Scatter. Each square of a kind's own grid has one candidate. At the near levels, whether that stands depends on its
 * place alone, so no copy comes or goes as they change. The far levels have far more candidates, and judge them by the
 * tile's own ground: there a few near a limit of `where` may differ. */
#include "base/error.h"
#include "base/hash.h"
#include "registry/context.h"
#include "terrain/kernels.h"

#include <float.h>
#include <string.h>

#define LAST_EXACT_LEVEL 2
/* Of one kind on one tile. A coarse level leaves out a kind that would have more. */
#define MOST_CANDIDATES 131072.0
/* Metres. Nothing stands on earth that was moved by more. */
#define MOST_MOVED 0.5f
/* Of a model's radius: a crown may hang over the verge, but not over the road. */
#define VERGE_SHARE 0.5

enum { BLOCK = 64, BLOCK_VALUES = BLOCK * BLOCK };

typedef struct sowing {
    wbm_sheet *sheet;
    const wbm_tile_data *tile;
    const wbm_scatter_kind *kind;
    uint64_t seed;
    size_t count;
    uint64_t dice[BLOCK_VALUES];
    wbm_xz places[BLOCK_VALUES], beside[BLOCK_VALUES];
    double water[BLOCK_VALUES];
    uint16_t chosen[BLOCK_VALUES];
    float shift_x[BLOCK_VALUES], shift_z[BLOCK_VALUES];
    float east[BLOCK_VALUES], south[BLOCK_VALUES], slopes[BLOCK_VALUES], chances[BLOCK_VALUES];
} sowing;

/* Sixteen of the bits, as a number between 0 and 1. */
static double unit_of(uint64_t dice, int quarter) { return ((double)(dice >> 16 * quarter & 0xffff) + 0.5) * 0x1p-16; }

static void lay_out(sowing *sow) {
    const wbm_field_lattice *lattice = &sow->sheet->lattice;
    sow->count = lattice->rows * lattice->columns;
    for (size_t j = 0, at = 0; j < lattice->rows; j++) {
        const int64_t row = lattice->first_row + (int64_t)j;
        const uint64_t row_seed = wbm_hash_u64(sow->seed, (uint64_t)row);
        for (size_t i = 0; i < lattice->columns; i++, at++) {
            const int64_t column = lattice->first_column + (int64_t)i;
            sow->dice[at] = wbm_hash_u64(row_seed, (uint64_t)column);
            sow->shift_x[at] = (float)(unit_of(sow->dice[at], 0) * lattice->cell);
            sow->shift_z[at] = (float)(unit_of(sow->dice[at], 1) * lattice->cell);
            sow->places[at] = (wbm_xz){(double)column * lattice->cell + sow->shift_x[at],
                                       (double)row * lattice->cell + sow->shift_z[at]};
        }
    }
}

static wbm_status find_rise(sowing *sow, wbm_xz step, float *rises, wbm_error *error) {
    const wbm_sheet *sheet = sow->sheet;
    const wbm_terrain *terrain = sheet->landscape->terrain;
    for (size_t at = 0; at < sow->count; at++) sow->beside[at] = wbm_xz_along(sow->places[at], step, terrain->cell);
    WBM_TRY(wbm_field_sample_points(terrain->height, &sheet->sampling, sow->beside, sow->count, rises, error));
    const float per_metre = (float)(1 / terrain->cell);
    for (size_t at = 0; at < sow->count; at++) rises[at] = (rises[at] - sheet->heights[at]) * per_metre;
    return WBM_OK;
}

static wbm_status survey_exactly(sowing *sow, bool with_slopes, wbm_error *error) {
    wbm_sheet *sheet = sow->sheet;
    WBM_TRY(wbm_field_sample_points(sheet->landscape->terrain->height, &sheet->sampling, sow->places, sow->count,
                                    sheet->heights, error));
    if (with_slopes) {
        WBM_TRY(find_rise(sow, (wbm_xz){1, 0}, sow->east, error));
        WBM_TRY(find_rise(sow, (wbm_xz){0, 1}, sow->south, error));
    }
    WBM_TRY(wbm_sheet_level_pads(sheet, sow->kind->radius, error));
    wbm_sheet_move_earth(sheet);
    return WBM_OK;
}

/* From the triangle that each candidate lies on. */
static wbm_status survey_from_tile(sowing *sow, wbm_error *error) {
    wbm_sheet *sheet = sow->sheet;
    const wbm_tile_data *tile = sow->tile;
    const uint8_t *bare = tile->weights[sheet->landscape->terrain->layer_count];
    const double per_metre = 1 / tile->spacing;
    WBM_TRY(wbm_sheet_level_pads(sheet, sow->kind->radius, error));
    wbm_sheet_measure_roads(sheet);
    for (size_t at = 0; at < sow->count; at++) {
        const wbm_tile_spot spot =
            wbm_tile_spot_in_cells(tile, wbm_xz_scale(wbm_xz_sub(sow->places[at], tile->origin), per_metre));
        const float *corner = tile->heights + spot.corners[0];
        const float diagonal = corner[WBM_TILE_SIDE + 1] - corner[0], other = corner[1] - corner[WBM_TILE_SIDE];
        sheet->heights[at] = (float)spot.height;
        sow->east[at] = (diagonal + other) * (float)(per_metre / 2);
        sow->south[at] = (diagonal - other) * (float)(per_metre / 2);
        sheet->moved[at] = 0;
        for (int k = 0; k < 3 && bare; k++)
            sheet->moved[at] += (float)(spot.shares[k] * bare[spot.corners[k]] / UINT8_MAX);
    }
    return WBM_OK;
}

static wbm_status survey(sowing *sow, wbm_field_faults *faults, wbm_error *error) {
    wbm_sheet *sheet = sow->sheet;
    const wbm_field *where = sow->kind->where;
    const bool with_slopes = where && wbm_field_reads(where, WBM_FIELD_SLOPE),
               is_exact = sow->tile->place.level <= LAST_EXACT_LEVEL;
    const wbm_tile_kernel_table *kernels = WBM_PICK_KERNEL(wbm_tile_kernels, sheet->sampling.context->simd);
    if (!is_exact) memset(sheet->heights, 0, sow->count * sizeof *sheet->heights);
    WBM_TRY(is_exact ? survey_exactly(sow, with_slopes, error) : survey_from_tile(sow, error));
    if (with_slopes) kernels->slopes(sow->east, sow->south, sow->count, sow->slopes);
    WBM_TRY(wbm_plots_water_levels(sheet->landscape->plots, sow->places, sow->count, sow->water, error));
    if (!where) return WBM_OK;
    wbm_sampling sampling = sheet->sampling;
    sampling.height = sheet->heights;
    sampling.slope = sow->slopes;
    sampling.road_distance = sheet->road_distance;
    sampling.spacing = is_exact ? 0 : sow->tile->spacing;
    sampling.limit = FLT_MAX;
    sampling.faults = faults;
    return wbm_field_sample_points(where, &sampling, sow->places, sow->count, sow->chances, error);
}

static double kept_from_roads(const wbm_terrain *terrain, const wbm_scatter_kind *kind) {
    return kind->radius + VERGE_SHARE * wbm_min(terrain->slopes.verge, 2);
}

/* Lists the candidates that stand, with no branch for chance to make unpredictable. Gives how many they are. */
static size_t choose(sowing *sow, wbm_area area) {
    uint16_t *chosen = sow->chosen;
    const wbm_sheet *sheet = sow->sheet;
    const double kept_off = kept_from_roads(sheet->landscape->terrain, sow->kind);
    size_t count = 0;
    for (size_t at = 0; at < sow->count; at++) {
        chosen[count] = (uint16_t)at;
        count += !sow->kind->where || unit_of(sow->dice[at], 2) < sow->chances[at];
    }
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        const size_t at = chosen[kept] = chosen[i];
        const wbm_xz place = sow->places[at];
        kept += place.x >= area.x0 && place.x < area.x1 && place.z >= area.z0 && place.z < area.z1 &&
                sheet->pad_cover[at] == 0 && sheet->moved[at] < MOST_MOVED && sheet->heights[at] > sow->water[at] &&
                sheet->road_distance[at] >= kept_off;
    }
    return kept;
}

static wbm_tile_copy copy_at(const sowing *sow, size_t at) {
    const wbm_scatter_kind *kind = sow->kind;
    const bool is_exact = sow->tile->place.level <= LAST_EXACT_LEVEL;
    const uint64_t dice = wbm_mix(sow->dice[at]);
    const wbm_xz place = wbm_xz_sub(sow->places[at], sow->tile->origin);
    /* The tangent of half the yaw gives half a circle with no trigonometry, and one more bit the other half. */
    const float tangent = (float)(2 * unit_of(dice, 0) - 1),
                scale = (dice >> 63 ? 1.0f : -1.0f) / (1 + tangent * tangent);
    return (wbm_tile_copy){(float)place.x,
                           is_exact ? (float)wbm_tile_spot_at(sow->tile, sow->places[at]).height
                                    : sow->sheet->heights[at],
                           (float)place.z,
                           (1 - tangent * tangent) * scale,
                           2 * tangent * scale,
                           (float)wbm_lerp(kind->scale_low, kind->scale_high, unit_of(dice, 1)),
                           kind->first_slot + (uint32_t)(unit_of(dice, 2) * kind->slot_count)};
}

static wbm_status sow_kind(sowing *sow, wbm_field_faults *faults, wbm_copy_list *copies, wbm_error *error) {
    wbm_sheet *sheet = sow->sheet;
    const wbm_terrain *terrain = sheet->landscape->terrain;
    const wbm_area area = wbm_tile_area(terrain->cell, sow->tile->place);
    const double pitch = sow->kind->pitch;
    const int64_t west = (int64_t)floor(area.x0 / pitch), east = (int64_t)floor(area.x1 / pitch) + 1;
    const int64_t north = (int64_t)floor(area.z0 / pitch), south = (int64_t)floor(area.z1 / pitch) + 1;
    const bool reads_roads = sow->kind->where && wbm_field_reads(sow->kind->where, WBM_FIELD_ROAD_DISTANCE);
    sheet->distance_reach = reads_roads ? WBM_MAX_ROAD_DISTANCE : kept_from_roads(terrain, sow->kind);
    for (int64_t row = north; row < south; row += BLOCK) {
        for (int64_t column = west; column < east; column += BLOCK) {
            sheet->stride = wbm_pad_to_lanes((size_t)(east - column < BLOCK ? east - column : BLOCK), WBM_MAX_LANES);
            sheet->lattice = (wbm_field_lattice){
                {0, 0}, pitch, sheet->stride, (size_t)(south - row < BLOCK ? south - row : BLOCK), column, row};
            lay_out(sow);
            WBM_TRY(survey(sow, faults, error));
            const size_t count = choose(sow, area);
            if (!WBM_RESERVE(terrain->context->allocator, copies, count)) return wbm_fail_memory(error);
            for (size_t i = 0; i < count; i++) copies->items[copies->count++] = copy_at(sow, sow->chosen[i]);
        }
    }
    return WBM_OK;
}

static bool shows_at_level(const wbm_scatter_kind *kind, const wbm_tile_data *tile) {
    if (kind->pitch == 0) return false;
    const double across = tile->spacing * WBM_TILE_CELLS / kind->pitch;
    return tile->place.level == 0 ||
           (kind->range > WBM_NEAREST_CELLS * tile->spacing && across * across <= MOST_CANDIDATES);
}

wbm_status wbm_sheet_scatter(wbm_sheet *sheet, const wbm_tile_data *tile, wbm_copy_list *copies, wbm_error *error) {
    const wbm_terrain *terrain = sheet->landscape->terrain;
    if (!terrain->kind_count) return WBM_OK;
    sowing *sow = wbm_alloc(terrain->context->allocator, 1, sizeof *sow);
    if (!sow) return wbm_fail_memory(error);
    wbm_field_faults *faults = sheet->sampling.faults;
    sheet->sampling.faults = NULL;
    sheet->sampling.spacing = 0;
    sheet->places = sow->places;
    sheet->shift_x = sow->shift_x;
    sheet->shift_z = sow->shift_z;
    sow->sheet = sheet;
    sow->tile = tile;
    wbm_status status = WBM_OK;
    for (size_t k = 0; k < terrain->kind_count && status == WBM_OK; k++) {
        sow->kind = &terrain->kinds[k];
        sow->seed = wbm_hash_u64(wbm_mix(sheet->landscape->seed), k);
        if (shows_at_level(sow->kind, tile)) status = sow_kind(sow, faults, copies, error);
    }
    wbm_free(terrain->context->allocator, sow);
    return status;
}
