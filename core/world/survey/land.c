/* Reads the ground, the water, the obstacles and the roads of a snapshot for a survey.
 *
 * The obstacles are what the caller wants avoided, and the pads, which a road would put out of level. A pad on which a
 * stop lies is no obstacle, but holds the road to its height. Nor are the pads of lots, which give way to any road. */
#include "world/survey/land.h"

#include "base/hash.h"
#include "terrain/earthworks/pads.h"
#include "terrain/landforms/landforms.h"
#include "wayberm/river.h"
#include "world/snapshot.h"

/* Cells: no distance is measured further than this beyond the room that the road needs. */
#define SIGHT 2.0
/* Metres round a stop over which its relief fades. */
#define RELIEF_REACH 40.0
/* Metres: two roads this near to a place's meeting reach are taken for a junction. */
#define CROWDED_WITHIN 15.0
/* Metres: a lattice this coarse takes no notice of roads. */
#define COARSE_CELL 24.0
/* Metres that a road's verge and a pad's level margin need between them, in cells of the terrain. */
#define PAD_CELLS WBM_TRIANGLE_REACH

enum { BATCH = WBM_PLOT_BATCH, RING = 6, POSTS = WBM_SURVEY_TILE + 1 };

typedef struct post_batch {
    wbm_survey_task *task;
    const wbm_xz *places;
    size_t count;
    double cell;
    wbm_area area;
    wbm_survey_post *posts;
} post_batch;

/* The fields were compiled beforehand, so sampling them fails only for want of memory. */
static void require(const wbm_survey_task *task, wbm_status status) {
    wbm_arena_require(task->arena, status == WBM_OK);
}

static void sample(const post_batch *batch, const wbm_field *field, const wbm_xz *places, float *values) {
    const wbm_sampling sampling = {batch->task->snapshot->context, .limit = (float)WBM_MAX_TERRAIN_HEIGHT,
                                   .spacing = batch->cell};
    require(batch->task, wbm_field_sample_points(field, &sampling, places, batch->count, values, NULL));
}

static void read_ground(const post_batch *batch) {
    const wbm_landscape *landscape = &batch->task->snapshot->land.landscape;
    float heights[BATCH] = {0};
    double levels[BATCH], wide_levels[BATCH];
    if (landscape->terrain && batch->cell > 0) {
        sample(batch, landscape->terrain->height, batch->places, heights);
        require(batch->task, wbm_apply_landforms(landscape->terrain, &landscape->plots->landforms, NULL, batch->places,
                                                 batch->count, heights, NULL));
    } else if (landscape->terrain) {
        require(batch->task, wbm_landscape_heights(landscape, batch->places, batch->count, heights, NULL));
    }
    const wbm_plot_index none = {0}, *waters = landscape->plots ? &landscape->plots->waters : &none;
    require(batch->task, wbm_water_levels(waters, batch->places, batch->count, levels, NULL));
    require(batch->task,
            wbm_wide_water_levels(waters, WBM_CULVERT_WIDTH, batch->places, batch->count, wide_levels, NULL));
    const float far = (float)(batch->task->room + SIGHT * wbm_max(batch->cell, 1));
    for (size_t i = 0; i < batch->count; i++)
        batch->posts[i] =
            (wbm_survey_post){heights[i], (float)levels[i], far, NAN, .is_brook = levels[i] > wide_levels[i]};
}

static void lower_distance(wbm_survey_post *post, double distance) {
    post->distance = (float)wbm_min(post->distance, distance);
}

static void read_region(const post_batch *batch) {
    float distances[BATCH];
    sample(batch, batch->task->avoid_distance, batch->places, distances);
    for (size_t i = 0; i < batch->count; i++) lower_distance(&batch->posts[i], distances[i]);
}

/* A field tells only where it is set. So it is tried on a ring round each place too, and the distance is guessed. */
static void read_field(const post_batch *batch) {
    const wbm_survey_task *task = batch->task;
    const double radius = batch->cell > 0 ? wbm_max(1.15 * task->room + 4, 0.6 * batch->cell) : task->reach;
    float middles[BATCH], values[BATCH];
    int hits[BATCH] = {0};
    sample(batch, task->desc->avoid_field, batch->places, middles);
    for (int k = 0; k < RING; k++) {
        const wbm_sincos turn = wbm_sincos_of_degrees(360.0 * k / RING);
        wbm_xz ring[BATCH];
        for (size_t i = 0; i < batch->count; i++)
            ring[i] = wbm_xz_along(batch->places[i], (wbm_xz){turn.cos, turn.sin}, radius);
        sample(batch, task->desc->avoid_field, ring, values);
        for (size_t i = 0; i < batch->count; i++) hits[i] += values[i] >= 0.5f;
    }
    const double cell = wbm_max(batch->cell, 1);
    for (size_t i = 0; i < batch->count; i++) {
        wbm_survey_post *post = &batch->posts[i];
        if (middles[i] >= 0.5f)
            lower_distance(post, hits[i] == RING ? -SIGHT * cell : -0.25 * cell);
        else
            lower_distance(post, hits[i] ? task->reach - 1 : task->room + wbm_max(0.5 * cell, 3));
    }
}

static bool holds_a_stop(const wbm_survey_task *task, const wbm_plot *pad, double within, wbm_status *status) {
    for (size_t k = 0; k < task->stop_count && *status == WBM_OK; k++) {
        float distance = INFINITY;
        if (wbm_areas_touch(pad->area, wbm_area_around(task->stops[k].place, within)))
            *status = wbm_plot_distances(pad, &task->stops[k].place, 1, &distance, NULL);
        if (distance < within) return true;
    }
    return false;
}

static void read_pads(const post_batch *batch) {
    const wbm_survey_task *task = batch->task;
    const wbm_landscape *landscape = &task->snapshot->land.landscape;
    const double margin = PAD_CELLS * landscape->terrain->cell, within = task->room + margin;
    wbm_laid_pads pads = {0};
    wbm_status status = wbm_pads_within(landscape, batch->area, &pads, NULL);
    for (size_t k = 0; status == WBM_OK && k < pads.count; k++) {
        if (pads.items[k].plot->order.layer != WBM_PAD_OWN) continue;
        const bool is_own = holds_a_stop(task, pads.items[k].plot, within, &status);
        float distances[BATCH];
        if (status == WBM_OK)
            status = wbm_plot_distances(pads.items[k].plot, batch->places, batch->count, distances, NULL);
        for (size_t i = 0; status == WBM_OK && i < batch->count; i++) {
            if (!is_own) lower_distance(&batch->posts[i], distances[i] - margin);
            if (is_own && distances[i] < within) batch->posts[i].pad = (float)pads.items[k].height;
        }
    }
    WBM_ARRAY_FREE(task->arena->allocator, &pads);
    require(task, status);
}

static void relieve_stops(const post_batch *batch) {
    const wbm_survey_task *task = batch->task;
    for (const wbm_survey_stop *stop = task->stops; stop < task->stops + task->stop_count; stop++) {
        for (size_t i = 0; stop->relief > 0 && i < batch->count; i++) {
            const double share = 2 - 2 * wbm_xz_distance(batch->places[i], stop->place) / RELIEF_REACH;
            batch->posts[i].distance += (float)(stop->relief * wbm_clamp(share, 0, 1));
        }
    }
}

static bool is_ignored(const wbm_survey_desc *desc, const wbm_proxy *proxy) {
    for (size_t i = 0; i < desc->ignore_count; i++) {
        if (desc->ignore[i].id == proxy->road->id.id) return true;
    }
    return false;
}

static wbm_survey_chord chord_of(const wbm_proxy *proxy, const wbm_proxy_point *from) {
    const wbm_road_desc *desc = wbm_aligned_desc(proxy->road);
    const wbm_xz step = wbm_xz_sub(from[1].place, from->place);
    const double length = wbm_max(wbm_xz_length(step), WBM_PROXY_ERROR);
    const double whole = desc->closed ? INFINITY : wbm_aligned_length(proxy->road);
    return (wbm_survey_chord){
        .from = from->place,
        .direction = wbm_xz_unit(step),
        .length = length,
        .height = from->height,
        .grade = (from[1].height - from->height) / length,
        .half_width = wbm_max(wbm_max(-from->edges[0], from->edges[1]), wbm_max(-from[1].edges[0], from[1].edges[1])),
        .ends = {!desc->closed && from->s <= 0, from[1].s >= whole - WBM_PROXY_ERROR},
        .to_ends = {desc->closed ? INFINITY : from->s, whole - from->s},
        .takes_no_junction = desc->no_junctions || desc->level != 0};
}

static uint64_t chord_hash(const wbm_survey_chord *chord) {
    const double numbers[] = {chord->from.x,      chord->from.z,           chord->direction.x,
                              chord->direction.z, chord->length,           chord->height,
                              chord->grade,       chord->half_width,       chord->to_ends[0],
                              chord->to_ends[1],  chord->takes_no_junction};
    return wbm_hash_bytes(0, numbers, sizeof numbers);
}

typedef struct road_search {
    const post_batch *batch;
    double nearest[BATCH];
    const wbm_aligned_road *first_roads[BATCH];
} road_search;

/* The grid is walked in no particular order, so of equally near chords their content picks one. */
static bool offer_proxy(void *user, void *object) {
    road_search *search = user;
    const post_batch *batch = search->batch;
    const wbm_proxy *proxy = object;
    const double within = wbm_survey_meeting_reach(batch->task) + CROWDED_WITHIN;
    for (size_t k = 0; k + 1 < proxy->count && !is_ignored(batch->task->desc, proxy); k++) {
        const wbm_survey_chord chord = chord_of(proxy, &proxy->points[k]), *kept = NULL;
        for (size_t i = 0; i < batch->count; i++) {
            wbm_survey_post *post = &batch->posts[i];
            const double off = wbm_survey_off_chord(&chord, batch->places[i]);
            if (off > within) continue;
            if (!post->road) search->first_roads[i] = proxy->road;
            post->is_crowded |= search->first_roads[i] != proxy->road;
            if (post->road && (off > search->nearest[i] ||
                               (off == search->nearest[i] && chord_hash(&chord) >= chord_hash(post->road))))
                continue;
            if (!kept) kept = wbm_arena_copy(batch->task->arena, &chord, 1, sizeof chord);
            post->road = kept;
            search->nearest[i] = off;
        }
    }
    return true;
}

static void read_batch(post_batch *batch) {
    wbm_survey_task *task = batch->task;
    const wbm_landscape *landscape = &task->snapshot->land.landscape;
    const double sight = wbm_survey_meeting_reach(task) + CROWDED_WITHIN + SIGHT * batch->cell;
    batch->area = wbm_area_grown(wbm_area_round(batch->places, batch->count), sight);
    task->read = wbm_area_union(task->read, batch->area);
    read_ground(batch);
    if (task->avoid_distance) read_region(batch);
    if (task->desc->avoid_field) read_field(batch);
    if (landscape->terrain && landscape->plots->pads.by_id.count) read_pads(batch);
    relieve_stops(batch);
    if (batch->cell <= COARSE_CELL)
        wbm_grid_visit(&task->snapshot->network.proxies, batch->area, offer_proxy, &(road_search){batch});
}

void wbm_survey_read_posts(wbm_survey_task *task, const wbm_xz *places, size_t count, double cell,
                           wbm_survey_post *posts) {
    for (size_t first = 0; first < count; first += BATCH)
        read_batch(&(post_batch){task, places + first, count - first < BATCH ? count - first : BATCH, cell,
                                 .posts = posts + first});
}

typedef struct road_hash {
    const wbm_survey_desc *desc;
    uint64_t sum;
} road_hash;

static bool hash_proxy(void *user, void *object) {
    road_hash *hash = user;
    const wbm_proxy *proxy = object;
    for (size_t k = 0; k + 1 < proxy->count && !is_ignored(hash->desc, proxy); k++) {
        const wbm_survey_chord chord = chord_of(proxy, &proxy->points[k]);
        hash->sum += chord_hash(&chord);
    }
    return true;
}

wbm_status wbm_survey_land_hash(const wbm_snapshot *snapshot, const wbm_survey_desc *desc, wbm_area area,
                                uint64_t *hash, wbm_error *error) {
    const wbm_landscape *landscape = &snapshot->land.landscape;
    road_hash roads = {desc};
    wbm_grid_visit(&snapshot->network.proxies, area, hash_proxy, &roads);
    *hash = wbm_hash_u64(roads.sum, landscape->plots ? wbm_waters_hash(&landscape->plots->waters, area) : 0);
    if (!landscape->terrain) return WBM_OK;
    uint64_t reshaping = 0;
    WBM_TRY(wbm_reshaping_hash(landscape, area, &reshaping, error));
    *hash = wbm_hash_u64(wbm_hash_double(wbm_hash_u64(*hash, reshaping), landscape->terrain->cell),
                         wbm_field_hash(landscape->terrain->height));
    return WBM_OK;
}

void *wbm_survey_add_tile(wbm_arena *arena, wbm_survey_tiles *tiles, int32_t i, int32_t j, size_t size) {
    wbm_survey_tile **bucket = &tiles->buckets[(uint32_t)j % WBM_SURVEY_BUCKETS][(uint32_t)i % WBM_SURVEY_BUCKETS];
    wbm_survey_tile *tile = wbm_arena_zeroed(arena, 1, size);
    *tile = (wbm_survey_tile){i, j, *bucket};
    return *bucket = tile;
}

typedef struct raster_tile {
    wbm_survey_tile head;
    float ground[POSTS * POSTS];
    wbm_survey_post plain;        /* What all its posts have but for their ground, */
    const wbm_survey_post *posts; /* unless this is set. */
} raster_tile;

static const raster_tile *fill_tile(wbm_survey_raster *raster, int32_t i, int32_t j) {
    wbm_survey_task *task = raster->task;
    wbm_xz places[POSTS * POSTS];
    wbm_survey_post posts[POSTS * POSTS];
    for (int k = 0; k < POSTS * POSTS; k++) {
        const int32_t column = i * WBM_SURVEY_TILE + k % POSTS, row = j * WBM_SURVEY_TILE + k / POSTS;
        places[k] = wbm_xz_along(task->stops->place, (wbm_xz){column, row}, WBM_SURVEY_CELL);
    }
    wbm_survey_read_posts(task, places, WBM_COUNT_OF(places), WBM_SURVEY_CELL, posts);
    raster_tile *tile = wbm_survey_add_tile(task->arena, &raster->tiles, i, j, sizeof *tile);
    bool is_plain = true;
    for (int k = 0; k < POSTS * POSTS; k++) {
        tile->ground[k] = posts[k].ground;
        is_plain &= posts[k].water == posts->water && posts[k].water <= posts[k].ground && !posts[k].is_brook &&
                    posts[k].distance == posts->distance && isnan(posts[k].pad) && !posts[k].road;
    }
    tile->plain = posts[0];
    if (!is_plain) tile->posts = wbm_arena_copy(task->arena, posts, WBM_COUNT_OF(posts), sizeof *posts);
    return tile;
}

wbm_survey_reading wbm_survey_read(wbm_survey_raster *raster, wbm_xz place) {
    const wbm_xz cells = wbm_xz_scale(wbm_xz_sub(place, raster->task->stops->place), 1 / WBM_SURVEY_CELL);
    const int32_t i = wbm_survey_floor(cells.x), j = wbm_survey_floor(cells.z);
    const raster_tile *tile =
        wbm_survey_find_tile(&raster->tiles, i >> WBM_SURVEY_TILE_BITS, j >> WBM_SURVEY_TILE_BITS);
    if (!tile) tile = fill_tile(raster, i >> WBM_SURVEY_TILE_BITS, j >> WBM_SURVEY_TILE_BITS);
    const int first = (j & (WBM_SURVEY_TILE - 1)) * POSTS + (i & (WBM_SURVEY_TILE - 1));
    const double u = cells.x - i, v = cells.z - j;
    const float *ground = tile->ground + first;
    const double rises[2] = {ground[1] - ground[0], ground[POSTS + 1] - ground[POSTS]};
    const double near = ground[0] + u * rises[0], far = ground[POSTS] + u * rises[1];
    wbm_survey_reading reading = {
        tile->plain, {(rises[0] + v * (rises[1] - rises[0])) / WBM_SURVEY_CELL, (far - near) / WBM_SURVEY_CELL}};
    if (tile->posts) {
        reading.post = tile->posts[first + (u > 0.5) + (v > 0.5) * POSTS];
        double distance = 0;
        for (int k = 0; k < 4; k++) {
            const wbm_survey_post *post = &tile->posts[first + (k & 1) + (k >> 1) * POSTS];
            const double weight = (k & 1 ? u : 1 - u) * (k >> 1 ? v : 1 - v);
            distance += weight * post->distance;
            reading.wet += wbm_survey_needs_bridge(post) ? weight : 0;
            if (post->water <= reading.post.water) continue;
            reading.post.water = post->water;
            reading.post.is_brook = post->is_brook;
        }
        reading.post.distance = (float)distance;
    }
    reading.post.ground = (float)(near + v * (far - near));
    return reading;
}
