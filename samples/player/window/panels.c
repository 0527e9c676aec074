#include "window/panels.h"

#include "window/keys.h"
#include "window/markers.h"

#include <math.h>
#include <string.h>

#define TEXT_SIZE 14.0
#define MARGIN 12.0
#define PADDING 10.0
#define TEXT_COLOR RGB(0xe8ebef)
#define ERROR_COLOR RGB(0xa81e24)

/* `corner` is where it lies within the margins, from 0 to 1 each way. Text that is too large for the window shrinks. */
static void draw_panel(canvas *overlay, wbm_pixel corner, wbm_color color, const char *text) {
    const wbm_pixel room = {overlay->width - 2 * (MARGIN + PADDING), overlay->height - 2 * (MARGIN + PADDING)};
    const wbm_pixel full = wbm_text_extent(text, TEXT_SIZE);
    const double size = fmax(1, floor(TEXT_SIZE * fmin(1, fmin(room.x / full.x, room.y / full.y))));
    const wbm_pixel extent = wbm_text_extent(text, size);
    const wbm_pixel at = {MARGIN + PADDING + corner.x * (room.x - extent.x),
                          MARGIN + PADDING + corner.y * (room.y - extent.y)};
    canvas_rect(overlay, (wbm_pixel){at.x - PADDING, at.y - PADDING / 2},
                (wbm_pixel){at.x + extent.x + PADDING, at.y + extent.y + PADDING / 2}, PANEL_COLOR, PANEL_OPACITY);
    canvas_text(overlay, at, 0, size, color, text);
}

static void draw_failure(viewer *view) {
    canvas *overlay = &view->overlay;
    const double bar = TEXT_SIZE * WBM_TEXT_LEADING + PADDING, width = overlay->width - 2 * MARGIN;
    const char *heading = view->failed_in_play ? "A callback failed, and is no longer called. Save to try again."
                          : view->shown ? "The scene has an error. This is the last good world; save to try again."
                                        : "The scene has an error. Save to try again.";
    const char *text = canvas_fit(overlay, view->failure, TEXT_SIZE, width, 0.7 * overlay->height - bar);
    const double bottom = bar + wbm_text_extent(text, TEXT_SIZE).y + 2 * PADDING;
    canvas_rect(overlay, (wbm_pixel){0, bar}, (wbm_pixel){overlay->width, bottom}, PANEL_COLOR, 0.94);
    canvas_rect(overlay, (wbm_pixel){0, 0}, (wbm_pixel){overlay->width, bar}, ERROR_COLOR, 1);
    canvas_text(overlay, (wbm_pixel){MARGIN, PADDING / 2}, 0, TEXT_SIZE, TEXT_COLOR,
                canvas_fit(overlay, heading, TEXT_SIZE, width, 0));
    canvas_text(overlay, (wbm_pixel){MARGIN, bar + PADDING}, 0, TEXT_SIZE, TEXT_COLOR, text);
}

static char *text_of_statistics(const viewer *view, const window_facts *facts) {
    const wbm_frame_stats frame = wbm_renderer_stats(facts->renderer);
    const wbm_resource_counts held = wbm_registry_counts(wbm_context_registry(view->app->context));
    const char *device = wbm_renderer_device(facts->renderer);
    const wbm_vec3 at = view->camera.position;
    return text_of("frame     %.1f ms, %.0f a second\n"
                   "          %.2f ms own, %.1f ms driver\n"
                   "drawn     %zu calls, %zu triangles\n"
                   "seen      %zu pieces, %zu copies, %zu lights\n"
                   "tiles     %zu seen, %zu pending, %zu held\n"
                   "roads     %zu cells pending\n"
                   "registry  %zu meshes, %zu models\n"
                   "          %zu materials, %zu textures\n"
                   "memory    %.1f MB, %.1f MB on the GPU\n"
                   "camera    %.1f, %.1f, %.1f\n"
                   "quality   %s, on %.*s",
                   1000 * facts->frame_seconds, 1 / fmax(facts->frame_seconds, 1e-4), 1000 * frame.prepare_seconds,
                   1000 * frame.submit_seconds, frame.draw_calls, frame.triangles, frame.pieces, frame.instances,
                   frame.lights, frame.tiles, frame.pending_tiles, held.tiles, frame.pending_cells, held.meshes,
                   held.models, held.materials, held.textures, (double)held.bytes / 1e6, (double)frame.gpu_bytes / 1e6,
                   at.x, at.y, at.z, wbm_quality_name(frame.quality), (int)strcspn(device, "(/"), device);
}

void panels_draw(viewer *view, const window_facts *facts) {
    canvas *overlay = &view->overlay;
    /* A preview's drawing has the bottom of the window. */
    const double status_row = view->shown && view->shown->preview ? 0.5 : 1;
    const size_t problems = view->shown && view->problems ? view->shown->warnings.count : 0;
    if (problems) {
        draw_panel(overlay, (wbm_pixel){1, status_row}, WARNING_COLOR,
                   canvas_keep(overlay, text_of("%zu problem%s: F8", problems, problems == 1 ? "" : "s")));
    }
    const bool waits = view->game.is_live && wbm_clock_now() < view->loading_until;
    const char *status = facts->building ? "building\xe2\x80\xa6" : view->notice;
    if (!status && waits) status = "waiting for the ground\xe2\x80\xa6";
    if (status) {
        const double width = overlay->width - 2 * (MARGIN + PADDING);
        draw_panel(overlay, (wbm_pixel){0, status_row}, TEXT_COLOR,
                   canvas_fit(overlay, status, TEXT_SIZE, width, overlay->height / 4));
    }
    if (view->statistics) {
        draw_panel(overlay, (wbm_pixel){1, 0}, TEXT_COLOR, canvas_keep(overlay, text_of_statistics(view, facts)));
    }
    if (view->failure) draw_failure(view);
    if (view->help) draw_panel(overlay, (wbm_pixel){0, 0}, TEXT_COLOR, keys_help(view));
}
