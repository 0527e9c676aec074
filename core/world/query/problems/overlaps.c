/* Finds overlapping ground as collision detection does, in a broad and a narrow phase.
 *
 * The broad phase pairs the pieces whose bounds touch. Nearly all of those only abut, and a separating axis shows it:
 * a piece's ground lies within the hull of its rim, so it is enough to project the two rims. A piece is also paired
 * with itself, if its rim crosses itself.
 *
 * The narrow phase clips the upward triangles of one piece against those of the other, seen from above. Under a bank a
 * wall leans, and its top covers its own foot, which is no overlap. So a shared polygon counts only if each piece has
 * more upward than downward faces over it: that is the winding number of the piece's outline, which no overhang
 * changes. What is found is merged, for each two roads, into connected places. */
#include "world/query/problems/overlaps.h"

#include "base/assert.h"

#include "geometry/convex.h"
#include "geometry/polygon.h"
#include "geometry/triangle.h"
#include "network/nearest.h"
#include "world/chunks/grounds.h"

/* Metres: overlaps of two roads that lie this near to each other are one place. */
#define SAME_PLACE 10.0
/* A length of road whose chord is this share of it has no loop. */
#define NEARLY_STRAIGHT 0.99
/* A piece is tried against so many others, and until it lies on so many. Else a stack of copies of one road would take
 * quadratic time. */
enum { MOST_NEIGHBOURS = 64, MOST_OVERLAPS = 8 };

typedef struct triangle {
    wbm_vec3 corners[3];
    wbm_vec3 normal; /* Of any length. */
} triangle;

/* The triangles of a piece's ground that reach into some area. */
typedef struct sheet {
    WBM_ARRAY(triangle) triangles;
    WBM_ARRAY(wbm_area) areas;
    wbm_buckets near;
} sheet;

typedef struct search {
    wbm_arena *arena;
    const wbm_network *network;
    const wbm_bound_piece *piece;
    wbm_arena scratch;                                  /* For that piece alone. */
    const wbm_bound_piece *neighbours[MOST_NEIGHBOURS]; /* Of that piece, and before it, the last first. */
    size_t neighbour_count;
    wbm_overlaps found;
} search;

static bool is_junction(const wbm_bound_piece *piece) { return !piece->patch->ring_count; }

static double size_of(wbm_area area) { return area.x1 - area.x0 + area.z1 - area.z0; }

/* By content. The largest come first, so that a piece is found by its many small neighbours and need not find them. */
static int compare_pieces(const wbm_bound_piece *a, const wbm_bound_piece *b) {
    const double sizes[2] = {size_of(a->located.area), size_of(b->located.area)};
    if (a == b || sizes[0] != sizes[1]) return WBM_COMPARE(sizes[1], sizes[0]);
    if (a->patch->key != b->patch->key) return WBM_COMPARE(a->patch->key, b->patch->key);
    return WBM_COMPARE(a->binding.road.id, b->binding.road.id);
}

static wbm_area intersection_of(const wbm_bound_piece *a, const wbm_bound_piece *b) {
    const wbm_area p = a->located.area, q = b->located.area;
    return (wbm_area){wbm_max(p.x0, q.x0), wbm_max(p.z0, q.z0), wbm_min(p.x1, q.x1), wbm_min(p.z1, q.z1)};
}

static void keep_neighbour(search *work, const wbm_bound_piece *other) {
    const wbm_bound_piece *own = work->piece;
    const wbm_area shared = intersection_of(own, other);
    if (wbm_min(shared.x1 - shared.x0, shared.z1 - shared.z0) <= WBM_FINEST_DETAIL) return;
    const wbm_bounds a = own->piece.bounds, b = other->piece.bounds;
    if (wbm_max(a.low.y - b.high.y, b.low.y - a.high.y) > WBM_MOST_CLEARANCE || compare_pieces(other, own) >= 0) return;
    size_t at = work->neighbour_count;
    if (at < MOST_NEIGHBOURS) work->neighbour_count++;
    for (; at > 0 && compare_pieces(work->neighbours[at - 1], other) < 0; at--) {
        if (at < MOST_NEIGHBOURS) work->neighbours[at] = work->neighbours[at - 1];
    }
    if (at < MOST_NEIGHBOURS) work->neighbours[at] = other;
}

static wbm_range project_rim(const wbm_patch *patch, wbm_xz axis) {
    wbm_range range = {INFINITY, -INFINITY};
    for (const wbm_rim_edge *edge = patch->rim; edge < patch->rim + patch->rim_count; edge++) {
        const double from = wbm_xz_dot(wbm_xz_of(edge->from), axis), to = wbm_xz_dot(wbm_xz_of(edge->to), axis);
        range = wbm_range_union(range, (wbm_range){wbm_min(from, to), wbm_max(from, to)});
    }
    return range;
}

/* Whether a line along one of a road piece's two ends, or along its chord, parts it from another piece. */
static bool has_separating_axis(const wbm_bound_piece *own, const wbm_bound_piece *other) {
    if (is_junction(own)) return false;
    const wbm_ring *ends[2] = {own->patch->rings, &own->patch->rings[own->patch->ring_count - 1]};
    const wbm_xz middle = wbm_xz_of(wbm_between(other->piece.bounds.low, other->piece.bounds.high, 0.5));
    const int nearer =
        wbm_xz_distance(wbm_xz_of(ends[1]->centre), middle) < wbm_xz_distance(wbm_xz_of(ends[0]->centre), middle);
    const wbm_vec3 lines[3] = {ends[nearer]->right, wbm_sub(ends[1]->centre, ends[0]->centre), ends[!nearer]->right};
    for (size_t i = 0; i < WBM_COUNT_OF(lines); i++) {
        const wbm_xz axis = wbm_xz_right(wbm_xz_unit(wbm_xz_of(lines[i])));
        const wbm_range a = project_rim(own->patch, axis), b = project_rim(other->patch, axis);
        if (wbm_min(a.to - b.from, b.to - a.from) <= WBM_FINEST_DETAIL) return true;
    }
    return false;
}

static bool rim_crosses_itself(wbm_arena *arena, const wbm_patch *patch) {
    const wbm_rim_edge *rim = patch->rim;
    wbm_area *areas = wbm_arena_alloc(arena, patch->rim_count, sizeof *areas);
    for (size_t i = 0; i < patch->rim_count; i++)
        areas[i] = wbm_area_between(wbm_xz_of(rim[i].from), wbm_xz_of(rim[i].to));
    const wbm_buckets near = wbm_buckets_make(arena, areas, patch->rim_count);
    for (size_t i = 0; i < patch->rim_count; i++) {
        for (size_t k = wbm_buckets_find(&near, areas[i]); k-- > 0;) {
            const wbm_rim_edge *a = &rim[i], *b = &rim[near.found[k]];
            if (b <= a || wbm_vec3_equal(a->to, b->from) || wbm_vec3_equal(a->from, b->to)) continue;
            double shares[2];
            if (wbm_segments_meet(wbm_xz_of(a->from), wbm_xz_of(a->to), wbm_xz_of(b->from), wbm_xz_of(b->to), shares))
                return true;
        }
    }
    return false;
}

static const sheet *list_triangles(wbm_arena *arena, const wbm_mesh_data *mesh, wbm_area within) {
    sheet *list = WBM_ARENA_NEW(arena, sheet, 1);
    for (const wbm_mesh_part *part = mesh->parts; part < mesh->parts + mesh->part_count; part++) {
        for (size_t i = 0; part->kind == WBM_MESH_SURFACE && i < part->index_count; i += 3) {
            triangle made;
            wbm_vec3 *at = made.corners;
            wbm_bounds bounds = WBM_NO_BOUNDS;
            for (size_t k = 0; k < 3; k++) {
                const wbm_vertex *vertex = &mesh->vertices[mesh->indices[part->first_index + i + k]];
                at[k] = wbm_add(mesh->origin, wbm_from_floats(vertex->position));
                bounds = wbm_bounds_with(bounds, at[k]);
            }
            if (!wbm_areas_touch(wbm_area_of(bounds), within)) continue;
            made.normal = wbm_cross(wbm_sub(at[1], at[0]), wbm_sub(at[2], at[0]));
            if (made.normal.y == 0) continue;
            WBM_APPEND(arena, &list->triangles, made);
            WBM_APPEND(arena, &list->areas, wbm_area_of(bounds));
        }
    }
    list->near = wbm_buckets_make(arena, list->areas.items, list->areas.count);
    return list;
}

static double height_on(const triangle *face, wbm_xz place) {
    const wbm_xz from = wbm_xz_sub(place, wbm_xz_of(face->corners[0]));
    return face->corners[0].y - wbm_xz_dot(wbm_xz_of(face->normal), from) / face->normal.y;
}

/* Upward less downward faces over a place, of those within `reach` of a height. */
static int winding_number(const sheet *ground, wbm_xz place, double height, double reach) {
    int winding = 0;
    for (size_t i = 0; i < ground->triangles.count; i++) {
        if (!wbm_areas_touch(ground->areas.items[i], wbm_area_around(place, 0))) continue;
        const triangle *face = &ground->triangles.items[i];
        if (fabs(height_on(face, place) - height) > reach) continue;
        wbm_vec3 corners[3];
        double areas[3];
        for (int k = 0; k < 3; k++) corners[k] = wbm_sub(face->corners[k], wbm_xz_at(place, 0));
        wbm_triangle_areas(corners, areas);
        winding += (WBM_COMPARE(areas[0], 0) + WBM_COMPARE(areas[1], 0) + WBM_COMPARE(areas[2], 0)) / 3;
    }
    return winding;
}

/* What two upward triangles share, seen from above, where their heights are within `clearance`. */
static wbm_convex shared_by(const triangle *a, const triangle *b, double clearance) {
    wbm_convex shared = {.count = 3};
    wbm_xz other[3];
    for (int i = 0; i < 3; i++) {
        shared.corners[i] = wbm_xz_of(a->corners[i]);
        other[i] = wbm_xz_of(b->corners[i]);
    }
    wbm_convex_clip(&shared, other, 3);
    for (int sign = -1; sign <= 1 && shared.count; sign += 2) {
        double room[WBM_MAX_CONVEX];
        for (size_t i = 0; i < shared.count; i++)
            room[i] = clearance + sign * (height_on(a, shared.corners[i]) - height_on(b, shared.corners[i]));
        wbm_convex_keep(&shared, room);
    }
    return shared;
}

static bool is_covered_twice(const sheet *const sheets[2], wbm_xz place, double height) {
    if (sheets[0] == sheets[1]) /* Its second layer might be another storey. */
        return winding_number(*sheets, place, height, INFINITY) > 1 &&
               winding_number(*sheets, place, height, WBM_MOST_CLEARANCE) > 1;
    return winding_number(sheets[0], place, height, INFINITY) > 0 &&
           winding_number(sheets[1], place, height, INFINITY) > 0;
}

/* Adds a polygon on a triangle to the place that it lies in or to a new one, unless it is a sliver that rounding may
 * have made, or an overhang's. */
static void add_polygon(wbm_arena *arena, const sheet *const sheets[2], const triangle *face, const wbm_convex *shared,
                        wbm_overlaps *places) {
    wbm_area bounds = wbm_area_of(WBM_NO_BOUNDS);
    wbm_xz centre = shared->corners[0];
    double area = 0;
    for (size_t i = 0; i < shared->count; i++) {
        const wbm_xz corner = shared->corners[i], next = shared->corners[(i + 1) % shared->count];
        area -= wbm_xz_cross(wbm_xz_sub(corner, shared->corners[0]), wbm_xz_sub(next, shared->corners[0])) / 2;
        bounds = wbm_area_union(bounds, wbm_area_around(corner, 0));
        centre = wbm_xz_between(centre, corner, 1 / ((double)i + 1));
    }
    if (area <= WBM_FINEST_DETAIL / 2 * wbm_max(bounds.x1 - bounds.x0, bounds.z1 - bounds.z0)) return;
    size_t at = 0;
    while (at < places->count && !wbm_areas_touch(wbm_area_grown(places->items[at].bounds, SAME_PLACE), bounds)) at++;
    if (at == places->count || area > places->items[at].area) {
        if (!is_covered_twice(sheets, centre, height_on(face, centre))) return;
        if (at == places->count) WBM_APPEND(arena, places, (wbm_overlap){.bounds = bounds});
        places->items[at].area = area;
        places->items[at].position = wbm_xz_at(centre, height_on(face, centre));
    }
    places->items[at].bounds = wbm_area_union(places->items[at].bounds, bounds);
}

typedef struct owner_search {
    const wbm_bound_piece *piece;
    wbm_position position;
    const wbm_aligned_road *road;
    double distance;
} owner_search;

static bool is_member(wbm_road road, const wbm_bound_piece *piece) {
    for (size_t i = 0; i < piece->binding.member_count; i++) {
        if (piece->binding.members[i].id == road.id) return true;
    }
    return false;
}

static bool try_owner(void *user, const wbm_proxy *proxy) {
    owner_search *best = user;
    if (!is_member(proxy->road->id, best->piece)) return true;
    const wbm_path_point point = wbm_path_at(&proxy->road->alignment->path, wbm_proxy_nearest(proxy, best->position));
    const double distance = wbm_distance_from(best->position, point.position);
    if (distance < best->distance || (distance == best->distance && wbm_compare_roads(proxy->road, best->road) < 0)) {
        best->road = proxy->road;
        best->distance = distance;
    }
    return true;
}

/* The road that a piece is part of. Of a junction's roads, the one whose centreline is nearest to a place. */
static const wbm_aligned_road *owner_of(const wbm_network *network, const wbm_bound_piece *piece, wbm_xz place) {
    if (!is_junction(piece)) return wbm_network_road(network, piece->binding.road)->aligned;
    owner_search best = {piece, {place.x, place.z}, NULL, INFINITY};
    wbm_visit_proxies_outward(network, place, &best.distance, try_owner, &best);
    WBM_ASSERT(best.road);
    return best.road;
}

/* They have no roads yet. */
static wbm_overlaps clip_sheets(wbm_arena *arena, const sheet *const sheets[2], double clearance) {
    wbm_overlaps places = {0};
    for (size_t i = 0; i < sheets[0]->triangles.count; i++) {
        const triangle *face = &sheets[0]->triangles.items[i];
        for (size_t k = face->normal.y > 0 ? wbm_buckets_find(&sheets[1]->near, sheets[0]->areas.items[i]) : 0;
             k-- > 0;) {
            const triangle *other = &sheets[1]->triangles.items[sheets[1]->near.found[k]];
            if (other->normal.y < 0 || other == face) continue;
            const wbm_convex shared = shared_by(face, other, clearance);
            if (shared.count >= 3) add_polygon(arena, sheets, face, &shared, &places);
        }
    }
    return places;
}

/* False if the pieces have none. */
static bool add_overlaps(search *work, const wbm_bound_piece *const pieces[2]) {
    const wbm_area shared = intersection_of(pieces[0], pieces[1]);
    const sheet *sheets[2] = {list_triangles(&work->scratch, pieces[0]->mesh, shared)};
    sheets[1] = pieces[0] == pieces[1] ? sheets[0] : list_triangles(&work->scratch, pieces[1]->mesh, shared);
    const size_t known = work->found.count;
    /* Whose ground it is, and so which clearance holds, is known only once there is a place. */
    double next = WBM_MOST_CLEARANCE;
    while (next > 0) {
        const double clearance = next;
        const wbm_overlaps places = clip_sheets(&work->scratch, sheets, clearance);
        next = 0;
        for (size_t k = 0; k < places.count; k++) {
            wbm_overlap overlap = places.items[k];
            const wbm_aligned_road *roads[2];
            for (int i = 0; i < 2; i++) roads[i] = owner_of(work->network, pieces[i], wbm_xz_of(overlap.position));
            const bool swaps = wbm_compare_roads(roads[0], roads[1]) > 0;
            for (int i = 0; i < 2; i++) overlap.roads[i] = roads[i ^ swaps];
            overlap.is_in_junction = is_junction(pieces[0]) || is_junction(pieces[1]);
            const double own = wbm_min(roads[0]->tolerances.clearance, roads[1]->tolerances.clearance);
            if (own == clearance) WBM_APPEND(work->arena, &work->found, overlap);
            if (own < clearance) next = wbm_max(next, own);
        }
    }
    return work->found.count > known;
}

/* For each two roads, the largest first. */
static int compare_overlaps(const void *first, const void *second) {
    const wbm_overlap *a = first, *b = second;
    if (a->roads[0] != b->roads[0]) return WBM_COMPARE(a->roads[0]->id.id, b->roads[0]->id.id);
    if (a->roads[1] != b->roads[1]) return wbm_compare_roads(a->roads[1], b->roads[1]);
    if (a->area != b->area) return WBM_COMPARE(b->area, a->area);
    if (a->position.x != b->position.x) return WBM_COMPARE(a->position.x, b->position.x);
    if (a->position.z != b->position.z) return WBM_COMPARE(a->position.z, b->position.z);
    return a->position.y != b->position.y ? WBM_COMPARE(a->position.y, b->position.y)
                                          : WBM_COMPARE(a->is_in_junction, b->is_in_junction);
}

/* Of a run for two roads, keeps the first of each connected place, by flood fill. */
static void keep_places(wbm_arena *arena, const wbm_overlap *run, size_t count, wbm_overlaps *places) {
    wbm_area *areas = wbm_arena_alloc(arena, count, sizeof *areas);
    for (size_t i = 0; i < count; i++) areas[i] = wbm_area_grown(run[i].bounds, SAME_PLACE / 2);
    const wbm_buckets near = wbm_buckets_make(arena, areas, count);
    bool *is_reached = WBM_ARENA_NEW(arena, bool, count);
    size_t *stack = wbm_arena_alloc(arena, count, sizeof *stack);
    for (size_t first = 0; first < count; first++) {
        if (is_reached[first]) continue;
        WBM_APPEND(arena, places, run[first]);
        is_reached[first] = true;
        stack[0] = first;
        for (size_t depth = 1; depth > 0;) {
            for (size_t k = wbm_buckets_find(&near, areas[stack[--depth]]); k-- > 0;) {
                if (!is_reached[near.found[k]]) stack[depth++] = near.found[k];
                is_reached[near.found[k]] = true;
            }
        }
    }
}

static bool may_cross_itself(const wbm_patch *patch) {
    if (!patch->ring_count) return true;
    const wbm_vec3 chord = wbm_sub(patch->rings[patch->ring_count - 1].centre, patch->rings->centre);
    return wbm_xz_length(wbm_xz_of(chord)) < NEARLY_STRAIGHT * (patch->to - patch->from);
}

static wbm_status try_neighbours(void *user, wbm_error *error) {
    (void)error;
    search *work = user;
    const wbm_bound_piece *own = work->piece;
    if (may_cross_itself(own->patch) && rim_crosses_itself(&work->scratch, own->patch))
        add_overlaps(work, (const wbm_bound_piece *[]){own, own});
    for (size_t i = 0, count = 0; i < work->neighbour_count && count < MOST_OVERLAPS; i++) {
        const wbm_bound_piece *other = work->neighbours[i];
        if (!has_separating_axis(own, other) && !has_separating_axis(other, own))
            count += add_overlaps(work, (const wbm_bound_piece *[]){own, other});
    }
    return WBM_OK;
}

void wbm_find_overlaps(wbm_arena *arena, const wbm_network *network, const wbm_chunk *chunk, wbm_overlaps *found) {
    search work = {arena, network, .found = *found};
    for (size_t i = 0; i < chunk->grounds.count; i++) {
        work.piece = chunk->grounds.items[i].piece;
        if (!wbm_is_same_chunk(wbm_chunk_at(work.piece->binding.anchor), chunk->place)) continue;
        work.neighbour_count = 0;
        for (size_t k = 0; k < chunk->grounds.count; k++) {
            const wbm_ground *other = &chunk->grounds.items[k];
            if (wbm_areas_touch(other->area, work.piece->located.area)) keep_neighbour(&work, other->piece);
        }
        work.scratch = (wbm_arena){.allocator = arena->allocator};
        const wbm_status status = wbm_arena_run_child(arena, &work.scratch, try_neighbours, &work, NULL);
        wbm_arena_free(&work.scratch);
        wbm_arena_require(arena, status == WBM_OK);
    }
    *found = work.found;
}

wbm_overlaps wbm_merge_overlaps(wbm_arena *arena, wbm_overlaps all) {
    const wbm_overlap *found = all.items;
    wbm_sort(all.items, all.count, sizeof *found, compare_overlaps);
    wbm_overlaps places = {0};
    for (size_t first = 0, end = 0; first < all.count; first = end) {
        while (end < all.count && found[end].roads[0] == found[first].roads[0] &&
               found[end].roads[1] == found[first].roads[1])
            end++;
        keep_places(arena, found + first, end - first, &places);
    }
    return places;
}
