/* Which settings reach which junction. These run within an update of the network. */
#pragma once

#include "network/update.h"

wbm_assignments wbm_assignments_copy(const wbm_assignments *assignments);
void wbm_assignments_free(wbm_assignments *assignments);

/* What an update has changed, as far as settings care. */
typedef struct wbm_reassignment {
    wbm_update *update;
    WBM_ARRAY(const struct wbm_assignment *) doubtful; /* Another junction may now be nearest to these. */
    WBM_ARRAY(wbm_vec3) arrivals;                      /* Of the junctions that have come or moved. */
    WBM_ARRAY(uint64_t) touched;                       /* The junctions that have gained or lost settings. */
} wbm_reassignment;

/* Before the nodes are built: takes in the settings that the edit has added and removed. */
wbm_reassignment wbm_reassignment_begin(wbm_update *update);

/* The settings that a node which is not built yet will most likely get, or NULL. */
const wbm_settings_spec *wbm_likely_settings(const wbm_network *network, const wbm_planned_node *node);

/* Says that a junction has come or gone. */
void wbm_reassignment_note(wbm_reassignment *work, const wbm_planned_node *junction, bool has_come);

/* Once all junctions are known. */
void wbm_reassignment_finish(wbm_reassignment *work);

/* The junction that is nearest to some of the network's settings, or NULL. */
const wbm_planned_node *wbm_junction_of_settings(const wbm_network *network, const wbm_settings_spec *spec);

/* The settings that a built node should have, or NULL. */
const wbm_settings_spec *wbm_assigned_settings(const wbm_network *network, const wbm_planned_node *node);
