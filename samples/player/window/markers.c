#include "window/markers.h"

#include "space.h"

#include <string.h>

#define MESSAGE_METRES 90.0
/* In the canvas's units: a note closer than this to an earlier one would lie over it. */
#define NOTE_ROOM_ACROSS 240.0
#define NOTE_ROOM_DOWN 60.0
enum { MAX_NOTES = 12 };

static void note_problem(canvas *overlay, const warning *each, const wbm_camera *camera) {
    const char *file = wbm_path_name(each->file);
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
