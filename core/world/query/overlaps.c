#include "world/query/overlaps.h"

#include "base/error.h"
#include "world/query/ground_index.h"

#include <stdio.h>

/* Metres: a rim is tried this often, and this far inside itself, against ground that is no further above or below. */
#define STEP 2.0
#define INSET 0.1
#define HEADROOM 2.5

typedef struct overlap {
    const wbm_aligned_road *roads[2];
    wbm_vec3 position;
} overlap;

typedef struct finding {
    const wbm_snapshot *snapshot;
    wbm_arena arena;
    WBM_ARRAY(overlap) found;
} finding;

/* The road that a piece is part of, or in a junction the first of its roads. NULL unless it comes from a map. */
static const wbm_aligned_road *mapped_road_of(const wbm_snapshot *snapshot, const wbm_bound_piece *piece) {
    const wbm_built_road *road = wbm_table_get(&snapshot->network.roads, piece->binding.road.id);
    const wbm_road_node *node = road ? NULL : wbm_table_get(&snapshot->network.nodes, piece->binding.junction.id);
    const wbm_aligned_road *aligned = road ? road->aligned : node ? node->members.items->road : NULL;
    return piece->patch && aligned && aligned->places.count ? aligned : NULL;
}

static void try_point(finding *work, const wbm_bound_piece *piece, const wbm_aligned_road *road, wbm_vec3 point) {
    const wbm_table_run near = wbm_grid_at(&work->snapshot->pieces, point.x, point.z);
    for (size_t i = 0; i < near.count; i++) {
        const wbm_bound_piece *other = near.entries[i].object;
        if (other == piece || !other->patch) continue;
        if (!wbm_areas_touch(other->located.area, (wbm_area){point.x, point.z, point.x, point.z})) continue;
        const wbm_ground_index *index = wbm_ground_index_of(other);
        wbm_arena_require(&work->arena, index != NULL);
        wbm_mesh_point unused;
        if (wbm_ground_index_find(index, wbm_xz_of(point), point.y + HEADROOM, &unused) < point.y - HEADROOM) continue;
        const wbm_aligned_road *under = mapped_road_of(work->snapshot, other);
        if (!under) continue;
        const bool is_first = wbm_compare_roads(road, under) < 0;
        WBM_APPEND(&work->arena, &work->found, (overlap){{is_first ? road : under, is_first ? under : road}, point});
    }
}

static int compare_overlaps(const void *first, const void *second) {
    const overlap *a = first, *b = second;
    for (int i = 0; i < 2; i++) {
        if (a->roads[i] != b->roads[i]) return wbm_compare_roads(a->roads[i], b->roads[i]);
    }
    if (a->position.x != b->position.x) return WBM_COMPARE(a->position.x, b->position.x);
    return a->position.z != b->position.z ? WBM_COMPARE(a->position.z, b->position.z)
                                          : WBM_COMPARE(a->position.y, b->position.y);
}

static wbm_status find_overlaps(void *user, wbm_error *error) {
    (void)error;
    finding *work = user;
    wbm_table_cursor cursor = {0};
    for (const wbm_table_entry *entry; (entry = wbm_table_next(&work->snapshot->bound, &cursor));) {
        const wbm_bound_piece *piece = entry->object;
        const wbm_aligned_road *road = mapped_road_of(work->snapshot, piece);
        for (size_t i = 0; road && i < piece->patch->rim_count; i++) {
            const wbm_rim_edge *edge = &piece->patch->rim[i];
            const wbm_xz along = wbm_xz_of(wbm_sub(edge->to, edge->from));
            const wbm_vec3 inward = wbm_xz_at(wbm_xz_scale(wbm_xz_right(wbm_xz_unit(along)), -INSET), 0);
            const double steps = wbm_xz_length(along) < 4 * INSET ? 0 : ceil(wbm_xz_length(along) / STEP);
            for (int k = 0; k < steps; k++)
                try_point(work, piece, road, wbm_add(wbm_between(edge->from, edge->to, (k + 0.5) / steps), inward));
        }
    }
    wbm_sort(work->found.items, work->found.count, sizeof *work->found.items, compare_overlaps);
    return WBM_OK;
}

wbm_status wbm_overlaps_visit(const wbm_snapshot *snapshot, void (*visit)(void *user, const wbm_problem *problem),
                              void *user, wbm_error *error) {
    finding work = {snapshot, {.allocator = snapshot->context->allocator}};
    const wbm_status status = wbm_arena_run(&work.arena, find_overlaps, &work, error);
    for (size_t first = 0, end = 0; status == WBM_OK && first < work.found.count; first = end) {
        const overlap *found = work.found.items;
        while (end < work.found.count && found[end].roads[0] == found[first].roads[0] &&
               found[end].roads[1] == found[first].roads[1])
            end++;
        char message[400];
        snprintf(message, sizeof message,
                 "the map puts \"%.100s\" and \"%.100s\" closer than their profiles are wide, so they overlap",
                 wbm_aligned_desc(found[first].roads[0])->name, wbm_aligned_desc(found[first].roads[1])->name);
        visit(user, &(wbm_problem){"overlap", message, found[(first + end) / 2].position, found[first].roads[0]->id});
    }
    wbm_arena_free(&work.arena);
    return status;
}
