/* The registry is a slot map with generational handles, and counts that need no lock.
 *
 * Slots lie in pages that never move. Each keeps its generation and its count in one atomic word, so one compare-
 * and-swap both checks that a handle is not stale and changes the count, and a count of zero is final. The last
 * release pushes the slot on a lock-free stack. Only the sweep frees, and it takes that whole stack at once, so the
 * stack has no ABA problem. */
#include "registry/registry.h"

#include "base/assert.h"
#include "base/containers/array.h"
#include "base/counted.h"
#include "base/error.h"
#include "base/lock.h"
#include "base/spare_blocks.h"

#include <pthread.h>
#include <stdio.h>

enum { PAGE_BITS = 10, PAGE_SLOTS = 1 << PAGE_BITS, PAGES = 4096 };

/* An id and a slot's word both keep the generation in their upper half; the lower is the index or the count. */
#define LOWER_HALF 0xffffffffu
#define ONE_GENERATION (UINT64_C(1) << 32)

typedef struct slot {
    _Atomic uint64_t word;
    uint32_t next; /* On the unused or the free list; 0 ends it. */
    wbm_resource_desc resource;
} slot;

struct wbm_registry {
    wbm_counted counted;
    wbm_allocator allocator;
    _Atomic uint32_t unused;
    atomic_size_t alive[WBM_RESOURCE_TYPE_COUNT], bytes;

    pthread_mutex_t slot_lock; /* Guards the next two, and the adding of pages. */
    uint32_t free, slot_count;

    pthread_mutex_t sweep_lock; /* Held through a sweep; guards the next three. */
    WBM_ARRAY(wbm_sweep_listener) listeners;
    size_t claims;
    pthread_t sweeper;

    wbm_spare_blocks spares;
    _Atomic(slot *) pages[PAGES];
};

static slot *slot_at(const wbm_registry *registry, uint32_t index) {
    if (index >> PAGE_BITS >= PAGES) return NULL;
    slot *page = atomic_load_explicit(&registry->pages[index >> PAGE_BITS], memory_order_acquire);
    return page ? &page[index % PAGE_SLOTS] : NULL;
}

static bool is_alive(uint64_t word, uint64_t id) { return (word ^ id) < ONE_GENERATION && (word & LOWER_HALF) != 0; }

uint32_t wbm_resource_index(uint64_t id) { return (uint32_t)id; }

wbm_status wbm_resource_retain(wbm_registry *registry, uint64_t id) {
    if (!id) return WBM_OK;
    slot *held = slot_at(registry, wbm_resource_index(id));
    if (!held) return WBM_ERROR_STALE;
    uint64_t word = atomic_load_explicit(&held->word, memory_order_relaxed);
    do {
        if (!is_alive(word, id)) return WBM_ERROR_STALE;
        if ((word & LOWER_HALF) == LOWER_HALF) return WBM_ERROR_LIMIT;
    } while (!atomic_compare_exchange_weak(&held->word, &word, word + 1));
    return WBM_OK;
}

wbm_status wbm_resource_release(wbm_registry *registry, uint64_t id) {
    if (!id) return WBM_OK;
    slot *held = slot_at(registry, wbm_resource_index(id));
    if (!held) return WBM_ERROR_STALE;
    uint64_t word = atomic_load_explicit(&held->word, memory_order_relaxed);
    do {
        if (!is_alive(word, id)) return WBM_ERROR_STALE;
    } while (!atomic_compare_exchange_weak(&held->word, &word, word - 1));
    if ((word & LOWER_HALF) == 1) {
        /* The sweep takes the whole list at once, so a push cannot meet a recycled head. */
        uint32_t head = atomic_load_explicit(&registry->unused, memory_order_relaxed);
        do {
            held->next = head;
        } while (!atomic_compare_exchange_weak(&registry->unused, &head, wbm_resource_index(id)));
    }
    return WBM_OK;
}

const void *wbm_registry_get(const wbm_registry *registry, uint64_t id, wbm_resource_type type) {
    const slot *held = slot_at(registry, wbm_resource_index(id));
    if (!held || !is_alive(atomic_load_explicit(&held->word, memory_order_acquire), id)) return NULL;
    return held->resource.type == type ? held->resource.data : NULL;
}

wbm_status wbm_registry_check(const wbm_registry *registry, uint64_t id, wbm_resource_type type, const char *path,
                              wbm_error *error) {
    if (!id || wbm_registry_get(registry, id, type)) return WBM_OK;
    return wbm_fail(error, WBM_ERROR_STALE, path, "is not a living %s: it has been released",
                    wbm_resource_type_name(type));
}

/* Called with the slot lock. Gives 0 when there is no slot to be had. */
static uint32_t take_slot(wbm_registry *registry) {
    uint32_t index = registry->free;
    if (index) {
        registry->free = slot_at(registry, index)->next;
        return index;
    }
    index = registry->slot_count;
    if (index >> PAGE_BITS >= PAGES) return 0;
    if (!slot_at(registry, index)) {
        slot *page = wbm_alloc_zeroed(&registry->allocator, PAGE_SLOTS, sizeof *page);
        if (!page) return 0;
        atomic_store_explicit(&registry->pages[index >> PAGE_BITS], page, memory_order_release);
    }
    return registry->slot_count++;
}

static void free_resource(wbm_registry *registry, const wbm_resource_desc *resource) {
    if (resource->dispose) resource->dispose(registry, resource->data);
    if (resource->type == WBM_RESOURCE_TILE) {
        wbm_spare_blocks_give(&registry->spares, &registry->allocator, resource->data, resource->bytes);
    } else {
        wbm_free(&registry->allocator, resource->data);
    }
}

void *wbm_registry_alloc_tile(wbm_registry *registry, size_t bytes) {
    return wbm_spare_blocks_take(&registry->spares, &registry->allocator, bytes);
}

wbm_status wbm_registry_add(wbm_registry *registry, const wbm_resource_desc *desc, uint64_t *id, wbm_error *error) {
    wbm_lock_briefly(&registry->slot_lock);
    const uint32_t index = take_slot(registry);
    pthread_mutex_unlock(&registry->slot_lock);
    if (!index) {
        free_resource(registry, desc);
        return wbm_fail_memory(error);
    }
    slot *taken = slot_at(registry, index);
    WBM_ASSERT((atomic_load(&taken->word) & LOWER_HALF) == 0);
    taken->resource = *desc;
    atomic_fetch_add(&registry->alive[desc->type], 1);
    atomic_fetch_add(&registry->bytes, desc->bytes);
    const uint64_t generation = atomic_load_explicit(&taken->word, memory_order_relaxed) + ONE_GENERATION;
    atomic_store_explicit(&taken->word, generation + 1, memory_order_release);
    *id = generation + index;
    return WBM_OK;
}

static wbm_resource_info describe(const slot *held, uint32_t index, uint64_t word) {
    return (wbm_resource_info){.type = held->resource.type,
                               .id = (word & ~(uint64_t)LOWER_HALF) + index,
                               .name = held->resource.name,
                               .bytes = held->resource.bytes,
                               .count = (uint32_t)word};
}

static void sweep_slot(wbm_registry *registry, uint32_t index) {
    slot *dead = slot_at(registry, index);
    const uint64_t word = atomic_load(&dead->word);
    WBM_ASSERT((word & LOWER_HALF) == 0);
    const wbm_resource_info info = describe(dead, index, word);
    for (size_t i = 0; i < registry->listeners.count; i++) {
        registry->listeners.items[i].unused(registry->listeners.items[i].user, &info);
    }
    free_resource(registry, &dead->resource);
    atomic_fetch_sub(&registry->alive[info.type], 1);
    atomic_fetch_sub(&registry->bytes, info.bytes);
    /* A slot whose generations are used up is retired, so that no id ever comes back. */
    if (word >> 32 == LOWER_HALF) return;
    wbm_lock_briefly(&registry->slot_lock);
    dead->next = registry->free;
    registry->free = index;
    pthread_mutex_unlock(&registry->slot_lock);
}

static bool is_claimed_elsewhere(const wbm_registry *registry) {
    return registry->claims > 0 && !pthread_equal(registry->sweeper, pthread_self());
}

size_t wbm_registry_sweep(wbm_registry *registry) {
    size_t swept = 0;
    wbm_lock_briefly(&registry->sweep_lock);
    uint32_t index = 0;
    while (!is_claimed_elsewhere(registry) && (index = atomic_exchange(&registry->unused, 0)) != 0) {
        for (; index; swept++) {
            const uint32_t next = slot_at(registry, index)->next;
            sweep_slot(registry, index);
            index = next;
        }
    }
    pthread_mutex_unlock(&registry->sweep_lock);
    return swept;
}

wbm_status wbm_registry_listen(wbm_registry *registry, wbm_sweep_listener listener, wbm_error *error) {
    if (!listener.unused) return wbm_fail(error, WBM_ERROR_INVALID, "unused", "is NULL");
    wbm_status status = WBM_OK;
    wbm_lock_briefly(&registry->sweep_lock);
    if (listener.claims_sweep && is_claimed_elsewhere(registry)) {
        status = wbm_fail(error, WBM_ERROR_INVALID, "claims_sweep", "another thread has claimed the sweep");
    } else if (!WBM_PUSH(&registry->allocator, &registry->listeners, listener)) {
        status = wbm_fail_memory(error);
    } else if (listener.claims_sweep) {
        registry->claims++;
        registry->sweeper = pthread_self();
    }
    pthread_mutex_unlock(&registry->sweep_lock);
    return status;
}

void wbm_registry_unlisten(wbm_registry *registry, wbm_sweep_listener listener) {
    wbm_lock_briefly(&registry->sweep_lock);
    for (size_t i = 0; i < registry->listeners.count; i++) {
        wbm_sweep_listener *known = &registry->listeners.items[i];
        if (known->unused != listener.unused || known->user != listener.user) continue;
        registry->claims -= known->claims_sweep;
        *known = registry->listeners.items[--registry->listeners.count];
        break;
    }
    pthread_mutex_unlock(&registry->sweep_lock);
}

wbm_resource_counts wbm_registry_counts(const wbm_registry *registry) {
    return (wbm_resource_counts){.meshes = atomic_load(&registry->alive[WBM_RESOURCE_MESH]),
                                 .materials = atomic_load(&registry->alive[WBM_RESOURCE_MATERIAL]),
                                 .textures = atomic_load(&registry->alive[WBM_RESOURCE_TEXTURE]),
                                 .models = atomic_load(&registry->alive[WBM_RESOURCE_MODEL]),
                                 .tiles = atomic_load(&registry->alive[WBM_RESOURCE_TILE]),
                                 .bytes = atomic_load(&registry->bytes)};
}

void wbm_registry_visit(wbm_registry *registry, wbm_resource_visitor *visit, void *user) {
    /* With no sweep running, what is alive when it is read stays in memory for the visit. */
    wbm_lock_briefly(&registry->sweep_lock);
    const slot *held = NULL;
    for (uint32_t index = 1; (held = slot_at(registry, index)) != NULL; index++) {
        const uint64_t word = atomic_load(&held->word);
        if ((word & LOWER_HALF) == 0) continue;
        const wbm_resource_info info = describe(held, index, word);
        visit(user, &info);
    }
    pthread_mutex_unlock(&registry->sweep_lock);
}

const char *wbm_resource_type_name(wbm_resource_type type) {
    static const char *const names[WBM_RESOURCE_TYPE_COUNT] = {"mesh", "material", "texture", "model", "tile"};
    return (size_t)type < WBM_RESOURCE_TYPE_COUNT ? names[type] : "resource";
}

static void destroy_registry(void *object) {
    wbm_registry *registry = object;
    registry->listeners.count = registry->claims = 0;
    /* What leaked goes too. Only the sweep frees, so a leaked model may still release its leaked material. */
    for (uint32_t index = 1; index < registry->slot_count; index++) {
        slot *leaked = slot_at(registry, index);
        const uint64_t word = atomic_load(&leaked->word);
        if ((word & LOWER_HALF) == 0) continue;
        const uint64_t generation = word & ~(uint64_t)LOWER_HALF;
        atomic_store(&leaked->word, generation + 1);
        wbm_resource_release(registry, generation + index);
    }
    wbm_registry_sweep(registry);
    const wbm_allocator allocator = registry->allocator;
    wbm_spare_blocks_free(&registry->spares, &allocator);
    for (size_t i = 0; i < PAGES; i++) wbm_free(&allocator, atomic_load(&registry->pages[i]));
    WBM_ARRAY_FREE(&allocator, &registry->listeners);
    pthread_mutex_destroy(&registry->slot_lock);
    pthread_mutex_destroy(&registry->sweep_lock);
    wbm_free(&allocator, registry);
}

wbm_status wbm_registry_create(wbm_allocator allocator, size_t spare_bytes, wbm_registry **registry, wbm_error *error) {
    wbm_registry *made = WBM_NEW(&allocator, wbm_registry);
    if (!made) return wbm_fail_memory(error);
    wbm_counted_init(&made->counted, destroy_registry);
    made->allocator = allocator;
    made->slot_count = 1; /* Index 0 ends lists. */
    wbm_spare_blocks_init(&made->spares, spare_bytes);
    pthread_mutex_init(&made->slot_lock, NULL);
    pthread_mutex_init(&made->sweep_lock, NULL);
    *registry = made;
    return WBM_OK;
}

static void log_leak(void *user, const wbm_resource_info *leaked) {
    const wbm_log *log = user;
    char message[256];
    snprintf(message, sizeof message, "leaked: %s \"%.128s\", %zu bytes, count %u",
             wbm_resource_type_name(leaked->type), leaked->name, leaked->bytes, (unsigned)leaked->count);
    wbm_log_write(log, WBM_LOG_WARNING, message);
}

void wbm_registry_close(wbm_registry *registry, wbm_log log) {
    if (!registry) return;
    wbm_registry_sweep(registry);
    wbm_lock_briefly(&registry->sweep_lock);
    registry->listeners.count = registry->claims = 0;
    pthread_mutex_unlock(&registry->sweep_lock);
    if (log.write && wbm_is_only_holder(registry)) wbm_registry_visit(registry, log_leak, &log);
    wbm_drop(registry);
}

wbm_registry *wbm_registry_retain(wbm_registry *registry) { return wbm_hold(registry); }
void wbm_registry_release(wbm_registry *registry) { wbm_drop(registry); }
const wbm_allocator *wbm_registry_allocator(const wbm_registry *registry) { return &registry->allocator; }
