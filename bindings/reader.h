/* The reader, which turns a script's tables into descriptors and gives every error its path.
 *
 * A fault raises a Lua error, which skips C clean-up, so all that the reader allocates belongs to Lua. It lives until
 * the binding returns. Each read function takes the value on top of the stack, and leaves the stack as it was. */
#pragma once

#include "wayberm/base.h"

#include <lauxlib.h>
#include <lua.h>

#define WBM_LUA_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#define WBM_LUA_MAX_PATH_STEPS 12

typedef struct wbm_lua_reader {
    lua_State *L;
    const char *what; /* "section", "world:probe" */
    const char *name; /* Of the thing being read, or NULL. */
    struct {
        const char *key; /* NULL for an entry of a list. */
        lua_Integer index;
    } path[WBM_LUA_MAX_PATH_STEPS];
    int depth;
    int scratch;      /* The stack slot that keeps its memory alive. */
    int uses;         /* The stack slot of the names that it met, and of the values made from names; nil while none. */
    bool inherited;   /* The key being read came unchanged from a spec. */
    const char *file; /* The path that this key's file name stands for, where that is known. */
} wbm_lua_reader;

typedef void wbm_lua_read_fn(wbm_lua_reader *reader, void *out);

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

/* Pushes the reader's two slots, which must stay on the stack while it, or what it read, is in use. */
void wbm_lua_reader_open(wbm_lua_reader *reader, lua_State *L, const char *what);

/* Opens a reader and reads the table at `index`, whose `name` then appears in errors. Nil counts as empty. `out` must
 * hold the defaults. As in `:with`, `false` stands for nil in a key that has no use for it. */
void wbm_lua_read_desc(wbm_lua_reader *reader, lua_State *L, int index, const char *what, const wbm_lua_key *keys,
                       void *out);

/* Reads the value at `index` under a name of its own: an argument, or what is assigned to a property. */
void wbm_lua_read_argument(wbm_lua_reader *reader, int index, const char *name, wbm_lua_read_fn *read, void *out);
/* The same with a reader of its own, for a value that needs no memory. Fast, and pushes nothing. */
void wbm_lua_check(lua_State *L, int index, const char *what, const char *name, wbm_lua_read_fn *read, void *out);
double wbm_lua_check_number(lua_State *L, int index, const char *what, const char *name);

/* For writing read functions. */
/* These add a step to the path in errors, and take it off again. */
void wbm_lua_enter_key(wbm_lua_reader *reader, const char *key);
void wbm_lua_enter_index(wbm_lua_reader *reader, lua_Integer index);
static inline void wbm_lua_leave(wbm_lua_reader *reader) { reader->depth--; }
void wbm_lua_read_table(wbm_lua_reader *reader, const wbm_lua_key *keys, void *out);
/* The same for a table that also has `listed` entries at 1, 2, ..., which the caller reads. */
void wbm_lua_read_mixed(wbm_lua_reader *reader, const wbm_lua_key *keys, size_t listed, void *out);
/* Gives the zeroed items, each filled by `read`. */
void *wbm_lua_read_list(wbm_lua_reader *reader, wbm_lua_read_fn *read, size_t item_size, size_t limit, size_t *count);
/* A list of `least` to `most` finite numbers; gives how many. `form` shows it in errors: "{x, z}". */
int wbm_lua_read_numbers(wbm_lua_reader *reader, const char *form, int least, int most, double *numbers);
/* The same, in a table that may also have named keys. */
int wbm_lua_read_leading_numbers(wbm_lua_reader *reader, const char *form, int least, int most, double *numbers);
int wbm_lua_read_word(wbm_lua_reader *reader, const char *const *words);
/* Zeroed, and aligned for doubles. */
void *wbm_lua_scratch(wbm_lua_reader *reader, size_t count, size_t size);
/* Pops a value, and keeps it alive as long as the reader's memory. */
void wbm_lua_keep(wbm_lua_reader *reader);

/* Raises `file:line: what "name": path: message`, at the line of the script that called. */
WBM_LUA_PRINTF(2) _Noreturn void wbm_lua_fail(wbm_lua_reader *reader, const char *format, ...);
/* Raises "must be EXPECTED, got ..." for the value on top. */
_Noreturn void wbm_lua_fail_type(wbm_lua_reader *reader, const char *expected);
/* Raises a failure of the core in that form, with the error's path after the reader's. */
void wbm_lua_try(wbm_lua_reader *reader, wbm_status status, const wbm_error *error);

/* The read functions, each with the type that it fills. */
wbm_lua_read_fn wbm_lua_read_number;         /* double, finite */
wbm_lua_read_fn wbm_lua_read_positive;       /* double, above 0: for a field in which 0 would mean the default */
wbm_lua_read_fn wbm_lua_read_optional;       /* wbm_optional */
wbm_lua_read_fn wbm_lua_read_int;            /* int */
wbm_lua_read_fn wbm_lua_read_seed;           /* uint64_t, from any whole number */
wbm_lua_read_fn wbm_lua_read_boolean;        /* bool */
wbm_lua_read_fn wbm_lua_read_negated;        /* bool, true for false */
wbm_lua_read_fn wbm_lua_read_optional_flag;  /* wbm_optional: 1 or 0, from a boolean */
wbm_lua_read_fn wbm_lua_read_limit_or_never; /* wbm_optional: a number, or WBM_NEVER for false */
wbm_lua_read_fn wbm_lua_read_string;         /* const char * */
wbm_lua_read_fn wbm_lua_read_path;           /* const char *: a file name, as wbm_lua_push_path resolves it */
wbm_lua_read_fn wbm_lua_read_vec3;           /* wbm_vec3, from {x, y, z} or a vec3 */
wbm_lua_read_fn wbm_lua_read_xz;             /* wbm_xz, from a position, whose height is dropped */
wbm_lua_read_fn wbm_lua_read_position;       /* wbm_position */
wbm_lua_read_fn wbm_lua_read_rotation;       /* wbm_vec3, also from a yaw */
wbm_lua_read_fn wbm_lua_read_scale;          /* wbm_vec3, also from one number */
wbm_lua_read_fn wbm_lua_read_area;           /* wbm_area */
wbm_lua_read_fn wbm_lua_read_color;          /* wbm_color */
wbm_lua_read_fn wbm_lua_read_optional_color; /* wbm_optional_color */
wbm_lua_read_fn wbm_lua_read_light;          /* wbm_light_desc */
/* These four take a value or its name, and borrow the core's object from it. */
wbm_lua_read_fn wbm_lua_read_material; /* wbm_material */
wbm_lua_read_fn wbm_lua_read_model;    /* wbm_model */
wbm_lua_read_fn wbm_lua_read_section;  /* wbm_section * */
wbm_lua_read_fn wbm_lua_read_profile;  /* wbm_profile * */
