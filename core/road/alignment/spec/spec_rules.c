/* Checks and copies the rules in a road's description. */
#include "base/error.h"
#include "road/alignment/spec/spec.h"
#include "wayberm/road_rules.h"

#define ALL_TURNS (WBM_TURNS(WBM_TURN_BACK + 1) - WBM_TURNS(WBM_TURN_STRAIGHT))
/* From a link, through a node, into the next. */
#define SHORTEST_PATH 3

static bool is_given(const wbm_road_place *place) { return place->s.set || place->has_position; }

static wbm_status check_place(const wbm_road_place *place, const char *path, wbm_error *error) {
    WBM_TRY(wbm_check_magnitude(wbm_or(place->s, 0), WBM_MAX_COORDINATE, path, error));
    return place->has_position ? wbm_check_position(place->position, path, error) : WBM_OK;
}

static wbm_status check_places(const wbm_road_rule *rule, bool is_ring, wbm_error *error) {
    WBM_TRY(check_place(&rule->at, "at", error));
    WBM_TRY(check_place(&rule->from, "from", error));
    WBM_TRY(check_place(&rule->to, "to", error));
    if (!is_ring && rule->from.s.set && rule->to.s.set && rule->to.s.value <= rule->from.s.value) {
        return wbm_fail(error, WBM_ERROR_INVALID, "to", "must be above from (%.10g), got %.10g", rule->from.s.value,
                        rule->to.s.value);
    }
    if (is_given(&rule->at) && (is_given(&rule->from) || is_given(&rule->to)))
        return wbm_fail(error, WBM_ERROR_INVALID, "at", "names one place, so the rule can have no `from` or `to`");
    if (is_given(&rule->at) && rule->speed_limit != 0)
        return wbm_fail(error, WBM_ERROR_INVALID, "speed_limit", "holds over a range: give `from` and `to`, not `at`");
    const bool is_for_junction =
        rule->control || rule->crossing.set || rule->driveway.set || rule->island.set || rule->turn_count || rule->node;
    if (is_for_junction && !is_given(&rule->at))
        return wbm_fail(error, WBM_ERROR_INVALID, "at", "is missing: a rule for a junction needs a place near it");
    return WBM_OK;
}

static bool names_node(const wbm_road_desc *desc, uint64_t node) {
    for (size_t i = 0; i < desc->point_count; i++) {
        if (desc->points[i].node == node) return true;
    }
    return false;
}

static wbm_status check_path(const wbm_road_rule *rule, const wbm_road_desc *desc, wbm_error *error) {
    WBM_TRY(wbm_check_list(rule->path, rule->path_count, WBM_MAX_RULE_ITEMS, "path", error));
    if (!rule->path_count) return WBM_OK;
    if (rule->path_count < SHORTEST_PATH) {
        return wbm_fail(error, WBM_ERROR_INVALID, "path", "needs %d nodes or more, got %zu", SHORTEST_PATH,
                        rule->path_count);
    }
    for (size_t i = 0; i < rule->path_count; i++) {
        if (rule->path[i] && (i > 1 || names_node(desc, rule->path[i]))) continue;
        return wbm_within(wbm_fail(error, WBM_ERROR_INVALID, "", "must be the `node` of a point of %s road, got %lld",
                                   i > 1 ? "some" : "this", (long long)rule->path[i]),
                          error, "path", i);
    }
    return WBM_OK;
}

static wbm_status check_lists(const wbm_road_rule *rule, wbm_error *error) {
    WBM_TRY(wbm_check_list((const void *)rule->kinds, rule->kind_count, WBM_MAX_RULE_ITEMS, "kinds", error));
    WBM_TRY(wbm_check_list(rule->turns, rule->turn_count, WBM_MAX_RULE_ITEMS, "turns", error));
    for (size_t i = 0; i < rule->kind_count; i++) {
        if (!rule->kinds[i]) return wbm_within(wbm_fail(error, WBM_ERROR_INVALID, "", "is NULL"), error, "kinds", i);
    }
    for (size_t i = 0; i < rule->turn_count; i++) {
        if (!(rule->turns[i] & ~ALL_TURNS)) continue;
        return wbm_within(wbm_fail(error, WBM_ERROR_INVALID, "", "must be a set of turns, got %u", rule->turns[i]),
                          error, "turns", i);
    }
    return WBM_OK;
}

static wbm_status check_rule(const wbm_road_rule *rule, const wbm_road_desc *desc, wbm_error *error) {
    WBM_TRY(check_places(rule, desc->closed, error));
    WBM_TRY(wbm_check_range(rule->direction, WBM_DIRECTION_BY_SIDE, WBM_DIRECTION_BOTH, "direction", error));
    if (rule->closed && (rule->direction == WBM_DIRECTION_FORWARD || rule->direction == WBM_DIRECTION_BACKWARD))
        return wbm_fail(error, WBM_ERROR_INVALID, "direction", "a road is closed both ways; give it one-way lanes");
    WBM_TRY(wbm_check_range(rule->speed_limit, 0, WBM_MAX_SPEED_LIMIT, "speed_limit", error));
    WBM_TRY(wbm_check_range(rule->control, WBM_RULE_CONTROL_NONE, WBM_RULE_SIGNALS, "control", error));
    WBM_TRY(wbm_check_range(wbm_or(rule->island, 0), 0, WBM_MAX_ISLAND_LENGTH, "island", error));
    WBM_TRY(check_lists(rule, error));
    return check_path(rule, desc, error);
}

wbm_status wbm_check_road_rules(const wbm_road_desc *desc, wbm_error *error) {
    WBM_TRY(wbm_check_list(desc->rules, desc->rule_count, WBM_MAX_ROAD_RULES, "rules", error));
    for (size_t i = 0; i < desc->rule_count; i++)
        WBM_TRY(wbm_within(check_rule(&desc->rules[i], desc, error), error, "rules", i));
    return WBM_OK;
}

void wbm_spec_take_rules(wbm_road_spec *spec) {
    if (!spec->desc.rule_count) return;
    wbm_arena *arena = &spec->arena;
    wbm_road_rule *rules = wbm_arena_copy(arena, spec->desc.rules, spec->desc.rule_count, sizeof *rules);
    for (wbm_road_rule *rule = rules; rule < rules + spec->desc.rule_count; rule++) {
        const char **kinds = WBM_ARENA_NEW(arena, const char *, rule->kind_count);
        for (size_t i = 0; i < rule->kind_count; i++) kinds[i] = wbm_arena_text(arena, rule->kinds[i]);
        rule->kinds = kinds;
        rule->turns = wbm_arena_copy(arena, rule->turns, rule->turn_count, sizeof *rule->turns);
        rule->path = wbm_arena_copy(arena, rule->path, rule->path_count, sizeof *rule->path);
    }
    spec->desc.rules = rules;
}
