/* Strokes in a world that has no terrain for them to shape. */
#include "base/error.h"
#include "world/land/warnings.h"

void wbm_land_count_unused(wbm_land *land, const wbm_land_plan *plan) {
    wbm_area area = wbm_area_of(WBM_NO_BOUNDS);
    wbm_table_cursor cursor = {0};
    land->unused_count = 0;
    for (const wbm_table_entry *entry; !plan->terrain && (entry = wbm_table_next(&plan->landforms.by_id, &cursor));) {
        if (((const wbm_landform *)entry->object)->stage != WBM_STAGE_STROKES) continue;
        area = wbm_area_union(area, ((const wbm_plot *)entry->object)->area);
        land->unused_position = (wbm_xz){(area.x0 + area.x1) / 2, (area.z0 + area.z1) / 2};
        land->unused_count++;
    }
}

void wbm_land_visit_unused(const wbm_snapshot *snapshot, void (*visit)(void *user, const wbm_problem *problem),
                           void *user) {
    const size_t count = snapshot->land.unused_count;
    if (!count) return;
    char message[160];
    wbm_format(message, sizeof message, "the world has no terrain, so its %zu stroke%s nothing; add world:terrain {}",
               count, count == 1 ? " shapes" : "s shape");
    visit(user, &(wbm_problem){"no_terrain", message, wbm_xz_at(snapshot->land.unused_position, 0)});
}
