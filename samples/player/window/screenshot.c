#include "window/screenshot.h"

#include "wayberm/assets.h"

int offscreen_open(offscreen *output, wbm_context *context) {
    *output = (offscreen){0};
    wbm_error error;
    if (wbm_headless_create(context, &output->headless, &error) == WBM_OK &&
        wbm_renderer_create(context, &(wbm_renderer_desc){wbm_headless_loader}, &output->renderer, &error) == WBM_OK) {
        return 0;
    }
    return complain("%s\nPictures need OpenGL 4.5; \"wayberm check\" and \"wayberm export\" work without it.",
                    error.message);
}

void offscreen_close(offscreen *output) {
    wbm_renderer_destroy(output->renderer);
    if (output->headless) wbm_headless_destroy(output->headless);
}

uint8_t *screenshot_of(wbm_renderer *renderer, const wbm_frame *frame) {
    uint8_t *pixels = or_exit(malloc((size_t)frame->width * (size_t)frame->height * 4));
    wbm_error error;
    if (wbm_renderer_capture(renderer, frame, pixels, &error) == WBM_OK) return pixels;
    complain_of(&error);
    free(pixels);
    return NULL;
}

uint8_t *screenshot_take(wbm_renderer *renderer, viewer *view, picture_size size) {
    viewer_compose(view, size);
    const wbm_frame frame = viewer_frame(view, size);
    return screenshot_of(renderer, &frame);
}

int screenshot_save(wbm_context *context, const char *path, picture_size size, uint8_t *pixels) {
    if (!pixels) return EXIT_FAULT;
    wbm_error error;
    const wbm_status status = wbm_png_write(context, path, (uint32_t)size.width, (uint32_t)size.height, pixels, &error);
    free(pixels);
    if (status != WBM_OK) return complain_of(&error);
    if (is_file(path)) printf("wrote %s (%dx%d)\n", path, size.width, size.height);
    return EXIT_SUCCESS;
}

void screenshot_save_next(wbm_renderer *renderer, viewer *view, picture_size size) {
    if (!size.width || !size.height) return;
    char path[32];
    int number = 0;
    do snprintf(path, sizeof path, "wayberm-%03d.png", ++number);
    while (is_file(path));
    const int failed = screenshot_save(view->app->context, path, size, screenshot_take(renderer, view, size));
    viewer_notify(view, text_of("%s %s", failed ? "could not save" : "saved", path));
}
