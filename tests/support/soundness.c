#include "support/soundness.h"

#include "junction/fallbacks.h"
#include "support/built.h"
#include "support/excuses.h"
#include "support/mesh_plan.h"
#include "wayberm/query.h"
#include "world/snapshot.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Metres: a problem this near to a place, or to roads that lie on one another all the way from there, reports it. */
#define NEAR 15.0
#define WALK_STEP 4.0

typedef struct judge {
    const wbm_snapshot *snapshot;
    WBM_ARRAY(wbm_xz) reported; /* The places of `overlap` problems. */
} judge;

static void add_reported(judge *work, wbm_xz place) {
    const wbm_allocator allocator = wbm_default_allocator();
    if (!WBM_PUSH(&allocator, &work->reported, place)) abort();
}

static void keep_overlap(void *user, const wbm_problem *problem) {
    if (strcmp(problem->code, "overlap") == 0) add_reported(user, wbm_xz_of(problem->position));
}

static bool is_near_report(const judge *work, wbm_xz place) {
    for (size_t i = 0; i < work->reported.count; i++) {
        if (wbm_xz_distance(work->reported.items[i], place) <= NEAR) return true;
    }
    return false;
}

static double reach_at(const wbm_aligned_road *road, double s) {
    const wbm_road_sample sample = wbm_alignment_sample(road->alignment, s, 0);
    return wbm_max(sample.left_width, sample.right_width);
}

/* Metres from a place to the circle, about the nearest point of a road, that holds its ground there. */
static double gap_to(const judge *work, const wbm_aligned_road *road, wbm_xz place, double *s) {
    wbm_nearest nearest;
    assert_ok(wbm_snapshot_nearest(work->snapshot, road->id, (wbm_position){place.x, place.z}, &nearest, &error));
    *s = nearest.s;
    return nearest.distance - reach_at(road, nearest.s);
}

/* The same from a road's centreline at `s` to the road's other passes: those that are much nearer than along it. */
static double gap_to_itself(const wbm_aligned_road *road, double s, wbm_xz place) {
    const double length = wbm_aligned_length(road);
    double gap = INFINITY;
    for (int i = 0; i <= length; i++) {
        const double apart = wbm_xz_distance(wbm_xz_of(wbm_path_at(&road->alignment->path, i).position), place);
        const double along = wbm_aligned_desc(road)->closed ? wbm_min(fabs(i - s), length - fabs(i - s)) : fabs(i - s);
        if (along > 1.5 * apart + WALK_STEP) gap = wbm_min(gap, apart - reach_at(road, i));
    }
    return gap;
}

/* Follows a road from `start` for as long as it runs against another or itself, and says whether that leads to a
 * report. */
static bool leads_to_report(const judge *work, const wbm_aligned_road *own, const wbm_aligned_road *other,
                            double start) {
    for (int way = -1; way <= 1; way += 2) {
        for (int i = 0; i * WALK_STEP <= wbm_aligned_length(own); i++) {
            const double s = wbm_alignment_wrap(own->alignment, start + way * i * WALK_STEP);
            const wbm_xz place = wbm_xz_of(wbm_path_at(&own->alignment->path, s).position);
            const double gap = other == own ? gap_to_itself(own, s, place) : gap_to(work, other, place, &(double){0});
            if (gap > reach_at(own, s) + WALK_STEP) break;
            for (size_t k = 0; k < work->reported.count; k++) {
                if (wbm_xz_distance(work->reported.items[k], place) <= NEAR + reach_at(own, s)) return true;
            }
        }
    }
    return false;
}

/* A long overlap is one problem, whose position may lie anywhere along it. */
static bool is_reported(const judge *work, wbm_xz place) {
    if (is_near_report(work, place)) return true;
    const wbm_table *roads = &work->snapshot->network.roads;
    wbm_table_cursor outer = {0};
    for (const wbm_table_entry *a; (a = wbm_table_next(roads, &outer));) {
        const wbm_aligned_road *own = ((const wbm_planned_road *)a->object)->aligned;
        double s = 0;
        if (gap_to(work, own, place, &s) > WALK_STEP) continue;
        wbm_table_cursor inner = {0};
        for (const wbm_table_entry *b; (b = wbm_table_next(roads, &inner));) {
            const wbm_aligned_road *other = ((const wbm_planned_road *)b->object)->aligned;
            if (gap_to(work, other, place, &(double){0}) <= WALK_STEP && leads_to_report(work, own, other, s))
                return true;
        }
    }
    return false;
}

/* Whether the bank of any road of a node explains a fault: its own, or what it is given to fit the others. */
static bool node_excuses(const wbm_road_node *node, mesh_fault fault) {
    for (const wbm_member *member = node->members.items; member < node->members.items + node->members.count; member++) {
        const wbm_alignment *alignment = member->road->alignment;
        const bool has_no_arm_to_tell = !member->has_arm[0] && !member->has_arm[1];
        const bool is_fitted = has_no_arm_to_tell || member->ends[0].reach > 0 || member->ends[1].reach > 0;
        const double bank = wbm_spline_extremes_between(&alignment->bank, member->range.from, member->range.to).value;
        if (fault == MESH_FOLD ? bank > TIPPED_BANK : fault == MESH_OVERHANG && (bank > 0 || is_fitted)) return true;
    }
    return false;
}

static bool is_in_banked_node(const wbm_snapshot *snapshot, mesh_fault fault, wbm_vec3 place) {
    wbm_table_cursor cursor = {0};
    for (const wbm_table_entry *entry; (entry = wbm_table_next(&snapshot->network.nodes, &cursor));) {
        const wbm_road_node *node = built_node(snapshot, entry->object);
        if (!node->binding.patch_key || !node_excuses(node, fault)) continue;
        const wbm_area area = piece_of_node(snapshot, node)->located.area;
        if (wbm_areas_touch(area, wbm_area_around(wbm_xz_of(place), 0))) return true;
    }
    return false;
}

static bool excuse(void *user, mesh_fault fault, wbm_vec3 place) {
    const judge *work = user;
    const ground_list all = grounds_of(work->snapshot);
    for (size_t i = 0; i < all.count; i++) {
        if (wbm_areas_touch(all.items[i]->located.area, wbm_area_around(wbm_xz_of(place), 1)) &&
            bank_excuses(all.items[i]->patch, fault, place))
            return true;
    }
    if (is_in_banked_node(work->snapshot, fault, place)) return true;
    /* Ground that lies on other ground also covers its paint, and its rim may run along that one's. */
    const bool follows_overlap = fault == MESH_OVERLAP || fault == MESH_SUNKEN_PAINT || fault == MESH_CRACK;
    return follows_overlap && is_reported(work, wbm_xz_of(place));
}

/* The road graph, with a vertex for each member of each node. */
typedef struct graph {
    const wbm_member **members;
    size_t *parents[2]; /* Two union-find forests: joined by ties, and by any shared node. */
    size_t count;
    size_t pieces[2]; /* The trees of those, and the links that meet no node. */
    long euler;       /* The Euler characteristic that the ground must have: its pieces less its holes. */
    const wbm_snapshot *snapshot;
} graph;

static size_t vertex_of(const graph *roads, const wbm_member *member) {
    size_t i = 0;
    while (roads->members[i] != member) i++;
    return i;
}

static void unite(graph *roads, int forest, size_t a, size_t b) {
    size_t *parents = roads->parents[forest];
    while (parents[a] != a) a = parents[a];
    while (parents[b] != b) b = parents[b];
    roads->pieces[forest] -= a != b;
    parents[a] = b;
}

static bool has_ground(const wbm_snapshot *snapshot, const wbm_road_node *node) {
    return node->kind == WBM_NODE_JOINT ||
           (node->binding.patch_key && piece_of_node(snapshot, node)->mesh->index_count);
}

/* Only a junction's own mesh knows which of the gaps between its roads were too small to leave open. */
static mesh_sheet ground_of(const wbm_snapshot *snapshot, const wbm_road_node *node) {
    if (!node->binding.patch_key) return (mesh_sheet){.pieces = 1, .rims = 1};
    mesh_soup soup = {0};
    mesh_soup_add(&soup, piece_of_node(snapshot, node)->mesh);
    return mesh_soup_check(&soup).ground;
}

static void add_node(graph *roads, const wbm_snapshot *snapshot, const wbm_road_node *node) {
    const size_t first = roads->count;
    for (size_t i = 0; i < node->members.count; i++, roads->count++) {
        roads->members[roads->count] = &node->members.items[i];
        for (int forest = 0; forest < 2; forest++) {
            roads->parents[forest][roads->count] = roads->count;
            roads->pieces[forest]++;
        }
        unite(roads, 1, first, roads->count);
    }
    for (const wbm_tie *tie = node->ties.items; tie < node->ties.items + node->ties.count; tie++)
        unite(roads, 0, first + tie->members[0], first + tie->members[1]);
    const mesh_sheet own = ground_of(snapshot, node);
    roads->euler += 2 * (long)own.pieces - (long)own.rims;
    if (fallbacks_of(snapshot, node) >> WBM_FALLBACK_SPLIT_GROUND & 1) roads->pieces[0] += own.pieces - 1;
}

/* The vertex that a link's start (0) or end (1) is sewn to, or SIZE_MAX at a cap. */
static size_t sewn_to(const graph *roads, const wbm_built_road *road, const wbm_road_link *link, int end) {
    for (size_t i = 0; link->nodes[end] && has_ground(roads->snapshot, link->nodes[end]) && i < road->incidences.count;
         i++) {
        const wbm_member *member = road->incidences.items[i].member;
        const double apart = member->ends[!end].s - wbm_range_end(link->range, end);
        const bool is_here = apart == 0 || (end && apart == -wbm_aligned_length(road->aligned) &&
                                            wbm_aligned_desc(road->aligned)->closed);
        if (member->has_arm[!end] && is_here && !member->ends[!end].beyond.is_free) return vertex_of(roads, member);
    }
    return SIZE_MAX;
}

static void add_link(graph *roads, const wbm_built_road *road, const wbm_road_link *link) {
    const size_t ends[2] = {sewn_to(roads, road, link, 0), sewn_to(roads, road, link, 1)};
    const int seams = (ends[0] != SIZE_MAX) + (ends[1] != SIZE_MAX);
    const bool is_ring = wbm_aligned_desc(road->aligned)->closed && !road->incidences.count;
    roads->euler += !is_ring - seams;
    for (int forest = 0; forest < 2; forest++) {
        roads->pieces[forest] += seams == 0;
        if (seams == 2) unite(roads, forest, ends[0], ends[1]);
    }
}

static graph graph_of(const wbm_snapshot *snapshot) {
    const wbm_network *network = &snapshot->network;
    size_t room = 0;
    wbm_table_cursor cursor = {0};
    for (const wbm_table_entry *entry; (entry = wbm_table_next(&network->nodes, &cursor));)
        room += ((const wbm_planned_node *)entry->object)->member_count;
    graph roads = {(const wbm_member **)mesh_memory(room, sizeof(void *)),
                   {mesh_memory(room, sizeof(size_t)), mesh_memory(room, sizeof(size_t))},
                   .snapshot = snapshot};
    cursor = (wbm_table_cursor){0};
    for (const wbm_table_entry *entry; (entry = wbm_table_next(&network->nodes, &cursor));) {
        const wbm_road_node *node = built_node(snapshot, entry->object);
        if (has_ground(snapshot, node)) add_node(&roads, snapshot, node);
    }
    cursor = (wbm_table_cursor){0};
    for (const wbm_table_entry *entry; (entry = wbm_table_next(&network->roads, &cursor));) {
        const wbm_built_road *road = wbm_network_built_road(network, (wbm_road){entry->key});
        for (size_t i = 0; i < road->links.count; i++) add_link(&roads, road, &road->links.items[i]);
    }
    free((void *)roads.members);
    for (int forest = 0; forest < 2; forest++) free(roads.parents[forest]);
    return roads;
}

static size_t count_shared_starts(const wbm_patch *a, const wbm_patch *b) {
    size_t count = 0;
    for (size_t i = 0; i < a->rim_count; i++) {
        for (size_t k = 0; k < b->rim_count; k++) count += wbm_vec3_equal(a->rim[i].from, b->rim[k].from);
    }
    return count;
}

/* Where two lengths of rim have a vertex in common by chance, the checker takes them to be joined. */
static size_t count_touches(const wbm_snapshot *snapshot) {
    size_t touches = 0;
    const ground_list all = grounds_of(snapshot);
    for (size_t i = 0; i < all.count; i++) {
        const wbm_bound_piece *own = all.items[i];
        touches += (count_shared_starts(own->patch, own->patch) - own->patch->rim_count) / 2;
        for (size_t k = i + 1; k < all.count; k++) {
            const wbm_bound_piece *other = all.items[k];
            if (wbm_areas_touch(own->located.area, other->located.area))
                touches += count_shared_starts(own->patch, other->patch);
        }
    }
    return touches;
}

static size_t nearest_within(size_t count, size_t least, size_t most) {
    return count < least ? least : count > most ? most : count;
}

bool world_is_sound_or_reported(wbm_world *world, mesh_sheet *ground) {
    judge work = {world_now(world)};
    assert_ok(wbm_snapshot_visit_problems(work.snapshot, keep_overlap, &work, &error));
    const mesh_report report = world_check_excusing(world, excuse, &work);
    const wbm_allocator allocator = wbm_default_allocator();
    WBM_ARRAY_FREE(&allocator, &work.reported);
    if (ground) *ground = report.ground;

    /* Roads that are tied share a piece. Those that only lie against each other in a node may. */
    const graph roads = graph_of(work.snapshot);
    size_t pieces = nearest_within(report.ground.pieces, roads.pieces[1], roads.pieces[0]);
    /* Euler's formula: rims = 2 pieces - characteristic - 2 handles. Only a road that passes over another makes a
     * handle. */
    size_t rims = (size_t)(2 * (long)pieces - roads.euler);
    while (report.is_layered && rims > report.ground.rims && rims >= pieces + 2) rims -= 2;
    if (pieces != report.ground.pieces || rims != report.ground.rims) {
        const size_t touches = count_touches(work.snapshot);
        pieces = nearest_within(report.ground.pieces, pieces > touches ? pieces - touches : 1, pieces);
        rims = nearest_within(report.ground.rims, rims, rims + touches);
    }

    /* A crack of any width would show as rim that no piece knows of. */
    const double rim = world_rim_length(world);
    const bool knows_its_rim = fabs(rim - report.ground.rim_length) < 1e-6;
    if (!knows_its_rim) fprintf(stderr, "its pieces list %f m of rim, of %f m\n", rim, report.ground.rim_length);
    return mesh_is_sound(&report, pieces, rims) && knows_its_rim;
}
