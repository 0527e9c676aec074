#include "io/export_area.h"

#include "base/error.h"
#include "base/maths/vector.h"
#include "wayberm/patterns.h"
#include "wayberm/system.h"

#include <string.h>
#include <strings.h>

wbm_status wbm_export_resolve_desc(const wbm_snapshot *snapshot, const wbm_export_desc *desc, wbm_export_desc *resolved,
                                   wbm_error *error) {
    *resolved = desc ? *desc : (wbm_export_desc){0};
    WBM_TRY(wbm_check_range(resolved->lod, 0, WBM_MAX_TILE_LEVEL, "lod", error));
    if (resolved->pattern_size)
        WBM_TRY(wbm_within(wbm_pattern_check_size(resolved->pattern_size, error), error, "pattern_size", WBM_NO_INDEX));
    if (resolved->simplify != 0)
        WBM_TRY(wbm_check_range(resolved->simplify, WBM_MIN_EXPORT_ERROR, WBM_MAX_EXPORT_ERROR, "simplify", error));
    WBM_TRY(wbm_check_range(resolved->levels, 0, WBM_MAX_EXPORT_LEVELS, "levels", error));
    WBM_TRY(wbm_check_range(resolved->preset, 0, WBM_PRESET_COUNT - 1, "preset", error));
    const wbm_area area = resolved->area;
    const double corners[] = {area.x0, area.z0, area.x1, area.z1};
    for (size_t i = 0; i < 4; i++) {
        WBM_TRY(wbm_within(wbm_check_magnitude(corners[i], WBM_MAX_COORDINATE, "", error), error, "area", i));
    }
    if (area.x0 == 0 && area.z0 == 0 && area.x1 == 0 && area.z1 == 0) {
        resolved->area = wbm_snapshot_area(snapshot);
    } else if (area.x0 >= area.x1 || area.z0 >= area.z1) {
        return wbm_fail(error, WBM_ERROR_INVALID, "area", "{%g, %g, %g, %g} is empty: x0 < x1 and z0 < z1 must hold",
                        area.x0, area.z0, area.x1, area.z1);
    }
    return WBM_OK;
}

wbm_area wbm_export_area_of_roads(const wbm_export_desc *desc) {
    return desc && desc->area.x0 != desc->area.x1 ? desc->area : wbm_area_around((wbm_xz){0}, 2 * WBM_MAX_COORDINATE);
}

wbm_grid_range wbm_grid_range_of(wbm_area area, double spacing) {
    return (wbm_grid_range){(int64_t)floor(area.x0 / spacing), (int64_t)floor(area.z0 / spacing),
                            (int64_t)ceil(area.x1 / spacing), (int64_t)ceil(area.z1 / spacing)};
}

static int64_t in_tile(int64_t vertex, int32_t tile) {
    return (int64_t)wbm_clamp((double)(vertex - (int64_t)tile * WBM_TILE_CELLS), 0, WBM_TILE_CELLS);
}

wbm_grid_range wbm_grid_range_in_tile(wbm_grid_range range, wbm_tile_place place) {
    return (wbm_grid_range){in_tile(range.i0, place.i), in_tile(range.j0, place.j), in_tile(range.i1, place.i),
                            in_tile(range.j1, place.j)};
}

const char *wbm_export_ending_of(const char *path) {
    const char *dot = strrchr(wbm_path_name(path), '.');
    return dot ? dot : path + strlen(path);
}

wbm_export_format wbm_export_format_of(const char *path) {
    const char *ending = wbm_export_ending_of(path);
    if (!ending[0] || strcasecmp(ending, ".glb") == 0) return WBM_EXPORT_GLB;
    if (strcasecmp(ending, ".xodr") == 0) return WBM_EXPORT_OPENDRIVE;
    if (strcasecmp(ending, ".json") == 0) return WBM_EXPORT_NETWORK;
    if (strcasecmp(ending, ".png") == 0) return WBM_EXPORT_PNG;
    return strcasecmp(ending, ".r16") == 0 || strcasecmp(ending, ".raw") == 0 ? WBM_EXPORT_RAW : WBM_EXPORT_UNKNOWN;
}
