/* Smooths by a stored low-pass filter.
 *
 * Blurring at each query would read the earlier strokes round the place, and each of those that smooths would read
 * round that again. So the blurred ground is worked out once, when the stroke is laid, and kept on a coarse grid along
 * its line: the mean of each cell, then a binomial filter, and at a query a quadratic B-spline. Together they come
 * close to a Gaussian with a deviation of 0.3 radii. Each keeps a plane as it is, so a hillside stays in place.
 *
 * The result is keyed by all that it reads, so a reload finds it again. */
#include "terrain/landforms/smoothing.h"

#include "base/arena.h"
#include "base/assert.h"
#include "base/error.h"
#include "base/hash.h"
#include "registry/context.h"

enum {
    CELLS = WBM_SMOOTHING_CELLS,
    APRON = 2, /* Cells: one for the filter, and one for the spline. */
    SIDE = CELLS + 2 * APRON,
    SAMPLES = 4, /* Along a cell's side. */
    ROW = SIDE * SAMPLES,
};

/* A dab fits one block. */
static double cell_of(double radius) { return 2 * (radius + 2 * WBM_FINEST_DETAIL) / CELLS; }

double wbm_smoothing_margin(double radius) { return (CELLS + APRON) * cell_of(radius) + WBM_FINEST_DETAIL; }

wbm_area wbm_smoothing_reach(const wbm_landform *stroke, double radius) {
    const double cell = cell_of(radius);
    const wbm_area area = stroke->plot.area;
    const double width = (floor((area.x1 - area.x0) / (CELLS * cell)) + 1) * CELLS * cell;
    const double depth = (floor((area.z1 - area.z0) / (CELLS * cell)) + 1) * CELLS * cell;
    return wbm_area_grown((wbm_area){area.x0, area.z0, area.x0 + width, area.z0 + depth}, APRON * cell);
}

typedef struct smoother {
    const wbm_terrain *terrain;
    const wbm_landform *stroke;
    double cell;
    uint64_t key;
    wbm_landform_list earlier;
    wbm_arena arena;
    wbm_smoothing *made;
} smoother;

static int32_t block_at(const smoother *work, double metres) {
    return (int32_t)wbm_max(metres / (CELLS * work->cell), 0);
}

typedef WBM_ARRAY(uint64_t) place_list;

/* Of the blocks that the stroke's parts touch. */
static place_list list_places(smoother *work) {
    place_list places = {0};
    const wbm_area whole = work->stroke->plot.area;
    for (size_t k = 0; k < work->stroke->part_count; k++) {
        const wbm_area part = work->stroke->parts[k];
        for (int32_t i = block_at(work, part.x0 - whole.x0); i <= block_at(work, part.x1 - whole.x0); i++) {
            for (int32_t j = block_at(work, part.z0 - whole.z0); j <= block_at(work, part.z1 - whole.z0); j++)
                WBM_APPEND(&work->arena, &places, wbm_grid_key(i, j));
        }
    }
    wbm_sort(places.items, places.count, sizeof *places.items, wbm_compare_u64);
    size_t kept = 0;
    for (size_t i = 0; i < places.count; i++) {
        if (!kept || places.items[i] != places.items[kept - 1]) places.items[kept++] = places.items[i];
    }
    places.count = kept;
    return places;
}

/* The samples go cell by cell, so that those of a batch lie close together. */
static wbm_status average_cells(const smoother *work, uint64_t place, double means[SIDE][SIDE], wbm_error *error) {
    const double west = (double)(place >> 32) * CELLS - APRON, north = (double)(uint32_t)place * CELLS - APRON;
    wbm_xz places[ROW * ROW];
    float heights[ROW * ROW];
    for (int at = 0; at < ROW * ROW; at++) {
        const int cell = at / (SAMPLES * SAMPLES), i = cell % SIDE, j = cell / SIDE, v = at / SAMPLES % SAMPLES;
        const wbm_xz cells = {west + i + (at % SAMPLES + 0.5) / SAMPLES, north + j + (v + 0.5) / SAMPLES};
        places[at] = wbm_xz_along(work->made->origin, cells, work->cell);
    }
    WBM_TRY(wbm_terrain_heights(work->terrain, places, WBM_COUNT_OF(places), heights, error));
    wbm_shape_places(work->terrain, work->earlier, places, WBM_COUNT_OF(places), heights, NULL);
    for (int at = 0; at < ROW * ROW; at++) {
        const int cell = at / (SAMPLES * SAMPLES);
        means[cell / SIDE][cell % SIDE] += (double)heights[at] / (SAMPLES * SAMPLES);
    }
    return WBM_OK;
}

static double binomial(const double *middle) { return (middle[-1] + 2 * middle[0] + middle[1]) / 4; }

static wbm_status fill_block(const smoother *work, wbm_smoothing_block *block, wbm_error *error) {
    double means[SIDE][SIDE] = {0};
    WBM_TRY(average_cells(work, block->place, means, error));
    for (int j = 1; j < SIDE - 1; j++) {
        for (int i = 1; i < SIDE - 1; i++) {
            const double rows[] = {binomial(&means[j - 1][i]), binomial(&means[j][i]), binomial(&means[j + 1][i])};
            block->means[j - 1][i - 1] = (float)binomial(rows + 1);
        }
    }
    return WBM_OK;
}

static void destroy_smoothing(void *object) {
    wbm_smoothing *dead = object;
    wbm_weak_map_forget(dead->cache, dead->key, dead);
    wbm_free(dead->allocator, dead);
}

static wbm_status fill_blocks(void *user, wbm_error *error) {
    smoother *work = user;
    wbm_context *context = work->terrain->context;
    const place_list places = list_places(work);
    wbm_smoothing *made = wbm_alloc(context->allocator, 1, sizeof *made + places.count * sizeof *made->blocks);
    if (!made) return wbm_fail_memory(error);
    *made = (wbm_smoothing){.allocator = context->allocator,
                            .cache = wbm_context_weak_cache(context, WBM_CACHE_SMOOTHINGS),
                            .key = work->key,
                            .origin = {work->stroke->plot.area.x0, work->stroke->plot.area.z0},
                            .cell = work->cell,
                            .count = places.count};
    wbm_counted_init(&made->counted, destroy_smoothing);
    work->made = made;
    for (size_t i = 0; i < places.count; i++) {
        made->blocks[i].place = places.items[i];
        WBM_TRY(fill_block(work, &made->blocks[i], error));
    }
    made->hash = wbm_hash_bytes(0, made->blocks, made->count * sizeof *made->blocks);
    return WBM_OK;
}

static wbm_status make_smoothing(void *user, const void **made, wbm_error *error) {
    smoother *work = user;
    const wbm_status status = wbm_arena_run(&work->arena, fill_blocks, work, error);
    wbm_arena_free(&work->arena);
    *made = work->made;
    return status;
}

wbm_status wbm_smoothing_obtain(const wbm_terrain *terrain, const wbm_plot_index *landforms, const wbm_landform *stroke,
                                double radius, const wbm_smoothing **smoothing, wbm_error *error) {
    wbm_weak_map *cache = wbm_context_weak_cache(terrain->context, WBM_CACHE_SMOOTHINGS);
    if (!cache) return wbm_fail_memory(error);
    smoother work = {terrain, stroke, cell_of(radius), .arena = {terrain->context->allocator}};
    wbm_status status =
        wbm_landforms_within(terrain, landforms, stroke, wbm_smoothing_reach(stroke, radius), &work.earlier, error);
    work.key = wbm_hash_u64(wbm_field_hash(terrain->height), wbm_landform_list_hash(work.earlier));
    work.key = wbm_hash_bytes(wbm_hash_double(work.key, radius), stroke->parts, stroke->part_count * sizeof(wbm_area));
    const void *found = NULL;
    if (status == WBM_OK)
        status = wbm_weak_map_obtain(cache, work.key, WBM_MAKE_OR_WAIT, make_smoothing, &work, &found, error);
    WBM_ARRAY_FREE(terrain->context->allocator, &work.earlier);
    *smoothing = status == WBM_OK ? found : NULL;
    return status;
}

/* The last block whose place is not past `place`, or else the first. */
static const wbm_smoothing_block *find_block(const wbm_smoothing *smoothing, uint64_t place) {
    const wbm_smoothing_block *block = smoothing->blocks;
    for (size_t count = smoothing->count; count > 1; count -= count / 2) {
        if (block[count / 2].place <= place) block += count / 2;
    }
    return block;
}

/* Between the middles of three cells, at `t` from 0 to 1 across the second. */
static double spline(double before, double own, double after, double t) {
    return own + ((before - own) * (1 - t) * (1 - t) + (after - own) * t * t) / 2;
}

void wbm_smooth_batch(const wbm_smoothing *smoothing, const double *shares, wbm_ground_batch *batch) {
    const double per_metre = 1 / smoothing->cell;
    for (size_t at = 0; at < batch->count; at++) {
        if (shares[at] == 0) continue;
        const double x = (batch->x[at] - smoothing->origin.x) * per_metre;
        const double z = (batch->z[at] - smoothing->origin.z) * per_metre;
        const uint32_t i = (uint32_t)x, j = (uint32_t)z;
        const uint64_t place = wbm_grid_key((int32_t)(i / CELLS), (int32_t)(j / CELLS));
        const wbm_smoothing_block *block = find_block(smoothing, place);
        WBM_ASSERT(block->place == place);
        double rows[3];
        for (uint32_t k = 0; k < 3; k++) {
            const float *means = &block->means[j % CELLS + k][i % CELLS];
            rows[k] = spline(means[0], means[1], means[2], x - i);
        }
        batch->heights[at] = wbm_lerp(batch->heights[at], spline(rows[0], rows[1], rows[2], z - j), shares[at]);
    }
}
