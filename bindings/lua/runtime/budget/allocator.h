/* A script's allocator. */
#pragma once

#include <stddef.h>

/* The lua_Alloc of a script, which is its `user`. */
void *wbm_budget_allocate(void *user, void *memory, size_t old_size, size_t size);
