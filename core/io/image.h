/* Decoding pictures, for textures of their own and for those inside model files, and encoding them. */
#pragma once

#include "wayberm/assets.h"

/* RGBA, the top row first. */
typedef struct wbm_image {
    uint32_t width, height;
    uint8_t *pixels;
    const wbm_allocator *allocator; /* Of the pixels, or NULL where they are stb's. */
} wbm_image;

/* Errors name `name`. */
wbm_status wbm_image_decode(const wbm_allocator *allocator, const char *name, const void *bytes, size_t size,
                            wbm_image *image, wbm_error *error);
wbm_status wbm_image_read(wbm_context *context, const char *path, wbm_image *image, wbm_error *error);
void wbm_image_free(wbm_image *image);

/* As wbm_png_encode, and several times as fast for a picture that repeats nothing but runs. */
wbm_status wbm_png_encode_noise(wbm_context *context, uint32_t width, uint32_t height, const uint8_t *pixels,
                                wbm_file *png, wbm_error *error);
