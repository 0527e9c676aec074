#include "scene/host.h"

/* Bytes, of roads and of terrain. Godot's copy of a tile lasts as long as the tile, and is several times as large. */
#define CACHE_BUDGET ((size_t)48 << 20)

void host_log(void *user, wbm_log_level level, const char *message) {
    (void)user;
    gd_log(level, message);
}

host *host_create(wbm_error *error) {
    host *shared = NEW(host);
    atomic_init(&shared->count, 1);
    file_watch_open(&shared->files);
    /* The main thread and the streaming one have a core each. */
    const gd_value system = gd_singleton("OS");
    const int64_t spare = gd_take_int(CALL(&system, "get_processor_count")) - 2;
    gd_free(system);
    const wbm_context_desc desc = {.log = {host_log},
                                   .reader = file_watch_reader(&shared->files),
                                   .workers = spare < 2                 ? 2
                                              : spare > WBM_MAX_WORKERS ? WBM_MAX_WORKERS
                                                                        : (int)spare,
                                   .terrain_budget = CACHE_BUDGET,
                                   .road_budget = CACHE_BUDGET};
    if (wbm_context_create(&desc, &shared->context, error) == WBM_OK) return shared;
    file_watch_close(&shared->files);
    free(shared);
    return NULL;
}

host *host_retain(host *shared) {
    atomic_fetch_add(&shared->count, 1);
    return shared;
}

void host_release(host *shared) {
    if (!shared || atomic_fetch_sub(&shared->count, 1) > 1) return;
    wbm_context_destroy(shared->context);
    file_watch_close(&shared->files);
    table_free(&shared->kept_roads);
    free(shared);
}

int64_t host_road_id(const host *shared, wbm_road road) {
    const kept_road *kept = table_get(&shared->kept_roads, road.id);
    return kept ? kept->id : (int64_t)road.id;
}

wbm_road core_road_of(const table *kept_roads, int64_t id) {
    const kept_road *kept = table_get(kept_roads, (uint64_t)id);
    return kept ? kept->road : (wbm_road){(uint64_t)id};
}
