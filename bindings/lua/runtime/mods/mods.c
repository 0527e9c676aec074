/* Each folder with a mod.lua is a mod. They run in topological order of their dependencies: at each turn, the first by
 * name of those that wait for no other (Kahn's algorithm). So the order depends on neither the file system nor the
 * order of the folders. If none is left to take, the rest hold a cycle, which the error spells out. */
#include "runtime/mods/mods.h"

#include "assertions.h"
#include "runtime/access.h"
#include "runtime/errors/raise.h"
#include "runtime/errors/status.h"
#include "runtime/mods/require.h"
#include "runtime/mods/source.h"
#include "runtime/module.h"
#include "runtime/reader/reader.h"
#include "runtime/reader/scalars.h"
#include "runtime/reader/tables.h"
#include "runtime/script.h"
#include "runtime/text_order.h"

#include <stdlib.h>
#include <string.h>

static void read_mod_name(wbm_lua_reader *reader, void *out) {
    wbm_lua_read_string(reader, out);
    const char *name = *(const char **)out;
    if (!name[0] || strpbrk(name, ":/")) wbm_lua_fail_type(reader, "a name with no colon or slash in it");
}

static void read_version(wbm_lua_reader *reader, void *out) {
    lua_pushvalue(reader->L, -1);
    lua_tostring(reader->L, -1);
    wbm_lua_read_string(reader, out);
    lua_pop(reader->L, 1);
}

/* The table has been returned by the time that it is read, so its line has to be found in the text. */
static int line_of_return(const wbm_script *script, const char *path) {
    const char *text = wbm_script_find_file(script, path)->source.bytes;
    for (int number = 1; text; number++, text = wbm_lua_next_line(text)) {
        if (strncmp(text, "return", strlen("return")) == 0) return number;
    }
    return 1;
}

/* Runs a folder's mod.lua. What the mod points to is kept by `anchor`. */
static wbm_mod read_manifest(wbm_lua_reader *anchor, const char *folder, const char *path) {
    static const wbm_lua_key keys[] = {
        {"name", WBM_LUA_AT(wbm_mod, name), read_mod_name, .required = true},
        {"version", WBM_LUA_AT(wbm_mod, version), read_version},
        {"depends", WBM_LUA_LIST(wbm_mod, depends, depend_count, WBM_MAX_MODS), .read = read_mod_name},
        {"description"},
        {"author"},
        {"license"},
        {0},
    };
    lua_State *L = anchor->L;
    if (!wbm_lua_load_file(L, path, "bt")) lua_error(L);
    lua_call(L, 0, 1);
    const char *place = lua_pushfstring(L, "%s:%d", path, line_of_return(wbm_lua_module_of(L)->script, path));
    wbm_lua_keep(anchor);
    if (!lua_istable(L, -1)) {
        wbm_lua_error(L, "%s: must return { name = ..., version = ..., depends = { ... } }, got %s", place,
                      wbm_lua_push_description(L, -1));
    }
    wbm_mod mod = {.version = "", .folder = folder, .place = place};
    wbm_lua_reader reader;
    const char *what = lua_pushfstring(L, "%s: mod", place);
    wbm_lua_read_desc(&reader, L, -2, what, keys, &mod);
    lua_pushvalue(L, reader.scratch);
    wbm_lua_keep(anchor);
    return mod;
}

/* Pushes and gives `folder`/`name`/. */
static const char *push_subfolder(lua_State *L, const char *folder, const char *name) {
    return lua_pushfstring(L, "%s%s%s%s", folder, wbm_path_separator(folder), name, name[0] ? "/" : "");
}

static bool is_same_folder(wbm_context *context, const char *a, const char *b) {
    char first[WBM_MAX_PATH], second[WBM_MAX_PATH];
    return wbm_context_resolve_path(context, a, first, NULL) == WBM_OK &&
           wbm_context_resolve_path(context, b, second, NULL) == WBM_OK && strcmp(first, second) == 0;
}

/* Adds the mod in the folder on top, if that is one, and pops it. */
static bool add_mod(wbm_lua_reader *anchor, wbm_script *script) {
    lua_State *L = anchor->L;
    const int top = lua_gettop(L);
    const char *folder = lua_tostring(L, top), *path = lua_pushfstring(L, "%smod.lua", folder);
    const bool is_mod = wbm_lua_file_exists(L, path);
    if (is_mod) {
        wbm_error error;
        wbm_lua_try(anchor, wbm_script_open_folder(script, folder, &error), &error);
        wbm_lua_try(anchor, wbm_lua_check_access(L, path, &error), &error);
        const wbm_mod mod = read_manifest(anchor, folder, path), *twin = wbm_mod_named(script, mod.name);
        if (twin && !is_same_folder(script->context, twin->folder, folder)) {
            wbm_lua_error(L, "%s: two mods are named \"%s\": this one and %smod.lua", mod.place, mod.name,
                          twin->folder);
        }
        if (!twin && script->mod_count == WBM_MAX_MODS) wbm_lua_fail(anchor, "past the limit of %d", WBM_MAX_MODS);
        if (!twin) script->mods[script->mod_count++] = mod;
    }
    lua_settop(L, top);
    wbm_lua_keep(anchor);
    return is_mod;
}

static wbm_status list_entry(void *user, const char *name, wbm_error *error) {
    wbm_script *script = user;
    if (name[0] == '.' || wbm_script_add_text(script, &script->listing, name)) return WBM_OK;
    return wbm_lua_fail_memory(error);
}

static void add_folder(wbm_lua_reader *anchor, wbm_script *script, const char *folder) {
    lua_State *L = anchor->L;
    if (!wbm_script_watch(script, folder)) wbm_lua_fail(anchor, "out of memory");
    push_subfolder(L, folder, "");
    if (add_mod(anchor, script)) return;
    wbm_error error;
    const size_t first = script->listing.count;
    wbm_lua_try(anchor, wbm_context_visit_folder(script->context, folder, list_entry, script, &error), &error);
    if (script->listing.count == first) return;
    wbm_lua_sort_texts((void *)(script->listing.items + first), script->listing.count - first);
    for (size_t i = first; i < script->listing.count; i++) {
        const char *inner = push_subfolder(L, folder, script->listing.items[i]);
        if (!wbm_context_is_folder(script->context, inner)) {
            lua_pop(L, 1);
            continue;
        }
        if (add_mod(anchor, script)) continue;
        if (wbm_lua_file_exists(L, lua_pushfstring(L, "%sinit.lua", inner))) {
            wbm_lua_error(L, "%smod.lua: is missing, though init.lua is there; write in it: return { name = \"%s\" }",
                          inner, script->listing.items[i]);
        }
        lua_pop(L, 1);
    }
}

static void check_dependencies(lua_State *L, const wbm_script *script, const wbm_mod *mod) {
    for (size_t i = 0; i < mod->depend_count; i++) {
        if (wbm_mod_named(script, mod->depends[i]) || strcmp(mod->depends[i], "stock") == 0) continue;
        wbm_guess guess = {.word = mod->depends[i]};
        for (size_t j = 0; j < script->mod_count; j++) {
            if (&script->mods[j] != mod) wbm_guess_offer(&guess, script->mods[j].name);
        }
        wbm_lua_error(L, "%s: mod \"%s\" depends on \"%s\", which is missing from the folders of mods%s", mod->place,
                      mod->name, guess.word, wbm_lua_push_suggestion(L, guess.best));
    }
}

/* The first dependency that has not been given its turn, or NULL. */
static const wbm_mod *awaited_by(const wbm_script *script, const bool *placed, const wbm_mod *mod) {
    for (size_t i = 0; i < mod->depend_count; i++) {
        const wbm_mod *needed = wbm_mod_named(script, mod->depends[i]);
        if (needed && !placed[needed - script->mods]) return needed;
    }
    return NULL;
}

/* Each mod that is left waits for another, so following them leads into a cycle. */
_Noreturn static void fail_cycle(lua_State *L, const wbm_script *script, const bool *placed) {
    const wbm_mod *start = script->mods;
    while (placed[start - script->mods]) start++;
    for (size_t i = 0; i < script->mod_count; i++) start = awaited_by(script, placed, start);
    lua_pushfstring(L, "\"%s\"", start->name);
    const wbm_mod *mod = start;
    do {
        const char *words = mod == start ? " needs" : ", which needs";
        mod = awaited_by(script, placed, mod);
        lua_pushfstring(L, "%s \"%s\"", words, mod->name);
        lua_concat(L, 2);
    } while (mod != start);
    wbm_lua_error(L, "%s: the mods depend on each other in a cycle: %s", start->place, lua_tostring(L, -1));
}

static int compare_mods(const void *a, const void *b) {
    return strcmp(((const wbm_mod *)a)->name, ((const wbm_mod *)b)->name);
}

/* The indices of the mods, in the order in which they run. */
static const size_t *order_mods(wbm_lua_reader *anchor, wbm_script *script) {
    qsort(script->mods, script->mod_count, sizeof *script->mods, compare_mods);
    for (size_t i = 0; i < script->mod_count; i++) check_dependencies(anchor->L, script, &script->mods[i]);
    size_t *order = wbm_lua_scratch(anchor, script->mod_count, sizeof *order);
    bool *placed = wbm_lua_scratch(anchor, script->mod_count, sizeof *placed);
    for (size_t turn = 0; turn < script->mod_count; turn++) {
        size_t next = 0;
        while (next < script->mod_count && (placed[next] || awaited_by(script, placed, &script->mods[next]))) next++;
        if (next == script->mod_count) fail_cycle(anchor->L, script, placed);
        WBM_ASSERT(!placed[next] && !awaited_by(script, placed, &script->mods[next]));
        placed[next] = true;
        order[turn] = next;
    }
    return order;
}

void wbm_lua_run_mods(lua_State *L) {
    wbm_script *script = wbm_lua_module_of(L)->script;
    if (!script->mod_folders.count) return;
    wbm_lua_reader anchor;
    wbm_lua_reader_open(&anchor, L, "mods");
    script->mods = wbm_lua_scratch(&anchor, WBM_MAX_MODS, sizeof *script->mods);
    /* The anchor's memory has to last as long as the state. */
    lua_pushvalue(L, anchor.scratch);
    lua_rawsetp(L, LUA_REGISTRYINDEX, script);
    for (size_t i = 0; i < script->mod_folders.count; i++) add_folder(&anchor, script, script->mod_folders.items[i]);

    const size_t *order = order_mods(&anchor, script);
    for (size_t turn = 0; turn < script->mod_count; turn++, lua_pop(L, 2)) {
        wbm_mod *mod = &script->mods[order[turn]];
        const char *path = lua_pushfstring(L, "%sinit.lua", mod->folder);
        wbm_error error;
        wbm_lua_try(&anchor, wbm_lua_check_access(L, path, &error), &error);
        if (!wbm_lua_file_exists(L, path)) wbm_lua_error(L, "%s: is missing from mod \"%s\"", path, mod->name);
        mod->begun = true;
        wbm_lua_run_module(L, mod->name, path);
    }
}
