/* A beam search over position, heading and height, with states that are continuous as in hybrid A*.
 *
 * A move is an arc of one length, with one of a few curvatures, and its height goes towards the ground as far as the
 * grade lets it. So every road that the search holds keeps the radius and the grade, and pays for its earthworks. Each
 * generation keeps the few hundred states whose cost so far, plus the guide's estimate of the rest, is least. That
 * bounds the work for each metre of road, however rough the land is.
 *
 * The guide knows nothing of headings, so a state that has just paid for a hairpin looks worse than one that puts it
 * off. Only a few states are therefore kept from each niche, which is a block of land and a sector of headings. For
 * the same reason the whole beam could linger before something dear that the guide has missed, so a small part of it is
 * chosen mostly for its progress. A state near the stop tries the one arc that ends exactly on it. */
#include "world/survey/search.h"

#include "base/assert.h"
#include "base/hash.h"
#include "road/alignment/clothoid.h"
#include "world/survey/guide.h"
#include "world/survey/ranking.h"
#include "world/survey/trail.h"

/* Of the tightest bend here to that of the road, which leaves later stages room to move. */
#define RADIUS_FACTOR 1.04
/* Metres: the shortest move, which is also the longest way between two samples of the land, and the longest. */
#define SHORTEST_MOVE 12.0
#define LONGEST_MOVE 72.0
/* What it costs to start another arc, which will be another point of the road. */
#define ARC_COST 8.0
/* Weights on the guide's estimate. The first is about what bends and earthworks add to it. */
#define THRIFTY_WEIGHT 1.25f
#define EAGER_WEIGHT 3.0f
#define RECKLESS_WEIGHT 20.0f
/* Metres over the ground up to which a road that has far to climb goes on climbing. */
#define CLIMBING_FILL 2.0
/* Metres of a climb that count as having grade to spare, for each level metre after them. */
#define CLIMB_RELIEF 3.0
/* The beam's width is this many states over the moves that the road will have, within limits. */
#define STATE_BUDGET 6e4
#define NARROWEST_BEAM 140.0
#define WIDEST_BEAM 400.0
/* Moves across a niche. */
#define NICHE_MOVES 5.0

enum {
    SHARPEST = 4, /* Curvatures to each side, each half the next. */
    MOVES = 2 * SHARPEST + 1,
    NO_MOVE = 2 * SHARPEST + 1, /* In a trail: it starts here, or has come by a last arc to a stop. */
    SECTORS = 16,
    STARTS = 64,
    NICHES_PER_BEAM = 64,
    LAST_GENERATIONS = 12, /* After the first arrival, in which a better one may come. */
    SEEN_SLOTS = 1 << 16,
    NICHE_SLOTS = 1 << 13,
};

typedef wbm_survey_trail trail;

typedef struct state {
    wbm_xz place, direction;
    double heading, height, above, length;
    double climb; /* Metres of road for which it has risen, or if negative fallen, with no grade to spare. */
    double cost;
    const trail *trail; /* Its own once it is kept, and until then its parent's. */
    int move;
} state;

/* A move as it is made eastward from the origin, in parts of one length. */
typedef struct move_shape {
    double curvature;
    wbm_clothoid_end part;
    double cost;
} move_shape;

typedef struct seen_state {
    uint32_t tag;
    float cost;
} seen_state;

typedef struct niche {
    uint32_t generation, count;
} niche;

typedef struct search {
    wbm_survey_task *task;
    wbm_survey_raster *raster;
    const wbm_survey_guide *guide;
    size_t stop; /* The number of the goal, in the order of the search. */
    const wbm_survey_stop *goal;
    double planned; /* About how long the road up to it will be. */
    double pinned;  /* The height of the last stop before it that has one. */
    double grade, radius, move_length, spacing;
    int parts;
    move_shape shapes[MOVES]; /* From the sharpest left to the sharpest right. */

    size_t width;
    wbm_survey_trails trails;
    WBM_ARRAY(state) beam, offered;
    wbm_survey_candidate *candidates[2]; /* The second is room to sort them in. */
    size_t candidate_count;
    uint32_t generation;
    seen_state *seen; /* Both are hash tables in which a newcomer takes the slot. */
    niche *niches;
    state arrivals[SECTORS]; /* The best in each. */
    double best_arrival;
} search;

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
    at->above = at->height - wbm_max(spot->ground, spot->lowest);
    at->cost += length * wbm_survey_rate(work->task, spot, at->height);
    if (at->height != within) at->cost += lift_cost(work, at, at->height - within);
}

/* The cost to go for a road that first gets back to the ground, which on a slope it can do sideways. */
static double estimate_by_ground(const search *work, const wbm_survey_advice *advice, const wbm_survey_spot *spot,
                                 double height) {
    const double above = height - wbm_max(spot->ground, spot->lowest);
    const double back = wbm_survey_works_rate(work->task, above) * fabs(above) / (2 * work->grade + spot->slope);
    const double saving = advice->height_price * above;
    return advice->cost + back - wbm_min(saving, fabs(advice->height_price) * 2 * CLIMBING_FILL);
}

static double estimate_by_span(const search *work, const wbm_survey_span *span, wbm_xz place, double height) {
    if (!span) return INFINITY;
    const double length = wbm_xz_distance(place, span->exit);
    const double missed = fabs(span->height - height) - work->task->grade * length;
    return span->cost + span->rate * length + (missed > 0 ? ramp_cost(work, missed) : 0);
}

static double wanted_height(const search *work, const wbm_survey_advice *advice, const wbm_survey_spot *spot,
                            const state *at, double length) {
    const wbm_survey_span *span = advice->span;
    if (span &&
        estimate_by_span(work, span, at->place, at->height) < estimate_by_ground(work, advice, spot, at->height))
        return wbm_lerp(at->height, span->height, length / (length + wbm_xz_distance(at->place, span->exit)));
    return wbm_max(spot->ground, spot->lowest) + CLIMBING_FILL * wbm_clamp(advice->height_price * work->grade, -1, 1);
}

static void offer_move(search *work, const state *from, int move) {
    const move_shape *shape = &work->shapes[move];
    const double length = work->move_length / work->parts;
    state *to = &work->offered.items[work->offered.count];
    *to = *from;
    to->move = move;
    to->cost += shape->cost + (move != from->move && move != SHARPEST ? ARC_COST : 0);
    for (int part = 1; part <= work->parts; part++) {
        advance(to, shape->part, shape->curvature, length);
        const wbm_survey_spot spot = spot_at(work, to);
        if (spot.clearance < 0) return;
        const wbm_survey_advice advice = wbm_survey_advise(work->guide, to->place, &spot);
        if (advice.cost == INFINITY && !advice.span) return;
        settle(work, to, &spot, wanted_height(work, &advice, &spot, to, length), length);
        if (part < work->parts) continue;
        const wbm_survey_stop *goal = work->goal;
        const double rest = wbm_min(estimate_by_ground(work, &advice, &spot, to->height),
                                    estimate_by_span(work, advice.span, to->place, to->height));
        const double climb = goal->has_height ? fabs(goal->height - to->height) / work->grade : 0;
        work->candidates[0][work->offered.count] =
            (wbm_survey_candidate){(float)to->cost, (float)wbm_max(rest, climb), (uint16_t)work->offered.count};
    }
    work->offered.count++;
}

/* A bend passes into one to the other side only by a straight, which leaves room for its spirals. */
static void offer_moves(search *work, const state *from) {
    const int first = from->move > SHARPEST && from->move != NO_MOVE ? SHARPEST : 0;
    const int last = from->move < SHARPEST ? SHARPEST : MOVES - 1;
    for (int move = first; move <= last; move++) offer_move(work, from, move);
}

static wbm_xz offset_of(const search *work, wbm_xz place) { return wbm_xz_sub(place, work->task->stops->place); }

static bool meets_itself(const search *work, wbm_xz place, const trail *before, uint32_t moves) {
    return wbm_survey_trail_is_near(before, offset_of(work, place), moves, work->move_length, work->spacing);
}

static void extend_trail(search *work, state *at) {
    at->trail =
        wbm_survey_trail_after(&work->trails, at->trail, wbm_xz_at(offset_of(work, at->place), at->height), at->move);
}

static uint64_t cell_key(const search *work, const state *at, double cell, double angle) {
    const wbm_xz offset = offset_of(work, at->place);
    return (uint64_t)(uint32_t)wbm_survey_floor(offset.x / cell) * 0x9e3779b1u << 20 ^
           (uint64_t)(uint32_t)wbm_survey_floor(offset.z / cell) * 0x85ebca6bu << 4 ^
           (uint64_t)(uint32_t)wbm_survey_floor(wbm_wrapped(at->heading) / angle) * 0xd1342543de82ef95u;
}

static void keep_unless_outdone(search *work, const state *at) {
    niche *own =
        &work->niches[wbm_mix(cell_key(work, at, NICHE_MOVES * work->move_length, 2 * WBM_PI / SECTORS)) % NICHE_SLOTS];
    if (own->generation != work->generation) *own = (niche){work->generation};
    if (own->count > 1 + work->width / NICHES_PER_BEAM) return;
    const double least_turn = work->shapes[SHARPEST + 1].curvature * work->move_length;
    const uint64_t key = wbm_hash_u64(cell_key(work, at, work->move_length / 2, least_turn) + work->stop,
                                      (uint32_t)wbm_survey_floor(wbm_clamp(at->above, -1e6, 1e6) / 1.5));
    seen_state *seen = &work->seen[key % SEEN_SLOTS];
    const seen_state entry = {(uint32_t)(key >> 32), (float)at->cost};
    if (seen->tag == entry.tag && seen->cost <= entry.cost + ARC_COST) return;
    if (meets_itself(work, at->place, at->trail, 1)) return;
    *seen = entry;
    own->count++;
    state *kept = &work->beam.items[work->beam.count++];
    *kept = *at;
    extend_trail(work, kept);
}

/* Fills the beam up to `width`. The candidates that it has not come to stay. Gives the best estimate. */
static double fill_beam(search *work, float weight, size_t width) {
    wbm_survey_candidate *waiting = work->candidates[0], *sorted = work->candidates[1];
    const size_t count = work->candidate_count;
    const double best = wbm_survey_rank(waiting, count, weight, sorted);
    size_t done = 0;
    while (done < count && work->beam.count < width)
        keep_unless_outdone(work, &work->offered.items[sorted[done++].index]);
    work->candidate_count = count - done;
    memcpy(waiting, sorted + done, work->candidate_count * sizeof *waiting);
    return best;
}

static double select_beam(search *work) {
    work->generation++;
    work->beam.count = 0;
    work->candidate_count = work->offered.count;
    const double best = fill_beam(work, THRIFTY_WEIGHT, work->width - work->width / 5);
    fill_beam(work, EAGER_WEIGHT, work->width - work->width / 12);
    fill_beam(work, RECKLESS_WEIGHT, work->width);
    return best;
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
    if (distance > wbm_max(4 * work->move_length, work->radius) ||
        wbm_xz_dot(chord, from->direction) < 0.7 * distance ||
        (distance < work->move_length / 2 && from->move != NO_MOVE))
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
        if (spot.clearance < 0 || meets_itself(work, at.place, from->trail, 1 + (uint32_t)(k / work->parts))) return;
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
    at.move = NO_MOVE;
    state *best = &work->arrivals[(uint32_t)wbm_survey_floor(at.heading * SECTORS / (2 * WBM_PI)) % SECTORS];
    if (at.cost >= best->cost) return;
    *best = at;
    extend_trail(work, best);
    work->best_arrival = wbm_min(work->best_arrival, at.cost);
}

static wbm_status report_progress(const search *work, size_t done, size_t total, wbm_error *error) {
    enum { STEPS = 100 };
    const wbm_survey_task *task = work->task;
    const wbm_progress *progress = task->desc->progress;
    if (progress && progress->report && pthread_equal(pthread_self(), task->caller) &&
        !progress->report(progress->user, (work->stop - 1) * STEPS + done * STEPS / total,
                          (task->stop_count - 1) * STEPS))
        atomic_store(task->is_cancelled, true);
    return atomic_load(task->is_cancelled) ? wbm_fail(error, WBM_ERROR_CANCELLED, "", "the survey was cancelled")
                                           : WBM_OK;
}

/* Takes the beam to the next stop, and leaves the arrivals in it. */
static wbm_status search_to_stop(search *work, wbm_error *error) {
    const double length = wbm_survey_guide_length(work->guide);
    const double moves = (length + WBM_PI * work->radius) / work->move_length;
    work->width = (size_t)(wbm_clamp(STATE_BUDGET / (moves * sqrt(work->parts)), NARROWEST_BEAM, WIDEST_BEAM) *
                           (1 + work->task->attempt));
    work->best_arrival = INFINITY;
    for (int k = 0; k < SECTORS; k++) work->arrivals[k].cost = INFINITY;
    const size_t most = (size_t)(2.5 * moves) + 100;
    for (size_t done = 0, late = 0; work->beam.count && done < most; done++) {
        if (done % 64 == 0) WBM_TRY(report_progress(work, done, most, error));
        work->offered.count = 0;
        for (size_t i = 0; i < work->beam.count; i++) {
            try_to_arrive(work, &work->beam.items[i]);
            offer_moves(work, &work->beam.items[i]);
        }
        const double best = select_beam(work);
        late += work->best_arrival < INFINITY;
        if (late > LAST_GENERATIONS && best > work->best_arrival) break;
    }
    work->beam.count = 0;
    for (int k = 0; k < SECTORS; k++) {
        if (work->arrivals[k].cost < INFINITY) work->beam.items[work->beam.count++] = work->arrivals[k];
    }
    return WBM_OK;
}

/* The first heading points at the next stop. */
static state start_state(const search *work, int index) {
    const wbm_survey_stop *first = wbm_survey_nth_stop(work->task, 0), *next = wbm_survey_nth_stop(work->task, 1);
    const double heading = wbm_heading_of(wbm_xz_sub(next->place, first->place)) + 2 * WBM_PI * index / STARTS;
    return (state){first->place, wbm_direction_of(heading), heading, first->height, .move = NO_MOVE};
}

/* A trail holds only rough places, so the moves are made again. */
static void replay(const search *work, const trail *last, const trail *const *starts, wbm_survey_steps *steps) {
    const trail **trails = wbm_arena_alloc(work->task->arena, last->depth + 1u, sizeof *trails);
    for (const trail *step = last; step; step = step->before) trails[step->depth] = step;
    int start = 0;
    while (starts[start] != trails[0]) start++;
    state at = start_state(work, start);
    for (size_t k = 1, stop = 1; k <= last->depth; k++) {
        const bool arrives = trails[k]->move == NO_MOVE;
        wbm_survey_step step = arrives ? arc_to(&at, wbm_survey_nth_stop(work->task, stop)->place)
                                       : (wbm_survey_step){at.place, at.direction,
                                                           work->shapes[trails[k]->move].curvature, work->move_length};
        step.heights[0] = trails[k - 1]->height;
        step.heights[1] = trails[k]->height;
        step.stop = arrives ? wbm_survey_nth_stop(work->task, stop++) : NULL;
        advance(&at, arc_end(step.curvature, step.length), step.curvature, step.length);
        WBM_APPEND(work->task->arena, steps, step);
    }
}

static void prepare(search *work) {
    const wbm_survey_task *task = work->task;
    work->grade = wbm_survey_planned_grade(task);
    work->radius = task->radius * RADIUS_FACTOR;
    work->parts = (int)wbm_clamp(round(0.5 * work->radius / SHORTEST_MOVE), 1, LONGEST_MOVE / SHORTEST_MOVE);
    work->move_length = work->parts * SHORTEST_MOVE;
    /* Only the ends of moves are compared, and the road between them may come nearer. */
    work->spacing = wbm_xz_length((wbm_xz){wbm_survey_spacing(task) + 1 + task->attempt, 0.7 * work->move_length});
    for (int move = 0; move < MOVES; move++) {
        const int side = (move > SHARPEST) - (move < SHARPEST);
        const double radius = ldexp(work->radius, SHARPEST - side * (move - SHARPEST));
        work->shapes[move] = (move_shape){side / radius, arc_end(side / radius, SHORTEST_MOVE),
                                          wbm_survey_bend_cost(side * work->move_length / radius, radius)};
    }
    const size_t widest = (size_t)WIDEST_BEAM * (size_t)(1 + task->attempt);
    WBM_ARENA_RESERVE(task->arena, &work->beam, widest);
    WBM_ARENA_RESERVE(task->arena, &work->offered, widest * MOVES);
    WBM_ASSERT(widest * MOVES <= UINT16_MAX);
    for (int k = 0; k < 2; k++) work->candidates[k] = WBM_ARENA_NEW(task->arena, wbm_survey_candidate, widest * MOVES);
    work->seen = WBM_ARENA_NEW(task->arena, seen_state, SEEN_SLOTS);
    work->niches = WBM_ARENA_NEW(task->arena, niche, NICHE_SLOTS);
}

/* Gives false. */
static bool explain_failure(const search *work) {
    wbm_survey_task *task = work->task;
    const wbm_stop_name part = wbm_survey_part_name(task, work->stop);
    task->is_hopeless = !work->guide || !wbm_survey_guide_is_sure(work->guide);
    const char *obstacle = task->bridge < INFINITY          ? "what the road must avoid"
                           : wbm_survey_has_obstacles(task) ? "water, or what the road must avoid,"
                                                            : "water";
    if (task->is_hopeless) return wbm_survey_give_up(task, "%s blocks every way %s", obstacle, part.text);
    return wbm_survey_give_up(task, "no way %s keeps a grade of %g%% and a radius of %g m", part.text,
                              100 * task->grade, task->radius);
}

/* False, with a reason, if no search for the next stop is worth starting. */
static bool aim(search *work) {
    wbm_survey_task *task = work->task;
    const wbm_survey_stop *last = wbm_survey_nth_stop(task, work->stop - 1);
    if (last->has_height) work->pinned = last->height;
    work->goal = wbm_survey_nth_stop(task, work->stop);
    work->guide = wbm_survey_guide_to(task, work->stop);
    if (!work->guide) return explain_failure(work);
    work->planned += wbm_survey_guide_length(work->guide);
    task->is_hopeless = work->planned > WBM_MAX_SURVEY_LENGTH;
    return !task->is_hopeless || wbm_survey_give_up(task, "at a grade of %g%% the road would be over %.0f km long",
                                                    100 * task->grade, WBM_MAX_SURVEY_LENGTH / 1000);
}

wbm_status wbm_survey_search(wbm_survey_raster *raster, wbm_survey_steps *steps, wbm_error *error) {
    search work = {raster->task, raster, .trails = {raster->task->arena}};
    prepare(&work);
    const trail *starts[STARTS];
    for (int k = 0; k < STARTS; k++) {
        work.beam.items[work.beam.count++] = start_state(&work, k);
        extend_trail(&work, &work.beam.items[k]);
        starts[k] = work.beam.items[k].trail;
    }
    for (work.stop = 1; work.stop < work.task->stop_count; work.stop++) {
        if (!aim(&work)) return WBM_OK;
        WBM_TRY(search_to_stop(&work, error));
        if (!work.beam.count && !explain_failure(&work)) return WBM_OK;
    }
    const state *best = work.beam.items;
    for (size_t i = 1; i < work.beam.count; i++)
        best = work.beam.items[i].cost < best->cost ? &work.beam.items[i] : best;
    replay(&work, best->trail, starts, steps);
    return WBM_OK;
}
