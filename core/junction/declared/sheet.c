/* Raises a mosaic into one sheet.
 *
 * A point's height is that of the node's carriageways there, plus the relief of a triangle's band. Round each point the
 * triangles' reliefs are sorted into levels, and each level is a vertex. Where two triangles differ in their levels, an
 * upright face joins them, through every level between, so that no vertex lies in the middle of an edge.
 *
 * A collar is zipped between a mouth, with whatever vertices that has got, and its arm's own ring. */
#include "junction/declared/mosaic.h"
#include "junction/fallbacks.h"

/* Metres: reliefs that differ by less are one level. */
#define LEAST_STEP 0.02

typedef struct raiser {
    const wbm_mosaic *mosaic;
    wbm_arena *arena;
    wbm_builder *builder;
    wbm_sheet sheet;
    uint32_t *vertex_of;   /* For each half edge with ground: at its start. */
    bool *is_collared;     /* For each half edge. */
    WBM_ARRAY(int) climbs; /* For each vertex: how often a face's edge runs up to the next, less how often down. */
    WBM_ARRAY(uint32_t) fan;
    WBM_ARRAY(double) reliefs, levels;
} raiser;

static uint32_t next_around(const wbm_triangulation *mesh, uint32_t edge) {
    return mesh->edges[wbm_previous_edge(edge)].twin;
}

static uint32_t add_vertex(raiser *work, wbm_vec3 position) {
    WBM_APPEND(work->arena, &work->sheet.vertices, position);
    WBM_APPEND(work->arena, &work->climbs, 0);
    return (uint32_t)work->sheet.vertices.count - 1;
}

static size_t level_of(const raiser *work, size_t corner) {
    return wbm_last_at_or_below(work->levels.items, work->levels.count, sizeof(double), work->reliefs.items[corner]);
}

/* Whether the ground round the point rises past a level twice. Two faces would then share an edge both ways round. */
static bool is_pinched(const raiser *work, size_t level) {
    size_t rises = 0;
    for (size_t i = 0; i < work->fan.count; i++)
        rises += level_of(work, i) < level && level_of(work, (i + 1) % work->fan.count) >= level;
    return rises > 1;
}

static void list_levels(raiser *work) {
    work->levels.count = 0;
    bool are_alike = true;
    for (size_t i = 0; i < work->reliefs.count; i++) {
        are_alike &= work->reliefs.items[i] == work->reliefs.items[0];
        WBM_APPEND(work->arena, &work->levels, work->reliefs.items[i]);
    }
    double *levels = work->levels.items;
    if (!are_alike) wbm_sort(levels, work->levels.count, sizeof *levels, wbm_compare_doubles);
    size_t count = 1;
    for (size_t i = 1; i < work->levels.count; i++) {
        if (levels[i] >= levels[count - 1] + LEAST_STEP) levels[count++] = levels[i];
    }
    work->levels.count = count;
    for (size_t i = count; i-- > 1;) {
        if (is_pinched(work, i)) memmove(levels + i, levels + i + 1, (--work->levels.count - i) * sizeof *levels);
    }
}

static void raise_point(raiser *work, uint32_t point) {
    const wbm_mosaic *mosaic = work->mosaic;
    const uint32_t first = mosaic->mesh.leaving[point];
    const wbm_xz place = wbm_mosaic_place(mosaic, first);
    work->fan.count = work->reliefs.count = 0;
    const wbm_band *last = NULL;
    double relief = 0;
    uint32_t edge = first;
    do {
        const wbm_band_step owner = mosaic->owners[edge / 3];
        if (wbm_mosaic_has_ground(mosaic, edge)) {
            if (owner.band != last) relief = wbm_band_is_lane(owner.band) ? 0 : wbm_band_locate(owner, place).relief;
            last = owner.band;
            WBM_APPEND(work->arena, &work->fan, edge);
            WBM_APPEND(work->arena, &work->reliefs, relief);
        }
        edge = next_around(&mosaic->mesh, edge);
    } while (edge != first);
    if (!work->fan.count) return;
    list_levels(work);
    const double base = mosaic->is_level ? mosaic->plan->node->position.y : wbm_plan_height(mosaic->plan, place);
    const uint32_t lowest = (uint32_t)work->sheet.vertices.count;
    for (size_t i = 0; i < work->levels.count; i++)
        add_vertex(work, wbm_snapped(wbm_xz_at(place, base + work->levels.items[i])));
    for (size_t i = 0; i < work->fan.count; i++)
        work->vertex_of[work->fan.items[i]] = lowest + (uint32_t)level_of(work, i);
}

/* Gives the next vertex of a point on the way to another of its levels, and counts that step. */
static uint32_t climb(const raiser *work, uint32_t from, uint32_t to) {
    work->climbs.items[from < to ? from : from - 1] += from < to ? 1 : -1;
    return from < to ? from + 1 : from - 1;
}

static void add_triangle(raiser *work, wbm_sheet_triangle triangle) {
    WBM_APPEND(work->arena, &work->sheet.triangles, triangle);
}

static void add_face(raiser *work, uint32_t edge, uint32_t twin) {
    const uint32_t own[2] = {work->vertex_of[edge], work->vertex_of[wbm_next_edge(edge)]},
                   other[2] = {work->vertex_of[wbm_next_edge(twin)], work->vertex_of[twin]};
    const wbm_slot *slot = work->mosaic->owners[(own[0] + own[1] > other[0] + other[1] ? edge : twin) / 3].band->kerb;
    for (uint32_t at = own[0], next = 0; at != other[0]; at = next) {
        next = climb(work, at, other[0]);
        add_triangle(work, (wbm_sheet_triangle){{own[1], at, next}, .slot = slot});
    }
    for (uint32_t at = other[1], next = 0; at != own[1]; at = next) {
        next = climb(work, at, own[1]);
        add_triangle(work, (wbm_sheet_triangle){{other[0], at, next}, .slot = slot});
    }
}

/* A vertex on one of the two lines of a collar. */
typedef struct tooth {
    uint32_t vertex;
    double along;        /* The mouth. */
    wbm_band_step owner; /* Of the ground from the last one up to it. */
    const wbm_slot *slot;
} tooth;

typedef WBM_ARRAY(tooth) teeth;

typedef struct collar {
    const wbm_ribbon *ribbon;
    wbm_xz start, direction; /* Of its mouth, which has the mosaic on its left. */
    wbm_xz finish;
    teeth mouth, ring;
} collar;

static void add_tooth(const raiser *work, const collar *own, teeth *list, tooth made, wbm_xz place) {
    made.along = wbm_xz_dot(wbm_xz_sub(place, own->start), own->direction);
    if (list->count) made.along = wbm_max(made.along, list->items[list->count - 1].along);
    WBM_APPEND(work->arena, list, made);
}

/* The side of a mouth that leaves a point, or WBM_NO_EDGE if that has not ground on one side only. */
static uint32_t mouth_edge_from(const wbm_mosaic *mosaic, uint32_t point, uint32_t tag) {
    const uint32_t first = mosaic->mesh.leaving[point];
    uint32_t edge = first;
    while (mosaic->mesh.edges[edge].tag != tag) {
        edge = next_around(&mosaic->mesh, edge);
        if (edge == first) return WBM_NO_EDGE;
    }
    const bool is_open =
        wbm_mosaic_has_ground(mosaic, edge) && !wbm_mosaic_has_ground(mosaic, mosaic->mesh.edges[edge].twin);
    return is_open ? edge : WBM_NO_EDGE;
}

static uint32_t point_at(const wbm_mosaic *mosaic, wbm_xz place) {
    const wbm_int_point wanted = wbm_int_point_at(mosaic->plan->origin, place);
    uint32_t i = 0;
    while (i + 1 < mosaic->mesh.point_count && !wbm_int_points_equal(mosaic->mesh.points[i], wanted)) i++;
    return mosaic->mesh.vertex_of[i];
}

/* False, with nothing changed, if other ground lies across the mouth. */
static bool follow_mouth(raiser *work, collar *own) {
    const wbm_mosaic *mosaic = work->mosaic;
    const uint32_t tag = (uint32_t)(own->ribbon - mosaic->plan->ribbons) + 1, last = point_at(mosaic, own->finish);
    work->fan.count = 0;
    for (uint32_t point = point_at(mosaic, own->start); point != last;) {
        const uint32_t edge = mouth_edge_from(mosaic, point, tag);
        if (edge == WBM_NO_EDGE || work->fan.count > mosaic->mesh.point_count) return false;
        WBM_APPEND(work->arena, &work->fan, edge);
        point = mosaic->mesh.edges[wbm_next_edge(edge)].from;
    }
    for (size_t i = 0; i < work->fan.count; i++) {
        const uint32_t edge = work->fan.items[i], next = wbm_next_edge(edge), start = work->vertex_of[edge];
        const wbm_xz place = wbm_mosaic_place(mosaic, edge);
        if (i == 0) add_tooth(work, own, &own->mouth, (tooth){start}, place);
        for (uint32_t at = own->mouth.items[own->mouth.count - 1].vertex; at != start;) {
            /* The collar's edge runs against the mouth's. */
            const uint32_t step = at < start ? at + 1 : at - 1;
            climb(work, step, at);
            add_tooth(work, own, &own->mouth, (tooth){at = step}, place);
        }
        add_tooth(work, own, &own->mouth, (tooth){work->vertex_of[next], .owner = mosaic->owners[edge / 3]},
                  wbm_mosaic_place(mosaic, next));
        work->is_collared[edge] = true;
    }
    return work->fan.count > 0;
}

/* A slice's own vertices, in the order of the mouth. */
static teeth teeth_of_slice(raiser *work, const collar *own, const wbm_slice *slice, const wbm_ground_row *row) {
    const int end = own->ribbon->member->has_arm[1];
    const wbm_line *ground = &slice->layout->zone->morph->ends[slice->station.blend.weight >= 0.5].ground;
    teeth list = {0};
    for (size_t k = 0; k < ground->count; k++) {
        const size_t i = end ? ground->count - 1 - k : k;
        const wbm_vec3 position = wbm_frame_vertex(&slice->station.frame, slice->points[i]);
        if (k && wbm_vec3_equal(position, work->sheet.vertices.items[work->sheet.vertices.count - 1])) continue;
        const tooth made = {add_vertex(work, position),
                            .slot = k ? wbm_edge_look(&ground->edges[i - !end]).slot : NULL};
        add_tooth(work, own, &list, made, row->places[i]);
    }
    return list;
}

static void add_rim(const raiser *work, uint32_t from, uint32_t to) {
    wbm_builder_rim(work->builder, work->sheet.vertices.items[from], work->sheet.vertices.items[to]);
}

static void zip(raiser *work, const collar *own) {
    const tooth *mouth = own->mouth.items, *mouth_end = mouth + own->mouth.count - 1;
    const tooth *ring = own->ring.items, *ring_end = ring + own->ring.count - 1;
    add_rim(work, mouth->vertex, ring->vertex);
    add_rim(work, ring_end->vertex, mouth_end->vertex);
    while (mouth < mouth_end || ring < ring_end) {
        const double lead = mouth == mouth_end ? INFINITY
                            : ring == ring_end ? -INFINITY
                                               : mouth[1].along - ring[1].along;
        const bool takes_ring =
            fabs(lead) > WBM_FINEST_DETAIL ? lead > 0 : ring->along < mouth->along - WBM_FINEST_DETAIL;
        const wbm_slot *slot = (ring < ring_end ? ring + 1 : ring)->slot;
        /* The ground goes on as the mosaic has it, if that is the arm's own. */
        const tooth *beside =
            mouth < mouth_end && (!takes_ring || mouth->along <= ring->along + WBM_FINEST_DETAIL) ? mouth + 1 : mouth;
        const wbm_band_step owner =
            beside->owner.band && beside->owner.band->look.slot == slot ? beside->owner : (wbm_band_step){0};
        if (takes_ring) {
            add_triangle(work, (wbm_sheet_triangle){{mouth->vertex, ring->vertex, ring[1].vertex}, owner, slot});
            ring++;
        } else {
            add_triangle(work, (wbm_sheet_triangle){{mouth[1].vertex, mouth->vertex, ring->vertex}, owner, slot});
            mouth++;
        }
    }
}

static void add_collar(raiser *work, const wbm_ribbon *ribbon) {
    const int end = ribbon->member->has_arm[1];
    const wbm_slice *ring = &ribbon->slices.items[end ? ribbon->slices.count - 1 : 0];
    const wbm_ground_row row = wbm_mouth_row(work->mosaic->plan, ribbon);
    const size_t last = ring->layout->zone->morph->ends->ground.count - 1;
    collar own = {ribbon, row.places[end ? last : 0], .finish = row.places[end ? 0 : last]};
    own.direction = wbm_xz_unit(wbm_xz_sub(own.finish, own.start));
    own.ring = teeth_of_slice(work, &own, ring, &row);
    if (own.ring.count < 2) return;
    if (!follow_mouth(work, &own)) {
        wbm_slice mouth = ribbon->slices.items[ribbon->inner[end]];
        mouth.layout = ring->layout;
        mouth.points = row.points;
        own.mouth = teeth_of_slice(work, &own, &mouth, &row);
        for (size_t i = 1; i < own.mouth.count; i++)
            add_rim(work, own.mouth.items[i].vertex, own.mouth.items[i - 1].vertex);
        if (own.mouth.count > 1)
            WBM_APPEND(work->arena, &work->builder->notes,
                       (wbm_patch_note){WBM_FALLBACK_SPLIT_GROUND, mouth.station.frame.centre});
    }
    if (own.mouth.count) zip(work, &own);
}

wbm_sheet wbm_sheet_raise(const wbm_mosaic *mosaic, wbm_builder *builder) {
    const wbm_triangulation *mesh = &mosaic->mesh;
    const wbm_node_plan *plan = mosaic->plan;
    raiser work = {mosaic, plan->arena, builder,
                   .vertex_of = wbm_arena_alloc(plan->arena, mesh->edge_count, sizeof(uint32_t)),
                   .is_collared = WBM_ARENA_NEW(plan->arena, bool, mesh->edge_count)};
    WBM_ARENA_RESERVE(plan->arena, &work.sheet.triangles, mesh->edge_count / 3);
    for (uint32_t i = 0; i < mesh->point_count; i++) {
        if (mesh->vertex_of[i] == i) raise_point(&work, i);
    }
    for (size_t i = 0; i < plan->ribbon_count; i++) {
        if (wbm_arm_end(plan->ribbons[i].member) >= 0) add_collar(&work, &plan->ribbons[i]);
    }
    for (uint32_t edge = 0; edge < mesh->edge_count; edge++) {
        if (!wbm_mosaic_has_ground(mosaic, edge)) continue;
        const uint32_t twin = mesh->edges[edge].twin, *own = &work.vertex_of[edge];
        const wbm_band_step owner = mosaic->owners[edge / 3];
        if (edge % 3 == 0)
            add_triangle(&work, (wbm_sheet_triangle){{own[0], own[1], own[2]}, owner, owner.band->look.slot});
        if (!wbm_mosaic_has_ground(mosaic, twin)) {
            if (!work.is_collared[edge]) add_rim(&work, *own, work.vertex_of[wbm_next_edge(edge)]);
        } else if (edge < twin) {
            add_face(&work, edge, twin);
        }
    }
    for (uint32_t i = 0; i < work.climbs.count; i++) {
        if (work.climbs.items[i]) add_rim(&work, i + (work.climbs.items[i] < 0), i + (work.climbs.items[i] > 0));
    }
    return work.sheet;
}
