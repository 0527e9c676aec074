/* Lists the bridges, tunnels, walls and culverts of one road, from the works of its pieces. */
#include "base/error.h"
#include "structures/wall.h"
#include "world/query/road_reads.h"
#include "world/snapshot.h"

/* Metres. Two lengths of one kind with less between them are one, and a shorter one is none. */
#define SEAM 0.01
/* The same for walls, whose places in a junction are only projected onto the road. */
#define WALL_SEAM 0.5

typedef struct structure_list {
    const wbm_snapshot *snapshot;
    const wbm_planned_road *road;
    wbm_arena arena;
    WBM_ARRAY(wbm_structure) lengths;
} structure_list;

/* What lies past the seam of a closed road is counted from there. */
static void add_length(structure_list *work, wbm_structure whole) {
    const wbm_alignment *alignment = work->road->aligned->alignment;
    const double length = alignment->path.length;
    const int laps = alignment->spec->desc.closed;
    for (int lap = -laps; lap <= laps; lap++) {
        const wbm_structure part = {whole.kind, wbm_max(whole.from + lap * length, 0),
                                    wbm_min(whole.to + lap * length, length), whole.side};
        if (part.from < part.to) WBM_APPEND(&work->arena, &work->lengths, part);
    }
}

static void add_support(structure_list *work, wbm_support support, double from, double to) {
    if (support == WBM_ON_GROUND) return;
    add_length(work, (wbm_structure){support == WBM_ON_BRIDGE ? WBM_STRUCTURE_BRIDGE : WBM_STRUCTURE_TUNNEL, from, to});
}

static void add_road_works(structure_list *work, const wbm_works *works) {
    const wbm_site_bay *bays = works->site->bays;
    for (size_t i = 0; i < works->site->bay_count; i++)
        add_support(work, works->plan[i].support, bays[i].from, bays[i].to);
    for (size_t i = 0; i < works->walls.count; i++) {
        const wbm_wall_panel *panel = &works->walls.panels[i];
        add_length(work, (wbm_structure){WBM_STRUCTURE_WALL, bays[panel->bay].from, bays[panel->bay].to,
                                         panel->part ? 1 : -1});
    }
}

/* A panel in a junction belongs to the road whose centreline is nearest. A road that ends on it there takes none away.
 */
static wbm_status add_junction_panel(structure_list *work, const wbm_member *member, const wbm_wall_panel *panel,
                                     wbm_error *error) {
    wbm_nearest nearest[WBM_PANEL_ROWS], any = {0};
    for (int k = 0; k < WBM_PANEL_ROWS; k++) {
        const wbm_vec3 edge = panel->rows[k].edge;
        const wbm_position place = {edge.x, edge.z, WBM_SOME(edge.y)};
        WBM_TRY(wbm_snapshot_nearest(work->snapshot, member->road->id, place, &nearest[k], error));
        if (k == 1) WBM_TRY(wbm_snapshot_nearest(work->snapshot, (wbm_road){0}, place, &any, error));
    }
    if (nearest[1].distance > any.distance + WALL_SEAM) return WBM_OK;
    const double a = wbm_on_lap_of(member->road->alignment, member->range, nearest[0].s),
                 b = wbm_on_lap_of(member->road->alignment, member->range, nearest[WBM_PANEL_ROWS - 1].s);
    add_length(work, (wbm_structure){WBM_STRUCTURE_WALL, wbm_max(wbm_min(a, b), member->range.from),
                                     wbm_min(wbm_max(a, b), member->range.to), nearest[1].offset < 0 ? -1 : 1});
    return WBM_OK;
}

/* It reaches from its mouth to the road's middle, so that those of the two sides join. In a junction, it belongs to the
 * road whose centreline is nearest. */
static wbm_status add_culvert(structure_list *work, const wbm_culvert_mouth *mouth, wbm_error *error) {
    const wbm_position place = {mouth->edge.x, mouth->edge.z, WBM_SOME(mouth->edge.y)};
    wbm_nearest own, any;
    WBM_TRY(wbm_snapshot_nearest(work->snapshot, work->road->aligned->id, place, &own, error));
    WBM_TRY(wbm_snapshot_nearest(work->snapshot, (wbm_road){0}, place, &any, error));
    if (own.distance > any.distance + WALL_SEAM) return WBM_OK;
    const double middle = own.s - own.offset * wbm_xz_dot(wbm_xz_of(mouth->outward), wbm_xz_of(mouth->along));
    add_length(work, (wbm_structure){WBM_STRUCTURE_CULVERT, wbm_min(own.s, middle) - mouth->half_span,
                                     wbm_max(own.s, middle) + mouth->half_span});
    return WBM_OK;
}

static wbm_status add_works(void *user, const wbm_placed_works *placed, const wbm_incidence *incidence,
                            wbm_error *error) {
    structure_list *work = user;
    const wbm_works *works = placed->works;
    if (works && !incidence) add_road_works(work, works);
    for (size_t i = 0; works && i < works->site->mouth_count; i++) {
        const wbm_culvert_mouth *mouth = &works->site->mouths[i];
        if (works->plan[mouth->bay].support == WBM_ON_GROUND) WBM_TRY(add_culvert(work, mouth, error));
    }
    if (!works || !incidence) return WBM_OK;
    add_support(work, works->plan->support, incidence->member->range.from, incidence->member->range.to);
    for (size_t k = 0; k < works->walls.count; k++)
        WBM_TRY(add_junction_panel(work, incidence->member, &works->walls.panels[k], error));
    return WBM_OK;
}

static wbm_status list_lengths(void *user, wbm_error *error) {
    structure_list *work = user;
    if (!work->snapshot->land.landscape.terrain) return WBM_OK;
    return wbm_visit_road_works(&work->arena, work->snapshot, work->road, add_works, work, error);
}

static int by_start(const void *first, const void *second) {
    const wbm_structure *a = first, *b = second;
    if (a->from != b->from) return WBM_COMPARE(a->from, b->from);
    if (a->side != b->side) return WBM_COMPARE(a->side, b->side);
    return a->to != b->to ? WBM_COMPARE(a->to, b->to) : WBM_COMPARE(a->kind, b->kind);
}

static int by_side(const void *first, const void *second) {
    const wbm_structure *a = first, *b = second;
    return a->side != b->side ? WBM_COMPARE(a->side, b->side) : by_start(a, b);
}

/* Joins the lengths that run on from each other, and gives how many are left. */
static size_t merge_lengths(wbm_structure *lengths, size_t count) {
    wbm_sort(lengths, count, sizeof *lengths, by_side);
    size_t kept = 0;
    for (size_t i = 0; i < count;) {
        wbm_structure whole = lengths[i++];
        const double seam = whole.kind == WBM_STRUCTURE_WALL ? WALL_SEAM : SEAM;
        for (; i < count && lengths[i].kind == whole.kind && lengths[i].side == whole.side &&
               lengths[i].from < whole.to + seam;
             i++)
            whole.to = wbm_max(whole.to, lengths[i].to);
        if (whole.to - whole.from >= seam) lengths[kept++] = whole;
    }
    wbm_sort(lengths, kept, sizeof *lengths, by_start);
    return kept;
}

wbm_status wbm_snapshot_visit_structures(const wbm_snapshot *snapshot, wbm_road road,
                                         void (*visit)(void *user, const wbm_structure *structure), void *user,
                                         wbm_error *error) {
    structure_list work = {snapshot, .arena.allocator = snapshot->context->allocator};
    WBM_TRY(wbm_snapshot_planned_road(snapshot, road, &work.road, error));
    const wbm_status status = wbm_arena_run(&work.arena, list_lengths, &work, error);
    const size_t count = status == WBM_OK ? merge_lengths(work.lengths.items, work.lengths.count) : 0;
    for (size_t i = 0; i < count; i++) visit(user, &work.lengths.items[i]);
    wbm_arena_free(&work.arena);
    return status;
}
