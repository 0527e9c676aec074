/* What the parts of the glTF reader share.
 *
 * Every index, offset and count is checked where it is taken from the JSON, so the code after it can trust it. A fault
 * leaves the reader by a jump, as the import owns all that there is to free. Objects are read when the scene first
 * needs them, so a fault in what is not shown does not matter. */
#pragma once

#include "io/model/import.h"

#include <jansson.h>
#include <setjmp.h>

#define WBM_IDENTITY_TRANSFORM ((wbm_transform){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}})

typedef struct wbm_gltf_bytes {
    const uint8_t *data;
    size_t size;
} wbm_gltf_bytes;

/* The document's lists, in which objects name each other by index. */
typedef enum wbm_gltf_kind {
    WBM_GLTF_ACCESSOR,
    WBM_GLTF_BUFFER,
    WBM_GLTF_BUFFER_VIEW,
    WBM_GLTF_IMAGE,
    WBM_GLTF_LIGHT,
    WBM_GLTF_MATERIAL,
    WBM_GLTF_MESH,
    WBM_GLTF_NODE,
    WBM_GLTF_SAMPLER,
    WBM_GLTF_SCENE,
    WBM_GLTF_SKIN,
    WBM_GLTF_TEXTURE,
    WBM_GLTF_KIND_COUNT,
} wbm_gltf_kind;

/* An object in one of those lists. */
typedef struct wbm_gltf_item {
    const json_t *json; /* NULL if none was named. */
    size_t index;
    void **cache; /* What it was read as, or NULL until then. */
} wbm_gltf_item;

typedef struct wbm_gltf_reader {
    wbm_model_import *import;
    wbm_arena *arena;
    const json_t *root;
    wbm_gltf_bytes binary; /* A GLB's own buffer. */
    const json_t *lists[WBM_GLTF_KIND_COUNT];
    void **caches[WBM_GLTF_KIND_COUNT];
    wbm_model_material *default_material;
    size_t *parents; /* By node, for skins. */
    /* What the limits count. */
    size_t unpacked_bytes, node_visits, vertices_read, triangles_read;
    size_t warnings;
    bool is_lenient; /* A number, string or flag of the wrong kind is a warning, and takes its default. */
    wbm_error *error;
    wbm_status status;
    jmp_buf escape;
} wbm_gltf_reader;

/* json.c. `parent` may be NULL, and a member that is null counts as absent. One of the wrong type is a fault. */

/* Leaves the reader unless `status` is WBM_OK. The reader's error has been filled. */
void wbm_gltf_try(wbm_gltf_reader *reader, wbm_status status);
/* These name the place, as in "meshes[0].primitives[1].indices", before their words. `key` may be NULL. */
WBM_PRINTF(4)
_Noreturn void wbm_gltf_fail(wbm_gltf_reader *reader, const json_t *parent, const char *key, const char *format, ...);
WBM_PRINTF(4)
void wbm_gltf_warn(wbm_gltf_reader *reader, const json_t *parent, const char *key, const char *format, ...);

/* Gives `parent`, once it is known to have that member. */
const json_t *wbm_gltf_with(wbm_gltf_reader *reader, const json_t *parent, const char *key);
const json_t *wbm_gltf_get_object(wbm_gltf_reader *reader, const json_t *parent, const char *key);
const json_t *wbm_gltf_get_array(wbm_gltf_reader *reader, const json_t *parent, const char *key);
const json_t *wbm_gltf_get_extension(wbm_gltf_reader *reader, const json_t *parent, const char *name);
const char *wbm_gltf_get_string(wbm_gltf_reader *reader, const json_t *parent, const char *key, const char *fallback);
bool wbm_gltf_get_boolean(wbm_gltf_reader *reader, const json_t *parent, const char *key);
double wbm_gltf_get_number(wbm_gltf_reader *reader, const json_t *parent, const char *key, double fallback);
/* A whole number that fits in 32 bits, so that the product of two fits in 64. */
size_t wbm_gltf_get_size(wbm_gltf_reader *reader, const json_t *parent, const char *key, size_t fallback);
size_t wbm_gltf_need_size(wbm_gltf_reader *reader, const json_t *parent, const char *key);
/* Leaves `numbers` as they are, and gives false, if the member is absent. */
bool wbm_gltf_get_numbers(wbm_gltf_reader *reader, const json_t *parent, const char *key, size_t count,
                          double *numbers);
/* The index of a string among `words`, which end with NULL; 0 if it is absent. */
size_t wbm_gltf_get_word(wbm_gltf_reader *reader, const json_t *parent, const char *key, const char *const *words);
/* Elements of an array, which has more than `index`. */
const json_t *wbm_gltf_object_at(wbm_gltf_reader *reader, const json_t *array, size_t index);
double wbm_gltf_number_at(wbm_gltf_reader *reader, const json_t *array, size_t index);

void wbm_gltf_find_lists(wbm_gltf_reader *reader);
/* The list has more than `index`. */
wbm_gltf_item wbm_gltf_item_of(wbm_gltf_reader *reader, wbm_gltf_kind kind, size_t index);
/* The item that a member, or an element, names by its index. */
wbm_gltf_item wbm_gltf_follow(wbm_gltf_reader *reader, wbm_gltf_kind kind, const json_t *parent, const char *key);
wbm_gltf_item wbm_gltf_follow_at(wbm_gltf_reader *reader, wbm_gltf_kind kind, const json_t *array, size_t index);

/* buffers.c */

/* Zeroed memory for data that the file does not hold as it is, within a limit for all such. */
void *wbm_gltf_unpack(wbm_gltf_reader *reader, size_t count, size_t size);
/* The bytes of the `uri` of a buffer or an image, if it is a data URI; else NULL, and `reference` is set. */
wbm_gltf_bytes wbm_gltf_read_uri(wbm_gltf_reader *reader, const json_t *parent, const char **reference);
/* Those of the `bufferView` that `parent` names. `stride` may be NULL, and is 0 where elements are tightly packed. */
wbm_gltf_bytes wbm_gltf_read_view(wbm_gltf_reader *reader, const json_t *parent, size_t *stride);

/* meshopt.c */

wbm_gltf_bytes wbm_gltf_decode_meshopt(wbm_gltf_reader *reader, const json_t *extension, wbm_gltf_bytes compressed);

/* accessors.c */

typedef struct wbm_gltf_accessor {
    const json_t *json;
    const uint8_t *data; /* Holds all `count` elements. */
    size_t count, stride;
    size_t width; /* Components in an element. */
    size_t component_type;
    bool normalized;
} wbm_gltf_accessor;

/* Its type and count, with no data. */
wbm_gltf_accessor wbm_gltf_describe_accessor(wbm_gltf_reader *reader, const json_t *json);
/* NULL if `parent` names none. Its elements must have from `least` to `most` components. */
const wbm_gltf_accessor *wbm_gltf_read_accessor(wbm_gltf_reader *reader, const json_t *parent, const char *key,
                                                size_t least, size_t most);
void wbm_gltf_read_element(const wbm_gltf_accessor *accessor, size_t index, double *components);
/* The greatest value of an integer type, which stands for 1 where it is normalised; 1 for a float. */
double wbm_gltf_full_scale(size_t component_type);

/* draco.c */

/* Makes the accessors of a primitive's attributes and indices hold what its extension has compressed. */
void wbm_gltf_decode_draco(wbm_gltf_reader *reader, const json_t *primitive, const json_t *extension);

/* materials.c */

wbm_model_material *wbm_gltf_read_material(wbm_gltf_reader *reader, const json_t *primitive);

/* meshes.c */

/* The mesh as `node` shows it. A skinned one is already in the scene's space, where `world` puts its loose vertices. */
const wbm_model_mesh *wbm_gltf_read_mesh(wbm_gltf_reader *reader, wbm_gltf_item mesh, const json_t *node,
                                         const wbm_transform *world);
/* Of a primitive's `attributes` or a morph target. NULL, with a warning, if it has fewer than `count` elements. */
const wbm_gltf_accessor *wbm_gltf_read_attribute(wbm_gltf_reader *reader, const json_t *attributes, const char *name,
                                                 size_t least, size_t most, size_t count);

/* skins.c */

/* A primitive's vertices among all those of its accessors. */
typedef struct wbm_gltf_vertices {
    const json_t *attributes;
    size_t count;         /* In each accessor. */
    const uint32_t *used; /* By the primitive's own numbers. */
} wbm_gltf_vertices;

void wbm_gltf_apply_skin(wbm_gltf_reader *reader, wbm_gltf_item skin, const wbm_gltf_vertices *vertices,
                         const wbm_transform *unskinned, const wbm_model_primitive *primitive);

/* nodes.c */

wbm_transform wbm_gltf_transform_of_matrix(const double columns[16]);
wbm_transform wbm_gltf_local_transform(wbm_gltf_reader *reader, wbm_gltf_item node);
/* By node, that of its parent, or WBM_NO_INDEX. */
const size_t *wbm_gltf_parents(wbm_gltf_reader *reader);
void wbm_gltf_read_scene(wbm_gltf_reader *reader);

/* lights.c */

void wbm_gltf_read_light(wbm_gltf_reader *reader, const json_t *node, const wbm_transform *world);
