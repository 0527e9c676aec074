/* Lays each stale road's legs between its meetings, and paves those that it did not have before. */
#include "base/hash.h"
#include "network/update.h"

/* One length of a new span, which a worker paves. */
typedef struct chore {
    wbm_paved_span *paved;
    size_t length;
    wbm_road road;
} chore;

typedef struct paving_work {
    wbm_update *update;
    WBM_ARRAY(chore) chores;
} paving_work;

static void destroy_paved_span(void *object) {
    wbm_paved_span *paved = object;
    for (size_t i = 0; i < paved->count; i++) wbm_drop(paved->pavings[i].patch);
    wbm_drop(paved->span);
    wbm_free(paved->allocator, paved);
}

static void destroy_built_road(void *object) {
    wbm_built_road *road = object;
    for (size_t i = 0; i < road->legs.count; i++) wbm_drop(road->legs.items[i].paved);
    for (size_t i = 0; i < road->berths.count; i++) wbm_drop(road->berths.items[i].meeting);
    wbm_drop(atomic_load(&road->lanes));
    wbm_drop(road->laid);
    wbm_arena_free(&road->arena);
    wbm_free(road->arena.allocator, road);
}

static int compare_berths(const void *a, const void *b) {
    const wbm_member *first = ((const wbm_berth *)a)->member, *second = ((const wbm_berth *)b)->member;
    return WBM_COMPARE(first->claim.from, second->claim.from);
}

static int compare_legs(const void *a, const void *b) {
    return WBM_COMPARE(((const wbm_leg *)a)->range.from, ((const wbm_leg *)b)->range.from);
}

static const wbm_leg *leg_from(const wbm_built_road *road, double s) {
    if (!road || !road->legs.count) return NULL;
    return &road->legs.items[wbm_last_at_or_below(road->legs.items, road->legs.count, sizeof(wbm_leg), s)];
}

static wbm_status start_span(paving_work *work, const wbm_span_desc *desc, wbm_leg *leg, wbm_road road,
                             wbm_error *error) {
    wbm_span *span = NULL;
    WBM_TRY(wbm_span_create(desc, &span, error));
    const size_t count = span->lengths.count;
    wbm_paved_span *paved = wbm_alloc_zeroed(work->update->allocator, 1, sizeof *paved + count * sizeof(wbm_paving));
    if (!paved) {
        wbm_drop(span);
        return wbm_fail_memory(error);
    }
    wbm_counted_init(&paved->counted, destroy_paved_span);
    paved->allocator = work->update->allocator;
    paved->span = span;
    paved->key = wbm_span_key(desc);
    paved->count = count;
    leg->paved = paved;
    for (size_t i = 0; i < count; i++) WBM_APPEND(&work->update->arena, &work->chores, (chore){paved, i, road});
    return WBM_OK;
}

static bool is_same_span(const wbm_paved_span *paved, const wbm_span_desc *desc) {
    const wbm_span_desc *old = &paved->span->desc;
    return old->course == desc->course && old->ends[0].becomes == desc->ends[0].becomes &&
           old->ends[1].becomes == desc->ends[1].becomes && paved->key == wbm_span_key(desc);
}

/* Adds the leg between two berths, of which either may be NULL for the road's own end. */
static wbm_status add_leg(paving_work *work, wbm_built_road *road, const wbm_built_road *old, const wbm_berth *before,
                          const wbm_berth *after, wbm_error *error) {
    if ((before && !before->member->has_arm[1]) || (after && !after->member->has_arm[0])) return WBM_OK;
    const wbm_course *course = road->laid->course;
    const bool closed = course->recipe->desc.closed;
    wbm_span_desc desc = {.course = course, .seed = work->update->edit->settings.seed};
    desc.ends[0] = before ? before->member->ends[1] : (wbm_span_end){.beyond.is_free = !closed};
    desc.ends[1] = after ? after->member->ends[0] : (wbm_span_end){.s = course->path.length, .beyond.is_free = !closed};
    if (closed && desc.ends[1].s <= desc.ends[0].s) desc.ends[1].s += course->path.length;
    wbm_leg *leg = &road->legs.items[road->legs.count++];
    *leg = (wbm_leg){.range = {desc.ends[0].s, desc.ends[1].s},
                     .meetings = {before ? before->meeting : NULL, after ? after->meeting : NULL}};
    const wbm_leg *twin = leg_from(old, leg->range.from);
    if (!twin || !is_same_span(twin->paved, &desc)) return start_span(work, &desc, leg, road->laid->id, error);
    leg->paved = wbm_hold(twin->paved);
    return WBM_OK;
}

static wbm_status lay_legs(paving_work *work, const wbm_road_work *source, const void **made, wbm_error *error) {
    wbm_built_road *road = WBM_NEW(work->update->allocator, wbm_built_road);
    if (!road) return wbm_fail_memory(error);
    wbm_counted_init(&road->counted, destroy_built_road);
    *made = road;
    road->arena = (wbm_arena){.allocator = work->update->allocator, .escape = work->update->arena.escape};
    road->laid = wbm_hold(source->laid);
    const size_t count = source->berths.count;
    road->legs.items = WBM_ARENA_NEW(&road->arena, wbm_leg, count + 1);
    wbm_berth *berths = road->berths.items = wbm_arena_copy(&road->arena, source->berths.items, count, sizeof *berths);
    for (; road->berths.count < count; road->berths.count++) wbm_hold(berths[road->berths.count].meeting);
    wbm_sort(berths, count, sizeof *berths, compare_berths);

    const bool wraps = count && wbm_laid_desc(road->laid)->closed;
    for (size_t i = wraps; i <= count; i++) {
        const wbm_berth *after = i < count ? &berths[i] : wraps ? berths : NULL;
        WBM_TRY(add_leg(work, road, source->old, i > 0 ? &berths[i - 1] : NULL, after, error));
    }
    wbm_sort(road->legs.items, road->legs.count, sizeof(wbm_leg), compare_legs);
    return WBM_OK;
}

static wbm_status pave(void *user, size_t index, wbm_error *error) {
    paving_work *work = user;
    const chore job = work->chores.items[index];
    const wbm_span *span = job.paved->span;
    wbm_paving *paving = &job.paved->pavings[job.length];
    bool was_built = false;
    WBM_TRY(wbm_span_patch(work->update->edit->context, span, job.length, &paving->patch, &was_built, error));
    atomic_fetch_add_explicit(&work->update->built, was_built, memory_order_relaxed);
    paving->palette = wbm_span_palette(span, job.length);
    paving->name = span->desc.course->recipe->desc.name;
    paving->road = job.road;
    paving->id = wbm_paving_id(paving);
    return WBM_OK;
}

/* Tells of the pavings that `road` has and `other` lacks. */
static wbm_status tell_extra(const wbm_network_edit *edit, const wbm_built_road *road, const wbm_built_road *other,
                             int change, wbm_error *error) {
    for (size_t i = 0; road && i < road->legs.count; i++) {
        const wbm_leg *leg = &road->legs.items[i], *twin = leg_from(other, leg->range.from);
        if (twin && twin->paved == leg->paved) continue;
        for (size_t k = 0; k < leg->paved->count; k++)
            WBM_TRY(edit->tell(edit->user, &leg->paved->pavings[k], change, error));
    }
    return WBM_OK;
}

wbm_status wbm_update_legs(wbm_update *update, wbm_error *error) {
    paving_work work = {.update = update};
    const void **built = wbm_update_holding(update, update->roads.count);
    for (size_t i = 0; i < update->roads.count; i++) {
        const wbm_road_work *road = update->roads.items[i];
        if (road->is_stale && road->laid) WBM_TRY(lay_legs(&work, road, &built[i], error));
    }
    WBM_TRY(wbm_update_in_parallel(update, work.chores.count, pave, &work, error));
    for (size_t i = 0; i < update->roads.count; i++) {
        const wbm_road_work *road = update->roads.items[i];
        if (!road->is_stale) continue;
        WBM_TRY(tell_extra(update->edit, road->old, built[i], -1, error));
        WBM_TRY(tell_extra(update->edit, built[i], road->old, 1, error));
        if (road->old) wbm_update_take(update, &update->network->roads, road->id.id, road->old);
        if (built[i]) wbm_update_put(update, &update->network->roads, road->id.id, built[i]);
    }
    return WBM_OK;
}

static bool holds(const wbm_course *course, wbm_range range, double s) {
    s = wbm_on_lap_of(course, range, s);
    return s >= range.from && s <= range.to;
}

const wbm_leg *wbm_built_road_find(const wbm_built_road *road, double s, const wbm_berth **berth) {
    const wbm_course *course = road->laid->course;
    s = wbm_course_wrap(course, s);
    const wbm_leg *leg = leg_from(road, s);
    if (leg && s < leg->range.from) leg = &road->legs.items[road->legs.count - 1];
    if (leg && holds(course, leg->range, s)) return leg;
    *berth = road->berths.items;
    while (*berth + 1 < road->berths.items + road->berths.count && !holds(course, (*berth)->member->range, s)) ++*berth;
    return NULL;
}

wbm_road_sample wbm_built_road_sample(const wbm_built_road *road, double s, double offset) {
    const wbm_berth *berth = NULL;
    const wbm_leg *leg = wbm_built_road_find(road, s, &berth);
    s = wbm_course_wrap(road->laid->course, s);
    return leg ? wbm_span_sample(leg->paved->span, s, offset) : wbm_course_sample(road->laid->course, s, offset);
}
