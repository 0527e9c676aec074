/* Any expression: an error, or a field whose grid has the bits of its points. */
#include "fuzz/fuzz.h"

#include <math.h>
#include <string.h>

enum { MAX_NODES = 12, MAX_POINTS = 6, COLUMNS = 19, ROWS = 2 };

static wbm_status make_noise(wbm_registry *registry, fuzz_input *input, wbm_field **field, wbm_error *error) {
    wbm_noise_desc desc = {(wbm_noise_kind)fuzz_below(input, 5)};
    desc.wavelength = fuzz_number(input, 500);
    desc.octaves = (int)fuzz_below(input, 27) - 1;
    desc.lacunarity = fuzz_number(input, 4);
    desc.gain = fuzz_optional(input, 2);
    desc.seed = (uint64_t)fuzz_below(input, 256) << 56;
    return wbm_field_noise(registry, &desc, field, error);
}

/* A curve, an outline or a raster, from one list of numbers. */
static wbm_status make_shape(wbm_registry *registry, fuzz_input *input, wbm_field *source, wbm_field **field,
                             wbm_error *error) {
    wbm_xz places[MAX_POINTS] = {0};
    wbm_curve_point knots[MAX_POINTS] = {0};
    float values[MAX_POINTS] = {0};
    const size_t count = fuzz_below(input, MAX_POINTS + 1), kind = fuzz_below(input, 4);
    for (size_t i = 0; i < count; i++) {
        places[i] = fuzz_xz(input, 100);
        knots[i] = (wbm_curve_point){places[i].x, places[i].z};
        values[i] = fabs(places[i].x) < 1e38 ? (float)places[i].x : NAN;
    }
    if (kind == 0) return wbm_field_curve(source, knots, count, field, error);
    if (kind < 3) return wbm_field_distance(registry, &(wbm_distance_desc){places, count, kind == 2}, field, error);
    return wbm_field_samples(registry, &(wbm_samples_desc){values, count / 2, 2, places[0], places[1]}, field, error);
}

static wbm_status make_filter(fuzz_input *input, wbm_field *source, wbm_field **field, wbm_error *error) {
    const double size = fuzz_number(input, 30);
    if (fuzz_flag(input)) return wbm_field_blur(source, size, field, error);
    wbm_erosion_desc desc = {size, WBM_SOME((double)fuzz_below(input, 3))};
    desc.strength = fuzz_optional(input, 12);
    return wbm_field_erode(source, &desc, field, error);
}

static wbm_status make_operation(wbm_registry *registry, fuzz_input *input, wbm_field *const *made, size_t count,
                                 wbm_field **field, wbm_error *error) {
    const wbm_field_op op = (wbm_field_op)fuzz_below(input, WBM_FIELD_WARP + 2);
    wbm_operand operands[3] = {0};
    for (size_t i = 0; i < 3; i++) {
        const size_t pick = fuzz_below(input, count + 1);
        operands[i] =
            pick < count ? (wbm_operand){made[count - 1 - pick]} : (wbm_operand){NULL, fuzz_number(input, 50)};
    }
    return wbm_field_apply(registry, op, operands, field, error);
}

static void compare_grid_with_points(wbm_context *context, fuzz_input *input, const wbm_field *field) {
    wbm_field_lattice lattice = {fuzz_xz(input, 1000), .columns = COLUMNS, .rows = ROWS};
    lattice.cell = 1 + fuzz_number(input, 1);
    float grid[COLUMNS * ROWS];
    wbm_error error = {0};
    if (!fuzz_succeeded(wbm_field_grid(context, field, &lattice, grid, &error), &error)) return;
    for (size_t i = 0; i < COLUMNS * ROWS; i += 12) {
        const size_t column = i % COLUMNS, row = i / COLUMNS;
        const wbm_xz place = {lattice.origin.x + (double)column * lattice.cell,
                              lattice.origin.z + (double)row * lattice.cell};
        float value = 0;
        if (!fuzz_succeeded(wbm_field_at(context, field, place, &value, &error), &error)) continue;
        fuzz_require(value == grid[i] || (isnan(value) && isnan(grid[i])));
    }
}

void fuzz_run(wbm_context *context, fuzz_input *input) {
    wbm_registry *registry = wbm_context_registry(context);
    wbm_field *made[MAX_NODES];
    size_t count = 0;
    bool filtered = false;
    fuzz_require(wbm_field_apply(registry, WBM_FIELD_X, NULL, &made[count++], NULL) == WBM_OK);
    for (size_t steps = fuzz_below(input, MAX_NODES); steps > 0; steps--) {
        wbm_error error = {0};
        wbm_field *last = made[count - 1], **next = &made[count];
        /* Filters are slow, so there is one at most, near the top. */
        const size_t kind = fuzz_below(input, filtered || steps > 2 ? 255 : 256);
        filtered |= kind == 255;
        const wbm_status status = kind == 255     ? make_filter(input, last, next, &error)
                                  : kind % 4 == 0 ? make_noise(registry, input, next, &error)
                                  : kind % 4 == 1 ? make_shape(registry, input, last, next, &error)
                                                  : make_operation(registry, input, made, count, next, &error);
        count += fuzz_succeeded(status, &error);
    }
    compare_grid_with_points(context, input, made[count - 1]);
    while (count > 0) wbm_field_release(made[--count]);
}
