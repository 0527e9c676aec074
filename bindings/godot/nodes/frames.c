/* All that the main thread does for a node in each frame. */
#include "nodes/world.h"
#include "support/geometry.h"

#include <time.h>

#define BODY_GROUP "wayberm_bodies"
/* Shares of the collision's radius. A body this near to another centre needs none of its own, and one that has come
 * this far from all that is solid makes the game wait. */
#define SHARED_CENTRE 0.2
#define SAFE_SHARE 0.7
/* Metres. */
#define SETTLED_WITHIN 1.0
#define LEAST_VIEW 100.0
#define MOST_VIEW 128000.0
#define LEAST_COLLISION 8.0
#define MOST_COLLISION 2000.0
/* With more commands than this waiting, the scenery holds still until the main thread has caught up. */
enum { MOST_BACKLOG = 400 };
/* Until the first picture is whole there is no game to keep smooth, so a frame may take this many times its budget. */
#define LOADING_HASTE 10.0

/* Of the thread's own processor time where the system tells that precisely, so that other programs do not count. */
static double thread_seconds(void) {
#ifdef __linux__
    struct timespec now = {0};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
#else
    return wbm_clock_now();
#endif
}

static double number_within(const world_node *node, world_property property, double low, double high) {
    return fmin(fmax(gd_to_float(&node->properties[property]), low), high);
}

static bool is_inside_tree(const world_node *node) { return gd_take_bool(CALL(&node->self, "is_inside_tree")); }

void world_place(world_node *node, bool is_in_world) {
    if (!node->stream) return;
    placement where = node->player.where;
    where.scenario = where.space = gd_empty(GD_TYPE(RID));
    if (is_in_world) {
        const gd_value world = CALL(&node->self, "get_world_3d");
        if (gd_take_bool(CALL(&node->self, "is_visible_in_tree"))) where.scenario = CALL(&world, "get_scenario");
        where.space = CALL(&world, "get_space");
        where.transform = gd_take_transform(CALL(&node->self, "get_global_transform"));
        where.collision_layer = gd_to_int(&node->properties[WORLD_COLLISION_LAYER]);
        where.owner = gd_take_int(CALL(&node->self, "get_instance_id"));
        gd_free(world);
    }
    replay_place(&node->player, where);
}

/* In the node's space. False for what is no Node3D, or has flown off to infinity. */
static bool find_pose(const world_node *node, const gd_value *other, wbm_transform *pose) {
    if (!gd_is_true(other) || !gd_take_bool(CALL(other, "is_class", "Node3D"))) return false;
    const wbm_transform back = inverted(&node->player.where.transform),
                        own = gd_take_transform(CALL(other, "get_global_transform"));
    *pose = composed(&back, &own);
    return length_of(pose->position) < WBM_MAX_COORDINATE / 2;
}

static gd_value find_viewport(const world_node *node) {
    if (!node->is_in_editor) return CALL(&node->self, "get_viewport");
    const gd_value editor = gd_singleton("EditorInterface"), viewport = CALL(&editor, "get_editor_viewport_3d", 0);
    gd_free(editor);
    return viewport;
}

/* With no camera it stays where it last was. */
static void find_camera(world_node *node) {
    const gd_value viewport = find_viewport(node), *path = &node->properties[WORLD_VIEWER];
    gd_value viewer =
        !node->is_in_editor && gd_is_true(path) ? CALL(&node->self, "get_node_or_null", gd_copy(path)) : GD_NULL;
    if (!gd_is_true(&viewer) && gd_is_true(&viewport)) gd_assign(&viewer, CALL(&viewport, "get_camera_3d"));
    wbm_screen *screen = &node->wanted.screen;
    wbm_transform pose;
    if (find_pose(node, &viewer, &pose))
        screen->camera = (wbm_camera){pose.position, minus(pose.position, unit_or(pose.z, (wbm_vec3){0}))};
    /* The script's HUD is not drawn, but it needs a size. */
    screen->width = 1920;
    screen->height = 1080;
    gd_free(viewer);
    gd_free(viewport);
}

/* The bodies first, and then the camera. Gives how many are bodies. */
static size_t find_centres(world_node *node) {
    neighbourhood *solid = &node->wanted.solid;
    const bool collides = gd_to_float(&node->properties[WORLD_COLLISION_DISTANCE]) > 0;
    solid->radius = collides ? number_within(node, WORLD_COLLISION_DISTANCE, LEAST_COLLISION, MOST_COLLISION) : 0;
    solid->count = 0;
    if (!collides) return 0;
    const gd_value tree = CALL(&node->self, "get_tree"), bodies = CALL(&tree, "get_nodes_in_group", BODY_GROUP);
    for (int64_t i = 0, count = gd_size(&bodies); i < count && solid->count + 1 < MOST_CENTRES; i++) {
        const gd_value body = GET(&bodies, i);
        wbm_transform pose;
        if (find_pose(node, &body, &pose) && !neighbourhood_has(solid, pose.position, SHARED_CENTRE))
            solid->centres[solid->count++] = pose.position;
        gd_free(body);
    }
    gd_free(bodies);
    gd_free(tree);
    const size_t body_count = solid->count;
    const wbm_vec3 camera = node->wanted.screen.camera.position;
    if (!neighbourhood_has(solid, camera, SHARED_CENTRE)) solid->centres[solid->count++] = camera;
    return body_count;
}

static size_t look_round(world_node *node) {
    world_place(node, true);
    find_camera(node);
    return find_centres(node);
}

static void send_request(world_node *node, double seconds, bool finishes, bool holds_scenery) {
    update_request *wanted = &node->wanted;
    wanted->seconds = seconds;
    wanted->plays = !node->is_in_editor && gd_is_true(&node->properties[WORLD_PLAY]);
    wanted->watches = gd_is_true(&node->properties[WORLD_RELOAD_ON_SAVE]);
    wanted->finishes = finishes;
    wanted->holds_scenery = holds_scenery;
    wanted->view_distance = number_within(node, WORLD_VIEW_DISTANCE, LEAST_VIEW, MOST_VIEW);
    wanted->most_lights = (size_t)number_within(node, WORLD_MAX_LIGHTS, 0, UINT16_MAX);
    streamer_request(node->stream, wanted);
}

static void collect(world_node *node, server last, double deadline) {
    streamer_collect(node->stream, &node->player.waiting, &node->result);
    node->is_outdated |= node->result.files_have_changed;
    replay_run(&node->player, last, deadline);
    if (!replay_backlog(&node->player, SERVER_PHYSICS)) node->solid = node->result.solid;
    const double lamps = wbm_sky_lamps(&node->result.sky);
    if (lamps != node->lamps) shaders_set_lamps(lamps);
    node->lamps = lamps;
}

void world_process(world_node *node) {
    const double began = thread_seconds(), now = wbm_clock_now();
    if (!world_advance_loading(node, false)) return;
    look_round(node);
    const double budget =
        number_within(node, WORLD_FRAME_BUDGET, 0, 1000) / 1000 * (node->has_settled ? 1 : LOADING_HASTE);
    collect(node, SERVER_RENDERING, now + budget - node->spent);
    const size_t backlog = replay_backlog(&node->player, SERVER_RENDERING);
    node->has_settled |= node->result.is_settled && !backlog;
    send_request(node, gd_take_float(CALL(&node->self, "get_process_delta_time")), false, backlog > MOST_BACKLOG);
    node->spent_last_frame = node->spent + thread_seconds() - began;
    node->spent = 0;
}

static void update_and_wait(world_node *node, bool finishes) {
    send_request(node, 0, finishes, !finishes);
    streamer_wait(node->stream);
    collect(node, finishes ? SERVER_RENDERING : SERVER_PHYSICS, INFINITY);
}

/* A body never falls through ground that is still to come: at the start, or after a jump, the game waits for it. */
void world_guard_bodies(world_node *node) {
    const double began = thread_seconds();
    if (gd_to_float(&node->properties[WORLD_COLLISION_DISTANCE]) <= 0) return;
    const bool is_first = node->is_awaited || !node->solid.count;
    if (is_first && !world_advance_loading(node, true)) return;
    if (!node->world) return;
    const size_t bodies = look_round(node);
    bool is_safe = !is_first;
    for (size_t i = 0; i < bodies; i++)
        is_safe &= neighbourhood_has(&node->solid, node->wanted.solid.centres[i], SAFE_SHARE);
    if (!is_safe) update_and_wait(node, false);
    node->spent += thread_seconds() - began;
}

void world_finish(world_node *node) {
    node->is_awaited |= node->is_outdated || node->loading;
    if (!world_require(node, "finish_streaming")) return;
    if (is_inside_tree(node)) look_round(node);
    /* The second update lights the lamps of the pieces that the first has brought. */
    update_and_wait(node, true);
    update_and_wait(node, true);
    node->has_edits = false;
    node->has_settled = true;
}

bool world_is_settled(const world_node *node) {
    if (!node->world || node->loading || node->is_outdated) return false;
    const replay *player = &node->player;
    return node->result.is_settled && node->result.edit_count == node->wanted.edit_count &&
           length_of(minus(node->result.camera, node->wanted.screen.camera.position)) < SETTLED_WITHIN &&
           !replay_backlog(player, SERVER_PHYSICS) && !replay_backlog(player, SERVER_RENDERING);
}
