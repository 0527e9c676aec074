/* Straights: where two points head along the line between them, the road keeps to that line.
 *
 * Their headings alone would not do it, since a spline shares the curvature of the next bend with both spans at a
 * point. So the curvature is pinned to 0 at both, and at any points in line between them. The bends on either side
 * then ease into the straight within their own spans, and the curvature stays continuous. */
#include "road/alignment/horizontal.h"

/* Radians. A heading that is rounded to a tenth of a degree still lies along its leg. */
#define ALONG_THE_LEG (0.0501 * WBM_PI / 180)
/* Radians. The two headings must be one, or close points on a wide arc would pass for straights. */
#define SAME_HEADING 1e-6
/* Metres by which a road may leave a straight, to run out the curvature of the road that it continues. */
#define RUN_OUT_ERROR 0.005
/* A curve that starts with curvature k and is back on its tangent after d strays by about this times k d^2: it is the
 * greatest value of t^2 (1 - t)^3 / 2, the quintic Hermite basis function for that. */
#define STRAY_FACTOR 0.0173

static wbm_waypoint *point_at(const wbm_horizontal_alignment *plan, size_t i) { return &plan->points[i % plan->count]; }

/* How many legs the straight has that starts at a point; 0 if none does. */
static size_t count_straight_legs(const wbm_horizontal_alignment *plan, size_t first) {
    const wbm_optional heading = plan->points[first].heading;
    const size_t last = plan->closed ? first + plan->count - 1 : plan->count - 1;
    for (size_t i = first + 1; heading.set && i <= last; i++) {
        const wbm_waypoint *point = point_at(plan, i);
        const double leg = wbm_heading_of(wbm_xz_sub(point->place, point_at(plan, i - 1)->place));
        if (fabs(wbm_wrapped(leg - heading.value)) > ALONG_THE_LEG) break;
        if (point->heading.set)
            return fabs(wbm_wrapped(point->heading.value - heading.value)) <= SAME_HEADING ? i - first : 0;
    }
    return 0;
}

void wbm_pin_straights(wbm_horizontal_alignment *plan) {
    for (size_t first = 0; first < plan->count; first++) {
        const size_t legs = count_straight_legs(plan, first);
        for (size_t i = 0; legs && i <= legs; i++) {
            wbm_waypoint *point = point_at(plan, first + i);
            if (!point->curvature.set) point->curvature = (wbm_optional){true, 0};
            point->starts_straight |= i < legs;
        }
    }
}

void wbm_lay_straight(wbm_horizontal_alignment *plan, wbm_pose from, wbm_pose to, const wbm_waypoint *near) {
    const double length = wbm_xz_distance(from.place, to.place), stray = STRAY_FACTOR * fabs(from.curvature);
    if (stray * length * length > RUN_OUT_ERROR) {
        const wbm_xz along = wbm_xz_unit(wbm_xz_sub(to.place, from.place));
        const double run_out = wbm_min(sqrt(RUN_OUT_ERROR / stray), length / 2);
        const wbm_pose on_line = {wbm_xz_along(from.place, along, run_out), wbm_heading_of(along), 0};
        wbm_lay_join(plan, from, on_line, near);
        from = on_line;
    }
    wbm_lay_join(plan, from, to, near);
}
