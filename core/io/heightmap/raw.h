/* Files of bare samples. */
#pragma once

#include "io/heightmap/formats.h"

enum { WBM_SHORT_BYTES = 2, WBM_FLOAT_BYTES = 4 };

/* A sample of `size` bytes, as a number with no sign. */
uint32_t wbm_raw_word(const wbm_height_file *map, size_t index, size_t size, bool big_endian);
/* NaN for a void. */
float wbm_raw_height(const wbm_height_file *map, size_t index, wbm_height_encoding encoding, bool big_endian);

/* Once the values are read: warns if another reading of the same bytes is far more like ground. */
void wbm_raw_warn_of_misreading(const wbm_height_file *map);
