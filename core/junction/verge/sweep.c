/* Sweeps a verge along its kerb, stretch by stretch, with the same sweep that makes roads. Each sample becomes a
 * station whose frame is placed so that the verge's inner edge lands on the surface's own vertex, and is shrunk
 * about that vertex by the sample's share. Under a bank a verge that fits from above may still fold, so the
 * triangles are checked as they come. */
#include "junction/surface/rim.h"
#include "junction/tapered_sweep.h"
#include "junction/verge/dropped_kerbs.h"

/* Metres: a narrower verge is lowered too, so that it runs out in a point and not in a blade. */
#define LOWERED_BELOW 0.5
/* Under a bank, a triangle faces down only where its normal's y is this much lower than that of a leaning wall. */
#define BEYOND_THE_LEAN 0.05

/* The frame of a sample for a verge on the kerb's right, whose ground starts at `inner`. */
static wbm_road_frame frame_at(const wbm_verge *verge, size_t i, wbm_uh inner) {
    const wbm_verge_sample *sample = &verge->samples.items[verge->closed && i + 1 == verge->samples.count ? 0 : i];
    if (sample->ring)
        return sample->source.side ? sample->ring->station.frame : wbm_frame_turned(&sample->ring->station.frame);
    const wbm_vec3 right = wbm_verge_sample_right(sample);
    const wbm_road_frame frame = {.forward = wbm_cross(sample->normal, right), .up = sample->up, .right = right};
    const double height = sample->share < 1 ? wbm_min(1, sample->share * wbm_max(sample->width / LOWERED_BELOW, 1)) : 1;
    return wbm_frame_shrunk(frame, inner, sample->position, sample->share, height);
}

/* A left edge is swept from its far end, so that its dashes and repeats keep their road's time. */
static const wbm_morph *morph_of(const wbm_verge *verge, const wbm_verge_stretch *part, bool is_backward) {
    wbm_arena *arena = verge->plan->arena;
    const wbm_verge_sample *from = &verge->samples.items[part->first];
    wbm_cross_section *cross_sections = WBM_ARENA_NEW(arena, wbm_cross_section, 2);
    for (int end = 0; end < 2; end++) {
        cross_sections[end] =
            is_backward ? wbm_cross_section_turned(arena, &part->cross_sections[!end]) : part->cross_sections[end];
        if (from->source.is_loose) cross_sections[end] = wbm_verge_with_rows_alone(arena, cross_sections[end]);
        if (from->parking == WBM_PARKING_TAPERS) cross_sections[end] = wbm_verge_vacated(arena, &cross_sections[end]);
    }
    if (cross_sections[0].hash != cross_sections[1].hash)
        return wbm_morph_between(arena, &cross_sections[0], &cross_sections[1]);
    const wbm_morph steady = wbm_morph_steady(cross_sections);
    return wbm_arena_copy(arena, &steady, 1, sizeof steady);
}

/* Which sample each station of a stretch stands on. */
typedef struct stretch_walk {
    const wbm_verge_sample *first;
    const wbm_station *stations;
    bool is_backward;
} stretch_walk;

static const wbm_verge_sample *sample_at(const stretch_walk *walk, size_t station) {
    return walk->is_backward ? walk->first - station : walk->first + station;
}

static void drop_ground(const void *user, const wbm_station *station, wbm_uh *points, size_t count) {
    const stretch_walk *walk = user;
    wbm_drop_ground(sample_at(walk, (size_t)(station - walk->stations)), walk->is_backward, points, count);
}

static wbm_kerb_state state_from(const stretch_walk *walk, size_t station) {
    return wbm_kerb_state_of(sample_at(walk, station + walk->is_backward));
}

/* In runs over which the kerb is raised, flared or dropped. */
static void sweep_runs(const wbm_verge *verge, const stretch_walk *walk, const wbm_ribbon *ribbon,
                       const wbm_sweep *whole, wbm_builder *builder) {
    for (size_t first = 0, last = 0; first + 1 < whole->count; first = last) {
        const wbm_kerb_state state = state_from(walk, first);
        for (last = first + 1; last + 1 < whole->count && state_from(walk, last) == state; last++) {}
        wbm_sweep run = *whole;
        run.morph = wbm_morph_dropped(verge->plan->arena, whole->morph, state, walk->is_backward);
        run.stations += first;
        run.count = last - first + 1;
        run.reshape = state == WBM_KERB_RAISED ? NULL : drop_ground;
        run.user = walk;
        wbm_junction_sweep(verge->plan, builder, ribbon, run);
    }
}

static void sweep_stretch(const wbm_verge *verge, const wbm_verge_stretch *part, wbm_builder *builder) {
    const wbm_verge_sample *samples = verge->samples.items, *from = &samples[part->first];
    const wbm_edge_source start = wbm_verge_edge_at(verge, part->first);
    const bool is_backward = !from->source.is_loose && !from->source.side;
    const wbm_morph *morph = morph_of(verge, part, is_backward);
    const size_t count = part->last - part->first + 1, width = morph->ends->ground.count;
    wbm_station *stations = WBM_ARENA_NEW(verge->plan->arena, wbm_station, count);
    wbm_uh *ground = wbm_arena_alloc(verge->plan->arena, width, sizeof *ground);
    bool had_ground = false;
    for (size_t k = 0; k < count; k++) {
        const size_t i = is_backward ? part->last - k : part->first + k;
        wbm_station *station = &stations[k];
        station->s = from->source.is_loose ? start.s[0] + samples[i].distance - from->distance
                     : i < part->last      ? samples[i].source.s[0]
                                           : samples[i - 1].source.s[1];
        if (k) station->s = wbm_max(station->s, station[-1].s + 1e-6);
        const double weight = i == part->last ? 1 : samples[i].weight;
        if (!morph->is_steady) station->blend.weight = is_backward ? 1 - weight : weight;
        station->frame.squeeze[0] = station->frame.squeeze[1] = 1 - samples[i].share;
        if (k > 0 && k + 1 < count) wbm_station_coarsen(station);
        wbm_morph_ground(morph, station->blend, ground);
        const wbm_uh inner = is_backward ? (wbm_uh){-ground[width - 1].u, ground[width - 1].h} : ground[0];
        const wbm_road_frame frame = frame_at(verge, i, inner);
        station->frame = is_backward ? wbm_frame_turned(&frame) : frame;
        const bool has_ground = !wbm_vec3_equal(wbm_frame_vertex(&station->frame, ground[0]),
                                                wbm_frame_vertex(&station->frame, ground[width - 1]));
        /* Where no verge is left, the kerb itself is the rim. */
        if (k && !has_ground && !had_ground)
            wbm_builder_rim(builder, samples[i - !is_backward].position, samples[i + is_backward].position);
        had_ground = has_ground;
    }
    const wbm_sweep sweep = {.morph = morph,
                             .stations = stations,
                             .count = count,
                             .is_joined = {!is_backward, is_backward},
                             .phasing = wbm_ribbon_phasing(start.ribbon, &verge->plan->world->settings)};
    const stretch_walk walk = {is_backward ? &samples[part->last] : from, stations, is_backward};
    sweep_runs(verge, &walk, from->source.is_loose ? NULL : from->source.ribbon, &sweep, builder);
}

/* Whether any ground from an index on faces down. */
static bool has_fold(const wbm_builder *builder, size_t first_index, double lean) {
    for (size_t k = builder->parts.count; k-- > 0;) {
        const wbm_mesh_part *part = &builder->parts.items[k];
        const size_t first = part->first_index > first_index ? part->first_index : first_index;
        for (size_t i = first; part->kind == WBM_MESH_SURFACE && i < part->first_index + part->index_count; i += 3) {
            wbm_vec3 at[3];
            for (size_t c = 0; c < 3; c++)
                at[c] = wbm_from_floats(builder->vertices.items[builder->indices.items[i + c]].position);
            const wbm_vec3 face = wbm_cross(wbm_sub(at[1], at[0]), wbm_sub(at[2], at[0]));
            if (face.y < 0 && -face.y > wbm_max(WBM_FACING_DOWN, lean + BEYOND_THE_LEAN) * wbm_length(face))
                return true;
        }
        if (part->first_index <= first_index) break;
    }
    return false;
}

/* Gives the stretch that folds, and then has added nothing; else NULL. */
static const wbm_verge_stretch *sweep_stretches(const wbm_verge *verge, wbm_builder *builder, wbm_folds folds) {
    const wbm_builder before = *builder;
    const wbm_mesh_part last = builder->parts.items[builder->parts.count - 1];
    for (wbm_verge_stretch *part = verge->stretches.items; part < verge->stretches.items + verge->stretches.count;
         part++) {
        const size_t first_index = builder->indices.count;
        part->copies[0] = builder->placements.count;
        sweep_stretch(verge, part, builder);
        part->copies[1] = builder->placements.count;
        double lean = 0;
        for (size_t i = part->first; i <= part->last; i++)
            lean = wbm_max(lean, wbm_xz_length(wbm_xz_of(verge->samples.items[i].up)));
        if (folds == WBM_FOLDS_KEPT || !has_fold(builder, first_index, lean)) continue;
        /* An arena keeps what an array has outgrown. */
        *builder = before;
        builder->parts.items[builder->parts.count - 1] = last;
        return part;
    }
    return NULL;
}

/* With the ground at the far side of its longest verge, or failing that with the carriageway's edge. */
static void close_island(const wbm_verge *verge, wbm_builder *builder, size_t first_rim) {
    const wbm_verge_sample *samples = verge->samples.items;
    const wbm_slot *slot = wbm_layout_slot(samples->source.layout);
    double longest = 0;
    for (const wbm_verge_stretch *part = verge->stretches.items; part < verge->stretches.items + verge->stretches.count;
         part++) {
        const wbm_line *ground = &part->cross_sections[0].ground;
        const double length = samples[part->last].distance - samples[part->first].distance;
        if (ground->count < 2 || length <= longest) continue;
        slot = ground->edges[ground->count - 2].slot;
        longest = length;
    }
    wbm_fill_hole(verge->plan, builder, first_rim, slot, longest > 0);
}

const wbm_verge_stretch *wbm_verge_sweep(const wbm_verge *verge, wbm_builder *builder, wbm_folds folds) {
    const size_t first_rim = builder->rim.count;
    const wbm_verge_stretch *folded = sweep_stretches(verge, builder, folds);
    if (folded) return folded;
    for (size_t k = verge->stretches.count; k-- > 0;) {
        const wbm_verge_stretch *part = &verge->stretches.items[k];
        if (verge->samples.items[part->first].source.is_loose)
            wbm_thin_out_copies(builder, verge->stretches.items->copies[0], part->copies[0], part->copies[1]);
    }
    if (verge->closed) close_island(verge, builder, first_rim);
    return NULL;
}
