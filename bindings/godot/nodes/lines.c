/* WaybermRoute, a line to travel along, and WaybermLane, which is one too. They describe the world as it was when they
 * were made, and keep that alive. */
#include "nodes/world.h"
#include "support/geometry.h"
#include "wayberm/route.h"

/* All zero in one that GDScript has made with `new`, which has no length. */
typedef struct line {
    host *shared;
    wbm_snapshot *snapshot;
    wbm_route *route;
    const wbm_lane *lane;
} line;

static void *create(GDExtensionObjectPtr object) {
    (void)object;
    return NEW(line);
}

static void destroy(void *self) {
    line *own = self;
    wbm_route_release(own->route);
    wbm_snapshot_release(own->snapshot);
    host_release(own->shared);
    free(own);
}

static gd_value make(const gd_class *kind, line content) {
    const gd_value object = gd_new(kind->name);
    *(line *)gd_instance_of(&object, kind) = content;
    host_retain(content.shared);
    wbm_snapshot_retain(content.snapshot);
    return object;
}

gd_value route_object(host *shared, wbm_snapshot *snapshot, wbm_route *route) {
    return route ? make(&route_class, (line){shared, snapshot, route}) : GD_NULL;
}

gd_value lane_object(host *shared, wbm_snapshot *snapshot, const wbm_lane *lane) {
    const wbm_route *route = NULL;
    wbm_error error;
    if (!lane || !succeeded("lane", wbm_snapshot_lane_line(snapshot, lane, &route, &error), &error)) return GD_NULL;
    return make(&lane_class, (line){shared, snapshot, wbm_route_retain(route), lane});
}

void append_lane(void *list, const wbm_lane *lane) {
    const lane_list *own = list;
    DO(&own->lanes, "append", lane_object(own->shared, own->snapshot, lane));
}

gd_value pose_along(wbm_vec3 position, wbm_vec3 forward, wbm_vec3 up) {
    const wbm_transform frame = frame_of(position, up, forward);
    return gd_transform((wbm_transform){frame.z, frame.y, times(frame.x, -1), position});
}

/* NULL if it has no line, or a number is not finite. */
static const wbm_route *route_at(const line *own, const gd_value *numbers, int count) {
    for (int i = 0; i < count; i++) {
        if (isfinite(gd_to_float(&numbers[i]))) continue;
        gd_log(WBM_LOG_ERROR, "WaybermRoute: a distance must be a finite number");
        return NULL;
    }
    return own->route;
}

static gd_value sample(void *self, const gd_value *arguments) {
    const wbm_route *route = route_at(self, arguments, 2);
    if (!route) return GD_NULL;
    const wbm_route_sample at = wbm_route_at(route, gd_to_float(&arguments[0]), gd_to_float(&arguments[1]));
    return pose_along(at.position, at.forward, at.up);
}

static gd_value get_curvature(void *self, const gd_value *arguments) {
    const wbm_route *route = route_at(self, arguments, 1);
    return route ? gd_float(wbm_route_at(route, gd_to_float(arguments), 0).curvature) : GD_NULL;
}

static gd_value find_nearest(void *self, const gd_value *arguments) {
    const wbm_route *route = route_at(self, &arguments[1], 2);
    wbm_position position;
    if (!route || !read_position(arguments, "find_nearest", &position) ||
        !isfinite(position.x + position.z + position.y.value))
        return GD_NULL;
    const double length = wbm_route_length(route), from = fmin(fmax(gd_to_float(&arguments[1]), 0), length),
                 to = gd_to_float(&arguments[2]);
    const wbm_route_place place =
        wbm_route_nearest(route, position, from, to < 0 ? length : fmax(fmin(to, length), from));
    gd_value made = gd_empty(GD_TYPE(DICTIONARY));
    SET(&made, "s", place.s);
    SET(&made, "offset", place.offset);
    SET(&made, "distance", place.distance);
    return made;
}

static gd_value get_points(void *self, const gd_value *arguments) {
    (void)arguments;
    const line *own = self;
    size_t count = 0;
    const wbm_route_sample *samples = own->route ? wbm_route_samples(own->route, &count) : NULL;
    const gd_value points = gd_empty(GD_TYPE(PACKED_VECTOR3_ARRAY));
    for (size_t i = 0; i < count; i++) DO(&points, "append", samples[i].position);
    return points;
}

static gd_value get_lanes(void *self, const gd_value *arguments) {
    (void)arguments;
    const line *own = self;
    lane_list list = {own->shared, own->snapshot, gd_empty(GD_TYPE(ARRAY))};
    size_t count = own->lane != NULL;
    const wbm_lane *const *lanes = own->route && !own->lane ? wbm_route_lanes(own->route, &count) : &own->lane;
    for (size_t i = 0; i < count; i++) append_lane(&list, lanes[i]);
    return list.lanes;
}

static gd_value get_length(void *self, size_t property) {
    (void)property;
    const line *own = self;
    return gd_float(own->route ? wbm_route_length(own->route) : 0);
}

static const gd_method route_methods[] = {
    {"sample", sample, GD_TYPE(TRANSFORM3D), {{"s", GD_TYPE(FLOAT)}, {"offset", GD_TYPE(FLOAT), true}}},
    {"get_curvature", get_curvature, GD_TYPE(FLOAT), {{"s", GD_TYPE(FLOAT)}}},
    {"find_nearest",
     find_nearest,
     GD_TYPE(DICTIONARY),
     {{"position"}, {"from", GD_TYPE(FLOAT), true}, {"to", GD_TYPE(FLOAT), true, .number = -1}}},
    {"get_points", get_points, GD_TYPE(PACKED_VECTOR3_ARRAY)},
    {"get_lanes", get_lanes, GD_TYPE(ARRAY)},
    {0},
};

static const gd_property route_properties[] = {{{"length", GD_TYPE(FLOAT)}, "get_length"}, {0}};

const gd_class route_class = {"WaybermRoute",   "RefCounted", "RefCounted",
                              .create = create, destroy,      .methods = {route_methods},
                              route_properties, get_length};

static gd_value neighbours(const line *own, bool are_next) {
    lane_list list = {own->shared, own->snapshot, gd_empty(GD_TYPE(ARRAY))};
    wbm_error error;
    if (own->lane)
        succeeded("lane",
                  (are_next ? wbm_snapshot_visit_next_lanes
                            : wbm_snapshot_visit_previous_lanes)(own->snapshot, own->lane, append_lane, &list, &error),
                  &error);
    return list.lanes;
}

static gd_value get_next(void *self, const gd_value *arguments) {
    (void)arguments;
    return neighbours(self, true);
}

static gd_value get_previous(void *self, const gd_value *arguments) {
    (void)arguments;
    return neighbours(self, false);
}

static gd_value get_left(void *self, const gd_value *arguments) {
    (void)arguments;
    const line *own = self;
    return own->lane ? lane_object(own->shared, own->snapshot, wbm_lane_describe(own->lane).left) : GD_NULL;
}

static gd_value get_right(void *self, const gd_value *arguments) {
    (void)arguments;
    const line *own = self;
    return own->lane ? lane_object(own->shared, own->snapshot, wbm_lane_describe(own->lane).right) : GD_NULL;
}

static gd_value get_signal(void *self, const gd_value *arguments) {
    static const char *const names[] = {"", "green", "amber", "red"};
    const line *own = self;
    wbm_signal signal = WBM_SIGNAL_NONE;
    wbm_error error;
    if (own->lane)
        succeeded("get_signal",
                  wbm_snapshot_lane_signal(own->snapshot, own->lane, gd_to_float(arguments), &signal, &error), &error);
    return gd_text(names[signal]);
}

static wbm_turn_rules rules_of(const line *own) {
    wbm_turn_rules rules = {0};
    wbm_error error;
    const bool is_known =
        own->lane && succeeded("lane", wbm_snapshot_turn_rules(own->snapshot, own->lane, &rules, &error), &error);
    return is_known ? rules : (wbm_turn_rules){0};
}

static gd_value get_conflicts(void *self, const gd_value *arguments) {
    (void)arguments;
    const line *own = self;
    const wbm_turn_rules rules = rules_of(own);
    const gd_value list = gd_empty(GD_TYPE(ARRAY));
    for (size_t i = 0; i < rules.conflict_count; i++) {
        const wbm_conflict *conflict = &rules.conflicts[i];
        gd_value made = gd_empty(GD_TYPE(DICTIONARY));
        SET(&made, "lane", lane_object(own->shared, own->snapshot, conflict->lane));
        SET(&made, "s", conflict->s);
        SET(&made, "other_s", conflict->other_s);
        SET(&made, "yields", conflict->yields);
        SET(&made, "merges", conflict->merges);
        DO(&list, "append", made);
    }
    return list;
}

enum {
    LANE_ID,
    LANE_KIND,
    LANE_WIDTH,
    LANE_ROAD,
    LANE_JUNCTION,
    LANE_TURN,
    LANE_SPEED_LIMIT,
    LANE_CONTROL,
    LANE_STOP_S,
    LANE_PROPERTY_COUNT
};

static const gd_property lane_properties[LANE_PROPERTY_COUNT + 1] = {
    [LANE_ID] = {{"id", GD_TYPE(INT)}, "get_id"},
    [LANE_KIND] = {{"kind", GD_TYPE(STRING)}, "get_kind"},
    [LANE_WIDTH] = {{"width", GD_TYPE(FLOAT)}, "get_width"},
    [LANE_ROAD] = {{"road", GD_TYPE(INT)}, "get_road"},
    [LANE_JUNCTION] = {{"junction", GD_TYPE(INT)}, "get_junction"},
    [LANE_TURN] = {{"turn", GD_TYPE(STRING)}, "get_turn"},
    [LANE_SPEED_LIMIT] = {{"speed_limit", GD_TYPE(FLOAT)}, "get_speed_limit"},
    [LANE_CONTROL] = {{"control", GD_TYPE(STRING)}, "get_control"},
    [LANE_STOP_S] = {{"stop_s", GD_TYPE(FLOAT)}, "get_stop_s"},
};

static gd_value get_of_lane(void *self, size_t property) {
    static const char *const turns[] = {"", "straight", "left", "right", "back"};
    static const char *const controls[] = {"", "priority", "give_way", "stop", "signals"};
    const line *own = self;
    if (!own->lane) return GD_NULL;
    const wbm_lane_info info = wbm_lane_describe(own->lane);
    switch (property) {
    case LANE_ID: return gd_id(info.id);
    case LANE_KIND: return gd_text(info.kind);
    case LANE_WIDTH: return gd_float(info.width);
    case LANE_ROAD: return gd_int(host_road_id(own->shared, info.road));
    case LANE_JUNCTION: return gd_id(info.junction.id);
    case LANE_TURN: return gd_text(turns[info.turn]);
    case LANE_SPEED_LIMIT: return gd_float(info.speed_limit);
    case LANE_CONTROL: return gd_text(controls[info.control]);
    default: return gd_float(rules_of(own).stop_s);
    }
}

static const gd_method lane_methods[] = {
    {"get_next", get_next, GD_TYPE(ARRAY)},
    {"get_previous", get_previous, GD_TYPE(ARRAY)},
    {"get_left", get_left, GD_TYPE(OBJECT), .result_class = "WaybermLane"},
    {"get_right", get_right, GD_TYPE(OBJECT), .result_class = "WaybermLane"},
    {"get_signal", get_signal, GD_TYPE(STRING), {{"time", GD_TYPE(FLOAT)}}},
    {"get_conflicts", get_conflicts, GD_TYPE(ARRAY)},
    {0},
};

const gd_class lane_class = {"WaybermLane",    "WaybermRoute", "RefCounted",
                             .create = create, destroy,        .methods = {lane_methods},
                             lane_properties,  get_of_lane};
