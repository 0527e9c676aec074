/* Chooses the states that a survey's search keeps in each generation.
 *
 * The guide knows nothing of headings, so a state that has just paid for a hairpin looks worse than one that puts it
 * off. Only a few states are therefore kept from each niche, which is a block of land and a sector of headings. For
 * the same reason the whole beam could linger before something dear that the guide has missed. So, as in weighted A*,
 * small parts of it are chosen with more weight on the estimate, and so mostly for their progress. */
#include "base/assert.h"
#include "base/hash.h"
#include "world/survey/search/state.h"

/* Weights on the guide's estimate. The first is about what bends and earthworks add to it. */
#define FAIR_WEIGHT 1.25f
#define EAGER_WEIGHT 3.0f
#define GREEDY_WEIGHT 20.0f
/* Moves across a niche. */
#define NICHE_MOVES 5.0
/* Metres over the ground within which two states count as one. */
#define HEIGHT_CELL 1.5

enum { NICHES_PER_BEAM = 64, SEEN_SLOTS = 1 << 16, NICHE_SLOTS = 1 << 13 };

typedef wbm_survey_searcher search;
typedef wbm_survey_state state;

typedef struct wbm_survey_seen {
    uint32_t tag;
    float cost;
} seen_state;

typedef struct wbm_survey_niche {
    uint32_t generation, count;
} niche;

void wbm_survey_reserve_beam(search *work, size_t widest) {
    wbm_arena *arena = work->task->arena;
    WBM_ASSERT(widest * WBM_SURVEY_MOVES <= UINT16_MAX);
    WBM_ARENA_RESERVE(arena, &work->beam, widest);
    WBM_ARENA_RESERVE(arena, &work->offered, widest * WBM_SURVEY_MOVES);
    for (int k = 0; k < 2; k++)
        work->candidates[k] = WBM_ARENA_NEW(arena, wbm_survey_candidate, widest * WBM_SURVEY_MOVES);
    work->seen = WBM_ARENA_NEW(arena, seen_state, SEEN_SLOTS);
    work->niches = WBM_ARENA_NEW(arena, niche, NICHE_SLOTS);
}

static uint64_t cell_key(const search *work, const state *at, double cell, double angle) {
    const wbm_vec3 offset = wbm_survey_position_of(work, at);
    return (uint64_t)(uint32_t)wbm_survey_floor(offset.x / cell) * 0x9e3779b1u << 20 ^
           (uint64_t)(uint32_t)wbm_survey_floor(offset.z / cell) * 0x85ebca6bu << 4 ^
           (uint64_t)(uint32_t)wbm_survey_floor(wbm_wrapped(at->heading) / angle) * 0xd1342543de82ef95u;
}

static void keep_unless_outdone(search *work, const state *at) {
    niche *own =
        &work->niches[wbm_mix(cell_key(work, at, NICHE_MOVES * work->move_length, 2 * WBM_PI / WBM_SURVEY_SECTORS)) %
                      NICHE_SLOTS];
    if (own->generation != work->generation) *own = (niche){work->generation};
    if (own->count > 1 + work->width / NICHES_PER_BEAM) return;
    const double least_turn = work->shapes[WBM_SURVEY_STRAIGHT + 1].curvature * work->move_length;
    const uint64_t key = wbm_hash_u64(cell_key(work, at, work->move_length / 2, least_turn) + work->stop,
                                      (uint32_t)wbm_survey_floor(wbm_clamp(at->above, -1e6, 1e6) / HEIGHT_CELL));
    seen_state *seen = &work->seen[key % SEEN_SLOTS];
    const seen_state entry = {(uint32_t)(key >> 32), (float)at->cost};
    if (seen->tag == entry.tag && seen->cost <= entry.cost + WBM_SURVEY_ARC_COST) return;
    if (wbm_survey_meets_itself(work, at, 1)) return;
    *seen = entry;
    own->count++;
    state *kept = &work->beam.items[work->beam.count++];
    *kept = *at;
    wbm_survey_extend_trail(work, kept);
}

/* Fills the beam up to `width`. The candidates that it has not come to stay. Gives the best estimate. */
static double fill_beam(search *work, float weight, size_t width) {
    wbm_survey_candidate *waiting = work->candidates[0], *sorted = work->candidates[1];
    const size_t count = work->candidate_count;
    const double best = wbm_survey_rank(waiting, count, weight, sorted);
    size_t done = 0;
    while (done < count && work->beam.count < width)
        keep_unless_outdone(work, &work->offered.items[sorted[done++].index]);
    work->candidate_count = count - done;
    memcpy(waiting, sorted + done, work->candidate_count * sizeof *waiting);
    return best;
}

double wbm_survey_select_beam(search *work) {
    work->generation++;
    work->beam.count = 0;
    work->candidate_count = work->offered.count;
    const double best = fill_beam(work, FAIR_WEIGHT, work->width - work->width / 5);
    fill_beam(work, EAGER_WEIGHT, work->width - work->width / 12);
    fill_beam(work, GREEDY_WEIGHT, work->width);
    return best;
}
