#include "window/game.h"

#include "space.h"

#include <string.h>

void game_feed(const viewer *view, const input *controls) {
    wbm_input *game = wbm_script_input(view->shown->script);
    /* The pointer goes first, since a click notes where it is. */
    const pad_value pointer[] = {{"mouse_x", controls->pointer.x},
                                 {"mouse_y", controls->pointer.y},
                                 {"mouse_dx", controls->pointer_moved.x},
                                 {"mouse_dy", controls->pointer_moved.y},
                                 {"wheel", controls->wheel}};
    for (size_t i = 0; i < COUNT_OF(pointer); i++) wbm_input_feed(game, pointer[i].name, pointer[i].value, NULL);
    for (size_t i = 0; i < controls->events.count; i++) {
        wbm_input_feed(game, controls->events.items[i].name, controls->events.items[i].down, NULL);
    }
    /* A script that has just been reloaded never saw these go down. */
    for (size_t i = 0; i < controls->held.count; i++) wbm_input_feed(game, controls->held.items[i], 1, NULL);
    for (size_t i = 0; i < controls->pad.count; i++) {
        wbm_input_feed(game, controls->pad.items[i].name, controls->pad.items[i].value, NULL);
    }
}

/* One that comes again each frame is reported once. */
static void note_failure(viewer *view, const wbm_error *error) {
    const char *report = error->status == WBM_ERROR_SCRIPT ? wbm_script_report(view->shown->script) : "";
    char *failure = report[0] ? text_of("%s", report) : text_of_error(error);
    if (!view->failure || strcmp(view->failure, failure) != 0) fprintf(stderr, "%s\n", failure);
    free(view->failure);
    view->failure = failure;
    view->failed_in_play = true;
}

static wbm_screen screen_of(const viewer *view, picture_size size) {
    return (wbm_screen){size.width / size.scale, size.height / size.scale, view->camera, .keeps_camera = true,
                        .is_loading = wbm_clock_now() < view->loading_until};
}

void game_advance(viewer *view, picture_size size, double seconds) {
    const wbm_screen screen = screen_of(view, size);
    wbm_error error;
    if (wbm_script_advance(view->shown->script, seconds, &screen, &error) != WBM_OK) note_failure(view, &error);
}

/* A running script says when it moves the camera. What a reload has changed shows only against the last script's. */
static void follow_camera(viewer *view) {
    wbm_camera said = {0}, camera = view->game.camera;
    wbm_script_camera(view->shown->script, &said);
    if (!view->game.moves_camera && !wbm_camera_equal(&said, &view->scripted)) {
        wbm_script_camera(view->shown->script, &camera);
    }
    view->scripted = said;
    if (wbm_camera_check(&camera, NULL) == WBM_OK) view->camera = camera;
}

void game_draw(viewer *view, picture_size size) {
    scene_run *run = view->shown;
    const wbm_screen screen = screen_of(view, size);
    wbm_error error;
    if (wbm_script_draw(run->script, &screen, &view->game, &error) != WBM_OK) note_failure(view, &error);
    follow_camera(view);
    if (scene_run_refresh(run, &error) != WBM_OK) note_failure(view, &error);
}
