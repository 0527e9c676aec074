#include "road/section/conditions.h"

#include "base/error.h"
#include "base/hash.h"

/* Metres: a road with a larger radius than this hardly looks like a bend. */
#define DEFAULT_BEND_RADIUS 1000.0

static wbm_status check(const wbm_condition *condition, wbm_error *error) {
    WBM_TRY(wbm_check_range(wbm_or(condition->drop, 0), 0, WBM_MAX_COORDINATE, "drop", error));
    WBM_TRY(wbm_check_range(wbm_or(condition->rise, 0), 0, WBM_MAX_COORDINATE, "rise", error));
    WBM_TRY(wbm_check_range(condition->bend, WBM_BEND_ANY, WBM_BEND_OUTSIDE, "bend", error));
    WBM_TRY(wbm_check_range(condition->radius, 0, WBM_MAX_COORDINATE, "radius", error));
    if (condition->drop.set || condition->rise.set || condition->bridge.set || condition->tunnel.set ||
        condition->bend || condition->radius > 0)
        return WBM_OK;
    return wbm_fail(error, WBM_ERROR_INVALID, "", "asks for nothing: give drop, rise, bridge, tunnel, bend or radius");
}

static double number_of(wbm_optional_bool flag) { return flag.set ? flag.value : -1; }

wbm_status wbm_conditions_read(wbm_section_data *data, wbm_when when, wbm_conditions *conditions, wbm_error *error) {
    WBM_TRY(wbm_check_list(when.conditions, when.count, WBM_MAX_CONDITIONS, "when", error));
    if (!when.count) return WBM_OK;
    wbm_condition *items = wbm_arena_copy(&data->arena, when.conditions, when.count, sizeof *items);
    uint64_t hash = 0;
    for (size_t i = 0; i < when.count; i++) {
        wbm_condition *own = &items[i];
        WBM_TRY(wbm_within(check(own, error), error, "when", when.count > 1 ? i : WBM_NO_INDEX));
        if (own->bend) own->radius = wbm_nonzero_or(own->radius, DEFAULT_BEND_RADIUS);
        const double numbers[] = {wbm_or(own->drop, -1),
                                  wbm_or(own->rise, -1),
                                  number_of(own->bridge),
                                  number_of(own->tunnel),
                                  own->bend,
                                  own->radius};
        hash = wbm_hash_bytes(hash, numbers, sizeof numbers);
        data->reads |= WBM_HAS_CONDITIONS;
        if (own->drop.set || own->rise.set) data->reads |= WBM_READS_TERRAIN;
        if (own->bridge.set || own->tunnel.set) data->reads |= WBM_READS_STRUCTURES;
    }
    *conditions = (wbm_conditions){items, when.count, hash | 1};
    data->hash = wbm_hash_u64(data->hash, hash);
    return WBM_OK;
}
