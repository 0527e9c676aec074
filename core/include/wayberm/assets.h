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

/** Loads a glTF, OBJ or FBX file, with its materials and textures, in metres and with Y up. `reader` may be NULL, or
 * stands in for the context's. `extra` may be NULL, or gives the model's name, its `solid`, and parts and lights to add
 * to the file's. One thread at a time, as assimp keeps its last error in a global. In a build without assimp it fails
 * with WBM_ERROR_FORMAT. */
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
