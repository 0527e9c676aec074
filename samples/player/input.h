/* What a person did since the last frame. Keys and mouse buttons go by name, and a letter by its place on the keyboard
 * and not by what is printed on it: "w", "7", "f1", "left", "space", "shift", "mouse1". */
#pragma once

#include "common.h"
#include "wayberm/scene.h"

typedef struct key_event {
    const char *name; /* Lives for ever. */
    bool down;
    bool repeated; /* The keyboard's own repeat of a key that is held. */
} key_event;

typedef struct reading {
    const char *name; /* Lives for ever. */
    double value;
} reading;

typedef struct input {
    LIST(key_event) events;
    LIST(const char *) held;
    LIST(reading) pad;                /* A gamepad's sticks and buttons, while there is one and once more as it goes. */
    wbm_pixel pointer, pointer_moved; /* In the overlay's units. */
    double wheel;                     /* Notches away from the person. */
} input;

/* Forgets what happened, but not what is held. */
void input_begin_frame(input *hands);
void input_add(input *hands, key_event event);
/* Also true for a tap that was over within the frame. */
bool input_is_down(const input *hands, const char *name);
void input_free(input *hands);
