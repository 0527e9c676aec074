/* What a node shares with the routes and lanes that it gives out, which may outlive it. */
#pragma once

#include "engine/variant.h"
#include "scene/files.h"
#include "wayberm/world.h"

#include <stdatomic.h>

/* A road that GDScript has added. It is added again after each reload, and keeps its id. */
typedef struct kept_road {
    int64_t id;
    wbm_road road; /* In the present world. Null if that has refused it. */
    gd_value keys;
} kept_road;

/* Ids from here on are those of kept roads. The others are the core's own. */
#define FIRST_KEPT_ID (INT64_C(1) << 32)

typedef struct host {
    atomic_int count;
    wbm_context *context;
    file_watch files;
    table kept_roads; /* Borrowed from the node, by the core's id. */
} host;

/* With one count. NULL after a failure. */
host *host_create(wbm_error *error);
host *host_retain(host *shared);
void host_release(host *shared);

/* For a wbm_log. */
void host_log(void *user, wbm_log_level level, const char *message);

/* As GDScript knows a road. 0 for null. */
int64_t host_road_id(const host *shared, wbm_road road);
/* And back, by a table of kept roads under GDScript's ids. */
wbm_road core_road_of(const table *kept_roads, int64_t id);
