/* What a snapshot tells of its lots: their plots, and what could not be built as asked. */
#include "base/error.h"
#include "world/lots/row.h"

size_t wbm_snapshot_lot_count(const wbm_snapshot *snapshot, wbm_decor lots) {
    const wbm_lot_row *row = wbm_table_get(&snapshot->lot_rows.by_id, lots.id);
    return row ? row->lots.count : 0;
}

const wbm_lot *wbm_snapshot_lot(const wbm_snapshot *snapshot, wbm_decor lots, size_t index) {
    const wbm_lot_row *row = wbm_table_get(&snapshot->lot_rows.by_id, lots.id);
    return row && index < row->lots.count ? &row->lots.items[index].lot : NULL;
}

static void report_row(const wbm_snapshot *snapshot, const wbm_lot_row *row,
                       void (*visit)(void *user, const wbm_problem *problem), void *user) {
    const wbm_lots_spec *spec = row->spec->lots;
    const wbm_alignment *alignment = wbm_network_road(&snapshot->network, row->spec->at.road)->aligned->alignment;
    const double from = wbm_alignment_wrap(alignment, wbm_or(spec->from, 0));
    char title[128], message[400];
    wbm_format(title, sizeof title, *row->spec->name ? "the lots \"%.100s\"" : "the lots%s", row->spec->name);
    wbm_problem problem = {
        NULL, message, wbm_path_at(&alignment->path, from).position, row->spec->at.road, {row->plot.id}};
    if (spec->misfit) {
        problem.code = "model_too_large";
        wbm_format(
            message, sizeof message,
            "%s leave out models[%zu], which needs a frontage of %.1f m and a depth of %.1f m; they have %g and %g",
            title, spec->misfit, spec->need.z, spec->need.x, spec->frontage, spec->depth);
        visit(user, &problem);
    }
    if (row->lots.count) return;
    problem.code = "no_plots";
    wbm_format(message, sizeof message,
               "%s have no plot: from s = %.6g to %.6g there is no free, dry land of %g by %g m at the road's level",
               title, wbm_or(spec->from, 0), wbm_or(spec->to, alignment->path.length), spec->frontage, spec->depth);
    visit(user, &problem);
}

wbm_status wbm_lots_visit_problems(const wbm_snapshot *snapshot, void (*visit)(void *user, const wbm_problem *problem),
                                   void *user, wbm_error *error) {
    const wbm_table *table = &snapshot->lot_rows.by_id;
    if (!table->count) return WBM_OK;
    const void **rows = wbm_table_objects(table, snapshot->context->allocator, wbm_compare_plots);
    if (!rows) return wbm_fail_memory(error);
    for (size_t i = 0; i < table->count; i++) report_row(snapshot, rows[i], visit, user);
    wbm_free(snapshot->context->allocator, (void *)rows);
    return WBM_OK;
}
