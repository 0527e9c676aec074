/* Lists the props of one road, from the finished pieces of its links and nodes. */
#include "base/error.h"
#include "road/alignment/centreline.h"
#include "world/query/road_reads.h"
#include "world/snapshot.h"

/* A prop, and its place among those of equal `s`. */
typedef struct listed {
    wbm_prop prop;
    size_t order;
} listed;

typedef struct listing {
    const wbm_snapshot *snapshot;
    const wbm_planned_road *road;
    wbm_arena arena;
    WBM_ARRAY(listed) props;
} listing;

/* Of a junction's members, the one that a prop stands beside at its own `s`. */
static const wbm_member *member_beside(const wbm_road_node *node, const wbm_prop *prop) {
    const wbm_member *best = NULL;
    double least = INFINITY;
    for (size_t i = 0; i < node->members.count; i++) {
        const wbm_member *member = &node->members.items[i];
        const wbm_alignment *alignment = member->road->alignment;
        const double s = wbm_on_lap_of(alignment, member->range, prop->s);
        const double outside = wbm_max(0, wbm_max(member->range.from - s, s - member->range.to));
        const wbm_path_point point = wbm_centreline_at(alignment, s);
        const wbm_xz away = wbm_xz_of(wbm_sub(prop->transform.position, point.position));
        const double misfit = outside + fabs(wbm_xz_dot(away, point.direction)) + 0.1 * wbm_xz_length(away);
        if (misfit >= least) continue;
        least = misfit;
        best = member;
    }
    return best;
}

static wbm_status list_piece(void *user, const wbm_placed_works *placed, const wbm_incidence *incidence,
                             wbm_error *error) {
    listing *work = user;
    const wbm_bound_piece *piece = placed->piece;
    (void)error;

    for (size_t i = 0; i < piece->prop_count; i++) {
        if (incidence && member_beside(incidence->node, &piece->props[i]) != incidence->member) continue;
        WBM_APPEND(&work->arena, &work->props, (listed){piece->props[i], work->props.count});
    }
    return WBM_OK;
}

static wbm_status list_props(void *user, wbm_error *error) {
    listing *work = user;
    return wbm_visit_road_works(&work->arena, work->snapshot, work->road, list_piece, work, error);
}

static int compare_props(const void *a, const void *b) {
    const listed *first = a, *second = b;
    return first->prop.s != second->prop.s ? WBM_COMPARE(first->prop.s, second->prop.s)
                                           : WBM_COMPARE(first->order, second->order);
}

/* A copy of a road's props, which a host may point into while the snapshot lives, whatever is evicted. Counted. */
typedef struct prop_list {
    wbm_counted counted;
    const wbm_allocator *allocator;
    size_t count;
    wbm_prop props[];
} prop_list;

static void destroy_list(void *list) { wbm_free(((prop_list *)list)->allocator, list); }

/* NULL when out of memory. */
static const prop_list *lend(const listing *work) {
    const wbm_allocator *allocator = work->arena.allocator;
    wbm_snapshot *snapshot = (wbm_snapshot *)work->snapshot;
    prop_list *made = wbm_alloc(allocator, 1, sizeof *made + work->props.count * sizeof(wbm_prop));
    if (!made) return NULL;
    wbm_counted_init(&made->counted, destroy_list);
    made->allocator = allocator;
    for (made->count = 0; made->count < work->props.count; made->count++)
        made->props[made->count] = work->props.items[made->count].prop;
    const uint64_t id = work->road->aligned->id.id;
    pthread_mutex_lock(&snapshot->lock);
    const prop_list *lent = wbm_table_get(&snapshot->lent_props, id);
    if (!lent && wbm_table_add(&snapshot->lent_props, allocator, id, made)) lent = made;
    pthread_mutex_unlock(&snapshot->lock);
    wbm_drop(made);
    return lent;
}

wbm_status wbm_snapshot_visit_props(const wbm_snapshot *snapshot, wbm_road road,
                                    void (*visit)(void *user, const wbm_prop *prop), void *user, wbm_error *error) {
    listing work = {.snapshot = snapshot, .arena.allocator = snapshot->context->allocator};
    WBM_TRY(wbm_snapshot_planned_road(snapshot, road, &work.road, error));
    const prop_list *list = NULL;
    const wbm_status status = wbm_arena_run(&work.arena, list_props, &work, error);
    if (status == WBM_OK) {
        wbm_sort(work.props.items, work.props.count, sizeof(listed), compare_props);
        list = lend(&work);
    }
    wbm_arena_free(&work.arena);
    WBM_TRY(status);
    if (!list) return wbm_fail_memory(error);
    for (size_t i = 0; i < list->count; i++) visit(user, &list->props[i]);
    return WBM_OK;
}
