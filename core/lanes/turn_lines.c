/* Draws a turn: along a lane of each part of its movement, round each corner in the widest curve that stays on
 * the carriageway, and all of it laid on the junction's ground. */
#include "lanes/lane_lines.h"

#include <limits.h>
#include <string.h>

/* Metres. */
#define LOOK_BACK 3.0        /* From a tie, to see a member's lanes clear of any change that ends there. */
#define LONGEST_CORNER 30.0  /* To either side of it. */
#define SWERVE_LENGTH 6.0    /* To either side, for each metre that a straight way moves across. */
#define TIGHTEST_REACH 2.5   /* To either side of a corner. */
#define LONGEST_SKIPPED 18.0 /* Of a run that one corner may take in. */
#define BEAD_STEP 0.75       /* Along a line that is being relaxed. */
#define FINE_STEP 0.25       /* Between the checks that must not step over a thin island. */
/* Per metre: a line that bends more than the first is relaxed, until it bends no more than the second. */
#define TIGHT_CURVATURE 0.3
#define EASY_CURVATURE 0.22
/* The cosine of the most that a run may turn and yet be skipped. */
#define STRAIGHT_ENOUGH 0.7
/* Sines: lanes at less than the first never cross, and for a corner of less than the second nobody changes sides. */
#define PARALLEL 0.03
#define SHALLOW 0.5
/* What a curve keeps clear to either side, as a share of the lane's width. */
#define ELBOW_ROOM 0.3
/* Each try makes a corner this much tighter than the last. */
#define TIGHTENING 0.75
enum { TRIES = 8, CHECKS = 9, SIDESTEPS = 8, RELAXING_ROUNDS = 200 };

/* A part, and where across its member the turn runs. Its `t` is the distance from the part's start.
 */
typedef struct run {
    const wbm_movement_part *part;
    double length, offsets[2];
    double start; /* The `t` at which the corner before it joins it. */
    bool is_last;
} run;

typedef struct drawing {
    wbm_arena *arena;
    const wbm_lane *turn;
    const wbm_lane_world *world;
    const void *ground;
    bool is_careful; /* It checks its curves finely. */
} drawing;

static wbm_route_sample run_point(const void *user, double t) {
    const run *along = user;
    const wbm_movement_part *part = along->part;
    const wbm_alignment *alignment = part->member->road->alignment;
    const double offset =
        wbm_lerp(along->offsets[0], along->offsets[1], wbm_ease(t / wbm_max(along->length, WBM_LEAST_DIVISOR)));
    const wbm_road_sample sample =
        wbm_alignment_sample(alignment, wbm_alignment_wrap(alignment, part->from + t * part->way), offset);
    return (wbm_route_sample){
        .position = sample.position, .forward = wbm_scale(sample.forward, part->way), .up = sample.up};
}

/* Of the lanes near one end of a run, the offset of the one that is nearest to `wanted`. */
static double lane_nearest(const drawing *work, const run *along, int end, double wanted) {
    const wbm_movement_part *part = along->part;
    const double back = wbm_min(LOOK_BACK, along->length / 2) * part->way;
    const wbm_zone_lanes lanes = wbm_member_lanes(work->arena, part->member, end ? part->to - back : part->from + back,
                                                  0, part->way, work->turn->set->traffic);
    double nearest = lanes.count ? lanes.items[0].offsets[0] : wbm_clamp(wanted, -LOOK_BACK, LOOK_BACK);
    for (size_t i = 1; i < lanes.count; i++) {
        if (fabs(lanes.items[i].offsets[0] - wanted) < fabs(nearest - wanted)) nearest = lanes.items[i].offsets[0];
    }
    return nearest;
}

static run *list_runs(const drawing *work) {
    const wbm_movement *movement = &work->turn->movement;
    const double mouths[2] = {work->turn->ends[0].offset, work->turn->ends[1].offset};
    run *runs = WBM_ARENA_NEW(work->arena, run, movement->count);
    for (size_t i = 0; i < movement->count; i++) {
        const wbm_movement_part *part = &movement->parts[i];
        run *here = &runs[i];
        const double length = wbm_max((part->to - part->from) * part->way, 0);
        *here = (run){part, length, .is_last = i + 1 == movement->count};
        double wanted = i == 0 ? mouths[0] : mouths[1];
        if (i > 0 && i + 1 < movement->count) {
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

static bool is_on_carriageway(const drawing *work, wbm_xz place) {
    const wbm_ground_sample ground = work->world->sample(work->ground, place);
    if (ground.height == -INFINITY) return false;
    const wbm_section *section = ground.section;
    for (size_t i = 0; section && i < section->data->lane_count; i++) {
        if (strcmp(section->data->lanes[i].desc.kind, work->turn->set->traffic.kind) == 0) return true;
    }
    return !section;
}

static bool crosses_an_island(const drawing *work, const wbm_bend *bend) {
    const int count = (int)(bend->length / FINE_STEP);
    for (int i = 1; i < count; i++) {
        if (!is_on_carriageway(work, wbm_xz_of(wbm_bend_point(bend, bend->length * i / count).position))) return true;
    }
    return false;
}

/* How much of a curve, and of the room beside it, is off the carriageway, and by how much it is too tight. */
static int count_faults(const drawing *work, const wbm_bend *bend) {
    int faults = 0;
    for (int i = 1; i <= CHECKS; i++) {
        const wbm_route_sample here = wbm_curve_pose(wbm_bend_point, bend, bend->length * i / (CHECKS + 1), WBM_NUDGE);
        const wbm_xz right = wbm_xz_right(wbm_xz_unit(wbm_xz_of(here.forward)));
        for (int side = -1; side <= 1; side++) {
            const wbm_xz place = wbm_xz_along(wbm_xz_of(here.position), right, side * ELBOW_ROOM * work->turn->width);
            if (!is_on_carriageway(work, place)) faults += side ? 2 : 4 * CHECKS;
        }
    }
    if (work->is_careful && faults < 4 * CHECKS && crosses_an_island(work, bend)) faults += 4 * CHECKS;
    const wbm_route_sample *ends = bend->ends;
    /* The radius of an arc over its chord. */
    const double radius = wbm_distance(ends[0].position, ends[1].position) /
                          wbm_max(wbm_distance(ends[0].forward, ends[1].forward), WBM_LEAST_DIVISOR);
    return faults + (int)(CHECKS * wbm_max(1 / TIGHT_CURVATURE - radius, 0));
}

/* A curve from `leave` on one run to `join` on another. */
typedef struct corner {
    wbm_bend bend;
    double leave, join;
    int faults;
} corner;

static corner round_corner(const drawing *work, const run *in, const run *out) {
    const double rooms[2] = {in->length - in->start, out->length * (out->is_last ? 1 : 0.5)};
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
    if (!cross) reach = wbm_max(reach, wbm_min(SWERVE_LENGTH * wbm_xz_length(gap), LONGEST_CORNER));

    corner best = {.faults = INT_MAX};
    for (int try = 0; try < TRIES && best.faults > 0 && (try == 0 || reach > TIGHTEST_REACH); try++) {
        corner made = {.leave = in->length - wbm_clamp(reach - past[0], 0, rooms[0]),
                       .join = wbm_clamp(reach + past[1], 0, rooms[1])};
        const wbm_route_sample from =
            wbm_curve_pose(run_point, in, made.leave, made.leave > 0 ? -WBM_NUDGE : WBM_NUDGE);
        const wbm_route_sample to =
            wbm_curve_pose(run_point, out, made.join, made.join < out->length ? WBM_NUDGE : -WBM_NUDGE);
        made.bend = wbm_bend_between(&from, &to);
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
static run *turn_from(const drawing *work, run *in, corner *made) {
    run *out = in + 1;
    while (may_skip(out)) out++;
    for (;; out--) {
        *made = round_corner(work, in, out);
        if (made->faults == 0 || out == in + 1) return out;
    }
}

/* Only cars have a junction's middle to themselves: others cross it, off their own ground. */
static bool is_for_cars(const drawing *work) { return wbm_lane_use_of(work->turn->set->traffic.kind) == WBM_USE_CAR; }

static bool is_astray(const drawing *work, const wbm_route_sample *point) {
    return is_for_cars(work) && !is_on_carriageway(work, wbm_xz_of(point->position));
}

static bool goes_astray(const drawing *work, const wbm_route_line *line) {
    const double length = line->points.items[line->points.count - 1].s;
    const size_t steps = (size_t)(length / FINE_STEP);
    for (size_t i = 1; i < steps; i++) {
        const wbm_route_sample point =
            wbm_points_at(line->points.items, line->points.count, length * (double)i / (double)steps);
        if (is_astray(work, &point)) return true;
    }
    return false;
}

static bool needs_relaxing(const drawing *work, const wbm_route_line *line) {
    for (size_t i = 0; i < line->points.count; i++) {
        const wbm_route_sample *point = &line->points.items[i];
        if (fabs(point->curvature) > TIGHT_CURVATURE || (i > 0 && i + 1 < line->points.count && is_astray(work, point)))
            return true;
    }
    return false;
}

static wbm_xz beside_bead(const wbm_route_sample *bead, double offset) {
    return wbm_xz_along(wbm_xz_of(bead->position), wbm_xz_right(wbm_xz_unit(wbm_xz_of(bead->forward))), offset);
}

/* The least offset that puts some beads well on the carriageway, or 0 if there is none. */
static double sidestep_for(const drawing *work, const wbm_route_sample *beads, size_t count) {
    const double elbow = ELBOW_ROOM * work->turn->width;
    for (int step = 1; step <= SIDESTEPS; step++) {
        for (int side = -1; side <= 1; side += 2) {
            const double offset = side * step * elbow / 2;
            size_t clear = 0;
            while (clear < count && is_on_carriageway(work, beside_bead(&beads[clear], offset))) clear++;
            if (clear == count) return offset + side * elbow / 2;
        }
    }
    return 0;
}

/* Swerves round each place where the beads have left the carriageway. The two at either end stay. */
static void swerve_back(const drawing *work, wbm_route_sample *beads, size_t last) {
    for (size_t first = 2, end = 2; first + 2 <= last; first = ++end) {
        while (end + 2 <= last && is_astray(work, &beads[end])) end++;
        const double offset = end > first ? sidestep_for(work, beads + first, end - first) : 0;
        const double lead = SWERVE_LENGTH * fabs(offset) / BEAD_STEP;
        /* With no room to swerve in, the kink would be worse than the verge. */
        if (offset == 0 || 2 * wbm_min((double)first - 1, (double)(last - end)) < lead) continue;
        const double leads[2] = {wbm_min(lead, (double)first - 1), wbm_min(lead, (double)(last - end))};
        for (size_t i = 2; i + 2 <= last; i++) {
            const double away = i < first  ? (double)(first - i) / leads[0]
                                : i >= end ? (double)(i + 1 - end) / leads[1]
                                           : 0;
            beads[i].position = wbm_xz_at(beside_bead(&beads[i], offset * wbm_ease(1 - away)), beads[i].position.y);
        }
    }
}

/* Makes a line a string of even beads, all on the carriageway, and pulls its tight places as wide as that lets them. */
static wbm_route_line relaxed(const drawing *work, const wbm_route_line *line) {
    const double length = line->points.items[line->points.count - 1].s;
    const size_t last = (size_t)ceil(length / BEAD_STEP);
    wbm_route_sample *beads = WBM_ARENA_NEW(work->arena, wbm_route_sample, last + 1);
    for (size_t i = 0; i <= last; i++)
        beads[i] = wbm_points_at(line->points.items, line->points.count, length * (double)i / (double)last);
    swerve_back(work, beads, last);
    for (int round = 0, moved = 1; round < RELAXING_ROUNDS && moved; round++) {
        moved = 0;
        for (size_t i = 2; i + 2 <= last; i++) {
            const wbm_vec3 middle = wbm_between(beads[i - 1].position, beads[i + 1].position, 0.5),
                           own = beads[i].position;
            const double half = wbm_distance(beads[i - 1].position, beads[i + 1].position) / 2;
            if (wbm_distance(middle, own) < EASY_CURVATURE * half * half / 2) continue;
            const wbm_vec3 eased = wbm_between(own, middle, 0.5);
            const wbm_xz beside = wbm_xz_along(wbm_xz_of(eased), wbm_xz_unit(wbm_xz_of(wbm_sub(middle, own))),
                                               ELBOW_ROOM * work->turn->width);
            if (!is_on_carriageway(work, beside) && is_on_carriageway(work, wbm_xz_of(own))) continue;
            beads[i].position = eased;
            moved++;
        }
    }
    wbm_route_line result = {work->arena};
    for (size_t i = 0; i <= last; i++) {
        if (i > 0 && i < last)
            beads[i].forward = wbm_unit_or(wbm_sub(beads[i + 1].position, beads[i - 1].position), beads[i].forward);
        wbm_line_add(&result, beads[i]);
    }
    return result;
}

static wbm_route_line draw(const drawing *work) {
    wbm_route_line drawn = {work->arena};
    run *along = list_runs(work);
    while (!along->is_last) {
        corner made;
        run *next = turn_from(work, along, &made);
        wbm_line_trace(&drawn, run_point, along, along->start, made.leave, WBM_GROUND_STEP);
        wbm_line_trace(&drawn, wbm_bend_point, &made.bend, 0, made.bend.length, WBM_GROUND_STEP);
        next->start = made.join;
        along = next;
    }
    wbm_line_trace(&drawn, run_point, along, along->start, along->length, WBM_GROUND_STEP);
    return needs_relaxing(work, &drawn) ? relaxed(work, &drawn) : drawn;
}

void wbm_draw_turn(wbm_route_line *line, const wbm_lane_world *world, const wbm_lane *turn) {
    drawing work = {line->arena, turn, world,
                    wbm_required(line->arena, world->ground_of(world->user, turn->set->node))};
    wbm_route_line drawn = draw(&work);
    /* Few lines slip over an island between the checks of their curves, so only those pay for finer ones. */
    work.is_careful = is_for_cars(&work) && goes_astray(&work, &drawn);
    if (work.is_careful) drawn = draw(&work);
    for (size_t i = 0; i < drawn.points.count; i++) drawn.points.items[i].turn = turn->turn;
    wbm_lay_on_node(line, &drawn, world, turn->set->node);
}
