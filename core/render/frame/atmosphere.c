/* The sky's colours and the light, interpolated from a table by the height of the sun, and greyed by clouds and fog. */
#include "render/frame/atmosphere.h"

#include "base/error.h"
#include "base/maths/vector.h"
#include "base/memory.h"

#include <cglm/vec3.h>

/* The sine of the sun's height at which the moon takes over. Both are dark there, so shadows do not jump. */
#define MOONRISE (-0.03)
/* Shadows of a light that is lower than this would reach out of every map. */
#define LOWEST_LIGHT 0.04
/* Metres at which the air hides 95% of a thing, at a fog of 1 and of 0. */
#define THICKEST_AIR 100.0
#define CLEAREST_AIR 200000.0
#define HAZE_HEIGHT 1500.0

/* By the sine of the sun's height. Chosen by eye: the eye adapts, so dusk and night are far brighter than they are. */
static const struct {
    double height;
    wbm_daylight light;
} hours[] = {
    {-0.30, {{.002f, .005f, .018f}, {.014f, .024f, .055f}, {0, 0, 0}, {.11f, .15f, .27f}, {.038f, .056f, .12f}}},
    {-0.12, {{.008f, .020f, .075f}, {.045f, .075f, .16f}, {.22f, .09f, .02f}, {.03f, .04f, .08f}, {.07f, .095f, .19f}}},
    {MOONRISE, {{.03f, .065f, .20f}, {.20f, .20f, .30f}, {.85f, .27f, .03f}, {0, 0, 0}, {.19f, .20f, .33f}}},
    {0.04, {{.06f, .13f, .34f}, {.42f, .36f, .43f}, {1.3f, .50f, .07f}, {2.7f, 1.25f, .45f}, {.30f, .33f, .46f}}},
    {0.16, {{.07f, .16f, .40f}, {.58f, .53f, .57f}, {1.1f, .55f, .14f}, {3.1f, 1.8f, .82f}, {.28f, .35f, .50f}}},
    {0.36, {{.07f, .21f, .60f}, {.50f, .65f, .84f}, {.50f, .36f, .16f}, {2.3f, 1.95f, 1.5f}, {.24f, .32f, .48f}}},
    {0.75, {{.07f, .22f, .66f}, {.50f, .67f, .90f}, {.28f, .23f, .14f}, {1.7f, 1.56f, 1.34f}, {.24f, .32f, .49f}}},
};

static void mix_colors(const float from[3], const float to[3], double t, float out[3]) {
    glm_vec3_lerp((float *)from, (float *)to, (float)t, out);
}

static wbm_daylight daylight_at(double height) {
    size_t i = 1;
    while (i + 1 < WBM_COUNT_OF(hours) && hours[i].height < height) i++;
    const double t = wbm_clamp((height - hours[i - 1].height) / (hours[i].height - hours[i - 1].height), 0, 1);
    const wbm_daylight *from = &hours[i - 1].light, *to = &hours[i].light;
    wbm_daylight light;
    mix_colors(from->zenith, to->zenith, t, light.zenith);
    mix_colors(from->horizon, to->horizon, t, light.horizon);
    mix_colors(from->glow, to->glow, t, light.glow);
    mix_colors(from->direct, to->direct, t, light.direct);
    mix_colors(from->ambient, to->ambient, t, light.ambient);
    return light;
}

static void make_grey(float color[3], double share, float gain) {
    const float grey = gain * glm_vec3_dot(color, (vec3){0.25f, 0.6f, 0.15f});
    mix_colors(color, (vec3){grey * 0.96f, grey, grey * 1.06f}, share, color);
}

/* Thick fog and a closed cover of cloud both turn the sun's light into the sky's. */
static void overcast(wbm_daylight *light, double share) {
    make_grey(light->horizon, share * 0.9, 1);
    make_grey(light->ambient, share * 0.9, 1.9f);
    mix_colors(light->zenith, light->horizon, share * 0.9, light->zenith);
    glm_vec3_scale(light->direct, (float)(1 - share * 0.85), light->direct);
    glm_vec3_scale(light->glow, (float)(1 - share * 0.7), light->glow);
}

wbm_atmosphere wbm_atmosphere_of(const wbm_sky *sky) {
    const wbm_vec3 sun = wbm_sky_sun(sky);
    const double fog = wbm_or(sky->fog, WBM_DEFAULT_FOG), clouds = wbm_or(sky->clouds, WBM_DEFAULT_CLOUDS);
    const double grey = wbm_max(wbm_ease((fog - 0.35) / 0.5), wbm_ease((clouds - 0.65) / 0.35));
    wbm_vec3 light = sun.y > MOONRISE ? sun : (wbm_vec3){-sun.x * 0.8, 0.3 - sun.y * 0.6, 0.3 - sun.z};
    light.y = wbm_max(light.y, LOWEST_LIGHT);
    wbm_atmosphere atmosphere = {
        .daylight = daylight_at(sun.y),
        .sun = sun,
        .light = wbm_unit_or(light, WBM_UP),
        .haze = (float)(3 / (THICKEST_AIR * pow(CLEAREST_AIR / THICKEST_AIR, 1 - fog))),
        /* Fog that was asked for is there at any height. */
        .haze_height = (float)(HAZE_HEIGHT / wbm_max(pow(1 - fog, 3), 1e-3)),
        .lamps = (float)wbm_sky_lamps(sky),
        .stars = (float)(wbm_ease((-0.08 - sun.y) / 0.2) * (1 - grey)),
        .clouds = (float)clouds,
    };
    overcast(&atmosphere.daylight, grey);
    return atmosphere;
}
