/* A profile from the inside: its sections, where they lie, and the cross-section that they make. */
#pragma once

#include "road/section/transitions/morph.h"

struct wbm_profile {
    wbm_counted counted;
    wbm_registry *registry;
    wbm_arena arena;
    const char *name;
    WBM_ARRAY(wbm_section_place) places; /* From left to right, each holding its section. */
    wbm_slot *slots;
    size_t slot_count;
    wbm_cross_section cross_section;
    wbm_morph steady;        /* From `cross_section` to itself. */
    double copies_per_metre; /* Of its repeats and dashes together. */
    double offset;
    unsigned reads;          /* Of all its sections' conditions. */
    uint64_t names;          /* A hash of its sections' names, which selectors read. */
    const wbm_profile *self; /* Its palette's one entry. */
};

/* The profiles whose slots some geometry uses, in an order that depends on content alone. */
typedef struct wbm_palette {
    const wbm_profile *const *profiles;
    size_t count;
} wbm_palette;
