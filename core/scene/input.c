/* The values and events of keys, the mouse and a gamepad, by name. */
#include "wayberm/input.h"

#include "base/error.h"
#include "base/memory.h"

#include <string.h>

#define DOWN_FROM 0.5

/* Movements come first, then the other axes, then all that is either down or up. */
enum { MOUSE_X = 3, MOUSE_Y, FIRST_BUTTON = 11 };

/* clang-format off */
static const char *const built_in[] = {
    "mouse_dx", "mouse_dy", "wheel", [MOUSE_X] = "mouse_x", "mouse_y",
    "pad_left_x", "pad_left_y", "pad_right_x", "pad_right_y", "pad_left_trigger", "pad_right_trigger",
    [FIRST_BUTTON] = "mouse1", "mouse2", "mouse3", "left", "right", "up", "down", "space", "enter", "tab", "escape",
    "backspace", "delete", "home", "end", "pageup", "pagedown", "shift", "ctrl", "alt",
    "a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l", "m",
    "n", "o", "p", "q", "r", "s", "t", "u", "v", "w", "x", "y", "z",
    "0", "1", "2", "3", "4", "5", "6", "7", "8", "9",
    "f1", "f2", "f3", "f4", "f5", "f6", "f7", "f8", "f9", "f10", "f11", "f12",
    "pad_a", "pad_b", "pad_x", "pad_y", "pad_left", "pad_right", "pad_up", "pad_down",
    "pad_left_bumper", "pad_right_bumper", "pad_back", "pad_start",
};
/* clang-format on */

const char *wbm_input_name(const wbm_input *input, size_t index) {
    if (index < WBM_COUNT_OF(built_in)) return built_in[index];
    return index < WBM_MAX_INPUTS && input->own_names[index][0] ? input->own_names[index] : NULL;
}

/* The index of the name, or else the first that has none. */
static size_t find(const wbm_input *input, const char *name) {
    size_t index = 0;
    for (const char *known; (known = wbm_input_name(input, index)); index++) {
        if (known[0] == name[0] && strcmp(known, name) == 0) break;
    }
    return index;
}

static wbm_status find_or_add(wbm_input *input, const char *name, size_t *index, wbm_error *error) {
    *index = find(input, name);
    if (wbm_input_name(input, *index)) return WBM_OK;
    if (!name[0]) return wbm_fail(error, WBM_ERROR_INVALID, "name", "must not be empty");
    if (strlen(name) >= WBM_MAX_INPUT_NAME) {
        return wbm_fail(error, WBM_ERROR_LIMIT, "name", "is past the limit of %d bytes", WBM_MAX_INPUT_NAME - 1);
    }
    if (*index == WBM_MAX_INPUTS) {
        return wbm_fail(error, WBM_ERROR_LIMIT, "name", "\"%s\" is past the limit of %d names", name, WBM_MAX_INPUTS);
    }
    memcpy(input->own_names[*index], name, strlen(name) + 1);
    return WBM_OK;
}

bool wbm_input_get(const wbm_input *input, const char *name, double *value) {
    const size_t index = find(input, name);
    if (!wbm_input_name(input, index)) return false;
    *value = input->states[index].value;
    return true;
}

static void put(wbm_input *input, size_t index, double value) {
    const bool down = value >= DOWN_FROM, was_down = input->states[index].value >= DOWN_FROM;
    input->states[index].value = value;
    input->states[index].released = false;
    if (index < FIRST_BUTTON || down == was_down) return;
    input->states[index].unseen = down;
    const wbm_pixel pointer = {input->states[MOUSE_X].value, input->states[MOUSE_Y].value};
    input->events[input->event_count++ % WBM_MAX_INPUT_EVENTS] = (wbm_input_event){index, down, pointer};
}

wbm_status wbm_input_set(wbm_input *input, const char *name, double value, wbm_error *error) {
    size_t index = 0;
    WBM_TRY(wbm_check_magnitude(value, WBM_MAX_COORDINATE, "value", error));
    WBM_TRY(find_or_add(input, name, &index, error));
    put(input, index, value);
    return WBM_OK;
}

wbm_status wbm_input_feed(wbm_input *input, const char *name, double value, wbm_error *error) {
    size_t index = 0;
    WBM_TRY(wbm_check_magnitude(value, WBM_MAX_COORDINATE, "value", error));
    WBM_TRY(find_or_add(input, name, &index, error));
    if (input->states[index].unseen && value < DOWN_FROM) {
        input->states[index].released = true;
        return WBM_OK;
    }
    /* A second tap before the step is still a second press. */
    if (input->states[index].released) put(input, index, 0);
    put(input, index, index < MOUSE_X ? input->states[index].value + value : value);
    return WBM_OK;
}

wbm_status wbm_input_claim(wbm_input *input, const char *name, bool claimed, wbm_error *error) {
    size_t index = 0;
    WBM_TRY(find_or_add(input, name, &index, error));
    input->states[index].claimed = claimed;
    return WBM_OK;
}

bool wbm_input_is_claimed(const wbm_input *input, const char *name) {
    const size_t index = find(input, name);
    return wbm_input_name(input, index) && input->states[index].claimed;
}

void wbm_input_end_step(wbm_input *input) {
    for (size_t index = 0; index < WBM_MAX_INPUTS; index++) {
        input->states[index].unseen = false;
        if (index < MOUSE_X || input->states[index].released) put(input, index, 0);
    }
}

bool wbm_input_next_event(const wbm_input *input, uint64_t *read, wbm_input_event *event) {
    if (*read >= input->event_count) return false;
    if (input->event_count - *read > WBM_MAX_INPUT_EVENTS) *read = input->event_count - WBM_MAX_INPUT_EVENTS;
    *event = input->events[(*read)++ % WBM_MAX_INPUT_EVENTS];
    return true;
}
