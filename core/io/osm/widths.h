/* How far a profile reaches on its left (0) or its right (1), with all its sections or only the inner ones. */
#pragma once

#include "road/section/profile.h"

/* Metres between the edges of two ways that run side by side. */
#define WBM_OSM_LEAST_GAP 0.3

/* How many sections a side has, and the one that lies `index` from the middle. */
size_t wbm_osm_side_count(const wbm_profile *profile, int side);
const wbm_section_place *wbm_osm_side_section(const wbm_profile *profile, int side, size_t index);

/* With so many sections; with all; and with only those out to the carriageway's edge. */
double wbm_osm_width_with(const wbm_profile *profile, int side, size_t sections);
double wbm_osm_full_width(const wbm_profile *profile, int side);
double wbm_osm_least_width(const wbm_profile *profile, int side);

/* The most that fit, and never fewer than reach the carriageway's edge. */
size_t wbm_osm_sections_within(const wbm_profile *profile, int side, double room);

/* Whether it is only for feet and bicycles. */
bool wbm_osm_is_path(const wbm_profile *profile);
