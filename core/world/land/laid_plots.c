/* Lays a plan's plots on its terrain. It compares their tables with those of the last commit, so only the pads that
 * have changed are measured. */
#include "world/land/plots.h"

#include "base/arena.h"
#include "base/assert.h"
#include "base/error.h"
#include "base/memory.h"
#include "registry/context.h"

#include <string.h>

/* Places along a pad's outline whose mean height is the pad's. */
enum { OUTLINE_SAMPLES = 256 };

static wbm_status mean_height(const wbm_terrain *terrain, const wbm_plot *pad, double *mean, wbm_error *error) {
    const wbm_xz *outline = pad->surface.outline;
    const size_t count = pad->surface.outline_count;
    double length = 0;
    for (size_t i = 0; i < count; i++) length += wbm_xz_distance(outline[i], outline[(i + 1) % count]);
    wbm_xz places[OUTLINE_SAMPLES];
    size_t side = 0;
    double passed = 0;
    for (size_t k = 0; k < OUTLINE_SAMPLES;) {
        const wbm_xz step = wbm_xz_sub(outline[side + 1 < count ? side + 1 : 0], outline[side]);
        const double along = ((double)k + 0.5) * length / OUTLINE_SAMPLES - passed, side_length = wbm_xz_length(step);
        if (along <= side_length) {
            places[k++] = wbm_xz_along(outline[side], step, along / side_length);
        } else {
            passed += side_length;
            side++;
        }
    }
    float heights[OUTLINE_SAMPLES];
    WBM_TRY(wbm_terrain_heights(terrain, places, OUTLINE_SAMPLES, heights, error));
    *mean = 0;
    for (size_t k = 0; k < OUTLINE_SAMPLES; k++) *mean += (double)heights[k] / OUTLINE_SAMPLES;
    return WBM_OK;
}

static void destroy_plots(void *object) {
    wbm_plots *plots = object;
    wbm_plot_index_free(&plots->pads);
    wbm_plot_index_free(&plots->waters);
    wbm_table_free(&plots->pad_heights);
    wbm_free(plots->context->allocator, plots);
}

static void destroy_height(void *object) { wbm_free(((wbm_pad_height *)object)->allocator, object); }

typedef WBM_ARRAY(const wbm_plot *) plot_list;

typedef struct laying {
    const wbm_land_plan *plan;
    const wbm_plots *earlier;
    wbm_plots *plots;
    wbm_arena arena;
    plot_list found;
} laying;

static void list_plot(void *user, const wbm_table_entry *entry) {
    laying *work = user;
    WBM_APPEND(&work->arena, &work->found, entry->object);
}

static int compare_plots(const void *a, const void *b) {
    return WBM_COMPARE((*(const wbm_plot *const *)a)->id, (*(const wbm_plot *const *)b)->id);
}

/* Those that only the first has, in the order of adding. */
static plot_list list_extra(laying *work, const wbm_plot_index *index, const wbm_plot_index *other) {
    work->found = (plot_list){0};
    wbm_table_visit_extra(&index->by_id, &other->by_id, list_plot, work);
    wbm_sort((void *)work->found.items, work->found.count, sizeof(void *), compare_plots);
    return work->found;
}

/* How many of a sorted list come before a plot. */
static size_t place_of(const wbm_plot *const *list, size_t count, const wbm_plot *plot) {
    size_t low = 0;
    while (low < count) {
        const size_t middle = (low + count) / 2;
        if (list[middle]->id < plot->id) {
            low = middle + 1;
        } else {
            count = middle;
        }
    }
    return low;
}

/* Copies the earlier list in runs, between the places where a water has come or gone. */
static void list_waters(laying *work) {
    const wbm_plots *earlier = work->earlier;
    const plot_list gone = list_extra(work, &earlier->waters, &work->plots->waters),
                    come = list_extra(work, &work->plots->waters, &earlier->waters);
    const wbm_plot **out = work->plots->water_list;
    const size_t count = earlier->waters.by_id.count;
    for (size_t copied = 0, i = 0, k = 0;;) {
        const bool is_removal = i < gone.count && (k == come.count || gone.items[i]->id <= come.items[k]->id);
        const wbm_plot *next = is_removal ? gone.items[i++] : k < come.count ? come.items[k++] : NULL;
        const size_t run = next ? place_of(earlier->water_list + copied, count - copied, next) : count - copied;
        memcpy((void *)out, (const void *)(earlier->water_list + copied), run * sizeof *out);
        if (!next) return;
        out += run;
        copied += run + is_removal;
        if (!is_removal) *out++ = next;
    }
}

static wbm_status measure_pad(laying *work, const wbm_plot *pad, wbm_error *error) {
    const wbm_allocator *allocator = work->arena.allocator;
    double height = 0;
    WBM_TRY(mean_height(work->plan->terrain, pad, &height, error));
    wbm_pad_height *made = WBM_NEW(allocator, wbm_pad_height);
    if (!made) return wbm_fail_memory(error);
    *made = (wbm_pad_height){.allocator = allocator, .height = height};
    wbm_counted_init(&made->counted, destroy_height);
    const bool is_added = wbm_table_add(&work->plots->pad_heights, allocator, pad->id, made);
    wbm_drop(made);
    return is_added ? WBM_OK : wbm_fail_memory(error);
}

/* The slot that has a pad's material, or else the next free one. */
static size_t slot_for(const laying *work, const wbm_plot *pad) {
    size_t slot = work->plan->terrain->layer_count + 1;
    while (slot < work->plots->material_count && work->plots->palette[slot].id != pad->surface.material.id) slot++;
    return slot;
}

/* Whether a pad is the first that has its material, or would be. */
static bool orders_palette(const laying *work, const wbm_plot *pad) {
    const size_t slot = slot_for(work, pad);
    return pad->surface.material.id &&
           (slot == work->plots->material_count || pad->id <= work->plots->first_pads[slot]);
}

/* The terrain's materials, and then the pads' in the order in which they first appear. */
static void fill_palette(laying *work) {
    const wbm_terrain *terrain = work->plan->terrain;
    wbm_plots *plots = work->plots;
    plots->material_count = terrain->layer_count + 1;
    memcpy(plots->palette, terrain->materials, plots->material_count * sizeof *plots->palette);
    const plot_list pads = list_extra(work, &plots->pads, &(wbm_plot_index){0});
    for (size_t i = 0; i < pads.count; i++) {
        if (!orders_palette(work, pads.items[i])) continue;
        WBM_ASSERT(plots->material_count < WBM_MAX_TERRAIN_MATERIALS);
        plots->first_pads[plots->material_count] = pads.items[i]->id;
        plots->palette[plots->material_count++] = pads.items[i]->surface.material;
    }
}

static wbm_status lay_pads(laying *work, wbm_error *error) {
    const wbm_plots *earlier = work->earlier;
    wbm_plots *plots = work->plots;
    plots->pads = wbm_plot_index_copy(&work->plan->pads);
    plots->pad_heights = wbm_table_copy(&earlier->pad_heights);
    plots->material_count = earlier->material_count;
    memcpy(plots->palette, earlier->palette, sizeof plots->palette);
    memcpy(plots->first_pads, earlier->first_pads, sizeof plots->first_pads);
    const plot_list gone = list_extra(work, &earlier->pads, &plots->pads),
                    come = list_extra(work, &plots->pads, &earlier->pads);
    bool has_new_palette = !earlier->material_count;
    for (size_t i = 0; i < gone.count; i++) {
        const wbm_plot *pad = gone.items[i];
        has_new_palette = has_new_palette || orders_palette(work, pad);
        if (!pad->height.set && !wbm_table_remove(&plots->pad_heights, work->arena.allocator, pad->id,
                                                  wbm_table_get(&plots->pad_heights, pad->id)))
            return wbm_fail_memory(error);
    }
    for (size_t i = 0; i < come.count; i++) {
        has_new_palette = has_new_palette || orders_palette(work, come.items[i]);
        if (!come.items[i]->height.set) WBM_TRY(measure_pad(work, come.items[i], error));
    }
    if (has_new_palette) fill_palette(work);
    return WBM_OK;
}

static wbm_status lay(void *user, wbm_error *error) {
    laying *work = user;
    list_waters(work);
    return work->plan->terrain ? lay_pads(work, error) : WBM_OK;
}

wbm_status wbm_plots_lay(const wbm_land_plan *plan, const wbm_plots *earlier, const wbm_plots **plots,
                         wbm_error *error) {
    static const wbm_plots none = {0};
    const wbm_allocator *allocator = plan->context->allocator;
    wbm_plots *made = wbm_alloc_zeroed(allocator, 1, sizeof *made + plan->waters.by_id.count * sizeof(void *));
    if (!made) return wbm_fail_memory(error);
    wbm_counted_init(&made->counted, destroy_plots);
    made->context = plan->context;
    made->revision = plan->revision;
    made->waters = wbm_plot_index_copy(&plan->waters);
    laying work = {plan, earlier ? earlier : &none, made, {allocator}};
    const wbm_status status = wbm_arena_run(&work.arena, lay, &work, error);
    wbm_arena_free(&work.arena);
    if (status == WBM_OK) {
        *plots = made;
    } else {
        wbm_drop(made);
    }
    return status;
}
