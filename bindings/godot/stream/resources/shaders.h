/* The shaders, and the materials that a game has put in place of a scene's. They are opened and closed on the main
 * thread, and only read in between. */
#pragma once

#include "stream/commands.h"

typedef enum shader_kind {
    SHADER_OPAQUE,
    SHADER_OPAQUE_TWO_SIDED,
    SHADER_TWO_MATERIALS,
    SHADER_PANES,
    SHADER_MASK,
    SHADER_TRANSLUCENT,
    SHADER_TRANSLUCENT_TWO_SIDED,
    SHADER_MARKING,
    SHADER_TERRAIN,
    SHADER_WATER,
    SHADER_COUNT,
} shader_kind;

typedef struct shader_set {
    handle shaders[SHADER_COUNT];
    table overrides;    /* Handles, by a hash of the name. */
    gd_value resources; /* An array that keeps all those alive. */
} shader_set;

/* `overrides` is a dictionary of names and Materials. */
void shaders_open(shader_set *set, const gd_value *overrides);
void shaders_close(shader_set *set);

/* NULL if the game has none for that name. */
handle *shaders_override(const shader_set *set, const char *name);

/* From 0 by day to 1 at night, for all worlds. */
void shaders_set_lamps(double share);
