/* Walks round a node as its kerb does, by the rule that traces a face of a planar graph: go along a branch to the next
 * place where others meet it, and there take the way that is furthest to the left. It needs only the branches and their
 * ties, and is right however many roads the node has taken in. */
#include "lanes/declared_turns.h"
#include "network/declared.h"

/* Metres along a way, to the point that gives its bearing. Two roads that part at a shallow angle differ by then. */
#define SIGHT 10.0

/* Going one way along a branch. */
typedef struct walker {
    const wbm_member *branch;
    int way;
    double s;
} walker;

typedef WBM_ARRAY(walker) places;

/* Metres from `s` to `to`. Round a ring, a place that lies just behind counts as passed, and any other as ahead. */
static double ahead_of(walker at, double to) {
    const double ahead = (to - at.s) * at.way, lap = wbm_aligned_length(at.branch->road);
    return wbm_is_ring(at.branch) ? ahead - lap * floor((ahead + WBM_ONE_PLACE) / lap) : ahead;
}

/* To the next tie that is further than `least`, or infinity. */
static double to_next_tie(const wbm_lane_set *set, walker at, double least) {
    double nearest = INFINITY;
    for (size_t i = 0; i < 2 * set->node->ties.count; i++) {
        const wbm_tie *tie = &set->ties[i / 2];
        const double ahead = ahead_of(at, tie->s[i % 2]);
        if (&set->branches.items[tie->members[i % 2]] == at.branch && ahead > least) nearest = wbm_min(nearest, ahead);
    }
    return nearest;
}

static bool is_at(walker place, const wbm_member *branch, double s) {
    return place.branch == branch && fabs(ahead_of(place, s)) <= WBM_ONE_PLACE;
}

/* All the branches that meet at a place, its own first. */
static places places_tied_to(const wbm_lane_set *set, wbm_arena *arena, walker own) {
    places found = {0};
    WBM_APPEND(arena, &found, own);
    for (size_t k = 0; k < found.count; k++) {
        for (size_t i = 0; i < 2 * set->node->ties.count; i++) {
            const wbm_tie *tie = &set->ties[i / 2];
            if (!is_at(found.items[k], &set->branches.items[tie->members[i % 2]], tie->s[i % 2])) continue;
            const walker other = {&set->branches.items[tie->members[!(i % 2)]], 1, tie->s[!(i % 2)]};
            size_t known = 0;
            while (known < found.count && !is_at(found.items[known], other.branch, other.s)) known++;
            if (known == found.count) WBM_APPEND(arena, &found, other);
        }
    }
    return found;
}

static size_t mouth_of(const wbm_lane_set *set, walker at) {
    return 2 * (size_t)(at.branch - set->branches.items) + (at.way > 0);
}

static wbm_xz sighted(walker at) {
    const double s = at.s + at.way * SIGHT;
    const wbm_range range = at.branch->range;
    return wbm_xz_of(
        wbm_member_point(at.branch, wbm_is_ring(at.branch) ? s : wbm_clamp(s, range.from, range.to), 1).position);
}

/* The leftmost way on that leads to a tie or a goal. Its branch is NULL if there is none. */
static walker turn_left(const wbm_lane_set *set, wbm_arena *arena, walker at, const bool *is_goal, bool *is_crossed) {
    const places all = places_tied_to(set, arena, at);
    const wbm_xz here = wbm_xz_of(wbm_member_point(at.branch, at.s, 1).position);
    const wbm_xz heading = wbm_xz_sub(here, sighted((walker){at.branch, -at.way, at.s}));
    walker best = {0};
    double least = INFINITY;
    for (int marks = 0; marks < 2; marks++) {
        for (size_t i = 0; i < 2 * all.count; i++) {
            const walker next = {all.items[i / 2].branch, i % 2 ? 1 : -1, all.items[i / 2].s};
            const bool goes_on = to_next_tie(set, next, WBM_ONE_PLACE) < INFINITY;
            if ((i < 2 && next.way != at.way) || !(goes_on || next.branch->has_arm[next.way > 0])) continue;
            const double angle = wbm_xz_turn(heading, wbm_xz_sub(sighted(next), here));
            if (angle >= least) continue;
            if (marks) {
                is_crossed[mouth_of(set, next)] = true;
            } else if (goes_on || is_goal[mouth_of(set, next)]) {
                best = next;
                least = angle;
            }
        }
    }
    return best;
}

wbm_movement wbm_follow_kerb(const wbm_lane_set *set, wbm_arena *arena, size_t mouth, const bool *is_goal,
                             bool *is_crossed) {
    if (wbm_node_is_declared(set->node)) return wbm_follow_declared_kerb(set, arena, mouth, is_goal, is_crossed);
    const wbm_member *first = &set->branches.items[mouth / 2];
    walker at = {first, mouth % 2 ? -1 : 1, wbm_range_end(first->range, (int)(mouth % 2))};
    WBM_ARRAY(wbm_movement_part) parts = {0};
    WBM_APPEND(arena, &parts, (wbm_movement_part){at.branch, at.way, at.s});
    /* A face passes each side of each tie's two branches at most once. */
    for (size_t step = 0; at.branch && step <= 4 * set->node->ties.count; step++) {
        wbm_movement_part *part = &parts.items[parts.count - 1];
        const double ahead = to_next_tie(set, at, step ? WBM_ONE_PLACE : -INFINITY);
        part->to = ahead < INFINITY ? at.s + at.way * ahead : wbm_range_end(at.branch->range, at.way > 0);
        if (ahead == INFINITY) {
            const bool has_arrived = at.branch->has_arm[at.way > 0] && is_goal[mouth_of(set, at)];
            return has_arrived ? (wbm_movement){parts.items, parts.count, .side = -1} : (wbm_movement){0};
        }
        at.s = part->to;
        at = turn_left(set, arena, at, is_goal, is_crossed);
        if (at.branch != part->member || at.way != part->way || at.s != part->to)
            WBM_APPEND(arena, &parts, (wbm_movement_part){at.branch, at.way, at.s});
    }
    return (wbm_movement){0};
}
