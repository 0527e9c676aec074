/* Where a paint or a placed model lies in one snapshot. Counted, and never changes. */
#pragma once

#include "geometry/convex.h"
#include "world/decor/spec.h"
#include "world/piece.h"

/* Paint is drawn on a strip: x runs along it, and z across it to the right. A rib is the line across it at one x. */
typedef struct wbm_rib {
    double x;
    wbm_vec3 centre, right;
} wbm_rib;

typedef enum wbm_layout_fault {
    WBM_LAYOUT_SOUND,
    WBM_LAYOUT_PAST_END,  /* Its `s` is off its road. */
    WBM_LAYOUT_BAD_RANGE, /* An area crosses the seam of a road that has been opened, or made much longer. */
} wbm_layout_fault;

typedef struct wbm_decor_layout {
    wbm_located located; /* All that a paint covers. */
    const wbm_decor_spec *spec;
    wbm_layout_fault fault;
    wbm_vec3 position;
    wbm_bound_piece *piece; /* Of a model. The rest is of paint. */

    wbm_xz facing;     /* On the strip, at length 1. */
    bool is_mirrored;  /* An area's pattern, where the world drives on the left. */
    double length;     /* Of an area, which starts at x = 0 and has its middle offset at z = 0. */
    double half_width; /* Of the strip. */
    double depth;      /* Metres: it lands on ground that is no further above or below the strip. */
    double area;       /* Square metres of the strip that it covers. */
    size_t rib_count;  /* 0 where it is left out. */
    wbm_rib ribs[];    /* By rising x. A slab lies between each and the next. */
} wbm_decor_layout;

typedef WBM_ARRAY(const wbm_decor_layout *) wbm_layout_list;

/* What is still known of a layout once its chunk is evicted. */
typedef struct wbm_decor_note {
    uint64_t id;
    wbm_layout_fault fault;
    wbm_vec3 position;
    double area;
} wbm_decor_note;

/* Any thread. */
wbm_status wbm_decor_lay_out(const wbm_snapshot *snapshot, const wbm_decor_spec *spec, const wbm_decor_layout **layout,
                             wbm_error *error);

/* In degrees, of a model that faces along a road. */
static inline double wbm_yaw_along(wbm_vec3 forward) { return wbm_degrees(wbm_atan2(-forward.z, forward.x)); }

static inline wbm_transform wbm_model_transform(const wbm_model_spec *model, wbm_vec3 position, double yaw) {
    return wbm_transform_make(position, wbm_along(model->rotation, WBM_UP, yaw), model->scale);
}

static inline double wbm_paint_area_middle(const wbm_paint_area *area) {
    return (wbm_min(area->between[0], area->taper[0]) + wbm_max(area->between[1], area->taper[1])) / 2;
}

/* The slab that starts at a rib, seen from above. */
static inline wbm_convex wbm_slab_outline(const wbm_rib *rib, double half_width) {
    wbm_convex outline = {.count = 4};
    for (int i = 0; i < 4; i++) {
        const wbm_rib *own = &rib[i == 1 || i == 2];
        outline.corners[i] =
            wbm_xz_along(wbm_xz_of(own->centre), wbm_xz_of(own->right), i < 2 ? half_width : -half_width);
    }
    return outline;
}

static inline wbm_area wbm_slab_area(const wbm_rib *rib, double half_width) {
    wbm_area ends[2];
    for (int i = 0; i < 2; i++) {
        const wbm_xz centre = wbm_xz_of(rib[i].centre), reach = wbm_xz_scale(wbm_xz_of(rib[i].right), half_width);
        ends[i] = wbm_area_between(wbm_xz_sub(centre, reach), wbm_xz_add(centre, reach));
    }
    return wbm_area_union(ends[0], ends[1]);
}
