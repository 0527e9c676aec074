/* The shown scene as a game: its input, its clock, and what it draws. A callback that fails becomes the viewer's
 * failure, and the rest plays on. */
#pragma once

#include "window/viewer.h"

void game_feed(const viewer *view, const input *controls);

/* Runs the steps that fall due in so many seconds. */
void game_advance(viewer *view, picture_size size, double seconds);

/* Fills `view->game`, follows the script's camera if that has moved, and builds what the script has edited. */
void game_draw(viewer *view, picture_size size);
