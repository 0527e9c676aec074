/* The module editor.host: what the editor's Lua needs of the player. */
#pragma once

#include "editor/editor.h"

void host_open(editor *self);
