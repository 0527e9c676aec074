/* Finding mods, their order, and what is said when they do not fit together. */
#include "scenes.h"

#include <stdio.h>
#include <string.h>

static void write_mod(const char *name, const char *depends, const char *code) {
    char path[128], text[512];
    snprintf(path, sizeof path, "mods/%s/mod.lua", name);
    snprintf(text, sizeof text, "return { name = '%s', version = '1.2', depends = { %s } }", name, depends);
    write_file(path, text);
    snprintf(path, sizeof path, "mods/%s/init.lua", name);
    snprintf(text, sizeof text, WB "print '%s'\n%s", name, code);
    write_file(path, text);
}

#define DEFINE_PAINT "wb.define('base:paint', wb.material { grip = 0.1 })"

static void mods_run_by_dependency_then_by_name_and_before_the_scene(void **state) {
    stage *on = *state;
    write_mod("apple", "'pear'", "");
    write_mod("zebra", "", "");
    write_mod("pear", "'stock'", "");
    write_mod("fig", "", "");
    write_mod("date", "'apple', 'zebra'", "");
    write_file("mods/README.txt", "");
    write_file("mods/pictures/notes.txt", "");
    write_file("mods/.old/init.lua", "error 'hidden'");
    assert_runs(on, "print 'scene'");
    assert_string_equal(on->printed, "fig|pear|apple|zebra|date|scene|");
}

static void a_folder_may_be_one_mod_and_may_be_given_twice(void **state) {
    stage *on = *state;
    write_mod("one", "", "");
    write_mod("two", "", "");
    on->desc.mod_folders = (const char *[]){"mods/two/", "./mods"};
    on->desc.mod_folder_count = 1;
    assert_runs(on, "");
    assert_string_equal(on->printed, "two|");
    on->desc.mod_folder_count = 2;
    assert_runs(on, "");
    assert_string_equal(on->printed, "one|two|");
    on->desc.mod_folders = (const char *[]){"mdos", "mods"};
    assert_reports(on, "", "\"mdos\"", "No such file");
}

static void a_missing_dependency_names_both_mods(void **state) {
    write_mod("base", "", "");
    write_mod("wider", "'bsae'", "");
    assert_reports(*state, "", "mods/wider/mod.lua", "\"wider\" depends on \"bsae\"", "did you mean \"base\"?");
}

static void a_cycle_names_its_mods_and_no_others(void **state) {
    stage *on = *state;
    write_mod("a", "'b'", "");
    write_mod("b", "'c'", "");
    write_mod("c", "'d'", "");
    write_mod("d", "'b'", "");
    assert_reports(on, "", "cycle", "\"b\" needs \"c\", which needs \"d\", which needs \"b\"", "!\"a\"");
    assert_string_equal(on->printed, "");
    write_mod("d", "'d'", "");
    assert_reports(on, "", "cycle: \"d\" needs \"d\"");
}

static void a_broken_manifest_is_named(void **state) {
    write_file("mods/odd/init.lua", "");
    assert_reports(*state, "", "mods/odd/mod.lua: is missing");
    write_file("mods/odd/mod.lua", "name = 'odd'");
    assert_reports(*state, "", "mods/odd/mod.lua", "must return {");
    write_file("mods/odd/mod.lua", "return {\n name = 'odd',\n depend = {} }");
    assert_reports(*state, "", "mods/odd/mod.lua:1: ", "did you mean \"depends\"?", "3 |  depend = {}");
    write_file("mods/odd/mod.lua", "return { name = 'odd', depends = 'base' }");
    assert_reports(*state, "", "mods/odd/mod.lua", "depends: must be a list");
    write_file("mods/odd/mod.lua", "return { version = 1 }");
    assert_reports(*state, "", "mods/odd/mod.lua", "name: is missing");
    write_file("mods/odd/mod.lua", "\xef\xbb\xbfreturn { name = 'odd', version = 2, author = 'me' }\r\n");
    assert_runs(*state, "");
    write_file("mods/odd copy/mod.lua", "return { name = 'odd' }");
    assert_reports(*state, "", "two mods are named \"odd\"", "mods/odd/", "mods/odd copy/");
    write_file("mods/odd copy/mod.lua", "return { name = 'even' }");
    assert_reports(*state, "", "mods/odd copy/init.lua: is missing");
}

static void an_error_names_the_mod_that_it_is_in(void **state) {
    write_mod("base", "", "return function()\n wb.material { grip = {} } end");
    assert_reports(*state, "require 'base'()", "mods/base/init.lua:3: ", "\n  in mod \"base\" 1.2", "from main.lua:1");
}

static void a_name_defined_twice_names_both_mods(void **state) {
    write_mod("base", "", DEFINE_PAINT);
    write_mod("copy", "", DEFINE_PAINT);
    assert_reports(*state, "", "mods/copy/init.lua:2: ", "\"base:paint\"", "twice",
                   "mod \"base\" (mods/base/init.lua:2)", "mod \"copy\"");
}

static void an_unknown_name_says_what_is_known_of_its_mod(void **state) {
    write_mod("base", "", DEFINE_PAINT);
    assert_reports(*state, WB "wb.get 'base:piant'", "in mod \"base\", did you mean \"base:paint\"?");
    assert_reports(*state, WB "wb.get 'rural:gate'", "no mod \"rural\" is loaded");
    write_mod("addon", "", "wb.get 'base:paint'");
    assert_reports(*state, "", "mod \"base\" has not run yet", "depends", "in mod \"addon\"");
    write_mod("addon", "", "require 'base'");
    assert_reports(*state, "", "mod \"base\" has not run yet");
}

static void note_warning(void *user, const wbm_problem *problem) {
    char *all = user;
    snprintf(all + strlen(all), 512 - strlen(all), "%s: %s|", problem->code, problem->message);
}

static void two_overrides_warn_once_and_say_who_won(void **state) {
    stage *on = *state;
    char warnings[512] = "";
    write_mod("base", "", DEFINE_PAINT);
    write_mod("icy", "'base'", "wb.override('base:paint', wb.material { grip = 0.2 })");
    assert_runs(on, "");
    wbm_script_visit_warnings(on->script, note_warning, warnings);
    assert_string_equal(warnings, "");
    write_mod("sticky", "'base'", "for _ = 1, 3 do wb.override('base:paint', wb.material { grip = 0.3 }) end");
    assert_runs(on, WB "assert(wb.get('base:paint').grip == 0.3)");
    wbm_script_visit_warnings(on->script, note_warning, warnings);
    assert_string_equal(warnings,
                        "overridden_twice: \"base:paint\" is overridden by mod \"icy\" (mods/icy/init.lua:2) and "
                        "then by mod \"sticky\" (mods/sticky/init.lua:2), which wins|");
}

static void each_mod_has_modules_of_its_own(void **state) {
    stage *on = *state;
    write_mod("a", "", "print((require 'lib.deep'))");
    write_mod("b", "'a'", "print(require 'util', require 'a.util')");
    write_file("mods/a/lib/deep.lua", "return require 'util'");
    write_file("mods/a/util.lua", "return 'of a'");
    write_file("mods/b/util.lua", "return 'of b'");
    write_file("util.lua", "return 'of the scene'");
    assert_runs(on, "print((require 'util'))");
    assert_string_equal(on->printed, "a|of a|b|of b\tof a|of the scene|");
}

static bool is_watched(const wbm_script *script, const char *path) {
    for (size_t i = 0; i < wbm_script_file_count(script); i++) {
        if (strcmp(wbm_script_file(script, i), path) == 0) return true;
    }
    return false;
}

static void what_was_read_or_missed_is_watched(void **state) {
    stage *on = *state;
    write_mod("base", "", "");
    write_file("mods/begun/notes.txt", "");
    assert_reports(on, WB "pcall(wb.material, { texture = 'bark.png' }) require 'later'", "not found");
    static const char *const paths[] = {"main.lua",           "mods",     "mods/base/mod.lua", "mods/base/init.lua",
                                        "mods/begun/mod.lua", "bark.png", "later.lua"};
    for (size_t i = 0; i < sizeof paths / sizeof *paths; i++) assert_true(is_watched(on->script, paths[i]));
}

static void a_linked_mod_opens_its_folder_and_another_link_opens_nothing(void **state) {
    stage *on = *state;
    write_mod("base", "", "");
    write_file("work/linked/mod.lua", "return { name = 'linked' }");
    write_file("work/linked/init.lua", "print(io.open('note.txt'):read 'a')");
    write_file("work/linked/note.txt", "read");
    write_file("private/note.txt", "");
    if (!scratch_link("../work/linked", "mods/linked") || !scratch_link("../private", "mods/door")) skip();
    on->desc.path = "scene/main.lua";
    assert_reports(on, "assert(io.open '../mods/door/note.txt')", "--trust");
    assert_string_equal(on->printed, "base|read|");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(mods_run_by_dependency_then_by_name_and_before_the_scene),
        stage_test(a_folder_may_be_one_mod_and_may_be_given_twice),
        stage_test(a_missing_dependency_names_both_mods),
        stage_test(a_cycle_names_its_mods_and_no_others),
        stage_test(a_broken_manifest_is_named),
        stage_test(an_error_names_the_mod_that_it_is_in),
        stage_test(a_name_defined_twice_names_both_mods),
        stage_test(an_unknown_name_says_what_is_known_of_its_mod),
        stage_test(two_overrides_warn_once_and_say_who_won),
        stage_test(each_mod_has_modules_of_its_own),
        stage_test(what_was_read_or_missed_is_watched),
        stage_test(a_linked_mod_opens_its_folder_and_another_link_opens_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
