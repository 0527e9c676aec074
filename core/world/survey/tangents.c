/* The geometry of tangents and arcs. It is that of a road with WBM_CURVE_ARCS, before any spirals. */
#include "world/survey/tangents.h"

#include "road/alignment/clothoid.h"

/* One vertex stands for at most this much of the search's road, so that there are enough to carry its heights. */
#define LONGEST_RUN 60.0
#define GREATEST_RUN_TURN 1.9
/* Metres that a tangent keeps between its arcs, for rounding. */
#define SHORTEST_STRAIGHT 1e-3

static size_t end_of_run(const wbm_survey_steps *steps, size_t first) {
    const wbm_survey_step *step = &steps->items[first];
    size_t end = first + 1;
    for (double length = step->length; end < steps->count && !steps->items[end - 1].stop; end++) {
        length += steps->items[end].length;
        if (steps->items[end].curvature != step->curvature || length > LONGEST_RUN ||
            length * fabs(step->curvature) > GREATEST_RUN_TURN)
            break;
    }
    return end;
}

wbm_survey_vertices wbm_survey_tangents_of(const wbm_survey_task *task, const wbm_survey_steps *steps) {
    wbm_survey_vertices vertices = {0};
    const wbm_survey_stop *start = wbm_survey_nth_stop(task, 0);
    WBM_APPEND(task->arena, &vertices, (wbm_survey_vertex){start->place, task->radius, start->height, start});
    for (size_t first = 0, end = 0; first < steps->count; first = end) {
        end = end_of_run(steps, first);
        const wbm_survey_step *step = &steps->items[first], *last = &steps->items[end - 1];
        double length = 0;
        for (size_t k = first; k < end; k++) length += steps->items[k].length;
        const double curvature = fabs(step->curvature), radius = 1 / wbm_max(curvature, 0.1 / WBM_MAX_SURVEY_RADIUS);
        const double setback = curvature > 1e-9 ? wbm_tan(curvature * length / 2) / curvature : length / 2;
        const double height =
            (steps->items[(first + end - 1) / 2].heights[1] + steps->items[(first + end) / 2].heights[0]) / 2;
        WBM_APPEND(task->arena, &vertices,
                   (wbm_survey_vertex){wbm_xz_along(step->from, step->direction, setback), radius, height});
        const wbm_survey_stop *stop = last->stop;
        if (stop)
            WBM_APPEND(task->arena, &vertices,
                       (wbm_survey_vertex){stop->place, task->radius * 2,
                                           stop->has_height ? stop->height : last->heights[1], stop});
    }
    for (size_t i = 0, k = vertices.count - 1; task->is_backward && i < k; i++, k--) {
        const wbm_survey_vertex swapped = vertices.items[i];
        vertices.items[i] = vertices.items[k];
        vertices.items[k] = swapped;
    }
    wbm_survey_measure(vertices.items, vertices.count, 0, vertices.count - 1);
    return vertices;
}

void wbm_survey_measure(wbm_survey_vertex *vertices, size_t count, size_t first, size_t last) {
    for (size_t i = first; i <= last; i++) {
        wbm_survey_vertex *here = &vertices[i];
        here->turn = here->tangent = here->leg = 0;
        if (i + 1 == count) break;
        const wbm_xz leg = wbm_xz_sub(here[1].place, here->place);
        here->leg = wbm_xz_length(leg);
        here->direction = wbm_xz_unit(leg);
        if (i == 0) continue;
        const double sine = wbm_xz_cross(here[-1].direction, here->direction),
                     cosine = wbm_xz_dot(here[-1].direction, here->direction);
        here->turn = wbm_atan2(sine, cosine);
        here->tangent = fabs(sine) / wbm_max(1 + cosine, 1e-9);
    }
}

bool wbm_survey_fit_arcs(wbm_survey_vertex *vertices, size_t count, size_t first, size_t last, double least) {
    for (size_t i = first ? first - 1 : 0; i <= last && i + 1 < count; i++) {
        wbm_survey_vertex *ends = &vertices[i];
        double excess = SHORTEST_STRAIGHT - ends->leg, spare = 0;
        const bool yields[2] = {i >= first, i < last};
        for (int k = 0; k < 2; k++) {
            excess += ends[k].radius * ends[k].tangent;
            if (yields[k]) spare += wbm_max(ends[k].radius - least, 0) * ends[k].tangent;
        }
        if (excess <= SHORTEST_STRAIGHT / 2) continue;
        if (excess > spare) return false;
        for (int k = 0; k < 2; k++) {
            /* An arc that takes next to none of the tangent gains nothing by shrinking. */
            if (yields[k] && ends[k].tangent > 1e-9)
                ends[k].radius -= wbm_max(ends[k].radius - least, 0) * excess / spare;
        }
    }
    return true;
}

/* The direction at the middle of its arc. */
static wbm_xz bisector_of(const wbm_survey_vertex *vertex) {
    return vertex->tangent > 0 ? wbm_xz_unit(wbm_xz_add(vertex[-1].direction, vertex->direction)) : vertex->direction;
}

wbm_xz wbm_survey_arc_middle(const wbm_survey_vertex *vertex) {
    const double external = vertex->radius * (sqrt(1 + vertex->tangent * vertex->tangent) - 1);
    return wbm_xz_along(vertex->place, wbm_xz_right(bisector_of(vertex)), copysign(external, vertex->turn));
}

/* The place and the direction at a distance along a vertex's arc, forward or back from where it touches a tangent. */
static wbm_survey_station on_arc(const wbm_survey_vertex *vertex, wbm_xz touch, wbm_xz direction, double distance) {
    const double radius = copysign(vertex->radius, vertex->turn), angle = distance / radius, square = angle * angle;
    /* Half an arc turns by under 1.3 radians, where these series are good to a thousandth. */
    const double sine = angle * (1 - square / 6 * (1 - square / 20 * (1 - square / 42)));
    const double versine = square / 2 * (1 - square / 12 * (1 - square / 30));
    return (wbm_survey_station){wbm_xz_add(touch, wbm_turned((wbm_xz){radius * sine, radius * versine}, direction)),
                                wbm_turned((wbm_xz){1 - versine, sine}, direction)};
}

void wbm_survey_trace(wbm_arena *arena, const wbm_survey_vertex *from, double step, wbm_survey_stations *stations) {
    const wbm_survey_vertex *to = from + 1;
    const double arc = from->radius * fabs(from->turn) / 2, straight = wbm_survey_straight_after(from);
    const double length = arc + straight + to->radius * fabs(to->turn) / 2;
    const wbm_xz start = wbm_xz_along(from->place, from->direction, from->radius * from->tangent),
                 end = wbm_xz_along(start, from->direction, straight);
    const size_t count = 1 + (size_t)(length / step);
    WBM_ARENA_RESERVE(arena, stations, count);
    for (size_t k = 0; k < count; k++) {
        const double share = ((double)k + 0.5) / (double)count, along = share * length - arc;
        wbm_survey_station *station = &stations->items[stations->count++];
        *station = along < 0 ? on_arc(from, start, from->direction, along)
                   : along > straight
                       ? on_arc(to, end, from->direction, along - straight)
                       : (wbm_survey_station){wbm_xz_along(start, from->direction, along), from->direction};
        station->length = length / (double)count;
        station->height = from->height + share * (to->height - from->height);
    }
}

/* A station that is far off rules out all those within that distance of it, so most are skipped. */
const wbm_survey_station *wbm_survey_find_crowding(const wbm_survey_stations *stations, size_t first, size_t end,
                                                   double step, double spacing) {
    const wbm_survey_station *all = stations->items;
    for (size_t i = first; i < end; i++) {
        /* Within half a circle of that width, the road is its own neighbour. */
        size_t low = i, high = i;
        for (double along = 0; low > 0 && along < WBM_PI / 2 * spacing; low--) along += all[low - 1].length;
        for (double along = 0; high + 1 < stations->count && along < WBM_PI / 2 * spacing; high++)
            along += all[high + 1].length;
        for (size_t k = 0; k < stations->count; k++) {
            if (k >= low && k <= high) {
                k = high;
                continue;
            }
            const double room = wbm_xz_distance(all[i].place, all[k].place) - spacing;
            if (room < 0 && fabs(all[i].height - all[k].height) < WBM_SURVEY_LOOP_HEIGHT) return &all[i];
            k += (size_t)(wbm_max(room, 0) / step);
        }
    }
    return NULL;
}
