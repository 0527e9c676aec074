/* Traces a plan. A line, an arc or a spiral is one clothoid. A cubic is halved until the clothoid that joins the ends
 * of each part, with their headings, passes through the part's middle too.
 *
 * Segments need not meet, and in files they often miss by a little. Where they have a gap or a kink, both are cut back
 * by as much as the road's width needs, and a clothoid is fitted between. */
#include "road/exact/plan.h"

#include "base/error.h"
#include "geometry/range.h"

/* Metres that a chain of clothoids may miss its cubic by, and radians that one of them may turn. */
#define CUBIC_TOLERANCE 5e-4
#define WIDEST_TURN 0.6
#define DEEPEST_HALVING 8
/* A cubic's length is summed over this many parts. */
#define LENGTH_PARTS 16
#define LENGTH_ROUNDS 30
/* Metres and radians: a smaller gap and a smaller kink are left as they are. */
#define WIDEST_GAP 0.0008
#define SHARPEST_KINK 0.0008
/* Metres: a segment that is shorter than the first is left out, and one that is shorter than the second if it bends
 * more tightly than the road is wide. */
#define SHORTEST_SEGMENT 1e-3
#define SHORTEST_TIGHT_SEGMENT 0.5
/* A mend takes at least so many metres from each segment, and at most this share. */
#define SHORTEST_MEND 0.25
#define LONGEST_MEND_SHARE 0.45
/* A mend's tightest radius, in the road's reach. */
#define MEND_RADIUS 1.5
/* Metres: anything shorter has no direction. */
#define NO_LENGTH 1e-9

typedef struct cubic_curve {
    wbm_cubic u, v;
    wbm_pose origin;
    double last; /* Its parameter runs from 0 to this. */
} cubic_curve;

static wbm_xz velocity_at(const cubic_curve *curve, double p) {
    return (wbm_xz){wbm_cubic_from(curve->u, p).slope, wbm_cubic_from(curve->v, p).slope};
}

static double length_up_to(const cubic_curve *curve, double p) {
    const double part = p / LENGTH_PARTS, aside = 0.3872983346207417 * part; /* Gauss-Legendre quadrature. */
    double sum = 0;
    for (int i = 0; i < LENGTH_PARTS; i++) {
        const double middle = (i + 0.5) * part;
        sum += 8 * wbm_xz_length(velocity_at(curve, middle)) + 5 * (wbm_xz_length(velocity_at(curve, middle - aside)) +
                                                                    wbm_xz_length(velocity_at(curve, middle + aside)));
    }
    return sum * part / 18;
}

static cubic_curve curve_of(const wbm_plan_segment *segment, wbm_pose origin) {
    const double *u = segment->u, *v = segment->v;
    cubic_curve curve = {{u[0], u[1], u[2], u[3]}, {v[0], v[1], v[2], v[3]}, origin, segment->length};
    if (segment->kind == WBM_SEGMENT_PARAM_POLY3) {
        if (!segment->by_length) curve.last = 1;
        return curve;
    }
    curve.u = (wbm_cubic){.slope = 1};
    /* Newton's method, kept within a bracket. */
    wbm_range bracket = {0, segment->length};
    for (int round = 0; round < LENGTH_ROUNDS; round++) {
        const double excess = length_up_to(&curve, curve.last) - segment->length;
        if (fabs(excess) < NO_LENGTH) break;
        *(excess > 0 ? &bracket.to : &bracket.from) = curve.last;
        const double next = curve.last - excess / wbm_xz_length(velocity_at(&curve, curve.last));
        curve.last = next > bracket.from && next < bracket.to ? next : wbm_range_middle(bracket);
    }
    return curve;
}

static wbm_pose pose_on(const cubic_curve *curve, double p) {
    wbm_xz velocity = velocity_at(curve, p);
    /* Where it stands still, it has the direction that it has just beside that. */
    if (wbm_xz_length(velocity) < NO_LENGTH) velocity = velocity_at(curve, wbm_lerp(p, curve->last / 2, 1e-4));
    const wbm_xz local = {wbm_cubic_from(curve->u, p).value, wbm_cubic_from(curve->v, p).value};
    return (wbm_pose){wbm_xz_add(curve->origin.place, wbm_turned(local, wbm_direction_of(curve->origin.heading))),
                      curve->origin.heading + wbm_heading_of(velocity)};
}

/* A segment's clothoids, and where it lies among the stated distances. */
typedef struct chain {
    size_t first, end;
    double length;
    wbm_range stated;
    double cuts[2]; /* The metres that mends take from its start and its end. */
} chain;

typedef struct tracer {
    wbm_arena *arena, *scratch;
    double reach;
    wbm_clothoids whole;
    WBM_ARRAY(chain) chains;
    wbm_traced_plan plan;
    double length;
} tracer;

static double turn_of(const wbm_clothoid *part) {
    return part->length *
           wbm_max(fabs(part->start.curvature), fabs(part->start.curvature + part->sharpness * part->length));
}

static void add_whole(tracer *work, wbm_clothoid part) {
    WBM_APPEND(work->scratch, &work->whole, part);
    work->plan.turn += turn_of(&part);
}

static void add_cubic(tracer *work, const cubic_curve *curve, wbm_range range, const wbm_pose ends[2], int depth) {
    const double half = wbm_range_middle(range);
    const wbm_pose middle = pose_on(curve, half);
    const bool has_chord = wbm_xz_distance(ends[0].place, ends[1].place) > NO_LENGTH;
    const wbm_clothoid fit = has_chord ? wbm_clothoid_fit(ends[0], ends[1]) : (wbm_clothoid){ends[0]};
    const double before = wbm_xz_distance(ends[0].place, middle.place),
                 after = wbm_xz_distance(middle.place, ends[1].place);
    if (before + after <= NO_LENGTH) return;
    const wbm_pose near = wbm_clothoid_at(&fit, fit.length * before / (before + after));
    /* A wrong heading in the middle shows a quarter of the way along. */
    const double miss = fabs(wbm_xz_cross(wbm_direction_of(near.heading), wbm_xz_sub(middle.place, near.place))) +
                        fabs(wbm_wrapped(middle.heading - near.heading)) * fit.length / 8;
    if (depth < DEEPEST_HALVING && (!has_chord || miss > CUBIC_TOLERANCE || turn_of(&fit) > WIDEST_TURN)) {
        add_cubic(work, curve, (wbm_range){range.from, half}, (wbm_pose[]){ends[0], middle}, depth + 1);
        add_cubic(work, curve, (wbm_range){half, range.to}, (wbm_pose[]){middle, ends[1]}, depth + 1);
    } else if (has_chord) {
        add_whole(work, fit);
    }
}

static wbm_clothoid clothoid_of(const wbm_plan_segment *segment, wbm_pose start) {
    start.curvature = segment->curvature[0];
    return (wbm_clothoid){start, (segment->curvature[1] - start.curvature) / segment->length, segment->length};
}

static wbm_pose start_of(const wbm_plan_segment *segment, wbm_pose last) {
    return (wbm_pose){segment->has_start ? segment->start : last.place,
                      segment->hdg.set ? 0 - segment->hdg.value : last.heading};
}

static wbm_pose end_of(const wbm_plan_segment *segment, wbm_pose start) {
    if (segment->length <= NO_LENGTH) return start;
    if (segment->kind == WBM_SEGMENT_CLOTHOID) {
        const wbm_clothoid whole = clothoid_of(segment, start);
        return wbm_clothoid_at(&whole, whole.length);
    }
    const cubic_curve curve = curve_of(segment, start);
    return pose_on(&curve, curve.last);
}

wbm_pose wbm_segment_end(const wbm_plan_segment *segment) { return end_of(segment, start_of(segment, (wbm_pose){0})); }

static void scale_about(wbm_clothoid *part, wbm_xz centre, double scale) {
    part->start.place = wbm_xz_along(centre, wbm_xz_sub(part->start.place, centre), scale);
    part->start.curvature /= scale;
    part->sharpness /= scale * scale;
    part->length *= scale;
}

/* Gives where it ends. */
static wbm_pose add_chain(tracer *work, const wbm_plan_segment *segment, wbm_pose start, double scale, double stated) {
    chain made = {.first = work->whole.count, .stated = {stated, stated + segment->length}};
    if (segment->kind == WBM_SEGMENT_CLOTHOID) {
        add_whole(work, clothoid_of(segment, start));
    } else {
        const cubic_curve curve = curve_of(segment, start);
        add_cubic(work, &curve, (wbm_range){0, curve.last},
                  (wbm_pose[]){pose_on(&curve, 0), pose_on(&curve, curve.last)}, 0);
    }
    made.end = work->whole.count;
    if (made.end == made.first) return start;
    for (size_t i = made.first; i < made.end; i++) {
        if (scale != 1) scale_about(&work->whole.items[i], start.place, scale);
        made.length += work->whole.items[i].length;
    }
    WBM_APPEND(work->scratch, &work->chains, made);
    const wbm_clothoid *last = &work->whole.items[made.end - 1];
    return wbm_clothoid_at(last, last->length);
}

static bool is_negligible(const tracer *work, const wbm_exact_desc *exact, size_t i, double longest) {
    const wbm_plan_segment *segment = &exact->plan[i];
    const double curvature = wbm_max(fabs(segment->curvature[0]), fabs(segment->curvature[1]));
    const bool is_tight_kink =
        i > 0 && i + 1 < exact->plan_count && segment->length < SHORTEST_TIGHT_SEGMENT && curvature * work->reach > 1;
    return segment->length < longest && (segment->length < SHORTEST_SEGMENT || is_tight_kink);
}

static void list_chains(tracer *work, const wbm_exact_desc *exact) {
    double longest = 0, stated = 0;
    for (size_t i = 0; i < exact->plan_count; i++) longest = wbm_max(longest, exact->plan[i].length);
    wbm_pose pose = {0};
    for (size_t i = 0; i < exact->plan_count && work->plan.turn <= WBM_MAX_PLAN_TURN; i++) {
        const wbm_plan_segment *segment = &exact->plan[i];
        pose = start_of(segment, pose);
        pose = is_negligible(work, exact, i, longest) || segment->length <= NO_LENGTH
                   ? end_of(segment, pose)
                   : add_chain(work, segment, pose, wbm_nonzero_or(exact->scale, 1), stated);
        stated += segment->length;
    }
    if (!work->chains.count) return;
    work->chains.items->stated.from = 0;
    work->chains.items[work->chains.count - 1].stated.to = stated;
}

static wbm_pose pose_along(const tracer *work, const chain *own, double distance) {
    const wbm_clothoid *part = &work->whole.items[own->first];
    for (; part + 1 < work->whole.items + own->end && distance > part->length; part++) distance -= part->length;
    return distance > 0 ? wbm_clothoid_at(part, distance) : part->start;
}

/* Decides how far a mend cuts back two chains that follow one another. */
static void plan_mend(const tracer *work, chain *before, chain *after, bool cuts_both) {
    const wbm_pose from = pose_along(work, before, before->length), to = pose_along(work, after, 0);
    const double gap = wbm_xz_distance(from.place, to.place), kink = fabs(wbm_wrapped(to.heading - from.heading));
    if (gap <= WIDEST_GAP && kink <= SHARPEST_KINK) return;
    const double aside = fabs(wbm_xz_cross(wbm_direction_of(from.heading), wbm_xz_sub(to.place, from.place)));
    const double radius = MEND_RADIUS * work->reach;
    /* An arc needs the first to turn, and an S the second to move aside. */
    const double wanted = wbm_max(radius * kink / 2 + sqrt(1.5 * aside * radius) + gap, SHORTEST_MEND);
    before->cuts[1] = wbm_min(cuts_both ? wanted : 2 * wanted, LONGEST_MEND_SHARE * before->length);
    if (cuts_both) after->cuts[0] = wbm_min(wanted, LONGEST_MEND_SHARE * after->length);
}

static void add_mark(tracer *work, double stated) {
    const size_t count = work->plan.marks.count;
    const wbm_plan_mark last = count ? work->plan.marks.items[count - 1] : (wbm_plan_mark){-INFINITY, -INFINITY};
    if (stated > last.stated && work->length > last.traced)
        WBM_APPEND(work->arena, &work->plan.marks, (wbm_plan_mark){stated, work->length});
}

static void add_clothoid(tracer *work, wbm_clothoid part) {
    WBM_APPEND(work->arena, &work->plan.clothoids, part);
    work->length += part.length;
}

/* Adds what the mends leave of a chain. */
static void add_rest(tracer *work, const chain *own) {
    add_mark(work, wbm_lerp(own->stated.from, own->stated.to, own->cuts[0] / own->length));
    wbm_range left = {own->cuts[0], own->cuts[1] > 0 ? own->length - own->cuts[1] : INFINITY};
    for (size_t i = own->first; i < own->end; i++) {
        const wbm_clothoid *part = &work->whole.items[i];
        const wbm_range kept = wbm_range_intersection(left, (wbm_range){0, part->length});
        if (wbm_range_length(kept) > NO_LENGTH / 2) {
            const wbm_pose start = kept.from > 0 ? wbm_clothoid_at(part, kept.from) : part->start;
            add_clothoid(work, (wbm_clothoid){start, part->sharpness, wbm_range_length(kept)});
        }
        left = wbm_range_moved(left, -part->length);
    }
    add_mark(work, wbm_lerp(own->stated.from, own->stated.to, 1 - own->cuts[1] / own->length));
}

static void add_mend(tracer *work, const chain *before, const chain *after) {
    const wbm_pose from = pose_along(work, before, before->length - before->cuts[1]),
                   to = pose_along(work, after, after->cuts[0]);
    if (wbm_xz_distance(from.place, to.place) > NO_LENGTH) add_clothoid(work, wbm_clothoid_fit(from, to));
}

wbm_traced_plan wbm_plan_trace(wbm_arena *arena, const wbm_exact_desc *exact, bool closed, double reach) {
    tracer work = {arena, wbm_arena_scratch(arena), reach};
    list_chains(&work, exact);
    const size_t count = work.chains.count;
    if (!count) return work.plan;
    chain *chains = work.chains.items, *last = &chains[count - 1];
    for (size_t i = 0; i + !closed < count; i++) plan_mend(&work, &chains[i], &chains[(i + 1) % count], i + 1 < count);
    WBM_ARENA_RESERVE(arena, &work.plan.clothoids, work.whole.count);
    WBM_ARENA_RESERVE(arena, &work.plan.marks, count + 1);
    for (size_t i = 0; i < count; i++) {
        add_rest(&work, &chains[i]);
        if (chains[i].cuts[1] > 0) add_mend(&work, &chains[i], &chains[(i + 1) % count]);
    }
    add_mark(&work, last->stated.to);
    work.plan.end = closed ? work.whole.items->start.place : pose_along(&work, last, last->length).place;
    return work.plan;
}

wbm_knot wbm_plan_traced(const wbm_traced_plan *plan, double stated) {
    if (plan->marks.count < 2) return (wbm_knot){stated, stated, 1};
    const wbm_plan_mark *mark = plan->marks.items;
    mark += wbm_last_at_or_below(&mark->stated, plan->marks.count - 1, sizeof *mark, stated);
    const double slope = (mark[1].traced - mark->traced) / (mark[1].stated - mark->stated);
    return (wbm_knot){stated, mark->traced + slope * (stated - mark->stated), slope};
}

double wbm_plan_stated(const wbm_traced_plan *plan, double traced) {
    if (plan->marks.count < 2) return traced;
    const wbm_plan_mark *mark = plan->marks.items;
    mark += wbm_last_at_or_below(&mark->traced, plan->marks.count - 1, sizeof *mark, traced);
    return wbm_lerp(mark->stated, mark[1].stated, (traced - mark->traced) / (mark[1].traced - mark->traced));
}
