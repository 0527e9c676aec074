/* Searching text as Lua's patterns do, step for step, but with an eye on the budgets. */
#pragma once

#include <lua.h>
#include <stdbool.h>

typedef struct wbm_search {
    const char *text, *pattern; /* A zero follows each. */
    size_t size, pattern_size;
    size_t from;      /* Counting from 0, and at most `size`. */
    lua_Integer most; /* How many matches are wanted. */
    bool may_anchor;  /* A "^" at the start is no letter. */
    bool is_plain;
} wbm_search;

/* Gives how many matches there are, or -1 on meeting a fault in the pattern. Raises once the script has to stop. */
lua_Integer wbm_search_count(lua_State *L, const wbm_search *search);
