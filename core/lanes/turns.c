/* Lists a node's turns: one from each lane that arrives by a movement to each lane that leaves by it.
 *
 * A driver turns left from the leftmost lane into the leftmost, right from the rightmost into the rightmost, and
 * straight on into the lane that lies most nearly ahead. The other pairs are listed too, each with the number of
 * lanes by which it is off. The route search charges for those, so it takes them only where the next junction is too
 * near to change lanes. */
#include "base/assert.h"
#include "lanes/lanes.h"

#include <stdlib.h>

/* Radians, or 34 degrees: a movement that turns less goes straight on, and keeps its lanes side by side. That is a
 * little more than the 30 degrees within which a road merges, so a slip road is no turn. */
#define LEAST_TURN 0.6
/* Radians, or 115 degrees: a sharper turn runs into the junction and back out, and is no longer like one arc. */
#define SHARPEST_ARC 2.0
/* An arc that turns by `a` is a / (2 sin(a / 2)) times as long as its chord, or 1 + a^2 / 24 + ... With 22 in place of
 * 24 the first term also covers the rest, to 0.6% as far as SHARPEST_ARC. */
#define ARC_DIVISOR 22

/* Where a movement meets a road. */
typedef struct mouth {
    wbm_path_point centre;
    wbm_zone_lanes lanes;
} mouth;

static mouth mouth_at(wbm_arena *scratch, const wbm_member *member, int way, bool is_exit, wbm_traffic traffic) {
    const int side = is_exit ? way : -way;
    const double s = side > 0 ? member->range.to : member->range.from;
    return (mouth){wbm_member_point(member, s, way), wbm_member_lanes(scratch, member, s, side, way, traffic)};
}

static wbm_xz place_of(const mouth *at, size_t lane) {
    WBM_ASSERT(lane < at->lanes.count);
    const wbm_zone_lane *across = &at->lanes.items[lane];
    return wbm_xz_along(wbm_xz_of(at->centre.position), wbm_xz_right(at->centre.direction),
                        across->offsets[0] * across->way);
}

/* Straight on, lane `i` becomes lane `i` plus this: whichever makes the least swerve. */
static int straightest_shift(const mouth *in, const mouth *out) {
    const wbm_xz heading = wbm_xz_unit(wbm_xz_add(in->centre.direction, out->centre.direction));
    const int more = (int)out->lanes.count - (int)in->lanes.count;
    int best = 0;
    double least = INFINITY;
    for (int i = 0; i <= abs(more); i++) {
        const wbm_xz step = wbm_xz_sub(place_of(out, more > 0 ? (size_t)i : 0), place_of(in, more > 0 ? 0 : (size_t)i));
        const double swerve = fabs(wbm_xz_cross(heading, step));
        if (swerve < least) best = more > 0 ? i : -i;
        least = wbm_min(least, swerve);
    }
    return best;
}

/* By how many lanes a turn is off the ones that drivers keep to. Lanes count from the driver's left. */
static int count_lane_changes(wbm_turn turn, const mouth *in, const mouth *out, size_t from, size_t to) {
    if (turn == WBM_TURN_STRAIGHT) return abs((int)to - (int)from - straightest_shift(in, out));
    if (turn == WBM_TURN_LEFT) return (int)(from + to);
    return (int)((in->lanes.count - 1 - from) + (out->lanes.count - 1 - to));
}

/* For the route search, which must not wait for a turn's line to be drawn. Never less than the chord, so that the
 * straight distance to the goal stays a lower bound. */
static double estimate_length(const wbm_movement *movement, double angle, double chord) {
    const bool has_one_corner_at_most = movement->count <= 2;
    if (has_one_corner_at_most && fabs(angle) < SHARPEST_ARC) return chord * (1 + angle * angle / ARC_DIVISOR);
    return wbm_max(movement->length, chord);
}

static void add_turns(wbm_lane_set *set, const wbm_movement *movement, const mouth *in, const mouth *out) {
    const wbm_xz a = in->centre.direction, b = out->centre.direction;
    const double angle = wbm_xz_turn(a, b);
    const wbm_turn turn = fabs(angle) < LEAST_TURN ? WBM_TURN_STRAIGHT : angle > 0 ? WBM_TURN_RIGHT : WBM_TURN_LEFT;
    WBM_ASSERT(movement->count > 0);
    const wbm_movement_part *start = movement->parts, *finish = start + movement->count - 1;
    /* Where there is no other way to go, the lanes stay side by side, however sharp the bend. */
    const bool is_choice = set->node->kind == WBM_NODE_JUNCTION && movement->count > 1;
    for (size_t from = 0; from < in->lanes.count; from++) {
        for (size_t to = 0; to < out->lanes.count; to++) {
            const wbm_zone_lane *first = &in->lanes.items[from], *last = &out->lanes.items[to];
            const double length =
                estimate_length(movement, angle, wbm_xz_distance(place_of(in, from), place_of(out, to)));
            WBM_APPEND(
                &set->arena, &set->lanes,
                (wbm_lane){.ends = {{start->member->road->id, start->from, first->offsets[0], start->way},
                                    {finish->member->road->id, finish->to, last->offsets[0], finish->way}},
                           .set = set,
                           .length = length,
                           .width = wbm_min(first->width, last->width),
                           .lane_changes = count_lane_changes(is_choice ? turn : WBM_TURN_STRAIGHT, in, out, from, to),
                           .turn = turn,
                           .end = place_of(out, to),
                           .movement = *movement});
        }
    }
}

void wbm_list_turns(wbm_lane_set *set, wbm_arena *scratch) {
    /* Where nothing could be built, the roads end. */
    if (!set->node->binding.patch) return;
    wbm_list_branches(set);
    /* Mouth 2k is the start of branch k, and mouth 2k + 1 its end. */
    const size_t count = 2 * set->branches.count;
    mouth *exits = WBM_ARENA_NEW(scratch, mouth, count);
    for (size_t i = 0; i < count; i++) {
        const wbm_member *member = &set->branches.items[i / 2];
        if (member->has_arm[i % 2]) exits[i] = mouth_at(scratch, member, i % 2 ? 1 : -1, true, set->traffic);
    }
    for (size_t i = 0; i < count; i++) {
        const wbm_member *member = &set->branches.items[i / 2];
        const int way = i % 2 ? -1 : 1;
        const mouth in = member->has_arm[i % 2] ? mouth_at(scratch, member, way, false, set->traffic) : (mouth){0};
        const wbm_movements movements =
            in.lanes.count ? wbm_movements_from(set, scratch, member, way) : (wbm_movements){0};
        for (size_t k = 0; k < movements.count; k++) {
            const wbm_movement_part *last = &movements.items[k].parts[movements.items[k].count - 1];
            add_turns(set, &movements.items[k], &in,
                      &exits[2 * (last->member - set->branches.items) + (last->way > 0)]);
        }
    }
}
