/* wayberm run and wayberm preview: the window's loop. It draws only while something changes. */
#include "commands/commands.h"
#include "preview/preview.h"
#include "reloader.h"
#include "wayberm/junction_style.h"
#include "wayberm/terrain.h"
#include "window/keys.h"
#include "window/pacing.h"
#include "window/panels.h"
#include "window/screenshot.h"

#include <math.h>

/* How often the loop comes round to sweep while there is nothing to draw. */
#define SWEEP_SECONDS 0.1
/* A game that keeps its picture from ever being complete starts after this long. */
#define MAX_LOADING_SECONDS 30.0
/* The share of the shown frame time that each new frame makes up. */
#define FRAME_TIME_WEIGHT 0.2

typedef struct session {
    window *window;
    wbm_renderer *renderer;
    reloader *loader;
    viewer view;
    double began, frame_seconds;
    double frames; /* Since the first run came. */
    bool moving, quitting;
} session;

static void take_latest(session *state) {
    scene_run *latest = reloader_take(state->loader, false);
    if (!latest) return;
    scene_run_report(latest);
    if (latest->failure) {
        viewer_notify(&state->view, NULL);
    } else if (state->view.shown || state->view.failure) {
        print_line(stdout, "reloaded %s in %.0f ms", latest->app->scene, 1000 * latest->total_seconds);
        viewer_notify(&state->view, text_of("reloaded in %.0f ms", 1000 * latest->total_seconds));
    } else {
        viewer_notify(&state->view, text_of("F1 lists the keys"));
    }
    if (!latest->failure) state->view.loading_until = wbm_clock_now() + MAX_LOADING_SECONDS;
    reloader_hold_live(state->loader);
    viewer_accept(&state->view, latest);
    reloader_release_live(state->loader);
}

static picture_size frame_size(const session *state) {
    picture_size size = window_size(state->window);
    if (state->view.shown && state->view.shown->preview) size.scale = preview_scale(size);
    return size;
}

static void handle_keys(session *state, const input *controls) {
    for (size_t i = 0; i < controls->events.count; i++) {
        switch (keys_press(&state->view, controls->events.items[i])) {
        case REQUEST_QUIT: state->quitting = true; break;
        case REQUEST_RELOAD: reloader_force(state->loader); break;
        case REQUEST_FULL_SCREEN: window_toggle_full_screen(state->window); break;
        case REQUEST_PICTURE: screenshot_save_next(state->renderer, &state->view, frame_size(state)); break;
        case REQUEST_NONE: break;
        }
    }
}

/* Everything that touches the live script is here, so that a reload can take its state between two frames. */
static wbm_frame advance(session *state, const input *controls, double seconds) {
    reloader_hold_live(state->loader);
    const picture_size size = frame_size(state);
    state->moving = viewer_advance(&state->view, size, controls, seconds);
    handle_keys(state, controls);
    state->quitting |= state->view.game.has_quit;
    viewer_compose(&state->view, size);
    panels_draw(&state->view, &(window_facts){state->renderer, state->frame_seconds, reloader_is_slow(state->loader)});
    wbm_frame frame = viewer_frame(&state->view, size);
    reloader_release_live(state->loader);
    frame.time = wbm_clock_now() - state->began;
    return frame;
}

/* How long the loop may wait for something to happen. 0 while the picture changes by itself. */
static double timeout(session *state, const wbm_frame *frame) {
    const viewer *view = &state->view;
    if (!frame->width || !frame->height) return SWEEP_SECONDS;
    const bool ripples = frame->snapshot && wbm_snapshot_water_count(frame->snapshot);
    const bool counted = view->app->opts->frames.set && (view->shown || view->failure);
    if (state->moving || ripples || counted || view->statistics || !wbm_renderer_stats(state->renderer).complete)
        return 0;
    const bool has_signals = frame->snapshot && wbm_snapshot_has_signals(frame->snapshot);
    if (has_signals || reloader_is_slow(state->loader)) return SWEEP_SECONDS;
    return view->notice ? fmax(view->notice_until - wbm_clock_now(), MIN_FRAME_SECONDS) : INFINITY;
}

static int loop(session *state) {
    const numbers *limit = &state->view.app->opts->frames;
    pacing pace = {.began = wbm_clock_now()};
    while (!state->quitting && !window_should_close(state->window) && !(limit->set && state->frames >= limit->at[0])) {
        const input *controls = pacing_wait(&pace, state->window);
        state->frame_seconds += FRAME_TIME_WEIGHT * (pace.seconds - state->frame_seconds);

        take_latest(state);
        const wbm_frame frame = advance(state, controls, fmin(pace.seconds, MAX_FRAME_SECONDS));
        wbm_error error;
        if (wbm_renderer_draw(state->renderer, &frame, &error) != WBM_OK) return complain_of(&error);
        if (frame.width && frame.height) window_present(state->window);
        if (frame.width && frame.height && wbm_renderer_stats(state->renderer).complete) state->view.loading_until = 0;
        state->frames += state->view.shown || state->view.failure;
        pace.rest = timeout(state, &frame);
    }
    return state->view.failure ? EXIT_FAULT : EXIT_SUCCESS;
}

static int show(const application *app, scene_step *step) {
    char *title = text_of("%s - Wayberm", app->opts->operand);
    session state = {.window = window_open(title, viewer_size(app->opts), app->opts->size.set),
                     .began = wbm_clock_now()};
    free(title);
    if (!state.window) return EXIT_FAULT;
    viewer_open(&state.view, app);
    state.view.problems = !wbm_script_is_map(app->scene);

    int status = EXIT_FAULT;
    wbm_error error;
    if (wbm_renderer_create(app->context, &(wbm_renderer_desc){window_gl_loader}, &state.renderer, &error) != WBM_OK) {
        complain_of(&error);
    } else {
        state.loader = reloader_start(app, step, window_wake);
    }
    if (state.loader) status = loop(&state);
    reloader_stop(state.loader);
    wbm_renderer_destroy(state.renderer);
    window_close(state.window);
    viewer_close(&state.view);
    return status;
}

int command_run(const application *app) { return show(app, scene_run_commit); }

int command_preview(const application *app) {
    return app->opts->output ? command_preview_sheet(app) : show(app, preview_build);
}
