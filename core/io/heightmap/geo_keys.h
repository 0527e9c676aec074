/* The tags that make a TIFF file a GeoTIFF. */
#pragma once

#include "io/heightmap/formats.h"

/* Metres. */
#define WBM_FOOT 0.3048
#define WBM_US_SURVEY_FOOT (1200.0 / 3937)

/* Each list is empty if the file lacks its tag. */
typedef struct wbm_geo_tags {
    const uint16_t *keys;
    const double *numbers, *scale, *tie_points, *matrix;
    const char *texts;
    size_t key_count, number_count, scale_count, tie_point_count, matrix_count, text_count;
} wbm_geo_tags;

/* Fills the map's lattice and size, or if it needs them and they cannot be told, says why. */
wbm_status wbm_geo_tags_place(const wbm_geo_tags *tags, wbm_height_file *map, wbm_error *error);

/* The metres in one unit of height, or 0 if the keys do not say. */
double wbm_geo_tags_height_unit(const wbm_geo_tags *tags);
