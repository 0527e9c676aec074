/* The built-in patterns as textures, for other renderers. Baking needs no GPU, and gives the same bytes everywhere. */
#ifndef WAYBERM_PATTERNS_H
#define WAYBERM_PATTERNS_H

#include "wayberm/context.h"
#include "wayberm/resources.h"

WBM_BEGIN_DECLS

#define WBM_MIN_PATTERN_SIZE 16
#define WBM_DEFAULT_PATTERN_SIZE 512
#define WBM_MAX_PATTERN_SIZE 4096

/** The renderer multiplies both. Windows, facades, leaves and needles have only the first. */
typedef enum wbm_pattern_layer {
    WBM_PATTERN_LAYER_GRAIN, /**< What is seen from close by. It repeats after 4 m. */
    WBM_PATTERN_LAYER_BROAD, /**< Patches and stains, which hide the grain's repeats. It repeats after 51.2 m. */
    WBM_PATTERN_LAYER_COUNT,
} wbm_pattern_layer;

typedef struct wbm_pattern_desc {
    wbm_pattern pattern;
    wbm_pattern_layer layer;
    uint32_t size; /**< Texels along a side: a power of two. Default: WBM_DEFAULT_PATTERN_SIZE. */
    /** The colour that it varies. Default: half of white's light, so that twice the map multiplies any colour. */
    wbm_optional_color color;
} wbm_pattern_desc;

/** Square textures that tile, with u to the right and v down. Their channels are as glTF has them. */
typedef struct wbm_pattern_maps {
    wbm_texture color;     /**< sRGB. Its alpha is the alpha map's. */
    wbm_texture normal;    /**< In tangent space, with green up the picture. */
    wbm_texture roughness; /**< Green, which is linear, multiplies a material's roughness. Red and blue are full. */
    wbm_texture alpha;     /**< Grey, and white where it is solid. Null but for a pattern that is cut out. */
    double tile;           /**< Metres per repeat, or 0 for a pattern that fills each `tile` of its material. */
} wbm_pattern_maps;

/** Gives one count on each texture. While a map is held, baking it again gives the same texture at no cost. It uses the
 * context's workers. Any thread. */
WBM_API wbm_status wbm_pattern_bake(wbm_context *context, const wbm_pattern_desc *desc, wbm_pattern_maps *maps,
                                    wbm_error *error);
/** Drops those counts, and zeroes `maps`. Any thread. */
WBM_API void wbm_pattern_maps_release(wbm_registry *registry, wbm_pattern_maps *maps);

/** Gives one count on a material of the same name and look that has no pattern, but the grain's maps as its textures,
 * with a `color`, `tile` and `alpha_mode` to suit. Materials of one pattern share their textures. One that has no
 * pattern, or has textures of its own, is given back as it is. A `size` of 0 is the default. Any thread. */
WBM_API wbm_status wbm_material_bake(wbm_context *context, wbm_material material, uint32_t size, wbm_material *baked,
                                     wbm_error *error);

/** Fails unless a pattern can be baked at that size. */
WBM_API wbm_status wbm_pattern_check_size(double size, wbm_error *error);

/** As a script writes it, or NULL for a number that is no pattern. */
WBM_API const char *wbm_pattern_name(wbm_pattern pattern);

WBM_END_DECLS
#endif
