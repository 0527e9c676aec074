/* The ways to ask a field for values. */
#include "field/run.h"

wbm_status wbm_field_sample_grid(const wbm_field *field, const wbm_sampling *sampling, const wbm_field_lattice *lattice,
                                 float *values, size_t stride, wbm_error *error) {
    return wbm_field_run(field, sampling, &(wbm_field_request){.lattice = lattice, .values = values, .stride = stride},
                         error);
}

wbm_status wbm_field_sample_points(const wbm_field *field, const wbm_sampling *sampling, const wbm_xz *positions,
                                   size_t count, float *values, wbm_error *error) {
    const wbm_field_request request = {.positions = positions, .count = count, .values = values};
    return wbm_field_run(field, sampling, &request, error);
}

wbm_status wbm_field_at(wbm_context *context, const wbm_field *field, wbm_xz position, float *value, wbm_error *error) {
    WBM_TRY(wbm_field_check_positional(field, "at", error));
    WBM_TRY(wbm_check_reach(position, "", error));
    return wbm_field_sample_points(field, &(wbm_sampling){context}, &position, 1, value, error);
}

wbm_status wbm_field_at_each(wbm_context *context, const wbm_field *field, const wbm_xz *positions, size_t count,
                             float *values, wbm_error *error) {
    WBM_TRY(wbm_field_check_positional(field, "at", error));
    WBM_TRY(wbm_check_list(positions, count, WBM_MAX_FIELD_SAMPLES, "positions", error));
    const wbm_field_request request = {.positions = positions, .count = count, .values = values, .is_strict = true};
    return wbm_field_run(field, &(wbm_sampling){context}, &request, error);
}

wbm_status wbm_field_grid(wbm_context *context, const wbm_field *field, const wbm_field_lattice *lattice, float *values,
                          wbm_error *error) {
    const double cell = lattice->cell, columns = (double)lattice->columns, rows = (double)lattice->rows;
    WBM_TRY(wbm_field_check_positional(field, "grid", error));
    WBM_TRY(wbm_check_positive(cell, WBM_MAX_COORDINATE, "cell", error));
    WBM_TRY(wbm_check_magnitude(columns * rows, WBM_MAX_FIELD_SAMPLES, "samples", error));
    WBM_TRY(wbm_check_magnitude((double)lattice->first_column, 0x1p53, "first_column", error));
    WBM_TRY(wbm_check_magnitude((double)lattice->first_row, 0x1p53, "first_row", error));
    const wbm_xz first = {lattice->origin.x + (double)lattice->first_column * cell,
                          lattice->origin.z + (double)lattice->first_row * cell};
    WBM_TRY(wbm_check_reach(first, "origin", error));
    WBM_TRY(wbm_check_reach((wbm_xz){first.x + (columns - 1) * cell, first.z + (rows - 1) * cell}, "samples", error));
    return wbm_field_sample_grid(field, &(wbm_sampling){context}, lattice, values, lattice->columns, error);
}
