/* A Lua error must never unwind through the other state's frames. So all copying, both ways, happens within one
 * protected call of the scene's state, and what it does to the editor's state cannot raise. */
#include "editor/bridge.h"

#include <lauxlib.h>
#include <string.h>

#define PROXY "editor.proxy"
/* Entries of the editor's registry. */
#define BRIDGE_KEY "editor.bridge"
#define PROXIES_KEY "editor.proxies" /* By the address of their value. It keeps none alive. */
#define VEC3_KEY "editor.vec3"

enum { MAX_DEPTH = 32, COPY_SLOTS = 8 };

typedef struct proxy {
    uint64_t serial;
    int reference;
} proxy;

static bridge *bridge_of(lua_State *L) {
    lua_getfield(L, LUA_REGISTRYINDEX, BRIDGE_KEY);
    bridge *self = lua_touserdata(L, -1);
    lua_pop(L, 1);
    return self;
}

static bool is_vec3(lua_State *L, int index) {
    if (lua_type(L, index) != LUA_TUSERDATA || luaL_getmetafield(L, index, "__name") == LUA_TNIL) return false;
    const bool is = lua_type(L, -1) == LUA_TSTRING && strcmp(lua_tostring(L, -1), "vec3") == 0;
    lua_pop(L, 1);
    return is;
}

/* A copy from one state to the other, of which one is the scene's. */
typedef struct crossing {
    const bridge *bridge;
    lua_State *from, *to, *scene;
} crossing;

static void copy_value(const crossing *way, int index, int depth);

static void copy_table(const crossing *way, int index, int depth) {
    lua_newtable(way->to);
    for (lua_pushnil(way->from); lua_next(way->from, index); lua_pop(way->from, 1)) {
        copy_value(way, -2, depth + 1);
        copy_value(way, -1, depth + 1);
        lua_rawset(way->to, -3);
    }
}

/* The scene takes a list of three numbers wherever it takes a vector. */
static void copy_vec3(const crossing *way, int index) {
    double parts[3];
    for (int i = 0; i < 3; i++, lua_pop(way->from, 1)) {
        lua_geti(way->from, index, i + 1);
        parts[i] = lua_tonumber(way->from, -1);
    }
    if (way->to == way->scene) {
        lua_createtable(way->to, 3, 0);
    } else {
        lua_getfield(way->to, LUA_REGISTRYINDEX, VEC3_KEY);
    }
    for (int i = 0; i < 3; i++) {
        lua_pushnumber(way->to, parts[i]);
        if (way->to == way->scene) lua_rawseti(way->to, -2, i + 1);
    }
    if (way->to != way->scene && lua_pcall(way->to, 3, 1, 0) != LUA_OK)
        luaL_error(way->scene, "a vector is not finite");
}

static void make_proxy(const crossing *way, int index) {
    const void *address = lua_topointer(way->from, index);
    lua_getfield(way->to, LUA_REGISTRYINDEX, PROXIES_KEY);
    if (lua_rawgetp(way->to, -1, address) == LUA_TNIL) {
        lua_pop(way->to, 1);
        lua_pushvalue(way->from, index);
        const proxy made = {way->bridge->serial, luaL_ref(way->from, LUA_REGISTRYINDEX)};
        *(proxy *)lua_newuserdatauv(way->to, sizeof made, 0) = made;
        luaL_setmetatable(way->to, PROXY);
        lua_pushvalue(way->to, -1);
        lua_rawsetp(way->to, -3, address);
    }
    lua_remove(way->to, -2);
}

static void resolve_proxy(const crossing *way, int index) {
    const proxy *known = luaL_testudata(way->from, index, PROXY);
    if (known && known->serial == way->bridge->serial) {
        lua_rawgeti(way->to, LUA_REGISTRYINDEX, known->reference);
    } else {
        luaL_error(way->scene, "this %s is no part of the scene as it is now", luaL_typename(way->from, index));
    }
}

static bool is_plain_table(lua_State *L, int index) {
    if (!lua_istable(L, index)) return false;
    if (!lua_getmetatable(L, index)) return true;
    lua_pop(L, 1);
    return false;
}

static void copy_value(const crossing *way, int index, int depth) {
    lua_State *from = way->from, *to = way->to;
    if (depth > MAX_DEPTH || !lua_checkstack(from, COPY_SLOTS) || !lua_checkstack(to, COPY_SLOTS)) {
        luaL_error(way->scene, "tables lie within each other past the limit of %d", MAX_DEPTH);
    }
    index = lua_absindex(from, index);
    if (lua_isnil(from, index)) {
        lua_pushnil(to);
    } else if (lua_isboolean(from, index)) {
        lua_pushboolean(to, lua_toboolean(from, index));
    } else if (lua_isinteger(from, index)) {
        lua_pushinteger(to, lua_tointeger(from, index));
    } else if (lua_type(from, index) == LUA_TNUMBER) {
        lua_pushnumber(to, lua_tonumber(from, index));
    } else if (lua_type(from, index) == LUA_TSTRING) {
        lua_pushlstring(to, lua_tostring(from, index), lua_rawlen(from, index));
    } else if (is_plain_table(from, index)) {
        copy_table(way, index, depth);
    } else if (is_vec3(from, index)) {
        copy_vec3(way, index);
    } else if (from == way->scene) {
        make_proxy(way, index);
    } else {
        resolve_proxy(way, index);
    }
}

typedef struct request {
    bridge *bridge;
    lua_State *editor;
    lua_CFunction function;
    int arguments; /* On top of the editor's stack. */
} request;

/* Its last argument is the request, and those before go to the function first. */
static int serve(lua_State *scene) {
    const request *asked = lua_touserdata(scene, -1);
    bridge *self = asked->bridge;
    while (self->unused.count) luaL_unref(scene, LUA_REGISTRYINDEX, self->unused.items[--self->unused.count]);
    lua_pop(scene, 1);
    lua_pushcfunction(scene, asked->function);
    lua_insert(scene, 1);
    for (int i = -asked->arguments; i < 0; i++) copy_value(&(crossing){self, asked->editor, scene, scene}, i, 0);
    lua_call(scene, lua_gettop(scene) - 1, LUA_MULTRET);
    for (int i = 1; i <= lua_gettop(scene); i++) copy_value(&(crossing){self, scene, asked->editor, scene}, i, 0);
    return 0;
}

/* `own` values on top of the scene's stack are arguments too. Gives how many results it has pushed. */
static int cross(request asked, int own) {
    lua_State *L = asked.editor, *scene = wbm_script_lua(asked.bridge->scene);
    const int top = lua_gettop(L);
    wbm_error error;
    lua_pushcfunction(scene, serve);
    lua_insert(scene, -1 - own);
    lua_pushlightuserdata(scene, &asked);
    if (wbm_script_call(asked.bridge->scene, own + 1, 0, &error) == WBM_OK) return lua_gettop(L) - top;
    lua_settop(L, top);
    lua_pushstring(L, error.message);
    return lua_error(L);
}

int bridge_call(lua_State *L, lua_CFunction function) {
    bridge *self = bridge_of(L);
    return self->scene ? cross((request){self, L, function, lua_gettop(L)}, 0) : luaL_error(L, "there is no scene");
}

static int give_back(lua_State *scene) { return lua_gettop(scene); }

void bridge_take(lua_State *L) { cross((request){bridge_of(L), L, give_back, 0}, 1); }

wbm_world *bridge_to_world(lua_State *L, int index) {
    const bridge *self = bridge_of(L);
    const proxy *known = luaL_testudata(L, index, PROXY);
    if (!known || known->serial != self->serial) return NULL;
    lua_State *scene = wbm_script_lua(self->scene);
    lua_rawgeti(scene, LUA_REGISTRYINDEX, known->reference);
    wbm_world *world = wbm_lua_to_world(scene, -1);
    lua_pop(scene, 1);
    return world;
}

static int index_value(lua_State *scene) {
    lua_gettable(scene, 1);
    return 1;
}

static int call_value(lua_State *scene) {
    lua_call(scene, lua_gettop(scene) - 1, LUA_MULTRET);
    return lua_gettop(scene);
}

static int index_proxy(lua_State *L) { return bridge_call(L, index_value); }
static int call_proxy(lua_State *L) { return bridge_call(L, call_value); }

static int collect_proxy(lua_State *L) {
    bridge *self = bridge_of(L);
    const proxy *dead = lua_touserdata(L, 1);
    if (dead->serial == self->serial) APPEND(&self->unused, dead->reference);
    return 0;
}

void bridge_switch(bridge *self, wbm_script *scene) {
    lua_State *L = self->editor;
    self->scene = scene;
    self->serial++;
    self->unused.count = 0;
    lua_newtable(L);
    lua_newtable(L);
    lua_pushliteral(L, "v");
    lua_setfield(L, -2, "__mode");
    lua_setmetatable(L, -2);
    lua_setfield(L, LUA_REGISTRYINDEX, PROXIES_KEY);
}

void bridge_open(bridge *self, lua_State *editor) {
    static const luaL_Reg methods[] = {{"__index", index_proxy}, {"__call", call_proxy}, {"__gc", collect_proxy}, {0}};
    *self = (bridge){.editor = editor};
    lua_pushlightuserdata(editor, self);
    lua_setfield(editor, LUA_REGISTRYINDEX, BRIDGE_KEY);
    luaL_requiref(editor, "wayberm", luaopen_wayberm, false);
    lua_getfield(editor, -1, "vec3");
    lua_setfield(editor, LUA_REGISTRYINDEX, VEC3_KEY);
    luaL_newmetatable(editor, PROXY);
    luaL_setfuncs(editor, methods, 0);
    lua_pop(editor, 2);
}

void bridge_close(bridge *self) { free(self->unused.items); }
