#include "window/viewer.h"

#include "preview/preview.h"
#include "space.h"
#include "window/fly.h"
#include "window/game.h"
#include "window/lane_markers.h"
#include "window/markers.h"
#include "window/overview.h"

#define NOTICE_SECONDS 2.5

picture_size viewer_size(const options *opts) {
    if (!opts->size.set) return (picture_size){1280, 720, 1};
    return (picture_size){(int)opts->size.at[0], (int)opts->size.at[1], 1};
}

void viewer_open(viewer *view, const application *app) {
    const options *opts = app->opts;
    *view = (viewer){.app = app,
                     .hour = {opts->time.set, opts->time.at[0]},
                     .mode = (wbm_view_mode)opts->view,
                     .quality = (wbm_quality)opts->quality,
                     .lanes = opts->lanes,
                     .problems = opts->problems,
                     .successor = 1};
}

void viewer_close(viewer *view) {
    scene_run_close(view->shown);
    canvas_free(&view->overlay);
    free(view->failure);
    free(view->notice);
}

void viewer_notify(viewer *view, char *notice) {
    free(view->notice);
    view->notice = notice;
    view->notice_until = wbm_clock_now() + NOTICE_SECONDS;
}

static wbm_vec3 position_of(numbers opts) { return (wbm_vec3){opts.at[0], opts.at[1], opts.at[2]}; }

void viewer_go_home(viewer *view) {
    const scene_run *run = view->shown;
    view->at_entry = run && run->preview;
    if (!run || run->preview) return;

    const options *opts = view->app->opts;
    wbm_camera camera = {.target.x = NAN};
    wbm_script_camera(run->script, &camera);
    /* The overview builds terrain, so it is only asked for what nobody else says. */
    if (isnan(camera.target.x) && !(opts->camera.set && opts->target.set)) {
        const picture_size size = viewer_size(opts);
        camera = overview_of(run->snapshot, (double)size.width / size.height);
        wbm_script_camera(run->script, &camera);
    }
    if (opts->target.set) {
        camera.position = moved(camera.position, way_to(camera.target, position_of(opts->target)), 1);
        camera.target = position_of(opts->target);
    }
    if (opts->camera.set) camera.position = position_of(opts->camera);
    if (opts->fov.set) camera.fov = opts->fov.at[0];
    view->camera = camera;
    view->scripted = (wbm_camera){0};
    wbm_script_camera(run->script, &view->scripted);
}

scene_run *viewer_exchange(viewer *view, scene_run *latest) {
    free(view->failure);
    view->failure = latest->failure ? text_of("%s", latest->failure) : NULL;
    view->failed_in_play = false;
    if (latest->failure) return latest;
    scene_run *old = view->shown;
    view->shown = latest;
    /* So that a key which is held through a reload does not fly the camera for a frame. */
    view->game = (wbm_script_view){.reads_input = view->game.reads_input};
    if (old && old->preview) view->entry = preview_find(latest->preview, old->preview, view->entry);
    if (latest->preview && view->successor != 1) preview_set_transition(latest, view->entry, view->successor);
    if (!old) viewer_go_home(view);
    return old;
}

void viewer_accept(viewer *view, scene_run *latest) { scene_run_close(viewer_exchange(view, latest)); }

bool viewer_advance(viewer *view, picture_size size, const input *controls, double seconds) {
    if (wbm_clock_now() >= view->notice_until) viewer_notify(view, NULL);
    const scene_run *run = view->shown;
    if (!run) return false;
    const bool flown = !view->game.reads_input && fly(&view->camera, controls, !run->preview, seconds);
    if (flown) view->at_entry = false;
    if (run->preview) return flown;
    game_feed(view, controls);
    /* A game waits while its window is minimised. */
    if (!size.width || !size.height) return false;
    game_advance(view, size, seconds);
    game_draw(view, size);
    return flown || view->game.is_live;
}

void viewer_compose(viewer *view, picture_size size) {
    canvas *overlay = &view->overlay;
    canvas_begin(overlay, size.width / size.scale, size.height / size.scale);
    const scene_run *run = view->shown;
    if (!run || !size.width || !size.height) return;
    if (run->preview) {
        const wbm_camera matching = preview_draw(run->preview, view->entry, overlay);
        if (view->at_entry) view->camera = matching;
        preview_mark(run->preview, view->entry, overlay, &view->camera);
    }
    if (view->lanes) mark_lanes(overlay, run->snapshot, &view->camera, view->game.time);
    if (view->problems) mark_problems(overlay, &run->warnings, &view->camera);
    /* Copied, as a reload may run the script to take its state while the frame is drawn. */
    for (size_t i = 0; i < view->game.hud_count; i++) {
        wbm_overlay_item item = view->game.hud[i];
        if (item.text) item.text = canvas_keep(overlay, text_of("%s", item.text));
        APPEND(&overlay->items, item);
    }
}

wbm_frame viewer_frame(const viewer *view, picture_size size) {
    const scene_run *run = view->shown;
    wbm_sky sky = run && !run->preview ? wbm_script_sky(run->script) : (wbm_sky){0};
    if (view->hour.set) sky.time = view->hour;
    return (wbm_frame){.width = size.width,
                       .height = size.height,
                       .pixel_scale = size.scale,
                       .snapshot = run ? run->snapshot : NULL,
                       .camera = view->camera,
                       .sky = sky,
                       .world_time = view->game.time,
                       .quality = view->quality,
                       .mode = view->mode,
                       .instances = view->game.objects.instances,
                       .instance_count = view->game.objects.instance_count,
                       .lights = view->game.objects.lights,
                       .light_count = view->game.objects.light_count,
                       .markers = view->overlay.markers.items,
                       .marker_count = view->overlay.markers.count,
                       .overlay = view->overlay.items.items,
                       .overlay_count = view->overlay.items.count};
}
