/* Other libraries' speed at six octaves of Perlin noise, 512 m across, on a grid of 128 by 128 samples 1 m apart: in
 * samples a second on this thread's CPU clock. */
#pragma once

/* The best of so many runs, of about a millisecond each. */
double bench_stb_perlin_rate(int runs);
/* 0 where it is not installed. */
double bench_libnoise_rate(void);
