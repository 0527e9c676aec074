/* What a modder is told when a script is wrong, however its files were saved. */
#include "scenes.h"

#include <stdio.h>
#include <string.h>

static void a_report_has_the_place_the_line_and_the_calls(void **state) {
    stage *on = *state;
    write_file("lib/paint.lua", WB "\n"
                                   "local function paint(name)\n"
                                   "  local made = wb.material {\n"
                                   "    name = name,\n"
                                   "    colour = '#102030',\n"
                                   "  }\n"
                                   "  return made\n"
                                   "end\n"
                                   "return { all = function() local made = paint('kerb') return made end }\n");
    write_file("main.lua", "local paints = require 'lib.paint'\n\npaints.all()\n");
    assert_int_equal(stage_run(on, NULL), WBM_ERROR_SCRIPT);
    assert_string_equal(wbm_script_report(on->script),
                        "lib/paint.lua:3: material \"kerb\": colour: unknown key, did you mean \"color\"?\n"
                        "     3 |   local made = wb.material {\n"
                        "     5 |     colour = '#102030',\n"
                        "  called from lib/paint.lua:9, in all\n"
                        "  called from main.lua:3");
}

static void the_error_has_the_first_line_of_the_report(void **state) {
    stage *on = *state;
    write_file("main.lua", "\nerror('100% %s wrong')");
    wbm_error error;
    assert_int_equal(wbm_script_create(on->test.context, &on->desc, &on->script, NULL), WBM_OK);
    assert_string_equal(wbm_script_report(on->script), "");
    assert_int_equal(wbm_script_run(on->script, &error), WBM_ERROR_SCRIPT);
    assert_string_equal(error.message, "main.lua:2: 100% %s wrong");
}

static void a_long_file_name_is_given_whole(void **state) {
    stage *on = *state;
    char path[256], place[300];
    for (int padding = 20; padding < 40; padding++) {
        snprintf(path, sizeof path, "Meine Straßen/%0*d/côte d'azur.lua", padding, 7);
        snprintf(place, sizeof place, "%s:2: ", path);
        on->desc.path = path;
        assert_reports(on, "\nlocal x = nil + 1", place, "2 | local x", "!...");
        assert_reports(on, "\nlocal x = = 1", place, "2 | local x", "!...");
        assert_reports(on, "\n" WB "wb.material { grip = 'a' }", place, "!...");
        assert_reports(on, "local f = coroutine.wrap(function()\nerror('inside') end)\nf()", place, "!...");
    }
}

static void every_kind_of_line_end_and_start_counts_the_same_lines(void **state) {
    static const char *const texts[] = {
        "\xef\xbb\xbf-- one\r\n\r\nerror('here')\r\n",
        "-- one\r\rerror('here')\r",
        "#!/usr/bin/env wayberm\n\nerror('here')",
        "\xef\xbb\xbf#!wayberm\r\n\nerror('here')\r\n\x1a",
    };
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        assert_reports(*state, texts[i], "main.lua:3: here\n     3 | error('here')", "!\r");
    }
}

static void windows_1252_is_read_as_its_letters(void **state) {
    assert_runs(*state, "assert('Stra\xdf"
                        "e \x80' == 'Stra\\u{df}e \\u{20ac}') -- caf\xe9");
    assert_reports(*state,
                   "error('Stra\xdf"
                   "e')",
                   "main.lua:1: Straße", "| error('Straße')");
}

static void a_file_with_a_byte_order_mark_runs_in_any_encoding(void **state) {
    static const char *const files[] = {"\xff\xfex\0=\0001\0", "\xfe\xff\0x\0=\0001", "\xef\xbb\xbfx = 1"};
    for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
        scratch_write_bytes("wide.lua", files[i], 8);
        assert_runs(*state, "require 'wide' assert(x == 1)");
    }
}

static void utf16_without_a_mark_is_refused_with_the_cure(void **state) {
    static const char *const files[] = {"x\0=\0001\0\n\0", "\0x\0=\0001\0\n", "-\0-\0x\0\n\0"};
    for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
        scratch_write_bytes("wide.lua", files[i], 8);
        assert_reports(*state, "require 'wide'", "wide.lua:1: ", "UTF-16", "as UTF-8", "called from main.lua:1");
    }
}

static void no_name_steers_the_terminal_or_adds_a_line(void **state) {
    stage *on = *state;
    assert_reports(on, WB "wb.material { name = 'a\\27[2J\\nb\\u{9b}', colour = 1 }",
                   "material \"a\\x1b[2J\\nb\\xc2\\x9b\": colour");
    write_file("mods/m/mod.lua", "return { name = 'm', version = '1\\n\\27[0m' }");
    write_file("mods/m/init.lua", "error 'two\\nlines'");
    assert_reports(on, "", "two\nlines", "in mod \"m\" 1\\n\\x1b[0m");
}

static void any_value_may_be_raised(void **state) {
    assert_reports(*state, "\nerror({ code = 3 })", "main.lua:2: ", "a table");
    assert_reports(*state, "\nerror({ message = 'no road' })", "main.lua:2: no road");
    assert_reports(*state, "\nerror()", "main.lua:2: ", "nil");
    assert_reports(*state, "\nerror(404)", "main.lua:2: ", "404");
    assert_reports(*state, "\nassert(false, 'plain')", "main.lua:2: plain");
    assert_reports(*state, "error(setmetatable({}, { __tostring = function() return 'told' end }))",
                   "main.lua:1: told");
    assert_reports(*state, "error(setmetatable({}, { __tostring = error }))", "main.lua:1: ", "a table");
    assert_reports(*state, "error('a\\27[2Jb\\255')", "main.lua:1: a\\x1b[2Jb\\xff");
    assert_reports(*state, "error(('x'):rep(1e6))", "xxx...\n     1 | error");
}

static void an_error_for_the_caller_shows_the_callers_line(void **state) {
    assert_reports(*state, "local function f() error('yours', 2) end\nf()", "main.lua:2: yours\n     2 | f()");
}

static void the_calls_within_coroutines_are_shown(void **state) {
    assert_reports(*state,
                   "local function fall() error('deep') end\n"
                   "local inner = coroutine.wrap(function() fall() end)\n"
                   "local outer = coroutine.wrap(function() inner() end)\n"
                   "for _ = 1, 2 do pcall(coroutine.wrap(function() fall() end)) end\n"
                   "outer()",
                   "main.lua:1: deep", "from main.lua:2\n  called from main.lua:3\n  called from main.lua:5",
                   "!main.lua:4");
}

static void endless_recursion_gives_a_short_report(void **state) {
    stage *on = *state;
    assert_reports(on, "local function f() return 1 + f() end\nf()", "main.lua:1: stack overflow", "calling itself");
    assert_reports(on, "local g\nlocal function f() return 1 + g() end\ng = function() return 1 + f() end\nf()",
                   "stack overflow", "further calls");
    assert_true(strlen(wbm_script_report(on->script)) < 1000);
    assert_reports(on, "local t = {} setmetatable(t, { __index = function(_, k) return t[k] end }) return t.x",
                   "main.lua:1: ", "stack overflow");
    assert_reports(on, "local function f() string.gsub('a', 'a', f) end f()", "main.lua:1: ", "stack overflow");
    assert_reports(on, "local function f() coroutine.wrap(f)() end f()", "main.lua:1: ", "stack overflow");
}

static void slips_in_plain_lua_get_a_hint(void **state) {
    assert_reports(*state, WB "wb.materail {}", "did you mean \"material\"?");
    assert_reports(*state, WB "wb.field.perlim {}", "did you mean \"perlin\"?");
    assert_reports(*state, "local world = {} print(wrold.time)", "did you mean \"world\"?");
    assert_reports(*state, "print(math.flor(1))", "did you mean \"floor\"?");
    assert_reports(*state, "wb.world {}", "local wb = require \"wayberm\"");
    assert_reports(*state, "local x = “a”", "curly quote");
    assert_reports(*state, "local größe = 1", "only in strings and comments");
    assert_reports(*state, "x = 'textures\\grass.png'", "backslash");
    assert_reports(*state, "x = 1 x += 1", "x = x + 1");
    assert_reports(*state, "\x1b[32mx = 1", "main.lua:1: ", "escape code");
    assert_reports(*state, "if 1 != 2 then end", "~=");
    assert_reports(*state, "local t = {\n a = 1\n b = 2 }", "main.lua:3: ", "comma");
    assert_reports(*state, "local t = {} t.zebra()", "!did you mean");
}

static void the_engines_own_lua_is_left_out(void **state) {
    assert_reports(*state, "local stock = require 'wayberm.stock'\n" WB "wb.override('stock:asphalt', 1)",
                   "main.lua:2: override", "!wayberm/");
}

static void a_missing_scene_is_named(void **state) {
    stage *on = *state;
    assert_reports(on, NULL, "main.lua", "No such file");
    write_file("town/other.lua", "");
    on->desc.path = "town";
    assert_reports(on, NULL, "town/main.lua");
    write_file("town/main.lua", "require 'other'");
    assert_runs(on, NULL);
}

static void require_finds_modules_beside_the_caller_and_the_scene(void **state) {
    stage *on = *state;
    write_file("scene/lib/init.lua", "return require 'part' .. require 'top'");
    write_file("scene/lib/part.lua", "runs = (runs or 0) + 1 return 'inner '");
    write_file("scene/part.lua", "return 'outer'");
    write_file("scene/top.lua", "return ...");
    on->desc.path = "scene/main.lua";
    assert_runs(on, "print(require 'lib', require 'part', require 'lib.part', require './lib/part', runs)");
    assert_string_equal(on->printed, "inner top\touter\tinner \tinner \t1|");
}

static void require_says_where_it_looked(void **state) {
    write_file("kerbs.lua", "require 'walls'");
    write_file("walls.lua", "\nrequire 'kerbs'");
    assert_reports(*state, "require 'krebs'", "main.lua:1: ", "\"krebs.lua\"", "did you mean \"kerbs\"?");
    assert_reports(*state, "require 'kerbs.lua'", "did you mean \"kerbs\"?");
    assert_reports(*state, "require 'wayberm.stok'", "did you mean \"wayberm.stock\"?");
    assert_reports(*state, "require 'kerbs'", "walls.lua:2: ", "cycle", "called from kerbs.lua:1");
}

static void a_file_name_stays_relative_to_the_script_that_named_it(void **state) {
    write_file("lib/data/ramp.asc", "ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 1\n5 5\n5 5\n");
    write_file("ramp.asc", "ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 1\n9 9\n9 9\n");
    write_file("lib/hill.lua", WB "return wb.field.heightmap { file = 'data\\\\ramp.asc' }");
    assert_runs(*state, "local hill = require 'lib.hill':with { name = 'a' }:with { name = 'b' }\n"
                        "assert(hill:at(0, 0) == 5 and hill.file == 'data\\\\ramp.asc')\n"
                        "assert(hill:with { file = 'ramp.asc' }:at(0, 0) == 9)");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(a_report_has_the_place_the_line_and_the_calls),
        stage_test(the_error_has_the_first_line_of_the_report),
        stage_test(a_long_file_name_is_given_whole),
        stage_test(every_kind_of_line_end_and_start_counts_the_same_lines),
        stage_test(windows_1252_is_read_as_its_letters),
        stage_test(a_file_with_a_byte_order_mark_runs_in_any_encoding),
        stage_test(utf16_without_a_mark_is_refused_with_the_cure),
        stage_test(no_name_steers_the_terminal_or_adds_a_line),
        stage_test(any_value_may_be_raised),
        stage_test(an_error_for_the_caller_shows_the_callers_line),
        stage_test(the_calls_within_coroutines_are_shown),
        stage_test(endless_recursion_gives_a_short_report),
        stage_test(slips_in_plain_lua_get_a_hint),
        stage_test(the_engines_own_lua_is_left_out),
        stage_test(a_missing_scene_is_named),
        stage_test(require_finds_modules_beside_the_caller_and_the_scene),
        stage_test(require_says_where_it_looked),
        stage_test(a_file_name_stays_relative_to_the_script_that_named_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
