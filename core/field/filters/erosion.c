/* Erodes a field, coarse to fine, as multigrid methods do. The result is a pyramid of rasters that hold how far the
 * ground has moved.
 *
 * Each level starts from the one above it, which has cells twice as large. So broad valleys branch into fine
 * gullies, and a coarse level of the terrain can stop at the level that it can show. One pass (erosion_kernels.c)
 * reads only a sample's eight neighbours. So a block with a halo of one cell for each pass has the values that an
 * endless raster would have, and blocks meet with no seam. */
#include "field/filters/erosion.h"

#include "base/assert.h"
#include "base/hash.h"
#include "base/maths/maths.h"
#include "field/raster.h"
#include "registry/context.h"
#include "registry/registry.h"

#include <string.h>

#define LEVELS 4
#define BLOCK_SIDE 128
#define SOURCE_SIDE 64
#define DEFAULT_CELL 4.0
#define DEFAULT_ITERATIONS 24
#define MAX_PASSES 64  /* Further iterations make each pass stronger instead, which bounds the halo. */
#define MAX_HEIGHT 1e7 /* In cells: what water and rock are multiplied by must fit a float. */

/* Per pass, at a strength of 1, from the finest level up. */
static const float cutting[LEVELS] = {0.016f, 0.017f, 0.015f, 0.010f};
static const float sliding[LEVELS] = {0.05f, 0.02f, 0.005f, 0};
static const float creeping[LEVELS] = {0.02f, 0.008f, 0, 0};
/* Beyond these, the ground would slosh to and fro. */
#define MAX_SLIDING 0.1
#define MAX_CREEPING 0.1

typedef struct level {
    wbm_raster raster;
    const wbm_field *node;
    int index;
} level;

/* A block with its halo. */
typedef struct workspace {
    wbm_raster_window window;
    size_t passes;
    float *moved, *start, *softness, *heights[3];
    wbm_outflow outflows[2];
} workspace;

enum { WORKSPACE_PLANES = 10 };

static wbm_status generate(const void *user, const wbm_sampling *sampling, int64_t column, int64_t row, float *values,
                           wbm_error *error);

static void level_init(level *l, const wbm_field *node, int index) {
    const size_t stride = BLOCK_SIDE + WBM_APRON;
    const wbm_block_maker maker = {wbm_hash_u64(node->hash, (uint64_t)index), stride * stride, generate, l};
    *l = (level){{maker, ldexp(node->erosion.cell, index), BLOCK_SIDE, true}, node, index};
}

/* Reads the source into `start`, and what coarser levels did to it into `moved`. */
static wbm_status read_ground(const level *l, const wbm_sampling *sampling, const workspace *s, wbm_error *error) {
    wbm_source_raster source;
    wbm_raster_window window = s->window;
    window.values = s->start;
    wbm_source_raster_init(&source, l->node->operands[0], l->raster.cell, SOURCE_SIDE);
    WBM_TRY(wbm_raster_read(&source.raster, sampling, &window, error));
    if (l->index + 1 == LEVELS) return WBM_OK;
    level above;
    level_init(&above, l->node, l->index + 1);
    window.values = s->moved;
    return wbm_raster_resample(&above.raster, sampling, l->raster.cell, &window, error);
}

/* Rock is softer in some cells than in others, which is what starts a gully on an even slope. */
static void prepare(const level *l, const workspace *s) {
    const wbm_raster_window *w = &s->window;
    const float per_metre = (float)(1 / l->raster.cell);
    for (size_t j = 0; j < w->side; j++) {
        const uint64_t row = wbm_hash_u64((uint64_t)l->index, (uint64_t)w->first_row + j) + (uint64_t)w->first_column;
        for (size_t i = 0, at = j * w->stride; i < w->side; i++, at++) {
            const float height = (s->start[at] + s->moved[at]) * per_metre;
            s->heights[0][at] = s->start[at] = fabsf(height) < MAX_HEIGHT ? height : 0;
            s->softness[at] = 0.2f + (float)(int32_t)(wbm_mix(row + i) >> 40) * (1.6f * 0x1p-24f);
        }
    }
}

static wbm_status erode_block(const level *l, const wbm_sampling *sampling, const workspace *s, float *values,
                              wbm_error *error) {
    const wbm_erosion *erosion = &l->node->erosion;
    const double force = erosion->strength * erosion->iterations / (double)s->passes;
    const size_t stride = s->window.stride;
    WBM_ASSERT(s->window.side == wbm_raster_stride(&l->raster) + 2 * s->passes);
    WBM_TRY(read_ground(l, sampling, s, error));
    prepare(l, s);
    for (size_t k = 0; k < s->passes; k++) {
        WBM_TRY(wbm_check_cancelled(sampling, error));
        const wbm_erosion_pass pass = {
            .softness = s->softness,
            .earlier_height = s->heights[k ? (k - 1) % 3 : 0],
            .earlier = s->outflows[k % 2],
            .height = s->heights[k % 3],
            .next_height = s->heights[(k + 1) % 3],
            .outflow = s->outflows[(k + 1) % 2],
            .first = (k + 1) * (stride + 1),
            .side = s->window.side - 2 * (k + 1),
            .stride = stride,
            .cutting = (float)(cutting[l->index] * force),
            .creeping = (float)wbm_min(creeping[l->index] * force, MAX_CREEPING),
            .sliding = (float)wbm_min(sliding[l->index] * force, MAX_SLIDING),
        };
        WBM_PICK_KERNEL(wbm_erode_once, sampling->context->simd)(&pass);
    }
    const float *end = s->heights[s->passes % 3], cell = (float)l->raster.cell;
    for (size_t j = 0, side = wbm_raster_stride(&l->raster); j < side; j++) {
        for (size_t i = 0, at = (s->passes + j) * stride + s->passes; i < side; i++, at++) {
            *values++ = s->moved[at] + (end[at] - s->start[at]) * cell;
        }
    }
    return WBM_OK;
}

static wbm_status generate(const void *user, const wbm_sampling *sampling, int64_t column, int64_t row, float *values,
                           wbm_error *error) {
    const level *l = user;
    const int64_t passes = l->node->erosion.iterations < MAX_PASSES ? l->node->erosion.iterations : MAX_PASSES;
    const int64_t before = passes + WBM_APRON_BEFORE;
    /* A pass's last vector may overhang the square; what it computes there is never used. */
    const size_t side = BLOCK_SIDE + WBM_APRON + 2 * (size_t)passes, stride = side + WBM_MAX_LANES,
                 plane = side * stride;
    wbm_context *context = sampling->context;
    const size_t bytes = WORKSPACE_PLANES * plane * sizeof(float);
    float *memory = wbm_spare_blocks_take(&context->scratch, context->allocator, bytes);
    if (!memory) return wbm_fail_memory(error);
    memset(memory, 0, bytes);
    float *p[WORKSPACE_PLANES];
    for (size_t i = 0; i < WORKSPACE_PLANES; i++) p[i] = memory + i * plane;
    const workspace s = {
        .window = {column * BLOCK_SIDE - before, row * BLOCK_SIDE - before, side, stride},
        .passes = (size_t)passes,
        .moved = p[0],
        .start = p[1],
        .softness = p[2],
        .heights = {p[3], p[4], p[5]},
        .outflows = {{p[6], p[7]}, {p[8], p[9]}},
    };
    const wbm_status status = erode_block(l, sampling, &s, values, error);
    wbm_spare_blocks_give(&context->scratch, context->allocator, memory, bytes);
    return status;
}

wbm_status wbm_erosion_run(const wbm_field *node, const wbm_field_batch *batch, float *out, wbm_error *error) {
    int index = 0;
    while (index <= LEVELS && ldexp(node->erosion.cell, index + 1) <= batch->sampling->spacing) index++;
    if (index > LEVELS) {
        memset(out, 0, batch->places.stride * batch->places.rows * sizeof *out);
        return WBM_OK;
    }
    /* The top level also stands in for one above it, so that far valleys fade late. */
    level l;
    level_init(&l, node, index < LEVELS ? index : LEVELS - 1);
    return wbm_raster_interpolate(&l.raster, batch, out, error);
}

wbm_status wbm_field_erode(wbm_field *source, const wbm_erosion_desc *desc, wbm_field **field, wbm_error *error) {
    static const wbm_erosion_desc defaults;
    if (!desc) desc = &defaults;
    const double cell = wbm_nonzero_or(desc->cell, DEFAULT_CELL), strength = wbm_or(desc->strength, 1);
    const double iterations = wbm_or(desc->iterations, DEFAULT_ITERATIONS);
    WBM_TRY(wbm_field_check_source(source, "erode", error));
    WBM_TRY(wbm_field_check_length(cell, "cell", error));
    if (iterations != 0) WBM_TRY(wbm_check_positive(iterations, WBM_MAX_EROSION_ITERATIONS, "iterations", error));
    if (strength != 0) WBM_TRY(wbm_check_positive(strength, WBM_MAX_EROSION_STRENGTH, "strength", error));
    if (iterations != floor(iterations)) {
        return wbm_fail(error, WBM_ERROR_INVALID, "iterations", "must be a whole number, got %g", iterations);
    }
    if (iterations == 0 || strength == 0 || source->op == WBM_OP_CONSTANT) {
        *field = wbm_field_retain(source);
        return WBM_OK;
    }

    const wbm_field node = {
        .op = WBM_OP_EROSION,
        .hash = wbm_hash_double(wbm_hash_double(wbm_hash_double(0, cell), strength), iterations),
        .operand_count = 1,
        .operands = {source},
        .erosion = {cell, strength, (int)iterations},
    };
    wbm_field *moved = NULL;
    WBM_TRY(wbm_field_from_node(source->registry, &node, &moved, error));
    const wbm_status status =
        wbm_field_apply(source->registry, WBM_FIELD_ADD, (wbm_operand[]){{source}, {moved}}, field, error);
    wbm_field_release(moved);
    return status;
}
