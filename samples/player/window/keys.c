#include "window/keys.h"

#include "preview/preview.h"
#include "space.h"

#include <string.h>

#define HOUR_STEP 0.5
#define PROBLEM_METRES 40.0
#define PROBLEM_PITCH (-35.0)

static void toggle_help(viewer *view, int unused) {
    (void)unused;
    view->help = !view->help;
}

static void toggle_statistics(viewer *view, int unused) {
    (void)unused;
    view->statistics = !view->statistics;
}

static void toggle_mode(viewer *view, int mode) {
    view->mode = view->mode == (wbm_view_mode)mode ? WBM_VIEW_SHADED : (wbm_view_mode)mode;
    viewer_notify(view, text_of("view: %s", wbm_view_mode_name(view->mode)));
}

static void toggle_lanes(viewer *view, int unused) {
    (void)unused;
    view->lanes = !view->lanes;
    viewer_notify(view, text_of("lanes: %s", view->lanes ? "shown" : "hidden"));
}

static void toggle_problems(viewer *view, int unused) {
    (void)unused;
    view->problems = !view->problems;
    viewer_notify(view, text_of("problems: %s", view->problems ? "shown" : "hidden"));
}

static void visit_problem(viewer *view, int unused) {
    (void)unused;
    const size_t count = view->shown ? view->shown->warnings.count : 0;
    if (!count) {
        viewer_notify(view, text_of(view->shown && view->shown->is_unsearched
                                        ? "a large world is searched for problems only by \"wayberm check\""
                                        : "there are no problems"));
        return;
    }
    const size_t index = view->visited_problems++ % count;
    const warning *next = &view->shown->warnings.items[index];
    viewer_notify(view, text_of("problem %zu of %zu: %s", index + 1, count, next->placed ? next->code : next->message));
    if (!next->placed) return;
    const wbm_vec3 right = wbm_camera_pose(&view->camera).x;
    const wbm_vec3 forward = direction_of(atan2(right.x, right.z) / DEGREE, PROBLEM_PITCH);
    view->camera = (wbm_camera){moved(next->position, forward, -PROBLEM_METRES), next->position};
    view->at_entry = false;
    view->problems = true;
}

static void next_quality(viewer *view, int unused) {
    (void)unused;
    view->quality = (wbm_quality)((view->quality + 1) % WBM_QUALITY_COUNT);
    viewer_notify(view, text_of("quality: %s", wbm_quality_name(view->quality)));
}

static void print_camera(viewer *view, int unused) {
    (void)unused;
    const wbm_vec3 p = view->camera.position, t = view->camera.target;
    printf("world.camera.position = { %.1f, %.1f, %.1f }\nworld.camera.target = { %.1f, %.1f, %.1f }\n", p.x, p.y, p.z,
           t.x, t.y, t.z);
    printf("-- or: --camera %.1f,%.1f,%.1f --target %.1f,%.1f,%.1f\n", p.x, p.y, p.z, t.x, t.y, t.z);
    viewer_notify(view, text_of("the camera is printed in the terminal"));
}

static void turn_clock(viewer *view, int steps) {
    const wbm_optional now = viewer_frame(view, (picture_size){0}).sky.time;
    const double turned = (round((now.set ? now.value : WBM_DEFAULT_HOUR) / HOUR_STEP) + steps) * HOUR_STEP;
    const double hour = turned - 24 * floor(turned / 24);
    view->hour = (wbm_optional)WBM_SOME(hour);
    viewer_notify(view, text_of("%02.0f:%02.0f", floor(hour), 60 * (hour - floor(hour))));
}

static void go_home(viewer *view, int unused) {
    (void)unused;
    view->hour = (wbm_optional){view->app->opts->time.set, view->app->opts->time.at[0]};
    viewer_go_home(view);
}

static size_t stepped(size_t index, size_t count, int steps) { return (index + (steps < 0 ? count - 1 : 1)) % count; }

static void step_exhibit(viewer *view, int steps) {
    view->entry = stepped(view->entry, preview_count(view->shown->preview), steps);
    view->successor = 1;
    preview_set_transition(view->shown, view->entry, view->successor);
    viewer_go_home(view);
}

static void step_follower(viewer *view, int steps) {
    view->successor = stepped(view->successor, preview_profile_count(view->shown->preview), steps);
    preview_set_transition(view->shown, view->entry, view->successor);
}

typedef enum key_scope { ANYWHERE, IN_FLIGHT, IN_SCENES, IN_PREVIEWS } key_scope;

typedef struct binding {
    const char *label, *help; /* NULL where the line before speaks for it. */
    const char *key;          /* NULL for what the fly camera reads itself. */
    void (*act)(viewer *view, int argument);
    int argument; /* With no `act`, a request. */
    key_scope scope;
    bool repeats;
} binding;

static const binding bindings[] = {
    {"Left Right", "the last or next profile", "left", step_exhibit, -1, IN_PREVIEWS},
    {NULL, NULL, "right", step_exhibit, 1, IN_PREVIEWS},
    {"Up Down", "which profile it turns into", "up", step_follower, 1, IN_PREVIEWS},
    {NULL, NULL, "down", step_follower, -1, IN_PREVIEWS},
    {"W A S D Q E", "fly, faster with Shift", .scope = IN_FLIGHT},
    {"Arrows", "look around", .scope = IN_SCENES},
    {"Drag", "left: orbit, right: look", .scope = IN_FLIGHT},
    {"Wheel", "close in or back away", .scope = IN_FLIGHT},
    {"Home", "back to the start", "home", go_home},
    {"PgUp PgDn", "later or earlier in the day", "pageup", turn_clock, 1, .repeats = true},
    {NULL, NULL, "pagedown", turn_clock, -1, .repeats = true},
    {"F1", "these keys", "f1", toggle_help},
    {"F2", "statistics", "f2", toggle_statistics},
    {"F3", "wireframe", "f3", toggle_mode, WBM_VIEW_WIREFRAME},
    {"F4", "normals", "f4", toggle_mode, WBM_VIEW_NORMALS},
    {"F5", "tiles and their levels", "f5", toggle_mode, WBM_VIEW_TILES},
    {"F6", "lanes", "f6", toggle_lanes},
    {"F7", "problems", "f7", toggle_problems},
    {"F8", "go to the next problem", "f8", visit_problem},
    {"F9", "quality", "f9", next_quality},
    {"F10", "reload", "f10", NULL, REQUEST_RELOAD},
    {"F11", "full screen", "f11", NULL, REQUEST_FULL_SCREEN},
    {"F12", "save a picture", "f12", NULL, REQUEST_PICTURE},
    {"End", "print the camera as Lua", "end", print_camera},
    {"Esc", "quit", "escape", NULL, REQUEST_QUIT},
};

static bool applies(const viewer *view, const binding *row) {
    /* A game that has failed may no longer be listening, so its claims lapse. */
    const bool may_claim = row->key && view->shown && !view->failed_in_play;
    if (may_claim && wbm_input_is_claimed(wbm_script_input(view->shown->script), row->key)) return false;
    if (row->scope == ANYWHERE) return true;
    /* A game that reads the keys has the camera too. */
    if (view->game.reads_input) return false;
    return row->scope == IN_FLIGHT || (row->scope == IN_PREVIEWS) == (view->shown && view->shown->preview);
}

request keys_press(viewer *view, key_event event) {
    for (const binding *row = bindings; event.down && row < bindings + COUNT_OF(bindings); row++) {
        if (!row->key || strcmp(row->key, event.name) != 0 || !applies(view, row)) continue;
        if (event.repeated && !row->repeats) break;
        if (!row->act) return (request)row->argument;
        row->act(view, row->argument);
    }
    return REQUEST_NONE;
}

const char *keys_help(viewer *view) {
    const char *lines = "";
    for (const binding *row = bindings; row < bindings + COUNT_OF(bindings); row++) {
        if (!row->label || !applies(view, row)) continue;
        lines = canvas_keep(&view->overlay, text_of("%s%s%-13s%s", lines, lines[0] ? "\n" : "", row->label, row->help));
    }
    return lines;
}
