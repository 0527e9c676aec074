/* Scatters copies of models over a tile, by jittered grid sampling with rejection.
 *
 * Each square of a kind's own grid has one candidate. A hash of the square gives its place, and the number that
 * `where` must exceed to keep it. At the near levels, whether it is kept depends on its place alone, so no copy
 * comes or goes as they change. The far levels have far more candidates, and judge them by the tile's own ground:
 * there a few near a limit of `where` may differ. */
#include "base/assert.h"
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

typedef struct candidate_block {
    wbm_heightfield *ground;
    const wbm_tile_data *tile;
    const wbm_scatter_kind *kind;
    uint64_t seed;
    size_t count;
    uint64_t bits[BLOCK_VALUES];
    wbm_xz places[BLOCK_VALUES], beside[BLOCK_VALUES];
    double water[BLOCK_VALUES];
    uint16_t chosen[BLOCK_VALUES];
    float shift_x[BLOCK_VALUES], shift_z[BLOCK_VALUES];
    float east[BLOCK_VALUES], south[BLOCK_VALUES], slopes[BLOCK_VALUES], chances[BLOCK_VALUES];
} candidate_block;

/* Sixteen of the bits, as a number between 0 and 1. */
static double unit_of(uint64_t bits, int quarter) { return ((double)(bits >> 16 * quarter & 0xffff) + 0.5) * 0x1p-16; }

static void lay_out(candidate_block *block) {
    const wbm_field_lattice *lattice = &block->ground->lattice;
    block->count = lattice->rows * lattice->columns;
    WBM_ASSERT(block->count <= BLOCK_VALUES);
    for (size_t j = 0, at = 0; j < lattice->rows; j++) {
        const int64_t row = lattice->first_row + (int64_t)j;
        const uint64_t row_seed = wbm_hash_u64(block->seed, (uint64_t)row);
        for (size_t i = 0; i < lattice->columns; i++, at++) {
            const int64_t column = lattice->first_column + (int64_t)i;
            block->bits[at] = wbm_hash_u64(row_seed, (uint64_t)column);
            block->shift_x[at] = (float)(unit_of(block->bits[at], 0) * lattice->cell);
            block->shift_z[at] = (float)(unit_of(block->bits[at], 1) * lattice->cell);
            block->places[at] = (wbm_xz){(double)column * lattice->cell + block->shift_x[at],
                                         (double)row * lattice->cell + block->shift_z[at]};
        }
    }
}

static wbm_status sample_natural(const candidate_block *block, const wbm_xz *places, float *heights, float *edges,
                                 wbm_error *error) {
    const wbm_heightfield *ground = block->ground;
    const wbm_terrain *terrain = ground->landscape->terrain;
    WBM_TRY(wbm_field_sample_points(terrain->height, &ground->sampling, places, block->count, heights, error));
    wbm_shape_places(terrain, ground->landforms, places, block->count, heights, edges);
    return WBM_OK;
}

static wbm_status find_rise(candidate_block *block, wbm_xz step, float *rises, wbm_error *error) {
    const wbm_heightfield *ground = block->ground;
    const wbm_terrain *terrain = ground->landscape->terrain;
    for (size_t at = 0; at < block->count; at++)
        block->beside[at] = wbm_xz_along(block->places[at], step, terrain->cell);
    WBM_TRY(sample_natural(block, block->beside, rises, NULL, error));
    const float per_metre = (float)(1 / terrain->cell);
    for (size_t at = 0; at < block->count; at++) rises[at] = (rises[at] - ground->heights[at]) * per_metre;
    return WBM_OK;
}

static wbm_status survey_exactly(candidate_block *block, bool with_slopes, wbm_error *error) {
    wbm_heightfield *ground = block->ground;
    WBM_TRY(sample_natural(block, block->places, ground->heights, ground->river_edge, error));
    if (with_slopes) {
        WBM_TRY(find_rise(block, (wbm_xz){1, 0}, block->east, error));
        WBM_TRY(find_rise(block, (wbm_xz){0, 1}, block->south, error));
    }
    WBM_TRY(wbm_heightfield_level_pads(ground, block->kind->radius, error));
    wbm_heightfield_move_earth(ground);
    return WBM_OK;
}

/* From the triangle that each candidate lies on. */
static wbm_status survey_from_tile(candidate_block *block, wbm_error *error) {
    wbm_heightfield *ground = block->ground;
    const wbm_tile_data *tile = block->tile;
    const uint8_t *bare[WBM_MAX_TERRAIN_MATERIALS];
    size_t bare_count = 0;
    for (size_t slot = 0; slot < WBM_MAX_TERRAIN_MATERIALS; slot++) {
        if (tile->weights[slot] && wbm_is_earth_slot(ground->landscape, slot)) bare[bare_count++] = tile->weights[slot];
    }
    const double per_metre = 1 / tile->spacing;
    WBM_TRY(wbm_heightfield_level_pads(ground, block->kind->radius, error));
    wbm_heightfield_measure_roads(ground);
    for (size_t at = 0; at < block->count; at++) {
        const wbm_tile_point point =
            wbm_tile_point_in_cells(tile, wbm_xz_scale(wbm_xz_sub(block->places[at], tile->origin), per_metre));
        const float *corner = tile->heights + point.corners[0];
        const float diagonal = corner[WBM_TILE_SIDE + 1] - corner[0], other = corner[1] - corner[WBM_TILE_SIDE];
        ground->heights[at] = (float)point.height;
        block->east[at] = (diagonal + other) * (float)(per_metre / 2);
        block->south[at] = (diagonal - other) * (float)(per_metre / 2);
        ground->moved[at] = 0;
        for (size_t i = 0; i < bare_count; i++) {
            for (int k = 0; k < 3; k++)
                ground->moved[at] += (float)(point.shares[k] * bare[i][point.corners[k]] / UINT8_MAX);
        }
    }
    return WBM_OK;
}

static wbm_status survey(candidate_block *block, wbm_field_faults *faults, wbm_error *error) {
    wbm_heightfield *ground = block->ground;
    const wbm_field *where = block->kind->where;
    const bool with_slopes = where && wbm_field_reads(where, WBM_FIELD_SLOPE),
               is_exact = block->tile->place.level <= LAST_EXACT_LEVEL;
    const wbm_tile_kernel_table *kernels = WBM_PICK_KERNEL(wbm_tile_kernels, ground->sampling.context->simd);
    if (!is_exact) memset(ground->heights, 0, block->count * sizeof *ground->heights);
    WBM_TRY(is_exact ? survey_exactly(block, with_slopes, error) : survey_from_tile(block, error));
    if (with_slopes) kernels->slopes(block->east, block->south, block->count, block->slopes);
    WBM_TRY(wbm_water_levels(&ground->landscape->plots->waters, block->places, block->count, block->water, error));
    if (!where) return WBM_OK;
    wbm_sampling sampling = ground->sampling;
    sampling.height = ground->heights;
    sampling.slope = block->slopes;
    sampling.road_distance = ground->road_distance;
    sampling.spacing = is_exact ? 0 : block->tile->spacing;
    sampling.limit = FLT_MAX;
    sampling.faults = faults;
    return wbm_field_sample_points(where, &sampling, block->places, block->count, block->chances, error);
}

static double kept_from_roads(const wbm_terrain *terrain, const wbm_scatter_kind *kind) {
    return kind->radius + VERGE_SHARE * wbm_min(terrain->design->slopes.verge, 2);
}

/* Lists the candidates that are kept, with no branch for chance to make unpredictable. Gives how many they are. */
static size_t choose(candidate_block *block, wbm_area area) {
    uint16_t *chosen = block->chosen;
    const wbm_heightfield *ground = block->ground;
    const double kept_off = kept_from_roads(ground->landscape->terrain, block->kind);
    size_t count = 0;
    for (size_t at = 0; at < block->count; at++) {
        chosen[count] = (uint16_t)at;
        count += !block->kind->where || unit_of(block->bits[at], 2) < block->chances[at];
    }
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        const size_t at = chosen[kept] = chosen[i];
        const wbm_xz place = block->places[at];
        kept += place.x >= area.x0 && place.x < area.x1 && place.z >= area.z0 && place.z < area.z1 &&
                ground->pad_cover[at] == 0 && ground->moved[at] < MOST_MOVED &&
                ground->heights[at] > block->water[at] && ground->road_distance[at] >= kept_off;
    }
    return kept;
}

static wbm_tile_copy copy_at(const candidate_block *block, size_t at) {
    const wbm_scatter_kind *kind = block->kind;
    const bool is_exact = block->tile->place.level <= LAST_EXACT_LEVEL;
    const uint64_t bits = wbm_mix(block->bits[at]);
    const wbm_xz place = wbm_xz_sub(block->places[at], block->tile->origin);
    /* The tangent of half the yaw gives half a circle with no trigonometry, and one more bit the other half. */
    const float tangent = (float)(2 * unit_of(bits, 0) - 1),
                scale = (bits >> 63 ? 1.0f : -1.0f) / (1 + tangent * tangent);
    return (wbm_tile_copy){(float)place.x,
                           is_exact ? (float)wbm_tile_point_at(block->tile, block->places[at]).height
                                    : block->ground->heights[at],
                           (float)place.z,
                           (1 - tangent * tangent) * scale,
                           2 * tangent * scale,
                           (float)wbm_lerp(kind->scale_low, kind->scale_high, unit_of(bits, 1)),
                           kind->first_slot + (uint32_t)(unit_of(bits, 2) * kind->slot_count)};
}

static wbm_status scatter_kind(candidate_block *block, wbm_field_faults *faults, wbm_copy_list *copies,
                               wbm_error *error) {
    wbm_heightfield *ground = block->ground;
    const wbm_terrain *terrain = ground->landscape->terrain;
    const wbm_area area = wbm_tile_area(terrain->cell, block->tile->place);
    const double pitch = block->kind->pitch;
    const int64_t west = (int64_t)floor(area.x0 / pitch), east = (int64_t)floor(area.x1 / pitch) + 1;
    const int64_t north = (int64_t)floor(area.z0 / pitch), south = (int64_t)floor(area.z1 / pitch) + 1;
    const bool reads_roads = block->kind->where && wbm_field_reads(block->kind->where, WBM_FIELD_ROAD_DISTANCE);
    ground->distance_reach = reads_roads ? WBM_MAX_ROAD_DISTANCE : kept_from_roads(terrain, block->kind);
    for (int64_t row = north; row < south; row += BLOCK) {
        for (int64_t column = west; column < east; column += BLOCK) {
            ground->stride = wbm_pad_to_lanes((size_t)(east - column < BLOCK ? east - column : BLOCK), WBM_MAX_LANES);
            ground->lattice = (wbm_field_lattice){
                {0, 0}, pitch, ground->stride, (size_t)(south - row < BLOCK ? south - row : BLOCK), column, row};
            lay_out(block);
            WBM_TRY(survey(block, faults, error));
            const size_t count = choose(block, area);
            if (!WBM_RESERVE(terrain->context->allocator, copies, count)) return wbm_fail_memory(error);
            for (size_t i = 0; i < count; i++) copies->items[copies->count++] = copy_at(block, block->chosen[i]);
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

wbm_status wbm_heightfield_scatter(wbm_heightfield *ground, const wbm_tile_data *tile, wbm_copy_list *copies,
                                   wbm_error *error) {
    const wbm_terrain *terrain = ground->landscape->terrain;
    if (!terrain->kind_count) return WBM_OK;
    candidate_block *block = wbm_alloc(terrain->context->allocator, 1, sizeof *block);
    if (!block) return wbm_fail_memory(error);
    wbm_field_faults *faults = ground->sampling.faults;
    ground->sampling.faults = NULL;
    ground->sampling.spacing = 0;
    ground->places = block->places;
    ground->shift_x = block->shift_x;
    ground->shift_z = block->shift_z;
    block->ground = ground;
    block->tile = tile;
    wbm_status status = WBM_OK;
    for (size_t k = 0; k < terrain->kind_count && status == WBM_OK; k++) {
        block->kind = &terrain->kinds[k];
        block->seed = wbm_hash_u64(wbm_mix(ground->landscape->seed), k);
        if (shows_at_level(block->kind, tile)) status = scatter_kind(block, faults, copies, error);
    }
    wbm_free(terrain->context->allocator, block);
    return status;
}
