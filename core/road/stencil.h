/* A stencil from the inside: convex parts that do not overlap. As for a model, x is ahead and z to the right. */
#pragma once

#include "base/counted.h"
#include "base/maths/vector.h"
#include "wayberm/decor.h"

struct wbm_stencil {
    wbm_counted counted;
    wbm_registry *registry;
    wbm_area bounds;
    double coverage; /* The share of that which it covers. */
    size_t corner_count, part_count;
    uint32_t *ends; /* Of each part, among the corners. */
    wbm_xz corners[];
};

/* With room for the parts, which the caller fills in and then measures. NULL when out of memory. */
wbm_stencil *wbm_stencil_allocate(wbm_registry *registry, size_t corner_count, size_t part_count);
void wbm_stencil_measure(wbm_stencil *stencil);
