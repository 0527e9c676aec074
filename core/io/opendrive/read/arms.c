/* Gives a junction the roads that lie on its ground, though the file does not put them in it.
 *
 * A dead end that lies between a junction's arms becomes an arm. An arm that is too short to get clear of its
 * neighbours becomes a connecting road, and the road that carries it on becomes the arm. */
#include "geometry/buckets.h"
#include "geometry/convex.h"
#include "io/opendrive/read/layout.h"
#include "road/exact/polynomials.h"

/* Metres from a line between two arms' corners, and above or below those, within which a dead end is in a junction. */
#define STRAY_REACH 3.0
#define STRAY_HEIGHT 1.5
/* Metres: two arms are crowded if their ends lie this near, and one is then taken in if it is shorter than the second.
 * The third is for one that starts in mid-junction. */
#define CROWDED 0.3
#define SHORT_ARM 10.0
#define SHORT_STRAY 30.0
/* Of one junction, that are looked at. */
enum { MOST_ARMS = 16 };

typedef struct arms {
    wbm_xodr_end *ends[MOST_ARMS];
    bool are_stray[MOST_ARMS];
    size_t count;
} arms;

typedef struct settler {
    wbm_xodr_layer *work;
    WBM_ARRAY(arms) junctions;
} settler;

static void list_arms(settler *own) {
    for (size_t i = 0; i < 2 * own->work->layout->shown.road_count; i++) {
        wbm_xodr_end *end = &own->work->built[i / 2]->ends[i % 2], *set = wbm_xodr_set_of(end);
        if (end->road->connects || !wbm_xodr_is_junction(set)) continue;
        if (!set->listing || !own->junctions.items) {
            WBM_APPEND(own->work->scratch, &own->junctions, (arms){0});
            set->listing = own->junctions.count;
        }
        arms *list = &own->junctions.items[set->listing - 1];
        if (list->count < MOST_ARMS) list->ends[list->count++] = end;
    }
}

static double height_of(const wbm_xodr_end *end) {
    return wbm_polynomials_at(end->road->desc.exact.elevation, end->end ? end->road->own->length : 0, end->end).value;
}

static bool lies_among(const wbm_xodr_end *end, const arms *list) {
    const wbm_xz middle = wbm_xz_between(end->edges[0], end->edges[1], 0.5);
    for (size_t i = 0; i < 2 * list->count; i++) {
        if (list->ends[i / 2]->road == end->road || fabs(height_of(list->ends[i / 2]) - height_of(end)) > STRAY_HEIGHT)
            continue;
        for (size_t k = (i | 1) + 1; k < 2 * list->count; k++) {
            const wbm_xz a = list->ends[i / 2]->edges[i % 2], b = list->ends[k / 2]->edges[k % 2];
            if (wbm_xz_distance(middle, wbm_xz_between(a, b, wbm_xz_project(a, b, middle))) < STRAY_REACH) return true;
        }
    }
    return false;
}

static void take_in_strays(const settler *own) {
    wbm_area *areas = WBM_ARENA_NEW(own->work->scratch, wbm_area, own->junctions.count);
    for (size_t i = 0; i < own->junctions.count; i++) {
        const arms *list = &own->junctions.items[i];
        areas[i] = WBM_XODR_NO_AREA;
        for (size_t k = 0; k < list->count; k++)
            areas[i] = wbm_area_union(areas[i], wbm_area_between(list->ends[k]->edges[0], list->ends[k]->edges[1]));
        if (!(areas[i].x1 - areas[i].x0 + areas[i].z1 - areas[i].z0 < WBM_MAX_ROAD_LENGTH)) areas[i] = (wbm_area){0};
    }
    const wbm_buckets near = wbm_buckets_make(own->work->scratch, areas, own->junctions.count);
    for (size_t i = 0; i < 2 * own->work->layout->shown.road_count; i++) {
        wbm_xodr_end *end = &own->work->built[i / 2]->ends[i % 2];
        if (wbm_xodr_set_of(end)->end_count > 1 || end->road->is_free || !isfinite(end->edges->x + end->edges->z))
            continue;
        const size_t count =
            wbm_buckets_find(&near, wbm_area_grown(wbm_area_between(end->edges[0], end->edges[1]), STRAY_REACH));
        for (size_t k = 0; k < count && k < MOST_ARMS; k++) {
            arms *list = &own->junctions.items[near.found[k]];
            if (list->count == MOST_ARMS ||
                wbm_xodr_set_of(&end->road->ends[!end->end]) == wbm_xodr_set_of(list->ends[0]) ||
                !lies_among(end, list))
                continue;
            wbm_xodr_unite(list->ends[0], end);
            list->are_stray[list->count] = true;
            list->ends[list->count++] = end;
            break;
        }
    }
}

static bool is_too_short(const arms *list, size_t index) {
    const double length = list->ends[index]->road->own->length;
    if (list->are_stray[index]) return length < SHORT_STRAY;
    for (size_t i = 0; i < list->count && length < SHORT_ARM; i++) {
        if (i != index && wbm_xodr_gap_between(list->ends[index], list->ends[i]) < CROWDED) return true;
    }
    return false;
}

/* Only one that just one other road carries on, so that two junctions never become one. */
static bool take_in(wbm_xodr_end **arm) {
    wbm_xodr_laid *road = (*arm)->road;
    wbm_xodr_end *far = &road->ends[!(*arm)->end], *next = far->neighbour;
    if (wbm_xodr_set_of(far)->end_count != 2 || !next || !wbm_xodr_is_built(next->road) || next->road->connects)
        return false;
    road->connects = true;
    wbm_xodr_unite(*arm, far);
    *arm = next;
    return true;
}

void wbm_xodr_settle_arms(wbm_xodr_layer *work) {
    settler own = {work};
    list_arms(&own);
    if (own.junctions.count) take_in_strays(&own);
    for (arms *list = own.junctions.items; own.junctions.count && list < own.junctions.items + own.junctions.count;
         list++) {
        bool are_short[MOST_ARMS] = {0};
        for (size_t i = 0; i < list->count; i++) are_short[i] = is_too_short(list, i);
        for (size_t i = 0; i < list->count; i++) {
            double length = list->ends[i]->road->own->length;
            while (are_short[i] && take_in(&list->ends[i]))
                are_short[i] = (length += list->ends[i]->road->own->length) < SHORT_ARM;
        }
    }
}
