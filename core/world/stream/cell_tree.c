/* A quadtree in which a node opens when the camera is nearer than some of its widths, as the terrain's do. Cells of any
 * levels meet, so neighbours are not restricted, and only the leaves are built: an edit never rebuilds an ancestor.
 *
 * A node is drawn from its arrival until its children are whole, and children are drawn until their parent arrives. So
 * ground that was once covered is always covered, and exactly once.
 *
 * A node's distance needs its heights, which are not known until it is built. It starts with a guess, and if its own
 * heights then turn out to be nearer to the camera, it opens after all. */
#include "world/stream/cell_tree.h"

#include "base/assert.h"

/* What is there stays until the camera is this many times as far off, so a camera that hovers rebuilds nothing. */
#define HYSTERESIS 1.08
#define NO_HEIGHTS ((wbm_range){INFINITY, -INFINITY})
enum { BLOCK_NODES = 256 };

typedef struct aiming {
    wbm_cell_tree *tree;
    wbm_vec3 camera;
    bool is_direct, has_memory;
} aiming;

static void destroy_node(void *object) {
    wbm_cell_node *node = object;
    wbm_cell_store *store = node->store;
    wbm_drop(node->cell);
    node->children[0] = atomic_load(&store->ended);
    while (!atomic_compare_exchange_weak(&store->ended, &node->children[0], node)) {}
}

static bool add_block(wbm_cell_store *store) {
    if (!WBM_RESERVE(store->allocator, &store->blocks, 1)) return false;
    wbm_cell_node *block = wbm_alloc(store->allocator, BLOCK_NODES, sizeof *block);
    if (!block) return false;
    for (int i = 0; i < BLOCK_NODES; i++) block[i].children[0] = i + 1 < BLOCK_NODES ? &block[i + 1] : NULL;
    store->spare = store->blocks.items[store->blocks.count++] = block;
    return true;
}

void wbm_cell_store_free(wbm_cell_store *store) {
    for (size_t i = 0; i < store->blocks.count; i++) wbm_free(store->allocator, store->blocks.items[i]);
    WBM_ARRAY_FREE(store->allocator, &store->blocks);
}

static wbm_cell_node *make_node(aiming *work, wbm_tile_place place) {
    wbm_cell_store *store = work->tree->store;
    if (!store->spare) store->spare = atomic_exchange(&store->ended, NULL);
    work->has_memory &= store->spare || add_block(store);
    wbm_cell_node *node = store->spare;
    if (!node) return NULL;
    store->spare = node->children[0];
    *node = (wbm_cell_node){.store = store, .place = place, .heights = NO_HEIGHTS};
    wbm_counted_init(&node->task.counted, destroy_node);
    return node;
}

static void give_back_pieces(wbm_cell_tree *tree, wbm_cell_node *node) {
    while (node->piece_count) wbm_handover_give_back(tree->handover, node->pieces[--node->piece_count]);
    wbm_free(node->store->allocator, (void *)node->pieces);
    node->pieces = NULL;
    node->has_arrived = false;
}

static void drop_branch(wbm_cell_tree *tree, wbm_cell_node **link) {
    wbm_cell_node *node = *link;
    if (!node) return;
    for (int k = 0; k < 4; k++) drop_branch(tree, &node->children[k]);
    give_back_pieces(tree, node);
    atomic_store(&node->task.cancelled, true);
    wbm_drop(node);
    *link = NULL;
}

void wbm_cell_tree_free(wbm_cell_tree *tree) {
    if (!tree->store) return;
    for (size_t i = 0; i < tree->roots.count; i++) drop_branch(tree, &tree->roots.items[i]);
    WBM_ARRAY_FREE(tree->store->allocator, &tree->roots);
    WBM_ARRAY_FREE(tree->store->allocator, &tree->waiting);
    *tree = (wbm_cell_tree){0};
}

static double distance_to(const aiming *work, const wbm_cell_node *node) {
    const wbm_area area = wbm_far_cell_area(node->place);
    const wbm_vec3 eye = work->camera;
    const wbm_range heights = wbm_range_union(node->heights, work->tree->heights);
    return wbm_distance(eye, (wbm_vec3){wbm_clamp(eye.x, area.x0, area.x1), wbm_clamp(eye.y, heights.from, heights.to),
                                        wbm_clamp(eye.z, area.z0, area.z1)});
}

static double slack(const aiming *work, bool is_there) { return is_there && !work->is_direct ? HYSTERESIS : 1; }

/* With a chunk more, whose pieces may reach into the range. */
static wbm_area area_in_range(const aiming *work, bool is_there) {
    return wbm_area_around(wbm_xz_of(work->camera), (work->tree->range + WBM_ROAD_CELL_SIZE) * slack(work, is_there));
}

/* A node that a worker is still building keeps its cell, until it is next aimed at. */
static void forget_cell(wbm_cell_tree *tree, wbm_cell_node *node) {
    if (!wbm_is_built(&node->task)) return;
    give_back_pieces(tree, node);
    wbm_drop(node->cell);
    node->cell = NULL;
    atomic_store(&node->task.state, WBM_TASK_WAITING);
}

static bool is_covered(const wbm_cell_node *node) {
    bool has_children = false;
    for (int k = 0; k < 4 && !node->has_arrived; k++) {
        if (node->children[k] && !is_covered(node->children[k])) return false;
        has_children |= node->children[k] != NULL;
    }
    return node->has_arrived || has_children;
}

static void aim_at(aiming *work, wbm_cell_node *node, bool may_open);

/* Gives whether they cover all of it that is in range. */
static bool aim_at_children(aiming *work, wbm_cell_node *node, bool may_open) {
    bool are_whole = true;
    for (int k = 0; k < 4; k++) {
        const wbm_tile_place place = {node->place.level - 1, 2 * node->place.i + k % 2, 2 * node->place.j + k / 2};
        if (!wbm_areas_touch(wbm_far_cell_area(place), area_in_range(work, node->children[k] != NULL))) {
            drop_branch(work->tree, &node->children[k]);
            continue;
        }
        if (!node->children[k]) node->children[k] = make_node(work, place);
        if (node->children[k]) aim_at(work, node->children[k], may_open);
        are_whole &= node->children[k] && is_covered(node->children[k]);
    }
    return are_whole;
}

static void aim_at(aiming *work, wbm_cell_node *node, bool may_open) {
    wbm_cell_tree *tree = work->tree;
    const bool is_open = node->children[0] || node->children[1] || node->children[2] || node->children[3];
    const double reach = tree->detail / 2 * (WBM_ROAD_CELL_SIZE * (1 << node->place.level)) * slack(work, is_open);
    node->distance = distance_to(work, node);
    if (may_open && node->place.level > 0 && node->distance < reach) {
        /* What is drawn gets finer by one level at a time, or a fast camera would never see it do so. */
        const size_t waiting = tree->waiting.count;
        const bool is_stepwise = node->has_arrived && !work->is_direct;
        if (!aim_at_children(work, node, !is_stepwise) && node->has_arrived) return;
        forget_cell(tree, node);
        if (!is_stepwise) return;
        tree->waiting.count = waiting;
        aim_at_children(work, node, true);
    } else if (node->has_arrived) {
        for (int k = 0; k < 4; k++) drop_branch(tree, &node->children[k]);
    } else {
        /* One that closes frees memory, so it does not wait behind all that is nearer. */
        node->task.urgency = is_open ? ldexp(node->distance, -node->place.level) : node->distance;
        work->has_memory &= WBM_PUSH(node->store->allocator, &tree->waiting, &node->task);
    }
}

static wbm_cell_node *find_root(const wbm_cell_tree *tree, int32_t i, int32_t j) {
    for (size_t k = 0; k < tree->roots.count; k++) {
        if (tree->roots.items[k]->place.i == i && tree->roots.items[k]->place.j == j) return tree->roots.items[k];
    }
    return NULL;
}

static void fit_roots(aiming *work) {
    wbm_cell_tree *tree = work->tree;
    size_t kept = 0;
    for (size_t i = 0; i < tree->roots.count; i++) {
        wbm_cell_node *root = tree->roots.items[i];
        if (!wbm_areas_touch(wbm_far_cell_area(root->place), area_in_range(work, true))) drop_branch(tree, &root);
        if (root) tree->roots.items[kept++] = root;
    }
    tree->roots.count = kept;
    const wbm_area area = area_in_range(work, false);
    const double width = ldexp(WBM_ROAD_CELL_SIZE, WBM_MAX_ROAD_LEVEL);
    for (int32_t j = (int32_t)floor(area.z0 / width); j * width <= area.z1; j++) {
        for (int32_t i = (int32_t)floor(area.x0 / width); i * width <= area.x1; i++) {
            if (find_root(tree, i, j)) continue;
            work->has_memory &= WBM_RESERVE(tree->store->allocator, &tree->roots, 1);
            const wbm_tile_place place = {WBM_MAX_ROAD_LEVEL, i, j};
            wbm_cell_node *root = work->has_memory ? make_node(work, place) : NULL;
            if (root) tree->roots.items[tree->roots.count++] = root;
        }
    }
}

bool wbm_cell_tree_aim(wbm_cell_tree *tree, wbm_vec3 camera, bool is_direct) {
    aiming work = {tree, camera, is_direct, true};
    tree->waiting.count = 0;
    fit_roots(&work);
    for (size_t i = 0; i < tree->roots.count; i++) aim_at(&work, tree->roots.items[i], true);
    return work.has_memory;
}

wbm_status wbm_cell_tree_take_in(wbm_cell_tree *tree, wbm_cell_node *node, size_t limit, wbm_error *error) {
    WBM_ASSERT(wbm_is_built(&node->task) && !node->has_arrived);
    const size_t count = node->cell ? node->cell->pieces.count : 0;
    if (count && !node->pieces) node->pieces = wbm_alloc(node->store->allocator, count, sizeof *node->pieces);
    if (count && !node->pieces) return wbm_fail_memory(error);
    for (; node->piece_count < count; node->piece_count++) {
        const wbm_bound_piece *piece = node->cell->pieces.items[node->piece_count].piece;
        if (tree->handover->weight >= limit && !wbm_handover_has(tree->handover, piece)) return WBM_OK;
        WBM_TRY(wbm_handover_take(tree->handover, piece, &node->pieces[node->piece_count], error));
    }
    node->heights = count ? (wbm_range){node->cell->bounds.low.y, node->cell->bounds.high.y} : NO_HEIGHTS;
    node->has_arrived = true;
    return WBM_OK;
}

static bool list_branch(wbm_cell_node *node, wbm_cell_nodes *drawn) {
    if (node->has_arrived) return !node->piece_count || WBM_PUSH(node->store->allocator, drawn, node);
    for (int k = 0; k < 4; k++) {
        if (node->children[k] && !list_branch(node->children[k], drawn)) return false;
    }
    return true;
}

static int compare_distances(const void *first, const void *second) {
    const wbm_cell_node *a = *(wbm_cell_node *const *)first, *b = *(wbm_cell_node *const *)second;
    if (a->distance != b->distance) return WBM_COMPARE(a->distance, b->distance);
    return WBM_COMPARE(wbm_tile_place_hash(a->place), wbm_tile_place_hash(b->place));
}

bool wbm_cell_tree_list(const wbm_cell_tree *tree, wbm_cell_nodes *drawn) {
    drawn->count = 0;
    for (size_t i = 0; i < tree->roots.count; i++) {
        if (!list_branch(tree->roots.items[i], drawn)) return false;
    }
    wbm_sort((void *)drawn->items, drawn->count, sizeof *drawn->items, compare_distances);
    return true;
}

/* The index of a cell's ancestor so many levels up. */
static int32_t index_above(int32_t index, int levels) {
    return index < 0 ? -1 - ((-1 - index) >> levels) : index >> levels;
}

bool wbm_cell_tree_draws_whole(const wbm_cell_tree *tree, wbm_tile_place place) {
    int above = WBM_MAX_ROAD_LEVEL - place.level;
    const wbm_cell_node *node = find_root(tree, index_above(place.i, above), index_above(place.j, above));
    while (node && !node->has_arrived && above-- > 0)
        node = node->children[(index_above(place.i, above) & 1) + 2 * (index_above(place.j, above) & 1)];
    return node && node->has_arrived;
}
