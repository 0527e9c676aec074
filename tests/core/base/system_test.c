/* Paths, files and waiting, which each operating system does in its own way. */
#include "base/files/path.h"
#include "base/system.h"
#include "support/scratch.h"
#include "support/testing.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#include <windows.h>
#endif

static void assert_holds(const char *path, const char *text) {
    char bytes[64] = "";
    uint64_t size = 0;
    FILE *file = wbm_system_open_file(path, &size);
    assert_non_null(file);
    assert_int_equal(fread(bytes, 1, sizeof bytes - 1, file), size);
    fclose(file);
    assert_string_equal(bytes, text);
}

static void a_name_follows_the_last_separator(void **state) {
    (void)state;
    assert_string_equal(wbm_path_name("town.lua"), "town.lua");
    assert_string_equal(wbm_path_name("/maps/a b/town.lua"), "town.lua");
    assert_string_equal(wbm_path_name("maps/"), "");
    assert_string_equal(wbm_path_name("res://town.lua"), "town.lua");
    assert_string_equal(wbm_path_name("C:\\maps\\town.lua"), WBM_HAS_DRIVES ? "town.lua" : "C:\\maps\\town.lua");
    assert_string_equal(wbm_path_name("C:town.lua"), WBM_HAS_DRIVES ? "town.lua" : "C:town.lua");
    assert_string_equal(wbm_path_separator("maps"), "/");
    assert_string_equal(wbm_path_separator("maps/"), "");
    assert_string_equal(wbm_path_separator(""), "");
}

static void drives_and_servers_are_roots_on_windows_alone(void **state) {
    (void)state;
    assert_true(wbm_path_is_absolute("/maps") && wbm_path_is_absolute("res://maps"));
    assert_false(wbm_path_is_absolute("maps/C:/a") || wbm_path_is_absolute("") || wbm_path_is_absolute("../a"));
    assert_int_equal(wbm_path_is_absolute("c:/maps"), WBM_HAS_DRIVES);
    assert_int_equal(wbm_path_is_absolute("\\maps"), WBM_HAS_DRIVES);
    assert_int_equal(wbm_path_server_length("\\\\nas\\maps\\a"), WBM_HAS_DRIVES ? 6 : 0);
    assert_int_equal(wbm_path_server_length("/nas/maps"), 0);

    char normal[WBM_MAX_PATH];
    assert_int_equal(wbm_path_normalize("C:\\a\\..\\..\\b", normal, NULL), WBM_OK);
    assert_string_equal(normal, WBM_HAS_DRIVES ? "C:/b" : "b");
    assert_int_equal(wbm_path_normalize("//nas/maps/../a", normal, NULL), WBM_OK);
    assert_string_equal(normal, WBM_HAS_DRIVES ? "//nas/maps/a" : "/nas/a");
}

static void a_path_lies_below_a_folder_only_in_whole_parts(void **state) {
    (void)state;
    assert_string_equal(wbm_path_below("/mods/a/b.lua", "/mods"), "a/b.lua");
    assert_string_equal(wbm_path_below("/mods", "/mods"), "");
    assert_string_equal(wbm_path_below("/mods", "/"), "mods");
    assert_string_equal(wbm_path_below("a/b", "."), "a/b");
    assert_null(wbm_path_below("/mods2/a", "/mods"));
    assert_null(wbm_path_below("/mods", "/mods/a"));
    assert_null(wbm_path_below("/mods", "."));
    assert_null(wbm_path_below("../a", "."));
    assert_null(wbm_path_below("../../a", ".."));
    assert_int_equal(wbm_path_below("/MÜHLE/a", "/mühle") != NULL, WBM_HAS_DRIVES);
}

static wbm_status copy_name(void *copy, const char *name, wbm_error *error) {
    (void)error;
    snprintf(copy, WBM_MAX_PATH, "%s", name);
    return WBM_OK;
}

static void names_may_be_in_any_script_and_paths_long(void **state) {
    (void)state;
    char path[WBM_MAX_PATH], name[WBM_MAX_PATH], root[WBM_MAX_PATH], resolved[WBM_MAX_PATH];
    snprintf(path, sizeof path, "é 道/%0150d/%0150d/Улица.lua", 1, 2);
    assert_int_equal(wbm_disk_make_folders_for(path, false, NULL), WBM_OK);
    assert_int_equal(wbm_disk_write(path, "a\r\nb\n", 5, NULL), WBM_OK);
    assert_holds(path, "a\r\nb\n");
    assert_int_equal(wbm_disk_visit_folder(".", copy_name, name, NULL), WBM_OK);
    assert_string_equal(name, "é 道");
    assert_int_equal(wbm_disk_resolve(".", root, NULL), WBM_OK);
    assert_int_equal(wbm_disk_resolve(path, resolved, NULL), WBM_OK);
    assert_string_equal(wbm_path_below(resolved, root), path);
    assert_int_equal(wbm_disk_resolve("é 道/none/../new/a", resolved, NULL), WBM_OK);
    assert_string_equal(wbm_path_below(resolved, root), "é 道/new/a");
    assert_int_equal(wbm_disk_remove(path, NULL), WBM_OK);
    assert_int_equal(wbm_disk_inspect(path, NULL).kind, WBM_DISK_NOTHING);
}

static void a_link_is_followed_after_a_folder_that_is_missing(void **state) {
    (void)state;
    scratch_make_folder("real");
    if (!scratch_link("real", "link")) return;
    char root[WBM_MAX_PATH], resolved[WBM_MAX_PATH];
    assert_int_equal(wbm_disk_resolve(".", root, NULL), WBM_OK);
    assert_int_equal(wbm_disk_resolve("none/../link/a", resolved, NULL), WBM_OK);
    assert_string_equal(wbm_path_below(resolved, root), "real/a");
}

static void a_created_file_never_replaces_one(void **state) {
    (void)state;
    wbm_error error;
    const int64_t before = wbm_disk_now();
    assert_int_equal(wbm_disk_create("a", "one", 3, NULL), WBM_OK);
    assert_int_equal(wbm_disk_create("a", "other", 5, &error), WBM_ERROR_FILE);
    assert_holds("a", "one");
    const wbm_disk_info facts = wbm_disk_inspect("a", NULL);
    assert_true(facts.kind == WBM_DISK_FILE && facts.size == 3);
    assert_true(facts.changed > before - 2000000000 && facts.changed <= wbm_disk_now() + 2000000000);
    assert_int_equal(wbm_disk_make_folders_for("a/b/c", false, &error), WBM_ERROR_FILE);
    assert_string_equal(error.message, "cannot make \"a/b\": Not a directory");
}

static void bytes_are_read_as_a_stream(void **state) {
    (void)state;
    char bytes[] = "a\r\n\x1a\n", copy[8] = "";
    FILE *stream = wbm_open_bytes(bytes, strlen(bytes));
    assert_non_null(stream);
    assert_int_equal(fread(copy, 1, sizeof copy, stream), strlen(bytes));
    assert_string_equal(copy, bytes);
    assert_int_equal(fputc('x', stream), EOF);
    fclose(stream);
}

static void *signal_event(void *event) {
    wbm_event_signal(event);
    return NULL;
}

static void an_event_keeps_one_signal_and_else_waits_its_time(void **state) {
    (void)state;
    wbm_event *event = wbm_event_create(NULL);
    wbm_event_signal(event);
    wbm_event_signal(event);
    assert_true(wbm_event_wait(event, 0));
    const double began = wbm_clock_now();
    assert_false(wbm_event_wait(event, 0.05));
    /* Windows counts in ticks of 16 ms. */
    assert_true(wbm_clock_now() - began > 0.03);
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, signal_event, event), 0);
    assert_true(wbm_event_wait(event, INFINITY));
    pthread_join(thread, NULL);
    wbm_event_destroy(event);
}

#ifdef _WIN32
static void *let_go_soon(void *file) {
    Sleep(100);
    CloseHandle(file);
    return NULL;
}

/* As an editor does while it saves. */
static pthread_t hold_for_a_moment(const char *path) {
    HANDLE file = CreateFileA(path, GENERIC_WRITE, 0, NULL, OPEN_EXISTING, 0, NULL);
    assert_true(file != INVALID_HANDLE_VALUE);
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, let_go_soon, file), 0);
    return thread;
}

static void a_file_that_another_program_holds_is_waited_for(void **state) {
    (void)state;
    scratch_write("Scene.lua", "old");
    pthread_t holder = hold_for_a_moment("Scene.lua");
    assert_int_equal(wbm_disk_inspect("SCENE.LUA", NULL).size, 3);
    assert_holds(".\\scene.lua", "old");
    pthread_join(holder, NULL);
    holder = hold_for_a_moment("Scene.lua");
    assert_int_equal(wbm_disk_write("Scene.lua", "new", 3, NULL), WBM_OK);
    pthread_join(holder, NULL);
    assert_holds("Scene.lua", "new");
}

static void a_file_that_is_being_read_can_be_saved(void **state) {
    (void)state;
    scratch_write("a", "old");
    uint64_t size;
    FILE *reader = wbm_system_open_file("a", &size);
    scratch_write("a", "new");
    assert_true(MoveFileA("a", "b"));
    fclose(reader);
}
#endif

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_name_follows_the_last_separator),
        cmocka_unit_test(drives_and_servers_are_roots_on_windows_alone),
        cmocka_unit_test(a_path_lies_below_a_folder_only_in_whole_parts),
        scratch_test(names_may_be_in_any_script_and_paths_long),
        scratch_test(a_link_is_followed_after_a_folder_that_is_missing),
        scratch_test(a_created_file_never_replaces_one),
        cmocka_unit_test(bytes_are_read_as_a_stream),
        cmocka_unit_test(an_event_keeps_one_signal_and_else_waits_its_time),
#ifdef _WIN32
        scratch_test(a_file_that_another_program_holds_is_waited_for),
        scratch_test(a_file_that_is_being_read_can_be_saved),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
