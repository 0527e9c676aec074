/* The land of a snapshot: its copies, and what a commit does to it. */
#include "base/error.h"
#include "world/land/plots.h"
#include "world/land/sites.h"
#include "world/snapshot.h"

wbm_land wbm_land_copy(const wbm_land *land) {
    const wbm_landscape *landscape = &land->landscape;
    return (wbm_land){{wbm_hold(landscape->terrain), wbm_hold(landscape->plots), wbm_table_copy(&landscape->footprints),
                       landscape->seed, wbm_hold(landscape->memo), landscape->palette},
                      wbm_table_copy(&land->sites),
                      wbm_table_copy(&land->placements),
                      wbm_table_copy(&land->own_earths),
                      land->tunnel_count,
                      land->plan_reach,
                      land->wall_reach};
}

void wbm_land_free(wbm_land *land) {
    wbm_table_free(&land->own_earths);
    wbm_table_free(&land->placements);
    wbm_table_free(&land->sites);
    wbm_table_free(&land->landscape.footprints);
    wbm_drop(land->landscape.memo);
    wbm_drop(land->landscape.plots);
    wbm_drop(land->landscape.terrain);
    *land = (wbm_land){0};
}

wbm_status wbm_land_commit(wbm_snapshot *draft, const wbm_land_plan *plan, wbm_piece_changes changes,
                           wbm_error *error) {
    wbm_landscape *landscape = &draft->land.landscape;
    const wbm_plots *earlier = landscape->plots;
    const bool same_terrain = landscape->terrain == plan->terrain;
    if (plan->revision != (earlier ? earlier->revision : 0)) {
        WBM_TRY(wbm_plots_lay(plan, same_terrain ? earlier : NULL, &landscape->plots, error));
        wbm_drop(landscape->terrain);
        landscape->terrain = wbm_hold(plan->terrain);
    } else {
        wbm_hold(earlier);
    }
    landscape->seed = draft->settings.seed;
    wbm_drop(landscape->memo);
    landscape->memo = plan->terrain ? wbm_key_memo_create(draft->context) : NULL;
    const wbm_status status = plan->terrain && !landscape->memo
                                  ? wbm_fail_memory(error)
                                  : wbm_sites_update(draft, same_terrain ? earlier : NULL, changes, error);
    wbm_drop(earlier);
    if (status == WBM_OK) wbm_land_fill_palette(&draft->land);
    return status;
}

wbm_terrain_palette wbm_snapshot_palette(const wbm_snapshot *snapshot) {
    const wbm_terrain *terrain = snapshot->land.landscape.terrain;
    const wbm_tile_palette *palette = &snapshot->land.landscape.palette;
    if (!terrain) return (wbm_terrain_palette){0};
    return (wbm_terrain_palette){terrain->cell, palette->materials, palette->count, terrain->models,
                                 terrain->model_count};
}

size_t wbm_snapshot_water_count(const wbm_snapshot *snapshot) {
    return snapshot->land.landscape.plots ? snapshot->land.landscape.plots->waters.by_id.count : 0;
}

const wbm_water_surface *wbm_snapshot_water(const wbm_snapshot *snapshot, size_t index) {
    return index < wbm_snapshot_water_count(snapshot) ? &snapshot->land.landscape.plots->water_list[index]->surface
                                                      : NULL;
}
