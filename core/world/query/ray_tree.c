/* A bounding volume hierarchy over one mesh.
 *
 * It is built from the top down: a node is split at the middle of the longest side of the box round its triangles'
 * centres. A ray descends with a stack, the nearer child first, and tests boxes by the slab method. Triangles are
 * tested in the ray's own frame, where that is a test in two dimensions. A vertex that two triangles share lands on
 * the same bits there, so no ray slips between them. */
#include "world/query/ray_tree.h"

#include "base/assert.h"
#include "world/query/hit.h"

#include <string.h>

/* Past the first depth, nodes split by count, which bounds the second whatever the mesh. */
enum { LEAF_TRIANGLES = 4, DEEPEST_SPLIT_BY_PLACE = 32, DEEPEST = 64 };

typedef struct tree_triangle {
    uint32_t first_index, part;
} tree_triangle;

/* A leaf has `count` triangles from `first` on. A branch has none, and two children from `first` on. */
typedef struct tree_node {
    float low[3], high[3];
    uint32_t first, count;
} tree_node;

typedef struct ray_tree {
    wbm_counted counted;
    const wbm_allocator *allocator;
    tree_triangle *triangles;
    WBM_ARRAY(tree_node) nodes;
} ray_tree;

static double inverse_of(double x) { return fabs(x) > 1e-290 ? 1 / x : 1e290; }

wbm_ray wbm_ray_make(wbm_vec3 from, wbm_vec3 direction) {
    const wbm_vec3 back = wbm_unit_or(wbm_scale(direction, -1), WBM_UP);
    const wbm_vec3 across = wbm_unit_or(wbm_cross(back, WBM_UP), (wbm_vec3){0, 0, 1});
    return (wbm_ray){.from = from,
                     .direction = direction,
                     .inverse = {inverse_of(direction.x), inverse_of(direction.y), inverse_of(direction.z)},
                     .frame = {wbm_cross(back, across), back, across},
                     .speed = wbm_length(direction)};
}

/* Narrows a range of `t` to where the ray lies between two planes, which stand back a little for rims and rounding. */
static inline void clip(double range[2], double low, double high, double inverse) {
    const double a = (low - WBM_ON_SURFACE) * inverse, b = (high + WBM_ON_SURFACE) * inverse;
    range[0] = wbm_max(range[0], wbm_min(a, b));
    range[1] = wbm_min(range[1], wbm_max(a, b));
}

static inline double enter_from(const wbm_ray *ray, wbm_vec3 from, wbm_bounds box, double limit) {
    double range[2] = {0, limit};
    clip(range, box.low.x - from.x, box.high.x - from.x, ray->inverse.x);
    clip(range, box.low.y - from.y, box.high.y - from.y, ray->inverse.y);
    clip(range, box.low.z - from.z, box.high.z - from.z, ray->inverse.z);
    return range[0] <= range[1] ? range[0] : INFINITY;
}

double wbm_ray_enter(const wbm_ray *ray, wbm_bounds box, double limit) {
    return enter_from(ray, ray->from, box, limit);
}

static wbm_vec3 corner_of(const wbm_mesh_data *mesh, tree_triangle triangle, uint32_t corner) {
    return wbm_from_floats(mesh->vertices[mesh->indices[triangle.first_index + corner]].position);
}

static wbm_bounds bounds_of(const wbm_mesh_data *mesh, tree_triangle triangle) {
    wbm_bounds bounds = WBM_NO_BOUNDS;
    for (uint32_t i = 0; i < 3; i++) bounds = wbm_bounds_with(bounds, corner_of(mesh, triangle, i));
    return bounds;
}

static wbm_vec3 middle_of(wbm_bounds bounds) { return wbm_between(bounds.low, bounds.high, 0.5); }

/* Moves to the front the triangles before the middle of the longest side of `middles`, and counts them. */
static uint32_t partition(const wbm_mesh_data *mesh, tree_triangle *triangles, uint32_t count, wbm_bounds middles) {
    const wbm_vec3 size = wbm_sub(middles.high, middles.low);
    const bool is_x = size.x >= size.y && size.x >= size.z, is_z = !is_x && size.z >= size.y;
    const wbm_vec3 axis = {is_x, !is_x && !is_z, is_z};
    const double split = wbm_dot(middle_of(middles), axis);
    uint32_t before = 0;
    for (uint32_t i = 0; i < count; i++) {
        const tree_triangle triangle = triangles[i];
        if (wbm_dot(middle_of(bounds_of(mesh, triangle)), axis) >= split) continue;
        triangles[i] = triangles[before];
        triangles[before++] = triangle;
    }
    return before;
}

/* Measures a leaf, and makes a branch of it if it is large. */
static bool subdivide(ray_tree *tree, const wbm_mesh_data *mesh, uint32_t index, int depth) {
    tree_node *node = &tree->nodes.items[index];
    const uint32_t first = node->first, count = node->count, children = (uint32_t)tree->nodes.count;
    wbm_bounds whole = WBM_NO_BOUNDS, middles = WBM_NO_BOUNDS;
    for (uint32_t i = first; i < first + count; i++) {
        const wbm_bounds bounds = bounds_of(mesh, tree->triangles[i]);
        whole = wbm_bounds_join(whole, bounds);
        middles = wbm_bounds_with(middles, middle_of(bounds));
    }
    wbm_to_floats(whole.low, node->low);
    wbm_to_floats(whole.high, node->high);
    if (count <= LEAF_TRIANGLES) return true;
    uint32_t before = depth < DEEPEST_SPLIT_BY_PLACE ? partition(mesh, tree->triangles + first, count, middles) : 0;
    if (before == 0 || before == count) before = count / 2;
    node->first = children;
    node->count = 0;
    return WBM_PUSH(tree->allocator, &tree->nodes, (tree_node){.first = first, .count = before}) &&
           WBM_PUSH(tree->allocator, &tree->nodes, (tree_node){.first = first + before, .count = count - before}) &&
           subdivide(tree, mesh, children, depth + 1) && subdivide(tree, mesh, children + 1, depth + 1);
}

static bool build_tree(ray_tree *tree, const wbm_mesh_data *mesh) {
    size_t room = 0;
    for (size_t part = 0; part < mesh->part_count; part++) room += mesh->parts[part].index_count / 3;
    tree->triangles = wbm_alloc(tree->allocator, room, sizeof *tree->triangles);
    if (!tree->triangles) return false;
    uint32_t count = 0;
    for (uint32_t part = 0; part < mesh->part_count; part++) {
        const wbm_mesh_part *run = &mesh->parts[part];
        for (uint32_t i = 0; i < run->index_count && run->kind != WBM_MESH_MARKING; i += 3)
            tree->triangles[count++] = (tree_triangle){run->first_index + i, part};
    }
    return !count ||
           (WBM_PUSH(tree->allocator, &tree->nodes, (tree_node){.count = count}) && subdivide(tree, mesh, 0, 0));
}

static void destroy_tree(void *object) {
    ray_tree *tree = object;
    wbm_free(tree->allocator, tree->triangles);
    WBM_ARRAY_FREE(tree->allocator, &tree->nodes);
    wbm_free(tree->allocator, tree);
}

static const ray_tree *tree_of(const wbm_allocator *allocator, const wbm_mesh_data *mesh) {
    ray_tree *tree = atomic_load_explicit(wbm_mesh_tree_slot(mesh), memory_order_acquire);
    if (tree) return tree;
    tree = WBM_NEW(allocator, ray_tree);
    if (!tree) return NULL;
    wbm_counted_init(&tree->counted, destroy_tree);
    tree->allocator = allocator;
    if (build_tree(tree, mesh)) return wbm_publish(wbm_mesh_tree_slot(mesh), tree);
    wbm_drop(tree);
    return NULL;
}

static void cast_triangle(const wbm_ray *ray, const wbm_mesh_data *mesh, tree_triangle triangle, double *t,
                          wbm_ray_hit *ray_hit) {
    wbm_vec3 corners[3];
    for (uint32_t i = 0; i < 3; i++) {
        /* Through its place in the world, which has the same bits in every mesh that shares the vertex. */
        const wbm_vec3 away = wbm_sub(wbm_add(mesh->origin, corner_of(mesh, triangle, i)), ray->from);
        corners[i] = (wbm_vec3){wbm_dot(away, ray->frame.x), wbm_dot(away, ray->frame.y), wbm_dot(away, ray->frame.z)};
    }
    const wbm_mesh_part *part = &mesh->parts[triangle.part];
    double weights[3], areas[3];
    if (!wbm_triangle_pierced(corners, part->kind == WBM_MESH_SURFACE, weights)) return;
    wbm_triangle_areas(corners, areas);
    /* A ray that starts on a surface meets it going in, but not going out. */
    const double reached = -wbm_weighted(corners, weights).y / ray->speed;
    if (reached < (areas[0] + areas[1] + areas[2] > 0 ? -WBM_ON_SURFACE : WBM_ON_SURFACE) || reached > *t) return;
    if (reached == *t && ray_hit->part && ray_hit->part->kind <= part->kind) return;
    *t = wbm_max(reached, 0);
    ray_hit->part = part;
    memcpy(ray_hit->corners, mesh->indices + triangle.first_index, sizeof ray_hit->corners);
    memcpy(ray_hit->weights, weights, sizeof ray_hit->weights);
}

static inline double enter_node(const wbm_ray *ray, wbm_vec3 from, const tree_node *node, double limit) {
    return enter_from(ray, from, (wbm_bounds){wbm_from_floats(node->low), wbm_from_floats(node->high)}, limit);
}

bool wbm_ray_cast_mesh(const wbm_allocator *allocator, const wbm_ray *ray, const wbm_mesh_data *mesh, double *t,
                       wbm_ray_hit *ray_hit) {
    ray_hit->part = NULL;
    const ray_tree *tree = tree_of(allocator, mesh);
    if (!tree) return false;
    const wbm_vec3 from = wbm_sub(ray->from, mesh->origin);
    struct waiting {
        const tree_node *node;
        double t;
    } stack[DEEPEST + 1];
    size_t count = 0;
    if (tree->nodes.count) stack[count++] = (struct waiting){tree->nodes.items, 0};
    while (count) {
        const struct waiting next = stack[--count];
        if (next.t > *t) continue;
        for (uint32_t i = 0; i < next.node->count; i++)
            cast_triangle(ray, mesh, tree->triangles[next.node->first + i], t, ray_hit);
        if (next.node->count) continue;
        const tree_node *children = &tree->nodes.items[next.node->first];
        const double entries[2] = {enter_node(ray, from, children, *t), enter_node(ray, from, children + 1, *t)};
        const int nearer = entries[1] < entries[0];
        WBM_ASSERT(count + 2 <= WBM_COUNT_OF(stack));
        stack[count++] = (struct waiting){children + !nearer, entries[!nearer]};
        stack[count++] = (struct waiting){children + nearer, entries[nearer]};
    }
    return true;
}

bool wbm_visit_triangles(const wbm_allocator *allocator, const wbm_mesh_data *mesh, wbm_bounds bounds,
                         wbm_triangle_visitor *visit, void *user) {
    const ray_tree *tree = tree_of(allocator, mesh);
    if (!tree) return false;
    const wbm_bounds within = {wbm_sub(bounds.low, mesh->origin), wbm_sub(bounds.high, mesh->origin)};
    const tree_node *stack[DEEPEST + 1];
    stack[0] = tree->nodes.items;
    for (size_t count = tree->nodes.count > 0; count;) {
        const tree_node *node = stack[--count];
        if (!wbm_bounds_touch(within, (wbm_bounds){wbm_from_floats(node->low), wbm_from_floats(node->high)})) continue;
        for (uint32_t i = 0; i < node->count; i++) {
            wbm_vec3 corners[3];
            for (uint32_t k = 0; k < 3; k++)
                corners[k] = wbm_add(mesh->origin, corner_of(mesh, tree->triangles[node->first + i], k));
            visit(user, corners);
        }
        if (node->count) continue;
        WBM_ASSERT(count + 2 <= WBM_COUNT_OF(stack));
        stack[count++] = &tree->nodes.items[node->first];
        stack[count++] = &tree->nodes.items[node->first + 1];
    }
    return true;
}
