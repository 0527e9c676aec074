/* Members: what a world keeps until it is removed, such as its roads, terrain, rivers and paint. */
#pragma once

#include "api/world.h"
#include "runtime/reader/reader.h"
#include "runtime/values/type.h"
#include "wayberm/lua.h"

typedef struct wbm_lua_member wbm_lua_member;

typedef struct wbm_lua_member_kind {
    wbm_lua_type type;
    size_t desc_size; /* Of what the type's keys fill. */
    /* Updates the member in the core, or if it has no id yet, adds it and gives it one. */
    wbm_status (*put)(wbm_lua_member *member, void *desc, wbm_error *error);
    wbm_status (*remove)(wbm_world *world, uint64_t id, wbm_error *error);
    /* Before `put`: checks the keys against each other, and fills in what they leave open. It gets the places of the
     * member and of its table on the stack. May be NULL. */
    void (*complete)(wbm_lua_reader *reader, int member, int table, void *desc);
    /* The kind under which wbm_lua_push_member finds it, where several share their ids. Default: its own. */
    const struct wbm_lua_member_kind *family;
} wbm_lua_member_kind;

struct wbm_lua_member {
    const wbm_lua_member_kind *kind;
    wbm_lua_world *world; /* Kept alive by a user value. */
    uint64_t id;
    uint64_t after;    /* Of a road: the id of the one that it continues, */
    uint64_t meets[2]; /* and of those that a ramp leaves and joins. */
    wbm_script_line line;
    bool removed;
};

/* Pushes the member that the table at `table` describes. */
void wbm_lua_add_member(lua_State *L, const wbm_lua_member_kind *kind, int world, int table);
/* Pushes the member with that id, or nil. It never raises or allocates. */
void wbm_lua_push_member(lua_State *L, const wbm_lua_member_kind *kind, int world, uint64_t id);
/* Pushes the world of the member at `index`, and gives its place on the stack. */
int wbm_lua_push_owner(lua_State *L, int index);
/* Argument 1, which must be part of a world that still stands. */
wbm_lua_member *wbm_lua_self_member(lua_State *L, const wbm_lua_member_kind *kind);
/* For wbm_lua_type.check. */
void wbm_lua_check_member(lua_State *L);
/* Marks the member at `index` as gone from the core. */
void wbm_lua_mark_removed(lua_State *L, int index);

/* While a world has a transaction, this list gets each member that is about to change, and then its spec, or false. */
void wbm_lua_push_undo_log(lua_State *L, int world);
/* Undoes such an entry for the script, once the core has undone it. */
void wbm_lua_restore_member(lua_State *L, int index, int spec);
/* Once all are undone: lists the member again unless it is removed, and has it follow the names in its spec. If that
 * can no longer be read, the core's member stays as it is. */
void wbm_lua_refresh_member(lua_State *L, int index);

/* The bodies of the world's method that adds one, of `:update` and of `:remove`. */
int wbm_lua_construct_member(lua_State *L, const wbm_lua_member_kind *kind);
int wbm_lua_update_member(lua_State *L, const wbm_lua_member_kind *kind);
int wbm_lua_remove_member(lua_State *L, const wbm_lua_member_kind *kind);
/* Gives the type its `removed` and its text. */
void wbm_lua_open_member(lua_State *L, const wbm_lua_member_kind *kind);
/* The same, with those three bodies as they are. `adder` names the world's method. */
void wbm_lua_open_plain_member(lua_State *L, const wbm_lua_member_kind *kind, const char *adder);
