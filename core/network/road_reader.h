/* Reads a road as it is built, and works out only the links and nodes that it comes to. Any thread. */
#pragma once

#include "network/links.h"

/* The caller sets the first three, and closes it. */
typedef struct wbm_road_reader {
    const wbm_network *network;
    const wbm_planned_road *road;
    bool keeps; /* What it works out is kept, for a host that will ask again. */

    /* Where it last went: onto a link, or else into a node. */
    double s; /* Wrapped. */
    const wbm_road_link *link;
    const wbm_road_node *node;
    const wbm_member *member;

    const wbm_link *held; /* The link in the last gap, which holds its nodes. */
    size_t gap;
} wbm_road_reader;

/* False when out of memory. */
bool wbm_reader_seek(wbm_road_reader *reader, double s);
void wbm_reader_close(wbm_road_reader *reader);

/* These read where it last went. Within a junction, that is the road as it was fitted, where the junction's ground may
 * lie a little higher or lower. */
wbm_road_sample wbm_reader_sample(const wbm_road_reader *reader, double offset);
/* Of its centreline alone, without the height of its cross-section there. */
wbm_station wbm_reader_station(const wbm_road_reader *reader);
const wbm_zone *wbm_reader_zone(const wbm_road_reader *reader);

/* The centre of that, for one place. False when out of memory. */
bool wbm_built_centre(const wbm_network *network, wbm_road road, double s, wbm_vec3 *centre);
