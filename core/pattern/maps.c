/* Does to each texel what shaders/material.glsl does to each pixel, with the same numbers from look.h. */
#include "pattern/maps.h"

#include "base/maths/maths.h"

#include <string.h>

/* Steps of linear light. At the foot of sRGB's curve, where it is steepest, one is 0.4 of a byte's step. */
enum { LIGHT_STEPS = 8192, BYTE_VALUES = 256 };

typedef struct srgb_table {
    uint8_t bytes[LIGHT_STEPS + 1];
} srgb_table;

static void fill_srgb_table(srgb_table *table) {
    size_t step = 0;
    for (int byte = 0; byte < UINT8_MAX; byte++) {
        const float halfway = wbm_linear_of((wbm_color){.r = ((float)byte + 0.5f) / UINT8_MAX}).r;
        while ((float)step < halfway * LIGHT_STEPS) table->bytes[step++] = (uint8_t)byte;
    }
    memset(table->bytes + step, UINT8_MAX, sizeof table->bytes - step);
}

static uint8_t srgb_byte(const srgb_table *table, float light) {
    const int step = (int)(light * LIGHT_STEPS + 0.5f);
    return table->bytes[step < LIGHT_STEPS ? step : LIGHT_STEPS];
}

static float signed_of(int byte) { return (float)byte * (2.f / UINT8_MAX) - 1; }
static uint8_t byte_of(float share) { return (uint8_t)(share * UINT8_MAX + 0.5f); }
static float mix(float a, float b, int byte) { return a + (b - a) * (float)byte * (1.f / UINT8_MAX); }

static void color_detail(const wbm_drawn_layer *layer, const srgb_table *srgb, uint8_t *pixels) {
    static const double warmths[2][3] = {{WBM_WARMTH}, {WBM_LEAF_WARMTH}};
    const bool is_card = wbm_pattern_is_card(layer->pattern);
    const float color[] = {layer->color.r, layer->color.g, layer->color.b};
    float bright[BYTE_VALUES], warm[BYTE_VALUES][3];
    for (int byte = 0; byte < BYTE_VALUES; byte++) {
        bright[byte] = (float)wbm_max(1 + signed_of(byte), WBM_DARKEST);
        const double warmth = signed_of(byte) * (is_card ? WBM_LEAF_WARMTH_SHARE : 1);
        for (int k = 0; k < 3; k++) warm[byte][k] = (float)(color[k] * (1 + warmth * warmths[is_card][k]));
    }
    for (const uint8_t *texel = layer->texels, *end = texel + 4 * layer->count; texel < end; texel += 4, pixels += 4) {
        const float brightness = bright[texel[0]], *hue = warm[texel[is_card ? 0 : 1]];
        const uint8_t pixel[] = {srgb_byte(srgb, brightness * hue[0]), srgb_byte(srgb, brightness * hue[1]),
                                 srgb_byte(srgb, brightness * hue[2]), is_card ? texel[3] : UINT8_MAX};
        memcpy(pixels, pixel, sizeof pixel);
    }
}

static void color_panes(const wbm_drawn_layer *layer, const srgb_table *srgb, uint8_t *pixels) {
    /* The renderer's glass is mostly a mirror of that tint. Diffuse, it looks as dark with this share. */
    const float diffuse = 0.5f;
    static const double glass[] = {WBM_PANE_GLASS}, facade_frame[] = {WBM_FACADE_FRAME};
    const float color[] = {layer->color.r, layer->color.g, layer->color.b};
    const bool is_facade = layer->pattern == WBM_PATTERN_FACADE;
    for (const uint8_t *texel = layer->texels, *end = texel + 4 * layer->count; texel < end; texel += 4, pixels += 4) {
        /* Nearly all are like the one before. */
        if (texel > layer->texels && memcmp(texel, texel - 4, 4) == 0) {
            memcpy(pixels, pixels - 4, 4);
            continue;
        }
        for (int k = 0; k < 3; k++) {
            const float framed = is_facade ? mix(color[k], (float)facade_frame[k], texel[0]) : color[k];
            pixels[k] = srgb_byte(srgb, mix(framed, diffuse * (float)glass[k], texel[1]));
        }
        pixels[3] = UINT8_MAX;
    }
}

/* The surface leans away from where it rises. Green points up the picture, and so against v. */
static void map_normals(const wbm_drawn_layer *layer, uint8_t *restrict pixels) {
    const uint8_t *restrict slopes = layer->texels + (wbm_pattern_is_card(layer->pattern) ? 1 : 2);
    const float relief = wbm_pattern_has_panes(layer->pattern) ? 0 : 1;
    for (size_t i = 0, end = 4 * layer->count; i < end; i += 4) {
        const float u = relief * signed_of(slopes[i]), v = relief * signed_of(slopes[i + 1]);
        const float half = 0.5f / sqrtf(1 + u * u + v * v);
        const uint8_t pixel[] = {byte_of(0.5f - u * half), byte_of(0.5f + v * half), byte_of(0.5f + half), UINT8_MAX};
        memcpy(pixels + i, pixel, sizeof pixel);
    }
}

/* For a map that one channel of the layer decides. */
static void look_up(const wbm_drawn_layer *layer, size_t channel, uint8_t table[BYTE_VALUES][4], uint8_t *pixels) {
    const uint8_t *values = layer->texels + channel;
    for (size_t i = 0, end = 4 * layer->count; i < end; i += 4) memcpy(pixels + i, table[values[i]], 4);
}

static void map_roughness(const wbm_drawn_layer *layer, uint8_t *pixels) {
    const bool has_panes = wbm_pattern_has_panes(layer->pattern);
    uint8_t table[BYTE_VALUES][4];
    memset(table, UINT8_MAX, sizeof table);
    for (int byte = 0; byte < BYTE_VALUES; byte++) {
        table[byte][1] = byte_of(has_panes ? mix(1, (float)WBM_PANE_ROUGHNESS, byte)
                                           : (float)(1 - WBM_POLISH * wbm_max(signed_of(byte), 0)));
    }
    look_up(layer, has_panes ? 1 : 0, table, pixels);
}

static void map_alpha(const wbm_drawn_layer *layer, uint8_t *pixels) {
    uint8_t table[BYTE_VALUES][4];
    memset(table, UINT8_MAX, sizeof table);
    for (int byte = 0; byte < BYTE_VALUES; byte++) memset(table[byte], byte, 3);
    look_up(layer, 3, table, pixels);
}

static void map_color(const wbm_drawn_layer *layer, uint8_t *pixels) {
    srgb_table srgb;
    fill_srgb_table(&srgb);
    (wbm_pattern_has_panes(layer->pattern) ? color_panes : color_detail)(layer, &srgb, pixels);
}

void wbm_pattern_map(const wbm_drawn_layer *layer, wbm_map_kind kind, uint8_t *pixels) {
    static void (*const makers[WBM_MAP_COUNT])(const wbm_drawn_layer *, uint8_t *) = {map_color, map_normals,
                                                                                      map_roughness, map_alpha};
    makers[kind](layer, pixels);
}
