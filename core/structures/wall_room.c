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
/* Metres: a tunnel that lies further under the verge is out of a wall's way. */
#define DEEP_TUNNEL 8.0

static bool is_in_the_way(const wbm_wall_room *room, const wbm_site *site, double y) {
    return y <= room->highest && !(site->is_deep && y < room->edge.y - DEEP_TUNNEL);
}

static wbm_vec3 nearest_on(const wbm_rim_edge *rim, wbm_xz place) {
    return wbm_between(rim->from, rim->to, wbm_xz_project(wbm_xz_of(rim->from), wbm_xz_of(rim->to), place));
}

void wbm_wall_room_gather(wbm_arena *arena, wbm_wall_room *room, double furthest) {
    const wbm_xz place = wbm_xz_of(room->edge);
    const wbm_area area = wbm_area_around(place, WBM_WALL_ROOM_REACH * furthest);
    for (size_t k = 0; k < room->near->count; k++) {
        const wbm_site *site = room->near->items[k];
        if (!wbm_areas_touch(site->located.area, area)) continue;
        for (const wbm_rim_edge *rim = site->patch->rim; rim < site->patch->rim + site->patch->rim_count; rim++) {
            if (wbm_areas_touch(wbm_area_between(wbm_xz_of(rim->from), wbm_xz_of(rim->to)), area) &&
                wbm_rim_edge_has_bay(rim) && is_in_the_way(room, site, nearest_on(rim, place).y))
                WBM_APPEND(arena, &room->rims, *rim);
        }
    }
}

/* A road that crosses at another level may be so wide that none of its edges is near. */
static bool is_on_other_level(const wbm_wall_room *room, wbm_xz place) {
    const wbm_bay point = {.along_x = 1};
    for (size_t k = 0; k < room->near->count; k++) {
        const wbm_site *site = room->near->items[k];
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
    for (size_t i = 0; i < room->rims.count; i++) {
        const wbm_vec3 foot = nearest_on(&room->rims.items[i], *point);
        const double wanted =
            fabs(foot.y - room->edge.y) < WBM_LEVELS_APART ? distance : wbm_min(distance, room->verge);
        const wbm_xz away = wbm_xz_sub(*point, wbm_xz_of(foot));
        const double lack = NEAR_ENOUGH * wanted - wbm_xz_length(away);
        if (lack <= 0 || lack < worst) continue;
        /* The rim's own normal, where the point lies on it or has crossed it. */
        const wbm_xz outward =
            wbm_xz_right(wbm_xz_unit(wbm_xz_of(wbm_sub(room->rims.items[i].to, room->rims.items[i].from))));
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

bool wbm_wall_room_offset(const wbm_wall_room *room, double distance, wbm_xz *point) {
    const wbm_xz plain = wbm_xz_along(wbm_xz_of(room->edge), room->outward, distance);
    *point = plain;
    for (int pushes = 0; push_away(room, distance, point); pushes++) {
        if (pushes == MOST_PUSHES || wbm_xz_distance(*point, plain) > FURTHEST_PUSH * distance) return false;
    }
    /* It may have been moved or pushed right across another road. */
    const wbm_xz step = wbm_xz_sub(*point, wbm_xz_of(room->edge));
    const wbm_xz start = wbm_xz_along(wbm_xz_of(room->edge), step, 1 - NEAR_ENOUGH);
    for (size_t i = 0; i < room->rims.count; i++) {
        const wbm_xz from = wbm_xz_sub(wbm_xz_of(room->rims.items[i].from), start),
                     to = wbm_xz_sub(wbm_xz_of(room->rims.items[i].to), start), along = wbm_xz_sub(to, from);
        const bool enters =
            wbm_xz_cross(from, along) > 0 && wbm_xz_cross(wbm_xz_sub(from, wbm_xz_sub(*point, start)), along) < 0;
        if (enters && (wbm_xz_cross(step, from) < 0) != (wbm_xz_cross(step, to) < 0)) return false;
    }
    return !is_on_other_level(room, *point);
}
