/* The moves of a survey's search, and what they cost.
 *
 * A move is an arc of one length, with one of a few curvatures, and its height goes towards the ground as far as the
 * grade lets it. So every road that the search holds keeps the radius and the grade, and pays for its earthworks. A
 * state near the stop also tries the one arc that ends exactly on it. */
#include "world/survey/search/state.h"

/* Of the tightest bend here to that of the road, which leaves later stages room to move. */
#define RADIUS_FACTOR 1.04
/* Metres: the shortest move, which is also the longest way between two samples of the land, and the longest. */
#define SHORTEST_MOVE 12.0
#define LONGEST_MOVE 72.0
/* Metres over the ground up to which a road that has far to climb goes on climbing. */
#define CLIMBING_FILL 2.0
/* Metres of a climb that count as having grade to spare, for each level metre after them. */
#define CLIMB_RELIEF 3.0
/* A last arc starts within so many moves of its stop, or within the radius, and this cosine of its direction. */
#define ARRIVAL_MOVES 4.0
#define ARRIVAL_COSINE 0.7

typedef wbm_survey_searcher search;
typedef wbm_survey_state state;

static wbm_survey_spot spot_at(const search *work, const state *at) {
    const wbm_survey_reading reading = wbm_survey_read(work->raster, at->place);
    return wbm_survey_spot_of(work->task, &reading, at->place, at->direction);
}

/* Of making up a height that the grade does not allow here, by a ramp that starts earlier. */
static double ramp_cost(const search *work, double height) {
    return fabs(height) / work->grade * (1.5 + wbm_survey_works_rate(work->task, height / 2));
}

/* The same at a state. Where the road before it is as steep as the search lets it be, the grade that is in hand makes
 * up some of the height, and the rest lifts all of that climb off the ground. */
static double lift_cost(const search *work, const state *at, double lift) {
    const double length = at->climb * lift > 0 ? fabs(at->climb) : 0;
    const double beyond = wbm_max(fabs(lift) - length * (work->task->grade - work->grade) / 2, 0);
    return ramp_cost(work, lift) + length * wbm_survey_works_rate(work->task, copysign(0.7 * beyond, lift));
}

static void advance(state *at, wbm_clothoid_end part, double curvature, double length) {
    at->place = wbm_xz_add(at->place, wbm_turned(part.offset, at->direction));
    at->direction = wbm_turned(part.direction, at->direction);
    at->heading += curvature * length;
    at->length += length;
}

/* Takes the height towards a wanted one, and pays for that length of road. */
static void settle(const search *work, state *at, const wbm_survey_spot *spot, double wanted, double length) {
    const double most = work->grade * length;
    const double within = wbm_clamp(wbm_survey_allowed_height(spot, wanted), at->height - most, at->height + most);
    const double share = (within - at->height) / most, unused = (1 - copysign(1, at->climb) * share) * length;
    const double climb = fabs(at->climb) + length - unused * CLIMB_RELIEF;
    at->climb = climb > 0 && at->climb != 0 ? copysign(climb, at->climb) : share * length;
    at->height = wbm_survey_allowed_height(spot, within);
    at->above = at->height - wbm_survey_surface(spot);
    at->cost += length * wbm_survey_rate(work->task, spot, at->height);
    if (at->height != within) at->cost += lift_cost(work, at, at->height - within);
}

/* The cost to go for a road that first gets back to the ground, which on a slope it can do sideways. While it has
 * further to climb than to go, it gains nothing by nearing the stop: it would circle that, and shut itself out. */
static double estimate_by_ground(const search *work, const wbm_survey_advice *advice, const wbm_survey_spot *spot,
                                 double height) {
    const double above = height - wbm_survey_surface(spot);
    const double back = wbm_survey_works_rate(work->task, above) * fabs(above) / (2 * work->grade + spot->slope);
    const double saving = wbm_min(advice->height_price * above, fabs(advice->height_price) * 2 * CLIMBING_FILL);
    return wbm_max(advice->cost + back - saving, wbm_survey_climb_to_goal(work, height) + back);
}

static double estimate_by_span(const search *work, const wbm_survey_span *span, wbm_xz place, double height) {
    if (!span) return INFINITY;
    const double length = wbm_xz_distance(place, span->exit);
    const double missed = fabs(span->height - height) - work->task->grade * length;
    return span->cost + span->rate * length + (missed > 0 ? ramp_cost(work, missed) : 0);
}

/* For a road that has further to climb than to go: the guide asks far more for switchbacks up a cliff than a winding
 * tunnel takes, and most of all at the foot of it, which would keep the beam from entering. */
static double estimate_by_tunnel(const search *work, const state *at) {
    const double climb = wbm_survey_climb_to_goal(work, at->height),
                 distance = wbm_xz_distance(at->place, work->goal->place);
    return work->is_steep && climb > distance ? climb * (1 + wbm_survey_tunnel_rate(work->task)) + distance : INFINITY;
}

static double wanted_height(const search *work, const wbm_survey_advice *advice, const wbm_survey_spot *spot,
                            const state *at, double length) {
    const wbm_survey_span *span = advice->span;
    if (span &&
        estimate_by_span(work, span, at->place, at->height) < estimate_by_ground(work, advice, spot, at->height))
        return wbm_lerp(at->height, span->height, length / (length + wbm_xz_distance(at->place, span->exit)));
    return wbm_survey_surface(spot) + CLIMBING_FILL * wbm_clamp(advice->height_price * work->grade, -1, 1);
}

static void offer_move(search *work, const state *from, int move) {
    const wbm_survey_move *shape = &work->shapes[move];
    const double length = work->move_length / work->parts;
    state *to = &work->offered.items[work->offered.count];
    *to = *from;
    to->move = move;
    to->cost += shape->cost + (move != from->move && move != WBM_SURVEY_STRAIGHT ? WBM_SURVEY_ARC_COST : 0);
    for (int part = 1; part <= work->parts; part++) {
        advance(to, shape->part, shape->curvature, length);
        const wbm_survey_spot spot = spot_at(work, to);
        if (spot.clearance < 0) return;
        const wbm_survey_advice advice = wbm_survey_advise(work->guide, to->place, &spot);
        if (advice.cost == INFINITY && !advice.span) return;
        settle(work, to, &spot, wanted_height(work, &advice, &spot, to, length), length);
        if (part < work->parts) continue;
        const double rest =
            wbm_min(wbm_min(estimate_by_ground(work, &advice, &spot, to->height), estimate_by_tunnel(work, to)),
                    estimate_by_span(work, advice.span, to->place, to->height));
        work->candidates[0][work->offered.count] =
            (wbm_survey_candidate){(float)to->cost, (float)wbm_max(rest, wbm_survey_climb_to_goal(work, to->height)),
                                   (uint16_t)work->offered.count};
    }
    work->offered.count++;
}

/* The arc that leaves a state and ends on a place ahead of it. */
static wbm_survey_step arc_to(const state *from, wbm_xz place) {
    const wbm_xz chord = wbm_xz_sub(place, from->place);
    const double length = wbm_xz_length(chord), half_turn = wbm_xz_turn(from->direction, chord);
    const double sine = wbm_xz_cross(from->direction, chord) / length;
    return (wbm_survey_step){from->place, from->direction, 2 * sine / length,
                             fabs(sine) > 1e-9 ? length * half_turn / sine : length};
}

static wbm_clothoid_end arc_end(double curvature, double length) {
    const wbm_pose end = wbm_clothoid_at(&(wbm_clothoid){{.curvature = curvature}}, length);
    return (wbm_clothoid_end){end.place, wbm_direction_of(end.heading)};
}

/* Whether the road so far is long enough to climb from the last stop that has a height. */
static bool has_room_to_climb(const search *work, const state *at) {
    const wbm_survey_stop *goal = work->goal;
    return !goal->has_height || fabs(goal->height - work->pinned) <= at->length * (work->grade + work->task->grade) / 2;
}

static void try_to_arrive(search *work, const state *from) {
    const wbm_survey_stop *goal = work->goal;
    const wbm_xz chord = wbm_xz_sub(goal->place, from->place);
    const double distance = wbm_xz_length(chord);
    if (distance > wbm_max(ARRIVAL_MOVES * work->move_length, work->radius) ||
        wbm_xz_dot(chord, from->direction) < ARRIVAL_COSINE * distance ||
        (distance < work->move_length / 2 && from->move != WBM_SURVEY_NO_MOVE))
        return;
    const wbm_survey_step arc = arc_to(from, goal->place);
    if (fabs(arc.curvature) * work->radius > 1) return;
    const int parts = (int)ceil(arc.length / SHORTEST_MOVE);
    const double length = arc.length / parts;
    const wbm_clothoid_end part = arc_end(arc.curvature, length);
    state at = *from;
    at.cost += wbm_survey_bend_cost(arc.curvature * arc.length, 1 / wbm_max(fabs(arc.curvature), 1e-9));
    for (int k = 0; k < parts; k++) {
        advance(&at, part, arc.curvature, length);
        const wbm_survey_spot spot = spot_at(work, &at);
        if (spot.clearance < 0 || wbm_survey_meets_itself(work, &at, 1 + (uint32_t)(k / work->parts))) return;
        settle(work, &at, &spot, goal->has_height ? wbm_lerp(at.height, goal->height, 1.0 / (parts - k)) : spot.ground,
               length);
    }
    if (!has_room_to_climb(work, &at)) return;
    if (goal->has_height) {
        at.cost += 2 * lift_cost(work, &at, goal->height - at.height);
        at.height = goal->height;
        at.length = 0;
    }
    at.place = goal->place;
    at.move = WBM_SURVEY_NO_MOVE;
    state *best = &work->arrivals[(uint32_t)wbm_survey_floor(at.heading * WBM_SURVEY_SECTORS / (2 * WBM_PI)) %
                                  WBM_SURVEY_SECTORS];
    if (at.cost >= best->cost) return;
    *best = at;
    wbm_survey_extend_trail(work, best);
    work->best_arrival = wbm_min(work->best_arrival, at.cost);
}

void wbm_survey_expand(search *work, const state *from) {
    try_to_arrive(work, from);
    /* A bend passes into one to the other side only by a straight, which leaves room for its spirals. */
    const int first = from->move > WBM_SURVEY_STRAIGHT && from->move != WBM_SURVEY_NO_MOVE ? WBM_SURVEY_STRAIGHT : 0;
    const int last = from->move < WBM_SURVEY_STRAIGHT ? WBM_SURVEY_STRAIGHT : WBM_SURVEY_MOVES - 1;
    for (int move = first; move <= last; move++) offer_move(work, from, move);
}

wbm_survey_step wbm_survey_repeat_move(const search *work, state *at, int move, const wbm_survey_stop *stop) {
    wbm_survey_step step =
        stop ? arc_to(at, stop->place)
             : (wbm_survey_step){at->place, at->direction, work->shapes[move].curvature, work->move_length};
    step.stop = stop;
    advance(at, arc_end(step.curvature, step.length), step.curvature, step.length);
    return step;
}

void wbm_survey_shape_moves(search *work) {
    const wbm_survey_task *task = work->task;
    work->grade = wbm_survey_planned_grade(task);
    work->radius = task->radius * RADIUS_FACTOR;
    work->parts = (int)wbm_clamp(round(0.5 * work->radius / SHORTEST_MOVE), 1, LONGEST_MOVE / SHORTEST_MOVE);
    work->move_length = work->parts * SHORTEST_MOVE;
    /* Only the ends of moves are compared, and the road between them may come nearer. */
    work->spacing = wbm_xz_length((wbm_xz){wbm_survey_spacing(task) + 1 + task->attempt, 0.7 * work->move_length});
    for (int move = 0; move < WBM_SURVEY_MOVES; move++) {
        const int side = (move > WBM_SURVEY_STRAIGHT) - (move < WBM_SURVEY_STRAIGHT);
        const double radius = ldexp(work->radius, WBM_SURVEY_STRAIGHT - side * (move - WBM_SURVEY_STRAIGHT));
        work->shapes[move] = (wbm_survey_move){side / radius, arc_end(side / radius, SHORTEST_MOVE),
                                               wbm_survey_bend_cost(side * work->move_length / radius, radius)};
    }
}
