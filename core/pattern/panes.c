/* A window of two casements, from the measures in look.h. The renderer works each pane out from those at its true size,
 * and with a room behind it, which no picture can hold. Each texel has the exact share of its area. */
#include "base/assert.h"
#include "base/maths/maths.h"
#include "pattern/canvas.h"
#include "pattern/look.h"

#define PANE_METRES (2 * WBM_PANE_CASEMENT)

/* Of a texel along one axis. */
typedef struct shares {
    float opening, glass;
} shares;

static double overlap(double middle, double width, double from, double to) {
    return wbm_max(wbm_min(middle + width / 2, to) - wbm_max(middle - width / 2, from), 0) / width;
}

static shares shares_at(const wbm_canvas *canvas, int axis, uint32_t texel) {
    static const double facade_pane[] = {WBM_FACADE_PANE};
    const bool is_facade = canvas->pattern == WBM_PATTERN_FACADE;
    const double tile = is_facade ? PANE_METRES / facade_pane[axis] : PANE_METRES, width = tile / canvas->size;
    /* From the middle of the pane. */
    const double at = (texel + 0.5) * width - tile / 2 + (is_facade && axis ? WBM_FACADE_RISE * tile : 0);
    const double half = PANE_METRES / 2, inner = half - WBM_PANE_FRAME;
    const double bar = axis ? -WBM_PANE_TRANSOM * PANE_METRES : 0;
    return (shares){(float)overlap(at, width, -half, half), (float)(overlap(at, width, -inner, bar - WBM_PANE_MULLION) +
                                                                    overlap(at, width, bar + WBM_PANE_MULLION, inner))};
}

void wbm_draw_panes(const wbm_canvas *canvas, uint32_t first, uint32_t end) {
    WBM_ASSERT(end - first <= WBM_BAND_ROWS);
    shares down[WBM_BAND_ROWS];
    for (uint32_t row = first; row < end; row++) down[row - first] = shares_at(canvas, 1, row);
    for (uint32_t column = 0; column < canvas->size; column++) {
        const shares across = shares_at(canvas, 0, column);
        for (uint32_t row = first; row < end; row++) {
            uint8_t *texel = canvas->texels + 4 * ((size_t)row * canvas->size + column);
            texel[0] = (uint8_t)(across.opening * down[row - first].opening * UINT8_MAX + 0.5f);
            texel[1] = (uint8_t)(across.glass * down[row - first].glass * UINT8_MAX + 0.5f);
            texel[2] = texel[3] = 0;
        }
    }
}
