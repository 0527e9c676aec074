/* Which of Lua's libraries a script has. */
#include "script.h"

#include <lualib.h>

void wbm_lua_open_libraries(lua_State *L, wbm_script *script) {
    (void)script;
    luaL_openlibs(L);
    lua_getglobal(L, "require");
    lua_pushcclosure(L, wbm_lua_require, 1);
    lua_setglobal(L, "require");
}
