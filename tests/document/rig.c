#include "document/rig.h"

#include "wayberm/system.h"

#include <lauxlib.h>
#include <lualib.h>

#define FIRST_RUN_SECONDS 60

static const char searcher[] =
    "package.path = rig.source .. '/tests/document/?.lua;' .. rig.source .. '/tests/lua/?.lua'\n"
    "table.insert(package.searchers, function(name)\n"
    "  local path = rig.source .. '/samples/player/editor/lua/?.lua'\n"
    "  path = package.searchpath(name:match '^editor%.(.*)' or '', path)\n"
    "  return path and assert(loadfile(path))\n"
    "end)";

static scene_run *live_run(void *user) { return ((rig *)user)->live; }

static void adopt(void *user, scene_run *run) {
    rig *self = user;
    scene_run_close(self->live);
    self->live = run;
}

static rig *rig_of(lua_State *L) { return lua_touserdata(L, lua_upvalueindex(1)); }

static void stop_watching(rig *self) {
    if (self->host.loader) reloader_release_live(self->host.loader);
    reloader_stop(self->host.loader);
    self->host.loader = NULL;
}

static int push_outcome(lua_State *L, scene_run *run) {
    const bool is_sound = run && !run->failure;
    lua_pushboolean(L, is_sound);
    lua_pushstring(L, run ? run->failure : NULL);
    if (is_sound)
        adopt(rig_of(L), run);
    else
        scene_run_close(run);
    return 2;
}

static int load(lua_State *L) {
    rig *self = rig_of(L);
    char *path = text_of("%s", luaL_optstring(L, 1, "main.lua"));
    stop_watching(self);
    free(self->app.scene);
    self->app.scene = path;
    scene_run *run = scene_run_open(&self->app, (wbm_file){0});
    scene_run_build(run, scene_run_commit);
    return push_outcome(L, run);
}

/* But for this wait, the rig holds the live run, as the window does while the editor works. */
static int take_within(lua_State *L, double seconds) {
    reloader *loader = rig_of(L)->host.loader;
    wbm_event *never = or_exit(wbm_event_create(NULL));
    scene_run *run = NULL;
    for (const double began = wbm_clock_now(); !run && wbm_clock_now() < began + seconds;) {
        wbm_event_wait(never, 0.002);
        run = reloader_take(loader, false);
    }
    wbm_event_destroy(never);
    reloader_hold_live(loader);
    return push_outcome(L, run);
}

static int take(lua_State *L) {
    const double seconds = luaL_checknumber(L, 1);
    reloader_release_live(rig_of(L)->host.loader);
    return take_within(L, seconds);
}

static int start_watching(lua_State *L) {
    rig *self = rig_of(L);
    self->host.loader = or_exit(reloader_start(&self->app, scene_run_commit, NULL));
    return take_within(L, FIRST_RUN_SECONDS);
}

static int hash(lua_State *L) {
    uint64_t value = 0;
    if (wbm_snapshot_hash(rig_of(L)->live->snapshot, NULL, &value, NULL) != WBM_OK) return 0;
    lua_pushinteger(L, (lua_Integer)value);
    return 1;
}

void rig_open(rig *self, wbm_context *context) {
    static const luaL_Reg functions[] = {
        {"load", load}, {"watch", start_watching}, {"take", take}, {"hash", hash}, {0}};
    *self = (rig){.app = {&self->opts, context, text_of("main.lua"), .tracks_provenance = true},
                  .host = {&self->app, live_run, adopt, scene_run_commit, .user = self},
                  .L = or_exit(luaL_newstate())};
    lua_State *L = self->L;
    luaL_openlibs(L);
    document_open(L, &self->host);
    luaL_newlibtable(L, functions);
    lua_pushlightuserdata(L, self);
    luaL_setfuncs(L, functions, 1);
    lua_pushliteral(L, SOURCE_FOLDER);
    lua_setfield(L, -2, "source");
    lua_setglobal(L, "rig");
    if (luaL_dostring(L, searcher)) abort();
}

void rig_close(rig *self) {
    stop_watching(self);
    lua_close(self->L);
    scene_run_close(self->live);
    free(self->app.scene);
}

static int add_traceback(lua_State *L) {
    luaL_traceback(L, L, luaL_tolstring(L, 1, NULL), 1);
    return 1;
}

bool rig_call(rig *self, int arguments, int results) {
    lua_State *L = self->L;
    const int handler = lua_gettop(L) - arguments;
    lua_pushcfunction(L, add_traceback);
    lua_insert(L, handler);
    const bool is_sound = lua_pcall(L, arguments, results, handler) == LUA_OK;
    lua_remove(L, handler);
    if (is_sound) return true;
    fprintf(stderr, "%s\n", lua_tostring(L, -1));
    lua_pop(L, 1);
    return false;
}
