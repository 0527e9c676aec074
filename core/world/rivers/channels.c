/* Divides a river into channels, each with its part of the surface.
 *
 * Where one ends is decided by a hash of the place: content-defined chunking. So an edit upstream moves no seam further
 * down, and the channels there stay the same objects, with the same tiles and roads. */
#include "registry/context.h"
#include "world/rivers/stages.h"

/* Segments in a channel: at least, on average beyond that, and at most. */
enum { FEWEST_SEGMENTS = 6, SEAM_ODDS = 10, MOST_SEGMENTS = 40 };
enum { CAP_ROWS = 3, MOST_ROWS = MOST_SEGMENTS + 1 + 2 * CAP_ROWS, INDICES_PER_QUAD = 6 };

/* The rows that round off an end of the river, as degrees round the half circle. */
static const double cap_angles[CAP_ROWS] = {30, 60, 85};

typedef struct row_list {
    wbm_surface_row items[MOST_ROWS];
    size_t count;
} row_list;

/* `way` is 1 at the mouth and -1 at the source. */
static wbm_surface_row cap_row(wbm_surface_row row, wbm_xz middle, double way, double degrees) {
    const wbm_sincos turn = wbm_sincos_of_degrees(degrees);
    const wbm_xz right = wbm_xz_scale(wbm_xz_sub(row.places[0], row.places[1]), 0.5);
    const wbm_xz ahead = wbm_xz_along(middle, wbm_xz_right(right), -way * turn.sin);
    row.places[0] = wbm_xz_along(ahead, right, turn.cos);
    row.places[1] = wbm_xz_along(ahead, right, -turn.cos);
    return row;
}

/* Without those at either end that other water hides. */
static void list_rows(const wbm_river_profile *profile, size_t first, size_t last, row_list *rows) {
    const wbm_surface_row *all = profile->rows;
    while (first < last && all[first].is_hidden && all[first + 1].is_hidden) first++;
    while (first < last && all[last].is_hidden && all[last - 1].is_hidden) last--;
    rows->count = 0;
    if (first == last) return;
    for (int k = CAP_ROWS; first == 0 && !all[first].is_hidden && k-- > 0;)
        rows->items[rows->count++] = cap_row(all[first], profile->stations[first].place, -1, cap_angles[k]);
    for (size_t i = first; i <= last; i++) rows->items[rows->count++] = all[i];
    for (int k = 0; last + 1 == profile->count && !all[last].is_hidden && k < CAP_ROWS; k++)
        rows->items[rows->count++] = cap_row(all[last], profile->stations[last].place, 1, cap_angles[k]);
}

/* A channel and its water, before they have memory of their own. */
typedef struct channel_draft {
    wbm_channel channel;
    wbm_plot water;
    wbm_xz outline[2 * MOST_ROWS];
    wbm_water_corner corners[2 * MOST_ROWS];
    uint32_t indices[INDICES_PER_QUAD * MOST_ROWS];
} channel_draft;

/* The outline runs down the right side and back up the left. */
static void draft_surface(const row_list *rows, channel_draft *draft) {
    wbm_water_surface *surface = &draft->water.surface;
    const uint32_t count = (uint32_t)rows->count;
    surface->outline_count = 2 * rows->count;
    for (uint32_t right = 0, left = 2 * count - 1; right < count; right++, left--) {
        const wbm_surface_row *row = &rows->items[right];
        for (int side = 0; side < 2; side++) {
            draft->outline[side ? left : right] = row->places[side];
            draft->corners[side ? left : right] = row->corners[side];
        }
        if (right + 1 == count) break;
        const uint32_t quad[INDICES_PER_QUAD] = {right, right + 1, left - 1, right, left - 1, left};
        memcpy(draft->indices + surface->index_count, quad, sizeof quad);
        surface->index_count += INDICES_PER_QUAD;
    }
}

static void draft_channel(const wbm_river_spec *spec, double cell, const wbm_river_profile *profile, size_t first,
                          size_t last, channel_draft *draft) {
    const wbm_channel_station *stations = profile->stations + first;
    const size_t count = last - first + 1;
    wbm_plot bed = {.context = spec->context, .area = wbm_area_of(WBM_NO_BOUNDS)}, *water = &draft->water;
    *water = bed;
    water->surface = (wbm_water_surface){stations[count / 2].level, spec->material};
    row_list rows;
    list_rows(profile, first, last, &rows);
    draft_surface(&rows, draft);
    for (const wbm_channel_station *a = stations; a + 1 < stations + count; a++) {
        const wbm_area line = wbm_area_between(a->place, a[1].place);
        const double extent = wbm_max(wbm_channel_extent(a, cell), wbm_channel_extent(a + 1, cell));
        bed.area = wbm_area_union(bed.area, wbm_area_grown(line, extent));
        water->area = wbm_area_union(
            water->area, wbm_area_grown(line, wbm_max(a->half_width, a[1].half_width) + wbm_shore_width(cell)));
    }
    bed.hash = wbm_hash_bytes(wbm_hash_double(0, cell), stations, count * sizeof *stations);
    water->hash = wbm_hash_bytes(bed.hash, draft->outline, water->surface.outline_count * sizeof *draft->outline);
    water->hash = wbm_hash_bytes(water->hash, draft->corners, water->surface.outline_count * sizeof *draft->corners);
    draft->channel = (wbm_channel){{bed, WBM_STAGE_CHANNELS, NULL, 1, wbm_limit_by_channel}, cell, stations, count};
}

static void destroy_plot(void *object) {
    const wbm_plot *plot = object;
    wbm_drop(plot->channel);
    wbm_resource_release(plot->context->registry, plot->surface.material.id);
    wbm_free(plot->context->allocator, object);
}

static void finish_plot(wbm_arena *arena, wbm_plot *plot) {
    wbm_counted_init(&plot->located.counted, destroy_plot);
    plot->id = wbm_context_serial(plot->context);
    wbm_plot_locate(plot);
    wbm_arena_keep(arena, plot);
}

static const wbm_channel *make_channel(wbm_arena *arena, const wbm_channel *draft) {
    const size_t bytes = draft->station_count * sizeof *draft->stations;
    wbm_channel *made = wbm_alloc(arena->allocator, 1, sizeof *made + bytes);
    wbm_arena_require(arena, made != NULL);
    *made = *draft;
    made->stations = memcpy(made + 1, draft->stations, bytes);
    made->landform.parts = &made->landform.plot.area;
    finish_plot(arena, &made->landform.plot);
    return made;
}

static wbm_plot *pack_water(wbm_packer *packer, const channel_draft *draft) {
    wbm_plot *made = wbm_pack(packer, NULL, 1, sizeof *made), water = draft->water;
    wbm_water_surface *surface = &water.surface;
    surface->outline = wbm_pack(packer, draft->outline, surface->outline_count, sizeof *draft->outline);
    surface->corners = wbm_pack(packer, draft->corners, surface->outline_count, sizeof *draft->corners);
    surface->indices = wbm_pack(packer, draft->indices, surface->index_count, sizeof *draft->indices);
    if (made) *made = water;
    return made;
}

static const wbm_plot *make_water(wbm_arena *arena, const channel_draft *draft) {
    const wbm_channel *channel = make_channel(arena, &draft->channel);
    wbm_packer packer = {0};
    pack_water(&packer, draft);
    wbm_arena_require(arena, wbm_packer_allocate(&packer, arena->allocator));
    wbm_plot *made = pack_water(&packer, draft);
    made->channel = wbm_hold(channel);
    /* The spec holds it, so this cannot fail. */
    (void)wbm_resource_retain(made->context->registry, made->surface.material.id);
    finish_plot(arena, made);
    return made;
}

/* Those that stay keep their order, so the search goes on from the last that was found. */
static const wbm_plot *find_water(const wbm_laid_river *earlier, size_t *next, const wbm_plot *wanted) {
    for (size_t i = *next; earlier && i < earlier->channel_count; i++) {
        const wbm_plot *water = earlier->waters[i];
        if (water->hash != wanted->hash || water->surface.material.id != wanted->surface.material.id) continue;
        *next = i + 1;
        return water;
    }
    return NULL;
}

static size_t seam_after(const wbm_river_profile *profile, size_t first) {
    size_t last = first + 1;
    for (; last + 1 < profile->count && last - first < MOST_SEGMENTS; last++) {
        const uint64_t hash = wbm_hash_vec3(0, wbm_xz_at(profile->stations[last].place, 0));
        if (last - first >= FEWEST_SEGMENTS && hash % SEAM_ODDS == 0) break;
    }
    return last;
}

static void destroy_river(void *object) {
    const wbm_laid_river *river = object;
    const wbm_allocator *allocator = river->course->spec->context->allocator;
    for (size_t i = 0; i < river->channel_count; i++) wbm_drop(river->waters[i]);
    wbm_drop(river->course);
    wbm_free(allocator, object);
}

static wbm_laid_river *pack_river(wbm_packer *packer, wbm_laid_river draft) {
    wbm_laid_river *made = wbm_pack(packer, NULL, 1, sizeof *made);
    draft.stations = wbm_pack(packer, draft.stations, draft.station_count, sizeof *draft.stations);
    draft.marks = wbm_pack(packer, draft.marks, draft.station_count, sizeof *draft.marks);
    draft.waters = wbm_pack(packer, (const void *)draft.waters, draft.channel_count, sizeof(void *));
    if (made) *made = draft;
    return made;
}

wbm_laid_river *wbm_divide_river(wbm_arena *arena, double cell, const wbm_river_course *course,
                                 const wbm_river_profile *profile, const wbm_laid_river *earlier) {
    wbm_laid_river river = {.course = course,
                            .area = wbm_area_of(WBM_NO_BOUNDS),
                            .stations = profile->stations,
                            .marks = profile->marks,
                            .station_count = profile->count,
                            .cut = profile->cut,
                            .fill = profile->fill};
    WBM_ARRAY(const wbm_plot *) waters = {0};
    channel_draft *draft = wbm_arena_alloc(arena, 1, sizeof *draft);
    for (size_t first = 0, last = 0, next = 0; first + 1 < profile->count; first = last) {
        last = seam_after(profile, first);
        draft_channel(course->spec, cell, profile, first, last, draft);
        const wbm_plot *water = find_water(earlier, &next, &draft->water);
        if (!water) water = make_water(arena, draft);
        WBM_APPEND(arena, &waters, water);
        river.hash = wbm_hash_u64(river.hash, water->hash);
        river.area = wbm_area_union(river.area, wbm_banks_of(water));
    }
    river.waters = waters.items;
    river.channel_count = waters.count;

    wbm_packer packer = {0};
    pack_river(&packer, river);
    wbm_arena_require(arena, wbm_packer_allocate(&packer, arena->allocator));
    wbm_laid_river *made = pack_river(&packer, river);
    wbm_counted_init(&made->counted, destroy_river);
    wbm_hold(course);
    for (size_t i = 0; i < waters.count; i++) wbm_hold(waters.items[i]);
    return wbm_arena_keep(arena, made);
}
