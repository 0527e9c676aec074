#include "markers.h"

#include "space.h"

#include <string.h>

#define MESSAGE_METRES 90.0
/* Beside a pin: the room for a message, and the size that the renderer writes it in. */
#define MESSAGE_WIDTH 380.0
#define MESSAGE_HEIGHT 100.0
#define LABEL_SIZE 13.0
enum { MAX_LABELLED_PROBLEMS = 24 };

static const char *label_of(canvas *paper, const warning *each, bool in_full) {
    const char *slash = strrchr(each->file, '/'), *words = in_full ? each->message : each->code;
    if (each->file[0])
        words = canvas_keep(paper, text_of("%s:%d: %s", slash ? slash + 1 : each->file, each->line, words));
    return canvas_fit(paper, words, LABEL_SIZE, MESSAGE_WIDTH, MESSAGE_HEIGHT);
}

void mark_problems(canvas *paper, const warning_list *warnings, const wbm_camera *camera) {
    const warning *nearest = NULL;
    double least = MESSAGE_METRES;
    for (size_t i = 0; i < warnings->count; i++) {
        const warning *each = &warnings->items[i];
        const double distance = distance_to(camera->position, each->position);
        if (!each->placed || distance >= least) continue;
        nearest = each;
        least = distance;
    }
    for (size_t i = 0; i < warnings->count; i++) {
        const warning *each = &warnings->items[i];
        if (!each->placed) continue;
        /* A label at the nearest one's own place would lie over its message. */
        const bool labelled =
            each == nearest || (warnings->count <= MAX_LABELLED_PROBLEMS &&
                                (!nearest || distance_to(nearest->position, each->position) > least / 4));
        const char *label = labelled ? label_of(paper, each, each == nearest) : NULL;
        APPEND(&paper->markers, (wbm_marker){WBM_MARKER_PIN, each->position, .color = WARNING_COLOR, .label = label});
    }
}

void mark_lanes(canvas *paper, const wbm_snapshot *snapshot, const wbm_camera *camera) {
    (void)paper, (void)snapshot, (void)camera;
}
