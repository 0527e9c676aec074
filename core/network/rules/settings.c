/* Checks and copies the settings of a junction. Whether the roads that they name meet there is known only later. */
#include "network/rules/settings.h"

#include "base/error.h"
#include "base/memory.h"

#define ALL_TURNS (WBM_TURNS(WBM_TURN_BACK + 1) - WBM_TURNS(WBM_TURN_STRAIGHT))
/* Seconds. */
#define SHORTEST_GREEN 1.0
#define LATEST_OFFSET 1e9

static wbm_status check_road(wbm_road road, const char *path, wbm_error *error) {
    return road.id ? WBM_OK : wbm_fail(error, WBM_ERROR_INVALID, path, "is missing: it must be a road");
}

static wbm_status check_name(wbm_arm_name name, wbm_error *error) {
    WBM_TRY(check_road(name.road, "road", error));
    return wbm_check_range(name.direction, WBM_DIRECTION_BY_SIDE, WBM_DIRECTION_BOTH, "direction", error);
}

static wbm_status check_turns(wbm_turns turns, bool may_be_empty, const char *path, wbm_error *error) {
    if (!(turns & ~ALL_TURNS) && (turns || may_be_empty)) return WBM_OK;
    return wbm_fail(error, WBM_ERROR_INVALID, path, "must be a set of one or more turns, got %u", turns);
}

static wbm_status check_arm(const wbm_arm_desc *arm, wbm_error *error) {
    WBM_TRY(check_name(arm->arm, error));
    if (arm->control != WBM_CONTROL_NONE)
        WBM_TRY(wbm_check_range(arm->control, WBM_CONTROL_GIVE_WAY, WBM_CONTROL_STOP, "control", error));
    WBM_TRY(wbm_check_range(wbm_or(arm->island, 0), 0, WBM_MAX_ISLAND_LENGTH, "island", error));
    WBM_TRY(wbm_check_range(wbm_or(arm->radius, 0), 0, WBM_MAX_JUNCTION_RADIUS, "radius", error));
    WBM_TRY(wbm_check_list(arm->turns, arm->turn_count, WBM_MAX_JUNCTION_ITEMS, "turns", error));
    for (size_t i = 0; i < arm->turn_count; i++)
        WBM_TRY(wbm_within(check_turns(arm->turns[i], false, "", error), error, "turns", i));
    return WBM_OK;
}

static wbm_status check_forbidden(const wbm_forbidden_turn *forbidden, wbm_error *error) {
    WBM_TRY(check_road(forbidden->from, "from", error));
    WBM_TRY(check_road(forbidden->to, "to", error));
    return wbm_check_range(forbidden->turn, WBM_TURN_NONE, WBM_TURN_BACK, "turn", error);
}

static wbm_status check_phase(const wbm_phase_desc *phase, wbm_error *error) {
    if (phase->time != 0) WBM_TRY(wbm_check_range(phase->time, SHORTEST_GREEN, WBM_MAX_SIGNAL_TIME, "time", error));
    WBM_TRY(wbm_check_range(wbm_or(phase->amber, 0), 0, WBM_MAX_SIGNAL_TIME, "amber", error));
    WBM_TRY(wbm_check_range(wbm_or(phase->clearance, 0), 0, WBM_MAX_SIGNAL_TIME, "clearance", error));
    WBM_TRY(wbm_check_list(phase->green, phase->green_count, WBM_MAX_JUNCTION_ITEMS, "green", error));
    for (size_t i = 0; i < phase->green_count; i++) {
        WBM_TRY(wbm_within(check_name(phase->green[i].arm, error), error, "green", i));
        WBM_TRY(wbm_within(check_turns(phase->green[i].turns, true, "turns", error), error, "green", i));
    }
    return WBM_OK;
}

static wbm_status check_signals(const wbm_junction_desc *desc, wbm_error *error) {
    WBM_TRY(wbm_check_list(desc->phases, desc->phase_count, WBM_MAX_SIGNAL_PHASES, "phases", error));
    if (desc->phase_count && desc->control != WBM_JUNCTION_SIGNALS)
        return wbm_fail(error, WBM_ERROR_INVALID, "phases", "are a plan for signals, so control must be \"signals\"");
    for (size_t i = 0; i < desc->phase_count; i++)
        WBM_TRY(wbm_within(check_phase(&desc->phases[i], error), error, "phases", i));
    return wbm_check_magnitude(desc->cycle_offset, LATEST_OFFSET, "cycle_offset", error);
}

static wbm_status check_desc(const wbm_junction_desc *desc, wbm_error *error) {
    WBM_TRY(wbm_check_position(desc->at, "at", error));
    WBM_TRY(wbm_check_range(wbm_or(desc->radius, 0), 0, WBM_MAX_JUNCTION_RADIUS, "radius", error));
    WBM_TRY(wbm_check_range(desc->control, WBM_JUNCTION_PRIORITY, WBM_JUNCTION_SIGNALS, "control", error));
    WBM_TRY(wbm_check_list(desc->priority, desc->priority_count, WBM_MAX_JUNCTION_ITEMS, "priority", error));
    WBM_TRY(wbm_check_list(desc->arms, desc->arm_count, WBM_MAX_JUNCTION_ITEMS, "arms", error));
    WBM_TRY(wbm_check_list(desc->forbid, desc->forbid_count, WBM_MAX_JUNCTION_ITEMS, "forbid", error));
    for (size_t i = 0; i < desc->priority_count; i++)
        WBM_TRY(wbm_within(check_road(desc->priority[i], "", error), error, "priority", i));
    for (size_t i = 0; i < desc->arm_count; i++)
        WBM_TRY(wbm_within(check_arm(&desc->arms[i], error), error, "arms", i));
    for (size_t i = 0; i < desc->forbid_count; i++)
        WBM_TRY(wbm_within(check_forbidden(&desc->forbid[i], error), error, "forbid", i));
    return check_signals(desc, error);
}

static wbm_status copy_lists(void *user, wbm_error *error) {
    (void)error;
    wbm_settings_spec *spec = user;
    wbm_arena *arena = &spec->arena;
    wbm_junction_desc *desc = &spec->desc;
    wbm_arm_desc *arms = wbm_arena_copy(arena, desc->arms, desc->arm_count, sizeof *arms);
    wbm_phase_desc *phases = wbm_arena_copy(arena, desc->phases, desc->phase_count, sizeof *phases);
    for (size_t i = 0; i < desc->arm_count; i++)
        arms[i].turns = wbm_arena_copy(arena, arms[i].turns, arms[i].turn_count, sizeof *arms->turns);
    for (size_t i = 0; i < desc->phase_count; i++)
        phases[i].green = wbm_arena_copy(arena, phases[i].green, phases[i].green_count, sizeof *phases->green);
    desc->arms = arms;
    desc->phases = phases;
    desc->priority = wbm_arena_copy(arena, desc->priority, desc->priority_count, sizeof *desc->priority);
    desc->forbid = wbm_arena_copy(arena, desc->forbid, desc->forbid_count, sizeof *desc->forbid);
    return WBM_OK;
}

static void destroy_spec(void *object) {
    wbm_settings_spec *spec = object;
    wbm_drop(spec->desc.style);
    wbm_arena_free(&spec->arena);
    wbm_free(spec->arena.allocator, spec);
}

wbm_status wbm_settings_create(const wbm_allocator *allocator, const wbm_junction_desc *desc, wbm_settings_spec **spec,
                               wbm_error *error) {
    WBM_TRY(check_desc(desc, error));
    wbm_settings_spec *made = WBM_NEW(allocator, wbm_settings_spec);
    if (!made) return wbm_fail_memory(error);
    wbm_counted_init(&made->counted, destroy_spec);
    made->arena.allocator = allocator;
    made->desc = *desc;
    wbm_hold(desc->style);
    const wbm_status status = wbm_arena_run(&made->arena, copy_lists, made, error);
    if (status == WBM_OK) {
        *spec = made;
    } else {
        wbm_drop(made);
    }
    return status;
}
