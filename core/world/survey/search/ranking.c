/* A counting sort by the logarithm of each estimate's excess over the best, so that it is finest where it matters. */
#include "world/survey/search/ranking.h"

#include "base/assert.h"

#include <math.h>
#include <string.h>

/* Excesses up to this are ranked to within a 32nd of it. */
#define RANK_UNIT 8.0f
/* In those units. It is under 2^16, and each doubling has 32 ranks. */
#define GREATEST_EXCESS 6e4f
enum { RANKS = 32 * 16 };

/* The exponent of a float, and the first five bits of its fraction. */
static uint16_t rank_of(float excess) {
    const float values[2] = {1 + (excess < GREATEST_EXCESS ? excess : GREATEST_EXCESS), 1};
    uint32_t bits[2];
    memcpy(bits, values, sizeof bits);
    return (uint16_t)((bits[0] - bits[1]) >> 18);
}

float wbm_survey_rank(wbm_survey_candidate *candidates, size_t count, float weight, wbm_survey_candidate *sorted) {
    WBM_ASSERT(count <= UINT16_MAX);
    float best = INFINITY;
    for (size_t i = 0; i < count; i++) {
        const float estimate = candidates[i].cost + weight * candidates[i].rest;
        best = estimate < best ? estimate : best;
    }
    const float scale = 1 / (RANK_UNIT * weight);
    uint16_t starts[RANKS + 1] = {0};
    for (size_t i = 0; i < count; i++) {
        candidates[i].rank = rank_of((candidates[i].cost + weight * candidates[i].rest - best) * scale);
        starts[candidates[i].rank + 1]++;
    }
    for (int rank = 0; rank < RANKS; rank++) starts[rank + 1] = (uint16_t)(starts[rank + 1] + starts[rank]);
    for (size_t i = 0; i < count; i++) sorted[starts[candidates[i].rank]++] = candidates[i];
    return best;
}
