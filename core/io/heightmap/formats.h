/* What the readers of heightmap formats share. */
#pragma once

#include "base/error.h"
#include "wayberm/heightmap.h"

#define WBM_WHITE 65535.0 /* The greatest level of a picture or a raw file. */

typedef struct wbm_height_file {
    wbm_context *context;
    const wbm_heightmap_desc *desc;
    wbm_height_encoding encoding; /* The descriptor's, or what the file's name implies. */
    wbm_file file;                /* A reader may replace it. */
    /* What a reader fills. The values are levels, or metres where the format says so; a void is NaN. */
    float *values;
    size_t columns, rows;
    wbm_xz size; /* Where the file knows it. */
} wbm_height_file;

/* Checks the limit and the descriptor's own counts, and allocates the values. */
wbm_status wbm_heights_allocate(wbm_height_file *map, size_t columns, size_t rows, wbm_error *error);

/* Logs the file's name and a fault. */
WBM_PRINTF(2) void wbm_heights_warn(const wbm_height_file *map, const char *format, ...);

/* `word` is in lower case. */
bool wbm_is_word(const char *text, size_t length, const char *word);

wbm_status wbm_heights_read_asc(wbm_height_file *map, wbm_error *error);
wbm_status wbm_heights_read_hgt(wbm_height_file *map, wbm_error *error);
wbm_status wbm_heights_read_png(wbm_height_file *map, wbm_error *error);
wbm_status wbm_heights_read_raw(wbm_height_file *map, wbm_error *error);
