/* Finished pictures of what a viewer shows. */
#pragma once

#include "viewer.h"

/* A renderer that needs no display. */
typedef struct darkroom {
    wbm_headless *headless;
    wbm_renderer *renderer;
} darkroom;

/* Gives 0, or complains and gives an exit status. Either way, end with darkroom_close. */
int darkroom_open(darkroom *room, wbm_context *context);
void darkroom_close(darkroom *room);

/* RGBA, the top row first, for the caller to free. Complains and gives NULL after a failure. */
uint8_t *darkroom_develop(wbm_renderer *renderer, viewer *view, picture_size size);

/* Writes and frees `pixels`, which may be NULL after a failure, and gives an exit status. */
int darkroom_save(wbm_context *context, const char *path, picture_size size, uint8_t *pixels);
