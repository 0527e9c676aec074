/* Finds where ways run closer than their profiles are wide, and how many of their outer sections must go there. */
#include "io/osm/draft.h"
#include "road/section/carriageway.h"

#include <string.h>

/* Metres. */
#define LEAST_GAP 0.3       /* Between two roads' edges. */
#define HEADROOM 4.5        /* Roads that differ by more in height are not in each other's way. */
#define FURTHEST_LOOK 64.0  /* For a neighbour. */
#define LONGEST_FORK 30.0   /* Two arms of one junction may crowd each other for this long: that is its nose. */
#define SHORTEST_ROOMY 40.0 /* A pavement does not come back for less. */
#define WIDEST_KERB 0.75    /* What a roundabout keeps on the side of its island. */
/* The cosine of the widest angle at which two ways run beside each other. */
#define BESIDE 0.7

/* The stops from one junction or end of a strand to the next. */
typedef struct block {
    size_t first, last;
    size_t rings[2]; /* The strands of the roundabouts at those two, or SIZE_MAX. */
} block;

typedef struct crowding {
    const wbm_osm_draft *draft;
    wbm_osm_stop *stops;
    const block *blocks; /* Of each leg. */
    size_t leg;
    wbm_xz place, direction;
    double (*room)[2][2]; /* Of each leg and side: that left by strangers, and by arms of the same junction. */
} crowding;

size_t wbm_osm_side_count(const wbm_profile *profile, int side) {
    size_t count = 0;
    for (size_t i = 0; i < profile->cross_section.strips.count; i++)
        count += profile->cross_section.strips.items[i].side == (side ? 1 : -1);
    return count;
}

const wbm_section_place *wbm_osm_side_section(const wbm_profile *profile, int side, size_t index) {
    const size_t count = wbm_osm_side_count(profile, side);
    return &profile->places.items[side ? profile->places.count - count + index : count - 1 - index];
}

static double width_with(const wbm_profile *profile, int side, size_t sections) {
    if (sections == wbm_osm_side_count(profile, side))
        return side ? wbm_cross_section_right(&profile->cross_section)
                    : -wbm_cross_section_left(&profile->cross_section);
    return fabs(wbm_osm_side_section(profile, side, sections)->inner.u);
}

/* The sections out to the carriageway's edge stay; with no lanes, all do. */
static size_t fewest_sections(const wbm_profile *profile, int side) {
    const size_t count = wbm_osm_side_count(profile, side);
    const wbm_strips lanes = wbm_carriageway_strips(&profile->cross_section);
    const size_t beyond = !lanes.end ? 0 : side ? profile->places.count - lanes.end : lanes.first;
    return beyond < count ? count - beyond : 0;
}

static double least_width(const wbm_profile *profile, int side) {
    return width_with(profile, side, fewest_sections(profile, side));
}

double wbm_osm_full_width(const wbm_profile *profile, int side) {
    return width_with(profile, side, wbm_osm_side_count(profile, side));
}

static size_t sections_within(const wbm_profile *profile, int side, double room) {
    size_t count = wbm_osm_side_count(profile, side);
    if (width_with(profile, side, count) <= room) return count;
    for (const size_t fewest = fewest_sections(profile, side);
         count > fewest && width_with(profile, side, count) > room;)
        count--;
    return count;
}

/* The strand of a roundabout that passes a stop, or SIZE_MAX. */
static size_t roundabout_at(const wbm_osm_stop *stops, size_t stop) {
    size_t i = stop;
    do {
        if (stops[i].style->is_roundabout) return stops[i].strand;
        i = stops[i].twin;
    } while (i != stop);
    return SIZE_MAX;
}

/* A roundabout counts as one node for its arms. */
static bool share_a_node(const wbm_osm_stop *stops, block a, block b) {
    for (int i = 0; i < 4; i++) {
        if (a.rings[i / 2] != SIZE_MAX && a.rings[i / 2] == b.rings[i % 2]) return true;
    }
    return stops[a.first].node == stops[b.first].node || stops[a.first].node == stops[b.last].node ||
           stops[a.last].node == stops[b.first].node || stops[a.last].node == stops[b.last].node;
}

/* What lies between two carriageways is shared evenly, and what one does not need is the other's. */
static void measure_room(void *user, size_t other) {
    const crowding *work = user;
    const wbm_osm_stop *own = &work->stops[work->leg], *near = &work->stops[other];
    const wbm_xz leg = wbm_xz_sub(near[1].place, near->place), direction = wbm_xz_unit(leg);
    const double alike = wbm_xz_dot(direction, work->direction);
    if (fabs(alike) < BESIDE || fabs(own->lift - near->lift) > HEADROOM || other == work->leg) return;
    const double ahead =
        wbm_xz_dot(wbm_xz_sub(work->place, near->place), work->direction) / wbm_xz_dot(leg, work->direction);
    if (ahead < 0 || ahead > 1) return;
    const double offset = wbm_xz_cross(work->direction, wbm_xz_sub(wbm_xz_along(near->place, leg, ahead), work->place));
    const int side = offset > 0, facing = alike > 0 ? !side : side;
    const wbm_profile *mine = own->style->profile, *theirs = near->style->profile;
    const double apart = fabs(offset * alike) - LEAST_GAP;
    if (apart >= wbm_osm_full_width(mine, side) + wbm_osm_full_width(theirs, facing)) return;
    const double even = (apart + least_width(mine, side) - least_width(theirs, facing)) / 2;
    double *room =
        &work->room[work->leg][side][share_a_node(work->stops, work->blocks[work->leg], work->blocks[other])];
    *room = wbm_min(*room, wbm_max(even, apart - wbm_osm_full_width(theirs, facing)));
}

static void measure_leg(crowding *work, double widest) {
    const wbm_osm_stop *stop = &work->stops[work->leg];
    const wbm_xz leg = wbm_xz_sub(stop[1].place, stop->place);
    work->direction = wbm_xz_unit(leg);
    work->place = wbm_xz_along(stop->place, leg, 0.5);
    for (int i = 0; i < 4; i++) work->room[work->leg][i / 2][i % 2] = INFINITY;
    wbm_osm_visit_near(work->draft, work->place, wbm_min(2 * widest + WBM_OSM_STOP_STEP, FURTHEST_LOOK), measure_room,
                       work);
}

/* Gives each crowded stretch of a block the room of its tightest leg, and joins stretches that lie near. */
static void narrow_block(const crowding *work, block whole, int side, double island_side) {
    wbm_osm_stop *stops = work->stops;
    double nose = 0;
    for (size_t i = whole.first; i < whole.last; i++)
        nose += work->room[i][side][1] < INFINITY ? stops[i + 1].along - stops[i].along : 0;
    for (size_t i = whole.first; i < whole.last; i++) {
        double *room = work->room[i][side];
        if (nose > LONGEST_FORK) room[0] = wbm_min(room[0], room[1]);
        if (island_side * (side ? 1 : -1) > 0)
            room[0] = wbm_min(room[0], least_width(stops[i].style->profile, side) + WIDEST_KERB);
        stops[i].kept[side] = wbm_osm_side_count(stops[i].style->profile, side);
    }
    for (size_t from = whole.first; from < whole.last; from++) {
        double room = work->room[from][side][0];
        if (room == INFINITY) continue;
        size_t to = from + 1;
        for (size_t i = to; i < whole.last && stops[i].along - stops[to].along < SHORTEST_ROOMY; i++) {
            if (work->room[i][side][0] == INFINITY) continue;
            room = wbm_min(room, work->room[i][side][0]);
            to = i + 1;
        }
        from = stops[from].along - stops[whole.first].along < SHORTEST_ROOMY ? whole.first : from - 1;
        /* A transition ends at its point, so the widening needs a leg of its own. */
        to = stops[whole.last].along - stops[to].along < SHORTEST_ROOMY ? whole.last : to + 2;
        for (; from < to; from++) stops[from].kept[side] = sections_within(stops[from].style->profile, side, room);
        from--;
    }
}

/* Positive if a roundabout's island lies on its right, negative on its left, and 0 for other roads. */
static double island_side_of(const wbm_osm_stop *stops, const wbm_osm_strand *strand) {
    double turn = 0;
    for (size_t i = strand->first + 1;
         stops[strand->first].style->is_roundabout && i + 1 < strand->first + strand->count; i++)
        turn += wbm_osm_turn(stops[i - 1].place, stops[i].place, stops[i + 1].place);
    return turn;
}

void wbm_osm_make_room(wbm_osm_draft *draft) {
    const size_t count = draft->stops.count;
    block *blocks = WBM_ARENA_NEW(draft->arena, block, count);
    crowding work = {draft, draft->stops.items, blocks,
                     .room = wbm_arena_alloc(draft->arena, count, sizeof *work.room)};
    double widest = 0;
    for (size_t first = 0, last = 1; last < count; last++) {
        const wbm_reach reach = work.stops[last - 1].style->profile->steady.reach;
        widest = wbm_max(widest, wbm_max(reach.side[0], reach.side[1]));
        if (!wbm_osm_goes_on(draft, first)) first++;
        if (!work.stops[last].is_junction && wbm_osm_goes_on(draft, last)) continue;
        const block whole = {first, last, {roundabout_at(work.stops, first), roundabout_at(work.stops, last)}};
        for (; first < last; first++) blocks[first] = whole;
    }
    for (; work.leg < count; work.leg++) {
        if (wbm_osm_goes_on(draft, work.leg)) measure_leg(&work, widest);
    }
    for (size_t k = 0; k < draft->strands.count; k++) {
        const wbm_osm_strand *strand = &draft->strands.items[k];
        const double island_side = island_side_of(work.stops, strand);
        for (size_t i = strand->first; wbm_osm_goes_on(draft, i); i = blocks[i].last) {
            for (int side = 0; side < 2; side++) narrow_block(&work, blocks[i], side, island_side);
        }
    }
}
