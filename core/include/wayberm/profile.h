/* Sections and profiles: what a road looks like across. Both are counted, never change, and suit any thread. */
#ifndef WAYBERM_PROFILE_H
#define WAYBERM_PROFILE_H

#include "wayberm/resources.h"

WBM_BEGIN_DECLS

#define WBM_MAX_SECTION_POINTS 4096 /**< Over all of a section's surfaces. */
#define WBM_MAX_SHAPE_POINTS 256
#define WBM_MAX_SECTION_ITEMS 256  /**< In each list of a section. */
#define WBM_MAX_SECTION_SIZE 500.0 /**< Metres, of any `u` or `h`. */
#define WBM_MAX_SIDE_SECTIONS 128
#define WBM_MAX_SIDE_WIDTH 500.0      /**< Metres, of a side's width and of its rise. */
#define WBM_MAX_PROFILE_POINTS 16384  /**< Over all of a profile's surfaces and shapes. */
#define WBM_MAX_PROFILE_FITTINGS 1024 /**< Its shapes, markings and repeats together. */
#define WBM_MAX_CONDITIONS 16         /**< In one `when`. */
#define WBM_MIN_SPACING 0.01          /**< Metres, between repeats and of a dash or its gap. */

typedef struct wbm_section wbm_section;
typedef struct wbm_profile wbm_profile;

/** A point of a section: outward from its inner edge, and up. */
typedef struct wbm_uh {
    double u, h;
} wbm_uh;

typedef enum wbm_bend_side { WBM_BEND_ANY, WBM_BEND_INSIDE, WBM_BEND_OUTSIDE } wbm_bend_side;

/** Holds where all that is set in it does. The sides are those of the road's edge nearest to the section; for a
 * `center` section, either will do. */
typedef struct wbm_condition {
    wbm_optional drop,
        rise; /**< Within 10 m outside the edge, the bare terrain is at least this far below, above it. */
    wbm_optional_bool bridge, tunnel; /**< The road is one there, or with `false` is none. */
    wbm_bend_side bend;               /**< The section lies on that side of a bend. */
    double radius;                    /**< The road's radius is at most this. Default: 1000 with `bend`, else any. */
} wbm_condition;

/** A part is built only where any of these holds, or with none, everywhere. Short runs and gaps are smoothed away. */
typedef struct wbm_when {
    const wbm_condition *conditions;
    size_t count;
} wbm_when;

typedef enum wbm_surface_uv {
    WBM_UV_ROAD,    /**< The texture counts from the centreline, and is upright towards rising `s`. */
    WBM_UV_SECTION, /**< It starts at the section's inner edge, widens with it, and is upright for that side's traffic.
                     */
} wbm_surface_uv;

/** A strip of ground. The first starts at {0, 0}, each next one where the last ended, and `u` never decreases. */
typedef struct wbm_surface_desc {
    wbm_material material; /**< Default, here and below: light grey. */
    const wbm_uh *points;
    size_t point_count;
    bool smooth;
    wbm_surface_uv uv;
} wbm_surface_desc;

/** Something extruded that stands on the ground. A closed one is a solid, in either winding. */
typedef struct wbm_shape_desc {
    wbm_material material;
    const wbm_uh *points;
    size_t point_count;
    bool closed, smooth;
    wbm_model terminal; /**< Stands at each free end, with its +X pointing away. Default: the shape ramps down. */
    wbm_when when;
} wbm_shape_desc;

typedef struct wbm_marking_desc {
    wbm_material material;
    double at;         /**< The `u` of its middle. */
    double width;      /**< Default: 0.12. */
    double paint, gap; /**< A dashed line's lengths, painted first. Default: solid. */
    wbm_when when;
} wbm_marking_desc;

/** How far each copy may stray to either side: metres, metres, degrees, and a share of its size. */
typedef struct wbm_jitter {
    double s, u, yaw, scale;
} wbm_jitter;

/** A model, a light or both, at `s = start + k * every`. The model's +X follows `s`, and its +Z rising `u`. */
typedef struct wbm_repeat_desc {
    const wbm_model *models; /**< Each copy picks one. */
    size_t model_count;
    const wbm_light_desc *light;
    double every;
    wbm_optional start; /**< Default: half of `every`. */
    double u;
    wbm_optional h; /**< Default: on the ground. */
    wbm_vec3 rotation;
    wbm_vec3 scale;            /**< Default: 1 on each axis. */
    wbm_optional_bool upright; /**< Ignores bank and grade. Default: true, but false for panels. */
    bool no_reflect;           /**< Where a copy would be reflected, turns it half round. */
    bool span;           /**< Each copy is a panel, 1 m long about its origin, stretched to touch its neighbours. */
    wbm_optional chance; /**< 0 to 1. Default: 1. */
    wbm_jitter jitter;
    wbm_when when;
} wbm_repeat_desc;

typedef enum wbm_direction {
    WBM_DIRECTION_BY_SIDE, /**< As its side of the road and the world's driving side say. */
    WBM_DIRECTION_FORWARD,
    WBM_DIRECTION_BACKWARD,
    WBM_DIRECTION_BOTH,
} wbm_direction;

typedef struct wbm_lane_desc {
    double from, to;
    const char *kind; /**< Default: "car". */
    wbm_direction direction;
} wbm_lane_desc;

/** How a section starts and stops where a transition gives it no partner. */
typedef enum wbm_section_ends {
    WBM_ENDS_AUTO,    /**< Square with lanes for feet, bicycles or trams, else a taper. */
    WBM_ENDS_TAPER,   /**< It narrows to nothing. */
    WBM_ENDS_SQUARE,  /**< It keeps its width up to a square end, and plain ground makes room for it. */
    WBM_ENDS_HATCHED, /**< It narrows to nothing under hatching. */
} wbm_section_ends;

typedef struct wbm_section_desc {
    const char *name;
    const char *role; /**< Sections with one role become each other in a transition. */
    const wbm_surface_desc *surfaces;
    size_t surface_count;
    const wbm_shape_desc *shapes;
    size_t shape_count;
    const wbm_marking_desc *markings;
    size_t marking_count;
    const wbm_repeat_desc *repeats;
    size_t repeat_count;
    const wbm_lane_desc *lanes;
    size_t lane_count;
    wbm_section_ends ends;
    double min_width; /**< A taper ends square at this width. */
} wbm_section_desc;

/** Retains the materials, the models and the registry. The caller owes a release. */
WBM_API wbm_status wbm_section_create(wbm_registry *registry, const wbm_section_desc *desc, wbm_section **section,
                                      wbm_error *error);
WBM_API wbm_section *wbm_section_retain(wbm_section *section);
WBM_API void wbm_section_release(wbm_section *section);

/** The section with its inner and outer edge swapped. The two share their data and their count, and this
 * takes none: it is valid for as long as `section` is, and retaining either retains both. */
WBM_API wbm_section *wbm_section_mirror(wbm_section *section);

WBM_API double wbm_section_width(const wbm_section *section);
WBM_API double wbm_section_rise(const wbm_section *section);
WBM_API const char *wbm_section_name(const wbm_section *section);

/** Both lists run outward, from the edges of `center` or else from the centreline. */
typedef struct wbm_profile_desc {
    const char *name;
    wbm_section *const *left;
    size_t left_count;
    wbm_section *const *right;
    size_t right_count;
    wbm_section *center;
    double offset; /**< Lays the whole profile this far to the right of the centreline. */
} wbm_profile_desc;

/** Retains the sections. The caller owes a release. */
WBM_API wbm_status wbm_profile_create(wbm_registry *registry, const wbm_profile_desc *desc, wbm_profile **profile,
                                      wbm_error *error);
WBM_API wbm_profile *wbm_profile_retain(wbm_profile *profile);
WBM_API void wbm_profile_release(wbm_profile *profile);

WBM_API double wbm_profile_width(const wbm_profile *profile);
WBM_API const char *wbm_profile_name(const wbm_profile *profile);

/** Where a section lies in a profile: its point {u, h} is at offset `inner.u + scale * u`, height `inner.h + h`. */
typedef struct wbm_section_place {
    wbm_section *section; /**< Borrowed from the profile. */
    wbm_uh inner;
    double scale; /**< -1 on the left, else 1. On a road, times the share of its own width that it has there. */
} wbm_section_place;

/** Counts and gives the sections from the left edge to the right. */
WBM_API size_t wbm_profile_section_count(const wbm_profile *profile);
WBM_API wbm_section_place wbm_profile_section(const wbm_profile *profile, size_t index);

WBM_END_DECLS
#endif
