/* world:trigger. */
#include "play/trigger.h"

#include "api/world.h"
#include "play/events.h"
#include "play/object.h"
#include "play/openers.h"
#include "play/play.h"
#include "runtime/reader/reader.h"
#include "runtime/reader/scalars.h"
#include "runtime/reader/tables.h"
#include "runtime/reader/tuples.h"
#include "runtime/values/metatable.h"
#include "runtime/values/spec.h"
#include "runtime/values/type.h"

/* User values. ENTER and LEAVE are boxes. */
enum { SPEC = 1, PLAY, ENTER, LEAVE };

typedef struct trigger {
    wbm_lua_play *play;
    wbm_trigger core; /* Null once it is removed. */
} trigger;

typedef struct trigger_keys {
    wbm_trigger_desc desc;
    wbm_position at;
    const char *name;
} trigger_keys;

static const wbm_lua_key keys[] = {
    {"name", WBM_LUA_AT(trigger_keys, name), wbm_lua_read_string},
    {"at", WBM_LUA_AT(trigger_keys, at), wbm_lua_read_position, .required = true},
    {"radius", WBM_LUA_AT(trigger_keys, desc.radius), wbm_lua_read_positive},
    {"box", WBM_LUA_AT(trigger_keys, desc.box), wbm_lua_read_vec3},
    {"rotation", WBM_LUA_AT(trigger_keys, desc.rotation), wbm_lua_read_rotation},
    {"enter", .read = wbm_lua_read_function},
    {"leave", .read = wbm_lua_read_function},
    {0},
};

static const wbm_lua_type type = {"trigger", keys};

static int construct(lua_State *L) {
    enum { WORLD = 1, TABLE, ITS_PLAY, MADE };
    trigger_keys read = {0};
    wbm_lua_reader reader;
    wbm_error error;
    wbm_lua_world *world = wbm_lua_world_at(L, WORLD);
    wbm_lua_check_one_table(L, TABLE, "trigger");
    wbm_lua_play *play = wbm_lua_push_play(L, WORLD);
    trigger *made = wbm_lua_new(L, &type, sizeof *made, LEAVE);
    made->play = play;
    wbm_lua_read_desc(&reader, L, TABLE, "trigger", keys, &read);
    read.desc.at = wbm_lua_on_ground(L, world, read.at);

    wbm_lua_push_spec(L, TABLE);
    lua_setiuservalue(L, MADE, SPEC);
    lua_pushvalue(L, ITS_PLAY);
    lua_setiuservalue(L, MADE, PLAY);
    for (int box = ENTER; box <= LEAVE; box++) {
        if (lua_getfield(L, TABLE, box == ENTER ? "enter" : "leave") != LUA_TFUNCTION) lua_pushnil(L);
        wbm_lua_push_box(L, -1);
        lua_setiuservalue(L, MADE, box);
    }
    wbm_lua_try(&reader, wbm_objects_add_trigger(play->objects, &read.desc, &made->core, &error), &error);
    lua_getiuservalue(L, ITS_PLAY, WBM_PLAY_TRIGGERS);
    lua_pushvalue(L, MADE);
    lua_rawseti(L, -2, (lua_Integer)made->core.id);
    lua_settop(L, MADE);
    return 1;
}

static int remove_trigger(lua_State *L) {
    trigger *self = wbm_lua_self(L, &type);
    if (self->play->objects) wbm_objects_remove_trigger(self->play->objects, self->core);
    lua_getiuservalue(L, 1, PLAY);
    lua_getiuservalue(L, -1, WBM_PLAY_TRIGGERS);
    lua_pushnil(L);
    lua_rawseti(L, -2, (lua_Integer)self->core.id);
    self->core = (wbm_trigger){0};
    return 0;
}

static int get_removed(lua_State *L) {
    lua_pushboolean(L, !((const trigger *)wbm_lua_self(L, &type))->core.id);
    return 1;
}

void wbm_lua_emit_crossings(lua_State *L, int play) {
    wbm_objects *objects = ((wbm_lua_play *)lua_touserdata(L, play))->objects;
    const int top = lua_gettop(L);
    for (wbm_trigger_event event; wbm_objects_next_trigger_event(objects, &event); lua_settop(L, top)) {
        lua_getiuservalue(L, play, WBM_PLAY_TRIGGERS);
        if (lua_rawgeti(L, -1, (lua_Integer)event.trigger.id) == LUA_TNIL) continue;
        wbm_lua_push_object(L, play, event.object);
        lua_getiuservalue(L, -2, event.enters ? ENTER : LEAVE);
        wbm_lua_call_box(L, play, 1);
    }
}

void wbm_lua_open_triggers(lua_State *L) {
    wbm_lua_add_methods(L, &type, (const luaL_Reg[]){{"remove", remove_trigger}, {0}});
    wbm_lua_add_properties(L, &type, (const wbm_lua_property[]){{"removed", get_removed}, {0}});
    wbm_lua_add_methods(L, &wbm_lua_world_type, (const luaL_Reg[]){{"trigger", construct}, {0}});
}
