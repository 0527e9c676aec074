/* What a survey's search remembers of the states that it has kept: a tree, in which each leads back to the start. */
#pragma once

#include "base/arena.h"
#include "base/maths/vector.h"

typedef struct wbm_survey_trail {
    const struct wbm_survey_trail *before, *far_before;
    float x, z, height;   /* From some origin nearby. */
    uint32_t depth, jump; /* Moves from the start, and from `far_before`. */
    uint8_t move;
} wbm_survey_trail;

/* Hands them out from blocks, as there are millions. Zero all but the arena. */
typedef struct wbm_survey_trails {
    wbm_arena *arena;
    wbm_survey_trail *block;
    size_t left;
} wbm_survey_trails;

/* `before` is NULL at a start. */
const wbm_survey_trail *wbm_survey_trail_after(wbm_survey_trails *trails, const wbm_survey_trail *before,
                                               wbm_vec3 position, int move);

/* Whether a position that lies so many `moves` after a trail comes within `spacing` of an earlier part of it, and
 * not far over or under that. */
bool wbm_survey_trail_is_near(const wbm_survey_trail *trail, wbm_vec3 position, uint32_t moves, double move_length,
                              double spacing);
