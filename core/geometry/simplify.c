/* Simplification by half-edge collapses: a point moves onto one of its neighbours, and the triangles between the two
 * go.
 *
 * A collapse costs the greatest distance from the neighbour to a plane of the point's triangles, or to a line of its
 * outlines. Each triangle remembers what the collapses that shaped it have cost, and the next one adds to that. So the
 * tolerance bounds how far the surface strays from the original, where a quadric would bound only the mean. The
 * cheapest go first, in rounds with a rising limit. A round leaves the neighbours of a collapse alone, so chains halve
 * evenly.
 *
 * All the triangles at a point move with it, so a collapse never opens a crack. */
#include "geometry/simplify.h"

#include "base/assert.h"

#define NONE UINT32_MAX
/* The first round's share of the tolerance, and how fast that rises. */
#define FIRST_SHARE (1.0 / 16)
#define RISE 2.0
/* The cosine of the furthest that one collapse may turn a triangle. */
#define LEAST_FACING 0.2
/* A point with more triangles stays, which keeps the work linear. */
enum { MAX_FAN = 24, MAX_ROUNDS = 32 };

typedef struct point_state {
    uint32_t first;  /* Its first corner, as 3 * triangle + k. */
    uint32_t target; /* Where it would best go, at `cost`; unless it `is_stale`. */
    double cost;
    int changed_in; /* The last round in which a neighbour collapsed. */
    bool is_stale;
} point_state;

typedef struct simplifier {
    const wbm_simplification *mesh;
    point_state *states;
    uint32_t *next; /* By corner: the next of the same point. */
    double *errors; /* By triangle. */
} simplifier;

/* One triangle at a point, by its other two points in their order. */
typedef struct blade {
    uint32_t ends[2], group;
    wbm_vec3 arms[2], normal;
} blade;

typedef struct fan {
    blade blades[MAX_FAN];
    wbm_vec3 outlines[2 * MAX_FAN]; /* Directions, of length 1. */
    size_t count, outline_count;
    double error;
} fan;

static bool is_gone(const wbm_simple_triangle *triangle) {
    const uint32_t *p = triangle->points;
    return p[0] == p[1] || p[1] == p[2] || p[2] == p[0];
}

/* Also takes the triangles that are gone off the point's list. False if it has too many. */
static bool open_fan(simplifier *work, uint32_t point, fan *made) {
    const wbm_vec3 *points = work->mesh->points;
    made->count = made->outline_count = 0;
    made->error = 0;
    for (uint32_t *link = &work->states[point].first; *link != NONE;) {
        const uint32_t corner = *link;
        const wbm_simple_triangle *triangle = &work->mesh->triangles[corner / 3];
        if (is_gone(triangle)) {
            *link = work->next[corner];
            continue;
        }
        if (made->count == MAX_FAN) return false;
        blade *added = &made->blades[made->count++];
        for (uint32_t k = 0; k < 2; k++) {
            added->ends[k] = triangle->points[(corner + 1 + k) % 3];
            added->arms[k] = wbm_sub(points[added->ends[k]], points[point]);
        }
        added->group = triangle->group;
        added->normal = wbm_unit_or(wbm_cross(added->arms[0], added->arms[1]), (wbm_vec3){0});
        made->error = wbm_max(made->error, work->errors[corner / 3]);
        link = &work->next[corner];
    }
    return true;
}

/* The blade that runs the other way along one of a blade's two arms, or NULL. */
static const blade *twin_of(const fan *around, const blade *own, int arm) {
    for (const blade *other = around->blades; other < around->blades + around->count; other++) {
        if (other->ends[1 - arm] == own->ends[arm]) return other;
    }
    return NULL;
}

/* It stops counting at `enough`. */
static double squared_cost(const fan *around, wbm_vec3 move, double enough) {
    double most = 0;
    for (size_t i = 0; i < around->outline_count && most < enough; i++) {
        const wbm_vec3 off = wbm_cross(around->outlines[i], move);
        most = wbm_max(most, wbm_dot(off, off));
    }
    for (size_t i = 0; i < around->count && most < enough; i++) {
        const double off = wbm_dot(around->blades[i].normal, move);
        most = wbm_max(most, off * off);
    }
    return most;
}

static bool folds(const fan *around, uint32_t target, wbm_vec3 move) {
    for (const blade *each = around->blades; each < around->blades + around->count; each++) {
        if (each->ends[0] == target || each->ends[1] == target) continue;
        const wbm_vec3 normal = wbm_cross(wbm_sub(each->arms[0], move), wbm_sub(each->arms[1], move));
        const double facing = wbm_dot(normal, each->normal);
        if (facing <= 0 || facing * facing < LEAST_FACING * LEAST_FACING * wbm_dot(normal, normal)) return true;
    }
    return false;
}

/* A triangle that goes takes its far edge along, unless another has that too. An edge between locked points must stay.
 */
static bool loses_seam(const simplifier *work, const fan *around, uint32_t target) {
    const bool *locked = work->mesh->locked;
    for (const blade *each = around->blades; locked[target] && each < around->blades + around->count; each++) {
        for (int arm = 0; arm < 2; arm++) {
            if (each->ends[1 - arm] == target && locked[each->ends[arm]] && !twin_of(around, each, arm)) return true;
        }
    }
    return false;
}

static void choose_target(simplifier *work, uint32_t point) {
    point_state *state = &work->states[point];
    state->is_stale = false;
    state->cost = INFINITY;
    fan around;
    if (!open_fan(work, point, &around)) return;
    bool is_open[MAX_FAN][2];
    for (size_t i = 0; i < around.count; i++) {
        const blade *each = &around.blades[i];
        for (int arm = 0; arm < 2; arm++) {
            const blade *twin = twin_of(&around, each, arm);
            is_open[i][arm] = !twin;
            if (!twin || (arm == 0 && twin->group != each->group))
                around.outlines[around.outline_count++] = wbm_unit_or(each->arms[arm], (wbm_vec3){0});
        }
    }
    const double room = work->mesh->tolerance - around.error;
    double least = room * room;
    for (size_t i = 0; i < around.count; i++) {
        for (int arm = 0; arm < 1 + is_open[i][1]; arm++) {
            const uint32_t target = around.blades[i].ends[arm];
            const wbm_vec3 move = around.blades[i].arms[arm];
            const double cost = squared_cost(&around, move, least);
            if (cost >= least || folds(&around, target, move) || loses_seam(work, &around, target)) continue;
            least = cost;
            state->target = target;
            state->cost = around.error + sqrt(cost);
        }
    }
}

/* A corner that moves is shaded as its new point is, on the same side of any crease. */
static uint32_t wedge_after(const simplifier *work, uint32_t point, uint32_t target, uint32_t wedge) {
    for (uint32_t corner = work->states[point].first; corner != NONE; corner = work->next[corner]) {
        const wbm_simple_triangle *triangle = &work->mesh->triangles[corner / 3];
        if (triangle->wedges[corner % 3] != wedge) continue;
        for (int k = 0; k < 3; k++) {
            if (triangle->points[k] == target) return triangle->wedges[k];
        }
    }
    return wedge;
}

static void collapse(simplifier *work, uint32_t point, int round) {
    point_state *state = &work->states[point], *target = &work->states[state->target];
    uint32_t wedges[MAX_FAN], count = 0;
    for (uint32_t corner = state->first; corner != NONE; corner = work->next[corner]) {
        WBM_ASSERT(count < MAX_FAN);
        wedges[count++] = wedge_after(work, point, state->target, work->mesh->triangles[corner / 3].wedges[corner % 3]);
    }
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t corner = state->first;
        wbm_simple_triangle *triangle = &work->mesh->triangles[corner / 3];
        triangle->points[corner % 3] = state->target;
        triangle->wedges[corner % 3] = wedges[i];
        work->errors[corner / 3] = state->cost;
        for (int k = 0; k < 3; k++) {
            work->states[triangle->points[k]].is_stale = true;
            work->states[triangle->points[k]].changed_in = round;
        }
        state->first = work->next[corner];
        work->next[corner] = target->first;
        target->first = corner;
    }
    state->cost = INFINITY;
}

static bool run_round(simplifier *work, int round, double limit) {
    bool collapsed = false;
    for (uint32_t point = 0; point < work->mesh->point_count; point++) {
        const point_state *state = &work->states[point];
        if (work->mesh->locked[point] || state->changed_in == round) continue;
        /* A neighbour's collapse seldom makes a point cheaper, so a dear one is left until the last rounds. */
        if (state->is_stale && (state->cost <= limit || limit == work->mesh->tolerance)) choose_target(work, point);
        if (state->cost > limit) continue;
        collapse(work, point, round);
        collapsed = true;
    }
    return collapsed;
}

size_t wbm_simplify(wbm_arena *arena, const wbm_simplification *mesh) {
    WBM_ASSERT(mesh->triangle_count < NONE / 3 && mesh->tolerance > 0);
    simplifier work = {mesh, wbm_arena_alloc(arena, mesh->point_count, sizeof *work.states),
                       wbm_arena_alloc(arena, 3 * mesh->triangle_count, sizeof *work.next),
                       WBM_ARENA_NEW(arena, double, mesh->triangle_count)};
    for (size_t i = 0; i < mesh->point_count; i++) work.states[i] = (point_state){.first = NONE, .is_stale = true};
    for (uint32_t corner = 0; corner < 3 * mesh->triangle_count; corner++) {
        point_state *state = &work.states[mesh->triangles[corner / 3].points[corner % 3]];
        work.next[corner] = state->first;
        state->first = corner;
    }
    double share = FIRST_SHARE;
    for (int round = 1; round <= MAX_ROUNDS; round++) {
        if (!run_round(&work, round, share * mesh->tolerance) && share == 1) break;
        share = wbm_min(share * RISE, 1);
    }
    size_t kept = 0;
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        if (!is_gone(&mesh->triangles[i])) mesh->triangles[kept++] = mesh->triangles[i];
    }
    return kept;
}
