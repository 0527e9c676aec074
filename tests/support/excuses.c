#include "support/excuses.h"

#include "base/maths/vector.h"

static double ahead_of(const wbm_ring *ring, wbm_vec3 place) {
    return wbm_dot(wbm_sub(place, ring->centre), wbm_unit_or(wbm_cross(ring->up, ring->right), ring->forward));
}

/* How far a place lies past a ring's left or right edge. */
static double beyond_edge(const wbm_ring *ring, int side, wbm_vec3 place) {
    const wbm_vec3 right = wbm_unit_or(wbm_along(ring->right, ring->up, -wbm_dot(ring->right, ring->up)), ring->right);
    return side ? wbm_dot(wbm_sub(place, ring->right_edge), right) : wbm_dot(wbm_sub(ring->left_edge, place), right);
}

bool rings_hold(const wbm_ring *first, wbm_vec3 place, double slack) {
    const double ahead[2] = {ahead_of(&first[0], place), ahead_of(&first[1], place)};
    if (wbm_max(ahead[0], ahead[1]) < -slack || wbm_min(ahead[0], ahead[1]) > slack) return false;
    for (int side = 0; side < 2; side++) {
        if (wbm_min(beyond_edge(&first[0], side, place), beyond_edge(&first[1], side, place)) > slack) return false;
    }
    return true;
}

static double lean_of(const wbm_ring *ring) { return wbm_xz_length(wbm_xz_of(ring->up)); }

static bool is_on_leaning_end(const wbm_patch *patch, const wbm_ring *ring, wbm_vec3 place) {
    const bool is_end = ring == patch->rings || ring == &patch->rings[patch->ring_count - 1];
    return is_end && lean_of(ring) > 0 && fabs(ahead_of(ring, place)) <= RING_SLACK;
}

bool bank_excuses(const wbm_patch *patch, mesh_fault fault, wbm_vec3 place) {
    for (size_t i = 1; i < patch->ring_count; i++) {
        const wbm_ring *pair = &patch->rings[i - 1];
        if (!rings_hold(pair, place, RING_SLACK)) continue;
        const double lean = wbm_max(lean_of(&pair[0]), lean_of(&pair[1]));
        if ((fault == MESH_OVERHANG || fault == MESH_SUNKEN_PAINT) && lean > 0) return true;
        if (fault == MESH_FOLD && lean > wbm_sincos_of_degrees(TIPPED_BANK).sin) return true;
        if (fault == MESH_CRACK &&
            (is_on_leaning_end(patch, &pair[0], place) || is_on_leaning_end(patch, &pair[1], place)))
            return true;
    }
    return false;
}
