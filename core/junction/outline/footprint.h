/* The polygons whose union is a junction's middle: each ribbon's carriageway, and what joins a road's end to others. */
#pragma once

#include "geometry/polygon_union.h"
#include "junction/outline/outline.h"

typedef enum wbm_side_kind { WBM_SIDE_LOOSE, WBM_SIDE_EDGE, WBM_SIDE_MOUTH } wbm_side_kind;

/* A side's tag is its kind, above its index in the list. */
#define WBM_SIDE_KIND_SHIFT 30

typedef struct wbm_junction_footprint {
    WBM_ARRAY(wbm_side_of_polygon) sides;
    WBM_ARRAY(wbm_edge_source) sources; /* For each side. That of a mouth has its end as its `side`. */
    wbm_tapers tapers;
} wbm_junction_footprint;

wbm_junction_footprint wbm_junction_footprint_of(const wbm_node_plan *plan);
