/* wayberm edit: the editor's window. It draws the scene only when that changes, and else just the interface. */
#include "commands/commands.h"
#include "editor/editor.h"
#include "reloader.h"
#include "wayberm/system.h"
#include "window/keys.h"
#include "window/pacing.h"
#include "window/screenshot.h"

#include <math.h>
#include <string.h>

static const char new_scene[] =
    "-- Change this scene here or in `wayberm edit`: each follows the other.\n"
    "local wb = require \"wayberm\"\n"
    "local f = wb.field\n"
    "\n"
    "local world = wb.world { seed = 1 }\n"
    "\n"
    "local woods = f.above(f.perlin { wavelength = 220, seed = 3 }, 0.3, 0.2)\n"
    "world:terrain {\n"
    "  height = f.perlin { wavelength = 700, octaves = 4, seed = 7 } * 10,\n"
    "  layers = { { material = \"stock:grass\" }, { material = \"stock:rock\", where = f.above(f.slope, 35, 6) } },\n"
    "  scatter = { { model = \"stock:oak\", density = 0.003, where = woods, scale = { 0.7, 1.2 } } },\n"
    "}\n";

int command_edit_prepare(const options *opts) {
    const char *path = opts->operand;
    if (wbm_script_is_map(path)) {
        return complain("\"%s\" is a map, and the editor writes Lua; edit a scene that calls world:import", path);
    }
    if (!ends_with(path, ".lua") || opts->output || is_file(path) || wbm_disk_is_folder(path)) return 0;
    wbm_error error;
    if (wbm_disk_create(path, new_scene, strlen(new_scene), &error) != WBM_OK) return complain_of(&error);
    print_line(stdout, "started a new scene in %s", path);
    return 0;
}

static void accept_run(editor *edit, scene_run *latest) {
    const options *opts = edit->view->app->opts;
    const bool is_first = !edit->runs && !latest->failure;
    editor_accept(edit, latest);
    if (is_first && opts->line.set)
        editor_select_line(edit, (int)opts->line.at[0], opts->camera.set || opts->target.set);
}

/* All that the picture under the interface depends on. */
typedef struct backdrop {
    size_t run;
    uint64_t serial;
    wbm_camera camera;
    double hour;
    wbm_view_mode mode;
    wbm_quality quality;
} backdrop;

static bool is_same_backdrop(const backdrop *a, const backdrop *b) {
    return a->run == b->run && a->serial == b->serial && wbm_camera_equal(&a->camera, &b->camera) &&
           a->hour == b->hour && a->mode == b->mode && a->quality == b->quality;
}

typedef struct session {
    window *window;
    wbm_renderer *renderer;
    reloader *loader;
    viewer view;
    editor edit;
    backdrop drawn;
    bool quitting;
} session;

/* Ctrl+Q, and the viewer's function keys and the like. Says whether any key went down. */
static bool handle_keys(session *state, const input *controls) {
    bool has_acted = false;
    for (size_t i = 0; i < controls->events.count && !state->edit.is_typing; i++) {
        const key_event event = controls->events.items[i];
        state->quitting |= event.down && event.letter == 'q' && event.with_ctrl;
        if (strcmp(event.name, "escape") == 0) continue;
        const request asked = keys_press(&state->view, event);
        if (asked == REQUEST_RELOAD) reloader_force(state->loader);
        if (asked == REQUEST_FULL_SCREEN) window_toggle_full_screen(state->window);
        if (asked == REQUEST_PICTURE) screenshot_save_next(state->renderer, &state->view, window_size(state->window));
        has_acted |= event.down;
    }
    return has_acted;
}

static void report(const session *state, const scene_run *latest) {
    scene_run_report(latest);
    if (!latest->failure) print_line(stdout, "%s %s", state->edit.runs ? "reloaded" : "editing", latest->app->scene);
}

/* Everything that touches the live script is here, so that a reload can take its state between two frames. */
static wbm_frame advance(session *state, const input *controls, double seconds) {
    scene_run *latest = reloader_take(state->loader, false);
    if (latest) report(state, latest);
    if (latest || (state->edit.runs && reloader_is_slow(state->loader))) {
        viewer_notify(&state->view, latest ? NULL : text_of("Building\xe2\x80\xa6"));
    }
    const picture_size size = window_size(state->window);
    reloader_hold_live(state->loader);
    if (latest) accept_run(&state->edit, latest);
    editor_advance(&state->edit, size, controls, seconds);
    if (handle_keys(state, controls)) state->edit.rest = 0;
    const wbm_frame frame = editor_frame(&state->edit, size);
    reloader_release_live(state->loader);
    return frame;
}

static wbm_status draw(session *state, const wbm_frame *frame, wbm_error *error) {
    const backdrop wanted = {state->edit.runs, frame->snapshot ? wbm_snapshot_serial(frame->snapshot) : 0,
                             frame->camera,    frame->sky.time.value,
                             frame->mode,      frame->quality};
    const bool stands = is_same_backdrop(&wanted, &state->drawn) && wbm_renderer_stats(state->renderer).complete;
    state->drawn = wanted;
    return (stands ? wbm_renderer_draw_overlay : wbm_renderer_draw)(state->renderer, frame, error);
}

static int loop(session *state) {
    pacing pace = {.began = wbm_clock_now()};
    while (!state->quitting && !window_should_close(state->window)) {
        const input *controls = pacing_wait(&pace, state->window);
        const wbm_frame frame = advance(state, controls, fmin(pace.seconds, MAX_FRAME_SECONDS));
        wbm_error error;
        if (draw(state, &frame, &error) != WBM_OK) return complain_of(&error);
        const bool is_shown = frame.width && frame.height;
        if (is_shown) window_present(state->window);
        pace.rest = is_shown && !wbm_renderer_stats(state->renderer).complete ? 0 : state->edit.rest;
    }
    return state->view.failure ? EXIT_FAULT : EXIT_SUCCESS;
}

static int edit_in_window(const application *app) {
    char *title = text_of("%s - Wayberm editor", app->opts->operand);
    session state = {.window = window_open(title, viewer_size(app->opts), app->opts->size.set)};
    free(title);
    if (!state.window) return EXIT_FAULT;
    viewer_open(&state.view, app);

    int status = EXIT_FAULT;
    wbm_error error;
    if (wbm_renderer_create(app->context, &(wbm_renderer_desc){window_gl_loader}, &state.renderer, &error) != WBM_OK) {
        complain_of(&error);
    } else if ((state.loader = reloader_start(app, scene_run_commit, window_wake))) {
        editor_open(&state.edit, &state.view, state.loader);
        status = loop(&state);
        reloader_stop(state.loader);
        editor_close(&state.edit);
    }
    wbm_renderer_destroy(state.renderer);
    window_close(state.window);
    viewer_close(&state.view);
    return status;
}

static int take_picture(const application *app) {
    scene_run *run = scene_run_load(app, scene_run_commit);
    if (!run) return EXIT_FAULT;
    viewer view;
    editor edit;
    viewer_open(&view, app);
    editor_open(&edit, &view, NULL);
    accept_run(&edit, run);
    /* A larger picture is the usual window on a denser display. */
    picture_size size = viewer_size(app->opts);
    size.scale = fmax(1, (double)size.height / viewer_size(&(options){0}).height);
    editor_advance(&edit, size, &(input){0}, 0);
    const wbm_frame frame = editor_frame(&edit, size);

    offscreen output;
    int status = offscreen_open(&output, app->context);
    if (!status)
        status = screenshot_save(app->context, app->opts->output, size, screenshot_of(output.renderer, &frame));
    offscreen_close(&output);
    editor_close(&edit);
    viewer_close(&view);
    return status;
}

int command_edit(const application *app) { return app->opts->output ? take_picture(app) : edit_in_window(app); }
