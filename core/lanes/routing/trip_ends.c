/* Pins the ends of a trip to the roads that they lie on.
 *
 * One junction of a map may take in several streets, and its turns are only the shortest ways from mouth to mouth. The
 * nearest of them may run the other way or along another street, and the way that a trip needs may be none of them. So
 * a position is matched to a lane of one of the junction's branches, and only the turns that drive that branch there
 * will do. Between two ties, movements are also searched from that very place, or to it. They become partial turns,
 * which last as long as the search. */
#include "lanes/routing/trip_ends.h"

#include "network/nearest.h"
#include "network/rules/road_rules.h"
#include "network/rules/rules.h"

/* Metres. */
#define AT_A_TIE 3.0      /* A position this near to one along its road is on the junction itself. */
#define FURTHEST_LANE 8.0 /* From a position, for it to lie on that lane's road. */
#define AS_NEAR 0.15      /* Two lanes whose distances differ by no more are as good as each other. */
#define ASKEW 10.0        /* What a lane counts for that runs square to the heading. */
#define BESIDE_TURN 3.0   /* A whole turn that lies further aside is not used in place of a partial one, */
#define PARTIAL_ASIDE 1.0 /* and one that lies nearer than this is preferred to it. */
#define SAME_PLACE 0.1
#define FURTHEST_PARALLEL 5.0 /* From a position to a lane of another carriageway that will do. */
/* The cosine of the widest angle at which two carriageways run side by side. */
#define PARALLEL_COSINE 0.9

/* A place on a lane of a branch. */
typedef struct pin {
    const wbm_lane_set *set;
    const wbm_member *branch;
    int way;
    double s, offset, width;
    double distance, score;
} pin;

typedef WBM_ARRAY(pin) pins;

typedef struct pin_search {
    wbm_arena *arena;
    const wbm_lane_world *world;
    wbm_traffic traffic;
    wbm_position position;
    wbm_xz facing; /* Of no length if any direction will do. */
    const wbm_proxy *proxy;
    double s;    /* Where that comes nearest. */
    double best; /* The least score so far, of a pin or of a road's lane. */
    pins found;
} pin_search;

/* Its distance, and more the further it is from the heading. */
static double score_of(const pin_search *work, wbm_vec3 position, wbm_xz direction) {
    const double distance = wbm_distance_from(work->position, position), ahead = wbm_xz_dot(work->facing, direction);
    return ahead < 0 ? INFINITY : distance + ASKEW * (wbm_xz_length(work->facing) - ahead);
}

static void try_lane_section(void *user, const wbm_lane_section *lane_section) {
    pin_search *work = user;
    const double s = wbm_clamp(work->s, lane_section->ends[0], lane_section->ends[1]);
    for (size_t i = 0; i < lane_section->count; i++) {
        const wbm_route_sample at =
            wbm_place_point(work->arena, work->world, (wbm_lane_place){&lane_section->lanes[i], s});
        work->best = wbm_min(work->best, score_of(work, at.position, wbm_xz_unit(wbm_xz_of(at.forward))));
    }
}

static void try_branch(pin_search *work, const wbm_lane_set *set, const wbm_member *branch, double s) {
    for (int way = -1; way <= 1; way += 2) {
        const wbm_path_point centre = wbm_member_point(branch, s, way);
        const wbm_zone_lanes lanes = wbm_member_lanes(work->arena, branch, s, 0, way, work->traffic);
        for (const wbm_zone_lane *lane = lanes.items; lane && lane < lanes.items + lanes.count; lane++) {
            const wbm_xz place =
                wbm_xz_along(wbm_xz_of(centre.position), wbm_xz_right(centre.direction), lane->offsets[0] * way);
            const wbm_vec3 position = wbm_xz_at(place, centre.position.y);
            const pin made = {set,
                              branch,
                              way,
                              s,
                              lane->offsets[0],
                              lane->width,
                              wbm_distance_from(work->position, position),
                              score_of(work, position, centre.direction)};
            if (made.distance > FURTHEST_LANE) continue;
            work->best = wbm_min(work->best, made.score);
            WBM_APPEND(work->arena, &work->found, made);
        }
    }
}

static void try_junction(void *user, const wbm_lane_set *set) {
    pin_search *work = user;
    const wbm_aligned_road *road = work->proxy->road;
    if (!road->tolerances.holds_routes ||
        wbm_is_closed_between(road, work->traffic.kind, work->s, work->s + SAME_PLACE))
        return;
    for (size_t i = 0; i < set->branches.count; i++) {
        const wbm_member *branch = &set->branches.items[i];
        const double s = wbm_on_lap_of(branch->road->alignment, branch->range, work->s);
        if (branch->road == road && s >= branch->range.from && s <= branch->range.to) try_branch(work, set, branch, s);
    }
}

static bool try_proxy(void *user, const wbm_proxy *proxy) {
    pin_search *work = user;
    work->proxy = proxy;
    work->s = wbm_proxy_nearest(proxy, work->position);
    wbm_visit_proxy_lanes(work->arena, work->world, work->traffic, proxy,
                          (wbm_proxy_visitor){try_lane_section, try_junction, work});
    return true;
}

/* How far it is to the nearest tie behind a pin (0) or ahead of it (1). */
static double distance_to_tie(const pin *at, int side) {
    double least = INFINITY;
    for (size_t i = 0; i < 2 * at->set->node->ties.count; i++) {
        const wbm_tie *tie = &at->set->ties[i / 2];
        const double away = (tie->s[i % 2] - at->s) * (side ? at->way : -at->way);
        if (&at->set->branches.items[tie->members[i % 2]] == at->branch && away >= 0) least = wbm_min(least, away);
    }
    return least;
}

static int compare_pins(const void *first, const void *second) {
    const pin *a = first, *b = second;
    if (a->score != b->score) return WBM_COMPARE(a->score, b->score);
    if (a->branch->road != b->branch->road) return wbm_compare_roads(a->branch->road, b->branch->road);
    return a->way != b->way ? WBM_COMPARE(a->way, b->way) : WBM_COMPARE(a->s + a->offset, b->s + b->offset);
}

/* The nearest, and one for the other direction if that is as near. None if the position is on no branch. */
static pins find_pins(pin_search work, wbm_lane_place nearest) {
    const double distance = wbm_distance_from(work.position, wbm_place_point(work.arena, work.world, nearest).position);
    if (nearest.lane->lane_section && distance < nearest.lane->width / 2) return (pins){0};
    wbm_visit_proxies_outward(work.world->network, (wbm_xz){work.position.x, work.position.z}, &(double){FURTHEST_LANE},
                              try_proxy, &work);
    wbm_sort(work.found.items, work.found.count, sizeof *work.found.items, compare_pins);
    const pin *best = work.found.items;
    pins kept = {0};
    if (!best || best->score == INFINITY || best->score > work.best ||
        wbm_min(distance_to_tie(best, 0), distance_to_tie(best, 1)) < AT_A_TIE)
        return kept;
    WBM_APPEND(work.arena, &kept, *best);
    for (const pin *other = best + 1; other < best + work.found.count && kept.count < 2; other++) {
        if (other->branch == best->branch && other->way != best->way && other->score < best->score + AS_NEAR)
            WBM_APPEND(work.arena, &kept, *other);
    }
    return kept;
}

typedef struct trip {
    wbm_arena *arena;
    const wbm_lane_world *world;
    wbm_trip_ends *ends;
} trip;

static bool passes(const wbm_lane *turn, const pin *at) {
    for (size_t i = 0; i < turn->movement.count; i++) {
        const wbm_movement_part *part = &turn->movement.parts[i];
        const wbm_range range = {wbm_min(part->from, part->to), wbm_max(part->from, part->to)};
        const double s = wbm_on_lap_of(at->branch->road->alignment, range, at->s);
        if (part->member == at->branch && part->way == at->way && s >= range.from && s <= range.to) return true;
    }
    return false;
}

/* Gives whether those are all the ways that there are, as they are between a mouth and the first tie. */
static bool add_whole_turns(const trip *work, const pin *at, wbm_position position, wbm_lane_places *places) {
    bool is_on_arm = false;
    for (int side = 0; side < 2; side++)
        is_on_arm |= at->branch->has_arm[side == (at->way > 0)] && distance_to_tie(at, side) == INFINITY;
    const size_t count = places->count;
    for (size_t i = 0; i < at->set->lanes.count; i++) {
        const wbm_lane *turn = &at->set->lanes.items[i];
        if (!passes(turn, at)) continue;
        const wbm_route_place near =
            wbm_route_nearest(wbm_lane_line(work->arena, work->world, turn), position, 0, INFINITY);
        const double aside = wbm_max(near.distance - at->distance, 0);
        if (aside < (is_on_arm ? FURTHEST_LANE : BESIDE_TURN))
            WBM_APPEND(work->arena, places, (wbm_lane_place){turn, near.s, aside});
    }
    return is_on_arm && places->count > count;
}

static bool is_same_end(const wbm_lane_end *a, const wbm_lane_end *b) {
    return a->road.id == b->road.id && a->way == b->way && fabs(a->s - b->s) < SAME_PLACE &&
           fabs(a->offset - b->offset) < SAME_PLACE;
}

/* Or NULL, if the junction's settings forbid it. */
static const wbm_lane *make_partial(const trip *work, const wbm_lane_set *set, wbm_movement movement,
                                    const double offsets[2], double width) {
    const wbm_movement_part *first = movement.parts, *last = first + movement.count - 1;
    const wbm_path_point from = wbm_member_point(first->member, first->from, first->way),
                         to = wbm_member_point(last->member, last->to, last->way);
    wbm_lane made = {.ends = {{first->member->road->id, first->from, offsets[0], first->way},
                              {last->member->road->id, last->to, offsets[1], last->way}},
                     .set = set,
                     .length = movement.length,
                     .width = width,
                     .turn = wbm_turn_by(wbm_xz_turn(from.direction, to.direction)),
                     .end = wbm_xz_of(to.position),
                     .speed_limit = wbm_movement_speed_limit(&movement),
                     .is_partial = true,
                     .movement = movement};
    if (wbm_find_ban(set, made.ends[0].road, made.ends[1].road, made.turn, 0) != SIZE_MAX) return NULL;
    for (size_t i = 0; i < 2 * set->lanes.count && !made.whole; i++) {
        if (is_same_end(&set->lanes.items[i / 2].ends[i % 2], &made.ends[i % 2])) made.whole = &set->lanes.items[i / 2];
    }
    return wbm_arena_copy(work->arena, &made, 1, sizeof made);
}

static wbm_movement_part part_at(const pin *at) { return (wbm_movement_part){at->branch, at->way, at->s, at->s}; }

static void add_ways_out(const trip *work, const pin *start) {
    const wbm_movements found = wbm_search_movements(start->set, work->arena, work->arena, part_at(start), NULL);
    for (const wbm_movement *movement = found.items; movement && movement < found.items + found.count; movement++) {
        const wbm_movement_part *last = &movement->parts[movement->count - 1];
        const wbm_zone_lanes lanes =
            wbm_member_lanes(work->arena, last->member, last->to, last->way, last->way, start->set->traffic);
        for (size_t i = 0; i < lanes.count; i++) {
            const wbm_lane *made = make_partial(work, start->set, *movement,
                                                (double[]){start->offset, lanes.items[i].offsets[0]}, start->width);
            if (made) WBM_APPEND(work->arena, &work->ends->starts, (wbm_lane_place){made, 0, PARTIAL_ASIDE});
        }
    }
}

static void add_way_in(const trip *work, wbm_movement_part from, const wbm_zone_lanes *lanes, const pin *goal,
                       bool is_start) {
    const wbm_movement_part to = part_at(goal);
    const wbm_movements found = wbm_search_movements(goal->set, work->arena, work->arena, from, &to);
    for (size_t i = 0; found.count && i < lanes->count; i++) {
        const wbm_lane *made = make_partial(work, goal->set, found.items[0],
                                            (double[]){lanes->items[i].offsets[0], goal->offset}, goal->width);
        if (!made) continue;
        WBM_APPEND(work->arena, &work->ends->goals, (wbm_lane_place){made, made->length, PARTIAL_ASIDE});
        if (is_start) WBM_APPEND(work->arena, &work->ends->starts, (wbm_lane_place){made});
        if (!is_start) WBM_APPEND(work->arena, &work->ends->approaches, made);
    }
}

static void add_ways_in(const trip *work, const pin *goal) {
    for (size_t i = 0; i < 2 * goal->set->branches.count; i++) {
        const wbm_member *branch = &goal->set->branches.items[i / 2];
        const int way = i % 2 ? -1 : 1;
        const double s = wbm_range_end(branch->range, way < 0);
        if (!branch->has_arm[way < 0]) continue;
        const wbm_zone_lanes lanes = wbm_member_lanes(work->arena, branch, s, -way, way, goal->set->traffic);
        if (lanes.count) add_way_in(work, (wbm_movement_part){branch, way, s}, &lanes, goal, false);
    }
}

bool wbm_pin_trip_ends(wbm_arena *arena, const wbm_lane_world *world, wbm_traffic traffic, const wbm_route_desc *desc,
                       wbm_trip_ends *ends) {
    if (wbm_lane_use_of(traffic.kind) & (WBM_USE_FOOT | WBM_USE_BICYCLE)) return false;
    const wbm_xz facing = wbm_facing_of(desc->heading);
    const pins starts =
        find_pins((pin_search){arena, world, traffic, desc->from, facing, .best = INFINITY}, *ends->starts.items);
    const pins goals = find_pins((pin_search){arena, world, traffic, desc->to, .best = INFINITY}, *ends->goals.items);
    const trip work = {arena, world, ends};
    if (starts.count) ends->starts = (wbm_lane_places){0};
    if (goals.count) ends->goals = (wbm_lane_places){0};
    bool is_inner = false;
    for (size_t i = 0; i < starts.count; i++) {
        if (add_whole_turns(&work, &starts.items[i], desc->from, &ends->starts)) continue;
        add_ways_out(&work, &starts.items[i]);
        is_inner = true;
    }
    for (size_t i = 0; i < goals.count; i++) {
        if (add_whole_turns(&work, &goals.items[i], desc->to, &ends->goals)) continue;
        add_ways_in(&work, &goals.items[i]);
        is_inner = true;
    }
    for (size_t i = 0; is_inner && i < starts.count * goals.count; i++) {
        const pin *start = &starts.items[i / goals.count], *goal = &goals.items[i % goals.count];
        const wbm_zone_lanes own = {&(wbm_zone_lane){{start->offset}}, 1};
        if (start->set == goal->set) add_way_in(&work, part_at(start), &own, goal, true);
    }
    return starts.count || goals.count;
}

typedef struct parallel_search {
    pin_search near;
    wbm_road own;
    wbm_xz along; /* Its lane's direction. */
    wbm_lane_places *places;
} parallel_search;

static void add_if_parallel(void *user, const wbm_lane_section *lane_section) {
    const parallel_search *work = user;
    const pin_search *near = &work->near;
    if (near->s <= lane_section->ends[0] || near->s >= lane_section->ends[1]) return;
    for (size_t i = 0; i < lane_section->count; i++) {
        wbm_lane_place place = {&lane_section->lanes[i], near->s};
        const wbm_route_sample at = wbm_place_point(near->arena, near->world, place);
        place.aside = wbm_distance_from(near->position, at.position);
        const wbm_xz forward = wbm_xz_unit(wbm_xz_of(at.forward));
        const bool is_beside = place.aside < FURTHEST_PARALLEL && wbm_xz_dot(work->along, forward) > PARALLEL_COSINE;
        if ((is_beside || place.aside < place.lane->width / 2) && wbm_xz_dot(near->facing, forward) >= 0)
            WBM_APPEND(near->arena, work->places, place);
    }
}

static void skip_junction(void *user, const wbm_lane_set *set) { (void)user, (void)set; }

static bool try_parallel(void *user, const wbm_proxy *proxy) {
    parallel_search *work = user;
    if (!proxy->road->tolerances.holds_routes || proxy->road->id.id == work->own.id) return true;
    work->near.s = wbm_proxy_nearest(proxy, work->near.position);
    if (work->near.s > proxy->points[0].s && work->near.s < proxy->points[proxy->count - 1].s) {
        wbm_visit_proxy_lanes(work->near.arena, work->near.world, work->near.traffic, proxy,
                              (wbm_proxy_visitor){add_if_parallel, skip_junction, work});
    }
    return true;
}

bool wbm_add_parallel_lanes(wbm_arena *arena, const wbm_lane_world *world, wbm_position position, wbm_optional heading,
                            wbm_lane_places *places) {
    const size_t count = places->count;
    const wbm_lane *own = places->items->lane;
    const wbm_xz along = wbm_xz_unit(wbm_xz_of(wbm_place_point(arena, world, *places->items).forward));
    parallel_search work = {
        {arena, world, own->set->traffic, position, wbm_facing_of(heading)}, own->ends->road, along, places};
    wbm_visit_proxies_outward(world->network, (wbm_xz){position.x, position.z}, &(double){FURTHEST_PARALLEL},
                              try_parallel, &work);
    return places->count > count;
}

bool wbm_leads_into_approach(const wbm_lane *lane, const wbm_lane *approach) {
    if (!lane->lane_section || lane->ends[1].road.id != approach->ends->road.id) return false;
    wbm_lane_end end = lane->ends[1];
    const double s = approach->ends->s;
    end.s = wbm_on_lap_of(lane->set->road->aligned->alignment, (wbm_range){s, s}, end.s);
    if (fabs(end.offset - approach->ends->offset) < lane->width / 2) end.offset = approach->ends->offset;
    return is_same_end(&end, approach->ends);
}
