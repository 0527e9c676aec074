/* wayberm::render: draws snapshots with OpenGL 4.5.
 *
 * The thread that creates a renderer makes every call that takes it, with the same GL context current, and from then
 * on is the only one that sweeps the registry. Each call leaves the host's GL state as it found it. */
#ifndef WAYBERM_RENDER_H
#define WAYBERM_RENDER_H

#include "wayberm/scene.h"
#include "wayberm/world.h"

WBM_BEGIN_DECLS

#define WBM_MAX_FRAME_SIZE 8192 /**< Pixels, each way. */

typedef struct wbm_renderer wbm_renderer;

typedef void (*wbm_gl_function)(void);
/** Finds a GL function by name, as glfwGetProcAddress and eglGetProcAddress do. */
typedef wbm_gl_function (*wbm_gl_loader)(const char *name);

typedef enum wbm_quality {
    WBM_QUALITY_AUTO, /**< Light on a software renderer, else high. A capture is high on either. */
    WBM_QUALITY_LIGHT,
    WBM_QUALITY_MEDIUM,
    WBM_QUALITY_HIGH,
    WBM_QUALITY_COUNT,
} wbm_quality;

/** "auto", "light", "medium" or "high". Any thread. */
WBM_API const char *wbm_quality_name(wbm_quality quality);

typedef struct wbm_renderer_desc {
    wbm_gl_loader loader;
    /** Takes over GL's debug output: its errors and warnings go to the log, and fail the call that caused them. */
    bool debug;
} wbm_renderer_desc;

/** Fails with WBM_ERROR_GRAPHICS where the current GL context is older than 4.5. The context must outlive it. */
WBM_API wbm_status wbm_renderer_create(wbm_context *context, const wbm_renderer_desc *desc, wbm_renderer **renderer,
                                       wbm_error *error);
WBM_API void wbm_renderer_destroy(wbm_renderer *renderer);

/** What GL calls the device. Lives as long as the renderer. */
WBM_API const char *wbm_renderer_device(const wbm_renderer *renderer);

typedef enum wbm_view_mode {
    WBM_VIEW_SHADED,
    WBM_VIEW_WIREFRAME,
    WBM_VIEW_NORMALS,
    WBM_VIEW_TILES, /**< Terrain tiles outlined and tinted by level, and each piece of road in a colour of its own. */
    WBM_VIEW_COUNT,
} wbm_view_mode;

/** "shaded", "wireframe", "normals" or "tiles". Any thread. */
WBM_API const char *wbm_view_mode_name(wbm_view_mode mode);

typedef enum wbm_marker_kind {
    WBM_MARKER_LINE,  /**< From `at` to `to`. */
    WBM_MARKER_ARROW, /**< The same, with a head at `to`. */
    WBM_MARKER_PIN,   /**< Points down at `at`. */
} wbm_marker_kind;

/** A note at a place in the world, such as a lane or a problem. It keeps its size on screen, and nothing hides it. */
typedef struct wbm_marker {
    wbm_marker_kind kind;
    wbm_vec3 at, to;
    wbm_color color;
    const char *label; /**< UTF-8, beside `at`. May be NULL. */
} wbm_marker;

/** What to draw. All of it is borrowed for the call; the renderer holds the snapshot until it is given another. */
typedef struct wbm_frame {
    int width, height;    /**< In pixels. If either is 0, as in a minimised window, a draw only sweeps. */
    uint32_t framebuffer; /**< The GL framebuffer to fill, from its corner, with sRGB values. Default: the window's. */
    wbm_snapshot *snapshot; /**< May be NULL, for just the sky. */
    wbm_camera camera;
    wbm_sky sky;
    double time; /**< Seconds, for what moves by itself: ripples. */
    wbm_quality quality;
    wbm_view_mode mode;
    /** Things that are no part of the snapshot. An instance brings its model's lights; a stale model is left out. */
    const wbm_instance *instances;
    size_t instance_count;
    const wbm_light *lights;
    size_t light_count;
    const wbm_marker *markers;
    size_t marker_count;
    const wbm_overlay_item *overlay;
    size_t overlay_count;
    double
        pixel_scale; /**< Pixels per unit of the overlay, and the size of markers: 2 on a dense display. Default: 1. */
    double world_time; /**< Seconds on the clock of the world, which its signals keep. */
} wbm_frame;

/** Sweeps the registry, uploads what a frame's budget allows, and draws what is ready. It waits for no worker. */
WBM_API wbm_status wbm_renderer_draw(wbm_renderer *renderer, const wbm_frame *frame, wbm_error *error);

/** Draws the frame's markers and overlay over the picture that the last draw made, at a small part of a draw's cost:
 * for an interface that changes while the scene does not. Where there is no such picture of this size, it is a draw. */
WBM_API wbm_status wbm_renderer_draw_overlay(wbm_renderer *renderer, const wbm_frame *frame, wbm_error *error);

/** Waits for all that the camera sees, and draws it into `pixels`, which has room for `width * height * 4` bytes:
 * sRGB and an alpha of 255, the top row first. The frame's `framebuffer` is left alone. */
WBM_API wbm_status wbm_renderer_capture(wbm_renderer *renderer, const wbm_frame *frame, uint8_t *pixels,
                                        wbm_error *error);

/** Of the last draw or capture. */
typedef struct wbm_frame_stats {
    wbm_quality quality;                     /**< Never WBM_QUALITY_AUTO. */
    size_t draw_calls;                       /**< In all passes. */
    size_t triangles;                        /**< In all passes. */
    size_t tiles, pieces, instances, lights; /**< Those that the camera sees. */
    size_t pending_tiles;                    /**< Wanted, but not yet built. */
    bool complete;                           /**< Nothing is still being built or uploaded for this camera. */
    size_t uploaded_bytes, gpu_bytes;
    double pixel_share;     /**< Under 1 where the preset draws the scene small and enlarges it. */
    double prepare_seconds; /**< The renderer's own work: streaming, packing, culling, sorting, and binning lights. */
    double submit_seconds;  /**< Spent in the driver, on uploads too. */
    size_t pending_cells;   /**< Of roads: wanted, but not yet built. */
} wbm_frame_stats;

WBM_API wbm_frame_stats wbm_renderer_stats(const wbm_renderer *renderer);

/** A GL context that needs no display, through EGL. It is current on the thread that creates it, which destroys it.
 * It is on a graphics card if one has OpenGL 4.5 and LIBGL_ALWAYS_SOFTWARE is not set, and else in software.
 * On Windows it is that of a hidden window. */
typedef struct wbm_headless wbm_headless;

WBM_API wbm_status wbm_headless_create(wbm_context *context, wbm_headless **headless, wbm_error *error);
/** Call once its renderers are gone. */
WBM_API void wbm_headless_destroy(wbm_headless *headless);
/** The loader for a headless context. */
WBM_API wbm_gl_function wbm_headless_loader(const char *name);

WBM_END_DECLS
#endif
