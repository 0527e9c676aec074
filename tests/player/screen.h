/* The one window on a display of the tests' own: its pixels as the display has them, and real keys for it. */
#pragma once

#include "picture.h"

/* Waits for the window to appear, and gives it the keyboard. */
void screen_attach(void);
void screen_detach(void);

picture screen_grab(void);
/* Waits until the share of a band across the window that is mostly one channel lies between two bounds. */
void screen_wait_for(channel most, double top, double bottom, double low, double high);
void screen_resize(int width, int height);

/* Runs xdotool: "key F1", "keydown w", "mousemove 10 10 click 1". */
void screen_do(const char *words);
