/* The signed distance to a polyline, in doubles.
 *
 * Segments come in groups of about the square root of their number, each with a bounding box. A group is skipped if
 * its box lies further than the nearest segment so far, which cannot change the result. The sign comes from the
 * even-odd rule. */
#include "field/kernels.h"
#include "field/lanes.h"

#include <math.h>

typedef struct search {
    vdouble x, z;
    vdouble nearest; /* Squared. */
} search;

static size_t group_end(const wbm_field_polyline *outline, size_t group) {
    const size_t end = (group + 1) * outline->group_size;
    return end < outline->segment_count ? end : outline->segment_count;
}

/* Says whether the group had anything nearer. */
WBM_INLINE bool search_group(const wbm_field_polyline *outline, size_t group, search *s) {
    const wbm_area area = outline->groups[group];
    const vdouble gap_x = vd_clamp(s->x, area.x0, area.x1) - s->x, gap_z = vd_clamp(s->z, area.z0, area.z1) - s->z;
    if (!vi_any((vint)(gap_x * gap_x + gap_z * gap_z < s->nearest))) return false;

    const vdouble before = s->nearest;
    for (size_t i = group * outline->group_size, end = group_end(outline, group); i < end; i++) {
        const wbm_field_segment *segment = &outline->segments[i];
        const double step_x = segment->to.x - segment->from.x, step_z = segment->to.z - segment->from.z;
        const vdouble x = s->x - segment->from.x, z = s->z - segment->from.z;
        const vdouble t = vd_clamp((x * step_x + z * step_z) * segment->inverse_square, 0, 1);
        const vdouble off_x = x - t * step_x, off_z = z - t * step_z;
        s->nearest = vd_min(off_x * off_x + off_z * off_z, s->nearest);
    }
    return vi_any((vint)(s->nearest < before));
}

/* Where a ray to the east crosses the outline an odd number of times. */
WBM_INLINE vlong is_inside(const wbm_field_polyline *outline, vdouble x, vdouble z) {
    vlong inside = {0};
    for (size_t group = 0; group < outline->group_count; group++) {
        const wbm_area area = outline->groups[group];
        if (!vi_any((vint)(z >= area.z0) & (vint)(z <= area.z1) & (vint)(x <= area.x1))) continue;
        for (size_t i = group * outline->group_size, end = group_end(outline, group); i < end; i++) {
            const wbm_xz from = outline->segments[i].from, to = outline->segments[i].to;
            const vdouble side = (to.x - from.x) * (z - from.z) - (to.z - from.z) * (x - from.x);
            const vlong straddles = (vlong)(z < from.z) ^ (vlong)(z < to.z);
            inside ^= straddles & (to.z > from.z ? (vlong)(side > 0) : (vlong)(side < 0));
        }
    }
    return inside;
}

void WBM_KERNEL(wbm_distance_fill)(const wbm_field_polyline *outline, const wbm_field_places *places, double *out) {
    /* Neighbours are mostly nearest to the same group, so starting with the last one's rules out most others. */
    size_t likeliest = 0;
    for (size_t i = 0; i < places->stride * places->rows; i += WBM_WIDE_LANES) {
        search s = {vd_load(places->x + i), vd_load(places->z + i), vd_all(INFINITY)};
        const size_t first = likeliest;
        search_group(outline, first, &s);
        for (size_t group = 0; group < outline->group_count; group++) {
            if (group != first && search_group(outline, group, &s)) likeliest = group;
        }
        const vdouble distance = vd_sqrt(s.nearest);
        vd_store(out + i, outline->closed ? vd_select(is_inside(outline, s.x, s.z), 0 - distance, distance) : distance);
    }
}
