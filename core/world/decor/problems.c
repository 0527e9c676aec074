/* Tells of decor that could not be built as asked. What a paint covers is the sum of its shares of the batches. */
#include "world/decor/batch.h"
#include "world/snapshot.h"

/* A paint may lose this share of itself with no warning, as where it ends on the chords of a bending edge. */
#define UNNOTICED_LOSS 0.02
/* Areas are summed as whole numbers, so that the order of the batches leaves no trace. */
#define UNITS_PER_SQUARE_METRE 1e9

typedef struct tally {
    const wbm_decor_note *note;
    int64_t covered;
} tally;

static int compare_tallies(const void *a, const void *b) {
    return WBM_COMPARE(((const tally *)a)->note->id, ((const tally *)b)->note->id);
}

static tally *tally_of(tally *tallies, size_t count, uint64_t id) {
    while (count > 1) {
        const size_t half = count / 2;
        if (tallies[half].note->id <= id) tallies += half;
        count -= half;
    }
    return tallies;
}

static const wbm_chunk_summary *next_summary(const wbm_snapshot *snapshot, wbm_table_cursor *cursor) {
    const wbm_table_entry *entry = wbm_table_next(&snapshot->chunks[WBM_DECOR_LAYER], cursor);
    return entry ? atomic_load(&((wbm_chunk_slot *)entry->object)->summary) : NULL;
}

/* Gives how many there are. */
static size_t list_tallies(const wbm_snapshot *snapshot, tally *tallies) {
    size_t count = 0;
    wbm_table_cursor cursor = {0};
    for (const wbm_chunk_summary *summary; (summary = next_summary(snapshot, &cursor));) {
        for (size_t i = 0; i < summary->notes.count; i++) tallies[count++] = (tally){&summary->notes.items[i]};
    }
    wbm_sort(tallies, count, sizeof *tallies, compare_tallies);
    cursor = (wbm_table_cursor){0};
    for (const wbm_chunk_summary *summary; (summary = next_summary(snapshot, &cursor));) {
        for (size_t i = 0; i < summary->shares.count; i++) {
            const wbm_paint_share share = summary->shares.items[i];
            tally_of(tallies, count, share.id)->covered += (int64_t)(share.area * UNITS_PER_SQUARE_METRE);
        }
    }
    return count;
}

/* False if all is well. */
static bool describe(const wbm_snapshot *snapshot, const wbm_decor_spec *spec, tally own, char *text, size_t size) {
    const wbm_decor_note *layout = own.note;
    const bool is_model = spec->kind == WBM_DECOR_MODEL;
    if (layout->fault == WBM_LAYOUT_PAST_END) {
        const wbm_planned_road *road = wbm_network_road(&snapshot->network, spec->at.road);
        wbm_format(text, size, "lies at s = %.6g, off its road, which runs from 0 to %.6g; it %s",
                   spec->kind == WBM_DECOR_AREA ? spec->area.from : spec->at.s, wbm_aligned_length(road->aligned),
                   is_model ? "stands at the road's end" : "is left out");
    } else if (layout->fault == WBM_LAYOUT_BAD_RANGE) {
        wbm_format(text, size, "runs from s = %.6g to %.6g, which its road no longer allows; it is left out",
                   spec->area.from, spec->area.to);
    } else if (!own.covered) {
        wbm_format(text, size, "lies on no road or junction, at {%.6g, %.6g}; it is left out", layout->position.x,
                   layout->position.z);
    } else {
        const double lost = 1 - (double)own.covered / UNITS_PER_SQUARE_METRE / layout->area;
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
    const size_t count = list_tallies(snapshot, tallies);
    for (size_t i = 0; i < count; i++) {
        char text[200], message[400];
        const wbm_decor_note *layout = tallies[i].note;
        const wbm_decor_spec *spec = wbm_decor_find(decor, layout->id)->spec;
        if (!describe(snapshot, spec, tallies[i], text, sizeof text)) continue;
        const char *quote = *spec->name ? "\"" : "";
        wbm_format(message, sizeof message, "%s %s%.100s%s%s%s",
                   spec->kind == WBM_DECOR_MODEL ? "the placed model" : "the paint", quote, spec->name, quote,
                   *quote ? " " : "", text);
        visit(user, &(wbm_problem){"off_road", message, layout->position, spec->at.road, {spec->id}});
    }
    wbm_free(snapshot->context->allocator, tallies);
    return WBM_OK;
}
