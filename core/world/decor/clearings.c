/* A road's lines would show between the bars of a zebra crossing, hatching or a box, so its alignment leaves them out.
 */
#include "world/decor/clearings.h"

#include "road/alignment/clearings.h"
#include "world/road_solving.h"

/* Metres by which lines stop short of bars that have no border to end on. */
#define SHORT_OF_BARS 1.0

/* Solid paint hides what is under it, and lines run on over bare bars that lie square to them, as rumble strips do. */
static bool clears_lines(const wbm_decor_spec *spec) {
    if (!spec || spec->kind != WBM_DECOR_AREA) return false;
    const wbm_fill_desc *fill = &spec->area.fill;
    return fill->pattern != WBM_FILL_SOLID && (fill->border > 0 || fabs(fill->angle) < 90);
}

static void mark_road_of(wbm_world *world, const wbm_decor_spec *spec) {
    wbm_road_entry *road = clears_lines(spec) ? wbm_map_get(&world->entries, spec->at.road.id) : NULL;
    if (road && road->spec) wbm_world_mark_road(world, road);
}

void wbm_mark_cleared_roads(wbm_world *world, const wbm_snapshot *last) {
    for (size_t i = 0; i < world->decor.edited.count; i++) {
        const wbm_decor_entry *entry = world->decor.edited.items[i];
        const wbm_planned_decor *old = wbm_decor_find(&last->decor, entry->id);
        if (old && old->spec == entry->spec) continue;
        if (old) mark_road_of(world, old->spec);
        mark_road_of(world, entry->spec);
    }
}

bool wbm_road_has_clearings(const wbm_road_entry *road) {
    const wbm_decor_entry *entry = road->decor;
    while (entry && !clears_lines(entry->spec)) entry = entry->next;
    return entry != NULL;
}

typedef struct clearing_job {
    const wbm_road_entry *road;
    wbm_alignment *alignment;
} clearing_job;

static wbm_status clear(void *user, wbm_error *error) {
    (void)error;
    const clearing_job *job = user;
    wbm_arena *scratch = wbm_arena_scratch(&job->alignment->arena);
    const double lap = job->alignment->spec->desc.closed ? job->alignment->path.length : 0;
    WBM_ARRAY(wbm_clearing) all = {0};
    for (const wbm_decor_entry *entry = job->road->decor; entry; entry = entry->next) {
        if (!clears_lines(entry->spec)) continue;
        const wbm_paint_area *area = &entry->spec->area;
        const double length = wbm_paint_area_length(area, lap);
        if (wbm_paint_area_check_length(area, length, NULL) != WBM_OK) continue;
        WBM_APPEND(scratch, &all,
                   (wbm_clearing){{area->from, area->from + length},
                                  {{area->between[0], area->between[1]}, {area->taper[0], area->taper[1]}},
                                  area->fill.border > 0 ? 0 : SHORT_OF_BARS});
    }
    wbm_clear_lines(job->alignment, all.items, all.count);
    return WBM_OK;
}

wbm_status wbm_road_clear_lines(const wbm_road_entry *road, wbm_alignment *alignment, wbm_error *error) {
    return wbm_arena_run(&alignment->arena, clear, &(clearing_job){road, alignment}, error);
}
