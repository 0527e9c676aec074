/* Memory that is freed all at once. Work on an arena runs inside wbm_arena_run, which it leaves by a jump when
 * memory runs out: so geometry reads as geometry, with no check after each push. Such work may own nothing but what
 * its caller can find and free afterwards, and may hold no lock.
 *
 * An arena knows where to jump only while a run on it lasts, and only the thread of that run may use it. Work that
 * needs two arenas takes a child of its run: wbm_arena_scratch or wbm_arena_run_child. */
#pragma once

#include "base/containers/array.h"
#include "base/internal_api.h"

typedef struct wbm_arena {
    const wbm_allocator *allocator;
    struct wbm_arena_block *blocks;
    char *next, *end;
    struct wbm_arena_scope *scope; /* Of the innermost run on it. */
    struct wbm_arena_holding *holdings;
    const void *arriving;     /* Held, while wbm_arena_keep finds room for it. */
    struct wbm_arena *parent; /* Of a scratch arena, which fails as that does. */
} wbm_arena;

/* Gives what `work` returns, or WBM_ERROR_MEMORY. */
WBM_INTERNAL_API wbm_status wbm_arena_run(wbm_arena *arena, wbm_status (*work)(void *user, wbm_error *error),
                                          void *user, wbm_error *error);
/* The same for an arena that is filled from within a run on `parent`. The work may use both, and ends with
 * WBM_ERROR_MEMORY whichever runs out. */
WBM_INTERNAL_API wbm_status wbm_arena_run_child(wbm_arena *parent, wbm_arena *child,
                                                wbm_status (*work)(void *user, wbm_error *error), void *user,
                                                wbm_error *error);
/* Inside wbm_arena_run: a child arena for what only that run needs. It is freed when the run ends, in any way. */
WBM_INTERNAL_API wbm_arena *wbm_arena_scratch(wbm_arena *arena);
WBM_INTERNAL_API void wbm_arena_free(wbm_arena *arena);

/* Inside wbm_arena_run only; these never give NULL. */
WBM_INTERNAL_API void *wbm_arena_alloc(wbm_arena *arena, size_t count, size_t size);
WBM_INTERNAL_API void *wbm_arena_zeroed(wbm_arena *arena, size_t count, size_t size);
WBM_INTERNAL_API void *wbm_arena_copy(wbm_arena *arena, const void *items, size_t count, size_t size);
WBM_INTERNAL_API const char *wbm_arena_text(wbm_arena *arena, const char *text);
WBM_INTERNAL_API void wbm_arena_grow(wbm_arena *arena, void *items, size_t *capacity, size_t wanted, size_t size);
/* Leaves the work as out of memory. */
WBM_INTERNAL_API void wbm_arena_fail(wbm_arena *arena) __attribute__((noreturn));
/* The same unless `allocated`: for what the work allocates elsewhere. */
static inline void wbm_arena_require(wbm_arena *arena, bool allocated) {
    if (!allocated) wbm_arena_fail(arena);
}

/* Takes over a count on an object, which is dropped when the arena is freed. NULL stands for one that could not be
 * made, and leaves the work as out of memory. */
void *wbm_arena_keep(wbm_arena *arena, const void *object);
/* Room for counted objects, all NULL, which are dropped when the arena is freed. */
const void **wbm_arena_slots(wbm_arena *arena, size_t count);

#define WBM_ARENA_NEW(arena, type, count) ((type *)wbm_arena_zeroed(arena, count, sizeof(type)))

/* For a WBM_ARRAY whose items live in the arena. */
#define WBM_ARENA_RESERVE(arena, array, extra)                                                                         \
    ((array)->count + (extra) <= (array)->capacity ? (void)0                                                           \
                                                   : wbm_arena_grow(arena, &(array)->items, &(array)->capacity,        \
                                                                    (array)->count + (extra), sizeof *(array)->items))

#define WBM_APPEND(arena, array, ...)                                                                                  \
    (WBM_ARENA_RESERVE(arena, array, 1), (array)->items[(array)->count] = (__VA_ARGS__), (void)(array)->count++)
