/* The order of a sweep's steps, and its rings and rim. */
#include "base/assert.h"
#include "base/hash.h"
#include "road/sweep/sweep_state.h"

/* Metres: texture coordinates start again about this often, where a float still tells apart a tenth of a millimetre. */
#define UV_MAPPING_LENGTH 1024.0

uint64_t wbm_sweep_end_hash(uint64_t hash, const wbm_sweep_end *end) {
    return wbm_hash_u64(wbm_hash_u64(hash + end->is_free, end->capped.first), end->capped.end);
}

wbm_uv_phase wbm_sweep_uv_mapping(const wbm_sweep *sweep, double tile) {
    const double evened = wbm_phasing_spacing(&sweep->phasing, tile);
    /* A tile longer than the whole ring is left as it is. */
    const double scale = tile < 2 * evened ? tile / evened : 1;
    const double period = tile * ceil(UV_MAPPING_LENGTH / tile) / scale;
    const double start = sweep->stations->s + sweep->phasing.phase;
    return (wbm_uv_phase){sweep->phasing.phase - period * floor(start / period), scale};
}

wbm_ground_uv wbm_ground_uv_of(wbm_look look, bool drives_on_left) {
    if (!look.slot->has_own_uv || look.u[0] == look.u[1]) return (wbm_ground_uv){1};
    const wbm_section *section = look.slot->section;
    const double outward = (look.u[1] > look.u[0]) != section->mirrored ? 1 : -1;
    /* A joint may show a profile from its road's other end. */
    const bool is_turned = (outward > 0) != (look.slot->side >= 0);
    const wbm_lane_desc *lane = section->data->lane_count ? &section->data->lanes->desc : &(wbm_lane_desc){0};
    wbm_direction runs = wbm_lane_direction(lane, look.slot->side < 0, drives_on_left && look.slot->side);
    if (runs == WBM_DIRECTION_BOTH)
        runs = wbm_lane_direction(&(wbm_lane_desc){0}, look.slot->side < 0, drives_on_left && look.slot->side);
    const double way = (runs == WBM_DIRECTION_FORWARD) != is_turned ? 1 : -1, scale = way * outward;
    return section->mirrored ? (wbm_ground_uv){way, scale * section->data->width, -scale}
                             : (wbm_ground_uv){way, 0, scale};
}

/* Ramps a shape down towards its gaps, and gives the share of its height that is left. */
static double sink(const wbm_shape *const ends[2], const wbm_station *station, wbm_uh *points) {
    wbm_sinking ending = ends[0]->fitting.ending;
    const double sunk = wbm_presence_sunk(ends[0]->fitting.presence, station->s, ending.ramp);
    ending.foot = wbm_lerp(ending.foot, ends[1]->fitting.ending.foot, station->blend.weight);
    for (size_t i = 0; sunk > 0 && i < ends[0]->line.count; i++)
        points[i].h -= wbm_sinking_loss(&ending, sunk, points[i].h);
    return wbm_lerp(1, ending.scale, sunk);
}

wbm_lattice wbm_sweep_lattice(const wbm_sweep_state *work, const wbm_shape *shape) {
    const wbm_sweep *sweep = work->sweep;
    const wbm_cross_section *ends = sweep->morph->ends;
    wbm_lattice lattice = {.lines = {&ends[0].ground, &ends[1].ground}};
    for (int end = 0; shape && end < 2; end++)
        lattice.lines[end] = &ends[end].shapes.items[shape - ends[0].shapes.items].line;
    const size_t width = lattice.width = lattice.lines[0]->count;
    lattice.points = lattice.lines[0]->points;
    bool moves = !sweep->morph->is_steady || (shape ? shape->fitting.presence != NULL : sweep->reshape != NULL);
    for (size_t k = 0; !shape && k < sweep->count; k++) moves |= wbm_blend_is_coarse(&sweep->stations[k].blend);
    if (moves) {
        wbm_uh *points = wbm_arena_alloc(work->builder->arena, sweep->count * width, sizeof *points);
        lattice.points = points;
        lattice.stride = width;
        double *flattenings = shape ? wbm_arena_alloc(work->builder->arena, sweep->count, sizeof *flattenings) : NULL;
        lattice.flattenings = flattenings;
        for (size_t k = 0; k < sweep->count; k++, points += width) {
            const wbm_blend blend = sweep->stations[k].blend;
            if (shape) {
                const size_t index = (size_t)(shape - ends[0].shapes.items);
                flattenings[k] = wbm_morph_shape(sweep->morph, index, blend, points);
                flattenings[k] *=
                    sink((const wbm_shape *[]){shape, &ends[1].shapes.items[index]}, &sweep->stations[k], points);
            } else {
                wbm_morph_ground(sweep->morph, blend, points);
                if (sweep->reshape) sweep->reshape(sweep->user, &sweep->stations[k], points, width);
            }
        }
    }
    wbm_vec3 *vertices = wbm_arena_alloc(work->builder->arena, sweep->count * width, sizeof *vertices);
    lattice.vertices = vertices;
    for (size_t k = 0; k < sweep->count; k++) {
        const wbm_uh *points = wbm_lattice_points(&lattice, k);
        for (size_t i = 0; i < width; i++) *vertices++ = wbm_frame_vertex(&sweep->stations[k].frame, points[i]);
    }
    return lattice;
}

void wbm_sweep_list_halves(wbm_sweep_state *work) {
    const wbm_sweep *sweep = work->sweep;
    const size_t last = sweep->count - 1;
    size_t middle = 0;
    while (middle < last && (!sweep->morph->has_halves || sweep->stations[middle].blend.weight < 0.5)) middle++;
    if (middle > 0) work->halves[work->half_count++] = (wbm_half){0, 0, middle};
    if (middle < last) work->halves[work->half_count++] = (wbm_half){1, middle, last};
}

/* Growing the lists step by step would copy them over and over. */
static void make_room(const wbm_sweep_state *work) {
    wbm_builder *builder = work->builder;
    const wbm_cross_section *cross_section = &work->sweep->morph->ends[0];
    size_t edges = work->right - work->left + 2 * cross_section->stripes.count;
    for (size_t i = 0; i < cross_section->shapes.count; i++) edges += cross_section->shapes.items[i].line.count;
    const size_t quads = edges * (work->sweep->count + 1);
    WBM_ARENA_RESERVE(builder->arena, &builder->vertices, 2 * quads);
    WBM_ARENA_RESERVE(builder->arena, &builder->places, 2 * quads);
    WBM_ARENA_RESERVE(builder->arena, &builder->indices, 6 * quads);
    WBM_ARENA_RESERVE(builder->arena, &builder->rim, 2 * work->sweep->count);
}

static void add_rings(const wbm_sweep_state *work) {
    wbm_builder *builder = work->builder;
    WBM_ARENA_RESERVE(builder->arena, &builder->rings, work->sweep->count);
    for (size_t k = 0; k < work->sweep->count; k++) {
        const wbm_road_frame *frame = &work->sweep->stations[k].frame;
        const wbm_uh *points = wbm_lattice_points(&work->ground, k);
        const wbm_vec3 *ring = wbm_lattice_ring(&work->ground, k);
        double lowest = INFINITY;
        for (size_t i = work->left; i <= work->right; i++) lowest = wbm_min(lowest, points[i].h);
        builder->rings.items[builder->rings.count++] =
            (wbm_ring){work->sweep->stations[k].s, frame->centre,     frame->forward, frame->up, frame->right,
                       ring[work->left],           ring[work->right], lowest};
    }
}

static void add_rim(const wbm_sweep_state *work, wbm_sweep_edges edges) {
    const wbm_sweep *sweep = work->sweep;
    const wbm_vec3 *left = edges.sides[0], *right = edges.sides[1];
    for (size_t k = 1; k < sweep->count; k++) {
        if (wbm_vec3_equal(left[k - 1], right[k - 1]) && wbm_vec3_equal(left[k], right[k])) continue;
        if (!sweep->is_joined[0]) wbm_builder_rim(work->builder, left[k], left[k - 1]);
        if (!sweep->is_joined[1]) wbm_builder_rim(work->builder, right[k - 1], right[k]);
    }
    for (size_t end = 0; end < 2; end++) {
        const wbm_vec3 *ring = wbm_lattice_ring(&work->ground, end * (sweep->count - 1));
        for (size_t i = work->left; sweep->ends[end].is_free && i < work->right; i++)
            wbm_builder_rim(work->builder, ring[i + end], ring[i + 1 - end]);
    }
}

static wbm_sweep_edges find_edges(const wbm_sweep_state *work) {
    const size_t count = work->sweep->count;
    wbm_vec3 *left = wbm_arena_alloc(work->builder->arena, 2 * count, sizeof *left), *right = left + count;
    for (size_t k = 0; k < count; k++) {
        left[k] = wbm_lattice_ring(&work->ground, k)[work->left];
        right[k] = wbm_lattice_ring(&work->ground, k)[work->right];
    }
    return (wbm_sweep_edges){{left, right}};
}

wbm_sweep_edges wbm_sweep_run(wbm_builder *builder, const wbm_sweep *sweep) {
    WBM_ASSERT(sweep->count >= 2 && sweep->stations[sweep->count - 1].s > sweep->stations->s);
    const wbm_cross_section *cross_section = &sweep->morph->ends[0];
    wbm_sweep_state work = {builder, sweep, {sweep->left_out[0], cross_section->strips.count - sweep->left_out[1]}};
    work.left = wbm_cross_section_border(cross_section, work.strips.first);
    work.right = wbm_cross_section_border(cross_section, work.strips.end);
    work.ground = wbm_sweep_lattice(&work, NULL);
    wbm_sweep_list_halves(&work);
    make_room(&work);
    for (size_t i = 0; i < work.half_count; i++) wbm_sweep_ground(&work, work.halves[i]);
    wbm_sweep_shapes(&work);
    for (size_t i = 0; i < work.half_count; i++) {
        wbm_sweep_paint(&work, work.halves[i]);
        wbm_sweep_repeats(&work, work.halves[i]);
    }
    wbm_sweep_taper_paint(&work);
    wbm_sweep_terminals(&work);
    if (builder->to > builder->from) add_rings(&work);
    const wbm_sweep_edges edges = find_edges(&work);
    add_rim(&work, edges);
    return edges;
}

void wbm_sweep_run_shapes(wbm_builder *builder, const wbm_sweep *sweep) {
    wbm_sweep_state work = {builder, sweep, {0, sweep->morph->ends->strips.count}};
    wbm_sweep_list_halves(&work);
    wbm_sweep_shapes(&work);
}

void wbm_sweep_run_repeats(wbm_builder *builder, const wbm_sweep *sweep) {
    wbm_sweep_state work = {builder, sweep, {0, sweep->morph->ends->strips.count}};
    wbm_sweep_list_halves(&work);
    for (size_t i = 0; i < work.half_count; i++) wbm_sweep_repeats(&work, work.halves[i]);
}
