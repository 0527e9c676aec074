/* The editor, with no window: input goes in, and the scene's file and a picture's overlay come out.
 *
 * Its interface and its tools are the Lua in lua/, which runs in a trusted state that outlives the scene's. */
#pragma once

#include "editor/bridge.h"
#include "editor/chores.h"
#include "editor/document/document.h"
#include "window/viewer.h"

typedef struct editor {
    viewer *view;
    lua_State *L;
    bridge scene;
    document_host document;
    chores chores;
    canvas interface;
    size_t runs;    /* How many have been shown. */
    size_t faults;  /* Errors of its own Lua, which it reports and outlives. */
    double rest;    /* Seconds for which nothing will change by itself. */
    bool is_typing; /* A text field has the keys. */
} editor;

/* It borrows the viewer. `loader` may be NULL. */
void editor_open(editor *self, viewer *view, reloader *loader);
void editor_close(editor *self);

/* Takes over a finished run of the file as it is on disk, sound or failed. */
void editor_accept(editor *self, scene_run *latest);
/* Selects what a line of the scene's file makes, and unless `keeps_camera`, looks at it. */
void editor_select_line(editor *self, int line, bool keeps_camera);

/* Acts on the input, and builds what that has changed. */
void editor_advance(editor *self, picture_size size, const input *controls, double seconds);
/* The picture with the interface over it. It borrows from the editor and the viewer. */
wbm_frame editor_frame(editor *self, picture_size size);
