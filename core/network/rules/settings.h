/* The settings of a junction, as a world keeps them. */
#pragma once

#include "base/arena.h"
#include "base/counted.h"
#include "wayberm/network.h"

/* Counted, and never changes. */
typedef struct wbm_settings_spec {
    wbm_counted counted;
    wbm_arena arena;
    uint64_t id;
    uint64_t order;  /* Later settings have a greater one. */
    uint64_t serial; /* Differs after each edit. */
    wbm_junction_desc desc;
} wbm_settings_spec;

/* Checks and copies a description. The caller then sets the three numbers. */
wbm_status wbm_settings_create(const wbm_allocator *allocator, const wbm_junction_desc *desc, wbm_settings_spec **spec,
                               wbm_error *error);

/* Whether it names the arm at a road's start (0) or end (1) of a junction. */
static inline bool wbm_names_arm(wbm_arm_name name, wbm_road road, int end) {
    return name.road.id == road.id && name.direction != (end ? WBM_DIRECTION_BACKWARD : WBM_DIRECTION_FORWARD);
}
