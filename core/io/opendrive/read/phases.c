/* Lists the junctions, each with the signal plan that its controllers give.
 *
 * Each controller is a phase, and those with one `sequence` share theirs. The format has no times. */
#include "base/hash.h"
#include "io/opendrive/read/layout.h"
#include "road/exact/plan.h"
#include "road/exact/polynomials.h"

typedef struct phase {
    double sequence;
    wbm_xodr_streams green;
} phase;

typedef WBM_ARRAY(phase) phases;

static wbm_xodr_end *end_of(const wbm_xodr_layer *work, wbm_opendrive_arm arm) {
    return &work->built[arm.road]->ends[arm.end];
}

/* It keeps the list in the order of their sequences. */
static phase *phase_for(const wbm_xodr_layer *work, phases *list, double sequence) {
    size_t place = 0;
    while (place < list->count && !(list->items[place].sequence >= sequence)) place++;
    if (place == list->count || list->items[place].sequence != sequence) {
        WBM_APPEND(work->scratch, list, (phase){0});
        memmove(list->items + place + 1, list->items + place, (list->count - 1 - place) * sizeof *list->items);
        list->items[place] = (phase){sequence};
    }
    return &list->items[place];
}

static void add_controller(wbm_xodr_layer *work, const wbm_xodr_junction *junction,
                           const wbm_xodr_turn_of_controller *turn, double sequence, phases *list) {
    const wbm_xodr_controller *controller = wbm_map_get(&work->file->controllers_by_id, wbm_hash_text(0, turn->id));
    if (!controller)
        wbm_xodr_warn(&work->warnings, junction->line, NULL,
                      "junction \"%.80s\" names controller \"%.80s\", which is not in the file", junction->id,
                      turn->id);
    for (size_t i = 0; controller && i < controller->signals.count; i++) {
        const wbm_xodr_signal *signal =
            wbm_map_get(&work->signals_by_id, wbm_hash_text(0, controller->signals.items[i]));
        for (size_t k = 0; signal && k < signal->streams.count; k++) {
            const wbm_opendrive_stream stream = signal->streams.items[k];
            if (wbm_xodr_set_of(end_of(work, stream.arm)) == wbm_xodr_set_of(&work->junctions[junction->index]))
                wbm_xodr_add_stream(work->arena, &phase_for(work, list, sequence)->green, stream);
        }
    }
}

/* Gives how many arms have green. One that has it in a single phase has it for all its turns. */
static size_t widen_streams(const wbm_xodr_layer *work, const phases *list) {
    size_t arms = 0;
    for (int pass = 0; pass < 2; pass++) {
        for (const phase *own = list->items; own < list->items + list->count; own++) {
            for (wbm_opendrive_stream *stream = own->green.items; stream < own->green.items + own->green.count;
                 stream++) {
                wbm_xodr_end *arm = end_of(work, stream->arm);
                if (!pass) arms += arm->phase_count++ == 0;
                if (pass && arm->phase_count == 1) stream->turns = 0;
            }
        }
    }
    return arms;
}

static void plan_phases(wbm_xodr_layer *work, const wbm_xodr_junction *junction, wbm_opendrive_junction *made) {
    const wbm_xodr_turn_of_controller *turns = junction->controllers.items;
    /* Some tools give every controller the same sequence. */
    bool has_order = false;
    for (size_t i = 0; i < junction->controllers.count; i++)
        has_order |= turns[i].sequence > turns->sequence || turns[i].sequence < turns->sequence;
    phases list = {0};
    for (size_t i = 0; i < junction->controllers.count; i++)
        add_controller(work, junction, &turns[i], has_order ? turns[i].sequence : (double)i, &list);
    if (list.count < 2) return;
    const bool are_too_many = list.count > WBM_MAX_SIGNAL_PHASES;
    if (are_too_many ||
        widen_streams(work, &list) < wbm_xodr_set_of(&work->junctions[junction->index])->arriving_count) {
        wbm_xodr_warn(&work->warnings, junction->line, NULL,
                      "junction \"%.80s\" gets an automatic plan, since its controllers %s", junction->id,
                      are_too_many ? "make too many phases" : "do not serve every arm");
        return;
    }
    wbm_opendrive_phase *shown = WBM_ARENA_NEW(work->arena, wbm_opendrive_phase, list.count);
    for (size_t i = 0; i < list.count; i++)
        shown[i] = (wbm_opendrive_phase){list.items[i].green.items, list.items[i].green.count};
    made->phases = shown;
    made->phase_count = list.count;
}

static void count_end(wbm_xodr_laid *road, int end) {
    const wbm_exact_desc *exact = &road->desc.exact;
    wbm_xodr_end *set = wbm_xodr_set_of(&road->ends[end]);
    const double s = end ? road->own->length : 0;
    const wbm_xz place = end ? wbm_segment_end(&exact->plan[exact->plan_count - 1]).place : exact->plan->start;
    set->sum = wbm_add(set->sum, wbm_xz_at(place, wbm_polynomials_at(exact->elevation, s, end).value));
    set->arriving_count +=
        !road->connects && wbm_xodr_has_cars(wbm_xodr_section_at(road->own, s),
                                             end ? WBM_DIRECTION_FORWARD : WBM_DIRECTION_BACKWARD, NULL);
}

void wbm_xodr_list_junctions(wbm_xodr_layer *work) {
    wbm_opendrive_layout *shown = &work->layout->shown;
    for (size_t i = 0; i < 2 * shown->road_count; i++) count_end(work->built[i / 2], (int)(i % 2));
    wbm_opendrive_junction *list = WBM_ARENA_NEW(work->arena, wbm_opendrive_junction, work->file->junctions.count);
    shown->junctions = list;
    for (size_t i = 0; i < work->file->junctions.count; i++) {
        const wbm_xodr_junction *junction = work->file->junctions.items[i];
        const wbm_xodr_end *set = wbm_xodr_set_of(&work->junctions[i]);
        if (!set->end_count) continue;
        const wbm_vec3 middle = wbm_scale(set->sum, 1 / (double)set->end_count);
        list[shown->junction_count] = (wbm_opendrive_junction){junction->id, {middle.x, middle.z, WBM_SOME(middle.y)}};
        plan_phases(work, junction, &list[shown->junction_count++]);
    }
}
