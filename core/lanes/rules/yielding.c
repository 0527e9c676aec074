/* Decides which of two turns that conflict must wait, by the usual rules of the road. The first rule that tells the two
 * apart decides. */
#include "lanes/rules/right_of_way.h"

#include "network/rules/rules.h"

/* The sine of the angle within which two arms arrive side by side. */
#define SIDE_BY_SIDE 0.2

/* Oncoming traffic goes first if it has the greater. */
static int standing_of(wbm_turn turn, wbm_side drive_on) {
    return turn == WBM_TURN_BACK ? 0 : turn == wbm_far_turn(drive_on) ? 1 : turn == WBM_TURN_STRAIGHT ? 3 : 2;
}

static bool passes_a_roundabout(const wbm_lane *turn) {
    for (size_t i = 0; i < turn->movement.count; i++) {
        if (turn->movement.parts[i].member->is_roundabout) return true;
    }
    return false;
}

static bool is_tram(const wbm_lane *turn) { return wbm_lane_use_of(turn->set->traffic.kind) == WBM_USE_TRAM; }

bool wbm_turn_yields(const wbm_right_of_way *rules, const wbm_ruled_turn *const turns[2], const double s[2]) {
    const wbm_lane *a = turns[0]->lane, *b = turns[1]->lane;
    const bool has_priority[2] = {a->control == WBM_CONTROL_PRIORITY, b->control == WBM_CONTROL_PRIORITY};
    /* Vehicles wait for feet and bicycles, unless those have to give way to them. */
    if (turns[0]->is_vehicle != turns[1]->is_vehicle) {
        const int vehicle = turns[1]->is_vehicle;
        const wbm_lane *other = turns[!vehicle]->lane;
        const bool waits = other->control == WBM_CONTROL_GIVE_WAY && (other->footway || has_priority[vehicle]);
        return (waits || (has_priority[vehicle] && !has_priority[!vehicle])) == vehicle;
    }
    if (has_priority[0] != has_priority[1]) return has_priority[1];
    const int standings[2] = {standing_of(a->turn, rules->drive_on), standing_of(b->turn, rules->drive_on)};
    /* Whoever enters waits for whoever is already going round. */
    if (passes_a_roundabout(a) && passes_a_roundabout(b) && !has_priority[0]) return s[0] < s[1];
    const bool has_signals = a->control == WBM_CONTROL_SIGNALS;
    if (!has_signals && is_tram(a) != is_tram(b)) return is_tram(b);
    const wbm_xz headings[2] = {wbm_arrival_of(turns[0]), wbm_arrival_of(turns[1])};
    const bool is_oncoming = wbm_xz_dot(headings[0], headings[1]) < WBM_ONCOMING;
    const bool goes_by_turn = is_oncoming || has_signals || has_priority[0] || !standings[0] || !standings[1];
    if (goes_by_turn && standings[0] != standings[1]) return standings[0] < standings[1];
    if (is_oncoming && a->lane_changes != b->lane_changes) return a->lane_changes > b->lane_changes;
    /* Each waits for whoever comes from the side on which the world drives. */
    const wbm_vec3 apart =
        wbm_sub(wbm_route_at(turns[1]->line, 0, 0).position, wbm_route_at(turns[0]->line, 0, 0).position);
    const double sine = wbm_xz_cross(headings[0], headings[1]);
    const bool is_from_right = fabs(sine) > SIDE_BY_SIDE ? sine < 0 : wbm_xz_cross(headings[0], wbm_xz_of(apart)) > 0;
    return is_from_right == (rules->drive_on == WBM_SIDE_RIGHT);
}
