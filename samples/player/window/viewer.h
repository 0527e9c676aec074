/* What a person is looking at, and how: the last sound run, the camera, and the switches. It turns them into frames,
 * for a window or for a picture. */
#pragma once

#include "scene_run.h"
#include "wayberm/play.h"
#include "window/canvas.h"
#include "window/input.h"

typedef struct viewer {
    const application *app;
    scene_run *shown;     /* NULL until a run has been sound. */
    char *failure;        /* Of the last run, or NULL. */
    bool failed_in_play;  /* It is a callback of the shown run that failed. */
    double loading_until; /* The game waits for its ground to be drawn, but no longer than this. */
    wbm_script_view game; /* What the shown run last drew. */

    wbm_camera camera;
    wbm_camera scripted; /* What the script last said of it. The camera follows only when that changes. */
    wbm_optional hour;   /* In place of the script's. */
    wbm_view_mode mode;
    wbm_quality quality;
    bool lanes, problems, statistics, help;
    size_t visited_problems;
    size_t entry, successor; /* In a preview: the profile in front, and how many later the one that it turns into. */
    bool at_entry;           /* The camera has not been flown away from it. */

    char *notice;
    double notice_until;
    canvas overlay;
} viewer;

/* As --size says, or else the default. */
picture_size viewer_size(const options *opts);

void viewer_open(viewer *view, const application *app);
void viewer_close(viewer *view);

/* Takes over a finished run. A failed one leaves the last sound one on show. */
void viewer_accept(viewer *view, scene_run *latest);
/* The same, but the caller closes the run that is no longer needed, which may be NULL. */
scene_run *viewer_exchange(viewer *view, scene_run *latest);

/* Puts the camera where a scene starts with it. */
void viewer_go_home(viewer *view);
/* Moves on by a frame. Says whether a person or a game is changing the picture. */
bool viewer_advance(viewer *view, picture_size size, const input *controls, double seconds);

/* Takes over a text, and shows it for a moment. NULL takes the last one away. */
void viewer_notify(viewer *view, char *notice);

/* Begins the canvas with what belongs to the scene. A window may add to it before it asks for the frame. */
void viewer_compose(viewer *view, picture_size size);
/* Borrows from the viewer. */
wbm_frame viewer_frame(const viewer *view, picture_size size);
