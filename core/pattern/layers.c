/* Draws a layer in bands on the workers. Every texel is a function of its place alone, made of operations that IEEE 754
 * pins down, so neither the threads nor the instruction set change a byte. */
#include "pattern/layers.h"

#include "base/assert.h"
#include "base/memory.h"
#include "pattern/canvas.h"
#include "registry/context.h"

typedef struct pass {
    const wbm_canvas *canvas;
    wbm_draw_rows *draw;
} pass;

static wbm_status draw_band(void *user, size_t band, wbm_error *error) {
    (void)error;
    const pass *work = user;
    work->draw(work->canvas, (uint32_t)band * WBM_BAND_ROWS, (uint32_t)(band + 1) * WBM_BAND_ROWS);
    return WBM_OK;
}

static void draw_all(wbm_context *context, const wbm_canvas *canvas, wbm_draw_rows *draw) {
    (void)wbm_pool_for(context->pool, canvas->size / WBM_BAND_ROWS, draw_band, &(pass){canvas, draw}, NULL);
}

static wbm_draw_rows *drawer_of(wbm_pattern pattern, wbm_simd simd) {
    if (wbm_pattern_has_panes(pattern)) return wbm_draw_panes;
    if (pattern == WBM_PATTERN_LEAVES) return WBM_PICK_KERNEL(wbm_draw_leaves, simd);
    if (pattern == WBM_PATTERN_NEEDLES) return WBM_PICK_KERNEL(wbm_draw_needles, simd);
    if (pattern == WBM_PATTERN_NONE) return WBM_PICK_KERNEL(wbm_draw_plain_noise, simd);
    return WBM_PICK_KERNEL(wbm_draw_surface, simd);
}

/* Box filter, as for a mipmap. In place, since no texel is written before it has been read. */
static void shrink(uint8_t *texels, size_t from, size_t to) {
    const size_t factor = from / to;
    const double share = 1 / (double)(factor * factor);
    for (size_t row = 0; row < to; row++) {
        for (size_t column = 0; column < to; column++) {
            size_t sums[4] = {0};
            for (size_t j = 0; j < factor; j++) {
                const uint8_t *run = texels + 4 * ((row * factor + j) * from + column * factor);
                for (size_t i = 0; i < 4 * factor; i++) sums[i % 4] += run[i];
            }
            for (size_t k = 0; k < 4; k++)
                texels[4 * (row * to + column) + k] = (uint8_t)((double)sums[k] * share + 0.5);
        }
    }
}

uint8_t *wbm_pattern_draw(wbm_context *context, wbm_pattern pattern, wbm_pattern_layer layer, uint32_t size) {
    WBM_ASSERT(size >= WBM_MIN_PATTERN_SIZE && size <= WBM_MAX_PATTERN_SIZE && (size & (size - 1)) == 0);
    /* Any smaller, the finest noise would alias. Panes are filtered as they are drawn. */
    const bool is_shrunk = size < WBM_DEFAULT_PATTERN_SIZE && !wbm_pattern_has_panes(pattern);
    const bool has_relief = pattern != WBM_PATTERN_NONE && !wbm_pattern_fills_tile(pattern);
    wbm_canvas canvas = {pattern, layer, is_shrunk ? WBM_DEFAULT_PATTERN_SIZE : size};
    const size_t count = (size_t)canvas.size * canvas.size;
    canvas.texels = wbm_alloc(context->allocator, count, 4);
    canvas.heights = wbm_alloc(context->allocator, has_relief ? count : 0, sizeof *canvas.heights);
    if (canvas.texels && canvas.heights) {
        draw_all(context, &canvas, drawer_of(pattern, context->simd));
        if (has_relief) draw_all(context, &canvas, WBM_PICK_KERNEL(wbm_draw_slopes, context->simd));
        if (is_shrunk) shrink(canvas.texels, canvas.size, size);
    } else {
        wbm_free(context->allocator, canvas.texels);
        canvas.texels = NULL;
    }
    wbm_free(context->allocator, canvas.heights);
    return canvas.texels;
}
