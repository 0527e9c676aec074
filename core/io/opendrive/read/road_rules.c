/* Gives the roads their speed limits, and the priorities of their junctions. */
#include "io/opendrive/read/layout.h"

#include <stdlib.h>

/* Metres: no rule is shorter, and none lies nearer to the end of its road. */
#define SHORTEST_RULE 0.1

static bool is_driven(const wbm_xodr_lane *lane, wbm_direction direction) {
    return lane->is_for_cars && (lane->direction == direction || lane->direction == WBM_DIRECTION_BOTH);
}

bool wbm_xodr_has_cars(const wbm_xodr_section *section, wbm_direction direction, const int *ids) {
    for (int side = 0; side < 2; side++) {
        for (size_t i = 0; i < section->sides[side].count; i++) {
            const wbm_xodr_lane *lane = &section->sides[side].items[i];
            if (is_driven(lane, direction) && (!ids || (lane->id >= ids[0] && lane->id <= ids[1]))) return true;
        }
    }
    return false;
}

/* The highest of the lanes that run one way, each of which has the road's unless it has its own. `*until` is lowered to
 * where that may next change. */
static double speed_at(const wbm_xodr_road *road, wbm_direction direction, double s, double *until) {
    const wbm_xodr_section *section = wbm_xodr_section_at(road, s);
    if (section + 1 < road->sections.items + road->sections.count) *until = wbm_min(*until, section[1].s);
    *until = wbm_min(*until, wbm_xodr_next_step(&road->speeds, s));
    const wbm_xodr_step *general = wbm_xodr_step_at(&road->speeds, s);
    double highest = -1;
    for (int side = 0; side < 2; side++) {
        for (size_t i = 0; i < section->sides[side].count; i++) {
            const wbm_xodr_lane *lane = &section->sides[side].items[i];
            if (!is_driven(lane, direction)) continue;
            const wbm_xodr_step *own = wbm_xodr_step_at(&lane->speeds, s);
            highest = wbm_max(highest, own ? own->speed : general ? general->speed : 0);
            *until = wbm_min(*until, wbm_xodr_next_step(&lane->speeds, s));
        }
    }
    return highest;
}

static void add_speeds(const wbm_xodr_layer *work, wbm_xodr_laid *road, wbm_direction direction) {
    const size_t first = road->rules.count;
    for (double until = 0; until < road->own->length;) {
        const double s = until;
        until = road->own->length;
        const double speed = speed_at(road->own, direction, s, &until);
        wbm_road_rule *last = road->rules.count > first ? &road->rules.items[road->rules.count - 1] : NULL;
        if (speed < 0 || (last && last->speed_limit == speed) || until - s < SHORTEST_RULE) continue;
        const wbm_road_place here = {WBM_SOME(wbm_xodr_s_of(road, s))};
        if (last) last->to = here;
        WBM_APPEND(
            work->arena, &road->rules,
            (wbm_road_rule){.from = last ? here : (wbm_road_place){0}, .direction = direction, .speed_limit = speed});
    }
}

/* A limit that holds everywhere is the road's own, and where there is none no rule is needed. */
static void simplify_speeds(wbm_xodr_laid *road) {
    wbm_road_rule *rules = road->rules.items;
    bool is_even = true;
    for (size_t i = 0; i < road->rules.count; i++) is_even &= rules[i].speed_limit == rules->speed_limit;
    if (is_even && road->rules.count) road->desc.speed_limit = rules->speed_limit;
    size_t kept = 0;
    for (size_t i = 0; i < road->rules.count; i++) {
        if (rules[i].speed_limit != road->desc.speed_limit) rules[kept++] = rules[i];
    }
    road->rules.count = kept;
}

/* The arm by which the cars of a connecting road arrive, or NULL. */
static wbm_xodr_end *entry_of(const wbm_xodr_layer *work, const char *id) {
    const wbm_xodr_laid *road = wbm_xodr_find_road(work, id);
    if (!road) return NULL;
    return wbm_xodr_arm_beyond(&road->ends[!wbm_xodr_has_cars(road->own->sections.items, WBM_DIRECTION_FORWARD, NULL)]);
}

typedef struct precedence {
    wbm_xodr_end *high, *low;
} precedence;

/* All ends lie in one array of roads, so their addresses are in the file's order. */
static int compare_precedences(const void *first, const void *second) {
    const precedence *a = first, *b = second;
    return a->high != b->high ? WBM_COMPARE(a->high, b->high) : WBM_COMPARE(a->low, b->low);
}

/* An arm has priority if there is another that it goes before, and never gives way to. */
static void weigh_priorities(const wbm_xodr_layer *work, const wbm_xodr_junction *junction) {
    precedence *list = wbm_arena_alloc(work->scratch, junction->priorities.count, sizeof *list);
    size_t count = 0;
    for (size_t i = 0; i < junction->priorities.count; i++) {
        const wbm_xodr_priority *own = &junction->priorities.items[i];
        const precedence made = {entry_of(work, own->high), entry_of(work, own->low)};
        if (made.high && made.low) list[count++] = made;
    }
    wbm_sort(list, count, sizeof *list, compare_precedences);
    for (size_t i = 0; i < count; i++) {
        const precedence reverse = {list[i].low, list[i].high};
        list[i].high->has_priority |= !bsearch(&reverse, list, count, sizeof *list, compare_precedences);
    }
}

static void add_priority(const wbm_xodr_layer *work, wbm_xodr_laid *road, int end) {
    if (!road->ends[end].has_priority) return;
    WBM_APPEND(
        work->arena, &road->rules,
        (wbm_road_rule){.at = {WBM_SOME(wbm_xodr_s_of(road, end ? road->own->length - SHORTEST_RULE : SHORTEST_RULE))},
                        .direction = end ? WBM_DIRECTION_FORWARD : WBM_DIRECTION_BACKWARD,
                        .control = WBM_RULE_PRIORITY});
}

void wbm_xodr_add_rules(wbm_xodr_layer *work) {
    for (size_t i = 0; i < work->file->junctions.count; i++) weigh_priorities(work, work->file->junctions.items[i]);
    for (wbm_xodr_laid *road = work->roads; road < work->roads + work->file->roads.count; road++) {
        if (!wbm_xodr_is_built(road)) continue;
        add_speeds(work, road, WBM_DIRECTION_FORWARD);
        add_speeds(work, road, WBM_DIRECTION_BACKWARD);
        simplify_speeds(road);
        for (int end = 0; end < 2; end++) add_priority(work, road, end);
    }
}
