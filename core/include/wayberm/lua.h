/* wayberm::lua: scenes and mods, run in a Lua state of their own, and the `wayberm` module for a host's state.
 *
 * One thread at a time owns a script, and with it the script's worlds, and makes every call here but
 * wbm_script_interrupt. It may hand the script to another thread between calls. */
#ifndef WAYBERM_LUA_H
#define WAYBERM_LUA_H

#include "wayberm/road.h"
#include "wayberm/scene.h"

WBM_BEGIN_DECLS

struct lua_State;

#define WBM_DEFAULT_SCRIPT_SECONDS 10.0
#define WBM_DEFAULT_SCRIPT_MEMORY ((size_t)1 << 30)
#define WBM_MAX_SCRIPT_BYTES ((size_t)256 << 20) /**< Of one file that a script loads or reads. */
#define WBM_MAX_MODS 1024

typedef struct wbm_script wbm_script;

typedef enum wbm_map_side { WBM_MAP_GUESSES_SIDE, WBM_MAP_KEEPS_LEFT, WBM_MAP_KEEPS_RIGHT } wbm_map_side;

/** For a scene that is a map. The sandbox opens its files, and none beside them. */
typedef struct wbm_map_scene_desc {
    const char *const *heights; /**< Georeferenced heightmaps, of which the later wins. Default: level ground. */
    size_t height_count;
    wbm_map_side drive_on;
    bool has_car; /**< It offers one to drive, with a line of help on the HUD. */
} wbm_map_scene_desc;

/** Told what a script is busy with, on the script's thread. `total` is 0 where it is not known, and `task` is NULL once
 * the work is done. A script that fails may never say so. */
typedef struct wbm_script_progress {
    void (*report)(void *user, const char *task, size_t done, size_t total);
    void *user;
} wbm_script_progress;

typedef struct wbm_script_desc {
    const char *path;               /**< A .lua file, a folder with main.lua, or a map. */
    const char *const *mod_folders; /**< Each holds mods, or is one. */
    size_t mod_folder_count;
    bool trusted; /**< No sandbox: all of Lua's libraries, any file, and no budget but those set below. */
    /** How long it may run without returning, not counting waits for the engine; negative for ever. Default:
     * WBM_DEFAULT_SCRIPT_SECONDS in the sandbox. */
    double seconds;
    /** How many bytes it may hold; SIZE_MAX for any. Default: WBM_DEFAULT_SCRIPT_MEMORY in the sandbox. */
    size_t memory;
    wbm_file state; /**< From wbm_script_save_state: what the first world's `state` starts as. */
    wbm_log print;  /**< Gets each line that the script prints. Default: standard output. */
    /** The file behind `wb.save`, as in wayberm/save.h. Default: a slot in memory, which starts empty. */
    const char *save_path;
    wbm_map_scene_desc map;
    wbm_script_progress progress;
    bool has_no_scene; /**< It needs no `path`, and runs only the mods: for a host that wants their parts by name. */
} wbm_script_desc;

/** Whether a path ends as that of a map or an OpenDRIVE file does. The library wayberm.map_scene makes a scene of it.
 */
WBM_API bool wbm_script_is_map(const char *path);

/** Makes a fresh Lua state, and runs nothing yet. The context must outlive the script. */
WBM_API wbm_status wbm_script_create(wbm_context *context, const wbm_script_desc *desc, wbm_script **script,
                                     wbm_error *error);

/** Destroys the state and its worlds. Snapshots that others have acquired stay valid. NULL is fine. */
WBM_API void wbm_script_destroy(wbm_script *script);

/** Runs the mods and then the scene, once. A fault in them gives WBM_ERROR_SCRIPT and the first line of the report,
 * and an interruption gives WBM_ERROR_CANCELLED. */
WBM_API wbm_status wbm_script_run(wbm_script *script, wbm_error *error);

/** Stops what the script is running, and all that it is asked to run later. Any thread, or a signal handler. */
WBM_API void wbm_script_interrupt(wbm_script *script);

/** The last failure in full, for a person: lines of UTF-8 with no final line break, or "". Valid until the next. */
WBM_API const char *wbm_script_report(const wbm_script *script);

/** Each file that the script read or looked for, and each folder of mods, also after a failure: what a watcher
 * watches. The list only grows, and its paths live as long as the script. */
WBM_API size_t wbm_script_file_count(const wbm_script *script);
WBM_API const char *wbm_script_file(const wbm_script *script, size_t index);

/** The first world that the script made, borrowed from it, or NULL. It may have edits that wait for a commit. */
WBM_API wbm_world *wbm_script_world(const wbm_script *script);

/** Writes what the script has set of the first world's camera over `camera`, and says whether that placed it. */
WBM_API bool wbm_script_camera(const wbm_script *script, wbm_camera *camera);
WBM_API wbm_sky wbm_script_sky(const wbm_script *script);

/** A line of a script. `file` is "" where there is none. */
typedef struct wbm_script_line {
    const char *file;
    int line;
} wbm_script_line;

/** The line that made a road of the first world. Valid until the script next runs. */
WBM_API wbm_script_line wbm_script_road_line(const wbm_script *script, wbm_road road);
/** Likewise the line that made the paint, placed model or road that is at fault. */
WBM_API wbm_script_line wbm_script_problem_line(const wbm_script *script, const wbm_problem *problem);

/** Calls `visit` for each warning that is the scripts' own, such as two overrides of one name. Its message says
 * where; it has no position and no road. */
WBM_API void wbm_script_visit_warnings(const wbm_script *script, void (*visit)(void *user, const wbm_problem *problem),
                                       void *user);

/** Calls `visit` for each profile that the scene's file returned, alone or in tables, and then for each that it, or the
 * mod that it lies in, named with wb.define or wb.override; each once, in an order that never varies. A section counts
 * as a profile with it on the right; named ones only if there is nothing else. `name` is never empty. Both are borrowed
 * for the call. */
WBM_API wbm_status wbm_script_visit_profiles(wbm_script *script,
                                             void (*visit)(void *user, const char *name, wbm_profile *profile),
                                             void *user, wbm_error *error);

/** These give the part that has a name such as "stock:street", as any override has left it. The caller owes a release,
 * and the part outlives the script. Those of mods and of the scene are there once it has run. An unknown name, or a
 * part of another kind, gives WBM_ERROR_SCRIPT. */
WBM_API wbm_status wbm_script_find_material(wbm_script *script, const char *name, wbm_material *material,
                                            wbm_error *error);
WBM_API wbm_status wbm_script_find_model(wbm_script *script, const char *name, wbm_model *model, wbm_error *error);
WBM_API wbm_status wbm_script_find_section(wbm_script *script, const char *name, wbm_section **section,
                                           wbm_error *error);
WBM_API wbm_status wbm_script_find_profile(wbm_script *script, const char *name, wbm_profile **profile,
                                           wbm_error *error);
WBM_API wbm_status wbm_script_find_junction_style(wbm_script *script, const char *name, wbm_junction_style **style,
                                                  wbm_error *error);

/** Calls `visit` for each such name, in the order of their bytes. It makes none of the parts. */
WBM_API wbm_status wbm_script_visit_names(wbm_script *script, void (*visit)(void *user, const char *name), void *user,
                                          wbm_error *error);

/** Packs the first world's `state` for the next script. The caller gives it to wbm_context_free_file. What is not
 * plain data is left out, with a warning to the context's log. */
WBM_API wbm_status wbm_script_save_state(wbm_script *script, wbm_file *state, wbm_error *error);

/** The script's Lua state, borrowed, for a host to add its own functions to. */
WBM_API struct lua_State *wbm_script_lua(const wbm_script *script);

/** As lua_pcall on that state, but within the budgets and with a report. A failure leaves nothing on the stack. */
WBM_API wbm_status wbm_script_call(wbm_script *script, int arguments, int results, wbm_error *error);

/** Makes `require "wayberm"` and its libraries work in a host's own state, with no sandbox. The context must outlive
 * the state, or a call of wbm_lua_close. This and the calls below belong to the thread that is using the state. */
WBM_API wbm_status wbm_lua_open(struct lua_State *L, wbm_context *context, wbm_error *error);

/** Destroys the state's worlds and lets go of the context. Calls that need either are Lua errors from then on. */
WBM_API void wbm_lua_close(struct lua_State *L);

/** The world at an index of the stack, borrowed from that Lua value, or NULL if it is no world. */
WBM_API wbm_world *wbm_lua_to_world(struct lua_State *L, int index);

/** Pushes the first world that the state made, or gives false and pushes nothing. It and the next never raise. */
WBM_API bool wbm_lua_push_first_world(struct lua_State *L);

/** Pushes a road of the world at an index of the stack, or nil if it has no such road. */
WBM_API void wbm_lua_push_road(struct lua_State *L, int world, wbm_road road);
/** The road at an index of the stack, or null if it is no road. */
WBM_API wbm_road wbm_lua_to_road(struct lua_State *L, int index);
/** Likewise a `wb.vec3`, borrowed from that Lua value, or NULL. */
WBM_API const wbm_vec3 *wbm_lua_to_vec3(struct lua_State *L, int index);

/** The entry that `require` looks for in wayberm.so. The module makes a context of its own. */
WBM_API int luaopen_wayberm(struct lua_State *L);

WBM_END_DECLS
#endif
