/* What the stages of laying a river share. */
#include "world/rivers/stages.h"

#include "base/error.h"

wbm_status wbm_sample_river_land(const wbm_land_plan *plan, const wbm_xz *places, size_t count, float *ground,
                                 double *water, wbm_error *error) {
    static const wbm_landform first_channel = {.stage = WBM_STAGE_CHANNELS};
    if (plan->terrain) {
        WBM_TRY(wbm_terrain_heights(plan->terrain, places, count, ground, error));
        WBM_TRY(wbm_apply_landforms(plan->terrain, &plan->landforms, &first_channel, places, count, ground, error));
    } else {
        memset(ground, 0, count * sizeof *ground);
    }
    return wbm_still_water_levels(&plan->waters, places, count, water, error);
}

static double lattice_value(double i, double j) {
    return 2 * wbm_hash_to_unit(wbm_hash_double(wbm_hash_double(0, i), j)) - 1;
}

double wbm_river_noise(wbm_xz place, double wavelength) {
    const double x = place.x / wavelength, z = place.z / wavelength, i = floor(x), j = floor(z), u = wbm_ease(x - i);
    return wbm_lerp(wbm_lerp(lattice_value(i, j), lattice_value(i + 1, j), u),
                    wbm_lerp(lattice_value(i, j + 1), lattice_value(i + 1, j + 1), u), wbm_ease(z - j));
}

wbm_xz wbm_river_tangent(const wbm_river_point *points, size_t count, size_t index) {
    wbm_xz sum = {0};
    if (index > 0) sum = wbm_xz_unit(wbm_xz_sub(points[index].place, points[index - 1].place));
    if (index + 1 < count) sum = wbm_xz_add(sum, wbm_xz_unit(wbm_xz_sub(points[index + 1].place, points[index].place)));
    return wbm_xz_unit(sum);
}

void wbm_smooth_values(double *values, size_t count, int passes) {
    for (int pass = 0; pass < passes; pass++) {
        double before = values[0];
        for (size_t i = 1; i + 1 < count; i++) {
            const double own = values[i];
            values[i] = ((before + values[i + 1]) / 2 + own) / 2;
            before = own;
        }
    }
}
