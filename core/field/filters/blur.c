/* Blurs a field: a convolution with the biweight kernel, which is round and ends at the radius.
 *
 * The source is sampled on a lattice of 8 to 16 cells to the radius, convolved block by block, and interpolated with
 * cubics. So the cost per sample does not grow with the radius. The lattice's cell is a power of two and its origin
 * is the world's, so a value never depends on who asked for it. */
#include "base/assert.h"
#include "base/hash.h"
#include "base/maths/maths.h"
#include "field/raster.h"
#include "registry/context.h"

#define BLOCK_SIDE 64
#define LEAST_CELLS_PER_RADIUS 8
#define MAX_REACH (2 * LEAST_CELLS_PER_RADIUS)
/* Interpolation looks a cell's diagonal further than the disc does, so the disc is that much smaller than the radius.
 */
#define DIAGONAL 1.4142135623730951

typedef struct blur {
    wbm_source_raster source;
    double disc; /* Its radius, in cells. */
} blur;

/* The biweight, (1 - r^2)^2, over one quarter of the disc; the kernel turns it. Gives the number of taps. */
static size_t lay_out_taps(double disc, int32_t stride, wbm_tap *taps) {
    size_t count = 0;
    double total = 1;
    for (int32_t j = 0; j < disc; j++) {
        for (int32_t i = 1; i * i + j * j < disc * disc; i++) {
            const double fall = 1 - (i * i + j * j) / (disc * disc);
            taps[count++] = (wbm_tap){j * stride + i, i * stride - j, (float)(fall * fall)};
            total += 4 * fall * fall;
        }
    }
    for (size_t k = 0; k < count; k++) taps[k].weight = (float)(taps[k].weight / total);
    return count;
}

static wbm_status generate(const void *user, const wbm_sampling *sampling, int64_t column, int64_t row, float *values,
                           wbm_error *error) {
    const blur *b = user;
    const wbm_context *context = sampling->context;
    const size_t reach = (size_t)b->disc, side = BLOCK_SIDE + WBM_APRON + 2 * reach;
    WBM_ASSERT(reach <= MAX_REACH);
    const int64_t before = (int64_t)reach + WBM_APRON_BEFORE;
    const wbm_raster_window window = {column * BLOCK_SIDE - before, row * BLOCK_SIDE - before, side, side,
                                      wbm_alloc(context->allocator, side * side, sizeof(float))};
    if (!window.values) return wbm_fail_memory(error);
    const wbm_status status = wbm_raster_read(&b->source.raster, sampling, &window, error);
    if (status == WBM_OK) {
        wbm_tap taps[MAX_REACH * MAX_REACH];
        const size_t tap_count = lay_out_taps(b->disc, (int32_t)side, taps);
        wbm_blur_kernel *fill = WBM_PICK_KERNEL(wbm_blur_fill, context->simd);
        fill(window.values + reach * side + reach, side, taps, tap_count, BLOCK_SIDE + WBM_APRON, values);
    }
    wbm_free(context->allocator, window.values);
    return status;
}

static wbm_status run_unblurred(const wbm_field *source, const wbm_field_batch *batch, float *out, wbm_error *error) {
    const wbm_field_places *places = &batch->places;
    const wbm_sampling *outer = batch->sampling;
    const wbm_sampling inner = {outer->context, .spacing = outer->spacing, .cancelled = outer->cancelled};
    const wbm_field_request request = {
        .lattice = places->on_grid ? &batch->lattice : NULL,
        .x = places->x,
        .z = places->z,
        .count = places->stride * places->rows,
        .values = out,
        .stride = places->stride,
    };
    return wbm_field_run(source, &inner, &request, error);
}

static double power_of_two_below(double length) {
    int exponent = 0;
    (void)frexp(length, &exponent);
    return ldexp(0.5, exponent);
}

wbm_status wbm_blur_run(const wbm_field *node, const wbm_field_batch *batch, float *out, wbm_error *error) {
    const double finest = power_of_two_below(node->radius / LEAST_CELLS_PER_RADIUS);
    const double cell = power_of_two_below(wbm_max(finest, batch->sampling->spacing));
    blur b = {.disc = (node->radius - DIAGONAL * finest) / cell};
    if (b.disc <= 1) return run_unblurred(node->operands[0], batch, out, error);

    wbm_source_raster_init(&b.source, node->operands[0], cell, BLOCK_SIDE);
    const size_t stride = BLOCK_SIDE + WBM_APRON;
    const wbm_raster blurred = {
        {wbm_hash_double(node->hash, cell), stride * stride, generate, &b}, cell, BLOCK_SIDE, true};
    return wbm_raster_interpolate(&blurred, batch, out, error);
}

wbm_status wbm_field_blur(wbm_field *source, double radius, wbm_field **field, wbm_error *error) {
    WBM_TRY(wbm_field_check_source(source, "blur", error));
    if (radius != 0) WBM_TRY(wbm_field_check_length(radius, "radius", error));
    if (radius == 0 || source->op == WBM_OP_CONSTANT) {
        *field = wbm_field_retain(source);
        return WBM_OK;
    }
    const wbm_field node = {.op = WBM_OP_BLUR,
                            .hash = wbm_hash_double(0, radius),
                            .operand_count = 1,
                            .operands = {source},
                            .radius = radius};
    return wbm_field_from_node(source->registry, &node, field, error);
}
