/* Noise nodes: from a descriptor to a table of octaves. */
#include "base/error.h"
#include "base/hash.h"
#include "field/node.h"
#include "registry/registry.h"

#define MAX_LACUNARITY 16.0
#define MAX_GAIN 4.0
/* An octave weaker than this changes no float, and would only make slow, subnormal ones. */
#define LEAST_AMPLITUDE 1e-12

static void lay_out_octaves(const wbm_noise_desc *desc, wbm_octave *octaves) {
    double total = 0, amplitude = 1, frequency = 1 / desc->wavelength;
    for (int k = 0; k < desc->octaves; k++, amplitude *= desc->gain.value) total += amplitude;
    amplitude = 1 / total;
    for (int k = 0; k < desc->octaves; k++) {
        const uint64_t seed = wbm_hash_u64(wbm_hash_u64(wbm_mix(desc->seed), desc->kind), (uint64_t)k);
        const uint64_t offset = wbm_mix(seed);
        octaves[k] = (wbm_octave){
            .frequency = frequency,
            .amplitude = amplitude < LEAST_AMPLITUDE ? 0 : (float)amplitude,
            .seed = {(uint32_t)seed, (uint32_t)(seed >> 32)},
            .offset = {(uint32_t)offset >> (32 - WBM_FRACTION_BITS), (uint32_t)(offset >> (64 - WBM_FRACTION_BITS))},
        };
        frequency *= desc->lacunarity;
        amplitude *= desc->gain.value;
    }
}

wbm_status wbm_field_noise(wbm_registry *registry, const wbm_noise_desc *desc, wbm_field **field, wbm_error *error) {
    wbm_noise_desc full = *desc;
    full.octaves = desc->octaves ? desc->octaves : 1;
    full.lacunarity = wbm_nonzero_or(desc->lacunarity, 2);
    full.gain.value = wbm_or(desc->gain, 0.5);
    WBM_TRY(wbm_check_range(full.kind, WBM_NOISE_PERLIN, WBM_NOISE_CELLS, "kind", error));
    WBM_TRY(wbm_field_check_length(full.wavelength, "wavelength", error));
    WBM_TRY(wbm_check_positive(full.octaves, WBM_MAX_OCTAVES, "octaves", error));
    WBM_TRY(wbm_check_positive(full.lacunarity, MAX_LACUNARITY, "lacunarity", error));
    WBM_TRY(wbm_check_range(full.gain.value, 0, MAX_GAIN, "gain", error));

    wbm_octave *octaves = wbm_alloc(wbm_registry_allocator(registry), (size_t)full.octaves, sizeof *octaves);
    if (!octaves) return wbm_fail_memory(error);
    lay_out_octaves(&full, octaves);
    uint64_t hash = wbm_hash_u64(wbm_hash_u64(wbm_mix(full.seed), full.kind), (uint64_t)full.octaves);
    hash = wbm_hash_double(wbm_hash_double(wbm_hash_double(hash, full.wavelength), full.lacunarity), full.gain.value);
    const wbm_field node = {
        .op = WBM_OP_NOISE,
        .hash = hash,
        .data = octaves,
        .data_bytes = (size_t)full.octaves * sizeof *octaves,
        .noise = {full.kind, full.lacunarity == 2, full.octaves, octaves},
    };
    return wbm_field_from_node(registry, &node, field, error);
}
