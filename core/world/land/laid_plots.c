/* Lays a plan's plots on its terrain. It compares their tables with those of the last commit, so only the pads that
 * have changed, or whose ground has, are measured. */
#include "world/land/plots.h"

#include "base/arena.h"
#include "base/assert.h"
#include "base/error.h"
#include "base/memory.h"
#include "registry/context.h"

#include <string.h>

/* Places along a pad's outline whose mean height is the pad's. */
enum { OUTLINE_SAMPLES = 256 };

static wbm_status mean_height(const wbm_land_plan *plan, const wbm_plot *pad, double *mean, wbm_error *error) {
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
    WBM_TRY(wbm_natural_heights(plan->terrain, &plan->landforms, places, OUTLINE_SAMPLES, heights, error));
    *mean = 0;
    for (size_t k = 0; k < OUTLINE_SAMPLES; k++) *mean += (double)heights[k] / OUTLINE_SAMPLES;
    return WBM_OK;
}

static void destroy_plots(void *object) {
    wbm_plots *plots = object;
    wbm_plot_index_free(&plots->pads);
    wbm_plot_index_free(&plots->landforms);
    wbm_plot_index_free(&plots->waters);
    wbm_table_free(&plots->pad_heights);
    wbm_drop(plots->rivers);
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
    /* The rivers list their own waters. */
    if (!((const wbm_plot *)entry->object)->channel) WBM_APPEND(&work->arena, &work->found, entry->object);
}

/* Those that only the first has, in the order of adding. */
static plot_list list_extra(laying *work, const wbm_plot_index *index, const wbm_plot_index *other) {
    work->found = (plot_list){0};
    wbm_table_visit_extra(&index->by_id, &other->by_id, list_plot, work);
    wbm_sort((void *)work->found.items, work->found.count, sizeof(void *), wbm_compare_plots);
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
    const size_t count = earlier->level_count;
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

static void list_rivers(const laying *work) {
    wbm_plots *plots = work->plots;
    const wbm_river_set *set = plots->rivers = wbm_hold(work->plan->rivers.laid);
    plots->surface_count = plots->level_count = plots->waters.by_id.count - wbm_channel_count(&work->plan->rivers);
    for (size_t i = 0; set && i < set->count; i++) {
        for (size_t k = 0; k < set->rivers[i]->channel_count; k++) {
            const wbm_plot *water = set->rivers[i]->waters[k];
            if (water->surface.index_count) plots->water_list[plots->surface_count++] = water;
        }
    }
}

static wbm_status measure_pad(laying *work, const wbm_plot *pad, wbm_error *error) {
    const wbm_allocator *allocator = work->arena.allocator;
    double height = 0;
    WBM_TRY(mean_height(work->plan, pad, &height, error));
    const wbm_pad_height *old = wbm_table_get(&work->plots->pad_heights, pad->id);
    if (old && old->height == height) return WBM_OK;
    if (old && !wbm_table_remove(&work->plots->pad_heights, allocator, pad->id, old)) return wbm_fail_memory(error);
    wbm_pad_height *made = WBM_NEW(allocator, wbm_pad_height);
    if (!made) return wbm_fail_memory(error);
    *made = (wbm_pad_height){.allocator = allocator, .height = height};
    wbm_counted_init(&made->counted, destroy_height);
    const bool is_added = wbm_table_add(&work->plots->pad_heights, allocator, pad->id, made);
    wbm_drop(made);
    return is_added ? WBM_OK : wbm_fail_memory(error);
}

/* Whether a pad or a stroke is the first that has its material, or would be. */
static bool orders_palette(const laying *work, const wbm_plot *plot) {
    const size_t slot = wbm_plot_slot(work->plots, work->plan->terrain, plot);
    return plot->surface.material.id && (!slot || plot->id <= work->plots->first_uses[slot]);
}

/* The terrain's materials, and then those of the pads and strokes in the order in which they first appear. */
static void fill_palette(laying *work) {
    const wbm_terrain *terrain = work->plan->terrain;
    wbm_plots *plots = work->plots;
    plots->material_count = terrain->layer_count + 1;
    memcpy(plots->palette, terrain->materials, plots->material_count * sizeof *plots->palette);
    work->found = (plot_list){0};
    wbm_table_visit_extra(&plots->pads.by_id, &(wbm_table){0}, list_plot, work);
    wbm_table_visit_extra(&plots->landforms.by_id, &(wbm_table){0}, list_plot, work);
    wbm_sort((void *)work->found.items, work->found.count, sizeof(void *), wbm_compare_plots);
    for (size_t i = 0; i < work->found.count; i++) {
        const wbm_plot *plot = work->found.items[i];
        if (!orders_palette(work, plot)) continue;
        WBM_ASSERT(plots->material_count < WBM_MAX_TERRAIN_MATERIALS);
        plots->first_uses[plots->material_count] = plot->id;
        plots->palette[plots->material_count++] = plot->surface.material;
    }
}

static bool list_if_unmeasured(void *user, void *object) {
    laying *work = user;
    if (!((const wbm_plot *)object)->height.set) WBM_APPEND(&work->arena, &work->found, object);
    return true;
}

/* Measures the new pads, and those under a landform that has come or gone. */
static wbm_status measure_pads(laying *work, plot_list pads, const plot_list landforms[2], wbm_error *error) {
    work->found = (plot_list){0};
    for (size_t i = 0; i < pads.count; i++) list_if_unmeasured(work, (void *)pads.items[i]);
    for (const plot_list *list = landforms; work->earlier->pads.by_id.count && list < landforms + 2; list++) {
        for (size_t i = 0; i < list->count; i++)
            wbm_visit_plots_near(&work->plots->pads, list->items[i]->area, list_if_unmeasured, work);
    }
    const plot_list found = work->found;
    wbm_sort((void *)found.items, found.count, sizeof(void *), wbm_compare_plots);
    for (size_t i = 0; i < found.count; i++) {
        if (!i || found.items[i] != found.items[i - 1]) WBM_TRY(measure_pad(work, found.items[i], error));
    }
    return WBM_OK;
}

static wbm_status lay_on_terrain(laying *work, wbm_error *error) {
    const wbm_plots *earlier = work->earlier;
    wbm_plots *plots = work->plots;
    plots->pads = wbm_plot_index_copy(&work->plan->pads);
    plots->pad_heights = wbm_table_copy(&earlier->pad_heights);
    plots->material_count = earlier->material_count;
    memcpy(plots->palette, earlier->palette, sizeof plots->palette);
    memcpy(plots->first_uses, earlier->first_uses, sizeof plots->first_uses);
    enum { GONE_PADS, NEW_PADS, LANDFORMS };
    const plot_list changes[] = {list_extra(work, &earlier->pads, &plots->pads),
                                 list_extra(work, &plots->pads, &earlier->pads),
                                 list_extra(work, &earlier->landforms, &plots->landforms),
                                 list_extra(work, &plots->landforms, &earlier->landforms)};
    bool has_new_palette = !earlier->material_count;
    for (const plot_list *list = changes; list < changes + WBM_COUNT_OF(changes); list++) {
        for (size_t i = 0; !has_new_palette && i < list->count; i++)
            has_new_palette = orders_palette(work, list->items[i]);
    }
    if (has_new_palette) fill_palette(work);
    for (size_t i = 0; i < changes[GONE_PADS].count; i++) {
        const wbm_plot *pad = changes[GONE_PADS].items[i];
        if (!pad->height.set && !wbm_table_remove(&plots->pad_heights, work->arena.allocator, pad->id,
                                                  wbm_table_get(&plots->pad_heights, pad->id)))
            return wbm_fail_memory(error);
    }
    return measure_pads(work, changes[NEW_PADS], changes + LANDFORMS, error);
}

static wbm_status lay(void *user, wbm_error *error) {
    laying *work = user;
    list_waters(work);
    list_rivers(work);
    return work->plan->terrain ? lay_on_terrain(work, error) : WBM_OK;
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
    made->landforms = wbm_plot_index_copy(&plan->landforms);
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
