/* Turns the points of a spec into those that a plan can be laid through. */
#include "road/alignment/alignment.h"

/* Metres: a doubled point that lies further from its twin is reported. */
#define NOTICEABLE 0.001
/* A leg may be left out for its turn if it is shorter than this share of the road's reach, or of so many metres. */
#define JOG_REACHES 0.25
#define LEAST_JOG_REACH 2.0
/* Radians. */
#define GENTLE_TURN 0.8

static wbm_waypoint waypoint_from(const wbm_road_spec *spec, size_t i, const wbm_profile *profile) {
    const wbm_road_desc *desc = &spec->desc;
    const wbm_road_point *point = &desc->points[i];
    const double radius = wbm_nonzero_or(point->radius, desc->radius);
    return (wbm_waypoint){.place = {point->position.x, point->position.z},
                          .height = {point->position.y.set, wbm_or(point->position.y, 0)},
                          .above = point->above,
                          .terrain_shift = point->terrain_shift,
                          .grade = {point->grade.set, wbm_or(point->grade, 0) / 100},
                          .heading = {point->heading.set, wbm_radians(0 - fmod(wbm_or(point->heading, 0), 360))},
                          .radius = {radius > 0, radius},
                          .spiral = wbm_or(point->spiral, desc->spiral),
                          .reach = {profile->steady.reach.side[0], profile->steady.reach.side[1]},
                          .number = wbm_spec_point_number(spec, i)};
}

static wbm_waypoint waypoint_at_anchor(const wbm_anchor *anchor) {
    return (wbm_waypoint){.place = wbm_xz_of(anchor->point.position),
                          .height = {true, anchor->point.position.y},
                          .grade = {true, anchor->point.grade},
                          .heading = {true, wbm_heading_of(anchor->point.direction)},
                          .curvature = {true, anchor->point.curvature},
                          .number = 1};
}

/* Folds a point into its neighbour, which takes what it pins. */
static void absorb(wbm_problems *problems, wbm_waypoint *kept, const wbm_waypoint *twin) {
    double apart = wbm_xz_distance(kept->place, twin->place);
    const bool is_doubled = apart < WBM_SAME_POINT;
    if (kept->height.set && twin->height.set)
        apart = wbm_distance(wbm_waypoint_position(kept), wbm_waypoint_position(twin));
    if (apart > NOTICEABLE) {
        wbm_problems_add(problems, is_doubled ? "doubled_point" : "crowded_point", wbm_waypoint_position(twin),
                         "points[%zu] %s, so the road misses it by %.3g m", twin->number,
                         is_doubled ? "lies on its neighbour, seen from above"
                                    : "is too near its neighbour for the turn between them",
                         apart);
    }
    if (!kept->height.set) kept->height = twin->height;
    if (!kept->above.set && twin->above.set) kept->terrain_shift = twin->terrain_shift;
    if (!kept->above.set) kept->above = twin->above;
    if (!kept->grade.set) kept->grade = twin->grade;
    if (!kept->heading.set) kept->heading = twin->heading;
}

static bool are_twins(const wbm_waypoint *a, const wbm_waypoint *b) {
    return wbm_xz_distance(a->place, b->place) < WBM_SAME_POINT;
}

/* Radians between a leg and the way that the road comes or goes by at one of its ends. A gentle turn does not count
 * where that way is over `room` metres long, and so can take it up. */
static double turn_beside(wbm_xz leg, const wbm_waypoint *point, const wbm_waypoint *from, const wbm_waypoint *to,
                          double room) {
    if (!point->heading.set && (!from || !to)) return 0;
    const wbm_xz way = point->heading.set ? wbm_direction_of(point->heading.value) : wbm_xz_sub(to->place, from->place);
    const double turn = fabs(wbm_xz_turn(leg, way));
    return turn < GENTLE_TURN && wbm_xz_length(way) > room ? 0 : turn;
}

static double jog_reach(const wbm_waypoint *point) {
    return wbm_max(wbm_max(point->reach[0], point->reach[1]), LEAST_JOG_REACH);
}

/* Whether the leg from `a` to `b` is a mere jog, which the road could only follow by pinching itself to nothing. */
static bool is_jog(const wbm_horizontal_alignment *plan, const wbm_waypoint *before, const wbm_waypoint *a,
                   const wbm_waypoint *b, const wbm_waypoint *after) {
    const wbm_xz leg = wbm_xz_sub(b->place, a->place);
    const double length = wbm_xz_length(leg);
    if (length >= JOG_REACHES * jog_reach(b)) return false;
    const double room = plan->curve == WBM_CURVE_SMOOTH ? jog_reach(b) : INFINITY;
    return length <
           jog_reach(b) / 2 * wbm_max(turn_beside(leg, a, before, a, room), turn_beside(leg, b, b, after, room));
}

/* Whether there would be a road left without its jogs. */
static bool outreaches_a_jog(const wbm_horizontal_alignment *plan) {
    for (const wbm_waypoint *point = plan->points; point < plan->points + plan->count; point++) {
        if (wbm_xz_distance(point->place, plan->points->place) >= JOG_REACHES * jog_reach(point)) return true;
    }
    return false;
}

/* Keeps the points that the road can tell apart, and gives for each given one the kept one that stands for it. */
static size_t *thin_out(wbm_horizontal_alignment *plan, bool drops_jogs) {
    wbm_waypoint *points = plan->points;
    const size_t given = plan->count;
    size_t *kept_as = WBM_ARENA_NEW(plan->arena, size_t, given);
    plan->count = 1;
    for (size_t i = 1; i < given; i++) {
        wbm_waypoint *last = &points[plan->count - 1], here = points[i];
        const bool is_end = !plan->closed && i + 1 == given;
        const wbm_waypoint *before = plan->count > 1 ? last - 1 : plan->closed ? &points[given - 1] : NULL;
        const bool is_spare = drops_jogs && plan->count + given - i > 2u + plan->closed;
        const bool is_twin = are_twins(last, &here);
        if (!is_twin && !(is_spare && is_jog(plan, before, last, &here, is_end ? NULL : &points[(i + 1) % given]))) {
            points[plan->count++] = here;
        } else if (!is_twin && is_end && !are_twins(last - 1, &here)) {
            absorb(plan->problems, &here, last); /* Other roads may meet an end, so it stays. */
            *last = here;
        } else {
            absorb(plan->problems, last, &here);
        }
        kept_as[i] = plan->count - 1;
    }
    while (plan->closed && plan->count > 2) {
        const wbm_waypoint *last = &points[plan->count - 1];
        if (!are_twins(last, points) &&
            !(drops_jogs && plan->count > 3 && is_jog(plan, last - 1, last, points, points + 1)))
            break;
        absorb(plan->problems, points, last);
        plan->count--;
    }
    return kept_as;
}

const size_t *wbm_alignment_list_waypoints(const wbm_alignment *alignment, wbm_horizontal_alignment *plan) {
    const wbm_road_desc *desc = &alignment->spec->desc;
    plan->points = wbm_arena_alloc(plan->arena, desc->point_count + 1, sizeof *plan->points);
    if (alignment->anchor.profile) plan->points[plan->count++] = waypoint_at_anchor(&alignment->anchor);
    const size_t first = plan->count;
    const wbm_profile *profile = desc->profile;
    for (size_t i = 0; i < desc->point_count; i++) {
        if (desc->points[i].change.profile) profile = desc->points[i].change.profile;
        plan->points[plan->count++] = waypoint_from(alignment->spec, i, profile);
    }
    /* Twins go first, since the leg between them has no direction to judge a turn by. */
    size_t *waypoint_of = thin_out(plan, false) + first;
    const size_t distinct = plan->count, *kept_as = thin_out(plan, outreaches_a_jog(plan));
    for (size_t i = 0; i < desc->point_count; i++)
        waypoint_of[i] = waypoint_of[i] < distinct ? kept_as[waypoint_of[i]] : plan->count;
    return waypoint_of;
}
