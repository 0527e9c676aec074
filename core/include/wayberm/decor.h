/* Decor: paint that drapes over roads and junctions, and models that stand still. Both are pieces of the snapshot. */
#ifndef WAYBERM_DECOR_H
#define WAYBERM_DECOR_H

#include "wayberm/world.h"

WBM_BEGIN_DECLS

#define WBM_MAX_DECOR 1000000           /**< Paints, placed models and lots' plots in a world. */
#define WBM_MAX_DECOR_OFFSET 1000.0     /**< Metres from a road's centreline. */
#define WBM_MAX_PAINT_SIZE 1000.0       /**< Metres each way, of a stencil or a rectangle. */
#define WBM_MAX_FILL_LENGTH 10000.0     /**< Metres. */
#define WBM_MAX_FILL_BARS 100000        /**< In one area. A grid counts its cells. */
#define WBM_MAX_STENCIL_POINTS 2048     /**< Over all of its outlines, holes and strokes. */
#define WBM_MAX_STENCIL_CROSSINGS 16384 /**< Of its edges with each other. */
#define WBM_MAX_PAINT_TEXT 256          /**< Characters. */
#define WBM_MAX_PLACED_REACH 2000.0     /**< Metres from a placed model's position to any part of it, as scaled. */

/** The flat shape of a symbol or a text. Counted, never changes, and suits any thread. */
typedef struct wbm_stencil wbm_stencil;

/** A point of a stencil, in metres, as the driver sees it: `x` is to the right, and `y` ahead. */
typedef struct wbm_stencil_point {
    double x, y;
} wbm_stencil_point;

/** A polygon in either winding, which does not cross itself. */
typedef struct wbm_stencil_outline {
    const wbm_stencil_point *points;
    size_t point_count;
} wbm_stencil_outline;

/** A line with square ends. Its corners are mitred, or bevelled where it turns by more than 120 degrees. */
typedef struct wbm_stencil_stroke {
    const wbm_stencil_point *points;
    size_t point_count;
    double width;
    bool closed;
} wbm_stencil_stroke;

/** The union of the outlines and the strokes, less the holes. */
typedef struct wbm_stencil_desc {
    const wbm_stencil_outline *outlines;
    size_t outline_count;
    const wbm_stencil_stroke *strokes;
    size_t stroke_count;
    const wbm_stencil_outline *holes;
    size_t hole_count;
    wbm_stencil_point scale; /**< Stretches all of it, the widths of its strokes too. Default: 1 each way. */
} wbm_stencil_desc;

/** Retains the registry. The caller owes a release. */
WBM_API wbm_status wbm_stencil_create(wbm_registry *registry, const wbm_stencil_desc *desc, wbm_stencil **stencil,
                                      wbm_error *error);
WBM_API wbm_stencil *wbm_stencil_retain(wbm_stencil *stencil);
WBM_API void wbm_stencil_release(wbm_stencil *stencil);

/** The shape of one character, which stands on `y` = 0. */
typedef struct wbm_letter {
    uint32_t character;
    const wbm_stencil *stencil;
} wbm_letter;

typedef struct wbm_lettering_desc {
    const char *text;          /**< UTF-8. Its lines are centred, and the first lies furthest ahead. */
    const wbm_letter *letters; /**< For each of its characters but the space and the ends of lines. */
    size_t letter_count;
    double gap;         /**< Metres between two letters. */
    double space;       /**< What a space adds to that. */
    double line_height; /**< From the foot of one line to that of the next. */
} wbm_lettering_desc;

/** A stencil of a text. The caller owes a release. */
WBM_API wbm_status wbm_stencil_create_text(wbm_registry *registry, const wbm_lettering_desc *desc,
                                           wbm_stencil **stencil, wbm_error *error);

/** A place that follows a road, or if `road` is null, a fixed position. */
typedef struct wbm_location {
    wbm_road road;
    double s, offset;
    wbm_position position;
} wbm_location;

typedef enum wbm_fill_pattern {
    WBM_FILL_SOLID,
    WBM_FILL_BARS,     /**< Parallel bars: a hatching, or at an angle of 0, a zebra. */
    WBM_FILL_CHEVRONS, /**< Bars that are mirrored about the middle, and point at the traffic that arrives. */
    WBM_FILL_GRID,     /**< Bars, and their mirror image across them. */
} wbm_fill_pattern;

typedef struct wbm_fill_desc {
    wbm_fill_pattern pattern;
    double width;   /**< Of a bar. From 0.01 m, and less than `spacing`. */
    double spacing; /**< From the middle of a bar to that of the next, square to them. */
    double angle;   /**< From the road's direction to a bar's, towards the side on which the world drives. */
    double border;  /**< The width of a line round the area, within it. Default: none. */
} wbm_fill_desc;

/** An area between two offsets of a road. */
typedef struct wbm_paint_area {
    double from, to; /**< On a closed road `to` may be the smaller, for an area across the seam. */
    double between[2];
    bool tapers;
    double taper[2]; /**< If it tapers: the two offsets at `to`. `between` then has those at `from`. */
    wbm_fill_desc fill;
} wbm_paint_area;

/** An area, a stencil, or with neither a rectangle. Where paints overlap, the one that was added later lies on top. */
typedef struct wbm_paint_desc {
    const char *name;
    wbm_material material; /**< Default: white. A texture of it is stretched once over a rectangle. */
    /** Of its middle. With a height, a position picks the road at or below that. An area has only a `road`. */
    wbm_location at;
    /** A yaw from the road's direction, or at a position from east. An area takes only 0 and 180. Default: it faces
     * the traffic of its lane. */
    wbm_optional rotation;
    wbm_stencil *stencil;
    double along, across; /**< Its size. Default: the stencil's own. */
    const wbm_paint_area *area;
} wbm_paint_desc;

/** A model, a light or both. */
typedef struct wbm_placed_desc {
    const char *name;
    wbm_model model;
    const wbm_light_desc *light;
    wbm_location at;   /**< With no height it stands on the road or the ground, as those are after any edit. */
    double above;      /**< Lifts it from there. */
    wbm_vec3 rotation; /**< On a road, its yaw counts from the road's direction. It is upright on any bank or grade. */
    wbm_vec3 scale;    /**< Default: 1 on each axis. */
} wbm_placed_desc;

/** These copy the description, and retain what it names. `decor` may be NULL. */
WBM_API wbm_status wbm_world_add_paint(wbm_world *world, const wbm_paint_desc *desc, wbm_decor *decor,
                                       wbm_error *error);
WBM_API wbm_status wbm_world_add_placed(wbm_world *world, const wbm_placed_desc *desc, wbm_decor *decor,
                                        wbm_error *error);

/** These replace the whole description. Paint keeps its place in the order. After a failure all is as it was. */
WBM_API wbm_status wbm_world_update_paint(wbm_world *world, wbm_decor decor, const wbm_paint_desc *desc,
                                          wbm_error *error);
WBM_API wbm_status wbm_world_update_placed(wbm_world *world, wbm_decor decor, const wbm_placed_desc *desc,
                                           wbm_error *error);

/** Removing a road removes all that follows it too. */
WBM_API wbm_status wbm_world_remove_decor(wbm_world *world, wbm_decor decor, wbm_error *error);

/** Writes up to `capacity` of the decor that follows a road, in no particular order, and returns how much there is. */
WBM_API size_t wbm_world_road_decor(const wbm_world *world, wbm_road road, wbm_decor *decor, size_t capacity);

/** A placed model where it has come to stand. All of it is lent for the visit. */
typedef struct wbm_placed_info {
    wbm_decor decor;
    const char *name;
    wbm_road road;                /**< That it follows, or null. */
    const wbm_instance *instance; /**< NULL for a bare light. */
    const wbm_light *lights;      /**< In world space: its own, and its model's. */
    size_t light_count;
} wbm_placed_info;

typedef bool wbm_placed_visitor(void *user, const wbm_placed_info *placed);

/** Calls `visit` for each placed model whose bounds touch an area, or with NULL for all, in the order of adding, until
 * it returns false. They are among the pieces too, but have no ids there. Any thread. */
WBM_API wbm_status wbm_snapshot_visit_placed(const wbm_snapshot *snapshot, const wbm_area *area,
                                             wbm_placed_visitor *visit, void *user, wbm_error *error);

WBM_END_DECLS
#endif
