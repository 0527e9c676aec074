/* The paint and the placed models that go when their road does. */
#pragma once

#include "api/member.h"

/* Lists the members of both kinds. */
extern const wbm_lua_member_kind wbm_lua_decor_family;

/* Removes all that follows the road at argument 1, so that their values know of it. */
void wbm_lua_remove_road_decor(lua_State *L, const wbm_lua_member *road);
