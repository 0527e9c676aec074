/* One pass of hydraulic and thermal erosion on a grid.
 *
 * Water is routed to all lower neighbours (multiple flow directions), one cell for each pass. It cuts by the stream
 * power law, with the root of its flow times the slope, and deposits the load that is past its capacity. Ground
 * steeper than the talus angle slides, and all ground creeps by diffusion. A pass reads one set of planes and writes
 * another, so the order of the samples never matters. */
#include "field/filters/erosion.h"
#include "field/lanes.h"

#define TALUS 0.8f    /* The steepest slope of loose rock: 39 degrees. */
#define MAX_CUT 0.4f  /* Of the steepest drop, in one pass: so water never digs a pit. */
#define MAX_FILL 0.5f /* Of the depth of a hollow, in one pass: so sediment never builds a peak. */
#define CARRYING 4.0f /* The load that water can carry, per unit of flow and slope. */
#define SETTLING 0.4f /* The share of any further load that settles in one pass. */
#define DRY 1e-20f    /* Keeps sums off zero, and out of the slow subnormal floats. */
#define DIAGONAL 0.70710678f

typedef struct neighbour {
    ptrdiff_t offset;
    float nearness; /* One over its distance. */
} neighbour;

/* The square sends most water the steepest way, and still lets it run between the lattice's eight directions. */
WBM_INLINE vfloat pull(vfloat slope) {
    const vfloat downhill = vf_max(slope, vf_all(0));
    return downhill * downhill;
}

/* Leaves what arrives at each sample in the outflow's planes. */
WBM_INLINE void gather_inflow(const wbm_erosion_pass *s, const neighbour around[8], size_t at) {
    const vfloat height = vf_load(s->earlier_height + at);
    vfloat water = vf_all(1), sediment = vf_all(DRY);
#pragma GCC unroll 8
    for (int n = 0; n < 8; n++) {
        const ptrdiff_t from = (ptrdiff_t)at + around[n].offset;
        const vfloat share = pull((vf_load(s->earlier_height + from) - height) * around[n].nearness);
        water += share * vf_load(s->earlier.water + from);
        sediment += share * vf_load(s->earlier.sediment + from);
    }
    vf_store(s->outflow.water + at, water);
    vf_store(s->outflow.sediment + at, sediment);
}

typedef struct relief {
    vfloat steepest, pull;
    vfloat hollow; /* How far the neighbours' mean lies above. */
    vfloat scree;  /* What would slide in, less what would slide off. */
} relief;

WBM_INLINE relief measure_relief(const float *here, const neighbour around[8]) {
    const vfloat height = vf_load(here);
    relief r = {.pull = vf_all(DRY)};
#pragma GCC unroll 8
    for (int n = 0; n < 8; n++) {
        const vfloat slope = (height - vf_load(here + around[n].offset)) * around[n].nearness;
        r.steepest = vf_max(slope, r.steepest);
        r.pull += pull(slope);
        r.hollow -= slope;
        r.scree += vf_clamp(slope, -TALUS, TALUS) - slope;
    }
    r.hollow *= 1 / (4 + 4 * DIAGONAL);
    return r;
}

WBM_INLINE void erode_and_deposit(const wbm_erosion_pass *s, const neighbour around[8], size_t at) {
    const relief r = measure_relief(s->height + at, around);
    const vfloat water = vf_load(s->outflow.water + at), load = vf_load(s->outflow.sediment + at);
    const vfloat slope = vf_min(r.steepest, vf_all(1)), stream = vf_sqrt(water) - 1;
    const vfloat cut = vf_min(stream * slope * vf_load(s->softness + at) * s->cutting, r.steepest * MAX_CUT);
    const vfloat excess = (load - water * slope * (CARRYING * s->cutting)) * SETTLING;
    const vfloat fill = vf_max(vf_min(excess, r.hollow * MAX_FILL), vf_all(0)), share = 1 / r.pull;
    vf_store(s->next_height + at,
             vf_load(s->height + at) + ((fill - cut) + (r.scree * s->sliding + r.hollow * s->creeping)));
    vf_store(s->outflow.water + at, water * share);
    vf_store(s->outflow.sediment + at, (load + (cut - fill)) * share);
}

void WBM_KERNEL(wbm_erode_once)(const wbm_erosion_pass *pass) {
    const wbm_erosion_pass s = *pass;
    const ptrdiff_t row = (ptrdiff_t)s.stride;
    const neighbour around[8] = {{-1, 1},
                                 {1, 1},
                                 {-row, 1},
                                 {row, 1},
                                 {-row - 1, DIAGONAL},
                                 {-row + 1, DIAGONAL},
                                 {row - 1, DIAGONAL},
                                 {row + 1, DIAGONAL}};
    for (size_t j = 0, first = s.first; j < s.side; j++, first += s.stride) {
        for (size_t i = 0; i < s.side; i += WBM_LANES) gather_inflow(&s, around, first + i);
        for (size_t i = 0; i < s.side; i += WBM_LANES) erode_and_deposit(&s, around, first + i);
    }
}
