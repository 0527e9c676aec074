/* WaybermWorld, the node that shows a scene. All of this is the main thread's. */
#pragma once

#include "engine/classes.h"
#include "scene/host.h"
#include "scene/loader.h"
#include "stream/replay.h"
#include "stream/streamer.h"
#include "wayberm/route.h"

typedef enum world_property {
    WORLD_SCENE,
    WORLD_MODS,
    WORLD_TRUSTED,
    WORLD_PLAY,
    WORLD_RELOAD_ON_SAVE,
    WORLD_VIEWER,
    WORLD_VIEW_DISTANCE,
    WORLD_MAX_LIGHTS,
    WORLD_MATERIALS,
    WORLD_COLLISION_DISTANCE,
    WORLD_COLLISION_LAYER,
    WORLD_FRAME_BUDGET,
    WORLD_PROPERTY_COUNT,
} world_property;

typedef struct world_node {
    gd_value self, properties[WORLD_PROPERTY_COUNT];
    table kept_roads; /* By GDScript's id. */
    int64_t kept_count;
    char *report; /* Of the last failure, or NULL. */
    bool is_in_editor;

    /* These are there from the first need on. */
    host *shared;
    shader_set shaders;
    streamer *stream;
    replay player;
    update_request wanted;
    update_result result;
    neighbourhood solid; /* Where the physics server has all its bodies. */
    double lamps;

    loader *loading;
    bool is_outdated; /* The scene must be run anew. */
    bool is_awaited;  /* Calls are to see the scene that is loading, and not the last. */
    wbm_world *world; /* The script's. NULL until one has run. */
    bool has_edits;   /* Which may not be committed yet. */
    bool has_settled; /* Once. */

    double spent, spent_last_frame; /* Seconds of the main thread. */
} world_node;

extern const gd_class world_class, route_class, lane_class, editor_plugin_class;

/* Stops the threads of nodes that nobody has freed. */
void world_stop_all(void);

/* checks.c */

/* A Vector3, or a Vector2 for a place on the ground. Anything else is reported as an error of that call. */
bool read_position(const gd_value *value, const char *call, wbm_position *position);
/* Reports a failure, and says whether there was none. */
bool succeeded(const char *call, wbm_status status, const wbm_error *error);

/* loading.c */

/* Starts the threads, begins a load that is due, and takes in one that is done; with `waits`, also one that is awaited.
 * False if the threads cannot start. */
bool world_advance_loading(world_node *node, bool waits);
/* Frees all that it has made in Godot. */
void world_stop(world_node *node);
/* With all edits so far. The caller releases it. NULL, and an error of that call, if no scene has loaded. */
wbm_snapshot *world_snapshot(world_node *node, const char *call);
/* False, and an error of that call, if no scene has loaded. */
bool world_require(world_node *node, const char *call);
/* Keeps a copy of the report, and logs it. */
void world_fail(world_node *node, const char *report);

/* frames.c */

void world_process(world_node *node);
void world_guard_bodies(world_node *node);
void world_place(world_node *node, bool is_in_world);
/* Waits until all that is wanted round the camera is there. */
void world_finish(world_node *node);
bool world_is_settled(const world_node *node);

/* queries.c */

extern const gd_method world_queries[];

/* edits.c */

extern const gd_method world_edits[];
/* Adds the kept roads to a script that is new, and that no other thread has yet. */
void world_restore_roads(world_node *node, wbm_script *script);
void world_forget_roads(world_node *node);

/* lines.c. These retain the snapshot, and give null for NULL. */

/* Takes over the count on the route. */
gd_value route_object(host *shared, wbm_snapshot *snapshot, wbm_route *route);
gd_value lane_object(host *shared, wbm_snapshot *snapshot, const wbm_lane *lane);

/* For a wbm_lane_visitor that appends to an array. */
typedef struct lane_list {
    host *shared;
    wbm_snapshot *snapshot;
    gd_value lanes;
} lane_list;
void append_lane(void *list, const wbm_lane *lane);

/* With -Z forward, as Godot's own things face. */
gd_value pose_along(wbm_vec3 position, wbm_vec3 forward, wbm_vec3 up);
