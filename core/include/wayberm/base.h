/* What every other header speaks in: statuses, errors, and plain geometric values.
 *
 * Units are metres, degrees and seconds. Y is up, right-handed; east is +X and north is -Z. In a descriptor, zero
 * means the default; where zero is a real value, the field is an optional. Descriptors are copied, strings included.
 *
 * Each `destroy`, `retain` and `release` takes NULL, and does nothing. An index must be below its count. */
#ifndef WAYBERM_BASE_H
#define WAYBERM_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define WBM_BEGIN_DECLS extern "C" {
#define WBM_END_DECLS }
#else
#define WBM_BEGIN_DECLS
#define WBM_END_DECLS
#endif

/** Marks what the shared libraries export. All else in them is hidden. */
#if !defined(WBM_BUILDING_LIBRARY)
#define WBM_API
#elif defined(_WIN32)
#define WBM_API __declspec(dllexport)
#else
#define WBM_API __attribute__((visibility("default")))
#endif

WBM_BEGIN_DECLS

/** The version of these headers. */
#define WBM_VERSION "0.2.0"

/** The version of the library that is running, in the same form. Any thread. */
WBM_API const char *wbm_version(void);

/** No coordinate lies further from the origin than this, in metres. */
#define WBM_MAX_COORDINATE 1e9

typedef enum wbm_status {
    WBM_OK,
    WBM_ERROR_INVALID,   /**< A value is wrong. */
    WBM_ERROR_LIMIT,     /**< A size is past a stated limit. */
    WBM_ERROR_MEMORY,    /**< The allocator refused. */
    WBM_ERROR_STALE,     /**< A handle names something that is gone. */
    WBM_ERROR_FILE,      /**< A file cannot be read or written. */
    WBM_ERROR_FORMAT,    /**< A file's content is broken. */
    WBM_ERROR_DENIED,    /**< The file reader refused a path. */
    WBM_ERROR_THREAD,    /**< A thread cannot start. */
    WBM_ERROR_CANCELLED, /**< The work was no longer wanted. */
    WBM_ERROR_GRAPHICS,  /**< OpenGL is missing or failed. */
    WBM_ERROR_SCRIPT,    /**< A script raised an error. */
} wbm_status;

/** Filled by a call that fails. Every `error` parameter may be NULL. */
typedef struct wbm_error {
    wbm_status status;
    char path[128]; /**< The bad value as a script would name it, counting from 1: `surfaces[2].points`. May be "". */
    char message[1024];
} wbm_error;

/** A few fixed words for a status. Any thread. */
WBM_API const char *wbm_status_name(wbm_status status);

typedef struct wbm_optional {
    bool set;
    double value;
} wbm_optional;

typedef struct wbm_optional_bool {
    bool set;
    bool value;
} wbm_optional_bool;

/** Initialises an optional: `.grip = WBM_SOME(0.5)`. */
#define WBM_SOME(...)                                                                                                  \
    { true, __VA_ARGS__ }

typedef struct wbm_vec3 {
    double x, y, z;
} wbm_vec3;

/** A place on the ground. */
typedef struct wbm_xz {
    double x, z;
} wbm_xz;

/** A list of places: a ring, whose last point is joined to its first, or a line. */
typedef struct wbm_contour {
    const wbm_xz *points;
    size_t point_count;
} wbm_contour;

typedef struct wbm_polygon {
    wbm_contour outline;
    const wbm_contour *holes;
    size_t hole_count;
} wbm_polygon;

/** A position whose height is either given or left to the ground. */
typedef struct wbm_position {
    double x, z;
    wbm_optional y;
} wbm_position;

/** A rectangle on the ground, with x0 <= x1 and z0 <= z1. */
typedef struct wbm_area {
    double x0, z0, x1, z1;
} wbm_area;

typedef struct wbm_bounds {
    wbm_vec3 low, high;
} wbm_bounds;

/** sRGB, each from 0 to 1. */
typedef struct wbm_color {
    float r, g, b;
} wbm_color;

typedef struct wbm_optional_color {
    bool set;
    wbm_color value;
} wbm_optional_color;

/** Where a thing's own axes and origin lie. The axes carry its scale, and are left-handed in a reflected copy. */
typedef struct wbm_transform {
    wbm_vec3 x, y, z;
    wbm_vec3 position;
} wbm_transform;

/** Scales, then turns by `rotation` about X (roll), Z (pitch) and Y (yaw) in that order, then moves. Any thread. */
WBM_API wbm_transform wbm_transform_make(wbm_vec3 position, wbm_vec3 rotation, wbm_vec3 scale);

/** The rotation that turns +X to `forward` and +Y as near to `up` as it can go. Any thread. */
WBM_API wbm_vec3 wbm_rotation_towards(wbm_vec3 forward, wbm_vec3 up);

/** Seconds on a clock that never runs backwards, from no particular moment. Any thread. */
WBM_API double wbm_clock_now(void);

WBM_END_DECLS
#endif
