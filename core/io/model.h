/* One model file on its way through assimp into a model. */
#pragma once

#include "base/arena.h"
#include "io/image.h"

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
    /* These two hold a count on each of their resources. */
    WBM_ARRAY(wbm_model_texture) textures;
    wbm_model_material *materials; /* By the scene's index. */
} wbm_model_import;

/* Parses the file, and those that it names, through the context's reader. The caller gives `scene` back to assimp. */
wbm_status wbm_model_parse(wbm_model_import *import, wbm_error *error);

/* Inside the import's arena: fills `materials[index]`, unless that is done. */
wbm_status wbm_model_make_material(wbm_model_import *import, unsigned index, wbm_error *error);
