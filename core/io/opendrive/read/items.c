/* Lists a file's signals, and each copy of its objects.
 *
 * A signal is for the traffic of the lanes where it stands. Where other roads refer to it, those say better whom it is
 * for: its own place may be anywhere that it can be seen from. */
#include "base/hash.h"
#include "io/opendrive/import_limits.h"
#include "io/opendrive/read/layout.h"
#include "network/rules/rules.h"

/* Metres from an arm's end: to a signal that is for its junction, and to an item that stands at it. */
#define SIGNAL_REACH 40.0
#define AT_THE_ARM 8.0

typedef WBM_ARRAY(wbm_opendrive_item) items;

typedef struct lister {
    wbm_xodr_layer *work;
    items signals, objects;
} lister;

static wbm_opendrive_arm arm_of(const wbm_xodr_end *end) {
    return end ? (wbm_opendrive_arm){end->road->index, end->end} : (wbm_opendrive_arm){WBM_OPENDRIVE_NONE};
}

/* The arm at one end of a road, if an `s` lies near enough to that. */
static wbm_xodr_end *arm_at(wbm_xodr_laid *road, int end, double s, double reach) {
    wbm_xodr_end *own = &road->ends[end];
    if (fabs(s - (end ? road->own->length : 0)) > reach) return NULL;
    if (road->connects) return wbm_xodr_arm_beyond(own);
    return wbm_xodr_is_built(road) && wbm_xodr_is_junction(wbm_xodr_set_of(own)) ? own : NULL;
}

static void add_streams(const wbm_xodr_layer *work, wbm_xodr_laid *road, const wbm_xodr_item *item,
                        wbm_xodr_streams *list) {
    const wbm_xodr_section *section = wbm_xodr_section_at(road->own, item->own.s);
    /* Tools differ on which way a reference faces, so its lanes come first. */
    const bool goes_by_lanes = item->kind == WBM_XODR_REFERENCE && item->has_validity;
    for (int is_forward = 0; is_forward < 2; is_forward++) {
        const wbm_direction direction = is_forward ? WBM_DIRECTION_FORWARD : WBM_DIRECTION_BACKWARD;
        if (!goes_by_lanes && item->own.direction != direction && item->own.direction != WBM_DIRECTION_BOTH) continue;
        const wbm_xodr_end *arm = road->connects ? arm_at(road, !is_forward, item->own.s, INFINITY)
                                                 : arm_at(road, is_forward, item->own.s, SIGNAL_REACH);
        if (!arm || !wbm_xodr_has_cars(section, direction, item->has_validity ? item->validity : NULL)) continue;
        const double turn = wbm_wrapped(road->ends[is_forward].pose.heading - road->ends[!is_forward].pose.heading);
        wbm_xodr_add_stream(work->arena, list,
                            (wbm_opendrive_stream){arm_of(arm), road->connects ? WBM_TURNS(wbm_turn_by(turn)) : 0});
    }
}

void wbm_xodr_add_stream(wbm_arena *arena, wbm_xodr_streams *list, wbm_opendrive_stream stream) {
    for (size_t i = 0; i < list->count; i++) {
        wbm_opendrive_stream *known = &list->items[i];
        if (known->arm.road != stream.arm.road || known->arm.end != stream.arm.end) continue;
        known->turns = known->turns && stream.turns ? known->turns | stream.turns : 0;
        return;
    }
    if (list->count < WBM_MAX_JUNCTION_ITEMS) WBM_APPEND(arena, list, stream);
}

static wbm_xodr_signal *signal_named(wbm_xodr_layer *work, const char *id) {
    wbm_xodr_signal *known = wbm_map_get(&work->signals_by_id, wbm_hash_text(0, id));
    if (known) return known;
    known = WBM_ARENA_NEW(work->scratch, wbm_xodr_signal, 1);
    wbm_arena_require(work->arena,
                      wbm_map_put(&work->signals_by_id, work->arena->allocator, wbm_hash_text(0, id), known));
    return known;
}

/* `made` has the file's `s`. */
static void add_item(const wbm_xodr_layer *work, wbm_xodr_laid *road, wbm_opendrive_item made, items *list) {
    if (!wbm_xodr_is_built(road)) return;
    made.road = road->index;
    made.arm = arm_of(arm_at(road, made.s > road->own->length / 2, made.s, road->connects ? INFINITY : AT_THE_ARM));
    made.s = wbm_xodr_s_of(road, made.s);
    WBM_APPEND(work->arena, list, made);
}

static void add_signal(wbm_xodr_layer *work, wbm_xodr_laid *road, const wbm_xodr_item *item, items *list) {
    wbm_xodr_signal *named = signal_named(work, item->own.id);
    /* Of several with one id, the first is the one that is meant. */
    wbm_xodr_streams streams = named->is_placed ? (wbm_xodr_streams){0} : named->streams;
    if (!streams.count) add_streams(work, road, item, &streams);
    if (!named->is_placed) *named = (wbm_xodr_signal){streams, true};
    /* A junction puts up its own signs and lights. */
    if (item->stands_elsewhere && !streams.count && !item->own.is_dynamic)
        wbm_xodr_warn(&work->warnings, item->line, road->own->id,
                      "signal \"%.80s\" has a position of its own, but is built at its s and t", item->own.id);
    wbm_opendrive_item made = item->own;
    made.streams = streams.items;
    made.stream_count = streams.count;
    add_item(work, road, made, list);
}

static double along(const double ends[2], double share, double fallback) {
    const double first = isnan(ends[0]) ? fallback : ends[0];
    return wbm_lerp(first, isnan(ends[1]) ? first : ends[1], share);
}

static void add_copies(const wbm_xodr_layer *work, wbm_xodr_laid *road, const wbm_opendrive_item *own,
                       const wbm_xodr_repeat *repeat, items *list) {
    const double length = wbm_min(repeat->length, road->own->length - repeat->s);
    if (!(length >= 0)) return;
    wbm_opendrive_item made = *own;
    made.is_panel = repeat->every == 0;
    const size_t count =
        made.is_panel ? (size_t)ceil(length / WBM_XODR_PANEL) : (size_t)(length / repeat->every + 1e-9) + 1;
    if (made.is_panel && count) made.length = length / (double)count;
    for (size_t i = 0; i < count; i++) {
        const double gone = made.is_panel ? ((double)i + 0.5) * made.length : (double)i * repeat->every;
        const double share = repeat->length > 0 ? gone / repeat->length : 0;
        made.s = repeat->s + gone;
        made.offset = -along(repeat->t, share, -own->offset);
        made.above = along(repeat->above, share, own->above);
        made.height = along(repeat->height, share, own->height);
        made.width = along(repeat->width, share, own->width);
        if (!made.is_panel) made.length = along(repeat->copy_length, share, own->length);
        add_item(work, road, made, list);
    }
}

static void note_reference(lister *list, wbm_xodr_laid *road, const wbm_xodr_item *item) {
    if (item->kind == WBM_XODR_REFERENCE)
        add_streams(list->work, road, item, &signal_named(list->work, item->own.id)->streams);
}

static void place(lister *list, wbm_xodr_laid *road, const wbm_xodr_item *item) {
    if (item->kind != WBM_XODR_REFERENCE && !wbm_xodr_is_built(road))
        wbm_xodr_warn(&list->work->warnings, item->line, road->own->id, "it has no ground, so %s \"%.80s\" is left out",
                      item->kind == WBM_XODR_SIGNAL ? "signal" : "object", item->own.id);
    if (item->kind == WBM_XODR_SIGNAL) add_signal(list->work, road, item, &list->signals);
    if (item->kind == WBM_XODR_OBJECT && !item->repeats.count) add_item(list->work, road, item->own, &list->objects);
    for (size_t i = 0; i < item->repeats.count; i++)
        add_copies(list->work, road, &item->own, &item->repeats.items[i], &list->objects);
}

static void check_reference(lister *list, wbm_xodr_laid *road, const wbm_xodr_item *item) {
    if (item->kind == WBM_XODR_REFERENCE && !signal_named(list->work, item->own.id)->is_placed)
        wbm_xodr_warn(&list->work->warnings, item->line, road->own->id,
                      "it refers to signal \"%.80s\", which is not in the file", item->own.id);
}

static void visit_items(lister *list, void (*visit)(lister *list, wbm_xodr_laid *road, const wbm_xodr_item *item)) {
    for (size_t i = 0; i < list->work->file->roads.count; i++) {
        wbm_xodr_laid *road = &list->work->roads[i];
        for (size_t k = 0; k < road->own->items.count; k++) visit(list, road, &road->own->items.items[k]);
    }
}

void wbm_xodr_list_items(wbm_xodr_layer *work) {
    lister list = {work};
    visit_items(&list, note_reference);
    visit_items(&list, place);
    visit_items(&list, check_reference);
    wbm_opendrive_layout *shown = &work->layout->shown;
    shown->signals = list.signals.items;
    shown->signal_count = list.signals.count;
    shown->objects = list.objects.items;
    shown->object_count = list.objects.count;
}
