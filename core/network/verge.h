/* A verge: what lies beyond the carriageway, carried along a kerb from one mouth to the next. */
#pragma once

#include "network/junction.h"

/* A triangle faces down where its normal's y is this far below 0. */
#define WBM_FACING_DOWN 0.55

typedef enum wbm_parking { WBM_PARKING_OPEN, WBM_PARKING_TAPERS, WBM_PARKING_CLOSED } wbm_parking;

/* One place of a kerb. */
typedef struct wbm_post {
    wbm_vec3 position;
    wbm_edge_source source; /* Of the side that starts here. */
    wbm_parking parking;    /* Along that side. */
    double distance;        /* Along the kerb. */
    double holds[2]; /* Of a stretch that starts here: how far from its start and its end the verge does not change. */
    const wbm_rung *ring; /* Not NULL at an arm's own ring, which it must match. */
    wbm_xz outward;
    wbm_vec3 normal, up; /* Of level ground, and of a wall. */
    double weight;       /* In the stretch that goes on from here. */
    double width;        /* That its verge would have, seen from above. */
    double share;        /* Of that, which there is room for. */
} wbm_post;

typedef WBM_ARRAY(wbm_post) wbm_posts;

/* All the sides of a junction's outline, which no verge may come near. */
typedef struct wbm_surrounds {
    WBM_ARRAY(wbm_xz) ends; /* Two for each side. */
    wbm_buckets near;
} wbm_surrounds;

wbm_surrounds wbm_surrounds_of(const wbm_junction_work *work);

/* Lowers the posts' shares until the verge neither folds nor runs into another. A closed kerb ends on its first post.
 */
void wbm_verge_narrow(const wbm_surrounds *surrounds, const wbm_posts *posts, bool closed);

/* Leaves no verge across the end of a road that runs out within the junction. */
void wbm_verge_open_dead_ends(const wbm_junction_work *work, const wbm_posts *posts);
void wbm_list_open_ends(const wbm_junction_work *work, wbm_builder *builder);

/* Sets the posts' `parking`, and the holds of its tapers. */
void wbm_mark_parking(const wbm_junction_work *work, const wbm_posts *list, bool closed);
/* A verge on a kerb's right with no cars or paint on its parking strips, and the same without those strips. */
wbm_cut wbm_verge_vacated(wbm_arena *arena, const wbm_cut *verge);
wbm_cut wbm_verge_built_out(wbm_arena *arena, const wbm_cut *verge);

/* With only those repeats that go round a corner. */
wbm_cut wbm_verge_with_rows_alone(wbm_arena *arena, wbm_cut verge);
/* Leaves out those of a corner's copies, from `first` up to `end`, that it has pushed against others of the verge. */
void wbm_thin_out_copies(wbm_builder *builder, size_t first_of_verge, size_t first, size_t end);

/* Of the ground at a carriageway's left edge. */
static inline const wbm_slot *wbm_layout_slot(const wbm_layout *layout) {
    return layout->zone->morph->ends->ground.edges[layout->lanes.edges[0]].slot;
}

/* A triangle of ground that belongs to no road, in the builder's present part. */
void wbm_lid_add(const wbm_junction_work *work, wbm_builder *builder, const wbm_vec3 corners[3]);

/* Covers the hole within the builder's rim from an edge on, if it is narrow, or small and sloping, and takes that rim
 * away. */
void wbm_verge_close(const wbm_junction_work *work, wbm_builder *builder, size_t first_rim, const wbm_slot *slot,
                     bool has_verge);
