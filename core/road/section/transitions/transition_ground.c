/* Merges the ground of paired strips over the union of their points, with corners pinned to corners. Points are
 * matched by their share of the strip's width, so a kerb's face stays upright while it sinks. */
#include "road/section/transitions/transition.h"

/* Shares of a strip's width. */
#define SAME_PLACE 1e-6
#define PIN_RANGE 0.4
/* The sine of the least bend that counts as a corner. */
#define CORNER_BEND 0.15

/* One strip's points, each with its share of the way across. */
typedef struct walker {
    const wbm_line *line;
    size_t first, last, at;
    double *shares; /* From `first` on. */
    double past;    /* How far the merge has come along the edge after `at`, from 0 to 1. */
} walker;

typedef enum corner_kind { NO_CORNER, STEP_UP, STEP_DOWN, RIDGE, GUTTER, NEW_MATERIAL } corner_kind;

static double share_of(const walker *walk, size_t point) { return walk->shares[point - walk->first]; }

static walker start_walk(wbm_arena *arena, const wbm_line *line, size_t first, size_t last) {
    walker walk = {line, first, last, first, WBM_ARENA_NEW(arena, double, last - first + 1), 0};
    const double width = line->points[last].u - line->points[first].u;
    for (size_t i = first; i <= last && width > 0; i++)
        walk.shares[i - first] = (line->points[i].u - line->points[first].u) / width;
    return walk;
}

/* A step counts at the point where it starts. */
static corner_kind corner_at(const walker *walk, size_t i) {
    const wbm_uh *points = walk->line->points;
    if (share_of(walk, i) == 0 || share_of(walk, i) == 1 || points[i - 1].u == points[i].u) return NO_CORNER;
    if (points[i + 1].u == points[i].u) return points[i + 1].h > points[i].h ? STEP_UP : STEP_DOWN;
    const wbm_edge *before = &walk->line->edges[i - 1], *after = &walk->line->edges[i];
    const double bend = wbm_uh_turn(before->tangents[1], after->tangents[0]);
    if (fabs(bend) > CORNER_BEND) return bend > 0 ? RIDGE : GUTTER;
    return before->slot->material_hash != after->slot->material_hash ? NEW_MATERIAL : NO_CORNER;
}

/* Stretches the shares after point `from`, up to point `to`, so that those two get the given ones. */
static void restretch(const walker *walk, const double *old, size_t from, size_t to, double low, double high) {
    const double start = old[from - walk->first], range = old[to - walk->first] - start;
    for (size_t i = from + 1; i <= to; i++) {
        walk->shares[i - walk->first] = wbm_lerp(low, high, range > 0 ? (old[i - walk->first] - start) / range : 0);
    }
}

/* Gives each corner of `b` that has a like one near it in `a` that one's share. */
static void pin_corners(wbm_arena *arena, const walker *a, const walker *b) {
    const walker unpinned = start_walk(arena, b->line, b->first, b->last);
    size_t pinned = b->first;
    double pinned_share = 0;
    for (size_t i = a->first + 1; i < a->last; i++) {
        const corner_kind kind = corner_at(a, i);
        size_t best = pinned;
        double nearest = PIN_RANGE;
        for (size_t k = pinned + 1; kind != NO_CORNER && k < b->last; k++) {
            const double apart = fabs(share_of(&unpinned, k) - share_of(a, i));
            if (apart >= nearest || corner_at(&unpinned, k) != kind) continue;
            best = k;
            nearest = apart;
        }
        if (best == pinned) continue;
        restretch(b, unpinned.shares, pinned, best, pinned_share, share_of(a, i));
        pinned = best;
        pinned_share = share_of(a, i);
    }
    if (pinned != b->first) restretch(b, unpinned.shares, pinned, b->last, pinned_share, 1);
}

/* Adds to `merged` the piece of the walker's edge that ends at `share`, or with `whole` all that is left of it. */
static void advance(walker *walk, wbm_line *merged, bool *is_original, double share, bool whole) {
    const wbm_line *line = walk->line;
    const size_t at = walk->at, made = merged->count++;
    if (at == walk->last) {
        merged->points[made] = line->points[at];
        merged->across[made] = line->across[at];
        is_original[made] = true;
        return;
    }
    const double range = share_of(walk, at + 1) - share_of(walk, at);
    const double t = whole       ? 1
                     : range > 0 ? wbm_clamp((share - share_of(walk, at)) / range, walk->past, 1)
                                 : walk->past;
    const wbm_edge *edge = &line->edges[at];
    wbm_edge *piece = &merged->edges[made - 1];
    piece->slot = edge->slot;
    piece->look.slot = edge->look.slot;
    for (int end = 0; end < 2; end++) {
        const double place = end ? t : walk->past;
        const wbm_uh tangent = wbm_uh_between(edge->tangents[0], edge->tangents[1], place);
        const bool is_exact = place == 0 || place == 1 || wbm_uh_equal(edge->tangents[0], edge->tangents[1]);
        piece->tangents[end] = is_exact ? tangent : wbm_uh_unit_or(tangent, edge->tangents[0]);
        piece->u[end] = wbm_lerp(edge->u[0], edge->u[1], place);
        piece->look.u[end] = wbm_lerp(edge->look.u[0], edge->look.u[1], place);
    }
    merged->points[made] = wbm_uh_between(line->points[at], line->points[at + 1], t);
    merged->across[made] = wbm_lerp(line->across[at], line->across[at + 1], t);
    is_original[made] = t == 0 || t == 1;
    walk->past = whole ? 0 : t;
    walk->at += whole;
}

static double next_share(const walker *walk) { return walk->at < walk->last ? share_of(walk, walk->at + 1) : INFINITY; }

static void merge_strips(wbm_morph *morph, walker walks[2], bool *is_original[2]) {
    while (walks[0].at < walks[0].last || walks[1].at < walks[1].last) {
        const double share = wbm_min(next_share(&walks[0]), next_share(&walks[1]));
        for (int end = 0; end < 2; end++) {
            advance(&walks[end], &morph->ends[end].ground, is_original[end], share,
                    next_share(&walks[end]) <= share + SAME_PLACE);
        }
        /* An edge that has no length at one end keeps its look all the way there. */
        const size_t made = morph->ends[0].ground.count - 2;
        for (int end = 0; end < 2; end++) {
            wbm_line *line = &morph->ends[end].ground;
            const wbm_edge *other = &morph->ends[!end].ground.edges[made];
            const bool is_empty = wbm_uh_equal(line->points[made], line->points[made + 1]);
            if (other->slot && (is_empty || !line->edges[made].slot)) line->edges[made] = *other;
        }
    }
}

static const size_t *nearest_originals(wbm_arena *arena, const wbm_line *line, const bool *is_original) {
    size_t *nearest = WBM_ARENA_NEW(arena, size_t, line->count);
    for (size_t before = 0, after = 1; after < line->count; after++) {
        if (!is_original[after]) continue;
        for (size_t i = before + 1; i <= after; i++) {
            const double behind = wbm_uh_distance(line->points[i], line->points[before]);
            nearest[i] = i < after && behind < wbm_uh_distance(line->points[i], line->points[after]) ? before : after;
        }
        before = after;
    }
    return nearest;
}

void wbm_transition_merge_ground(wbm_transition *work) {
    wbm_morph *morph = work->morph;
    const size_t room = work->cross_sections[0]->ground.count + work->cross_sections[1]->ground.count;
    bool *is_original[2];
    size_t reached[2] = {0, 0};
    for (int end = 0; end < 2; end++) {
        wbm_line *line = &morph->ends[end].ground;
        *line = wbm_line_new(work->arena, room, false);
        line->count = 1;
        line->points[0] = work->cross_sections[end]->ground.points[0];
        line->across[0] = work->cross_sections[end]->ground.across[0];
        is_original[end] = WBM_ARENA_NEW(work->arena, bool, room);
    }
    for (size_t i = 0; i < work->matches.count; i++) {
        const size_t *strips = work->matches.items[i].strips, first = morph->ends[0].ground.count - 1;
        walker walks[2];
        for (int end = 0; end < 2; end++) {
            const size_t last =
                strips[end] == WBM_NO_STRIP ? reached[end] : work->cross_sections[end]->strips.items[strips[end]].last;
            walks[end] = start_walk(work->arena, &work->cross_sections[end]->ground, reached[end], last);
            reached[end] = last;
        }
        pin_corners(work->arena, &walks[0], &walks[1]);
        merge_strips(morph, walks, is_original);
        for (int end = 0; end < 2; end++) {
            const int source = strips[end] == WBM_NO_STRIP ? !end : end;
            const wbm_strip *strip = &work->cross_sections[source]->strips.items[strips[source]];
            const wbm_strip merged = {strip->slot, first, morph->ends[0].ground.count - 1, strip->side};
            WBM_APPEND(work->arena, &morph->ends[end].strips, merged);
        }
    }
    for (int end = 0; end < 2; end++)
        morph->originals[end] = nearest_originals(work->arena, &morph->ends[end].ground, is_original[end]);
}
