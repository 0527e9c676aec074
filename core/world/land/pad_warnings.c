/* Finds the pads that a road has put out of level, by reading the finished ground where the two meet. */
#include "base/error.h"
#include "terrain/earthworks/pads.h"
#include "world/land/warnings.h"

#define PAD_TOLERANCE                                                                                                  \
    0.5 /* Metres: more than a kerb and a crossfall make, where a pad runs up to a road at its level. */

enum { MOST_TRIES_PER_SIDE = 1024 };

typedef struct inspection {
    const wbm_snapshot *snapshot;
    void (*visit)(void *user, const wbm_problem *problem);
    void *user;
    wbm_arena arena;
    WBM_ARRAY(wbm_xz) places;      /* To try on one pad, */
    wbm_footprint_list footprints; /* and those that touch it. */
    wbm_laid_pads pads;
    const wbm_laid_pad *pad;
} inspection;

/* Lists the places of the pad that a road may have moved: its outline near the road, and the corners of the road. */
static void list_places(inspection *work, const wbm_footprint *footprint) {
    const wbm_terrain *terrain = work->snapshot->land.landscape.terrain;
    const wbm_plot *pad = work->pad->plot;
    const wbm_area near = wbm_area_grown(footprint->paved, footprint->slopes.verge + wbm_pad_margin(terrain));
    if (!wbm_areas_touch(near, pad->area)) return;
    for (size_t i = 0, count = pad->surface.outline_count; i < count; i++) {
        const wbm_xz from = pad->surface.outline[i], step = wbm_xz_sub(pad->surface.outline[(i + 1) % count], from);
        const int tries = (int)wbm_min(ceil(wbm_xz_length(step) / terrain->cell), MOST_TRIES_PER_SIDE);
        for (int k = 0; k < tries; k++) {
            const wbm_xz p = wbm_xz_along(from, step, (double)k / tries);
            if (wbm_areas_touch(near, (wbm_area){p.x, p.z, p.x, p.z})) WBM_APPEND(&work->arena, &work->places, p);
        }
    }
    for (const wbm_bay *bay = footprint->bays; bay < footprint->bays + footprint->bay_count; bay++) {
        const wbm_xz p = wbm_xz_of(wbm_bay_point(bay, footprint->origin, 0.5, 0));
        if (wbm_areas_touch(pad->area, (wbm_area){p.x, p.z, p.x, p.z})) WBM_APPEND(&work->arena, &work->places, p);
    }
}

static bool is_further_west(wbm_xz a, wbm_vec3 b) { return a.x != b.x ? a.x < b.x : a.z < b.z; }

static wbm_status inspect_pad(inspection *work, wbm_error *error) {
    const wbm_landscape *landscape = &work->snapshot->land.landscape;
    work->places.count = 0;
    wbm_footprints_free(work->arena.allocator, &work->footprints);
    WBM_TRY(landscape->gather(landscape->user, work->pad->plot->area, NULL, &work->footprints, error));
    for (size_t i = 0; i < work->footprints.count; i++) list_places(work, work->footprints.items[i]);
    const size_t count = work->places.count;
    if (!count) return WBM_OK;
    float *levelled = wbm_arena_alloc(&work->arena, 2 * count, sizeof *levelled), *distances = levelled + count;
    WBM_TRY(wbm_landscape_heights(landscape, work->places.items, count, levelled, error));
    WBM_TRY(wbm_field_sample_points(work->pad->plot->distance, &(wbm_sampling){work->snapshot->context},
                                    work->places.items, count, distances, error));
    double worst = 0;
    wbm_vec3 position = {0};
    for (size_t i = 0; i < count; i++) {
        const wbm_xz place = work->places.items[i];
        /* What a later pad has covered is no road's doing. */
        if (distances[i] > WBM_ROAD_CLEARANCE || fabs(levelled[i] - work->pad->height) > PAD_TOLERANCE) continue;
        double height = 0;
        WBM_TRY(wbm_snapshot_height(work->snapshot, place, &height, error));
        const double off = fabs(height - levelled[i]);
        if (off < worst || (off == worst && !is_further_west(place, position))) continue;
        worst = off;
        position = wbm_xz_at(place, height);
    }
    if (worst <= PAD_TOLERANCE) return WBM_OK;
    char message[256];
    wbm_format(message, sizeof message,
               "a road or its verge reaches into a pad, and puts the ground there %.1f m %s the pad's height; move the "
               "pad away, or give it the road's height",
               worst, position.y > work->pad->height ? "above" : "below");
    work->visit(work->user, &(wbm_problem){"uneven_pad", message, position});
    return WBM_OK;
}

static wbm_status inspect(void *user, wbm_error *error) {
    inspection *work = user;
    const wbm_landscape *landscape = &work->snapshot->land.landscape;
    if (!work->snapshot->network.roads.count) return WBM_OK;
    WBM_TRY(wbm_pads_within(landscape, wbm_area_around((wbm_xz){0}, INFINITY), &work->pads, error));
    for (size_t i = 0; i < work->pads.count; i++) {
        work->pad = &work->pads.items[i];
        if (work->pad->plot->order.layer == WBM_PAD_OWN) WBM_TRY(inspect_pad(work, error));
    }
    return WBM_OK;
}

wbm_status wbm_visit_pad_warnings(const wbm_snapshot *snapshot, void (*visit)(void *user, const wbm_problem *problem),
                                  void *user, wbm_error *error) {
    inspection work = {snapshot, visit, user, {snapshot->context->allocator}};
    const wbm_status status = wbm_arena_run(&work.arena, inspect, &work, error);
    WBM_ARRAY_FREE(work.arena.allocator, &work.pads);
    wbm_footprints_free(work.arena.allocator, &work.footprints);
    wbm_arena_free(&work.arena);
    return status;
}
