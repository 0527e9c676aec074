/* The checked description of a paint, a placed model or a row of lots. Counted, and never changes. */
#pragma once

#include "registry/context.h"
#include "road/stencil.h"
#include "wayberm/lots.h"

typedef enum wbm_decor_kind { WBM_DECOR_SHAPE, WBM_DECOR_AREA, WBM_DECOR_MODEL, WBM_DECOR_LOTS } wbm_decor_kind;

/* A stencil or a rectangle, about its middle. */
typedef struct wbm_shape_spec {
    const wbm_stencil *stencil; /* Held. NULL for a rectangle. */
    wbm_xz size;                /* Along and across. */
} wbm_shape_spec;

typedef struct wbm_model_spec {
    wbm_model model; /* Retained. May be null. */
    bool has_light;
    wbm_light light;
    double above;
    wbm_vec3 rotation, scale;
} wbm_model_spec;

typedef struct wbm_decor_spec {
    wbm_counted counted;
    wbm_context *context;
    uint64_t id; /* Rises in the order of adding. 0 for the paint of an approach, which nobody has added. */
    wbm_decor_kind kind;
    wbm_location at;
    wbm_material material; /* Of paint. Retained. */
    wbm_optional rotation; /* Of paint. */
    union {
        wbm_shape_spec shape;
        wbm_paint_area area; /* Each pair of offsets rises, and `taper` is always filled in. */
        wbm_model_spec model;
        const struct wbm_lots_spec *lots; /* Held. */
    };
    char name[];
} wbm_decor_spec;

/* `desc` names a material. These leave the road to the caller, who also sets `id`. */
wbm_status wbm_paint_spec_create(wbm_context *context, const wbm_paint_desc *desc, wbm_decor_spec **spec,
                                 wbm_error *error);
wbm_status wbm_placed_spec_create(wbm_context *context, const wbm_placed_desc *desc, wbm_decor_spec **spec,
                                  wbm_error *error);

wbm_status wbm_lots_decor_create(wbm_context *context, const wbm_lots_desc *desc, wbm_decor_spec **spec,
                                 wbm_error *error);

/* `lap` is the length of a closed road, and 0 for an open one. */
static inline double wbm_paint_area_length(const wbm_paint_area *area, double lap) {
    const double length = area->to - area->from;
    return lap == 0 ? length : length < 0 ? fmod(length, lap) + lap : wbm_min(length, lap);
}

/* Whether an area of that length keeps within the limits. */
wbm_status wbm_paint_area_check_length(const wbm_paint_area *area, double length, wbm_error *error);
