/* The sun's path: that of an equinox in middle northern latitudes. */
#include "base/error.h"
#include "base/maths/vector.h"
#include "wayberm/scene.h"

#define LATITUDE 38.0
#define MAX_HOURS 1e9
/* The sine of the sun's height at which lamps begin to glow, and at which they are fully on. */
#define LAMPS_START 0.09
#define LAMPS_FULL 0.02

wbm_status wbm_sky_check(const wbm_sky *sky, wbm_error *error) {
    WBM_TRY(wbm_check_magnitude(wbm_or(sky->time, 0), MAX_HOURS, "time", error));
    WBM_TRY(wbm_check_range(wbm_or(sky->fog, 0), 0, 1, "fog", error));
    return wbm_check_range(wbm_or(sky->clouds, 0), 0, 1, "clouds", error);
}

wbm_vec3 wbm_sky_sun(const wbm_sky *sky) {
    const wbm_sincos since_dawn = wbm_sincos_of_degrees((fmod(wbm_or(sky->time, WBM_DEFAULT_HOUR), 24) - 6) * 15);
    const wbm_sincos latitude = wbm_sincos_of_degrees(LATITUDE);
    return (wbm_vec3){since_dawn.cos, since_dawn.sin * latitude.cos, since_dawn.sin * latitude.sin};
}

double wbm_sky_lamps(const wbm_sky *sky) {
    return wbm_ease((LAMPS_START - wbm_sky_sun(sky).y) / (LAMPS_START - LAMPS_FULL));
}
