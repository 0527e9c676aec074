/* Pictures in and out: PNG through libpng, and the other formats through stb. */
#include "io/image.h"

#include "base/containers/array.h"
#include "base/error.h"
#include "base/files/output.h"
#include "io/png_codec.h"
#include "wayberm/system.h"

#include <stb_image.h>
#include <stdlib.h>
#include <string.h>

enum { JPEG_MARKER = 0xff, JPEG_START = 0xd8, JPEG_END = 0xd9, JPEG_SCAN = 0xda };

/* stb fills the rest of a JPEG that stops early with grey, and calls that success. */
static bool is_cut_jpeg(const uint8_t *bytes, size_t size) {
    if (size < 2 || bytes[0] != JPEG_MARKER || bytes[1] != JPEG_START) return false;
    /* Segments before the picture may hold whole thumbnails, so they are stepped over. */
    size_t at = 2;
    while (at + 4 <= size && bytes[at] == JPEG_MARKER && bytes[at + 1] != JPEG_SCAN) {
        at += bytes[at + 1] == JPEG_MARKER ? 1 : 2 + ((size_t)bytes[at + 2] << 8 | bytes[at + 3]);
    }
    for (; at + 1 < size; at++) {
        if (bytes[at] == JPEG_MARKER && bytes[at + 1] == JPEG_END) return false;
    }
    return true;
}

static wbm_status check_size(const char *name, uint32_t width, uint32_t height, wbm_error *error) {
    if (width <= WBM_MAX_TEXTURE_SIZE && height <= WBM_MAX_TEXTURE_SIZE) return WBM_OK;
    return wbm_fail(error, WBM_ERROR_LIMIT, "", "\"%s\" has %u by %u pixels, past the limit of %d each way", name,
                    width, height, WBM_MAX_TEXTURE_SIZE);
}

static wbm_status decode_with_stb(const char *name, const void *bytes, size_t size, wbm_image *image,
                                  wbm_error *error) {
    int width = 0, height = 0, channels = 0;
    if (size > WBM_MAX_ASSET_BYTES || !stbi_info_from_memory(bytes, (int)size, &width, &height, &channels)) {
        return wbm_fail(error, WBM_ERROR_FORMAT, "", "\"%s\" is not a PNG or JPEG picture (it has %zu bytes)", name,
                        size);
    }
    /* A BMP whose top row comes first has a negative height. */
    WBM_TRY(check_size(name, (uint32_t)width, (uint32_t)llabs(height), error));
    uint8_t *pixels =
        is_cut_jpeg(bytes, size) ? NULL : stbi_load_from_memory(bytes, (int)size, &width, &height, &channels, 4);
    if (!pixels)
        return wbm_fail(error, WBM_ERROR_FORMAT, "", "\"%s\" is damaged or cut short, at %zu bytes", name, size);
    *image = (wbm_image){(uint32_t)width, (uint32_t)height, pixels};
    return WBM_OK;
}

typedef struct named_image {
    const char *name;
    wbm_image *image;
} named_image;

static wbm_status begin_png(void *user, uint32_t width, uint32_t height, bool is_grey, wbm_error *error) {
    (void)is_grey;
    const named_image *target = user;
    wbm_image *image = target->image;
    WBM_TRY(check_size(target->name, width, height, error));
    *image = (wbm_image){width, height, wbm_alloc(image->allocator, (size_t)width * height, 4), image->allocator};
    return image->pixels ? WBM_OK : wbm_fail_memory(error);
}

static void take_png_run(void *user, const wbm_png_run *run) {
    const wbm_image *image = ((const named_image *)user)->image;
    uint8_t *first = image->pixels + 4 * ((size_t)run->row * image->width + run->column);
    for (size_t i = 0; i < run->count; i++) memcpy(first + 4 * i * run->step, run->samples + 4 * i, 4);
}

/* Apple's tools write a relative of PNG with another first chunk, which stb knows and libpng does not. */
static bool is_standard_png(const char *bytes, size_t size) {
    return size >= 16 && wbm_png_has_signature(bytes, size) && memcmp(bytes + 12, "IHDR", 4) == 0;
}

wbm_status wbm_image_decode(const wbm_allocator *allocator, const char *name, const void *bytes, size_t size,
                            wbm_image *image, wbm_error *error) {
    if (!is_standard_png(bytes, size)) return decode_with_stb(name, bytes, size, image, error);
    *image = (wbm_image){.allocator = allocator};
    const wbm_png_visitor visitor = {.begin = begin_png, .visit = take_png_run, .user = &(named_image){name, image}};
    const wbm_status status = wbm_png_decode(allocator, name, bytes, size, &visitor, error);
    if (status != WBM_OK) wbm_image_free(image);
    return status;
}

wbm_status wbm_image_read(wbm_context *context, const char *path, wbm_image *image, wbm_error *error) {
    wbm_file file;
    WBM_TRY(wbm_context_read_file(context, path, WBM_MAX_ASSET_BYTES, &file, error));
    const wbm_status status =
        wbm_image_decode(wbm_context_allocator(context), path, file.bytes, file.size, image, error);
    wbm_context_free_file(context, &file);
    return status;
}

void wbm_image_free(wbm_image *image) {
    if (image->allocator) {
        wbm_free(image->allocator, image->pixels);
    } else {
        stbi_image_free(image->pixels);
    }
    *image = (wbm_image){0};
}

wbm_status wbm_texture_load(wbm_context *context, const char *path, wbm_texture *texture, wbm_error *error) {
    wbm_image image;
    WBM_TRY(wbm_image_read(context, path, &image, error));
    const wbm_texture_desc desc = {wbm_path_name(path), image.width, image.height, image.pixels};
    const wbm_status status = wbm_texture_create(wbm_context_registry(context), &desc, texture, error);
    wbm_image_free(&image);
    return status;
}

typedef struct byte_buffer {
    const wbm_allocator *allocator;
    WBM_ARRAY(char) bytes;
} byte_buffer;

/* A zero always follows the bytes, as in any wbm_file. */
static bool append_bytes(void *user, const void *bytes, size_t size) {
    byte_buffer *buffer = user;
    if (!WBM_RESERVE(buffer->allocator, &buffer->bytes, size + 1)) return false;
    memcpy(buffer->bytes.items + buffer->bytes.count, bytes, size);
    buffer->bytes.count += size;
    buffer->bytes.items[buffer->bytes.count] = '\0';
    return true;
}

static bool is_opaque(const uint8_t *pixels, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (pixels[4 * i + 3] != UINT8_MAX) return false;
    }
    return true;
}

static wbm_status encode(wbm_context *context, uint32_t width, uint32_t height, const uint8_t *pixels, bool is_noise,
                         wbm_file *png, wbm_error *error) {
    WBM_TRY(wbm_check_positive(width, WBM_MAX_TEXTURE_SIZE, "width", error));
    WBM_TRY(wbm_check_positive(height, WBM_MAX_TEXTURE_SIZE, "height", error));
    const size_t count = (size_t)width * height;
    WBM_TRY(wbm_check_list(pixels, count, SIZE_MAX, "pixels", error));

    byte_buffer buffer = {wbm_context_allocator(context)};
    wbm_png_encoder encoder = {buffer.allocator, append_bytes, &buffer, is_noise};
    wbm_png_encoder_begin(&encoder, width, height, is_opaque(pixels, count) ? WBM_PNG_RGB : WBM_PNG_RGBA);
    for (size_t row = 0; row < height; row++) wbm_png_encoder_add_row(&encoder, pixels + 4 * row * width);
    const wbm_status status = wbm_png_encoder_end(&encoder, WBM_OK, error);
    if (status != WBM_OK) WBM_ARRAY_FREE(buffer.allocator, &buffer.bytes);
    *png = (wbm_file){buffer.bytes.items, buffer.bytes.count};
    return status;
}

wbm_status wbm_png_encode(wbm_context *context, uint32_t width, uint32_t height, const uint8_t *pixels, wbm_file *png,
                          wbm_error *error) {
    return encode(context, width, height, pixels, false, png, error);
}

wbm_status wbm_png_encode_noise(wbm_context *context, uint32_t width, uint32_t height, const uint8_t *pixels,
                                wbm_file *png, wbm_error *error) {
    return encode(context, width, height, pixels, true, png, error);
}

wbm_status wbm_png_write(wbm_context *context, const char *path, uint32_t width, uint32_t height, const uint8_t *pixels,
                         wbm_error *error) {
    wbm_file png;
    WBM_TRY(wbm_png_encode(context, width, height, pixels, &png, error));
    const wbm_status status = wbm_disk_write(path, png.bytes, png.size, error);
    wbm_context_free_file(context, &png);
    return status;
}
