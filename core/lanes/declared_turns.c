/* Lists and draws the turns of a declared node, which follow the lanes of its connecting roads.
 *
 * Each lane of each member is cut into pieces, one for each zone. A piece leads to the nearest that starts where it
 * ends, and is led to by the nearest that ends where it starts. Each path from a mouth to a mouth is a turn, found by
 * a depth-first search. A lane that nothing carries on merges into its neighbour's, as a change of lanes. */
#include "lanes/declared_turns.h"

#include "base/hash.h"
#include "network/declared.h"
#include "network/rules/road_rules.h"
#include "network/rules/rules.h"

/* Two pieces are linked within this share of their width, but at least within so many metres. */
#define LINK_SHARE 0.6
#define LEAST_LINK_REACH 1.0
/* Metres: of two links whose gaps differ by no more, both are the nearest. */
#define AS_NEAR 0.02
/* The cosine of the sharpest kink in a turn. */
#define SHARPEST_KINK 0.3
/* Metres to either side over which a gap or a kink between two roads is rounded. */
#define ROUNDING 0.5
/* Radians, or 150 degrees: a turn that goes further round is a U-turn. */
#define LEAST_U_TURN 2.6
/* From one lane: the most turns, and the most steps of the search for them. */
enum { MOST_TURNS = 64, MOST_STEPS = 20000 };

typedef struct link {
    struct piece *to;
    bool changes_lane;
} link;

typedef struct piece {
    wbm_lane_piece lane;
    const wbm_member *member;
    size_t order;     /* Of its zone among its member's, in its way. */
    size_t number;    /* From the driver's left. */
    bool is_outer[2]; /* It starts, or ends, where its member does. */
    wbm_vec3 places[2];
    wbm_xz directions[2];
    double nearest[2]; /* The least gap before it, and after it. */
    WBM_ARRAY(link) links;
    bool is_on_path;
} piece;

typedef struct searcher {
    wbm_lane_set *set;
    wbm_arena *scratch;
    WBM_ARRAY(piece) pieces;
    WBM_ARRAY(const piece *) path;
    size_t steps, first_turn;
} searcher;

static double offset_at(const wbm_lane_piece *own, int end) {
    return wbm_zone_lane_offset(&own->lane, own->zone, own->ends[end]);
}

static void add_piece(searcher *work, piece made) {
    const int way = made.lane.lane.way;
    for (int end = 0; end < 2; end++) {
        const double s = made.lane.ends[end];
        const wbm_station station = wbm_alignment_station(made.member->road->alignment, s);
        made.places[end] = wbm_frame_place(&station.frame, (wbm_uh){offset_at(&made.lane, end), 0});
        made.directions[end] = wbm_xz_scale(wbm_xz_unit(wbm_xz_of(station.frame.forward)), way);
        made.is_outer[end] = s == wbm_range_end(made.member->range, end == (way > 0));
        made.nearest[end] = INFINITY;
    }
    WBM_APPEND(work->scratch, &work->pieces, made);
}

static void add_pieces(searcher *work, const wbm_member *member) {
    const wbm_zones *zones = &member->road->alignment->zones;
    const wbm_zone *first = wbm_zone_at(zones, member->range.from), *end = first;
    while (end < zones->items + zones->count && end->from < member->range.to) end++;
    for (const wbm_zone *zone = first; zone < end; zone++) {
        const wbm_range range = wbm_range_intersection(member->range, (wbm_range){zone->from, zone->to});
        const wbm_zone_lanes lanes = wbm_zone_lanes_of(work->scratch, zone->morph, work->set->traffic);
        for (int way = -1; way <= 1; way += 2) {
            for (size_t i = 0, number = 0; i < lanes.count; i++) {
                const wbm_zone_lane *lane = &lanes.items[way > 0 ? i : lanes.count - 1 - i];
                if (lane->way != way) continue;
                add_piece(work, (piece){{{wbm_range_end(range, way < 0), wbm_range_end(range, way > 0)}, zone, *lane},
                                        member,
                                        (size_t)(way > 0 ? zone - first : end - 1 - zone),
                                        number++});
            }
        }
    }
}

/* Whether a piece starts (0) or ends (1) at a mouth. */
static bool is_at_mouth(const piece *own, int end) {
    return own->is_outer[end] && own->member->has_arm[end == (own->lane.lane.way > 0)];
}

/* Infinite unless the second may follow the first. */
static double gap_between(const piece *from, const piece *to) {
    if (from->member == to->member) {
        const bool follows = to->order == from->order + 1 && to->lane.lane.way == from->lane.lane.way;
        return follows ? fabs(offset_at(&to->lane, 0) - offset_at(&from->lane, 1)) : INFINITY;
    }
    if (!from->is_outer[1] || !to->is_outer[0] || is_at_mouth(from, 1) || is_at_mouth(to, 0) ||
        wbm_xz_dot(from->directions[1], to->directions[0]) < SHARPEST_KINK)
        return INFINITY;
    return wbm_distance(from->places[1], to->places[0]);
}

static double width_of(const piece *a, const piece *b) { return wbm_max(a->lane.lane.width, b->lane.lane.width); }

static void link_pieces(const searcher *work) {
    piece *first = work->pieces.items, *end = first + work->pieces.count;
    for (piece *from = first; from < end; from++) {
        for (piece *to = first; to < end; to++) {
            const double gap = gap_between(from, to);
            from->nearest[1] = wbm_min(from->nearest[1], gap);
            to->nearest[0] = wbm_min(to->nearest[0], gap);
        }
    }
    for (piece *from = first; from < end; from++) {
        for (piece *to = first; from->nearest[1] < INFINITY && to < end; to++) {
            const double gap = gap_between(from, to), width = width_of(from, to);
            const bool is_next = gap <= from->nearest[1] + AS_NEAR,
                       is_near = gap <= wbm_max(LINK_SHARE * width, LEAST_LINK_REACH);
            if (is_near ? is_next || gap <= to->nearest[0] + AS_NEAR : is_next && gap <= WBM_LANE_REACH * width)
                WBM_APPEND(work->scratch, &from->links, (link){to, !is_near});
        }
    }
}

/* One part for each member along the path. */
static wbm_movement movement_of(const searcher *work) {
    wbm_arena *arena = &work->set->arena;
    wbm_lane_piece *pieces = WBM_ARENA_NEW(arena, wbm_lane_piece, work->path.count);
    WBM_ARRAY(wbm_movement_part) parts = {0};
    double length = 0;
    for (size_t i = 0; i < work->path.count; i++) {
        const piece *own = work->path.items[i];
        pieces[i] = own->lane;
        if (i == 0 || own->member != work->path.items[i - 1]->member)
            WBM_APPEND(work->scratch, &parts,
                       (wbm_movement_part){own->member, own->lane.lane.way, own->lane.ends[0], .pieces = &pieces[i]});
        parts.items[parts.count - 1].to = own->lane.ends[1];
        parts.items[parts.count - 1].piece_count++;
        /* A curve at a steady offset is shorter than the centreline by that offset times the angle turned. */
        const wbm_path *path = &own->member->road->alignment->path;
        const double turn = wbm_path_heading(path, own->lane.ends[1]) - wbm_path_heading(path, own->lane.ends[0]);
        length += fabs(own->lane.ends[1] - own->lane.ends[0] - turn * offset_at(&own->lane, 0));
    }
    return (wbm_movement){wbm_arena_copy(arena, parts.items, parts.count, sizeof *parts.items), parts.count, length};
}

static wbm_turn turn_along(const searcher *work) {
    double angle = 0;
    for (size_t i = 0; i < work->path.count; i++) {
        const piece *own = work->path.items[i];
        const wbm_path *path = &own->member->road->alignment->path;
        angle += wbm_path_heading(path, own->lane.ends[1]) - wbm_path_heading(path, own->lane.ends[0]);
        if (i > 0) angle += wbm_xz_turn(work->path.items[i - 1]->directions[1], own->directions[0]);
    }
    return fabs(angle) > LEAST_U_TURN && work->set->node->kind == WBM_NODE_JUNCTION ? WBM_TURN_BACK
                                                                                    : wbm_turn_by(angle);
}

static bool is_allowed(const searcher *work, const wbm_movement *movement, wbm_turn turn) {
    const piece *first = work->path.items[0], *last = work->path.items[work->path.count - 1];
    const wbm_arm_rules *rules = &first->member->rules[first->lane.lane.way < 0];
    const bool has_arrows = first->number < rules->turn_count && !rules->are_turns_guides &&
                            wbm_lane_use_of(work->set->traffic.kind) == WBM_USE_CAR;
    if (has_arrows && !(rules->turns[first->number] & WBM_TURNS(turn))) return false;
    for (const wbm_movement_part *part = movement->parts; part < movement->parts + movement->count; part++) {
        if (wbm_is_closed_between(part->member->road, work->set->traffic.kind, part->from, part->to)) return false;
    }
    return !wbm_turn_is_forbidden(work->set, first->member->road->id, last->member->road->id, turn);
}

static void add_turn(const searcher *work, int lane_changes) {
    wbm_lane_set *set = work->set;
    const piece *first = work->path.items[0], *last = work->path.items[work->path.count - 1];
    const wbm_movement movement = movement_of(work);
    const wbm_turn turn = turn_along(work);
    if (!is_allowed(work, &movement, turn)) return;
    const int ways[2] = {first->lane.lane.way, last->lane.lane.way};
    uint64_t id = wbm_mouth_identity(set, first->member, ways[0] < 0);
    for (size_t i = 0; i < work->path.count; i++)
        id = wbm_hash_u64(id + work->path.items[i]->member->road->identity, work->path.items[i]->number);
    const wbm_lane made = {.ends = {{first->member->road->id, first->lane.ends[0], offset_at(&first->lane, 0), ways[0]},
                                    {last->member->road->id, last->lane.ends[1], offset_at(&last->lane, 1), ways[1]}},
                           .set = set,
                           .length = wbm_max(movement.length, wbm_distance(first->places[0], last->places[1])),
                           .width = wbm_min(first->lane.lane.width, last->lane.lane.width),
                           .lane_changes = lane_changes,
                           .turn = turn,
                           .end = wbm_xz_of(last->places[1]),
                           .control = wbm_branch_rules(set, first->member, ways[0] < 0).control,
                           .speed_limit = wbm_movement_speed_limit(&movement),
                           .id = id,
                           .movement = movement};
    WBM_APPEND(&set->arena, &set->lanes, made);
}

static void search_from(searcher *work, piece *own, int lane_changes) {
    if (own->is_on_path || ++work->steps > MOST_STEPS || work->set->lanes.count - work->first_turn >= MOST_TURNS ||
        work->path.count >= WBM_MOST_TURN_PIECES)
        return;
    own->is_on_path = true;
    WBM_APPEND(work->scratch, &work->path, own);
    if (is_at_mouth(own, 1)) add_turn(work, lane_changes);
    for (size_t i = 0; i < own->links.count; i++)
        search_from(work, own->links.items[i].to, lane_changes + own->links.items[i].changes_lane);
    work->path.count--;
    own->is_on_path = false;
}

/* Walkers always cross the arms of a crossroads, and so do others that its connecting roads have no lanes for. */
static bool takes_footways(const searcher *work) {
    bool is_led = false;
    for (size_t i = 0; i < work->pieces.count; i++) is_led |= wbm_road_connects(work->pieces.items[i].member->road);
    return work->set->branches.items->rules->has_box &&
           (!is_led || wbm_lane_use_of(work->set->traffic.kind) == WBM_USE_FOOT);
}

void wbm_list_declared_turns(wbm_lane_set *set, wbm_arena *scratch) {
    searcher work = {set, scratch};
    for (size_t i = 0; i < set->branches.count; i++) add_pieces(&work, &set->branches.items[i]);
    if (takes_footways(&work)) wbm_list_footways(set, scratch);
    if (set->landings.count) return;
    link_pieces(&work);
    for (size_t i = 0; i < work.pieces.count; i++) {
        work.steps = 0;
        work.first_turn = set->lanes.count;
        if (is_at_mouth(&work.pieces.items[i], 0)) search_from(&work, &work.pieces.items[i], 0);
    }
}

wbm_movement wbm_follow_declared_kerb(const wbm_lane_set *set, wbm_arena *arena, size_t mouth, const bool *is_goal,
                                      bool *is_crossed) {
    const wbm_member *members = set->node->members.items, *own = &members[mouth / 2];
    const wbm_member *next = wbm_next_arm(set->node, own);
    for (; next && next != own; next = wbm_next_arm(set->node, next)) {
        const size_t index = (size_t)(next - members), other = 2 * index + next->has_arm[1];
        is_crossed[other] = !is_goal[other];
        if (!is_goal[other]) continue;
        const int end = next->has_arm[1];
        const wbm_movement_part parts[] = {
            {&set->branches.items[mouth / 2], mouth % 2 ? -1 : 1, wbm_range_end(own->range, mouth % 2),
             own->claim.from},
            {&set->branches.items[index], end ? 1 : -1, next->claim.from, wbm_range_end(next->range, end)}};
        return (wbm_movement){wbm_arena_copy(arena, parts, 2, sizeof *parts), 2, .side = -1};
    }
    return (wbm_movement){0};
}

typedef struct piece_of_road {
    const wbm_alignment *alignment;
    const wbm_lane_piece *own;
} piece_of_road;

static wbm_route_sample point_on(const void *user, double s) {
    const piece_of_road *on = user;
    const wbm_road_sample sample =
        wbm_alignment_sample(on->alignment, s, wbm_zone_lane_offset(&on->own->lane, on->own->zone, s));
    return (wbm_route_sample){
        .position = sample.position, .forward = wbm_scale(sample.forward, on->own->lane.way), .up = sample.up};
}

void wbm_draw_declared_turn(wbm_route_line *line, const wbm_lane *turn) {
    for (const wbm_movement_part *part = turn->movement.parts; part < turn->movement.parts + turn->movement.count;
         part++) {
        for (const wbm_lane_piece *own = part->pieces; own < part->pieces + part->piece_count; own++) {
            wbm_route_line drawn = {line->arena};
            wbm_line_trace(&drawn, point_on, &(piece_of_road){part->member->road->alignment, own}, own->ends[0],
                           own->ends[1], WBM_GROUND_STEP);
            wbm_line_join(line, drawn.points.items, drawn.points.count, 0, drawn.points.items[drawn.points.count - 1].s,
                          ROUNDING);
        }
    }
}
