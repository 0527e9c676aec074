/* Finds the movements through a node, by Dijkstra's algorithm from one mouth.
 *
 * A state is a driver who has just joined a branch at a tie, going one way. From there the driver may go along the
 * branch, if it has a lane that way, and either leave by its mouth or change to another branch at a tie. The cost is
 * the distance. So a small roundabout or the crossing of a dual road is driven as it is drawn, though it is one
 * junction. Drivers who are part of the way through different turn restrictions are different states. */
#include "base/assert.h"
#include "base/containers/priority_queue.h"
#include "lanes/lanes.h"
#include "lanes/rules/restrictions.h"
#include "network/rules/road_rules.h"
#include "road/alignment/centreline.h"

/* Metres that each change of member counts for, so that the plainest of equal ways wins. */
#define CHANGE_COST 0.5
/* Metres by which a merge must lie nearer to one direction's lanes to belong to those alone. */
#define CLEARLY_NEARER 0.5
/* Metres round a block within a junction: three sides of it can each hold a few cars. */
#define SMALLEST_BLOCK 35.0
/* The cosines of a turn that goes back on itself, and of one that leaves no room to. */
#define HAIRPIN (-0.85)
#define NO_ROOM (-0.965)

/* The best way found so far for a driver to join a member at one place. */
typedef struct label {
    const wbm_member *member;
    int way;
    double s, cost;
    const wbm_tie *tie;         /* NULL at the start. */
    const struct label *before; /* The last one that went any distance, and where it left its member. */
    double left_at;
    const wbm_pending *pending;
    bool only_steps;     /* It would have to turn round to drive here, but may still step over to another member. */
    struct label *rival; /* The next that joins at the same place, and differs in one of those two. */
} label;

typedef struct movement_search {
    const wbm_lane_set *set;
    wbm_arena *scratch;
    const wbm_movement_part *goal; /* May be NULL. */
    label **labels;                /* The first for each tie, each of its members and each way; and last, the start. */
    WBM_ARRAY(const label *) queued;
    label *exits; /* For each member and way, the best that leaves by that mouth. */
    wbm_queue queue;
} movement_search;

wbm_path_point wbm_member_point(const wbm_member *member, double s, int way) {
    const wbm_alignment *alignment = member->road->alignment;
    const wbm_path_point point = wbm_centreline_at(alignment, s);
    return (wbm_path_point){point.position, wbm_xz_scale(point.direction, way), point.curvature * way,
                            point.grade * way};
}

static bool runs(const movement_search *work, const wbm_member *member, double s, int way) {
    return wbm_member_lanes(work->scratch, member, s, 0, way, work->set->traffic).count > 0;
}

/* A merge opens only the side of the through road that it comes in on. */
static bool is_open(const movement_search *work, const wbm_tie *tie, int k, int way) {
    if (tie->is_divided[k]) return !tie->is_shut[k][way > 0];
    if (!tie->is_merge || tie->is_end[k] || !tie->is_end[!k]) return true;
    const wbm_member *members = work->set->branches.items, *through = &members[tie->members[k]];
    const wbm_path_point centre = wbm_member_point(through, tie->s[k], 1);
    const wbm_vec3 end = wbm_member_point(&members[tie->members[!k]], tie->s[!k], 1).position;
    const double offset = wbm_xz_cross(centre.direction, wbm_xz_of(wbm_sub(end, centre.position)));
    double nearest[2] = {INFINITY, INFINITY};
    for (int i = 0; i < 2; i++) {
        const wbm_zone_lanes lanes =
            wbm_member_lanes(work->scratch, through, tie->s[k], 0, i ? -way : way, work->set->traffic);
        for (size_t n = 0; n < lanes.count; n++)
            nearest[i] = wbm_min(nearest[i], fabs(lanes.items[n].offsets[0] - offset));
    }
    return nearest[0] <= nearest[1] + CLEARLY_NEARER;
}

/* Nobody turns round on one road, or from a one-way road back along another, as from an entry into its motorway. */
static bool may_set_off(const movement_search *work, const label *driver) {
    const label *before = driver->before;
    if (!before) return true;
    const wbm_xz arriving = wbm_member_point(before->member, driver->left_at, before->way).direction;
    const double cosine = wbm_xz_dot(arriving, wbm_member_point(driver->member, driver->s, driver->way).direction);
    if (cosine > HAIRPIN) return true;
    return cosine > NO_ROOM && before->member != driver->member &&
           (runs(work, before->member, driver->left_at, -before->way) ||
            runs(work, driver->member, driver->s, -driver->way));
}

static bool may_drive(const movement_search *work, const label *driver, double to) {
    return !driver->only_steps &&
           (fabs(to - driver->s) <= WBM_ONE_PLACE || runs(work, driver->member, (driver->s + to) / 2, driver->way));
}

/* Round a ring, the tie that a driver has just left lies a lap ahead. */
static double distance_ahead(const label *driver, const wbm_tie *tie, int k) {
    const wbm_member *member = driver->member;
    const double ahead = (tie->s[k] - driver->s) * driver->way, lap = wbm_aligned_length(member->road);
    if (!wbm_is_ring(member)) return ahead;
    return tie == driver->tie && ahead == 0 ? lap : ahead - lap * floor((ahead + WBM_ONE_PLACE) / lap);
}

/* Whether the roads' own rules let a driver go as far as `to`, however short the way. */
static bool obeys_rules(const movement_search *work, const label *driver, double to, const wbm_pending **pending) {
    const wbm_aligned_road *road = driver->member->road;
    const char *kind = work->set->traffic.kind;
    *pending = driver->pending;
    return !wbm_is_closed_between(road, kind, driver->s, to) &&
           wbm_drive_restricted(work->scratch, pending, road, kind, driver->s, to);
}

/* Queues a label, unless one as good is in its slot. */
static void offer(movement_search *work, label **slot, label next) {
    for (const label *known = *slot; known; known = known->rival) {
        if (!known->only_steps && known->cost <= next.cost && wbm_is_same_pending(known->pending, next.pending)) return;
    }
    next.only_steps = !may_set_off(work, &next);
    while (*slot && ((*slot)->only_steps != next.only_steps || !wbm_is_same_pending((*slot)->pending, next.pending)))
        slot = &(*slot)->rival;
    if (*slot && (*slot)->cost <= next.cost) return;
    if (!*slot) *slot = WBM_ARENA_NEW(work->scratch, label, 1);
    next.rival = (*slot)->rival;
    **slot = next;
    wbm_queue_push(work->scratch, &work->queue, (wbm_queued){next.cost, work->queued.count});
    WBM_APPEND(work->scratch, &work->queued, *slot);
}

/* Leaves the driver's member, which is member `k` of a tie, for the other. */
static void turn_at(movement_search *work, const label *driver, size_t index, int k) {
    const wbm_tie *tie = &work->set->ties[index];
    const double ahead = distance_ahead(driver, tie, k), at = driver->s + ahead * driver->way;
    const bool has_driven = !driver->tie || ahead > WBM_ONE_PLACE;
    if (ahead < -WBM_ONE_PLACE || (tie == driver->tie && !has_driven)) return;
    if (has_driven && (!may_drive(work, driver, at) || !is_open(work, tie, k, driver->way))) return;
    /* Nobody hops over a median, from a ramp on one side to a ramp on the other. */
    if (tie->is_divided[k] && !is_open(work, tie, k, driver->way)) return;
    const wbm_pending *pending = NULL;
    if (!obeys_rules(work, driver, at, &pending)) return;
    for (int way = -1; way <= 1; way += 2) {
        /* Each tie has four labels: two members, and two ways along each. */
        const size_t slot = 4 * index + (size_t)(2 * !k + (way > 0));
        const label next = {&work->set->branches.items[tie->members[!k]],
                            way,
                            tie->s[!k],
                            driver->cost + fabs(ahead) + CHANGE_COST,
                            tie,
                            has_driven ? driver : driver->before,
                            has_driven ? at : driver->left_at,
                            pending};
        WBM_ASSERT(next.cost > driver->cost);
        if (is_open(work, tie, !k, way)) offer(work, &work->labels[slot], next);
    }
}

/* Where a driver's member has its mouth ahead, or the search's goal. NaN if it does not. */
static double end_ahead(const movement_search *work, const label *driver) {
    const wbm_member *member = driver->member;
    if (!work->goal) return member->has_arm[driver->way > 0] ? wbm_range_end(member->range, driver->way > 0) : NAN;
    const double ahead = (work->goal->from - driver->s) * driver->way, lap = wbm_aligned_length(member->road);
    if (member != work->goal->member || driver->way != work->goal->way || (ahead < 0 && !wbm_is_ring(member)))
        return NAN;
    return driver->s + driver->way * (wbm_is_ring(member) ? ahead - lap * floor(ahead / lap) : ahead);
}

static void drive_on(movement_search *work, const label *driver) {
    const size_t own = (size_t)(driver->member - work->set->branches.items);
    const double end = end_ahead(work, driver), cost = driver->cost + fabs(end - driver->s);
    label *exit = &work->exits[2 * own + (driver->way > 0)];
    if (!isnan(end) && (!exit->member || cost < exit->cost) && may_drive(work, driver, end) &&
        obeys_rules(work, driver, end, &(const wbm_pending *){NULL}))
        *exit = (label){driver->member, .cost = cost, .before = driver, .left_at = end};
    for (size_t i = 0; i < 2 * work->set->node->ties.count; i++) {
        if (work->set->ties[i / 2].members[i % 2] == own) turn_at(work, driver, i / 2, (int)(i % 2));
    }
}

static wbm_movement movement_to(wbm_arena *arena, const label *exit) {
    size_t count = 0;
    for (const label *after = exit; after->before; after = after->before) count++;
    wbm_movement_part *parts = WBM_ARENA_NEW(arena, wbm_movement_part, count), *part = parts + count;
    for (const label *after = exit; after->before; after = after->before)
        *--part = (wbm_movement_part){after->before->member, after->before->way, after->before->s, after->left_at};
    return (wbm_movement){parts, count, exit->cost};
}

wbm_movements wbm_search_movements(const wbm_lane_set *set, wbm_arena *arena, wbm_arena *scratch,
                                   wbm_movement_part start, const wbm_movement_part *goal) {
    const size_t first = 4 * set->node->ties.count, exit_count = 2 * set->branches.count;
    movement_search work = {set, scratch, goal, WBM_ARENA_NEW(scratch, label *, first + 1),
                            .exits = WBM_ARENA_NEW(scratch, label, exit_count)};
    offer(&work, &work.labels[first], (label){start.member, start.way, start.from});
    while (work.queue.count) {
        const wbm_queued next = wbm_queue_pop(&work.queue);
        if (next.cost == work.queued.items[next.item]->cost) drive_on(&work, work.queued.items[next.item]);
    }
    wbm_movements movements = {0};
    for (size_t i = 0; i < exit_count; i++) {
        if (work.exits[i].member) WBM_APPEND(scratch, &movements, movement_to(arena, &work.exits[i]));
    }
    return movements;
}

/* Whether a movement leaves by the mouth that it came by, with no roundabout or block to take it there. */
static bool turns_round(const wbm_movement *movement) {
    const wbm_movement_part *first = movement->parts, *last = first + movement->count - 1;
    if (last->member != first->member || last->way == first->way) return false;
    double loop = 0;
    for (const wbm_movement_part *part = first + 1; part < last; part++) {
        if (wbm_aligned_desc(part->member->road)->closed) return false;
        loop += part->member->road->tolerances.holds_routes ? fabs(part->to - part->from) : 0;
    }
    return loop < SMALLEST_BLOCK;
}

wbm_movements wbm_movements_from(wbm_lane_set *set, wbm_arena *scratch, const wbm_member *member, int way) {
    const wbm_movement_part start = {member, way, wbm_range_end(member->range, way < 0)};
    wbm_movements movements = wbm_search_movements(set, &set->arena, scratch, start, NULL);
    size_t kept = 0;
    for (size_t i = 0; i < movements.count; i++) {
        if (!turns_round(&movements.items[i])) movements.items[kept++] = movements.items[i];
    }
    movements.count = kept;
    return movements;
}
