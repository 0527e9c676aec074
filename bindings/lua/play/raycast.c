/* world:raycast, world:boxcast and world:model_top, which meet both the land and the objects on it. */
#include "api/hit.h"
#include "api/resources/model.h"
#include "api/roads/road.h"
#include "api/world.h"
#include "play/object.h"
#include "play/openers.h"
#include "play/play.h"
#include "runtime/reader/reader.h"
#include "runtime/reader/scalars.h"
#include "runtime/reader/tuples.h"
#include "runtime/results.h"
#include "runtime/values/metatable.h"
#include "wayberm/collision.h"

#define DEFAULT_RAY_RANGE 10000.0 /* Metres. */

enum { WORLD = 1, FROM, DIRECTION, RANGE, IGNORED };

/* Replaces `hit` where the ray meets an object first, and then gives that. */
static wbm_object raycast_objects(lua_State *L, wbm_vec3 from, wbm_vec3 direction, double range, wbm_hit *hit) {
    const wbm_objects *objects = wbm_lua_world_objects(wbm_lua_world_at(L, WORLD));
    const wbm_object ignored = wbm_lua_check_optional_object(L, IGNORED, "world:raycast", "ignored", objects);
    wbm_object struck = {0};
    if (!objects) return struck;
    wbm_hit nearer;
    wbm_error error;
    const wbm_status status = wbm_objects_raycast(objects, from, direction, hit->found ? hit->distance : range, ignored,
                                                  &nearer, &struck, &error);
    wbm_lua_raise_if(L, "world:raycast", status, &error);
    if (struck.id) *hit = nearer;
    return struck;
}

/* Sets `object` in the hit's table on top. */
static void set_object(lua_State *L, wbm_object thing) {
    wbm_lua_push_play(L, WORLD);
    wbm_lua_push_object(L, lua_gettop(L), thing);
    lua_setfield(L, -3, "object");
    lua_pop(L, 1);
}

static int raycast(lua_State *L) {
    const wbm_snapshot *snapshot = wbm_lua_snapshot(L, WORLD);
    wbm_position start = {0};
    wbm_vec3 direction = {0};
    wbm_lua_check(L, FROM, "world:raycast", "from", wbm_lua_read_position, &start);
    wbm_lua_check(L, DIRECTION, "world:raycast", "direction", wbm_lua_read_offset, &direction);
    const double range =
        lua_isnoneornil(L, RANGE) ? DEFAULT_RAY_RANGE : wbm_lua_check_number(L, RANGE, "world:raycast", "range");
    const wbm_vec3 from = wbm_lua_on_ground(L, wbm_lua_world_at(L, WORLD), start);
    wbm_hit hit;
    wbm_error error;
    wbm_lua_raise_if(L, "world:raycast", wbm_snapshot_raycast(snapshot, from, direction, range, &hit, &error), &error);
    const wbm_object object = raycast_objects(L, from, direction, range, &hit);
    if (!hit.found) {
        lua_pushnil(L);
        return 1;
    }
    wbm_lua_push_hit(L, WORLD, &hit, 2);
    wbm_lua_set_vec3(L, "position", hit.position);
    wbm_lua_set_number(L, "distance", hit.distance);
    if (object.id) set_object(L, object);
    return 1;
}

static void push_contact(lua_State *L, const wbm_box_contact *contact) {
    lua_createtable(L, 0, 8);
    wbm_lua_set_number(L, "share", contact->share);
    wbm_lua_set_number(L, "depth", contact->depth);
    wbm_lua_set_vec3(L, "position", contact->position);
    wbm_lua_set_vec3(L, "normal", contact->normal);
    wbm_lua_set_vec3(L, "velocity", contact->velocity);
    if (contact->model.id) {
        wbm_lua_push_model(L, contact->model);
        lua_setfield(L, -2, "model");
    }
    if (contact->road.id) {
        wbm_lua_push_road(L, WORLD, contact->road);
        lua_setfield(L, -2, "road");
    }
    if (contact->object.id) set_object(L, contact->object);
}

static int boxcast(lua_State *L) {
    enum { POSITION = 2, ROTATION, SIZE, MOTION, PASSED, MIN_SLOPE };
    static const char what[] = "world:boxcast";
    const wbm_snapshot *snapshot = wbm_lua_snapshot(L, WORLD);
    wbm_lua_world *world = wbm_lua_world_at(L, WORLD);
    const wbm_objects *objects = wbm_lua_world_objects(world);
    wbm_boxcast_desc cast = {0};
    wbm_position start = {0};
    wbm_lua_check(L, POSITION, what, "position", wbm_lua_read_position, &start);
    wbm_lua_check(L, ROTATION, what, "rotation", wbm_lua_read_rotation, &cast.rotation);
    wbm_lua_check(L, SIZE, what, "size", wbm_lua_read_vec3, &cast.size);
    wbm_lua_check(L, MOTION, what, "motion", wbm_lua_read_offset, &cast.motion);
    const wbm_object ignored = wbm_lua_check_optional_object(L, PASSED, what, "ignored", objects);
    if (!lua_isnoneornil(L, MIN_SLOPE)) cast.min_slope = wbm_lua_check_number(L, MIN_SLOPE, what, "min_slope");
    cast.position = wbm_lua_on_ground(L, world, start);
    wbm_box_contact contact;
    wbm_error error;
    wbm_lua_raise_if(L, what, wbm_snapshot_boxcast(snapshot, &cast, &contact, &error), &error);
    if (objects) wbm_lua_raise_if(L, what, wbm_objects_boxcast(objects, &cast, ignored, &contact, &error), &error);
    if (contact.found) {
        push_contact(L, &contact);
    } else {
        lua_pushnil(L);
    }
    return 1;
}

static int model_top(lua_State *L) {
    enum { X = 2, Z, Y, PASSED };
    static const char what[] = "world:model_top";
    const wbm_snapshot *snapshot = wbm_lua_snapshot(L, WORLD);
    const wbm_objects *objects = wbm_lua_world_objects(wbm_lua_world_at(L, WORLD));
    wbm_vec3 position = {wbm_lua_check_number(L, X, what, "x"), WBM_MAX_COORDINATE};
    position.z = wbm_lua_check_number(L, Z, what, "z");
    if (!lua_isnoneornil(L, Y)) position.y = wbm_lua_check_number(L, Y, what, "y");
    const wbm_object ignored = wbm_lua_check_optional_object(L, PASSED, what, "ignored", objects);
    wbm_hit hit;
    wbm_error error;
    wbm_lua_raise_if(L, what, wbm_snapshot_model_top(snapshot, position, &hit, &error), &error);
    if (objects) wbm_lua_raise_if(L, what, wbm_objects_model_top(objects, position, ignored, &hit, &error), &error);
    return wbm_lua_push_ground(L, &hit);
}

void wbm_lua_open_raycast(lua_State *L) {
    static const luaL_Reg methods[] = {{"raycast", raycast}, {"boxcast", boxcast}, {"model_top", model_top}, {0}};
    wbm_lua_add_methods(L, &wbm_lua_world_type, methods);
}
