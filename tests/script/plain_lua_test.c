/* The functions that a script gets in the place of Lua's own behave as those do. The linked Lua is the specification.
 */
#include "scenes.h"

#include <fcntl.h>
#include <lauxlib.h>
#include <lualib.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#ifndef O_BINARY
#define O_BINARY 0
#endif

static void run_plain(stage *on) {
    (void)on;
    lua_State *L = luaL_newstate();
    luaL_openlibs(L);
    if (luaL_dofile(L, "main.lua") != LUA_OK) fprintf(stderr, "%s\n", lua_tostring(L, -1));
    lua_close(L);
}

static void run_script(stage *on) {
    if (stage_run(on, NULL) != WBM_OK) fprintf(stderr, "%s\n", wbm_script_report(on->script));
}

/* Gives what `run` writes to the standard output. */
static wbm_file capture(stage *on, void (*run)(stage *on)) {
    fflush(stdout);
    const int saved = dup(STDOUT_FILENO), file = open("output.txt", O_WRONLY | O_CREAT | O_TRUNC | O_BINARY, 0600);
    dup2(file, STDOUT_FILENO);
    run(on);
    fflush(stdout);
    dup2(saved, STDOUT_FILENO);
    close(file);
    close(saved);
    wbm_file output;
    assert_ok(wbm_context_read_file(on->test.context, "output.txt", SIZE_MAX, &output, &error));
    return output;
}

static int count_differences(const char *got, const char *wanted) {
    int count = 0;
    while (*got || *wanted) {
        const int size = (int)strcspn(got, "\n"), wanted_size = (int)strcspn(wanted, "\n");
        if (size != wanted_size || memcmp(got, wanted, (size_t)size) != 0) {
            print_error("Lua:     %.*s\nWayberm: %.*s\n", wanted_size, wanted, size, got);
            count++;
        }
        got += size + (got[size] != 0);
        wanted += wanted_size + (wanted[wanted_size] != 0);
    }
    return count;
}

static void results_errors_and_positions_are_those_of_plain_lua(void **state) {
    stage *on = *state;
    wbm_file cases;
    assert_ok(wbm_context_read_file(on->test.context, CASES, SIZE_MAX, &cases, &error));
    write_file("main.lua", cases.bytes);
    wbm_context_free_file(on->test.context, &cases);
    write_file("data.txt", "1 2.5\nsecond\nthird");
    write_file("empty.txt", "");
    write_file("values.lua", "return x, select('#', ...), nil");
    write_file("yields.lua", "return coroutine.yield(1)");
    write_file("broken.lua", "\nx = = 1");
    write_file("raises.lua", "\nerror 'raised'");

    wbm_file wanted = capture(on, run_plain);
    assert_non_null(strstr(wanted.bytes, "\nthe end\n"));
    on->desc.print = (wbm_log){0};
    int differences = 0;
    for (int trusted = 0; trusted < 2; trusted++) {
        on->desc.trusted = trusted;
        wbm_file got = capture(on, run_script);
        differences += count_differences(got.bytes, wanted.bytes);
        wbm_context_free_file(on->test.context, &got);
    }
    wbm_context_free_file(on->test.context, &wanted);
    assert_int_equal(differences, 0);
}

static void all_standard_output_reaches_the_host_in_order(void **state) {
    stage *on = *state;
    assert_runs(on, "io.write('a'):write('b', 1) io.stdout:write 'c\\nd' print 'e'");
    assert_string_equal(on->printed, "ab1c|de|");
}

static void note_warning(void *text, wbm_log_level level, const char *message) {
    if (level == WBM_LOG_WARNING) snprintf((char *)text + strlen(text), 256 - strlen(text), "%s|", message);
}

static void warnings_go_to_the_log_while_they_are_on(void **state) {
    (void)state;
    char logged[256] = "";
    wbm_context *context = NULL;
    wbm_script *script = NULL;
    write_file("main.lua", "warn 'early' warn '@on' warn('@in ', 'two\\27')\n"
                           "setmetatable({}, { __gc = function() error 'lost' end }) collectgarbage()\n"
                           "warn '@off' warn 'late'");
    assert_ok(wbm_context_create(&(wbm_context_desc){.log = {note_warning, logged}}, &context, &error));
    assert_ok(wbm_script_create(context, &(wbm_script_desc){"main.lua"}, &script, &error));
    assert_ok(wbm_script_run(script, &error));
    wbm_script_destroy(script);
    wbm_context_destroy(context);
    assert_string_equal(logged, "@in two\\x1b|error in __gc (main.lua:2: lost)|");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(results_errors_and_positions_are_those_of_plain_lua),
        stage_test(all_standard_output_reaches_the_host_in_order),
        stage_test(warnings_go_to_the_log_while_they_are_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
