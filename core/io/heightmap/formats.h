/* What the readers of heightmap formats share. */
#pragma once

#include "base/error.h"
#include "base/maths/vector.h"
#include "wayberm/heightmap.h"

#define WBM_WHITE 65535.0 /* The greatest level of a picture or a raw file. */
/* What survey programs write where they have no height, besides NaN and the most negative float. */
#define WBM_SIGNED_VOID (-32768)
#define WBM_FLOAT_VOID (-9999)
#define WBM_LEAST_CELL_IN_DEGREES 1e-8 /* About WBM_MIN_FIELD_LENGTH. */

/* Where a file's samples lie on the Earth. Sample {i, j} is at `origin + i * east + j * south` in the projection. */
typedef struct wbm_sample_lattice {
    bool is_known;
    wbm_map_projection projection;
    wbm_xz origin, east, south;
} wbm_sample_lattice;

static inline wbm_xz wbm_lattice_position(const wbm_sample_lattice *lattice, double column, double row) {
    return wbm_xz_along(wbm_xz_along(lattice->origin, lattice->east, column), lattice->south, row);
}

/* `north` and `west` are those of the first sample, and `cell` is in degrees too. */
static inline wbm_sample_lattice wbm_lattice_in_degrees(double north, double west, wbm_xz cell) {
    return (wbm_sample_lattice){true, {WBM_PROJECTION_DEGREES}, {west, -north}, {cell.x, 0}, {0, cell.z}};
}

typedef struct wbm_height_file {
    wbm_context *context;
    const wbm_heightmap_desc *desc;
    bool needs_lattice;           /* A file that does not say where it lies is refused. */
    const char *name;             /* Once it is unpacked. */
    wbm_height_encoding encoding; /* The descriptor's, or what the file's name implies. */
    bool in_metres;               /* Or else in levels. */
    wbm_file file;                /* A reader may replace it. */
    /* What a reader fills. A void is NaN. */
    float *values;
    size_t columns, rows;
    wbm_xz size; /* Where the file knows it. */
    wbm_sample_lattice lattice;
} wbm_height_file;

/* It may take the values, by setting them to NULL. */
typedef wbm_status wbm_heights_taker(void *user, wbm_height_file *map, wbm_error *error);

/* Reads `desc->path`, and hands over its heightmap, or each tile of an archive. */
wbm_status wbm_heights_read(wbm_context *context, const wbm_heightmap_desc *desc, bool needs_lattice,
                            wbm_heights_taker *take, void *user, wbm_error *error);

/* Checks the limit and the descriptor's own counts, and allocates the values. */
wbm_status wbm_heights_allocate(wbm_height_file *map, size_t columns, size_t rows, wbm_error *error);

/* Logs the file's name and a fault. */
WBM_PRINTF(2) void wbm_heights_warn(const wbm_height_file *map, const char *format, ...);

/* Refuses a file for what it `is`, and gives the command that converts it. `options` are more of gdalwarp's. */
wbm_status wbm_heights_refuse_system(const wbm_height_file *map, const char *is, const char *options, wbm_error *error);

/* `word` is in lower case. */
bool wbm_is_word(const char *text, size_t length, const char *word);

wbm_status wbm_heights_read_asc(wbm_height_file *map, wbm_error *error);
wbm_status wbm_heights_read_hgt(wbm_height_file *map, wbm_error *error);
wbm_status wbm_heights_read_png(wbm_height_file *map, wbm_error *error);
wbm_status wbm_heights_read_raw(wbm_height_file *map, wbm_error *error);
wbm_status wbm_heights_read_tiff(wbm_height_file *map, wbm_error *error);
