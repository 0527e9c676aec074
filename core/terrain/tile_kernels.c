/* The vector loops that pack a tile's planes, built once for each instruction set. */
#include "field/lanes.h"
#include "terrain/kernels.h"

typedef struct surface_normal {
    vint normal; /* X in the low half, Z in the high. */
    vfloat degrees;
} surface_normal;

/* Twice the arctangent of 0 to 1, in degrees, within 0.002. */
WBM_INLINE vfloat twice_arctangent(vfloat t) {
    const vfloat s = t * t;
    return t * (114.57620f + s * (-37.849530f + s * (20.642620f + s * (-9.7555296f + s * 2.3875279f))));
}

WBM_INLINE surface_normal normal_of(vfloat east, vfloat south, bool with_degrees) {
    const vfloat squared = vf_min(east * east + south * south, vf_all(WBM_NO_CEILING));
    const vfloat length = vf_sqrt(squared + 1.0f);
    /* One division serves both the cosine and the tangent of half the slope. */
    const vfloat inverse = 1.0f / (length * (length + 1.0f));
    const vfloat scale = inverse * (length + 1.0f) * -WBM_NORMAL_SCALE;
    const vuint x = (vuint)vf_to_int(east * scale), z = (vuint)vf_to_int(south * scale);
    surface_normal result = {(vint)((x & 0xffff) | z << 16), {0}};
    if (with_degrees) result.degrees = vf_min(twice_arctangent(vf_sqrt(squared) * inverse * length), vf_all(90));
    return result;
}

/* The last column is one more than whole vectors, so it is turned into a row of its own. */
WBM_INLINE void relief_of_last_column(const float *corner, float scale, wbm_relief *relief, bool with_slopes) {
    float east[WBM_HEIGHTFIELD_STRIDE] = {0}, south[WBM_HEIGHTFIELD_STRIDE] = {0}, degrees[WBM_HEIGHTFIELD_STRIDE];
    int32_t normals[WBM_HEIGHTFIELD_STRIDE];
    for (size_t b = 0; b < WBM_TILE_SIDE; b++) {
        const float *at = corner + b * WBM_HEIGHTFIELD_STRIDE + WBM_TILE_CELLS;
        east[b] = at[1] - at[-1];
        south[b] = at[WBM_HEIGHTFIELD_STRIDE] - at[-WBM_HEIGHTFIELD_STRIDE];
        relief->heights[b * WBM_TILE_SIDE + WBM_TILE_CELLS] = *at;
        relief->low = *at < relief->low ? *at : relief->low;
        relief->high = *at > relief->high ? *at : relief->high;
    }
    for (size_t b = 0; b < WBM_TILE_SIDE; b += WBM_LANES) {
        const surface_normal found = normal_of(vf_load(east + b) * scale, vf_load(south + b) * scale, with_slopes);
        memcpy(normals + b, &found.normal, sizeof found.normal);
        vf_store(degrees + b, found.degrees);
    }
    for (size_t b = 0; b < WBM_TILE_SIDE; b++) {
        const size_t vertex = b * WBM_TILE_SIDE + WBM_TILE_CELLS;
        memcpy(relief->normals + 2 * vertex, normals + b, sizeof *normals);
        if (with_slopes) relief->slopes[vertex] = degrees[b];
    }
}

WBM_INLINE void relief_of(const float *corner, float spacing, wbm_relief *relief, bool with_slopes) {
    wbm_relief out = *relief;
    const float scale = 0.5f / spacing;
    vfloat low = vf_all(*corner), high = low;
    for (size_t b = 0; b < WBM_TILE_SIDE; b++) {
        for (size_t a = 0; a < WBM_TILE_CELLS; a += WBM_LANES) {
            const float *at = corner + b * WBM_HEIGHTFIELD_STRIDE + a;
            const size_t vertex = b * WBM_TILE_SIDE + a;
            const vfloat height = vf_load(at);
            const surface_normal found = normal_of(
                (vf_load(at + 1) - vf_load(at - 1)) * scale,
                (vf_load(at + WBM_HEIGHTFIELD_STRIDE) - vf_load(at - WBM_HEIGHTFIELD_STRIDE)) * scale, with_slopes);
            vf_store(out.heights + vertex, height);
            memcpy(out.normals + 2 * vertex, &found.normal, sizeof found.normal);
            if (with_slopes) vf_store(out.slopes + vertex, found.degrees);
            low = vf_min(low, height);
            high = vf_max(high, height);
        }
    }
    out.low = out.high = *corner;
    for (int lane = 0; lane < WBM_LANES; lane++) {
        out.low = low[lane] < out.low ? low[lane] : out.low;
        out.high = high[lane] > out.high ? high[lane] : out.high;
    }
    relief_of_last_column(corner, scale, &out, with_slopes);
    *relief = out;
}

static void relief(const float *corner, float spacing, wbm_relief *out) {
    if (out->slopes)
        relief_of(corner, spacing, out, true);
    else
        relief_of(corner, spacing, out, false);
}

static void slopes(const float *east, const float *south, size_t count, float *degrees) {
    for (size_t i = 0; i < count; i += WBM_LANES)
        vf_store(degrees + i, normal_of(vf_load(east + i), vf_load(south + i), true).degrees);
}

/* The compilers widen and narrow bytes one at a time unless they are told how. */
#if defined(WBM_BUILD_AVX512)
WBM_INLINE vint load_bytes(const uint8_t *from) {
    return (vint)_mm512_cvtepu8_epi32(_mm_loadu_si128((const void *)from));
}
WBM_INLINE void store_bytes(uint8_t *to, vint v) { _mm_storeu_si128((void *)to, _mm512_cvtepi32_epi8((__m512i)v)); }
#elif defined(WBM_BUILD_AVX2)
WBM_INLINE vint load_bytes(const uint8_t *from) {
    return (vint)_mm256_cvtepu8_epi32(_mm_loadl_epi64((const void *)from));
}
WBM_INLINE void store_bytes(uint8_t *to, vint v) {
    const __m128i halves = _mm_packs_epi32(_mm256_castsi256_si128((__m256i)v), _mm256_extracti128_si256((__m256i)v, 1));
    _mm_storel_epi64((void *)to, _mm_packus_epi16(halves, halves));
}
#else
WBM_INLINE vint load_bytes(const uint8_t *from) { return (vint){from[0], from[1], from[2], from[3]}; }
WBM_INLINE void store_bytes(uint8_t *to, vint v) {
    for (int lane = 0; lane < WBM_LANES; lane++) to[lane] = (uint8_t)v[lane];
}
#endif

static unsigned paint(const float *cover, uint8_t *rest, uint8_t *weights) {
    vint any_taken = {0}, any_left = {0};
    for (size_t i = 0; i < WBM_PADDED_VERTICES; i += WBM_LANES) {
        const vint had = load_bytes(rest + i);
        const vint taken = vf_to_int(vf_from_int(had) * vf_clamp(vf_load(cover + i), 0, 1) + 0.5f);
        store_bytes(weights + i, taken);
        store_bytes(rest + i, had - taken);
        any_taken |= taken;
        any_left |= had - taken;
    }
    return (vi_any(any_taken) ? WBM_PAINTED_SOME : 0u) | (vi_any(any_left) ? WBM_PAINTED_NOT_ALL : 0u);
}

const wbm_tile_kernel_table WBM_KERNEL(wbm_tile_kernels) = {relief, slopes, paint};
