#include "input.h"

#include <string.h>

void input_begin_frame(input *hands) {
    hands->events.count = hands->pad.count = 0;
    hands->pointer_moved = (wbm_pixel){0};
    hands->wheel = 0;
}

void input_add(input *hands, key_event event) {
    APPEND(&hands->events, event);
    size_t kept = 0;
    for (size_t i = 0; i < hands->held.count; i++) {
        if (strcmp(hands->held.items[i], event.name) != 0) hands->held.items[kept++] = hands->held.items[i];
    }
    hands->held.count = kept;
    if (event.down) APPEND(&hands->held, event.name);
}

bool input_is_down(const input *hands, const char *name) {
    for (size_t i = 0; i < hands->held.count; i++) {
        if (strcmp(hands->held.items[i], name) == 0) return true;
    }
    for (size_t i = 0; i < hands->events.count; i++) {
        if (hands->events.items[i].down && strcmp(hands->events.items[i].name, name) == 0) return true;
    }
    return false;
}

void input_free(input *hands) {
    free(hands->events.items);
    free(hands->pad.items);
    free((void *)hands->held.items);
}
