/* The light of the hour. Colours are linear and already exposed: white in the noon sun is a little above 1. */
#pragma once

#include "wayberm/scene.h"

typedef struct wbm_daylight {
    float zenith[3], horizon[3];
    float glow[3];    /* Added to the horizon on the sun's side. */
    float direct[3];  /* What white shows when it faces the sun, or by night the moon. */
    float ambient[3]; /* And when it faces the open sky. */
} wbm_daylight;

typedef struct wbm_atmosphere {
    wbm_daylight daylight;
    wbm_vec3 sun;
    wbm_vec3 light;    /* Towards what casts the shadows. */
    float haze;        /* The share of light that a metre of air at height 0 scatters. */
    float haze_height; /* Over which the air thins to 1/e. */
    float lamps, stars, clouds;
} wbm_atmosphere;

wbm_atmosphere wbm_atmosphere_of(const wbm_sky *sky);
