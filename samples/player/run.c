/* wayberm run and wayberm preview: the window's loop. It draws only while something changes. */
#include "commands.h"
#include "darkroom.h"
#include "keys.h"
#include "panels.h"
#include "reloader.h"
#include "showroom.h"
#include "wayberm/terrain.h"
#include "window.h"

#include <math.h>

/* After a longer frame the world moves on by only this much. */
#define MAX_FRAME_SECONDS 0.25
/* Where nothing holds frames to the display's pace, they come no faster than this. */
#define MIN_FRAME_SECONDS (1.0 / 250)
/* How often the loop comes round to sweep while there is nothing to draw. */
#define SWEEP_SECONDS 0.1
/* The share of the shown frame time that each new frame makes up. */
#define FRAME_TIME_WEIGHT 0.2

typedef struct session {
    window *frame;
    wbm_renderer *renderer;
    reloader *loader;
    viewer view;
    double began, frame_seconds;
    double frames; /* Since the first stage came. */
    bool moving, quitting;
} session;

static void take_news(session *now) {
    stage *news = reloader_take(now->loader, false);
    if (!news) return;
    stage_report(news);
    if (news->failure) {
        viewer_notify(&now->view, NULL);
    } else if (now->view.shown || now->view.failure) {
        printf("reloaded %s in %.0f ms\n", news->where->scene, 1000 * news->total_seconds);
        viewer_notify(&now->view, text_of("reloaded in %.0f ms", 1000 * news->total_seconds));
    } else {
        viewer_notify(&now->view, text_of("F1 lists the keys"));
    }
    reloader_hold_live(now->loader);
    viewer_accept(&now->view, news);
    reloader_release_live(now->loader);
}

static picture_size frame_size(const session *now) {
    picture_size size = window_size(now->frame);
    if (now->view.shown && now->view.shown->showroom) size.scale = showroom_scale(size);
    return size;
}

static void save_picture(session *now) {
    const picture_size size = frame_size(now);
    if (!size.width || !size.height) return;
    char path[32];
    int number = 0;
    do snprintf(path, sizeof path, "wayberm-%03d.png", ++number);
    while (is_file(path));
    const int failed =
        darkroom_save(now->view.where->context, path, size, darkroom_develop(now->renderer, &now->view, size));
    viewer_notify(&now->view, text_of("%s %s", failed ? "could not save" : "saved", path));
}

static void obey(session *now, const input *hands) {
    for (size_t i = 0; i < hands->events.count; i++) {
        switch (keys_press(&now->view, hands->events.items[i])) {
        case REQUEST_QUIT: now->quitting = true; break;
        case REQUEST_RELOAD: reloader_force(now->loader); break;
        case REQUEST_FULL_SCREEN: window_toggle_full_screen(now->frame); break;
        case REQUEST_PICTURE: save_picture(now); break;
        case REQUEST_NONE: break;
        }
    }
}

/* Everything that touches the live script is here, so that a reload can take its state between two frames. */
static wbm_frame advance(session *now, const input *hands, double seconds) {
    reloader_hold_live(now->loader);
    const picture_size size = frame_size(now);
    now->moving = viewer_advance(&now->view, size, hands, seconds);
    obey(now, hands);
    viewer_compose(&now->view, size);
    panels_draw(&now->view, &(window_facts){now->renderer, now->frame_seconds, reloader_is_slow(now->loader)});
    wbm_frame frame = viewer_frame(&now->view, size);
    reloader_release_live(now->loader);
    frame.time = wbm_clock_now() - now->began;
    return frame;
}

/* How long the loop may wait for something to happen. 0 while the picture changes by itself. */
static double patience(session *now, const wbm_frame *frame) {
    const viewer *view = &now->view;
    if (!frame->width || !frame->height) return SWEEP_SECONDS;
    const bool ripples = frame->snapshot && wbm_snapshot_water_count(frame->snapshot);
    const bool counted = view->where->given->frames.set && (view->shown || view->failure);
    if (now->moving || ripples || counted || view->statistics || !wbm_renderer_stats(now->renderer).complete) return 0;
    if (reloader_is_slow(now->loader)) return SWEEP_SECONDS;
    return view->notice ? fmax(view->notice_until - wbm_clock_now(), MIN_FRAME_SECONDS) : INFINITY;
}

static int loop(session *now) {
    const numbers *limit = &now->view.where->given->frames;
    double wait = 0, last = wbm_clock_now();
    while (!now->quitting && !window_is_dismissed(now->frame) && !(limit->set && now->frames >= limit->at[0])) {
        const input *hands = window_listen(now->frame, wait > 0 ? wait : last + MIN_FRAME_SECONDS - wbm_clock_now());
        const double start = wbm_clock_now();
        /* A key that ends a long wait has not been held all that time. */
        const double seconds = wait > 0 ? 1.0 / 60 : start - last;
        last = start;
        now->frame_seconds += FRAME_TIME_WEIGHT * (seconds - now->frame_seconds);

        take_news(now);
        const wbm_frame frame = advance(now, hands, fmin(seconds, MAX_FRAME_SECONDS));
        wbm_error error;
        if (wbm_renderer_draw(now->renderer, &frame, &error) != WBM_OK) return complain_of(&error);
        if (frame.width && frame.height) window_present(now->frame);
        now->frames += now->view.shown || now->view.failure;
        wait = patience(now, &frame);
    }
    return now->view.failure ? EXIT_FAULT : EXIT_SUCCESS;
}

static int show(const studio *where, stage_step *step) {
    char *title = text_of("%s - Wayberm", where->given->operand);
    session now = {.frame = window_open(title, viewer_size(where->given), where->given->size.set),
                   .began = wbm_clock_now()};
    free(title);
    if (!now.frame) return EXIT_FAULT;
    viewer_open(&now.view, where);
    now.view.problems = true;

    int status = EXIT_FAULT;
    wbm_error error;
    if (wbm_renderer_create(where->context, &(wbm_renderer_desc){window_gl_loader}, &now.renderer, &error) != WBM_OK) {
        complain_of(&error);
    } else {
        now.loader = reloader_start(where, step, window_wake);
    }
    if (now.loader) status = loop(&now);
    reloader_stop(now.loader);
    wbm_renderer_destroy(now.renderer);
    window_close(now.frame);
    viewer_close(&now.view);
    return status;
}

int command_run(const studio *where) { return show(where, stage_commit); }

int command_preview(const studio *where) {
    return where->given->output ? command_preview_sheet(where) : show(where, showroom_build);
}
