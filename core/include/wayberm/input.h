/* Keys, the mouse and a gamepad, as plain data: each is a name with a value. A zeroed wbm_input has nothing pressed.
 * One thread at a time uses one. */
#ifndef WAYBERM_INPUT_H
#define WAYBERM_INPUT_H

#include "wayberm/scene.h"

WBM_BEGIN_DECLS

#define WBM_MAX_INPUTS 256       /**< The built-in names and a game's own together. */
#define WBM_MAX_INPUT_NAME 32    /**< Bytes, with the final zero. */
#define WBM_MAX_INPUT_EVENTS 256 /**< That are remembered. */

/** A key or button that went down or came up. */
typedef struct wbm_input_event {
    size_t index; /**< For wbm_input_name. */
    bool down;
    wbm_pixel pointer;
} wbm_input_event;

/** Its members are here so that it needs no allocation. They are private, and may change in any release. */
typedef struct wbm_input {
    struct {
        double value;
        bool unseen, released, claimed;
    } states[WBM_MAX_INPUTS];
    char own_names[WBM_MAX_INPUTS][WBM_MAX_INPUT_NAME];
    wbm_input_event events[WBM_MAX_INPUT_EVENTS];
    uint64_t event_count; /**< Ever. */
} wbm_input;

/** Lists the names from index 0, and then gives NULL. The built-in ones are:
 *
 * - keys: "a" to "z", "0" to "9", "f1" to "f12", "left", "right", "up", "down", "space", "enter", "tab", "escape",
 *   "backspace", "delete", "home", "end", "pageup", "pagedown", "shift", "ctrl" and "alt";
 * - "mouse1" to "mouse3"; "mouse_x" and "mouse_y", in pixels; "mouse_dx", "mouse_dy" and "wheel", since the last step;
 * - "pad_a", "pad_b", "pad_x", "pad_y", "pad_left", "pad_right", "pad_up", "pad_down", "pad_left_bumper",
 *   "pad_right_bumper", "pad_back" and "pad_start"; "pad_left_x", "pad_left_y", "pad_right_x" and "pad_right_y", from
 *   -1 to 1, positive to the right and up; "pad_left_trigger" and "pad_right_trigger", from 0 to 1. */
WBM_API const char *wbm_input_name(const wbm_input *input, size_t index);

/** False for a name that is neither built in nor has been set. */
WBM_API bool wbm_input_get(const wbm_input *input, const char *name, double *value);

/** A key or button is down from 0.5. A name that is not built in becomes one of the game's own. */
WBM_API wbm_status wbm_input_set(wbm_input *input, const char *name, double value, wbm_error *error);

/** The same, for a real device: movements add up, and a key that is let go stays down until a step has seen it. */
WBM_API wbm_status wbm_input_feed(wbm_input *input, const char *name, double value, wbm_error *error);

/** A game claims a key that its host would otherwise act on, such as "escape". The host asks before it does. */
WBM_API wbm_status wbm_input_claim(wbm_input *input, const char *name, bool claimed, wbm_error *error);
WBM_API bool wbm_input_is_claimed(const wbm_input *input, const char *name);

/** Call after each step. */
WBM_API void wbm_input_end_step(wbm_input *input);

/** Takes the event after the `*read` that a reader has had, if there is one. Each reader keeps its own count. */
WBM_API bool wbm_input_next_event(const wbm_input *input, uint64_t *read, wbm_input_event *event);

WBM_END_DECLS
#endif
