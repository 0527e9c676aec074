#include "base/weak.h"

#include "base/map.h"

#include <pthread.h>

struct wbm_weak_map {
    wbm_counted counted;
    const wbm_allocator *allocator;
    pthread_mutex_t lock;
    wbm_map objects;
};

static void destroy_map(void *object) {
    wbm_weak_map *map = object;
    pthread_mutex_destroy(&map->lock);
    wbm_map_free(&map->objects, map->allocator);
    wbm_free(map->allocator, map);
}

wbm_weak_map *wbm_weak_map_create(const wbm_allocator *allocator) {
    wbm_weak_map *map = WBM_NEW(allocator, wbm_weak_map);
    if (!map) return NULL;
    wbm_counted_init(&map->counted, destroy_map);
    map->allocator = allocator;
    pthread_mutex_init(&map->lock, NULL);
    return map;
}

void *wbm_weak_map_find(wbm_weak_map *map, uint64_t key) {
    pthread_mutex_lock(&map->lock);
    void *object = wbm_map_get(&map->objects, key);
    if (object && !wbm_try_hold(object)) object = NULL;
    pthread_mutex_unlock(&map->lock);
    return object;
}

bool wbm_weak_map_put(wbm_weak_map *map, uint64_t key, const void *object) {
    pthread_mutex_lock(&map->lock);
    const bool has_room = wbm_map_put(&map->objects, map->allocator, key, (void *)object);
    pthread_mutex_unlock(&map->lock);
    return has_room;
}

void wbm_weak_map_forget(wbm_weak_map *map, uint64_t key, const void *object) {
    pthread_mutex_lock(&map->lock);
    if (wbm_map_get(&map->objects, key) == object) wbm_map_remove(&map->objects, key);
    pthread_mutex_unlock(&map->lock);
}
