/* A polygon is clipped, seen from above, against each triangle under it (Sutherland-Hodgman), and each fragment takes
 * its heights from that triangle's own plane. So the result has every crease that the ground has, and once it is lifted
 * it never dips into a crown or a kerb. Corners go to the vertex grid before their heights are worked out, so rounding
 * moves them along the plane and never off it. */
#include "geometry/drape.h"

#include "base/assert.h"

bool wbm_drape_on(const wbm_ground_triangle *ground, const wbm_convex *polygon, wbm_fragment *fragment) {
    WBM_ASSERT(polygon->count <= WBM_MAX_DRAPED && ground->normal.y > 0);
    wbm_convex halves[2];
    const wbm_convex *clipped = wbm_convex_clipped(polygon, ground->corners, 3, halves);
    if (clipped->count < 3) return false;
    fragment->count = clipped->count;
    for (size_t i = 0; i < clipped->count; i++) {
        const wbm_xz place = wbm_xz_snapped(clipped->corners[i]), away = wbm_xz_sub(place, ground->corners[0]);
        const double rise = -wbm_xz_dot(wbm_xz_of(ground->normal), away) / ground->normal.y;
        fragment->corners[i] = wbm_xz_at(place, ground->height + rise);
    }
    return true;
}
