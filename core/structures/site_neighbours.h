/* The other sites round one: under it, alongside it and past its ends. No answer depends on their order. */
#pragma once

#include "structures/site.h"

#define WBM_ABUTMENT_LENGTH 3.2 /* Metres. */

/* Inside wbm_arena_run. */
wbm_site_list wbm_sites_in(wbm_arena *arena, const wbm_site_map *map, wbm_area area);

/* Its middle half, which the bays before and after it on a steep or winding road keep clear of. */
wbm_bay wbm_middle_of_bay(wbm_bay bay);

/* Of the roads under a bay: the highest roof of those in tunnels, and the lowest ground of the others. Each is infinite
 * where there is none. */
typedef struct wbm_beneath {
    double tunnel, open;
} wbm_beneath;

wbm_beneath wbm_look_beneath(const wbm_site_list *near, const wbm_bay *bay, wbm_xz origin, double margin);

/* Whether the middle half of a road in the open lies under a junction's very ground. Its strips, which are rectangles,
 * also cover the land between its arms. */
bool wbm_junction_spans_road(const wbm_site_list *near, const wbm_site *junction);

/* Whether a road in the open passes under one of a junction's arms so near that the arm's abutment would stand on it.
 * It reads no site further off than wbm_twin_gap. */
bool wbm_lacks_room_for_abutment(const wbm_site_list *near, const wbm_site *junction);

bool wbm_lies_under_road(const wbm_site_list *near, const wbm_bay *bay, wbm_xz origin);

/* Roads that are nearer than this have no room for a portal each. */
static inline double wbm_twin_gap(const wbm_design *design) { return 2 * wbm_portal_size_of(design).margin + 2; }

/* Lowers the gaps to the left and the right to those of the roads that run so near alongside a bay, or only of those
 * that want a tunnel there. */
void wbm_look_alongside(const wbm_site_list *near, const wbm_site *site, const wbm_site_bay *bay, bool deep_only,
                        double gaps[2]);

/* The site that carries on from one end of a road's, and which of its own ends is there; or NULL. */
const wbm_site *wbm_site_beyond(const wbm_site_map *map, const wbm_site *site, int end, int *its_end);
