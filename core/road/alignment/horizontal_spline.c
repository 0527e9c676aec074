/* A clothoid spline through the points: the headings at which the curvatures of neighbouring spans agree. */
#include "road/alignment/horizontal.h"

#define SOLVER_ROUNDS 12
#define SWEEPS_PER_ROUND 10
/* Radians: headings that move less than this have settled. */
#define SETTLED 1e-9
/* A span this many times as long as its neighbour would be thrown wide by a bend there, so a guide holds it in. */
#define UNEVEN_RATIO 6.0
#define GUIDE_SPANS 2.0
#define GUIDE_WIDTHS 4.0
/* Radians: a smaller bend needs no guide. */
#define GUIDE_BEND 0.15
/* Radians: a greater one lays the next leg back along the last. */
#define REVERSAL (WBM_PI - 0.15)

typedef struct knot {
    wbm_pose pose;
    wbm_waypoint *point; /* NULL for a guide. */
    bool has_heading, has_curvature;
    /* Of the span that starts here. */
    double chord, chord_heading, curvatures[2];
    double correction, best_heading;
} knot;

typedef struct spline {
    WBM_ARRAY(knot) knots;
    bool closed;
} spline;

static knot *next_of(const spline *curve, size_t i) {
    return i + 1 < curve->knots.count ? &curve->knots.items[i + 1] : curve->closed ? curve->knots.items : NULL;
}

static knot *previous_of(const spline *curve, size_t i) {
    return i > 0 ? &curve->knots.items[i - 1] : curve->closed ? &curve->knots.items[curve->knots.count - 1] : NULL;
}

/* How far from `point` a guide should stand on the span to `far`, given the point on its other side. 0 for none. */
static double guide_distance(const wbm_waypoint *other, const wbm_waypoint *point, const wbm_waypoint *far) {
    const wbm_xz behind = wbm_xz_sub(point->place, other->place), ahead = wbm_xz_sub(far->place, point->place);
    const double near = wbm_xz_length(behind), length = wbm_xz_length(ahead);
    if (point->heading.set || length < UNEVEN_RATIO * near) return 0;
    if (fabs(wbm_xz_turn(behind, ahead)) < GUIDE_BEND) return 0;
    const double distance = wbm_max(GUIDE_SPANS * near, GUIDE_WIDTHS * wbm_max(point->reach[0], point->reach[1]));
    return distance <= 0.45 * length ? distance : 0;
}

static void list_knots(const wbm_horizontal_alignment *plan, spline *curve) {
    const size_t count = plan->count;
    WBM_ARENA_RESERVE(plan->arena, &curve->knots, count);
    for (size_t i = 0; i < count; i++) {
        wbm_waypoint *point = &plan->points[i];
        const wbm_pose pose = {point->place, point->heading.value, point->curvature.value};
        WBM_APPEND(plan->arena, &curve->knots, (knot){pose, point, point->heading.set, point->curvature.set});
        if (i + 1 == count && !plan->closed) break;
        const wbm_waypoint *next = &plan->points[(i + 1) % count];
        const double guides[2] = {
            i > 0 || plan->closed ? guide_distance(&plan->points[(i + count - 1) % count], point, next) : 0,
            i + 2 < count || plan->closed ? guide_distance(&plan->points[(i + 2) % count], next, point) : 0};
        for (int end = 0; end < 2; end++) {
            if (guides[end] == 0) continue;
            const wbm_xz along = wbm_xz_unit(wbm_xz_sub(next->place, point->place));
            const wbm_xz place =
                end ? wbm_xz_along(next->place, along, -guides[1]) : wbm_xz_along(point->place, along, guides[0]);
            WBM_APPEND(plan->arena, &curve->knots, (knot){{place, wbm_heading_of(along), 0}, NULL, true, true});
        }
    }
}

static void guess_headings(const spline *curve) {
    for (size_t i = 0; i < curve->knots.count; i++) {
        knot *here = &curve->knots.items[i];
        const knot *next = next_of(curve, i);
        if (!next) continue;
        here->chord = wbm_xz_distance(here->pose.place, next->pose.place);
        here->chord_heading = wbm_heading_of(wbm_xz_sub(next->pose.place, here->pose.place));
    }
    for (size_t i = 0; i < curve->knots.count; i++) {
        knot *here = &curve->knots.items[i];
        const knot *before = previous_of(curve, i);
        if (here->has_heading) continue;
        here->pose.heading = before ? before->chord_heading : here->chord_heading;
        if (!before || !next_of(curve, i)) continue;
        double bend = wbm_wrapped(here->chord_heading - before->chord_heading);
        if (fabs(bend) > WBM_PI - SETTLED) bend = WBM_PI; /* Straight back: always round to the right. */
        here->pose.heading += bend * wbm_clamp(before->chord / (before->chord + here->chord), 0.25, 0.75);
    }
}

static void measure_spans(const spline *curve) {
    for (size_t i = 0; i < curve->knots.count; i++) {
        knot *here = &curve->knots.items[i];
        const knot *next = next_of(curve, i);
        here->correction = 0;
        if (!next) continue;
        const wbm_clothoid span = wbm_clothoid_fit(here->pose, next->pose);
        here->curvatures[0] = span.start.curvature;
        here->curvatures[1] = span.start.curvature + span.sharpness * span.length;
    }
}

/* Solves for the corrections as if all angles were small, and gives their size. Open ends run out straight. */
static double find_corrections(const spline *curve) {
    double size = 0;
    for (int sweep = 0; sweep < SWEEPS_PER_ROUND; sweep++) {
        size = 0;
        for (size_t i = 0; i < curve->knots.count; i++) {
            knot *here = &curve->knots.items[i];
            if (here->has_heading) continue;
            const knot *before = previous_of(curve, i), *next = next_of(curve, i);
            double jump = 0, stiffness = 0;
            if (before) {
                jump += before->curvatures[1] + 2 * before->correction / before->chord;
                stiffness += 4 / before->chord;
            }
            if (next) {
                jump -= here->curvatures[0] - 2 * next->correction / here->chord;
                stiffness += 4 / here->chord;
            }
            here->correction = -jump / stiffness;
            size = wbm_max(size, fabs(here->correction));
        }
    }
    return size;
}

/* Keeps a heading from pointing back along either of its spans, which would make a loop of it. */
static double held_forward(const spline *curve, size_t i, double heading) {
    const double widest = 0.7 * WBM_PI;
    const knot *here = &curve->knots.items[i], *before = previous_of(curve, i);
    const bool strays = (before && fabs(wbm_wrapped(heading - before->chord_heading)) > widest) ||
                        (next_of(curve, i) && fabs(wbm_wrapped(heading - here->chord_heading)) > widest);
    return strays ? here->pose.heading : heading;
}

static void solve_headings(const spline *curve) {
    double least = INFINITY;
    for (int round = 0; round < SOLVER_ROUNDS && least > SETTLED; round++) {
        measure_spans(curve);
        const double size = find_corrections(curve);
        for (size_t i = 0; i < curve->knots.count; i++) {
            knot *here = &curve->knots.items[i];
            if (size < least) here->best_heading = here->pose.heading;
            here->pose.heading = held_forward(curve, i, here->pose.heading + here->correction);
        }
        least = wbm_min(least, size);
    }
    for (size_t i = 0; i < curve->knots.count; i++)
        curve->knots.items[i].pose.heading = curve->knots.items[i].best_heading;
    measure_spans(curve);
}

/* Where the spans still disagree they meet in between, nearer to the shorter one, which has less room to give way. */
static void agree_on_curvatures(const spline *curve) {
    for (size_t i = 0; i < curve->knots.count; i++) {
        knot *here = &curve->knots.items[i];
        const knot *before = previous_of(curve, i), *next = next_of(curve, i);
        if (here->has_curvature) continue;
        if (before && next) {
            here->pose.curvature =
                wbm_lerp(before->curvatures[1], here->curvatures[0], before->chord / (before->chord + here->chord));
        } else {
            here->pose.curvature = before ? before->curvatures[1] : here->curvatures[0];
        }
    }
}

void wbm_lay_join(wbm_horizontal_alignment *plan, wbm_pose from, wbm_pose to, const wbm_waypoint *near) {
    size_t added = plan->clothoids.count;
    if (!wbm_clothoids_join(plan->arena, &plan->clothoids, from, to)) {
        wbm_problems_add(plan->problems, "abrupt_bend", wbm_waypoint_position(near),
                         "no smooth curve fits near points[%zu], so the curvature jumps there", near->number);
    }
    for (; added < plan->clothoids.count; added++) plan->length += plan->clothoids.items[added].length;
}

static void report_reversals(const wbm_horizontal_alignment *plan, const spline *curve) {
    for (size_t i = 0; i < curve->knots.count; i++) {
        const knot *here = &curve->knots.items[i], *before = previous_of(curve, i);
        if (here->has_heading || !before || !next_of(curve, i)) continue;
        if (fabs(wbm_wrapped(here->chord_heading - before->chord_heading)) < REVERSAL) continue;
        wbm_problems_add(plan->problems, "tight_bend", wbm_waypoint_position(here->point),
                         "the road turns straight back at points[%zu], so it swings wide through it",
                         here->point->number);
    }
}

void wbm_lay_clothoid_spline(wbm_horizontal_alignment *plan) {
    spline curve = {.closed = plan->closed};
    wbm_pin_straights(plan);
    list_knots(plan, &curve);
    guess_headings(&curve);
    report_reversals(plan, &curve);
    solve_headings(&curve);
    agree_on_curvatures(&curve);
    const wbm_waypoint *last_point = plan->points;
    for (size_t i = 0; i < curve.knots.count; i++) {
        const knot *here = &curve.knots.items[i], *next = next_of(&curve, i);
        if (here->point) {
            here->point->distance = plan->length;
            last_point = here->point;
        }
        if (next)
            (last_point->starts_straight ? wbm_lay_straight : wbm_lay_join)(plan, here->pose, next->pose, last_point);
    }
}
