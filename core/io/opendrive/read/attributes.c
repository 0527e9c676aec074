/* Reads attributes, and the lists of records that several elements share. */
#include "base/hash.h"
#include "geometry/spline.h"
#include "io/decimal.h"
#include "io/opendrive/read/parser.h"

/* Of any number, so that no product of them overflows. */
#define GREATEST_NUMBER 1e30
#define GREATEST_LANE_ID 1e6
/* Metres by which a list may go back with no warning. */
#define LEAST_DISORDER 0.01
#define METRES_PER_MILE 1609.344
#define SECONDS_PER_HOUR 3600.0

static bool parse_number(const char *text, double *value) {
    while (*text == ' ') text++;
    size_t length = strlen(text);
    while (length && text[length - 1] == ' ') length--;
    return wbm_parse_decimal(text, length, value) && fabs(*value) <= GREATEST_NUMBER;
}

static double number_from(wbm_xodr_parser *work, const char *name, const char *text) {
    double value = 0;
    if (parse_number(text, &value)) return value;
    wbm_xml_refuse(&work->xml, "<%s>: %s must be a number, got \"%.40s\"", work->element->name, name, text);
    return 0;
}

double wbm_xodr_needed(wbm_xodr_parser *work, const char *name) {
    return number_from(work, name, wbm_xml_needed_attribute(&work->xml, work->element->name, work->attributes, name));
}

double wbm_xodr_number(wbm_xodr_parser *work, const char *name, double fallback) {
    const char *text = wbm_xml_attribute(work->attributes, name);
    return text && *text ? number_from(work, name, text) : fallback;
}

double wbm_xodr_size(wbm_xodr_parser *work, const char *name) {
    return wbm_clamp(wbm_xodr_number(work, name, 0), 0, WBM_MAX_ROAD_LENGTH);
}

int wbm_xodr_lane_id(wbm_xodr_parser *work, const char *name) {
    const double id = wbm_xodr_needed(work, name);
    if (fabs(id) <= GREATEST_LANE_ID && id == (int)id) return (int)id;
    wbm_xml_refuse(&work->xml, "<%s>: %s must be the whole number of a lane, got %g", work->element->name, name, id);
    return 0;
}

const char *wbm_xodr_text(wbm_xodr_parser *work, const char *name) {
    const char *text = wbm_xml_attribute(work->attributes, name);
    return text && *text ? wbm_arena_text(work->arena, text) : "";
}

const char *wbm_xodr_needed_text(wbm_xodr_parser *work, const char *name) {
    wbm_xml_needed_attribute(&work->xml, work->element->name, work->attributes, name);
    return wbm_xodr_text(work, name);
}

bool wbm_xodr_says(const wbm_xodr_parser *work, const char *name, const char *word) {
    return wbm_xml_is(wbm_xml_attribute(work->attributes, name), word);
}

double wbm_xodr_speed(wbm_xodr_parser *work) {
    if (wbm_xodr_says(work, "max", "no limit") || wbm_xodr_says(work, "max", "undefined")) return 0;
    const double speed = wbm_xodr_size(work, "max");
    return wbm_min(wbm_xodr_says(work, "unit", "km/h")  ? speed * 1000 / SECONDS_PER_HOUR
                   : wbm_xodr_says(work, "unit", "mph") ? speed * METRES_PER_MILE / SECONDS_PER_HOUR
                                                        : speed,
                   WBM_MAX_SPEED_LIMIT);
}

int wbm_xodr_contact(const wbm_xodr_parser *work) {
    return wbm_xodr_says(work, "contactPoint", "end") ? 1 : wbm_xodr_says(work, "contactPoint", "start") ? 0 : -1;
}

size_t wbm_xodr_kept_before(wbm_xodr_parser *work, const void *items, size_t count, size_t stride, double s) {
    if (fabs(s) > WBM_MAX_ROAD_LENGTH)
        wbm_xml_refuse(&work->xml, "<%s> lies at s = %g, past the limit of %g", work->element->name, s,
                       WBM_MAX_ROAD_LENGTH);
    double last = s;
    for (; count; count--) {
        const double start = *(const double *)((const char *)items + (count - 1) * stride);
        if (start < s) break;
        last = wbm_max(last, start);
    }
    if (last > s + LEAST_DISORDER)
        WBM_XODR_WARN(work, "<%s> goes back from s = %g to %g, and replaces those between", work->element->name, last,
                      s);
    return count;
}

void wbm_xodr_add_cubic(wbm_xodr_parser *work, wbm_xodr_cubics *list, double s) {
    wbm_polynomial made = {s};
    made.a = wbm_xodr_needed(work, "a");
    made.b = wbm_xodr_number(work, "b", 0);
    made.c = wbm_xodr_number(work, "c", 0);
    made.d = wbm_xodr_number(work, "d", 0);
    list->count = wbm_xodr_kept_before(work, list->items, list->count, sizeof made, s);
    const wbm_polynomial last = list->count ? list->items[list->count - 1] : (wbm_polynomial){.a = NAN};
    const bool is_constant = made.b == 0 && made.c == 0 && made.d == 0;
    if (is_constant && last.a == made.a && last.b == 0 && last.c == 0 && last.d == 0) return;
    WBM_APPEND(work->arena, list, made);
    wbm_xodr_limit(work, list->count, WBM_MAX_POLYNOMIALS, "such records in one list");
}

void wbm_xodr_add_step(wbm_xodr_parser *work, wbm_xodr_steps *list, wbm_xodr_step step) {
    list->count = wbm_xodr_kept_before(work, list->items, list->count, sizeof step, step.s);
    WBM_APPEND(work->arena, list, step);
    wbm_xodr_limit(work, list->count, WBM_MAX_LANE_SECTIONS, "such records in one list");
}

const wbm_xodr_step *wbm_xodr_step_at(const wbm_xodr_steps *steps, double s) {
    if (!steps->count || s < steps->items->s) return NULL;
    return &steps->items[wbm_last_at_or_below(steps->items, steps->count, sizeof *steps->items, s)];
}

double wbm_xodr_next_step(const wbm_xodr_steps *steps, double s) {
    const wbm_xodr_step *last = wbm_xodr_step_at(steps, s);
    const size_t index = last ? (size_t)(last - steps->items) + 1 : 0;
    return index < steps->count ? steps->items[index].s : INFINITY;
}

void wbm_xodr_limit(wbm_xodr_parser *work, size_t count, size_t limit, const char *what) {
    if (count <= limit || work->xml.status != WBM_OK) return;
    wbm_xml_refuse(&work->xml, "<%s> is past the limit of %zu %s", work->element->name, limit, what);
    work->xml.status = WBM_ERROR_LIMIT;
    if (work->xml.error) work->xml.error->status = WBM_ERROR_LIMIT;
}

void wbm_xodr_name(wbm_xodr_parser *work, wbm_map *names, const char *id, void *element) {
    const uint64_t key = wbm_hash_text(0, id);
    if (wbm_map_get(names, key)) wbm_xml_refuse(&work->xml, "an earlier <%s> has the same id", work->element->name);
    wbm_arena_require(work->arena, wbm_map_put(names, work->arena->allocator, key, element));
}

typedef struct listed_part {
    wbm_opendrive_part part;
    size_t index;
} listed_part;

static uint64_t hash_of(const wbm_opendrive_part *part) {
    uint64_t hash =
        wbm_hash_u64(part->kind, 4 * (uint64_t)part->direction + 2 * (uint64_t)part->is_turn_lane + part->is_bold);
    hash = wbm_hash_double(wbm_hash_text(wbm_hash_text(wbm_hash_text(hash, part->type), part->surface), part->color),
                           part->width);
    for (const wbm_opendrive_line *line = part->lines; part->line_count && line < part->lines + part->line_count;
         line++)
        hash = wbm_hash_double(
            wbm_hash_vec3(wbm_hash_text(hash, line->color), (wbm_vec3){line->at, line->paint, line->gap}), line->width);
    return hash;
}

static const char *copy_of(wbm_arena *arena, const char *text) { return text ? wbm_arena_text(arena, text) : ""; }

size_t wbm_xodr_add_part(wbm_xodr_parser *work, wbm_opendrive_part part) {
    const uint64_t key = hash_of(&part);
    listed_part *listed = wbm_map_get(&work->parts, key);
    if (listed) return listed->index;
    wbm_opendrive_line *lines =
        part.line_count ? wbm_arena_copy(work->arena, part.lines, part.line_count, sizeof *lines) : NULL;
    for (size_t i = 0; i < part.line_count; i++) lines[i].color = copy_of(work->arena, lines[i].color);
    part.lines = lines;
    part.type = copy_of(work->arena, part.type);
    part.surface = copy_of(work->arena, part.surface);
    part.color = copy_of(work->arena, part.color);
    listed = wbm_arena_copy(work->arena, &(listed_part){part, work->file->parts.count}, 1, sizeof *listed);
    wbm_arena_require(work->arena, wbm_map_put(&work->parts, work->arena->allocator, key, listed));
    WBM_APPEND(work->arena, &work->file->parts, &listed->part);
    wbm_xodr_limit(work, work->file->parts.count, WBM_MAX_OPENDRIVE_PARTS, "different lanes and marks");
    return listed->index;
}
