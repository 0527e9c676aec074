/* The first half of a frame: what each pass draws. Once its lists have grown, it allocates nothing. */
#include "render/renderer.h"

#include "base/assert.h"

/* Metres by which a lamp may stick out of the roof's bounds, and still count as under it. */
#define ROOF_MARGIN 1.0
/* Texels of a shadow map: a model under the first casts no shadow in it, nor do details under the second. */
#define LEAST_CASTER 3.0f
#define SHADOW_LOD_ERROR 3.0f

unsigned wbm_passes_for(const wbm_renderer *renderer, float size, float distance) {
    const wbm_viewpoint *view = &renderer->view;
    if (size < distance * view->pixel * renderer->preset.least_size) return 0;
    unsigned passes = WBM_PASS_BIT(WBM_PASS_CAMERA);
    for (int pass = WBM_PASS_CASCADE; pass < WBM_PASS_CASCADE + renderer->preset.cascades; pass++) {
        if (size > LEAST_CASTER * view->projections[pass].texel) passes |= WBM_PASS_BIT(pass);
    }
    return passes & view->passes;
}

unsigned wbm_select_lod(const wbm_drawable *drawable, float radius, float max_error) {
    unsigned level = 0;
    for (const wbm_drawable *next = drawable->next_lod; next && radius < next->cells * max_error; next = next->next_lod)
        level++;
    return level;
}

/* A shadow is never finer than what casts it, or a crown would be shaded by cards that it does not show. */
void wbm_gather_lod(wbm_renderer *renderer, const wbm_instance_batch *batch, unsigned passes, unsigned level) {
    if (batch->drawable->model && passes & WBM_PASS_BIT(WBM_PASS_CAMERA))
        renderer->gpu.stats.instances += batch->instances.count;
    const wbm_drawable *drawable = batch->drawable;
    WBM_ASSERT(!(passes & ~renderer->view.passes));
    while (level--) drawable = drawable->next_lod;
    for (; passes; passes &= passes - 1) {
        const wbm_pass pass = (wbm_pass)__builtin_ctz(passes);
        level = wbm_select_lod(drawable, batch->radius, SHADOW_LOD_ERROR * renderer->view.projections[pass].texel);
        while (level--) drawable = drawable->next_lod;
        wbm_draw_lists_add_batch(&renderer->gpu, &renderer->draws, pass, batch, drawable);
    }
}

void wbm_gather_batch(wbm_renderer *renderer, const wbm_instance_batch *batch, unsigned passes, float distance) {
    if (distance > batch->range * renderer->preset.scatter_range) return;
    passes &= wbm_passes_for(renderer, batch->radius * batch->drawable->coverage, distance);
    if (!passes) return;
    wbm_gather_lod(renderer, batch, passes,
                   wbm_select_lod(batch->drawable, batch->radius, wbm_lod_error_at(renderer, distance)));
}

static bool is_under_a_roof(const wbm_roads *roads, wbm_vec3 position) {
    const wbm_area place = wbm_area_grown(wbm_area_of((wbm_bounds){position, position}), ROOF_MARGIN);
    for (size_t i = 0; i < roads->roofs.count; i++) {
        const wbm_bounds *roof = &roads->roofs.items[i];
        if (position.y < roof->high.y + ROOF_MARGIN && wbm_areas_touch(wbm_area_of(*roof), place)) return true;
    }
    return false;
}

void wbm_gather_light(wbm_renderer *renderer, const wbm_bounded_light *lamp) {
    if (renderer->frame->mode != WBM_VIEW_SHADED) return;
    if (renderer->atmosphere.lamps > 0 || is_under_a_roof(&renderer->roads, lamp->position)) {
        wbm_lights_add(&renderer->gpu, &renderer->lights, &renderer->view, lamp);
    }
}

void wbm_gather_frame(wbm_renderer *renderer) {
    wbm_viewpoint *view = &renderer->view;
    renderer->atmosphere = wbm_atmosphere_of(&renderer->frame->sky);
    wbm_viewpoint_begin(view, renderer->frame, &renderer->preset);
    wbm_draw_lists_clear(&renderer->draws, view->pose.position, renderer->frame->mode != WBM_VIEW_SHADED);
    wbm_lights_clear(&renderer->lights);

    wbm_streaming_update(renderer);
    wbm_ground_update(renderer);
    /* Between letting go of the last frame's resources and taking this one's, so that a new world finds room. */
    wbm_registry_sweep(renderer->gpu.registry);

    wbm_waters_gather(renderer);
    float nearest = fminf(wbm_roads_measure(renderer), wbm_ground_measure(renderer));
    nearest = fminf(nearest, wbm_dynamic_objects_measure(renderer));
    if (renderer->frame->mode == WBM_VIEW_SHADED) {
        wbm_viewpoint_add_cascades(view, &renderer->preset, renderer->atmosphere.light,
                                   isfinite(nearest) ? nearest : 0);
        if (renderer->roads.roofs.count) wbm_viewpoint_add_sky_occlusion(view, &renderer->preset);
    }
    wbm_dynamic_objects_gather(renderer);
    wbm_roads_gather(renderer);
    wbm_ground_gather(renderer);
    wbm_draw_lists_sort(&renderer->gpu, &renderer->draws);
    wbm_lights_sort_into_clusters(&renderer->gpu, &renderer->lights);
    renderer->gpu.stats.lights = renderer->lights.list.count + renderer->lights.far_count;
}
