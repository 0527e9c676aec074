/* What a far line reads of planned nodes. */
#pragma once

#include "world/far/line.h"

/* Whether the node is only two ends, which the far lines join with a mitre. */
static inline bool wbm_far_is_mitred(const wbm_planned_node *node) {
    return node->tie_count == 1 && node->member_count <= 2 && node->ties->is_end[0] && node->ties->is_end[1];
}

/* Lists those of the line's road that may alter a range of it, and on a closed road those at its seam. */
void wbm_far_list_incidences(wbm_far_line *line, wbm_range range);

/* Whether a line's road shares a node with another road at `s`. */
bool wbm_far_line_joins(const wbm_far_line *line, double s, const wbm_aligned_road *other);

/* The part of a segment, from 0 to 1, that lies on the ground between two points of a proxy and between two offsets at
 * each. It runs backwards if there is none. */
wbm_range wbm_far_clip_to_road(wbm_xz from, wbm_xz to, const wbm_proxy_point points[2], const wbm_range offsets[2]);
