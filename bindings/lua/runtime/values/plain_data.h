/* Packing tables of booleans, numbers, strings, vec3s and other such tables. */
#pragma once

#include <lua.h>

/* Where the bytes go. A user puts it at the head of a struct of its own. Both functions may raise. */
typedef struct wbm_lua_packer {
    void (*put)(lua_State *L, struct wbm_lua_packer *self, const void *bytes, size_t size);
    /* Hears of an entry that is left out, as in ".cars[1]: a function is no plain data". */
    void (*refuse)(lua_State *L, struct wbm_lua_packer *self, const char *complaint);
} wbm_lua_packer;

/* Packs the table at index 2, which becomes the top of the stack. No code of the script's runs. */
void wbm_lua_pack(lua_State *L, wbm_lua_packer *to);

/* Pushes the table, over one value of scratch. No bytes make an empty one. `what` starts its errors. */
void wbm_lua_push_unpacked(lua_State *L, const char *what, const char *bytes, size_t size);
