/* A run of texels in the lanes of a vector, with a shading language's helpers. For NAME_kernels.c only. */
#pragma once

#include "field/lanes.h"
#include "pattern/canvas.h"

/* In the unit square, or up to 1 outside it. */
typedef struct place {
    vfloat u, v;
} place;

/* The middles of the texels from this one rightwards. */
WBM_INLINE place place_of(const wbm_canvas *canvas, uint32_t column, uint32_t row) {
    static const float middles[WBM_MAX_LANES] = {0.5f, 1.5f, 2.5f,  3.5f,  4.5f,  5.5f,  6.5f,  7.5f,
                                                 8.5f, 9.5f, 10.5f, 11.5f, 12.5f, 13.5f, 14.5f, 15.5f};
    const float texel = 1 / (float)canvas->size;
    return (place){(vf_load(middles) + (float)column) * texel, vf_all(((float)row + 0.5f) * texel)};
}

WBM_INLINE vfloat mix(vfloat a, vfloat b, vfloat t) { return a + (b - a) * t; }

WBM_INLINE vfloat smoothstep(float low, float high, vfloat x) {
    const vfloat t = vf_clamp((x - low) * (1 / (high - low)), 0, 1);
    return t * t * (3 - 2 * t);
}

WBM_INLINE vint floor_of(vfloat x) {
    const vint whole = vf_to_int(x);
    return whole + (x < vf_from_int(whole));
}

/* Four random bytes for a cell of a grid, by Chris Wellons's lowbias32. */
WBM_INLINE vuint random_at(vint column, vint row, int seed) {
    vuint x = (vuint)column * 0x9e3779b1u + (vuint)row * 0x85ebca77u + (uint32_t)seed * 0xc2b2ae3du;
    x = (x ^ (x >> 16)) * 0x7feb352du;
    x = (x ^ (x >> 15)) * 0x846ca68bu;
    return x ^ (x >> 16);
}

/* One of those bytes, from 0 to 1, and from -1 to 1. */
WBM_INLINE vfloat share_of(vuint random, int byte) {
    return vf_from_int((vint)(random >> 8 * byte & 255)) * (1 / 255.f);
}
WBM_INLINE vfloat signed_of(vuint random, int byte) {
    return vf_from_int((vint)(random >> 8 * byte & 255)) * (2 / 255.f) - 1;
}

/* A number from -1 to 1 as that byte of a texel. */
WBM_INLINE vuint as_byte(vfloat value, int byte) {
    return (vuint)vf_to_int(vf_clamp(value, -1, 1) * 127.5f + 128) << 8 * byte;
}

WBM_INLINE uint8_t *texel_at(const wbm_canvas *canvas, uint32_t column, uint32_t row) {
    _Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "a lane's lowest byte is the first channel");
    return canvas->texels + 4 * ((size_t)row * canvas->size + column);
}

WBM_INLINE void put_texels(const wbm_canvas *canvas, uint32_t column, uint32_t row, vuint texels) {
    memcpy(texel_at(canvas, column, row), &texels, sizeof texels);
}

WBM_INLINE vuint get_texels(const wbm_canvas *canvas, uint32_t column, uint32_t row) {
    vuint texels;
    memcpy(&texels, texel_at(canvas, column, row), sizeof texels);
    return texels;
}
