/* The world of a preview. Each profile is an exhibit: a straight road of its own, which turns into another profile. */
#pragma once

#include "canvas.h"
#include "stage.h"

typedef struct showroom showroom;

/* The step that gives a stage its showroom, from the profiles that the script returned or defined, or else used. */
wbm_status showroom_build(stage *run, wbm_error *error);
/* NULL is fine. */
void showroom_free(showroom *room);

/* At least 1. */
size_t showroom_count(const showroom *room);
/* The exhibit that stands for one of an older showroom's. */
size_t showroom_find(const showroom *room, const showroom *older, size_t index);

/* Makes an exhibit turn into the profile that comes `follower` after it. Complains if it cannot. */
void showroom_pair(stage *run, size_t index, size_t follower);

/* The pixels for each unit of the overlay at which the drawing suits a picture. */
double showroom_scale(picture_size size);

/* Draws an exhibit's title and cross-section, and gives the camera that has its road run on out of the drawing. */
wbm_camera showroom_draw(const showroom *room, size_t index, canvas *paper);
/* Notes where its transition begins and ends. */
void showroom_mark(const showroom *room, size_t index, canvas *paper, const wbm_camera *camera);
