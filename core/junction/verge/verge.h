/* A verge: what lies beyond the carriageway, carried along a kerb from one mouth to the next. */
#pragma once

#include "junction/outline/outline.h"
#include "network/rules/boxes.h"

typedef enum wbm_parking { WBM_PARKING_OPEN, WBM_PARKING_TAPERS, WBM_PARKING_CLOSED } wbm_parking;

/* One place of a kerb. */
typedef struct wbm_verge_sample {
    wbm_vec3 position;
    wbm_edge_source source; /* Of the side that starts here. */
    wbm_parking parking;    /* Along that side. */
    double distance;        /* Along the kerb. */
    double holds[2]; /* Of a stretch that starts here: how far from its start and its end the verge does not change. */
    const wbm_slice *ring; /* Not NULL at an arm's own ring, which it must match. */
    wbm_xz outward;
    wbm_vec3 normal, up; /* Of level ground, and of a wall. */
    double weight;       /* In the stretch that goes on from here. */
    double width;        /* That its verge would have, seen from above. */
    double share;        /* Of that, which there is room for. */
    double drop;         /* How far its kerb is lowered for a crossing, from 0 to 1. */
    wbm_range pavement;  /* Near a crossing: how far its edges are from the kerb. */
} wbm_verge_sample;

typedef WBM_ARRAY(wbm_verge_sample) wbm_verge_samples;

/* The samples from `first` to `last`, which lie along one road's edge or round one corner. */
typedef struct wbm_verge_stretch {
    size_t first, last;
    wbm_cross_section cross_sections[2]; /* At those two, as the verge lies to the right of the kerb. */
    size_t copies[2];                    /* Once it is swept: its first in the builder, and one past its last. */
} wbm_verge_stretch;

typedef struct wbm_verge {
    const wbm_node_plan *plan;
    bool closed; /* Then it ends on its first sample. */
    wbm_verge_samples samples;
    WBM_ARRAY(wbm_verge_stretch) stretches;
} wbm_verge;

/* At its full width. `positions` are the surface's vertices for the kerb's points. */
wbm_verge wbm_verge_lay(const wbm_node_plan *plan, const wbm_boxes *boxes, const wbm_kerb *kerb,
                        const wbm_vec3 *positions);

/* The road's edge that sample `i` lies on, and its `s` there. A loose one only if neither side of the sample has any
 * other. */
wbm_edge_source wbm_verge_edge_at(const wbm_verge *verge, size_t i);

/* Outward, in the plane of its ground. */
wbm_vec3 wbm_verge_sample_right(const wbm_verge_sample *sample);

/* All the sides of a junction's outline, which no verge may come near. */
typedef struct wbm_outline_index {
    WBM_ARRAY(wbm_xz) ends; /* Two for each side. */
    wbm_buckets near;
} wbm_outline_index;

wbm_outline_index wbm_outline_index_make(const wbm_node_plan *plan, const wbm_junction_outline *outline);

/* Lowers the samples' shares until, seen from above, the verge neither folds nor runs into another. */
void wbm_verge_fit(const wbm_verge *verge, const wbm_outline_index *outline_index);

typedef enum wbm_folds { WBM_FOLDS_REFUSED, WBM_FOLDS_KEPT } wbm_folds;

/* Adds the verge to the patch, and gives NULL. If a stretch folds and that is refused, it adds nothing and gives that.
 */
const wbm_verge_stretch *wbm_verge_sweep(const wbm_verge *verge, wbm_builder *builder, wbm_folds folds);

/* Adds what stands on the cycle tracks and pavements that ribbons carry, but for their crossovers. */
void wbm_furnish_carried_verges(const wbm_node_plan *plan, wbm_builder *builder);

/* Leaves no verge across the end of a road that runs out within the junction. */
void wbm_verge_open_dead_ends(const wbm_node_plan *plan, const wbm_verge_samples *samples);
/* Tells the patch of those ends. */
void wbm_list_open_ends(const wbm_node_plan *plan, wbm_builder *builder);

/* Sets the samples' `parking`, and the holds of its tapers. */
void wbm_mark_parking(const wbm_verge *verge, const wbm_boxes *boxes);
/* A verge on a kerb's right with no cars or paint on its parking strips, and the same without those strips. */
wbm_cross_section wbm_verge_vacated(wbm_arena *arena, const wbm_cross_section *verge);
wbm_cross_section wbm_verge_built_out(wbm_arena *arena, const wbm_cross_section *verge);

/* With only those repeats that go round a corner. */
wbm_cross_section wbm_verge_with_rows_alone(wbm_arena *arena, wbm_cross_section verge);
/* Leaves out those of a corner's copies, from `first` up to `end`, that it has pushed against others of the verge. */
void wbm_thin_out_copies(wbm_builder *builder, size_t first_of_verge, size_t first, size_t end);
