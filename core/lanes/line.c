/* A route's line is a cubic Hermite spline: points with unit tangents, each with its distance along the line.
 *
 * A curve is traced by adaptive subdivision. A step is halved until the cubic across it passes within TRACE_ERROR of
 * the curve's own middle. Steps turn so little that a cubic's parameter is in proportion to its length, so a line is
 * read by true distance with no search within a step. */
#include "lanes/line.h"

#include "base/assert.h"
#include "base/counted.h"
#include "geometry/spline.h"
#include "network/nearest.h"
#include "registry/registry.h"

#include <string.h>

/* Metres: points this near are one, a traced cubic strays no further, and no step of a trace is split below the last.
 */
#define SAME_POINT 0.03
#define TRACE_ERROR 0.01
#define SHORTEST_STEP 0.5
/* Radians that a step of a trace may turn before it is halved. */
#define STEP_TURN 0.2
/* The cosine of a kink that needs no rounding; and metres between the points of a rounding, and of rounding for each
 * metre of a step. */
#define NO_KINK 0.9995
#define ROUNDING_STEP 3.0
#define ROUNDING_PER_STEP 4.0

struct wbm_route {
    wbm_counted counted;
    wbm_registry *registry; /* Keeps the allocator. */
    size_t count;
    const double *marks; /* Each point's `s` again, side by side, so that a search reads few lines of the cache. */
    const wbm_lane *const *lanes;
    size_t lane_count;
    wbm_route_sample points[];
};

/* The length of the Hermite cubic, to second order in how far its tangents are off the chord: the integral of half
 * the squared slope. */
static double length_between(const wbm_route_sample *from, const wbm_route_sample *to) {
    const wbm_vec3 chord = wbm_sub(to->position, from->position), along = wbm_unit_or(chord, from->forward);
    const wbm_vec3 a = wbm_sub(from->forward, along), b = wbm_sub(to->forward, along);
    return wbm_length(chord) * (1 + (2 * wbm_dot(a, a) + 2 * wbm_dot(b, b) - wbm_dot(a, b)) / 30);
}

static wbm_route_sample point_between(const wbm_route_sample *from, const wbm_route_sample *to, double length,
                                      double t) {
    const wbm_vec3 chord = wbm_sub(to->position, from->position);
    const wbm_vec3 a = wbm_sub(wbm_scale(from->forward, length), chord),
                   b = wbm_sub(wbm_scale(to->forward, length), chord);
    const double rest = 1 - t;
    wbm_route_sample point = *from;
    point.s += t * length;
    point.position = wbm_along(wbm_along(wbm_along(from->position, chord, t), a, t * rest * rest), b, -t * t * rest);
    point.forward = wbm_unit_or(wbm_along(wbm_along(chord, a, rest * (1 - 3 * t)), b, t * (3 * t - 2)), from->forward);
    const wbm_vec3 up = wbm_between(from->up, to->up, t);
    point.up = wbm_unit_or(wbm_along(up, point.forward, -wbm_dot(up, point.forward)), WBM_UP);
    point.road_s += from->road_rate * t * length;
    return point;
}

static size_t index_at(const wbm_route_sample *points, size_t count, double s) {
    return wbm_last_at_or_below(points, count - 1, sizeof *points, s);
}

static wbm_route_sample point_after(const wbm_route_sample *from, double s) {
    const double length = from[1].s - from->s;
    return point_between(from, from + 1, length, wbm_clamp((s - from->s) / length, 0, 1));
}

wbm_route_sample wbm_points_at(const wbm_route_sample *points, size_t count, double s) {
    WBM_ASSERT(count > 0);
    return count == 1 ? points[0] : point_after(&points[index_at(points, count, s)], s);
}

void wbm_line_add(wbm_route_line *line, wbm_route_sample point) {
    wbm_route_sample *points = line->points.items;
    if (line->points.count && wbm_distance(points[line->points.count - 1].position, point.position) < SAME_POINT) {
        const wbm_route_sample *twin = &points[--line->points.count];
        /* A road's steps are long, so its direction matters more than a turn's. */
        if (twin->road.id && !point.road.id) point.forward = twin->forward;
    }
    point.s = point.curvature = 0;
    if (line->points.count) {
        wbm_route_sample *last = &points[line->points.count - 1];
        const wbm_xz turned = wbm_xz_unit(wbm_xz_of(point.forward));
        const double length = wbm_max(length_between(last, &point), WBM_LEAST_DIVISOR);
        const double sine = wbm_xz_cross(wbm_xz_unit(wbm_xz_of(last->forward)), turned);
        point.s = last->s + length;
        /* Where the point is another road's, or lies past the seam, the twin that it replaced has set the rate. */
        const double rate = (point.road_s - last->road_s) / length;
        if (point.road.id == last->road.id && fabs(rate) < 2) point.road_rate = last->road_rate = rate;
        /* The angle turned, by the first two terms of the arcsine, over the length. */
        point.curvature = last->curvature = sine * (1 + sine * sine / 6) / length;
    }
    WBM_APPEND(line->arena, &line->points, point);
}

typedef struct tracer {
    wbm_route_line *line;
    wbm_locator *locate;
    const void *user;
    double middle;
    int way;
} tracer;

wbm_route_sample wbm_curve_pose(wbm_locator *locate, const void *user, double t, double nudge) {
    wbm_route_sample point = locate(user, t);
    point.forward =
        wbm_unit_or(wbm_scale(wbm_sub(locate(user, t + nudge).position, point.position), nudge), point.forward);
    return point;
}

static wbm_route_sample traced_point(const tracer *trace, double t) {
    wbm_route_sample point = wbm_curve_pose(trace->locate, trace->user, t, copysign(WBM_NUDGE, trace->middle - t));
    point.forward = wbm_scale(point.forward, trace->way);
    return point;
}

/* Adds the points after `from`, up to `to`. */
static void trace_between(const tracer *trace, const wbm_route_sample *from, const wbm_route_sample *to, double start,
                          double end) {
    const wbm_route_sample middle = traced_point(trace, (start + end) / 2);
    const wbm_route_sample guess = point_between(from, to, length_between(from, to), 0.5);
    const wbm_vec3 aside = wbm_cross(wbm_sub(guess.position, middle.position), middle.forward);
    const double wobble = wbm_distance(guess.forward, middle.forward) * fabs(end - start) / 8;
    const bool is_near =
        wbm_max(wbm_length(aside), wobble) < TRACE_ERROR && wbm_distance(from->forward, to->forward) < STEP_TURN;
    if (is_near || fabs(end - start) < SHORTEST_STEP) {
        wbm_line_add(trace->line, middle);
        wbm_line_add(trace->line, *to);
    } else {
        trace_between(trace, from, &middle, start, (start + end) / 2);
        trace_between(trace, &middle, to, (start + end) / 2, end);
    }
}

void wbm_line_trace(wbm_route_line *line, wbm_locator *locate, const void *user, double from, double to, double step) {
    const tracer trace = {line, locate, user, (from + to) / 2, to < from ? -1 : 1};
    const double steps = fabs(to - from) < 2 * WBM_NUDGE ? 0 : ceil(fabs(to - from) / (2 * step));
    wbm_route_sample last = steps > 0 ? traced_point(&trace, from) : locate(user, from);
    wbm_line_add(line, last);
    for (int i = 1; i <= steps; i++) {
        const double end = wbm_lerp(from, to, i / steps);
        const wbm_route_sample next = traced_point(&trace, end);
        trace_between(&trace, &last, &next, wbm_lerp(from, to, (i - 1) / steps), end);
        last = next;
    }
}

wbm_bezier wbm_bezier_between(const wbm_route_sample *from, const wbm_route_sample *to) {
    const wbm_xz chord = wbm_xz_of(wbm_sub(to->position, from->position));
    const wbm_xz a = wbm_xz_unit(wbm_xz_of(from->forward)), b = wbm_xz_unit(wbm_xz_of(to->forward));
    const double half_cosine = sqrt(wbm_max(1 + wbm_xz_dot(a, b), 0) / 2), sine = wbm_xz_cross(a, b);
    /* The handles of an arc, shared out as the ways to the corner are, where there is a corner ahead of both. */
    const double handle = wbm_xz_length(chord) * 2 / (3 * (1 + half_cosine));
    const double legs[2] = {wbm_xz_cross(chord, b) * sine, wbm_xz_cross(a, chord) * sine};
    const double share = legs[0] > 0 && legs[1] > 0 ? wbm_clamp(legs[0] / (legs[0] + legs[1]), 0.25, 0.75) : 0.5;
    return (wbm_bezier){{*from, *to},
                        {wbm_along(from->position, from->forward, 2 * handle * share),
                         wbm_along(to->position, to->forward, -2 * handle * (1 - share))},
                        wbm_max((wbm_xz_length(chord) + 3 * handle) / 2, WBM_LEAST_DIVISOR)};
}

wbm_route_sample wbm_bezier_point(const void *user, double t) {
    const wbm_bezier *bend = user;
    t /= bend->length;
    wbm_vec3 points[4] = {bend->ends[0].position, bend->handles[0], bend->handles[1], bend->ends[1].position};
    for (int count = 3; count > 0; count--) {
        for (int i = 0; i < count; i++) points[i] = wbm_between(points[i], points[i + 1], t);
    }
    wbm_route_sample point = bend->ends[t > 0.5];
    point.position = points[0];
    point.road_s += point.road_rate * (t - (t > 0.5)) * bend->length;
    point.up = wbm_between(bend->ends[0].up, bend->ends[1].up, t);
    return point;
}

void wbm_line_join(wbm_route_line *line, const wbm_route_sample *points, size_t count, double from, double to,
                   double rounding) {
    wbm_route_sample first = wbm_points_at(points, count, from);
    const wbm_route_sample *last = line->points.count ? &line->points.items[line->points.count - 1] : &first;
    const double step = wbm_distance(last->position, first.position);
    if (step >= SAME_POINT || wbm_dot(last->forward, first.forward) < NO_KINK) {
        rounding += ROUNDING_PER_STEP * step;
        const double back = wbm_max(last->s - rounding, 0);
        const wbm_route_sample start = wbm_points_at(line->points.items, line->points.count, back);
        while (line->points.count && line->points.items[line->points.count - 1].s >= back) line->points.count--;
        from = wbm_min(from + rounding, to);
        first = wbm_points_at(points, count, from);
        const wbm_bezier bend = wbm_bezier_between(&start, &first);
        /* Each half is of its own road. */
        wbm_line_trace(line, wbm_bezier_point, &bend, 0, bend.length / 2, ROUNDING_STEP);
        wbm_line_trace(line, wbm_bezier_point, &bend, bend.length / 2 + WBM_NUDGE, bend.length, ROUNDING_STEP);
    }
    wbm_line_add(line, first);
    for (size_t i = index_at(points, count, from) + 1; i < count && points[i].s < to; i++)
        wbm_line_add(line, points[i]);
    wbm_line_add(line, wbm_points_at(points, count, to));
}

static void destroy_route(void *object) {
    wbm_registry *registry = ((wbm_route *)object)->registry;
    wbm_free(wbm_registry_allocator(registry), object);
    wbm_registry_release(registry);
}

wbm_route *wbm_line_finish(const wbm_route_line *line, const wbm_lane *const *lanes, size_t lane_count,
                           wbm_registry *registry) {
    const size_t count = line->points.count, bytes = count * sizeof *line->points.items;
    WBM_ASSERT(count > 0);
    wbm_route *route = wbm_required(
        line->arena, wbm_alloc(wbm_registry_allocator(registry), 1,
                               sizeof *route + bytes + count * sizeof(double) + lane_count * sizeof(void *)));
    wbm_counted_init(&route->counted, destroy_route);
    route->registry = wbm_registry_retain(registry);
    route->count = count;
    memcpy(route->points, line->points.items, bytes);
    double *marks = (double *)(route->points + count);
    for (size_t i = 0; i < count; i++) marks[i] = route->points[i].s;
    route->marks = marks;
    route->lanes = memcpy(marks + count, (const void *)lanes, lane_count * sizeof(void *));
    route->lane_count = lane_count;
    return route;
}

wbm_route *wbm_route_retain(const wbm_route *route) { return wbm_hold(route); }
void wbm_route_release(wbm_route *route) { wbm_drop(route); }
double wbm_route_length(const wbm_route *route) { return route->points[route->count - 1].s; }

wbm_vec3 wbm_route_sample_right(const wbm_route_sample *sample) { return wbm_cross(sample->forward, sample->up); }

wbm_route_sample wbm_route_at(const wbm_route *route, double s, double offset) {
    const wbm_route_sample *from =
        route->points + wbm_last_at_or_below(route->marks, route->count - 1, sizeof(double), s);
    wbm_route_sample sample = route->count == 1 ? *from : point_after(from, s);
    if (offset != 0) sample.position = wbm_along(sample.position, wbm_route_sample_right(&sample), offset);
    return sample;
}

const wbm_route_sample *wbm_route_samples(const wbm_route *route, size_t *count) {
    *count = route->count;
    return route->points;
}

const wbm_lane *const *wbm_route_lanes(const wbm_route *route, size_t *count) {
    *count = route->lane_count;
    return route->lanes;
}

static double nearest_s(const wbm_route *route, wbm_position position, double from, double to) {
    const wbm_route_sample *points = route->points;
    from = wbm_clamp(from, 0, wbm_route_length(route));
    to = wbm_clamp(to, from, wbm_route_length(route));
    double s = from, least = INFINITY;
    for (size_t i = index_at(points, route->count, from); i + 1 < route->count && points[i].s <= to; i++) {
        const double along = wbm_xz_project(wbm_xz_of(points[i].position), wbm_xz_of(points[i + 1].position),
                                            (wbm_xz){position.x, position.z});
        const double here = wbm_clamp(wbm_lerp(points[i].s, points[i + 1].s, along), from, to);
        const double share = (here - points[i].s) / (points[i + 1].s - points[i].s);
        const double distance =
            wbm_distance_from(position, wbm_between(points[i].position, points[i + 1].position, share));
        if (distance < least) s = here;
        least = wbm_min(least, distance);
    }
    /* From the chord to the curve, by one step of Newton's method, which is kept within a metre. */
    const wbm_route_sample near = wbm_route_at(route, s, 0);
    const wbm_xz away = {position.x - near.position.x, position.z - near.position.z}, forward = wbm_xz_of(near.forward);
    const double stiffness = wbm_xz_dot(forward, forward) - near.curvature * wbm_xz_cross(forward, away);
    return wbm_clamp(s + wbm_clamp(wbm_xz_dot(away, forward) / wbm_max(stiffness, 0.5), -1, 1), from, to);
}

wbm_route_place wbm_route_nearest(const wbm_route *route, wbm_position position, double from, double to) {
    const double s = nearest_s(route, position, from, to);
    const wbm_route_sample found = wbm_route_at(route, s, 0);
    const wbm_vec3 away =
        wbm_sub((wbm_vec3){position.x, wbm_or(position.y, found.position.y), position.z}, found.position);
    return (wbm_route_place){s, wbm_dot(away, wbm_route_sample_right(&found)), wbm_length(away)};
}
