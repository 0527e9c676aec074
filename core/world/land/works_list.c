/* Lists the bridges and tunnels of one road, from the plans of its pieces. */
#include "base/error.h"
#include "world/land/sites.h"
#include "world/snapshot.h"

/* Metres. Two lengths of one kind with less between them are one, and a shorter one is none. */
#define SEAM 0.01

typedef struct structure_list {
    const wbm_snapshot *snapshot;
    const wbm_built_road *road;
    wbm_arena arena;
    WBM_ARRAY(wbm_structure) lengths;
} structure_list;

static const wbm_works *works_of(const structure_list *work, uint64_t binding) {
    const wbm_bound_piece *piece = wbm_snapshot_bound_piece(work->snapshot, binding);
    return piece ? wbm_works_on(&work->snapshot->land, piece) : NULL;
}

/* What lies past the seam of a closed road is counted from there. */
static void add_length(structure_list *work, wbm_support support, double from, double to) {
    if (support == WBM_ON_GROUND) return;
    const wbm_structure_kind kind = support == WBM_ON_BRIDGE ? WBM_STRUCTURE_BRIDGE : WBM_STRUCTURE_TUNNEL;
    const wbm_alignment *alignment = work->road->aligned->alignment;
    const double length = alignment->path.length;
    const int laps = alignment->spec->desc.closed;
    for (int lap = -laps; lap <= laps; lap++) {
        const wbm_structure part = {kind, wbm_max(from + lap * length, 0), wbm_min(to + lap * length, length)};
        if (part.from < part.to) WBM_APPEND(&work->arena, &work->lengths, part);
    }
}

static wbm_status list_lengths(void *user, wbm_error *error) {
    (void)error;
    structure_list *work = user;
    const wbm_built_road *road = work->road;
    for (const wbm_road_link *link = road->links.items; link < road->links.items + road->links.count; link++) {
        for (size_t k = 0; k < link->mesh->count; k++) {
            const wbm_works *works = works_of(work, link->mesh->bindings[k].id);
            for (size_t i = 0; works && i < works->site->bay_count; i++)
                add_length(work, works->plan[i].support, works->site->bays[i].from, works->site->bays[i].to);
        }
    }
    for (size_t i = 0; i < road->incidences.count; i++) {
        const wbm_incidence incidence = road->incidences.items[i];
        const wbm_works *works = works_of(work, incidence.node->binding.id);
        if (works) add_length(work, works->plan->support, incidence.member->range.from, incidence.member->range.to);
    }
    return WBM_OK;
}

static int compare_lengths(const void *first, const void *second) {
    const wbm_structure *a = first, *b = second;
    if (a->from != b->from) return WBM_COMPARE(a->from, b->from);
    return a->to != b->to ? WBM_COMPARE(a->to, b->to) : WBM_COMPARE(a->kind, b->kind);
}

wbm_status wbm_snapshot_visit_structures(const wbm_snapshot *snapshot, wbm_road road,
                                         void (*visit)(void *user, const wbm_structure *structure), void *user,
                                         wbm_error *error) {
    structure_list work = {snapshot, .arena.allocator = snapshot->context->allocator};
    WBM_TRY(wbm_snapshot_built_road(snapshot, road, &work.road, error));
    const wbm_status status = wbm_arena_run(&work.arena, list_lengths, &work, error);
    const wbm_structure *lengths = work.lengths.items;
    const size_t count = status == WBM_OK ? work.lengths.count : 0;
    wbm_sort(work.lengths.items, count, sizeof *lengths, compare_lengths);
    for (size_t i = 0; i < count;) {
        wbm_structure whole = lengths[i++];
        for (; i < count && lengths[i].kind == whole.kind && lengths[i].from < whole.to + SEAM; i++)
            whole.to = wbm_max(whole.to, lengths[i].to);
        if (whole.to - whole.from >= SEAM) visit(user, &whole);
    }
    wbm_arena_free(&work.arena);
    return status;
}
