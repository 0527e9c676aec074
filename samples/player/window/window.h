/* The window, its GL context and its input: all that knows GLFW. There is one at a time, on the main thread. */
#pragma once

#include "window/canvas.h"
#include "window/input.h"

typedef struct window window;

/* `size` is in pixels if `exact`, and else grows on a dense display. Complains and gives NULL where there is no display
 * or no OpenGL 4.5. */
window *window_open(const char *title, picture_size size, bool exact);
void window_close(window *self);

wbm_gl_function window_gl_loader(const char *name);

/* Ends a wait in window_poll. Any thread. */
void window_wake(void);
/* Waits until something happens, for at most `timeout` seconds. The result is good until the next call. */
const input *window_poll(window *self, double timeout);
bool window_should_close(const window *self);

picture_size window_size(const window *self);
void window_present(window *self);
void window_toggle_full_screen(window *self);
