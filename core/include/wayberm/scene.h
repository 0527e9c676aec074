/* The camera, the overlay and the sky, as plain data. Every call here suits any thread. */
#ifndef WAYBERM_SCENE_H
#define WAYBERM_SCENE_H

#include "wayberm/base.h"

WBM_BEGIN_DECLS

#define WBM_DEFAULT_FOV 50.0
#define WBM_DEFAULT_HOUR 15.5
#define WBM_DEFAULT_FOG 0.2
#define WBM_DEFAULT_CLOUDS 0.4

typedef struct wbm_camera {
    wbm_vec3 position, target; /**< Where the two are equal, it looks north. */
    double fov;                /**< From the top of the picture to the bottom, 1 to 170. Default: WBM_DEFAULT_FOV. */
    wbm_vec3 up;               /**< Default: +Y, or north when it looks straight down. */
} wbm_camera;

WBM_API wbm_status wbm_camera_check(const wbm_camera *camera, wbm_error *error);

/** The camera's own axes, each of length 1: `x` to the right, `y` up, and `z` backwards. */
WBM_API wbm_transform wbm_camera_pose(const wbm_camera *camera);

WBM_API bool wbm_camera_equal(const wbm_camera *a, const wbm_camera *b);

/** A place in a picture, in pixels from its top left corner. */
typedef struct wbm_pixel {
    double x, y;
} wbm_pixel;

/** The direction, of length 1, in which the camera sees a place in its picture. */
WBM_API wbm_vec3 wbm_camera_ray(const wbm_camera *camera, int width, int height, wbm_pixel pixel);

/** Where a position appears, which may be outside the picture. False if it is not in front of the camera. */
WBM_API bool wbm_camera_project(const wbm_camera *camera, int width, int height, wbm_vec3 position, wbm_pixel *pixel);

typedef enum wbm_overlay_kind {
    WBM_OVERLAY_TEXT,     /**< `text`, with its top left corner at `a`. */
    WBM_OVERLAY_RECT,     /**< Filled, with opposite corners `a` and `b`. */
    WBM_OVERLAY_LINE,     /**< From `a` to `b`. */
    WBM_OVERLAY_TRIANGLE, /**< Filled, with corners `a`, `b` and `c`. */
} wbm_overlay_kind;

/** One flat thing over the picture. Later ones cover earlier ones. */
typedef struct wbm_overlay_item {
    wbm_overlay_kind kind;
    wbm_pixel a, b, c;
    wbm_color color;
    wbm_optional opacity; /**< 0 to 1. Default: 1. */
    double size;          /**< Of the font (default 16), or a line's width (default 1). */
    const char *text;     /**< UTF-8; a line feed starts a new line. */
    bool shadow;          /**< Backs text with a dark edge, so that it reads against the sky. */
} wbm_overlay_item;

/** The font has a fixed pitch. As shares of its size: the width of a character, and the height of a line. */
#define WBM_TEXT_PITCH 0.6
#define WBM_TEXT_LEADING 1.25

/** The width and height that an overlay's text takes. */
WBM_API wbm_pixel wbm_text_extent(const char *text, double size);

typedef struct wbm_sky {
    wbm_optional time;   /**< The hour; it wraps at 24. The sun is up from 6 to 18. Default: WBM_DEFAULT_HOUR. */
    wbm_optional fog;    /**< From 0, clear air, to 1, which hides what is 100 m away. Default: WBM_DEFAULT_FOG. */
    wbm_optional clouds; /**< How much of the sky they cover, from 0 to 1. Default: WBM_DEFAULT_CLOUDS. */
} wbm_sky;

WBM_API wbm_status wbm_sky_check(const wbm_sky *sky, wbm_error *error);

/** The direction towards the sun, of length 1: east at 6, high in the south at 12, west at 18. */
WBM_API wbm_vec3 wbm_sky_sun(const wbm_sky *sky);

/** How far the lamps have come on: 0 by day, 1 from dusk to dawn. */
WBM_API double wbm_sky_lamps(const wbm_sky *sky);

WBM_END_DECLS
#endif
