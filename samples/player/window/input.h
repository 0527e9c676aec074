/* What a person did since the last frame. Keys and mouse buttons go by name, and a letter by its place on the keyboard
 * and not by what is printed on it: "w", "7", "f1", "left", "space", "shift", "mouse1". */
#pragma once

#include "common.h"
#include "wayberm/scene.h"

typedef struct key_event {
    const char *name; /* Lives for ever. */
    bool down;
    bool repeated;     /* The keyboard's own repeat of a key that is held. */
    char letter;       /* The Latin letter that is printed on the key, in lower case, or 0. */
    wbm_pixel pointer; /* Where that was at the time, */
    bool with_ctrl;    /* and whether that was held, which it may no longer be at the frame's end. */
} key_event;

typedef struct typed_character {
    uint32_t code;       /* In Unicode. */
    size_t after_events; /* How many of the frame's events came before it. */
} typed_character;

typedef struct pad_value {
    const char *name; /* Lives for ever. */
    double value;
} pad_value;

typedef struct input {
    LIST(key_event) events;
    LIST(typed_character) typed;
    LIST(const char *) held;
    LIST(pad_value) pad;              /* A gamepad's sticks and buttons, while there is one and once more as it goes. */
    wbm_pixel pointer, pointer_moved; /* In the overlay's units. */
    double wheel;                     /* Notches away from the person. */
} input;

/* Forgets what happened, but not what is held. */
void input_begin_frame(input *controls);
void input_add(input *controls, key_event event);
/* Also true for a tap that was over within the frame. */
bool input_is_down(const input *controls, const char *name);
void input_free(input *controls);
