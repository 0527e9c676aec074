/* Forms of arguments that several subjects take. */
#include "binding.h"

void wbm_lua_check_one_table(lua_State *L, int index, const char *what) {
    if (lua_gettop(L) > index) {
        wbm_lua_error(L, "%s: takes one table of keys, got %d arguments", what, lua_gettop(L) - index + 1);
    }
    lua_settop(L, index);
    if (lua_istable(L, index)) return;
    if (!lua_isnil(L, index)) wbm_lua_error(L, "%s: takes one table of keys, got a %s", what, luaL_typename(L, index));
    lua_newtable(L);
    lua_replace(L, index);
}

void wbm_lua_read_offset(wbm_lua_reader *reader, void *out) {
    wbm_position position = {0};
    wbm_lua_read_position(reader, &position);
    *(wbm_vec3 *)out = (wbm_vec3){position.x, position.y.set ? position.y.value : 0, position.z};
}
