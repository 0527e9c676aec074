/* The window's own keys. They are function keys and the like, which leaves the letters to games. */
#pragma once

#include "window/viewer.h"

/* What only the owner of the window can do. */
typedef enum request { REQUEST_NONE, REQUEST_QUIT, REQUEST_RELOAD, REQUEST_FULL_SCREEN, REQUEST_PICTURE } request;

request keys_press(viewer *view, key_event event);

/* A line for each key, kept by the viewer's canvas. */
const char *keys_help(viewer *view);
