/* A map from keys to counted objects whose copies share their memory: a copy costs one count, and an edit copies only
 * the path to its key. That is what makes a snapshot cheap. A key may have several objects. A zeroed table is empty.
 * Any thread may read a table while other threads edit copies of it. */
#pragma once

#include "base/counted.h"
#include "base/memory.h"

typedef struct wbm_table_entry {
    uint64_t key;
    void *object;
} wbm_table_entry;

typedef struct wbm_table {
    struct wbm_table_node *root;
    size_t count;
    /* Keys that differ only in so many low bits are stored side by side. It changes only in an empty table. */
    unsigned span_bits;
} wbm_table;

/* Entries by rising key, and those of one key in no particular order. Valid until this copy of the table is edited. */
typedef struct wbm_table_run {
    const wbm_table_entry *entries;
    size_t count;
} wbm_table_run;

wbm_table wbm_table_copy(const wbm_table *table);
void wbm_table_free(wbm_table *table);

wbm_table_run wbm_table_find(const wbm_table *table, uint64_t key);
/* All keys from `first` to `last`, which differ only in the table's `span_bits`. */
wbm_table_run wbm_table_find_span(const wbm_table *table, uint64_t first, uint64_t last);

static inline void *wbm_table_get(const wbm_table *table, uint64_t key) {
    const wbm_table_run run = wbm_table_find(table, key);
    return run.count ? run.entries[0].object : NULL;
}

/* The table holds a count on each entry's object. These are false when out of memory, and then change nothing. The
 * allocator must outlive the table. */
bool wbm_table_add(wbm_table *table, const wbm_allocator *allocator, uint64_t key, const void *object);
bool wbm_table_remove(wbm_table *table, const wbm_allocator *allocator, uint64_t key, const void *object);

/* Visits each entry of `table` that `other` lacks, in no particular order. What the two share is never looked at. */
void wbm_table_visit_extra(const wbm_table *table, const wbm_table *other,
                           void (*visit)(void *user, const wbm_table_entry *entry), void *user);

/* Walks all entries, in no particular order, from a zeroed cursor. NULL at the end. */
typedef struct wbm_table_cursor {
    size_t leaf, entry;
} wbm_table_cursor;

WBM_INTERNAL_API const wbm_table_entry *wbm_table_next(const wbm_table *table, wbm_table_cursor *cursor);

/* Lists its objects, sorted unless `compare` is NULL. The caller frees the list. NULL when out of memory. */
const void **wbm_table_objects(const wbm_table *table, const wbm_allocator *allocator,
                               int (*compare)(const void *, const void *));
