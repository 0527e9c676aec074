/* A restricted quadtree with geomorphing: the camera's distance chooses the levels, and neighbours differ by at most
 * one.
 *
 * Each update has three steps. Aiming gives every node a target openness from its distance, and opens the coarser
 * nodes that the restriction needs first. Advancing moves each node towards its target, as far as its tiles have
 * arrived and its neighbours allow. Drawing lists the leaves, each with a morph for every corner, taken from all the
 * nodes that touch that corner. So tiles that share an edge morph it alike, and nothing cracks. */
#include "terrain/quadtree.h"

#include "base/assert.h"
#include "registry/context.h"

/* In a node's own widths: it opens over this much of the camera's approach. */
#define OPENING_BAND 0.25
/* Nodes whose parents are nearer than this many of their widths are all wanted at once, the coarsest first. */
#define INNER_RING 0.5

static void destroy_node(void *object) {
    wbm_quadtree_node *node = object;
    wbm_resource_release(node->context->registry, node->tile.id);
    wbm_free(node->context->allocator, node);
}

wbm_quadtree_node *wbm_quadtree_find(const wbm_quadtree *tree, wbm_tile_place place) {
    return wbm_map_get(&tree->nodes, wbm_tile_place_hash(place));
}

static void drop_node(wbm_quadtree *tree, wbm_quadtree_node *node) {
    wbm_map_remove(&tree->nodes, wbm_tile_place_hash(node->place));
    atomic_store(&node->task.cancelled, true);
    wbm_drop(node);
}

void wbm_quadtree_free(wbm_quadtree *tree) {
    for (int level = 0; level <= tree->top; level++) {
        for (size_t i = 0; i < tree->levels[level].count; i++) drop_node(tree, tree->levels[level].items[i]);
        WBM_ARRAY_FREE(tree->context->allocator, &tree->levels[level]);
    }
    wbm_map_free(&tree->nodes, tree->context->allocator);
}

static wbm_quadtree_node *add_node(wbm_quadtree *tree, wbm_tile_place place, wbm_quadtree_node *parent) {
    const wbm_allocator *allocator = tree->context->allocator;
    wbm_quadtree_nodes *list = &tree->levels[place.level];
    wbm_quadtree_node *node = WBM_NEW(allocator, wbm_quadtree_node);
    if (!node || !WBM_RESERVE(allocator, list, 1) ||
        !wbm_map_put(&tree->nodes, allocator, wbm_tile_place_hash(place), node)) {
        wbm_free(allocator, node);
        return NULL;
    }
    wbm_counted_init(&node->task.counted, destroy_node);
    node->context = tree->context;
    node->place = place;
    node->parent = parent;
    return list->items[list->count++] = node;
}

static bool add_children(wbm_quadtree *tree, wbm_quadtree_node *node) {
    const wbm_tile_place place = node->place;
    for (int k = 0; k < 4; k++) {
        node->children[k] =
            add_node(tree, (wbm_tile_place){place.level - 1, 2 * place.i + k % 2, 2 * place.j + k / 2}, node);
        if (node->children[k]) continue;
        while (k-- > 0) {
            drop_node(tree, tree->levels[place.level - 1].items[--tree->levels[place.level - 1].count]);
            node->children[k] = NULL;
        }
        return false;
    }
    return true;
}

static double distance_to(const wbm_quadtree *tree, const wbm_quadtree_node *node) {
    const wbm_area area = wbm_tile_area(tree->cell, node->place);
    const wbm_vec3 eye = tree->camera;
    return wbm_distance(eye, (wbm_vec3){wbm_clamp(eye.x, area.x0, area.x1), wbm_clamp(eye.y, node->low, node->high),
                                        wbm_clamp(eye.z, area.z0, area.z1)});
}

static double widths_away(const wbm_quadtree *tree, const wbm_quadtree_node *node) {
    return node->distance / wbm_tile_width(tree->cell, node->place.level);
}

static void guess_heights(wbm_quadtree_node *node, const wbm_quadtree *earlier) {
    const wbm_quadtree_node *same = node->data || !earlier ? NULL : wbm_quadtree_find(earlier, node->place);
    const wbm_tile_data *known = same ? same->data : node->data;
    node->low = known ? known->low : node->parent ? node->parent->low : -(float)WBM_MAX_TERRAIN_HEIGHT;
    node->high = known ? known->high : node->parent ? node->parent->high : (float)WBM_MAX_TERRAIN_HEIGHT;
}

/* The place of the level above that lies beyond one of four corners: 0 is the north-west, as with children. The four
 * are the parent and the three others that touch. */
static wbm_tile_place place_above(wbm_tile_place place, int corner) {
    const int32_t i = place.i + (corner % 2 ? 1 : -1), j = place.j + (corner / 2 ? 1 : -1);
    return (wbm_tile_place){place.level + 1, (i - (i & 1)) / 2, (j - (j & 1)) / 2};
}

/* A sibling is found through the parent, which costs less than the map does. */
static wbm_quadtree_node *find_beside(const wbm_quadtree *tree, const wbm_quadtree_node *node, wbm_tile_place place) {
    if (!node->parent || ((place.i ^ node->place.i) | (place.j ^ node->place.j)) & ~1)
        return wbm_quadtree_find(tree, place);
    return node->parent->children[(place.i & 1) + 2 * (place.j & 1)];
}

static float openness_above(const wbm_quadtree *tree, const wbm_quadtree_node *node, int corner) {
    const wbm_quadtree_node *above = find_beside(tree, node->parent, place_above(node->place, corner));
    return above ? above->open : 0;
}

static bool is_in_range(const wbm_quadtree *tree, wbm_tile_place place) {
    const wbm_area eye = {tree->camera.x, tree->camera.z, tree->camera.x, tree->camera.z};
    return wbm_areas_touch(wbm_tile_area(tree->cell, place), wbm_area_grown(eye, tree->range));
}

static bool add_roots(wbm_quadtree *tree) {
    while (tree->top < WBM_MAX_TILE_LEVEL && wbm_tile_width(tree->cell, tree->top) < tree->range / 2) tree->top++;
    const double width = wbm_tile_width(tree->cell, tree->top);
    const int32_t reach = (int32_t)(tree->range / width) + 1;
    const int32_t column = (int32_t)floor(tree->camera.x / width), row = (int32_t)floor(tree->camera.z / width);
    for (int32_t j = row - reach; j <= row + reach; j++) {
        for (int32_t i = column - reach; i <= column + reach; i++) {
            const wbm_tile_place place = {tree->top, i, j};
            if (is_in_range(tree, place) && !wbm_quadtree_find(tree, place) && !add_node(tree, place, NULL))
                return false;
        }
    }
    return true;
}

/* Wants a node open, and with it all that must be open first. Those that are missing are asked for through their own
 * parents. Gives false where that would take a root that is out of range. */
static bool want_open(wbm_quadtree *tree, wbm_tile_place place, float target, bool *has_memory) {
    wbm_quadtree_node *node = wbm_quadtree_find(tree, place);
    if (place.level == tree->top && (!node || !is_in_range(tree, place))) return false;
    for (int corner = 0; corner < 4 && place.level < tree->top && !(node && node->target > 0); corner++) {
        if (!want_open(tree, place_above(place, corner), 1, has_memory)) return false;
    }
    node = node ? node : wbm_quadtree_find(tree, place);
    WBM_ASSERT(node && place.level > 0);
    if (!node->children[0] && !add_children(tree, node)) return *has_memory = false;
    if (target > node->target) node->target = target;
    return true;
}

/* From the finest level up, so that a whole branch goes at once. */
static void drop_unwanted(wbm_quadtree *tree) {
    for (int level = 0; level <= tree->top; level++) {
        wbm_quadtree_nodes *list = &tree->levels[level];
        size_t kept = 0;
        for (size_t i = 0; i < list->count; i++) {
            wbm_quadtree_node *node = list->items[i], *parent = node->parent;
            const bool stays =
                parent ? parent->target > 0 || parent->open > 0 : node->open > 0 || is_in_range(tree, node->place);
            if (stays) {
                list->items[kept++] = node;
                continue;
            }
            if (parent) parent->children[(node->place.i & 1) + 2 * (node->place.j & 1)] = NULL;
            drop_node(tree, node);
        }
        list->count = kept;
    }
}

bool wbm_quadtree_aim(wbm_quadtree *tree, wbm_vec3 camera, const wbm_quadtree *earlier) {
    tree->camera = camera;
    bool has_memory = add_roots(tree);
    for (int level = 0; level <= tree->top; level++) {
        for (size_t i = 0; i < tree->levels[level].count; i++) {
            tree->levels[level].items[i]->target = 0;
            __builtin_prefetch(tree->levels[level].items[i]->data);
        }
    }
    for (int level = tree->top; level >= 0; level--) {
        for (size_t i = 0; i < tree->levels[level].count; i++) {
            wbm_quadtree_node *node = tree->levels[level].items[i];
            guess_heights(node, earlier);
            node->distance = distance_to(tree, node);
            const double ring = node->parent ? wbm_max(widths_away(tree, node->parent), INNER_RING) : 0;
            node->task.urgency = ring + 1e-3 * (tree->top - level) + 1e-5 * wbm_min(widths_away(tree, node), 10);
            const double target = wbm_min((tree->detail / 2 - widths_away(tree, node)) / OPENING_BAND, 1);
            /* Until a root's heights are known it might reach up to any camera, and its finest tiles cost roads. */
            const bool is_guessed = node->high - node->low >= 2 * WBM_MAX_TERRAIN_HEIGHT && !node->data;
            if (level > 0 && (float)target > 0 && !is_guessed) want_open(tree, node->place, (float)target, &has_memory);
        }
    }
    drop_unwanted(tree);
    return has_memory;
}

static bool may_open(const wbm_quadtree *tree, const wbm_quadtree_node *node) {
    for (int k = 0; k < 4; k++) {
        if (!node->data || !node->children[k] || !node->children[k]->data) return false;
        if (node->parent && openness_above(tree, node, k) < 1) return false;
    }
    return true;
}

/* Whether a node of the level below that touches this one is open. */
static bool has_open_neighbour_below(const wbm_quadtree *tree, const wbm_quadtree_node *node) {
    const wbm_tile_place place = node->place;
    for (int k = 0; k < 16 && place.level > 1; k++) {
        const wbm_quadtree_node *below = wbm_quadtree_find(
            tree, (wbm_tile_place){place.level - 1, 2 * place.i - 1 + k % 4, 2 * place.j - 1 + k / 4});
        if (below && below->open > 0) return true;
    }
    return false;
}

bool wbm_quadtree_advance(wbm_quadtree *tree, float step) {
    bool moved = false;
    for (int level = 1; level <= tree->top; level++) {
        for (size_t i = 0; i < tree->levels[level].count; i++) {
            wbm_quadtree_node *node = tree->levels[level].items[i];
            if (node->open <= node->target || has_open_neighbour_below(tree, node)) continue;
            node->open = (float)wbm_max(node->open - step, node->target);
            moved = true;
        }
    }
    for (int level = tree->top; level > 0; level--) {
        for (size_t i = 0; i < tree->levels[level].count; i++) {
            wbm_quadtree_node *node = tree->levels[level].items[i];
            if (node->open >= node->target || !may_open(tree, node)) continue;
            node->open = (float)wbm_min(node->open + step, node->target);
            moved = true;
        }
    }
    return moved;
}

static wbm_view_tile view_of(const wbm_quadtree *tree, const wbm_quadtree_node *node) {
    if (!node->parent) return (wbm_view_tile){node->tile, node->tile, node->data, node->data};
    WBM_ASSERT(node->parent->data && node->parent->open > 0);
    wbm_view_tile tile = {node->tile, node->parent->tile, node->data, node->parent->data};
    float open[4];
    for (int k = 0; k < 4; k++) open[k] = openness_above(tree, node, k);
    /* The parent lies at the corner that points to its middle, and a corner touches all that differ from the parent
     * only on its own outer sides. */
    const int middle = 3 - ((node->place.i & 1) + 2 * (node->place.j & 1));
    for (int corner = 0; corner < 4; corner++) {
        for (int k = 0; k < 4; k++) {
            if (((k ^ middle) & ~(corner ^ middle)) == 0)
                tile.morph[corner] = (float)wbm_max(tile.morph[corner], 1 - open[k]);
        }
    }
    if (open[middle ^ 1] == 0) tile.coarser_edges |= node->place.i & 1 ? WBM_EDGE_EAST : WBM_EDGE_WEST;
    if (open[middle ^ 2] == 0) tile.coarser_edges |= node->place.j & 1 ? WBM_EDGE_SOUTH : WBM_EDGE_NORTH;
    return tile;
}

static int compare_distances(const void *first, const void *second) {
    const wbm_quadtree_node *a = *(wbm_quadtree_node *const *)first, *b = *(wbm_quadtree_node *const *)second;
    if (a->distance != b->distance) return WBM_COMPARE(a->distance, b->distance);
    return WBM_COMPARE(wbm_tile_place_hash(a->place), wbm_tile_place_hash(b->place));
}

bool wbm_quadtree_draw(const wbm_quadtree *tree, wbm_quadtree_nodes *leaves, wbm_view_tile_list *tiles) {
    const wbm_allocator *allocator = tree->context->allocator;
    leaves->count = tiles->count = 0;
    if (!WBM_RESERVE(allocator, tiles, tree->nodes.count) || !WBM_RESERVE(allocator, leaves, tree->nodes.count))
        return false;
    for (int level = 0; level <= tree->top; level++) {
        for (size_t i = 0; i < tree->levels[level].count; i++) {
            wbm_quadtree_node *node = tree->levels[level].items[i];
            if (node->data && node->open == 0 && (!node->parent || node->parent->open > 0))
                leaves->items[leaves->count++] = node;
        }
    }
    wbm_sort((void *)leaves->items, leaves->count, sizeof *leaves->items, compare_distances);
    for (; tiles->count < leaves->count; tiles->count++)
        tiles->items[tiles->count] = view_of(tree, leaves->items[tiles->count]);
    return true;
}
