/* Where the tiles of two snapshots may differ.
 *
 * A tile is a function of the terrain, the seed, and the footprints, landforms, pads and waters that bear on it, each
 * with its slot in the palette. So it can differ only within the influence of one that a single snapshot has, or whose
 * slot has moved. The chunks and tables that the two share are never looked at, unless the palette has changed. The far
 * tiles of a large world are compared by their keys, which builds no road. */
#include "wayberm/changes.h"

#include "base/error.h"
#include "terrain/earthworks/pads.h"
#include "world/chunks/walks.h"
#include "world/far/far.h"
#include "world/land/sites.h"
#include "world/snapshot.h"

typedef struct comparison {
    const wbm_snapshot *snapshots[2]; /* Its own, and the other. */
    const wbm_landscape *own, *other;
    int level;
    void (*visit)(void *user, wbm_area area);
    void *user;
    bool has_new_sea;
    const wbm_chunk *chunk; /* Its own, that is being compared. */
} comparison;

/* By content, so that a reloaded scene has the same terrain. */
static bool is_same_terrain(const wbm_landscape *first, const wbm_landscape *second) {
    const wbm_terrain *a = first->terrain, *b = second->terrain;
    if (a->hash != b->hash || a->layer_count != b->layer_count || a->model_count != b->model_count ||
        (a->kind_count && first->seed != second->seed))
        return false;
    const wbm_registry *of_a = a->context->registry, *of_b = b->context->registry;
    for (size_t i = 0; i <= a->layer_count; i++) {
        if (wbm_material_get(of_a, a->materials[i])->hash != wbm_material_get(of_b, b->materials[i])->hash)
            return false;
    }
    for (size_t i = 0; i < a->model_count; i++) {
        if (wbm_model_get(of_a, a->models[i].model)->hash != wbm_model_get(of_b, b->models[i].model)->hash)
            return false;
    }
    return true;
}

static bool has_footprint(const comparison *work, const wbm_chunk *other, const wbm_footprint *footprint) {
    for (size_t i = 0; other && i < other->placed.count; i++) {
        const wbm_works *works = other->placed.items[i]->works;
        if (works && works->footprint.hash == footprint->hash &&
            wbm_earth_slot(work->other, &works->footprint) == wbm_earth_slot(work->own, footprint))
            return true;
    }
    return false;
}

/* `other` may be NULL. */
static wbm_status tell_footprints(void *user, const wbm_chunk *other, wbm_error *error) {
    (void)error;
    const comparison *work = user;
    for (size_t i = 0; i < work->chunk->placed.count; i++) {
        const wbm_placed_works *placed = work->chunk->placed.items[i];
        if (placed->works && wbm_is_same_chunk(wbm_chunk_at(placed->piece->binding.anchor), work->chunk->place) &&
            !has_footprint(work, other, &placed->works->footprint))
            work->visit(work->user,
                        wbm_footprint_influence(work->own->terrain, &placed->works->footprint, work->level));
    }
    return WBM_OK;
}

static wbm_status compare_chunk(void *user, wbm_chunk_slot *slot, const wbm_chunk *chunk, wbm_error *error) {
    comparison *work = user;
    work->chunk = chunk;
    wbm_chunk_slot *twin = wbm_chunk_slot_at(work->snapshots[1], WBM_ROAD_LAYER, slot->place);
    return twin ? wbm_visit_chunk(work->snapshots[1], twin, tell_footprints, work, error)
                : tell_footprints(work, NULL, error);
}

static void tell_pad(void *user, const wbm_plot *pad) {
    const comparison *work = user;
    work->visit(work->user, wbm_pad_influence(work->own->terrain, pad, work->level));
}

static void tell_landform(void *user, const wbm_table_entry *entry) {
    const comparison *work = user;
    const wbm_landform *landform = entry->object;
    for (size_t i = 0; i < landform->part_count; i++)
        work->visit(work->user, wbm_landform_influence(work->own->terrain, landform->parts[i], work->level));
}

static void note_sea(void *user, const wbm_table_entry *entry) {
    const wbm_plot *water = entry->object;
    ((comparison *)user)->has_new_sea |= !water->distance && !water->channel;
}

/* A place on the outline is under water, and may belong to the next tile. */
static void tell_lake(void *user, const wbm_table_entry *entry) {
    const comparison *work = user;
    work->visit(work->user, wbm_area_grown(((const wbm_plot *)entry->object)->area, work->own->terrain->cell));
}

static bool has_moved_slot(const comparison *work, const wbm_plot *plot) {
    return wbm_plot_slot(work->own->plots, work->own->terrain, plot) !=
           wbm_plot_slot(work->other->plots, work->other->terrain, plot);
}

/* False where one palette only adds to the end of the other. */
static bool have_slots_moved(const wbm_tile_palette *a, const wbm_tile_palette *b) {
    for (size_t slot = 0; slot < a->count && slot < b->count; slot++) {
        if (a->earths[slot] != b->earths[slot] || a->materials[slot].id != b->materials[slot].id) return true;
    }
    return false;
}

static wbm_status compare_roads(comparison *work, bool have_moved, wbm_error *error) {
    wbm_slot_list slots = {0};
    const wbm_snapshot *own = work->snapshots[0];
    wbm_status status =
        wbm_list_extra_slots(own, have_moved ? NULL : work->snapshots[1], WBM_ROAD_LAYER, &slots, error);
    if (status == WBM_OK) status = wbm_stream_chunks(own, slots, compare_chunk, work, error);
    WBM_ARRAY_FREE(own->context->allocator, &slots);
    return status;
}

static void tell_moved_plots(comparison *work) {
    wbm_table_cursor pads = {0}, landforms = {0};
    for (const wbm_table_entry *entry; (entry = wbm_table_next(&work->own->plots->pads.by_id, &pads));) {
        if (has_moved_slot(work, entry->object)) tell_pad(work, entry->object);
    }
    for (const wbm_table_entry *entry; (entry = wbm_table_next(&work->own->plots->landforms.by_id, &landforms));) {
        if (has_moved_slot(work, entry->object)) tell_landform(work, entry);
    }
}

/* Water moves no ground, but nothing is scattered under it. */
static void visit_extra_waters(comparison *work, void (*visit)(void *user, const wbm_table_entry *entry)) {
    if (work->own->terrain->kind_count)
        wbm_table_visit_extra(&work->own->plots->waters.by_id, &work->other->plots->waters.by_id, visit, work);
}

static bool differs_everywhere(comparison both[2]) {
    if (!is_same_terrain(both->own, both->other) ||
        wbm_is_far_tile_level(both->own, both->level) != wbm_is_far_tile_level(both->other, both->level))
        return true;
    for (int i = 0; i < 2; i++) visit_extra_waters(&both[i], note_sea);
    return both[0].has_new_sea || both[1].has_new_sea;
}

wbm_status wbm_snapshot_visit_terrain_changes(const wbm_snapshot *before, const wbm_snapshot *after, int level,
                                              void (*visit)(void *user, wbm_area area), void *user, wbm_error *error) {
    WBM_TRY(wbm_check_range(level, 0, WBM_MAX_TILE_LEVEL, "level", error));
    static const wbm_landscape none;
    const wbm_landscape *earlier = before ? &before->land.landscape : &none;
    const wbm_landscape *later = after ? &after->land.landscape : &none;
    if (!earlier->terrain && !later->terrain) return WBM_OK;
    comparison both[] = {{{before, after}, earlier, later, level, visit, user},
                         {{after, before}, later, earlier, level, visit, user}};
    if (!before || !after || !earlier->terrain || !later->terrain || differs_everywhere(both)) {
        visit(user, wbm_area_around((wbm_xz){0}, INFINITY));
        return WBM_OK;
    }
    const bool have_moved = have_slots_moved(&earlier->palette, &later->palette);
    const bool is_far = wbm_is_far_tile_level(later, level);
    if (is_far) WBM_TRY(wbm_far_visit_tile_changes(before, after, level, have_moved, visit, user, error));
    for (comparison *work = both; work < both + 2; work++) {
        if (!is_far) WBM_TRY(compare_roads(work, have_moved && work == both, error));
        wbm_visit_extra_pads(work->own, work->other, tell_pad, work);
        wbm_table_visit_extra(&work->own->plots->landforms.by_id, &work->other->plots->landforms.by_id, tell_landform,
                              work);
        visit_extra_waters(work, tell_lake);
    }
    if (have_moved) tell_moved_plots(both);
    return WBM_OK;
}
