/* world:spawn, and the objects that it gives. */
#include "play/object.h"

#include "api/resources/light.h"
#include "api/resources/model.h"
#include "api/world.h"
#include "play/openers.h"
#include "play/play.h"
#include "runtime/budget/budget.h"
#include "runtime/errors/raise.h"
#include "runtime/reader/reader.h"
#include "runtime/reader/scalars.h"
#include "runtime/reader/tables.h"
#include "runtime/reader/tuples.h"
#include "runtime/results.h"
#include "runtime/values/dependents.h"
#include "runtime/values/ledger.h"
#include "runtime/values/metatable.h"
#include "runtime/values/type.h"
#include "runtime/values/vector.h"

/* Roughly what an object holds outside Lua, in bytes. */
#define OBJECT_BYTES 600

/* User values. MODEL is as the script gave it, so that a name can be followed. */
enum { WORLD = 1, PLAY, MODEL, NAME, DATA };

typedef struct object {
    wbm_lua_world *world;
    wbm_lua_play *play;
    wbm_object core;
} object;

typedef struct object_keys {
    wbm_object_desc desc;
    wbm_position position;
    const object *parent;
    const char *name;
} object_keys;

static const wbm_lua_type type = {"object"};

static const wbm_object_info *info_of(const object *thing) {
    return thing->play->objects && thing->world->core ? wbm_objects_get(thing->play->objects, thing->core) : NULL;
}

/* Of argument 1. */
static const wbm_object_info *self_info(lua_State *L, const object **thing) {
    *thing = wbm_lua_self(L, &type);
    const wbm_object_info *info = info_of(*thing);
    if (!info) wbm_lua_error(L, "this object was removed");
    return info;
}

static void read_object(wbm_lua_reader *reader, void *out) {
    const object *thing = *(const object **)out = wbm_lua_test(reader->L, -1, &type);
    if (!thing) wbm_lua_fail_type(reader, "an object");
}

void wbm_lua_push_object(lua_State *L, int play, wbm_object thing) {
    lua_getiuservalue(L, play, WBM_PLAY_OBJECTS);
    lua_rawgeti(L, -1, (lua_Integer)thing.id);
    lua_replace(L, -2);
}

/* With no height it stands on the ground, or on its parent's origin. */
static wbm_vec3 on_ground(lua_State *L, wbm_lua_world *world, wbm_object parent, wbm_position position) {
    return wbm_lua_on_ground(L, parent.id ? NULL : world, position);
}

static int take_model_again(lua_State *L);

/* Gives the object at 1 the model, or the named one, at `index`. */
static void take_model(lua_State *L, int index, bool was_given_before) {
    const object *thing = lua_touserdata(L, 1);
    wbm_model model = {0};
    wbm_lua_reader reader;
    wbm_error error;
    wbm_lua_reader_open(&reader, L, "object");
    reader.inherited = was_given_before;
    if (lua_toboolean(L, index)) wbm_lua_read_argument(&reader, index, "model", wbm_lua_read_model, &model);
    wbm_lua_try(&reader, wbm_objects_set_model(thing->play->objects, thing->core, model, &error), &error);
    lua_pushvalue(L, index);
    lua_setiuservalue(L, 1, MODEL);
    wbm_lua_depend_on_names(L, &reader, 1, take_model_again);
}

static int take_model_again(lua_State *L) {
    lua_getiuservalue(L, 1, MODEL);
    if (info_of(lua_touserdata(L, 1))) take_model(L, lua_gettop(L), true);
    return 0;
}

static int spawn(lua_State *L) {
    static const wbm_lua_key keys[] = {
        {"name", WBM_LUA_AT(object_keys, name), wbm_lua_read_string},
        {"model", WBM_LUA_AT(object_keys, desc.model), wbm_lua_read_model},
        {"light", WBM_LUA_AT(object_keys, desc.light), wbm_lua_read_light_pointer},
        {"position", WBM_LUA_AT(object_keys, position), wbm_lua_read_position},
        {"rotation", WBM_LUA_AT(object_keys, desc.pose.rotation), wbm_lua_read_rotation},
        {"scale", WBM_LUA_AT(object_keys, desc.pose.scale), wbm_lua_read_scale},
        {"parent", WBM_LUA_AT(object_keys, parent), read_object},
        {"hidden", WBM_LUA_AT(object_keys, desc.hidden), wbm_lua_read_boolean},
        {"tint", WBM_LUA_AT(object_keys, desc.tint), wbm_lua_read_optional_color},
        {"data"},
        {0},
    };
    enum { TABLE = 2, ITS_PLAY, MADE };
    object_keys read = {.position.y = WBM_SOME(0)};
    wbm_lua_reader reader;
    wbm_error error;
    wbm_lua_world *world = wbm_lua_world_at(L, 1);
    wbm_lua_check_one_table(L, TABLE, "object");
    wbm_lua_play *play = wbm_lua_push_play(L, 1);
    object *made = wbm_lua_new(L, &type, sizeof *made, DATA);
    *made = (object){world, play};
    wbm_lua_read_desc(&reader, L, TABLE, "object", keys, &read);
    if (read.parent && read.parent->play != play) wbm_lua_fail(&reader, "parent: is an object of another world");
    if (read.parent) read.desc.parent = read.parent->core;
    read.desc.pose.position = on_ground(L, world, read.desc.parent, read.position);

    lua_pushvalue(L, 1);
    lua_pushvalue(L, ITS_PLAY);
    lua_getfield(L, TABLE, "model");
    lua_pushstring(L, read.name);
    lua_getfield(L, TABLE, "data");
    for (int value = DATA; value >= WORLD; value--) lua_setiuservalue(L, MADE, value);
    wbm_lua_try(&reader, wbm_objects_spawn(play->objects, &read.desc, &made->core, &error), &error);
    lua_getiuservalue(L, ITS_PLAY, WBM_PLAY_OBJECTS);
    lua_pushvalue(L, MADE);
    lua_rawseti(L, -2, (lua_Integer)made->core.id);
    wbm_lua_depend_on_names(L, &reader, MADE, take_model_again);
    wbm_ledger_note_made(L, MADE, WBM_LEDGER_OBJECT);
    wbm_lua_add_pressure(L, OBJECT_BYTES);
    lua_settop(L, MADE);
    return 1;
}

/* Lets go of the values of an object and of all that it carries. The table of them is on top. */
static void forget(lua_State *L, const wbm_objects *objects, wbm_object thing) {
    for (wbm_object child = wbm_objects_get(objects, thing)->first_child; child.id;
         child = wbm_objects_get(objects, child)->next_sibling) {
        forget(L, objects, child);
    }
    if (lua_rawgeti(L, -1, (lua_Integer)thing.id) != LUA_TNIL) {
        wbm_lua_depend_on_names(L, NULL, -1, NULL);
        lua_pushnil(L);
        lua_setiuservalue(L, -2, MODEL);
        lua_pushnil(L);
        lua_rawseti(L, -3, (lua_Integer)thing.id);
    }
    lua_pop(L, 1);
}

static int remove_object(lua_State *L) {
    const object *thing = wbm_lua_self(L, &type);
    if (!info_of(thing)) return 0;
    lua_getiuservalue(L, 1, PLAY);
    lua_getiuservalue(L, -1, WBM_PLAY_OBJECTS);
    forget(L, thing->play->objects, thing->core);
    wbm_objects_remove(thing->play->objects, thing->core);
    return 0;
}

static const char *key_of(lua_State *L) { return lua_tostring(L, 2); }

/* Serves position, rotation and scale, which their first letters tell apart. */
static wbm_vec3 *part_of(wbm_object_pose *pose, const char *key) {
    return key[0] == 'p' ? &pose->position : key[0] == 'r' ? &pose->rotation : &pose->scale;
}

static int get_pose(lua_State *L) {
    const object *thing = NULL;
    wbm_object_pose pose = self_info(L, &thing)->pose;
    wbm_lua_push_vec3(L, *part_of(&pose, key_of(L)));
    return 1;
}

static void read_pose_part(lua_State *L, int index, const char *key, const object *thing, wbm_object_pose *pose) {
    wbm_vec3 *part = part_of(pose, key);
    if (part != &pose->position) {
        wbm_lua_check(L, index, "object", key, part == &pose->scale ? wbm_lua_read_scale : wbm_lua_read_rotation, part);
        return;
    }
    wbm_position position = {0};
    wbm_lua_check(L, index, "object", key, wbm_lua_read_position, &position);
    *part = on_ground(L, thing->world, position.y.set ? (wbm_object){0} : info_of(thing)->parent, position);
}

static int set_pose(lua_State *L) {
    const object *thing = NULL;
    wbm_object_pose pose = self_info(L, &thing)->pose;
    wbm_error error;
    read_pose_part(L, 3, key_of(L), thing, &pose);
    wbm_lua_raise_if(L, "object", wbm_objects_move(thing->play->objects, thing->core, &pose, &error), &error);
    return 0;
}

static int place(lua_State *L) {
    const object *thing = NULL;
    wbm_object_pose pose = self_info(L, &thing)->pose;
    wbm_error error;
    read_pose_part(L, 2, "position", thing, &pose);
    if (!lua_isnoneornil(L, 3)) read_pose_part(L, 3, "rotation", thing, &pose);
    wbm_lua_raise_if(L, "object", wbm_objects_place(thing->play->objects, thing->core, &pose, &error), &error);
    return 0;
}

static int move(lua_State *L) {
    static const char *const names[] = {"x", "y", "z", "roll", "yaw", "pitch"};
    const object *thing = NULL;
    wbm_object_pose pose = self_info(L, &thing)->pose;
    double *const parts[] = {&pose.position.x, &pose.position.y, &pose.position.z,
                             &pose.rotation.x, &pose.rotation.y, &pose.rotation.z};
    for (int i = 0; i < (lua_gettop(L) > 4 ? 6 : 3); i++)
        *parts[i] = wbm_lua_check_number(L, i + 2, "object:move", names[i]);
    wbm_error error;
    wbm_lua_raise_if(L, "object", wbm_objects_move(thing->play->objects, thing->core, &pose, &error), &error);
    return 0;
}

static int get_model(lua_State *L) {
    const object *thing = NULL;
    wbm_lua_push_model(L, self_info(L, &thing)->model);
    return 1;
}

static int set_model(lua_State *L) {
    const object *thing = NULL;
    self_info(L, &thing);
    take_model(L, 3, false);
    return 0;
}

static int get_light(lua_State *L) {
    const object *thing = NULL;
    const wbm_object_info info = *self_info(L, &thing);
    if (info.has_light) wbm_lua_push_light(L, &info.light);
    return info.has_light;
}

static int set_light(lua_State *L) {
    const object *thing = wbm_lua_self(L, &type);
    const wbm_light_desc *light = NULL;
    wbm_lua_reader reader;
    wbm_error error;
    wbm_lua_reader_open(&reader, L, "object");
    if (lua_toboolean(L, 3)) wbm_lua_read_argument(&reader, 3, "light", wbm_lua_read_light_pointer, (void *)&light);
    self_info(L, &thing);
    wbm_lua_try(&reader, wbm_objects_set_light(thing->play->objects, thing->core, light, &error), &error);
    return 0;
}

static int get_hidden(lua_State *L) {
    const object *thing = NULL;
    lua_pushboolean(L, self_info(L, &thing)->hidden);
    return 1;
}

static int set_hidden(lua_State *L) {
    const object *thing = NULL;
    bool hidden = false;
    self_info(L, &thing);
    wbm_lua_check(L, 3, "object", "hidden", wbm_lua_read_boolean, &hidden);
    wbm_objects_set_hidden(thing->play->objects, thing->core, hidden, NULL);
    return 0;
}

static int get_tint(lua_State *L) {
    const object *thing = NULL;
    const wbm_optional_color tint = self_info(L, &thing)->tint;
    if (tint.set) wbm_lua_push_color(L, tint.value);
    return tint.set;
}

static int set_tint(lua_State *L) {
    const object *thing = NULL;
    wbm_optional_color tint = {0};
    wbm_error error;
    self_info(L, &thing);
    if (lua_toboolean(L, 3)) wbm_lua_check(L, 3, "object", "tint", wbm_lua_read_optional_color, &tint);
    wbm_lua_raise_if(L, "object", wbm_objects_set_tint(thing->play->objects, thing->core, tint, &error), &error);
    return 0;
}

static int get_parent(lua_State *L) {
    const object *thing = NULL;
    const wbm_object parent = self_info(L, &thing)->parent;
    lua_getiuservalue(L, 1, PLAY);
    wbm_lua_push_object(L, lua_gettop(L), parent);
    return 1;
}

static int get_name(lua_State *L) { return lua_getiuservalue(L, 1, NAME) != LUA_TNIL; }
static int get_data(lua_State *L) { return lua_getiuservalue(L, 1, DATA) != LUA_TNIL; }

static int set_data(lua_State *L) {
    lua_setiuservalue(L, 1, DATA);
    return 0;
}

static int set_name(lua_State *L) {
    if (!lua_isnil(L, 3) && lua_type(L, 3) != LUA_TSTRING) {
        wbm_lua_error(L, "object: name: must be a string, got a %s", luaL_typename(L, 3));
    }
    lua_setiuservalue(L, 1, NAME);
    return 0;
}

static int get_removed(lua_State *L) {
    lua_pushboolean(L, !info_of(wbm_lua_self(L, &type)));
    return 1;
}

void wbm_lua_open_objects(lua_State *L) {
    static const wbm_lua_property properties[] = {
        {"position", get_pose, set_pose}, {"rotation", get_pose, set_pose}, {"scale", get_pose, set_pose},
        {"model", get_model, set_model},  {"light", get_light, set_light},  {"hidden", get_hidden, set_hidden},
        {"tint", get_tint, set_tint},     {"name", get_name, set_name},     {"data", get_data, set_data},
        {"parent", get_parent},           {"removed", get_removed},         {0},
    };
    wbm_lua_add_properties(L, &type, properties);
    wbm_lua_add_methods(L, &type, (const luaL_Reg[]){{"move", move}, {"place", place}, {"remove", remove_object}, {0}});
    wbm_lua_add_methods(L, &wbm_lua_world_type, (const luaL_Reg[]){{"spawn", spawn}, {0}});
}

wbm_object wbm_lua_check_optional_object(lua_State *L, int index, const char *what, const char *name,
                                         const wbm_objects *objects) {
    const object *thing = NULL;
    if (!lua_isnoneornil(L, index)) wbm_lua_check(L, index, what, name, read_object, (void *)&thing);
    return thing && thing->play->objects == objects ? thing->core : (wbm_object){0};
}
