/* wayberm shot and wayberm preview -o: pictures, with no display. */
#include "commands/commands.h"
#include "preview/preview.h"
#include "window/game.h"
#include "window/screenshot.h"

#include <math.h>
#include <string.h>

#define TURN_SECONDS 0.25

typedef int picture_maker(wbm_renderer *renderer, viewer *view);

static int make_picture(const application *app, scene_step *step, picture_maker *make) {
    scene_run *run = scene_run_load(app, step);
    if (!run) return EXIT_FAULT;
    viewer view;
    viewer_open(&view, app);
    viewer_accept(&view, run);
    offscreen output;
    int status = offscreen_open(&output, app->context);
    if (!status) status = make(output.renderer, &view);
    offscreen_close(&output);
    viewer_close(&view);
    return status;
}

static int make_shot(wbm_renderer *renderer, viewer *view) {
    const options *opts = view->app->opts;
    const picture_size size = viewer_size(opts);
    /* In short turns, with the world built in between, as in a window. */
    for (int turn = 0; turn * TURN_SECONDS < opts->after.at[0] && !view->failure; turn++) {
        game_advance(view, size, fmin(TURN_SECONDS, opts->after.at[0] - turn * TURN_SECONDS));
        game_draw(view, size);
        wbm_registry_sweep(wbm_context_registry(view->app->context));
    }
    if (opts->after.at[0] == 0) game_draw(view, size);
    if (view->failure) return EXIT_FAULT;
    if (opts->camera.set || opts->target.set || opts->fov.set) viewer_go_home(view);
    progress_begin(&view->shown->progress, "drawing");
    uint8_t *pixels = screenshot_take(renderer, view, size);
    progress_end(&view->shown->progress);
    return screenshot_save(view->app->context, opts->output, size, pixels);
}

/* The profiles in rows, with white gutters between them. */
static int make_sheet(wbm_renderer *renderer, viewer *view) {
    enum { GUTTER = 6 };
    const options *opts = view->app->opts;
    const int count = (int)preview_count(view->shown->preview);
    const int columns = (int)ceil(sqrt(count)), rows = (count + columns - 1) / columns;
    picture_size cell = opts->size.set || count == 1 ? viewer_size(opts) : (picture_size){800, 560, 1};
    cell.scale = preview_scale(cell);
    const picture_size whole = {columns * (cell.width + GUTTER) - GUTTER, rows * (cell.height + GUTTER) - GUTTER};
    if (whole.width > WBM_MAX_TEXTURE_SIZE || whole.height > WBM_MAX_TEXTURE_SIZE) {
        return complain("a sheet of %d profiles would be %dx%d, past the limit of %d pixels; choose a smaller --size",
                        count, whole.width, whole.height, WBM_MAX_TEXTURE_SIZE);
    }
    const size_t stride = 4 * (size_t)whole.width, line = 4 * (size_t)cell.width;
    uint8_t *sheet = memset(or_exit(malloc(stride * (size_t)whole.height)), UINT8_MAX, stride * (size_t)whole.height);
    for (int i = 0; i < count; i++) {
        view->entry = (size_t)i;
        uint8_t *pixels = screenshot_take(renderer, view, cell);
        if (!pixels) {
            free(sheet);
            return EXIT_FAULT;
        }
        uint8_t *corner = sheet + (size_t)(i / columns * (cell.height + GUTTER)) * stride +
                          (size_t)(i % columns * (cell.width + GUTTER)) * 4;
        for (size_t y = 0; y < (size_t)cell.height; y++) memcpy(corner + y * stride, pixels + y * line, line);
        free(pixels);
    }
    return screenshot_save(view->app->context, opts->output, whole, sheet);
}

int command_shot(const application *app) { return make_picture(app, scene_run_commit, make_shot); }
int command_preview_sheet(const application *app) { return make_picture(app, preview_build, make_sheet); }
