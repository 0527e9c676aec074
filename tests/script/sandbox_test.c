/* The budgets of time and memory, and the folders that a script may read. */
#include "runtime/budget/budget.h"
#include "scenes.h"
#include "wayberm/disk.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define SPIN "local function spin() while true do end end "
#define MEGABYTE ((size_t)1 << 20)

static void no_endless_loop_outlasts_the_budget(void **state) {
    static const char *const loops[] = {
        "while true do end",
        "::again:: goto again",
        "local function f() return f() end f()",
        SPIN "while true do pcall(spin) end",
        SPIN "while true do xpcall(spin, spin) end",
        SPIN "xpcall(error, spin)",
        SPIN "local guard <close> = setmetatable({}, { __close = spin }) spin()",
        SPIN "setmetatable({}, { __gc = spin }) collectgarbage()",
        SPIN "local mt = { __gc = true } setmetatable({}, mt) mt.__gc = spin collectgarbage()",
        SPIN "coroutine.wrap(spin)()",
        SPIN "while true do coroutine.resume(coroutine.create(spin)) end",
        SPIN "coroutine.wrap(function() local guard <close> = setmetatable({}, { __close = spin }) spin() end)()",
        SPIN "local co = coroutine.create(function() local guard <close> = setmetatable({}, { __close = spin }) "
             "coroutine.yield() end) coroutine.resume(co) coroutine.close(co)",
        "local all = {} for i = 1, 200 do all[i] = coroutine.wrap(function() while true do coroutine.yield() end end) "
        "end "
        "while true do for _, go in ipairs(all) do go() end end",
        SPIN "error(setmetatable({}, { __tostring = spin }))",
        SPIN "getmetatable('').__index = spin return ('').x",
        SPIN "load(spin)",
        "load('while true do end')()",
        "('a'):rep(5000):find(('a*'):rep(20) .. 'b')",
        "('a'):rep(5000):match('(.-)(.-)(.-)(.-)b')",
        "('a'):rep(60):gsub(('a?'):rep(60) .. ('a'):rep(60) .. 'b', '')",
        "for _ in ('('):rep(1e6):gmatch('%b()') do end",
        "('a'):rep(4e6):find(('a'):rep(2e6) .. 'b', 1, true)",
        "while true do (''):rep(1e18) end",
        "table.move({}, 1, 1e18, 2)",
        "table.insert(setmetatable({}, { __len = function() return 1e18 end }), 1, 0)",
        "table.remove(setmetatable({}, { __len = function() return 1e18 end }), 1)",
        "table.sort(setmetatable({}, { __len = function() return 2e9 end, __index = rawlen, __newindex = rawequal }))",
        "table.concat(setmetatable({}, { __index = table.concat }), '', 1, 1e18)",
        WB "local world = wb.world {} while true do world:wait() end",
        WB "local world = wb.world {} local pad = world:pad { outline = { { 0, 0 }, { 9, 0 }, { 0, 9 } } } "
           "for h = 1, math.huge do pad:update { height = h % 9 } world:hash() end",
    };
    stage *on = *state;
    for (size_t i = 0; i < sizeof loops / sizeof *loops; i++) {
        /* A slow machine may use the budget up before the first line. */
        on->desc.seconds = 0.01;
        while (stage_run(on, loops[i]) == WBM_ERROR_SCRIPT && !strstr(wbm_script_report(on->script), ":1: ") &&
               on->desc.seconds < 1) {
            on->desc.seconds *= 4;
        }
        const char *report = wbm_script_report(on->script);
        if (!strstr(report, ":1: the script was stopped: it ran for its limit of"))
            fail_msg("%s\n%s", loops[i], report);
    }
}

static void a_hoard_is_stopped_at_its_line(void **state) {
    static const char *const hoards[] = {
        "\nlocal all = {} while true do all[#all + 1] = ('x'):rep(1 << 16) .. #all end",
        "\nlocal all = {} while true do all[#all + 1] = 1 end",
        "\nlocal all while true do pcall(function() while true do all = { all } end end) end",
        "\nlocal text = 'x' while true do text = text .. text end",
        "\nlocal text = ('x'):rep(2e9)",
        "\ncoroutine.wrap(function() return ('x'):rep(2e9) end)()",
        "\ncollectgarbage 'stop' local all = {} while true do all[#all + 1] = {} end",
        "\nlocal all = {} while true do all[#all + 1] = io.open 'big.txt' end",
        (WB "\nwb.field.x:grid { samples = { 4096, 4096 } }"),
        (WB "local parts = {} for i = 1, 50 do parts[i] = { sphere = i } end local all = {}\n"
            "while true do all[#all + 1] = wb.model { parts = parts } end"),
        (WB "local world, street = wb.world {}, wb.get 'stock:street'\nfor z = 0, 1e5, 50 do "
            "world:road { profile = street, points = { { 0, z }, { 5000, z } } } world:stats() end"),
    };
    stage *on = *state;
    static const char big[MEGABYTE];
    scratch_write_bytes("big.txt", big, sizeof big);
    on->desc.memory = 4 * MEGABYTE;
    on->desc.seconds = -1;
    for (size_t i = 0; i < sizeof hoards / sizeof *hoards; i++) {
        assert_reports(on, hoards[i], "main.lua:2: ", "more memory than its limit of 4 MB");
    }
}

static void garbage_is_not_held(void **state) {
    stage *on = *state;
    on->desc.memory = 4 * MEGABYTE;
    assert_runs(on, "local kept = ('x'):rep(3 << 20) for i = 1, 200 do local _ = ('y'):rep(1 << 17) .. i end");
}

static void dead_models_are_collected_before_they_pile_up(void **state) {
    assert_runs(*state, WB "collectgarbage 'stop' local parts = {} for i = 1, 50 do parts[i] = { sphere = i } end\n"
                           "local first = wb.resources().bytes wb.model { parts = parts }\n"
                           "local each = wb.resources().bytes - first\n"
                           "for _ = 1, (100 << 20) // each do\n"
                           "  wb.model { parts = parts } assert(wb.resources().bytes < 40 << 20)\n"
                           "end");
}

static wbm_status call_global(wbm_script *script, const char *name, wbm_error *error) {
    lua_getglobal(wbm_script_lua(script), name);
    return wbm_script_call(script, 0, 0, error);
}

static void each_call_of_the_host_has_its_own_time(void **state) {
    stage *on = *state;
    on->desc.seconds = 0.4;
    assert_runs(on, SPIN "co = coroutine.create(function()\n"
                         "  local guard <close> = setmetatable({}, { __close = spin }) spin() end)\n"
                         "function slow() coroutine.resume(co) end\n"
                         "function quick() coroutine.close(co) print 'fine' end");
    assert_fails(call_global(on->script, "slow", &error), WBM_ERROR_SCRIPT, "main.lua:1: the script was stopped");
    assert_ok(call_global(on->script, "quick", &error));
    assert_string_equal(on->printed, "fine|");
    assert_int_equal(lua_gettop(wbm_script_lua(on->script)), 0);
}

static int wait_for_engine(lua_State *L) {
    const struct timespec pause = {.tv_nsec = (long)(1e9 * lua_tonumber(L, 1))};
    wbm_lua_begin_wait(L);
    nanosleep(&pause, NULL);
    wbm_lua_end_wait(L);
    return 0;
}

static void the_longest_wait_of_each_line_is_free(void **state) {
    stage *on = *state;
    on->desc.seconds = 0.4;
    assert_runs(on, "local function ask(seconds) wait(seconds) end\n"
                    "function patient() ask(0) ask(0.7) ask(0)\n"
                    "  wait(0.7) return 1 end");
    lua_register(wbm_script_lua(on->script), "wait", wait_for_engine);
    assert_ok(call_global(on->script, "patient", &error));
}

/* Each wait takes at least the time that it asks for, so counting them measures the script and not the machine. */
static void a_loop_of_waits_is_stopped_within_twice_the_limit(void **state) {
    stage *on = *state;
    on->desc.seconds = 1;
    assert_runs(on, "function loop(round) waited = 0\n"
                    "  while true do waited = waited + round pcall(wait, round) end end\n"
                    "function once() wait(0.05) wait(0.05) assert(waited < 2) end");
    lua_register(wbm_script_lua(on->script), "wait", wait_for_engine);
    static const double rounds[] = {0.05, 0.6};
    for (size_t i = 0; i < sizeof rounds / sizeof *rounds; i++) {
        lua_getglobal(wbm_script_lua(on->script), "loop");
        lua_pushnumber(wbm_script_lua(on->script), rounds[i]);
        assert_fails(wbm_script_call(on->script, 1, 0, &error), WBM_ERROR_SCRIPT, "main.lua:2: the script was stopped");
        assert_non_null(strstr(wbm_script_report(on->script), "make the edits first"));
        assert_ok(call_global(on->script, "once", &error));
    }
}

static void *interrupt_soon(void *script) {
    nanosleep(&(struct timespec){.tv_nsec = 20000000}, NULL);
    wbm_script_interrupt(script);
    return NULL;
}

static void another_thread_interrupts_even_a_trusted_script(void **state) {
    stage *on = *state;
    on->desc.trusted = true;
    assert_runs(on, SPIN "function run() while true do xpcall(coroutine.wrap(spin), spin) end end");
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, interrupt_soon, on->script), 0);
    assert_fails(call_global(on->script, "run", &error), WBM_ERROR_CANCELLED, "interrupted");
    pthread_join(thread, NULL);
    assert_fails(call_global(on->script, "print", &error), WBM_ERROR_CANCELLED, "interrupted");
}

static void a_finalizer_cannot_hold_up_the_end(void **state) {
    assert_runs(*state, SPIN "kept = setmetatable({}, { __gc = spin })");
}

static void coroutines_that_close_each_other_do_not_overflow(void **state) {
    assert_reports(*state,
                   "local last for _ = 1, 5000 do local before = last\n"
                   "  last = coroutine.create(function() local guard <close> = setmetatable({}, {\n"
                   "    __close = function() if before then assert(coroutine.close(before)) end end })\n"
                   "    coroutine.yield() end)\n"
                   "  coroutine.resume(last) end assert(coroutine.close(last))",
                   "limit of 8");
}

static void nothing_outside_the_folders_is_read_without_trust(void **state) {
    static const char *const reads[] = {
        "assert(io.open '../scene-2/x.lua')",
        "assert(io.open 'sub/../../scene-2/x.lua')",
        "assert(io.open '..\\\\scene-2\\\\x.lua')",
        "assert(io.open 'door/x.lua')",
        "assert(io.open 'door/../scene-2/x.lua')",
        "assert(io.open 'link.lua')",
        "for _ in io.lines 'link.lua' do end",
        "dofile '../scene-2/x.lua'",
        "assert(loadfile '../scene-2/x.lua')",
        "require 'link'",
        "require '../scene-2/x'",
        "load('assert(io.open \"x.lua\")', '@scene-2/fake.lua')()",
        (WB "wb.field.heightmap { file = '../scene-2/x.asc' }"),
        "assert(io.open('scene/new.txt', 'w')):close()",
    };
    stage *on = *state;
    write_file("scene/sub/x.lua", "");
    write_file("scene-2/x.lua", "");
    write_file("scene-2/x.asc", "ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 1\n5 5\n5 5\n");
    const bool has_links = scratch_link("../scene-2", "scene/door") &&
                           scratch_link("../scene-2/x.lua", "scene/link.lua") && scratch_link("sub", "scene/inner");
    on->desc.path = "scene/main.lua";
    for (size_t i = 0; i < sizeof reads / sizeof *reads; i++) {
        if (!has_links && (strstr(reads[i], "door") || strstr(reads[i], "link"))) continue;
        on->desc.trusted = false;
        assert_reports(on, reads[i], "--trust allows it");
        on->desc.trusted = true;
        assert_runs(on, reads[i]);
    }
    on->desc.trusted = false;
    assert_reports(on, "assert(io.open '../not/there')", "--trust");
    assert_reports(on, "assert(io.open 'not/there')", "No such file", "!--trust");
    assert_runs(on, "assert(io.open '../scene/sub/x.lua')");
    if (has_links) assert_runs(on, "assert(io.open 'inner/x.lua')");

    char outside[WBM_MAX_PATH], text[WBM_MAX_PATH + 32];
    assert_ok(wbm_disk_resolve("scene-2/x.lua", outside, &error));
    snprintf(text, sizeof text, "assert(io.open [[%s]])", outside);
    assert_reports(on, text, "--trust");
#ifdef _WIN32
    assert_runs(on, "assert(io.open [[..\\SCENE\\Sub\\X.LUA]])");
    assert_reports(on, "assert(io.open [[..\\SCENE-2\\x.lua]])", "--trust");
    assert_reports(on, "assert(io.open 'sub/nul')", "--trust");
#endif
}

static void bytecode_needs_trust(void **state) {
    stage *on = *state;
    on->desc.trusted = true;
    assert_runs(on, "local file = io.open('compiled.lua', 'wb') file:write(string.dump(load 'return 7')) file:close()\n"
                    "assert(require 'compiled' == 7)");
    on->desc.trusted = false;
    assert_reports(on, "require 'compiled'", "bytecode", "--trust");
    assert_reports(on, "assert(load(io.open('compiled.lua'):read 'a', 'x', 'b'))", "binary chunk", "--trust");
}

static void what_the_sandbox_leaves_out_says_so(void **state) {
    assert_reports(*state, "os.getenv 'HOME'", "--trust");
    assert_reports(*state, "debug.sethook()", "--trust");
    assert_reports(*state, "package.path = ''", "--trust");
}

static void files_inside_read_as_in_plain_lua(void **state) {
    stage *on = *state;
    write_file("points.csv", "1 2.5\nsecond\nthird");
    write_file("empty.txt", "");
    write_file("values.lua", "return x, 2");
    assert_runs(on, "local file <close> = assert(io.open 'points.csv')\n"
                    "print(file:read('n', 'n')) print(file:seek 'end', io.type(file), io.open('empty.txt'):read 'a')\n"
                    "for line in io.lines 'points.csv' do io.write(#line, ' ') end\n"
                    "print(loadfile('values.lua', 't', { x = 1 })()) print(dofile 'values.lua') io.write 'rest'");
    assert_string_equal(on->printed, "1\t2.5|18\tfile\t|5 6 5 1\t2|nil\t2|rest|");
}

/* The nearest doubles, where the GNU library's own are one off. */
static void math_is_the_projects_own_with_or_without_trust(void **state) {
    stage *on = *state;
    for (int trusted = 0; trusted < 2; trusted++) {
        on->desc.trusted = trusted;
        assert_runs(on, "assert(math.sin(653) == -0x1.be93c06942ae9p-2 and math.cos(200) == 0x1.f2e1536cad6e9p-2)\n"
                        "assert(math.log(8, 2) == 3 and math.log(1000, 10) == 3 and math.log(1, 7) == 0)\n"
                        "assert(math.atan(1) == math.pi / 4 and math.atan(1, 0) == math.pi / 2 and math.exp '0' == 1)");
        assert_reports(on, "math.sin {}", "bad argument #1 to 'sin'");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(no_endless_loop_outlasts_the_budget),
        stage_test(a_hoard_is_stopped_at_its_line),
        stage_test(garbage_is_not_held),
        stage_test(dead_models_are_collected_before_they_pile_up),
        stage_test(each_call_of_the_host_has_its_own_time),
        stage_test(the_longest_wait_of_each_line_is_free),
        stage_test(a_loop_of_waits_is_stopped_within_twice_the_limit),
        stage_test(another_thread_interrupts_even_a_trusted_script),
        stage_test(a_finalizer_cannot_hold_up_the_end),
        stage_test(coroutines_that_close_each_other_do_not_overflow),
        stage_test(nothing_outside_the_folders_is_read_without_trust),
        stage_test(math_is_the_projects_own_with_or_without_trust),
        stage_test(bytecode_needs_trust),
        stage_test(what_the_sandbox_leaves_out_says_so),
        stage_test(files_inside_read_as_in_plain_lua),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
