/* Fields: functions of the ground position, built up as expressions. A field is counted, never changes, and suits any
 * thread. Its values are floats, with the same bits on every CPU, however and in whatever order they are asked for.
 *
 * Each call that makes a field retains the registry and the operands, and the caller owes a release. */
#ifndef WAYBERM_FIELD_H
#define WAYBERM_FIELD_H

#include "wayberm/registry.h"

WBM_BEGIN_DECLS

#define WBM_MAX_FIELD_DEPTH 4096  /**< Operations, one inside another. */
#define WBM_MAX_FIELD_STEPS 65536 /**< Distinct operations; under each warp they count afresh. */
#define WBM_MAX_FIELD_FILTERS 8   /**< Blurs and erosions, one inside another. */
#define WBM_MAX_CURVE_POINTS 1024
#define WBM_MAX_DISTANCE_POINTS 65536
#define WBM_MAX_FIELD_SAMPLES 268468225 /**< Of a grid or a heightmap: 16385 squared. */
#define WBM_MIN_FIELD_LENGTH 0.001      /**< Metres: the least wavelength, radius or cell. */
#define WBM_MAX_OCTAVES 24
#define WBM_MAX_EROSION_ITERATIONS 1000
#define WBM_MAX_EROSION_STRENGTH 10.0

typedef struct wbm_field wbm_field;
struct wbm_region;
typedef struct wbm_georeference wbm_georeference; /**< See wayberm/earth.h. */

/** A field, or the number if `field` is NULL. */
typedef struct wbm_operand {
    wbm_field *field;
    double number;
} wbm_operand;

/** Each comment names the operands. */
typedef enum wbm_field_op {
    WBM_FIELD_X,
    WBM_FIELD_Z,
    /** Known only in the `where` of a layer or of scatter, as are the next two. Inside a blur, an erosion or a warp,
     * the height and the slope are the terrain's before roads and pads shape it, and the third is refused. */
    WBM_FIELD_HEIGHT,
    WBM_FIELD_SLOPE,         /**< In degrees. */
    WBM_FIELD_ROAD_DISTANCE, /**< From the nearest road's edge. */
    WBM_FIELD_NEGATE,        /**< a */
    WBM_FIELD_ABS,           /**< a */
    WBM_FIELD_ADD,           /**< a, b, as for the next five. */
    WBM_FIELD_SUBTRACT,
    WBM_FIELD_MULTIPLY,
    WBM_FIELD_DIVIDE,
    WBM_FIELD_MIN,
    WBM_FIELD_MAX,
    WBM_FIELD_CLAMP,   /**< a, low, high */
    WBM_FIELD_MIX,     /**< a, b, t: `a` at 0 and `b` at 1. */
    WBM_FIELD_ABOVE,   /**< a, level, blend: from 0 to 1, one half at `level`, over a band `blend` wide. */
    WBM_FIELD_BELOW,   /**< a, level, blend: one less that. */
    WBM_FIELD_TERRACE, /**< a, step: level at each multiple of `step`, with a smooth riser between. */
    WBM_FIELD_WARP,    /**< a, dx, dz: `a` as it is at {x + dx, z + dz}. */
} wbm_field_op;

WBM_API wbm_status wbm_field_constant(wbm_registry *registry, double value, wbm_field **field, wbm_error *error);

/** `operands` has as many as `op` takes, and may be NULL if that is none. */
WBM_API wbm_status wbm_field_apply(wbm_registry *registry, wbm_field_op op, const wbm_operand *operands,
                                   wbm_field **field, wbm_error *error);

typedef enum wbm_noise_kind {
    WBM_NOISE_PERLIN,
    WBM_NOISE_SIMPLEX,
    WBM_NOISE_RIDGED, /**< Sharp crests, and smooth valleys. */
    WBM_NOISE_CELLS,  /**< The distance to the nearest of scattered points: -1 on one, 1 a wavelength from all. */
} wbm_noise_kind;

/** Noise within -1 to 1. Each octave is `lacunarity` times as fine as the last, and `gain` times as strong. */
typedef struct wbm_noise_desc {
    wbm_noise_kind kind;
    double wavelength;
    int octaves;       /**< Default: 1. */
    double lacunarity; /**< Default: 2. */
    wbm_optional gain; /**< Default: 0.5. */
    uint64_t seed;
} wbm_noise_desc;

WBM_API wbm_status wbm_field_noise(wbm_registry *registry, const wbm_noise_desc *desc, wbm_field **field,
                                   wbm_error *error);

typedef struct wbm_curve_point {
    double in, out;
} wbm_curve_point;

/** Maps `source` through straight lines between points of rising `in`, and holds the ends' values beyond them. */
WBM_API wbm_status wbm_field_curve(wbm_field *source, const wbm_curve_point *points, size_t point_count,
                                   wbm_field **field, wbm_error *error);

/** The distance to a point, to a line through several, or to a closed outline, inside which it is negative. */
typedef struct wbm_distance_desc {
    const wbm_xz *points;
    size_t point_count;
    bool closed;
} wbm_distance_desc;

WBM_API wbm_status wbm_field_distance(wbm_registry *registry, const wbm_distance_desc *desc, wbm_field **field,
                                      wbm_error *error);

#define WBM_MIN_REGION_REACH 1.0 /**< Metres. */

/** The distance to the nearest side of some regions, which is negative inside them. With `values`, it is instead the
 * value of the region that holds a place, or of the nearest one. The regions may touch, but should not overlap. */
typedef struct wbm_regions_desc {
    const struct wbm_region *const *regions; /**< See region.h. The field keeps a copy. */
    size_t region_count;
    const double *values; /**< One for each region. */
    double reach;         /**< A distance stops at this either way. A value is 0 further outside. */
} wbm_regions_desc;

/** Its speed does not depend on how many sides they have. */
WBM_API wbm_status wbm_field_regions(wbm_registry *registry, const wbm_regions_desc *desc, wbm_field **field,
                                     wbm_error *error);

/** A weighted mean of `source` within `radius`. */
WBM_API wbm_status wbm_field_blur(wbm_field *source, double radius, wbm_field **field, wbm_error *error);

typedef struct wbm_erosion_desc {
    double cell;             /**< The width of the finest gullies. Default: 4. */
    wbm_optional iterations; /**< Default: 24. */
    wbm_optional strength;   /**< Default: 1. */
} wbm_erosion_desc;

/** `source`, as heights in metres, after water has cut gullies into it and scree has slid. `desc` may be NULL. */
WBM_API wbm_status wbm_field_erode(wbm_field *source, const wbm_erosion_desc *desc, wbm_field **field,
                                   wbm_error *error);

/** A smooth surface through samples, which holds its edge's value outside. To read a file, see heightmap.h. */
typedef struct wbm_samples_desc {
    const float *values; /**< Row by row from the north-west. Those that are not finite are voids, and get filled. */
    size_t columns, rows;
    wbm_xz origin;                        /**< Where the first sample lies. */
    wbm_xz size;                          /**< From there to the last. */
    const wbm_georeference *georeference; /**< May be NULL. It is kept for wbm_field_georeference, and moves nothing. */
} wbm_samples_desc;

WBM_API wbm_status wbm_field_samples(wbm_registry *registry, const wbm_samples_desc *desc, wbm_field **field,
                                     wbm_error *error);

/** Both take NULL. */
WBM_API wbm_field *wbm_field_retain(wbm_field *field);
WBM_API void wbm_field_release(wbm_field *field);

/** Of its content: fields that were built alike have the same, in any run. */
WBM_API uint64_t wbm_field_hash(const wbm_field *field);

/** The memory that it holds, its operands' aside. */
WBM_API size_t wbm_field_bytes(const wbm_field *field);

/** Whether it reads WBM_FIELD_HEIGHT, WBM_FIELD_SLOPE or WBM_FIELD_ROAD_DISTANCE, whichever `input` is. */
WBM_API bool wbm_field_reads(const wbm_field *field, wbm_field_op input);

/** Samples at x = origin.x + (first_column + i) * cell, and likewise in z. Grids with one origin and cell agree to
 * the bit where they overlap. */
typedef struct wbm_field_lattice {
    wbm_xz origin;
    double cell;
    size_t columns, rows;
    int64_t first_column, first_row;
} wbm_field_lattice;

/** These three work on the calling thread, and agree to the bit. Arithmetic that leaves the finite numbers gives
 * infinity or NaN. They fail for a field that reads the terrain. A grid's values go row by row. A call
 * that fails may have written some of them. */
WBM_API wbm_status wbm_field_at(wbm_context *context, const wbm_field *field, wbm_xz position, float *value,
                                wbm_error *error);
WBM_API wbm_status wbm_field_at_each(wbm_context *context, const wbm_field *field, const wbm_xz *positions,
                                     size_t count, float *values, wbm_error *error);
WBM_API wbm_status wbm_field_grid(wbm_context *context, const wbm_field *field, const wbm_field_lattice *lattice,
                                  float *values, wbm_error *error);

WBM_END_DECLS
#endif
