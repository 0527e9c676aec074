#include "viewer.h"

#include "fly.h"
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

static wbm_camera scripted_camera(const stage *run) {
    wbm_camera said = {0};
    wbm_script_camera(run->script, &said);
    return said;
}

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
    view->scripted = scripted_camera(run);
}

void viewer_accept(viewer *view, stage *news) {
    free(view->failure);
    view->failure = news->failure ? text_of("%s", news->failure) : NULL;
    if (news->failure) {
        stage_close(news);
        return;
    }
    stage *old = view->shown;
    view->shown = news;
    if (old && old->showroom) view->exhibit = showroom_find(news->showroom, old->showroom, view->exhibit);
    if (news->showroom && view->follower != 1) showroom_pair(news, view->exhibit, view->follower);
    if (!old) viewer_go_home(view);
    stage_close(old);
}

static bool is_same_camera(const wbm_camera *a, const wbm_camera *b) {
    return distance_to(a->position, b->position) == 0 && distance_to(a->target, b->target) == 0 &&
           distance_to(a->up, b->up) == 0 && a->fov == b->fov;
}

bool viewer_advance(viewer *view, const input *hands, double seconds) {
    if (wbm_clock_now() >= view->notice_until) viewer_notify(view, NULL);
    const stage *run = view->shown;
    if (!run) return false;
    const bool flown = fly(&view->camera, hands, !run->showroom, seconds);
    if (flown) view->at_exhibit = false;
    const wbm_camera said = scripted_camera(run);
    if (!run->showroom && !is_same_camera(&said, &view->scripted)) wbm_script_camera(run->script, &view->camera);
    view->scripted = said;
    return flown;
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
                       .markers = view->paper.markers.items,
                       .marker_count = view->paper.markers.count,
                       .overlay = view->paper.items.items,
                       .overlay_count = view->paper.items.count};
}
