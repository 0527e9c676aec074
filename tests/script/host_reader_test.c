/* A host's reader that serves everything from memory. The disk holds decoys under the same names. */
#include "scenes.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct archive {
    const char *root; /* Before each path. */
} archive;

static const struct {
    const char *path, *text;
} files[] = {
    {"game/scene/main.lua", WB "print(require 'lib.tool', require 'lib/../lib/tool', dofile './lib/tool.lua')\n"
                               "print(io.open 'data.txt':read 'n', io.lines 'data.txt'(), wb.get 'b:paint'.name)\n"
                               "print(wb.field.heightmap { file = 'ground.asc' }:at(0, 0))"},
    {"game/scene/lib/tool.lua", "runs = (runs or 0) + 1 return runs"},
    {"game/scene/data.txt", "42"},
    {"game/scene/ground.asc", "ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 1\n5 5\n5 5\n"},
    {"game/scene/typo.lua", "require 'mian'"},
    {"game/scene/outside.lua", "assert(io.open '../secret.txt')"},
    {"game/small/main.lua", WB "print(wb.get 'b:paint'.name)"},
    {"game/secret.txt", ""},
    {"game/mods/a/mod.lua", "return { name = 'a' }"},
    {"game/mods/a/init.lua", WB "wb.define('a:paint', wb.material { name = 'red' })"},
    {"game/mods/b/mod.lua", "return { name = 'b', depends = { 'a' } }"},
    {"game/mods/b/init.lua", WB "wb.define('b:paint', wb.get 'a:paint')"},
    {"game/mods/notes.txt", ""},
    {"top.lua", "assert(io.open 'game/secret.txt') assert(io.open 'game/../../secret.txt')"},
};
enum { FILE_COUNT = sizeof files / sizeof *files };

#define PRINTED "1\t1\t2|42\t42\tred|5.0|"

static const char *within(const archive *from, const char *path) {
    return strncmp(path, from->root, strlen(from->root)) == 0 ? path + strlen(from->root) : "?";
}

static wbm_status fail_missing(wbm_error *error) {
    *error = (wbm_error){WBM_ERROR_FILE, "", "not in the archive"};
    return error->status;
}

static wbm_status read_text(void *handle, void *buffer, size_t *size, wbm_error *error) {
    (void)error;
    const char **rest = handle;
    *size = strnlen(*rest, *size);
    memcpy(buffer, *rest, *size);
    *rest += *size;
    return WBM_OK;
}

static wbm_status open_text(void *user, const char *path, wbm_stream *stream, wbm_error *error) {
    for (size_t i = 0; i < FILE_COUNT; i++) {
        if (strcmp(files[i].path, within(user, path)) != 0) continue;
        const char **rest = (const char **)malloc(sizeof *rest);
        if (!rest) break;
        *rest = files[i].text;
        *stream = (wbm_stream){read_text, free, (void *)rest, strlen(*rest)};
        return WBM_OK;
    }
    return fail_missing(error);
}

static wbm_status list_names(void *user, const char *path, wbm_folder_visitor *visit, void *visitor, wbm_error *error) {
    const char *folder = within(user, path);
    const size_t length = strlen(folder);
    char name[64] = "";
    wbm_status status = WBM_OK;
    for (size_t i = 0; status == WBM_OK && i < FILE_COUNT; i++) {
        if (strncmp(files[i].path, folder, length) != 0 || files[i].path[length] != '/') continue;
        const char *entry = files[i].path + length + 1;
        const size_t size = strcspn(entry, "/");
        if (strlen(name) == size && strncmp(name, entry, size) == 0) continue;
        snprintf(name, sizeof name, "%.*s", (int)size, entry);
        status = visit(visitor, name, error);
    }
    return name[0] ? status : fail_missing(error);
}

/* Gives the report. */
static const char *run_from(stage *on, wbm_file_reader reader, const char *scene, const char *const *mods,
                            size_t count) {
    static char report[1024];
    wbm_context *context = NULL;
    wbm_script *script = NULL;
    wbm_script_desc desc = on->desc;
    desc.path = scene;
    desc.mod_folders = mods;
    desc.mod_folder_count = count;
    on->printed[0] = '\0';
    assert_ok(wbm_context_create(&(wbm_context_desc){.reader = reader, .workers = WBM_NO_WORKERS}, &context, &error));
    assert_ok(wbm_script_create(context, &desc, &script, &error));
    wbm_script_run(script, NULL);
    snprintf(report, sizeof report, "%s", wbm_script_report(script));
    wbm_script_destroy(script);
    wbm_context_destroy(context);
    return report;
}

static void a_reader_serves_a_scenes_folder_and_a_folder_of_mods(void **state) {
    static const char *const places[][3] = {
        {"", "game/scene", "game/mods"},          {"", "./game//scene/", "game/scene/../mods/"},
        {"/", "/game/scene", "/game/mods"},       {"res://", "res://game/scene", "res://game/mods"},
        {"../", "../game/scene", "../game/mods"},
    };
    stage *on = *state;
    write_file("game/mods/decoy/init.lua", "error 'from the disk'");
    write_file("game/scene/data.txt", "0");
    scratch_link("../..", "game/scene/lib");
    for (size_t i = 0; i < 2 * sizeof places / sizeof *places; i++) {
        archive from = {places[i / 2][0]};
        on->desc.trusted = i % 2;
        const wbm_file_reader reader = {open_text, &from, list_names};
        assert_string_equal(run_from(on, reader, places[i / 2][1], &places[i / 2][2], 1), "");
        assert_string_equal(on->printed, PRINTED);
    }
}

static void the_sandbox_and_the_hints_go_by_the_readers_folders(void **state) {
    const wbm_file_reader reader = {open_text, &(archive){""}, list_names};
    assert_non_null(strstr(run_from(*state, reader, "game/scene/typo.lua", NULL, 0), "did you mean \"main\""));
    assert_non_null(strstr(run_from(*state, reader, "game/scene/outside.lua", NULL, 0), "--trust"));
    assert_non_null(strstr(run_from(*state, reader, "top.lua", NULL, 0), "\"game/../../secret.txt\" leads outside"));
    assert_non_null(strstr(run_from(*state, reader, "top.lua", (const char *[]){"none"}, 1), "not in the archive"));
}

static void a_reader_that_lists_nothing_still_serves_the_folders_that_are_named(void **state) {
    const wbm_file_reader reader = {open_text, &(archive){""}};
    stage *on = *state;
    assert_string_equal(run_from(on, reader, "game/small", (const char *[]){"game/mods/a", "game/mods/b"}, 2), "");
    assert_string_equal(on->printed, "red|");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(a_reader_serves_a_scenes_folder_and_a_folder_of_mods),
        stage_test(the_sandbox_and_the_hints_go_by_the_readers_folders),
        stage_test(a_reader_that_lists_nothing_still_serves_the_folders_that_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
