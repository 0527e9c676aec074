#include "world/land/warnings.h"

#include "base/error.h"
#include "road/problem_prefix.h"
#include "world/land/sites.h"
#include "world/query/ground_index.h"

#include <string.h>

/* All in metres. */
#define LEAST_HEADROOM 4.0 /* The height of a lorry. */
#define DEEPEST_FORD 0.3
#define DECK_STEP 2.0 /* Between the places that are tried across a deck. */

typedef wbm_works_warning warning;

typedef struct inspection {
    wbm_arena *arena;
    const wbm_chunk *chunk;
    wbm_works_warnings found;
} inspection;

static uint64_t owner_of(const wbm_piece *piece) { return piece->road.id ? piece->road.id : piece->junction.id; }

static warning *warn(inspection *work, wbm_warning_kind kind, const wbm_piece *piece, double measure,
                     wbm_vec3 position) {
    WBM_APPEND(work->arena, &work->found,
               (warning){kind, piece->road, {owner_of(piece), owner_of(piece)}, measure, position});
    return &work->found.items[work->found.count - 1];
}

static bool is_for_cars(const wbm_bound_piece *piece, const wbm_mesh_point *point) {
    const wbm_section *section = piece->sources[point->slot].section;
    const wbm_section_lane *lane = section ? wbm_section_lane_at(section, point->u) : NULL;
    return lane && lane->use == WBM_USE_CAR;
}

static void look_down(inspection *work, const wbm_bound_piece *over, wbm_vec3 on_deck, double depth) {
    const double ceiling = on_deck.y - WBM_LEVELS_APART, underside = on_deck.y - depth;
    for (size_t i = 0; i < work->chunk->grounds.count; i++) {
        const wbm_bound_piece *piece = work->chunk->grounds.items[i].piece;
        if (!wbm_areas_touch(work->chunk->grounds.items[i].area, wbm_area_around(wbm_xz_of(on_deck), 0)) ||
            piece->binding.id == over->binding.id || piece->mesh->bounds.low.y > ceiling)
            continue;
        const wbm_ground_index *index = wbm_ground_index_of(piece);
        wbm_arena_require(work->arena, index != NULL);
        wbm_mesh_point point;
        const double ground = wbm_ground_index_find(index, wbm_xz_of(on_deck), ceiling, &point);
        if (underside - ground >= LEAST_HEADROOM || !is_for_cars(piece, &point)) continue;
        warn(work, WBM_LOW_HEADROOM, &piece->piece, underside - ground, wbm_xz_at(wbm_xz_of(on_deck), ground))
            ->owners[1] = owner_of(&over->piece);
    }
}

/* Across the deepest part of the deck. A junction's bays only come near its ground, so that is looked up. */
static void measure_headroom(inspection *work, const wbm_bound_piece *piece, const wbm_site *site, const wbm_bay *bay) {
    const wbm_half_outline *deck = &site->design->bridge.deck;
    const wbm_ground_index *index = site->is_junction ? wbm_ground_index_of(piece) : NULL;
    wbm_arena_require(work->arena, index || !site->is_junction);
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
    const wbm_site *site = works->site;
    const wbm_vec3 position = wbm_bay_point(&site->bays->shape, site->origin, 0.5, 0);
    if (site->earth) warn(work, WBM_OWN_EARTH, piece, 0, position)->earth = site->earth;
    if (wbm_design_asks_for_walls(site->design) && !wbm_design_has_walls(site->design))
        warn(work, WBM_VERGE_TOO_WIDE, piece, site->design->slopes.verge, position);
}

static void inspect_piece(inspection *work, const wbm_bound_piece *piece, const wbm_works *works) {
    if (works && piece->piece.road.id) inspect_style(work, &piece->piece, works);
    for (size_t i = 0; works && i < works->site->bay_count; i++) {
        const wbm_site *site = works->site;
        const wbm_site_bay *bay = &site->bays[i];
        if (works->plan[i].support == WBM_ON_BRIDGE) measure_headroom(work, piece, site, &bay->shape);
        if (works->plan[i].support == WBM_IN_TUNNEL || site->is_junction || bay->flood <= DEEPEST_FORD) continue;
        warn(work, WBM_UNDER_WATER, &piece->piece, -bay->flood, wbm_bay_point(&bay->shape, site->origin, 0.5, 0));
    }
}

static int compare_owners(const warning *a, const warning *b) {
    if (a->kind != b->kind) return WBM_COMPARE(a->kind, b->kind);
    return a->owners[0] != b->owners[0] ? WBM_COMPARE(a->owners[0], b->owners[0])
                                        : WBM_COMPARE(a->owners[1], b->owners[1]);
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

static void report(const wbm_snapshot *snapshot, const warning *found,
                   void (*visit)(void *user, const wbm_problem *problem), void *user) {
    char message[400];
    const char *name =
        found->road.id ? wbm_aligned_desc(wbm_network_road(&snapshot->network, found->road)->aligned)->name : "";
    const wbm_problem_prefix prefix = wbm_problem_prefix_of(name);
    const char *road = prefix.text;
    if (found->kind == WBM_LOW_HEADROOM) {
        wbm_format(message, sizeof message,
                   "%sa bridge leaves %.1f m of headroom over a lane, and a lorry needs %g m; move the roads further "
                   "apart in height",
                   road, floor(wbm_max(found->measure, 0) * 10) / 10, LEAST_HEADROOM);
    } else if (found->kind == WBM_VERGE_TOO_WIDE) {
        wbm_format(
            message, sizeof message,
            "%sit has slopes in place of walls, as its verge of %g m is past their limit of %g m; make the verge "
            "or the terrain's cell smaller",
            road, found->measure, WBM_MAX_WALL_VERGE);
    } else if (found->kind == WBM_OWN_EARTH) {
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
    visit(user, &(wbm_problem){codes[found->kind], message, found->position, found->road});
}

/* Keeps the worst of each kind, owners and earth, and gives how many that leaves. */
static size_t keep_worst(warning *found, size_t count, bool by_earth) {
    wbm_sort(found, count, sizeof *found, by_owners);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (!kept || compare_owners(&found[kept - 1], &found[i]) ||
            (by_earth && found[kept - 1].earth != found[i].earth))
            found[kept++] = found[i];
    }
    return kept;
}

void wbm_find_works_warnings(wbm_arena *arena, const wbm_chunk *chunk, wbm_works_warnings *found) {
    inspection work = {wbm_arena_scratch(arena), chunk};
    for (size_t i = 0; i < chunk->placed.count; i++) {
        const wbm_placed_works *placed = chunk->placed.items[i];
        if (wbm_is_same_chunk(wbm_chunk_at(placed->piece->binding.anchor), chunk->place))
            inspect_piece(&work, placed->piece, placed->works);
    }
    const size_t count = keep_worst(work.found.items, work.found.count, true);
    for (size_t i = 0; i < count; i++) WBM_APPEND(arena, found, work.found.items[i]);
}

void wbm_report_works_warnings(const wbm_snapshot *snapshot, wbm_works_warnings all,
                               void (*visit)(void *user, const wbm_problem *problem), void *user) {
    const wbm_landscape *landscape = &snapshot->land.landscape;
    size_t count = 0;
    for (size_t i = 0; i < all.count; i++) {
        const warning *own = &all.items[i];
        if (!own->earth ||
            wbm_earth_slot(landscape, &(wbm_footprint){.earth = own->earth}) == landscape->terrain->layer_count)
            all.items[count++] = *own;
    }
    count = keep_worst(all.items, count, false);
    wbm_sort(all.items, count, sizeof *all.items, worst_first);
    for (size_t i = 0; i < count; i++) report(snapshot, &all.items[i], visit, user);
}
