/* Tunnels: a lining with lights, and at each mouth a block that hides the hole in the terrain, with a portal on it. */
#include "world/structures/masonry.h"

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

static double block_top(const wbm_mason *mason) { return mason->site->roof + WBM_PORTAL_ROOF; }

/* The section of a wall that the lining pierces. Its outer side comes first, from left to right. */
static wbm_cross_section wall_round(const wbm_cross_section *lining, const wbm_cross_section *outside) {
    wbm_cross_section wall = *outside;
    wall.innermost = lining->innermost;
    wbm_cross_section_add(&wall, (wbm_section_point){true, .drop = FOUNDATION});
    for (size_t i = 0; i < lining->count; i++) wbm_cross_section_add(&wall, lining->points[i]);
    wbm_cross_section_add(&wall, (wbm_section_point){false, .drop = FOUNDATION});
    return wall;
}

/* As wide as `margin` asks, where a road alongside leaves room for that. */
static wbm_cross_section box_of(const wbm_mason *mason, double margin, double bottom, double top, double drop) {
    const double left = wbm_min(margin, mason->plan->room[0]), right = wbm_min(margin, mason->plan->room[1]);
    return (wbm_cross_section){{{false, false, left, bottom, drop},
                                {false, false, left, top},
                                {true, false, right, top},
                                {true, false, right, bottom, drop}},
                               4,
                               .roof = mason->site->roof};
}

/* A band round the lining, which runs the other way so as to face outward. */
static wbm_cross_section arch_round(const wbm_cross_section *lining, double roof) {
    wbm_cross_section arch = {.innermost = lining->innermost, roof};
    for (size_t i = lining->count - 2; i > 0; i--) {
        wbm_section_point point = lining->points[i];
        const double rise = wbm_clamp(point.h / roof, 0, 1), upward = rise * rise * rise;
        point.u += ARCH_WIDTH * (1 - upward * upward);
        point.h += ARCH_WIDTH * upward;
        point.drop = i == 1 || i == lining->count - 2 ? FOUNDATION : 0;
        wbm_cross_section_add(&arch, point);
    }
    return arch;
}

static void sweep_between(wbm_mason *mason, const wbm_cross_section *section, double a, double b) {
    wbm_mason_sweep(mason, section, wbm_min(a, b), wbm_max(a, b));
}

static void build_portal(wbm_mason *mason, const wbm_cross_section *lining, double s, double outward) {
    const wbm_portal_size size = wbm_portal_size_of(mason->terrain);
    const double front = s + outward * WALL_PROUD, back = s - outward * WALL_DEPTH, top = block_top(mason) + WALL_RISE;
    const wbm_cross_section outside = box_of(mason, size.margin + COPING, 0, top, FOUNDATION),
                            wall = wall_round(lining, &outside);
    sweep_between(mason, &outside, front, back);
    wbm_mason_cap(mason, &wall, front, outward);
    wbm_mason_cap(mason, &wall, back, -outward);

    wbm_cross_section coping = box_of(mason, size.margin + COPING + COPING_PROUD, top, top + COPING, 0);
    wbm_mason_cap(mason, &coping, front + outward * COPING_PROUD, outward);
    wbm_mason_cap(mason, &coping, back - outward * COPING_PROUD, -outward);
    wbm_cross_section_add(&coping, coping.points[0]);
    sweep_between(mason, &coping, front + outward * COPING_PROUD, back - outward * COPING_PROUD);

    wbm_mason_use(mason, WBM_SLOT_LINING);
    const wbm_cross_section arch = arch_round(lining, mason->site->roof), band = wall_round(lining, &arch);
    sweep_between(mason, &arch, front, front + outward * ARCH_PROUD);
    wbm_mason_cap(mason, &band, front + outward * ARCH_PROUD, outward);
    sweep_between(mason, lining, s, front + outward * ARCH_PROUD);
}

static void build_blocks(wbm_mason *mason, const wbm_cross_section *lining, size_t first, size_t end) {
    const wbm_portal_size size = wbm_portal_size_of(mason->terrain);
    const wbm_cross_section outside = box_of(mason, size.margin, 0, block_top(mason), FOUNDATION),
                            wall = wall_round(lining, &outside);
    const wbm_site_bay *bays = mason->site->bays;
    wbm_mason_use(mason, WBM_SLOT_PORTAL);
    for (size_t from = first, to = first; from < end; from = to) {
        while (to < end && mason->plan[to].is_portal == mason->plan[from].is_portal) to++;
        if (!mason->plan[from].is_portal) continue;
        wbm_mason_sweep(mason, &outside, bays[from].from, bays[to - 1].to);
        if (mason->plan[from].beyond[0] == WBM_BEYOND_SAME) wbm_mason_cap(mason, &wall, bays[from].from, -1);
        if (mason->plan[to - 1].beyond[1] == WBM_BEYOND_SAME) wbm_mason_cap(mason, &wall, bays[to - 1].to, 1);
    }
}

static void hang_light(wbm_mason *mason, wbm_vec3 under_roof, wbm_vec3 forward, wbm_vec3 up) {
    const wbm_transform place = {forward, up, wbm_cross(forward, up), wbm_along(under_roof, up, -LAMP_DROP)};
    WBM_APPEND(mason->builder.arena, &mason->lights, wbm_light_place(&mason->terrain->tunnel.light, &place));
    /* Its housing: a shallow trough that ends above the light. */
    wbm_vec3 rows[2][4];
    for (int k = 0; k < 8; k++) {
        const bool is_low = k % 4 == 1 || k % 4 == 2;
        const wbm_vec3 corner = {(k < 4 ? -0.5 : 0.5) * LAMP_LENGTH, is_low ? LAMP_DROP / 2 : LAMP_DROP,
                                 (k % 4 < 2 ? 0.5 : -0.5) * LAMP_WIDTH};
        rows[k / 4][k % 4] = wbm_transform_point(&place, corner);
    }
    wbm_mason_use(mason, WBM_SLOT_LAMP);
    wbm_mason_loft(mason, (const wbm_vec3 *)rows, 2, 4, 0);
    for (int end = 0; end < 2; end++) wbm_mason_face(mason, rows[end], 4, wbm_scale(forward, end ? 1 : -1));
}

static void hang_lights(wbm_mason *mason, const wbm_cross_section *lining, size_t first, size_t end) {
    const double every = mason->terrain->tunnel.light_every;
    const wbm_site *site = mason->site;
    for (size_t i = first; i < end && every > 0; i++) {
        const wbm_site_bay *bay = &site->bays[i];
        for (int64_t k = (int64_t)ceil(bay->from / every); (double)k * every < bay->to; k++) {
            if (site->is_junction) {
                const wbm_vec3 floor = wbm_bay_point(&bay->shape, site->origin,
                                                     ((double)k * every - bay->from) / (bay->to - bay->from), 0);
                hang_light(mason, wbm_along(floor, WBM_UP, mason->site->roof + WBM_CHAMBER_RISE), (wbm_vec3){1, 0, 0},
                           WBM_UP);
                continue;
            }
            const wbm_ring ring = wbm_mason_ring(mason, (double)k * every);
            const wbm_vec3 right = wbm_cross_section_point(lining, lining->count / 2 - 1, &ring);
            hang_light(mason, wbm_between(wbm_cross_section_point(lining, lining->count / 2, &ring), right, 0.5),
                       wbm_ring_facing(&ring), ring.up);
        }
    }
}

static void close_end(wbm_mason *mason, const wbm_cross_section *lining, wbm_beyond beyond, double s, double outward) {
    const wbm_half_outline *half = &mason->terrain->tunnel.lining;
    wbm_mason_use(mason, beyond == WBM_BEYOND_OTHER ? WBM_SLOT_PORTAL : WBM_SLOT_LINING);
    if (beyond == WBM_BEYOND_OTHER) build_portal(mason, lining, s, outward);
    if (beyond == WBM_BEYOND_RESHAPED) {
        /* As high as any roof beyond it may be. */
        const double top = half->highest + WBM_PORTAL_ROOF;
        const wbm_cross_section outside = box_of(mason, half->outermost + WALL_DEPTH, 0, top, FOUNDATION);
        const wbm_cross_section bulkhead = wall_round(lining, &outside);
        wbm_mason_cap(mason, &bulkhead, s, outward);
    }
    if (beyond == WBM_BEYOND_NOTHING) {
        const wbm_cross_section wall = box_of(mason, half->outermost, 0, mason->site->roof, FOUNDATION);
        wbm_mason_cap(mason, &wall, s, -outward);
    }
}

wbm_half_outline wbm_lining_half(const wbm_terrain *terrain, const wbm_site *site) {
    wbm_half_outline half = terrain->tunnel.lining;
    for (size_t i = 0; i < half.count; i++) half.points[i].h *= site->roof / half.highest;
    return half;
}

wbm_cross_section wbm_lining_of(const wbm_terrain *terrain, const wbm_site *site) {
    const wbm_half_outline half = wbm_lining_half(terrain, site);
    wbm_cross_section lining = wbm_cross_section_of(&half, &half);
    lining.roof = site->roof;
    return lining;
}

void wbm_build_tunnel(wbm_mason *mason, size_t first, size_t end) {
    const wbm_cross_section lining = wbm_lining_of(mason->terrain, mason->site);
    hang_lights(mason, &lining, first, end);
    wbm_mason_use(mason, WBM_SLOT_LINING);
    if (mason->site->is_junction) {
        const wbm_half_outline half = wbm_lining_half(mason->terrain, mason->site);
        wbm_mason_follow_rim(mason, &half, &half, mason->site->roof + WBM_CHAMBER_RISE);
        wbm_mason_copy_ground(mason, mason->site->roof + WBM_CHAMBER_RISE, false);
        return;
    }
    const double from = mason->site->bays[first].from, to = mason->site->bays[end - 1].to;
    wbm_mason_sweep(mason, &lining, from, to);
    build_blocks(mason, &lining, first, end);
    close_end(mason, &lining, mason->plan[first].beyond[0], from, -1);
    close_end(mason, &lining, mason->plan[end - 1].beyond[1], to, 1);
}
