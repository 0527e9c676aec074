/* Remembers the solved heights of junctions, for as long as their nodes live. A junction's patch can only be looked
 * up once its heights are known, so without this a reload would solve again all those that it has not touched. */
#include "base/hash.h"
#include "base/weak.h"
#include "network/heights/grading.h"
#include "registry/context.h"

/* Counted, and never changes. The fits themselves follow the lists. */
typedef struct solution {
    wbm_counted counted;
    const wbm_allocator *allocator;
    wbm_weak_map *cache;
    uint64_t key;
    wbm_fits lists[];
} solution;

static uint64_t hash_ribbon(uint64_t key, const wbm_ribbon *ribbon) {
    const wbm_member *member = ribbon->member;
    const double places[] = {member->claim.from,    member->claim.to,
                             member->room[0],       member->room[1],
                             wbm_storey_of(ribbon), ribbon->alignment->spec->desc.grade_line != NULL};
    const uint64_t counts[] = {ribbon->alignment->key, ribbon->rank,       ribbon->inner[0],  ribbon->inner[1],
                               ribbon->slices.count,   member->has_arm[0], member->has_arm[1]};
    key = wbm_hash_bytes(wbm_hash_bytes(key, places, sizeof places), counts, sizeof counts);
    key = wbm_ribbon_hash_heights(key, ribbon);
    for (const wbm_slice *slice = ribbon->slices.items; slice < ribbon->slices.items + ribbon->slices.count; slice++) {
        key = wbm_hash_bytes(wbm_hash_double(key, slice->s), slice->edges, sizeof slice->edges);
        key = wbm_hash_bytes(key, slice->deck, slice->deck_count * sizeof *slice->deck);
    }
    return key;
}

static void destroy_solution(void *object) {
    solution *dead = object;
    wbm_weak_map_forget(dead->cache, dead->key, dead);
    wbm_drop(dead->cache);
    wbm_free(dead->allocator, dead);
}

/* NULL when out of memory. */
static solution *remember(const wbm_allocator *allocator, wbm_weak_map *cache, uint64_t key, const wbm_fits *lists,
                          size_t count) {
    size_t bytes = sizeof(solution) + count * sizeof *lists;
    for (size_t i = 0; i < count; i++) bytes += lists[i].count * sizeof(wbm_fit);
    solution *made = wbm_alloc(allocator, 1, bytes);
    if (!made) return NULL;
    *made = (solution){.allocator = allocator, .cache = wbm_hold(cache), .key = key};
    wbm_counted_init(&made->counted, destroy_solution);
    wbm_fit *next = (wbm_fit *)(made->lists + count);
    for (size_t i = 0; i < count; i++) {
        made->lists[i] = (wbm_fits){.items = next, .count = lists[i].count};
        for (size_t k = 0; k < lists[i].count; k++) *next++ = lists[i].items[k];
    }
    if (wbm_weak_map_put(cache, key, made)) return made;
    wbm_drop(made);
    return NULL;
}

const wbm_fits *wbm_solve_heights_cached(const wbm_node_plan *plan, const wbm_ribbon *held) {
    wbm_context *context = plan->world->context;
    wbm_weak_map *cache = wbm_context_weak_cache(context, WBM_CACHE_HEIGHT_SOLUTIONS);
    wbm_arena_require(plan->arena, cache != NULL);
    uint64_t key = held ? (uint64_t)(held - plan->ribbons) + 1 : 0;
    for (size_t i = 0; i < plan->ribbon_count; i++) key = hash_ribbon(key, &plan->ribbons[i]);

    const solution *known = wbm_weak_map_find(cache, key);
    if (!known) {
        const wbm_fits *lists = wbm_solve_heights(plan, held);
        if (!lists) return NULL;
        known = remember(context->allocator, cache, key, lists, plan->ribbon_count);
        wbm_arena_require(plan->arena, known != NULL);
    }
    wbm_drop(plan->node->solution);
    plan->node->solution = known;
    return known->lists;
}
