/* What a host does with a script: reloads it, looks at its profiles, or opens the module in a state of its own. */
#include "scenes.h"

#include <lauxlib.h>
#include <lualib.h>
#include <stdio.h>
#include <string.h>

#define WORLD WB "local world = wb.world {} "

static void reload(stage *on, const char *text) {
    assert_ok(wbm_script_save_state(on->script, &on->desc.state, &error));
    assert_runs(on, text);
    wbm_context_free_file(on->test.context, &on->desc.state);
}

static void the_state_outlives_a_reload_with_its_shape(void **state) {
    stage *on = *state;
    assert_runs(on, WORLD "local s, shared = world.state, { 1, 2 }\n"
                          "s.laps, s.best, s.name, s.done, s[true] = 3, 3.0, 'a\\0b', false, math.mininteger\n"
                          "s.a, s.b, s.self, s.at, s[shared] = shared, shared, s, wb.vec3(1, 2, 3), 'key'\n"
                          "for _ = 1, 1000 do s.chain = { s.chain } end");
    reload(on, "-- makes no world");
    reload(on, WORLD "-- never looks");
    reload(on, WORLD "local s = world.state\n"
                     "assert(math.type(s.laps) == 'integer' and math.type(s.best) == 'float' and s.best == 3)\n"
                     "assert(s.name == 'a\\0b' and s.done == false and s[true] == math.mininteger)\n"
                     "assert(s.a == s.b and s.a[2] == 2 and s.self == s and s[s.a] == 'key')\n"
                     "assert(s.at == wb.vec3(1, 2, 3) and next(wb.world({}).state) == nil)\n"
                     "local links = 0 while s.chain do links, s.chain = links + 1, s.chain[1] end\n"
                     "assert(links == 1000) world.state = { fresh = true }");
    reload(on, WORLD "assert(world.state.fresh and not world.state.laps)");
    assert_int_equal(on->test.warnings, 0);
}

static void what_is_no_plain_data_is_left_out_with_a_warning(void **state) {
    stage *on = *state;
    assert_runs(on, WORLD "world.state.cars = { { speed = 4, paint = wb.material {}, [print] = 1 } }");
    wbm_script_interrupt(on->script);
    reload(on, WORLD "local car = world.state.cars[1] assert(next(car) == 'speed' and not next(car, 'speed'))");
    assert_int_equal(on->test.warnings, 2);
    on->test.warnings = 0;
}

static void a_state_that_is_cut_short_is_an_error(void **state) {
    stage *on = *state;
    wbm_file whole;
    assert_runs(on, WORLD "world.state.name = 'ghost'");
    assert_ok(wbm_script_save_state(on->script, &whole, &error));
    for (size_t size = 1; size < whole.size; size++) {
        on->desc.state = (wbm_file){whole.bytes, size};
        assert_reports(on, WORLD "return world.state", "broken");
    }
    wbm_context_free_file(on->test.context, &whole);
}

static void random_numbers_are_the_same_in_each_run(void **state) {
    stage *on = *state;
    char first[sizeof on->printed];
    assert_runs(on, "print(math.random(1 << 40))");
    memcpy(first, on->printed, sizeof first);
    assert_runs(on, NULL);
    assert_string_equal(on->printed, first);
}

static void note_profile(void *user, const char *name, wbm_profile *profile) {
    char *all = user;
    snprintf(all + strlen(all), 256 - strlen(all), "%s %g|", name, wbm_profile_width(profile));
}

static void assert_profiles(stage *on, const char *text, const char *wanted) {
    char got[256] = "";
    assert_runs(on, text);
    assert_ok(wbm_script_visit_profiles(on->script, note_profile, got, &error));
    assert_string_equal(got, wanted);
}

#define STRIPS                                                                                                         \
    WB "local function strip(w) return wb.section { surfaces = { { points = { { 0, 0 }, { w, 0 } } } } } end "         \
       "local function road(w, name) return wb.profile { name = name, right = { strip(w) } } end "

static void returned_profiles_come_first_and_in_a_fixed_order(void **state) {
    stage *on = *state;
    assert_profiles(on,
                    STRIPS "local own = road(1, 'own') wb.define('my:z', road(6)) wb.define('my:own', own)\n"
                           "wb.define('my:a', function() return road(5) end) wb.define('my:strip', strip(9))\n"
                           "local all = { road(2), y = strip(4), x = { deep = road(3) }, z = own } all.all = all\n"
                           "return own, nil, all",
                    "own 1|profile 2 2|deep 3|y 4|my:a 5|my:z 6|");
    assert_profiles(on, STRIPS "wb.define('my:strip', strip(9))", "my:strip 9|");
    assert_profiles(
        on, STRIPS "return setmetatable({}, { __pairs = function() return next, { b = road(2), a = road(1) } end })",
        "a 1|b 2|");
    write_file("mods/base/mod.lua", "return { name = 'base' }");
    write_file("mods/base/init.lua", STRIPS "wb.define('base:a', road(1)) wb.define('base:b', road(2))");
    assert_profiles(on, STRIPS "wb.get 'stock:asphalt' wb.override('base:b', road(7))", "base:b 7|");
    on->desc.path = "mods/base/main.lua";
    assert_profiles(on, "", "base:a 1|base:b 2|");
}

static void run_in(lua_State *L, const char *text) {
    if (luaL_dostring(L, text)) fail_msg("%s", lua_tostring(L, -1));
}

static void a_host_opens_the_module_in_its_own_state(void **state) {
    (void)state;
    test_context test;
    test_context_open(&test, 2);
    lua_State *L = luaL_newstate();
    luaL_openlibs(L);
    assert_ok(wbm_lua_open(L, test.context, &error));
    assert_fails(wbm_lua_open(L, test.context, &error), WBM_ERROR_INVALID, "already open");
    assert_int_equal(lua_gettop(L), 0);
    run_in(
        L,
        "wb = require 'wayberm' world, paint = wb.world {}, wb.material {} wb.world {}\n"
        "road = world:road { profile = wb.profile {\n"
        "  right = { wb.section { surfaces = { { material = 'stock:asphalt', points = { { 0, 0 }, { 3, 0 } } } } } }\n"
        "}, points = { { 0, 0 }, { 50, 0 } } } return world");
    wbm_snapshot *snapshot = NULL;
    assert_ok(wbm_world_commit(wbm_lua_to_world(L, -1), &snapshot, &error));
    assert_near(wbm_snapshot_stats(snapshot).road_metres, 50, 1e-9);

    wbm_lua_close(L);
    assert_null(wbm_lua_to_world(L, -1));
    wbm_context_destroy(test.context);
    run_in(L, "assert(not pcall(wb.world, {}) and not pcall(world.wait, world) and not pcall(road.at, road, 0))\n"
              "paint:release()");
    lua_close(L);
    assert_int_equal(test.heap.blocks, 0);
}

static void garbage_goes_back_to_the_host_but_for_a_few_megabytes(void **state) {
    stage *on = *state;
    assert_runs(on, "local many = {} for i = 1, 200000 do many[i] = { i } end\n"
                    "assert(collectgarbage 'count' > 12000) many = nil collectgarbage()");
    assert_in_range(on->test.heap.bytes, 0, 6 << 20);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(the_state_outlives_a_reload_with_its_shape),
        stage_test(what_is_no_plain_data_is_left_out_with_a_warning),
        stage_test(a_state_that_is_cut_short_is_an_error),
        stage_test(random_numbers_are_the_same_in_each_run),
        stage_test(returned_profiles_come_first_and_in_a_fixed_order),
        stage_test(garbage_goes_back_to_the_host_but_for_a_few_megabytes),
        cmocka_unit_test(a_host_opens_the_module_in_its_own_state),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
