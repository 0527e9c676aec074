/* Cuts both ends of a morph open at one point of the ground, and lays a cross-section in the gap as one more strip. A
 * strip that has the point within it becomes two. No width is ever negative, so the result is a morph like any other.
 */
#include "road/section/transitions/widened_morph.h"

#include "base/assert.h"
#include "base/hash.h"

/* One end, as it is being widened. */
typedef struct widening {
    wbm_arena *arena;
    const wbm_cross_section *own, *inserted;
    size_t point, added;
    double share, half;
    wbm_uh cut;
    size_t strip;        /* The inserted one's index, */
    size_t strips_added; /* and how many more there are. */
} widening;

static wbm_uh moved_aside(const widening *job, wbm_uh point, bool is_right) {
    return (wbm_uh){point.u + (is_right ? job->half : -job->half), point.h};
}

/* Any fall across the inserted cross-section is taken out, since the two halves keep their heights. */
static wbm_uh laid_in(const widening *job, wbm_uh point) {
    const wbm_uh first = job->inserted->ground.points[0], last = job->inserted->ground.points[job->added];
    const double t = (point.u - first.u) / (last.u - first.u);
    return (wbm_uh){job->cut.u + (2 * t - 1) * job->half,
                    job->cut.h + job->share * (point.h - wbm_lerp(first.h, last.h, t))};
}

static wbm_line widened_ground(const widening *job) {
    const wbm_line *own = &job->own->ground, *inserted = &job->inserted->ground;
    const wbm_line made = wbm_line_new(job->arena, own->count + job->added, false);
    for (size_t i = 0; i < made.count; i++) {
        const bool is_right = i >= job->point + job->added, is_inserted = i >= job->point && !is_right;
        const size_t old = is_right ? i - job->added : i;
        if (is_inserted && i > job->point) {
            made.points[i] = laid_in(job, inserted->points[i - job->point]);
            made.across[i] = own->across[job->point] + job->share * inserted->across[i - job->point];
        } else {
            made.points[i] = moved_aside(job, own->points[old], is_right);
            made.across[i] = own->across[old] + (is_right ? job->half : -job->half);
        }
        if (i + 1 < made.count) made.edges[i] = is_inserted ? inserted->edges[i - job->point] : own->edges[old];
    }
    return made;
}

static void list_strips(widening *job, wbm_cross_section *made) {
    const size_t right = job->point + job->added;
    job->strip = SIZE_MAX;
    for (size_t i = 0; i < job->own->strips.count; i++) {
        wbm_strip strip = job->own->strips.items[i];
        if (strip.last > job->point && job->strip == SIZE_MAX) {
            if (strip.first < job->point)
                WBM_APPEND(job->arena, &made->strips, (wbm_strip){strip.slot, strip.first, job->point, strip.side});
            job->strip = made->strips.count;
            WBM_APPEND(job->arena, &made->strips, (wbm_strip){job->inserted->strips.items->slot, job->point, right, 0});
            strip.first = job->point;
        }
        if (job->strip != SIZE_MAX)
            strip = (wbm_strip){strip.slot, strip.first + job->added, strip.last + job->added, strip.side};
        WBM_APPEND(job->arena, &made->strips, strip);
    }
    job->strips_added = made->strips.count - job->own->strips.count;
    WBM_ASSERT(job->strip != SIZE_MAX);
}

/* Renumbers the strip of something that stands at `u`, and says whether it is to the right of the cut. */
static bool follow(const widening *job, double u, size_t *strip) {
    const wbm_strip *own = &job->own->strips.items[*strip];
    const bool is_right = own->last > job->point && (own->first >= job->point || u > job->cut.u);
    *strip += is_right ? job->strips_added : 0;
    return is_right;
}

static void list_shapes(const widening *job, wbm_cross_section *made) {
    const size_t count = job->own->shapes.count;
    for (size_t i = 0; i < count + job->inserted->shapes.count; i++) {
        wbm_shape shape = i < count ? job->own->shapes.items[i] : job->inserted->shapes.items[i - count];
        const bool is_right = i < count && follow(job, wbm_line_middle(&shape.line), &shape.strip);
        wbm_uh *points = wbm_arena_alloc(job->arena, shape.line.count, sizeof *points);
        for (size_t k = 0; k < shape.line.count; k++)
            points[k] =
                i < count ? moved_aside(job, shape.line.points[k], is_right) : laid_in(job, shape.line.points[k]);
        shape.line.points = points;
        if (i >= count) shape.strip = job->strip;
        WBM_APPEND(job->arena, &made->shapes, shape);
    }
}

static void list_stripes(const widening *job, wbm_cross_section *made) {
    for (size_t i = 0; i < job->own->stripes.count; i++) {
        wbm_stripe stripe = job->own->stripes.items[i];
        stripe.offset = moved_aside(job, (wbm_uh){stripe.offset}, follow(job, stripe.offset, &stripe.strip)).u;
        WBM_APPEND(job->arena, &made->stripes, stripe);
    }
    for (size_t i = 0; i < job->inserted->stripes.count; i++) {
        wbm_stripe stripe = job->inserted->stripes.items[i];
        stripe.strip = job->strip;
        stripe.offset = laid_in(job, (wbm_uh){stripe.offset}).u;
        stripe.width *= job->share;
        WBM_APPEND(job->arena, &made->stripes, stripe);
    }
}

static void list_repeats(const widening *job, wbm_cross_section *made) {
    for (size_t i = 0; i < job->own->repeats.count; i++) {
        wbm_placed_repeat placed = job->own->repeats.items[i];
        placed.at = moved_aside(job, placed.at, follow(job, placed.at.u, &placed.strip));
        WBM_APPEND(job->arena, &made->repeats, placed);
    }
    for (size_t i = 0; i < job->inserted->repeats.count; i++) {
        wbm_placed_repeat placed = job->inserted->repeats.items[i];
        placed.strip = job->strip;
        placed.at = laid_in(job, placed.at);
        WBM_APPEND(job->arena, &made->repeats, placed);
    }
}

static const size_t *widened_originals(const widening *job, const size_t *originals) {
    if (!originals) return NULL;
    WBM_ASSERT(originals[job->point] == job->point);
    const size_t count = job->own->ground.count + job->added;
    size_t *made = wbm_arena_alloc(job->arena, count, sizeof *made);
    for (size_t i = 0; i < count; i++)
        made[i] = i < job->point                 ? originals[i]
                  : i <= job->point + job->added ? i
                                                 : originals[i - job->added] + job->added;
    return made;
}

wbm_morph wbm_morph_widened(wbm_arena *arena, const wbm_morph *morph, const wbm_insertion *insertion) {
    const bool is_even = insertion->shares[0] == insertion->shares[1];
    WBM_ASSERT(is_even || morph->is_steady);
    const wbm_cross_section *inserted = insertion->inserted;
    const double width = wbm_cross_section_right(inserted) - wbm_cross_section_left(inserted);
    wbm_morph made = {.is_steady = morph->is_steady && is_even, .has_halves = morph->has_halves};
    for (int end = 0; end < 2; end++) {
        const wbm_cross_section *own = &morph->ends[end];
        const double share = insertion->shares[end];
        widening job = {arena,
                        own,
                        inserted,
                        insertion->point,
                        wbm_insertion_points(insertion),
                        share,
                        share * width / 2,
                        own->ground.points[insertion->point]};
        made.ends[end] =
            (wbm_cross_section){widened_ground(&job), .hash = wbm_hash_double(own->hash + inserted->hash, share)};
        list_strips(&job, &made.ends[end]);
        list_shapes(&job, &made.ends[end]);
        list_stripes(&job, &made.ends[end]);
        list_repeats(&job, &made.ends[end]);
        made.originals[end] = widened_originals(&job, morph->originals[end]);
        made.hash = wbm_hash_u64(made.hash + morph->hash, made.ends[end].hash);
    }
    wbm_morph_measure(&made);
    return made;
}
