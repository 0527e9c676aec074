/* The ways into and out of a batch. Each checks what it copies, so that nothing is read from memory twice. */
#include "field/kernels.h"
#include "field/lanes.h"

/* Magnitudes are in the order of their bits, with NaN last. So taking a value's from a limit's borrows where the value
 * is not within the limit, and an OR of such differences keeps the sign. */
WBM_INLINE vint vf_room(vfloat v, float limit) { return (vint)vf_all(limit) - (vint)vf_abs(v); }
WBM_INLINE vlong vd_room(vdouble v, double limit) { return (vlong)vd_all(limit) - (vlong)vd_abs(v); }

bool WBM_KERNEL(wbm_gather)(const wbm_xz *positions, size_t count, double reach, double *x, double *z) {
    vlong room = {0};
    for (size_t i = 0; i < count; i += WBM_WIDE_LANES) {
        vdouble pairs[2];
        memcpy(&pairs[0], positions + i, sizeof *pairs);
        memcpy(&pairs[1], positions + i + WBM_WIDE_LANES / 2, sizeof *pairs);
        room |= vd_room(pairs[0], reach) | vd_room(pairs[1], reach);
        vd_store(x + i, (vdouble)WBM_SHUFFLE(vlong, pairs[0], pairs[1], WBM_EVERY_OTHER_WIDE_LANE(0)));
        vd_store(z + i, (vdouble)WBM_SHUFFLE(vlong, pairs[0], pairs[1], WBM_EVERY_OTHER_WIDE_LANE(1)));
    }
    return !vi_any((vint)(room & INT64_MIN));
}

bool WBM_KERNEL(wbm_deliver)(const float *plane, const wbm_field_places *places, float limit, float *out,
                             size_t stride) {
    const size_t columns = places->columns, rows = places->rows, plane_stride = places->stride;
    vint room = {0};
    for (size_t j = 0; j < rows; j++, plane += plane_stride, out += stride) {
        if (columns < WBM_LANES) {
            room |= vf_room(vf_load(plane), limit);
            for (size_t i = 0; i < columns; i++) out[i] = plane[i];
            continue;
        }
        for (size_t i = 0; i < columns; i += WBM_LANES) {
            const size_t at = wbm_last_vector_back(i, columns);
            const vfloat values = vf_load(plane + at);
            room |= vf_room(values, limit);
            vf_store(out + at, values);
        }
    }
    return !vi_any(room & INT32_MIN);
}
