/* PNG files through libpng, a row at a time, in memory from the host's allocator. */
#pragma once

#include "wayberm/context.h"

bool wbm_png_has_signature(const void *bytes, size_t size);

/* Pixels of one row, as RGBA. Those of an interlaced picture come in several runs, with gaps between their pixels. */
typedef struct wbm_png_run {
    uint32_t row, column, step, count; /* Pixel i lies at column + i * step. */
    const uint8_t *samples;            /* The high byte first, where they have two. */
} wbm_png_run;

typedef struct wbm_png_visitor {
    bool wide;     /* Samples come in 16 bits, and else in 8. */
    bool verified; /* A wrong checksum on the pixels is an error. */
    wbm_status (*begin)(void *user, uint32_t width, uint32_t height, bool is_grey, wbm_error *error);
    void (*visit)(void *user, const wbm_png_run *run);
    void *user;
} wbm_png_visitor;

/* Samples are as the file has them: no gamma or colour profile is applied. Errors name `name`. */
wbm_status wbm_png_decode(const wbm_allocator *allocator, const char *name, const void *bytes, size_t size,
                          const wbm_png_visitor *visitor, wbm_error *error);

typedef enum wbm_png_layout {
    WBM_PNG_GREY_16, /* Rows of uint16_t. */
    WBM_PNG_RGB,     /* Rows of RGBA, whose alpha is left out. */
    WBM_PNG_RGBA,
    WBM_PNG_GREY,
} wbm_png_layout;

/* Fill in the first four fields. A failure sticks, and wbm_png_encoder_end reports it. */
typedef struct wbm_png_encoder {
    const wbm_allocator *allocator;
    bool (*write)(void *user, const void *bytes, size_t size); /* False when out of memory. */
    void *user;
    bool is_noise; /* A search for the best filter, or for matches other than runs, would gain nothing. */
    struct png_struct_def *png;
    struct png_info_def *info;
    bool failed;
} wbm_png_encoder;

void wbm_png_encoder_begin(wbm_png_encoder *encoder, uint32_t width, uint32_t height, wbm_png_layout layout);
void wbm_png_encoder_add_row(wbm_png_encoder *encoder, const void *row);
/* Ends the file if `status` is WBM_OK, and frees the encoder either way. */
wbm_status wbm_png_encoder_end(wbm_png_encoder *encoder, wbm_status status, wbm_error *error);
