/* Tunnels: a lining with lights, and at each mouth a block that hides the hole in the terrain, with a portal on it. */
#include "structures/builder.h"

/* All in metres. */
#define FOUNDATION 3.0
#define WALL_PROUD (WBM_PORTAL_FRONT - ARCH_PROUD) /* Before the mouth, */
#define WALL_DEPTH 0.5                             /* and behind it. */
#define WALL_RISE 0.5                              /* Over the block. */
#define COPING 0.35
#define COPING_PROUD 0.2
#define ARCH_WIDTH 0.7
#define ARCH_PROUD 0.25
#define LAMP_DROP 0.3
#define LAMP_LENGTH 1.4
#define LAMP_WIDTH 0.36

static double block_top(const wbm_structure_builder *structure) { return structure->site->roof + WBM_PORTAL_ROOF; }

/* A lining has no wall on a side that it shares with the next tunnel, and its roof runs out level there. */
static bool is_open(const wbm_structure_section *lining, int side) {
    return lining->points[side ? 0 : lining->count - 1].h > 0;
}

static wbm_half_outline without_wall(const wbm_half_outline *half) {
    const wbm_uh crown = half->points[half->count - 1];
    return (wbm_half_outline){
        {{half->outermost, crown.h}, crown}, crown.u < half->outermost ? 2 : 1, half->outermost, half->innermost};
}

/* The section of a wall that the lining pierces. Its outer side comes first, from left to right. */
static wbm_structure_section wall_round(const wbm_structure_section *lining, const wbm_structure_section *outside) {
    wbm_structure_section wall = *outside;
    wall.innermost = lining->innermost;
    if (!is_open(lining, 1)) wbm_structure_section_add(&wall, (wbm_section_point){true, .drop = FOUNDATION});
    for (size_t i = 0; i < lining->count; i++) wbm_structure_section_add(&wall, lining->points[i]);
    if (!is_open(lining, 0)) wbm_structure_section_add(&wall, (wbm_section_point){false, .drop = FOUNDATION});
    return wall;
}

/* As wide as `margin` asks, where a road alongside leaves room for that. */
static wbm_structure_section box_of(const wbm_structure_builder *structure, const wbm_planned_bay *bay, double margin,
                                    double bottom, double top, double drop) {
    const double left = wbm_min(margin, bay->room[0]), right = wbm_min(margin, bay->room[1]);
    return (wbm_structure_section){{{false, false, left, bottom, drop},
                                    {false, false, left, top},
                                    {true, false, right, top},
                                    {true, false, right, bottom, drop}},
                                   4,
                                   .roof = structure->site->roof};
}

/* The same from the foundation up, but only from the roof on an open side. */
static wbm_structure_section box_round(const wbm_structure_builder *structure, const wbm_planned_bay *bay,
                                       const wbm_structure_section *lining, double margin, double top) {
    wbm_structure_section box = box_of(structure, bay, margin, 0, top, FOUNDATION);
    for (int side = 0; side < 2; side++) {
        if (!is_open(lining, side)) continue;
        box.points[side ? box.count - 1 : 0].h = lining->points[side ? 0 : lining->count - 1].h;
        box.points[side ? box.count - 1 : 0].drop = 0;
    }
    return box;
}

/* A band round the lining, which runs the other way so as to face outward. */
static wbm_structure_section arch_round(const wbm_structure_section *lining, double roof) {
    wbm_structure_section arch = {.innermost = lining->innermost, roof};
    for (size_t i = lining->count - 2; i > 0; i--) {
        wbm_section_point point = lining->points[i];
        const double rise = wbm_clamp(point.h / roof, 0, 1), upward = rise * rise * rise;
        point.u += ARCH_WIDTH * (1 - upward * upward);
        point.h += ARCH_WIDTH * upward;
        point.drop = i == 1 || i == lining->count - 2 ? FOUNDATION : 0;
        wbm_structure_section_add(&arch, point);
    }
    return arch;
}

static void sweep_between(wbm_structure_builder *structure, const wbm_structure_section *section, double a, double b) {
    wbm_structure_sweep(structure, section, wbm_min(a, b), wbm_max(a, b));
}

static void build_portal(wbm_structure_builder *structure, const wbm_planned_bay *bay,
                         const wbm_structure_section *lining, double s, double outward) {
    const wbm_portal_size size = wbm_portal_size_of(structure->design);
    const double front = s + outward * WALL_PROUD, back = s - outward * WALL_DEPTH,
                 top = block_top(structure) + WALL_RISE;
    const wbm_structure_section outside = box_round(structure, bay, lining, size.margin + COPING, top),
                                wall = wall_round(lining, &outside);
    sweep_between(structure, &outside, front, back);
    wbm_structure_cap(structure, &wall, front, outward);
    wbm_structure_cap(structure, &wall, back, -outward);

    wbm_structure_section coping = box_of(structure, bay, size.margin + COPING + COPING_PROUD, top, top + COPING, 0);
    wbm_structure_cap(structure, &coping, front + outward * COPING_PROUD, outward);
    wbm_structure_cap(structure, &coping, back - outward * COPING_PROUD, -outward);
    wbm_structure_section_add(&coping, coping.points[0]);
    sweep_between(structure, &coping, front + outward * COPING_PROUD, back - outward * COPING_PROUD);

    wbm_structure_use(structure, WBM_SLOT_LINING);
    if (is_open(lining, 0) || is_open(lining, 1)) {
        sweep_between(structure, lining, s, front);
        return;
    }
    const wbm_structure_section arch = arch_round(lining, structure->site->roof), band = wall_round(lining, &arch);
    sweep_between(structure, &arch, front, front + outward * ARCH_PROUD);
    wbm_structure_cap(structure, &band, front + outward * ARCH_PROUD, outward);
    sweep_between(structure, lining, s, front + outward * ARCH_PROUD);
}

static void build_blocks(wbm_structure_builder *structure, const wbm_structure_section *lining, size_t first,
                         size_t end) {
    const wbm_portal_size size = wbm_portal_size_of(structure->design);
    const wbm_site_bay *bays = structure->site->bays;
    wbm_structure_use(structure, WBM_SLOT_PORTAL);
    for (size_t from = first, to = first; from < end; from = to) {
        while (to < end && structure->plan[to].is_portal == structure->plan[from].is_portal) to++;
        if (!structure->plan[from].is_portal) continue;
        const wbm_structure_section outside = box_round(structure, &structure->plan[from], lining, size.margin,
                                                        block_top(structure)),
                                    wall = wall_round(lining, &outside);
        wbm_structure_sweep(structure, &outside, bays[from].from, bays[to - 1].to);
        if (structure->plan[from].beyond[0] == WBM_BEYOND_SAME)
            wbm_structure_cap(structure, &wall, bays[from].from, -1);
        if (structure->plan[to - 1].beyond[1] == WBM_BEYOND_SAME)
            wbm_structure_cap(structure, &wall, bays[to - 1].to, 1);
    }
}

static void hang_light(wbm_structure_builder *structure, wbm_vec3 under_roof, wbm_vec3 forward, wbm_vec3 up) {
    const wbm_transform place = {forward, up, wbm_cross(forward, up), wbm_along(under_roof, up, -LAMP_DROP)};
    WBM_APPEND(structure->builder.arena, &structure->lights, wbm_light_place(&structure->design->tunnel.light, &place));
    /* Its housing: a shallow trough that ends above the light. */
    wbm_vec3 rows[2][4];
    for (int k = 0; k < 8; k++) {
        const bool is_low = k % 4 == 1 || k % 4 == 2;
        const wbm_vec3 corner = {(k < 4 ? -0.5 : 0.5) * LAMP_LENGTH, is_low ? LAMP_DROP / 2 : LAMP_DROP,
                                 (k % 4 < 2 ? 0.5 : -0.5) * LAMP_WIDTH};
        rows[k / 4][k % 4] = wbm_transform_point(&place, corner);
    }
    wbm_structure_use(structure, WBM_SLOT_LAMP);
    wbm_structure_loft(structure, (const wbm_vec3 *)rows, 2, 4, 0);
    for (int end = 0; end < 2; end++) wbm_structure_face(structure, rows[end], 4, wbm_scale(forward, end ? 1 : -1));
}

static void hang_lights(wbm_structure_builder *structure, const wbm_structure_section *lining, size_t first,
                        size_t end) {
    const double every = structure->design->tunnel.light_every;
    const wbm_site *site = structure->site;
    for (size_t i = first; i < end && every > 0; i++) {
        const wbm_site_bay *bay = &site->bays[i];
        for (int64_t k = (int64_t)ceil(bay->from / every); (double)k * every < bay->to; k++) {
            if (site->is_junction) {
                const wbm_vec3 floor = wbm_bay_point(&bay->shape, site->origin,
                                                     ((double)k * every - bay->from) / (bay->to - bay->from), 0);
                hang_light(structure, wbm_along(floor, WBM_UP, structure->site->roof + WBM_CHAMBER_RISE),
                           (wbm_vec3){1, 0, 0}, WBM_UP);
                continue;
            }
            const wbm_ring ring = wbm_structure_ring(structure, (double)k * every);
            const wbm_vec3 right = wbm_structure_section_point(lining, lining->count / 2 - 1, &ring);
            hang_light(structure,
                       wbm_between(wbm_structure_section_point(lining, lining->count / 2, &ring), right, 0.5),
                       wbm_ring_facing(&ring), ring.up);
        }
    }
}

/* A chamber's ceiling follows the ground, so beside a high edge it is lower than the level roof of an arm. */
static void hang_lintel(wbm_structure_builder *structure, double s, double outward) {
    const wbm_ring ring = wbm_structure_ring(structure, s);
    const double fall = wbm_max(wbm_ring_sag(&ring, ring.left_edge), wbm_ring_sag(&ring, ring.right_edge));
    if (fall <= WBM_CHAMBER_RISE) return;
    const double roof = structure->site->roof, u = structure->design->tunnel.lining.outermost,
                 drop = fall - WBM_CHAMBER_RISE;
    const wbm_structure_section lintel = {
        {{false, false, u, roof, drop}, {false, false, u, roof}, {true, false, u, roof}, {true, false, u, roof, drop}},
        4,
        .roof = roof};
    wbm_structure_cap(structure, &lintel, s, outward);
    wbm_structure_cap(structure, &lintel, s, -outward);
}

/* A plan's numbers are floats, and its rounding of this tunnel's own size is no larger size. */
static double greater(double own, float other) { return other > (float)own ? other : own; }

static void close_end(wbm_structure_builder *structure, const wbm_structure_section *lining, size_t index, int end) {
    const wbm_planned_bay *bay = &structure->plan[index];
    const wbm_beyond beyond = bay->beyond[end];
    const double s = end ? structure->site->bays[index].to : structure->site->bays[index].from, outward = end ? 1 : -1;
    const wbm_half_outline *half = &structure->design->tunnel.lining;
    wbm_structure_use(structure, beyond == WBM_BEYOND_OTHER ? WBM_SLOT_PORTAL : WBM_SLOT_LINING);
    if (beyond == WBM_BEYOND_OTHER) build_portal(structure, bay, lining, s, outward);
    if (beyond == WBM_BEYOND_RESHAPED) {
        /* As high as any roof beyond it may be. */
        const double top = greater(structure->site->roof, bay->other_lining[1]) + WBM_PORTAL_ROOF;
        const double margin = greater(half->outermost, bay->other_lining[0]) + WALL_DEPTH;
        wbm_planned_bay widened = *bay;
        for (int side = 0; side < 2 && bay->other_lining[0] > (float)half->outermost; side++)
            widened.room[side] = (float)margin;
        const wbm_structure_section outside = box_round(structure, &widened, lining, margin, top);
        const wbm_structure_section bulkhead = wall_round(lining, &outside);
        wbm_structure_cap(structure, &bulkhead, s, outward);
        hang_lintel(structure, s, outward);
    }
    if (beyond == WBM_BEYOND_NOTHING) {
        const wbm_structure_section wall =
            box_of(structure, bay, half->outermost, 0, structure->site->roof, FOUNDATION);
        wbm_structure_cap(structure, &wall, s, -outward);
    }
}

wbm_half_outline wbm_lining_half(const wbm_design *design, const wbm_site *site) {
    wbm_half_outline half = design->tunnel.lining;
    for (size_t i = 0; i < half.count; i++) half.points[i].h *= site->roof / half.highest;
    return half;
}

wbm_structure_section wbm_lining_of(const wbm_design *design, const wbm_site *site) {
    const wbm_half_outline half = wbm_lining_half(design, site);
    wbm_structure_section lining = wbm_structure_section_of(&half, &half);
    lining.roof = site->roof;
    return lining;
}

/* Seals an open side against the next tunnel, whose floor and roof may lie a step away: a gutter, and a board above. */
static void line_opening(wbm_structure_builder *structure, const wbm_structure_section *lining, int side, double from,
                         double to) {
    const wbm_section_point eave = lining->points[side ? 0 : lining->count - 1];
    const wbm_uh steps[] = {{0, 0}, {0, -WBM_TWIN_STEP}, {eave.u, -WBM_TWIN_STEP}, {eave.u, -2 * WBM_TWIN_STEP}};
    wbm_structure_section gutter = {0};
    for (size_t i = 0; i < WBM_COUNT_OF(steps); i++) {
        const wbm_uh point = steps[side ? i : WBM_COUNT_OF(steps) - 1 - i];
        wbm_structure_section_add(&gutter, (wbm_section_point){side, false, point.u, point.h});
    }
    const wbm_section_point top = {side, false, eave.u, eave.h + WBM_TWIN_STEP};
    wbm_structure_sweep(structure, &gutter, from, to);
    wbm_structure_sweep(
        structure, &(wbm_structure_section){{side ? top : eave, side ? eave : top}, 2, .roof = lining->roof}, from, to);
}

/* Closes the corner between a wall's arch and a level roof, which shows if the wall does not go on. */
static void close_spandrel(wbm_structure_builder *structure, const wbm_half_outline *half, int side, double s,
                           double outward) {
    size_t first = half->count - 1;
    while (half->points[first].u < half->outermost) first--;
    wbm_structure_section corner = {.innermost = half->innermost, structure->site->roof};
    for (size_t i = first; i < half->count; i++)
        wbm_structure_section_add(&corner, (wbm_section_point){side, false, half->points[i].u, half->points[i].h});
    if (corner.count < 2 || half->points[first].h == half->points[half->count - 1].h) return;
    wbm_structure_section_add(&corner,
                              (wbm_section_point){side, false, half->outermost, half->points[half->count - 1].h});
    wbm_structure_cap(structure, &corner, s, outward);
}

/* Over bays that yield on the same sides. */
static void build_bore(wbm_structure_builder *structure, size_t first, size_t end) {
    const wbm_half_outline half = wbm_lining_half(structure->design, structure->site), open = without_wall(&half);
    wbm_structure_section lining = wbm_structure_section_of(wbm_structure_yields(structure, first, 0) ? &open : &half,
                                                            wbm_structure_yields(structure, first, 1) ? &open : &half);
    lining.roof = structure->site->roof;
    const double ends[2] = {structure->site->bays[first].from, structure->site->bays[end - 1].to};
    const wbm_beyond beyond[2] = {structure->plan[first].beyond[0], structure->plan[end - 1].beyond[1]};
    wbm_structure_use(structure, WBM_SLOT_LINING);
    wbm_structure_sweep(structure, &lining, ends[0], ends[1]);
    for (int side = 0; side < 2; side++) {
        if (is_open(&lining, side)) line_opening(structure, &lining, side, ends[0], ends[1]);
        for (int at = 0; at < 2 && !is_open(&lining, side); at++) {
            if (beyond[at] == WBM_BEYOND_SAME) close_spandrel(structure, &half, side, ends[at], at ? 1 : -1);
        }
    }
    build_blocks(structure, &lining, first, end);
    for (int at = 0; at < 2; at++) close_end(structure, &lining, at ? end - 1 : first, at);
}

static void build_chamber(wbm_structure_builder *structure) {
    const wbm_half_outline half = wbm_lining_half(structure->design, structure->site);
    const double ceiling = structure->site->roof + WBM_CHAMBER_RISE;
    /* On a shared edge the wall ends just under the roof of the next tunnel. */
    const wbm_half_outline open = {{{half.outermost, structure->site->roof - WBM_TWIN_STEP}}, 1, half.outermost};
    wbm_structure_use(structure, WBM_SLOT_LINING);
    wbm_structure_follow_rim(structure, &half, &open, ceiling);
    wbm_structure_copy_ground(structure, ceiling, false);
}

void wbm_build_tunnel(wbm_structure_builder *structure, size_t first, size_t end) {
    const wbm_structure_section lining = wbm_lining_of(structure->design, structure->site);
    hang_lights(structure, &lining, first, end);
    if (structure->site->is_junction) build_chamber(structure);
    for (size_t from = first, to = first; from < end && !structure->site->is_junction; from = to) {
        to = wbm_structure_run_end(structure, from, end);
        build_bore(structure, from, to);
    }
}
