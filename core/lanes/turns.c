/* A node's lanes: one turn from each lane that arrives by a movement to each that leaves by it. Those that drivers
 * would not take are there too, at a price, for where the next junction is too near to change lanes. */
#include "lanes/lanes.h"

#include <stdlib.h>

/* Radians: a movement that turns less goes straight on, and keeps its lanes side by side. */
#define LEAST_TURN 0.6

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

static int strays_of(wbm_turn turn, const mouth *in, const mouth *out, size_t from, size_t to) {
    if (turn == WBM_TURN_STRAIGHT) return abs((int)to - (int)from - straightest_shift(in, out));
    return (int)(turn == WBM_TURN_LEFT ? from + to : in->lanes.count + out->lanes.count - 2 - from - to);
}

static void add_turns(wbm_lane_set *set, const wbm_movement *movement, const mouth *in, const mouth *out) {
    const wbm_xz a = in->centre.direction, b = out->centre.direction;
    const double angle = wbm_xz_turn(a, b);
    const wbm_turn turn = fabs(angle) < LEAST_TURN ? WBM_TURN_STRAIGHT : angle > 0 ? WBM_TURN_RIGHT : WBM_TURN_LEFT;
    const wbm_movement_part *start = movement->parts, *finish = start + movement->count - 1;
    const bool is_choice = set->node->kind == WBM_NODE_JUNCTION && movement->count > 1;
    for (size_t from = 0; from < in->lanes.count; from++) {
        for (size_t to = 0; to < out->lanes.count; to++) {
            const wbm_zone_lane *first = &in->lanes.items[from], *last = &out->lanes.items[to];
            /* With one corner it is much like an arc over its chord. */
            const double chord = wbm_xz_distance(place_of(in, from), place_of(out, to));
            const double length = movement->count <= 2 && fabs(angle) < 2 ? chord * (1 + angle * angle / 22)
                                                                          : wbm_max(movement->length, chord);
            WBM_APPEND(&set->arena, &set->lanes,
                       (wbm_lane){.ends = {{start->member->road->id, start->from, first->offsets[0], start->way},
                                           {finish->member->road->id, finish->to, last->offsets[0], finish->way}},
                                  .set = set,
                                  .length = length,
                                  .width = wbm_min(first->width, last->width),
                                  .strays = strays_of(is_choice ? turn : WBM_TURN_STRAIGHT, in, out, from, to),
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
