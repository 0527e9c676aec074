/* Finds where the turns of a node conflict: where two lines come so near that road users on them would touch.
 *
 * Each line is sampled evenly. One is walked while its distance from the other is measured. A distance changes by no
 * more than the way that is walked, so both walks skip ahead by as much as they are too far apart (sphere tracing). */
#include "lanes/rules/right_of_way.h"

/* Metres. */
#define STEP 0.25
#define TOUCHING 2.0 /* Between the lines of two that conflict; on narrow lanes, the share below of their width. */
#define TOUCHING_SHARE 0.6
#define PASSING 2.8 /* Between two that can surely pass. */
#define STOREY 2.5
#define SAME_END 0.1

typedef struct polyline {
    wbm_vec3 *points;
    size_t count;
    double step;
    wbm_area area;
} polyline;

static polyline sampled(wbm_arena *arena, const wbm_route *line) {
    const double length = wbm_route_length(line);
    const size_t steps = 1 + (size_t)(length / STEP);
    polyline made = {wbm_arena_alloc(arena, steps + 1, sizeof(wbm_vec3)), steps + 1,
                     wbm_max(length / (double)steps, WBM_LEAST_DIVISOR)};
    wbm_bounds bounds = WBM_NO_BOUNDS;
    for (size_t i = 0; i <= steps; i++) {
        made.points[i] = wbm_route_at(line, (double)i * made.step, 0).position;
        bounds = wbm_bounds_with(bounds, made.points[i]);
    }
    made.area = wbm_area_grown(wbm_area_of(bounds), PASSING / 2);
    return made;
}

static size_t steps_over(const polyline *line, double distance) {
    return distance > line->step ? (size_t)(distance / line->step) : 1;
}

/* Seen from above, unless one passes over the other. */
static double gap_between(wbm_vec3 a, wbm_vec3 b) {
    return wbm_max(wbm_xz_distance(wbm_xz_of(a), wbm_xz_of(b)), fabs(a.y - b.y) + TOUCHING - STOREY);
}

/* `*nearest` is a guess, and becomes the answer. */
static double distance_to(const polyline *line, wbm_vec3 place, size_t *nearest) {
    double least = gap_between(place, line->points[*nearest]);
    for (size_t i = 0; i < line->count;) {
        const double distance = gap_between(place, line->points[i]);
        if (distance < least) least = distance, *nearest = i;
        i += steps_over(line, distance - least);
    }
    return least;
}

/* How one line passes another. */
typedef struct passage {
    wbm_range near; /* Empty if it never comes near. */
    bool touches;
    double s[2]; /* On both: where they first touch, or unless they merge are first at their nearest. */
} passage;

static passage passage_of(const polyline *own, const polyline *other, double touching, bool merges) {
    passage found = {{INFINITY, -INFINITY}};
    double least = touching;
    bool is_closing = true;
    for (size_t i = 0, nearest = 0; i < own->count;) {
        const double distance = distance_to(other, own->points[i], &nearest), s = (double)i * own->step;
        if (distance < PASSING) found.near = (wbm_range){wbm_min(found.near.from, s), s};
        if (is_closing && distance < least) {
            found = (passage){found.near, true, {s, (double)nearest * other->step}};
            least = distance;
        }
        is_closing &= !found.touches || (!merges && distance < least + STEP && least > STEP / 2);
        /* Near to the other line but past the conflict, only the place where the two part matters. */
        const bool is_past = !is_closing && distance < PASSING;
        const size_t next = i + steps_over(own, is_past ? PASSING - distance : distance - PASSING);
        i = i + 1 < own->count && next >= own->count ? own->count - 1 : next;
    }
    return found;
}

/* Of one arm, only those of different kinds that arrive side by side: a tram or a bicycle, and a car that turns over
 * its way. Walkers and cyclists keep out of each other's way by themselves, except where two cycle paths cross. */
static bool may_conflict(const wbm_ruled_turn *a, const wbm_ruled_turn *b) {
    const wbm_lane *p = a->lane, *q = b->lane;

    if (!a->is_vehicle && !b->is_vehicle &&
        (p->set != q->set || p->footway || q->footway || wbm_lane_use_of(p->set->traffic.kind) == WBM_USE_FOOT ||
         wbm_xz_dot(wbm_arrival_of(a), wbm_arrival_of(b)) < WBM_ONCOMING))
        return false;
    return !wbm_turns_share_an_arm(p, q) || (p->set != q->set && fabs(p->ends->offset - q->ends->offset) > TOUCHING);
}

static void compare_turns(wbm_right_of_way *rules, const polyline *lines, size_t first, size_t second) {
    wbm_ruled_turn *a = &rules->turns.items[first], *b = &rules->turns.items[second];
    if (!may_conflict(a, b) || !wbm_areas_touch(lines[first].area, lines[second].area)) return;
    const wbm_lane *p = a->lane, *q = b->lane;
    const bool merges =
        p->set == q->set && p->ends[1].way == q->ends[1].way && wbm_xz_distance(p->end, q->end) < SAME_END;
    const double touching = wbm_min(TOUCHING, TOUCHING_SHARE * (p->width + q->width) / 2);
    const passage there = passage_of(&lines[first], &lines[second], touching, merges);
    if (!there.touches) return;
    const passage back = passage_of(&lines[second], &lines[first], touching, merges);
    const bool yields = wbm_turn_yields(rules, (const wbm_ruled_turn *[]){a, b}, there.s);
    const wbm_range own = there.near, other = {wbm_min(back.near.from, there.s[1]), wbm_max(back.near.to, there.s[1])};
    WBM_APPEND(&rules->arena, &a->conflicts,
               (wbm_conflict){q, there.s[0], there.s[1], yields, merges, own.from, own.to, other.from, other.to});
    WBM_APPEND(&rules->arena, &b->conflicts,
               (wbm_conflict){p, there.s[1], there.s[0], !yields, merges, other.from, other.to, own.from, own.to});
}

static int compare_conflicts(const void *first, const void *second) {
    const wbm_conflict *a = first, *b = second;
    if (a->s != b->s) return WBM_COMPARE(a->s, b->s);
    return a->other_s != b->other_s ? WBM_COMPARE(a->other_s, b->other_s) : WBM_COMPARE(a->lane->id, b->lane->id);
}

void wbm_find_conflicts(wbm_right_of_way *rules, wbm_arena *scratch) {
    wbm_ruled_turn *turns = rules->turns.items;
    polyline *lines = WBM_ARENA_NEW(scratch, polyline, rules->turns.count);
    for (size_t i = 0; i < rules->turns.count; i++) {
        lines[i] = sampled(scratch, turns[i].line);
        for (size_t k = 0; k < i; k++) compare_turns(rules, lines, k, i);
    }
    for (size_t i = 0; i < rules->turns.count; i++)
        wbm_sort(turns[i].conflicts.items, turns[i].conflicts.count, sizeof(wbm_conflict), compare_conflicts);
}
