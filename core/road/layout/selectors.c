/* Tells of selectors that have named nothing, with what they could have named. */
#include "road/layout/layout.h"

#include "road/section/listing.h"

static wbm_listing sections_at(const wbm_periods *periods, double s, int side) {
    return wbm_list_sections(
        periods->items[wbm_last_at_or_below(periods->items, periods->count, sizeof(wbm_period), s)].profiles[1], side);
}

typedef struct complaint {
    const char *list; /* "stretches" or "points". */
    size_t index;
    const char *side_key, *key;
    int side;
    double s;
} complaint;

static void complain(wbm_alignment *alignment, const wbm_periods *periods, const complaint *about,
                     const wbm_selector *which) {
    char name[80], path[80];
    if (which->section || which->name) {
        wbm_format(name, sizeof name, "%s\"%.50s\"", which->section ? "the section " : "",
                   which->section ? which->section->data->name : which->name);
    } else {
        wbm_format(name, sizeof name, "%.10g", which->number.value);
    }
    wbm_format(path, sizeof path, "%s[%zu].%s%s%s", about->list, about->index + 1, about->side_key,
               *about->side_key ? "." : "", about->key);
    wbm_error *error = WBM_ARENA_NEW(&alignment->arena, wbm_error, 1);
    wbm_error_set(error, WBM_ERROR_INVALID, path, "%s names no section there: %s", name,
                  sections_at(periods, about->s, about->side).text);
    wbm_problems_add(&alignment->problems, "no_match", wbm_path_at(&alignment->path, about->s).position, "%s: %s", path,
                     error->message);
    if (!alignment->bad_selector) alignment->bad_selector = error;
}

static void check_stretch(wbm_alignment *alignment, const wbm_periods *periods, size_t index, size_t which,
                          const bool *matched) {
    static const char *const side_keys[WBM_STRETCH_EDITS] = {"both", "left", "right"};
    const wbm_stretch_desc *stretch = &alignment->spec->desc.stretches[index];
    const wbm_side_edit *edit = wbm_stretch_edit(stretch, which);
    const wbm_range range = wbm_alignment_stretch(alignment, stretch);
    complaint about = {"stretches", index, side_keys[which], .side = which == 1 ? -1 : which == 2,
                       .s = wbm_alignment_wrap(alignment, wbm_range_middle(range))};
    if (range.to <= range.from && !alignment->bad_selector) {
        wbm_error *error = WBM_ARENA_NEW(&alignment->arena, wbm_error, 1);
        wbm_error_set(error, WBM_ERROR_INVALID, "", "from %.10g to %.10g lies off a road of %.1f m, where %s",
                      stretch->from, stretch->to, alignment->path.length,
                      sections_at(periods, about.s, about.side).text);
        wbm_error_prefix(error, "stretches", index);
        alignment->bad_selector = error;
    }
    for (size_t i = 0; i < wbm_selector_count(edit) && range.to > range.from; i++) {
        about.key = i == WBM_AFTER                                    ? "after"
                    : i == WBM_REMOVE                                 ? "remove"
                    : i - WBM_FIRST_REPLACEMENT < edit->replace_count ? "replace"
                                                                      : "widths";
        if (!matched[i] && wbm_selector_is_set(wbm_selector_at(edit, i)))
            complain(alignment, periods, &about, wbm_selector_at(edit, i));
    }
}

static void check_point(wbm_alignment *alignment, const wbm_periods *periods, size_t index, const bool *matched) {
    static const char *const side_keys[] = {"", "left", "right"};
    const wbm_road_point *point = &alignment->spec->desc.points[index];
    const wbm_widths *lists[] = {&point->widths, &point->left_widths, &point->right_widths};
    for (size_t k = 0; k < WBM_COUNT_OF(lists); matched += lists[k++]->count) {
        const complaint about = {"points",
                                 wbm_spec_point_number(alignment->spec, index) - 1,
                                 side_keys[k],
                                 "widths",
                                 k == 1 ? -1 : k == 2,
                                 alignment->point_s[index]};
        for (size_t i = 0; i < lists[k]->count; i++) {
            if (!matched[i]) complain(alignment, periods, &about, &lists[k]->items[i].which);
        }
    }
}

void wbm_check_selectors(wbm_alignment *alignment, const wbm_periods *periods, const wbm_road_edits *edits) {
    const wbm_road_desc *desc = &alignment->spec->desc;
    for (size_t i = 0; edits->point_flags && i < desc->point_count; i++) {
        if (edits->point_flags[i]) check_point(alignment, periods, i, edits->point_flags[i]);
    }
    for (size_t i = 0; edits->stretch_flags && i < WBM_STRETCH_EDITS * desc->stretch_count; i++) {
        if (edits->stretch_flags[i])
            check_stretch(alignment, periods, i / WBM_STRETCH_EDITS, i % WBM_STRETCH_EDITS, edits->stretch_flags[i]);
    }
}
