#include "viewer.h"

#include "fly.h"
#include "game.h"
#include "markers.h"
#include "overview.h"
#include "showroom.h"
#include "space.h"

#define NOTICE_SECONDS 2.5

picture_size viewer_size(const options *given) {
    if (!given->size.set) return (picture_size){1280, 720, 1};
    return (picture_size){(int)given->size.at[0], (int)given->size.at[1], 1};
}

void viewer_open(viewer *view, const studio *where) {
    const options *given = where->given;
    *view = (viewer){.where = where,
                     .hour = {given->time.set, given->time.at[0]},
                     .mode = (wbm_view_mode)given->view,
                     .quality = (wbm_quality)given->quality,
                     .lanes = given->lanes,
                     .problems = given->problems,
                     .follower = 1};
}

void viewer_close(viewer *view) {
    stage_close(view->shown);
    canvas_free(&view->paper);
    free(view->failure);
    free(view->notice);
}

void viewer_notify(viewer *view, char *notice) {
    free(view->notice);
    view->notice = notice;
    view->notice_until = wbm_clock_now() + NOTICE_SECONDS;
}

static wbm_vec3 position_of(numbers given) { return (wbm_vec3){given.at[0], given.at[1], given.at[2]}; }

void viewer_go_home(viewer *view) {
    const stage *run = view->shown;
    view->at_exhibit = run && run->showroom;
    if (!run || run->showroom) return;

    const options *given = view->where->given;
    wbm_camera camera = {.target.x = NAN};
    wbm_script_camera(run->script, &camera);
    /* The overview builds terrain, so it is only asked for what nobody else says. */
    if (isnan(camera.target.x) && !(given->camera.set && given->target.set)) {
        const picture_size size = viewer_size(given);
        camera = overview_of(run->snapshot, (double)size.width / size.height);
        wbm_script_camera(run->script, &camera);
    }
    if (given->target.set) {
        camera.position = moved(camera.position, way_to(camera.target, position_of(given->target)), 1);
        camera.target = position_of(given->target);
    }
    if (given->camera.set) camera.position = position_of(given->camera);
    if (given->fov.set) camera.fov = given->fov.at[0];
    view->camera = camera;
    view->scripted = (wbm_camera){0};
    wbm_script_camera(run->script, &view->scripted);
}

void viewer_accept(viewer *view, stage *news) {
    free(view->failure);
    view->failure = news->failure ? text_of("%s", news->failure) : NULL;
    view->failed_in_play = false;
    if (news->failure) {
        stage_close(news);
        return;
    }
    stage *old = view->shown;
    view->shown = news;
    /* So that a key which is held through a reload does not fly the camera for a frame. */
    view->game = (wbm_script_view){.reads_input = view->game.reads_input};
    if (old && old->showroom) view->exhibit = showroom_find(news->showroom, old->showroom, view->exhibit);
    if (news->showroom && view->follower != 1) showroom_pair(news, view->exhibit, view->follower);
    if (!old) viewer_go_home(view);
    stage_close(old);
}

bool viewer_advance(viewer *view, picture_size size, const input *hands, double seconds) {
    if (wbm_clock_now() >= view->notice_until) viewer_notify(view, NULL);
    const stage *run = view->shown;
    if (!run) return false;
    const bool flown = !view->game.reads_input && fly(&view->camera, hands, !run->showroom, seconds);
    if (flown) view->at_exhibit = false;
    if (run->showroom) return flown;
    game_feed(view, hands);
    /* A game waits while its window is minimised. */
    if (!size.width || !size.height) return false;
    game_advance(view, size, seconds);
    game_draw(view, size);
    return flown || view->game.is_live;
}

void viewer_compose(viewer *view, picture_size size) {
    canvas *paper = &view->paper;
    canvas_begin(paper, size.width / size.scale, size.height / size.scale);
    const stage *run = view->shown;
    if (!run || !size.width || !size.height) return;
    if (run->showroom) {
        const wbm_camera matching = showroom_draw(run->showroom, view->exhibit, paper);
        if (view->at_exhibit) view->camera = matching;
        showroom_mark(run->showroom, view->exhibit, paper, &view->camera);
    }
    if (view->lanes) mark_lanes(paper, run->snapshot, &view->camera);
    if (view->problems) mark_problems(paper, &run->warnings, &view->camera);
    /* Copied, as a reload may run the script to take its state while the frame is drawn. */
    for (size_t i = 0; i < view->game.hud_count; i++) {
        wbm_overlay_item item = view->game.hud[i];
        if (item.text) item.text = canvas_keep(paper, text_of("%s", item.text));
        APPEND(&paper->items, item);
    }
}

wbm_frame viewer_frame(const viewer *view, picture_size size) {
    const stage *run = view->shown;
    wbm_sky sky = run && !run->showroom ? wbm_script_sky(run->script) : (wbm_sky){0};
    if (view->hour.set) sky.time = view->hour;
    return (wbm_frame){.width = size.width,
                       .height = size.height,
                       .pixel_scale = size.scale,
                       .snapshot = run ? run->snapshot : NULL,
                       .camera = view->camera,
                       .sky = sky,
                       .quality = view->quality,
                       .mode = view->mode,
                       .instances = view->game.objects.instances,
                       .instance_count = view->game.objects.instance_count,
                       .lights = view->game.objects.lights,
                       .light_count = view->game.objects.light_count,
                       .markers = view->paper.markers.items,
                       .marker_count = view->paper.markers.count,
                       .overlay = view->paper.items.items,
                       .overlay_count = view->paper.items.count};
}
