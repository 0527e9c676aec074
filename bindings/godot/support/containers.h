/* Memory, lists and hash tables. As everywhere in Godot, running out of memory ends the program. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

void *new_zeroed(size_t count, size_t size) __attribute__((returns_nonnull));
#define NEW(type) ((type *)new_zeroed(1, sizeof(type)))
char *copy_text(const char *text) __attribute__((returns_nonnull));

/* A zeroed one is empty. */
#define LIST(type)                                                                                                     \
    struct {                                                                                                           \
        type *items;                                                                                                   \
        size_t count, capacity;                                                                                        \
    }

void *list_grow(void *items, size_t *capacity, size_t size) __attribute__((returns_nonnull));

#define PUSH(list, ...)                                                                                                \
    do {                                                                                                               \
        if ((list)->count == (list)->capacity)                                                                         \
            (list)->items =                                                                                            \
                (__typeof__((list)->items))list_grow((void *)(list)->items, &(list)->capacity, sizeof *(list)->items); \
        (list)->items[(list)->count] = (__VA_ARGS__);                                                                  \
        (list)->count++;                                                                                               \
    } while (0)

#define FREE_LIST(list) (free((void *)(list)->items), (list)->items = NULL, (list)->count = (list)->capacity = 0)

typedef struct table_entry {
    uint64_t key;
    void *value;
} table_entry;

/* From keys to pointers. A zeroed one is empty. Its entries lie close together, and a removal moves the last one. */
typedef struct table {
    LIST(table_entry) entries;
    uint32_t *slots; /* An entry's index plus one, or 0. */
    size_t slot_count;
} table;

void *table_get(const table *from, uint64_t key);
/* The key must be new. */
void table_put(table *into, uint64_t key, void *value);
/* Gives what it removed, or NULL. */
void *table_remove(table *from, uint64_t key);
void table_free(table *whole);

uint64_t hash_word(uint64_t hash, uint64_t word);
uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size);
uint64_t hash_text(uint64_t hash, const char *text);
