#include "world/land/warnings.h"

#include "base/error.h"
#include "world/land/sites.h"
#include "world/query/ground_index.h"

#include <string.h>

/* All in metres. */
#define LEAST_HEADROOM 4.0 /* The height of a lorry. */
#define DEEPEST_FORD 0.3
#define PAD_TOLERANCE 0.5 /* More than a kerb and a crossfall make, where a pad runs up to a road at its level. */
#define DECK_STEP 2.0     /* Between the places that are tried across a deck. */

enum { MOST_TRIES_PER_SIDE = 1024 };

typedef enum warning_kind { LOW_HEADROOM, UNDER_WATER, NO_EARTH_SLOT, VERGE_TOO_WIDE } warning_kind;

/* Of those with one kind and the same owners, the worst is told. */
typedef struct warning {
    warning_kind kind;
    const wbm_piece *piece, *over;
    double measure; /* Metres: the headroom, the height over the water, or the verge. */
    wbm_vec3 position;
} warning;

typedef struct inspection {
    const wbm_snapshot *snapshot;
    void (*visit)(void *user, const wbm_problem *problem);
    void *user;
    wbm_arena arena;
    WBM_ARRAY(warning) found;
    WBM_ARRAY(wbm_xz) places; /* To try on one pad. */
    wbm_laid_pads pads;
    const wbm_laid_pad *pad;
} inspection;

static bool is_for_cars(const wbm_bound_piece *piece, const wbm_mesh_point *point) {
    const wbm_section *section = piece->sources[point->slot].section;
    const wbm_section_lane *lane = section ? wbm_section_lane_at(section, point->u) : NULL;
    return lane && lane->use == WBM_USE_CAR;
}

static void look_down(inspection *work, const wbm_bound_piece *over, wbm_vec3 on_deck, double depth) {
    const wbm_table_run near = wbm_grid_at(&work->snapshot->pieces, on_deck.x, on_deck.z);
    const double ceiling = on_deck.y - WBM_LEVELS_APART, underside = on_deck.y - depth;
    for (size_t i = 0; i < near.count; i++) {
        const wbm_bound_piece *piece = near.entries[i].object;
        if (!piece->patch || piece == over || piece->mesh->bounds.low.y > ceiling ||
            !wbm_areas_touch(piece->located.area, (wbm_area){on_deck.x, on_deck.z, on_deck.x, on_deck.z}))
            continue;
        const wbm_ground_index *index = wbm_ground_index_of(piece);
        wbm_arena_require(&work->arena, index != NULL);
        wbm_mesh_point point;
        const double ground = wbm_ground_index_find(index, wbm_xz_of(on_deck), ceiling, &point);
        if (underside - ground >= LEAST_HEADROOM || !is_for_cars(piece, &point)) continue;
        WBM_APPEND(&work->arena, &work->found,
                   (warning){LOW_HEADROOM, &piece->piece, &over->piece, underside - ground,
                             wbm_xz_at(wbm_xz_of(on_deck), ground)});
    }
}

/* Across the deepest part of the deck. A junction's bays only come near its ground, so that is looked up. */
static void measure_headroom(inspection *work, const wbm_bound_piece *piece, const wbm_site *site, const wbm_bay *bay) {
    const wbm_half_outline *deck = &site->design->bridge.deck;
    const wbm_ground_index *index = site->is_junction ? wbm_ground_index_of(piece) : NULL;
    wbm_arena_require(&work->arena, index || !site->is_junction);
    const double reach = wbm_max(bay->half_width + (index ? 0 : deck->innermost), 0);
    const int steps = (int)wbm_max(ceil(2 * reach / DECK_STEP), 1);
    for (int k = 0; k < 2 * (steps + 1); k++) {
        const int across = k / 2;
        wbm_vec3 p = wbm_bay_point(bay, site->origin, k % 2 ? 0.75 : 0.25, reach * (2.0 * across / steps - 1));
        if (index) p.y = wbm_ground_index_find(index, wbm_xz_of(p), INFINITY, &(wbm_mesh_point){0});
        if (isfinite(p.y)) look_down(work, piece, p, -deck->points[deck->count - 1].h);
    }
}

/* What a road's style asks for and does not get. */
static void inspect_style(inspection *work, const wbm_piece *piece, const wbm_works *works) {
    const wbm_landscape *landscape = &work->snapshot->land.landscape;
    const wbm_site *site = works->site;
    const wbm_vec3 position = wbm_bay_point(&site->bays->shape, site->origin, 0.5, 0);
    if (site->earth && wbm_earth_slot(landscape, &works->footprint) == landscape->terrain->layer_count)
        WBM_APPEND(&work->arena, &work->found, (warning){NO_EARTH_SLOT, piece, piece, 0, position});
    if (wbm_design_asks_for_walls(site->design) && !wbm_design_has_walls(site->design))
        WBM_APPEND(&work->arena, &work->found,
                   (warning){VERGE_TOO_WIDE, piece, piece, site->design->slopes.verge, position});
}

static void inspect_piece(inspection *work, const wbm_bound_piece *piece) {
    const wbm_works *works = wbm_works_on(&work->snapshot->land, piece);
    if (works && piece->piece.road.id) inspect_style(work, &piece->piece, works);
    for (size_t i = 0; works && i < works->site->bay_count; i++) {
        const wbm_site *site = works->site;
        const wbm_site_bay *bay = &site->bays[i];
        if (works->plan[i].support == WBM_ON_BRIDGE) measure_headroom(work, piece, site, &bay->shape);
        if (works->plan[i].support == WBM_IN_TUNNEL || site->is_junction || bay->flood <= DEEPEST_FORD) continue;
        WBM_APPEND(&work->arena, &work->found,
                   (warning){UNDER_WATER, &piece->piece, &piece->piece, -bay->flood,
                             wbm_bay_point(&bay->shape, site->origin, 0.5, 0)});
    }
}

static uint64_t owner_of(const wbm_piece *piece) { return piece->road.id ? piece->road.id : piece->junction.id; }

static int compare_owners(const warning *a, const warning *b) {
    if (a->kind != b->kind) return WBM_COMPARE(a->kind, b->kind);
    if (owner_of(a->piece) != owner_of(b->piece)) return WBM_COMPARE(owner_of(a->piece), owner_of(b->piece));
    return WBM_COMPARE(owner_of(a->over), owner_of(b->over));
}

static int worst_first(const void *first, const void *second) {
    const warning *a = first, *b = second;
    if (a->kind != b->kind) return WBM_COMPARE(a->kind, b->kind);
    if (a->measure != b->measure) return WBM_COMPARE(a->measure, b->measure);
    if (a->position.x != b->position.x) return WBM_COMPARE(a->position.x, b->position.x);
    return a->position.z != b->position.z ? WBM_COMPARE(a->position.z, b->position.z) : compare_owners(a, b);
}

static int by_owners(const void *a, const void *b) {
    const int order = compare_owners(a, b);
    return order ? order : worst_first(a, b);
}

static void report(const inspection *work, const warning *found) {
    char road[128] = "", message[400];
    if (found->piece->road.id && *found->piece->name)
        wbm_format(road, sizeof road, "road \"%.100s\": ", found->piece->name);
    if (found->kind == LOW_HEADROOM) {
        wbm_format(message, sizeof message,
                   "%sa bridge leaves %.1f m of headroom over a lane, and a lorry needs %g m; move the roads further "
                   "apart in height",
                   road, floor(wbm_max(found->measure, 0) * 10) / 10, LEAST_HEADROOM);
    } else if (found->kind == VERGE_TOO_WIDE) {
        wbm_format(
            message, sizeof message,
            "%sit has slopes in place of walls, as its verge of %g m is past their limit of %g m; make the verge "
            "or the terrain's cell smaller",
            road, found->measure, WBM_MAX_WALL_VERGE);
    } else if (found->kind == NO_EARTH_SLOT) {
        wbm_format(
            message, sizeof message,
            "%sits cuts and fills have the terrain's material in place of its style's, as the layers, the pads and "
            "all earthworks may have only %d materials together",
            road, WBM_MAX_TERRAIN_MATERIALS);
    } else {
        wbm_format(
            message, sizeof message,
            "%sthe road lies up to %.1f m under water; raise it, or leave out its heights so that it bridges the "
            "water",
            road, -found->measure);
    }
    static const char *const codes[] = {"low_headroom", "under_water", "too_many_materials", "no_walls"};
    work->visit(work->user, &(wbm_problem){codes[found->kind], message, found->position, found->piece->road});
}

static void inspect_roads(inspection *work) {
    wbm_table_cursor cursor = {0};
    for (const wbm_table_entry *entry; (entry = wbm_table_next(&work->snapshot->bound, &cursor));)
        inspect_piece(work, entry->object);
    warning *found = work->found.items;
    wbm_sort(found, work->found.count, sizeof *found, by_owners);
    size_t kept = 0;
    for (size_t i = 0; i < work->found.count; i++) {
        if (!kept || compare_owners(&found[kept - 1], &found[i])) found[kept++] = found[i];
    }
    wbm_sort(found, kept, sizeof *found, worst_first);
    for (size_t i = 0; i < kept; i++) report(work, &found[i]);
}

/* Lists the places of the pad that a road may have moved: its outline near the road, and the corners of the road. */
static bool list_places(void *user, void *object) {
    inspection *work = user;
    const wbm_footprint *footprint = object;
    const wbm_terrain *terrain = work->snapshot->land.landscape.terrain;
    const wbm_plot *pad = work->pad->plot;
    const wbm_area near = wbm_area_grown(footprint->paved, footprint->slopes.verge + wbm_pad_margin(terrain));
    if (!wbm_areas_touch(near, pad->area)) return true;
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
    return true;
}

static bool is_further_west(wbm_xz a, wbm_vec3 b) { return a.x != b.x ? a.x < b.x : a.z < b.z; }

static wbm_status inspect_pad(inspection *work, wbm_error *error) {
    const wbm_landscape *landscape = &work->snapshot->land.landscape;
    work->places.count = 0;
    wbm_grid_visit(&landscape->footprints, work->pad->plot->area, list_places, work);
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
    inspect_roads(work);
    if (!landscape->footprints.count) return WBM_OK;
    WBM_TRY(wbm_pads_within(landscape->plots, landscape->terrain, wbm_area_around((wbm_xz){0}, INFINITY), &work->pads,
                            error));
    for (size_t i = 0; i < work->pads.count; i++) {
        work->pad = &work->pads.items[i];
        WBM_TRY(inspect_pad(work, error));
    }
    return WBM_OK;
}

wbm_status wbm_land_visit_warnings(const wbm_snapshot *snapshot, void (*visit)(void *user, const wbm_problem *problem),
                                   void *user, wbm_error *error) {
    inspection work = {snapshot, visit, user, {snapshot->context->allocator}};
    const wbm_status status = wbm_arena_run(&work.arena, inspect, &work, error);
    WBM_ARRAY_FREE(work.arena.allocator, &work.pads);
    wbm_arena_free(&work.arena);
    return status;
}
