#include "base/weak.h"

#include "base/containers/map.h"
#include "base/error.h"
#include "base/lock.h"

#include <pthread.h>

struct wbm_weak_map {
    wbm_counted counted;
    const wbm_allocator *allocator;
    pthread_mutex_t lock;
    pthread_cond_t settled; /* Some claim has ended. */
    wbm_map objects;        /* The address of `settled` stands for a claim. */
};

static void destroy_map(void *object) {
    wbm_weak_map *map = object;
    pthread_cond_destroy(&map->settled);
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
    pthread_cond_init(&map->settled, NULL);
    return map;
}

void *wbm_weak_map_find(wbm_weak_map *map, uint64_t key) {
    wbm_lock_briefly(&map->lock);
    void *object = wbm_map_get(&map->objects, key);
    if (object == &map->settled || (object && !wbm_try_hold(object))) object = NULL;
    pthread_mutex_unlock(&map->lock);
    return object;
}

bool wbm_weak_map_put(wbm_weak_map *map, uint64_t key, const void *object) {
    wbm_lock_briefly(&map->lock);
    const bool has_room = wbm_map_put(&map->objects, map->allocator, key, (void *)object);
    pthread_mutex_unlock(&map->lock);
    return has_room;
}

void wbm_weak_map_forget(wbm_weak_map *map, uint64_t key, const void *object) {
    wbm_lock_briefly(&map->lock);
    if (wbm_map_get(&map->objects, key) == object) wbm_map_remove(&map->objects, key);
    pthread_mutex_unlock(&map->lock);
}

wbm_status wbm_weak_map_obtain(wbm_weak_map *map, uint64_t key, wbm_effort effort, wbm_maker *make, void *user,
                               const void **object, wbm_error *error) {
    wbm_lock_briefly(&map->lock);
    void *const claim = &map->settled;
    void *found = NULL;
    while ((found = wbm_map_get(&map->objects, key)) == claim && effort == WBM_MAKE_OR_WAIT)
        pthread_cond_wait(&map->settled, &map->lock);
    *object = found && found != claim && wbm_try_hold(found) ? found : NULL;
    const bool makes = !*object && found != claim && effort != WBM_FIND;
    const bool is_claimed = makes && wbm_map_put(&map->objects, map->allocator, key, claim);
    pthread_mutex_unlock(&map->lock);
    if (!is_claimed) return makes ? wbm_fail_memory(error) : WBM_OK;

    const void *made = NULL;
    const wbm_status status = make(user, &made, error);
    wbm_lock_briefly(&map->lock);
    if (status == WBM_OK) {
        wbm_map_put(&map->objects, map->allocator, key, (void *)made);
    } else {
        wbm_map_remove(&map->objects, key);
    }
    pthread_cond_broadcast(&map->settled);
    pthread_mutex_unlock(&map->lock);
    if (status == WBM_OK) {
        *object = made;
    } else {
        wbm_drop(made);
    }
    return status;
}
