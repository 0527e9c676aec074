/* Stacks the decals of a piece: each lies one layer over the highest of the earlier ones that it overlaps. Whether two
 * overlap is decided by their triangles, with the separating axis test, once their boxes and then their slabs have
 * failed to tell them apart. So the order of adding shows only where paint really lies on paint. */
#include "geometry/buckets.h"
#include "world/decor/decals.h"

/* Metres: paints that share an edge seem to overlap by a few steps of the vertex grid. */
#define TOUCHING 0.001

static bool slabs_overlap(const wbm_decal *a, const wbm_decal *b) {
    for (size_t i = a->first_slab; i < a->end_slab; i++) {
        const wbm_area area = wbm_slab_area(&a->paint->ribs[i], a->paint->half_width);
        for (size_t k = b->first_slab; k < b->end_slab && wbm_areas_touch(area, b->bounds); k++) {
            if (!wbm_areas_touch(area, wbm_slab_area(&b->paint->ribs[k], b->paint->half_width))) continue;
            const wbm_convex first = wbm_slab_outline(&a->paint->ribs[i], a->paint->half_width),
                             second = wbm_slab_outline(&b->paint->ribs[k], b->paint->half_width);
            if (wbm_convex_overlap(&first, &second, TOUCHING)) return true;
        }
    }
    return false;
}

static wbm_area read_triangle(const wbm_decals *decals, const wbm_decal *decal, size_t number, wbm_convex *triangle) {
    const uint32_t *indices = decals->indices.items + decal->first_index + 3 * number;
    wbm_xz *corners = triangle->corners;
    for (size_t i = 0; i < 3; i++)
        corners[i] = wbm_xz_of(wbm_from_floats(decals->vertices.items[decal->first_vertex + indices[i]].position));
    triangle->count = 3;
    return wbm_area_union(wbm_area_between(corners[0], corners[1]), wbm_area_around(corners[2], 0));
}

static wbm_buckets index_triangles(const wbm_decals *decals, const wbm_decal *decal) {
    wbm_area *areas = wbm_arena_alloc(decals->arena, decal->index_count / 3, sizeof *areas);
    wbm_convex triangle;
    for (size_t i = 0; i < decal->index_count / 3; i++) areas[i] = read_triangle(decals, decal, i, &triangle);
    return wbm_buckets_make(decals->arena, areas, decal->index_count / 3);
}

static bool triangles_overlap(const wbm_decals *decals, const wbm_decal *a, const wbm_buckets *of_a,
                              const wbm_decal *b) {
    wbm_convex first, second;
    for (size_t i = 0; i < b->index_count / 3; i++) {
        for (size_t k = wbm_buckets_find(of_a, read_triangle(decals, b, i, &second)); k-- > 0;) {
            read_triangle(decals, a, of_a->found[k], &first);
            if (wbm_convex_overlap(&first, &second, TOUCHING)) return true;
        }
    }
    return false;
}

void wbm_decals_stack(wbm_decals *decals) {
    for (size_t i = 0; i < decals->list.count; i++) {
        wbm_decal *decal = &decals->list.items[i];
        wbm_buckets triangles = {0};
        /* The latest first: in a pile, that one settles it. */
        for (size_t k = i; k-- > 0;) {
            const wbm_decal *earlier = &decals->list.items[k];
            if (earlier->layer < decal->layer || !wbm_areas_touch(earlier->bounds, decal->bounds)) continue;
            if (!slabs_overlap(decal, earlier)) continue;
            if (!triangles.count) triangles = index_triangles(decals, decal);
            if (triangles_overlap(decals, decal, &triangles, earlier)) decal->layer = earlier->layer + 1;
        }
    }
}
