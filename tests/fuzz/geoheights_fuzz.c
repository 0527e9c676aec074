/* Any bytes as a georeferenced heightmap, packed or not: an error, or a field that is finite. */
#include "fuzz/fuzz.h"

#include "wayberm/heightmap.h"

#include <math.h>

void fuzz_run(wbm_context *context, fuzz_input *input) {
    static const char *const names[] = {"a.tif", "a.asc", "N43E007.hgt", "a.tif.gz", "a.zip"};
    static const wbm_coordinates origins[] = {{43.7, 7.4}, {-17, 180}, {90, 0}};
    const char *const paths[] = {names[fuzz_below(input, 5)], "a.tif"};
    const wbm_map_projection projection = {.origin = origins[fuzz_below(input, 3)]};
    const size_t count = 1 + fuzz_below(input, 2);
    wbm_field *field = NULL;
    wbm_error error = {0};
    if (!fuzz_succeeded(wbm_heightmap_load_projected(context, &projection, paths, count, &field, &error), &error))
        return;
    const wbm_xz places[] = {{0, 0}, {300, -1700}, {-5, 1e9}, {1e9, 40}};
    float values[4];
    if (fuzz_succeeded(wbm_field_at_each(context, field, places, 4, values, &error), &error)) {
        for (size_t i = 0; i < 4; i++) fuzz_require(isfinite(values[i]));
    }
    wbm_field_release(field);
}
