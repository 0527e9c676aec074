/* The command line, and the commands that need no GL. */
#define _XOPEN_SOURCE 700 /* NOLINT(bugprone-reserved-identifier): the C library's own switch, for terminals */

#include "process.h"

#include <fcntl.h>
#include <jansson.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define GREY_ROAD ROAD("#808080")
#define HILLS "world:terrain { height = wb.field.perlin { wavelength = 64, octaves = 3 } * 4 }\n"

static void every_command_has_help_that_lists_its_own_options(void **state) {
    (void)state;
    static const char *const rows[][3] = {{"run", "--frames N", "--json"},      {"shot", "--camera X,Y,Z", "--frames"},
                                          {"check", "--strict", "--size"},      {"export", "--lod N", "--watch"},
                                          {"preview", "-o, --output", "--lod"}, {"new", "--mod ", "--output"}};
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        char line[64];
        assert_says(assert_run("wayberm --help", 0, "")->out, rows[i][0]);
        snprintf(line, sizeof line, "wayberm %s --help", rows[i][0]);
        const char *help = assert_run(line, 0, "")->out;
        assert_says(help, rows[i][1]);
        assert_null(strstr(help, rows[i][2]));
    }
    assert_says(assert_run("wayberm help shot", 0, "")->out, "shaded, wireframe, normals or tiles");
    assert_string_equal(assert_run("wayberm --version", 0, "")->out, "wayberm " WBM_VERSION "\n");
}

static void a_wrong_call_gives_2_and_says_what_would_be_right(void **state) {
    (void)state;
    static const char *const rows[][2] = {
        {"", "usage: wayberm COMMAND"},
        {"chekc a.lua", "did you mean \"check\"?"},
        {"a.lua", "did you mean \"wayberm run a.lua\"?"},
        {"check", "a name is missing"},
        {"check a.lua b.lua", "\"a.lua\" and \"b.lua\""},
        {"check a.lua --jsno", "did you mean \"--json\"?"},
        {"check a.lua -strict", "did you mean \"--strict\"?"},
        {"check a.lua --camera 1,2,3", "for another command"},
        {"check a.lua --json=yes", "takes no value"},
        {"check a.lua --threads", "--threads needs a value"},
        {"check a.lua --mods --json", "--mods needs a value"},
        {"check a.lua --threads 2.5", "a whole number from 0 to 256, not \"2.5\""},
        {"check a.lua --threads=-1", "not \"-1\""},
        {"check a.lua --simd avx", "did you mean \"avx2\"?"},
        {"export a.lua", "the output is missing"},
        {"export a.lua -o a.glb --pattern-size 100", "--pattern-size must be a power of two"},
        {"export a.lua -o a.glb --simplify 0", "a number from 0.001 to 1000"},
        {"export a.lua -o a.glb --preset godto", "did you mean \"godot\"?"},
        {"export a.lua -o a.png --collision", "--collision is for glTF"},
        {"export a.lua -o a.json --weights", "--weights go beside glTF or a heightmap"},
        {"export a.lua -o a.obj", "should end in .glb"},
        {"export a.lua -o a.glb --area 0,0,10", "X0,Z0,X1,Z1"},
        {"export a.lua -o a.glb --area 0,0,10,10,10", "X0,Z0,X1,Z1"},
        {"export a.lua -o a.glb --area 0,0,0,0", "is empty"},
        {"shot a.lua -o a.lua", "should end in .png"},
        {"shot a.lua -o a.png --size 0x600", "from 1 to 8192"},
        {"shot a.lua -o a.png --camera 1,nan,3", "not \"1,nan,3\""},
        {"shot a.lua -o a.png --time 12:75", "not \"12:75\""},
        {"shot a.lua -o a.png --view %s%n", "not \"%s%n\""},
    };
    scratch_write("a.lua", GREY_ROAD);
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        char line[128];
        snprintf(line, sizeof line, "wayberm %s", rows[i][0]);
        /* On Windows a scene alone is a dropped one. */
        if (process_is_under_wine() && strcmp(rows[i][0], "a.lua") == 0) continue;
        assert_string_equal(assert_run(line, 2, rows[i][1])->out, "");
    }
}

static void check_counts_a_scene_and_has_one_hash_however_it_is_built(void **state) {
    (void)state;
    assert_run("mkdir 'Stra\xc3\x9f"
               "e 1'",
               0, "");
    scratch_write("Stra\xc3\x9f"
                  "e 1/main.lua",
                  GREY_ROAD HILLS);
    const outcome *first = assert_run("wayberm check Stra*", 0, "");
    assert_string_equal(first->err, "");
    assert_says(first->out, "\nroads: 1 (20 m, ");
    assert_says(first->out, "\nproblems: 0\nhash: ");
    char hash[32];
    snprintf(hash, sizeof hash, "%s", strstr(first->out, "hash: "));
    assert_int_equal(strspn(hash + 6, "0123456789abcdef"), 16);
    assert_says(assert_run("wayberm check --threads 0 --simd=baseline -- Stra*/main.lua", 0, "")->out, hash);
    assert_says(assert_run("cd Stra*; wayberm check main --threads 5", 0, "")->out, hash);
}

static void a_fault_gives_1_and_names_its_file(void **state) {
    (void)state;
    scratch_write("hills.lua", GREY_ROAD "world:road { profile = plain, ponts = {} }");
    assert_string_equal(assert_run("wayberm check hills.lua", 1, "hills.lua:3:")->out, "");
    assert_run("wayberm export hills.lua -o a.glb", 1, "did you mean \"points\"?");
    assert_int_equal(access("a.glb", F_OK), -1);
    assert_run("wayberm check hils.lua", 1, "did you mean \"hills.lua\"?");
    assert_run("mkdir empty; wayberm check empty", 1, "empty/main.lua");

    scratch_write("library.lua", "return 1");
    assert_says(assert_run("wayberm check library.lua", 0, "")->out, "it makes no world");
    assert_run("wayberm export library.lua -o a.glb", 1, "library.lua: it makes no world");
    assert_run("wayberm preview library.lua -o a.png", 1, "library.lua: it has no profile");
    assert_run("wayberm check library.lua >/dev/full", 1, "cannot write to standard output");
}

static void a_warning_names_the_line_that_made_the_road(void **state) {
    (void)state;
    scratch_write("a.lua", GREY_ROAD TIGHT_ROAD);
    assert_says(assert_run("wayberm check a.lua", 0, "a.lua:3: warning: ")->out, "problems: 1");
    assert_says(assert_run("wayberm check a.lua --strict", 1, "--strict allows none")->out, "hash: ");
    assert_run("wayberm export a.lua -o a.glb", 0, "a.lua:3: warning: ");
    scratch_write("a.lua", PRELUDE("#808080") "world:terrain { cell = 8, height = 1 / wb.field.x }");
    assert_run("wayberm check a.lua --strict", 1, "[not_finite at ");
}

static void a_warning_shows_control_characters_escaped(void **state) {
    (void)state;
    scratch_write("a.lua", GREY_ROAD TIGHT_ROAD
                  "\nfor _, each in ipairs(world:roads()) do each:update { name = 'a\\27[2J\\nb' } end");
    assert_run("wayberm check a.lua", 0, "\"a\\x1b[2J\\nb\"");
    assert_run("wayberm check a\x1b.lua", 1, "a\\x1b.lua");
}

static json_t *json_of(const outcome *result) {
    json_error_t why;
    json_t *report = json_loads(result->out, 0, &why);
    if (!report) fail_msg("%s in %s", why.text, result->out);
    return report;
}

static void json_is_all_that_goes_to_standard_output(void **state) {
    (void)state;
    scratch_write("a.lua", GREY_ROAD TIGHT_ROAD "print 'printed' io.write 'written'");
    json_t *report = json_of(assert_run("wayberm check a.lua --json --strict --trust", 1, "printed"));
    int ok, roads, line;
    const char *hash, *file;
    double x, y, z;
    assert_int_equal(json_unpack(report, "{sb ss s{si} s[{ss si s[fff!]}!]}", "ok", &ok, "hash", &hash, "stats",
                                 "roads", &roads, "problems", "file", &file, "line", &line, "position", &x, &y, &z),
                     0);
    assert_false(ok);
    assert_int_equal(roads, 2);
    assert_string_equal(file, "a.lua");
    assert_int_equal(line, 3);
    assert_near(hypot(x - 30, z - 50), 0, 4);
    assert_says(assert_run("wayberm check a.lua --trust", 0, "")->out, hash);
    json_decref(report);
}

static void json_is_valid_whatever_the_text(void **state) {
    (void)state;
    if (process_is_under_wine()) skip(); /* Windows' names of files are always Unicode. */
    scratch_write("caf\xe9 \"%s\".lua", "error('\\\"\\1\\\\ %n \\u{1F697} \\xe2\\x82', 0)");
    json_t *report = json_of(assert_run("wayberm check caf* --json", 1, ""));
    assert_true(json_is_false(json_object_get(report, "ok")));
    assert_string_equal(json_string_value(json_object_get(report, "scene")), "caf\xc3\xa9 \"%s\".lua");
    assert_says(json_string_value(json_object_get(report, "error")), "\\ %n \xf0\x9f\x9a\x97 ");
    json_decref(report);

    report = json_of(assert_run("wayberm check missing.lua --json", 1, "missing.lua"));
    assert_says(json_string_value(json_object_get(report, "error")), "missing.lua");
    json_decref(report);
}

static void the_sandbox_and_its_budgets_are_options(void **state) {
    (void)state;
    scratch_write("peek.lua", "assert(os.getenv, 'no getenv')");
    assert_run("wayberm check peek.lua", 1, "peek.lua:1:");
    assert_run("wayberm check peek.lua --trust", 0, "");
    scratch_write("loop.lua", "\nwhile true do end");
    assert_run("wayberm check loop.lua --time-limit 0.05", 1, "loop.lua:2:");
    scratch_write("big.lua", "local text = ('x'):rep(8 << 20)");
    assert_run("wayberm check big.lua --memory-limit 4", 1, "memory");
    assert_run("wayberm check big.lua --memory-limit 0", 0, "");
}

static void export_writes_a_heightmap_that_a_scene_can_read_back(void **state) {
    (void)state;
    scratch_write("a.lua", PRELUDE("#808080") "world:terrain { height = wb.field.x / 4 + 10 }");
    const char *said = assert_run("wayberm export a.lua -o h.png --area -8,0,24,16 --lod 1", 0, "")->out;
    assert_says(said, "samples = { 17, 9 }, origin = { -8, 0 }, size = { 32, 16 }, range = { 8, 16 }");
    char script[512];
    snprintf(script, sizeof script,
             "local map = require('wayberm').field.heightmap { file = 'h.png', %s }\n"
             "assert(math.abs(map:at(12, 6) - 13) < 0.001)",
             strstr(said, "samples"));
    scratch_write("b.lua", script);
    assert_run("wayberm check b.lua", 0, "");
}

static void export_takes_the_options_that_a_script_does(void **state) {
    (void)state;
    scratch_write("a.lua", "local world = require('wayberm').world {} world:terrain { cell = 4 }\n"
                           "world:road { profile = 'stock:street', points = { { 0, 0 }, { 40, 0 } } }\n"
                           "world:export('b.glb', { simplify = 0.2, levels = 1, collision = true, lights = false,\n"
                           "  preset = 'godot', weights = true, patterns = false }) world:export 'b.json'");
    assert_run("wayberm export a.lua --trust -o a.glb --simplify 0.2 --levels 1 --collision --no-lights --preset godot "
               "--weights --no-patterns",
               0, "");
    assert_run("wayberm export a.lua --trust -o a.json", 0, "");
    assert_true(scratch_same("a.glb", "b.glb") && scratch_same("a_layer1.png", "b_layer1.png"));
    assert_true(scratch_same("a.json", "b.json"));
}

static void export_has_a_games_objects(void **state) {
    (void)state;
    scratch_write("a.lua", GREY_ROAD "world:spawn { model = wb.model { name = 'crate', parts = { { sphere = 1 } } },\n"
                                     "  light = {}, position = { 5, 0, 0 } }");
    assert_run("wayberm export a.lua -o a.glb", 0, "");
    assert_run("grep -qa '\"name\":\"crate 1\".*\"name\":\"objects\".*\"type\":\"point\"' a.glb", 0, "");
}

static void export_writes_opendrive_and_blames_a_line_for_what_it_lacks(void **state) {
    (void)state;
    scratch_write("a.lua", "local world = require('wayberm').world {}\n"
                           "world:road { name = '\\a', profile = 'stock:street', points = { { 0, 0 }, { 90, 0 } } }");
    assert_run("wayberm export a.lua -o a.XODR", 0, "a.lua:2: warning: ");
    assert_run("grep -q 'revMinor=\"7\"' a.XODR && cp a.XODR old", 0, "");
    if (!process_is_under_wine())
        assert_run("ulimit -f 1; wayberm export a.lua -o a.XODR", 1, "cannot write \"a.XODR\"");
    assert_true(scratch_same("a.XODR", "old"));
}

static void a_failed_export_leaves_the_old_file(void **state) {
    (void)state;
    scratch_write("a.lua", GREY_ROAD HILLS);
    scratch_write("a.glb", "old");
    assert_run("wayberm export a.lua -o missing/a.glb", 1, "cannot write \"missing/a.glb\"");
    if (!process_is_under_wine()) assert_run("ulimit -f 8; wayberm export a.lua -o a.glb", 1, "cannot write \"a.glb\"");
    assert_run("wayberm export a.lua -o a.glb --area 0,0,1e6,1e6", 1, "limit of 4 GB");
    assert_string_equal(process_run("cat a.glb")->out, "old");
    assert_int_equal(scratch_count(), 4);
}

static void ctrl_c_ends_a_command_wherever_it_is(void **state) {
    (void)state;
    if (process_is_under_wine()) skip(); /* Windows has no signals. */
    scratch_write("loop.lua", "print 'begun' while true do end");
    scratch_write("wide.lua", GREY_ROAD HILLS "print 'begun'");
    scratch_write("a.png", "old");
    static const char *const lines[] = {"wayberm check loop.lua --trust", "wayberm check loop.lua --watch",
                                        "wayberm export wide.lua -o a.png --area 0,0,30000,30000"};
    for (size_t i = 0; i < sizeof lines / sizeof *lines; i++) {
        const pid_t process = process_start(lines[i]);
        wait_for_words("out", "begun", 1);
        kill(process, SIGINT);
        assert_int_equal(process_finish(process)->status, 128 + SIGINT);
    }
    assert_string_equal(process_run("cat a.png")->out, "old");
    assert_int_equal(scratch_count(), 5);
}

static void long_work_shows_progress_on_a_terminal(void **state) {
    (void)state;
    if (process_is_under_wine()) skip(); /* Wine redraws the terminal in its own way. */
    const int terminal = posix_openpt(O_RDWR | O_NOCTTY | O_NONBLOCK);
    assert_true(terminal >= 0 && grantpt(terminal) == 0 && unlockpt(terminal) == 0);
    scratch_write("a.lua", GREY_ROAD HILLS);
    char line[128], shown[256] = "";
    snprintf(line, sizeof line, "wayberm export a.lua -o a.png --area 0,0,30000,30000 --threads 0 2>%s",
             ptsname(terminal));
    const pid_t process = process_start(line);
    for (const double began = wbm_clock_now(); !strstr(shown, "\rexporting [");) {
        keep_waiting(began, "a bar");
        const ssize_t size = read(terminal, shown, sizeof shown - 1);
        if (size > 0) shown[size] = '\0';
    }
    kill(process, SIGINT);
    process_finish(process);
    close(terminal);
    assert_says(shown, "\rexporting [");
}

static void check_watch_reports_each_save(void **state) {
    (void)state;
    scratch_write("a.lua", GREY_ROAD);
    const pid_t process = process_start("wayberm check a.lua --watch");
    wait_for_words("out", "roads: 1", 1);
    scratch_save("a.lua", GREY_ROAD "oops(");
    wait_for_words("err", "a.lua:3:", 1);
    scratch_write("a.lua", GREY_ROAD TIGHT_ROAD);
    wait_for_words("out", "roads: 2", 1);
    kill(process, SIGINT);
    assert_says(process_finish(process)->err, "a.lua:3: warning: ");
}

static void the_samples_are_listed_and_found_by_name(void **state) {
    (void)state;
    if (process_is_under_wine()) skip(); /* The tests of the zip move the program. */
    assert_says(assert_run("wayberm run", 0, "")->out, "\n  gym ");
    assert_run("wayberm check gmy", 1, "did you mean \"gym\"?");

    /* As it lies when installed, and reached through a link. */
    assert_run("mkdir -p moved/bin moved/bin/" INSTALLED_SAMPLES "/village && cp \"$0\" moved/bin/ && "
               "ln -s moved/bin/wayberm link && printf -- '-- Two\\n-- houses. More.\\nprint(42)' "
               ">moved/bin/" INSTALLED_SAMPLES "/village/main.lua",
               0, "");
    assert_says(assert_run("./link run", 0, "")->out, " Two houses.\n");
    assert_says(assert_run("./link check village", 0, "")->out, "42\n");
    assert_says(assert_run("mkdir village && ./link check village", 0, "")->out, "42\n");
    scratch_write("village.lua", "print 'mine'");
    assert_says(assert_run("./link check village", 0, "")->out, "mine\n");
}

static void new_writes_a_sound_scene_and_replaces_nothing(void **state) {
    (void)state;
    assert_says(assert_run("wayberm new deep/er/", 0, "")->out, "wayberm run deep/er\n");
    assert_says(assert_run("wayberm check deep/er --strict", 0, "")->out, "roads: 1");
    json_t *settings = json_load_file("deep/er/.luarc.json", 0, NULL);
    assert_string_equal(json_string_value(json_array_get(json_object_get(settings, "workspace.library"), 0)),
                        ".wayberm");
    json_decref(settings);
    assert_run("grep -rq '^---@meta' deep/er/.wayberm", 0, "");

    scratch_write("profiles.lua", "mine");
    assert_run("wayberm new .", 1, "\"./profiles.lua\" is there already");
    assert_int_equal(scratch_count(), 4);
    assert_run("wayberm new profiles.lua", 1, "cannot make \"profiles.lua\"");
}

static void a_new_mod_is_named_for_its_folder_and_serves_other_scenes(void **state) {
    (void)state;
    assert_run("wayberm new --mod 'mods/Fine Roads'", 0, "");
    assert_says(assert_run("wayberm check mods/Fine* --strict", 0, "")->out, "roads: 1");
    assert_run("wayberm check mods/Fine*/init.lua --mods mods", 0, "");
    scratch_write("a.lua", "print(require('wayberm').get('fine_roads:planter').width)");
    assert_says(assert_run("wayberm check a.lua --mods mods", 0, "")->out, "2.0\n");
}

int main(void) {
    /* None of this may need a display or GL. */
    unsetenv("DISPLAY");
    setenv("__EGL_VENDOR_LIBRARY_FILENAMES", "none", 1);
    const struct CMUnitTest tests[] = {
        process_test(every_command_has_help_that_lists_its_own_options),
        process_test(a_wrong_call_gives_2_and_says_what_would_be_right),
        process_test(check_counts_a_scene_and_has_one_hash_however_it_is_built),
        process_test(a_fault_gives_1_and_names_its_file),
        process_test(a_warning_names_the_line_that_made_the_road),
        process_test(a_warning_shows_control_characters_escaped),
        process_test(json_is_all_that_goes_to_standard_output),
        process_test(json_is_valid_whatever_the_text),
        process_test(the_sandbox_and_its_budgets_are_options),
        process_test(export_writes_a_heightmap_that_a_scene_can_read_back),
        process_test(export_takes_the_options_that_a_script_does),
        process_test(export_has_a_games_objects),
        process_test(export_writes_opendrive_and_blames_a_line_for_what_it_lacks),
        process_test(a_failed_export_leaves_the_old_file),
        process_test(ctrl_c_ends_a_command_wherever_it_is),
        process_test(long_work_shows_progress_on_a_terminal),
        process_test(check_watch_reports_each_save),
        process_test(the_samples_are_listed_and_found_by_name),
        process_test(new_writes_a_sound_scene_and_replaces_nothing),
        process_test(a_new_mod_is_named_for_its_folder_and_serves_other_scenes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
