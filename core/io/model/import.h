/* One model file on its way through assimp into a model. */
#pragma once

#include "base/arena.h"
#include "io/image.h"

struct aiColor4D;
struct aiScene;

typedef enum wbm_model_format { WBM_MODEL_GLTF, WBM_MODEL_OBJ, WBM_MODEL_FBX } wbm_model_format;

/* A texture that the file names, loaded once however many materials use it. */
typedef struct wbm_model_texture {
    const char *reference;
    bool opaque;
    wbm_texture texture;
} wbm_model_texture;

typedef struct wbm_model_material {
    wbm_material material; /* Null until a mesh needs it. */
    bool needs_back_faces;
} wbm_model_material;

typedef struct wbm_model_import {
    wbm_context *context;
    const char *path;
    wbm_model_format format;
    const struct aiScene *scene;
    wbm_arena arena;
    WBM_ARRAY(wbm_part_desc) parts;
    /* These three hold a count on each of their resources. */
    WBM_ARRAY(wbm_model_texture) textures;
    wbm_model_material *materials; /* By the scene's index. */
    WBM_ARRAY(wbm_material) tinted;
} wbm_model_import;

/* Parses the file, and those that it names, through the context's reader. The caller gives `scene` back to assimp. */
wbm_status wbm_model_parse(wbm_model_import *import, wbm_error *error);

/* Inside the import's arena: fills `materials[index]`, unless that is done. */
wbm_status wbm_model_make_material(wbm_model_import *import, unsigned index, wbm_error *error);

/* Makes a path of a reference, in place: exporters write backslashes, and glTF writes a space as %20. */
void wbm_model_tidy_reference(const wbm_model_import *import, char *text);

/* One channel of a colour in the file, as sRGB from 0 to 1. */
float wbm_model_channel(const wbm_model_import *import, float given);

/* Inside the import's arena: adds a part whose vertices have colours, as one part for each colour. */
wbm_status wbm_model_add_painted(wbm_model_import *import, const wbm_part_desc *whole, const struct aiColor4D *colors,
                                 wbm_error *error);
