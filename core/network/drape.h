/* Lays paint on a junction's middle and collars, cut along their triangles so that it never dips into them. */
#pragma once

#include "network/junction.h"

typedef struct wbm_draper {
    const wbm_junction_work *work;
    wbm_builder *builder;
    wbm_buckets pavers;
} wbm_draper;

wbm_draper wbm_draper_make(const wbm_junction_work *work, wbm_builder *builder);

/* A band between two lines across it, each from its left end to its right. `coats` is how much paint lies beneath. */
void wbm_drape(const wbm_draper *draper, const wbm_slot *slot, const wbm_xz from[2], const wbm_xz to[2],
               unsigned coats);
