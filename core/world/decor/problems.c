/* Tells of decor that could not be built as asked. What a paint covers is the sum of its shares of the batches. */
#include "world/decor/batch.h"
#include "world/snapshot.h"

/* A paint may lose this share of itself with no warning, as where it ends on the chords of a bending edge. */
#define UNNOTICED_LOSS 0.02
/* Areas are summed as whole numbers, so that the order of the batches leaves no trace. */
#define UNITS_PER_SQUARE_METRE 1e9

typedef struct tally {
    const wbm_decor_layout *layout;
    int64_t covered;
} tally;

static int compare_tallies(const void *a, const void *b) {
    return WBM_COMPARE(((const tally *)a)->layout->spec->id, ((const tally *)b)->layout->spec->id);
}

static tally *tally_of(tally *tallies, size_t count, uint64_t id) {
    while (count > 1) {
        const size_t half = count / 2;
        if (tallies[half].layout->spec->id <= id) tallies += half;
        count -= half;
    }
    return tallies;
}

static size_t list_layouts(const wbm_table *table, tally *tallies, size_t count) {
    wbm_table_cursor cursor = {0};
    for (const wbm_table_entry *entry; (entry = wbm_table_next(table, &cursor));)
        tallies[count++] = (tally){entry->object};
    return count;
}

/* False if all is well. */
static bool describe(const wbm_snapshot *snapshot, tally own, char *text, size_t size) {
    const wbm_decor_layout *layout = own.layout;
    const wbm_decor_spec *spec = layout->spec;
    if (layout->fault == WBM_LAYOUT_PAST_END) {
        const wbm_built_road *road = wbm_table_get(&snapshot->network.roads, spec->at.road.id);
        wbm_format(text, size, "lies at s = %.6g, off its road, which runs from 0 to %.6g; it %s",
                   spec->kind == WBM_DECOR_AREA ? spec->area.from : spec->at.s, wbm_aligned_length(road->aligned),
                   layout->piece ? "stands at the road's end" : "is left out");
    } else if (layout->fault == WBM_LAYOUT_BAD_RANGE) {
        wbm_format(text, size, "runs from s = %.6g to %.6g, which its road no longer allows; it is left out",
                   spec->area.from, spec->area.to);
    } else if (!layout->piece && !own.covered) {
        wbm_format(text, size, "lies on no road or junction, at {%.6g, %.6g}; it is left out", layout->position.x,
                   layout->position.z);
    } else {
        const double lost = layout->piece ? 0 : 1 - (double)own.covered / UNITS_PER_SQUARE_METRE / layout->area;
        if (lost <= UNNOTICED_LOSS) return false;
        wbm_format(text, size, "hangs off the road, at {%.6g, %.6g}; %.0f%% of it is left out", layout->position.x,
                   layout->position.z, 100 * lost);
    }
    return true;
}

wbm_status wbm_decor_visit_problems(const wbm_snapshot *snapshot, void (*visit)(void *user, const wbm_problem *problem),
                                    void *user, wbm_error *error) {
    const wbm_decor_set *decor = &snapshot->decor;
    if (!decor->paints.count && !decor->models.count) return WBM_OK;
    tally *tallies =
        wbm_alloc(snapshot->context->allocator, decor->paints.count + decor->models.count, sizeof *tallies);
    if (!tallies) return wbm_fail_memory(error);
    const size_t count = list_layouts(&decor->models, tallies, list_layouts(&decor->paints, tallies, 0));
    wbm_sort(tallies, count, sizeof *tallies, compare_tallies);
    wbm_table_cursor cursor = {0};
    for (const wbm_table_entry *entry; (entry = wbm_table_next(&decor->batches, &cursor));) {
        const wbm_paint_batch *batch = entry->object;
        for (const wbm_paint_share *share = batch->shares; share < batch->shares + batch->count; share++) {
            if (share->id)
                tally_of(tallies, count, share->id)->covered += (int64_t)(share->area * UNITS_PER_SQUARE_METRE);
        }
    }
    for (size_t i = 0; i < count; i++) {
        char text[200], message[400];
        if (!describe(snapshot, tallies[i], text, sizeof text)) continue;
        const wbm_decor_layout *layout = tallies[i].layout;
        const wbm_decor_spec *spec = layout->spec;
        const char *quote = *spec->name ? "\"" : "";
        wbm_format(message, sizeof message, "%s %s%.100s%s%s%s", layout->piece ? "the placed model" : "the paint",
                   quote, spec->name, quote, *quote ? " " : "", text);
        visit(user, &(wbm_problem){"off_road", message, layout->position, spec->at.road, {spec->id}});
    }
    wbm_free(snapshot->context->allocator, tallies);
    return WBM_OK;
}
