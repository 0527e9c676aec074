/* Which land a survey reads is known only afterwards. So a record is found by what was asked, and then counts only if
 * the land in the area that it read is still the same. An edit elsewhere therefore leaves it good. The least recently
 * used records go first. */
#include "world/survey/cache.h"

#include "world/snapshot.h"
#include "world/survey/land.h"

#include <string.h>

/* The points are some 20 MB, and some 10,000 km of road. */
enum { MOST_RECORDS = 2048, MOST_POINTS = 65536, MOST_ALIKE = 8 };

typedef struct survey_cache {
    wbm_counted counted;
    const wbm_allocator *allocator;
    pthread_mutex_t lock;
    size_t count, point_count;
    const wbm_survey_record *records[MOST_RECORDS]; /* The most recently used last. */
} survey_cache;

static void destroy_cache(void *object) {
    survey_cache *cache = object;
    for (size_t i = 0; i < cache->count; i++) wbm_drop(cache->records[i]);
    pthread_mutex_destroy(&cache->lock);
    wbm_free(cache->allocator, cache);
}

static void *create_cache(wbm_context *context) {
    survey_cache *cache = WBM_NEW(context->allocator, survey_cache);
    if (!cache) return NULL;
    wbm_counted_init(&cache->counted, destroy_cache);
    cache->allocator = context->allocator;
    pthread_mutex_init(&cache->lock, NULL);
    return cache;
}

static void forget(survey_cache *cache, size_t index) {
    cache->point_count -= cache->records[index]->survey.road.point_count;
    wbm_drop(cache->records[index]);
    cache->count--;
    memmove((void *)&cache->records[index], (const void *)&cache->records[index + 1],
            (cache->count - index) * sizeof(void *));
}

static void put_last(survey_cache *cache, const wbm_survey_record *record) {
    pthread_mutex_lock(&cache->lock);
    wbm_hold(record);
    for (size_t i = cache->count, alike = 0; i-- > 0;) {
        if (cache->records[i] == record || (cache->records[i]->key == record->key && ++alike >= MOST_ALIKE))
            forget(cache, i);
    }
    const size_t points = record->survey.road.point_count;
    while (cache->count && (cache->count == MOST_RECORDS || cache->point_count + points > MOST_POINTS))
        forget(cache, 0);
    cache->records[cache->count++] = record;
    cache->point_count += points;
    pthread_mutex_unlock(&cache->lock);
}

wbm_status wbm_survey_recall(const wbm_survey_task *task, uint64_t key, const wbm_survey_record **record,
                             wbm_error *error) {
    survey_cache *cache = wbm_context_cache(task->snapshot->context, WBM_CACHE_SURVEYS, create_cache);
    if (!cache) return wbm_fail_memory(error);
    const wbm_survey_record *alike[MOST_ALIKE];
    size_t count = 0;
    pthread_mutex_lock(&cache->lock);
    for (size_t i = cache->count; i-- > 0 && count < MOST_ALIKE;) {
        if (cache->records[i]->key == key) alike[count++] = wbm_hold(cache->records[i]);
    }
    pthread_mutex_unlock(&cache->lock);
    *record = NULL;
    wbm_status status = WBM_OK;
    for (size_t i = 0; i < count; i++) {
        uint64_t land = 0;
        if (status == WBM_OK && !*record) {
            status = wbm_survey_land_hash(task->snapshot, task->desc, alike[i]->read, &land, error);
            if (status == WBM_OK && land == alike[i]->land) *record = wbm_hold(alike[i]);
        }
        wbm_drop(alike[i]);
    }
    if (*record) put_last(cache, *record);
    return status;
}

static void destroy_record(void *object) { wbm_free(((wbm_survey_record *)object)->allocator, object); }

wbm_status wbm_survey_remember(const wbm_survey_task *task, uint64_t key, const wbm_survey *found,
                               const wbm_survey_record **record, wbm_error *error) {
    wbm_context *context = task->snapshot->context;
    uint64_t land = 0;
    WBM_TRY(wbm_survey_land_hash(task->snapshot, task->desc, task->read, &land, error));
    survey_cache *cache = wbm_context_cache(context, WBM_CACHE_SURVEYS, create_cache);
    const size_t bytes = found->road.point_count * sizeof *found->road.points;
    wbm_survey_record *made = cache ? wbm_alloc(context->allocator, 1, sizeof *made + bytes) : NULL;
    if (!made) return wbm_fail_memory(error);
    *made = (wbm_survey_record){.allocator = context->allocator, key, land, task->read, *found};
    wbm_counted_init(&made->counted, destroy_record);
    if (bytes) {
        made->survey.road.points = memcpy(made->points, found->road.points, bytes);
    } else {
        made->survey.reason = memcpy(made->reason, task->reason, sizeof made->reason);
    }
    put_last(cache, made);
    *record = made;
    return WBM_OK;
}
