/* The editor's tools with no window. The cases are Lua, in editor/, and each runs within an editor of its own. */
#include "editor/editor.h"
#include "inside.h"

#include <lauxlib.h>
#include <string.h>

static inside *in;
static editor edit;
static input controls;
static picture_size size;

/* text: saves it as a.lua, and has the editor take that, as it does from the reloader */
static int save(lua_State *L) {
    scratch_save("a.lua", luaL_checkstring(L, 1));
    scene_run *run = scene_run_open(&in->app, (wbm_file){0});
    scene_run_build(run, scene_run_commit);
    editor_accept(&edit, run);
    return 0;
}

static int move(lua_State *L) {
    controls.pointer = (wbm_pixel){luaL_checknumber(L, 1), luaL_checknumber(L, 2)};
    return 0;
}

/* name, down. The name must live for ever, so the registry keeps it. */
static int key(lua_State *L) {
    input_add(&controls, (key_event){luaL_checkstring(L, 1), lua_toboolean(L, 2)});
    lua_settop(L, 1);
    luaL_ref(L, LUA_REGISTRYINDEX);
    return 0;
}

static int type(lua_State *L) {
    APPEND(&controls.typed, (typed_character){(uint32_t)luaL_checkinteger(L, 1), controls.events.count});
    return 0;
}

static int resize(lua_State *L) {
    size = (picture_size){(int)luaL_checkinteger(L, 1), (int)luaL_checkinteger(L, 2), luaL_checknumber(L, 3)};
    return 0;
}

/* wheel: hands the editor all that was done since the last call. Gives its rest, and the snapshot's serial. */
static int advance(lua_State *L) {
    controls.wheel = luaL_optnumber(L, 1, 0);
    editor_advance(&edit, size, &controls, 0.1);
    input_begin_frame(&controls);
    if (edit.faults) return luaL_error(L, "the editor has failed");
    lua_pushnumber(L, edit.rest);
    lua_pushinteger(L, in->view.shown ? (lua_Integer)wbm_snapshot_serial(in->view.shown->snapshot) : 0);
    return 2;
}

/* Each text on the screen, as { text, x, y } with its middle. */
static int texts(lua_State *L) {
    lua_newtable(L);
    for (size_t i = 0; i < edit.interface.items.count; i++) {
        const wbm_overlay_item *item = &edit.interface.items.items[i];
        if (item->kind != WBM_OVERLAY_TEXT) continue;
        const wbm_pixel extent = wbm_text_extent(item->text, item->size);
        lua_newtable(L);
        lua_pushstring(L, item->text);
        lua_pushnumber(L, item->a.x + extent.x / 2);
        lua_pushnumber(L, item->a.y + extent.y / 2);
        for (int field = 3; field > 0; field--) lua_rawseti(L, -1 - field, field);
        lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
    }
    return 1;
}

/* Runs one case of a file, and says whether it has that many. */
static bool run_case(const char *file, int number, int *failures) {
    static const luaL_Reg rig[] = {{"save", save},     {"move", move},       {"key", key},     {"type", type},
                                   {"resize", resize}, {"advance", advance}, {"texts", texts}, {0}};
    size = (picture_size){1280, 720, 1};
    controls = (input){0};
    viewer_open(&in->view, &in->app);
    editor_open(&edit, &in->view, NULL);
    lua_State *L = edit.L;
    luaL_newlib(L, rig);
    lua_setglobal(L, "rig");
    char *script = text_of("return loadfile [[%s/player/editor/runner.lua]]([[%s]], '%s', %d)", TESTS_FOLDER,
                           TESTS_FOLDER, file, number);
    if (luaL_dostring(L, script)) fail_msg("%s", lua_tostring(L, -1));
    free(script);
    const bool exists = lua_isstring(L, 1);
    if (exists && lua_isstring(L, 2)) {
        print_error("%s:\n%s\n", lua_tostring(L, 1), lua_tostring(L, 2));
        ++*failures;
    }
    editor_close(&edit);
    viewer_close(&in->view);
    viewer_open(&in->view, &in->app);
    input_free(&controls);
    return exists;
}

static void run_file(void **state, const char *file) {
    in = *state;
    in->app.tracks_provenance = true;
    int count = 0, failures = 0;
    while (run_case(file, count + 1, &failures)) count++;
    assert_true(count > 0);
    assert_int_equal(failures, 0);
}

static void the_interface_answers_the_mouse_and_the_keys(void **state) { run_file(state, "interface"); }
static void roads_are_drawn(void **state) { run_file(state, "drawing"); }
static void roads_are_changed(void **state) { run_file(state, "roads"); }
static void junctions_are_set(void **state) { run_file(state, "junctions"); }
static void paint_and_models_are_placed_moved_and_turned(void **state) { run_file(state, "decor"); }
static void profiles_are_changed(void **state) { run_file(state, "profiles"); }
static void the_land_is_shaped(void **state) { run_file(state, "land"); }
static void ramps_are_drawn_and_changed(void **state) { run_file(state, "ramps"); }
static void files_in_any_style_are_edited(void **state) { run_file(state, "files"); }
static void random_input_does_no_harm(void **state) { run_file(state, "monkey"); }

int main(int count, char **words) {
    if (count > 1) cmocka_set_test_filter(words[1]);
    const struct CMUnitTest tests[] = {
        inside_test(the_interface_answers_the_mouse_and_the_keys),
        inside_test(roads_are_drawn),
        inside_test(roads_are_changed),
        inside_test(junctions_are_set),
        inside_test(paint_and_models_are_placed_moved_and_turned),
        inside_test(profiles_are_changed),
        inside_test(the_land_is_shaped),
        inside_test(ramps_are_drawn_and_changed),
        inside_test(files_in_any_style_are_edited),
        inside_test(random_input_does_no_harm),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
