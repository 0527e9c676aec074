/* The script's objects, and the lit lamps of signals. */
#pragma once

#include "stream/resources/resources.h"
#include "wayberm/objects.h"
#include "wayberm/road_view.h"

typedef struct shown_object {
    wbm_object_change state;
    const wbm_model_data *model; /* Held by `drawn`. May be NULL. */
    group drawn;
    double drawn_scale;
    wbm_transform drawn_pose;
    bool lags;      /* It is drawn elsewhere than it is, by too little to see. */
    bool has_moved; /* In this update. */
    bool is_moving; /* It has ever moved. */
} shown_object;

/* `objects` is a table of shown_object by id. The changes' models must be alive. */
void objects_apply(table *objects, resource_cache *cache, const wbm_object_change *changes, size_t count,
                   wbm_vec3 camera);
void objects_clear(table *objects, recorder *to);

/* `lamps` is a table of groups, which a zeroed frame empties. */
wbm_status signals_update(table *lamps, resource_cache *cache, const wbm_road_view_frame *frame, wbm_vec3 camera,
                          double time, wbm_error *error);
