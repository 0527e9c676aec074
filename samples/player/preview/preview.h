/* The world of a preview. Each profile has an entry: a straight road of its own, which turns into another profile.
 * One more entry follows for each of the surroundings in which the profile has further parts. */
#pragma once

#include "scene_run.h"
#include "window/canvas.h"

typedef struct preview preview;

/* The step that gives a run its preview, from the profiles that the script returned or defined, or else used. */
wbm_status preview_build(scene_run *run, wbm_error *error);
/* NULL is fine. */
void preview_free(preview *self);

/* At least 1. */
size_t preview_count(const preview *self);
size_t preview_profile_count(const preview *self);
/* The entry that stands for one of an older preview's. */
size_t preview_find(const preview *self, const preview *older, size_t index);

/* Makes an entry turn into the profile that comes `successor` after its own, or with 0 into a plain road.
 * Complains if it cannot. */
void preview_set_transition(scene_run *run, size_t index, size_t successor);

/* The pixels for each unit of the overlay at which the drawing suits a picture. */
double preview_scale(picture_size size);

/* Draws an entry's title and cross-section, and gives the camera that has its road run on out of the drawing. */
wbm_camera preview_draw(const preview *self, size_t index, canvas *overlay);
/* Notes where its transition begins and ends. */
void preview_mark(const preview *self, size_t index, canvas *overlay, const wbm_camera *camera);
