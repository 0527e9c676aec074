/* Which file a script means, and whether it may read it. */
#pragma once

#include "wayberm/lua.h"

#include <lua.h>

bool wbm_lua_is_sandboxed(lua_State *L);
/* Pushes and gives the folder of a path, with a final slash, or "". */
const char *wbm_lua_push_folder(lua_State *L, const char *path);
/* Pushes and gives the path of a file that the calling script names, to read or to write. It checks nothing. */
const char *wbm_lua_push_path(lua_State *L, const char *name);
/* Lets the sandbox read below a folder. */
wbm_status wbm_script_open_folder(wbm_script *script, const char *folder, wbm_error *error);
/* Refuses a path that the sandbox does not allow, and has the others watched. wbm_lua_read_path does both. */
wbm_status wbm_lua_check_access(lua_State *L, const char *path, wbm_error *error);
/* The context's reader behind wbm_lua_check_access, for a file that names others. */
wbm_file_reader wbm_lua_file_reader(lua_State *L);
/* Whether a file can be opened. It is watched either way. The sandbox is the caller's to ask. */
bool wbm_lua_file_exists(lua_State *L, const char *path);
