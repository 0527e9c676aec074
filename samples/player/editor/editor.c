#include "editor/editor.h"

#include "editor/host.h"
#include "editor/tables.h"
#include "editor_modules.h"

#include <lauxlib.h>
#include <lualib.h>
#include <math.h>
#include <string.h>

#define CHORE_POLL_SECONDS 0.05

/* As the rest of the command, and as the bridge needs, it ends the program sooner than refuse. */
static void *allocate(void *user, void *memory, size_t old_size, size_t size) {
    (void)user, (void)old_size;
    if (size) return or_exit(realloc(memory, size));
    free(memory);
    return NULL;
}

/* A searcher for `require`: the module editor.tools.road is tools/road.lua. */
static int find_module(lua_State *L) {
    const char *path = lua_pushfstring(L, "%s.lua", luaL_gsub(L, luaL_checkstring(L, 1), ".", "/"));
    for (int i = 0; editor_modules[i].path; i++) {
        const char *name = lua_pushfstring(L, "=editor/%s", editor_modules[i].path);
        if (strcmp(name + 1, path) == 0) {
            const int outcome = luaL_loadbufferx(L, editor_modules[i].bytes, editor_modules[i].size, name, "t");
            return outcome == LUA_OK ? 1 : lua_error(L);
        }
        lua_pop(L, 1);
    }
    return 0;
}

/* It takes the place of Lua's searchers on disk, where a scene could have put a module. */
static void set_searcher(lua_State *L) {
    enum { FIRST_ON_DISK = 2, LAST_ON_DISK = 4 };
    lua_getglobal(L, LUA_LOADLIBNAME);
    lua_getfield(L, -1, "searchers");
    for (int i = LAST_ON_DISK; i > FIRST_ON_DISK; i--) {
        lua_pushnil(L);
        lua_rawseti(L, -2, i);
    }
    lua_pushcfunction(L, find_module);
    lua_rawseti(L, -2, FIRST_ON_DISK);
    lua_pop(L, 2);
}

static int add_traceback(lua_State *L) {
    luaL_traceback(L, L, luaL_tolstring(L, 1, NULL), 1);
    luaL_gsub(L, lua_tostring(L, -1), "\t", "  ");
    return 1;
}

/* The first argument names the function. */
static int call_main(lua_State *L) {
    lua_getglobal(L, "require");
    lua_pushliteral(L, "editor.main");
    lua_call(L, 1, 1);
    lua_getfield(L, -1, lua_tostring(L, 1));
    lua_replace(L, 1);
    lua_pop(L, 1);
    lua_call(L, lua_gettop(L) - 1, LUA_MULTRET);
    return lua_gettop(L);
}

/* Calls a function of editor.main with the values on top. After a fault it leaves nothing, and gives false. */
static bool call(editor *self, const char *function, int arguments, int results) {
    lua_State *L = self->L;
    const int handler = lua_gettop(L) - arguments + 1;
    lua_pushcfunction(L, add_traceback);
    lua_pushcfunction(L, call_main);
    lua_pushstring(L, function);
    lua_rotate(L, handler, 3);
    const bool is_sound = lua_pcall(L, arguments + 1, results, handler) == LUA_OK;
    lua_remove(L, handler);
    if (is_sound) return true;
    self->faults++;
    complain("a fault in the editor:\n%s", lua_tostring(L, -1));
    lua_pop(L, 1);
    return false;
}

static scene_run *live_run(void *user) { return ((editor *)user)->view->shown; }

static void adopt_run(void *user, scene_run *latest) {
    editor *self = user;
    if (latest->failure) {
        viewer_accept(self->view, latest);
        return;
    }
    self->runs++;
    bridge_switch(&self->scene, latest->script);
    chores_follow(&self->chores, viewer_exchange(self->view, latest), latest);
}

static void push_value(void *user, lua_State *L) {
    (void)user;
    bridge_take(L);
}

void editor_open(editor *self, viewer *view, reloader *loader) {
    *self = (editor){.view = view,
                     .L = or_exit(lua_newstate(allocate, NULL)),
                     .document = {view->app, live_run, adopt_run, scene_run_commit, loader, self, push_value}};
    luaL_openlibs(self->L);
    if (wbm_lua_open(self->L, view->app->context, NULL) != WBM_OK) or_exit(NULL);
    set_searcher(self->L);
    bridge_open(&self->scene, self->L);
    document_open(self->L, &self->document);
    host_open(self);
}

void editor_close(editor *self) {
    lua_close(self->L);
    bridge_close(&self->scene);
    chores_close(&self->chores);
    canvas_free(&self->interface);
}

void editor_accept(editor *self, scene_run *latest) {
    const bool is_sound = !latest->failure;
    adopt_run(self, latest);
    const options *opts = self->view->app->opts;
    lua_pushboolean(self->L, is_sound);
    lua_pushboolean(self->L, opts->camera.set || opts->target.set);
    call(self, "loaded", 2, 0);
}

void editor_select_line(editor *self, int line, bool keeps_camera) {
    lua_pushinteger(self->L, line);
    lua_pushboolean(self->L, keeps_camera);
    call(self, "select_line", 2, 0);
}

static void set_pointer(lua_State *L, wbm_pixel pointer) {
    set_number(L, "x", pointer.x);
    set_number(L, "y", pointer.y);
}

static void push_key_event(lua_State *L, key_event event) {
    lua_newtable(L);
    set_pointer(L, event.pointer);
    set_text(L, event.down ? "pressed" : "released", event.name);
    lua_pushlstring(L, &event.letter, event.letter != 0);
    lua_setfield(L, -2, "letter");
}

/* { width, height, x, y, wheel, seconds }, with the events as a list in the order in which they came. */
static void push_input(lua_State *L, const canvas *interface, const input *controls, double seconds) {
    lua_newtable(L);
    set_number(L, "width", interface->width);
    set_number(L, "height", interface->height);
    set_pointer(L, controls->pointer);
    set_number(L, "wheel", controls->wheel);
    set_number(L, "seconds", seconds);
    for (size_t keys = 0, typed = 0; keys < controls->events.count || typed < controls->typed.count;) {
        if (typed < controls->typed.count && controls->typed.items[typed].after_events <= keys) {
            lua_newtable(L);
            lua_pushfstring(L, "%U", (long)controls->typed.items[typed++].code);
            lua_setfield(L, -2, "typed");
        } else {
            push_key_event(L, controls->events.items[keys++]);
        }
        append_value(L);
    }
}

void editor_advance(editor *self, picture_size size, const input *controls, double seconds) {
    self->rest = INFINITY;
    if (!size.width || !size.height) return;
    lua_State *L = self->L;
    if (chores_advance(&self->chores, self->view->shown)) call(self, "searched", 0, 0);
    canvas_begin(&self->interface, size.width / size.scale, size.height / size.scale);
    push_input(L, &self->interface, controls, seconds);
    if (call(self, "advance", 1, 2)) {
        self->rest = lua_tonumber(L, -2);
        self->is_typing = lua_toboolean(L, -1);
        lua_pop(L, 2);
    } else {
        call(self, "recover", 0, 0);
    }
    if (chores_are_left(&self->chores)) self->rest = fmin(self->rest, CHORE_POLL_SECONDS);
    scene_run *run = self->view->shown;
    if (!run) return;
    wbm_error error;
    if (scene_run_commit(run, &error) != WBM_OK) viewer_notify(self->view, text_of_error(&error));
    /* The game does not run, so its objects stand where the script has put them. */
    wbm_objects *objects = wbm_script_objects(run->script);
    self->view->game.objects = (wbm_objects_view){0};
    if (objects) wbm_objects_show(objects, 1, &self->view->game.objects, NULL);
}

wbm_frame editor_frame(editor *self, picture_size size) {
    viewer_compose(self->view, size);
    for (size_t i = 0; i < self->interface.items.count; i++) {
        APPEND(&self->view->overlay.items, self->interface.items.items[i]);
    }
    return viewer_frame(self->view, size);
}
