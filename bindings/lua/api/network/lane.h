/* Lanes as Lua values. */
#pragma once

#include "runtime/values/type.h"
#include "wayberm/route.h"

extern const wbm_lua_type wbm_lua_lane_type;

typedef struct wbm_lua_lane {
    wbm_snapshot *snapshot; /* The newest in which it was met. NULL once it is collected. */
    const wbm_lane *lane;
} wbm_lua_lane;

/* Argument 1. Its first user value is its world. */
const wbm_lua_lane *wbm_lua_self_lane(lua_State *L);

/* Pushes the value for a lane of a snapshot that the caller holds, or nil. */
void wbm_lua_push_lane(lua_State *L, int world, wbm_snapshot *snapshot, const wbm_lane *lane);
