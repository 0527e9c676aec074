/* Adds, changes and removes the settings of junctions. A commit finds what has changed by comparing tables. */
#include "world/world.h"

#include "base/hash.h"
#include "network/rules/settings.h"

/* Set in the ids that come from a position, and so never in a serial. */
#define BY_POSITION (UINT64_C(1) << 63)

static wbm_undo undo;

/* Takes `old` away and adds `made`. Either may be NULL. It edits a copy, so that a failure changes nothing. */
static wbm_status replace(wbm_world *world, const wbm_settings_spec *old, const wbm_settings_spec *made,
                          wbm_error *error) {
    WBM_TRY(wbm_world_note_undo(world, undo, (old ? old : made)->id, old, error));
    const wbm_allocator *allocator = world->context->allocator;
    wbm_table edited = wbm_table_copy(&world->junction_settings);
    const bool is_whole = (!old || wbm_table_remove(&edited, allocator, old->id, old)) &&
                          (!made || wbm_table_add(&edited, allocator, made->id, made));
    wbm_table_free(is_whole ? &world->junction_settings : &edited);
    if (!is_whole) return wbm_fail_memory(error);
    world->junction_settings = edited;
    world->is_edited = true;
    return WBM_OK;
}

static wbm_status undo(wbm_world *world, uint64_t id, const void *old, wbm_error *error) {
    const wbm_settings_spec *present = wbm_table_get(&world->junction_settings, id);
    return present == old ? WBM_OK : replace(world, present, old, error);
}

static wbm_status put(wbm_world *world, uint64_t id, uint64_t order, const wbm_junction_desc *desc, wbm_error *error) {
    wbm_settings_spec *made = NULL;
    WBM_TRY(wbm_settings_create(world->context->allocator, desc, &made, error));
    made->id = id;
    made->order = order;
    made->serial = wbm_context_serial(world->context);
    const wbm_status status = replace(world, wbm_table_get(&world->junction_settings, id), made, error);
    wbm_drop(made);
    return status;
}

static wbm_status find(const wbm_world *world, wbm_junction_settings settings, const wbm_settings_spec **spec,
                       wbm_error *error) {
    *spec = wbm_table_get(&world->junction_settings, settings.id);
    return *spec ? WBM_OK : wbm_fail(error, WBM_ERROR_STALE, "", "the settings were removed, or are of another world");
}

wbm_status wbm_world_add_junction_settings(wbm_world *world, const wbm_junction_desc *desc,
                                           wbm_junction_settings *settings, wbm_error *error) {
    const uint64_t id = wbm_context_serial(world->context);
    WBM_TRY(put(world, id, id, desc, error));
    if (settings) settings->id = id;
    return WBM_OK;
}

wbm_status wbm_world_update_junction_settings(wbm_world *world, wbm_junction_settings settings,
                                              const wbm_junction_desc *desc, wbm_error *error) {
    const wbm_settings_spec *old = NULL;
    WBM_TRY(find(world, settings, &old, error));
    return put(world, old->id, old->order, desc, error);
}

wbm_status wbm_world_remove_junction_settings(wbm_world *world, wbm_junction_settings settings, wbm_error *error) {
    const wbm_settings_spec *old = NULL;
    WBM_TRY(find(world, settings, &old, error));
    return replace(world, old, NULL, error);
}

wbm_status wbm_world_set_junction(wbm_world *world, const wbm_junction_desc *desc, wbm_error *error) {
    const uint64_t id = wbm_hash_vec3(0, (wbm_vec3){desc->at.x, wbm_or(desc->at.y, INFINITY), desc->at.z});
    return put(world, id | BY_POSITION, wbm_context_serial(world->context), desc, error);
}
