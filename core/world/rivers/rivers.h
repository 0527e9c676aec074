/* A world's rivers: as edited, and as laid on its land. Each stage reads only the earlier:
 *
 *   spec:   the description, checked
 *   course: its line seen from above, drawn through its points or traced down the terrain
 *   laid:   its levels, given the other water; and the channels that carve the ground and hold its surface */
#pragma once

#include "terrain/landforms/channel.h"
#include "wayberm/world.h"

/* Counted, and never changes. */
typedef struct wbm_river_spec {
    wbm_counted counted;
    wbm_context *context;
    uint64_t id;
    uint64_t hash; /* Of its shape. */
    wbm_material material;
    bool has_default_material;
    double length; /* Above 0 if it finds its own way. Then its two points give the source, and the final size. */
    size_t point_count;
    wbm_river_point points[]; /* With their defaults filled in, and no two neighbours in one place. */
} wbm_river_spec;

/* Counted, and never changes. */
typedef struct wbm_river_course {
    wbm_counted counted;
    const wbm_river_spec *spec;
    wbm_area area;   /* Of its water. */
    wbm_area read;   /* The land that was read to trace it. Inside out for one that is drawn. */
    bool is_trapped; /* It was traced into a hollow with no way out. */
    size_t count;
    double widest, longest_step;
    wbm_river_point points[]; /* A few metres apart. */
} wbm_river_course;

/* The worst place of some kind along a river. */
typedef struct wbm_river_extreme {
    double metres;
    wbm_vec3 position;
} wbm_river_extreme;

static inline void wbm_note_river_extreme(wbm_river_extreme *extreme, double metres, wbm_vec3 position) {
    if (metres > extreme->metres) *extreme = (wbm_river_extreme){metres, position};
}

typedef struct wbm_river_mark {
    double s, speed;
} wbm_river_mark;

/* Counted, and never changes. */
typedef struct wbm_laid_river {
    wbm_counted counted;
    const wbm_river_course *course;
    uint64_t hash;       /* Of its channels. */
    uint64_t neighbours; /* The sum of those of the rivers that it was laid against. */
    wbm_area area;       /* Of its banks. */
    const wbm_channel_station *stations;
    const wbm_river_mark *marks; /* One for each. */
    size_t station_count;
    const wbm_plot *const *waters; /* Each holds its channel. Its surface is empty if other water hides all of it. */
    size_t channel_count;
    wbm_river_extreme cut, fill; /* How far its surface lies under the bare ground, and over it. */
} wbm_laid_river;

static inline double wbm_river_length(const wbm_laid_river *river) { return river->marks[river->station_count - 1].s; }

/* All of a world's, each after those that it flows into. Counted, and never changes. */
typedef struct wbm_river_set {
    wbm_counted counted;
    const wbm_allocator *allocator;
    uint64_t terrain; /* A hash of what they read of it. */
    size_t channel_count;
    size_t count;
    const wbm_laid_river *rivers[];
} wbm_river_set;

/* A zeroed one has no rivers. */
typedef struct wbm_river_plan {
    wbm_table specs; /* By id. */
    const wbm_river_set *laid;
    uint64_t revision; /* Of the land's plan, when they were laid. */
    bool has_changes;
    wbm_area changes; /* Where strokes and level water have changed since. */
} wbm_river_plan;

/* They are among the plan's landforms and its waters, but count towards the limit of neither. */
static inline size_t wbm_channel_count(const wbm_river_plan *plan) {
    return plan->laid ? plan->laid->channel_count : 0;
}

static inline void wbm_river_plan_note_change(wbm_river_plan *plan, wbm_area area) {
    plan->changes = plan->has_changes ? wbm_area_union(plan->changes, area) : area;
    plan->has_changes = true;
}

/* Brings the channels of the world's plan up to date with its edits. After a failure they are as they were. */
wbm_status wbm_world_lay_rivers(wbm_world *world, wbm_error *error);

/* The height that a road must keep above there. `freeboard` is how far over the water that is on a bridge. */
double wbm_river_floor(const wbm_channel_point *river, double freeboard);
/* The same at each place of a line that lies in a river, or has one between it and a neighbour; else minus infinity. */
void wbm_clear_rivers(const wbm_plot_index *waters, double freeboard, const wbm_xz *places, size_t count,
                      double *floors);

/* The snapshot has a terrain. */
wbm_status wbm_visit_river_problems(const wbm_snapshot *snapshot, void (*visit)(void *user, const wbm_problem *problem),
                                    void *user, wbm_error *error);
