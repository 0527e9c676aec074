/* wayberm shot and wayberm preview -o: pictures, with no display. */
#include "commands.h"
#include "darkroom.h"
#include "game.h"
#include "showroom.h"

#include <math.h>
#include <string.h>

#define TURN_SECONDS 0.25

typedef int picture_maker(wbm_renderer *renderer, viewer *view);

static int make_picture(const studio *where, stage_step *step, picture_maker *make) {
    stage *run = stage_load(where, step);
    if (!run) return EXIT_FAULT;
    viewer view;
    viewer_open(&view, where);
    viewer_accept(&view, run);
    darkroom room;
    int status = darkroom_open(&room, where->context);
    if (!status) status = make(room.renderer, &view);
    darkroom_close(&room);
    viewer_close(&view);
    return status;
}

static int make_shot(wbm_renderer *renderer, viewer *view) {
    const options *given = view->where->given;
    const picture_size size = viewer_size(given);
    /* In short turns, with the world built in between, as in a window. */
    for (int turn = 0; turn * TURN_SECONDS < given->after.at[0] && !view->failure; turn++) {
        game_advance(view, size, fmin(TURN_SECONDS, given->after.at[0] - turn * TURN_SECONDS));
        game_draw(view, size);
        wbm_registry_sweep(wbm_context_registry(view->where->context));
    }
    if (given->after.at[0] == 0) game_draw(view, size);
    if (view->failure) return EXIT_FAULT;
    if (given->camera.set || given->target.set || given->fov.set) viewer_go_home(view);
    return darkroom_save(view->where->context, given->output, size, darkroom_develop(renderer, view, size));
}

/* The profiles in rows, with white gutters between them. */
static int make_sheet(wbm_renderer *renderer, viewer *view) {
    enum { GUTTER = 6 };
    const options *given = view->where->given;
    const int count = (int)showroom_count(view->shown->showroom);
    const int columns = (int)ceil(sqrt(count)), rows = (count + columns - 1) / columns;
    picture_size cell = given->size.set || count == 1 ? viewer_size(given) : (picture_size){800, 560, 1};
    cell.scale = showroom_scale(cell);
    const picture_size whole = {columns * (cell.width + GUTTER) - GUTTER, rows * (cell.height + GUTTER) - GUTTER};
    if (whole.width > WBM_MAX_TEXTURE_SIZE || whole.height > WBM_MAX_TEXTURE_SIZE) {
        return complain("a sheet of %d profiles would be %dx%d, past the limit of %d pixels; choose a smaller --size",
                        count, whole.width, whole.height, WBM_MAX_TEXTURE_SIZE);
    }
    const size_t stride = 4 * (size_t)whole.width, line = 4 * (size_t)cell.width;
    uint8_t *sheet = memset(needed(malloc(stride * (size_t)whole.height)), UINT8_MAX, stride * (size_t)whole.height);
    for (int i = 0; i < count; i++) {
        view->exhibit = (size_t)i;
        uint8_t *pixels = darkroom_develop(renderer, view, cell);
        if (!pixels) {
            free(sheet);
            return EXIT_FAULT;
        }
        uint8_t *corner = sheet + (size_t)(i / columns * (cell.height + GUTTER)) * stride +
                          (size_t)(i % columns * (cell.width + GUTTER)) * 4;
        for (size_t y = 0; y < (size_t)cell.height; y++) memcpy(corner + y * stride, pixels + y * line, line);
        free(pixels);
    }
    return darkroom_save(view->where->context, given->output, whole, sheet);
}

int command_shot(const studio *where) { return make_picture(where, stage_commit, make_shot); }
int command_preview_sheet(const studio *where) { return make_picture(where, showroom_build, make_sheet); }
