/* Adds, changes and removes a world's paint, placed models and lots. An edit only checks and marks. */
#include "base/assert.h"
#include "world/lots/spec.h"
#include "world/world.h"

static const wbm_material_desc white_paint = {
    .name = "white paint", .color = {true, {0.91F, 0.91F, 0.886F}}, .roughness = WBM_SOME(0.7)};

static void mark(wbm_decor_plan *plan, wbm_decor_entry *entry) {
    WBM_ASSERT(entry->is_edited || plan->edited.count < plan->edited.capacity);
    if (!entry->is_edited) plan->edited.items[plan->edited.count++] = entry;
    entry->is_edited = true;
}

/* `road` may be NULL. */
static void set_road(wbm_decor_entry *entry, wbm_road_entry *road) {
    if (entry->link) *entry->link = entry->next;
    if (entry->next) entry->next->link = entry->link;
    entry->link = road ? &road->decor : NULL;
    entry->next = road ? road->decor : NULL;
    if (entry->link) *entry->link = entry;
    if (entry->next) entry->next->link = &entry->next;
}

static void remove_entry(wbm_decor_plan *plan, wbm_decor_entry *entry) {
    set_road(entry, NULL);
    wbm_map_remove(&plan->entries, entry->id);
    wbm_drop(entry->spec);
    entry->spec = NULL;
    plan->removed_count++;
    plan->room -= entry->room;
    mark(plan, entry);
}

void wbm_decor_plan_mark_all(wbm_decor_plan *plan, wbm_decor_entry *first) {
    for (wbm_decor_entry *entry = first; entry; entry = entry->next) mark(plan, entry);
}

void wbm_decor_plan_remove_all(wbm_decor_plan *plan, wbm_decor_entry **first) {
    while (*first) remove_entry(plan, *first);
}

static size_t room_for(const wbm_decor_spec *spec, double road_length) {
    return spec->kind == WBM_DECOR_LOTS ? wbm_lots_room(spec->lots, road_length) : 1;
}

static wbm_status check_room(size_t room, wbm_error *error) {
    if (room <= WBM_MAX_DECOR) return WBM_OK;
    return wbm_fail(error, WBM_ERROR_LIMIT, "",
                    "the world would have %zu paints, placed models and plots of lots, past the limit of %d", room,
                    WBM_MAX_DECOR);
}

wbm_status wbm_decor_plan_recount(wbm_decor_plan *plan, wbm_decor_entry *first, double length, wbm_error *error) {
    size_t room = plan->room;
    for (const wbm_decor_entry *entry = first; entry; entry = entry->next)
        room = room - entry->room + room_for(entry->spec, length);
    WBM_TRY(check_room(room, error));
    plan->room = room;
    for (wbm_decor_entry *entry = first; entry; entry = entry->next) entry->room = room_for(entry->spec, length);
    return WBM_OK;
}

void wbm_decor_plan_forget_edits(wbm_decor_plan *plan, const wbm_context *context) {
    for (size_t i = 0; i < plan->edited.count; i++) {
        wbm_decor_entry *entry = plan->edited.items[i];
        entry->is_edited = false;
        if (!entry->spec) wbm_free(context->allocator, entry);
    }
    plan->edited.count = plan->removed_count = 0;
}

void wbm_decor_plan_free(wbm_decor_plan *plan, const wbm_context *context) {
    wbm_decor_plan_forget_edits(plan, context);
    for (size_t i = 0; i < plan->entries.capacity; i++) {
        wbm_decor_entry *entry = plan->entries.entries[i].value;
        if (entry) wbm_drop(entry->spec);
        wbm_free(context->allocator, entry);
    }
    wbm_map_free(&plan->entries, context->allocator);
    WBM_ARRAY_FREE(context->allocator, &plan->edited);
    wbm_resource_release(context->registry, plan->white.id);
}

static wbm_status find_entry(const wbm_world *world, wbm_decor decor, wbm_decor_entry **entry, wbm_error *error) {
    *entry = wbm_map_get(&world->decor.entries, decor.id);
    return *entry ? WBM_OK : wbm_fail_stale(error);
}

static wbm_status add_entry(wbm_world *world, uint64_t id, wbm_decor_entry **entry, wbm_error *error) {
    wbm_decor_plan *plan = &world->decor;
    const wbm_allocator *allocator = world->context->allocator;
    const size_t room = plan->entries.count + plan->removed_count + 1 - plan->edited.count;
    wbm_decor_entry *made = WBM_RESERVE(allocator, &plan->edited, room) ? WBM_NEW(allocator, wbm_decor_entry) : NULL;
    if (made) made->id = id;
    if (!made || !wbm_map_put(&plan->entries, allocator, made->id, made)) {
        wbm_free(allocator, made);
        return wbm_fail_memory(error);
    }
    *entry = made;
    return WBM_OK;
}

static wbm_status check_road(wbm_world *world, const wbm_decor_spec *spec, wbm_error *error) {
    if (!spec->at.road.id) return WBM_OK;
    wbm_road_entry *road = NULL;
    WBM_TRY(wbm_world_road_entry(world, spec->at.road, "road", &road, error));
    if (spec->kind != WBM_DECOR_AREA) return WBM_OK;
    double lap = 0;
    if (road->spec->desc.closed) WBM_TRY(wbm_world_road_length(world, spec->at.road, &lap, error));
    return wbm_paint_area_check_length(&spec->area, wbm_paint_area_length(&spec->area, lap), error);
}

static wbm_undo undo;

/* With no entry it adds one, and with no spec it removes it. */
static wbm_status replace_spec(wbm_world *world, wbm_decor_entry *entry, uint64_t id, const wbm_decor_spec *spec,
                               wbm_error *error) {
    wbm_road_entry *road = spec && spec->at.road.id ? wbm_map_get(&world->entries, spec->at.road.id) : NULL;
    const size_t room = spec ? room_for(spec, road ? road->spec->rough_length : 0) : 0;
    const size_t total = world->decor.room - (entry ? entry->room : 0) + room;
    WBM_TRY(check_room(total, error));
    WBM_TRY(wbm_world_note_undo(world, undo, id, entry ? entry->spec : NULL, error));
    if (!entry) WBM_TRY(add_entry(world, id, &entry, error));
    world->is_edited = true;
    if (!spec) {
        remove_entry(&world->decor, entry);
        return WBM_OK;
    }
    wbm_drop(entry->spec);
    entry->spec = wbm_hold(spec);
    entry->room = room;
    world->decor.room = total;
    set_road(entry, road);
    mark(&world->decor, entry);
    return WBM_OK;
}

static wbm_status undo(wbm_world *world, uint64_t id, const void *old, wbm_error *error) {
    wbm_decor_entry *entry = wbm_map_get(&world->decor.entries, id);
    return (entry ? entry->spec : NULL) == old ? WBM_OK : replace_spec(world, entry, id, old, error);
}

wbm_status wbm_world_note_decor_undo(wbm_world *world, const wbm_decor_entry *first, wbm_error *error) {
    for (const wbm_decor_entry *entry = first; entry; entry = entry->next)
        WBM_TRY(wbm_world_note_undo(world, undo, entry->id, entry->spec, error));
    return WBM_OK;
}

/* Takes the count on `spec`. With no entry it adds one, and gives its id. */
static wbm_status put_spec(wbm_world *world, wbm_decor_entry *entry, wbm_decor_spec *spec, wbm_decor *added,
                           wbm_error *error) {
    spec->id = entry ? entry->id : wbm_context_serial(world->context);
    wbm_status status = check_road(world, spec, error);
    if (status == WBM_OK) status = replace_spec(world, entry, spec->id, spec, error);
    if (status == WBM_OK && added) added->id = spec->id;
    wbm_drop(spec);
    return status;
}

static wbm_status put_paint(wbm_world *world, wbm_decor_entry *entry, wbm_paint_desc desc, wbm_decor *added,
                            wbm_error *error) {
    if (!desc.material.id && !world->decor.white.id)
        WBM_TRY(wbm_material_create(world->context->registry, &white_paint, &world->decor.white, error));
    if (!desc.material.id) desc.material = world->decor.white;
    wbm_decor_spec *spec = NULL;
    WBM_TRY(wbm_paint_spec_create(world->context, &desc, &spec, error));
    return put_spec(world, entry, spec, added, error);
}

static wbm_status put_placed(wbm_world *world, wbm_decor_entry *entry, const wbm_placed_desc *desc, wbm_decor *added,
                             wbm_error *error) {
    wbm_decor_spec *spec = NULL;
    WBM_TRY(wbm_placed_spec_create(world->context, desc, &spec, error));
    return put_spec(world, entry, spec, added, error);
}

static wbm_status put_lots(wbm_world *world, wbm_decor_entry *entry, const wbm_lots_desc *desc, wbm_decor *added,
                           wbm_error *error) {
    wbm_decor_spec *spec = NULL;
    WBM_TRY(wbm_lots_decor_create(world->context, desc, &spec, error));
    return put_spec(world, entry, spec, added, error);
}

/* Both kinds of paint count as shapes. */
static wbm_status find_of_kind(const wbm_world *world, wbm_decor decor, wbm_decor_kind wanted, wbm_decor_entry **entry,
                               wbm_error *error) {
    static const char *const names[] = {
        [WBM_DECOR_SHAPE] = "paint", [WBM_DECOR_MODEL] = "a model", [WBM_DECOR_LOTS] = "a row of lots"};
    WBM_TRY(find_entry(world, decor, entry, error));
    const wbm_decor_kind kind = (*entry)->spec->kind == WBM_DECOR_AREA ? WBM_DECOR_SHAPE : (*entry)->spec->kind;
    return kind == wanted ? WBM_OK
                          : wbm_fail(error, WBM_ERROR_INVALID, "", "it is %s, not %s", names[kind], names[wanted]);
}

wbm_status wbm_world_add_paint(wbm_world *world, const wbm_paint_desc *desc, wbm_decor *decor, wbm_error *error) {
    return put_paint(world, NULL, *desc, decor, error);
}

wbm_status wbm_world_add_placed(wbm_world *world, const wbm_placed_desc *desc, wbm_decor *decor, wbm_error *error) {
    return put_placed(world, NULL, desc, decor, error);
}

wbm_status wbm_world_update_paint(wbm_world *world, wbm_decor decor, const wbm_paint_desc *desc, wbm_error *error) {
    wbm_decor_entry *entry = NULL;
    WBM_TRY(find_of_kind(world, decor, WBM_DECOR_SHAPE, &entry, error));
    return put_paint(world, entry, *desc, NULL, error);
}

wbm_status wbm_world_update_placed(wbm_world *world, wbm_decor decor, const wbm_placed_desc *desc, wbm_error *error) {
    wbm_decor_entry *entry = NULL;
    WBM_TRY(find_of_kind(world, decor, WBM_DECOR_MODEL, &entry, error));
    return put_placed(world, entry, desc, NULL, error);
}

wbm_status wbm_world_add_lots(wbm_world *world, const wbm_lots_desc *desc, wbm_decor *lots, wbm_error *error) {
    return put_lots(world, NULL, desc, lots, error);
}

wbm_status wbm_world_update_lots(wbm_world *world, wbm_decor lots, const wbm_lots_desc *desc, wbm_error *error) {
    wbm_decor_entry *entry = NULL;
    WBM_TRY(find_of_kind(world, lots, WBM_DECOR_LOTS, &entry, error));
    return put_lots(world, entry, desc, NULL, error);
}

wbm_status wbm_world_remove_decor(wbm_world *world, wbm_decor decor, wbm_error *error) {
    wbm_decor_entry *entry = NULL;
    WBM_TRY(find_entry(world, decor, &entry, error));
    return replace_spec(world, entry, entry->id, NULL, error);
}

size_t wbm_world_road_decor(const wbm_world *world, wbm_road road, wbm_decor *decor, size_t capacity) {
    const wbm_road_entry *found = wbm_map_get(&world->entries, road.id);
    size_t count = 0;
    for (const wbm_decor_entry *entry = found ? found->decor : NULL; entry; entry = entry->next, count++) {
        if (count < capacity) decor[count].id = entry->id;
    }
    return count;
}
