/* The table is an index over a list: open addressing with linear probing, and backward shifts on removal. */
#include "support/containers.h"

#include <string.h>

static void *require(void *memory) {
    if (!memory) abort();
    return memory;
}

void *new_zeroed(size_t count, size_t size) { return require(calloc(count ? count : 1, size)); }

char *copy_text(const char *text) {
    const size_t size = strlen(text) + 1;
    return memcpy(new_zeroed(size, 1), text, size);
}

void *list_grow(void *items, size_t *capacity, size_t size) {
    *capacity = *capacity ? 2 * *capacity : 4;
    return require(realloc(items, *capacity * size));
}

/* With the finalizer of SplitMix64. */
uint64_t hash_word(uint64_t hash, uint64_t word) {
    uint64_t mixed = hash * 0x9e3779b97f4a7c15 + word + 1;
    mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9;
    mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111eb;
    return mixed ^ mixed >> 31;
}

uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size) {
    for (size_t at = 0; at < size; at += sizeof hash) {
        uint64_t word = 0;
        memcpy(&word, (const char *)bytes + at, size - at < sizeof word ? size - at : sizeof word);
        hash = hash_word(hash, word);
    }
    return hash_word(hash, size);
}

uint64_t hash_text(uint64_t hash, const char *text) { return hash_bytes(hash, text, strlen(text)); }

static size_t home_of(const table *in, uint64_t key) { return (size_t)hash_word(0, key) & (in->slot_count - 1); }

/* The slot that has the key, or the free one where it belongs. */
static size_t slot_of(const table *in, uint64_t key) {
    size_t at = home_of(in, key);
    while (in->slots[at] && in->entries.items[in->slots[at] - 1].key != key) at = (at + 1) & (in->slot_count - 1);
    return at;
}

void *table_get(const table *from, uint64_t key) {
    const uint32_t slot = from->entries.count ? from->slots[slot_of(from, key)] : 0;
    return slot ? from->entries.items[slot - 1].value : NULL;
}

void table_put(table *into, uint64_t key, void *value) {
    PUSH(&into->entries, (table_entry){key, value});
    size_t first = into->entries.count - 1;
    if (2 * into->entries.count > into->slot_count) {
        free(into->slots);
        into->slot_count = 2 * into->entries.capacity;
        into->slots = new_zeroed(into->slot_count, sizeof *into->slots);
        first = 0;
    }
    for (size_t i = first; i < into->entries.count; i++)
        into->slots[slot_of(into, into->entries.items[i].key)] = (uint32_t)i + 1;
}

static void free_slot(table *in, size_t hole) {
    const size_t mask = in->slot_count - 1;
    for (size_t at = (hole + 1) & mask; in->slots[at]; at = (at + 1) & mask) {
        const size_t home = home_of(in, in->entries.items[in->slots[at] - 1].key);
        if (((at - home) & mask) < ((at - hole) & mask)) continue;
        in->slots[hole] = in->slots[at];
        hole = at;
    }
    in->slots[hole] = 0;
}

void *table_remove(table *from, uint64_t key) {
    void *value = table_get(from, key);
    if (!value) return NULL;
    const size_t at = slot_of(from, key);
    const uint32_t place = from->slots[at];
    const table_entry last = from->entries.items[from->entries.count - 1];
    free_slot(from, at);
    if (last.key != key) from->slots[slot_of(from, last.key)] = place;
    from->entries.items[place - 1] = last;
    from->entries.count--;
    return value;
}

void table_free(table *whole) {
    free(whole->entries.items);
    free(whole->slots);
    *whole = (table){0};
}
