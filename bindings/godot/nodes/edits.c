/* The calls that change the world. They go through the script's own Lua state, so a road from GDScript has all the keys
 * and all the messages of one from Lua. */
#include "nodes/world.h"
#include "scene/lua_values.h"

#include <lauxlib.h>

typedef struct lua_job {
    conversion work;
    int64_t id;
    const gd_value *value;
    const char *code;
    wbm_road road;
    gd_value result;
    bool has_only_read;
} lua_job;

enum { JOB = 1, WORLD };

static lua_job *open_job(lua_State *L) {
    lua_job *job = lua_touserdata(L, JOB);
    wbm_lua_push_first_world(L);
    job->work.world = WORLD;
    return job;
}

/* Pushes a method of the value on top, and then that value again. */
static void push_method(lua_State *L, const char *name) {
    lua_getfield(L, -1, name);
    lua_pushvalue(L, -2);
}

static int add_in_lua(lua_State *L) {
    lua_job *job = open_job(L);
    push_method(L, "road");
    push_converted(L, &job->work, job->value);
    lua_call(L, 2, 1);
    job->road = wbm_lua_to_road(L, -1);
    return 0;
}

static int update_in_lua(lua_State *L) {
    lua_job *job = open_job(L);
    push_road_by_id(L, &job->work, job->id);
    push_method(L, "update");
    push_converted(L, &job->work, job->value);
    lua_call(L, 2, 0);
    return 0;
}

static int remove_in_lua(lua_State *L) {
    lua_job *job = open_job(L);
    push_road_by_id(L, &job->work, job->id);
    push_method(L, "remove");
    lua_call(L, 1, 0);
    return 0;
}

static int run_in_lua(lua_State *L) {
    lua_job *job = open_job(L);
    lua_getfield(L, WORLD, "revision");
    lua_pushfstring(L, "local wb = require 'wayberm' local world, argument = ... %s", job->code);
    if (luaL_loadbufferx(L, lua_tostring(L, -1), lua_rawlen(L, -1), "=run_lua", "t") != LUA_OK) return lua_error(L);
    lua_pushvalue(L, WORLD);
    push_converted(L, &job->work, job->value);
    lua_call(L, 2, 1);
    lua_getfield(L, WORLD, "revision");
    job->has_only_read = lua_rawequal(L, -1, WORLD + 1);
    job->result = convert_from_lua(L, &job->work, -2);
    return 0;
}

static bool call_script(world_node *node, wbm_script *script, lua_CFunction function, lua_job *job) {
    wbm_error error;
    job->work = (conversion){node->shared, &node->kept_roads};
    lua_pushcfunction(wbm_script_lua(script), function);
    lua_pushlightuserdata(wbm_script_lua(script), job);
    const bool is_done = wbm_script_call(script, 1, 0, &error) == WBM_OK;
    if (!is_done) world_fail(node, script_failure(script, &error));
    return is_done;
}

static bool edit(world_node *node, const char *call, lua_CFunction function, lua_job *job) {
    if (!world_require(node, call)) return false;
    const bool is_done = call_script(node, streamer_lock(node->stream), function, job);
    streamer_unlock(node->stream);
    node->has_edits |= !job->has_only_read;
    node->wanted.edit_count += !job->has_only_read;
    return is_done;
}

static int compare_ids(const void *a, const void *b) {
    const uint64_t left = ((const table_entry *)a)->key, right = ((const table_entry *)b)->key;
    return (left > right) - (left < right);
}

void world_restore_roads(world_node *node, wbm_script *script) {
    table_free(&node->shared->kept_roads);
    LIST(table_entry) ordered = {0};
    for (size_t i = 0; i < node->kept_roads.entries.count; i++) {
        PUSH(&ordered, node->kept_roads.entries.items[i]);
        ((kept_road *)ordered.items[i].value)->road = (wbm_road){0};
    }
    if (ordered.count) qsort(ordered.items, ordered.count, sizeof *ordered.items, compare_ids);
    for (size_t i = 0; i < ordered.count; i++) {
        kept_road *kept = ordered.items[i].value;
        lua_job job = {.value = &kept->keys};
        if (!call_script(node, script, add_in_lua, &job)) continue;
        kept->road = job.road;
        table_put(&node->shared->kept_roads, job.road.id, kept);
    }
    FREE_LIST(&ordered);
}

static void forget_road(world_node *node, uint64_t id) {
    kept_road *kept = table_remove(&node->kept_roads, id);
    if (!kept) return;
    if (node->shared) table_remove(&node->shared->kept_roads, kept->road.id);
    gd_free(kept->keys);
    free(kept);
}

void world_forget_roads(world_node *node) {
    while (node->kept_roads.entries.count) forget_road(node, node->kept_roads.entries.items[0].key);
    table_free(&node->kept_roads);
}

static gd_value add_road(void *self, const gd_value *arguments) {
    world_node *node = self;
    lua_job job = {.value = arguments};
    if (!edit(node, "add_road", add_in_lua, &job)) return gd_int(0);
    kept_road *kept = NEW(kept_road);
    /* Untyped, so that any key can be merged in. */
    *kept = (kept_road){FIRST_KEPT_ID + node->kept_count++, job.road, gd_empty(GD_TYPE(DICTIONARY))};
    DO(&kept->keys, "merge", CALL(arguments, "duplicate", true));
    table_put(&node->kept_roads, (uint64_t)kept->id, kept);
    table_put(&node->shared->kept_roads, job.road.id, kept);
    return gd_int(kept->id);
}

static gd_value update_road(void *self, const gd_value *arguments) {
    world_node *node = self;
    lua_job job = {.id = gd_to_int(arguments), .value = &arguments[1]};
    if (!edit(node, "update_road", update_in_lua, &job)) return gd_bool(false);
    const kept_road *kept = table_get(&node->kept_roads, (uint64_t)job.id);
    if (kept) DO(&kept->keys, "merge", CALL(&arguments[1], "duplicate", true), true);
    return gd_bool(true);
}

static gd_value remove_road(void *self, const gd_value *arguments) {
    world_node *node = self;
    lua_job job = {.id = gd_to_int(arguments)};
    const kept_road *kept = table_get(&node->kept_roads, (uint64_t)job.id);
    /* One that the present world lacks is only forgotten. */
    const bool is_done = (kept && (!node->world || !kept->road.id)) || edit(node, "remove_road", remove_in_lua, &job);
    forget_road(node, (uint64_t)job.id);
    return gd_bool(is_done);
}

static gd_value run_lua(void *self, const gd_value *arguments) {
    char *code = gd_to_text(arguments);
    lua_job job = {.code = code, .value = &arguments[1]};
    edit(self, "run_lua", run_in_lua, &job);
    free(code);
    return job.result;
}

const gd_method world_edits[] = {
    {"add_road", add_road, GD_TYPE(INT), {{"keys", GD_TYPE(DICTIONARY)}}},
    {"update_road", update_road, GD_TYPE(BOOL), {{"road", GD_TYPE(INT)}, {"keys", GD_TYPE(DICTIONARY)}}},
    {"remove_road", remove_road, GD_TYPE(BOOL), {{"road", GD_TYPE(INT)}}},
    {"run_lua", run_lua, GD_ANY, {{"code", GD_TYPE(STRING)}, {"argument", .is_optional = true}}},
    {0},
};
