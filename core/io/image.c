/* Pictures in and out, through stb. */
#include "io/image.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/output.h"

#include <stb_image.h>
#include <stb_image_write.h>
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

wbm_status wbm_image_decode(const char *name, const void *bytes, size_t size, wbm_image *image, wbm_error *error) {
    int width = 0, height = 0, channels = 0;
    if (size > WBM_MAX_ASSET_BYTES || !stbi_info_from_memory(bytes, (int)size, &width, &height, &channels)) {
        return wbm_fail(error, WBM_ERROR_FORMAT, "", "\"%s\" is not a PNG or JPEG picture (it has %zu bytes)", name,
                        size);
    }
    if (width > WBM_MAX_TEXTURE_SIZE || height > WBM_MAX_TEXTURE_SIZE) {
        return wbm_fail(error, WBM_ERROR_LIMIT, "", "\"%s\" has %d by %d pixels, past the limit of %d each way", name,
                        width, height, WBM_MAX_TEXTURE_SIZE);
    }
    uint8_t *pixels =
        is_cut_jpeg(bytes, size) ? NULL : stbi_load_from_memory(bytes, (int)size, &width, &height, &channels, 4);
    if (!pixels)
        return wbm_fail(error, WBM_ERROR_FORMAT, "", "\"%s\" is damaged or cut short, at %zu bytes", name, size);
    *image = (wbm_image){(uint32_t)width, (uint32_t)height, pixels};
    return WBM_OK;
}

wbm_status wbm_image_read(wbm_context *context, const char *path, wbm_image *image, wbm_error *error) {
    wbm_file file;
    WBM_TRY(wbm_context_read_file(context, path, WBM_MAX_ASSET_BYTES, &file, error));
    const wbm_status status = wbm_image_decode(path, file.bytes, file.size, image, error);
    wbm_context_free_file(context, &file);
    return status;
}

void wbm_image_free(wbm_image *image) {
    stbi_image_free(image->pixels);
    *image = (wbm_image){0};
}

wbm_status wbm_texture_load(wbm_context *context, const char *path, wbm_texture *texture, wbm_error *error) {
    wbm_image image;
    WBM_TRY(wbm_image_read(context, path, &image, error));
    const char *slash = strrchr(path, '/');
    const wbm_texture_desc desc = {slash ? slash + 1 : path, image.width, image.height, image.pixels};
    const wbm_status status = wbm_texture_create(wbm_context_registry(context), &desc, texture, error);
    wbm_image_free(&image);
    return status;
}

typedef struct png_sink {
    const wbm_allocator *allocator;
    wbm_file *file;
} png_sink;

/* stb hands over a whole PNG in one call. */
static void keep_png(void *user, void *bytes, int size) {
    const png_sink *sink = user;
    char *copy = wbm_alloc(sink->allocator, (size_t)size + 1, 1);
    if (!copy) return;
    memcpy(copy, bytes, (size_t)size);
    copy[size] = '\0';
    *sink->file = (wbm_file){copy, (size_t)size};
}

static bool is_opaque(const uint8_t *pixels, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (pixels[4 * i + 3] != UINT8_MAX) return false;
    }
    return true;
}

wbm_status wbm_png_encode(wbm_context *context, uint32_t width, uint32_t height, const uint8_t *pixels, wbm_file *png,
                          wbm_error *error) {
    WBM_TRY(wbm_check_positive(width, WBM_MAX_TEXTURE_SIZE, "width", error));
    WBM_TRY(wbm_check_positive(height, WBM_MAX_TEXTURE_SIZE, "height", error));
    const size_t count = (size_t)width * height;
    WBM_TRY(wbm_check_list(pixels, count, SIZE_MAX, "pixels", error));

    png_sink sink = {wbm_context_allocator(context), png};
    uint8_t *rgb = NULL;
    if (is_opaque(pixels, count)) {
        rgb = wbm_alloc(sink.allocator, count, 3);
        if (!rgb) return wbm_fail_memory(error);
        for (size_t i = 0; i < count; i++) memcpy(&rgb[3 * i], &pixels[4 * i], 3);
    }
    *png = (wbm_file){0};
    stbi_write_png_to_func(keep_png, &sink, (int)width, (int)height, rgb ? 3 : 4, rgb ? rgb : pixels, 0);
    wbm_free(sink.allocator, rgb);
    return png->bytes ? WBM_OK : wbm_fail_memory(error);
}

wbm_status wbm_png_write(wbm_context *context, const char *path, uint32_t width, uint32_t height, const uint8_t *pixels,
                         wbm_error *error) {
    wbm_file png;
    WBM_TRY(wbm_png_encode(context, width, height, pixels, &png, error));
    const wbm_status status = wbm_write_file(path, png.bytes, png.size, error);
    wbm_context_free_file(context, &png);
    return status;
}
