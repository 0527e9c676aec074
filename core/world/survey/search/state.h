/* A survey's search from the inside: its states, and what its parts share. */
#pragma once

#include "road/alignment/clothoid.h"
#include "world/survey/guide/guide.h"
#include "world/survey/search/ranking.h"
#include "world/survey/search/search.h"
#include "world/survey/search/trail.h"

/* What it costs to start another arc, which will be another point of the road. */
#define WBM_SURVEY_ARC_COST 8.0

enum {
    WBM_SURVEY_STRAIGHT = 4, /* That move has as many curvatures to each side, each half the next. */
    WBM_SURVEY_MOVES = 2 * WBM_SURVEY_STRAIGHT + 1,
    WBM_SURVEY_NO_MOVE = WBM_SURVEY_MOVES, /* A state starts here, or has come by a last arc to a stop. */
    WBM_SURVEY_SECTORS = 16,               /* Of headings. */
};

typedef struct wbm_survey_state {
    wbm_xz place, direction;
    double heading, height, above, length;
    double climb; /* Metres of road for which it has risen, or if negative fallen, with no grade to spare. */
    double cost;
    const wbm_survey_trail *trail; /* Its own once it is kept, and until then its parent's. */
    int move;
} wbm_survey_state;

/* A move as it is made eastward from the origin, in parts of one length. */
typedef struct wbm_survey_move {
    double curvature;
    wbm_clothoid_end part;
    double cost;
} wbm_survey_move;

typedef struct wbm_survey_searcher {
    wbm_survey_task *task;
    wbm_survey_raster *raster;
    const wbm_survey_guide *guide;
    size_t stop; /* The number of the goal, in the order of the search. */
    const wbm_survey_stop *goal;
    double planned; /* About how long the road up to it will be. */
    double pinned;  /* The height of the last stop before it that has one. */
    bool is_steep;  /* The guide owes most of its length to the climb, and not to going round things. */
    double grade, radius, move_length, spacing;
    int parts;
    wbm_survey_move shapes[WBM_SURVEY_MOVES]; /* From the sharpest left to the sharpest right. */

    size_t width;
    wbm_survey_trails trails;
    WBM_ARRAY(wbm_survey_state) beam, offered;
    wbm_survey_candidate *candidates[2]; /* One for each state on offer. The second is room to sort them in. */
    size_t candidate_count;
    uint32_t generation;
    struct wbm_survey_seen *seen; /* Both are hash tables in which a newcomer takes the slot. */
    struct wbm_survey_niche *niches;
    wbm_survey_state arrivals[WBM_SURVEY_SECTORS]; /* The best in each. */
    double best_arrival;
} wbm_survey_searcher;

/* From the first stop, as trails and cells are measured. */
static inline wbm_vec3 wbm_survey_position_of(const wbm_survey_searcher *work, const wbm_survey_state *at) {
    return wbm_xz_at(wbm_xz_sub(at->place, work->task->stops->place), at->height);
}

/* For a state that lies so many moves after its trail. */
static inline bool wbm_survey_meets_itself(const wbm_survey_searcher *work, const wbm_survey_state *at,
                                           uint32_t moves) {
    return wbm_survey_trail_is_near(at->trail, wbm_survey_position_of(work, at), moves, work->move_length,
                                    work->spacing);
}

static inline void wbm_survey_extend_trail(wbm_survey_searcher *work, wbm_survey_state *at) {
    at->trail = wbm_survey_trail_after(&work->trails, at->trail, wbm_survey_position_of(work, at), at->move);
}

/* Metres of road that the grade needs from a height to the goal's. */
static inline double wbm_survey_climb_to_goal(const wbm_survey_searcher *work, double height) {
    return work->goal->has_height ? fabs(work->goal->height - height) / work->grade : 0;
}

/* Sets the grade, the radius and the moves from the task. */
void wbm_survey_shape_moves(wbm_survey_searcher *work);
/* Offers the states that one move leads to, and notes an arrival if it can reach the goal. */
void wbm_survey_expand(wbm_survey_searcher *work, const wbm_survey_state *from);
/* Takes a state along a move again, or unless `stop` is NULL along the last arc to that. The step has no heights. */
wbm_survey_step wbm_survey_repeat_move(const wbm_survey_searcher *work, wbm_survey_state *at, int move,
                                       const wbm_survey_stop *stop);

void wbm_survey_reserve_beam(wbm_survey_searcher *work, size_t widest);
/* Makes the next generation from the states on offer. Gives the best estimate of a whole road's cost. */
double wbm_survey_select_beam(wbm_survey_searcher *work);
