/* Reading tables of keys, and lists. */
#pragma once

#include "runtime/reader/reader.h"

/* One key of a table. A list of them ends with {0}. It has one of `read`, `keys` and `words`, or none, and then the key
 * is allowed but left to the binding. With no offset, `read` gets the whole descriptor.
 *
 *     {"smooth", WBM_LUA_AT(wbm_surface_desc, smooth), wbm_lua_read_boolean},
 *     {"points", WBM_LUA_LIST(wbm_surface_desc, points, point_count, 4096), .read = read_uh, .required = true},
 *     {"jitter", WBM_LUA_AT(wbm_repeat_desc, jitter), .keys = jitter_keys}, */
typedef struct wbm_lua_key {
    const char *name;
    size_t offset;
    wbm_lua_read_fn *read;
    const struct wbm_lua_key *keys; /* A table within the table. */
    const char *const *words;       /* An enum: the word for each value from 0, "" for one with none, then NULL. */
    bool required;
    bool takes_false;                      /* For a `read` of the binding's own, to which false means something. */
    size_t item_size, count_offset, limit; /* A list: the field is a pointer to its items. */
} wbm_lua_key;

#define WBM_LUA_AT(type, field) offsetof(type, field)
#define WBM_LUA_LIST(type, items, count, most)                                                                         \
    offsetof(type, items), .item_size = sizeof *((type *)0)->items, .count_offset = offsetof(type, count),             \
                           .limit = (most)

/* Refuses all but one table, or nothing, as the last argument, and leaves exactly `index` arguments. */
void wbm_lua_check_one_table(lua_State *L, int index, const char *what);

/* Opens a reader and reads the table at `index`, whose `name` then appears in errors. Nil counts as empty. `out` must
 * hold the defaults. As in `:with`, `false` stands for nil in a key that has no use for it. */
void wbm_lua_read_desc(wbm_lua_reader *reader, lua_State *L, int index, const char *what, const wbm_lua_key *keys,
                       void *out);

void wbm_lua_read_table(wbm_lua_reader *reader, const wbm_lua_key *keys, void *out);
/* The same for a table that also has `listed` entries at 1, 2, ..., which the caller reads. */
void wbm_lua_read_mixed(wbm_lua_reader *reader, const wbm_lua_key *keys, size_t listed, void *out);
/* Gives the zeroed items, each filled by `read`. */
void *wbm_lua_read_list(wbm_lua_reader *reader, wbm_lua_read_fn *read, size_t item_size, size_t limit, size_t *count);

const wbm_lua_key *wbm_lua_find_key(const wbm_lua_key *keys, const char *name);
/* Whether the value on top leaves that key unset. */
bool wbm_lua_is_unset(lua_State *L, const wbm_lua_key *key);
