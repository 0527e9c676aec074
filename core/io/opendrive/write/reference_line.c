/* Gives a span its reference line, elevation and superelevation.
 *
 * The world's centreline is clothoids, with heights that are cubics over the distance in plan, just as the format has
 * them. So both are copied. What junctions add to the heights, and the bank, are fitted.
 *
 * Where two roads meet at an angle the world mitres them, but in the format each ends square to its own line. So the
 * corner is rounded off: the last metres of each line become a clothoid that ends square to the mitre. The lanes stay
 * where they are, because their borders are measured from that line. */
#include "base/assert.h"
#include "io/opendrive/write/exporter.h"
#include "io/opendrive/write/fit.h"

/* Metres and radians by which a fit may be off. */
#define HEIGHT_TOLERANCE 0.0005
#define ROLL_TOLERANCE 0.0001
/* Metres and radians: an end that is moved or turned by less keeps its own line. */
#define SAME_PLACE 0.001
#define SAME_HEADING 0.0002
/* Metres: two parts of a path that stray less from each other's curve are one. */
#define SAME_CURVE 1e-9
/* Metres: no record is shorter, unless its road is. */
#define SHORTEST_RECORD 1e-5

/* A path's length is rounded, but its last segment knows the true distance. */
static double distance_at(const wbm_path *path, double s) {
    return s < path->length ? wbm_path_distance(path, s) : path->segments[path->count].distance;
}

double wbm_odr_s_of(const wbm_odr_span *span, double s) {
    const wbm_range all = span->range, own = span->own, in_file = span->own_in_file;
    if (s <= all.from || s >= all.to) return s <= all.from ? 0 : span->road->length;
    if (s < own.from) return in_file.from * (s - all.from) / (own.from - all.from);
    if (s > own.to) return wbm_lerp(in_file.to, span->road->length, (s - own.to) / (all.to - own.to));
    return distance_at(&wbm_odr_alignment(span)->path, s) + span->shift;
}

static double roll_of(const wbm_road_frame *frame) {
    const double grade = wbm_frame_grade(frame);
    const double sine = wbm_clamp(-frame->right.y / wbm_length(frame->right) * sqrt(1 + grade * grade), -1, 1);
    return wbm_atan2(sine, sqrt(1 - sine * sine));
}

/* Of a frame's plane. */
static double rise_along(const wbm_road_frame *frame, wbm_xz step) {
    const wbm_vec3 normal = wbm_frame_normal(frame);
    return -wbm_xz_dot(step, wbm_xz_of(normal)) / normal.y;
}

static wbm_pose own_pose(const wbm_path *path, double s) {
    const wbm_path_point point = wbm_path_at(path, s);
    return (wbm_pose){wbm_xz_of(point.position), wbm_heading_of(point.direction)};
}

/* From a joint's corner to the middle of the arc that rounds it, over the length that both roads ease their mitre. */
static wbm_xz inset_of(const wbm_road_node *joint) {
    wbm_xz sum = {0, 0};
    double reach = INFINITY;
    for (size_t i = 0; i < joint->members.count; i++) {
        const wbm_member *member = &joint->members.items[i];
        const bool starts_here = member->has_arm[1];
        sum = wbm_xz_along(sum, member->road->alignment->path.ends[!starts_here].direction, starts_here ? 1 : -1);
        reach = wbm_min(reach, member->ends[starts_here].reach);
    }
    /* The sum is twice the sine of the angle that each road turns by, and the arc lies the tangent of half that in. */
    const double cosine = sqrt(wbm_max(1 - wbm_xz_dot(sum, sum) / 4, 0));
    return wbm_xz_scale(sum, reach / (2 * (1 + cosine)));
}

/* The pose whose cross line is the world's last one. */
static wbm_pose end_pose(const wbm_odr_span *span, int end) {
    const double s = wbm_range_end(span->range, end);
    const wbm_road_frame frame = wbm_built_road_station(span->built, s).frame;
    const wbm_road_node *node = span->lane_sections[end ? span->count - 1 : 0].nodes[end];
    const wbm_xz right = wbm_xz_unit(wbm_xz_of(frame.right));
    const double inset = node && node->kind == WBM_NODE_JOINT ? wbm_xz_dot(inset_of(node), right) : 0;
    const double square = wbm_heading_of((wbm_xz){right.z, -right.x}), roll = roll_of(&frame);
    /* Square to a banked mitre, the grade is not the road's own. */
    const double grade = rise_along(&frame, wbm_direction_of(square - wbm_odr_skew(wbm_frame_grade(&frame), roll)));
    return (wbm_pose){wbm_xz_along(wbm_xz_of(frame.centre), right, inset), square - wbm_odr_skew(grade, roll)};
}

/* How much of the span swings to meet that pose: as much as the world eases its mitre over. */
static double swing_length(const wbm_odr_span *span, int end) {
    const wbm_corridor *corridor = span->lane_sections[end ? span->count - 1 : 0].corridor;
    const wbm_pose own = own_pose(&wbm_odr_alignment(span)->path, wbm_range_end(span->range, end));
    const wbm_pose asked = end_pose(span, end);
    const bool is_own = wbm_xz_distance(own.place, asked.place) < SAME_PLACE &&
                        fabs(wbm_wrapped(own.heading - asked.heading)) < SAME_HEADING;
    return is_own || !corridor ? 0 : corridor->desc.ends[end].reach;
}

static void add_curve(wbm_arena *arena, wbm_odr_road *road, wbm_clothoid curve) {
    WBM_APPEND(arena, &road->plan, (wbm_odr_geometry){road->length, curve});
    road->length += curve.length;
}

static bool continues_plan(const wbm_path_segment *first, const wbm_path_segment *next) {
    const double run = next->distance - first->distance, length = wbm_max(next[1].distance - next->distance, 1);
    const double curvature = first->curvature + first->sharpness * run;
    const double heading = first->heading + run * (first->curvature + curvature) / 2;
    return next->sharpness == first->sharpness && fabs(next->curvature - curvature) * length * length < SAME_CURVE &&
           fabs(next->heading - heading) * length < SAME_CURVE;
}

static const wbm_path_segment *segment_at(const wbm_path *path, double distance) {
    return path->segments +
           wbm_last_at_or_below(&path->segments->distance, path->count, sizeof *path->segments, distance);
}

/* Each of the clothoids that the path has cut into segments becomes one record again. */
static void copy_plan(wbm_arena *arena, wbm_odr_road *road, const wbm_path *path, wbm_range distances) {
    const wbm_path_segment *end = path->segments + path->count;
    for (const wbm_path_segment *first = segment_at(path, distances.from), *next = first;
         first < end && first->distance < distances.to; first = next) {
        while (++next < end && next->distance < distances.to && continues_plan(first, next)) {}
        const double from = wbm_max(first->distance, distances.from), to = wbm_min(next->distance, distances.to);
        const bool is_all = from == distances.from && to == distances.to;
        if (to - from <= (is_all ? 0 : SHORTEST_RECORD)) continue;
        wbm_clothoid curve = {{first->place, first->heading, first->curvature}, first->sharpness, to - from};
        if (from > first->distance) curve.start = wbm_clothoid_at(&curve, from - first->distance);
        add_curve(arena, road, curve);
    }
}

static void lay_plan(wbm_arena *arena, wbm_odr_span *span) {
    const wbm_path *path = &wbm_odr_alignment(span)->path;
    const double swings[2] = {swing_length(span, 0), swing_length(span, 1)};
    const double share = wbm_min(wbm_range_length(span->range) / wbm_max(swings[0] + swings[1], SAME_PLACE), 1);
    span->own.from = span->range.from + swings[0] * share;
    span->own.to = wbm_max(span->range.to - swings[1] * share, span->own.from);
    const wbm_range distances = {distance_at(path, span->own.from), distance_at(path, span->own.to)};
    if (swings[0] > 0)
        add_curve(arena, span->road, wbm_clothoid_fit(end_pose(span, 0), own_pose(path, span->own.from)));
    span->own_in_file.from = span->road->length;
    span->shift = span->road->length - distances.from;
    copy_plan(arena, span->road, path, distances);
    span->own_in_file.to = span->road->length;
    if (swings[1] > 0) add_curve(arena, span->road, wbm_clothoid_fit(own_pose(path, span->own.to), end_pose(span, 1)));
    WBM_ASSERT(span->road->plan.count > 0);
}

/* A length of a span over which the path's heights are one cubic. */
typedef struct height_part {
    const wbm_odr_span *span;
    wbm_odr_record own;
} height_part;

static double sample_lift(const void *user, double s, double *lift) {
    const height_part *part = user;
    const double in_file = wbm_odr_s_of(part->span, s);
    const wbm_road_frame frame = wbm_built_road_station(part->span->built, s).frame;
    *lift = frame.centre.y - wbm_cubic_from(part->own.cubic, in_file - part->own.s).value;
    if (s >= part->span->own.from && s <= part->span->own.to) return in_file;
    /* The line has left the centre, but stays in the road's plane. */
    const wbm_xz away = wbm_xz_sub(wbm_odr_pose_at(part->span->road, in_file).place, wbm_xz_of(frame.centre));
    *lift += rise_along(&frame, away);
    return in_file;
}

/* Only what the world has added to the path's own cubic is fitted, so where that is nothing the cubic stays exact. */
static void add_heights(wbm_odr_exporter *exporter, const wbm_odr_span *span, const wbm_path_segment *segment,
                        wbm_range range) {
    const height_part part = {span, {segment->distance + span->shift, segment->height}};
    wbm_odr_records lifts = {0}, *into = &lifts;
    wbm_odr_fit_range(
        &(wbm_odr_fit){exporter->scratch, exporter->scratch, sample_lift, &part, &into, 1, 0, HEIGHT_TOLERANCE}, range);
    for (size_t i = 0; i < lifts.count; i++) {
        const wbm_odr_record *lift = &lifts.items[i];
        const double end = i + 1 < lifts.count ? lift[1].s : wbm_odr_s_of(span, range.to);
        const wbm_cubic own = wbm_cubic_from(part.own.cubic, lift->s - part.own.s);
        const wbm_cubic sum = {own.value + lift->cubic.value, own.slope + lift->cubic.slope,
                               own.square + lift->cubic.square, own.cube + lift->cubic.cube};
        wbm_odr_add_record(exporter->arena, &span->road->elevation, (wbm_odr_record){lift->s, sum}, end - lift->s);
    }
}

static bool continues_heights(const wbm_path_segment *first, const wbm_path_segment *next) {
    const wbm_cubic own = wbm_cubic_from(first->height, next->distance - first->distance);
    const double length = wbm_max(next[1].distance - next->distance, 1);
    return next->height.cube == own.cube &&
           fabs(wbm_cubic_from(own, length).value - wbm_cubic_from(next->height, length).value) < SAME_CURVE;
}

static void lay_elevation(wbm_odr_exporter *exporter, const wbm_odr_span *span) {
    const wbm_path *path = &wbm_odr_alignment(span)->path;
    const wbm_path_segment *end = path->segments + path->count;
    const wbm_path_segment *first = segment_at(path, distance_at(path, span->range.from));
    for (double from = span->range.from; from < span->range.to;) {
        const wbm_path_segment *next = first;
        while (++next < end && next->s < span->range.to && continues_heights(first, next)) {}
        const double to = next < end && next->s < span->range.to - SHORTEST_RECORD ? next->s : span->range.to;
        if (to > from + SHORTEST_RECORD || to == span->range.to) {
            add_heights(exporter, span, first, (wbm_range){from, to});
            from = to;
        }
        first = next;
    }
}

static double sample_roll(const void *user, double s, double *roll) {
    const wbm_odr_span *span = user;
    const wbm_station station = wbm_built_road_station(span->built, s);
    *roll = roll_of(&station.frame);
    return wbm_odr_s_of(span, s);
}

static void lay_superelevation(wbm_odr_exporter *exporter, const wbm_odr_span *span) {
    const wbm_spline *bank = &wbm_odr_alignment(span)->bank;
    wbm_odr_records *into = &span->road->superelevation;
    const wbm_odr_fit fit = {exporter->arena, exporter->scratch, sample_roll, span, &into, 1, 0, ROLL_TOLERANCE};
    double from = span->range.from;
    for (size_t i = wbm_last_at_or_below(bank->items, bank->count, sizeof *bank->items, from);
         i < bank->count && bank->items[i].at < span->range.to - WBM_SHORTEST_STEP; i++) {
        if (bank->items[i].at < from + WBM_SHORTEST_STEP) continue;
        wbm_odr_fit_range(&fit, (wbm_range){from, bank->items[i].at});
        from = bank->items[i].at;
    }
    wbm_odr_fit_range(&fit, (wbm_range){from, span->range.to});
}

void wbm_odr_lay_reference_line(wbm_odr_exporter *exporter, wbm_odr_span *span) {
    lay_plan(exporter->arena, span);
    lay_elevation(exporter, span);
    lay_superelevation(exporter, span);
    wbm_odr_restore_stated(exporter->arena, span);
}

void wbm_odr_place_across(const wbm_odr_span *span, double s, wbm_uh *points, size_t count) {
    const wbm_road_frame frame = wbm_built_road_station(span->built, s).frame;
    if (s >= span->own.from && s <= span->own.to) {
        for (size_t i = 0; i < count; i++) points[i].u = wbm_frame_offset(&frame, points[i].u);
        return;
    }
    /* Each point slides along the road, until it lies on the file's cross line. */
    const wbm_odr_frame line = wbm_odr_frame_at(span->road, wbm_odr_s_of(span, s));
    const wbm_xz left = wbm_xz_of(line.left), forward = wbm_xz_of(frame.forward);
    for (size_t i = 0; i < count; i++) {
        const wbm_vec3 away = wbm_sub(wbm_frame_place(&frame, (wbm_uh){points[i].u, 0}), line.centre);
        const double t = wbm_xz_cross(wbm_xz_of(away), forward) / wbm_xz_cross(left, forward);
        const double slide = wbm_xz_cross(wbm_xz_of(away), left) / wbm_xz_cross(left, forward);
        points[i] = (wbm_uh){-t, points[i].h + away.y + slide * frame.forward.y - t * line.left.y};
    }
}
