/* Adding, updating and removing what is part of a world. */
#include "api/member.h"

#include "api/world.h"
#include "assertions.h"
#include "runtime/errors/caller.h"
#include "runtime/errors/raise.h"
#include "runtime/reader/reader.h"
#include "runtime/reader/tables.h"
#include "runtime/results.h"
#include "runtime/values/dependents.h"
#include "runtime/values/ledger.h"
#include "runtime/values/metatable.h"
#include "runtime/values/spec.h"

#include <string.h>

enum { SPEC = 1, OWNER };

int wbm_lua_push_owner(lua_State *L, int index) {
    lua_getiuservalue(L, index, OWNER);
    return lua_gettop(L);
}

void wbm_lua_push_member(lua_State *L, const wbm_lua_member_kind *kind, int world, uint64_t id) {
    if (!id || !wbm_lua_find_world_table(L, world, kind)) {
        lua_pushnil(L);
        return;
    }
    lua_rawgeti(L, -1, (lua_Integer)id);
    lua_replace(L, -2);
}

void wbm_lua_check_member(lua_State *L) {
    const wbm_lua_member *member = lua_touserdata(L, 1);
    if (member->removed) wbm_lua_error(L, "this %s was removed", member->kind->type.name);
    if (!member->world->core) wbm_lua_error(L, "this %s's world was destroyed", member->kind->type.name);
}

wbm_lua_member *wbm_lua_self_member(lua_State *L, const wbm_lua_member_kind *kind) {
    wbm_lua_member *member = wbm_lua_self(L, &kind->type);
    wbm_lua_check_member(L);
    return member;
}

static const wbm_lua_member_kind *family_of(const wbm_lua_member_kind *kind) {
    return kind->family ? kind->family : kind;
}

static const char undo_log_key;

void wbm_lua_push_undo_log(lua_State *L, int world) { wbm_lua_ensure_world_table(L, world, &undo_log_key); }

static void log_change(lua_State *L, int index) {
    const wbm_lua_member *member = lua_touserdata(L, index);
    if (!member->world->transactions) return;
    wbm_lua_push_undo_log(L, wbm_lua_push_owner(L, index));
    const lua_Integer end = (lua_Integer)lua_rawlen(L, -1) & ~(lua_Integer)1;
    lua_pushvalue(L, index);
    lua_rawseti(L, -2, end + 1);
    if (lua_getiuservalue(L, index, SPEC) == LUA_TNIL) {
        lua_pop(L, 1);
        lua_pushboolean(L, false);
    }
    lua_rawseti(L, -2, end + 2);
    lua_pop(L, 2);
}

/* Lists the member at `index` with its world, or strikes it off. */
static void set_listed(lua_State *L, int index, bool is_listed) {
    const wbm_lua_member *member = lua_touserdata(L, index);
    wbm_lua_ensure_world_table(L, wbm_lua_push_owner(L, index), family_of(member->kind));
    if (is_listed)
        lua_pushvalue(L, index);
    else
        lua_pushnil(L);
    lua_rawseti(L, -2, (lua_Integer)member->id);
    lua_pop(L, 2);
}

static int rebuild(lua_State *L);

/* Has the core's member be what the table at `table` describes. */
static void build(lua_State *L, int index, int table) {
    wbm_lua_member *member = lua_touserdata(L, index);
    const wbm_lua_member_kind *kind = member->kind;
    void *desc = memset(lua_newuserdatauv(L, kind->desc_size, 0), 0, kind->desc_size);
    wbm_lua_reader reader;
    wbm_error error;
    wbm_lua_read_desc(&reader, L, table, kind->type.name, kind->type.keys, desc);
    if (kind->complete) kind->complete(&reader, index, table, desc);
    log_change(L, index);
    wbm_lua_try(&reader, kind->put(member, desc, &error), &error);
    WBM_ASSERT(member->id != 0);
    member->world->edited = true;
    wbm_lua_push_spec(L, table);
    lua_setiuservalue(L, index, SPEC);
    wbm_lua_depend_on_names(L, &reader, index, rebuild);
}

static void change(lua_State *L, int changes) {
    lua_getiuservalue(L, 1, SPEC);
    wbm_lua_push_changed_spec(L, lua_gettop(L), changes);
    build(L, 1, lua_gettop(L));
}

static int rebuild(lua_State *L) {
    const wbm_lua_member *member = lua_touserdata(L, 1);
    if (member->world->core) change(L, 0);
    return 0;
}

void wbm_lua_add_member(lua_State *L, const wbm_lua_member_kind *kind, int world, int table) {
    world = lua_absindex(L, world);
    table = lua_absindex(L, table);
    wbm_lua_world *owner = wbm_lua_world_at(L, world);
    wbm_lua_member *member = wbm_lua_new(L, &kind->type, sizeof *member, OWNER);
    const int made = lua_gettop(L);
    *member = (wbm_lua_member){kind, owner, .line = wbm_lua_caller(L)};
    lua_pushvalue(L, world);
    lua_setiuservalue(L, made, OWNER);
    build(L, made, table);
    set_listed(L, made, true);
    wbm_ledger_note_made(L, made, WBM_LEDGER_MEMBER);
    lua_settop(L, made);
}

int wbm_lua_construct_member(lua_State *L, const wbm_lua_member_kind *kind) {
    wbm_lua_world_at(L, 1);
    wbm_lua_check_one_table(L, 2, kind->type.name);
    wbm_lua_add_member(L, kind, 1, 2);
    return 1;
}

int wbm_lua_update_member(lua_State *L, const wbm_lua_member_kind *kind) {
    wbm_lua_self_member(L, kind);
    wbm_lua_check_one_table(L, 2, kind->type.name);
    change(L, 2);
    wbm_ledger_note_update(L, 1, 2);
    lua_settop(L, 1);
    return 1;
}

void wbm_lua_mark_removed(lua_State *L, int index) {
    index = lua_absindex(L, index);
    wbm_lua_member *member = lua_touserdata(L, index);
    if (!member->removed) log_change(L, index);
    member->removed = true;
    /* A script may keep the value for ever, but what it was made of must be free to go. */
    lua_pushnil(L);
    lua_setiuservalue(L, index, SPEC);
    wbm_lua_depend_on_names(L, NULL, index, NULL);
}

int wbm_lua_remove_member(lua_State *L, const wbm_lua_member_kind *kind) {
    wbm_lua_member *member = wbm_lua_self(L, &kind->type);
    if (member->removed || !member->world->core) return 0;
    wbm_error error;
    wbm_lua_raise_if(L, kind->type.name, kind->remove(member->world->core, member->id, &error), &error);
    member->world->edited = true;
    wbm_lua_mark_removed(L, 1);
    set_listed(L, 1, false);
    return 0;
}

void wbm_lua_restore_member(lua_State *L, int index, int spec) {
    wbm_lua_member *member = lua_touserdata(L, index);
    const bool was_there = lua_istable(L, spec);
    member->removed = !was_there;
    if (was_there) {
        lua_pushvalue(L, spec);
        lua_setiuservalue(L, index, SPEC);
    } else {
        if (member->id) set_listed(L, index, false);
        member->id = 0;
        wbm_lua_mark_removed(L, index);
    }
}

void wbm_lua_refresh_member(lua_State *L, int index) {
    if (((const wbm_lua_member *)lua_touserdata(L, index))->removed) return;
    set_listed(L, index, true);
    lua_pushcfunction(L, rebuild);
    lua_pushvalue(L, index);
    if (lua_pcall(L, 1, 0, 0) != LUA_OK) lua_pop(L, 1);
}

static int removed(lua_State *L) {
    lua_pushboolean(L, ((const wbm_lua_member *)lua_touserdata(L, 1))->removed);
    return 1;
}

void wbm_lua_open_member(lua_State *L, const wbm_lua_member_kind *kind) {
    wbm_lua_add_methods(L, &kind->type, (const luaL_Reg[]){{"__tostring", wbm_lua_to_string}, {0}});
    wbm_lua_add_properties(L, &kind->type, (const wbm_lua_property[]){{"removed", removed}, {0}});
}

static int construct(lua_State *L) { return wbm_lua_construct_member(L, wbm_lua_bound_value(L)); }
static int update(lua_State *L) { return wbm_lua_update_member(L, wbm_lua_bound_value(L)); }
static int remove_member(lua_State *L) { return wbm_lua_remove_member(L, wbm_lua_bound_value(L)); }

void wbm_lua_open_plain_member(lua_State *L, const wbm_lua_member_kind *kind, const char *adder) {
    wbm_lua_open_member(L, kind);
    wbm_lua_add_bound_method(L, &kind->type, "update", update, kind);
    wbm_lua_add_bound_method(L, &kind->type, "remove", remove_member, kind);
    wbm_lua_add_bound_method(L, &wbm_lua_world_type, adder, construct, kind);
}
