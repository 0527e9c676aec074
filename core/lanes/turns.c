/* Lists a node's turns: one from each lane that arrives by a movement to each lane that leaves by it.
 *
 * A driver turns left from the leftmost lane into the leftmost, right from the rightmost into the rightmost, and
 * straight on into the lane that lies most nearly ahead. The other pairs are listed too, each with the number of
 * lanes by which it is off. The route search charges for those, so it takes them only where the next junction is too
 * near to change lanes.
 *
 * The junction's rules then take away what is forbidden, and what a lane's arrows do not show. */
#include "base/assert.h"
#include "base/hash.h"
#include "lanes/declared_turns.h"
#include "network/declared.h"
#include "network/rules/road_rules.h"
#include "network/rules/rules.h"

#include <stdlib.h>

/* Radians, or 165 degrees: where U-turns are allowed, a movement that turns more is one. */
#define LEAST_U_TURN 2.88
/* Radians, or 115 degrees: a sharper turn runs into the junction and back out, and is no longer like one arc. */
#define SHARPEST_ARC 2.0
/* An arc that turns by `a` is a / (2 sin(a / 2)) times as long as its chord, or 1 + a^2 / 24 + ... With 22 in place of
 * 24 the first term also covers the rest, to 0.6% as far as SHARPEST_ARC. */
#define ARC_DIVISOR 22
/* Metres, roughly, of the loop of a U-turn. */
#define U_TURN_LENGTH 20.0
/* Metres past a mouth that a driver needs to leave a lane which ends square. */
#define ROOM_TO_MERGE 16.0

/* Where a movement meets a road. */
typedef struct mouth {
    wbm_path_point centre;
    wbm_zone_lanes lanes;
    wbm_arm_rules rules;
    uint64_t identity;
} mouth;

static bool has_lane_beside(wbm_zone_lanes lanes, const wbm_zone_lane *lane) {
    size_t i = 0;
    while (i < lanes.count && fabs(lanes.items[i].offsets[0] - lane->offsets[0]) >= lane->width / 2) i++;
    return i < lanes.count;
}

/* Leaves out of an exit's lanes those that end square too soon, so that their traffic merges within the junction. */
static void drop_short_exits(const wbm_lane_set *set, wbm_arena *scratch, const wbm_member *branch, int end,
                             wbm_zone_lanes *lanes) {
    const wbm_alignment *alignment = branch->road->alignment;
    const int way = end ? 1 : -1;
    const double start = wbm_range_end(branch->range, end);
    const double apron = way * (start - wbm_range_end(branch->claim, end));
    /* A lane may end in the next junction, or in the next branch of this one, where it has turns of its own. */
    const double room = apron < 0 ? 0 : wbm_min(ROOM_TO_MERGE, branch->room[end] - apron);
    for (double s = start; lanes->count > 1;) {
        const double ahead = s + way * WBM_SAME_LANE_PLACE, wrapped = wbm_alignment_wrap(alignment, ahead);
        if (wrapped != ahead && !alignment->spec->desc.closed) return;
        const wbm_zone *zone = wbm_zone_at(&alignment->zones, wrapped);
        s = ahead + way * fabs((end ? zone->to : zone->from) - wrapped);
        if (fabs(s - start) >= room || zone->morph->is_shaped) return;
        const wbm_zone_lanes before = wbm_member_lanes(scratch, branch, s, -way, way, set->traffic),
                             after = wbm_member_lanes(scratch, branch, s, way, way, set->traffic);
        if (before.count != lanes->count) return;
        size_t kept = 0;
        for (size_t i = 0; after.count < before.count && i < before.count; i++) {
            if (has_lane_beside(after, &before.items[i])) lanes->items[kept++] = lanes->items[i];
        }
        if (kept) lanes->count = kept;
    }
}

static mouth mouth_at(const wbm_lane_set *set, wbm_arena *scratch, const wbm_member *branch, int end, bool is_exit) {
    if (!branch->has_arm[end]) return (mouth){0};
    const int outward = end ? 1 : -1, way = is_exit ? outward : -outward;
    const double s = wbm_range_end(branch->range, end);
    mouth made = {wbm_member_point(branch, s, way), wbm_member_lanes(scratch, branch, s, outward, way, set->traffic),
                  wbm_branch_rules(set, branch, end), wbm_mouth_identity(set, branch, end)};
    const bool is_for_cars = wbm_lane_use_of(set->traffic.kind) == WBM_USE_CAR;
    if (is_exit && is_for_cars) drop_short_exits(set, scratch, branch, end, &made.lanes);
    if (made.rules.turn_count != made.lanes.count || !is_for_cars) made.rules.turn_count = 0;
    return made;
}

/* The lanes of a mouth that make one turn: so many, from the first. */
typedef struct lane_group {
    size_t first, count;
} lane_group;

static bool may_turn(const mouth *in, size_t lane, wbm_turn turn) {
    return !in->rules.turn_count || in->rules.turns[lane] & WBM_TURNS(turn);
}

static lane_group group_for(const mouth *in, wbm_turn turn) {
    lane_group group = {0};
    for (size_t i = 0; i < in->lanes.count; i++) {
        if (!may_turn(in, i, turn)) continue;
        if (!group.count) group.first = i;
        group.count = i + 1 - group.first;
    }
    return group;
}

static wbm_xz place_of(const mouth *at, size_t lane) {
    WBM_ASSERT(lane < at->lanes.count);
    const wbm_zone_lane *across = &at->lanes.items[lane];
    return wbm_xz_along(wbm_xz_of(at->centre.position), wbm_xz_right(at->centre.direction),
                        across->offsets[0] * across->way);
}

/* Whether a movement keeps to one road, but for merges and exits. `*step` is what those add to an offset. */
static bool only_merges(const wbm_movement *movement, double *step) {
    *step = 0;
    for (const wbm_movement_part *part = movement->parts; part + 1 < movement->parts + movement->count; part++) {
        const wbm_path_point left = wbm_member_point(part->member, part->to, part->way),
                             joined = wbm_member_point(part[1].member, part[1].from, part[1].way);
        const double aside = wbm_xz_cross(joined.direction, wbm_xz_of(wbm_sub(left.position, joined.position)));
        if (wbm_xz_dot(left.direction, joined.direction) < WBM_MERGE_COSINE || fabs(aside) <= WBM_JOIN_DISTANCE)
            return false;
        *step += aside;
    }
    return true;
}

/* Straight on, lane `i` of the group becomes lane `i` plus this: whichever makes the least swerve. Along a merge that
 * is measured across the roads, so that their bends count for nothing. */
static int straightest_shift(const wbm_movement *movement, const mouth *in, lane_group group, const mouth *out) {
    const wbm_xz heading = wbm_xz_unit(wbm_xz_add(in->centre.direction, out->centre.direction));
    const int more = (int)out->lanes.count - (int)group.count;
    int best = 0;
    double least = INFINITY, step = 0;
    const bool merges = only_merges(movement, &step);
    for (int i = 0; i <= abs(more); i++) {
        const size_t from = group.first + (more > 0 ? 0 : (size_t)i), to = more > 0 ? (size_t)i : 0;
        const wbm_zone_lane *first = &in->lanes.items[from], *last = &out->lanes.items[to];
        const double swerve = fabs(merges ? last->offsets[0] * last->way - first->offsets[0] * first->way - step
                                          : wbm_xz_cross(heading, wbm_xz_sub(place_of(out, to), place_of(in, from))));
        if (swerve < least) best = more > 0 ? i : -i;
        least = wbm_min(least, swerve);
    }
    return best;
}

/* By how many lanes a turn is off the ones that drivers keep to. Lanes count from the driver's left. With arrows, every
 * lane that has the turn is a right one to take it from, and they go round side by side. */
static int count_lane_changes(wbm_turn turn, int shift, const mouth *in, lane_group group, const mouth *out,
                              size_t from, size_t to) {
    const int own = (int)(from - group.first), target = (int)to, last = (int)out->lanes.count - 1;
    if (turn == WBM_TURN_STRAIGHT) {
        const int ahead = own + shift;
        return abs(target - (in->rules.turn_count ? (ahead < 0 ? 0 : ahead > last ? last : ahead) : ahead));
    }
    const int inside = turn == WBM_TURN_LEFT ? own : (int)group.count - 1 - own;
    const int outside = turn == WBM_TURN_LEFT ? target : last - target;
    return in->rules.turn_count ? abs(outside - (inside < last ? inside : last)) : inside + outside;
}

/* A U-turn starts beside the centre, and swings as wide as it can. */
static int count_u_turn_changes(const wbm_lane_set *set, const mouth *in, const mouth *out, size_t from, size_t to) {
    const bool is_left = set->traffic.drive_on == WBM_SIDE_RIGHT;
    const size_t inside = is_left ? from : in->lanes.count - 1 - from;
    return (int)((in->rules.turn_count ? 0 : inside) + (is_left ? out->lanes.count - 1 - to : to));
}

/* For the route search, which must not wait for a turn's line to be drawn. Never less than the chord, so that the
 * straight distance to the goal stays a lower bound. */
static double estimate_length(const wbm_movement *movement, double angle, double chord) {
    const bool has_one_corner_at_most = movement->count <= 2;
    if (has_one_corner_at_most && fabs(angle) < SHARPEST_ARC) return chord * (1 + angle * angle / ARC_DIVISOR);
    return wbm_max(movement->length, chord);
}

size_t wbm_find_ban(const wbm_lane_set *set, wbm_road from, wbm_road to, wbm_turn turn, size_t first) {
    const size_t found = wbm_first_ban(wbm_node_desc(set->node), (wbm_forbidden_turn){from, to, turn}, first);
    return found != SIZE_MAX && wbm_lane_use_of(set->traffic.kind) != WBM_USE_FOOT ? found : SIZE_MAX;
}

bool wbm_turn_is_forbidden(wbm_lane_set *set, wbm_road from, wbm_road to, wbm_turn turn) {
    bool is_found = false;
    for (size_t i = 0; (i = wbm_find_ban(set, from, to, turn, i)) != SIZE_MAX; i++) {
        if (!set->used_bans) set->used_bans = WBM_ARENA_NEW(&set->arena, bool, wbm_node_desc(set->node)->forbid_count);
        is_found = set->used_bans[i] = true;
    }
    return is_found;
}

static bool allows_u_turns(const wbm_lane_set *set, const mouth *in) {
    return in->rules.turn_count ? group_for(in, WBM_TURN_BACK).count > 0
                                : wbm_node_desc(set->node)->u_turns && wbm_is_for_vehicles(set);
}

double wbm_movement_speed_limit(const wbm_movement *movement) {
    double limit = 0;
    for (const wbm_movement_part *part = movement->parts; part < movement->parts + movement->count; part++)
        limit = wbm_lower_limit(limit, wbm_lowest_speed_limit(part->member->road, part->from, part->to, part->way));
    return limit;
}

static double angle_between(const mouth *in, const mouth *out) {
    return wbm_xz_turn(in->centre.direction, out->centre.direction);
}

/* Where a road forks so gently that several ways lead straight on, arrows may call the outer two left and right. `fan`
 * has the least and the greatest angle of all the mouth's ways. */
static wbm_turn turn_of(const wbm_lane_set *set, const mouth *in, const mouth *out, wbm_range fan) {
    const double angle = angle_between(in, out);
    if (fabs(angle) > LEAST_U_TURN && allows_u_turns(set, in)) return WBM_TURN_BACK;
    if (wbm_turn_by(angle) != WBM_TURN_STRAIGHT || !in->rules.turn_count || fan.from == fan.to)
        return wbm_turn_by(angle);
    const wbm_turn side = angle == fan.from ? WBM_TURN_LEFT : angle == fan.to ? WBM_TURN_RIGHT : WBM_TURN_STRAIGHT;
    const bool is_straightest = fabs(angle) <= fabs(angle == fan.from ? fan.to : fan.from);
    const bool has_other_arrow =
        group_for(in, side).count && !(is_straightest && group_for(in, WBM_TURN_STRAIGHT).count);
    return has_other_arrow ? side : WBM_TURN_STRAIGHT;
}

/* Arrows that only guide leave no way out of reach, and no lane with nowhere to go. A turn that none shows is made from
 * the lane on its side, and a lane whose arrows all lead nowhere takes the straightest way. */
static const wbm_turns *completed_arrows(wbm_arena *arena, const mouth *in, wbm_turns offered, wbm_turn straightest) {
    const size_t count = in->rules.turn_count;
    wbm_turns *turns = wbm_arena_copy(arena, in->rules.turns, count, sizeof *turns), missing = offered;
    for (size_t i = 0; i < count; i++) {
        if (!(turns[i] & offered)) turns[i] |= WBM_TURNS(straightest);
        missing &= ~turns[i];
    }
    turns[0] |= missing & WBM_TURNS(WBM_TURN_LEFT);
    turns[count - 1] |= missing & WBM_TURNS(WBM_TURN_RIGHT);
    for (size_t i = 0; i < count; i++) turns[i] |= missing & WBM_TURNS(WBM_TURN_STRAIGHT);
    return turns;
}

static void add_turns(wbm_lane_set *set, const wbm_movement *movement, const mouth *in, const mouth *out,
                      wbm_turn turn) {
    WBM_ASSERT(movement->count > 0);
    const wbm_movement_part *start = movement->parts, *finish = start + movement->count - 1;
    const double angle = angle_between(in, out), speed_limit = wbm_movement_speed_limit(movement);
    const lane_group group = group_for(in, turn);
    if (wbm_turn_is_forbidden(set, start->member->road->id, finish->member->road->id, turn) || !group.count) return;
    /* Along one road or a merge, and with no other way to go, the lanes stay side by side, however sharp the bend. */
    const bool is_choice = set->node->kind == WBM_NODE_JUNCTION && !only_merges(movement, &(double){0});
    const int shift = out->lanes.count ? straightest_shift(movement, in, group, out) : 0;
    for (size_t from = group.first; from < group.first + group.count; from++) {
        for (size_t to = 0; to < out->lanes.count && may_turn(in, from, turn); to++) {
            const wbm_zone_lane *first = &in->lanes.items[from], *last = &out->lanes.items[to];
            const wbm_lane made = {
                .ends = {{start->member->road->id, start->from, first->offsets[0], start->way},
                         {finish->member->road->id, finish->to, last->offsets[0], finish->way}},
                .set = set,
                .length = estimate_length(movement, angle, wbm_xz_distance(place_of(in, from), place_of(out, to))),
                .width = wbm_min(first->width, last->width),
                .lane_changes = turn == WBM_TURN_BACK ? count_u_turn_changes(set, in, out, from, to)
                                                      : count_lane_changes(is_choice ? turn : WBM_TURN_STRAIGHT, shift,
                                                                           in, group, out, from, to),
                .turn = turn,
                .end = place_of(out, to),
                .control = in->rules.control,

                .speed_limit = speed_limit,
                .id = wbm_hash_u64(wbm_hash_u64(in->identity, from), wbm_hash_u64(out->identity, to)),
                .movement = *movement};
            if (!set->landings.count || wbm_bypasses_footways(set, &made)) WBM_APPEND(&set->arena, &set->lanes, made);
        }
    }
}

/* Up to where the arm stops, and back. The turn's line loops between the two parts. */
static wbm_movement u_turn_of(wbm_lane_set *set, const wbm_member *branch, int end, double stop) {
    const double s = wbm_range_end(branch->range, end);
    const int inward = end ? -1 : 1;
    const wbm_movement_part parts[2] = {{branch, inward, s, stop}, {branch, -inward, stop, s}};
    return (wbm_movement){wbm_arena_copy(&set->arena, parts, 2, sizeof *parts), 2, 2 * fabs(stop - s) + U_TURN_LENGTH};
}

static const mouth *exit_of(const wbm_lane_set *set, const mouth *exits, const wbm_movement *movement) {
    const wbm_movement_part *last = &movement->parts[movement->count - 1];
    return &exits[2 * (last->member - set->branches.items) + (last->way > 0)];
}

/* Adds the turns from one mouth. Gives whether one of them leads back out by it. */
static bool add_movements(wbm_lane_set *set, wbm_arena *scratch, mouth in, const mouth *exits, size_t own) {
    const wbm_movements movements = wbm_movements_from(set, scratch, &set->branches.items[own / 2], own % 2 ? -1 : 1);
    wbm_range fan = {INFINITY, -INFINITY};
    for (size_t k = 0; k < movements.count; k++) {
        const double angle = angle_between(&in, exit_of(set, exits, &movements.items[k]));
        if (fabs(angle) <= LEAST_U_TURN) fan = wbm_range_union(fan, (wbm_range){angle, angle});
    }
    wbm_turn *turns = WBM_ARENA_NEW(scratch, wbm_turn, movements.count), straightest = WBM_TURN_STRAIGHT;
    wbm_turns offered = 0;
    double least = INFINITY;
    for (size_t k = 0; k < movements.count; k++) {
        const mouth *out = exit_of(set, exits, &movements.items[k]);
        turns[k] = turn_of(set, &in, out, fan);
        if (!out->lanes.count) continue;
        offered |= WBM_TURNS(turns[k]);
        if (fabs(angle_between(&in, out)) < least) straightest = turns[k];
        least = wbm_min(least, fabs(angle_between(&in, out)));
    }
    if (in.rules.turn_count && in.rules.are_turns_guides)
        in.rules.turns = completed_arrows(scratch, &in, offered, straightest);
    bool leads_back = false;
    for (size_t k = 0; k < movements.count; k++) {
        const mouth *out = exit_of(set, exits, &movements.items[k]);
        leads_back |= out == &exits[own];
        add_turns(set, &movements.items[k], &in, out, turns[k]);
    }
    return leads_back;
}

void wbm_list_turns(wbm_lane_set *set, wbm_arena *scratch) {
    /* Where nothing could be built, the roads end. */
    if (!set->node->binding.patch_key) return;
    wbm_list_branches(set);
    if (wbm_node_is_declared(set->node)) {
        wbm_list_declared_turns(set, scratch);
        return;
    }
    wbm_list_footways(set, scratch);
    /* Mouth 2k is the start of branch k, and mouth 2k + 1 its end. */
    const size_t count = 2 * set->branches.count;
    mouth *exits = WBM_ARENA_NEW(scratch, mouth, count);
    for (size_t i = 0; i < count; i++)
        exits[i] = mouth_at(set, scratch, &set->branches.items[i / 2], (int)(i % 2), true);
    for (size_t i = 0; i < count; i++) {
        const wbm_member *branch = &set->branches.items[i / 2];
        const int end = (int)(i % 2);
        const mouth in = mouth_at(set, scratch, branch, end, false);
        if (!in.lanes.count) continue;
        const bool leads_back = add_movements(set, scratch, in, exits, i);
        if (leads_back || !in.rules.has_box || !allows_u_turns(set, &in)) continue;
        const wbm_movement back = u_turn_of(set, branch, end, in.rules.stop);
        if (!wbm_is_closed_between(branch->road, set->traffic.kind, back.parts->from, back.parts->to))
            add_turns(set, &back, &in, &exits[i], WBM_TURN_BACK);
    }
}
