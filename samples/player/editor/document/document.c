/* editor.document.host: the runs of the scene and the files on disk. Where a function takes a run, that is a table
 * whose `is_trial` says whether the trial is meant, or the live run. A thing is its address, as a light userdata. */
#include "editor/document/document.h"

#include "editor/tables.h"
#include "samples.h"
#include "wayberm/provenance.h"
#include "wayberm/system.h"

#include <lauxlib.h>
#include <string.h>

/* With more roads than this, the search for problems takes long enough to be felt after each edit. */
#define MAX_ROADS_SEARCHED_AT_ONCE 40

typedef struct document {
    const document_host *host;
    scene_run *trial; /* Of an edit that has been neither accepted nor discarded. */
} document;

typedef LIST(wbm_script_draft) draft_list;

static document *self(lua_State *L) { return lua_touserdata(L, lua_upvalueindex(1)); }

static scene_run *live_run(lua_State *L) { return self(L)->host->live(self(L)->host->user); }

/* That of the run at argument 1, or NULL. */
static wbm_script *script_of(lua_State *L) {
    lua_getfield(L, 1, "is_trial");
    const scene_run *run = lua_toboolean(L, -1) ? self(L)->trial : live_run(L);
    lua_pop(L, 1);
    return run ? run->script : NULL;
}

static void push_provenance(lua_State *L, const wbm_provenance *made) {
    lua_createtable(L, 0, 12);
    lua_pushlightuserdata(L, (void *)made->thing);
    lua_setfield(L, -2, "address");
    lua_pushboolean(L, made->is_member);
    lua_setfield(L, -2, "is_member");
    set_text(L, "kind", made->kind);
    set_text(L, "file", made->line.file);
    set_text(L, "library", made->library);
    set_integer(L, "id", (lua_Integer)made->id);
    set_integer(L, "line", made->line.line);
    set_integer(L, "ordinal", (lua_Integer)made->ordinal);
    set_integer(L, "count", (lua_Integer)made->count);
}

static void list_thing(void *user, const wbm_provenance *made) {
    lua_State *L = user;
    const char *kind = lua_tostring(L, 2);
    if (kind[0] ? strcmp(kind, made->kind) != 0 : !made->is_member) return;
    push_provenance(L, made);
    append_value(L);
}

/* run, kind: the provenance of each thing of that kind, or with "" of each member */
static int things(lua_State *L) {
    const wbm_script *script = script_of(L);
    luaL_checkstring(L, 2);
    lua_newtable(L);
    if (script) wbm_script_visit_things(script, list_thing, L);
    return 1;
}

/* run, thing: its provenance, or nothing */
static int describe(lua_State *L) {
    const wbm_script *script = script_of(L);
    wbm_provenance made;
    if (!script || !wbm_script_provenance(script, lua_touserdata(L, 2), &made)) return 0;
    push_provenance(L, &made);
    return 1;
}

/* run, thing: its keys */
static int keys(lua_State *L) {
    const wbm_script *script = script_of(L);
    if (script) wbm_script_copy_keys(script, lua_touserdata(L, 2), L);
    return script != NULL;
}

/* run, thing, key: the file and the line of the last `:update` of that key, or nothing */
static int update_line(lua_State *L) {
    const wbm_script *script = script_of(L);
    if (!script) return 0;
    const wbm_script_line line = wbm_script_update_line(script, lua_touserdata(L, 2), luaL_checkstring(L, 3));
    lua_pushstring(L, line.file);
    lua_pushinteger(L, line.line);
    return line.file[0] ? 2 : 0;
}

static void list_name(void *user, const char *name, const void *thing) {
    lua_pushlightuserdata(user, (void *)thing);
    lua_setfield(user, -2, name);
}

/* run: the things by their defined names */
static int names(lua_State *L) {
    const wbm_script *script = script_of(L);
    lua_newtable(L);
    if (script) wbm_script_visit_named_things(script, list_name, L);
    return 1;
}

/* run: the bytes of each of its Lua files, by path */
static int files(lua_State *L) {
    const wbm_script *script = script_of(L);
    lua_newtable(L);
    for (size_t i = 0; script && i < wbm_script_file_count(script); i++) {
        const wbm_file text = wbm_script_text(script, wbm_script_file(script, i));
        if (!text.bytes) continue;
        lua_pushlstring(L, text.bytes, text.size);
        lua_setfield(L, -2, wbm_script_file(script, i));
    }
    return 1;
}

/* thing: the live run's value for it; or with no thing, for its world */
static int value(lua_State *L) {
    const document_host *host = self(L)->host;
    const scene_run *run = live_run(L);
    if (!run || !host->push_value) return 0;
    wbm_script_push_thing(run->script, lua_touserdata(L, 1));
    host->push_value(host->user, L);
    return 1;
}

static int scene_path(lua_State *L) {
    lua_pushstring(L, self(L)->host->app->scene);
    return 1;
}

/* Both are judged by where they really lie, so no link leads out of the folder. */
static const char *find_why_read_only(const char *scene, const char *path) {
    char file[WBM_MAX_PATH], folder[WBM_MAX_PATH];
    char *beside = text_of("%.*s.", (int)(wbm_path_name(scene) - scene), scene);
    const bool are_resolved =
        wbm_disk_resolve(path, file, NULL) == WBM_OK && wbm_disk_resolve(beside, folder, NULL) == WBM_OK;
    free(beside);
    if (!are_resolved || !wbm_path_below(file, folder)) return "its file lies outside the scene's folder";
    return samples_contain(file) ? "its file is one of the samples; copy it to a folder of your own" : NULL;
}

/* path: why the editor may not write that file, or nil */
static int why_read_only(lua_State *L) {
    lua_pushstring(L, find_why_read_only(self(L)->host->app->scene, luaL_checkstring(L, 1)));
    return 1;
}

static wbm_file check_bytes(lua_State *L, int index) {
    wbm_file file = {0};
    file.bytes = (char *)luaL_checklstring(L, index, &file.size);
    return file;
}

/* path, bytes: whether the file on disk holds just those */
static int holds(lua_State *L) {
    lua_pushboolean(L, wbm_disk_holds(luaL_checkstring(L, 1), check_bytes(L, 2)));
    return 1;
}

/* From the table of bytes by path at argument 1, which keeps them alive. The caller frees the items. */
static draft_list read_drafts(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    draft_list drafts = {0};
    for (lua_pushnil(L); lua_next(L, 1); lua_pop(L, 1)) {
        if (lua_type(L, -2) != LUA_TSTRING || lua_type(L, -1) != LUA_TSTRING) continue;
        APPEND(&drafts, (wbm_script_draft){lua_tostring(L, -2), check_bytes(L, -1)});
    }
    return drafts;
}

static int discard(lua_State *L) {
    scene_run_close(self(L)->trial);
    self(L)->trial = NULL;
    return 0;
}

/* Gives true, or nil and the reason, which it frees. */
static int push_outcome(lua_State *L, char *failure) {
    if (!failure) {
        lua_pushboolean(L, true);
        return 1;
    }
    discard(L);
    lua_pushnil(L);
    lua_pushstring(L, failure);
    free(failure);
    return 2;
}

/* drafts: runs the scene with them as the trial. It gives true, or nil and the report. */
static int try(lua_State *L) {
    document *doc = self(L);
    const draft_list drafts = read_drafts(L);
    const scene_run *live = live_run(L);
    wbm_file state = {0};
    if (live) wbm_script_save_state(live->script, &state, NULL);
    discard(L);
    doc->trial = scene_run_open(doc->host->app, state);
    wbm_context_free_file(doc->host->app->context, &state);
    doc->trial->puts_off_search = live && wbm_world_roads(live->world, NULL, 0) > MAX_ROADS_SEARCHED_AT_ONCE;
    scene_run_take_drafts(doc->trial, drafts.items, drafts.count);
    free(drafts.items);
    return push_outcome(L, scene_run_build(doc->trial, doc->host->step) ? NULL : text_of("%s", doc->trial->failure));
}

/* Gives NULL, or why not, for the caller to free. */
static char *replace(const document_host *host, const char *path, wbm_file expected, wbm_file replacement) {
    const char *why = find_why_read_only(host->app->scene, path);
    if (why) return text_of("%s: %s", path, why);
    if (host->loader) reloader_expect(host->loader, path, replacement);
    wbm_error error;
    return wbm_disk_replace(path, expected, replacement, &error) == WBM_OK ? NULL : text_of_error(&error);
}

/* All of them, or none. Each must still hold what the live run has read. */
static char *write_drafts(const document_host *host, const scene_run *live, draft_list drafts) {
    for (size_t i = 0; i < drafts.count; i++) {
        const wbm_script_draft *draft = &drafts.items[i];
        char *failure = replace(host, draft->path, wbm_script_text(live->script, draft->path), draft->text);
        if (!failure) continue;
        while (draft-- > drafts.items) {
            wbm_disk_replace(draft->path, draft->text, wbm_script_text(live->script, draft->path), NULL);
        }
        return failure;
    }
    return NULL;
}

/* drafts: writes them, and makes the trial the live run. It gives true, or nil and the reason. */
static int accept(lua_State *L) {
    document *doc = self(L);
    const scene_run *live = live_run(L);
    if (!doc->trial || !live) return luaL_error(L, "there is no trial to accept");
    const draft_list drafts = read_drafts(L);
    char *failure = write_drafts(doc->host, live, drafts);
    free(drafts.items);
    if (!failure) {
        scene_run *run = doc->trial;
        doc->trial = NULL;
        if (doc->host->loader) reloader_set_live(doc->host->loader, run);
        doc->host->adopt(doc->host->user, run);
    }
    return push_outcome(L, failure);
}

static int open_host(lua_State *L) {
    static const luaL_Reg functions[] = {{"things", things},
                                         {"describe", describe},
                                         {"keys", keys},
                                         {"update_line", update_line},
                                         {"names", names},
                                         {"files", files},
                                         {"value", value},
                                         {"scene_path", scene_path},
                                         {"why_read_only", why_read_only},
                                         {"holds", holds},
                                         {"try", try},
                                         {"accept", accept},
                                         {"discard", discard},
                                         {0}};
    luaL_newlibtable(L, functions);
    lua_pushvalue(L, lua_upvalueindex(1));
    luaL_setfuncs(L, functions, 1);
    return 1;
}

void document_open(lua_State *L, const document_host *host) {
    luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_PRELOAD_TABLE);
    lua_pushcfunction(L, document_open_syntax);
    lua_setfield(L, -2, "editor.document.syntax");

    *(document *)lua_newuserdatauv(L, sizeof(document), 0) = (document){host};
    lua_newtable(L);
    lua_pushvalue(L, -2);
    lua_pushcclosure(L, discard, 1);
    lua_setfield(L, -2, "__gc");
    lua_setmetatable(L, -2);
    lua_pushcclosure(L, open_host, 1);
    lua_setfield(L, -2, "editor.document.host");
    lua_pop(L, 1);
}
