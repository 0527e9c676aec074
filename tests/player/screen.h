/* The one window on a display of the tests' own: its pixels as the display has them, and real keys for it. */
#pragma once

#include "picture.h"

#include <stdbool.h>
#include <sys/types.h>

/* Options with which the tests' ROAD fills the window. */
#define OVER_THE_ROAD " --camera 10,3,0 --target 10,0,0"
#define FROM_ABOVE " --size 160x120" OVER_THE_ROAD
/* The share of a window, from its top, that no notice covers. A notice stays for seconds. */
#define ABOVE_NOTICES 0.4

/* Waits for the window to appear, and gives it the keyboard. */
void screen_attach(void);
/* Presses Escape, and expects an exit status. */
void screen_quit(pid_t process, int status);
/* For cmocka, after the last test. */
int screen_detach(void **state);

picture screen_grab(void);
/* Waits until the share of a band across the window that is mostly one channel lies between two bounds. */
void screen_wait_for(channel most, double top, double bottom, double low, double high);
/* Says so as a window manager would. */
void screen_minimise(bool minimised);
/* For the windows that open from now on; 96 is the usual. */
void screen_set_dots_per_inch(int dots);
void screen_resize(int width, int height);

/* With the left button, at a pixel of the window. */
void screen_click(int x, int y);
/* Runs xdotool: "key F1", "keydown w", "mousemove 10 10 click 1". */
void screen_do(const char *words);
