/* Textures, materials, meshes and models: plain data that never changes once made.
 *
 * Each `create` may be called from any thread and gives the caller one count. Each `get` gives data that stays valid
 * while the caller holds a count, or NULL for a null, stale or mistyped handle. A `hash` is of content alone. */
#ifndef WAYBERM_RESOURCES_H
#define WAYBERM_RESOURCES_H

#include "wayberm/registry.h"

WBM_BEGIN_DECLS

#define WBM_MAX_TEXTURE_SIZE 16384
#define WBM_MAX_MESH_VERTICES 16777216
#define WBM_MAX_MODEL_PARTS 65536
#define WBM_MAX_MODEL_LIGHTS 256
#define WBM_MAX_MODEL_COLLIDERS 1024

typedef struct wbm_texture_desc {
    const char *name;
    uint32_t width, height;
    const uint8_t *pixels; /**< RGBA, the top row first. */
} wbm_texture_desc;

typedef struct wbm_texture_data {
    const char *name;
    uint32_t width, height;
    const uint8_t *pixels;
    bool has_alpha;
    uint64_t hash;
} wbm_texture_data;

WBM_API wbm_status wbm_texture_create(wbm_registry *registry, const wbm_texture_desc *desc, wbm_texture *texture,
                                      wbm_error *error);
WBM_API const wbm_texture_data *wbm_texture_get(const wbm_registry *registry, wbm_texture texture);

/** Detail that the shader draws with no file. */
typedef enum wbm_pattern {
    WBM_PATTERN_NONE,
    WBM_PATTERN_ASPHALT,
    WBM_PATTERN_DIRT,
    WBM_PATTERN_GRASS,
    WBM_PATTERN_ROCK,
    WBM_PATTERN_CONCRETE,
    WBM_PATTERN_GRAVEL,
    WBM_PATTERN_SAND,
    WBM_PATTERN_SNOW,
    WBM_PATTERN_PAVING,
    WBM_PATTERN_COBBLES,
    WBM_PATTERN_WOOD,
    WBM_PATTERN_FOLIAGE,
    WBM_PATTERN_BRICK,
    WBM_PATTERN_TILES,   /**< Of a roof. */
    WBM_PATTERN_WINDOW,  /**< A framed pane to each `tile`. After dusk some show `emissive`. */
    WBM_PATTERN_LEAVES,  /**< A leafy twig to each `tile`, cut out. */
    WBM_PATTERN_NEEDLES, /**< Likewise the bough of a conifer, which grows along u. */
    WBM_PATTERN_FACADE,  /**< A wall of its colour, with one such pane in each `tile`. */
    WBM_PATTERN_COUNT,
} wbm_pattern;

/** What a material's alpha does. Its alpha is `opacity` times that of `texture`. All but the first are glTF's. */
typedef enum wbm_alpha_mode {
    WBM_ALPHA_AUTO,   /**< Blended if `opacity` is under 1, and else masked if the texture has alpha. */
    WBM_ALPHA_OPAQUE, /**< Alpha is ignored. */
    WBM_ALPHA_MASK,   /**< Solid where alpha is at least `alpha_cutoff`, and absent elsewhere. */
    WBM_ALPHA_BLEND,  /**< Alpha is the share of what lies behind that it covers. */
    WBM_ALPHA_COUNT,
} wbm_alpha_mode;

/** What a material's textures show beyond their edges. */
typedef enum wbm_wrap {
    WBM_WRAP_REPEAT,
    WBM_WRAP_CLAMP,  /**< The edge's own colour. */
    WBM_WRAP_MIRROR, /**< Every other repeat is reflected. */
    WBM_WRAP_COUNT,
} wbm_wrap;

typedef struct wbm_material_desc {
    const char *name;
    wbm_optional_color color; /**< Default: light grey, or white under a texture. */
    wbm_optional roughness;   /**< 0 to 1. Default: 0.9. */
    double metallic;          /**< 0 to 1. */
    wbm_color emissive;
    wbm_pattern pattern;
    wbm_optional opacity;            /**< 0 to 1. Default: 1. */
    wbm_optional grip;               /**< Default: 1. */
    wbm_texture texture, normal_map; /**< Retained. */
    double tile;                     /**< Metres per repeat of a texture. Default: 1. */
    wbm_alpha_mode alpha_mode;
    wbm_optional alpha_cutoff; /**< For a mask. From 0; above 1 nothing shows. Default: 0.5. */
    wbm_wrap wrap[2];          /**< Along u and v, for all its textures. */
    wbm_texture roughness_map; /**< Retained. Its green channel, which is linear, multiplies `roughness`. */
    double tile_along;         /**< Metres per repeat along v, which leaves `tile` to u. Default: `tile`. */
} wbm_material_desc;

typedef struct wbm_material_data {
    const char *name;
    wbm_color color, emissive;
    double roughness, metallic, opacity, grip, tile;
    wbm_pattern pattern;
    wbm_texture texture, normal_map;
    uint64_t hash;
    wbm_alpha_mode alpha_mode;
    double alpha_cutoff;
    wbm_wrap wrap[2];
    wbm_texture roughness_map;
    double tile_along;
} wbm_material_data;

WBM_API wbm_status wbm_material_create(wbm_registry *registry, const wbm_material_desc *desc, wbm_material *material,
                                       wbm_error *error);
WBM_API const wbm_material_data *wbm_material_get(const wbm_registry *registry, wbm_material material);

typedef struct wbm_vertex {
    float position[3]; /**< From the mesh's origin. On a grid of 1/4096 m, except in models. */
    float normal[3];
    float tangent[4]; /**< Along rising uv[0], and the sign that makes the bitangent, as in glTF. */
    float uv[2];      /**< In metres, which a material's `tile` and `tile_along` divide. */
    float blend;      /**< How much of the part's `blend_slot` shows, from 0 to 1. */
} wbm_vertex;

typedef enum wbm_mesh_kind {
    WBM_MESH_SURFACE,   /**< The ground of roads and junctions. */
    WBM_MESH_SOLID,     /**< Closed shapes. */
    WBM_MESH_SHEET,     /**< Open shapes, seen from both sides. */
    WBM_MESH_MARKING,   /**< Paint, just above the ground. */
    WBM_MESH_STRUCTURE, /**< Skirts, decks, piers and tunnels. */
    WBM_MESH_MODEL,
    WBM_MESH_COUNT,
} wbm_mesh_kind;

/** A run of triangles, counter-clockwise from outside. Its materials are slots in the list of whoever shows it. */
typedef struct wbm_mesh_part {
    uint32_t first_index, index_count;
    uint32_t slot, blend_slot; /**< Equal where the part has one material. */
    wbm_mesh_kind kind;
    uint32_t layer; /**< 0, but from 1 for paint that was added to a world. It lies over the paint that has less. */
} wbm_mesh_part;

typedef struct wbm_mesh_desc {
    const char *name;
    wbm_vec3 origin; /**< In whole metres. */
    const wbm_vertex *vertices;
    size_t vertex_count;
    const uint32_t *indices;
    size_t index_count;
    const wbm_mesh_part *parts;
    size_t part_count;
} wbm_mesh_desc;

typedef struct wbm_mesh_data {
    const char *name;
    wbm_vec3 origin;
    const wbm_vertex *vertices;
    size_t vertex_count;
    const uint32_t *indices;
    size_t index_count;
    const wbm_mesh_part *parts;
    size_t part_count;
    wbm_bounds bounds; /**< With the origin added. */
} wbm_mesh_data;

WBM_API wbm_status wbm_mesh_create(wbm_registry *registry, const wbm_mesh_desc *desc, wbm_mesh *mesh, wbm_error *error);
WBM_API const wbm_mesh_data *wbm_mesh_get(const wbm_registry *registry, wbm_mesh mesh);

#define WBM_SPOT_CORE 0.55 /**< The share of a spot's opening that has its full light. */

typedef struct wbm_light_desc {
    wbm_optional_color color; /**< Default: white. */
    wbm_optional intensity;   /**< Candela. Default: 500. */
    double range;             /**< Default: 25. */
    wbm_vec3 at;              /**< Within whatever carries it. */
    double angle;             /**< A spot's whole opening, up to 180. Default: it shines every way. */
    wbm_vec3 direction;       /**< A spot's axis. Default: down. */
} wbm_light_desc;

typedef struct wbm_light {
    wbm_color color;
    double intensity, range;
    double angle; /**< 0 for a point light. */
    wbm_vec3 position, direction;
} wbm_light;

/** Checks a light and fills in its defaults. Any thread. */
WBM_API wbm_status wbm_light_make(const wbm_light_desc *desc, wbm_light *light, wbm_error *error);

/** The light as `transform` carries it. Any thread. */
WBM_API wbm_light wbm_light_place(const wbm_light *light, const wbm_transform *transform);

typedef enum wbm_part_shape {
    WBM_PART_BOX,
    WBM_PART_CYLINDER,
    WBM_PART_CONE,
    WBM_PART_SPHERE,
    WBM_PART_TRIANGLES,
    WBM_PART_PRISM,
} wbm_part_shape;

#define WBM_MAX_PRISM_POINTS 4096 /**< Of its outline and its holes together. */
#define WBM_MIN_PRISM_BAY 0.01

/** One part of a model. A box, cylinder, cone or sphere stands on `at`, and turns about it. */
typedef struct wbm_part_desc {
    wbm_part_shape shape;
    wbm_material material; /**< Retained. Default: light grey. */
    wbm_vec3 at, rotation;
    wbm_vec3 box; /**< Its extent along X, Y and Z. */
    double radius, height;
    const wbm_vec3 *vertices;
    const wbm_vec3 *normals; /**< One per vertex. Default: flat faces. */
    const float *uvs;        /**< Two per vertex. Default: projected, in metres. */
    size_t vertex_count;
    const uint32_t *triangles; /**< Three vertices each, counting from 0. */
    size_t triangle_count;
    bool tinted; /**< In a model that has such parts, a copy's tint colours no others. */
    bool open;   /**< A prism has only its walls. */
    /** Of a prism, which rises from there by `height`. In either winding; its sides may not cross. */
    wbm_polygon plan;
    double bay; /**< Of a prism: stretches each wall's texture to a whole number of these widths. Default: none. */
    const struct wbm_region *region; /**< Of a prism, in place of `plan`. See region.h. */
} wbm_part_desc;

/** A box or a cylinder that cars hit. */
typedef struct wbm_collider {
    wbm_part_shape shape;
    wbm_transform transform; /**< From its middle, with axes that reach to its faces. A cylinder stands along `y`. */
    double grip;
} wbm_collider;

/** A model faces +X. */
typedef struct wbm_model_desc {
    const char *name;
    const wbm_part_desc *parts;
    size_t part_count;
    const wbm_light_desc *lights;
    size_t light_count;
    bool solid; /**< Rays and cars hit the triangles of its copies. */
    /** Boxes and cylinders that are not drawn. Cars hit them, and rays do not. A material gives only its grip. */
    const wbm_part_desc *colliders;
    size_t collider_count;
} wbm_model_desc;

typedef struct wbm_model_data {
    const char *name;
    wbm_mesh mesh;
    const wbm_material *materials; /**< By the mesh's slots. */
    size_t material_count;
    const wbm_light *lights;
    size_t light_count;
    wbm_bounds bounds;
    bool solid;
    uint64_t hash;
    const wbm_collider *colliders;
    size_t collider_count;
    bool collides;               /**< It is solid, or has colliders. */
    wbm_bounds collision_bounds; /**< Of all that cars hit, if it collides. */
    const bool *tinted;          /**< By the mesh's slots: whether a copy's tint colours it. */
} wbm_model_data;

WBM_API wbm_status wbm_model_create(wbm_registry *registry, const wbm_model_desc *desc, wbm_model *model,
                                    wbm_error *error);
WBM_API const wbm_model_data *wbm_model_get(const wbm_registry *registry, wbm_model model);

/** One copy of a model in the world. */
typedef struct wbm_instance {
    wbm_model model;
    wbm_transform transform;
    wbm_optional_color tint; /**< Multiplies the colour and the glow of its materials, where it is drawn. */
} wbm_instance;

WBM_END_DECLS
#endif
