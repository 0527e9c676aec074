/* A binary glTF file in the making. Its parts are spooled as they come, so it holds little memory however large it
 * grows. The first failure sticks: later calls do nothing, and wbm_gltf_check reports it. */
#pragma once

#include "base/containers/map.h"
#include "io/gltf/constants.h"
#include "io/gltf/write/contents.h"
#include "io/gltf/write/spool.h"
#include "io/json/text.h"
#include "wayberm/world.h"

#include <jansson.h>

/* A GLB states its length in 32 bits. */
#define WBM_GLTF_MAX_BYTES 4294967295.0
/* A position, a normal, texture coordinates and six short indices. */
#define WBM_GLTF_LEAST_BYTES_PER_CELL 44.0

typedef enum wbm_gltf_list {
    WBM_GLTF_NODES,
    WBM_GLTF_MESHES,
    WBM_GLTF_MATERIALS,
    WBM_GLTF_TEXTURES,
    WBM_GLTF_SAMPLERS,
    WBM_GLTF_IMAGES,
    WBM_GLTF_ACCESSORS,
    WBM_GLTF_VIEWS,
    WBM_GLTF_LIGHTS,
    WBM_GLTF_LIST_COUNT,
} wbm_gltf_list;

/* The top nodes. They have no transform of their own. */
typedef enum wbm_gltf_group {
    WBM_GROUP_TERRAIN,
    WBM_GROUP_WATER,
    WBM_GROUP_ROADS,
    WBM_GROUP_PROPS,
    WBM_GROUP_SCATTER,
    WBM_GROUP_OBJECTS,
    WBM_GROUP_LIGHTS,
    /* These are not to be drawn with the others. */
    WBM_GROUP_COLLISION,
    WBM_GROUP_FIRST_LEVEL,
    WBM_GROUP_COUNT = WBM_GROUP_FIRST_LEVEL + WBM_MAX_EXPORT_LEVELS,
} wbm_gltf_group;

/* What is written once and then shared. */
typedef struct wbm_gltf_shared {
    json_int_t index;
    /* Of a model's level of detail, which has a mesh for each tint. */
    double error;
    json_t *primitives, *slots; /* Held. */
} wbm_gltf_shared;

typedef struct wbm_gltf_writer {
    wbm_context *context;
    const wbm_allocator *allocator;
    const wbm_registry *registry;
    wbm_gltf_pictures *pictures;
    wbm_output output;
    wbm_error failure;
    wbm_spool binary, lists[WBM_GLTF_LIST_COUNT], groups[WBM_GROUP_COUNT];
    json_int_t counts[WBM_GLTF_LIST_COUNT];
    const wbm_export_desc *desc;
    const uint64_t *key; /* To stamp the file with, or NULL. */
    wbm_map shared;      /* wbm_gltf_shared by a hash of content. */
    /* Scratch for one primitive at a time. */
    WBM_ARRAY(uint32_t) remap, used, indices;
    WBM_ARRAY(float) values;
} wbm_gltf_writer;

/* On success, end it with wbm_gltf_close. */
wbm_status wbm_gltf_open(wbm_context *context, const char *path, wbm_gltf_writer **opened, wbm_error *error);
wbm_status wbm_gltf_check(const wbm_gltf_writer *gltf, wbm_error *error);
/* Writes the file if `status` is WBM_OK, and frees the rest either way. */
wbm_status wbm_gltf_close(wbm_gltf_writer *gltf, wbm_status status, wbm_error *error);

/* What the first bytes of a file on disk tell. All is false for one that cannot be read. */
typedef struct wbm_gltf_stamp {
    bool has_key;
    bool is_whole; /* It has a key, and the length that it states. */
    uint64_t key;
} wbm_gltf_stamp;

wbm_gltf_stamp wbm_gltf_read_stamp(const char *path);

/* Fails the file as out of memory unless `allocated`, which it gives back. */
bool wbm_gltf_require(wbm_gltf_writer *gltf, bool allocated);

/* These take over `item` and `value`, which are NULL when jansson is out of memory. */
json_int_t wbm_gltf_add(wbm_gltf_writer *gltf, wbm_gltf_list list, json_t *item);
json_int_t wbm_gltf_add_node(wbm_gltf_writer *gltf, wbm_gltf_group group, json_t *item);
void wbm_gltf_set(wbm_gltf_writer *gltf, json_t *object, const char *key, json_t *value);

/* Gives the index of a new buffer view. `target` is a GL binding, or 0. */
json_int_t wbm_gltf_add_view(wbm_gltf_writer *gltf, const void *bytes, size_t size, int target);

/* The entry of a key, whose `index` is negative until the caller sets it. NULL when out of memory. */
wbm_gltf_shared *wbm_gltf_share(wbm_gltf_writer *gltf, wbm_gltf_list list, uint64_t key);

/* A JSON string of any bytes, or of `fallback` if there are none. */
static inline json_t *wbm_gltf_name(const char *name, const char *fallback) {
    return wbm_json_text(name && name[0] ? name : fallback);
}

/* names.c */

enum { WBM_GLTF_NAME_BYTES = 256 };

/* UTF-8, in the style of the preset. */
typedef struct wbm_gltf_label {
    char text[WBM_GLTF_NAME_BYTES];
} wbm_gltf_label;

/* Such as "High Street surface 2". No other node has it. Either part may be "", and `subject` is of any bytes. */
wbm_gltf_label wbm_gltf_numbered(wbm_gltf_writer *gltf, const char *subject, const char *role);
wbm_gltf_label wbm_gltf_tile_label(const wbm_gltf_writer *gltf, wbm_tile_place place);
wbm_gltf_label wbm_gltf_group_label(const wbm_gltf_writer *gltf, wbm_gltf_group group);
wbm_gltf_label wbm_gltf_model_label(const wbm_gltf_writer *gltf, const char *name);
/* These are as unique as `label`, and stay apart from all of the above. */
wbm_gltf_label wbm_gltf_label_with(const wbm_gltf_writer *gltf, wbm_gltf_label label, const char *word);
wbm_gltf_label wbm_gltf_label_at_level(wbm_gltf_label label, size_t level);
wbm_gltf_label wbm_gltf_label_of_collider(const wbm_gltf_writer *gltf, wbm_gltf_label label, bool is_convex);

/* materials.c */

/* In glTF these belong to the material, so one of the engine's may be written in several variants. */
typedef struct wbm_gltf_variant {
    wbm_material material;
    bool two_sided;
    bool blended; /* Its colour comes from the vertices. */
    wbm_optional_color tint;
} wbm_gltf_variant;

/* What the file has for it: with its pattern as textures, unless those are left out. */
const wbm_material_data *wbm_gltf_material_data(wbm_gltf_writer *gltf, wbm_material material);
json_int_t wbm_gltf_material(wbm_gltf_writer *gltf, wbm_gltf_variant variant);
/* A texture is named by its path, and the folders would make the bytes depend on where the scene lies. */
const char *wbm_gltf_texture_name(const wbm_texture_data *texture);
/* White for no texture. */
wbm_rgb wbm_gltf_texture_mean(wbm_gltf_writer *gltf, wbm_texture texture);
/* How a material looks from afar. */
wbm_rgb wbm_gltf_material_color(wbm_gltf_writer *gltf, wbm_material material);

uint64_t wbm_gltf_with_tint(uint64_t key, wbm_optional_color tint);

/* meshes.c */

typedef struct wbm_gltf_primitive {
    const wbm_vertex *vertices;
    const wbm_rgb *colors; /* By vertex, for a blended variant. */
    size_t vertex_count;
    const uint32_t *indices;
    size_t index_count;
    wbm_gltf_variant variant;
    /* Ground is textured from above: its coordinates come from the positions, and from this origin of theirs. */
    const wbm_vec3 *ground_origin;
} wbm_gltf_primitive;

/* Writes the triangles and just the vertices that they use, and appends the primitive to a JSON array. */
void wbm_gltf_add_primitive(wbm_gltf_writer *gltf, const wbm_gltf_primitive *primitive, json_t *primitives);
/* The same with positions alone, and the name and the grip of its material, if it has one, as extras. */
void wbm_gltf_add_bare_primitive(wbm_gltf_writer *gltf, const wbm_gltf_primitive *primitive, json_t *primitives);
/* Takes over `primitives`, and gives the mesh's index. It adds nothing, and gives a negative one, if there are none. */
json_int_t wbm_gltf_add_mesh(wbm_gltf_writer *gltf, const char *name, json_t *primitives);
/* Those of the parts of one kind. */
json_t *wbm_gltf_primitives_of(wbm_gltf_writer *gltf, const wbm_mesh_data *mesh, const wbm_material *materials,
                               wbm_mesh_kind kind);

/* nodes.c */

/* Metres: a road's, and at least the ground's. Each level doubles it. */
#define WBM_GLTF_FIRST_LEVEL_ERROR 0.5

typedef struct wbm_gltf_level {
    json_int_t mesh; /* Negative where nothing is left. */
    double error;    /* Metres. */
    double lift;
} wbm_gltf_level;

/* Something with a mesh, at each of its levels of detail. */
typedef struct wbm_gltf_node {
    wbm_gltf_group group;
    wbm_gltf_label name;
    const char *kind;
    wbm_transform pose;
    wbm_gltf_level levels[WBM_MAX_EXPORT_LEVELS + 1];
    size_t coarser_levels;
    const char *shape; /* Of a collider. */
} wbm_gltf_node;

static inline wbm_transform wbm_gltf_pose_at(wbm_vec3 position) {
    return (wbm_transform){.x = {1, 0, 0}, .y = {0, 1, 0}, .z = {0, 0, 1}, .position = position};
}

/* It adds nothing unless the first level has a mesh. */
void wbm_gltf_place(wbm_gltf_writer *gltf, const wbm_gltf_node *node);
/* For a mesh with one level, whose name is numbered. Takes over `primitives`. */
void wbm_gltf_add_mesh_node(wbm_gltf_writer *gltf, wbm_gltf_group group, const char *name, const char *kind,
                            wbm_vec3 origin, json_t *primitives);
/* `owner` may be "". */
void wbm_gltf_add_light(wbm_gltf_writer *gltf, const char *owner, const wbm_light *light);

/* models.c */

void wbm_gltf_add_instance(wbm_gltf_writer *gltf, wbm_gltf_group group, const wbm_instance *instance);
/* The copy and its model's lights. */
void wbm_gltf_add_lit_instance(wbm_gltf_writer *gltf, wbm_gltf_group group, const wbm_instance *instance);

/* pieces.c */

/* With its props and its lights. */
wbm_status wbm_gltf_add_piece(wbm_gltf_writer *gltf, const wbm_snapshot *snapshot, const wbm_listed_piece *listed,
                              wbm_error *error);

/* collision.c */

void wbm_gltf_add_piece_collision(wbm_gltf_writer *gltf, const char *name, const wbm_mesh_data *mesh,
                                  const wbm_material *materials);
void wbm_gltf_add_model_collision(wbm_gltf_writer *gltf, const wbm_instance *instance);

/* terrain.c */

/* The tiles, with their scatter. */
wbm_status wbm_gltf_add_terrain(wbm_gltf_writer *gltf, const wbm_gltf_contents *contents, const wbm_progress *progress,
                                wbm_error *error);

/* water.c */

/* Infinite for a sea. */
wbm_area wbm_gltf_water_area(const wbm_water_surface *water);
/* A sea is cut to `area`. */
void wbm_gltf_add_water(wbm_gltf_writer *gltf, const wbm_water_surface *water, wbm_area area);
