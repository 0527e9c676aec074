#include "window/lane_markers.h"

#include "space.h"
#include "wayberm/route.h"

/* Metres: how far from the camera lanes are drawn, and in what steps. */
#define MIN_LANE_REACH 250.0
#define MAX_LANE_REACH 1500.0
#define LANE_STEP 4.0
#define TURN_STEP 1.0
/* Metres: from further off, a junction's lines and conflicts would be a blot. */
#define RULES_REACH 150.0
/* Metres: how long and how wide the mark of a conflict is. */
#define WEDGE 0.7

typedef struct lane_marking {
    canvas *overlay;
    const wbm_snapshot *snapshot;
    const wbm_camera *camera;
    double time;
    double reach; /* Metres from the camera. */
    wbm_color color;
    bool is_motorised;
} lane_marking;

static void add_line(const lane_marking *work, wbm_marker_kind kind, wbm_vec3 from, wbm_vec3 to, wbm_color color) {
    if (distance_to(work->camera->position, from) < work->reach)
        APPEND(&work->overlay->markers, (wbm_marker){kind, from, to, color});
}

static bool must_wait(wbm_control control) { return control == WBM_CONTROL_GIVE_WAY || control == WBM_CONTROL_STOP; }

static wbm_color color_of(const lane_marking *work, const wbm_lane *lane, const wbm_lane_info *info) {
    const wbm_color aspects[] = {
        [WBM_SIGNAL_GREEN] = GREEN_COLOR, [WBM_SIGNAL_AMBER] = AMBER_COLOR, [WBM_SIGNAL_RED] = RED_COLOR};
    wbm_signal signal = WBM_SIGNAL_NONE;
    if (wbm_snapshot_lane_signal(work->snapshot, lane, work->time, &signal, NULL) == WBM_OK &&
        signal != WBM_SIGNAL_NONE)
        return aspects[signal];
    if (must_wait(info->control)) return info->control == WBM_CONTROL_STOP ? STOP_COLOR : GIVE_WAY_COLOR;
    return info->turn != WBM_TURN_NONE && work->is_motorised ? PRIORITY_COLOR : work->color;
}

/* A bar where the turn waits, and a wedge along it that points at each turn or crossing to which it yields. */
static void mark_rules(const lane_marking *work, const wbm_lane *lane, const wbm_route *line, wbm_color color) {
    const wbm_lane_info info = wbm_lane_describe(lane);
    wbm_turn_rules rules;
    if (distance_to(work->camera->position, wbm_route_at(line, 0, 0).position) > RULES_REACH ||
        wbm_snapshot_turn_rules(work->snapshot, lane, &rules, NULL) != WBM_OK) {
        return;
    }
    if (info.control != WBM_CONTROL_PRIORITY) {
        add_line(work, WBM_MARKER_LINE, wbm_route_at(line, rules.stop_s, -info.width / 2).position,
                 wbm_route_at(line, rules.stop_s, info.width / 2).position, color);
    }
    for (size_t i = 0; i < rules.conflict_count; i++) {
        const wbm_conflict *conflict = &rules.conflicts[i];
        if (!conflict->yields || wbm_lane_describe(conflict->lane).changes_lane) continue;
        const wbm_vec3 tip = wbm_route_at(line, conflict->s, 0).position;
        for (int side = -1; side <= 1; side += 2) {
            add_line(work, WBM_MARKER_LINE, wbm_route_at(line, conflict->s - WEDGE, side * WEDGE / 2).position, tip,
                     CONFLICT_COLOR);
        }
    }
}

static void mark_lane(void *user, const wbm_lane *lane) {
    const lane_marking *work = user;
    const wbm_lane_info info = wbm_lane_describe(lane);
    const wbm_route *line = NULL;
    if (info.changes_lane || wbm_snapshot_lane_line(work->snapshot, lane, &line, NULL) != WBM_OK) return;
    const bool is_turn = info.turn != WBM_TURN_NONE, is_dashed = must_wait(info.control);
    const wbm_color color = color_of(work, lane, &info);
    const double length = wbm_route_length(line);
    const int steps = (int)ceil(length / (is_turn ? TURN_STEP : LANE_STEP)),
              arrow_every = (int)ceil(work->reach / 15 / LANE_STEP);
    wbm_vec3 from = wbm_route_at(line, 0, 0).position;
    for (int i = 1; i <= steps; i++) {
        const wbm_vec3 to = wbm_route_at(line, length * i / steps, 0).position;
        const bool headed = !is_turn && (steps - i) % arrow_every == 0;
        if (!is_dashed || i % 2) add_line(work, headed ? WBM_MARKER_ARROW : WBM_MARKER_LINE, from, to, color);
        from = to;
    }
    if (info.control != WBM_CONTROL_NONE) mark_rules(work, lane, line, color);
}

void mark_lanes(canvas *overlay, const wbm_snapshot *snapshot, const wbm_camera *camera, double time) {
    const struct {
        const char *kind;
        wbm_color color;
        bool is_motorised;
    } kinds[] = {{"foot", RGB(0xf0f0f0), false},
                 {"bicycle", RGB(0x5be37d), false},
                 {"tram", RGB(0xe879f9), true},
                 {"bus", RGB(0xff6b5e), true},
                 {"car", RGB(0x38bdf8), true}};
    const wbm_vec3 at = camera->position;
    const double reach = within(2.5 * distance_to(at, camera->target), MIN_LANE_REACH, MAX_LANE_REACH);
    const wbm_area area = {at.x - reach, at.z - reach, at.x + reach, at.z + reach};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        lane_marking work = {overlay, snapshot, camera, time, reach, kinds[i].color, kinds[i].is_motorised};
        wbm_snapshot_visit_lanes(snapshot, &area, kinds[i].kind, mark_lane, &work, NULL);
    }
}
