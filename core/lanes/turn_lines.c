/* Draws the line of a turn, from its movement and the junction's finished ground.
 *
 * The line runs along a lane of each part of the movement. Each corner between two parts gets a fillet, a Bezier
 * curve that starts as wide as the parts allow and is tightened until it stays on the carriageway. If the line is
 * still too tight or off the carriageway, it is resampled evenly, pushed aside where it is off, and widened by
 * Laplacian smoothing that may not leave the carriageway.  */
#include "base/assert.h"
#include "lanes/lane_lines.h"
#include "network/rules/rules.h"

#include <limits.h>
#include <string.h>

/* Metres. */
#define LOOK_BACK 3.0        /* From a tie, to see a member's lanes clear of any change that ends there. */
#define LONGEST_CORNER 30.0  /* To either side of it. */
#define DEEPEST_CUT 6.0      /* Of a corner in a junction of many streets, whose ground runs on into the next. */
#define SWERVE_LENGTH 6.0    /* To either side, for each metre that a straight way moves across. */
#define TIGHTEST_REACH 2.5   /* To either side of a corner. */
#define CUT_CORNER 3.0       /* Behind a stop line, where a turn across the oncoming traffic may start to bend. */
#define LEAST_FAR_CORNER 7.0 /* To either side of such a turn's corner. */
#define LONGEST_SKIPPED 18.0 /* Of a run that one corner may take in. */
#define SAMPLE_STEP 0.75     /* Along a line that is being smoothed. */
#define FINE_STEP 0.25       /* Between the checks that must not step over a thin island. */
/* Per metre: a line that bends more than the first is smoothed, until it bends no more than the second. */
#define TIGHT_CURVATURE 0.3
#define EASY_CURVATURE 0.22
/* The cosine of the most that a run may turn and yet be skipped. */
#define STRAIGHT_ENOUGH 0.7
/* Sines: lanes at less than the first never cross, and for a corner of less than the second nobody changes sides. */
#define PARALLEL 0.03
#define SHALLOW 0.5
/* What a curve keeps clear to either side, as a share of the lane's width. */
#define SIDE_CLEARANCE 0.3
/* Each try makes a corner this much tighter than the last. */
#define TIGHTENING 0.75
/* Fillets that are tried for a corner, places that are checked along each, and offsets that are tried to either side.
 */
enum { TRIES = 8, CHECKS = 9, SIDESTEPS = 8, SMOOTHING_ROUNDS = 200 };
/* What a check counts against a fillet. A middle that is off the carriageway weighs as much as both sides at every
 * check. */
enum { SIDE_FAULT = 2, MIDDLE_FAULT = 2 * SIDE_FAULT * CHECKS };

/* A part, and where across its member the turn runs. Its `t` is the distance from the part's start.
 */
typedef struct run {
    const wbm_movement_part *part;
    double length, offsets[2];
    double start; /* The `t` at which the corner before it joins it. */
    double held;  /* Of the first run and the last: how much of it, from its mouth, no corner may take. */
    bool is_last;
} run;

typedef struct turn_builder {
    wbm_arena *arena;
    const wbm_lane *turn;
    const wbm_ground_reader *ground;
    const double *offsets; /* At its two ends. */
    bool is_careful;       /* It checks its curves finely. */
} turn_builder;

static wbm_route_sample run_point(const void *user, double t) {
    const run *along = user;
    const wbm_movement_part *part = along->part;
    const wbm_alignment *alignment = part->member->road->alignment;
    const double offset =
        wbm_lerp(along->offsets[0], along->offsets[1], wbm_ease(t / wbm_max(along->length, WBM_LEAST_DIVISOR)));
    const double s = part->from + t * part->way;
    const wbm_road_sample sample =
        wbm_alignment_sample(alignment, wbm_alignment_wrap(alignment, s), wbm_flared_offset(part->member, s, offset));
    return (wbm_route_sample){
        .position = sample.position, .forward = wbm_scale(sample.forward, part->way), .up = sample.up};
}

/* Of the lanes near one end of a run, the offset of the one that is nearest to `wanted`. */
static double lane_nearest(const turn_builder *work, const run *along, int end, double wanted) {
    const wbm_movement_part *part = along->part;
    const double back = wbm_min(LOOK_BACK, along->length / 2) * part->way;
    const wbm_zone_lanes lanes = wbm_member_lanes(work->arena, part->member, end ? part->to - back : part->from + back,
                                                  0, part->way, work->turn->set->traffic);
    double nearest = lanes.count ? lanes.items[0].offsets[0] : wbm_clamp(wanted, -LOOK_BACK, LOOK_BACK);
    for (size_t i = 1; i < lanes.count; i++) {
        if (fabs(lanes.items[i].offsets[0] - wanted) < fabs(nearest - wanted)) nearest = lanes.items[i].offsets[0];
    }
    /* A corner with no pavement on its side keeps to the edge of the road. */
    if (!work->turn->movement.side || (lanes.count && nearest * wanted >= 0)) return nearest;
    const wbm_alignment *alignment = part->member->road->alignment;
    const wbm_zone *zone = wbm_zone_at(&alignment->zones, wbm_alignment_wrap(alignment, part->from + back));
    return copysign(zone->morph->reach.side[wanted > 0] - work->turn->width / 4, wanted);
}

/* A turn across the oncoming traffic keeps to its lane while it is beside those who wait. */
static double length_held(const turn_builder *work, const run *along, int end) {
    const wbm_lane *turn = work->turn;
    if (turn->footway || turn->turn != wbm_far_turn(turn->set->traffic.drive_on)) return 0;
    const wbm_movement_part *part = along->part;
    const wbm_arm_rules rules = wbm_branch_rules(turn->set, part->member, (part->way > 0) == end);
    const double held = fabs(rules.stop - (end ? part->to : part->from)) - CUT_CORNER;
    return rules.has_box ? wbm_clamp(held, 0, wbm_max(along->length - LEAST_FAR_CORNER, 0)) : 0;
}

static run *list_runs(const turn_builder *work) {
    const wbm_movement *movement = &work->turn->movement;
    const double *mouths = work->offsets;
    run *runs = WBM_ARENA_NEW(work->arena, run, movement->count);
    for (size_t i = 0; i < movement->count; i++) {
        const wbm_movement_part *part = &movement->parts[i];
        run *here = &runs[i];
        const double length = wbm_max((part->to - part->from) * part->way, 0);
        *here = (run){part, length, .is_last = i + 1 == movement->count};
        if (i == 0 || here->is_last) here->held = length_held(work, here, i > 0);
        double wanted = i == 0 ? mouths[0] : mouths[1];
        if (i > 0 && i + 1 < movement->count && movement->side) {
            wanted = part->way * movement->side * WBM_MAX_SIDE_WIDTH;
        } else if (i > 0 && i + 1 < movement->count) {
            /* Between two corners it keeps to the side of the next, or else to the place that it had. */
            const double sine = wbm_xz_cross(wbm_member_point(part->member, part->to, part->way).direction,
                                             wbm_member_point(part[1].member, part[1].from, part[1].way).direction);
            wanted = part->way *
                     (fabs(sine) > SHALLOW ? copysign(WBM_MAX_SIDE_WIDTH, sine) : here[-1].offsets[1] * part[-1].way);
        }
        here->offsets[0] = i == 0 ? mouths[0] : lane_nearest(work, here, 0, wanted);
        here->offsets[1] = i + 1 == movement->count ? mouths[1] : lane_nearest(work, here, 1, wanted);
    }
    return runs;
}

static bool is_on_carriageway(const turn_builder *work, wbm_xz place) {
    return wbm_is_on_own_ground(work->ground, place);
}

static bool crosses_an_island(const turn_builder *work, const wbm_bezier *bend) {
    const int count = (int)(bend->length / FINE_STEP);
    for (int i = 1; i < count; i++) {
        if (!is_on_carriageway(work, wbm_xz_of(wbm_bezier_point(bend, bend->length * i / count).position))) return true;
    }
    return false;
}

/* How much of a curve, and of the room beside it, is off the carriageway, and by how much it is too tight. */
static int count_faults(const turn_builder *work, const wbm_bezier *bend) {
    int faults = 0;
    for (int i = 1; i <= CHECKS; i++) {
        const wbm_route_sample here =
            wbm_curve_pose(wbm_bezier_point, bend, bend->length * i / (CHECKS + 1), WBM_NUDGE);
        const wbm_xz right = wbm_xz_right(wbm_xz_unit(wbm_xz_of(here.forward)));
        for (int side = -1; side <= 1; side++) {
            const wbm_xz place =
                wbm_xz_along(wbm_xz_of(here.position), right, side * SIDE_CLEARANCE * work->turn->width);
            if (!is_on_carriageway(work, place)) faults += side ? SIDE_FAULT : MIDDLE_FAULT;
        }
    }
    if (work->is_careful && faults < MIDDLE_FAULT && crosses_an_island(work, bend)) faults += MIDDLE_FAULT;
    const wbm_route_sample *ends = bend->ends;
    /* The radius of an arc over its chord. */
    const double radius = wbm_distance(ends[0].position, ends[1].position) /
                          wbm_max(wbm_distance(ends[0].forward, ends[1].forward), WBM_LEAST_DIVISOR);
    return faults + (int)(CHECKS * wbm_max(1 / TIGHT_CURVATURE - radius, 0));
}

/* A curve from `leave` on one run to `join` on another. */
typedef struct corner {
    wbm_bezier bend;
    double leave, join;
    int faults;
} corner;

static corner fillet_corner(const turn_builder *work, const run *in, const run *out) {
    const double rooms[2] = {in->length - wbm_max(in->start, in->held),
                             out->is_last ? out->length - out->held : out->length / 2};
    const wbm_route_sample end = run_point(in, in->length), start = run_point(out, 0);
    const wbm_xz a = wbm_xz_unit(wbm_xz_of(end.forward)), b = wbm_xz_unit(wbm_xz_of(start.forward));
    const wbm_xz gap = wbm_xz_of(wbm_sub(start.position, end.position));
    const double sine = wbm_xz_cross(a, b), per_sine = fabs(sine) > PARALLEL ? 1 / sine : 0;
    /* How far past the end of one and the start of the other the two lanes cross. */
    double past[2] = {wbm_xz_cross(gap, b) * per_sine, wbm_xz_cross(gap, a) * per_sine};
    const bool cross = per_sine != 0 && wbm_min(rooms[0] + past[0], rooms[1] - past[1]) > WBM_GROUND_STEP &&
                       wbm_max(past[0], -past[1]) < LONGEST_CORNER;
    if (!cross) past[0] = past[1] = 0;
    double reach = wbm_min(wbm_min(rooms[0] + past[0], rooms[1] - past[1]), LONGEST_CORNER);
    /* An arc passes inside its corner by its tangent times tan(angle / 4). */
    if (cross && in->part->member->road->tolerances.holds_routes)
        reach = wbm_min(reach, DEEPEST_CUT / wbm_tan(fabs(wbm_xz_turn(a, b)) / 4));
    if (!cross) reach = wbm_max(reach, wbm_min(SWERVE_LENGTH * wbm_xz_length(gap), LONGEST_CORNER));

    corner best = {.faults = INT_MAX};
    for (int try = 0; try < TRIES && best.faults > 0 && (try == 0 || reach > TIGHTEST_REACH); try++) {
        corner made = {.leave = in->length - wbm_clamp(reach - past[0], 0, rooms[0]),
                       .join = wbm_clamp(reach + past[1], 0, rooms[1])};
        const wbm_route_sample from =
            wbm_curve_pose(run_point, in, made.leave, made.leave > 0 ? -WBM_NUDGE : WBM_NUDGE);
        const wbm_route_sample to =
            wbm_curve_pose(run_point, out, made.join, made.join < out->length ? WBM_NUDGE : -WBM_NUDGE);
        made.bend = wbm_bezier_between(&from, &to);
        made.faults = count_faults(work, &made.bend);
        if (made.faults < best.faults) best = made;
        reach *= TIGHTENING;
    }
    return best;
}

/* Such as the short way between the two halves of a dual road, but not part of a roundabout. */
static bool may_skip(const run *along) {
    const wbm_movement_part *part = along->part;
    return !along->is_last && along->length < LONGEST_SKIPPED &&
           wbm_xz_dot(wbm_member_point(part->member, part->from, 1).direction,
                      wbm_member_point(part->member, part->to, 1).direction) > STRAIGHT_ENOUGH;
}

/* Rounds the corner after a run, taking in the short ones that follow if there is room. Gives the run that it joins. */
static run *turn_from(const turn_builder *work, run *in, corner *made) {
    WBM_ASSERT(!in->is_last);
    run *out = in + 1;
    while (may_skip(out)) out++;
    for (;; out--) {
        *made = fillet_corner(work, in, out);
        if (made->faults == 0 || out == in + 1) return out;
    }
}

/* Only cars have a junction's middle to themselves: others cross it, off their own ground. */
static bool is_for_cars(const turn_builder *work) {
    return wbm_lane_use_of(work->turn->set->traffic.kind) == WBM_USE_CAR;
}

static bool is_off_carriageway(const turn_builder *work, const wbm_route_sample *point) {
    return is_for_cars(work) && !is_on_carriageway(work, wbm_xz_of(point->position));
}

static bool leaves_carriageway(const turn_builder *work, const wbm_route_line *line) {
    const double length = line->points.items[line->points.count - 1].s;
    const size_t steps = (size_t)(length / FINE_STEP);
    for (size_t i = 1; i < steps; i++) {
        const wbm_route_sample point =
            wbm_points_at(line->points.items, line->points.count, length * (double)i / (double)steps);
        if (is_off_carriageway(work, &point)) return true;
    }
    return false;
}

static bool needs_smoothing(const turn_builder *work, const wbm_route_line *line) {
    for (size_t i = 0; i < line->points.count; i++) {
        const wbm_route_sample *point = &line->points.items[i];
        if (fabs(point->curvature) > TIGHT_CURVATURE ||
            (i > 0 && i + 1 < line->points.count && is_off_carriageway(work, point)))
            return true;
    }
    return false;
}

static wbm_xz beside_sample(const wbm_route_sample *sample, double offset) {
    return wbm_xz_along(wbm_xz_of(sample->position), wbm_xz_right(wbm_xz_unit(wbm_xz_of(sample->forward))), offset);
}

/* The least offset that puts some samples well on the carriageway, or 0 if there is none. */
static double sidestep_for(const turn_builder *work, const wbm_route_sample *samples, size_t count) {
    const double clearance = SIDE_CLEARANCE * work->turn->width;
    for (int step = 1; step <= SIDESTEPS; step++) {
        for (int side = -1; side <= 1; side += 2) {
            const double offset = side * step * clearance / 2;
            size_t clear = 0;
            while (clear < count && is_on_carriageway(work, beside_sample(&samples[clear], offset))) clear++;
            if (clear == count) return offset + side * clearance / 2;
        }
    }
    return 0;
}

/* Swerves round each place where the samples have left the carriageway. The two at either end stay. */
static void swerve_back(const turn_builder *work, wbm_route_sample *samples, size_t last) {
    for (size_t first = 2, end = 2; first + 2 <= last; first = ++end) {
        while (end + 2 <= last && is_off_carriageway(work, &samples[end])) end++;
        const double offset = end > first ? sidestep_for(work, samples + first, end - first) : 0;
        const double lead = SWERVE_LENGTH * fabs(offset) / SAMPLE_STEP;
        /* With no room to swerve in, the kink would be worse than the verge. */
        if (offset == 0 || 2 * wbm_min((double)first - 1, (double)(last - end)) < lead) continue;
        const double leads[2] = {wbm_min(lead, (double)first - 1), wbm_min(lead, (double)(last - end))};
        for (size_t i = 2; i + 2 <= last; i++) {
            const double away = i < first  ? (double)(first - i) / leads[0]
                                : i >= end ? (double)(i + 1 - end) / leads[1]
                                           : 0;
            samples[i].position =
                wbm_xz_at(beside_sample(&samples[i], offset * wbm_ease(1 - away)), samples[i].position.y);
        }
    }
}

/* Resamples a line evenly, moves it onto the carriageway, and pulls its tight places as wide as that lets them. */
static wbm_route_line smoothed(const turn_builder *work, const wbm_route_line *line) {
    const double length = line->points.items[line->points.count - 1].s;
    const size_t last = (size_t)ceil(length / SAMPLE_STEP);
    wbm_route_sample *samples = WBM_ARENA_NEW(work->arena, wbm_route_sample, last + 1);
    for (size_t i = 0; i <= last; i++)
        samples[i] = wbm_points_at(line->points.items, line->points.count, length * (double)i / (double)last);
    swerve_back(work, samples, last);
    for (int round = 0, moved = 1; round < SMOOTHING_ROUNDS && moved; round++) {
        moved = 0;
        for (size_t i = 2; i + 2 <= last; i++) {
            const wbm_vec3 middle = wbm_between(samples[i - 1].position, samples[i + 1].position, 0.5),
                           own = samples[i].position;
            const double half = wbm_distance(samples[i - 1].position, samples[i + 1].position) / 2;
            /* The sagitta of an arc is its curvature times half the square of half its chord. */
            if (wbm_distance(middle, own) < EASY_CURVATURE * half * half / 2) continue;
            const wbm_vec3 eased = wbm_between(own, middle, 0.5);
            const wbm_xz beside = wbm_xz_along(wbm_xz_of(eased), wbm_xz_unit(wbm_xz_of(wbm_sub(middle, own))),
                                               SIDE_CLEARANCE * work->turn->width);
            if (!is_on_carriageway(work, beside) && is_on_carriageway(work, wbm_xz_of(own))) continue;
            samples[i].position = eased;
            moved++;
        }
    }
    wbm_route_line result = {work->arena};
    for (size_t i = 0; i <= last; i++) {
        if (i > 0 && i < last)
            samples[i].forward =
                wbm_unit_or(wbm_sub(samples[i + 1].position, samples[i - 1].position), samples[i].forward);
        wbm_line_add(&result, samples[i]);
    }
    return result;
}

static wbm_route_line draw(const turn_builder *work) {
    wbm_route_line drawn = {work->arena};
    run *along = list_runs(work);
    while (!along->is_last) {
        corner made;
        run *next = turn_from(work, along, &made);
        wbm_line_trace(&drawn, run_point, along, along->start, made.leave, WBM_GROUND_STEP);
        wbm_line_trace(&drawn, wbm_bezier_point, &made.bend, 0, made.bend.length, WBM_GROUND_STEP);
        next->start = made.join;
        along = next;
    }
    wbm_line_trace(&drawn, run_point, along, along->start, along->length, WBM_GROUND_STEP);
    return needs_smoothing(work, &drawn) ? smoothed(work, &drawn) : drawn;
}

void wbm_draw_movement(wbm_route_line *line, const wbm_ground_reader *ground, const wbm_lane *turn,
                       const double offsets[2]) {
    turn_builder work = {line->arena, turn, ground, offsets};
    *line = draw(&work);
    /* Few lines slip over an island between the checks of their curves, so only those pay for finer ones. */
    work.is_careful = is_for_cars(&work) && leaves_carriageway(&work, line);
    if (work.is_careful) *line = draw(&work);
}
