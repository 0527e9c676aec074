#include "runtime/context.h"

#include "runtime/errors/raise.h"
#include "runtime/module.h"

wbm_context *wbm_lua_context(lua_State *L) {
    wbm_context *context = wbm_lua_module_of(L)->context;
    if (!context) wbm_lua_error(L, "wayberm has been closed");
    return context;
}

wbm_registry *wbm_lua_registry(lua_State *L) {
    wbm_registry *registry = wbm_lua_module_of(L)->registry;
    if (!registry) wbm_lua_error(L, "wayberm has been closed");
    return registry;
}
