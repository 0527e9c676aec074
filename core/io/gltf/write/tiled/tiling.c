/* Cuts an export along a grid of squares that has a corner at the origin.
 *
 * A square is a whole number of the terrain's cells wide, so the ground is cut along the edges of its cells, and two
 * files take their common vertices from the same samples. Everything else is written whole, in the one square that
 * holds the middle of its box, as in a loose quadtree; a middle outside the area counts for the nearest square. That
 * square always touches the box, so a search of the square finds it. */
#include "io/gltf/write/tiled/tiling.h"

#include "base/containers/map.h"
#include "base/error.h"
#include "base/maths/vector.h"
#include "io/gltf/write/writer.h"

#include <stdlib.h>

/* A terrain keeps 16 significant bits of its cell, so 100 m is not quite 1000 cells of 0.1 m. */
#define CELL_PRECISION 0x1p-16
/* Metres round a square's search, against rounding at its edge. */
#define SEARCH_MARGIN 1.0

typedef struct planner {
    wbm_tiling *tiling;
    wbm_map listed;
    bool has_default_area;
    bool is_out_of_memory;
} planner;

static wbm_status fit_width(wbm_tiling *tiling, double asked, wbm_error *error) {
    const double spacing = ldexp(wbm_snapshot_palette(tiling->snapshot).cell, tiling->desc.lod);
    tiling->width = asked;
    if (spacing == 0) return WBM_OK;
    tiling->width = round(asked / spacing) * spacing;
    if (fabs(tiling->width - asked) > CELL_PRECISION * asked) {
        const double fewer = wbm_max(floor(asked / spacing), ceil(WBM_MIN_EXPORT_TILE / spacing));
        return wbm_fail(
            error, WBM_ERROR_INVALID, "tiles",
            "%.10g m is not a whole number of the terrain's cells, which are %g m wide at lod %d; take %.7g "
            "or %.7g",
            asked, spacing, tiling->desc.lod, fewer * spacing, (fewer + 1) * spacing);
    }
    const wbm_area area = tiling->desc.area;
    const double cells = wbm_min(asked, area.x1 - area.x0) * wbm_min(asked, area.z1 - area.z0) / (spacing * spacing);
    if (tiling->desc.simplify > 0 || cells * WBM_GLTF_LEAST_BYTES_PER_CELL <= WBM_GLTF_MAX_BYTES) return WBM_OK;
    return wbm_fail(error, WBM_ERROR_LIMIT, "tiles",
                    "the terrain of a tile of %.10g m would pass the limit of 4 GB for a .glb file; choose smaller "
                    "tiles or a higher lod",
                    asked);
}

static wbm_square square_holding(const wbm_tiling *tiling, wbm_area box) {
    const wbm_grid_range range = tiling->range;
    const double i = floor((box.x0 + box.x1) / 2 / tiling->width), j = floor((box.z0 + box.z1) / 2 / tiling->width);
    return (wbm_square){(int32_t)wbm_clamp(i, (double)range.i0, (double)range.i1 - 1),
                        (int32_t)wbm_clamp(j, (double)range.j0, (double)range.j1 - 1)};
}

static int by_rows(const void *first, const void *second) {
    const wbm_square *a = first, *b = second;
    return a->j != b->j ? WBM_COMPARE(a->j, b->j) : WBM_COMPARE(a->i, b->i);
}

static int items_by_rows(const void *first, const void *second) {
    const wbm_loose_item *a = first, *b = second;
    const int order = by_rows(&a->square, &b->square);
    return order ? order : WBM_COMPARE(a->order, b->order);
}

static void add_item(wbm_tiling *tiling, wbm_area box, wbm_loose_item item) {
    if (!wbm_areas_touch(box, tiling->desc.area)) return;
    item.square = square_holding(tiling, box);
    item.order = tiling->items.count;
    WBM_APPEND(&tiling->arena, &tiling->items, item);
}

static wbm_area box_at(wbm_vec3 position) { return wbm_area_around(wbm_xz_of(position), 0); }

static wbm_status list_items(void *user, wbm_error *error) {
    (void)error;
    wbm_tiling *tiling = user;
    const wbm_export_desc *desc = &tiling->desc;
    for (size_t i = 0; i < desc->instance_count; i++) {
        const wbm_instance *instance = &desc->instances[i];
        add_item(tiling, box_at(instance->transform.position), (wbm_loose_item){.instance = instance});
    }
    for (size_t i = 0; i < desc->light_count; i++)
        add_item(tiling, box_at(desc->lights[i].position), (wbm_loose_item){.light = &desc->lights[i]});
    for (size_t i = 0; i < wbm_snapshot_water_count(tiling->snapshot); i++) {
        const wbm_water_surface *water = wbm_snapshot_water(tiling->snapshot, i);
        if (water->outline_count) {
            add_item(tiling, wbm_gltf_water_area(water), (wbm_loose_item){.lake = water});
        } else {
            WBM_APPEND(&tiling->arena, &tiling->seas, water);
        }
    }
    wbm_sort(tiling->items.items, tiling->items.count, sizeof *tiling->items.items, items_by_rows);
    return WBM_OK;
}

static bool can_go_on(const planner *work) {
    return !work->is_out_of_memory && work->listed.count <= WBM_MAX_EXPORT_FILES;
}

static bool list_square(planner *work, wbm_square square) {
    const uint64_t key = (uint64_t)(uint32_t)square.i << 32 | (uint32_t)square.j;
    work->is_out_of_memory |= !wbm_map_put(&work->listed, work->tiling->arena.allocator, key, work);
    return can_go_on(work);
}

static wbm_status check_listing(const planner *work, wbm_error *error) {
    if (work->is_out_of_memory) return wbm_fail_memory(error);
    if (can_go_on(work)) return WBM_OK;
    return wbm_fail(
        error, WBM_ERROR_LIMIT, "tiles",
        "tiles of %.10g m would make more files than the limit of %d; choose larger tiles or a smaller area",
        work->tiling->width, WBM_MAX_EXPORT_FILES);
}

static wbm_status list_area(void *user, wbm_area area, wbm_error *error) {
    planner *work = user;
    const wbm_grid_range range = wbm_grid_range_of(area, work->tiling->width);
    for (int64_t j = range.j0; j < range.j1; j++) {
        for (int64_t i = range.i0; i < range.i1; i++) {
            if (!list_square(work, (wbm_square){(int32_t)i, (int32_t)j})) return check_listing(work, error);
        }
    }
    return WBM_OK;
}

static bool list_square_of_piece(void *user, const wbm_piece *piece) {
    planner *work = user;
    return list_square(work, square_holding(work->tiling, wbm_area_of(piece->bounds)));
}

static wbm_status take_squares(void *user, wbm_error *error) {
    (void)error;
    const planner *work = user;
    wbm_tiling *tiling = work->tiling;
    WBM_ARENA_RESERVE(&tiling->arena, &tiling->squares, work->listed.count);
    for (size_t k = 0; k < work->listed.capacity; k++) {
        const wbm_map_entry entry = work->listed.entries[k];
        if (entry.value)
            WBM_APPEND(&tiling->arena, &tiling->squares, (wbm_square){(int32_t)(entry.key >> 32), (int32_t)entry.key});
    }
    wbm_sort(tiling->squares.items, tiling->squares.count, sizeof *tiling->squares.items, by_rows);
    return WBM_OK;
}

/* With no ground and no sea, a square that holds nothing gets no file. */
static wbm_status list_squares(planner *work, wbm_error *error) {
    wbm_tiling *tiling = work->tiling;
    if (wbm_snapshot_palette(tiling->snapshot).cell == 0 && !tiling->seas.count) {
        WBM_TRY(wbm_snapshot_visit_pieces_in(tiling->snapshot, tiling->desc.area, list_square_of_piece, work, error));
    } else if (work->has_default_area) {
        WBM_TRY(wbm_snapshot_visit_coverage(tiling->snapshot, list_area, work, error));
    } else {
        WBM_TRY(list_area(work, tiling->desc.area, error));
    }
    for (size_t i = 0; i < tiling->items.count && can_go_on(work); i++)
        list_square(work, tiling->items.items[i].square);
    WBM_TRY(check_listing(work, error));
    return wbm_arena_run(&tiling->arena, take_squares, work, error);
}

wbm_status wbm_tiling_plan(wbm_tiling *tiling, const wbm_snapshot *snapshot, const wbm_export_desc *desc, double width,
                           wbm_error *error) {
    *tiling = (wbm_tiling){snapshot, {wbm_context_allocator(wbm_snapshot_context(snapshot))}};
    WBM_TRY(wbm_export_resolve_desc(snapshot, desc, &tiling->desc, error));
    WBM_TRY(wbm_gltf_check_objects(&tiling->desc, error));
    WBM_TRY(fit_width(tiling, width, error));
    tiling->range = wbm_grid_range_of(tiling->desc.area, tiling->width);
    WBM_TRY(wbm_arena_run(&tiling->arena, list_items, tiling, error));
    planner work = {tiling, .has_default_area = !desc || desc->area.x0 == desc->area.x1};
    const wbm_status status = list_squares(&work, error);
    wbm_map_free(&work.listed, tiling->arena.allocator);
    return status;
}

bool wbm_tiling_has(const wbm_tiling *tiling, wbm_square square) {
    return tiling->squares.count &&
           bsearch(&square, tiling->squares.items, tiling->squares.count, sizeof square, by_rows);
}

wbm_area wbm_tiling_area(const wbm_tiling *tiling, wbm_square square) {
    const double width = tiling->width;
    const wbm_area whole = {square.i * width, square.j * width, (square.i + 1.0) * width, (square.j + 1.0) * width};
    return wbm_area_overlap(whole, tiling->desc.area);
}

/* In whole metres, so that a corner is the same from the origins of both files that have it. */
static wbm_area sea_in(const wbm_tiling *tiling, wbm_area area) {
    const wbm_area all = tiling->desc.area;
    return (wbm_area){floor(area.x0), floor(area.z0), area.x1 < all.x1 ? floor(area.x1) : ceil(area.x1),
                      area.z1 < all.z1 ? floor(area.z1) : ceil(area.z1)};
}

typedef struct piece_search {
    const wbm_tiling *tiling;
    wbm_square square;
    wbm_gltf_contents *contents;
    bool is_whole; /* False once memory has run out. */
} piece_search;

static bool take_piece(void *user, const wbm_piece *piece) {
    piece_search *search = user;
    const wbm_tiling *tiling = search->tiling;
    const wbm_area box = wbm_area_of(piece->bounds);
    const wbm_square holder = square_holding(tiling, box);
    if (!wbm_areas_touch(box, tiling->desc.area) || by_rows(&holder, &search->square)) return true;
    const uint64_t key = wbm_gltf_piece_key(wbm_context_registry(wbm_snapshot_context(tiling->snapshot)), piece);
    return search->is_whole = wbm_gltf_list_piece(search->contents, piece, key);
}

static size_t first_item_in(const wbm_tiling *tiling, wbm_square square) {
    size_t low = 0;
    for (size_t high = tiling->items.count; low < high;) {
        const size_t middle = (low + high) / 2;
        if (by_rows(&tiling->items.items[middle].square, &square) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static bool take_item(const wbm_allocator *allocator, const wbm_loose_item *item, wbm_gltf_contents *contents) {
    if (item->instance) return WBM_PUSH(allocator, &contents->instances, item->instance);
    if (item->light) return WBM_PUSH(allocator, &contents->lights, item->light);
    return WBM_PUSH(allocator, &contents->waters, item->lake);
}

wbm_status wbm_tiling_contents(const wbm_tiling *tiling, wbm_square square, wbm_gltf_contents *contents,
                               wbm_error *error) {
    const wbm_allocator *allocator = tiling->arena.allocator;
    const wbm_area area = wbm_tiling_area(tiling, square), sea = sea_in(tiling, area);
    *contents = (wbm_gltf_contents){tiling->snapshot, &tiling->desc, area, sea, .has_neighbours = true};
    for (size_t i = 0; sea.x0 < sea.x1 && sea.z0 < sea.z1 && i < tiling->seas.count; i++) {
        if (!WBM_PUSH(allocator, &contents->waters, tiling->seas.items[i])) return wbm_fail_memory(error);
    }
    for (size_t i = first_item_in(tiling, square); i < tiling->items.count; i++) {
        if (by_rows(&tiling->items.items[i].square, &square)) break;
        if (!take_item(allocator, &tiling->items.items[i], contents)) return wbm_fail_memory(error);
    }
    piece_search search = {tiling, square, contents, true};
    WBM_TRY(wbm_snapshot_visit_pieces_in(tiling->snapshot, wbm_area_grown(area, SEARCH_MARGIN), take_piece, &search,
                                         error));
    wbm_gltf_sort_pieces(contents);
    return search.is_whole ? WBM_OK : wbm_fail_memory(error);
}
