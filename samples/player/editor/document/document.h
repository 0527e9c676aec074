/* The C side of the editor's document, lua/document.lua: Lua's syntax, the scene's provenance, and its files. */
#pragma once

#include "reloader.h"

#include <lua.h>

/* What the document needs of whoever shows the scene. With a reloader, they hold its live run while they use it. */
typedef struct document_host {
    const application *app;
    scene_run *(*live)(void *user); /* NULL until there is a sound run. */
    /* Takes over a sound run, whose files are on disk, in place of the live one. It may have put off its search. */
    void (*adopt)(void *user, scene_run *run);
    scene_step *step;
    reloader *loader; /* May be NULL. */
    void *user;
    /* Pops a value from the live run's state, and pushes what stands for it in `L`. May be NULL. */
    void (*push_value)(void *user, lua_State *L);
} document_host;

/* Preloads the modules editor.document.syntax and editor.document.host. `host` must outlive the state. */
void document_open(lua_State *L, const document_host *host);

int document_open_syntax(lua_State *L);
