/* Runs the steps from a map to strands, and describes a road for each. */
#include "geometry/convex.h"
#include "io/osm/draft.h"

#include <stdio.h>

/* Metres of fill or of cut from which a way is built as the bridge or the tunnel that it is mapped as. */
#define MAPPED_BRIDGE 1.0
#define MAPPED_TUNNEL 5.0
/* The same for a way on an upper layer that is mapped as no bridge, and may still have to pass over others. */
#define RAISED_BRIDGE 4.0
/* Metres: a change of profile at a junction hides within it. */
#define JUNCTION_TRANSITION 2.0
/* Percent: a mapped street lies on the ground, however steep that is. */
#define MAX_GRADE 35.0
/* Metres by which the shift between two points may differ from that of a stop there. */
#define SHIFT_ERROR 0.25

typedef struct stored_layout {
    wbm_osm_layout layout;
    wbm_arena arena;
    WBM_ARRAY(wbm_osm_narrowing) narrowings;
} stored_layout;

typedef struct laying {
    wbm_osm_draft draft;
    stored_layout *stored;
} laying;

static wbm_status narrowed(stored_layout *stored, wbm_profile *original, const size_t kept[2], wbm_profile **profile,
                           wbm_error *error) {
    const size_t counts[2] = {wbm_osm_side_count(original, 0), wbm_osm_side_count(original, 1)};
    *profile = original;
    if (kept[0] == counts[0] && kept[1] == counts[1]) return WBM_OK;
    for (size_t i = 0; i < stored->narrowings.count; i++) {
        const wbm_osm_narrowing *known = &stored->narrowings.items[i];
        *profile = known->profile;
        if (known->original == original && known->left_count == kept[0] && known->right_count == kept[1]) return WBM_OK;
    }
    wbm_section *sides[2][WBM_MAX_SIDE_SECTIONS];
    for (int side = 0; side < 2; side++) {
        for (size_t i = 0; i < kept[side]; i++) sides[side][i] = wbm_osm_side_section(original, side, i)->section;
    }
    wbm_section *center =
        counts[0] + counts[1] < original->places.count ? original->places.items[counts[0]].section : NULL;
    WBM_ARENA_RESERVE(&stored->arena, &stored->narrowings, 1);
    WBM_TRY(wbm_profile_create(original->registry,
                               &(wbm_profile_desc){original->name, sides[0], kept[0], sides[1], kept[1], center},
                               profile, error));
    WBM_APPEND(&stored->arena, &stored->narrowings, (wbm_osm_narrowing){*profile, original, kept[0], kept[1]});
    return WBM_OK;
}

bool wbm_osm_needs_point(const wbm_osm_stop *stop) {
    if (stop->is_in_corner) return false;
    bool is_needed = stop->lift != stop[1].lift;
    for (const wbm_osm_stop *before = stop - 1; !is_needed; before--) {
        is_needed = before->lift != stop->lift || before->kept[0] != stop->kept[0] || before->kept[1] != stop->kept[1];
        if (!before->is_in_corner) break;
    }
    return is_needed;
}

/* Whether the shift needs a point at a stop, as an even change from the last point to the next chance of one would miss
 * it. Off the ground a point would be pinned, and make a bridge dip with the valley. */
static bool bends_shift(const wbm_osm_stop *from, const wbm_osm_stop *stop) {
    if (stop->is_in_corner || stop->lift != 0 || stop->style->layer != 0) return false;
    const wbm_osm_stop *to = stop + 1;
    while (to->is_in_corner) to++;
    if (wbm_xz_length(from->shift) + wbm_xz_length(stop->shift) + wbm_xz_length(to->shift) == 0) return false;
    for (const wbm_osm_stop *passed = stop; passed > from; passed--) {
        const double share = (passed->along - from->along) / (to->along - from->along);
        if (wbm_xz_distance(passed->shift, wbm_xz_between(from->shift, to->shift, share)) > SHIFT_ERROR) return true;
    }
    return false;
}

static wbm_road_point point_at(const wbm_osm_draft *draft, const wbm_osm_stop *stop, bool is_end) {
    const bool is_shared = &draft->stops.items[stop->twin] != stop;
    /* Roads that meet are pinned, so that they agree on the height whatever the terrain. */
    return (wbm_road_point){
        .position = {stop->place.x, stop->place.z},
        .above = {is_shared || stop->is_pinned || stop->lift != 0 || stop->style->layer != 0, stop->lift},
        .terrain_shift = stop->shift,
        .radius = is_end ? 0 : stop->radius,
        .node = is_shared || is_end ? (uint64_t)draft->map->nodes.items[stop->node].id : 0};
}

static wbm_status describe_points(const laying *work, const wbm_osm_strand *strand, wbm_road_desc *road,
                                  wbm_error *error) {
    const wbm_osm_stop *first = &work->draft.stops.items[strand->first], *last = first + strand->count - 1;
    wbm_road_point *points = WBM_ARENA_NEW(&work->stored->arena, wbm_road_point, strand->count);
    wbm_profile *current = NULL, *original = NULL;
    for (const wbm_osm_stop *stop = first, *next = NULL; stop < last; stop = next) {
        size_t kept[2] = {stop->kept[0], stop->kept[1]};
        for (next = stop + 1; next->node == WBM_OSM_MISSING && !wbm_osm_needs_point(next) && !next->is_pinned &&
                              !bends_shift(stop, next);
             next++) {
            for (int side = 0; side < 2; side++)
                kept[side] = next->kept[side] < kept[side] ? next->kept[side] : kept[side];
        }
        wbm_road_point *point = &points[road->point_count++];
        *point = point_at(&work->draft, stop, stop == first && !strand->is_closed);
        point->above.set |= next->lift != 0 || (stop > first && point[-1].above.value != 0);
        wbm_profile *profile = NULL;
        WBM_TRY(narrowed(work->stored, stop->style->profile, kept, &profile, error));
        if (stop == first) {
            road->profile = profile;
        } else if (profile != current) {
            const bool is_narrowing = stop->style->profile == original;
            point->change = (wbm_profile_change){
                profile,
                {stop->is_junction || is_narrowing, stop->is_junction ? JUNCTION_TRANSITION : WBM_OSM_STOP_STEP}};
        }
        current = profile;
        original = stop->style->profile;
    }
    if (!strand->is_closed) points[road->point_count++] = point_at(&work->draft, last, true);
    road->points = points;
    return WBM_OK;
}

static wbm_status describe_road(const laying *work, const wbm_osm_strand *strand, wbm_road_desc *road,
                                wbm_error *error) {
    const wbm_osm_style *style = work->draft.stops.items[strand->first].style;
    char unnamed[32];
    snprintf(unnamed, sizeof unnamed, "way %lld", (long long)wbm_osm_get_way(work->draft.map, style->way)->id);
    *road = (wbm_road_desc){
        .name = style->name ? style->name : wbm_arena_text(&work->stored->arena, unnamed),
        .closed = strand->is_closed,
        .curve = style->is_roundabout ? WBM_CURVE_SMOOTH : WBM_CURVE_ARCS,
        .max_grade = WBM_SOME(MAX_GRADE),
        .level = style->layer,
        .bridge = {style->is_bridge || style->layer > 0, style->is_bridge ? MAPPED_BRIDGE : RAISED_BRIDGE},
        .tunnel = {style->is_tunnel, MAPPED_TUNNEL}};
    return describe_points(work, strand, road, error);
}

static wbm_status lay_out(void *user, wbm_error *error) {
    laying *work = user;
    wbm_osm_draft *draft = &work->draft;
    stored_layout *stored = work->stored;
    draft->arena = wbm_arena_scratch(&stored->arena);
    WBM_TRY(wbm_osm_chain_ways(draft, error));
    wbm_osm_index_stops(draft);
    wbm_osm_lift_layers(draft);
    wbm_osm_make_room(draft);
    wbm_osm_level_bundles(draft);
    wbm_road_desc *roads = WBM_ARENA_NEW(&stored->arena, wbm_road_desc, draft->strands.count);
    size_t *ways = WBM_ARENA_NEW(&stored->arena, size_t, draft->strands.count);
    for (size_t i = 0; i < draft->strands.count; i++) {
        WBM_TRY(describe_road(work, &draft->strands.items[i], &roads[i], error));
        ways[i] = draft->stops.items[draft->strands.items[i].first].style->way;
    }
    stored->layout =
        (wbm_osm_layout){roads, ways, draft->strands.count, stored->narrowings.items, stored->narrowings.count};
    return WBM_OK;
}

wbm_status wbm_osm_lay_out(const wbm_osm_map *map, const wbm_osm_layout_desc *desc, wbm_osm_layout **layout,
                           wbm_error *error) {
    WBM_TRY(wbm_check_list(desc->profiles, map->ways.count, SIZE_MAX, "profiles", error));
    WBM_TRY(wbm_check_magnitude(wbm_or(desc->latitude, 0), 90, "latitude", error));
    WBM_TRY(wbm_check_magnitude(wbm_or(desc->longitude, 0), 180, "longitude", error));
    const wbm_allocator *allocator = wbm_context_allocator(map->context);
    laying work = {{map, desc}, WBM_NEW(allocator, stored_layout)};
    if (!work.stored) return wbm_fail_memory(error);
    work.stored->arena.allocator = allocator;
    const wbm_status status = wbm_arena_run(&work.stored->arena, lay_out, &work, error);
    wbm_map_free(&work.draft.joined, allocator);

    if (status == WBM_OK) {
        *layout = &work.stored->layout;
    } else {
        wbm_osm_layout_destroy(&work.stored->layout);
    }
    return status;
}

void wbm_osm_layout_destroy(wbm_osm_layout *layout) {
    stored_layout *stored = (stored_layout *)layout;
    if (!stored) return;
    for (size_t i = 0; i < stored->narrowings.count; i++) wbm_profile_release(stored->narrowings.items[i].profile);
    wbm_arena_free(&stored->arena);
    wbm_free(stored->arena.allocator, stored);
}
