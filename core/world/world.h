/* A world from the inside: its roads as edited so far, and its last snapshot. */
#pragma once

#include "base/containers/map.h"
#include "world/snapshot.h"
#include "world/undo_log.h"

#include <pthread.h>

/* What a road takes from others, as it last found them. It holds the profile and the alignments. */
typedef struct wbm_road_basis {
    wbm_anchor anchor;             /* Where the road that it continues ends. */
    const wbm_alignment *roads[2]; /* Those that a ramp leaves and joins. */
} wbm_road_basis;

/* One end of a ramp, in the list of the road that it meets. */
typedef struct wbm_terminal_link {
    struct wbm_road_entry *ramp, *road; /* The road is NULL for none, and once it is removed. */
    struct wbm_terminal_link *next;
} wbm_terminal_link;

typedef struct wbm_road_entry {
    wbm_road id;
    uint64_t identity;              /* See network/identity.h. */
    const wbm_road_spec *spec;      /* NULL once it is removed, until the next commit. */
    const wbm_alignment *own;       /* NULL until it is solved, and again after any change that may move it. */
    const wbm_alignment *alignment; /* The same with the parallel lanes of its ramps, which only a commit lays. */
    wbm_road_basis basis;
    struct wbm_road_entry *parent, *first_child, *next_sibling; /* The forest that `after` makes. */
    wbm_terminal_link terminals[2], *first_terminal; /* Its own as a ramp, and those of the ramps that meet it. */
    size_t terminal_count;                           /* Of those. */
    struct wbm_road_entry *next_waiting;             /* Within a walk through the dependencies, */
    uint64_t stamp;                                  /* and the last walk that came by. */
    struct wbm_road_entry *previous, *next;          /* In the order of adding. */
    wbm_decor_entry *decor;                          /* The first that follows it. */
    WBM_ARRAY(wbm_structure) structures; /* Its bridges and tunnels at the last commit, if its conditions ask. */
    bool is_edited;
} wbm_road_entry;

struct wbm_world {
    wbm_context *context;
    wbm_map entries; /* By id. */
    wbm_road_entry *first, *last;
    WBM_ARRAY(wbm_road_entry *) edited; /* Has room for every road, so that marking one cannot fail. */
    size_t removed_count;               /* Of those. */
    wbm_map name_counts;                /* By the hash of a name, how many roads have been added with it. */
    wbm_table junction_settings;        /* wbm_settings_spec by id. */
    wbm_junction_style *style;          /* Held. May be NULL. */
    wbm_profile *stand_ins;             /* Made when a road first may need them. */
    bool reads_structures;              /* Some road has had a condition that does. */
    wbm_land_plan land;
    wbm_laid_map map;
    wbm_decor_plan decor;
    wbm_undo_log undo;
    bool has_new_ground;    /* Since an alignment was last solved. */
    uint64_t ground_serial; /* The context's, from the last change of the water or a landform. */
    double longest_shift;   /* The greatest `terrain_shift` that a road has had. */
    uint64_t sampler_key;   /* Of the land that the alignments were solved on. */
    uint64_t stamp;         /* Counts the walks through the roads' dependencies. */
    bool is_edited;

    pthread_mutex_t lock; /* Over the change of `snapshot`. */
    wbm_snapshot *snapshot;
};

/* WBM_ERROR_STALE if the world has no such road. */
wbm_status wbm_world_road_entry(const wbm_world *world, wbm_road road, const char *path, wbm_road_entry **entry,
                                wbm_error *error);

/* Solves the alignment of each edited road, on the workers. */
wbm_status wbm_world_solve_alignments(wbm_world *world, wbm_error *error);

/* Compares the bridges and tunnels of a draft with those that its roads' conditions were judged by, and marks each road
 * for which they differ. */
wbm_status wbm_world_note_structures(wbm_world *world, const wbm_snapshot *draft, bool *has_changed, wbm_error *error);

/* Before a road takes its decor with it. `first` may be NULL. */
wbm_status wbm_world_note_decor_undo(wbm_world *world, const wbm_decor_entry *first, wbm_error *error);

/* After a commit: no road counts as edited, and the removed ones are freed. */
void wbm_world_forget_edits(wbm_world *world);
void wbm_world_free_roads(wbm_world *world);
