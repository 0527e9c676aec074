/* Straight legs, with each corner rounded by a spiral, an arc and a spiral. */
#include "road/alignment/horizontal.h"

#define DEFAULT_RADIUS 50.0
/* Radians: a corner that turns less is straight, and one that turns more goes back on itself. */
#define LEAST_TURN 1e-9
#define GREATEST_TURN (WBM_PI - 0.01)
/* Metres: a shorter leg is no leg. */
#define NO_LENGTH 1e-7
/* The share of a leg that corners may use when a free curve has to fit on it too. */
#define SHARE_BESIDE_FREE_CURVE 0.5
/* A corner whose radius would have to shrink below this share of what the road needs is passed through instead. */
#define HOPELESS_SHARE 0.3

typedef struct corner {
    wbm_waypoint *point;
    double leg, leg_heading; /* Of the leg that starts here. */
    double turn, radius, spiral;
    double setback; /* From the point to where the rounding starts. */
    double needed;  /* The least radius that does not fold the road. */
    bool is_passed; /* The road goes through the point, with `heading`. */
    bool is_free;   /* Passed with a heading that may differ from its legs'. */
    double heading;
} corner;

typedef struct arcs {
    wbm_horizontal_alignment *plan;
    corner *corners;
} arcs;

static corner *corner_after(const arcs *work, size_t i) { return &work->corners[(i + 1) % work->plan->count]; }
static corner *corner_before(const arcs *work, size_t i) {
    return &work->corners[(i + work->plan->count - 1) % work->plan->count];
}

static void measure_setback(corner *here) {
    here->spiral = wbm_min(here->point->spiral, here->radius * fabs(here->turn));
    const wbm_clothoid easing = {.sharpness = here->spiral > 0 ? 1 / (here->radius * here->spiral) : 0};
    const wbm_pose end = wbm_clothoid_at(&easing, here->spiral);
    const wbm_xz centre = wbm_xz_along(end.place, wbm_xz_right(wbm_direction_of(end.heading)), here->radius);
    here->setback = centre.x + centre.z * wbm_tan(fabs(here->turn) / 2);
}

static void pass_through(corner *here, double heading, bool is_free) {
    here->is_passed = true;
    here->is_free = is_free;
    here->heading = heading;
    here->setback = 0;
}

static void size_corner(const arcs *work, size_t i) {
    corner *here = &work->corners[i];
    const double arriving = corner_before(work, i)->leg_heading;
    const bool is_end = !work->plan->closed && (i == 0 || i + 1 == work->plan->count);
    here->turn = is_end ? 0 : wbm_wrapped(here->leg_heading - arriving);
    if (fabs(here->turn) > WBM_PI - LEAST_TURN) here->turn = WBM_PI;
    if (here->point->heading.set) {
        pass_through(here, here->point->heading.value, true);
    } else if (fabs(here->turn) < LEAST_TURN) {
        pass_through(here, is_end && i > 0 ? arriving : here->leg_heading, false);
    } else {
        here->needed = wbm_max(here->point->reach[here->turn > 0] / WBM_BEND_FILL, 0.1);
        here->radius = wbm_max(wbm_or(here->point->radius, DEFAULT_RADIUS), here->needed * (1 + NO_LENGTH));
        if (fabs(here->turn) < GREATEST_TURN) measure_setback(here);
    }
}

/* The factor by which the two corners of a leg must shrink to fit on it. */
static double room_on_leg(const corner *from, const corner *to) {
    const double room = from->leg * (from->is_free || to->is_free ? SHARE_BESIDE_FREE_CURVE : 1);
    return from->setback + to->setback > room ? room / (from->setback + to->setback) : 1;
}

static double room_at(const arcs *work, size_t i) {
    const corner *here = &work->corners[i];
    return wbm_min(room_on_leg(corner_before(work, i), here), room_on_leg(here, corner_after(work, i)));
}

static void report_corner(const arcs *work, const corner *here, double scale) {
    const wbm_waypoint *point = here->point;
    const wbm_vec3 at = wbm_waypoint_position(point);
    if (point->radius.set && here->radius > point->radius.value) {
        wbm_problems_add(
            work->plan->problems, "tight_bend", at,
            "a radius of %g m at points[%zu] would fold a road that reaches %.3g m inward; it is %.3g m instead",
            point->radius.value, point->number, point->reach[here->turn > 0], here->radius);
    } else if (point->radius.set && here->radius < point->radius.value * (1 - NO_LENGTH)) {
        wbm_problems_add(work->plan->problems, "radius_too_large", at,
                         "a radius of %g m does not fit at points[%zu]; it is %.3g m instead", point->radius.value,
                         point->number, here->radius);
    } else if (here->spiral < point->spiral * (1 - NO_LENGTH) && (scale < 1 || fabs(here->turn) > 0.01)) {
        wbm_problems_add(work->plan->problems, "spiral_too_long", at,
                         "spirals of %g m do not fit at points[%zu]; they are %.3g m instead", point->spiral,
                         point->number, here->spiral);
    }
}

static void pass_hopeless_corners(const arcs *work) {
    for (size_t i = 0; i < work->plan->count; i++) {
        corner *here = &work->corners[i];
        if (here->is_passed) continue;
        if (fabs(here->turn) < GREATEST_TURN) {
            const double leg = wbm_min(corner_before(work, i)->leg, here->leg);
            if (leg / wbm_tan(fabs(here->turn) / 2) >= HOPELESS_SHARE * here->needed * 2) continue;
        }
        pass_through(here, here->leg_heading - here->turn / 2, true);
        wbm_problems_add(work->plan->problems, "tight_bend", wbm_waypoint_position(here->point),
                         "no arc fits the corner at points[%zu], so the road swings wide through it",
                         here->point->number);
    }
}

static void fit_corners(const arcs *work) {
    const size_t count = work->plan->count;
    pass_hopeless_corners(work);
    /* No corner needs more than its shorter leg, so a huge one leaves its neighbours their share. */
    double *scales = WBM_ARENA_NEW(work->plan->arena, double, count);
    for (size_t i = 0; i < count; i++) {
        corner *here = &work->corners[i];
        const double leg = wbm_min(corner_before(work, i)->leg, here->leg);
        scales[i] = here->setback > leg ? leg / here->setback : 1;
        here->setback *= scales[i];
    }
    double *shrinks = WBM_ARENA_NEW(work->plan->arena, double, count);
    for (size_t i = 0; i < count; i++) shrinks[i] = room_at(work, i);
    for (size_t i = 0; i < count; i++) {
        corner *here = &work->corners[i];
        if (here->is_passed) continue;
        here->setback *= shrinks[i];
        here->radius *= scales[i] * shrinks[i];
        here->spiral *= scales[i] * shrinks[i];
        report_corner(work, here, scales[i] * shrinks[i]);
    }
}

/* Where the road enters (-1) or leaves (1) a corner. */
static wbm_pose corner_pose(const arcs *work, size_t i, int way) {
    const corner *here = &work->corners[i];
    if (here->is_passed) return (wbm_pose){here->point->place, here->heading, here->point->curvature.value};
    const corner *leg = way > 0 ? here : corner_before(work, i), *far = way > 0 ? corner_after(work, i) : leg;
    const wbm_xz along = wbm_xz_unit(wbm_xz_sub(far->point->place, here->point->place));
    return (wbm_pose){wbm_xz_along(here->point->place, along, here->setback), leg->leg_heading, 0};
}

static wbm_pose add_clothoid(wbm_horizontal_alignment *plan, wbm_pose start, double from, double to, double length) {
    if (length < NO_LENGTH) return start;
    start.curvature = from;
    const wbm_clothoid clothoid = {start, (to - from) / length, length};
    WBM_APPEND(plan->arena, &plan->clothoids, clothoid);
    plan->length += length;
    return wbm_clothoid_at(&clothoid, length);
}

/* Adds the first (0) or the second (1) half of a corner's rounding. The point lies between them. */
static void add_half_corner(const arcs *work, size_t i, int half) {
    const corner *here = &work->corners[i];
    if (here->is_passed) return;
    const double curvature = copysign(1 / here->radius, here->turn);
    const double arc = wbm_max(0, here->radius * fabs(here->turn) - here->spiral) / 2;
    wbm_horizontal_alignment unused = {.arena = work->plan->arena};
    wbm_horizontal_alignment *first = half ? &unused : work->plan;
    wbm_pose pose = add_clothoid(first, corner_pose(work, i, -1), 0, curvature, here->spiral);
    pose = add_clothoid(first, pose, curvature, curvature, arc);
    if (!half) return;
    pose = add_clothoid(work->plan, pose, curvature, curvature, arc);
    add_clothoid(work->plan, pose, curvature, 0, here->spiral);
}

void wbm_lay_arcs(wbm_horizontal_alignment *plan) {
    const arcs work = {plan, WBM_ARENA_NEW(plan->arena, corner, plan->count)};
    for (size_t i = 0; i < plan->count; i++) {
        const wbm_xz leg = wbm_xz_sub(plan->points[(i + 1) % plan->count].place, plan->points[i].place);
        work.corners[i] =
            (corner){.point = &plan->points[i], .leg = wbm_xz_length(leg), .leg_heading = wbm_heading_of(leg)};
    }
    wbm_pin_straights(plan);
    for (size_t i = 0; i < plan->count; i++) size_corner(&work, i);
    fit_corners(&work);
    for (size_t i = 0; i < plan->count; i++) {
        const size_t next = (i + 1) % plan->count;
        const corner *from = &work.corners[i], *to = &work.corners[next];
        plan->points[i].distance = plan->length;
        if (next == 0 && !plan->closed) break;
        add_half_corner(&work, i, 1);
        if (from->is_free || to->is_free) {
            (from->point->starts_straight ? wbm_lay_straight : wbm_lay_join)(plan, corner_pose(&work, i, 1),
                                                                             corner_pose(&work, next, -1), to->point);
        } else {
            wbm_pose start = corner_pose(&work, i, 1);
            start.heading = from->leg_heading;
            add_clothoid(plan, start, 0, 0, from->leg - from->setback - to->setback);
        }
        add_half_corner(&work, next, 0);
    }
}
