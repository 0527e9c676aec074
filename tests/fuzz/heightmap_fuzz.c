/* Any bytes as any format: an error, or a field that is finite. */
#include "fuzz/fuzz.h"

#include "wayberm/heightmap.h"

#include <math.h>

void fuzz_run(wbm_context *context, fuzz_input *input) {
    static const char *const names[] = {"a.asc", "a.png", "a.raw", "N36W085.hgt", "a.hgt"};
    wbm_heightmap_desc desc = {names[fuzz_below(input, 5)]};
    if (fuzz_flag(input)) {
        desc.size = fuzz_xz(input, 1000);
        desc.low = fuzz_optional(input, 1000);
        desc.high = fuzz_optional(input, 1000);
        desc.columns = fuzz_below(input, 20);
        desc.rows = fuzz_below(input, 20);
        desc.endian = (wbm_endian)fuzz_below(input, 2);
        desc.encoding = (wbm_height_encoding)fuzz_below(input, 5);
    }
    wbm_field *field = NULL;
    wbm_error error = {0};
    if (!fuzz_succeeded(wbm_heightmap_load(context, &desc, &field, &error), &error)) return;
    const wbm_xz places[] = {{0, 0}, {0.3, 1.7}, {-5, 1e9}, {1e9, 40}};
    float values[4];
    if (fuzz_succeeded(wbm_field_at_each(context, field, places, 4, values, &error), &error)) {
        for (size_t i = 0; i < 4; i++) fuzz_require(isfinite(values[i]));
    }
    wbm_field_release(field);
}
