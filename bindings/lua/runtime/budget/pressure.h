/* Memory that a script holds outside Lua, where the collector cannot see it. */
#pragma once

#include "runtime/module.h"

/* Of all that is held in a registry but the terrain, which has a budget of its own. */
size_t wbm_budget_resource_bytes(wbm_registry *registry);
bool wbm_lua_is_collection_due(const wbm_lua_module *module);
/* Collects in full if that is due and allowed, and then `live_bytes` is up to date. Says whether it did. */
bool wbm_lua_collect_if_due(lua_State *L, wbm_lua_module *module);
