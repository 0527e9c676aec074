/* What the files that add to the world's type share. */
#pragma once

#include "binding.h"

/* What a script has set of its camera. A place with no height lies on the ground, as that is when somebody looks. */
typedef struct wbm_lua_view {
    wbm_position position, target;
    bool has_position, has_target;
    double fov;
    wbm_vec3 up;
} wbm_lua_view;

typedef struct wbm_lua_world {
    wbm_world *core; /* NULL once it is destroyed. */
    bool edited;     /* Since the last commit that a script asked for. */
    wbm_lua_view view;
    wbm_sky sky;
} wbm_lua_world;

/* The world at `index`, which must still stand. */
wbm_lua_world *wbm_lua_world_at(lua_State *L, int index);
/* Pushes the world's table under a key, which is an address, or nothing if it has none yet. It never raises or
 * allocates. */
bool wbm_lua_find_world_table(lua_State *L, int world, const void *key);
/* Pushes it, and makes it first if need be. */
void wbm_lua_ensure_world_table(lua_State *L, int world, const void *key);

/* Members: the roads, pads, waters and terrain of a world, which keeps them until they are removed. */

typedef struct wbm_lua_member wbm_lua_member;

typedef struct wbm_lua_member_kind {
    wbm_lua_type type;
    size_t desc_size; /* Of what the type's keys fill. */
    /* Updates the member in the core, or if it has no id yet, adds it and gives it one. */
    wbm_status (*put)(wbm_lua_member *member, void *desc, wbm_error *error);
    wbm_status (*remove)(wbm_world *world, uint64_t id, wbm_error *error);
} wbm_lua_member_kind;

struct wbm_lua_member {
    const wbm_lua_member_kind *kind;
    wbm_lua_world *world; /* Kept alive by a user value. */
    uint64_t id;
    uint64_t after; /* Of a road: the id of the one that it continues. */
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

/* The bodies of the world's method that adds one, of `:update` and of `:remove`. */
int wbm_lua_construct_member(lua_State *L, const wbm_lua_member_kind *kind);
int wbm_lua_update_member(lua_State *L, const wbm_lua_member_kind *kind);
int wbm_lua_remove_member(lua_State *L, const wbm_lua_member_kind *kind);
/* Gives the type its `removed` and its text. */
void wbm_lua_open_member(lua_State *L, const wbm_lua_member_kind *kind);

extern const wbm_lua_member_kind wbm_lua_road_kind;

/* The body of world:nearest and of road:nearest, whose argument 2 is the position. */
int wbm_lua_push_nearest(lua_State *L, int world, wbm_road road, const char *what);
/* Pushes what world:probe gives for a hit, with room for more keys. Opening the queries prepares for it. */
void wbm_lua_push_hit(lua_State *L, int world, const wbm_hit *hit, int more_keys);
void wbm_lua_prepare_hits(lua_State *L);
/* Pushes a junction's table, or nil. */
void wbm_lua_push_junction(lua_State *L, int world, wbm_junction junction);
/* Gives a position that has no height that of the ground there. It never raises. */
wbm_vec3 wbm_lua_on_ground(wbm_world *world, wbm_position position);
