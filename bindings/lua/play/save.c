/* wb.save: the game's one slot. The host says which file that is, and with none it is kept in memory. */
#include "wayberm/save.h"
#include "play/openers.h"
#include "runtime/context.h"
#include "runtime/errors/raise.h"
#include "runtime/module.h"
#include "runtime/reader/reader.h"
#include "runtime/script.h"
#include "runtime/values/plain_data.h"

#include <lauxlib.h>
#include <string.h>

typedef struct packer {
    wbm_lua_packer head;
    char *bytes; /* With room for the largest save. */
    size_t size;
} packer;

static const char *slot_path(lua_State *L) {
    const wbm_script *script = wbm_lua_module_of(L)->script;
    return script ? script->save_path : NULL;
}

static int unpack_file(lua_State *L) {
    const wbm_file *saved = lua_touserdata(L, 1);
    wbm_lua_push_unpacked(L, "save.read", saved->bytes, saved->size);
    return 1;
}

static int read_slot(lua_State *L) {
    wbm_context *context = wbm_lua_context(L);
    wbm_file saved = {0};
    wbm_error error;
    lua_settop(L, 0);
    if (!slot_path(L)) {
        wbm_lua_push_table(L, WBM_LUA_SINGLETONS);
        if (lua_rawgeti(L, 1, WBM_LUA_SAVE_SLOT) != LUA_TNIL)
            wbm_lua_push_unpacked(L, "save.read", lua_touserdata(L, 2), lua_rawlen(L, 2));
        return 1;
    }
    wbm_lua_raise_if(L, "save.read", wbm_save_read(context, slot_path(L), &saved, &error), &error);
    lua_pushnil(L);
    if (!saved.bytes) return 1;
    lua_pushcfunction(L, unpack_file);
    lua_pushlightuserdata(L, &saved);
    const int status = lua_pcall(L, 1, 1, 0);
    wbm_context_free_file(context, &saved);
    return status == LUA_OK ? 1 : lua_error(L);
}

static void put(lua_State *L, wbm_lua_packer *self, const void *bytes, size_t size) {
    packer *to = (packer *)self;
    if (size > WBM_MAX_SAVE_BYTES - to->size)
        wbm_lua_error(L, "save.write: the data is past the limit of %zu bytes", WBM_MAX_SAVE_BYTES);
    memcpy(to->bytes + to->size, bytes, size);
    to->size += size;
}

static void refuse(lua_State *L, wbm_lua_packer *self, const char *complaint) {
    (void)self;
    wbm_lua_error(L, "save.write: data%s", complaint);
}

static int write_slot(lua_State *L) {
    const int count = lua_gettop(L);
    if (count != 1 || !lua_istable(L, 1)) {
        wbm_lua_error(L, "save.write: takes one table, as in wb.save.write { best = 12 }; got %s",
                      count > 1 ? "more" : wbm_lua_push_description(L, 1));
    }
    packer to = {{put, refuse}, lua_newuserdatauv(L, WBM_MAX_SAVE_BYTES, 0)};
    lua_insert(L, 1);
    wbm_lua_pack(L, &to.head);
    if (slot_path(L)) {
        wbm_error error;
        wbm_lua_raise_if(L, "save.write", wbm_save_write(wbm_lua_context(L), slot_path(L), to.bytes, to.size, &error),
                         &error);
        return 0;
    }
    wbm_lua_push_table(L, WBM_LUA_SINGLETONS);
    memcpy(lua_newuserdatauv(L, to.size, 0), to.bytes, to.size);
    lua_rawseti(L, -2, WBM_LUA_SAVE_SLOT);
    return 0;
}

void wbm_lua_open_save(lua_State *L) {
    lua_newtable(L);
    luaL_setfuncs(L, (const luaL_Reg[]){{"read", read_slot}, {"write", write_slot}, {0}}, 0);
    lua_setfield(L, -2, "save");
}
