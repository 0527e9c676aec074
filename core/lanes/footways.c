/* Lists the ways for feet or bicycles through a junction of roads, as a ring round it.
 *
 * Each arm has a crossing, marked or not, with a landing at either end. From each, a corner follows the kerb to the
 * next arm's. Approaches join the landings to the lanes of the roads. So whoever crosses an arm does so square to it,
 * and each lane crosses at most one arm that has a crossing.
 *
 * A path has a single landing. An arm with no such lanes and no marked crossing has none, and a corner runs over its
 * mouth. Lanes that lead nowhere, or that nothing leads to, are then pruned. */
#include "lanes/lanes.h"

#include "base/assert.h"
#include "base/hash.h"
#include "network/rules/rules.h"

#include <string.h>

/* Metres. */
#define SHORTEST_APPROACH 0.5
#define BESIDE_CARRIAGEWAY 0.5 /* To a landing that has no lane. */
#define CROSSING_WIDTH 2.0
#define LONGEST_UNPAVED 20.0 /* Of a corner, where it has no lanes to follow. */

typedef struct arm {
    const wbm_member *branch;
    int end;
    wbm_arm_rules rules;
    bool is_path;
    wbm_range roadway;       /* The offsets that its vehicles use. */
    wbm_zone_lanes lanes[2]; /* Those that arrive, and those that leave. */
    uint32_t landings[2];    /* To the left and the right of one who leaves by it. 0 if it has none. */
} arm;

/* Between two landings. */
typedef struct edge {
    const arm *arms[2]; /* The same, for a crossing. */
    uint32_t landings[2];
    wbm_control control;   /* WBM_CONTROL_NONE unless it crosses a roadway. */
    wbm_movement movement; /* Of a corner that follows lanes. */
} edge;

typedef struct ring {
    wbm_lane_set *set;
    wbm_arena *scratch;
    WBM_ARRAY(arm) arms; /* One for each mouth, as wbm_follow_kerb counts them. Where there is none it has no lanes. */
    WBM_ARRAY(edge) edges;
} ring;

static wbm_xz place_at(const wbm_member *branch, double s, double offset) {
    const wbm_path_point centre = wbm_member_point(branch, s, 1);
    return wbm_xz_along(wbm_xz_of(centre.position), wbm_xz_right(centre.direction), offset);
}

static const wbm_landing *landing_of(const wbm_lane_set *set, uint32_t number) {
    WBM_ASSERT(number > 0 && number <= set->landings.count);
    return &set->landings.items[number - 1];
}

static wbm_range roadway_of(const ring *work, const wbm_member *branch, int end) {
    wbm_range roadway = {INFINITY, -INFINITY};
    for (int i = 0; i < 4; i++) {
        const wbm_traffic traffic = {i < 2 ? WBM_DEFAULT_LANE_KIND : "tram", work->set->traffic.drive_on};
        const wbm_zone_lanes lanes = wbm_member_lanes(work->scratch, branch, wbm_range_end(branch->range, end),
                                                      end ? 1 : -1, i % 2 ? 1 : -1, traffic);
        for (size_t k = 0; k < lanes.count; k++) {
            const double middle = lanes.items[k].offsets[0], half = lanes.items[k].width / 2;
            roadway = (wbm_range){wbm_min(roadway.from, middle - half), wbm_max(roadway.to, middle + half)};
        }
    }
    return roadway;
}

static arm arm_at(const ring *work, const wbm_member *branch, int end) {
    if (!branch->has_arm[end]) return (arm){branch, end, .is_path = true};
    const double s = wbm_range_end(branch->range, end);
    const int outward = end ? 1 : -1;
    const wbm_range roadway = roadway_of(work, branch, end);
    return (arm){branch,
                 end,
                 wbm_branch_rules(work->set, branch, end),
                 roadway.from > roadway.to,
                 roadway,
                 {wbm_member_lanes(work->scratch, branch, s, outward, -outward, work->set->traffic),
                  wbm_member_lanes(work->scratch, branch, s, outward, outward, work->set->traffic)}};
}

/* As wbm_landing has it. On the roadway it is 0 too. */
static int side_of(const arm *own, const wbm_zone_lane *lane) {
    return own->is_path ? 0 : (lane->offsets[0] > own->roadway.to) - (lane->offsets[0] < own->roadway.from);
}

/* Only where these lanes run beside a roadway, and nowhere share one. */
static bool needs_footways(const ring *work) {
    bool has_roadway = false, has_lanes = false;
    for (size_t i = 0; i < 2 * work->arms.count; i++) {
        const arm *own = &work->arms.items[i / 2];
        const wbm_zone_lanes lanes = own->lanes[i % 2];
        has_roadway |= !own->is_path;
        has_lanes |= lanes.count > 0;
        for (size_t k = 0; !own->is_path && k < lanes.count; k++) {
            if (side_of(own, &lanes.items[k]) == 0) return false;
        }
    }
    return has_roadway && has_lanes;
}

static uint32_t add_landing(ring *work, const arm *own, int side) {
    const wbm_range range = own->branch->range;
    const double inset = wbm_min(SHORTEST_APPROACH, (range.to - range.from) / 2);
    wbm_landing made = {
        own->branch, own->end, side,
        wbm_clamp((own->rules.crossing.from + own->rules.crossing.to) / 2, range.from + inset, range.to - inset),
        side ? wbm_range_end(own->roadway, side > 0) + side * BESIDE_CARRIAGEWAY : 0};
    for (size_t i = 0, count = 0; i < 2; i++) {
        for (const wbm_zone_lane *lane = own->lanes[i].items; lane && lane < own->lanes[i].items + own->lanes[i].count;
             lane++) {
            if (side_of(own, lane) != side) continue;
            made.offset = wbm_lerp(made.offset, lane->offsets[0], 1 / (double)++count);
            made.has_lanes = true;
        }
    }
    WBM_APPEND(&work->set->arena, &work->set->landings, made);
    return (uint32_t)work->set->landings.count;
}

/* What one who crosses an arm must do. */
static wbm_control control_over(const arm *crossed) {
    if (crossed->rules.control == WBM_CONTROL_SIGNALS) return WBM_CONTROL_SIGNALS;
    const bool has_priority = crossed->rules.has_crossing || crossed->rules.control != WBM_CONTROL_PRIORITY;
    return has_priority ? WBM_CONTROL_PRIORITY : WBM_CONTROL_GIVE_WAY;
}

static void add_crossings(ring *work) {
    for (arm *own = work->arms.items; own < work->arms.items + work->arms.count; own++) {
        const bool has_lanes = own->lanes[0].count || own->lanes[1].count;
        const int right = own->end ? 1 : -1;
        if (own->is_path && has_lanes) own->landings[0] = own->landings[1] = add_landing(work, own, 0);
        if (own->is_path || !(has_lanes || own->rules.has_crossing)) continue;
        own->landings[0] = add_landing(work, own, -right);
        own->landings[1] = add_landing(work, own, right);
        WBM_APPEND(work->scratch, &work->edges,
                   (edge){{own, own}, {own->landings[0], own->landings[1]}, control_over(own)});
    }
}

/* Of the roads between a movement's first and last, those that have no lane on its side. */
static double unpaved_length(const ring *work, const wbm_movement *movement) {
    double length = 0;
    for (const wbm_movement_part *part = movement->parts + 1; part + 1 < movement->parts + movement->count; part++) {
        bool has_lane = false;
        for (int way = -1; way <= 1; way += 2) {
            const wbm_zone_lanes lanes =
                wbm_member_lanes(work->scratch, part->member, (part->from + part->to) / 2, 0, way, work->set->traffic);
            for (size_t i = 0; i < lanes.count; i++)
                has_lane |= lanes.items[i].offsets[0] * part->way * movement->side >= 0;
        }
        if (!has_lane) length += fabs(part->to - part->from);
    }
    return length;
}

/* Gives the arm that it leads to, or NULL. */
static const arm *add_corner(ring *work, size_t mouth, const bool *is_goal) {
    bool *is_crossed = WBM_ARENA_NEW(work->scratch, bool, work->arms.count);
    const wbm_movement movement = wbm_follow_kerb(work->set, work->scratch, mouth, is_goal, is_crossed);
    if (!movement.count) return NULL;
    const wbm_movement_part *last = &movement.parts[movement.count - 1];
    const arm *from = &work->arms.items[mouth],
              *to = &work->arms.items[2 * (last->member - work->set->branches.items) + (last->way > 0)];
    if (from == to || (from->is_path && to->is_path)) return to;
    edge made = {{from, to}, {from->landings[1], to->landings[0]}};
    for (size_t i = 0; i < work->arms.count; i++) {
        const arm *other = &work->arms.items[i];
        if (is_crossed[i] && !other->is_path && control_over(other) > made.control) made.control = control_over(other);
    }
    const wbm_landing *a = landing_of(work->set, made.landings[0]), *b = landing_of(work->set, made.landings[1]);
    if (a->has_lanes && b->has_lanes && unpaved_length(work, &movement) < LONGEST_UNPAVED) made.movement = movement;
    if (made.movement.count ||
        wbm_xz_distance(place_at(a->branch, a->s, a->offset), place_at(b->branch, b->s, b->offset)) < LONGEST_UNPAVED)
        WBM_APPEND(work->scratch, &work->edges, made);
    return to;
}

/* Where a corner leads into a path, a second one leads on past it. */
static void add_corners(ring *work) {
    const arm *arms = work->arms.items;
    bool *has_landings = WBM_ARENA_NEW(work->scratch, bool, 2 * work->arms.count),
         *has_crossing = has_landings + work->arms.count;
    for (size_t i = 0; i < work->arms.count; i++) {
        has_landings[i] = arms[i].landings[0] != 0;
        has_crossing[i] = has_landings[i] && !arms[i].is_path;
    }
    for (size_t i = 0; i < work->arms.count; i++) {
        const arm *next = has_landings[i] ? add_corner(work, i, has_landings) : NULL;
        if (next && next->is_path && has_crossing[i]) add_corner(work, i, has_crossing);
    }
}

static uint64_t identity_of(const wbm_lane_set *set, const wbm_landing *landing) {
    return wbm_hash_u64(wbm_mouth_identity(set, landing->branch, landing->end), (uint64_t)landing->side + 1);
}

static void add_lane(wbm_lane_set *set, wbm_lane made, const wbm_member *from, const wbm_member *to) {
    made.set = set;
    made.end = place_at(to, made.ends[1].s, made.ends[1].offset);
    made.length = wbm_xz_distance(place_at(from, made.ends[0].s, made.ends[0].offset), made.end);
    if (made.control == WBM_CONTROL_NONE) made.control = WBM_CONTROL_PRIORITY;
    WBM_APPEND(&set->arena, &set->lanes, made);
}

static void add_approaches(ring *work, const arm *own, uint32_t number) {
    const wbm_landing *landing = landing_of(work->set, number);
    const wbm_road road = own->branch->road->id;
    for (int leaves = 0; leaves < 2; leaves++) {
        for (size_t i = 0; i < own->lanes[leaves].count; i++) {
            const wbm_zone_lane *lane = &own->lanes[leaves].items[i];
            if (side_of(own, lane) != landing->side) continue;
            wbm_lane made = {.width = lane->width,
                             .turn = WBM_TURN_STRAIGHT,
                             .footway = WBM_FOOTWAY_APPROACH,
                             .id = wbm_hash_u64(identity_of(work->set, landing), 2 * i + (size_t)leaves)};
            made.ends[leaves] =
                (wbm_lane_end){road, wbm_range_end(own->branch->range, own->end), lane->offsets[0], lane->way};
            made.ends[!leaves] = (wbm_lane_end){road, landing->s, landing->offset};
            made.landings[!leaves] = number;
            add_lane(work->set, made, own->branch, own->branch);
        }
    }
}

/* Whether a landing lets traffic arrive (0) or leave (1). A one-way track is ridden only its own way. */
static bool serves(const arm *own, const wbm_landing *landing, int leaves) {
    for (size_t i = 0; i < own->lanes[leaves].count; i++) {
        if (side_of(own, &own->lanes[leaves].items[i]) == landing->side) return true;
    }
    return !landing->has_lanes;
}

/* A corner's movement from one of its landings to the other, and no further. */
static wbm_movement movement_between(wbm_lane_set *set, wbm_movement whole, bool is_reversed, const wbm_landing *from,
                                     const wbm_landing *to) {
    if (!whole.count) return whole;
    wbm_movement_part *parts = WBM_ARENA_NEW(&set->arena, wbm_movement_part, whole.count),
                      *last = &parts[whole.count - 1];
    for (size_t i = 0; i < whole.count; i++) {
        const wbm_movement_part part = whole.parts[is_reversed ? whole.count - 1 - i : i];
        parts[i] = is_reversed ? (wbm_movement_part){part.member, -part.way, part.to, part.from} : part;
    }
    parts->from = from->s;
    last->to = to->s;
    if ((last->to - last->from) * last->way < 0) last->from = last->to;
    return (wbm_movement){parts, whole.count, .side = is_reversed ? -whole.side : whole.side};
}

static void add_edge_lane(ring *work, const edge *own, int start) {
    const arm *arms[2] = {own->arms[start], own->arms[!start]};
    const wbm_landing *from = landing_of(work->set, own->landings[start]),
                      *to = landing_of(work->set, own->landings[!start]);
    wbm_lane made = {
        .ends = {{from->branch->road->id, from->s, from->offset}, {to->branch->road->id, to->s, to->offset}},
        .width = CROSSING_WIDTH,
        .turn = WBM_TURN_STRAIGHT,
        .control = own->control,
        .footway = arms[0] == arms[1] ? WBM_FOOTWAY_CROSSING : WBM_FOOTWAY_CORNER,
        .landings = {own->landings[start], own->landings[!start]},
        .id = wbm_hash_u64(wbm_hash_u64(identity_of(work->set, from), identity_of(work->set, to)), (uint64_t)start)};
    if (made.footway == WBM_FOOTWAY_CORNER) {
        if (!serves(arms[0], from, 0) || !serves(arms[1], to, 1)) return;
        made.turn = wbm_turn_by(wbm_xz_turn(wbm_member_point(from->branch, from->s, from->end ? -1 : 1).direction,
                                            wbm_member_point(to->branch, to->s, to->end ? 1 : -1).direction));
        made.movement = movement_between(work->set, own->movement, start, from, to);
    }
    add_lane(work->set, made, from->branch, to->branch);
}

/* Whether another lane leads into one (0), or on from it (1). */
static bool is_linked(const wbm_lane_set *set, const wbm_lane *lane, int end) {
    for (size_t i = 0; i < set->lanes.count; i++) {
        const wbm_lane *other = &set->lanes.items[i];
        if (end ? wbm_footway_leads(lane, other) : wbm_footway_leads(other, lane)) return true;
    }
    return !lane->landings[end];
}

static void prune(wbm_lane_set *set) {
    for (size_t before = SIZE_MAX; set->lanes.count < before;) {
        before = set->lanes.count;
        for (size_t i = before; i-- > 0;) {
            wbm_lane *lane = &set->lanes.items[i];
            if (!is_linked(set, lane, 0) || !is_linked(set, lane, 1))
                memmove(lane, lane + 1, (--set->lanes.count - i) * sizeof *lane);
        }
    }
}

void wbm_list_footways(wbm_lane_set *set, wbm_arena *scratch) {
    if (set->node->kind != WBM_NODE_JUNCTION || wbm_is_for_vehicles(set)) return;
    ring work = {set, scratch};
    for (size_t i = 0; i < 2 * set->branches.count; i++)
        WBM_APPEND(scratch, &work.arms, arm_at(&work, &set->branches.items[i / 2], (int)(i % 2)));
    if (!needs_footways(&work)) return;
    add_crossings(&work);
    const arm *arms = work.arms.items;
    add_corners(&work);
    for (size_t i = 0; i < 2 * work.arms.count; i++) {
        const uint32_t number = arms[i / 2].landings[i % 2];
        if (number && !(i % 2 && arms[i / 2].is_path)) add_approaches(&work, &arms[i / 2], number);
    }
    for (size_t i = 0; i < 2 * work.edges.count; i++) add_edge_lane(&work, &work.edges.items[i / 2], (int)(i % 2));
    prune(set);
}

/* The number of the landing that a lane at a mouth leads to, or 0. */
static uint32_t landing_for(const wbm_lane_set *set, const wbm_movement_part *part, int end, double offset) {
    uint32_t nearest = 0;
    for (uint32_t i = 1; i <= set->landings.count; i++) {
        const wbm_landing *landing = landing_of(set, i);
        if (landing->branch != part->member || landing->end != end) continue;
        if (!nearest || fabs(landing->offset - offset) < fabs(landing_of(set, nearest)->offset - offset)) nearest = i;
    }
    return nearest;
}

bool wbm_bypasses_footways(const wbm_lane_set *set, const wbm_lane *turn) {
    const wbm_movement_part *first = turn->movement.parts, *last = first + turn->movement.count - 1;
    const uint32_t ends[2] = {landing_for(set, first, first->way < 0, turn->ends[0].offset),
                              landing_for(set, last, last->way > 0, turn->ends[1].offset)};
    if (!ends[0] || !ends[1]) return false;
    const int sides[2] = {landing_of(set, ends[0])->side * first->way, landing_of(set, ends[1])->side * last->way};
    /* From one path into another. */
    if (!sides[0] && !sides[1]) return true;
    /* A cycle track along the major road runs straight on, unless a corner does that already. */
    if (wbm_lane_use_of(set->traffic.kind) != WBM_USE_BICYCLE || sides[0] != sides[1] || turn->lane_changes > 0)
        return false;
    for (size_t i = 0; i < set->branches.count; i++) {
        if (set->branches.items[i].precedence > first->member->precedence) return false;
    }
    for (size_t i = 0; i < set->lanes.count; i++) {
        if (set->lanes.items[i].landings[0] == ends[0] && set->lanes.items[i].landings[1] == ends[1]) return false;
    }
    return last->member->precedence == first->member->precedence;
}
