/* Decides where a site has retaining walls, and gives their cross-sections.
 *
 * The bare ground is sampled at the verge of each edge of a chain, and an edge wants a wall where that lies too far
 * over or under it. As for bridges, short gaps are then closed and short runs opened away, and the chain reaches
 * further than these rules look, so both sides of a seam agree.
 *
 * A cut wall's top follows the ground behind it. Near its ends that is not the bare ground: the cut of the next edge
 * runs round the wall's end as a cone. The top follows the lower of the two, and so falls to the verge as a wing wall
 * does. */
#include "base/assert.h"
#include "base/error.h"
#include "structures/edge_chain.h"
#include "structures/wall.h"

/* Millimetres along the edge. */
enum {
    LEAST_GAP = 12000,    /* Two walls of one kind with less between them are one. */
    LEAST_RUN = 8000,     /* A shorter one is not built. */
    LONGEST_WING = 40000, /* A cut that ends further away is taken to leave a wall's top alone. */
};

/* Metres. */
#define CHAIN_REACH ((LEAST_GAP + LEAST_RUN + LONGEST_WING) / 1000.0 + 3 * WBM_BAY_LENGTH)
#define UPSTAND 0.3       /* Of a wall's top over the ground that it holds. */
#define BACKFILL_LIFT 0.1 /* Over the bare ground, which is not flat between the samples. */
#define OVERHEAD 2.5      /* A road so far over the ground has room for its deck over a wall. */
#define OVER_ROOF 0.3     /* A wall's foot ends so far over a tunnel. */
/* Cells by which a foot lies deeper than a skirt would: coarse triangles that sink under the road also sink here. */
#define FOOTING_CELLS 8.0
#define LEAST_STEP 0.02 /* From one row to the next, or their faces would be slivers. */
#define GREATEST_MITRE 1.5
enum { BACKFILL_TRIES = 4 };

/* Of each row: the ground at its face, and under each point of its backfill. */
enum { ROW_SAMPLES = 1 + WBM_BACKFILL_POINTS };

typedef struct edge_state {
    const wbm_planned_bay *planned;
    int64_t start; /* Along the chain. */
    double ground; /* At its verge, if its design has walls, */
    double behind; /* and where a backfill would end. */
    wbm_wall_kind kind;
} edge_state;

typedef struct site_plan {
    const wbm_site *site;
    const wbm_planned_bay *bays;
} site_plan;

typedef struct planner {
    wbm_arena *arena;
    const wbm_site_map *map;
    WBM_ARRAY(site_plan) plans;
    WBM_ARRAY(wbm_wall_panel) panels;
    /* Of the chain in hand. */
    wbm_edge_chain chain;
    edge_state *states;
    wbm_wall_obstacles obstacles;
} planner;

/* The furthest that any part of a wall lies from its edge, before it is pushed. */
static double width_of(const wbm_design *design) {
    return design->slopes.verge + wbm_backfill_width(design) + WBM_BACKFILL_BEVEL;
}

double wbm_wall_reach(const wbm_design *design) {
    return wbm_design_has_walls(design) ? CHAIN_REACH + WBM_WALL_ROOM_REACH * width_of(design) : 0;
}

static const wbm_outer_edge *edge_at(const planner *plan, size_t index) {
    WBM_ASSERT(index < plan->chain.edges.count);
    return plan->chain.edges.items[index];
}

static const wbm_planned_bay *planned_bay_of(planner *plan, const wbm_outer_edge *edge) {
    size_t i = 0;
    while (i < plan->plans.count && plan->plans.items[i].site != edge->site) i++;
    if (i == plan->plans.count) {
        const site_plan made = {edge->site, wbm_site_plan(plan->arena, plan->map, edge->site)};
        WBM_APPEND(plan->arena, &plan->plans, made);
    }
    return plan->plans.items[i].bays + (edge->site->is_junction ? 0 : edge->bay);
}

/* At a share of an edge, as if no other joined it. */
static wbm_wall_room place_on(const wbm_outer_edge *edge, double t) {
    const wbm_xz place = wbm_xz_of(wbm_between(edge->ends[0], edge->ends[1], t));
    const wbm_xz outward = wbm_xz_add(wbm_xz_scale(edge->outward[0], 1 - t), wbm_xz_scale(edge->outward[1], t));
    return (wbm_wall_room){.edge = wbm_xz_at(place, wbm_lerp(edge->levels[0], edge->levels[1], t)),
                           .outward = wbm_xz_unit(outward),
                           .verge = edge->site->design->slopes.verge};
}

static wbm_wall_room room_on(const planner *plan, size_t index, double t) {
    wbm_wall_room room = place_on(edge_at(plan, index), t);
    room.obstacles = &plan->obstacles;
    room.highest = wbm_max(room.edge.y, wbm_max(plan->states[index].ground, plan->states[index].behind)) + OVERHEAD;
    return room;
}

/* Sets each edge's `ground`, and the wall that this asks for. */
static wbm_status sample_verges(planner *plan, bool *has_walls, wbm_error *error) {
    const size_t count = plan->chain.edges.count;
    wbm_xz *places = WBM_ARENA_NEW(plan->arena, wbm_xz, 2 * count);
    float *heights = WBM_ARENA_NEW(plan->arena, float, 2 * count);
    for (size_t i = 0; i < count; i++) {
        const wbm_wall_room middle = place_on(edge_at(plan, i), 0.5);
        places[i] = wbm_xz_along(wbm_xz_of(middle.edge), middle.outward, middle.verge);
        places[count + i] =
            wbm_xz_along(wbm_xz_of(middle.edge), middle.outward, width_of(edge_at(plan, i)->site->design));
    }
    WBM_TRY(wbm_landscape_heights(plan->map->landscape, places, 2 * count, heights, error));
    plan->states = WBM_ARENA_NEW(plan->arena, edge_state, count);
    for (size_t i = 0; i < count; i++) {
        const wbm_outer_edge *edge = edge_at(plan, i);
        const double rise = heights[i] - (edge->levels[0] + edge->levels[1]) / 2;
        edge_state *state = &plan->states[i];
        state->start = i ? state[-1].start + edge_at(plan, i - 1)->length : 0;
        state->ground = heights[i];
        state->behind = heights[count + i];
        if (fabs(rise) > edge->site->design->wall_above) state->kind = rise > 0 ? WBM_CUT_WALL : WBM_FILL_WALL;
        *has_walls |= state->kind != WBM_NO_WALL;
    }
    return WBM_OK;
}

static void find_neighbours(planner *plan) {
    wbm_area area = wbm_area_of(WBM_NO_BOUNDS);
    for (size_t i = 0; i < plan->chain.edges.count; i++) {
        const wbm_outer_edge *edge = edge_at(plan, i);
        const double reach = WBM_BAY_LENGTH + WBM_WALL_ROOM_REACH * width_of(edge->site->design);
        area = wbm_area_union(area, wbm_area_around(wbm_xz_of(edge->ends[0]), reach));
        plan->states[i].planned = planned_bay_of(plan, edge);
    }
    plan->obstacles = wbm_wall_obstacles_in(plan->arena, plan->map, area);
}

static bool may_have(const planner *plan, size_t index, wbm_wall_kind kind) {
    if (!wbm_design_has_walls(edge_at(plan, index)->site->design) ||
        plan->states[index].planned->support != WBM_ON_GROUND)
        return false;
    for (int k = 0; k < WBM_PANEL_ROWS; k++) {
        const wbm_wall_room room = room_on(plan, index, k / (WBM_PANEL_ROWS - 1.0));
        wbm_xz point;
        if (!wbm_wall_room_offset(&room, room.verge, &point) ||
            (kind == WBM_CUT_WALL && !wbm_wall_room_offset(&room, room.verge + WBM_WALL_THICKNESS, &point)))
            return false;
    }
    return true;
}

/* Where the run of edges of one kind ends that starts at `first`. */
static size_t run_end(const planner *plan, size_t first, int64_t *length) {
    size_t end = first;
    for (*length = 0; end < plan->chain.edges.count && plan->states[end].kind == plan->states[first].kind; end++)
        *length += edge_at(plan, end)->length;
    return end;
}

static void choose_walls(const planner *plan) {
    edge_state *states = plan->states;
    const size_t count = plan->chain.edges.count;
    int64_t length = 0;
    for (size_t i = 0; i < count; i++) {
        if (states[i].kind != WBM_NO_WALL && !may_have(plan, i, states[i].kind)) states[i].kind = WBM_NO_WALL;
    }
    for (size_t first = 0, end = 0; first < count; first = end) {
        end = run_end(plan, first, &length);
        bool closes = states[first].kind == WBM_NO_WALL && first > 0 && end < count && length < LEAST_GAP &&
                      states[first - 1].kind == states[end].kind;
        for (size_t i = first; closes && i < end; i++) closes = may_have(plan, i, states[end].kind);
        for (size_t i = first; closes && i < end; i++) states[i].kind = states[end].kind;
    }
    for (size_t first = 0, end = 0; first < count; first = end) {
        end = run_end(plan, first, &length);
        for (size_t i = first; length < LEAST_RUN && i < end; i++) states[i].kind = WBM_NO_WALL;
    }
}

/* How high an edge's cut leaves the ground at a place, as the tiles will have it. */
static double cut_of(const wbm_outer_edge *edge, const wbm_planned_bay *planned, wbm_xz place) {
    const wbm_site *site = edge->site;
    if (planned->support == WBM_IN_TUNNEL && !planned->is_portal) return INFINITY;
    const double t = wbm_xz_project(wbm_xz_of(edge->ends[0]), wbm_xz_of(edge->ends[1]), place);
    wbm_wall_room from = place_on(edge, t);
    const float *reaches = site->bays[edge->bay].shape.reach;
    double reach = wbm_max(reaches[0], reaches[1]);
    if (planned->is_portal) {
        /* The cut starts at the top of the block round the mouth. */
        const double margin = wbm_min(wbm_portal_size_of(site->design).margin, planned->room[edge->part]);
        const double aside = wbm_xz_dot(wbm_xz_sub(place, wbm_xz_of(from.edge)), from.outward);
        from.edge = wbm_along(from.edge, wbm_xz_at(from.outward, 0), wbm_clamp(aside, 0, margin));
        from.edge.y += site->roof + WBM_PORTAL_ROOF - WBM_PORTAL_LIP;
        reach = WBM_ROOF_REACH;
    }
    const double run = wbm_slope_run(wbm_xz_distance(place, wbm_xz_of(from.edge)) - from.verge, reach);
    return from.edge.y - WBM_ROAD_CLEARANCE + run * site->design->slopes.cut;
}

/* Lowers the ground at a row's places to the cuts that run round the ends of walls. The row lies `along` the chain. */
static void cut_round_ends(const planner *plan, int64_t along, const wbm_xz *places, double ground[ROW_SAMPLES]) {
    const size_t count = plan->chain.edges.count;
    for (size_t i = 0; i < count; i++) {
        const edge_state *state = &plan->states[i];
        const bool is_held = state->kind == WBM_CUT_WALL;
        const bool stops[2] = {i == 0 && plan->chain.stops[0], i + 1 == count && plan->chain.stops[1]};
        if ((is_held && !stops[0] && !stops[1]) || state->start - along > LONGEST_WING ||
            along - state->start - edge_at(plan, i)->length > LONGEST_WING)
            continue;
        wbm_outer_edge edge = *edge_at(plan, i);
        /* Where the road itself ends, the cut runs round from that point. */
        if (is_held) {
            edge.ends[stops[0]] = edge.ends[!stops[0]];
            edge.levels[stops[0]] = edge.levels[!stops[0]];
        }
        for (int k = 0; k < ROW_SAMPLES; k++) ground[k] = wbm_min(ground[k], cut_of(&edge, state->planned, places[k]));
    }
}

static wbm_panel_end end_of(const planner *plan, size_t index, int end) {
    if (index == (end ? plan->chain.edges.count - 1 : 0)) return WBM_PANEL_ENDS_WITH_ROAD;
    const size_t next = end ? index + 1 : index - 1;
    const bool is_alike =
        plan->states[next].kind == plan->states[index].kind &&
        edge_at(plan, next)->site->design->slopes.verge == edge_at(plan, index)->site->design->slopes.verge;
    return is_alike ? WBM_PANEL_GOES_ON : WBM_PANEL_ENDS;
}

/* Where edge `second` follows the one before it. The sites of both find the same. */
static wbm_wall_room room_between(const planner *plan, size_t second) {
    const wbm_wall_room before = room_on(plan, second - 1, 1);
    wbm_wall_room room = room_on(plan, second, 0);
    const wbm_xz middle = wbm_xz_unit(wbm_xz_add(before.outward, room.outward));
    room.outward = wbm_xz_scale(middle, 1 / wbm_max(wbm_xz_dot(middle, room.outward), 1 / GREATEST_MITRE));
    room.edge.y = (before.edge.y + room.edge.y) / 2;
    room.highest = wbm_max(before.highest, room.highest);
    return room;
}

/* Seen from above. Where there is no room for all the backfill, it takes as much as fits. */
static wbm_wall_row lay_row(wbm_wall_room room, const wbm_design *design, wbm_wall_kind kind) {
    wbm_wall_row row = {room.edge, .outward = wbm_xz_unit(room.outward)};
    if (!wbm_wall_room_offset(&room, room.verge, &row.face))
        row.face = wbm_xz_along(wbm_xz_of(room.edge), row.outward, room.verge);
    const wbm_xz across = wbm_xz_sub(row.face, wbm_xz_of(room.edge));
    if (kind == WBM_FILL_WALL) {
        row.back = wbm_xz_along(row.face, across, -wbm_min(WBM_WALL_THICKNESS / room.verge, 0.5));
    } else if (!wbm_wall_room_offset(&room, room.verge + WBM_WALL_THICKNESS, &row.back)) {
        row.back = wbm_xz_along(row.face, row.outward, WBM_WALL_THICKNESS);
    }
    wbm_xz last = row.rear = row.back;
    for (int tries = BACKFILL_TRIES; kind == WBM_CUT_WALL && tries > 0; tries--) {
        const double width = wbm_lerp(WBM_WALL_THICKNESS, wbm_backfill_width(design), (double)tries / BACKFILL_TRIES);
        if (wbm_wall_room_offset(&room, room.verge + width, &last)) {
            if (!wbm_wall_room_offset(&room, room.verge + width + WBM_BACKFILL_BEVEL, &row.rear)) row.rear = last;
            break;
        }
        last = row.back;
    }
    for (int k = 0; k < WBM_BACKFILL_POINTS; k++) {
        const double share = k / (WBM_BACKFILL_POINTS - 1.0);
        row.backfill[k] = wbm_xz_at(wbm_xz_along(row.back, wbm_xz_sub(last, row.back), share), 0);
    }
    return row;
}

static wbm_xz not_behind(wbm_xz point, wbm_xz before, wbm_xz forward) {
    return wbm_xz_dot(wbm_xz_sub(point, before), forward) < LEAST_STEP ? before : point;
}

/* The points that gather in a corner lie near each other, but in any order. Those that would fold a face back wait. */
static void keep_in_order(wbm_wall_row *row, const wbm_wall_row *before) {
    const wbm_xz forward = wbm_xz_scale(wbm_xz_right(wbm_xz_unit(wbm_xz_add(row->outward, before->outward))), -1);
    row->face = not_behind(row->face, before->face, forward);
    row->back = not_behind(row->back, before->back, forward);
    row->rear = not_behind(row->rear, before->rear, forward);
    for (int k = 0; k < WBM_BACKFILL_POINTS; k++)
        row->backfill[k] =
            wbm_xz_at(not_behind(wbm_xz_of(row->backfill[k]), wbm_xz_of(before->backfill[k]), forward), 0);
}

static wbm_wall_panel lay_panel(const planner *plan, size_t index) {
    const wbm_outer_edge *edge = edge_at(plan, index);
    wbm_wall_panel panel = {.bay = edge->bay, .part = edge->part, .kind = plan->states[index].kind};
    for (int end = 0; end < 2; end++) {
        panel.ends[end] = (uint16_t)end_of(plan, index, end);
        const wbm_wall_room room =
            panel.ends[end] == WBM_PANEL_GOES_ON ? room_between(plan, index + (size_t)end) : room_on(plan, index, end);
        panel.rows[end ? WBM_PANEL_ROWS - 1 : 0] = lay_row(room, edge->site->design, panel.kind);
    }
    panel.rows[1] = lay_row(room_on(plan, index, 0.5), edge->site->design, panel.kind);
    /* The rows at a site's seams stay as they are, as the site beyond has them too. */
    if (index > plan->chain.first && panel.ends[0] == WBM_PANEL_GOES_ON)
        panel.rows[0] = plan->panels.items[plan->panels.count - 1].rows[2];
    keep_in_order(&panel.rows[1], &panel.rows[0]);
    if (index + 1 < plan->chain.end) keep_in_order(&panel.rows[2], &panel.rows[1]);
    return panel;
}

static void raise_row(const planner *plan, size_t index, int number, wbm_wall_row *row, const wbm_xz *places,
                      const float *bare) {
    const wbm_outer_edge *edge = edge_at(plan, index);
    const edge_state *state = &plan->states[index];
    const double lowest = wbm_min(row->edge.y, bare[0]);
    const wbm_bay under = {.along_x = 1, .y = {(float)lowest, (float)lowest}};
    const double tunnel =
        wbm_look_beneath(&plan->obstacles.sites, &under, row->face, wbm_backfill_width(edge->site->design)).tunnel;
    row->foot = wbm_clamp(tunnel + OVER_ROOF, lowest - state->planned->skirt - FOOTING_CELLS * edge->site->design->cell,
                          lowest - OVER_ROOF);
    row->top = row->edge.y + UPSTAND;
    if (state->kind != WBM_CUT_WALL) return;
    double ground[ROW_SAMPLES];
    for (int k = 0; k < ROW_SAMPLES; k++) ground[k] = bare[k];
    cut_round_ends(plan, state->start + edge->length * number / (WBM_PANEL_ROWS - 1), places, ground);
    for (int k = 0; k < WBM_BACKFILL_POINTS; k++)
        row->backfill[k].y = wbm_max(ground[1 + k] + BACKFILL_LIFT, row->foot + 2 * WBM_BACKFILL_BEVEL);
    row->top = wbm_max(row->top, wbm_max(ground[0], row->backfill[0].y - BACKFILL_LIFT) + UPSTAND);
}

/* Gives their heights to the panels from `first` on, which are those of the chain in hand. */
static wbm_status raise_panels(planner *plan, size_t first, wbm_error *error) {
    const size_t count = (plan->panels.count - first) * WBM_PANEL_ROWS * ROW_SAMPLES;
    if (!count) return WBM_OK;
    wbm_wall_panel *panel = plan->panels.items + first;
    wbm_xz *places = WBM_ARENA_NEW(plan->arena, wbm_xz, count);
    float *ground = WBM_ARENA_NEW(plan->arena, float, count);
    for (size_t i = 0; i < count; i++) {
        const wbm_wall_row *row = &panel[i / ROW_SAMPLES / WBM_PANEL_ROWS].rows[i / ROW_SAMPLES % WBM_PANEL_ROWS];
        places[i] = i % ROW_SAMPLES ? wbm_xz_of(row->backfill[i % ROW_SAMPLES - 1]) : row->face;
    }
    WBM_TRY(wbm_landscape_heights(plan->map->landscape, places, count, ground, error));
    for (size_t index = plan->chain.first; index < plan->chain.end; index++) {
        if (plan->states[index].kind == WBM_NO_WALL) continue;
        for (int k = 0; k < WBM_PANEL_ROWS; k++, places += ROW_SAMPLES, ground += ROW_SAMPLES)
            raise_row(plan, index, k, &panel->rows[k], places, ground);
        /* A coping runs straight over a hollow. */
        panel->rows[1].top = wbm_max(panel->rows[1].top - BACKFILL_LIFT, (panel->rows[0].top + panel->rows[2].top) / 2);
        panel++;
    }
    return WBM_OK;
}

wbm_status wbm_site_walls(wbm_arena *arena, const wbm_site_map *map, const wbm_site *site, const wbm_planned_bay *plan,
                          wbm_walls *walls, wbm_error *error) {
    *walls = (wbm_walls){0};
    if (!wbm_design_has_walls(site->design)) return WBM_OK;
    planner work = {arena, map};
    WBM_APPEND(arena, &work.plans, (site_plan){site, plan});
    const wbm_edge_chains chains = wbm_site_edge_chains(arena, map, site, CHAIN_REACH);
    for (size_t k = 0; k < chains.count; k++) {
        bool has_walls = false;
        work.chain = chains.items[k];
        WBM_TRY(sample_verges(&work, &has_walls, error));
        if (!has_walls) continue;
        find_neighbours(&work);
        choose_walls(&work);
        const size_t first = work.panels.count;
        for (size_t i = work.chain.first; i < work.chain.end; i++) {
            if (work.states[i].kind == WBM_NO_WALL) continue;
            const wbm_wall_panel panel = lay_panel(&work, i);
            WBM_APPEND(arena, &work.panels, panel);
        }
        WBM_TRY(raise_panels(&work, first, error));
    }
    *walls = (wbm_walls){work.panels.items, work.panels.count};
    return WBM_OK;
}
