/* libpng leaves a failed call by a jump, so each function here that calls it sets the jump first, and keeps all that it
 * must free afterwards in a struct of its caller's. */
#include "io/png_codec.h"

#include "base/assert.h"
#include "base/error.h"
#include "base/memory.h"

#include <png.h>
#include <stdio.h>
#include <string.h>
#include <zlib.h>

enum { SIGNATURE_BYTES = 8 };
/* zlib's levels, both among its fast ones: exports are large, and are made again and again. */
enum { HEIGHTS_LEVEL = 1, PICTURE_LEVEL = 3 };

bool wbm_png_has_signature(const void *bytes, size_t size) {
    return size == 0 || png_sig_cmp(bytes, 0, size < SIGNATURE_BYTES ? size : SIGNATURE_BYTES) == 0;
}

static void ignore_warning(png_structp png, png_const_charp message) { (void)png, (void)message; }

/* Reading */

typedef struct decoder {
    const wbm_allocator *allocator;
    const uint8_t *bytes;
    size_t size, at;
    png_structp png;
    png_infop info;
    uint8_t *row;
    bool out_of_memory;
    char cause[96];
} decoder;

static void *allocate_for_decoder(png_structp png, png_alloc_size_t size) {
    decoder *d = png_get_mem_ptr(png);
    void *memory = wbm_alloc(d->allocator, size, 1);
    d->out_of_memory |= !memory;
    return memory;
}

static void free_for_decoder(png_structp png, void *memory) {
    wbm_free(((const decoder *)png_get_mem_ptr(png))->allocator, memory);
}

static void fail_decoding(png_structp png, png_const_charp message) {
    decoder *d = png_get_error_ptr(png);
    snprintf(d->cause, sizeof d->cause, "%s", message);
    png_longjmp(png, 1);
}

static void read_bytes(png_structp png, png_bytep out, size_t count) {
    decoder *d = png_get_io_ptr(png);
    d->at += count;
    if (d->at > d->size) png_error(png, "");
    memcpy(out, d->bytes + d->at - count, count);
}

/* Editors write all manner of faulty notes, profiles and zlib headers, none of which touches the pixels. */
static void tolerate_faults(png_structp png, bool verified) {
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_set_crc_action(png, verified ? PNG_CRC_ERROR_QUIT : PNG_CRC_QUIET_USE, PNG_CRC_QUIET_USE);
    png_set_benign_errors(png, 1);
    png_set_option(png, PNG_MAXIMUM_INFLATE_WINDOW, PNG_OPTION_ON);
#ifdef PNG_IGNORE_ADLER32
    png_set_option(png, PNG_IGNORE_ADLER32, PNG_OPTION_ON);
#endif
    /* The visitor has its own limits, with better words. */
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_chunk_malloc_max(png, 0);
}

static void ask_for_rgba(png_structp png, bool wide) {
    png_set_expand(png);
    (wide ? png_set_expand_16 : png_set_strip_16)(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, UINT16_MAX, PNG_FILLER_AFTER);
}

static void visit_rows(const decoder *d, const wbm_png_visitor *visitor, wbm_png_run run, uint32_t row_step) {
    const uint32_t width = png_get_image_width(d->png, d->info), height = png_get_image_height(d->png, d->info);
    run.count = width > run.column ? (width - run.column - 1) / run.step + 1 : 0;
    run.samples = d->row;
    for (; run.count && run.row < height; run.row += row_step) {
        png_read_row(d->png, d->row, NULL);
        visitor->visit(visitor->user, &run);
    }
}

static wbm_status read_picture(decoder *d, const wbm_png_visitor *visitor, wbm_error *error) {
    png_set_read_fn(d->png, d, read_bytes);
    tolerate_faults(d->png, visitor->verified);
    png_read_info(d->png, d->info);
    const uint32_t width = png_get_image_width(d->png, d->info);
    const bool is_grey = !(png_get_color_type(d->png, d->info) & PNG_COLOR_MASK_COLOR);
    WBM_TRY(visitor->begin(visitor->user, width, png_get_image_height(d->png, d->info), is_grey, error));
    ask_for_rgba(d->png, visitor->wide);
    png_read_update_info(d->png, d->info);
    WBM_ASSERT(png_get_rowbytes(d->png, d->info) == (size_t)width * (visitor->wide ? 8 : 4));
    d->row = png_malloc(d->png, png_get_rowbytes(d->png, d->info));

    if (png_get_interlace_type(d->png, d->info) == PNG_INTERLACE_NONE) {
        visit_rows(d, visitor, (wbm_png_run){.step = 1}, 1);
    } else {
        for (uint32_t pass = 0; pass < PNG_INTERLACE_ADAM7_PASSES; pass++) {
            const wbm_png_run first = {PNG_PASS_START_ROW(pass), PNG_PASS_START_COL(pass),
                                       (uint32_t)PNG_PASS_COL_OFFSET(pass)};
            visit_rows(d, visitor, first, (uint32_t)PNG_PASS_ROW_OFFSET(pass));
        }
    }
    png_read_end(d->png, NULL);
    return WBM_OK;
}

static wbm_status read_or_explain(decoder *d, const char *name, const wbm_png_visitor *visitor, wbm_error *error) {
    if (!setjmp(png_jmpbuf(d->png))) return read_picture(d, visitor, error);
    if (d->at > d->size) {
        return wbm_fail(error, WBM_ERROR_FORMAT, "", "\"%s\" is cut short: it has %zu bytes, but needs at least %zu",
                        name, d->size, d->at);
    }
    return wbm_fail(error, WBM_ERROR_FORMAT, "", "\"%s\" is damaged before byte %zu: %s", name, d->at, d->cause);
}

wbm_status wbm_png_decode(const wbm_allocator *allocator, const char *name, const void *bytes, size_t size,
                          const wbm_png_visitor *visitor, wbm_error *error) {
    decoder d = {allocator, bytes, size};
    d.png = png_create_read_struct_2(PNG_LIBPNG_VER_STRING, &d, fail_decoding, ignore_warning, &d, allocate_for_decoder,
                                     free_for_decoder);
    d.info = png_create_info_struct(d.png);
    const wbm_status status = d.info ? read_or_explain(&d, name, visitor, error) : WBM_ERROR_MEMORY;
    wbm_free(allocator, d.row);
    png_destroy_read_struct(&d.png, &d.info, NULL);
    return d.out_of_memory || status == WBM_ERROR_MEMORY ? wbm_fail_memory(error) : status;
}

/* Writing. The callers check the sizes, so only memory can fail. */

static void *allocate_for_encoder(png_structp png, png_alloc_size_t size) {
    return wbm_alloc(((const wbm_png_encoder *)png_get_mem_ptr(png))->allocator, size, 1);
}

static void free_for_encoder(png_structp png, void *memory) {
    wbm_free(((const wbm_png_encoder *)png_get_mem_ptr(png))->allocator, memory);
}

static void fail_encoding(png_structp png, png_const_charp message) {
    (void)message;
    ((wbm_png_encoder *)png_get_error_ptr(png))->failed = true;
    png_longjmp(png, 1);
}

static void write_bytes(png_structp png, png_bytep bytes, size_t size) {
    const wbm_png_encoder *encoder = png_get_io_ptr(png);
    if (!encoder->write(encoder->user, bytes, size)) png_error(png, "");
}

static void skip_flush(png_structp png) { (void)png; }

static void write_header(wbm_png_encoder *encoder, uint32_t width, uint32_t height, wbm_png_layout layout) {
    static const int color_types[] = {PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_RGB, PNG_COLOR_TYPE_RGB_ALPHA,
                                      PNG_COLOR_TYPE_GRAY};
    const bool heights = layout == WBM_PNG_GREY_16;
    png_structp png = encoder->png;
    png_set_write_fn(png, encoder, write_bytes, skip_flush);
    png_set_IHDR(png, encoder->info, width, height, heights ? 16 : 8, color_types[layout], PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_filter(png, PNG_FILTER_TYPE_BASE, heights || encoder->is_noise ? PNG_FILTER_UP : PNG_ALL_FILTERS);
    png_set_compression_level(png, heights ? HEIGHTS_LEVEL : PICTURE_LEVEL);
    if (encoder->is_noise) png_set_compression_strategy(png, Z_RLE);
    png_write_info(png, encoder->info);
    if (layout == WBM_PNG_RGB) png_set_filler(png, 0, PNG_FILLER_AFTER);
    if (heights && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__) png_set_swap(png);
}

void wbm_png_encoder_begin(wbm_png_encoder *encoder, uint32_t width, uint32_t height, wbm_png_layout layout) {
    WBM_ASSERT(!encoder->png && width > 0 && height > 0);
    encoder->png = png_create_write_struct_2(PNG_LIBPNG_VER_STRING, encoder, fail_encoding, ignore_warning, encoder,
                                             allocate_for_encoder, free_for_encoder);
    encoder->info = png_create_info_struct(encoder->png);
    encoder->failed = !encoder->info;
    if (encoder->failed) return;
    if (!setjmp(png_jmpbuf(encoder->png))) write_header(encoder, width, height, layout);
}

void wbm_png_encoder_add_row(wbm_png_encoder *encoder, const void *row) {
    if (encoder->failed) return;
    if (!setjmp(png_jmpbuf(encoder->png))) png_write_row(encoder->png, row);
}

static void write_end(wbm_png_encoder *encoder) {
    if (!setjmp(png_jmpbuf(encoder->png))) png_write_end(encoder->png, NULL);
}

wbm_status wbm_png_encoder_end(wbm_png_encoder *encoder, wbm_status status, wbm_error *error) {
    if (status == WBM_OK && !encoder->failed) write_end(encoder);
    png_destroy_write_struct(&encoder->png, &encoder->info);
    return status == WBM_OK && encoder->failed ? wbm_fail_memory(error) : status;
}
