/* Drops the kerb at each marked crossing.
 *
 * Along the sides of the kerb that a crossing passes over, the verge becomes a ramp: going outward from the
 * carriageway, each point of its ground is brought within a gentle slope of the one before (a slew-rate limiter), as
 * far as the middle of the pavement. So any kerb, ditch or berm on the way is levelled, whatever its shape. Loose
 * ground there is paved, and what stood in the way is left out. To either side the kerb rises again over a flare.
 *
 * The limiter reads only a ring's own points, and treats repeated ones as one. So two stretches still share their ring.
 */
#include "junction/verge/dropped_kerbs.h"

#include "road/section/strip_traits.h"

#include <string.h>

/* Rise over run of the ramp, as for a wheelchair. */
#define RAMP_SLOPE (1.0 / 12)
/* Metres along the kerb over which it rises again, and the least between a point that is added and its neighbours. */
#define FLARE 1.2
#define CLOSEST 0.2
/* A drop this near to none or to all is taken for that, so that no wall is left a hair high. */
#define LEAST_DROP 0.15

static const wbm_arm_rules *marked_arm(const wbm_mouth *mouth) {
    const wbm_arm_rules *rules = mouth ? &mouth->ribbon->member->rules[mouth->end] : NULL;
    return rules && rules->has_crossing && wbm_range_length(rules->crossing) > 0 ? rules : NULL;
}

static void cut_at(wbm_arena *arena, wbm_kerb *kerb, const wbm_ribbon *ribbon, double s) {
    for (size_t i = 0; i + 1 < kerb->points.count; i++) {
        const wbm_edge_source source = kerb->points.items[i].source;
        if (source.is_loose || source.ribbon != ribbon || s < wbm_min(source.s[0], source.s[1]) + CLOSEST ||
            s > wbm_max(source.s[0], source.s[1]) - CLOSEST)
            continue;
        WBM_ARENA_RESERVE(arena, &kerb->points, 1);
        wbm_kerb_point *at = &kerb->points.items[i];
        memmove(at + 1, at, (kerb->points.count++ - i) * sizeof *at);
        const double share = (s - source.s[0]) / (source.s[1] - source.s[0]);
        at[1].place = wbm_xz_snapped(wbm_xz_between(at[0].place, at[2].place, share));
        at[0].source.s[1] = at[1].source.s[0] = s;
        return;
    }
}

void wbm_kerb_cut_at_crossings(wbm_arena *arena, wbm_kerb *kerb) {
    for (int i = 0; i < 2 * 4; i++) {
        const wbm_mouth *mouth = kerb->mouths[i / 4];
        const wbm_arm_rules *rules = marked_arm(mouth);
        if (rules)
            cut_at(arena, kerb, mouth->ribbon,
                   wbm_range_end(wbm_range_grown(rules->crossing, i & 2 ? FLARE : 0), i & 1));
    }
}

/* The one nearest to the carriageway, which lies on the right if `is_backward`. NULL if there is none. */
static const wbm_strip *pavement_of(const wbm_cross_section *verge, bool is_backward) {
    for (size_t i = 0; i < verge->strips.count; i++) {
        const wbm_strip *strip = &verge->strips.items[is_backward ? verge->strips.count - 1 - i : i];
        if (strip->last > strip->first && wbm_section_has_lane(strip->slot->section, WBM_USE_FOOT)) return strip;
    }
    return NULL;
}

/* From the carriageway to the edges of the pavement, at a sample of a stretch. Empty if there is none. */
static wbm_range pavement_at(const wbm_verge_stretch *part, double weight) {
    wbm_range ends[2] = {0};
    for (int end = 0; end < 2; end++) {
        const wbm_uh *points = part->cross_sections[end].ground.points;
        const wbm_strip *strip = pavement_of(&part->cross_sections[end], false);
        if (strip) ends[end] = (wbm_range){points[strip->first].u - points->u, points[strip->last].u - points->u};
    }
    return wbm_range_mean(ends[0], ends[1], ends[0].to == 0 ? 1 : ends[1].to == 0 ? 0 : weight);
}

/* Marks the sides that lie between a mouth's carriageway and its pavement, within the width of its crossing. */
static void drop_at(const wbm_verge *verge, const wbm_mouth *mouth, bool is_last) {
    const wbm_range crossing = marked_arm(mouth)->crossing;
    const wbm_projection middle = wbm_projection_at(mouth->ribbon, wbm_range_middle(crossing), 0);
    const wbm_xz centre = wbm_projection_place(&middle), forward = wbm_projection_forward(&middle);
    const double half = wbm_range_length(crossing) / 2 - CLOSEST;
    const size_t sides = verge->samples.count - 1;
    for (size_t k = 1; k + 1 < sides; k++) {
        wbm_verge_sample *side = &verge->samples.items[is_last ? sides - 1 - k : k];
        if (!side->source.is_loose && side->source.ribbon != mouth->ribbon) return;
        wbm_range along = {INFINITY, -INFINITY};
        for (int i = 0; i < 4; i++) {
            const wbm_verge_sample *sample = side + i / 2;
            const wbm_xz place =
                wbm_xz_along(wbm_xz_of(sample->position), sample->outward, i % 2 * sample->pavement.from);
            const double s = wbm_xz_dot(wbm_xz_sub(place, centre), forward);
            along = wbm_range_union(along, (wbm_range){s, s});
        }
        if (mouth->end ? along.to < -half : along.from > half) return;
        if (wbm_ranges_overlap(along, (wbm_range){-half, half})) side[0].drop = side[1].drop = 1;
    }
}

static void flare_from(const wbm_verge_sample *from, wbm_verge_sample *to) {
    if (!to->ring) to->drop = wbm_max(to->drop, from->drop - fabs(to->distance - from->distance) / FLARE);
}

void wbm_mark_dropped_kerbs(const wbm_verge *verge, const wbm_kerb *kerb) {
    if (!marked_arm(kerb->mouths[0]) && !marked_arm(kerb->mouths[1])) return;
    wbm_verge_sample *samples = verge->samples.items, *last = samples + verge->samples.count - 1;
    for (size_t k = 0; k < verge->stretches.count; k++) {
        const wbm_verge_stretch *part = &verge->stretches.items[k];
        for (size_t i = part->first; i < part->last; i++) samples[i].pavement = pavement_at(part, samples[i].weight);
    }
    for (int end = 0; end < 2; end++) {
        if (marked_arm(kerb->mouths[end])) drop_at(verge, kerb->mouths[end], end);
    }
    for (wbm_verge_sample *sample = samples; sample < last; sample++) flare_from(sample, sample + 1);
    for (wbm_verge_sample *sample = last; sample > samples; sample--) flare_from(sample, sample - 1);
    for (wbm_verge_sample *sample = samples; sample <= last; sample++) {
        if (sample->drop > 1 - LEAST_DROP) sample->drop = 1;
        if (sample->drop < LEAST_DROP || sample->pavement.to == 0) sample->drop = 0;
    }
}

wbm_kerb_state wbm_kerb_state_of(const wbm_verge_sample *side) {
    const double sum = side[0].drop + side[1].drop;
    return sum == 0 ? WBM_KERB_RAISED : sum == 2 ? WBM_KERB_DROPPED : WBM_KERB_FLARED;
}

void wbm_drop_ground(const wbm_verge_sample *sample, bool is_backward, wbm_uh *points, size_t count) {
    const wbm_uh inner = points[is_backward ? count - 1 : 0];
    wbm_uh before = inner;
    for (size_t i = 1; sample->drop > 0 && i < count; i++) {
        wbm_uh *point = &points[is_backward ? count - 1 - i : i];
        if (fabs(point->u - inner.u) >= wbm_range_middle(sample->pavement)) return;
        const double most = RAMP_SLOPE * fabs(point->u - before.u);
        before = (wbm_uh){point->u, wbm_clamp(point->h, before.h - most, before.h + most)};
        point->h = sample->drop < 1 ? point->h + sample->drop * (before.h - point->h) : before.h;
    }
}

/* Gives the edges before a pavement its material where theirs is loose, and shades them all as level. */
static void pave(wbm_arena *arena, wbm_cross_section *verge, const wbm_strip *pavement, const wbm_slot *paving,
                 bool is_backward) {
    wbm_line *ground = &verge->ground;
    ground->edges = wbm_arena_copy(arena, ground->edges, ground->count - 1, sizeof *ground->edges);
    const size_t first = is_backward ? pavement->last : 0, end = is_backward ? ground->count - 1 : pavement->first;
    for (wbm_edge *edge = ground->edges + first; edge < ground->edges + end; edge++) {
        edge->tangents[0] = edge->tangents[1] = (wbm_uh){1, 0};
        if (!wbm_edge_look(edge).slot->is_loose) continue;
        edge->look = wbm_look_of(paving);
        edge->blend = NULL;
    }
}

/* Leaves out what stands or is painted on the strips before a pavement, or on its nearer half. A flush lane at the
 * carriageway's edge keeps its lines. */
static void clear_the_way(wbm_morph *morph, int end, const wbm_strip *pavement, bool is_backward) {
    const wbm_cross_section *own = &morph->ends[end];
    const double middle = (own->ground.points[pavement->first].u + own->ground.points[pavement->last].u) / 2;
    const double outward = is_backward ? -1 : 1;
    for (wbm_cross_section *both = morph->ends; both < morph->ends + 2; both++) {
        for (size_t i = 0; i < own->shapes.count; i++)
            both->shapes.items[i].absent |= (wbm_line_middle(&own->shapes.items[i].line) - middle) * outward < 0;
        for (size_t i = 0; i < own->repeats.count; i++)
            both->repeats.items[i].absent |= (own->repeats.items[i].at.u - middle) * outward < 0;
        for (size_t i = 0; i < own->stripes.count; i++) {
            const size_t strip = own->stripes.items[i].strip;
            both->stripes.items[i].absent |= strip != (is_backward ? own->strips.count - 1 : 0) ||
                                             own->strips.items[strip].slot->section->data->is_kerb;
        }
    }
}

const wbm_morph *wbm_morph_dropped(wbm_arena *arena, const wbm_morph *morph, wbm_kerb_state state, bool is_backward) {
    if (state == WBM_KERB_RAISED) return morph;
    wbm_morph *made = wbm_arena_copy(arena, morph, 1, sizeof *morph);
    for (int end = 0; end < 2; end++) made->ends[end] = wbm_cross_section_copy(arena, &morph->ends[end]);
    for (int end = 0; end < 2; end++) {
        const wbm_strip *pavement = pavement_of(&morph->ends[end], is_backward);
        if (!pavement) continue;
        clear_the_way(made, end, pavement, is_backward);
        const wbm_edge *widest = wbm_widest_edge(&morph->ends[end], pavement);
        if (state == WBM_KERB_DROPPED && widest) pave(arena, &made->ends[end], pavement, widest->slot, is_backward);
    }
    return made;
}
