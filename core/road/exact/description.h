/* The exact part of a road's description, as its spec checks, copies and hashes it. */
#pragma once

#include "road/alignment/spec/spec.h"

/* Whether it meets other such roads only where it says. */
static inline bool wbm_is_declared(const wbm_road_desc *desc) { return desc->exact.nodes[0] || desc->exact.nodes[1]; }

/* The stated length of its plan. */
double wbm_exact_length(const wbm_exact_desc *exact);

/* The distances over which a lane section holds, on a road of that length. */
wbm_range wbm_lane_section_range(const wbm_exact_desc *exact, size_t index, double length);

wbm_status wbm_exact_check(const wbm_road_desc *desc, wbm_error *error);

/* Inside the spec's work: copies the lists, traces the plan, and gives the spec a point at each end of that. */
wbm_status wbm_spec_take_exact(wbm_road_spec *spec, wbm_error *error);

/* Gives `hash` itself for a road with no exact geometry. */
uint64_t wbm_exact_hash(uint64_t hash, const wbm_exact_desc *exact);
