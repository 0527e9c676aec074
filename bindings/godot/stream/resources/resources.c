#include "stream/resources/resources.h"

static void forget(resource_cache *cache, uint64_t id) {
    resource_entry *entry = table_remove(&cache->entries, id);
    if (!entry) return;
    group_clear(cache->to, &entry->copies);
    FREE_LIST(&entry->keys);
    free(entry->details);
    free(entry);
}

static void free_unused(void *cache, const wbm_resource_info *resource) { forget(cache, resource->id); }

static wbm_sweep_listener listener_of(resource_cache *cache) {
    return (wbm_sweep_listener){free_unused, cache, .claims_sweep = true};
}

wbm_status resources_open(resource_cache *cache, recorder *to, shader_set *shaders, wbm_error *error) {
    *cache = (resource_cache){to, shaders};
    return wbm_registry_listen(to->registry, listener_of(cache), error);
}

void resources_close(resource_cache *cache) {
    wbm_registry_sweep(cache->to->registry);
    while (cache->entries.entries.count) forget(cache, cache->entries.entries.items[0].key);
    table_free(&cache->entries);
    wbm_registry_unlisten(cache->to->registry, listener_of(cache));
}

resource_entry *resource_entry_of(resource_cache *cache, uint64_t id) {
    resource_entry *entry = table_get(&cache->entries, id);
    if (entry) return entry;
    entry = NEW(resource_entry);
    table_put(&cache->entries, id, entry);
    return entry;
}

handle *resource_copy(const resource_entry *entry, uint64_t key) {
    for (size_t i = 0; i < entry->keys.count; i++) {
        if (entry->keys.items[i] == key) return entry->copies.handles.items[i];
    }
    return NULL;
}

handle *resource_add_copy(resource_entry *entry, uint64_t key, handle *copy) {
    PUSH(&entry->keys, key);
    return group_add(&entry->copies, copy);
}
