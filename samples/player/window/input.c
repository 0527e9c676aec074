#include "window/input.h"

#include <string.h>

void input_begin_frame(input *controls) {
    controls->events.count = controls->typed.count = controls->pad.count = 0;
    controls->pointer_moved = (wbm_pixel){0};
    controls->wheel = 0;
}

static bool is_held(const input *controls, const char *name) {
    for (size_t i = 0; i < controls->held.count; i++) {
        if (strcmp(controls->held.items[i], name) == 0) return true;
    }
    return false;
}

void input_add(input *controls, key_event event) {
    event.with_ctrl = is_held(controls, "ctrl");
    event.pointer = controls->pointer;
    APPEND(&controls->events, event);
    size_t kept = 0;
    for (size_t i = 0; i < controls->held.count; i++) {
        if (strcmp(controls->held.items[i], event.name) != 0) controls->held.items[kept++] = controls->held.items[i];
    }
    controls->held.count = kept;
    if (event.down) APPEND(&controls->held, event.name);
}

bool input_is_down(const input *controls, const char *name) {
    if (is_held(controls, name)) return true;
    for (size_t i = 0; i < controls->events.count; i++) {
        if (controls->events.items[i].down && strcmp(controls->events.items[i].name, name) == 0) return true;
    }
    return false;
}

void input_free(input *controls) {
    free(controls->events.items);
    free(controls->typed.items);
    free(controls->pad.items);
    free((void *)controls->held.items);
}
