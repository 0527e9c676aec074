#include "window/markers.h"

#include "space.h"
#include "wayberm/route.h"

#include <string.h>

#define MESSAGE_METRES 90.0
/* In the canvas's units: a note closer than this to an earlier one would lie over it. */
#define NOTE_ROOM_ACROSS 240.0
#define NOTE_ROOM_DOWN 60.0
enum { MAX_NOTES = 12 };

/* Metres: how far from the camera lanes are drawn, and in what steps. */
#define MIN_LANE_REACH 250.0
#define MAX_LANE_REACH 1500.0
#define LANE_STEP 4.0
#define TURN_STEP 1.5
#define TURN_COLOR RGB(0xffe14d)

static void note_problem(canvas *overlay, const warning *each, const wbm_camera *camera) {
    const char *slash = strrchr(each->file, '/'), *file = slash ? slash + 1 : each->file;
    const char *words = distance_to(camera->position, each->position) < MESSAGE_METRES ? each->message : each->code;
    if (file[0]) words = canvas_keep(overlay, text_of("%s:%d: %s", file, each->line, words));
    canvas_note(overlay, camera, each->position, WARNING_COLOR, words);
}

static bool has_room(wbm_pixel at, const wbm_pixel *taken, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (fabs(at.x - taken[i].x) < NOTE_ROOM_ACROSS && fabs(at.y - taken[i].y) < NOTE_ROOM_DOWN) return false;
    }
    return true;
}

void mark_problems(canvas *overlay, const warning_list *warnings, const wbm_camera *camera) {
    for (size_t i = 0; i < warnings->count; i++) {
        const warning *each = &warnings->items[i];
        if (each->placed)
            APPEND(&overlay->markers, (wbm_marker){WBM_MARKER_PIN, each->position, .color = WARNING_COLOR});
    }
    /* The nearest that has room gets the next note. */
    wbm_pixel taken[MAX_NOTES];
    for (size_t count = 0; count < MAX_NOTES; count++) {
        const warning *nearest = NULL;
        double least = INFINITY;
        for (size_t i = 0; i < warnings->count; i++) {
            const warning *each = &warnings->items[i];
            const double distance = distance_to(camera->position, each->position);
            wbm_pixel at;
            if (!each->placed || distance >= least || !canvas_project(overlay, camera, each->position, &at) ||
                !has_room(at, taken, count)) {
                continue;
            }
            nearest = each;
            least = distance;
            taken[count] = at;
        }
        if (!nearest) return;
        note_problem(overlay, nearest, camera);
    }
}

typedef struct lane_marking {
    canvas *overlay;
    const wbm_snapshot *snapshot;
    const wbm_camera *camera;
    double reach; /* Metres from the camera. */
    wbm_color color;
} lane_marking;

static void mark_lane(void *user, const wbm_lane *lane) {
    const lane_marking *work = user;
    const wbm_lane_info info = wbm_lane_describe(lane);
    const wbm_route *line = NULL;
    if (info.changes_lane || wbm_snapshot_lane_line(work->snapshot, lane, &line, NULL) != WBM_OK) return;
    const wbm_color color = info.turn == WBM_TURN_NONE ? work->color : TURN_COLOR;
    const double length = wbm_route_length(line), step = info.turn == WBM_TURN_NONE ? LANE_STEP : TURN_STEP;
    const int steps = (int)ceil(length / step), arrow_every = (int)ceil(work->reach / 15 / LANE_STEP);
    wbm_vec3 from = wbm_route_at(line, 0, 0).position;
    for (int i = 1; i <= steps; i++) {
        const wbm_vec3 to = wbm_route_at(line, length * i / steps, 0).position;
        const bool headed = info.turn == WBM_TURN_NONE && (steps - i) % arrow_every == 0;
        if (distance_to(work->camera->position, from) < work->reach) {
            APPEND(&work->overlay->markers, (wbm_marker){headed ? WBM_MARKER_ARROW : WBM_MARKER_LINE, from, to, color});
        }
        from = to;
    }
}

void mark_lanes(canvas *overlay, const wbm_snapshot *snapshot, const wbm_camera *camera) {
    const struct {
        const char *kind;
        wbm_color color;
    } kinds[] = {{"foot", RGB(0xf0f0f0)},
                 {"bicycle", RGB(0x5be37d)},
                 {"tram", RGB(0xe879f9)},
                 {"bus", RGB(0xff6b5e)},
                 {"car", RGB(0x38bdf8)}};
    const wbm_vec3 at = camera->position;
    const double reach = within(2.5 * distance_to(at, camera->target), MIN_LANE_REACH, MAX_LANE_REACH);
    const wbm_area area = {at.x - reach, at.z - reach, at.x + reach, at.z + reach};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        lane_marking work = {overlay, snapshot, camera, reach, kinds[i].color};
        wbm_snapshot_visit_lanes(snapshot, &area, kinds[i].kind, mark_lane, &work, NULL);
    }
}
