/* Gives the roads their speed limits, bridges and tunnels, and the priorities of their junctions. These are placed by
 * the world's `s`, so each road's climb is measured first. */
#include "io/opendrive/read/layout.h"
#include "road/exact/polynomials.h"

/* Metres in plan between two measures of a climb, in a road that then has no more than so many. */
#define CLIMB_STEP 4.0
#define MOST_CLIMB_STEPS 1024.0
/* Metres of fill under a bridge, and of cover over a tunnel, from which the file's are built as such. They are
 * the same as for a map's, so that those come back from an export. */
#define LOWEST_BRIDGE 1.0
#define SHALLOWEST_TUNNEL 5.0
/* Metres: no rule is shorter, and none lies nearer to the end of its road. */
#define SHORTEST_RULE 0.1
/* Of a junction whose priorities are read. */
enum { MOST_ARMS = 32 };

static double scale_of(const wbm_xodr_laid *road) { return wbm_nonzero_or(road->desc.exact.scale, 1); }

static double stretch_at(const wbm_xodr_laid *road, double s) {
    const double grade = wbm_polynomials_at(road->desc.exact.elevation, s, false).slope;
    return sqrt(scale_of(road) * scale_of(road) + grade * grade);
}

void wbm_xodr_measure(const wbm_xodr_layer *work, wbm_xodr_laid *road) {
    const wbm_range heights = wbm_polynomials_extent(road->desc.exact.elevation, (wbm_range){0, road->own->length});
    if (!wbm_xodr_is_built(road) || heights.from == heights.to) return;
    const size_t count = road->climb_count = (size_t)wbm_min(ceil(road->own->length / CLIMB_STEP), MOST_CLIMB_STEPS);
    double *climbs = WBM_ARENA_NEW(work->scratch, double, count + 1);
    const double step = road->own->length / (double)count;
    for (size_t i = 0; i < count; i++) climbs[i + 1] = climbs[i] + step * stretch_at(road, ((double)i + 0.5) * step);
    road->climbs = climbs;
}

double wbm_xodr_s_of(const wbm_xodr_laid *road, double s) {
    s = wbm_clamp(s, 0, road->own->length);
    if (!road->climbs) return s * scale_of(road);
    const double steps = s / road->own->length * (double)road->climb_count;
    const size_t index = (size_t)wbm_min(steps, (double)road->climb_count - 1);
    return wbm_lerp(road->climbs[index], road->climbs[index + 1], steps - (double)index);
}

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

static void add_structures(const wbm_xodr_layer *work, wbm_xodr_laid *road) {
    wbm_stretch_desc *stretches = WBM_ARENA_NEW(work->arena, wbm_stretch_desc, road->own->structures.count);
    road->desc.stretches = stretches;
    for (size_t i = 0; i < road->own->structures.count; i++) {
        const wbm_xodr_structure *own = &road->own->structures.items[i];
        const wbm_stretch_desc made = {
            wbm_xodr_s_of(road, own->s), wbm_xodr_s_of(road, own->s + own->length) - SHORTEST_RULE,
            .bridge = {!own->is_tunnel, LOWEST_BRIDGE}, .tunnel = {own->is_tunnel, SHALLOWEST_TUNNEL}};
        if (made.to > made.from) stretches[road->desc.stretch_count++] = made;
    }
}

/* The arm by which the cars of a connecting road arrive, or NULL. */
static wbm_xodr_end *entry_of(const wbm_xodr_layer *work, const char *id) {
    const wbm_xodr_laid *road = wbm_xodr_find_road(work, id);
    if (!road) return NULL;
    return wbm_xodr_arm_beyond(&road->ends[!wbm_xodr_has_cars(road->own->sections.items, WBM_DIRECTION_FORWARD, NULL)]);
}

/* An arm has priority if there is another that it goes before, and never gives way to. */
static void weigh_priorities(const wbm_xodr_layer *work, const wbm_xodr_junction *junction) {
    WBM_ARRAY(wbm_xodr_end *) arms = {0};
    uint32_t goes_before[MOST_ARMS] = {0};
    for (size_t i = 0; i < junction->priorities.count; i++) {
        size_t places[2] = {0};
        for (int is_high = 0; is_high < 2; is_high++) {
            wbm_xodr_end *arm = entry_of(work, junction->priorities.items[i].roads[is_high]);
            while (places[is_high] < arms.count && arms.items[places[is_high]] != arm) places[is_high]++;
            if (places[is_high] == MOST_ARMS) return;
            if (places[is_high] == arms.count) WBM_APPEND(work->scratch, &arms, arm);
        }
        if (arms.items[places[0]] && arms.items[places[1]]) goes_before[places[1]] |= 1u << places[0];
    }
    for (size_t i = 0; i < arms.count; i++) {
        for (size_t k = 0; k < arms.count; k++) {
            if ((goes_before[i] & 1u << k) && !(goes_before[k] & 1u << i)) arms.items[i]->has_priority = true;
        }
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
        add_structures(work, road);
        for (int end = 0; end < 2; end++) add_priority(work, road, end);
    }
}
