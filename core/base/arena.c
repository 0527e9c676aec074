/* A bump allocator over a chain of blocks that grow by half each time. A run is a setjmp, and running out of memory is
 * the longjmp back to it. */
#include "base/arena.h"

#include "base/assert.h"
#include "base/counted.h"
#include "base/error.h"
#include "base/sanitizer.h"

#include <setjmp.h>
#include <stdalign.h>
#include <string.h>

enum { SMALLEST_BLOCK = 1024, LARGEST_BLOCK = 64 * 1024 };

struct wbm_arena_block {
    struct wbm_arena_block *previous;
    size_t next_room; /* The size for the next block that is shared. */
    alignas(max_align_t) char bytes[];
};

struct wbm_arena_holding {
    struct wbm_arena_holding *previous;
    size_t count;
    const void *objects[];
};

struct wbm_arena_scope {
    jmp_buf escape;
    wbm_arena scratch;
};

/* The scope is the caller's, because a jump may clobber the locals of the function that set it. */
__attribute__((noinline)) static wbm_status
run_in(struct wbm_arena_scope *scope, wbm_status (*work)(void *user, wbm_error *error), void *user, wbm_error *error) {
    if (setjmp(scope->escape)) return wbm_fail_memory(error);
    return work(user, error);
}

static wbm_arena *root_of(wbm_arena *arena) { return arena->parent ? arena->parent : arena; }

wbm_status wbm_arena_run_child(wbm_arena *parent, wbm_arena *child, wbm_status (*work)(void *user, wbm_error *error),
                               void *user, wbm_error *error) {
    WBM_ASSERT(!child->parent);
    parent = root_of(parent);
    struct wbm_arena_scope scope, *const outer[2] = {parent->scope, child->scope};
    scope.scratch = (wbm_arena){.allocator = child->allocator, .parent = child};
    parent->scope = child->scope = &scope;
    const wbm_status status = run_in(&scope, work, user, error);
    parent->scope = outer[0];
    child->scope = outer[1];
    wbm_arena_free(&scope.scratch);
    return status;
}

wbm_status wbm_arena_run(wbm_arena *arena, wbm_status (*work)(void *user, wbm_error *error), void *user,
                         wbm_error *error) {
    return wbm_arena_run_child(arena, arena, work, user, error);
}

wbm_arena *wbm_arena_scratch(wbm_arena *arena) {
    WBM_ASSERT(root_of(arena)->scope);
    return &root_of(arena)->scope->scratch;
}

void wbm_arena_free(wbm_arena *arena) {
    WBM_ASSERT(!arena->scope);
    for (const struct wbm_arena_holding *held = arena->holdings; held; held = held->previous) {
        for (size_t i = 0; i < held->count; i++) wbm_drop(held->objects[i]);
    }
    wbm_drop(arena->arriving);
    /* The arena itself may live in one of its blocks. */
    const wbm_allocator allocator = arena->blocks ? *arena->allocator : (wbm_allocator){0};
    struct wbm_arena_block *block = arena->blocks;
    *arena = (wbm_arena){.allocator = arena->allocator};
    while (block) {
        struct wbm_arena_block *previous = block->previous;
        wbm_free(&allocator, block);
        block = previous;
    }
}

void wbm_arena_fail(wbm_arena *arena) {
    WBM_ASSERT(root_of(arena)->scope);
    longjmp(root_of(arena)->scope->escape, 1);
}

static size_t room_for(const wbm_arena *arena) { return arena->blocks ? arena->blocks->next_room : SMALLEST_BLOCK; }

static char *add_block(wbm_arena *arena, size_t size) {
    struct wbm_arena_block *block = wbm_alloc(arena->allocator, 1, sizeof *block + size);
    wbm_arena_require(arena, block != NULL);
    const size_t grown = (room_for(arena) / 2 * 3 + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    block->next_room = grown < LARGEST_BLOCK ? grown : LARGEST_BLOCK;
    block->previous = arena->blocks;
    arena->blocks = block;
    return block->bytes;
}

void *wbm_arena_alloc(wbm_arena *arena, size_t count, size_t size) {
    size_t bytes = 0;
    wbm_arena_require(arena, !__builtin_mul_overflow(count, size, &bytes) && bytes < SIZE_MAX / 2);
    /* A block of its own lets AddressSanitizer see an overrun. */
    if (WBM_UNDER_ASAN || bytes > LARGEST_BLOCK / 4) return add_block(arena, bytes);
    bytes = (bytes + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    if (!arena->next || bytes > (size_t)(arena->end - arena->next)) {
        /* Many arenas are small and live long. A large item would leave most of a new block unused. */
        const size_t room = room_for(arena);
        if (bytes > room / 4) return add_block(arena, bytes);
        arena->next = add_block(arena, room);
        arena->end = arena->next + room;
    }
    arena->next += bytes;
    return arena->next - bytes;
}

void *wbm_arena_zeroed(wbm_arena *arena, size_t count, size_t size) {
    return memset(wbm_arena_alloc(arena, count, size), 0, count * size);
}

void *wbm_arena_copy(wbm_arena *arena, const void *items, size_t count, size_t size) {
    void *copy = wbm_arena_alloc(arena, count, size);
    return count ? memcpy(copy, items, count * size) : copy;
}

const char *wbm_arena_text(wbm_arena *arena, const char *text) {
    return text ? wbm_arena_copy(arena, text, strlen(text) + 1, 1) : "";
}

void wbm_arena_grow(wbm_arena *arena, void *items, size_t *capacity, size_t wanted, size_t size) {
    const size_t doubled = *capacity < 4 ? 8 : *capacity * 2;
    const size_t room = wanted > doubled ? wanted : doubled;
    void *old = NULL;
    memcpy(&old, items, sizeof old);
    void *memory = wbm_arena_alloc(arena, room, size);
    if (old) memcpy(memory, old, *capacity * size);
    memcpy(items, &memory, sizeof memory);
    *capacity = room;
}

const void **wbm_arena_slots(wbm_arena *arena, size_t count) {
    struct wbm_arena_holding *held = wbm_arena_zeroed(arena, 1, sizeof *held + count * sizeof *held->objects);
    held->previous = arena->holdings;
    held->count = count;
    arena->holdings = held;
    return held->objects;
}

void *wbm_arena_keep(wbm_arena *arena, const void *object) {
    wbm_arena_require(arena, object != NULL);
    wbm_drop(arena->arriving);
    arena->arriving = object;
    *wbm_arena_slots(arena, 1) = object;
    arena->arriving = NULL;
    return (void *)object;
}
