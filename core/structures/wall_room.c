/* Offsets the edge of a road, for a wall to stand on.
 *
 * A point that is moved along the edge's normal comes too near to other edges inside a tight bend or a junction's
 * corner, where the offset curve would cross itself. So it is pushed away from the edge that it is nearest to, again
 * and again (the method of alternating projections). That ends on the corner of the trimmed offset curve. Between two
 * edges that leave no room it never ends, and then there is no such point. */
#include "structures/wall.h"

enum { MOST_PUSHES = 24 };
/* The share of its distance that a point must keep, so that the pushes end. */
#define NEAR_ENOUGH 0.995
/* How far a point may be pushed, as a share of its distance: enough for a corner of 45 degrees. */
#define FURTHEST_PUSH 2.5
/* The cosine between two pushes from edges that are too near to parallel ever to leave room. */
#define OPPOSED (-0.9)
/* Metres: a tunnel that lies further under the verge is out of a wall's way. */
#define DEEP_TUNNEL 8.0
/* Metres of its own road that the way out of a notch in the rim may cross. */
#define NOTCH 1.5

static bool is_in_the_way(const wbm_wall_room *room, const wbm_site *site, double y) {
    return y <= room->highest && !(site->is_deep && y < room->edge.y - DEEP_TUNNEL);
}

static wbm_vec3 nearest_on(const wbm_rim_edge *rim, wbm_xz place) {
    return wbm_between(rim->from, rim->to, wbm_xz_project(wbm_xz_of(rim->from), wbm_xz_of(rim->to), place));
}

wbm_wall_obstacles wbm_wall_obstacles_in(wbm_arena *arena, const wbm_site_map *map, wbm_area area) {
    wbm_wall_obstacles found = {wbm_sites_in(arena, map, area)};
    WBM_ARRAY(wbm_area) areas = {0};
    for (size_t k = 0; k < found.sites.count; k++) {
        const wbm_site *site = found.sites.items[k];
        for (const wbm_rim_edge *rim = site->patch->rim; rim < site->patch->rim + site->patch->rim_count; rim++) {
            const wbm_area own = wbm_area_between(wbm_xz_of(rim->from), wbm_xz_of(rim->to));
            if (!wbm_areas_touch(own, area) || !wbm_rim_edge_has_bay(rim)) continue;
            WBM_APPEND(arena, &found.rims, (wbm_obstacle_rim){rim, site});
            WBM_APPEND(arena, &areas, own);
        }
    }
    found.buckets = wbm_buckets_make(arena, areas.items, areas.count);
    return found;
}

/* One of those that the last search of the buckets found. */
static wbm_obstacle_rim found_rim(const wbm_wall_room *room, size_t index) {
    return room->obstacles->rims.items[room->obstacles->buckets.found[index]];
}

/* A road that crosses at another level may be so wide that none of its edges is near. */
static bool is_on_other_level(const wbm_wall_room *room, wbm_xz place) {
    const wbm_bay point = {.along_x = 1};
    for (size_t k = 0; k < room->obstacles->sites.count; k++) {
        const wbm_site *site = room->obstacles->sites.items[k];
        if (!wbm_areas_touch(site->located.area, wbm_area_around(place, 0))) continue;
        for (const wbm_site_bay *bay = site->bays; bay < site->bays + site->bay_count; bay++) {
            const double lowest = wbm_min(bay->shape.y[0], bay->shape.y[1]);
            if (wbm_max(lowest - room->edge.y, room->edge.y - bay->top) > WBM_LEVELS_APART &&
                is_in_the_way(room, site, bay->top) && wbm_bays_overlap(&point, place, &bay->shape, site->origin, 0))
                return true;
        }
    }
    return false;
}

/* Pushes the point away from the edge that it is most too near to. False if it is clear of all. Of a road at another
 * level only the verge counts, as the backfill may run on under that road's own wall. */
static bool push_away(const wbm_wall_room *room, double distance, wbm_xz *point) {
    double worst = 0;
    wbm_xz best = *point;
    for (size_t i = wbm_buckets_find(&room->obstacles->buckets, wbm_area_around(*point, distance)); i-- > 0;) {
        const wbm_obstacle_rim rim = found_rim(room, i);
        const wbm_vec3 foot = nearest_on(rim.edge, *point);
        const double wanted =
            fabs(foot.y - room->edge.y) < WBM_LEVELS_APART ? distance : wbm_min(distance, room->verge);
        const wbm_xz away = wbm_xz_sub(*point, wbm_xz_of(foot));
        const double lack = NEAR_ENOUGH * wanted - wbm_xz_length(away);
        if (lack <= 0 || lack < worst || !is_in_the_way(room, rim.site, foot.y)) continue;
        /* The rim's own normal, where the point lies on it or has crossed it. */
        const wbm_xz outward = wbm_xz_right(wbm_xz_unit(wbm_xz_of(wbm_sub(rim.edge->to, rim.edge->from))));
        const bool has_crossed = wbm_xz_dot(away, outward) <= -NEAR_ENOUGH * wbm_xz_length(away);
        const wbm_xz pushed = wbm_xz_along(wbm_xz_of(foot), has_crossed ? outward : wbm_xz_unit(away), wanted);
        /* The order of the sites must not decide a tie. */
        if (lack == worst && (pushed.x > best.x || (pushed.x == best.x && pushed.z >= best.z))) continue;
        worst = lack;
        best = pushed;
    }
    *point = best;
    return worst > 0;
}

/* Whether the way from the edge out to a point runs onto a road. It starts a little out, clear of its own edge. In
 * a notch of the rim that is on the road already, and then it is only seen to leave. */
static bool crosses_a_road(const wbm_wall_room *room, wbm_xz point) {
    const wbm_xz step = wbm_xz_sub(point, wbm_xz_of(room->edge));
    const wbm_xz start = wbm_xz_along(wbm_xz_of(room->edge), step, 1 - NEAR_ENOUGH);
    for (size_t i = wbm_buckets_find(&room->obstacles->buckets, wbm_area_between(start, point)); i-- > 0;) {
        const wbm_obstacle_rim rim = found_rim(room, i);
        const wbm_xz from = wbm_xz_of(rim.edge->from), to = wbm_xz_of(rim.edge->to), along = wbm_xz_sub(to, from);
        const double before = wbm_xz_cross(along, wbm_xz_sub(start, from)),
                     after = wbm_xz_cross(along, wbm_xz_sub(point, from));
        const bool enters = before > 0 && after < 0;
        const bool leaves = before < 0 && after > 0 && before / (before - after) * wbm_xz_length(step) > NOTCH;
        const bool straddles =
            (wbm_xz_cross(step, wbm_xz_sub(from, start)) < 0) != (wbm_xz_cross(step, wbm_xz_sub(to, start)) < 0);
        if ((enters || leaves) && straddles && is_in_the_way(room, rim.site, nearest_on(rim.edge, point).y))
            return true;
    }
    return false;
}

bool wbm_wall_room_offset(const wbm_wall_room *room, double distance, wbm_xz *point) {
    const wbm_xz plain = wbm_xz_along(wbm_xz_of(room->edge), room->outward, distance);
    wbm_xz before = *point = plain, last_push = {0};
    for (int pushes = 0; push_away(room, distance, point); pushes++) {
        const wbm_xz push = wbm_xz_unit(wbm_xz_sub(*point, before));
        if (pushes == MOST_PUSHES || wbm_xz_dot(push, last_push) < OPPOSED ||
            wbm_xz_distance(*point, plain) > FURTHEST_PUSH * distance)
            return false;
        before = *point;
        last_push = push;
    }
    return !crosses_a_road(room, *point) && !is_on_other_level(room, *point);
}
