/* The calls that ask the world. Most read a snapshot, and so never wait for the script. */
#include "nodes/world.h"
#include "wayberm/query.h"
#include "wayberm/route.h"

#include <stdio.h>
#include <string.h>

typedef struct query {
    world_node *node;
    wbm_snapshot *snapshot;
    const char *name;
    const gd_value *arguments;
    wbm_error error;
} query;

static gd_value ask(void *self, const char *name, gd_value (*answer)(query *), const gd_value *arguments) {
    query asked = {self, world_snapshot(self, name), name, arguments};
    const gd_value result = asked.snapshot ? answer(&asked) : GD_NULL;
    wbm_snapshot_release(asked.snapshot);
    return result;
}

/* The method `name` is answered by the function that follows. */
#define QUERY(name)                                                                                                    \
    static gd_value answer_##name(query *asked);                                                                       \
    static gd_value name(void *self, const gd_value *arguments) { return ask(self, #name, answer_##name, arguments); } \
    static gd_value answer_##name(query *asked)

static bool works(const query *asked, wbm_status status) { return succeeded(asked->name, status, &asked->error); }

static bool position_at(const query *asked, int index, wbm_position *position) {
    return read_position(&asked->arguments[index], asked->name, position);
}

static gd_value describe_hit(const query *asked, const wbm_hit *hit) {
    gd_value made = gd_empty(GD_TYPE(DICTIONARY));
    if (!hit->found) return made;
    const wbm_material_data *material =
        wbm_material_get(wbm_context_registry(asked->node->shared->context), hit->material);
    SET(&made, "position", hit->position);
    SET(&made, "normal", hit->normal);
    SET(&made, "material", material ? material->name : "");
    SET(&made, "grip", hit->grip);
    SET(&made, "water_depth", hit->water_depth);
    SET(&made, "road", host_road_id(asked->node->shared, hit->road));
    SET(&made, "junction", hit->junction.id);
    SET(&made, "s", hit->s);
    SET(&made, "offset", hit->offset);
    SET(&made, "section", hit->section ? wbm_section_name(hit->section) : "");
    SET(&made, "lane_kind", !hit->lane ? "" : hit->lane->kind ? hit->lane->kind : "car");
    return made;
}

QUERY(probe) {
    wbm_position position;
    wbm_hit hit;
    const bool is_done = position_at(asked, 0, &position) &&
                         works(asked, wbm_snapshot_probe(asked->snapshot, position, &hit, &asked->error));
    return is_done ? describe_hit(asked, &hit) : GD_NULL;
}

QUERY(raycast) {
    const gd_value *given = asked->arguments;
    wbm_hit hit;
    const wbm_status status = wbm_snapshot_raycast(asked->snapshot, gd_to_vector3(&given[0]), gd_to_vector3(&given[1]),
                                                   gd_to_float(&given[2]), &hit, &asked->error);
    return works(asked, status) ? describe_hit(asked, &hit) : GD_NULL;
}

QUERY(get_height) {
    const wbm_xz place = {gd_to_float(&asked->arguments[0]), gd_to_float(&asked->arguments[1])};
    double height;
    return works(asked, wbm_snapshot_height(asked->snapshot, place, &height, &asked->error)) ? gd_float(height)
                                                                                             : GD_NULL;
}

QUERY(find_road) {
    wbm_position position;
    wbm_nearest nearest;
    if (!position_at(asked, 0, &position) ||
        !works(asked, wbm_snapshot_nearest(asked->snapshot, (wbm_road){0}, position, &nearest, &asked->error)) ||
        !nearest.road.id)
        return GD_NULL;
    gd_value made = gd_empty(GD_TYPE(DICTIONARY));
    SET(&made, "road", host_road_id(asked->node->shared, nearest.road));
    SET(&made, "s", nearest.s);
    SET(&made, "offset", nearest.offset);
    SET(&made, "distance", nearest.distance);
    return made;
}

QUERY(sample_road) {
    const gd_value *given = asked->arguments;
    wbm_road_sample at;
    const wbm_status status =
        wbm_snapshot_road_at(asked->snapshot, core_road_of(&asked->node->kept_roads, gd_to_int(&given[0])),
                             gd_to_float(&given[1]), gd_to_float(&given[2]), &at, &asked->error);
    return works(asked, status) ? pose_along(at.position, at.forward, at.up) : GD_NULL;
}

typedef struct route_keys {
    wbm_route_desc desc;
    char *kind;
    LIST(wbm_road) roads;
    LIST(uint64_t) lanes;
} route_keys;

static bool read_avoided(const query *asked, const gd_value *list, route_keys *keys) {
    bool is_sound = gd_type_of(list) >= GD_TYPE(ARRAY);
    for (int64_t i = 0, count = is_sound ? gd_size(list) : 0; i < count && is_sound; i++) {
        const gd_value item = GET(list, i);
        if (gd_instance_of(&item, &lane_class)) {
            PUSH(&keys->lanes, (uint64_t)gd_take_int(GET(&item, "id")));
        } else {
            is_sound = gd_type_of(&item) == GD_TYPE(INT);
            PUSH(&keys->roads, core_road_of(&asked->node->kept_roads, gd_to_int(&item)));
        }
        gd_free(item);
    }
    return is_sound;
}

/* Gives what is wrong with it, or NULL. */
static const char *read_route_key(const query *asked, const char *name, const gd_value *value, const char *text,
                                  route_keys *keys) {
    if (strcmp(name, "kind") == 0) {
        free(keys->kind);
        keys->kind = copy_text(text);
        return NULL;
    }
    if (strcmp(name, "heading") == 0) {
        keys->desc.heading = (wbm_optional)WBM_SOME(gd_to_float(value));
        return gd_type_of(value) == GD_TYPE(FLOAT) || gd_type_of(value) == GD_TYPE(INT) ? NULL
                                                                                        : "must be a yaw in degrees";
    }
    if (strcmp(name, "by") == 0) {
        keys->desc.by = strcmp(text, "time") == 0 ? WBM_BY_TIME : WBM_BY_DISTANCE;
        return keys->desc.by == WBM_BY_TIME || strcmp(text, "distance") == 0 ? NULL
                                                                             : "must be \"distance\" or \"time\"";
    }
    if (strcmp(name, "avoid") == 0)
        return read_avoided(asked, value, keys) ? NULL : "must be an array of roads and lanes";
    return "is none of the keys kind, heading, by and avoid";
}

static bool read_route_keys(query *asked, const gd_value *given, route_keys *keys) {
    const gd_value names = CALL(given, "keys");
    const char *fault = NULL;
    for (int64_t i = 0, count = gd_size(&names); i < count && !fault; i++) {
        const gd_value value = GET(given, GET(&names, i));
        char *name = gd_take_text(GET(&names, i)), *text = gd_to_text(&value);
        fault = read_route_key(asked, name, &value, text, keys);
        if (fault)
            snprintf(asked->error.message, sizeof asked->error.message, "%.64s: %s, got %.128s", name, fault, text);
        free(name);
        free(text);
        gd_free(value);
    }
    gd_free(names);
    return works(asked, fault ? WBM_ERROR_INVALID : WBM_OK);
}

QUERY(find_route) {
    route_keys keys = {0};
    wbm_route *route = NULL;
    const char *reason = NULL;
    if (position_at(asked, 0, &keys.desc.from) && position_at(asked, 1, &keys.desc.to) &&
        read_route_keys(asked, &asked->arguments[2], &keys)) {
        keys.desc.kind = keys.kind;
        keys.desc.avoid_roads = keys.roads.items;
        keys.desc.avoid_road_count = keys.roads.count;
        keys.desc.avoid_lanes = keys.lanes.items;
        keys.desc.avoid_lane_count = keys.lanes.count;
        if (works(asked, wbm_snapshot_route(asked->snapshot, &keys.desc, &route, &reason, &asked->error)) && !route) {
            free(asked->node->report);
            asked->node->report = copy_text(reason);
        }
    }
    free(keys.kind);
    FREE_LIST(&keys.roads);
    FREE_LIST(&keys.lanes);
    return route_object(asked->node->shared, asked->snapshot, route);
}

QUERY(find_lane) {
    wbm_position position;
    const wbm_lane *lane = NULL;
    double s;
    char *kind = gd_to_text(&asked->arguments[1]);
    const bool is_done =
        position_at(asked, 0, &position) &&
        works(asked, wbm_snapshot_nearest_lane(asked->snapshot, position, kind, &lane, &s, &asked->error));
    free(kind);
    return lane_object(asked->node->shared, asked->snapshot, is_done ? lane : NULL);
}

QUERY(get_lanes) {
    const float *rect = gd_data(&asked->arguments[0], GD_TYPE(RECT2));
    const wbm_area area = {rect[0], rect[1], (double)rect[0] + rect[2], (double)rect[1] + rect[3]};
    lane_list list = {asked->node->shared, asked->snapshot, gd_empty(GD_TYPE(ARRAY))};
    char *kind = gd_to_text(&asked->arguments[1]);
    works(asked, wbm_snapshot_visit_lanes(asked->snapshot, gd_is_true(&asked->arguments[0]) ? &area : NULL, kind,
                                          append_lane, &list, &asked->error));
    free(kind);
    return list.lanes;
}

typedef struct problem_list {
    const host *shared;
    gd_value problems;
} problem_list;

static void append_problem(void *user, const wbm_problem *problem) {
    const problem_list *list = user;
    gd_value made = gd_empty(GD_TYPE(DICTIONARY));
    SET(&made, "code", problem->code);
    SET(&made, "message", problem->message);
    SET(&made, "position", problem->position);
    SET(&made, "road", host_road_id(list->shared, problem->road));
    DO(&list->problems, "append", made);
}

QUERY(get_problems) {
    problem_list list = {asked->node->shared, gd_empty(GD_TYPE(ARRAY))};
    works(asked, wbm_snapshot_visit_road_problems(asked->snapshot, append_problem, &list, &asked->error));
    return list.problems;
}

/* The rest read the script's world, and so take its lock. */

QUERY(get_roads) {
    world_node *node = asked->node;
    streamer_lock(node->stream);
    const size_t count = wbm_world_roads(node->world, NULL, 0);
    wbm_road *roads = new_zeroed(count, sizeof *roads);
    wbm_world_roads(node->world, roads, count);
    streamer_unlock(node->stream);
    const gd_value ids = gd_empty(GD_TYPE(ARRAY));
    for (size_t i = 0; i < count; i++) DO(&ids, "append", host_road_id(node->shared, roads[i]));
    free(roads);
    return ids;
}

QUERY(get_road_length) {
    world_node *node = asked->node;
    double length;
    streamer_lock(node->stream);
    const wbm_status status = wbm_world_road_length(
        node->world, core_road_of(&node->kept_roads, gd_to_int(asked->arguments)), &length, &asked->error);
    streamer_unlock(node->stream);
    return works(asked, status) ? gd_float(length) : GD_NULL;
}

QUERY(get_scene_camera) {
    wbm_camera camera = {.fov = WBM_DEFAULT_FOV};
    const bool is_placed = wbm_script_camera(streamer_lock(asked->node->stream), &camera);
    streamer_unlock(asked->node->stream);
    if (!is_placed) return GD_NULL;
    gd_value made = gd_empty(GD_TYPE(DICTIONARY));
    SET(&made, "transform", wbm_camera_pose(&camera));
    SET(&made, "fov", camera.fov);
    return made;
}

/* As the last update saw it, so that it costs nothing to ask in each frame. */
static gd_value get_sky(void *self, const gd_value *arguments) {
    (void)arguments;
    const wbm_sky *sky = &((world_node *)self)->result.sky;
    gd_value made = gd_empty(GD_TYPE(DICTIONARY));
    SET(&made, "time", sky->time.set ? sky->time.value : WBM_DEFAULT_HOUR);
    SET(&made, "fog", sky->fog.set ? sky->fog.value : WBM_DEFAULT_FOG);
    SET(&made, "clouds", sky->clouds.set ? sky->clouds.value : WBM_DEFAULT_CLOUDS);
    SET(&made, "sun", wbm_sky_sun(sky));
    SET(&made, "lamps", wbm_sky_lamps(sky));
    return made;
}

static gd_value get_time(void *self, const gd_value *arguments) {
    (void)arguments;
    return gd_float(((world_node *)self)->result.time);
}

#define LANE_KIND                                                                                                      \
    { "kind", GD_TYPE(STRING), true, "car" }

const gd_method world_queries[] = {
    {"probe", probe, GD_TYPE(DICTIONARY), {{"position"}}},
    {"raycast",
     raycast,
     GD_TYPE(DICTIONARY),
     {{"from", GD_TYPE(VECTOR3)},
      {"direction", GD_TYPE(VECTOR3)},
      {"distance", GD_TYPE(FLOAT), true, .number = 10000}}},
    {"get_height", get_height, GD_TYPE(FLOAT), {{"x", GD_TYPE(FLOAT)}, {"z", GD_TYPE(FLOAT)}}},
    {"get_roads", get_roads, GD_TYPE(ARRAY)},
    {"find_road", find_road, GD_TYPE(DICTIONARY), {{"position"}}},
    {"get_road_length", get_road_length, GD_TYPE(FLOAT), {{"road", GD_TYPE(INT)}}},
    {"sample_road",
     sample_road,
     GD_TYPE(TRANSFORM3D),
     {{"road", GD_TYPE(INT)}, {"s", GD_TYPE(FLOAT)}, {"offset", GD_TYPE(FLOAT), true}}},
    {"find_route",
     find_route,
     GD_TYPE(OBJECT),
     {{"from"}, {"to"}, {"keys", GD_TYPE(DICTIONARY), true}},
     "WaybermRoute"},
    {"find_lane", find_lane, GD_TYPE(OBJECT), {{"position"}, LANE_KIND}, "WaybermLane"},
    {"get_lanes", get_lanes, GD_TYPE(ARRAY), {{"area", GD_TYPE(RECT2), true}, LANE_KIND}},
    {"get_problems", get_problems, GD_TYPE(ARRAY)},
    {"get_scene_camera", get_scene_camera, GD_TYPE(DICTIONARY)},
    {"get_sky", get_sky, GD_TYPE(DICTIONARY)},
    {"get_time", get_time, GD_TYPE(FLOAT)},
    {0},
};
