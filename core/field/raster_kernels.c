/* Interpolates a raster with monotone bicubic Hermite patches, and convolves one with a symmetric kernel. */
#include "field/kernels.h"
#include "field/lanes.h"

/* The Catmull-Rom tangent, limited as Fritsch and Carlson do, so that a cliff does not ring and a lake stays flat. */
WBM_INLINE vfloat tangent(vfloat before, vfloat here, vfloat after) {
    const vfloat in = here - before, out = after - here, zero = {0};
    const vfloat low = vf_min(vf_max(in, out) * 3, zero), high = vf_max(vf_min(in, out) * 3, zero);
    return vf_min(high, vf_max(low, (in + out) * 0.5f));
}

typedef struct cubic {
    vfloat c0, c1, c2, c3;
} cubic;

WBM_INLINE cubic hermite(vfloat from, vfloat from_tangent, vfloat to, vfloat to_tangent) {
    const vfloat rise = to - from, c3 = (from_tangent - rise) + (to_tangent - rise);
    return (cubic){from, from_tangent, rise - from_tangent - c3, c3};
}

WBM_INLINE vfloat cubic_value(cubic c, vfloat t) { return c.c0 + t * (c.c1 + t * (c.c2 + t * c.c3)); }

/* Between the middle two of four. */
WBM_INLINE vfloat between(const vfloat v[4], vfloat t) {
    return cubic_value(hermite(v[1], tangent(v[0], v[1], v[2]), v[2], tangent(v[1], v[2], v[3])), t);
}

WBM_INLINE void gather_row(const float *values, const int32_t *cells, vfloat row[4]) {
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        vfloat gathered = {0};
#pragma GCC unroll 16
        for (int lane = 0; lane < WBM_LANES; lane++) gathered[lane] = values[cells[lane] + i];
        row[i] = gathered;
    }
}

/* The surface down each lane's column, across one cell. Tangents are limited only at samples, which keeps it smooth. */
static cubic column_cubic(const float *values, size_t stride, const int32_t *cells, vfloat across) {
    vfloat rows[4][4], north[4], south[4];
    for (size_t j = 0; j < 4; j++) gather_row(values + j * stride, cells, rows[j]);
    for (int i = 0; i < 4; i++) {
        north[i] = tangent(rows[0][i], rows[1][i], rows[2][i]);
        south[i] = tangent(rows[1][i], rows[2][i], rows[3][i]);
    }
    return hermite(between(rows[1], across), between(north, across), between(rows[2], across), between(south, across));
}

/* Spare lanes take the cell of the first, which is known to be in the raster. */
WBM_INLINE size_t load_cells(wbm_raster_axis axis, size_t first, int32_t cells[WBM_LANES]) {
    const size_t count = axis.count - first < WBM_LANES ? axis.count - first : WBM_LANES;
    for (size_t lane = 0; lane < WBM_LANES; lane++) cells[lane] = axis.cell[first + (lane < count ? lane : 0)];
    return count;
}

WBM_INLINE void store_some(float *out, vfloat values, size_t count) {
    if (count == WBM_LANES)
        vf_store(out, values);
    else
        for (size_t lane = 0; lane < count; lane++) out[lane] = values[lane];
}

void WBM_KERNEL(wbm_interpolate_grid)(const float *values, size_t stride, wbm_raster_axis columns, wbm_raster_axis rows,
                                      float *out, size_t out_stride) {
    for (size_t i = 0; i < columns.count; i += WBM_LANES) {
        int32_t cells[WBM_LANES];
        const size_t count = load_cells(columns, i, cells);
        for (size_t j = 0; j < rows.count;) {
            const int32_t row = rows.cell[j];
            const cubic c = column_cubic(values + (size_t)row * stride, stride, cells, vf_load(columns.fraction + i));
            for (; j < rows.count && rows.cell[j] == row; j++) {
                store_some(out + j * out_stride + i, cubic_value(c, vf_all(rows.fraction[j])), count);
            }
        }
    }
}

void WBM_KERNEL(wbm_interpolate_points)(const float *values, size_t stride, wbm_raster_axis columns,
                                        wbm_raster_axis rows, float *out, size_t out_stride) {
    (void)out_stride;
    for (size_t i = 0; i < columns.count; i += WBM_LANES) {
        int32_t cells[WBM_LANES], row_cells[WBM_LANES];
        const size_t count = load_cells(columns, i, cells);
        load_cells(rows, i, row_cells);
        for (int lane = 0; lane < WBM_LANES; lane++) cells[lane] += row_cells[lane] * (int32_t)stride;
        const cubic c = column_cubic(values, stride, cells, vf_load(columns.fraction + i));
        store_some(out + i, cubic_value(c, vf_load(rows.fraction + i)), count);
    }
}

/* Weighing differences from the middle sample leaves level ground exactly as it is, however the weights round. */
WBM_INLINE vfloat weigh(const float *middle, vfloat four_middles, wbm_tap tap) {
    const vfloat ring = (vf_load(middle + tap.offset) + vf_load(middle - tap.offset)) +
                        (vf_load(middle + tap.turned) + vf_load(middle - tap.turned));
    return (ring - four_middles) * tap.weight;
}

void WBM_KERNEL(wbm_blur_fill)(const float *source, size_t stride, const wbm_tap *taps, size_t tap_count, size_t side,
                               float *out) {
    for (size_t j = 0; j < side; j++, source += stride, out += side) {
        for (size_t i = 0; i < side; i += WBM_LANES) {
            const size_t at = wbm_last_vector_back(i, side);
            const vfloat middle = vf_load(source + at);
            vfloat sum = {0};
            for (size_t k = 0; k < tap_count; k++) sum += weigh(source + at, middle * 4, taps[k]);
            vf_store(out + at, middle + sum);
        }
    }
}
