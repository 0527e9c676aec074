/* Small scenes, made through the public headers alone, that between them touch every room of the core. */
#pragma once

#include "support/testing.h"

typedef struct landscape {
    wbm_context *context;
    /* A call that runs out of memory is counted, and then either made again or left by a jump to `give_up`. */
    int refusals;
    jmp_buf *give_up;

    wbm_world *world;
    wbm_material asphalt, stone;
    wbm_model lamp;
    wbm_section *lane, *pavement, *wall;
    wbm_profile *street, *walled;
    wbm_field *fields[12];
    size_t field_count;
    wbm_road side_street;
} landscape;

/* Makes a call that may name `&error`, until it succeeds. */
#define LANDSCAPE_CALL(scene, call) for (wbm_error error = {0}; landscape_must_retry(scene, call, &error);)
bool landscape_must_retry(landscape *scene, wbm_status status, const wbm_error *error);

/* Makes the world and its profiles, in a scene that has only its context. */
void landscape_open(landscape *scene);
/* Frees whatever there is, however far the scene came. */
void landscape_close(landscape *scene);

/* A ridge and a valley, from noise, blur and erosion, with layers, scatter, a pad and a pond. */
void landscape_add_terrain(landscape *scene);
/* A banked bend with a transition, which tunnels through that ridge and bridges that valley. */
void landscape_add_pass(landscape *scene);
/* Streets that cross and join. */
void landscape_add_streets(landscape *scene);
void landscape_move_side_street(landscape *scene, double x);

wbm_snapshot *landscape_commit(landscape *scene);
uint64_t landscape_hash(landscape *scene);
/* The hash of a scene with all three parts, made and closed on that context. */
uint64_t landscape_whole_hash(wbm_context *context);
