/* A world's ground in an ODE space, round one moving point: the terrain, roads and structures, and the props, placed
 * models and scatter that collide. Copy this and ode_ground.c into a game. */
#pragma once

#include <ode/ode.h>
#include <wayberm/wayberm.h>

/* A tile or a piece, with what stands on it. */
typedef struct ode_patch ode_patch;

/* Set `space`, and zero the rest. */
typedef struct ode_ground {
    dSpaceID space;
    ode_patch *patches;
    size_t patch_count;
    size_t made; /* Patches, since the start. */

    /* What it now holds. */
    wbm_snapshot *snapshot;
    wbm_area area;
} ode_ground;

/* Makes the space hold all that is within `reach` metres of a place, and little more. Call it before each step: it does
 * nothing until the snapshot changes or the place nears the edge. */
void ode_ground_follow(ode_ground *ground, wbm_snapshot *snapshot, wbm_xz place, double reach);

void ode_ground_clear(ode_ground *ground);
