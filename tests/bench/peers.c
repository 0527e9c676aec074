#include "peers.h"

#include "bench.h"

#define STB_PERLIN_IMPLEMENTATION
#include <stb_perlin.h>

#define SIDE 128
#define OCTAVES 6
#define WAVELENGTH 512

static double rate_of(bench_work *fill, int runs) {
    float values[SIDE * SIDE];
    return SIDE * SIDE / bench_cpu_seconds(fill, values, runs);
}

static void fill_with_stb(void *user) {
    float *values = user;
    for (int j = 0; j < SIDE; j++) {
        for (int i = 0; i < SIDE; i++) {
            *values++ = stb_perlin_fbm_noise3((float)i / WAVELENGTH, (float)j / WAVELENGTH, 0, 2, 0.5f, OCTAVES);
        }
    }
}

double bench_stb_perlin_rate(int runs) { return rate_of(fill_with_stb, runs); }

#ifdef HAVE_LIBNOISE
/* What libnoise's Perlin module sums its octaves of, by its C++ link name, so that the project needs no C++ compiler.
 */
double libnoise_gradient(double x, double y, double z, int seed,
                         int quality) __asm__("_ZN5noise23GradientCoherentNoise3DEdddiNS_12NoiseQualityE");
#define STANDARD_QUALITY 1

static void fill_with_libnoise(void *user) {
    float *values = user;
    for (int j = 0; j < SIDE; j++) {
        for (int i = 0; i < SIDE; i++) {
            double sum = 0, frequency = 1.0 / WAVELENGTH, amplitude = 1;
            for (int k = 0; k < OCTAVES; k++, frequency *= 2, amplitude /= 2) {
                sum += amplitude * libnoise_gradient(i * frequency, j * frequency, 0, k, STANDARD_QUALITY);
            }
            *values++ = (float)sum;
        }
    }
}

double bench_libnoise_rate(void) { return rate_of(fill_with_libnoise, 40); }
#else
double bench_libnoise_rate(void) { return 0; }
#endif
