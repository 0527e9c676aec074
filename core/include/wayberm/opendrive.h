/* Roads from OpenDRIVE: load a file, pick a section for each of its parts, lay it out, make the profiles that the
 * layout lists, and add its roads. Part of wayberm::io. Any thread. The export is in wayberm/export.h.
 *
 * What a file contradicts itself in goes to the context's log, as warnings with the line and the road's id. */
#ifndef WAYBERM_OPENDRIVE_H
#define WAYBERM_OPENDRIVE_H

#include "wayberm/earth.h"
#include "wayberm/road.h"
#include "wayberm/road_rules.h"

WBM_BEGIN_DECLS

#define WBM_MAX_OPENDRIVE_BYTES 2000000000
#define WBM_MAX_OPENDRIVE_PARTS 10000
#define WBM_MAX_OPENDRIVE_LANES 40 /**< On one side of a lane section. */
#define WBM_MAX_OPENDRIVE_LINES 8  /**< Of one road mark. */
#define WBM_MAX_OPENDRIVE_WIDTHS                                                                                       \
    10000000 /**< Cubics for widths in a layout, where each change of a mark repeats them. */
#define WBM_MAX_OPENDRIVE_COPIES 1000000 /**< Of objects, with their repeats. */
#define WBM_MAX_CONNECTING_ROADS 1024    /**< In one junction. */
#define WBM_OPENDRIVE_NONE SIZE_MAX      /**< In place of an index. */

/** What the start of a file tells. */
typedef struct wbm_opendrive_header {
    bool has_place;         /**< It has a `geoReference` that can be read. */
    wbm_coordinates place;  /**< That one's origin with `keeps_coordinates`, else where the first road starts. */
    bool keeps_coordinates; /**< A world with that origin has the file's own coordinates. */
    wbm_side drive_on;      /**< On the first road. */
} wbm_opendrive_header;

/** Reads no further than the first road. */
WBM_API wbm_status wbm_opendrive_read_header(wbm_context *context, const char *path, wbm_opendrive_header *header,
                                             wbm_error *error);

typedef struct wbm_opendrive wbm_opendrive;

/** Streams the file through the context's reader. The context must outlive it. */
WBM_API wbm_status wbm_opendrive_load(wbm_context *context, const char *path, wbm_opendrive **file, wbm_error *error);
WBM_API void wbm_opendrive_destroy(wbm_opendrive *file);

typedef enum wbm_opendrive_part_kind {
    WBM_OPENDRIVE_LANE,
    WBM_OPENDRIVE_MARK, /**< Along the outer edge of a lane, or between the two sides. */
    WBM_OPENDRIVE_STEP, /**< The upright face between two lanes of different heights. */
} wbm_opendrive_part_kind;

/** One line of a mark. What the file leaves out is 0, or "". */
typedef struct wbm_opendrive_line {
    double at; /**< Outward from the edge; between the two sides, to the right. */
    double width, paint, gap;
    const char *color;
} wbm_opendrive_line;

/** One of the things that a file's cross-sections are made of. Its words are the file's own, and never NULL. */
typedef struct wbm_opendrive_part {
    wbm_opendrive_part_kind kind;
    const char *type;
    const char *surface;     /**< Of a lane's material. */
    wbm_direction direction; /**< Of a lane's traffic. Never WBM_DIRECTION_BY_SIDE. */
    bool is_turn_lane;       /**< It runs both ways, between lanes that run one way each. */
    const char *color;       /**< This and the rest are a mark's. */
    double width;
    bool is_bold;
    const wbm_opendrive_line *lines;
    size_t line_count;
} wbm_opendrive_part;

/** Count and lend the parts. Each is listed once. NULL past the last. */
WBM_API size_t wbm_opendrive_part_count(const wbm_opendrive *file);
WBM_API const wbm_opendrive_part *wbm_opendrive_get_part(const wbm_opendrive *file, size_t index);

/** What a part is built as. */
typedef struct wbm_opendrive_look {
    /** A lane's is brought to the file's width and heights, and a step's to its height. Only a lane needs one. */
    wbm_section *section;
    double height;  /**< Of a lane, in a file that gives no heights at all. */
    bool is_filler; /**< A lane that is built only where it keeps others apart. */
} wbm_opendrive_look;

typedef struct wbm_opendrive_layout_desc {
    const wbm_opendrive_look *looks;      /**< One for each part. */
    const wbm_map_projection *projection; /**< The world's, if it has one. A file with a place is then moved there. */
} wbm_opendrive_layout_desc;

/** Where a road comes from. */
typedef struct wbm_opendrive_source {
    const char *id;
    const char *junction; /**< The id of the one that it is a connecting road of, or "". */
    unsigned long line;
    double length; /**< As `s`, to about a centimetre. */
} wbm_opendrive_source;

/** The end by which a road meets a junction. */
typedef struct wbm_opendrive_arm {
    size_t road; /**< Its index in the layout, or WBM_OPENDRIVE_NONE. */
    int end;     /**< 0 for its start. */
} wbm_opendrive_arm;

/** The traffic that a signal is for: it arrives by an arm, for some turns or with none for all. */
typedef struct wbm_opendrive_stream {
    wbm_opendrive_arm arm;
    wbm_turns turns;
} wbm_opendrive_stream;

/** A signal, or one copy of an object. What the file leaves out is 0, or "". */
typedef struct wbm_opendrive_item {
    const char *id, *name, *type, *subtype;
    const char *country, *unit; /**< These two and the next two are a signal's. */
    wbm_optional value;
    bool is_dynamic;
    size_t road;
    double s, offset, above;
    double yaw; /**< Degrees from the road's direction. A signal's +X faces its traffic. */
    double length, width, height;
    bool is_panel;           /**< It is `length` metres of an object that runs on along the road. */
    wbm_direction direction; /**< Of the traffic that it is for. */
    wbm_opendrive_arm arm;   /**< The one that it stands at, within a few metres. */
    /** Of cars, into a junction. They come from the references to a signal, or else from its own place. */
    const wbm_opendrive_stream *streams;
    size_t stream_count;
} wbm_opendrive_item;

/** The streams that have green together. */
typedef struct wbm_opendrive_phase {
    const wbm_opendrive_stream *green;
    size_t green_count;
} wbm_opendrive_phase;

typedef struct wbm_opendrive_junction {
    const char *id;
    wbm_position position;
    const wbm_opendrive_phase *phases; /**< From its controllers. None unless they serve every arm. */
    size_t phase_count;
} wbm_opendrive_junction;

/** It borrows from the file and from the caller's sections. */
typedef struct wbm_opendrive_layout {
    const wbm_profile_desc *profiles; /**< For wbm_profile_create. */
    size_t profile_count;
    const wbm_road_desc *roads; /**< For wbm_world_add_road, once they have their profiles. */
    const wbm_opendrive_source *sources;
    size_t road_count;
    const wbm_opendrive_junction *junctions;
    size_t junction_count;
    const wbm_opendrive_item *signals, *objects;
    size_t signal_count, object_count;
    bool is_moved; /**< To its place on the Earth. `area` is then for wbm_world_note_map. */
    wbm_area area;
} wbm_opendrive_layout;

WBM_API wbm_status wbm_opendrive_lay_out(const wbm_opendrive *file, const wbm_opendrive_layout_desc *desc,
                                         wbm_opendrive_layout **layout, wbm_error *error);
/** Gives the roads their profiles: one for each of the layout's. It does not retain them. */
WBM_API void wbm_opendrive_use_profiles(wbm_opendrive_layout *layout, wbm_profile *const *profiles);
WBM_API void wbm_opendrive_layout_destroy(wbm_opendrive_layout *layout);

WBM_END_DECLS
#endif
