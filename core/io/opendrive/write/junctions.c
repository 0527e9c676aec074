/* Makes a node's junctions: which turns get a connecting road, between which lanes, and which has priority.
 *
 * A node may be a whole interchange, with plain road between its parts. So each set of arms that turns connect is a
 * junction of its own. */
#include "io/opendrive/write/exporter.h"

/* Metres along a road, within which a turn starts or ends at an arm. */
#define SAME_MOUTH 0.1

static const wbm_odr_arm *arm_at(const wbm_odr_node *node, const wbm_lane_end *place, bool is_exit) {
    for (const wbm_odr_arm *arm = node->arms; arm < node->arms + node->arm_count; arm++) {
        const double s = wbm_range_end(arm->span->mouths, arm->end);
        if (arm->span->built->aligned->id.id == place->road.id && arm->end == ((place->way > 0) != is_exit) &&
            fabs(wbm_on_lap_of(wbm_odr_alignment(arm->span), (wbm_range){s, s}, place->s) - s) < SAME_MOUTH)
            return arm;
    }
    return NULL;
}

/* A turn may lead up to a closure. */
static bool is_closed_at(const wbm_odr_arm *arm) {
    return !arm->span->lane_sections[arm->end ? arm->span->count - 1 : 0].count;
}

/* Of the lanes that the turn may use at one of its ends, the nearest. False if there is none. */
static bool find_lane(const wbm_odr_node *node, wbm_odr_turn *turn, int end) {
    const wbm_lane *lane = turn->parts[end ? turn->part_count - 1 : 0]->lane;
    const wbm_lane_end *place = &lane->ends[end];
    const wbm_odr_arm *arm = turn->arms[end] = arm_at(node, place, end);
    if (!arm) return false;
    const wbm_odr_section *section = wbm_odr_arm_section(arm);
    const double reach = WBM_LANE_REACH * lane->width;
    double least = reach;
    for (size_t i = 0; i < section->count; i++) {
        const wbm_odr_lane *own = &section->lanes[i];
        const bool is_closed = is_closed_at(arm) && own->type == WBM_ODR_RESTRICTED && turn->type == WBM_ODR_DRIVING;
        const bool runs = own->ways & (place->way > 0 ? WBM_ODR_FORWARD : WBM_ODR_BACKWARD);
        if (!is_closed && !(runs && wbm_odr_types_match(own->type, turn->type))) continue;
        const wbm_range extent = wbm_odr_lane_extent(section, i, arm->end);
        const double distance = fabs(wbm_or(own->lines[arm->end], -wbm_range_middle(extent)) - place->offset);
        if (distance < least) turn->lanes[end] = i, least = distance;
    }
    return least < reach;
}

/* Whether the side that its first lane lies on says that traffic arrives by it. */
static bool runs_with_its_side(const wbm_odr_turn *turn) {
    const wbm_odr_arm *arm = turn->arms[0];
    const bool is_left = turn->lanes[0] < wbm_odr_arm_section(arm)->centre;
    return (is_left == (arm->span->road->rule == WBM_SIDE_LEFT)) == arm->end;
}

static bool joins(const wbm_odr_turn *a, const wbm_odr_turn *b, int first) {
    return a->arms[0] == b->arms[first] && a->lanes[0] == b->lanes[first] && a->arms[1] == b->arms[!first] &&
           a->lanes[1] == b->lanes[!first];
}

/* A sidewalk is walked both ways, so one connecting road serves a turn and its reverse. */
static void add_turn(wbm_odr_exporter *exporter, wbm_odr_node *node, wbm_odr_turn turn) {
    const wbm_lane *lane = wbm_odr_ruled(&turn)->lane;
    turn.type = wbm_odr_type_of_kind(lane->set->traffic.kind);
    if (!find_lane(node, &turn, 0) || !find_lane(node, &turn, 1)) return;
    for (size_t i = 0; turn.type != WBM_ODR_DRIVING && i < node->turns.count; i++) {
        wbm_odr_turn *known = &node->turns.items[i];
        if (joins(known, &turn, 0)) return;
        if (turn.type != WBM_ODR_SIDEWALK || !joins(known, &turn, 1)) continue;
        if (!runs_with_its_side(known)) *known = turn;
        return;
    }
    WBM_APPEND(exporter->scratch, &node->turns, turn);
}

static bool leads(const wbm_ruled_turn *from, const wbm_ruled_turn *to) {
    return from->lane->set == to->lane->set && wbm_footway_leads(from->lane, to->lane);
}

/* From each lane that approaches a corner to each that leads away from it. */
static void add_corner(wbm_odr_exporter *exporter, wbm_odr_node *node, const wbm_ruled_turn *corner) {
    const wbm_ruled_turn *first = node->rules->turns.items, *end = first + node->rules->turns.count;
    for (const wbm_ruled_turn *in = first; in < end; in++) {
        if (in->lane->footway != WBM_FOOTWAY_APPROACH || !leads(in, corner)) continue;
        for (const wbm_ruled_turn *out = first; out < end; out++) {
            if (out->lane->footway == WBM_FOOTWAY_APPROACH && leads(corner, out))
                add_turn(exporter, node, (wbm_odr_turn){{in, corner, out}, 3});
        }
    }
}

static void list_turns(wbm_odr_exporter *exporter, wbm_odr_node *node) {
    for (size_t i = 0; i < node->rules->turns.count; i++) {
        const wbm_ruled_turn *turn = &node->rules->turns.items[i];
        if (turn->lane->footway == WBM_FOOTWAY_CORNER) add_corner(exporter, node, turn);
        if (!turn->lane->footway && !turn->lane->lane_changes) add_turn(exporter, node, (wbm_odr_turn){{turn}, 1});
    }
}

static size_t root_of(const size_t *parents, size_t arm) {
    while (parents[arm] != arm) arm = parents[arm];
    return arm;
}

/* Gives each turn its junction, by union-find over the arms. */
static void group_turns(wbm_odr_exporter *exporter, const wbm_odr_node *node) {
    size_t *parents = WBM_ARENA_NEW(exporter->scratch, size_t, node->arm_count);
    wbm_odr_junction **junctions = WBM_ARENA_NEW(exporter->scratch, wbm_odr_junction *, node->arm_count);
    for (size_t i = 0; i < node->arm_count; i++) parents[i] = i;
    for (size_t i = 0; i < node->turns.count; i++) {
        const wbm_odr_arm *const *arms = node->turns.items[i].arms;
        parents[root_of(parents, (size_t)(arms[1] - node->arms))] = root_of(parents, (size_t)(arms[0] - node->arms));
    }
    for (size_t i = 0; i < node->turns.count; i++) {
        wbm_odr_turn *turn = &node->turns.items[i];
        wbm_odr_junction **own = &junctions[root_of(parents, (size_t)(turn->arms[0] - node->arms))];
        if (!*own) {
            *own = WBM_ARENA_NEW(exporter->arena, wbm_odr_junction, 1);
            (*own)->id = wbm_odr_next_id(exporter);
            WBM_APPEND(exporter->arena, &exporter->document.junctions, *own);
        }
        turn->junction = *own;
    }
}

static void connect(wbm_odr_exporter *exporter, const wbm_odr_turn *turn) {
    wbm_odr_road *road = turn->road;
    wbm_odr_section *section = road->sections.items;
    for (int end = 0; end < 2; end++) {
        const wbm_odr_arm *arm = turn->arms[end];
        arm->span->road->links[arm->end] = (wbm_odr_link){turn->junction->id, true};
        road->links[end] = (wbm_odr_link){arm->span->road->id, false, arm->end};
        WBM_APPEND(exporter->arena, &section->lanes->links[end],
                   wbm_odr_lane_id(wbm_odr_arm_section(arm), turn->lanes[end]));
    }
    WBM_APPEND(exporter->arena, &turn->junction->connections,
               (wbm_odr_connection){road->links[0].id, road->id, *section->lanes->links[0].items,
                                    wbm_odr_lane_id(section, 0)});
    /* What both its arms lie on or in runs on through the junction. */
    for (wbm_structure_kind kind = WBM_STRUCTURE_BRIDGE; kind < WBM_STRUCTURE_WALL; kind++) {
        if (turn->arms[0]->span->is_in[turn->arms[0]->end][kind] &&
            turn->arms[1]->span->is_in[turn->arms[1]->end][kind])
            WBM_APPEND(exporter->arena, &road->structures,
                       (wbm_odr_structure){wbm_odr_next_id(exporter), kind, {0, road->length}});
    }
}

static void add_priorities(wbm_odr_exporter *exporter, const wbm_odr_node *node) {
    const wbm_right_of_way *rules = node->rules;
    const wbm_odr_turn **written = WBM_ARENA_NEW(exporter->scratch, const wbm_odr_turn *, rules->turns.count);
    for (size_t i = 0; i < node->turns.count; i++)
        written[wbm_odr_ruled(&node->turns.items[i]) - rules->turns.items] = &node->turns.items[i];
    for (size_t i = 0; i < node->turns.count; i++) {
        const wbm_odr_turn *turn = &node->turns.items[i];
        const wbm_ruled_turn *ruled = wbm_odr_ruled(turn);
        for (size_t k = 0; k < ruled->conflicts.count; k++) {
            const wbm_conflict *conflict = &ruled->conflicts.items[k];
            const wbm_odr_turn *other = written[wbm_ruled_turn_of(rules, conflict->lane) - rules->turns.items];
            if (conflict->yields && other && other->junction == turn->junction)
                WBM_APPEND(exporter->arena, &turn->junction->priorities,
                           (wbm_odr_priority){other->road->id, turn->road->id});
        }
    }
}

void wbm_odr_add_junctions(wbm_odr_exporter *exporter, const wbm_road_node *node, const wbm_odr_arm *arms,
                           size_t count) {
    wbm_odr_node work = {.arms = arms, .arm_count = count};
    wbm_odr_require(exporter, wbm_lanes_right_of_way(&exporter->world, node, &work.rules, NULL));
    list_turns(exporter, &work);
    group_turns(exporter, &work);
    for (size_t i = 0; i < work.turns.count; i++) {
        wbm_odr_lay_connecting_road(exporter, &work.turns.items[i]);
        connect(exporter, &work.turns.items[i]);
    }
    add_priorities(exporter, &work);
    wbm_odr_add_signals(exporter, &work);
}
