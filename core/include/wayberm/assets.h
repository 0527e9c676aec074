/* wayberm::io: textures and models from files, and pictures to files.
 *
 * Every file is read through the context's reader, those that a model names included. Any thread. An error names the
 * file. The caller gets one count on what is loaded. */
#ifndef WAYBERM_ASSETS_H
#define WAYBERM_ASSETS_H

#include "wayberm/resources.h"

WBM_BEGIN_DECLS

#define WBM_MAX_ASSET_BYTES ((size_t)512 << 20) /**< Of one file. */

/** PNG or JPEG; also TGA and BMP, which model files often name. */
WBM_API wbm_status wbm_texture_load(wbm_context *context, const char *path, wbm_texture *texture, wbm_error *error);

/** Loads a glTF, OBJ or FBX file, with its materials, textures and lights, in metres and with Y up. `reader` may be
 * NULL, or stands in for the context's. `extra` may be NULL, or gives the model's name, its `solid`, its colliders, and
 * parts and lights to add to the file's. What is left out or replaced, such as a missing picture, is a warning in the
 * context's log.
 *
 * OBJ, FBX, glTF 1.0 and Draco go through assimp, which keeps its last error in a global: load those on one thread at a
 * time. In a build without assimp they fail with WBM_ERROR_FORMAT. */
WBM_API wbm_status wbm_model_load(wbm_context *context, const char *path, const wbm_file_reader *reader,
                                  const wbm_model_desc *extra, wbm_model *model, wbm_error *error);

/** Encodes RGBA pixels, the top row first, as a PNG that the caller gives to wbm_context_free_file. */
WBM_API wbm_status wbm_png_encode(wbm_context *context, uint32_t width, uint32_t height, const uint8_t *pixels,
                                  wbm_file *png, wbm_error *error);

/** The same, to a file on disk, which is replaced whole or not at all. */
WBM_API wbm_status wbm_png_write(wbm_context *context, const char *path, uint32_t width, uint32_t height,
                                 const uint8_t *pixels, wbm_error *error);

WBM_END_DECLS
#endif
