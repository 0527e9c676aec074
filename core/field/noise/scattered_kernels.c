/* Noise at positions that share nothing: a few vectors of them at a time go through all of the octaves. */
#include "field/noise/octaves.inc"

WBM_INLINE void fill_group(const wbm_noise *noise, wbm_noise_kind kind, group g, float *out) {
    tally t;
    EACH(n, g.count) t.sums[n] = vf_all(0);
    locate(kind, g, noise->octaves[0].frequency, &t);
    add_octaves(noise, kind, 0, g, &t);
    EACH(n, g.count) vf_store(out + n * WBM_LANES, t.sums[n]);
}

WBM_INLINE void fill(const wbm_noise *noise, wbm_noise_kind kind, const wbm_field_places *places, float *out) {
    const size_t count = places->stride * places->rows, together = (size_t)GROUP * WBM_LANES;
    size_t i = 0;
    for (; i + together <= count; i += together) {
        fill_group(noise, kind, (group){places->x + i, places->z + i, WBM_LANES, GROUP}, out + i);
    }
    for (; i < count; i += WBM_LANES) fill_group(noise, kind, (group){places->x + i, places->z + i, 0, 1}, out + i);
}

void WBM_KERNEL(wbm_noise_fill)(const wbm_noise *noise, const wbm_field_places *places,
                                const wbm_noise_target *target) {
    float *out = target->values;
    switch (noise->kind) {
    case WBM_NOISE_PERLIN: fill(noise, WBM_NOISE_PERLIN, places, out); break;
    case WBM_NOISE_SIMPLEX: fill(noise, WBM_NOISE_SIMPLEX, places, out); break;
    case WBM_NOISE_RIDGED: fill(noise, WBM_NOISE_RIDGED, places, out); break;
    default: fill(noise, WBM_NOISE_CELLS, places, out);
    }
}
