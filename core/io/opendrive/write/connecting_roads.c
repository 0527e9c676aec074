/* Makes a turn's connecting road: one lane, with the reference line down its middle.
 *
 * The turn's line is sampled evenly, and its ends are eased onto the lanes as the file has those. The samples are then
 * thinned as Douglas and Peucker do, with a clothoid in place of each chord. A clothoid meets the place and the heading
 * at both its ends (G1 Hermite interpolation), so the line has no gap and no kink. */
#include "io/opendrive/write/exporter.h"
#include "io/opendrive/write/fit.h"

/* Metres. */
#define SAMPLE_STEP 0.5
#define EASING_LENGTH 6.0 /* Over which an end is moved onto its lane. */
#define PLAN_TOLERANCE 0.015
#define FOOTWAY_TOLERANCE 0.4 /* It keeps a pavement on its own ground, and spares it sharp bends. */
#define HEIGHT_TOLERANCE 0.01
#define SHORTEST_TURN 0.001
/* Radians. */
#define ROLL_TOLERANCE 0.01
/* A footway has corners where its parts meet. So many rounds of smoothing take them off over about a metre. */
enum { FOOTWAY_SMOOTHING = 6 };
enum { STUB_ROUNDS = 4 };

typedef struct point {
    wbm_vec3 position;
    double heading, grade, roll;
    double along; /* From the first, and once the plan is laid, the road's `s`. */
} point;

/* The middle of a lane at a mouth, as a driver on the turn meets it. */
typedef struct mouth {
    point middle;
    double width;
} mouth;

static bool is_footway(const wbm_odr_turn *turn) { return turn->part_count > 1; }

static mouth mouth_of(const wbm_odr_turn *turn, int end) {
    const wbm_odr_arm *arm = turn->arms[end];
    const wbm_odr_road *road = arm->span->road;
    const wbm_odr_section *section = wbm_odr_arm_section(arm);
    const wbm_odr_lane *lane = &section->lanes[turn->lanes[end]];
    const double *heights = lane->heights.items[arm->end ? lane->heights.count - 1 : 0].edges;
    const wbm_range extent = wbm_odr_lane_extent(section, turn->lanes[end], arm->end);
    const wbm_odr_frame frame = wbm_odr_frame_at(road, arm->end ? road->length : 0);
    const bool is_turned = arm->end == end;
    const double width = wbm_range_length(extent),
                 roll = frame.roll + wbm_atan2(heights[0] - heights[1], wbm_max(width, SAMPLE_STEP));
    mouth made = {{wbm_along(frame.centre, frame.left, wbm_range_middle(extent)),
                   frame.heading + (is_turned ? WBM_PI : 0), .roll = is_turned ? -roll : roll},
                  width};
    made.middle.position.y += (heights[0] + heights[1]) / 2;
    if (turn->type != WBM_ODR_DRIVING || width >= WBM_ODR_USABLE_WIDTH) return made;
    /* A lane that has not opened yet lies to one side of its line. The turn keeps to its own, and takes that lane in.
     */
    const wbm_lane *own = turn->parts[0]->lane;
    const double aside = -own->ends[end].offset - wbm_range_middle(extent);
    made.middle.position = wbm_along(made.middle.position, wbm_xz_at(wbm_xz_of(frame.left), 0), aside);
    made.width = wbm_max(width + 2 * fabs(aside), own->width);
    return made;
}

static point point_at(const wbm_odr_turn *turn, double along) {
    size_t part = 0;
    for (; part + 1 < turn->part_count && along > wbm_route_length(turn->parts[part]->line); part++)
        along -= wbm_route_length(turn->parts[part]->line);
    const wbm_route_sample sample = wbm_route_at(turn->parts[part]->line, along, 0);
    const wbm_vec3 right = wbm_route_sample_right(&sample);
    const double run = wbm_max(wbm_xz_length(wbm_xz_of(sample.forward)), WBM_LEAST_DIVISOR);
    return (point){sample.position, 0, sample.forward.y / run, wbm_atan2(-right.y, wbm_xz_length(wbm_xz_of(right)))};
}

static void ease_onto(point *points, size_t last, int end, const point *goal) {
    const point own = points[end ? last : 0];
    const wbm_vec3 step = wbm_sub(goal->position, own.position);
    const double reach = wbm_min(EASING_LENGTH, points[last].along);
    for (size_t i = 0; i <= last; i++) {
        const double weight = 1 - wbm_ease(fabs(points[i].along - own.along) / reach);
        points[i].position = wbm_along(points[i].position, step, weight);
        points[i].roll += (goal->roll - own.roll) * weight;
    }
    points[end ? last : 0].heading = goal->heading;
}

/* Where a footway passes its landing and doubles back, a connecting road takes the short way. Gives the new last. */
static size_t cut_cusps(point *points, size_t last) {
    size_t kept = 1;
    for (size_t i = 1; i <= last; i++) {
        for (; kept > 1; kept--) {
            const wbm_vec3 corner = points[kept - 1].position;
            if (wbm_dot(wbm_sub(corner, points[kept - 2].position), wbm_sub(points[i].position, corner)) > 0) break;
        }
        points[kept] = points[i];
        points[kept].along = points[kept - 1].along + wbm_distance(points[kept - 1].position, points[i].position);
        kept++;
    }
    return kept - 1;
}

/* The same line with no cusps, in even steps. */
static point *resample_footway(wbm_arena *arena, point *rough, size_t *last) {
    const size_t rough_last = cut_cusps(rough, *last);
    const double length = wbm_max(rough[rough_last].along, SHORTEST_TURN);
    *last = (size_t)ceil(length / SAMPLE_STEP);
    point *points = WBM_ARENA_NEW(arena, point, *last + 1);
    for (size_t i = 0, k = 0; i <= *last; i++) {
        const double along = length * (double)i / (double)*last;
        while (k + 1 < rough_last && rough[k + 1].along < along) k++;
        const double share = (along - rough[k].along) / wbm_max(rough[k + 1].along - rough[k].along, WBM_LEAST_DIVISOR);
        points[i] = rough[k + (share > 0.5)];
        points[i].position = wbm_between(rough[k].position, rough[k + 1].position, wbm_min(share, 1));
        points[i].along = along;
    }
    return points;
}

/* Takes off a line's corners by Laplacian smoothing. Its first and last step are set to run as its arms do. */
static void smooth_footway(point *points, size_t last) {
    for (int end = 0; end < 2 && last > 3; end++) {
        const point *own = &points[end ? last : 0];
        point *next = &points[end ? last - 1 : 1];
        const wbm_xz place =
            wbm_xz_along(wbm_xz_of(own->position), wbm_direction_of(own->heading), next->along - own->along);
        next->position = wbm_xz_at(place, next->position.y);
    }
    for (int round = 0; round < FOOTWAY_SMOOTHING; round++) {
        for (size_t i = 2; i + 1 < last; i++)
            points[i].position =
                wbm_between(points[i].position, wbm_between(points[i - 1].position, points[i + 1].position, 0.5), 0.5);
    }
}

/* How much of a turn lies on an arm that has taken its stub. */
static double length_on_arm(const wbm_odr_turn *turn, int end, const point *goal, double length) {
    const wbm_odr_arm *arm = turn->arms[end];
    if (wbm_range_end(arm->span->range, arm->end) == wbm_range_end(arm->span->mouths, arm->end)) return 0;
    const wbm_xz inward = wbm_xz_scale(wbm_direction_of(goal->heading), end ? -1 : 1);
    double along = 0;
    for (int round = 0; round < STUB_ROUNDS; round++) {
        const wbm_vec3 ahead = wbm_sub(goal->position, point_at(turn, end ? length - along : along).position);
        along = wbm_clamp(along + wbm_xz_dot(wbm_xz_of(ahead), inward), 0, length / 2);
    }
    return along;
}

/* The range of the turn's own `s` that lies between its arms. */
static wbm_range range_of(const wbm_odr_turn *turn, const mouth mouths[2]) {
    double length = 0;
    for (size_t i = 0; i < turn->part_count; i++) length += wbm_route_length(turn->parts[i]->line);
    const double from = length_on_arm(turn, 0, &mouths[0].middle, length),
                 to = length - length_on_arm(turn, 1, &mouths[1].middle, length);
    return (wbm_range){from, wbm_max(to, from + SHORTEST_TURN)};
}

static point *sample_turn(wbm_arena *arena, const wbm_odr_turn *turn, const mouth mouths[2], wbm_range range,
                          size_t *last) {
    const double length = wbm_range_length(range);
    *last = (size_t)ceil(length / SAMPLE_STEP);
    point *points = WBM_ARENA_NEW(arena, point, *last + 1);
    for (size_t i = 0; i <= *last; i++) {
        const double along = length * (double)i / (double)*last;
        points[i] = point_at(turn, range.from + along);
        points[i].along = along;
    }
    if (is_footway(turn)) points = resample_footway(arena, points, last);
    for (int end = 0; end < 2; end++) ease_onto(points, *last, end, &mouths[end].middle);
    if (is_footway(turn)) smooth_footway(points, *last);
    for (size_t i = 1; i < *last; i++)
        points[i].heading = wbm_heading_of(wbm_xz_of(wbm_sub(points[i + 1].position, points[i - 1].position)));
    return points;
}

static wbm_pose pose_of(const point *own) { return (wbm_pose){wbm_xz_of(own->position), own->heading}; }

/* Of the points between two, the one furthest off a curve, or NULL if all are near enough. */
static point *worst_point(const wbm_clothoid *curve, point *first, point *last, double tolerance) {
    point *worst = NULL;
    double most = tolerance;
    for (point *own = first + 1; own < last; own++) {
        const wbm_pose near = wbm_clothoid_at(curve, curve->length * (double)(own - first) / (double)(last - first));
        const wbm_xz away = wbm_xz_sub(wbm_xz_of(own->position), near.place), forward = wbm_direction_of(near.heading);
        const double ahead = wbm_xz_dot(forward, away);
        const double error = fabs(wbm_xz_cross(forward, away) - near.curvature * ahead * ahead / 2) +
                             wbm_max(fabs(ahead) - SAMPLE_STEP, 0);
        own->along =
            wbm_clamp(curve->length * (double)(own - first) / (double)(last - first) + ahead, 0, curve->length);
        if (error > most) worst = own, most = error;
    }
    return worst;
}

static void fit_plan(wbm_arena *arena, wbm_odr_road *road, point *first, point *last, double tolerance) {
    const bool has_chord = wbm_xz_distance(pose_of(first).place, pose_of(last).place) > SHORTEST_TURN / 2;
    wbm_clothoid curve = has_chord ? wbm_clothoid_fit(pose_of(first), pose_of(last))
                                   : (wbm_clothoid){pose_of(first), 0, SHORTEST_TURN / 2};
    point *worst = worst_point(&curve, first, last, tolerance);
    if (worst) {
        /* A cut near an end would leave a short, sharp piece. */
        const ptrdiff_t margin = (last - first) / 4;
        worst = worst < first + margin ? first + margin : worst > last - margin ? last - margin : worst;
        fit_plan(arena, road, first, worst, tolerance);
        fit_plan(arena, road, worst, last, tolerance);
        return;
    }
    curve.start.heading = wbm_wrapped(curve.start.heading);
    WBM_APPEND(arena, &road->plan, (wbm_odr_geometry){road->length, curve});
    for (point *own = first + 1; own < last; own++) own->along = wbm_max(own->along + road->length, own[-1].along);
    last->along = road->length += curve.length;
}

static void fit_profile(wbm_odr_exporter *exporter, wbm_odr_road *road, const point *points, size_t last) {
    wbm_knot *knots = WBM_ARENA_NEW(exporter->scratch, wbm_knot, last + 1);
    for (size_t i = 0; i <= last; i++) knots[i] = (wbm_knot){points[i].along, points[i].position.y, points[i].grade};
    road->elevation = wbm_odr_fit_knots(exporter->arena, knots, last + 1, HEIGHT_TOLERANCE);
    for (size_t i = 0; i <= last; i++) knots[i] = (wbm_knot){points[i].along, points[i].roll};
    road->superelevation = wbm_odr_fit_knots(exporter->arena, knots, last + 1, ROLL_TOLERANCE);
}

/* Its width eases from that of the lane before it to that of the lane after it. */
static wbm_odr_section section_of(wbm_arena *arena, const wbm_odr_turn *turn, const mouth mouths[2]) {
    const wbm_odr_road *road = turn->road;
    const wbm_odr_lane *from = &wbm_odr_arm_section(turn->arms[0])->lanes[turn->lanes[0]];
    wbm_odr_section section = {.length = road->length,
                               .lanes = WBM_ARENA_NEW(arena, wbm_odr_lane, 1),
                               .count = 1,
                               .centre = road->rule == WBM_SIDE_LEFT};
    *section.lanes = (wbm_odr_lane){turn->type, WBM_ODR_FORWARD,
                                    turn->type == WBM_ODR_SIDEWALK ? 0 : wbm_odr_ruled(turn)->lane->speed_limit};
    const double half = section.centre ? -0.5 : 0.5;
    const wbm_knot widths[2] = {{0, mouths[0].width}, {road->length, mouths[1].width}},
                   offsets[2] = {{0, half * mouths[0].width}, {road->length, half * mouths[1].width}};
    section.lanes->widths = wbm_odr_fit_knots(arena, widths, 2, 0);
    section.offset = wbm_odr_fit_knots(arena, offsets, 2, 0);
    if (from->materials.count) {
        const wbm_odr_material *material = &from->materials.items[turn->arms[0]->end ? from->materials.count - 1 : 0];
        WBM_APPEND(arena, &section.lanes->materials, (wbm_odr_material){0, material->data});
    }
    return section;
}

void wbm_odr_lay_connecting_road(wbm_odr_exporter *exporter, wbm_odr_turn *turn) {
    wbm_odr_road *road = turn->road = WBM_ARENA_NEW(exporter->arena, wbm_odr_road, 1);
    *road = (wbm_odr_road){wbm_odr_next_id(exporter), turn->junction->id, "", .rule = exporter->world.drive_on};
    WBM_APPEND(exporter->arena, &exporter->document.roads, road);
    const mouth mouths[2] = {mouth_of(turn, 0), mouth_of(turn, 1)};
    size_t last = 0;
    const wbm_range range = range_of(turn, mouths);
    point *points = sample_turn(exporter->scratch, turn, mouths, range, &last);
    const double stop = wbm_clamp((turn->parts[0]->stop_s - range.from) / wbm_range_length(range), 0, 1) * (double)last;
    fit_plan(exporter->arena, road, points, points + last, is_footway(turn) ? FOOTWAY_TOLERANCE : PLAN_TOLERANCE);
    fit_profile(exporter, road, points, last);
    WBM_APPEND(exporter->arena, &road->sections, section_of(exporter->arena, turn, mouths));
    const size_t before = (size_t)wbm_min(stop, (double)last - 1);
    turn->stop = wbm_lerp(points[before].along, points[before + 1].along, stop - (double)before);
}
