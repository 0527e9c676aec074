/* Plans a junction's signals, with fixed times.
 *
 * Turns are gathered into signal groups, and a matrix says how each two get on. The phases that the settings give are
 * taken first. The groups that are left get phases by greedy colouring: an arm goes with the one that faces it, and a
 * protected turn goes first, with nothing that crosses it. A crossing has green in each phase in which only turning
 * traffic passes over it, or else in a phase for crossings alone.
 *
 * Amber is the time to react and to brake from the speed limit, and the clearance is the time to drive the longest
 * turn. */
#include "lanes/rules/right_of_way.h"

#include "network/rules/rules.h"

/* Seconds. */
#define MAJOR_GREEN 24.0
#define MINOR_GREEN 16.0
#define PROTECTED_GREEN 8.0
#define SHORTEST_GREEN 6.0
#define ALL_GREEN 80.0 /* In one cycle. With more phases than fit, each is cut short. */
#define REACTION 1.0
#define SHORTEST_AMBER 3.0
#define LONGEST_AMBER 6.0
#define SHORTEST_CLEARANCE 1.0
#define LONGEST_CLEARANCE 6.0
/* The least share of a phase for which a crossing in it has green, however long that is. */
#define LEAST_WALK 0.25
/* Metres and seconds. */
#define BRAKING 3.5
#define USUAL_SPEED (50 / 3.6)
#define CLEARING_SPEED 8.0
#define WALKING_SPEED 1.2
#define CYCLING_SPEED 4.0

typedef enum relation { APART, CONFLICTING, INCOMPATIBLE } relation;

typedef struct planner {
    wbm_right_of_way *rules;
    size_t count;             /* Of groups. */
    unsigned char *relations; /* Row by row. */
    bool *is_served;
} planner;

static bool is_crossing(const wbm_turn_group *group) { return group->crossing_time > 0; }

static bool go_together(const wbm_ruled_turn *a, const wbm_ruled_turn *b) {
    const wbm_lane *p = a->lane, *q = b->lane;
    if (p->footway || q->footway)
        return p->set == q->set && p->landings[0] == q->landings[1] && p->landings[1] == q->landings[0];
    return a->is_vehicle == b->is_vehicle && p->turn == q->turn && wbm_turns_share_an_arm(p, q);
}

static wbm_turn_group group_for(const wbm_ruled_turn *turn) {
    const wbm_lane *lane = turn->lane;
    const wbm_lane_set *set = lane->set;
    const wbm_landing *landing = lane->footway ? &set->landings.items[lane->landings[0] - 1] : NULL;
    const wbm_member *branch = landing ? landing->branch : lane->movement.parts->member;
    const int end = landing ? landing->end : lane->ends->way < 0;
    const bool is_protected =
        turn->is_vehicle && wbm_branch_rules(set, branch, end).protected_turns & WBM_TURNS(lane->turn);
    return (wbm_turn_group){turn, set->members[branch - set->branches.items], end, is_protected};
}

static void list_groups(wbm_right_of_way *rules) {
    for (wbm_ruled_turn *turn = rules->turns.items; turn && turn < rules->turns.items + rules->turns.count; turn++) {
        if (turn->lane->control != WBM_CONTROL_SIGNALS) continue;
        while (turn->group < rules->groups.count && !go_together(rules->groups.items[turn->group].first, turn))
            turn->group++;
        if (turn->group == rules->groups.count) WBM_APPEND(&rules->arena, &rules->groups, group_for(turn));
        wbm_turn_group *group = &rules->groups.items[turn->group];
        double last = turn->stop_s;
        for (size_t i = 0; i < turn->conflicts.count; i++) last = wbm_max(last, turn->conflicts.items[i].to);
        group->length = wbm_max(group->length, last - turn->stop_s);
        group->speed = wbm_max(group->speed, wbm_nonzero_or(turn->lane->speed_limit, USUAL_SPEED));
        const bool walks = wbm_lane_use_of(turn->lane->set->traffic.kind) == WBM_USE_FOOT;
        if (!turn->is_vehicle)
            group->crossing_time =
                wbm_max(group->crossing_time, REACTION + group->length / (walks ? WALKING_SPEED : CYCLING_SPEED));
    }
}

/* Two may have green together only if the one that waits is turning. Nobody has it to drive over a crossing that lies
 * right before them, or over any with a protected turn. */
static relation relation_of(const wbm_right_of_way *rules, const wbm_ruled_turn *waiting, const wbm_ruled_turn *other) {
    const wbm_turn_group *own = &rules->groups.items[waiting->group], *crossed = &rules->groups.items[other->group];
    const bool is_own_arm =
        other->lane->footway == WBM_FOOTWAY_CROSSING && own->member == crossed->member && own->end == crossed->end;
    const bool is_safe =
        waiting->lane->turn != WBM_TURN_STRAIGHT && !is_own_arm && !(own->is_protected && !other->is_vehicle);
    return is_safe ? CONFLICTING : INCOMPATIBLE;
}

static void relate_groups(const planner *work) {
    const wbm_right_of_way *rules = work->rules;
    for (const wbm_ruled_turn *turn = rules->turns.items; turn && turn < rules->turns.items + rules->turns.count;
         turn++) {
        for (size_t i = 0; i < turn->conflicts.count; i++) {
            const wbm_ruled_turn *other = wbm_ruled_turn_of(rules, turn->conflicts.items[i].lane);
            if (!turn->conflicts.items[i].yields || other->lane->control != WBM_CONTROL_SIGNALS) continue;
            const relation found = relation_of(rules, turn, other);
            unsigned char *known = &work->relations[turn->group * work->count + other->group];
            if (found > *known)
                *known = work->relations[other->group * work->count + turn->group] = (unsigned char)found;
        }
    }
}

/* The worst that a group has with those that have green. */
static relation relation_to(const planner *work, const wbm_phase *phase, size_t group) {
    unsigned char worst = APART;
    for (size_t i = 0; i < work->count; i++) {
        if (phase->is_green[i] && work->relations[group * work->count + i] > worst)
            worst = work->relations[group * work->count + i];
    }
    return (relation)worst;
}

static wbm_phase *add_phase(const planner *work) {
    wbm_right_of_way *rules = work->rules;
    WBM_APPEND(&rules->arena, &rules->phases, (wbm_phase){.is_green = WBM_ARENA_NEW(&rules->arena, bool, work->count)});
    return &rules->phases.items[rules->phases.count - 1];
}

static void give_green(const planner *work, const wbm_phase *phase, size_t group) {
    phase->is_green[group] = work->is_served[group] = true;
}

static void add_asked_phase(const planner *work, const wbm_phase_desc *asked, size_t number) {
    wbm_right_of_way *rules = work->rules;
    const wbm_phase *phase = add_phase(work);
    for (size_t k = 0; k < asked->green_count; k++) {
        const wbm_signal_group *named = &asked->green[k];
        for (size_t i = 0; i < work->count; i++) {
            const wbm_turn_group *group = &rules->groups.items[i];
            if (is_crossing(group) || !wbm_names_arm(named->arm, group->member->road->id, group->end) ||
                (named->turns && !(named->turns & WBM_TURNS(group->first->lane->turn))))
                continue;
            if (relation_to(work, phase, i) < INCOMPATIBLE) {
                give_green(work, phase, i);
                continue;
            }
            wbm_problems_add(&rules->problems, "unsafe_signals", rules->node->position,
                             "phases[%zu].green[%zu] would send traffic from the %s arm of %s straight into another "
                             "stream, so that has red there",
                             number + 1, k + 1, group->end ? "forward" : "backward",
                             wbm_member_title(group->member).text);
        }
    }
}

static bool share_an_arm(const wbm_turn_group *a, const wbm_turn_group *b) {
    return !is_crossing(a) && !is_crossing(b) && a->member == b->member && a->end == b->end &&
           a->first->lane->ends->s == b->first->lane->ends->s;
}

/* The groups of one arm that are alike in protection share a head, and so get green together or not at all. */
static void try_head(const planner *work, const wbm_phase *phase, const wbm_turn_group *head, relation most) {
    const wbm_turn_group *groups = work->rules->groups.items;
    for (int gives = 0; gives < 2; gives++) {
        for (size_t i = 0; i < work->count; i++) {
            if (!share_an_arm(&groups[i], head) || groups[i].is_protected != head->is_protected) continue;
            if (gives) give_green(work, phase, i);
            if (!gives && relation_to(work, phase, i) > most) return;
        }
    }
}

/* Of those that have no green yet, the major road's first, and of its own a protected turn. NULL if there is none. */
static const wbm_turn_group *next_unserved(const planner *work) {
    const wbm_turn_group *next = NULL;
    for (size_t i = 0; i < work->count; i++) {
        const wbm_turn_group *group = &work->rules->groups.items[i];
        if (work->is_served[i] || is_crossing(group)) continue;
        if (!next ||
            2 * group->member->precedence + group->is_protected > 2 * next->member->precedence + next->is_protected)
            next = group;
    }
    return next;
}

static void add_automatic_phase(const planner *work, const wbm_turn_group *lead) {
    const wbm_turn_group *groups = work->rules->groups.items;
    const wbm_phase *phase = add_phase(work);
    try_head(work, phase, lead, INCOMPATIBLE);
    for (size_t i = 0; i < work->count; i++) {
        if (work->is_served[i] || is_crossing(&groups[i]) || groups[i].is_protected != lead->is_protected) continue;
        const bool faces = wbm_xz_dot(wbm_arrival_of(lead->first), wbm_arrival_of(groups[i].first)) < WBM_ONCOMING;
        try_head(work, phase, &groups[i],
                 faces && !(lead->is_protected && lead->member != groups[i].member) ? CONFLICTING : APART);
    }
    /* Beside a protected turn the rest of its arm may go too, but still has its turn with the oncoming traffic. */
    for (size_t i = 0; lead->is_protected && i < work->count; i++) {
        if (!share_an_arm(&groups[i], lead) || groups[i].is_protected) continue;
        bool *was_served = wbm_arena_copy(&work->rules->arena, work->is_served, work->count, sizeof(bool));
        try_head(&(planner){work->rules, work->count, work->relations, was_served}, phase, &groups[i], APART);
        break;
    }
}

/* False if some are still without green. */
static bool admit_crossings(const planner *work) {
    bool are_served = true;
    for (size_t i = 0; i < work->count; i++) {
        if (!is_crossing(&work->rules->groups.items[i])) continue;
        for (size_t k = 0; k < work->rules->phases.count; k++) {
            const wbm_phase *phase = &work->rules->phases.items[k];
            if (relation_to(work, phase, i) < INCOMPATIBLE) give_green(work, phase, i);
        }
        are_served &= work->is_served[i];
    }
    return are_served;
}

/* Those that have no green yet come first, as the others might keep them out again. */
static void add_crossing_phase(const planner *work) {
    const wbm_phase *phase = add_phase(work);
    for (size_t i = 0; i < work->count; i++) {
        if (!work->is_served[i] && relation_to(work, phase, i) < INCOMPATIBLE) give_green(work, phase, i);
    }
}

static void time_phase(const planner *work, size_t index, const wbm_phase_desc *asked) {
    const wbm_right_of_way *rules = work->rules;
    wbm_phase *phase = &rules->phases.items[index];
    const wbm_phase *next = &rules->phases.items[(index + 1) % rules->phases.count];
    double green = 0, speed = 0, length = 0, crossing = 0;
    bool has_protected_turn = false;
    for (size_t i = 0; i < work->count; i++) {
        const wbm_turn_group *group = &rules->groups.items[i];
        if (!phase->is_green[i]) continue;
        has_protected_turn |= group->is_protected;
        if (!next->is_green[i]) crossing = wbm_max(crossing, group->crossing_time);
        if (is_crossing(group)) continue;
        green = wbm_max(green, group->member->precedence + 1 == rules->node->members.count ? MAJOR_GREEN : MINOR_GREEN);
        speed = wbm_max(speed, group->speed);
        length = wbm_max(length, group->length);
    }
    const double amber =
        wbm_or(asked->amber, wbm_clamp(ceil(REACTION + speed / (2 * BRAKING)), SHORTEST_AMBER, LONGEST_AMBER));
    green = wbm_min(has_protected_turn ? PROTECTED_GREEN : green, floor(ALL_GREEN / (double)rules->phases.count));
    green = wbm_max(green, SHORTEST_GREEN + wbm_max(ceil(crossing - amber), 0));
    phase->green_end = (index ? phase[-1].end : 0) + wbm_nonzero_or(asked->time, green);
    phase->amber_end = phase->green_end + amber;
    phase->end = phase->amber_end + wbm_or(asked->clearance, wbm_clamp(ceil(length / CLEARING_SPEED),
                                                                       SHORTEST_CLEARANCE, LONGEST_CLEARANCE));
}

void wbm_plan_signals(wbm_right_of_way *rules, wbm_arena *scratch) {
    const wbm_junction_desc *desc = wbm_node_desc(rules->node);
    list_groups(rules);
    const size_t count = rules->groups.count;
    const planner work = {rules, count, WBM_ARENA_NEW(scratch, unsigned char, count *count),
                          WBM_ARENA_NEW(scratch, bool, count)};
    relate_groups(&work);
    for (size_t i = 0; i < desc->phase_count; i++) add_asked_phase(&work, &desc->phases[i], i);
    for (const wbm_turn_group *lead; (lead = next_unserved(&work));) {
        add_automatic_phase(&work, lead);
        if (!desc->phase_count) continue;
        wbm_problems_add(
            &rules->problems, "unsafe_signals", rules->node->position,
            "the phases never give green to some traffic from the %s arm of %s, so a phase is added for it",
            lead->end ? "forward" : "backward", wbm_member_title(lead->member).text);
    }
    while (!admit_crossings(&work)) add_crossing_phase(&work);
    for (size_t i = 0; i < rules->phases.count; i++)
        time_phase(&work, i, i < desc->phase_count ? &desc->phases[i] : &(wbm_phase_desc){0});
}

wbm_green wbm_green_in_phase(const wbm_right_of_way *rules, size_t group, size_t index) {
    const wbm_phase *phase = &rules->phases.items[index];
    const double start = index ? phase[-1].end : 0, crossing = rules->groups.items[group].crossing_time;
    if (!phase->is_green[group]) return (wbm_green){start, start, start};
    if (rules->phases.items[(index + 1) % rules->phases.count].is_green[group])
        return (wbm_green){start, phase->end, phase->end};
    const double walk_end = wbm_max(phase->amber_end - crossing, wbm_lerp(start, phase->green_end, LEAST_WALK));
    return (wbm_green){start, crossing > 0 ? walk_end : phase->green_end, phase->amber_end};
}

wbm_signal wbm_group_signal(const wbm_right_of_way *rules, size_t group, double time) {
    const size_t last = rules->phases.count - 1;
    const double cycle = rules->phases.items[last].end;
    time = fmod(time - rules->cycle_offset, cycle);
    if (time < 0) time = fmod(time + cycle, cycle);
    size_t phase = 0;
    while (phase < last && time >= rules->phases.items[phase].end) phase++;
    const wbm_green green = wbm_green_in_phase(rules, group, phase);
    return time < green.end ? WBM_SIGNAL_GREEN : time < green.amber_end ? WBM_SIGNAL_AMBER : WBM_SIGNAL_RED;
}
