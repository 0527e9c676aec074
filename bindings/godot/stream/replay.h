/* The main thread's end of the command buffer: the only place where RIDs are made, changed and freed. */
#pragma once

#include "stream/commands.h"

/* Where the node is. */
typedef struct placement {
    gd_value scenario, space; /* RIDs, which are empty while it is hidden or outside the tree. */
    wbm_transform transform;
    int64_t collision_layer;
    int64_t owner; /* The node's id, which a physics query gives as what it hit. */
} placement;

typedef struct replay {
    command_buffer waiting;
    gd_value servers[SERVER_COUNT];
    placement where;
    LIST(handle *) shown;
    size_t counts[HANDLE_BODY + 1]; /* Of living RIDs, by their kind. */
} replay;

void replay_open(replay *player);
/* Every handle must have been freed by then. */
void replay_close(replay *player);

/* Takes over the RIDs, and carries along all that is shown. */
void replay_place(replay *player, placement where);

/* Makes all moves, and then runs the commands of physics, or of both servers, until a time of wbm_clock_now. */
void replay_run(replay *player, server last, double deadline);

static inline size_t replay_backlog(const replay *player, server kind) { return player->waiting.lists[kind][0].count; }
