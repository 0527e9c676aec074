/* Builds a scene in the background, and again whenever a file that it read is saved. A save cancels a build that is
 * still running, so even an endless loop is mended by saving. */
#pragma once

#include "scene_run.h"

typedef struct reloader reloader;

/* `wake` may be NULL, or is called from another thread when there is news or a build turns out to be slow. Complains
 * and gives NULL if no thread can start. */
reloader *reloader_start(const application *app, scene_step *step, void (*wake)(void));
/* NULL is fine. */
void reloader_stop(reloader *loader);

/* The next finished run, sound or failed, for the caller to close; or NULL if there is none and `wait` is false.
 * The last sound one is the live run: the next build starts with its world.state, so it must stay open until a newer
 * one is taken or the reloader stops. */
scene_run *reloader_take(reloader *loader, bool wait);

/* Whoever runs the live run's script holds it meanwhile. */
void reloader_hold_live(reloader *loader);
void reloader_release_live(reloader *loader);

/* For whoever holds the live run, and has built a newer one from text that is yet to be written. The first says that a
 * file is about to get these bytes, which then start no build. The second makes that run the live one. */
void reloader_expect(reloader *loader, const char *path, wbm_file text);
void reloader_set_live(reloader *loader, scene_run *run);

/* Builds again, as after a save. */
void reloader_force(reloader *loader);
/* True while a build has run for long enough that a person wonders. */
bool reloader_is_slow(reloader *loader);
