/* Rolls a world back to a savepoint. Ids are the context's serials, which only rise, so what is new is known by its id.
 */
#include "wayberm/savepoint.h"

#include "base/hash.h"
#include "network/rules/settings.h"
#include "terrain/landforms/stroke.h"
#include "world/world.h"

wbm_savepoint wbm_world_savepoint(wbm_world *world) { return (wbm_savepoint){wbm_context_serial(world->context)}; }

static wbm_status remove_decor(wbm_world *world, uint64_t since, wbm_error *error) {
    const wbm_map *entries = &world->decor.entries;
    /* A removal may move a later entry into the same slot. */
    for (size_t i = 0; i < entries->capacity;) {
        const wbm_decor_entry *entry = entries->entries[i].value;
        if (entry && entry->id > since)
            WBM_TRY(wbm_world_remove_decor(world, (wbm_decor){entry->id}, error));
        else
            i++;
    }
    return WBM_OK;
}

/* The newest goes first, and gives back its number among the roads of its name. */
static wbm_status remove_roads(wbm_world *world, uint64_t since, wbm_error *error) {
    while (world->last && world->last->id.id > since) {
        const uint64_t name = wbm_hash_text(0, world->last->spec->desc.name), identity = world->last->identity;
        WBM_TRY(wbm_world_remove_road(world, world->last->id, error));
        uint64_t *count = wbm_map_get(&world->name_counts, name);
        if (count && identity == wbm_hash_u64(name, *count)) --*count;
    }
    return WBM_OK;
}

typedef wbm_status entry_remover(wbm_world *world, const wbm_table_entry *entry, uint64_t since, wbm_error *error);

static wbm_status remove_settings(wbm_world *world, const wbm_table_entry *entry, uint64_t since, wbm_error *error) {
    const wbm_settings_spec *spec = entry->object;
    if (spec->order <= since) return WBM_OK;
    return wbm_world_remove_junction_settings(world, (wbm_junction_settings){spec->id}, error);
}

static wbm_status remove_pad(wbm_world *world, const wbm_table_entry *entry, uint64_t since, wbm_error *error) {
    return entry->key > since ? wbm_world_remove_pad(world, (wbm_pad){entry->key}, error) : WBM_OK;
}

static wbm_status remove_water(wbm_world *world, const wbm_table_entry *entry, uint64_t since, wbm_error *error) {
    const bool is_new = entry->key > since && !((const wbm_plot *)entry->object)->channel;
    return is_new ? wbm_world_remove_water(world, (wbm_water){entry->key}, error) : WBM_OK;
}

static wbm_status remove_river(wbm_world *world, const wbm_table_entry *entry, uint64_t since, wbm_error *error) {
    return entry->key > since ? wbm_world_remove_river(world, (wbm_river){entry->key}, error) : WBM_OK;
}

static wbm_status remove_stroke(wbm_world *world, const wbm_table_entry *entry, uint64_t since, wbm_error *error) {
    const bool is_new = entry->key > since && wbm_as_stroke(entry->object);
    return is_new ? wbm_world_remove_stroke(world, (wbm_stroke){entry->key}, error) : WBM_OK;
}

static wbm_status remove_from(wbm_world *world, const wbm_table *table, entry_remover *take, uint64_t since,
                              wbm_error *error) {
    wbm_table walked = wbm_table_copy(table);
    wbm_table_cursor cursor = {0};
    wbm_status status = WBM_OK;
    for (const wbm_table_entry *entry; status == WBM_OK && (entry = wbm_table_next(&walked, &cursor));)
        status = take(world, entry, since, error);
    wbm_table_free(&walked);
    return status;
}

wbm_status wbm_world_roll_back(wbm_world *world, wbm_savepoint savepoint, wbm_error *error) {
    WBM_TRY(remove_decor(world, savepoint.serial, error));
    WBM_TRY(remove_roads(world, savepoint.serial, error));
    WBM_TRY(remove_from(world, &world->junction_settings, remove_settings, savepoint.serial, error));
    WBM_TRY(remove_from(world, &world->land.pads.by_id, remove_pad, savepoint.serial, error));
    WBM_TRY(remove_from(world, &world->land.landforms.by_id, remove_stroke, savepoint.serial, error));
    WBM_TRY(remove_from(world, &world->land.rivers.specs, remove_river, savepoint.serial, error));
    return remove_from(world, &world->land.waters.by_id, remove_water, savepoint.serial, error);
}
