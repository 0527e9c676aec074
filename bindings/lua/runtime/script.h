/* A scene in a Lua state of its own: what it holds, and the lookups in that. Nothing here raises. */
#pragma once

#include "wayberm/lua.h"
#include "wayberm/system.h"

#include <lua.h>
#include <pthread.h>
#include <stdatomic.h>

#define WBM_REPORT_BYTES 16384

typedef enum wbm_stop_reason { WBM_STOP_NONE, WBM_STOP_TIME, WBM_STOP_WAITS, WBM_STOP_MEMORY } wbm_stop_reason;

/* The thread that times a script, and arms Lua's hook once it has to stop. */
typedef struct wbm_watchdog {
    pthread_t thread;
    wbm_event *wake;
    pthread_mutex_t lock; /* Guards the five fields below. */
    lua_State *running;   /* The coroutine that has control. */
    int calls;            /* From the host, within each other. */
    uint64_t serial;      /* Of the outermost. */
    bool asleep, leaving;
    _Atomic double spent; /* The script's own seconds, in this call of the host. */
    _Atomic double extra; /* How many limits more this call has been allowed. */
    atomic_bool arming;
    bool started;
} wbm_watchdog;

#define WBM_MAX_FREE_WAITS 32

/* One kind of wait for the engine on one line of a script, and the longest that it has taken. */
typedef struct wbm_wait_site {
    const void *kind; /* Only ever compared, as is `file`. */
    const char *file;
    int line;
    double seconds;
    int repeats;   /* Counted up to two. */
    double latest; /* The seconds charged for the last repeat, from the second on. */
} wbm_wait_site;

/* The waits of one call of the host. */
typedef struct wbm_waits {
    atomic_int depth;
    wbm_wait_site current;
    double began;
    wbm_wait_site longest[WBM_MAX_FREE_WAITS];
    int site_count;
    double charged;          /* Seconds. */
    _Atomic double forecast; /* Those, and what a loop will have taken besides by the end of its next round. */
} wbm_waits;

typedef struct wbm_budget {
    double seconds;
    size_t memory, held;
    size_t resource_bytes; /* What the registry had when the script began. */
    atomic_int stop;       /* A wbm_stop_reason, which lasts until the host's call returns. */
    atomic_bool interrupted;
    wbm_waits waits;
    bool stop_reported;
    bool out_of_memory; /* The context's allocator has refused, in this call. */
    bool refused;       /* An allocation was past the limit, at `refused_at` if that is known. */
    wbm_script_line refused_at;
    wbm_watchdog watchdog;
} wbm_budget;

#define WBM_LARGEST_LISTED_BLOCK 512 /* Bytes: room for the keys of a table that has sixteen. */

/* Small blocks that Lua has freed and will soon want again: a list for each size, linked through their first word. */
typedef struct wbm_free_lists {
    void *heads[WBM_LARGEST_LISTED_BLOCK / sizeof(void *) + 1];
    size_t bytes;
} wbm_free_lists;

typedef struct wbm_script_file_entry {
    char *path;
    wbm_file source; /* Of a Lua file, as it was compiled. */
} wbm_script_file_entry;

typedef struct wbm_mod {
    const char *name, *version;
    const char *folder; /* With a final slash. */
    const char *place;  /* "base/mod.lua:3" */
    const char *const *depends;
    size_t depend_count;
    bool begun;
} wbm_mod;

typedef struct wbm_texts {
    char **items;
    size_t count;
} wbm_texts;

#define WBM_MAX_SHOWN_CALLS 12

typedef struct wbm_call {
    wbm_script_line place;
    char function[48];
} wbm_call;

/* The calls that led to an error, innermost first. */
typedef struct wbm_calls {
    wbm_call items[WBM_MAX_SHOWN_CALLS];
    int count;
    bool has_more;
    char cause[256];          /* The start of its message. */
    const lua_State *resumer; /* Where it went next. Only ever compared. */
} wbm_calls;

/* What Lua's `warn` has said so far of one message. */
typedef struct wbm_warning {
    char text[1024];
    bool is_on, is_begun;
} wbm_warning;

struct wbm_script {
    wbm_context *context;
    lua_State *L;
    char *path;      /* Of the scene's file. */
    char *save_path; /* May be NULL. */
    bool trusted, has_no_scene, begun, scene_begun, closing;
    int nested_closes;
    bool is_map;
    wbm_map_scene_desc map; /* But for its heights. */
    wbm_texts heights;
    wbm_script_progress progress;
    wbm_log print;
    wbm_warning warning;
    wbm_texts mod_folders;
    wbm_texts listing; /* What lies in them. */
    wbm_texts roots;   /* The folders that the sandbox opens, resolved. */
    wbm_script_file_entry *files;
    size_t file_count;
    wbm_mod *mods; /* By name. Lua owns their memory. */
    size_t mod_count;
    wbm_budget budget;
    wbm_free_lists free_lists;
    wbm_calls
        coroutine_calls; /* Of the last coroutine that failed, whose frames are gone when its error is reported. */
    char report[WBM_REPORT_BYTES];
};

/* Memory, from the context's allocator. */

void *wbm_script_reallocate(const wbm_script *script, void *memory, size_t size);
/* NULL when out of memory. */
char *wbm_script_copy_text(const wbm_script *script, const char *text);
bool wbm_script_add_text(const wbm_script *script, wbm_texts *texts, const char *text);

/* Whether the running call of the host is past a budget or interrupted. False for NULL. */
bool wbm_script_is_stopping(const wbm_script *script);

/* Files. */

/* Adds a path to those that are watched. NULL when out of memory. */
wbm_script_file_entry *wbm_script_watch(wbm_script *script, const char *path);
const wbm_script_file_entry *wbm_script_find_file(const wbm_script *script, const char *path);
/* Lines end as they do for Lua: with CR or LF, or one of each. NULL after the last. */
const char *wbm_lua_next_line(const char *line);

/* Mods. `script` may be NULL. */

const wbm_mod *wbm_mod_named(const wbm_script *script, const char *name);
const wbm_mod *wbm_mod_of_file(const wbm_script *script, const char *file);
