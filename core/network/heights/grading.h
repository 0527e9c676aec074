/* What the two ways of fitting a junction's heights share. */
#pragma once

#include "network/contacts/contact.h"
#include "network/heights/limits.h"
#include "network/heights/plan.h"

/* Rise over run: the steepest that fitting banks a road. */
#define WBM_STEEPEST_TILT 0.6

/* What a ribbon needs at one place, on top of its road's own line. Banks are in degrees. */
typedef struct wbm_fit {
    double s, lift, slope, bank, width;
    double bank_slope;
} wbm_fit;

typedef WBM_ARRAY(wbm_fit) wbm_fits;

/* Fits for each ribbon that make one smooth sheet of them all, or NULL if there are too many. The ribbons must have
 * their ranks, and lie on their own lines but for `held`, which gets no fits. With none held, the bumps of
 * those lines are smoothed too. */
const wbm_fits *wbm_solve_heights(const wbm_node_plan *plan, const wbm_ribbon *held);
/* The same, but taken from a living node that had the same inputs, if there is one. The junction's node holds the
 * result. */
const wbm_fits *wbm_solve_heights_cached(const wbm_node_plan *plan, const wbm_ribbon *held);

/* Metres: ground that lies further above or below a ribbon is another storey. */
static inline double wbm_storey_of(const wbm_ribbon *ribbon) {
    return 1.5 + ribbon->member->road->tolerances.join_height;
}

/* How much of an arm is the junction's to ease out in, from `s` on. */
static inline double wbm_room_to_ease(const wbm_member *member, int end, double s) {
    return fabs(wbm_range_end(member->claim, end) + (end ? 1 : -1) * member->room[end] - s);
}
