/* A persistent hash trie with path copying: two levels of 64 branches, and sorted arrays as its leaves.
 *
 * Nodes are counted. An edit walks from the root to its key's leaf, and copies each node on the way that has another
 * holder. So a node that two tables share never changes, and two tables whose leaf is the same node have the same
 * entries there. */
#include "base/containers/table.h"

#include "base/assert.h"
#include "base/containers/array.h"
#include "base/hash.h"

enum { BRANCH_BITS = 6, BRANCHES = 1 << BRANCH_BITS, DEPTH = 2, LEAVES = 1 << (BRANCH_BITS * DEPTH) };

/* A leaf's entries are sorted by key. A branch has BRANCHES of them, whose objects are nodes or NULL. */
typedef struct wbm_table_node {
    wbm_counted counted;
    const wbm_allocator *allocator;
    uint32_t count, capacity;
    wbm_table_entry entries[];
} node;

static void destroy_node(void *object) {
    node *dead = object;
    for (uint32_t i = 0; i < dead->count; i++) wbm_drop(dead->entries[i].object);
    wbm_free(dead->allocator, dead);
}

/* `shared` itself if nobody else holds it and it has the room, else a copy that takes over its count. */
static node *own(node *shared, const wbm_allocator *allocator, uint32_t room) {
    if (shared && room <= shared->capacity && wbm_is_only_holder(shared)) return shared;
    const uint32_t capacity = room == BRANCHES ? room : room + room / 2;
    node *copy = wbm_alloc_zeroed(allocator, 1, sizeof *copy + capacity * sizeof copy->entries[0]);
    if (!copy) return NULL;
    wbm_counted_init(&copy->counted, destroy_node);
    copy->allocator = allocator;
    copy->capacity = capacity;
    if (!shared) return copy;
    copy->count = shared->count;
    memcpy(copy->entries, shared->entries, shared->count * sizeof copy->entries[0]);
    /* A node that has only grown hands on its counts, which spares a visit to each object. */
    if (wbm_is_only_holder(shared)) shared->count = 0;
    for (uint32_t i = 0; i < shared->count; i++) wbm_hold(copy->entries[i].object);
    wbm_drop(shared);
    return copy;
}

static size_t leaf_of(const wbm_table *table, uint64_t key) {
    return (size_t)(wbm_mix(key >> table->span_bits) % LEAVES);
}

static const node *find_leaf(const wbm_table *table, size_t leaf) {
    const node *branch = table->root ? table->root->entries[leaf / BRANCHES].object : NULL;
    return branch ? branch->entries[leaf % BRANCHES].object : NULL;
}

/* The key's leaf, free to edit and with room for one more. */
static node *own_leaf(wbm_table *table, const wbm_allocator *allocator, uint64_t key) {
    node *root = own(table->root, allocator, BRANCHES);
    if (!root) return NULL;
    root->count = BRANCHES;
    table->root = root;

    void **link = &root->entries[leaf_of(table, key) / BRANCHES].object;
    node *branch = own(*link, allocator, BRANCHES);
    if (!branch) return NULL;
    branch->count = BRANCHES;
    *link = branch;

    link = &branch->entries[leaf_of(table, key) % BRANCHES].object;
    node *leaf = own(*link, allocator, *link ? ((node *)*link)->count + 1 : 1);
    if (leaf) *link = leaf;
    return leaf;
}

static uint32_t first_from(const node *leaf, uint64_t key) {
    uint32_t low = 0, high = leaf->count;
    while (low < high) {
        const uint32_t middle = (low + high) / 2;
        if (leaf->entries[middle].key < key) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

wbm_table wbm_table_copy(const wbm_table *table) {
    return (wbm_table){wbm_hold(table->root), table->count, table->span_bits};
}

void wbm_table_free(wbm_table *table) {
    wbm_drop(table->root);
    *table = (wbm_table){0};
}

wbm_table_run wbm_table_find_span(const wbm_table *table, uint64_t first, uint64_t last) {
    WBM_ASSERT(!table->count || first >> table->span_bits == last >> table->span_bits);
    const node *leaf = find_leaf(table, leaf_of(table, first));
    if (!leaf) return (wbm_table_run){0};
    const uint32_t start = first_from(leaf, first);
    uint32_t end = start;
    while (end < leaf->count && leaf->entries[end].key <= last) end++;
    return (wbm_table_run){leaf->entries + start, end - start};
}

wbm_table_run wbm_table_find(const wbm_table *table, uint64_t key) { return wbm_table_find_span(table, key, key); }

bool wbm_table_add(wbm_table *table, const wbm_allocator *allocator, uint64_t key, const void *object) {
    node *leaf = own_leaf(table, allocator, key);
    if (!leaf) return false;
    const uint32_t at = first_from(leaf, key);
    WBM_ASSERT(leaf->count < leaf->capacity && wbm_is_only_holder(leaf));
    memmove(leaf->entries + at + 1, leaf->entries + at, (leaf->count - at) * sizeof leaf->entries[0]);
    leaf->entries[at] = (wbm_table_entry){key, wbm_hold(object)};
    leaf->count++;
    table->count++;
    return true;
}

bool wbm_table_remove(wbm_table *table, const wbm_allocator *allocator, uint64_t key, const void *object) {
    node *leaf = own_leaf(table, allocator, key);
    if (!leaf) return false;
    for (uint32_t at = first_from(leaf, key); at < leaf->count && leaf->entries[at].key == key; at++) {
        if (leaf->entries[at].object != object) continue;
        leaf->count--;
        memmove(leaf->entries + at, leaf->entries + at + 1, (leaf->count - at) * sizeof leaf->entries[0]);
        table->count--;
        wbm_drop(object);
        break;
    }
    return true;
}

static bool has_entry(const wbm_table *table, const wbm_table_entry *entry) {
    const wbm_table_run run = wbm_table_find(table, entry->key);
    for (size_t i = 0; i < run.count; i++) {
        if (run.entries[i].object == entry->object) return true;
    }
    return false;
}

void wbm_table_visit_extra(const wbm_table *table, const wbm_table *other,
                           void (*visit)(void *user, const wbm_table_entry *entry), void *user) {
    for (size_t index = 0; table->root != other->root && index < LEAVES; index++) {
        const node *leaf = find_leaf(table, index);
        if (!leaf || leaf == find_leaf(other, index)) continue;
        for (uint32_t i = 0; i < leaf->count; i++) {
            if (!has_entry(other, &leaf->entries[i])) visit(user, &leaf->entries[i]);
        }
    }
}

const wbm_table_entry *wbm_table_next(const wbm_table *table, wbm_table_cursor *cursor) {
    while (table->root && cursor->leaf < LEAVES) {
        const node *leaf = find_leaf(table, cursor->leaf);
        if (leaf && cursor->entry < leaf->count) return &leaf->entries[cursor->entry++];
        const bool branch_is_empty = !table->root->entries[cursor->leaf / BRANCHES].object;
        *cursor = (wbm_table_cursor){.leaf = cursor->leaf + (branch_is_empty ? BRANCHES : 1)};
    }
    return NULL;
}

const void **wbm_table_objects(const wbm_table *table, const wbm_allocator *allocator,
                               int (*compare)(const void *, const void *)) {
    const void **objects = (const void **)wbm_alloc(allocator, table->count, sizeof *objects);
    if (!objects) return NULL;
    wbm_table_cursor cursor = {0};
    for (size_t i = 0; i < table->count; i++) objects[i] = wbm_table_next(table, &cursor)->object;
    if (compare) wbm_sort((void *)objects, table->count, sizeof *objects, compare);
    return objects;
}
