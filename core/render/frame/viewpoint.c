/* The projections of a frame's passes, and the culling of boxes against them.
 *
 * The camera has reversed depth and no far plane. The sun has stable cascaded shadow maps: the view is split at
 * distances in geometric progression, each slice is bounded by a sphere, whose size does not depend on where the camera
 * looks, and each map moves by whole texels. A box is kept for the cascades if the volume that its shadow sweeps can
 * enter the view. */
#include "render/frame/viewpoint.h"

#include "base/assert.h"
#include "base/error.h"

#include <cglm/frustum.h>
#include <cglm/mat4.h>

/* Metres: where the first of several cascades ends, for a camera on the ground. */
#define FIRST_CASCADE 22.0
/* Lamps light their surroundings further off through a narrow lens, but no more than so many times as far. */
#define MOST_LIT_ZOOM 8.0

/* From the eye's surroundings to coordinates along the axes. */
static void turn_to(const wbm_transform *axes, mat4 matrix) {
    glm_mat4_identity(matrix);
    wbm_to_floats(axes->x, matrix[0]);
    wbm_to_floats(axes->y, matrix[1]);
    wbm_to_floats(axes->z, matrix[2]);
    glm_mat4_transpose(matrix);
}

static void set_matrix(wbm_pass_projection *projection, mat4 to_clip, const wbm_transform *axes) {
    mat4 turn;
    turn_to(axes, turn);
    glm_mat4_mul(to_clip, turn, projection->matrix);
}

void wbm_viewpoint_begin(wbm_viewpoint *view, const wbm_frame *frame, const wbm_preset *preset) {
    view->pose = wbm_camera_pose(&frame->camera);
    view->tan_y = (float)wbm_tan(wbm_radians(wbm_nonzero_or(frame->camera.fov, WBM_DEFAULT_FOV) / 2));
    view->tan_x = view->tan_y * (float)frame->width / (float)frame->height;
    const double pixels = (double)frame->width * frame->height;
    const double scale = sqrt(wbm_min(wbm_nonzero_or(preset->most_pixels, pixels) / pixels, 1));
    view->width = (int)ceil(frame->width * scale);
    view->height = (int)ceil(frame->height * scale);
    view->pixel = 2 * view->tan_y / (float)view->height;
    view->range = (float)preset->view_range;
    view->lowest = INFINITY;
    const double zoom = wbm_tan(wbm_radians(WBM_DEFAULT_FOV / 2)) / view->tan_y;
    view->lit_range = preset->lit_range * (float)wbm_clamp(zoom, 1, MOST_LIT_ZOOM);
    view->passes = WBM_PASS_BIT(WBM_PASS_CAMERA);
    /* Depth is the near plane over the distance: reversed and endless, so a float keeps its precision all the way. */
    mat4 to_clip = {{1 / view->tan_x}, {0, 1 / view->tan_y}, {0, 0, 0, -1}, {0, 0, WBM_NEAR_PLANE}};
    set_matrix(&view->projections[WBM_PASS_CAMERA], to_clip, &view->pose);
    vec4 planes[6];
    glm_frustum_planes(view->projections[WBM_PASS_CAMERA].matrix, planes);
    for (int side = 0; side < WBM_VIEW_SIDES; side++) glm_vec4_copy(planes[side], view->sides[side]);
}

/* Looks down `axes->z` at a square round `middle`. It moves by whole texels of the world, so edges do not crawl. */
static void add_orthographic(wbm_viewpoint *view, wbm_pass pass, const wbm_transform *axes, wbm_vec3 middle,
                             double radius, double depth, int size) {
    WBM_ASSERT(pass > WBM_PASS_CAMERA && pass < WBM_PASS_COUNT && radius > 0 && depth > 0);
    const double texel = 2 * radius / size;
    const wbm_vec3 directions[] = {axes->x, axes->y, axes->z};
    wbm_pass_projection *projection = &view->projections[pass];
    for (int i = 0; i < 3; i++) {
        const double eye = wbm_dot(view->pose.position, directions[i]);
        projection->centre[i] = (float)(floor((eye + wbm_dot(middle, directions[i])) / texel) * texel - eye);
    }
    projection->radius = (float)radius;
    projection->texel = (float)texel;
    const float across = (float)(1 / radius), along = (float)(0.5 / depth);
    mat4 to_clip = {
        {across},
        {0, across},
        {0, 0, along},
        {-projection->centre[0] * across, -projection->centre[1] * across, 0.5f - projection->centre[2] * along, 1}};
    set_matrix(projection, to_clip, axes);
    view->passes |= WBM_PASS_BIT(pass);
}

void wbm_viewpoint_add_cascades(wbm_viewpoint *view, const wbm_preset *preset, wbm_vec3 light, float nearest) {
    view->sun_axes = wbm_camera_pose(&(wbm_camera){.position = light});
    turn_to(&view->sun_axes, view->to_sun_axes);
    for (int side = 0; side < WBM_VIEW_SIDES; side++) {
        const wbm_vec3 inward = wbm_from_floats(view->sides[side]);
        view->shadow_sweep[side] = (float)wbm_max(-wbm_dot(inward, light) / light.y, 0);
    }
    /* In steps, because a map that changed its size with every move would shimmer. */
    double from = nearest >= 8 ? exp2f(floorf(2 * log2f(nearest)) / 2) : 0;
    const double last = wbm_max(preset->shadow_range, from * (2 + 2 * preset->cascades));
    const double first = preset->cascades > 1 ? FIRST_CASCADE + 2 * from : last;
    const double spread = (double)view->tan_x * view->tan_x + (double)view->tan_y * view->tan_y;
    for (int i = 0; i < preset->cascades; i++) {
        /* The smallest ball round this slice of the view: its size does not change as the camera turns. */
        const double to = i ? first * pow(last / first, (double)i / (preset->cascades - 1)) : first;
        const double ahead = wbm_min(to, (from + to) * (1 + spread) / 2);
        const double radius = sqrt((to - ahead) * (to - ahead) + to * to * spread);
        add_orthographic(view, (wbm_pass)(WBM_PASS_CASCADE + i), &view->sun_axes, wbm_scale(view->pose.z, -ahead),
                         radius, radius, preset->shadow_size);
        from = to;
    }
}

void wbm_viewpoint_add_sky_occlusion(wbm_viewpoint *view, const wbm_preset *preset) {
    const wbm_transform from_above = {{1, 0, 0}, {0, 0, -1}, {0, 1, 0}};
    for (wbm_pass pass = WBM_PASS_ROOFS; pass <= WBM_PASS_GROUND; pass++) {
        add_orthographic(view, pass, &from_above, (wbm_vec3){0}, WBM_SKY_OCCLUSION_RADIUS, WBM_SKY_OCCLUSION_DEPTH,
                         preset->shadow_size);
    }
}

/* A box along the projection's axes. It has no near side, since what lies between a map and the sun still casts. */
static bool holds(const wbm_pass_projection *projection, const wbm_view_aabb *box, float depth) {
    return fabsf(box->centre[0] - projection->centre[0]) < projection->radius + box->half[0] &&
           fabsf(box->centre[1] - projection->centre[1]) < projection->radius + box->half[1] &&
           box->centre[2] + box->half[2] > projection->centre[2] - depth;
}

static unsigned cull_cascades(const wbm_viewpoint *view, const wbm_view_aabb *box, unsigned passes) {
    wbm_view_aabb turned = {0};
    for (int axis = 0; axis < 3; axis++) {
        for (int k = 0; k < 3; k++) {
            turned.centre[k] += view->to_sun_axes[axis][k] * box->centre[axis];
            turned.half[k] += fabsf(view->to_sun_axes[axis][k]) * box->half[axis];
        }
    }
    for (int pass = WBM_PASS_CASCADE; pass < WBM_PASS_COUNT; pass++) {
        if (!holds(&view->projections[pass], &turned, view->projections[pass].radius)) passes &= ~WBM_PASS_BIT(pass);
    }
    return passes;
}

unsigned wbm_viewpoint_cull(const wbm_viewpoint *view, const wbm_view_aabb *box, float drop, unsigned passes) {
    passes &= view->passes;
    for (int side = 0; side < WBM_VIEW_SIDES; side++) {
        const float past = wbm_view_aabb_past(box, view->sides[side]);
        if (past < 0) passes &= ~WBM_PASS_BIT(WBM_PASS_CAMERA);
        if (past + drop * view->shadow_sweep[side] < 0) passes &= ~WBM_CASCADE_BITS;
    }
    if (passes & WBM_SKY_OCCLUSION_BITS) {
        const wbm_view_aabb from_above = {{box->centre[0], -box->centre[2], box->centre[1]},
                                          {box->half[0], box->half[2], box->half[1]}};
        if (!holds(&view->projections[WBM_PASS_ROOFS], &from_above, WBM_SKY_OCCLUSION_DEPTH))
            passes &= ~WBM_SKY_OCCLUSION_BITS;
    }
    return passes & WBM_CASCADE_BITS ? cull_cascades(view, box, passes) : passes;
}
