/* Open addressing with linear probing. The table is never more than half full, so every search ends at a free entry.
 * Removal shifts the later entries back, and so needs no tombstones. */
#include "base/containers/map.h"

#include "base/assert.h"
#include "base/hash.h"

static size_t home_of(const wbm_map *map, uint64_t key) { return (size_t)wbm_mix(key) & (map->capacity - 1); }

/* The key's entry, or the free one where it would go. */
static wbm_map_entry *entry_for(const wbm_map *map, uint64_t key) {
    size_t i = home_of(map, key);
    while (map->entries[i].value && map->entries[i].key != key) i = (i + 1) & (map->capacity - 1);
    return &map->entries[i];
}

void *wbm_map_get(const wbm_map *map, uint64_t key) { return map->count ? entry_for(map, key)->value : NULL; }

static bool grow(wbm_map *map, const wbm_allocator *allocator) {
    wbm_map grown = {.count = map->count, .capacity = map->capacity ? map->capacity * 2 : 16};
    grown.entries = wbm_alloc_zeroed(allocator, grown.capacity, sizeof *grown.entries);
    if (!grown.entries) return false;
    for (size_t i = 0; i < map->capacity; i++) {
        if (map->entries[i].value) *entry_for(&grown, map->entries[i].key) = map->entries[i];
    }
    wbm_free(allocator, map->entries);
    *map = grown;
    return true;
}

bool wbm_map_put(wbm_map *map, const wbm_allocator *allocator, uint64_t key, void *value) {
    WBM_ASSERT(value != NULL);
    if (!wbm_map_get(map, key)) {
        if ((map->count + 1) * 2 > map->capacity && !grow(map, allocator)) return false;
        map->count++;
    }
    *entry_for(map, key) = (wbm_map_entry){key, value};
    return true;
}

void *wbm_map_remove(wbm_map *map, uint64_t key) {
    void *removed = wbm_map_get(map, key);
    if (!removed) return NULL;
    const size_t mask = map->capacity - 1;
    size_t hole = (size_t)(entry_for(map, key) - map->entries);
    /* Later entries of the run move back, so that no search ends early at the hole. */
    for (size_t i = (hole + 1) & mask; map->entries[i].value; i = (i + 1) & mask) {
        if (((i - home_of(map, map->entries[i].key)) & mask) >= ((i - hole) & mask)) {
            map->entries[hole] = map->entries[i];
            hole = i;
        }
    }
    map->entries[hole] = (wbm_map_entry){0};
    map->count--;
    return removed;
}

void wbm_map_free(wbm_map *map, const wbm_allocator *allocator) {
    wbm_free(allocator, map->entries);
    *map = (wbm_map){0};
}
