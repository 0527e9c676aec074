/* The twigs that are cut out of a tree's cards. A gap is as bright as the material, since filtering mixes it in. */
#include "base/maths/maths.h"
#include "pattern/texel_lanes.h"

enum { LEAF_CELLS = 19, LEAF_LAYERS = 3, SHOOTS = 13 };
/* In cells. A leaf lies between two parabolas, and so reaches sqrt(0.34 / 0.8) from its middle. */
#define LEAF_HALF_WIDTH 0.34f
#define LEAF_TAPER 0.8f
#define LEAF_REACH 0.66f

#define GAP 0x00808080u
#define SOLID 0xff000000u

typedef struct leaf {
    float u, v;     /* Of its middle, in cells. */
    float cos, sin; /* Of its heading. */
    float brightness, tilts[2];
} leaf;

/* Each points away from the middle of the card, and they thin out towards an outline of five lobes. */
static bool grow_leaf(int column, int row, int layer, leaf *grown) {
    const vuint random = random_at(column + (vint){0}, row + (vint){0}, layer);
    const float across = share_of(random, 0)[0], down = share_of(random, 1)[0], luck = share_of(random, 3)[0];
    const float u = (float)column + across, v = (float)row + down;
    const double x = u / LEAF_CELLS - 0.5, y = v / LEAF_CELLS - 0.5, out = sqrt(x * x + y * y);
    const double turn = wbm_atan2(y, x);
    if (luck >= 1 - 1.5 * out || out >= 0.39 + 0.06 * wbm_sincos_of(5 * turn + 2 * layer).sin) return false;
    const wbm_sincos heading = wbm_sincos_of(turn + 1.2 * signed_of(random, 2)[0]);
    *grown = (leaf){u,
                    v,
                    (float)heading.cos,
                    (float)heading.sin,
                    0.3f * (float)layer - 0.5f + 0.45f * luck,
                    {1.4f * down - 0.7f, 1.4f * across - 0.7f}};
    return true;
}

static uint32_t texel_of(const wbm_canvas *canvas, float cells, uint32_t low, uint32_t high) {
    return (uint32_t)wbm_clamp(cells * (float)canvas->size / LEAF_CELLS, low, high);
}

static void lay_leaf(const wbm_canvas *canvas, const leaf *l, uint32_t first, uint32_t end) {
    const uint32_t left = texel_of(canvas, l->u - LEAF_REACH, 0, canvas->size) / WBM_LANES * WBM_LANES;
    const uint32_t right = texel_of(canvas, l->u + LEAF_REACH, 0, canvas->size - 1);
    const uint32_t bottom = texel_of(canvas, l->v + LEAF_REACH, first, end - 1);
    const vuint rest = as_byte(vf_all(l->tilts[0]), 1) | as_byte(vf_all(l->tilts[1]), 2) | SOLID;
    for (uint32_t row = texel_of(canvas, l->v - LEAF_REACH, first, end); row <= bottom; row++) {
        for (uint32_t column = left; column <= right; column += WBM_LANES) {
            const place p = place_of(canvas, column, row);
            const vfloat u = p.u * (float)LEAF_CELLS - l->u, v = p.v * (float)LEAF_CELLS - l->v;
            const vfloat along = u * l->cos + v * l->sin, aside = v * l->cos - u * l->sin;
            const vuint covered = (vuint)(vf_abs(aside) < LEAF_HALF_WIDTH - LEAF_TAPER * along * along);
            const vuint own = as_byte(l->brightness + 0.25f * aside, 0) | rest;
            put_texels(canvas, column, row, (own & covered) | (get_texels(canvas, column, row) & ~covered));
        }
    }
}

/* In layers, of which the upper are brighter. */
void WBM_KERNEL(wbm_draw_leaves)(const wbm_canvas *canvas, uint32_t first, uint32_t end) {
    for (uint32_t row = first; row < end; row++) {
        for (uint32_t column = 0; column < canvas->size; column += WBM_LANES)
            put_texels(canvas, column, row, GAP + (vuint){0});
    }
    const double cell = (double)canvas->size / LEAF_CELLS;
    const int top = (int)(first / cell) - 1, bottom = (int)(end / cell) + 1;
    for (int layer = 0; layer < LEAF_LAYERS; layer++) {
        for (int row = top; row <= bottom; row++) {
            for (int column = 0; column < LEAF_CELLS; column++) {
                leaf grown;
                if (grow_leaf(column, row, layer, &grown)) lay_leaf(canvas, &grown, first, end);
            }
        }
    }
}

WBM_INLINE vfloat from_halfway(vfloat x) { return vf_abs(x - vf_from_int(floor_of(x)) - 0.5f); }

/* Shoots slant forward from a stem, paler at their tips, within a kite. */
WBM_INLINE vuint needles_at(place p) {
    const vfloat aside = 2 * vf_abs(p.v - 0.5f), root = (p.u - 0.3f * aside) * (float)SHOOTS;
    const vuint random = random_at(floor_of(root), -(p.v > 0.5f), 0);
    const vfloat out = aside / (vf_min(p.u / 0.6f, (1 - p.u) / 0.4f) * (0.75f + 0.25f * share_of(random, 0)));
    const vfloat off = from_halfway(root), needle = from_halfway(16 * aside - 3 * off);
    const vfloat width = 1.15f * (0.3f + 0.45f * needle) * vf_sqrt(vf_max(1 - out * out * out, vf_all(0)));
    const vfloat brightness = 0.8f * p.u + 0.35f * out + 0.25f * share_of(random, 1) - 0.5f * off - 0.6f;
    const vuint own = as_byte(brightness, 0) | as_byte(0.4f * signed_of(random, 2), 1) |
                      as_byte(0.4f * signed_of(random, 3), 2) | SOLID;
    const vuint covered = (vuint)(off < width);
    return (own & covered) | (GAP & ~covered);
}

void WBM_KERNEL(wbm_draw_needles)(const wbm_canvas *canvas, uint32_t first, uint32_t end) {
    for (uint32_t row = first; row < end; row++) {
        for (uint32_t column = 0; column < canvas->size; column += WBM_LANES)
            put_texels(canvas, column, row, needles_at(place_of(canvas, column, row)));
    }
}
