/* Turn restrictions, as a nondeterministic automaton over the links that a driver takes.
 *
 * A link is a length of road from one named node to the next, and a restriction is a path of links. The automaton's
 * state is the set of paths that the last few links have begun. A search that keeps that state in its labels finds the
 * best way that obeys them all, be they by a node or by ways, and lie they within one junction or across several. */
#include "lanes/rules/restrictions.h"

#include "base/error.h"
#include "lanes/lane_graph.h"
#include "network/rules/road_rules.h"

/* Metres: whoever drives less of a link has not taken it. Two nodes of a map lie at least 0.5 m apart. */
#define ON_THE_LINK 0.2

typedef struct progress {
    const wbm_road_rule *rule;
    size_t link; /* The driver is between this node of its path and the next. */
} progress;

struct wbm_pending {
    size_t count;
    progress items[];
};

typedef struct named_link {
    uint64_t nodes[2]; /* Behind the driver and ahead. 0 where there is none. */
    double lengths[2]; /* To each. */
} named_link;

static named_link link_at(const wbm_aligned_road *road, double s, int way) {
    const double lap = wbm_aligned_length(road);
    named_link found = {.lengths = {INFINITY, INFINITY}};
    for (size_t i = 0; i < 2 * road->places.count; i++) {
        const wbm_named_place *place = &road->places.items[i / 2];
        double away = (place->s - s) * (i % 2 ? way : -way);
        if (wbm_aligned_desc(road)->closed) away -= lap * floor(away / lap);
        if (place->is_by_rule || away < 0 || away >= found.lengths[i % 2]) continue;
        found.nodes[i % 2] = place->node;
        found.lengths[i % 2] = away;
    }
    return found;
}

static bool starts_path(const wbm_road_rule *rule, const char *kind, const named_link *link) {
    return rule->path_count && rule->path[0] == link->nodes[0] && rule->path[1] == link->nodes[1] &&
           wbm_rule_is_for(rule, kind);
}

static bool has_paths(const wbm_road_desc *desc) {
    for (size_t i = 0; i < desc->rule_count; i++) {
        if (desc->rules[i].path_count) return true;
    }
    return false;
}

static void add_once(wbm_pending *set, progress added) {
    for (size_t i = 0; i < set->count; i++) {
        if (set->items[i].rule == added.rule && set->items[i].link == added.link) return;
    }
    set->items[set->count++] = added;
}

/* Adds what becomes of one path when the driver takes a link. False if that is forbidden.
 *
 * A movement steps over a link that lies within one place without driving it. So a path may skip links, and a step
 * aside that is so short does not leave it. */
static bool follow(wbm_pending *next, progress own, const named_link *link) {
    const uint64_t *path = own.rule->path;
    const size_t last = own.rule->path_count - 2;
    size_t at = own.link;
    while (at <= last && (path[at] != link->nodes[0] || path[at + 1] != link->nodes[1])) at++;
    if (at == last) return own.rule->mandatory;
    if (at > last && own.rule->mandatory && link->nodes[0] == path[last]) return false;
    if (at < last) add_once(next, (progress){own.rule, at});
    if (at > last && link->lengths[0] + link->lengths[1] <= WBM_ONE_PLACE) add_once(next, own);
    return true;
}

static bool take_link(wbm_arena *arena, const wbm_pending **pending, const wbm_road_desc *desc, const char *kind,
                      const named_link *link) {
    const size_t count = *pending ? (*pending)->count : 0;
    size_t room = count;
    for (size_t i = 0; i < desc->rule_count; i++) room += starts_path(&desc->rules[i], kind, link);
    if (!room) return true;
    wbm_pending *next = wbm_arena_zeroed(arena, 1, sizeof *next + room * sizeof *next->items);
    for (size_t i = 0; i < count; i++) {
        if (!follow(next, (*pending)->items[i], link)) return false;
    }
    for (size_t i = 0; i < desc->rule_count; i++) {
        if (starts_path(&desc->rules[i], kind, link)) add_once(next, (progress){&desc->rules[i], 0});
    }
    *pending = next->count ? next : NULL;
    return true;
}

bool wbm_drive_restricted(wbm_arena *arena, const wbm_pending **pending, const wbm_aligned_road *road, const char *kind,
                          double from, double to) {
    const wbm_road_desc *desc = wbm_aligned_desc(road);
    if (!*pending && !has_paths(desc)) return true;
    const int way = to > from ? 1 : -1;
    for (double driven = ON_THE_LINK; driven < fabs(to - from);) {
        const named_link link = link_at(road, from + way * driven, way);
        if (!take_link(arena, pending, desc, kind, &link)) return false;
        driven += link.lengths[1] + ON_THE_LINK;
    }
    return true;
}

bool wbm_turn_restricted(wbm_arena *arena, const wbm_pending **pending, const wbm_lane *turn) {
    if (turn->footway) *pending = NULL;
    for (size_t i = 0; !turn->footway && i < turn->movement.count; i++) {
        const wbm_movement_part *part = &turn->movement.parts[i];
        if (!wbm_drive_restricted(arena, pending, part->member->road, turn->set->traffic.kind, part->from, part->to))
            return false;
    }
    return true;
}

bool wbm_lane_restricted(wbm_arena *arena, const wbm_pending **pending, const wbm_lane *lane) {
    if (!lane->lane_section) return wbm_turn_restricted(arena, pending, lane);
    return wbm_drive_restricted(arena, pending, lane->set->road->aligned, lane->set->traffic.kind, lane->ends[0].s,
                                lane->ends[1].s);
}

bool wbm_is_same_pending(const wbm_pending *a, const wbm_pending *b) {
    if (a == b || !a || !b) return a == b;
    bool is_same = a->count == b->count;
    for (size_t i = 0; is_same && i < a->count; i++)
        is_same = a->items[i].rule == b->items[i].rule && a->items[i].link == b->items[i].link;
    return is_same;
}

typedef struct trial {
    wbm_arena arena;
    const wbm_lane *const *lanes;
    size_t count;
    bool is_allowed;
} trial;

static wbm_status try_lanes(void *user, wbm_error *error) {
    (void)error;
    trial *work = user;
    const wbm_pending *pending = NULL;
    for (size_t i = 0; i < work->count && work->is_allowed; i++)
        work->is_allowed = wbm_lane_restricted(&work->arena, &pending, work->lanes[i]);
    return WBM_OK;
}

wbm_status wbm_lanes_allow(const wbm_lane_world *world, const wbm_lane *const *lanes, size_t count, bool *is_allowed,
                           wbm_error *error) {
    *is_allowed = false;
    WBM_TRY(wbm_check_list((const void *)lanes, count, SIZE_MAX, "lanes", error));
    trial work = {{.allocator = world->context->allocator}, lanes, count, true};
    const wbm_status status = wbm_arena_run(&work.arena, try_lanes, &work, error);
    wbm_arena_free(&work.arena);
    *is_allowed = status == WBM_OK && work.is_allowed;
    return status;
}
