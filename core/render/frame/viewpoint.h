/* What each pass of a frame sees. All floats are relative to the eye, and so as fine far from the origin as near it. */
#pragma once

#include "base/maths/vector.h"
#include "render/preset.h"

#include <cglm/types.h>

enum { WBM_MAX_CASCADES = 4, WBM_VIEW_SIDES = 4 };

/* All but the first draw into the layer of the shadow maps that is one less. */
typedef enum wbm_pass {
    WBM_PASS_CAMERA,
    WBM_PASS_ROOFS,  /* From above: the undersides of decks and tunnel linings. */
    WBM_PASS_GROUND, /* From above: the terrain, which tells a tunnel from a bridge. */
    WBM_PASS_CASCADE,
    WBM_PASS_COUNT = WBM_PASS_CASCADE + WBM_MAX_CASCADES,
} wbm_pass;

#define WBM_PASS_BIT(pass) (1u << (pass))
#define WBM_SKY_OCCLUSION_BITS (WBM_PASS_BIT(WBM_PASS_ROOFS) | WBM_PASS_BIT(WBM_PASS_GROUND))
#define WBM_CASCADE_BITS (WBM_PASS_BIT(WBM_PASS_COUNT) - WBM_PASS_BIT(WBM_PASS_CASCADE))

/* How far a model's shadow falls, in its own radii. */
#define WBM_MODEL_DROP 4.0f

#define WBM_NEAR_PLANE 0.05f
/* Metres each way round the eye in which roofs give shade, and metres up and down. */
#define WBM_SKY_OCCLUSION_RADIUS 320.0
#define WBM_SKY_OCCLUSION_DEPTH 2048.0

typedef struct wbm_pass_projection {
    mat4 matrix;
    vec3 centre; /* This and the rest are of an orthographic projection, along its own axes. */
    float radius, texel;
} wbm_pass_projection;

typedef struct wbm_viewpoint {
    wbm_transform pose;
    int width, height;  /* The frame's, or less if the preset says so. */
    float tan_x, tan_y; /* Of half the picture, a metre ahead. */
    float pixel;        /* The size of one there. */
    float range, lit_range;
    vec4 sides[WBM_VIEW_SIDES]; /* The planes round what the camera sees. */
    wbm_transform sun_axes;
    mat4 to_sun_axes;
    float shadow_sweep[WBM_VIEW_SIDES]; /* How far a shadow comes in past each side of the view, as it falls 1 m. */
    float lowest;                       /* Of all that is in sight: no shadow that matters falls further. */
    unsigned passes;                    /* A bit for each that has a projection. */
    wbm_pass_projection projections[WBM_PASS_COUNT];
} wbm_viewpoint;

typedef struct wbm_view_aabb {
    vec3 centre, half;
} wbm_view_aabb;

/* With the camera's pass alone. */
void wbm_viewpoint_begin(wbm_viewpoint *view, const wbm_frame *frame, const wbm_preset *preset);
/* `nearest` is how far away the nearest thing in sight is: from the air, the maps go where the ground is. */
void wbm_viewpoint_add_cascades(wbm_viewpoint *view, const wbm_preset *preset, wbm_vec3 light, float nearest);
void wbm_viewpoint_add_sky_occlusion(wbm_viewpoint *view, const wbm_preset *preset);

static inline wbm_view_aabb wbm_viewpoint_box(const wbm_viewpoint *view, wbm_bounds bounds) {
    wbm_view_aabb box;
    wbm_to_floats(wbm_sub(wbm_scale(wbm_add(bounds.low, bounds.high), 0.5), view->pose.position), box.centre);
    wbm_to_floats(wbm_scale(wbm_sub(bounds.high, bounds.low), 0.5), box.half);
    return box;
}

static inline float wbm_view_aabb_distance(const wbm_view_aabb *box) {
    float squared = 0;
    for (int i = 0; i < 3; i++) {
        const float gap = fabsf(box->centre[i]) - box->half[i];
        squared += gap > 0 ? gap * gap : 0;
    }
    return sqrtf(squared);
}

/* How far the box reaches to the inner side of a plane. */
static inline float wbm_view_aabb_past(const wbm_view_aabb *box, const vec4 plane) {
    float furthest = plane[3];
    for (int k = 0; k < 3; k++) furthest += plane[k] * box->centre[k] + fabsf(plane[k]) * box->half[k];
    return furthest;
}

static inline bool wbm_viewpoint_sees(const wbm_viewpoint *view, const wbm_view_aabb *box) {
    for (int side = 0; side < WBM_VIEW_SIDES; side++) {
        if (wbm_view_aabb_past(box, view->sides[side]) < 0) return false;
    }
    return true;
}

static inline bool wbm_viewpoint_sees_within(const wbm_viewpoint *view, wbm_view_aabb box, float margin) {
    for (int i = 0; i < 3; i++) box.half[i] += margin;
    return wbm_viewpoint_sees(view, &box);
}

/* For each box in sight, before anything is culled. */
static inline void wbm_viewpoint_note_seen(wbm_viewpoint *view, const wbm_view_aabb *box) {
    if (box->centre[1] - box->half[1] < view->lowest) view->lowest = box->centre[1] - box->half[1];
}

/* How far the shadow of the land or of a road may fall. */
static inline float wbm_viewpoint_drop(const wbm_viewpoint *view, const wbm_view_aabb *box) {
    const float drop = box->centre[1] + box->half[1] - view->lowest;
    return drop > 0 ? drop : 0;
}

/* Those of `passes` that need the box. Its shadow is taken to fall no more than `drop` metres. */
unsigned wbm_viewpoint_cull(const wbm_viewpoint *view, const wbm_view_aabb *box, float drop, unsigned passes);
