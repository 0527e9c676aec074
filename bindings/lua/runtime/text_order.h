/* Puts names in an order that no locale or hash table decides. */
#pragma once

#include <stdlib.h>
#include <string.h>

static inline int wbm_lua_compare_texts(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* `texts` is an array of pointers to strings. */
static inline void wbm_lua_sort_texts(void *texts, size_t count) {
    qsort(texts, count, sizeof(const char *), wbm_lua_compare_texts);
}
