/* The class of WaybermWorld: its properties, and what it does at each notification. */
#include "nodes/world.h"

static const gd_property properties[WORLD_PROPERTY_COUNT + 1] = {
    [WORLD_SCENE] = {{"scene", GD_TYPE(STRING)},
                     "get_scene",
                     "set_scene",
                     GD_HINT_FILE,
                     "*.lua,*.osm,*.pbf,*.xodr,*.gz,*.bz2,*.zip"},
    /* A list of strings, each of which is a folder. */
    [WORLD_MODS] = {{"mods", GD_TYPE(PACKED_STRING_ARRAY)}, "get_mods", "set_mods", GD_HINT_TYPE_STRING, "4/14:"},
    [WORLD_TRUSTED] = {{"trusted", GD_TYPE(BOOL)}, "is_trusted", "set_trusted"},
    [WORLD_PLAY] = {{"play", GD_TYPE(BOOL), .number = 1}, "get_play", "set_play"},
    [WORLD_RELOAD_ON_SAVE] = {{"reload_on_save", GD_TYPE(BOOL), .number = 1},
                              "get_reload_on_save",
                              "set_reload_on_save"},
    [WORLD_VIEWER] = {{"viewer", GD_TYPE(NODE_PATH)}, "get_viewer", "set_viewer"},
    [WORLD_VIEW_DISTANCE] = {{"view_distance", GD_TYPE(FLOAT), .number = 4000},
                             "get_view_distance",
                             "set_view_distance",
                             GD_HINT_RANGE,
                             "100,128000,1,exp,suffix:m"},
    [WORLD_MAX_LIGHTS] = {{"max_lights", GD_TYPE(INT), .number = 128},
                          "get_max_lights",
                          "set_max_lights",
                          GD_HINT_RANGE,
                          "0,512,1,or_greater"},
    /* From strings to Materials. */
    [WORLD_MATERIALS] = {{"materials", GD_TYPE(DICTIONARY)},
                         "get_materials",
                         "set_materials",
                         GD_HINT_TYPE_STRING,
                         "4:;24/17:Material"},
    [WORLD_COLLISION_DISTANCE] = {{"collision_distance", GD_TYPE(FLOAT), .number = 100},
                                  "get_collision_distance",
                                  "set_collision_distance",
                                  GD_HINT_RANGE,
                                  "0,2000,1,suffix:m"},
    [WORLD_COLLISION_LAYER] = {{"collision_layer", GD_TYPE(INT), .number = 1},
                               "get_collision_layer",
                               "set_collision_layer",
                               GD_HINT_PHYSICS_LAYERS},
    [WORLD_FRAME_BUDGET] = {{"frame_budget", GD_TYPE(FLOAT), .number = 0.7},
                            "get_frame_budget",
                            "set_frame_budget",
                            GD_HINT_RANGE,
                            "0.1,16,0.1,suffix:ms"},
};

static void *create(GDExtensionObjectPtr object) {
    world_node *node = NEW(world_node);
    node->self = gd_from(GD_TYPE(OBJECT), (void *)&object);
    for (size_t i = 0; i < WORLD_PROPERTY_COUNT; i++) node->properties[i] = gd_default_of(&properties[i].value);
    const gd_value engine = gd_singleton("Engine");
    node->is_in_editor = gd_take_bool(CALL(&engine, "is_editor_hint"));
    gd_free(engine);
    node->is_outdated = node->is_awaited = true;
    return node;
}

static void destroy(void *self) {
    world_node *node = self;
    world_stop(node);
    world_forget_roads(node);
    for (size_t i = 0; i < WORLD_PROPERTY_COUNT; i++) gd_free(node->properties[i]);
    free(node->report);
    free(node);
}

static gd_value get(void *self, size_t property) { return gd_copy(&((world_node *)self)->properties[property]); }

static void set(void *self, size_t property, const gd_value *value) {
    world_node *node = self;
    if (property == WORLD_MATERIALS) world_stop(node);
    gd_assign(&node->properties[property], gd_copy(value));
    if (property == WORLD_SCENE || property == WORLD_MODS || property == WORLD_TRUSTED)
        node->is_outdated = node->is_awaited = true;
}

static void notify(void *self, int32_t what, GDExtensionBool is_reversed) {
    (void)is_reversed;
    world_node *node = self;
    switch (what) {
    case GD_ENTER_TREE:
        /* The internal ones leave _process and _physics_process to a script that extends the node. */
        DO(&node->self, "set_process_internal", true);
        DO(&node->self, "set_physics_process_internal", !node->is_in_editor);
        /* Physics takes no scale. */
        DO(&node->self, "set_disable_scale", true);
        break;
    case GD_INTERNAL_PROCESS: world_process(node); break;
    case GD_INTERNAL_PHYSICS_PROCESS: world_guard_bodies(node); break;
    case GD_EXIT_WORLD: world_place(node, false); break;
    default: break;
    }
}

static gd_value reload(void *self, const gd_value *arguments) {
    (void)arguments;
    world_node *node = self;
    node->is_outdated = node->is_awaited = true;
    return GD_NULL;
}

static gd_value finish_streaming(void *self, const gd_value *arguments) {
    (void)arguments;
    world_finish(self);
    return GD_NULL;
}

static gd_value is_loaded(void *self, const gd_value *arguments) {
    (void)arguments;
    const world_node *node = self;
    return gd_bool(node->world && !node->is_awaited);
}

static gd_value is_settled(void *self, const gd_value *arguments) {
    (void)arguments;
    return gd_bool(world_is_settled(self));
}

static gd_value get_report(void *self, const gd_value *arguments) {
    (void)arguments;
    return gd_text(((world_node *)self)->report);
}

static gd_value get_stats(void *self, const gd_value *arguments) {
    (void)arguments;
    const world_node *node = self;
    const size_t *counts = node->player.counts;
    gd_value stats = gd_empty(GD_TYPE(DICTIONARY));
    SET(&stats, "frame_time", 1000 * node->spent_last_frame);
    SET(&stats, "backlog",
        (int64_t)(replay_backlog(&node->player, SERVER_PHYSICS) + replay_backlog(&node->player, SERVER_RENDERING)));
    SET(&stats, "resources", (int64_t)counts[HANDLE_RESOURCE]);
    SET(&stats, "instances", (int64_t)counts[HANDLE_INSTANCE]);
    SET(&stats, "shapes", (int64_t)counts[HANDLE_SHAPE]);
    SET(&stats, "bodies", (int64_t)counts[HANDLE_BODY]);
    SET(&stats, "lights", (int64_t)node->result.light_count);
    SET(&stats, "objects", (int64_t)node->result.object_count);
    return stats;
}

static const gd_method methods[] = {
    {"reload", reload},
    {"finish_streaming", finish_streaming},
    {"is_loaded", is_loaded, GD_TYPE(BOOL)},
    {"is_settled", is_settled, GD_TYPE(BOOL)},
    {"get_report", get_report, GD_TYPE(STRING)},
    {"get_stats", get_stats, GD_TYPE(DICTIONARY)},
    {0},
};

static const gd_signal signals[] = {{"loaded"}, {"load_failed", {"report", GD_TYPE(STRING)}}, {0}};

const gd_class world_class = {
    "WaybermWorld", "Node3D", "Node3D", .create = create, destroy, notify, {methods, world_queries, world_edits},
    properties,     get,      set,      signals};
