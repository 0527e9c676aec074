/* Remembers how junctions have settled, for as long as their meetings live. A junction's patch can only be looked up
 * once its heights are known, so a reload would else settle anew all those that it has not touched. */
#include "base/hash.h"
#include "base/weak.h"
#include "network/levelling.h"
#include "registry/context.h"

/* Counted, and never changes. The fits themselves follow the lists. */
typedef struct settlement {
    wbm_counted counted;
    const wbm_allocator *allocator;
    wbm_weak_map *cache;
    uint64_t key;
    wbm_fits lists[];
} settlement;

static uint64_t hash_ribbon(uint64_t key, const wbm_ribbon *ribbon) {
    const wbm_member *member = ribbon->member;
    const double places[] = {member->claim.from, member->claim.to, member->room[0], member->room[1],
                             wbm_storey_of(ribbon)};
    const uint64_t counts[] = {ribbon->course->key, ribbon->rank,       ribbon->inner[0],  ribbon->inner[1],
                               ribbon->rungs.count, member->has_arm[0], member->has_arm[1]};
    key = wbm_hash_bytes(wbm_hash_bytes(key, places, sizeof places), counts, sizeof counts);
    key = wbm_spline_hash(key, &ribbon->lift, -INFINITY, INFINITY);
    key = wbm_spline_hash(key + 1, &ribbon->bank, -INFINITY, INFINITY);
    for (const wbm_rung *rung = ribbon->rungs.items; rung < ribbon->rungs.items + ribbon->rungs.count; rung++) {
        key = wbm_hash_bytes(wbm_hash_double(key, rung->s), rung->edges, sizeof rung->edges);
        key = wbm_hash_bytes(key, rung->deck, rung->deck_count * sizeof *rung->deck);
    }
    return key;
}

static void destroy_settlement(void *object) {
    settlement *dead = object;
    wbm_weak_map_forget(dead->cache, dead->key, dead);
    wbm_drop(dead->cache);
    wbm_free(dead->allocator, dead);
}

/* NULL when out of memory. */
static settlement *remember(const wbm_allocator *allocator, wbm_weak_map *cache, uint64_t key, const wbm_fits *lists,
                            size_t count) {
    size_t bytes = sizeof(settlement) + count * sizeof *lists;
    for (size_t i = 0; i < count; i++) bytes += lists[i].count * sizeof(wbm_fit);
    settlement *made = wbm_alloc(allocator, 1, bytes);
    if (!made) return NULL;
    *made = (settlement){.allocator = allocator, .cache = wbm_hold(cache), .key = key};
    wbm_counted_init(&made->counted, destroy_settlement);
    wbm_fit *next = (wbm_fit *)(made->lists + count);
    for (size_t i = 0; i < count; i++) {
        made->lists[i] = (wbm_fits){.items = next, .count = lists[i].count};
        for (size_t k = 0; k < lists[i].count; k++) *next++ = lists[i].items[k];
    }
    if (wbm_weak_map_put(cache, key, made)) return made;
    wbm_drop(made);
    return NULL;
}

const wbm_fits *wbm_junction_settle_once(const wbm_junction_work *junction, const wbm_ribbon *held) {
    wbm_context *context = junction->world->context;
    wbm_weak_map *cache = wbm_context_weak_cache(context, WBM_CACHE_SETTLEMENTS);
    wbm_arena_require(junction->arena, cache != NULL);
    uint64_t key = held ? (uint64_t)(held - junction->ribbons) + 1 : 0;
    for (size_t i = 0; i < junction->ribbon_count; i++) key = hash_ribbon(key, &junction->ribbons[i]);

    const settlement *known = wbm_weak_map_find(cache, key);
    if (!known) {
        const wbm_fits *lists = wbm_junction_settle(junction, held);
        if (!lists) return NULL;
        known = remember(context->allocator, cache, key, lists, junction->ribbon_count);
        wbm_arena_require(junction->arena, known != NULL);
    }
    wbm_drop(junction->meeting->settlement);
    junction->meeting->settlement = known;
    return known->lists;
}
