/* What materials, models, sections and profiles share: each is a spec and the core's object that was made of it. */
#pragma once

#include "runtime/reader/reader.h"
#include "runtime/values/type.h"
#include "wayberm/profile.h"

typedef union wbm_lua_object {
    uint64_t id;
    wbm_section *section;
    wbm_profile *profile;
    struct wbm_junction_style *junction_style;
} wbm_lua_object;

typedef struct wbm_lua_value_kind {
    wbm_lua_type type;
    /* Opens the reader on the table at `table`, and makes the object as its last step. */
    wbm_lua_object (*make)(wbm_lua_reader *reader, lua_State *L, int table);
    void (*release)(wbm_registry *registry, wbm_lua_object object);
    /* For resources: fills the table on top with the keys of one that no script made. */
    void (*describe)(lua_State *L, uint64_t id);
} wbm_lua_value_kind;

typedef struct wbm_lua_value {
    const wbm_lua_value_kind *kind;
    wbm_lua_object object; /* Stays after a release, for comparing. */
    bool counted;
    bool was_closed; /* Saves asking whether the others are released. */
    bool mirrored;   /* A section that is the mirror image of its spec. */
} wbm_lua_value;

/* User values. A section and its mirror are each other's partner; the partner of a name's mirror is that name. A
 * section's lanes are those that probes have met. */
enum { WBM_LUA_SPEC = 1, WBM_LUA_PARTNER, WBM_LUA_LANES };

/* Gives the type its finalizer, equality and text, and puts `constructor` in the table on top under the type's name. */
void wbm_lua_open_value(lua_State *L, const wbm_lua_value_kind *kind, lua_CFunction constructor);

/* Pushes a value with no object yet. */
wbm_lua_value *wbm_lua_new_value(lua_State *L, const wbm_lua_value_kind *kind);
/* Hands the value at `index` a count on `object`, in place of what it held. */
void wbm_lua_set_object(lua_State *L, int index, wbm_lua_object object);
/* Pushes the value that was made with that object, or nothing. */
bool wbm_lua_find_value(lua_State *L, const wbm_lua_value_kind *kind, wbm_lua_object object);

/* The bodies of a constructor and of `:with`. */
int wbm_lua_construct(lua_State *L, const wbm_lua_value_kind *kind);
int wbm_lua_make_variant(lua_State *L, const wbm_lua_value_kind *kind);

/* The object of argument 1. */
wbm_lua_object wbm_lua_self_object(lua_State *L, const wbm_lua_value_kind *kind);
/* The object of the value, or of the name, on top. */
wbm_lua_object wbm_lua_read_object(wbm_lua_reader *reader, const wbm_lua_value_kind *kind);

/* Resources, which are the values that the registry counts. */

void wbm_lua_release_resource(wbm_registry *registry, wbm_lua_object object);
/* The body of `:release` and of `__close`. */
int wbm_lua_close_resource(lua_State *L, const wbm_lua_value_kind *kind);
/* Pushes the script's handle, or an equal one if that was released or there never was one; nil for null. */
void wbm_lua_push_resource(lua_State *L, const wbm_lua_value_kind *kind, uint64_t id);
