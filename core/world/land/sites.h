/* The finished pieces of roads and junctions, with what is built on their sites. Any thread. */
#pragma once

#include "world/chunks/chunks.h"
#include "world/chunks/grounds.h"
#include "world/land/land.h"

/* One ground among its neighbours. Counted, and never changes. */
typedef struct wbm_placed_works {
    wbm_counted counted;
    wbm_context *context;
    uint64_t key;
    const wbm_bound_piece *piece; /* Without the props that are in the way. */
    const wbm_works *works;       /* NULL if the ground has no site. */
    wbm_bound_piece *structures;  /* May be NULL. */
} wbm_placed_works;

/* Holds all the grounds that one's works and props depend on, of which `all` has at least those within the land's reach
 * of it. */
wbm_area wbm_ground_neighbourhood(const wbm_land *land, const wbm_ground *ground, const wbm_ground *all, size_t count);

/* `all` has that neighbourhood. Gives a count on the works, or NULL where `effort` says to do without. */
wbm_status wbm_place_works(const wbm_snapshot *snapshot, const wbm_ground *ground, const wbm_ground *all, size_t count,
                           wbm_effort effort, const void **placed, wbm_error *error);

/* Gives a count on the finished piece of one of the snapshot's bindings. */
wbm_status wbm_placed_works_of(const wbm_snapshot *snapshot, const wbm_patch_binding *binding,
                               const wbm_placed_works **placed, wbm_error *error);

wbm_footprint_source wbm_gather_footprints;

/* Whether the footprint of a tunnel in a chunk of roads reaches a place. */
bool wbm_tunnel_is_near(const wbm_chunk *chunk, wbm_xz place);
