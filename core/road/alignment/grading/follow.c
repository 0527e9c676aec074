/* Lays a road's heights along its grade line.
 *
 * The road's points are matched to places on the line: its corners by being the same, and others by lying on it.
 * Between two that match, each station becomes a point that pins its height and grade. A point that has been moved
 * aside or given a height of its own matches nothing, and on both sides of it the road finds its heights as any other
 * does. So it does between its junctions, if its max_grade has been lowered. */
#include "base/hash.h"
#include "geometry/convex.h"
#include "road/alignment/grading/plan.h"

/* Rise over run by which a line may pass the road's limit unreported. */
#define GRADE_SLACK 0.01
/* Metres: a point lies on the line within this, and takes the place of a station so near to it. */
#define ON_LINE 0.75
/* So many corners in a row may be moved or removed before the rest are lost too. It limits the work. */
enum { CORNERS_AHEAD = 256 };

typedef struct follower {
    const wbm_grade_line *line;
    const wbm_horizontal_alignment *plan;
    const double *heights; /* Of the stations, and of the two onward ones. */
    bool keeps_only_junctions;
    WBM_ARRAY(wbm_waypoint) points;
} follower;

/* The grade of the step before (0) or after (1) a station, and its length, which is 0 past a free end. */
static double grade_beside(const follower *work, size_t i, int side, double *length) {
    const wbm_grade_line *line = work->line;
    const bool is_end = side ? i + 1 == line->station_count : i == 0;
    const size_t other = is_end ? line->station_count + (size_t)side : side ? i + 1 : i - 1;
    *length = is_end ? line->onward[side].length : fabs(line->stations[other].distance - line->stations[i].distance);
    return *length > 0 ? (work->heights[other] - work->heights[i]) / (side ? *length : -*length) : 0;
}

static wbm_knot knot_at(const follower *work, size_t station) {
    double before = 0, after = 0;
    const double grades[2] = {grade_beside(work, station, 0, &before), grade_beside(work, station, 1, &after)};
    const double share = before == 0 ? 1 : after == 0 ? 0 : before / (before + after);
    return (wbm_knot){work->line->stations[station].distance, work->heights[station],
                      wbm_lerp(grades[0], grades[1], share)};
}

/* A place on the line, at or after a station. */
typedef struct match {
    bool is_found, is_shared;
    size_t station;
    double distance;
} match;

/* `stretch` is the road's length there for each metre of the line's. */
static wbm_waypoint pinned(const follower *work, wbm_waypoint point, match at, double stretch) {
    wbm_knot knots[2] = {knot_at(work, at.station)};
    wbm_cubic curve = {knots->value, knots->slope};
    if (at.distance > knots->at) {
        knots[1] = knot_at(work, at.station + 1);
        curve = wbm_cubic_from(wbm_cubic_between(knots), at.distance - knots->at);
    }
    point.height = (wbm_optional){true, curve.value};
    if (!point.grade.set) point.grade = (wbm_optional){true, curve.slope / stretch};
    return point;
}

/* Looks from the corner `*next` on, and then on the leg that leads to it, past what has been matched `before`. */
static match find_match(const follower *work, const wbm_waypoint *point, size_t *next, double before) {
    const wbm_grade_line *line = work->line;
    if (point->height.set || point->above.set) return (match){0};
    for (size_t i = *next; i < line->point_count && i < *next + CORNERS_AHEAD; i++) {
        const wbm_grade_point *corner = &line->points[i];
        if (corner->place.x != point->place.x || corner->place.z != point->place.z) continue;
        *next = i + 1;
        return (match){true, corner->is_shared, corner->station, line->stations[corner->station].distance};
    }
    const size_t leg = *next ? *next - 1 : 0;
    match nearest = {0};
    double least = ON_LINE;
    for (size_t i = line->points[leg].station; leg + 1 < line->point_count && i < line->points[leg + 1].station; i++) {
        const wbm_grade_station *from = &line->stations[i];
        const wbm_xz a = line->plan->vertices.items[from->vertex], b = line->plan->vertices.items[from[1].vertex];
        const double share = wbm_xz_project(a, b, point->place),
                     along = wbm_lerp(from->distance, from[1].distance, share);
        const double aside = wbm_xz_distance(wbm_xz_between(a, b, share), point->place);
        if (aside >= least || along <= before) continue;
        least = aside;
        nearest = (match){true, false, i, along};
    }
    return nearest;
}

static bool is_level_at(const follower *work, size_t i) {
    return work->heights[i - 1] == work->heights[i] && work->heights[i] == work->heights[i + 1];
}

static void add_stations(follower *work, const wbm_waypoint *from, double end, match first, match last) {
    const wbm_grade_station *stations = work->line->stations;
    const double stretch = (end - from->distance) / (last.distance - first.distance);
    for (size_t i = first.station + 1; i <= last.station && stations[i].distance < last.distance - ON_LINE; i++) {
        if (stations[i].distance < first.distance + ON_LINE || is_level_at(work, i)) continue;
        const wbm_waypoint point = {work->line->plan->vertices.items[stations[i].vertex], .number = from->number,
                                    .distance = from->distance + stretch * (stations[i].distance - first.distance)};
        WBM_APPEND(work->plan->arena, &work->points,
                   pinned(work, point, (match){true, false, i, stations[i].distance}, stretch));
    }
}

static void list_points(follower *work) {
    const wbm_horizontal_alignment *plan = work->plan;
    const bool spans = work->line->support != WBM_GRADE_GROUND;
    match before = {.distance = -INFINITY};
    for (size_t i = 0, next = 0; i < plan->count + plan->closed; i++) {
        const wbm_waypoint *point = &plan->points[i % plan->count];
        const match own = find_match(work, point, &next, before.distance);
        if (own.is_found && before.is_found && own.distance > before.distance && !work->keeps_only_junctions)
            add_stations(work, &plan->points[i - 1], i < plan->count ? point->distance : plan->length, before, own);
        before.is_found = false;
        if (own.is_found) before = own;
        if (i == plan->count) break;
        const bool is_end = i == 0 || i + 1 == plan->count + plan->closed;
        if (own.is_found && (own.is_shared || !work->keeps_only_junctions || (spans && is_end))) {
            WBM_APPEND(plan->arena, &work->points, pinned(work, *point, own, 1));
        } else if (!spans || is_end || point->height.set || point->above.set || point->grade.set) {
            /* The others are left out, as a bridge or a tunnel would follow the terrain around them. */
            WBM_APPEND(plan->arena, &work->points, *point);
        }
    }
}

/* Pins every point as high as the first that lies anywhere on the line. False if none does. */
static bool list_level_points(follower *work) {
    const wbm_horizontal_alignment *plan = work->plan;
    match own = {0};
    for (size_t i = 0; i < plan->count && !own.is_found; i++) {
        for (size_t leg = 1; leg < work->line->point_count && !own.is_found; leg++)
            own = find_match(work, &plan->points[i], &(size_t){leg}, -INFINITY);
    }
    for (size_t i = 0; i < plan->count && own.is_found; i++) {
        wbm_waypoint point = plan->points[i];
        point.grade = (wbm_optional){true, 0};
        WBM_APPEND(plan->arena, &work->points,
                   point.height.set || point.above.set ? point : pinned(work, point, own, 1));
    }
    return own.is_found;
}

static void report_steepest(const follower *work, double max_grade) {
    const wbm_grade_line *line = work->line;
    size_t steepest = 0;
    double most = 0, length = 0;
    for (size_t i = 0; i + 1 < line->station_count; i++) {
        const double grade = fabs(grade_beside(work, i, 1, &length));
        if (grade > most) steepest = i;
        most = wbm_max(most, grade);
    }
    if (most <= max_grade + GRADE_SLACK) return;
    wbm_problems_add(
        work->plan->problems, "steep_grade",
        wbm_xz_at(line->plan->vertices.items[line->stations[steepest].vertex], work->heights[steepest]),
        "it takes a grade of %.0f%% here to keep near the ground and to pass or meet the other roads, past "
        "its max_grade of %g%%",
        100 * most, 100 * max_grade);
}

wbm_status wbm_heights_follow(const wbm_grade_line *line, const wbm_horizontal_alignment *plan,
                              const wbm_terrain_sampler *sampler, wbm_height_limits limits, wbm_spline *heights,
                              uint64_t *key, uint64_t *hash, wbm_error *error) {
    double *fitted = WBM_ARENA_NEW(plan->arena, double, line->station_count + 2);
    WBM_TRY(wbm_grade_line_heights(line, sampler, fitted, hash, error));
    *key = wbm_hash_u64(*key, *hash);
    follower work = {line, plan, fitted, limits.grade < line->max_grade};
    if (limits.grade > 0 || !work.keeps_only_junctions || !list_level_points(&work)) list_points(&work);
    wbm_horizontal_alignment with_stations = *plan;
    with_stations.points = work.points.items;
    with_stations.count = work.points.count;
    limits.is_asked = work.keeps_only_junctions;
    if (!work.keeps_only_junctions) report_steepest(&work, limits.grade);
    return wbm_heights_lay(&with_stations, sampler, limits, heights, key, error);
}
