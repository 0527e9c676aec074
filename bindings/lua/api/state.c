/* world.state, and packing it for the script that comes next. */
#include "api/openers.h"
#include "api/world.h"
#include "runtime/errors/raise.h"
#include "runtime/errors/status.h"
#include "runtime/module.h"
#include "runtime/reader/reader.h"
#include "runtime/script.h"
#include "runtime/values/metatable.h"
#include "runtime/values/plain_data.h"

#include <string.h>

#define MAX_WARNINGS 8

/* Pushes what the last script left: "" in a host's own state. */
static const char *push_saved(lua_State *L, size_t *size) {
    wbm_lua_push_table(L, WBM_LUA_SINGLETONS);
    lua_rawgeti(L, -1, WBM_LUA_SAVED_STATE);
    return lua_tolstring(L, -1, size);
}

static void push_first_state(lua_State *L) {
    size_t size = 0;
    const char *bytes = push_saved(L, &size);
    wbm_lua_push_unpacked(L, "world.state", bytes, size);
}

static int get_state(lua_State *L) {
    if (wbm_lua_look_up(L, WBM_LUA_WORLDS, 1) == LUA_TTABLE) return 1;
    if (wbm_lua_push_first_world(L) && lua_rawequal(L, 1, -1)) {
        push_first_state(L);
    } else {
        lua_newtable(L);
    }
    lua_pushvalue(L, -1);
    wbm_lua_store(L, WBM_LUA_WORLDS, 1);
    return 1;
}

static int set_state(lua_State *L) {
    if (!lua_istable(L, 3)) wbm_lua_error(L, "world: state: must be a table, got %s", wbm_lua_push_description(L, 3));
    lua_pushvalue(L, 3);
    wbm_lua_store(L, WBM_LUA_WORLDS, 1);
    return 0;
}

void wbm_lua_open_state(lua_State *L) {
    wbm_lua_add_properties(L, &wbm_lua_world_type, (const wbm_lua_property[]){{"state", get_state, set_state}, {0}});
}

typedef struct packer {
    wbm_lua_packer head;
    wbm_script *script;
    wbm_file packed;
    size_t capacity;
    int warnings;
} packer;

static void put(lua_State *L, wbm_lua_packer *self, const void *bytes, size_t size) {
    packer *to = (packer *)self;
    if (to->packed.size + size >= to->capacity) {
        const size_t capacity = 2 * (to->packed.size + size) + 64;
        char *grown = wbm_script_reallocate(to->script, to->packed.bytes, capacity);
        if (!grown) {
            lua_pushnil(L);
            lua_error(L);
            return;
        }
        to->packed.bytes = grown;
        to->capacity = capacity;
    }
    memcpy(to->packed.bytes + to->packed.size, bytes, size);
    to->packed.size += size;
    to->packed.bytes[to->packed.size] = '\0';
}

static void warn(lua_State *L, wbm_lua_packer *self, const char *complaint) {
    packer *to = (packer *)self;
    if (to->warnings++ >= MAX_WARNINGS) return;
    wbm_context_log(to->script->context, WBM_LOG_WARNING,
                    lua_pushfstring(L, "world.state%s, and does not outlive a reload", complaint));
}

static int pack_state(lua_State *L) {
    wbm_lua_packer *to = lua_touserdata(L, 1);
    if (!wbm_lua_push_first_world(L) || wbm_lua_look_up(L, WBM_LUA_WORLDS, -1) != LUA_TTABLE) {
        /* A script that never looked at it hands it on. */
        size_t size = 0;
        const char *bytes = push_saved(L, &size);
        if (size) put(L, to, bytes, size);
        return 0;
    }
    lua_replace(L, 2);
    wbm_lua_pack(L, to);
    return 0;
}

wbm_status wbm_script_save_state(wbm_script *script, wbm_file *state, wbm_error *error) {
    lua_State *L = script->L;
    packer to = {{put, warn}, script};
    /* No code of the script's runs here, so this works for one that was interrupted too. */
    lua_sethook(L, NULL, 0, 0);
    lua_pushcfunction(L, pack_state);
    lua_pushlightuserdata(L, &to);
    const bool packed = lua_pcall(L, 1, 0, 0) == LUA_OK;
    if (!packed) {
        lua_pop(L, 1);
        wbm_context_free_file(script->context, &to.packed);
    }
    *state = to.packed;
    return packed ? WBM_OK : wbm_lua_fail_memory(error);
}
