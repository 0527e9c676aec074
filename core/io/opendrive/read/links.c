/* Finds which ends of roads meet, and gives each such place one name.
 *
 * Links and connections join sets of ends. One is followed only if its two ends lie together, so that a wrong id never
 * makes a junction of roads that lie far apart. An end that meets nothing gets a name of its own. */
#include "base/hash.h"
#include "geometry/convex.h"
#include "io/opendrive/read/layout.h"
#include "road/exact/plan.h"

/* Metres between the ground of two ends that still meet. */
#define WIDEST_GAP 1.5

wbm_xodr_end *wbm_xodr_set_of(wbm_xodr_end *end) {
    for (; end->parent; end = end->parent) {
        if (end->parent->parent) end->parent = end->parent->parent;
    }
    return end;
}

void wbm_xodr_unite(wbm_xodr_end *a, wbm_xodr_end *b) {
    a = wbm_xodr_set_of(a);
    b = wbm_xodr_set_of(b);
    if (a == b) return;
    b->parent = a;
    a->end_count += b->end_count;
    a->connecting_count += b->connecting_count;
}

static wbm_pose pose_at_end(const wbm_xodr_road *road, int end) {
    if (!road->plan.count) return (wbm_pose){0};
    const wbm_plan_segment *first = road->plan.items;
    if (end) return wbm_segment_end(first + road->plan.count - 1);
    const wbm_xz direction = wbm_direction_of(-first->hdg.value);
    const wbm_xz ahead = {first->kind == WBM_SEGMENT_PARAM_POLY3 ? first->u[1] : 1, first->v[1]};
    return (wbm_pose){wbm_xz_add(first->start, wbm_turned((wbm_xz){first->u[0], first->v[0]}, direction)),
                      wbm_heading_of(ahead) - first->hdg.value};
}

static void place_ends(wbm_xodr_laid *road) {
    for (int end = 0; end < 2; end++) {
        wbm_xodr_end *made = &road->ends[end];
        *made = (wbm_xodr_end){.road = road, end, pose_at_end(road->own, end)};
        made->end_count = wbm_xodr_is_built(road);
        made->connecting_count = wbm_xodr_is_built(road) && road->connects && end;
        const double s = end ? road->own->length : 0;
        const wbm_xodr_section *section = wbm_xodr_section_at(road->own, s);
        const wbm_xz right = wbm_xz_right(wbm_direction_of(made->pose.heading));
        for (int side = 0; side < 2; side++)
            made->edges[side] = wbm_xz_along(
                made->pose.place, right, -wbm_xodr_edge_at(road->own, section, side, section->sides[side].count, s));
    }
    if (road->connects || (!wbm_xodr_is_built(road) && road->own->length < WIDEST_GAP))
        wbm_xodr_unite(&road->ends[0], &road->ends[1]);
}

/* From the middle or a corner of one end to the other. */
static double reach_between(const wbm_xodr_end *from, const wbm_xodr_end *to) {
    const wbm_xz places[] = {from->edges[0], from->edges[1], from->pose.place,
                             wbm_xz_between(from->edges[0], from->edges[1], 0.5)};
    double least = wbm_xz_distance(from->pose.place, to->pose.place);
    for (size_t i = 0; i < WBM_COUNT_OF(places); i++)
        least = wbm_min(
            least, wbm_xz_distance(places[i], wbm_xz_between(to->edges[0], to->edges[1],
                                                             wbm_xz_project(to->edges[0], to->edges[1], places[i]))));
    return least;
}

static bool straddles(const wbm_xodr_end *a, const wbm_xodr_end *b) {
    const wbm_xz across = wbm_xz_sub(b->edges[1], b->edges[0]);
    return wbm_xz_cross(across, wbm_xz_sub(a->edges[0], b->edges[0])) *
               wbm_xz_cross(across, wbm_xz_sub(a->edges[1], b->edges[0])) <
           0;
}

double wbm_xodr_gap_between(const wbm_xodr_end *a, const wbm_xodr_end *b) {
    if (!a->road->own->plan.count || !b->road->own->plan.count) return 0;
    return straddles(a, b) && straddles(b, a) ? 0 : wbm_min(reach_between(a, b), reach_between(b, a));
}

/* The end of another road that one meets: `contact`, unless that is -1 or only the other end is near. */
static wbm_xodr_end *end_facing(const wbm_xodr_end *own, wbm_xodr_laid *other, int contact) {
    if (other == own->road) return &other->ends[!own->end];
    const double gaps[2] = {wbm_xodr_gap_between(own, &other->ends[0]), wbm_xodr_gap_between(own, &other->ends[1])};
    const int nearer = gaps[1] < gaps[0];
    return &other->ends[contact < 0 || (gaps[contact] > WIDEST_GAP && gaps[nearer] <= WIDEST_GAP) ? nearer : contact];
}

static bool meet(wbm_xodr_layer *work, wbm_xodr_end *own, wbm_xodr_end *other, const wbm_xodr_link *link) {
    const double gap = wbm_xodr_gap_between(own, other);
    const char *id = own->road->own->id, *end = other->end ? "end" : "start";
    if (gap > WIDEST_GAP) {
        wbm_xodr_warn(&work->warnings, link->line, id,
                      "it is linked to the %s of road \"%.80s\", but that lies %.3g m away", end, link->id, gap);
        return false;
    }
    if (link->contact == !other->end)
        wbm_xodr_warn(&work->warnings, link->line, id,
                      "it meets the %s of road \"%.80s\", but its link names the other end", end, link->id);
    if (own->road->is_free || other->road->is_free) return false;
    wbm_xodr_unite(own, other);
    if (!own->neighbour) own->neighbour = other;
    if (!other->neighbour) other->neighbour = own;
    return true;
}

static wbm_xodr_laid *linked_road(wbm_xodr_layer *work, const char *id, unsigned long line, const char *own) {
    wbm_xodr_laid *road = wbm_xodr_find_road(work, id);
    if (!road)
        wbm_xodr_warn(&work->warnings, line, own, "a link leads to road \"%.80s\", which is not in the file", id);
    return road;
}

static void follow_link(wbm_xodr_layer *work, wbm_xodr_end *own) {
    const wbm_xodr_link *link = &own->road->own->links[own->end];
    if (!link->id || link->is_junction || link->is_midway) return;
    wbm_xodr_laid *road = linked_road(work, link->id, link->line, own->road->own->id);
    wbm_xodr_end *other = road ? end_facing(own, road, link->contact) : NULL;
    if (other && meet(work, own, other, link)) wbm_xodr_check_own_lane_links(work, own, other);
}

static bool names(const wbm_xodr_link *link, const wbm_xodr_junction *junction) {
    return link->id && link->is_junction && strcmp(link->id, junction->id) == 0;
}

static void follow_connection(wbm_xodr_layer *work, const wbm_xodr_junction *junction,
                              const wbm_xodr_connection *connection) {
    const wbm_xodr_link *link = &connection->onward;
    if (!*connection->incoming || strcmp(connection->incoming, "-1") == 0) return;
    wbm_xodr_laid *incoming = linked_road(work, connection->incoming, link->line, NULL),
                  *onward = linked_road(work, link->id, link->line, NULL);
    if (!incoming || !onward) return;
    const wbm_xodr_link *links = incoming->own->links;
    const int named = names(&links[0], junction) == names(&links[1], junction) ? -1 : names(&links[1], junction);
    wbm_xodr_end *far =
        link->contact >= 0 ? &onward->ends[link->contact] : end_facing(&incoming->ends[named != 0], onward, -1);
    wbm_xodr_end *own = end_facing(far, incoming, named);
    far = end_facing(own, onward, link->contact);
    if (!meet(work, own, far, link)) return;
    wbm_xodr_unite(&work->junctions[junction->index], own);
    for (size_t i = 0; i < connection->lanes.count; i++)
        wbm_xodr_check_lane_link(work, own, far, connection->lanes.items[i], link->line);
}

/* An end that names a junction is in it already if any of that one's roads names the end. */
static void check_junction_link(wbm_xodr_layer *work, const wbm_xodr_end *own) {
    const wbm_xodr_link *link = &own->road->own->links[own->end];
    if (link->id && link->is_junction && !wbm_xodr_find_junction(work, link->id))
        wbm_xodr_warn(&work->warnings, link->line, own->road->own->id,
                      "a link leads to junction \"%.80s\", which is not in the file", link->id);
}

wbm_xodr_end *wbm_xodr_arm_beyond(const wbm_xodr_end *end) {
    wbm_xodr_end *other = end->neighbour;
    for (int i = 0; other && i < WBM_MAX_CONNECTING_ROADS; i++) {
        if (wbm_xodr_is_built(other->road) && !other->road->connects) return other;
        other = other->road->ends[!other->end].neighbour;
    }
    return NULL;
}

/* Two files that are imported into one world must not share names. */
static uint64_t salt_of(const wbm_xodr_layer *work) {
    uint64_t salt = 0;
    for (const wbm_xodr_laid *road = work->roads; road < work->roads + work->file->roads.count; road++) {
        if (wbm_xodr_is_built(road))
            return wbm_hash_vec3(wbm_hash_text(salt, road->own->id),
                                 wbm_xz_at(road->ends[1].pose.place, road->own->length));
    }
    return salt;
}

static wbm_status name_ends(const wbm_xodr_layer *work, wbm_xodr_laid *road, uint64_t salt, wbm_error *error) {
    wbm_xodr_end *sets[2] = {wbm_xodr_set_of(&road->ends[0]), wbm_xodr_set_of(&road->ends[1])};
    if (sets[0]->connecting_count > WBM_MAX_CONNECTING_ROADS ||
        sets[0]->end_count > 4 * (size_t)WBM_MAX_CONNECTING_ROADS ||
        sets[1]->end_count > 4 * (size_t)WBM_MAX_CONNECTING_ROADS)
        return wbm_xodr_past_limit(work, road->own, WBM_MAX_CONNECTING_ROADS, "roads in one junction", error);
    road->desc.closed = !road->connects && sets[0] == sets[1] && sets[0]->end_count == 2 && road->ends[0].neighbour;
    if (road->desc.closed || road->is_free) return WBM_OK;
    for (int end = 0; end < 2; end++) {
        const wbm_xodr_end *set = sets[end];
        const char *id = set->road ? set->road->own->id : work->file->junctions.items[set - work->junctions]->id;
        /* Scripts see it as an integer above 0. */
        road->desc.exact.nodes[end] = wbm_hash_text(salt + (set->road ? 1 + (uint64_t)set->end : 0), id) >> 12 | 1;
    }
    road->desc.exact.connects = road->connects;
    return WBM_OK;
}

wbm_status wbm_xodr_link_roads(wbm_xodr_layer *work, wbm_error *error) {
    const wbm_opendrive *file = work->file;
    wbm_xodr_laid *roads = work->roads, *last = roads + file->roads.count;
    work->junctions = WBM_ARENA_NEW(work->scratch, wbm_xodr_end, file->junctions.count);
    for (wbm_xodr_laid *road = roads; road < last; road++) place_ends(road);
    for (size_t i = 0; i < 2 * file->roads.count; i++) {
        follow_link(work, &roads[i / 2].ends[i % 2]);
        check_junction_link(work, &roads[i / 2].ends[i % 2]);
    }
    for (size_t i = 0; i < file->junctions.count; i++) {
        const wbm_xodr_junction *junction = file->junctions.items[i];
        for (size_t k = 0; !junction->is_virtual && k < junction->connections.count; k++)
            follow_connection(work, junction, &junction->connections.items[k]);
    }
    for (wbm_xodr_laid *road = roads; road < last; road++) {
        const wbm_xodr_junction *junction = wbm_xodr_find_junction(work, road->own->junction);
        if (road->connects && junction) wbm_xodr_unite(&work->junctions[junction->index], road->ends);
    }
    wbm_xodr_settle_arms(work);
    const uint64_t salt = salt_of(work);
    for (wbm_xodr_laid *road = roads; road < last; road++) {
        if (wbm_xodr_is_built(road)) WBM_TRY(name_ends(work, road, salt, error));
    }
    return WBM_OK;
}
