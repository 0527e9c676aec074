/* The sRGB transfer function (IEC 61966-2-1). Its powers of 12/5 and 5/12 are built from roots, which Newton's method
 * finds with the four basic operations alone, so the bits do not depend on the system's pow. */
#include "registry/color.h"

#include "base/assert.h"
#include "base/maths/maths.h"

/* From a first guess of 1, these reach the last bit for the least value that is not on the curve's straight foot. */
enum { FIFTH_ROOT_STEPS = 12, CUBE_ROOT_STEPS = 12 };

/* x^(12/5) is x² times the fifth root of x². */
static float decode(double value) {
    value = wbm_clamp(value, 0, 1);
    if (value <= 0.04045) return (float)(value / 12.92);
    const double base = (value + 0.055) / 1.055, squared = base * base;
    double root = 1;
    for (int i = 0; i < FIFTH_ROOT_STEPS; i++) root = (4 * root + squared / (root * root * root * root)) / 5;
    return (float)(squared * root);
}

/* x^(5/12) is the cube root of x, times the fourth root of that. */
static float encode(double value) {
    value = wbm_clamp(value, 0, 1);
    if (value <= 0.0031308) return (float)(value * 12.92);
    double root = 1;
    for (int i = 0; i < CUBE_ROOT_STEPS; i++) root = (2 * root + value / (root * root)) / 3;
    return (float)(1.055 * root * sqrt(sqrt(root)) - 0.055);
}

wbm_rgb wbm_linear_of(wbm_color color) { return (wbm_rgb){decode(color.r), decode(color.g), decode(color.b)}; }
wbm_color wbm_srgb_of(wbm_rgb color) { return (wbm_color){encode(color.r), encode(color.g), encode(color.b)}; }

wbm_pixel_mean wbm_mean_of_pixels(const uint8_t *rgba, size_t count) {
    WBM_ASSERT(count > 0 && count <= UINT32_MAX);
    uint32_t histogram[4][256] = {0};
    for (size_t i = 0; i < 4 * count; i++) histogram[i % 4][rgba[i]]++;
    double light[4] = {0};
    wbm_pixel_mean mean = {0};
    for (int level = 0; level < 256; level++) {
        const double stored = level / 255.0, linear = decode(stored);
        for (int k = 0; k < 4; k++) {
            light[k] += linear * histogram[k][level] / (double)count;
            mean.channels[k] += stored * histogram[k][level] / (double)count;
        }
    }
    mean.light = (wbm_rgb){(float)light[0], (float)light[1], (float)light[2]};
    return mean;
}
