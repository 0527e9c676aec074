/* Sweeps the verges along a junction's kerbs. Along a road's edge a verge is that road's own; round a corner it morphs
 * from one road's into the next. Neighbouring stretches share their frame and their cut, and so their ring. */
#include "network/verge.h"

/* Metres: a shorter run along a road's edge counts as part of the corner. */
#define SHORTEST_RUN 1.0
/* Metres: a narrower verge is lowered too, so that it runs out in a point and not in a blade. */
#define LOWERED_BELOW 0.5
/* Metres: between verges that differ by more, the wider keeps its width for this share of the curve. */
#define NOTICEABLE_STEP 1.0
#define HELD_SHARE 0.45
/* Metres of a corner's end over which a pavement stops, where the next road has none. */
#define PAVEMENT_END 1.0
/* Under a bank, a triangle faces down only where its normal's y is this much lower than that of a leaning wall. */
#define BEYOND_THE_LEAN 0.05
/* The share of its width that a verge keeps where it has folded or made a slit. */
#define NARROWING 0.75

/* The posts from `first` to `last`, and the verge at each of those two as it lies to the right of the kerb. */
typedef struct stretch {
    size_t first, last;
    wbm_cut cuts[2];
    size_t copies[2]; /* Its first in the builder, and one past its last. */
} stretch;

typedef struct edging {
    const wbm_junction_work *work;
    wbm_builder *builder;
    bool closed;
    wbm_posts posts;
    WBM_ARRAY(stretch) stretches;
} edging;

static bool is_same_edge(const wbm_edge_source *a, const wbm_edge_source *b) {
    if (a->is_loose || b->is_loose) return a->is_loose == b->is_loose;
    return a->ribbon == b->ribbon && a->side == b->side;
}

/* Whether the second side goes on from the first with no break in its road's count of `s` or in its zone. */
static bool runs_on(const wbm_edge_source *a, const wbm_edge_source *b) {
    return is_same_edge(a, b) && (a->is_loose || (a->layout == b->layout && fabs(a->s[1] - b->s[0]) < SHORTEST_RUN));
}

static wbm_post post_at_ring(const wbm_mouth *mouth, bool leaves) {
    const wbm_rung *ring = wbm_mouth_rung(mouth, true);
    const int side = leaves ? !mouth->end : mouth->end;
    const double inner = wbm_mouth_rung(mouth, false)->s;
    return (wbm_post){wbm_frame_vertex(&ring->station.frame, ring->points[ring->layout->lanes.edges[side]]),
                      {mouth->ribbon, ring->layout, side, {leaves ? ring->s : inner, leaves ? inner : ring->s}},
                      .ring = ring};
}

static void list_posts(edging *edge, const wbm_kerb *kerb) {
    wbm_arena *arena = edge->work->arena;
    const size_t count = kerb->points.count;
    const wbm_kerb_point *points = kerb->points.items;
    size_t start = 0;
    while (edge->closed && start + 2 < count &&
           runs_on(&points[start ? start - 1 : count - 2].source, &points[start].source))
        start++;
    wbm_post *posts = edge->posts.items = wbm_arena_alloc(arena, count + 2, sizeof *posts);
    if (kerb->mouths[0]) posts[edge->posts.count++] = post_at_ring(kerb->mouths[0], true);
    for (size_t i = 0; i < count; i++) {
        const wbm_kerb_point *point = &points[edge->closed ? (start + i) % (count - 1) : i];
        posts[edge->posts.count++] = (wbm_post){edge->work->vertices.items[point->vertex], point->source};
    }
    if (kerb->mouths[1]) {
        posts[edge->posts.count] = post_at_ring(kerb->mouths[1], false);
        posts[edge->posts.count - 1].source = posts[edge->posts.count].source;
        edge->posts.count++;
    }
    for (size_t i = 0; i < edge->posts.count; i++) {
        posts[i].share = 1;
        if (i)
            posts[i].distance =
                posts[i - 1].distance + wbm_xz_distance(wbm_xz_of(posts[i - 1].position), wbm_xz_of(posts[i].position));
    }
}

/* The post at which the side before a post starts. The first of an open kerb stands in for its own. */
static wbm_post *post_before(const edging *edge, size_t i) {
    return &edge->posts.items[i ? i - 1 : edge->closed ? edge->posts.count - 2 : 0];
}

/* Leaves a corner between any two roads' edges, for one verge to become the other in. */
static void make_corners(const edging *edge) {
    wbm_post *posts = edge->posts.items;
    const size_t sides = edge->posts.count - 1;
    for (size_t first = 0, end = 0; first < sides; first = end) {
        for (end = first + 1; end < sides && is_same_edge(&posts[first].source, &posts[end].source); end++) {}
        if (posts[first].ring || posts[end].ring || posts[end].distance - posts[first].distance >= SHORTEST_RUN)
            continue;
        for (size_t i = first; i < end; i++) posts[i].source.is_loose = true;
    }
    for (size_t i = !edge->closed; i < sides; i++) {
        wbm_post *before = post_before(edge, i), *post = &posts[i];
        if (before->source.is_loose || post->source.is_loose || is_same_edge(&before->source, &post->source)) continue;
        before->source.is_loose = !before->ring;
        post->source.is_loose = !post[1].ring;
        if (before->ring && post[1].ring) post->share = 0;
    }
    if (edge->closed) posts[sides].source = posts->source;
}

static bool is_pavement(const wbm_section *section) { return wbm_section_has_lane(section, "foot"); }

/* A wide verge that became a narrow one within the curve would leave a notch in its outer edge. So it keeps its width
 * for most of the way round, and the corner goes on along the narrow one. A pavement would run out in a spike, so it
 * goes all the way round and ends square. */
static void lengthen_corners(const edging *edge) {
    wbm_post *posts = edge->posts.items;
    const size_t sides = edge->posts.count - 1;
    for (size_t first = 1, end = 0; first < sides; first = end + 1) {
        for (end = first; end < sides && posts[end].source.is_loose; end++) {}
        if (end == first || end == sides || posts[first - 1].source.is_loose) continue;
        const double growth = wbm_source_verge(&posts[end].source) - wbm_source_verge(&posts[first - 1].source);
        const double curve = posts[end].distance - posts[first].distance;
        const bool is_paved_after = wbm_source_has(&posts[end].source, is_pavement);
        if (wbm_source_has(&posts[first - 1].source, is_pavement) != is_paved_after &&
            (is_paved_after ? growth : -growth) > 0) {
            posts[first].holds[is_paved_after] = wbm_max(curve - PAVEMENT_END, 0);
            continue;
        }
        if (fabs(growth) < NOTICEABLE_STEP) continue;
        size_t *moved = growth < 0 ? &end : &first;
        for (const double start = posts[*moved].distance; fabs(posts[*moved].distance - start) < 1.5 * fabs(growth);) {
            const size_t side = growth < 0 ? end : first - 1, beyond = growth < 0 ? end + 1 : first - 2;
            if (beyond >= sides || posts[beyond].source.is_loose) break;
            posts[side].source.is_loose = true;
            *moved = growth < 0 ? end + 1 : first - 1;
        }
        posts[first].holds[growth > 0] = HELD_SHARE * wbm_min(curve, 4 * fabs(growth));
    }
}

/* The road's edge that a post lies on, and its `s` there. A loose one only if neither side of the post has any other.
 */
static wbm_edge_source edge_at(const edging *edge, size_t i) {
    const wbm_post *post = &edge->posts.items[i], *before = post_before(edge, i);
    const bool looks_back = before != post && !before->source.is_loose && (post->source.is_loose || post->ring);
    wbm_edge_source source = looks_back ? before->source : post->source;
    source.s[0] = source.s[looks_back];
    return source;
}

static wbm_cut verge_at(const edging *edge, size_t i) {
    wbm_arena *arena = edge->work->arena;
    const wbm_edge_source source = edge_at(edge, i);
    const wbm_morph *morph = source.layout->zone->morph;
    const wbm_cut whole =
        wbm_morph_cut(arena, morph, wbm_ribbon_station(source.ribbon, source.layout, source.s[0]).blend);
    wbm_cut verge = wbm_verge_of(arena, &whole, source.layout->lanes, source.side);
    if (!source.side) verge = wbm_cut_turned(arena, &verge);
    const bool is_built_out =
        edge->posts.items[i].parking == WBM_PARKING_CLOSED || post_before(edge, i)->parking == WBM_PARKING_CLOSED;
    return is_built_out ? wbm_verge_built_out(arena, &verge) : verge;
}

static void list_stretches(edging *edge) {
    wbm_arena *arena = edge->work->arena;
    const wbm_post *posts = edge->posts.items;
    const size_t sides = edge->posts.count - 1;
    wbm_cut cut = verge_at(edge, 0);
    for (size_t first = 0, last = 0; first < sides; first = last) {
        for (last = first + 1; last < sides && runs_on(&posts[last - 1].source, &posts[last].source) &&
                               posts[last].parking == posts[first].parking;
             last++) {}
        stretch made = {first, last, {cut}};
        const bool is_round = edge->closed && last == sides;
        made.cuts[1] = cut = !is_round ? verge_at(edge, last) : first ? edge->stretches.items->cuts[0] : cut;
        /* Two collars with no corner between them each run out in the point that they share. */
        if (posts[last].share == 0) made.cuts[1] = made.cuts[0];
        WBM_APPEND(arena, &edge->stretches, made);
    }
}

static void face_along_road(const edging *edge, size_t i) {
    wbm_post *post = &edge->posts.items[i];
    const wbm_edge_source source = edge_at(edge, i);
    const wbm_frame frame = wbm_ribbon_station(source.ribbon, source.layout, source.s[0]).frame;
    post->outward = wbm_xz_scale(wbm_xz_unit(wbm_xz_of(frame.right)), source.side ? 1 : -1);
    post->normal = wbm_frame_normal(&frame);
    post->up = frame.up;
    post->share *= 1 - frame.squeeze[source.side];
}

static wbm_xz halfway_out(const edging *edge, size_t i) {
    const wbm_post *post = &edge->posts.items[i], *after = i + 1 < edge->posts.count ? post + 1 : edge->posts.items + 1;
    const wbm_xz in = wbm_xz_unit(wbm_xz_of(wbm_sub(post->position, post_before(edge, i)->position)));
    return wbm_xz_right(wbm_xz_unit(wbm_xz_add(in, wbm_xz_unit(wbm_xz_of(wbm_sub(after->position, post->position))))));
}

static wbm_vec3 right_of(const wbm_post *post) {
    const double slope = -wbm_xz_dot(post->outward, wbm_xz_of(post->normal)) / post->normal.y;
    return wbm_unit_or(wbm_xz_at(post->outward, slope), WBM_UP);
}

/* With the shapes that overhang it. */
static double width_of(const wbm_cut *verge) {
    double right = wbm_cut_right(verge);
    for (size_t i = 0; i < verge->shapes.count; i++) {
        const wbm_line *line = &verge->shapes.items[i].line;
        for (size_t k = 0; k < line->count; k++) right = wbm_max(right, line->points[k].u);
    }
    return right - wbm_cut_left(verge);
}

static void shape_stretch(const edging *edge, const stretch *part) {
    wbm_post *posts = edge->posts.items;
    const wbm_post *from = &posts[part->first], *to = &posts[part->last];
    const double widths[2] = {width_of(&part->cuts[0]), width_of(&part->cuts[1])};
    const double start = from->distance + from->holds[0], length = to->distance - from->holds[1] - start;
    for (size_t i = part->first; i <= part->last; i++) {
        wbm_post *post = &posts[i];
        const double weight = post == to ? 1 : length > 0 ? wbm_ease((post->distance - start) / length) : 0;
        if (post != to) post->weight = weight;
        if (from->source.is_loose && post != from && post != to) {
            post->normal = wbm_unit_or(wbm_between(from->normal, to->normal, weight), WBM_UP);
            post->up = wbm_unit_or(wbm_between(from->up, to->up, weight), WBM_UP);
        }
        const bool is_at_mouth = !edge->closed && (i < 2 || i + 2 >= edge->posts.count);
        if (from->source.is_loose && !is_at_mouth) post->outward = halfway_out(edge, i);
        if (edge->closed && (i == 0 || i + 1 == edge->posts.count))
            posts[0].outward = posts[edge->posts.count - 1].outward = post->outward;
        post->width = wbm_lerp(widths[0], widths[1], weight) * wbm_xz_length(wbm_xz_of(right_of(post)));
    }
}

static void shape_posts(const edging *edge) {
    for (size_t k = 0; k < edge->stretches.count; k++) {
        const stretch *part = &edge->stretches.items[k];
        const size_t last = edge->posts.items[part->first].source.is_loose ? part->first : part->last - 1;
        for (size_t i = part->first; i <= last; i++) face_along_road(edge, i);
    }
    face_along_road(edge, edge->posts.count - 1);
    for (size_t k = 0; k < edge->stretches.count; k++) shape_stretch(edge, &edge->stretches.items[k]);
    wbm_post *last = &edge->posts.items[edge->posts.count - 1];
    if (edge->closed) last->width = edge->posts.items->width;
}

/* The frame of a post for a verge on the kerb's right, whose ground starts at `inner`. */
static wbm_frame frame_at(const edging *edge, size_t i, wbm_uh inner) {
    const wbm_post *post = &edge->posts.items[edge->closed && i + 1 == edge->posts.count ? 0 : i];
    if (post->ring) return post->source.side ? post->ring->station.frame : wbm_frame_turned(&post->ring->station.frame);
    const wbm_vec3 right = right_of(post);
    const wbm_frame frame = {.forward = wbm_cross(post->normal, right), .up = post->up, .right = right};
    const double height = post->share < 1 ? wbm_min(1, post->share * wbm_max(post->width / LOWERED_BELOW, 1)) : 1;
    return wbm_frame_shrunk(frame, inner, post->position, post->share, height);
}

/* A left edge is swept from its far end, so that its dashes and repeats keep their road's time. */
static const wbm_morph *morph_of(const edging *edge, const stretch *part, bool is_backward) {
    wbm_arena *arena = edge->work->arena;
    const wbm_post *from = &edge->posts.items[part->first];
    wbm_cut *cuts = WBM_ARENA_NEW(arena, wbm_cut, 2);
    for (int end = 0; end < 2; end++) {
        cuts[end] = is_backward ? wbm_cut_turned(arena, &part->cuts[!end]) : part->cuts[end];
        if (from->source.is_loose) cuts[end] = wbm_verge_with_rows_alone(arena, cuts[end]);
        if (from->parking == WBM_PARKING_TAPERS) cuts[end] = wbm_verge_vacated(arena, &cuts[end]);
    }
    if (cuts[0].hash != cuts[1].hash) return wbm_morph_between(arena, &cuts[0], &cuts[1], NULL, 0);
    const wbm_morph steady = wbm_morph_steady(cuts);
    return wbm_arena_copy(arena, &steady, 1, sizeof steady);
}

static void sweep_stretch(const edging *edge, const stretch *part) {
    const wbm_post *posts = edge->posts.items, *from = &posts[part->first];
    const wbm_edge_source start = edge_at(edge, part->first);
    const bool is_backward = !from->source.is_loose && !from->source.side;
    const wbm_morph *morph = morph_of(edge, part, is_backward);
    const size_t count = part->last - part->first + 1, width = morph->ends->ground.count;
    wbm_station *stations = WBM_ARENA_NEW(edge->work->arena, wbm_station, count);
    wbm_uh *ground = wbm_arena_alloc(edge->work->arena, width, sizeof *ground);
    bool had_ground = false;
    for (size_t k = 0; k < count; k++) {
        const size_t i = is_backward ? part->last - k : part->first + k;
        wbm_station *station = &stations[k];
        station->s = from->source.is_loose ? start.s[0] + posts[i].distance - from->distance
                     : i < part->last      ? posts[i].source.s[0]
                                           : posts[i - 1].source.s[1];
        if (k) station->s = wbm_max(station->s, station[-1].s + 1e-6);
        const double weight = i == part->last ? 1 : posts[i].weight;
        if (!morph->is_steady) station->blend.weight = is_backward ? 1 - weight : weight;
        station->frame.squeeze[0] = station->frame.squeeze[1] = 1 - posts[i].share;
        if (k > 0 && k + 1 < count) wbm_station_coarsen(station);
        wbm_morph_ground(morph, station->blend, ground);
        const wbm_uh inner = is_backward ? (wbm_uh){-ground[width - 1].u, ground[width - 1].h} : ground[0];
        const wbm_frame frame = frame_at(edge, i, inner);
        station->frame = is_backward ? wbm_frame_turned(&frame) : frame;
        const bool has_ground = !wbm_vec3_equal(wbm_frame_vertex(&station->frame, ground[0]),
                                                wbm_frame_vertex(&station->frame, ground[width - 1]));
        if (k && !has_ground && !had_ground)
            wbm_builder_rim(edge->builder, posts[i - !is_backward].position, posts[i + is_backward].position);
        had_ground = has_ground;
    }
    const wbm_sweep sweep = {.morph = morph,
                             .stations = stations,
                             .count = count,
                             .is_joined = {!is_backward, is_backward},
                             .rhythm = wbm_ribbon_rhythm(start.ribbon, edge->work->world->settings.seed)};
    wbm_junction_sweep(edge->work, edge->builder, from->source.is_loose ? NULL : from->source.ribbon, sweep);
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
static const stretch *try_sweeping(const edging *edge, bool checks) {
    wbm_builder *builder = edge->builder;
    const wbm_builder before = *builder;
    const wbm_mesh_part last = builder->parts.items[builder->parts.count - 1];
    for (stretch *part = edge->stretches.items; part < edge->stretches.items + edge->stretches.count; part++) {
        const size_t first_index = builder->indices.count;
        part->copies[0] = builder->placements.count;
        sweep_stretch(edge, part);
        part->copies[1] = builder->placements.count;
        double lean = 0;
        for (size_t i = part->first; i <= part->last; i++)
            lean = wbm_max(lean, wbm_xz_length(wbm_xz_of(edge->posts.items[i].up)));
        if (!checks || !has_fold(builder, first_index, lean)) continue;
        /* An arena keeps what an array has outgrown. */
        *builder = before;
        builder->parts.items[builder->parts.count - 1] = last;
        return part;
    }
    return NULL;
}

/* With the ground at the far side of its longest verge, or failing that with the carriageway's edge. */
static void close_island(const edging *edge, size_t first_rim) {
    const wbm_post *posts = edge->posts.items;
    const wbm_slot *slot = wbm_layout_slot(posts->source.layout);
    double longest = 0;
    for (const stretch *part = edge->stretches.items; part < edge->stretches.items + edge->stretches.count; part++) {
        const wbm_line *ground = &part->cuts[0].ground;
        const double length = posts[part->last].distance - posts[part->first].distance;
        if (ground->count < 2 || length <= longest) continue;
        slot = ground->edges[ground->count - 2].slot;
        longest = length;
    }
    wbm_verge_close(edge->work, edge->builder, first_rim, slot, longest > 0);
}

static void keep_back_from_slits(const edging *edge, const wbm_surrounds *surrounds) {
    wbm_verge_narrow(surrounds, &edge->posts, edge->closed);
    for (wbm_post *post = edge->posts.items; post < edge->posts.items + edge->posts.count; post++) {
        for (size_t i = 0; !post->ring && i < edge->work->slits.count; i++) {
            const double distance = wbm_xz_distance(wbm_xz_of(post->position), edge->work->slits.items[i].place);
            if (distance < post->width * post->share + WBM_RUNG_SPACING) post->share *= NARROWING;
        }
    }
}

static void sweep_verge(edging *edge, const wbm_kerb *kerb, const wbm_surrounds *surrounds, bool runs_out) {
    list_posts(edge, kerb);
    make_corners(edge);
    lengthen_corners(edge);
    wbm_mark_parking(edge->work, &edge->posts, edge->closed);
    list_stretches(edge);
    shape_posts(edge);
    for (size_t i = 0; runs_out && i < edge->posts.count; i++) edge->posts.items[i].share = 0;
    wbm_verge_open_dead_ends(edge->work, &edge->posts);
    if (edge->work->slits.count) keep_back_from_slits(edge, surrounds);
    const size_t first_rim = edge->builder->rim.count;
    /* What still folds, by a bank's lean or by rounding, is narrowed, and in the end left out. */
    for (size_t tries = 0;; tries++) {
        wbm_verge_narrow(surrounds, &edge->posts, edge->closed);
        const stretch *folded = try_sweeping(edge, tries < 4 + 2 * edge->stretches.count);
        if (!folded) break;
        for (size_t i = folded->first; i <= folded->last; i++) edge->posts.items[i].share *= tries < 3 ? NARROWING : 0;
    }
    for (size_t k = edge->stretches.count; k-- > 0;) {
        const stretch *part = &edge->stretches.items[k];
        if (edge->posts.items[part->first].source.is_loose)
            wbm_thin_out_copies(edge->builder, edge->stretches.items->copies[0], part->copies[0], part->copies[1]);
    }
    if (edge->closed) close_island(edge, first_rim);
}

void wbm_junction_sweep_verges(const wbm_junction_work *work, wbm_builder *builder, bool run_out) {
    const wbm_surrounds surrounds = wbm_surrounds_of(work);
    for (size_t i = 0; i < work->kerbs.count; i++) {
        const wbm_kerb *kerb = &work->kerbs.items[i];
        sweep_verge(&(edging){work, builder, !kerb->mouths[0]}, kerb, &surrounds, run_out);
    }
    wbm_list_open_ends(work, builder);
}
