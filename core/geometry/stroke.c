/* Offsets a line segment by segment, as vector graphics do. A corner is mitred where that stays near it. Otherwise its
 * outside is bevelled, and its inside is led through the corner itself, which winds the same way as the rest. So the
 * edge may cross itself, but the union of what it encloses is the stroke. */
#include "geometry/stroke.h"

#include "base/assert.h"

/* The cosine of the sharpest turn that is mitred. At 120 degrees the mitre lies a whole width from the corner. */
#define SHARPEST_MITRE (-0.5 - 1e-9)

static void add_corner(wbm_arena *arena, const wbm_xz around[3], double half_width, wbm_polyline *edge) {
    const wbm_xz at = around[1], before = wbm_xz_sub(at, around[0]), after = wbm_xz_sub(around[2], at);
    const wbm_xz in = wbm_xz_right(wbm_xz_unit(before)), out = wbm_xz_right(wbm_xz_unit(after));
    const double cosine = wbm_xz_dot(in, out), sine = wbm_xz_cross(in, out);
    const bool is_inside = sine > 0;
    /* On the inside, a mitre shortens both segments by the half width times the tangent of half the turn. */
    const double room = wbm_min(wbm_xz_length(before), wbm_xz_length(after)) / 2;
    if (cosine >= SHARPEST_MITRE && (!is_inside || half_width * sine <= room * (1 + cosine))) {
        WBM_APPEND(arena, edge, wbm_xz_along(at, wbm_xz_add(in, out), half_width / (1 + cosine)));
        return;
    }
    WBM_APPEND(arena, edge, wbm_xz_along(at, in, half_width));
    if (is_inside) WBM_APPEND(arena, edge, at);
    WBM_APPEND(arena, edge, wbm_xz_along(at, out, half_width));
}

void wbm_stroke_edge(wbm_arena *arena, const wbm_xz *points, size_t count, double half_width, bool closed,
                     wbm_polyline *edge) {
    WBM_ASSERT(count >= 2 && half_width > 0);
    for (size_t i = 0; i < count; i++) {
        const wbm_xz around[3] = {points[(i + count - 1) % count], points[i], points[(i + 1) % count]};
        if (closed || (i > 0 && i + 1 < count)) {
            add_corner(arena, around, half_width, edge);
        } else {
            const wbm_xz step = i ? wbm_xz_sub(around[1], around[0]) : wbm_xz_sub(around[2], around[1]);
            WBM_APPEND(arena, edge, wbm_xz_along(points[i], wbm_xz_right(wbm_xz_unit(step)), half_width));
        }
    }
}
