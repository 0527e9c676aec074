/* Pictures that stand in for the patterns which fill a card, since without one a tree would be a heap of squares. */
#include "io/gltf/write/writer.h"

#include "base/hash.h"
#include "base/vector.h"

enum { LEAVES = 260, SHOOTS = 13 };
#define LEAF_LENGTH 0.045 /* From its middle to its tip, as a share of the card. */
#define LEAF_WIDTH 0.022
#define SPRAY_RADIUS 0.42

/* These give a brightness from 0 to 1, or a negative number for a gap. */

static double leaves_at(wbm_xz place) {
    double shade = -1;
    for (uint64_t i = 0; i < LEAVES; i++) {
        const wbm_xz middle = {wbm_hash_to_unit(wbm_hash_u64(i, 1)) - 0.5, wbm_hash_to_unit(wbm_hash_u64(i, 2)) - 0.5};
        const wbm_xz offset = {place.x - 0.5 - middle.x, place.z - 0.5 - middle.z};
        if (fabs(offset.x) > LEAF_LENGTH || wbm_xz_length(middle) > SPRAY_RADIUS) continue;
        const wbm_xz outward = wbm_xz_unit(middle);
        const double along = wbm_xz_dot(offset, outward) / LEAF_LENGTH;
        const double aside = fabs(wbm_xz_dot(offset, wbm_xz_right(outward))) / LEAF_WIDTH;
        if (aside < 1 - along * along) shade = 0.8 + 0.2 * (double)i / LEAVES;
    }
    return shade;
}

/* Shoots slant forward from a stem along the middle. */
static double needles_at(wbm_xz place) {
    const double aside = 2 * fabs(place.z - 0.5), shoot = (place.x - 0.3 * aside) * SHOOTS;
    const double reach = wbm_min(place.x / 0.6, (1 - place.x) / 0.4);
    return fabs(shoot - floor(shoot) - 0.5) * reach < 0.6 * (reach - aside) + 0.1 * reach ? 0.8 + 0.2 * place.x : -1;
}

static double window_at(wbm_xz place) {
    const double aside = fabs(place.x - 0.5);
    return aside > 0.03 && aside < 0.42 && fabs(place.z - 0.5) < 0.42 ? 0.25 : 1;
}

/* The window lies where shaders/panes.glsl has it. */
static double facade_at(wbm_xz place) {
    const wbm_xz within = {(place.x - 0.5) / 0.46 + 0.5, (place.z - 0.47) / 0.52 + 0.5};
    return fabs(within.x - 0.5) < 0.5 && fabs(within.z - 0.5) < 0.5 ? window_at(within) : 1;
}

bool wbm_gltf_has_card(wbm_pattern pattern) { return pattern >= WBM_PATTERN_WINDOW; }

void wbm_gltf_draw_card(wbm_pattern pattern, uint8_t *pixels) {
    double (*shade_at)(wbm_xz) = pattern == WBM_PATTERN_LEAVES    ? leaves_at
                                 : pattern == WBM_PATTERN_NEEDLES ? needles_at
                                 : pattern == WBM_PATTERN_FACADE  ? facade_at
                                                                  : window_at;
    for (int y = 0; y < WBM_GLTF_CARD_SIDE; y++) {
        for (int x = 0; x < WBM_GLTF_CARD_SIDE; x++, pixels += 4) {
            const double shade = shade_at((wbm_xz){(x + 0.5) / WBM_GLTF_CARD_SIDE, (y + 0.5) / WBM_GLTF_CARD_SIDE});
            /* A gap keeps a leaf's brightness, which filtering blends into the edges. */
            pixels[0] = pixels[1] = pixels[2] = (uint8_t)(UINT8_MAX * (shade < 0 ? 0.9 : shade));
            pixels[3] = shade < 0 ? 0 : UINT8_MAX;
        }
    }
}
