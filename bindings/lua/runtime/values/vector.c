#include "runtime/values/vector.h"

#include "runtime/values/metatable.h"
#include "runtime/values/type.h"

const wbm_lua_type wbm_lua_vec3_type = {"vec3"};

void wbm_lua_push_vec3(lua_State *L, wbm_vec3 value) {
    *(wbm_vec3 *)wbm_lua_new(L, &wbm_lua_vec3_type, sizeof value, 0) = value;
}

const wbm_vec3 *wbm_lua_to_vec3(lua_State *L, int index) { return wbm_lua_test(L, index, &wbm_lua_vec3_type); }
