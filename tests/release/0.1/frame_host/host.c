/* A host with its own reader and frame loop. It fills structs by position, so it notices a field that is not added at
 * the end. */
#include <wayberm/play.h>
#include <wayberm/query.h>
#include <wayberm/utf8.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPECT(condition) ((condition) ? (void)0 : (fprintf(stderr, "line %d: %s\n", __LINE__, error.message), exit(1)))

static const char scene[] = "local wb = require 'wayberm'\n"
                            "local world = wb.world {}\n"
                            "world:terrain { height = 4 }\n"
                            "local box = world:spawn { model = wb.model { parts = { { box = { 1, 1, 1 } } } } }\n"
                            "world:on('update', function()\n"
                            "  if wb.input.down 'w' then box.position = box.position + { 1, 0, 0 } end\n"
                            "end)\n"
                            "world:on('draw', function() wb.hud.text { at = { 0, 0 }, text = wb.hud.size() } end)\n"
                            "print('ready', 1)\n";

static wbm_status read_scene(void *handle, void *buffer, size_t *size, wbm_error *error) {
    size_t *at = handle;
    (void)error;
    if (*size > strlen(scene) - *at) *size = strlen(scene) - *at;
    memcpy(buffer, scene + *at, *size);
    *at += *size;
    return WBM_OK;
}

static wbm_status open_scene(void *user, const char *path, wbm_stream *stream, wbm_error *error) {
    if (strcmp(path, user) != 0) return wbm_disk_reader().open(NULL, path, stream, error);
    *stream = (wbm_stream){read_scene, free, calloc(1, sizeof(size_t)), strlen(scene)};
    return WBM_OK;
}

static void keep_line(void *user, wbm_log_level level, const char *line) {
    (void)level;
    snprintf(user, 64, "%s", line);
}

int main(void) {
    wbm_error error = {WBM_OK};
    char path[] = "in_memory.lua", printed[64] = "", mended[8] = "";
    wbm_context *context;
    wbm_script *script;
    const wbm_context_desc engine = {{NULL, NULL}, {NULL, NULL}, {open_scene, path}, {NULL, NULL}, 2, WBM_SIMD_BASELINE};
    const wbm_script_desc desc = {path, NULL, 0, false, 60, 0, {NULL, 0}, {keep_line, printed}};
    EXPECT(wbm_context_create(&engine, &context, &error) == WBM_OK);
    EXPECT(wbm_context_workers(context) == 2 && wbm_context_simd(context) == WBM_SIMD_BASELINE);
    EXPECT(wbm_script_create(context, &desc, &script, &error) == WBM_OK && wbm_script_run(script, &error) == WBM_OK);
    EXPECT(strcmp(printed, "ready\t1") == 0);

    const wbm_screen screen = {640, 480, {{0, 10, 10}, {0, 0, 0}}};
    wbm_script_view view;
    EXPECT(wbm_input_feed(wbm_script_input(script), "w", 1, &error) == WBM_OK);
    EXPECT(wbm_script_advance(script, 0.5, &screen, &error) == WBM_OK);
    EXPECT(wbm_script_draw(script, &screen, &view, &error) == WBM_OK);
    /* Thirty steps have run, and the picture is at the start of the last. */
    EXPECT(view.objects.instance_count == 1 && view.objects.instances[0].transform.position.x == 29);
    EXPECT(view.hud_count == 1 && strcmp(view.hud[0].text, "640.0") == 0);
    EXPECT(view.is_live && view.reads_input && !view.moves_camera && view.camera.position.y == 10);

    wbm_snapshot *snapshot;
    wbm_hit hit;
    EXPECT(wbm_world_commit(wbm_script_world(script), &snapshot, &error) == WBM_OK);
    EXPECT(wbm_snapshot_probe(snapshot, (wbm_position){3, 5}, &hit, &error) == WBM_OK);
    EXPECT(hit.found && hit.position.y == 4 && hit.position.z == 5);
    EXPECT(wbm_utf8_mend("\xdf", 1, mended) == 2 && strcmp(mended, "\xc3\x9f") == 0);
    wbm_script_destroy(script);
    wbm_context_destroy(context);
    return 0;
}
