/* All the roads of a snapshot, with their meetings. A copy costs a few counts, and an update rebuilds only what lies
 * next to an edit. */
#pragma once

#include "network/meeting.h"

/* A span with its patches. Counted, and never changes. */
typedef struct wbm_paved_span {
    wbm_counted counted;
    const wbm_allocator *allocator;
    const wbm_span *span;
    uint64_t key;
    size_t count;
    wbm_paving pavings[]; /* One for each of the span's lengths. Each holds its patch. */
} wbm_paved_span;

/* A road between two meetings. */
typedef struct wbm_leg {
    wbm_range range; /* On a closed road `to` may lie past the seam. */
    const wbm_paved_span *paved;
    const wbm_meeting *meetings[2]; /* At its start and end. NULL at a dead end, and in a ring that meets nothing. */
} wbm_leg;

/* A road's part in a meeting. */
typedef struct wbm_berth {
    const wbm_meeting *meeting;
    const wbm_member *member;
} wbm_berth;

/* Counted, and never changes: it is replaced whenever one of its legs or meetings is. */
typedef struct wbm_built_road {
    wbm_counted counted;
    wbm_arena arena;
    const wbm_laid_road *laid;
    WBM_ARRAY(wbm_berth) berths; /* By rising `s`, as are the legs, which fill the rest. Each holds its meeting. */
    WBM_ARRAY(wbm_leg) legs;

    /* A counted object that the first route builds and publishes; the road drops it. */
    _Atomic(void *) lanes;
} wbm_built_road;

/* A zeroed one is empty. */
typedef struct wbm_network {
    wbm_table roads;     /* wbm_built_road by id. */
    wbm_table tracks;    /* A grid of wbm_track. */
    wbm_table contacts;  /* wbm_contact by the id of each of its roads. */
    wbm_table meetings;  /* wbm_meeting by id. */
    wbm_table junctions; /* A grid of the meetings that are junctions. */
    wbm_table styled;    /* By id, the junctions that have settings. */
    wbm_profile *paint;  /* Lends junctions their white paint. NULL until one needs it. */
    size_t junction_count;
    double metres;
} wbm_network;

wbm_network wbm_network_copy(const wbm_network *network);
void wbm_network_free(wbm_network *network);

typedef struct wbm_road_change {
    wbm_road road;
    const wbm_course *course; /* NULL takes the road away. */
} wbm_road_change;

typedef struct wbm_network_edit {
    wbm_context *context;
    wbm_world_desc settings;
    const wbm_road_change *changes; /* Each of another road. */
    size_t change_count;
    const wbm_junction_desc *styles;
    size_t style_count;

    /* Told of each paving that comes (1) or goes (-1). One id may do both, and any number of times. */
    wbm_status (*tell)(void *user, const wbm_paving *paving, int change, wbm_error *error);
    void *user;
} wbm_network_edit;

/* Adds to `*built` the patches that no cache had. After a failure the network is fit only to be freed. */
wbm_status wbm_network_update(wbm_network *network, const wbm_network_edit *edit, size_t *built, wbm_error *error);

/* The leg that holds `s`, which is wrapped, or NULL if a meeting does: then `*berth` is that. */
const wbm_leg *wbm_built_road_find(const wbm_built_road *road, double s, const wbm_berth **berth);

/* The road as built, but within a junction as it was laid, where the junction's ground may lie higher or lower. */
wbm_road_sample wbm_built_road_sample(const wbm_built_road *road, double s, double offset);
