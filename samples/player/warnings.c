#include "warnings.h"

#include <stdio.h>
#include <string.h>

void warnings_add(void *user, const wbm_problem *problem) {
    const warning_gatherer *work = user;
    const wbm_script_line made = work->blamed ? wbm_script_problem_line(work->blamed, problem) : (wbm_script_line){""};
    APPEND(work->list, (warning){text_of("%s", problem->code), text_of("%s", problem->message),
                                 text_of("%s", made.file), made.line, work->placed, problem->position});
}

wbm_status warnings_gather(warning_list *list, const wbm_script *script, const wbm_snapshot *snapshot,
                           warning_search search, wbm_error *error) {
    warnings_free(list);
    wbm_script_visit_warnings(script, warnings_add, &(warning_gatherer){list});
    if (search.skips_roads) return WBM_OK;
    warning_gatherer work = {list, search.scripted ? script : NULL, true};
    return search.thorough ? wbm_snapshot_visit_problems(snapshot, warnings_add, &work, error)
                           : wbm_snapshot_visit_road_problems(snapshot, warnings_add, &work, error);
}

void warnings_free(warning_list *list) {
    for (size_t i = 0; i < list->count; i++) {
        free(list->items[i].code);
        free(list->items[i].message);
        free(list->items[i].file);
    }
    free(list->items);
    *list = (warning_list){0};
}

void warnings_print(const warning_list *list) {
    for (size_t i = 0; i < list->count; i++) {
        const warning *each = &list->items[i];
        char line[16] = "", place[96] = "";
        if (each->file[0]) snprintf(line, sizeof line, ":%d: ", each->line);
        const wbm_vec3 at = each->position;
        if (each->placed) snprintf(place, sizeof place, " at %.1f,%.1f,%.1f", at.x, at.y, at.z);
        print_line(stderr, "%s%swarning: %s [%s%s]", each->file, line, each->message, each->code, place);
    }
}

void warnings_print_briefly(const warning_list *list) {
    warning_list firsts = {0};
    for (size_t i = 0; i < list->count; i++) {
        size_t k = 0;
        while (k < firsts.count && strcmp(firsts.items[k].code, list->items[i].code) != 0) k++;
        if (k == firsts.count) APPEND(&firsts, list->items[i]);
    }
    warnings_print(&firsts);
    if (firsts.count < list->count)
        fprintf(stderr, "and %zu more of those kinds, which \"wayberm check\" lists\n", list->count - firsts.count);
    free(firsts.items);
}
