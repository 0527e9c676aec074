/* The patterns that cover a surface. Each has two functions of a place in the unit square: its grain, and its broad
 * layer. The grain keeps to features under half a metre, or its repeats would show. */
#include "pattern/layers.h"
#include "pattern/texel_lanes.h"

#include <math.h>

#include "pattern/tiling_noise.inc"

typedef struct detail {
    vfloat brightness, warmth; /* From -1 to 1. */
    vfloat height;             /* In metres. */
} detail;

WBM_INLINE place pushed(place p, vfloat by) { return (place){p.u + by, p.v + by}; }
WBM_INLINE detail scaled(vfloat noise, float brightness, float warmth, float height) {
    return (detail){brightness * noise, warmth * noise, height * noise};
}

/* Weather stains, for what is otherwise even. */
static detail stains(place p, float strength) {
    return (detail){strength * fbm(p, 6, 0.75f, 3), 0.3f * strength * fbm(p, 4, 0.6f, 20)};
}

/* Chippings in tar, with patches and sealed cracks. */
static detail asphalt(place p) {
    const stone chip = stone_at(p, 220, 220, 1);
    const vfloat bright = smoothstep(0.6f, 1, chip.a) * smoothstep(0, 0.15f, chip.from_edge);
    return (detail){0.6f * bright - 0.05f + 0.16f * chip.b + 0.13f * fbm(p, 16, 0.95f, 2), 0.05f * chip.b,
                    0.003f * chip.from_edge};
}

static detail broad_asphalt(place p) {
    const vfloat blotch = fbm(p, 5, 0.72f, 3);
    const stone slab = stone_at(pushed(p, 0.006f * fbm(p, 32, 0.6f, 30)), 9, 9, 4);
    const vfloat crack = (1 - smoothstep(0, 0.012f, slab.from_edge)) * smoothstep(0.15f, 0.5f, blotch);
    return (detail){0.2f * blotch - 0.3f * crack, 0.03f * blotch};
}

/* Clods and a few pebbles. */
static detail dirt(place p) {
    const float least = 0.05f;
    const stone pebble = stone_at(p, 56, 56, 1);
    const vfloat size = 0.35f * smoothstep(0.3f, 1, pebble.a), clods = fbm(p, 12, 0.8f, 2);
    const vfloat out = vf_sqrt(pebble.u * pebble.u + pebble.v * pebble.v) / vf_max(size, vf_all(least));
    const vfloat top = vf_select(size >= least, 1 - smoothstep(0.5f, 1, out), vf_all(0));
    return (detail){0.26f * clods + top * (0.35f + 0.3f * pebble.b), -0.3f * top, 0.006f * clods + 0.025f * top * size};
}

static detail broad_dirt(place p) {
    const vfloat damp = fbm(p, 6, 0.78f, 3);
    return (detail){0.3f * damp, 0.12f * fbm(p, 5, 0.7f, 20), 0.05f * damp};
}

/* Blades in tufts, lush in the hollows and dry on the rises. */
static detail grass(place p) {
    const vfloat tufts = fbm(p, 14, 0.8f, 1), blades = fbm(pushed(p, 0.004f * tufts), 110, 1.2f, 10);
    return (detail){0.32f * tufts + 0.55f * blades, 0.22f * blades + 0.25f * fbm(p, 20, 0.9f, 20),
                    0.004f * tufts + 0.001f * blades};
}

static detail broad_grass(place p) {
    const vfloat hummocks = fbm(p, 8, 0.85f, 3), dry = fbm(p, 4, 0.72f, 20);
    return (detail){0.22f * hummocks + 0.14f * dry, 0.42f * dry + 0.1f * hummocks, 0.028f * hummocks};
}

/* Tilted facets between cracks, in strata. */
static detail facets(place p, int columns, int rows, float metres, int seed) {
    const vfloat rough = stretched_fbm(p, 2 * columns, 2 * rows, 0.7f, seed);
    const place warped = {p.u + rough * (0.3f / (float)columns), p.v + rough * (0.3f / (float)rows)};
    const stone block = stone_at(warped, columns, rows, seed + 9);
    const vfloat crack = (1 - smoothstep(0, 0.07f, block.from_edge)) * smoothstep(-0.3f, 0.5f, rough);
    const vfloat height = 0.24f * tilt_of(block) * smoothstep(0, 0.12f, block.from_edge) + 0.04f * rough;
    return (detail){0.22f * rough + 0.1f * block.a - 0.35f * crack + 0.02f, 0.05f * block.b,
                    height * (metres / (float)rows)};
}

static detail rock(place p) { return facets(p, 6, 8, (float)WBM_GRAIN_METRES, 1); }

static detail broad_rock(place p) {
    const vfloat strata = stretched_fbm(p, 3, 14, 0.7f, 30);
    const detail blocks = facets(p, 7, 10, (float)WBM_BROAD_METRES, 3);
    return (detail){blocks.brightness + 0.2f * strata, blocks.warmth + 0.1f * strata, blocks.height + 0.2f * strata};
}

/* Even, with pores. */
static detail concrete(place p) {
    const vfloat pore = smoothstep(0.6f, 0.9f, noise(p, 180, 180, 1)), mottle = fbm(p, 8, 0.88f, 2);
    return (detail){0.13f * mottle - 0.2f * pore, {0}, 0.0004f * mottle - 0.001f * pore};
}

static detail gravel(place p) {
    const stone piece = stone_at(p, 96, 96, 1);
    const vfloat dome = smoothstep(0, 0.25f, piece.from_edge);
    return (detail){0.35f * piece.a + 0.55f * dome - 0.28f + 0.12f * fbm(p, 10, 0.7f, 2), 0.14f * piece.b,
                    0.008f * dome};
}

/* Ripples on low drifts. */
static detail sand(place p) {
    const vfloat ripple = wave(22 * p.u + 7 * p.v + 1.1f * noise(p, 7, 7, 1));
    return (detail){0.04f * ripple + 0.1f * fbm(p, 128, 1, 2), {0}, 0.004f * ripple};
}

static detail broad_sand(place p) {
    detail drifts = stains(p, 0.12f);
    drifts.height = 0.2f * stretched_fbm(p, 10, 6, 0.4f, 40);
    return drifts;
}

/* A crust that the wind has combed. */
static detail snow(place p) { return scaled(fbm(p, 10, 0.7f, 1), 0.04f, 0, 0.006f); }
static detail broad_snow(place p) { return scaled(stretched_fbm(p, 6, 12, 0.5f, 3), 0.05f, 0.02f, 0.22f); }

/* Slabs of half a metre. */
static detail paving(place p) {
    const stone slab = brick_at(p, 8, 8, 1);
    const vfloat joint = 1 - smoothstep(0.006f, 0.028f, slab.from_edge);
    return (detail){0.09f * slab.a + 0.1f * fbm(p, 16, 0.9f, 2) - 0.5f * joint + 0.03f, 0.04f * slab.b,
                    0.004f * (tilt_of(slab) - joint)};
}

/* Rows of domed setts. */
static detail cobbles(place p) {
    const vfloat rough = fbm(p, 24, 0.7f, 2);
    const stone sett = brick_at(pushed(p, 0.0015f * rough), 20, 28, 1);
    const vfloat dome = smoothstep(0.02f, 0.2f, sett.from_edge);
    return (detail){(0.25f * sett.a + 0.7f) * dome + 0.12f * rough - 0.48f, 0.12f * sett.b,
                    0.012f * dome - 0.02f * (sett.u * sett.u + sett.v * sett.v)};
}

/* Planks along u. */
static detail wood(place p) {
    const stone plank = brick_at(p, 2, 24, 1);
    const vfloat joint = 1 - smoothstep(0.01f, 0.06f, plank.from_edge);
    const vfloat fibre = stretched_fbm((place){p.u + plank.a, p.v + plank.b}, 4, 96, 0.8f, 2);
    return (detail){0.16f * plank.a + 0.3f * fibre - 0.55f * joint + 0.04f, 0.1f * plank.b,
                    0.0008f * fibre - 0.004f * joint};
}

/* Leaves on boughs, with dark gaps between them. */
static detail foliage(place p) {
    const stone leaf = stone_at(p, 44, 44, 1);
    const vfloat boughs = fbm(p, 6, 0.65f, 2);
    return (detail){0.35f * leaf.a + 0.9f * leaf.from_edge - 0.12f + 0.6f * boughs, 0.15f * leaf.b + 0.25f * boughs,
                    0.12f * boughs + 0.04f * tilt_of(leaf)};
}

static detail broad_foliage(place p) { return scaled(fbm(p, 32, 0.8f, 3), 0.3f, 0.15f, 0.2f); }

/* With pale mortar. */
static detail brick(place p) {
    const stone fired = brick_at(p, 16, 48, 1);
    const vfloat mortar = 1 - smoothstep(0.04f, 0.13f, fired.from_edge);
    return (detail){mix(0.28f * fired.a + 0.1f * fbm(p, 32, 0.9f, 2) - 0.1f, vf_all(0.6f), mortar),
                    mix(0.14f * fired.b + 0.1f, vf_all(-0.8f), mortar), -0.002f * mortar};
}

/* Rounded, and each row lies on the one below it. */
static detail roof_tiles(place p) {
    const stone tile = brick_at(p, 16, 12, 1);
    const vfloat shade = 1 - smoothstep(-0.5f, -0.2f, tile.v), across = tile.u * tile.u;
    return (detail){0.2f * tile.a - 0.6f * shade - 0.9f * across + 0.18f, 0.12f * tile.b, -0.05f * across};
}

static const struct surface {
    detail (*layers[WBM_PATTERN_LAYER_COUNT])(place p);
    float stains; /* The strength of those that stand for a broad layer of its own. */
} surfaces[WBM_PATTERN_COUNT] = {
    [WBM_PATTERN_ASPHALT] = {{asphalt, broad_asphalt}},
    [WBM_PATTERN_DIRT] = {{dirt, broad_dirt}},
    [WBM_PATTERN_GRASS] = {{grass, broad_grass}},
    [WBM_PATTERN_ROCK] = {{rock, broad_rock}},
    [WBM_PATTERN_CONCRETE] = {{concrete}, 0.16f},
    [WBM_PATTERN_GRAVEL] = {{gravel}, 0.24f},
    [WBM_PATTERN_SAND] = {{sand, broad_sand}},
    [WBM_PATTERN_SNOW] = {{snow, broad_snow}},
    [WBM_PATTERN_PAVING] = {{paving}, 0.16f},
    [WBM_PATTERN_COBBLES] = {{cobbles}, 0.2f},
    [WBM_PATTERN_WOOD] = {{wood}, 0.14f},
    [WBM_PATTERN_FOLIAGE] = {{foliage, broad_foliage}},
    [WBM_PATTERN_BRICK] = {{brick}, 0.22f},
    [WBM_PATTERN_TILES] = {{roof_tiles}, 0.3f},
};

void WBM_KERNEL(wbm_draw_surface)(const wbm_canvas *canvas, uint32_t first, uint32_t end) {
    const struct surface *surface = &surfaces[canvas->pattern];
    for (uint32_t row = first; row < end; row++) {
        for (uint32_t column = 0; column < canvas->size; column += WBM_LANES) {
            const place p = place_of(canvas, column, row);
            const detail here =
                surface->layers[canvas->layer] ? surface->layers[canvas->layer](p) : stains(p, surface->stains);
            put_texels(canvas, column, row, as_byte(here.brightness, 0) | as_byte(here.warmth, 1));
            vf_store(&canvas->heights[(size_t)row * canvas->size + column], here.height);
        }
    }
}

/* The heights one texel further right, where the row's first follows its last. */
WBM_INLINE vfloat heights_after(const float *row, uint32_t column, uint32_t size) {
    if (column + WBM_LANES < size) return vf_load(row + column + 1);
    vfloat after = vf_all(row[0]);
    memcpy(&after, row + column + 1, sizeof after - sizeof *row);
    return after;
}

/* By forward differences, as central ones would smooth the finest relief away. */
void WBM_KERNEL(wbm_draw_slopes)(const wbm_canvas *canvas, uint32_t first, uint32_t end) {
    const uint32_t size = canvas->size;
    const float per_metre = (float)(size / wbm_layer_metres(canvas->layer));
    for (uint32_t row = first; row < end; row++) {
        const float *own = &canvas->heights[(size_t)row * size];
        const float *below = &canvas->heights[(size_t)((row + 1) % size) * size];
        for (uint32_t column = 0; column < size; column += WBM_LANES) {
            const vfloat here = vf_load(own + column);
            const vuint slopes = as_byte((heights_after(own, column, size) - here) * per_metre, 2) |
                                 as_byte((vf_load(below + column) - here) * per_metre, 3);
            put_texels(canvas, column, row, get_texels(canvas, column, row) | slopes);
        }
    }
}

void WBM_KERNEL(wbm_draw_plain_noise)(const wbm_canvas *canvas, uint32_t first, uint32_t end) {
    static const int cells[WBM_PATTERN_LAYER_COUNT][4] = {{8, 8, 8, 8}, {5, 24, 24, 24}};
    static const float gains[WBM_PATTERN_LAYER_COUNT] = {0.72f, 0.55f};
    const int layer = (int)canvas->layer;
    for (uint32_t row = first; row < end; row++) {
        for (uint32_t column = 0; column < canvas->size; column += WBM_LANES) {
            const place p = place_of(canvas, column, row);
            vuint texels = {0};
            for (int k = 0; k < 4; k++)
                texels |= as_byte(0.9f * fbm(p, cells[layer][k], gains[layer], 10 * (4 * layer + k)), k);
            put_texels(canvas, column, row, texels);
        }
    }
}
