#include "structures/site_neighbours.h"

#include "geometry/triangle.h"

#define SAME_PLACE 0.01 /* Metres. */
#define ALONGSIDE 0.9   /* The cosine of the widest angle between twin roads. */

wbm_site_list wbm_sites_in(wbm_arena *arena, const wbm_site_map *map, wbm_area area) {
    wbm_site_list found = {0};
    for (size_t i = 0; i < map->sites.count; i++) {
        if (wbm_areas_touch(map->sites.items[i]->located.area, area)) WBM_APPEND(arena, &found, map->sites.items[i]);
    }
    return found;
}

wbm_beneath wbm_look_beneath(const wbm_site_list *near, const wbm_bay *bay, wbm_xz origin, double margin) {
    wbm_beneath found = {-INFINITY, INFINITY};
    const double below = wbm_bay_point(bay, origin, 0.5, 0).y - WBM_LEVELS_APART;
    const wbm_area area = wbm_area_grown(wbm_bay_area(bay, origin), 1.5 * margin);
    for (size_t k = 0; k < near->count; k++) {
        const wbm_site *other = near->items[k];
        if (other->lowest > below || !wbm_areas_touch(other->located.area, area)) continue;
        for (const wbm_site_bay *under = other->bays; under < other->bays + other->bay_count; under++) {
            if (under->top > below || !wbm_bays_overlap(bay, origin, &under->shape, other->origin, margin)) continue;
            if (under->wanted == WBM_IN_TUNNEL)
                found.tunnel =
                    wbm_max(found.tunnel, under->top + other->roof + (other->is_junction ? WBM_PORTAL_ROOF : 0));
            else
                found.open = wbm_min(found.open, under->top);
        }
    }
    return found;
}

typedef struct plumb_line {
    wbm_vec3 foot;
    bool is_covered;
} plumb_line;

static void look_up_at(void *user, const wbm_vec3 corners[3]) {
    plumb_line *line = user;
    const double x = line->foot.x;
    if ((corners[0].x < x && corners[1].x < x && corners[2].x < x) ||
        (corners[0].x > x && corners[1].x > x && corners[2].x > x))
        return;
    const wbm_vec3 seen[3] = {wbm_sub(corners[0], line->foot), wbm_sub(corners[1], line->foot),
                              wbm_sub(corners[2], line->foot)};
    double weights[3];
    line->is_covered |= wbm_triangle_pierced(seen, false, weights) && wbm_weighted(seen, weights).y >= WBM_LEVELS_APART;
}

/* A junction's strips cover its ground and know their tops, so they settle most places without its mesh. */
static bool may_lie_under(const wbm_site *junction, wbm_vec3 place) {
    for (const wbm_site_bay *strip = junction->bays; strip < junction->bays + junction->bay_count; strip++) {
        if (strip->top + SAME_PLACE >= place.y + WBM_LEVELS_APART &&
            wbm_bay_holds(&strip->shape, junction->origin, wbm_xz_of(place), SAME_PLACE))
            return true;
    }
    return false;
}

bool wbm_junction_spans_road(const wbm_site_list *near, const wbm_site *junction) {
    for (size_t k = 0; k < near->count; k++) {
        const wbm_site *other = near->items[k];
        for (const wbm_site_bay *under = other->bays; other != junction && under < other->bays + other->bay_count;
             under++) {
            if (under->wanted == WBM_IN_TUNNEL || under->top > junction->mesh->bounds.high.y - WBM_LEVELS_APART ||
                !wbm_areas_touch(junction->located.area, wbm_bay_area(&under->shape, other->origin)))
                continue;
            for (int side = -1; side <= 1; side++) {
                plumb_line line = {
                    wbm_bay_point(&under->shape, other->origin, 0.5, side / 2.0 * under->shape.half_width)};
                if (may_lie_under(junction, line.foot)) wbm_visit_ground(junction->mesh, look_up_at, &line);
                if (line.is_covered) return true;
            }
        }
    }
    return false;
}

bool wbm_lies_under_road(const wbm_site_list *near, const wbm_bay *bay, wbm_xz origin) {
    const double above = wbm_bay_point(bay, origin, 0.5, 0).y + WBM_LEVELS_APART;
    const wbm_area area = wbm_bay_area(bay, origin);
    for (size_t k = 0; k < near->count; k++) {
        const wbm_site *other = near->items[k];
        if (other->mesh->bounds.high.y < above || !wbm_areas_touch(other->located.area, area)) continue;
        for (const wbm_site_bay *over = other->bays; over < other->bays + other->bay_count; over++) {
            if (wbm_bay_point(&over->shape, other->origin, 0.5, 0).y >= above &&
                wbm_bays_overlap(bay, origin, &over->shape, other->origin, 0))
                return true;
        }
    }
    return false;
}

wbm_bay wbm_middle_of_bay(wbm_bay bay) {
    const float trim = bay.length / 4;
    bay.x += trim * bay.along_x;
    bay.z += trim * bay.along_z;
    bay.length /= 2;
    return bay;
}

void wbm_look_alongside(const wbm_site_list *near, const wbm_site *site, const wbm_site_bay *bay, bool deep_only,
                        double gaps[2]) {
    wbm_bay reach = wbm_middle_of_bay(bay->shape);
    const wbm_vec3 middle = wbm_bay_point(&reach, site->origin, 0.5, 0);
    const wbm_xz along = {reach.along_x, reach.along_z};
    for (size_t k = 0; k < near->count; k++) {
        const wbm_site *other = near->items[k];
        if (other->is_junction || (deep_only && !other->is_deep)) continue;
        reach.half_width = bay->shape.half_width + (float)wbm_twin_gap(site->design);
        if (!wbm_areas_touch(other->located.area, wbm_bay_area(&reach, site->origin))) continue;
        for (const wbm_site_bay *twin = other->bays; twin < other->bays + other->bay_count; twin++) {
            if ((deep_only && twin->wanted != WBM_IN_TUNNEL) || fabsf(twin->top - bay->top) > site->roof ||
                fabs(wbm_xz_dot(along, (wbm_xz){twin->shape.along_x, twin->shape.along_z})) < ALONGSIDE ||
                !wbm_bays_overlap(&reach, site->origin, &twin->shape, other->origin, 0))
                continue;
            const double aside =
                wbm_xz_cross(along, wbm_xz_of(wbm_sub(wbm_bay_point(&twin->shape, other->origin, 0.5, 0), middle)));
            if (fabs(aside) > bay->shape.half_width)
                gaps[aside > 0] =
                    wbm_min(gaps[aside > 0], fabs(aside) - bay->shape.half_width - twin->shape.half_width);
        }
    }
}

static const wbm_ring *end_ring(const wbm_site *site, int end) {
    return &site->patch->rings[end ? site->patch->ring_count - 1 : 0];
}

static bool is_same_place(wbm_vec3 a, wbm_vec3 b) {
    return fabs(a.x - b.x) < SAME_PLACE && fabs(a.z - b.z) < SAME_PLACE && fabs(a.y - b.y) < SAME_PLACE;
}

/* The rim is far shorter than the mesh, and nearly always ends where an arm's edge does. */
static bool has_vertex_at(const wbm_site *junction, wbm_vec3 place) {
    for (size_t i = 0; i < junction->patch->rim_count; i++) {
        if (is_same_place(junction->patch->rim[i].from, place) || is_same_place(junction->patch->rim[i].to, place))
            return true;
    }
    const wbm_mesh_data *mesh = junction->mesh;
    const wbm_vec3 local = wbm_sub(place, mesh->origin);
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        if (is_same_place(wbm_from_floats(mesh->vertices[i].position), local)) return true;
    }
    return false;
}

/* An arm's first bay is carried as its junction is, and an abutment would follow that. */
static bool starts_over_road(const wbm_site_list *near, const wbm_site *arm, int end) {
    const wbm_site_bay *first = &arm->bays[end ? arm->bay_count - 1 : 0];
    const wbm_ring *mouth = end_ring(arm, end);
    const wbm_ring far = wbm_ring_moved(*mouth, (end ? -1 : 1) * (first->to - first->from + WBM_ABUTMENT_LENGTH));
    const wbm_bay start = wbm_bay_between(end ? &far : mouth, end ? mouth : &far, (double[]){0, 0}, 0, arm->origin);
    return wbm_look_beneath(near, &start, arm->origin, 0).open < INFINITY;
}

bool wbm_lacks_room_for_abutment(const wbm_site_list *near, const wbm_site *junction) {
    for (size_t i = 0; i < 2 * near->count; i++) {
        const wbm_site *arm = near->items[i / 2];
        const int end = (int)(i % 2);
        if (arm->is_junction) continue;
        const wbm_vec3 edge = end_ring(arm, end)->left_edge;
        if (wbm_areas_touch(junction->located.area, wbm_area_around(wbm_xz_of(edge), SAME_PLACE)) &&
            starts_over_road(near, arm, end) && has_vertex_at(junction, edge))
            return true;
    }
    return false;
}

const wbm_site *wbm_site_beyond(const wbm_site_map *map, const wbm_site *site, int end, int *its_end) {
    const wbm_ring *ring = end_ring(site, end);
    const wbm_vec3 edge = ring->left_edge;

    const wbm_area around = wbm_area_grown((wbm_area){edge.x, edge.z, edge.x, edge.z}, SAME_PLACE);
    const wbm_site *found = NULL;
    for (size_t k = 0; k < map->sites.count; k++) {
        const wbm_site *other = map->sites.items[k];
        if (!wbm_areas_touch(other->located.area, around) || (found && found->patch->key < other->patch->key)) continue;
        if (other->is_junction && has_vertex_at(other, edge)) found = other;
        for (int other_end = 0; other_end < 2 && !other->is_junction; other_end++) {
            const wbm_ring *next = end_ring(other, other_end);
            const double onward = wbm_dot(next->forward, ring->forward) * (other_end == end ? -1 : 1);
            if (onward <= 0 || !is_same_place(other_end == end ? next->right_edge : next->left_edge, edge)) continue;
            found = other;
            *its_end = other_end;
        }
    }
    return found;
}
