/* The straight skeleton, by simulating its wavefront (Aichholzer et al. 1995).
 *
 * All sides move inward at one speed, and their corners trace the skeleton. The wavefront changes when a side shrinks
 * to nothing (an edge event), or a reflex corner runs into a side (a split event, which also joins a hole to its
 * outline). Each step searches all of them for the earliest.
 *
 * Buildings have parallel walls, whose events coincide. So the corners are first perturbed by a fraction of a
 * millimetre, which leaves only single events, and nodes that all but coincide are merged afterwards. The result is
 * checked, and tried again with another perturbation if it is not sound. */
#include "geometry/region/skeleton.h"

#include "base/hash.h"
#include "geometry/convex.h"

/* Metres. */
#define PERTURBATION 0.0005
#define SAME_NODE 0.03
#define ROUNDING 1e-9
enum { ATTEMPTS = 3 };

typedef struct corner {
    uint32_t node;     /* Where it started. */
    uint32_t sides[2]; /* The one that arrives, and the one that leaves. */
    wbm_xz velocity;
    struct corner *previous, *next;
    bool is_gone;
} corner;

typedef struct arc {
    uint32_t face, from, to;
} arc;

typedef struct wavefront {
    wbm_arena *arena;
    wbm_skeleton *skeleton;
    wbm_xz *directions; /* Of each side. */
    uint32_t *ends;     /* The node at which each side ends. It starts at the one of its own number. */
    WBM_ARRAY(corner *) corners;
    WBM_ARRAY(arc) arcs;
    double time;
} wavefront;

typedef struct event {
    double time;
    corner *side, *reflex; /* The side that leaves this corner shrinks away, or is split by `reflex`. */
} event;

static wbm_xz inward(const wavefront *front, uint32_t side) {
    return wbm_xz_scale(wbm_xz_right(front->directions[side]), -1);
}

static wbm_xz place_at(const wavefront *front, const corner *moving, double time) {
    const wbm_vec3 start = front->skeleton->nodes.items[moving->node];
    return wbm_xz_along(wbm_xz_of(start), moving->velocity, time - start.y);
}

static corner *add_corner(wavefront *front, uint32_t node, uint32_t arriving, uint32_t leaving) {
    const wbm_xz sum = wbm_xz_add(inward(front, arriving), inward(front, leaving));
    corner *made = WBM_ARENA_NEW(front->arena, corner, 1);
    *made = (corner){node, {arriving, leaving}, wbm_xz_scale(sum, 2 / wbm_max(wbm_xz_dot(sum, sum), 1e-30))};
    WBM_APPEND(front->arena, &front->corners, made);
    return made;
}

static void connect(corner *first, corner *second) {
    first->next = second;
    second->previous = first;
}

static void insert_corner(wavefront *front, uint32_t node, corner *previous, corner *next) {
    corner *made = add_corner(front, node, previous->sides[1], next->sides[0]);
    connect(previous, made);
    connect(made, next);
}

static void end_corner(wavefront *front, corner *ended, uint32_t node) {
    ended->is_gone = true;
    WBM_APPEND(front->arena, &front->arcs, (arc){ended->sides[0], ended->node, node});
    WBM_APPEND(front->arena, &front->arcs, (arc){ended->sides[1], node, ended->node});
}

static void offer_collapse(const wavefront *front, corner *side, event *first) {
    const wbm_xz direction = front->directions[side->sides[1]];
    const double shrinking = wbm_xz_dot(direction, wbm_xz_sub(side->velocity, side->next->velocity));
    if (shrinking <= 0) return;
    const double length =
        wbm_xz_dot(direction, wbm_xz_sub(place_at(front, side->next, front->time), place_at(front, side, front->time)));
    const double time = front->time + wbm_max(length, 0) / shrinking;
    if (time < first->time) *first = (event){time, side};
}

static void offer_split(const wavefront *front, corner *reflex, corner *side, event *first) {
    /* A corner meets its neighbours' sides only where the side between them collapses. */
    if (side == reflex || side == reflex->next || side->next == reflex || side->next == reflex->previous) return;
    const uint32_t hit = side->sides[1];
    if (hit == reflex->sides[0] || hit == reflex->sides[1]) return;
    const wbm_xz normal = inward(front, hit), start = wbm_xz_of(front->skeleton->nodes.items[hit]);
    const double gap = wbm_xz_dot(normal, wbm_xz_sub(place_at(front, reflex, front->time), start)) - front->time;
    const double closing = 1 - wbm_xz_dot(normal, reflex->velocity);
    if (gap < -ROUNDING || closing <= 0) return;
    const double time = front->time + wbm_max(gap, 0) / closing;
    if (time >= first->time) return;
    const wbm_xz place = place_at(front, reflex, time);
    if (wbm_xz_dot(front->directions[hit], wbm_xz_sub(place, place_at(front, side, time))) >= 0 &&
        wbm_xz_dot(front->directions[hit], wbm_xz_sub(place, place_at(front, side->next, time))) <= 0)
        *first = (event){time, side, reflex};
}

static event next_event(const wavefront *front) {
    event first = {INFINITY};
    for (size_t i = 0; i < front->corners.count; i++) {
        corner *each = front->corners.items[i];
        offer_collapse(front, each, &first);
        if (wbm_xz_cross(front->directions[each->sides[0]], front->directions[each->sides[1]]) <= 0) continue;
        for (size_t k = 0; k < front->corners.count; k++) offer_split(front, each, front->corners.items[k], &first);
    }
    return first;
}

static void apply(wavefront *front, event due) {
    corner *a = due.side, *b = a->next;
    const corner *slower = wbm_xz_length(a->velocity) < wbm_xz_length(b->velocity) ? a : b;
    const uint32_t node = (uint32_t)front->skeleton->nodes.count;
    const wbm_xz place = place_at(front, due.reflex ? due.reflex : slower, due.time);
    WBM_APPEND(front->arena, &front->skeleton->nodes, wbm_xz_at(place, due.time));
    front->time = due.time;
    if (due.reflex) {
        end_corner(front, due.reflex, node);
        insert_corner(front, node, due.reflex->previous, b);
        insert_corner(front, node, a, due.reflex->next);
    } else {
        end_corner(front, a, node);
        end_corner(front, b, node);
        if (b->next == a->previous) {
            end_corner(front, b->next, node);
        } else {
            insert_corner(front, node, a->previous, b->next);
        }
    }
    size_t kept = 0;
    for (size_t i = 0; i < front->corners.count; i++) {
        if (!front->corners.items[i]->is_gone) front->corners.items[kept++] = front->corners.items[i];
    }
    front->corners.count = kept;
}

static void start(wavefront *front, const wbm_contours *rings, uint64_t seed) {
    wbm_skeleton *skeleton = front->skeleton;
    for (const wbm_contour *ring = rings->items; ring < rings->items + rings->count; ring++) {
        const uint32_t first = (uint32_t)skeleton->nodes.count, count = (uint32_t)ring->point_count;
        for (uint32_t i = 0; i < count; i++) {
            const uint64_t bits = wbm_hash_u64(seed, first + i);
            const wbm_xz shift = {wbm_hash_to_unit(bits) - 0.5, wbm_hash_to_unit(wbm_mix(bits)) - 0.5};
            WBM_APPEND(front->arena, &skeleton->nodes,
                       wbm_xz_at(wbm_xz_along(ring->points[i], shift, PERTURBATION), 0));
            front->ends[first + i] = first + (i + 1) % count;
        }
        const wbm_vec3 *nodes = skeleton->nodes.items;
        for (uint32_t side = first; side < first + count; side++)
            front->directions[side] = wbm_xz_unit(wbm_xz_of(wbm_sub(nodes[front->ends[side]], nodes[side])));
        for (uint32_t i = 0; i < count; i++) add_corner(front, first + i, first + (i + count - 1) % count, first + i);
        for (uint32_t side = first; side < first + count; side++)
            connect(front->corners.items[side], front->corners.items[front->ends[side]]);
    }
}

/* A node lies inside, and no side has moved further to reach it than the nearest had to. */
static bool is_sound_node(const wbm_contours *rings, wbm_vec3 node) {
    bool is_inside = false;
    for (const wbm_contour *ring = rings->items; ring < rings->items + rings->count; ring++) {
        is_inside ^= wbm_contour_contains(*ring, wbm_xz_of(node));
        for (size_t i = 0; i < ring->point_count; i++) {
            const wbm_xz nearest =
                wbm_nearest_on_segment(ring->points[i], wbm_contour_point(*ring, i + 1), wbm_xz_of(node));
            if (!(wbm_xz_distance(nearest, wbm_xz_of(node)) > node.y - SAME_NODE)) return false;
        }
    }
    return is_inside || node.y < SAME_NODE;
}

/* The first of the inner nodes that lie at the same place. */
static uint32_t merged(const wbm_skeleton *skeleton, uint32_t node) {
    for (uint32_t other = (uint32_t)skeleton->face_count; other < node; other++) {
        if (wbm_distance(skeleton->nodes.items[other], skeleton->nodes.items[node]) < SAME_NODE)
            return merged(skeleton, other);
    }
    return node;
}

static bool trace_face(const wavefront *front, uint32_t side) {
    wbm_skeleton_face *face = &front->skeleton->faces[side];
    WBM_APPEND(front->arena, face, side);
    for (uint32_t node = front->ends[side], steps = 0; node != side; steps++) {
        const uint32_t kept = merged(front->skeleton, node);
        if (kept != face->items[face->count - 1]) WBM_APPEND(front->arena, face, kept);
        const arc *next = front->arcs.items, *end = next + front->arcs.count;
        while (next < end && (next->face != side || next->from != node)) next++;
        if (next == end || steps > front->arcs.count) return false;
        node = next->to;
    }
    return face->count >= 3;
}

static bool attempt(wbm_arena *arena, const wbm_contours *rings, uint64_t seed, wbm_skeleton *skeleton) {
    size_t count = 0;
    for (size_t i = 0; i < rings->count; i++) count += rings->items[i].point_count;
    *skeleton = (wbm_skeleton){.faces = WBM_ARENA_NEW(arena, wbm_skeleton_face, count), .face_count = count};
    wavefront front = {arena, skeleton, WBM_ARENA_NEW(arena, wbm_xz, count), WBM_ARENA_NEW(arena, uint32_t, count)};
    start(&front, rings, seed);
    /* A skeleton has two nodes fewer than corners, and two more for each hole. */
    const size_t node_count = 2 * count + 2 * rings->count - 4;
    while (front.corners.count) {
        const event due = next_event(&front);
        if (!due.side || skeleton->nodes.count == node_count) return false;
        apply(&front, due);
        if (!is_sound_node(rings, skeleton->nodes.items[skeleton->nodes.count - 1])) return false;
    }
    for (size_t i = 0, node = 0; i < rings->count; i++) {
        for (size_t k = 0; k < rings->items[i].point_count; k++)
            skeleton->nodes.items[node++] = wbm_xz_at(rings->items[i].points[k], 0);
    }
    for (uint32_t side = 0; side < count; side++) {
        if (!trace_face(&front, side)) return false;
    }
    return true;
}

bool wbm_skeleton_of(wbm_arena *arena, const wbm_contours *rings, wbm_skeleton *skeleton) {
    for (uint64_t seed = 0; seed < ATTEMPTS; seed++) {
        if (attempt(arena, rings, seed, skeleton)) return true;
    }
    return false;
}
