/* Draws a U-turn: along its lane, round a half circle beyond the stop line, and back.
 *
 * Two lanes seldom lie far enough apart for a car to turn between them, so the circle swells into the junction, and a
 * Bezier curve leads to it from either lane. Circles are tried from the widest down, at a few places each, and the
 * first that stays on the carriageway wins. */
#include "lanes/lane_lines.h"

/* Metres. */
#define WIDEST_SWELL 5.0 /* The radius that a circle may swell to. */
#define LEAST_RADIUS 1.5
#define LEAD_IN 3.0 /* Behind the stop line, where the lanes are left. */
#define DEPTH_STEP 1.5
#define SIDE_CLEARANCE 0.9
#define CHECK_STEP 0.5
enum { RADII = 5, DEPTHS = 4, SHIFTS = 3, WAYPOINTS = 7 };

typedef struct loop {
    wbm_route_sample points[WAYPOINTS];
} loop;

/* `depth` counts from the stop line into the junction, and `heading` is -1 for back, 0 for across and 1 for in. */
static wbm_route_sample waypoint(const wbm_lane *turn, double depth, double offset, int heading, double across) {
    const wbm_movement_part *part = turn->movement.parts;
    const wbm_alignment *alignment = part->member->road->alignment;
    const double s = part->to + depth * part->way;
    const double on_road = alignment->spec->desc.closed ? s : wbm_clamp(s, 0, alignment->path.length);
    const wbm_road_sample sample = wbm_alignment_sample(alignment, wbm_alignment_wrap(alignment, on_road),
                                                        wbm_flared_offset(part->member, s, offset));
    return (wbm_route_sample){.position = wbm_along(sample.position, sample.forward, s - on_road),
                              .forward = heading ? wbm_scale(sample.forward, heading * part->way)
                                                 : wbm_scale(sample.right, across),
                              .up = sample.up};
}

static loop loop_of(const wbm_lane *turn, double radius, double depth, double shift) {
    const double from = turn->ends[0].offset, to = turn->ends[1].offset, centre = (from + to) / 2 + shift;
    const double far_side = (turn->set->traffic.drive_on == WBM_SIDE_RIGHT ? -1 : 1) * turn->ends->way;
    const double across = from == to ? far_side : copysign(1, to - from);
    const double mouth = -fabs(turn->movement.parts->to - turn->movement.parts->from),
                 lead = wbm_max(-LEAD_IN, mouth / 2);
    return (loop){{waypoint(turn, mouth, from, 1, across), waypoint(turn, lead, from, 1, across),
                   waypoint(turn, depth, centre - across * radius, 1, across),
                   waypoint(turn, depth + radius, centre, 0, across),
                   waypoint(turn, depth, centre + across * radius, -1, across), waypoint(turn, lead, to, -1, across),
                   waypoint(turn, mouth, to, -1, across)}};
}

static int count_faults(const wbm_ground_reader *ground, const loop *way) {
    int faults = 0;
    for (int i = 1; i + 2 < WAYPOINTS; i++) {
        const wbm_bezier bend = wbm_bezier_between(&way->points[i], &way->points[i + 1]);
        for (int k = 1; k * CHECK_STEP < bend.length; k++) {
            const wbm_route_sample here = wbm_curve_pose(wbm_bezier_point, &bend, k * CHECK_STEP, WBM_NUDGE);
            const wbm_xz place = wbm_xz_of(here.position), right = wbm_xz_right(wbm_xz_unit(wbm_xz_of(here.forward)));
            for (int side = -1; side <= 1; side++)
                faults +=
                    (side ? 1 : 100) * !wbm_is_on_own_ground(ground, wbm_xz_along(place, right, side * SIDE_CLEARANCE));
        }
    }
    return faults;
}

void wbm_draw_u_turn(wbm_route_line *line, const wbm_ground_reader *ground, const wbm_lane *turn) {
    const double half = fabs(turn->ends[1].offset - turn->ends[0].offset) / 2, least = wbm_max(half, LEAST_RADIUS);
    loop best = {0};
    int fewest = -1;
    for (int i = 0; i < RADII * DEPTHS * SHIFTS && fewest != 0; i++) {
        const int size = i / (DEPTHS * SHIFTS), depth = i / SHIFTS % DEPTHS, shift = (i + 1) % SHIFTS - 1;
        const double radius = wbm_lerp(wbm_max(least, WIDEST_SWELL), least, size / (RADII - 1.0));
        /* The further it swells, the more room it needs to get there. */
        const loop tried = loop_of(turn, radius, radius - half + DEPTH_STEP * (depth + 1), shift * (radius - half));
        const int faults = count_faults(ground, &tried);
        if (fewest < 0 || faults < fewest) best = tried, fewest = faults;
    }
    for (int i = 0; i + 1 < WAYPOINTS; i++) {
        const wbm_bezier bend = wbm_bezier_between(&best.points[i], &best.points[i + 1]);
        wbm_line_trace(line, wbm_bezier_point, &bend, 0, bend.length, WBM_GROUND_STEP);
    }
}
