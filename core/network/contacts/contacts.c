/* The stage that replaces the contacts of each edited road.
 *
 * The grid of proxies is the broad phase, and collision.c the narrow one, which gives many small parts. Those of the
 * same two roads are sorted, and clustered by single linkage: two parts belong together if their ranges touch on
 * both roads. Each cluster is a contact. It is made from its two roads alone, in an order of their content, so it is
 * the same whichever of them was edited. */
#include "base/assert.h"
#include "network/declared.h"
#include "network/identity.h"

/* Metres along: parts this near to each other are one contact, and ties one tie. */
#define SAME_CONTACT 1.5
#define SAME_TIE 1.0
/* Metres: roads that still overlap this far from where they join are no longer one junction. */
#define LONGEST_FORK 600.0

typedef struct search {
    const wbm_update *update;
    const wbm_aligned_road *road;
    const wbm_proxy *proxy;
    wbm_arena arena;    /* Holds `found`. */
    wbm_arena *scratch; /* Holds the rest, which is far larger, only while this road is searched. */
    wbm_contact_parts parts;
    WBM_ARRAY(const wbm_aligned_road *) named; /* The roads nearby that name places, many times over. */
    WBM_ARRAY(wbm_contact *) found;
} search;

/* What a worker found for one road. Counted, so that the update can hold it. */
typedef struct search_result {
    wbm_counted counted;
    search work;
} search_result;

static bool visit_proxy(void *user, void *object) {
    search *work = user;
    const wbm_proxy *own = work->proxy, *other = object;
    if (!wbm_roads_may_meet(own->road, other->road)) return true;
    /* Of two edited roads, the first looks. */
    const int order = own->road == other->road ? WBM_COMPARE(own->points->s, other->points->s)
                                               : wbm_compare_roads(own->road, other->road);
    const wbm_road_work *state = wbm_map_get(&work->update->by_id, other->road->id.id);
    if (order > 0 && state && state->is_edited) return true;
    if (!wbm_road_is_declared(own->road) || !wbm_road_is_declared(other->road))
        wbm_collide_proxies(work->scratch, order > 0 ? other : own, order > 0 ? own : other, &work->parts);
    if (wbm_roads_are_mapped(own->road, other->road)) WBM_APPEND(work->scratch, &work->named, other->road);
    return true;
}

static int compare_named(const void *a, const void *b) {
    return wbm_compare_roads(*(const wbm_aligned_road *const *)a, *(const wbm_aligned_road *const *)b);
}

static int compare_parts(const void *first, const void *second) {
    const wbm_contact_part *a = first, *b = second;
    for (int i = 0; i < 2; i++) {
        if (a->roads[i] != b->roads[i]) return wbm_compare_roads(a->roads[i], b->roads[i]);
    }
    const double keys[][2] = {{a->ranges[0].from, b->ranges[0].from},
                              {a->ranges[1].from, b->ranges[1].from},
                              {a->ranges[0].to, b->ranges[0].to},
                              {a->ranges[1].to, b->ranges[1].to},
                              {a->is_tie, b->is_tie},
                              {a->kind, b->kind}};
    size_t i = 0;
    while (i + 1 < WBM_COUNT_OF(keys) && keys[i][0] == keys[i][1]) i++;
    return WBM_COMPARE(keys[i][0], keys[i][1]);
}

/* A contact as it grows. */
typedef struct cluster {
    wbm_range ranges[2];
    wbm_contact_kind kind;
    double gap;
    bool is_at_end;
    WBM_ARRAY(wbm_tie) ties;
} cluster;

typedef struct cluster_set {
    wbm_arena *arena;
    const wbm_aligned_road *const *roads;
    WBM_ARRAY(cluster) clusters;
} cluster_set;

static void keep_tie(wbm_arena *arena, cluster *into, wbm_tie tie) {
    for (size_t i = into->ties.count; i-- > 0;) {
        wbm_tie *known = &into->ties.items[i];
        if (fabs(known->s[0] - tie.s[0]) > SAME_TIE || fabs(known->s[1] - tie.s[1]) > SAME_TIE) continue;
        /* A road shorter than that still has two ends. */
        if (known->is_end[0] && tie.is_end[0] && known->s[0] != tie.s[0]) continue;
        if (known->is_end[1] && tie.is_end[1] && known->s[1] != tie.s[1]) continue;
        if (tie.is_end[0] + tie.is_end[1] > known->is_end[0] + known->is_end[1]) *known = tie;
        return;
    }
    WBM_APPEND(arena, &into->ties, tie);
}

static bool try_merge(const cluster_set *work, cluster *into, const cluster *other) {
    if (into->kind != other->kind) return false;
    for (int i = 0; i < 2; i++) {
        if (!wbm_ranges_touch(work->roads[i]->alignment, into->ranges[i], other->ranges[i], SAME_CONTACT)) return false;
    }
    into->gap = wbm_min(into->gap, other->gap);
    into->is_at_end |= other->is_at_end;
    double laps[2];
    for (int i = 0; i < 2; i++) {
        const wbm_range range = other->ranges[i];
        const double middle = wbm_path_round((range.from + range.to) / 2);
        laps[i] = wbm_on_lap_of(work->roads[i]->alignment, into->ranges[i], middle) - middle;
        into->ranges[i] = wbm_range_union(into->ranges[i], (wbm_range){range.from + laps[i], range.to + laps[i]});
    }
    for (size_t k = 0; k < other->ties.count; k++) {
        wbm_tie tie = other->ties.items[k];
        for (int i = 0; i < 2; i++) tie.s[i] += laps[i];
        keep_tie(work->arena, into, tie);
    }
    return true;
}

/* Adds a cluster, and merges those that it bridges. */
static void add_cluster(cluster_set *work, cluster added) {
    for (size_t i = work->clusters.count; i-- > 0;) {
        if (!try_merge(work, &work->clusters.items[i], &added)) continue;
        added = work->clusters.items[i];
        work->clusters.items[i] = work->clusters.items[--work->clusters.count];
        i = work->clusters.count;
    }
    WBM_APPEND(work->arena, &work->clusters, added);
}

static void destroy_contact(void *object) {
    wbm_contact *contact = object;
    for (int i = 0; i < 2; i++) wbm_drop(contact->roads[i]);
    wbm_free(contact->allocator, contact);
}

/* False when out of memory. */
static bool add_contact(search *work, const wbm_aligned_road *const *roads, const cluster *source) {
    WBM_ASSERT(wbm_compare_roads(roads[0], roads[1]) <= 0);
    WBM_ARENA_RESERVE(&work->arena, &work->found, 1);
    const wbm_allocator *allocator = work->update->allocator;
    wbm_contact *contact = wbm_alloc(allocator, 1, sizeof *contact + source->ties.count * sizeof(wbm_tie));
    if (!contact) return false;
    work->found.items[work->found.count++] = contact;
    wbm_counted_init(&contact->counted, destroy_contact);
    contact->allocator = allocator;
    contact->kind = source->kind;
    contact->gap = source->gap;
    contact->is_at_end = source->is_at_end;
    contact->tie_count = source->ties.count;
    for (size_t k = 0; k < contact->tie_count; k++) contact->ties[k] = source->ties.items[k];
    for (int i = 0; i < 2; i++) {
        contact->roads[i] = wbm_hold(roads[i]);
        wbm_range range = source->ranges[i], tied = {INFINITY, -INFINITY};
        for (size_t k = 0; k < contact->tie_count; k++)
            tied = wbm_range_union(tied, (wbm_range){contact->ties[k].s[i], contact->ties[k].s[i]});
        if (contact->tie_count && contact->kind != WBM_CONTACT_DECLARED)
            range =
                (wbm_range){wbm_max(range.from, tied.from - LONGEST_FORK), wbm_min(range.to, tied.to + LONGEST_FORK)};
        WBM_ASSERT(range.from <= range.to);
        contact->ranges[i] = (wbm_range){wbm_path_round(range.from), wbm_path_round(range.to)};
    }
    return true;
}

/* Ground that touches right beside a miss is cut short where the roads lie too far apart in height. If a node takes
 * it, the roads come together, and then it needs all of the place where they cross. */
static void cover_miss(const cluster_set *work, cluster *ground, const cluster *miss) {
    wbm_range around[2];
    for (int i = 0; i < 2; i++) {
        const wbm_alignment *own = work->roads[i]->alignment, *other = work->roads[!i]->alignment;
        const wbm_reach size =
            wbm_zone_at(&other->zones, wbm_alignment_wrap(other, miss->ranges[!i].from))->morph->reach;
        const double s = wbm_on_lap_of(own, ground->ranges[i], miss->ranges[i].from);
        around[i] = wbm_range_grown((wbm_range){s, s}, wbm_max(size.side[0], size.side[1]) + SAME_CONTACT);
        if (!wbm_ranges_overlap(ground->ranges[i], around[i])) return;
        if (!own->spec->desc.closed) around[i] = wbm_range_intersection(around[i], (wbm_range){0, own->path.length});
    }
    for (int i = 0; i < 2; i++) ground->ranges[i] = wbm_range_union(ground->ranges[i], around[i]);
}

static void cover_misses(const cluster_set *work) {
    cluster *list = work->clusters.items, *end = list + work->clusters.count;
    for (const cluster *miss = list; miss < end; miss++) {
        for (cluster *ground = list; miss->kind == WBM_CONTACT_MISS && ground < end; ground++) {
            if (ground->kind == WBM_CONTACT_GROUND) cover_miss(work, ground, miss);
        }
    }
}

static void cluster_parts(search *work) {
    wbm_contact_part *parts = work->parts.items;
    wbm_sort(parts, work->parts.count, sizeof *parts, compare_parts);
    cluster_set set = {.arena = work->scratch};
    for (size_t i = 0; i < work->parts.count; i++) {
        const wbm_contact_part *part = &parts[i];
        cluster single = {.ranges = {part->ranges[0], part->ranges[1]},
                          .kind = part->kind,
                          .gap = part->gap,
                          .is_at_end = part->is_at_end};
        if (part->is_tie) WBM_APPEND(work->scratch, &single.ties, part->tie);
        set.roads = part->roads;
        add_cluster(&set, single);
        if (i + 1 < work->parts.count && part[1].roads[0] == part->roads[0] && part[1].roads[1] == part->roads[1])
            continue;
        cover_misses(&set);
        for (size_t k = 0; k < set.clusters.count; k++)
            wbm_arena_require(&work->arena, add_contact(work, part->roads, &set.clusters.items[k]));
        wbm_number_contacts(work->found.items + work->found.count - set.clusters.count, set.clusters.count);
        set.clusters.count = 0;
    }
}

static wbm_status find_contacts(void *user, wbm_error *error) {
    (void)error;
    search *work = user;
    const wbm_aligned_road *road = work->road;
    work->scratch = wbm_arena_scratch(&work->arena);
    for (size_t i = 0; i < road->proxies.count; i++) {
        work->proxy = road->proxies.items[i];
        wbm_grid_visit(&work->update->network->proxies, wbm_area_grown(work->proxy->located.area, WBM_JUST_SHORT),
                       visit_proxy, work);
    }
    wbm_sort((void *)work->named.items, work->named.count, sizeof(void *), compare_named);
    for (size_t i = 0; i < work->named.count; i++) {
        const wbm_aligned_road *other = work->named.items[i];
        if (i > 0 && other == work->named.items[i - 1]) continue;
        const bool is_first = wbm_compare_roads(road, other) <= 0;
        (wbm_road_is_declared(road) && wbm_road_is_declared(other) ? wbm_collide_declared : wbm_collide_named_places)(
            work->scratch, is_first ? road : other, is_first ? other : road, &work->parts);
    }
    cluster_parts(work);
    return WBM_OK;
}

static void destroy_result(void *object) {
    search *work = &((search_result *)object)->work;
    for (size_t i = 0; i < work->found.count; i++) wbm_drop(work->found.items[i]);
    wbm_arena_free(&work->arena);
    wbm_free(work->arena.allocator, object);
}

typedef struct search_batch {
    const wbm_update *update;
    const void **results;
} search_batch;

static wbm_status search_road(void *user, size_t index, wbm_error *error) {
    const search_batch *all = user;
    const wbm_aligned_road *road = all->update->roads.items[index]->aligned;
    if (!road || wbm_aligned_desc(road)->no_junctions) return WBM_OK;
    search_result *result = WBM_NEW(all->update->allocator, search_result);
    if (!result) return wbm_fail_memory(error);
    wbm_counted_init(&result->counted, destroy_result);
    all->results[index] = result;
    result->work = (search){.update = all->update, .road = road, .arena.allocator = all->update->allocator};
    return wbm_arena_run(&result->work.arena, find_contacts, &result->work, error);
}

static void move_contact(wbm_update *update, const wbm_contact *contact, bool adds) {
    for (int i = 0; i < 2; i++)
        WBM_APPEND(&update->arena, &update->dirty_ranges, (wbm_dirty_range){contact->roads[i]->id, contact->ranges[i]});
    const uint64_t ids[2] = {contact->roads[0]->id.id, contact->roads[1]->id.id};
    for (int i = ids[0] == ids[1]; i < 2; i++)
        (adds ? wbm_update_put : wbm_update_take)(update, &update->network->contacts, ids[i], contact);
}

wbm_status wbm_update_contacts(wbm_update *update, wbm_error *error) {
    /* So far the update has looked at the edited roads only. */
    const size_t count = update->roads.count;
    for (size_t i = 0; i < count; i++) {
        for (wbm_table_run old;
             (old = wbm_table_find(&update->network->contacts, update->roads.items[i]->id.id)).count;)
            move_contact(update, old.entries[old.count - 1].object, false);
    }
    search_batch all = {update, wbm_arena_slots(&update->arena, count)};
    WBM_TRY(wbm_update_in_parallel(update, count, search_road, &all, error));
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        const search_result *result = all.results[i];
        found += result ? result->work.found.count : 0;
    }
    WBM_ARENA_RESERVE(&update->arena, &update->dirty_ranges, 2 * found);
    for (size_t i = 0; i < count; i++) {
        const search_result *result = all.results[i];
        for (size_t k = 0; result && k < result->work.found.count; k++)
            move_contact(update, result->work.found.items[k], true);
        wbm_drop(result);
        all.results[i] = NULL;
    }
    return WBM_OK;
}
