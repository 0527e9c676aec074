#include "darkroom.h"

#include "wayberm/assets.h"

int darkroom_open(darkroom *room, wbm_context *context) {
    *room = (darkroom){0};
    wbm_error error;
    if (wbm_headless_create(context, &room->headless, &error) == WBM_OK &&
        wbm_renderer_create(context, &(wbm_renderer_desc){wbm_headless_loader}, &room->renderer, &error) == WBM_OK) {
        return 0;
    }
    return complain("%s\nPictures need OpenGL 4.5; \"wayberm check\" and \"wayberm export\" work without it.",
                    error.message);
}

void darkroom_close(darkroom *room) {
    wbm_renderer_destroy(room->renderer);
    if (room->headless) wbm_headless_destroy(room->headless);
}

uint8_t *darkroom_develop(wbm_renderer *renderer, viewer *view, picture_size size) {
    uint8_t *pixels = needed(malloc((size_t)size.width * (size_t)size.height * 4));
    viewer_compose(view, size);
    const wbm_frame frame = viewer_frame(view, size);
    wbm_error error;
    if (wbm_renderer_capture(renderer, &frame, pixels, &error) == WBM_OK) return pixels;
    complain_of(&error);
    free(pixels);
    return NULL;
}

int darkroom_save(wbm_context *context, const char *path, picture_size size, uint8_t *pixels) {
    if (!pixels) return EXIT_FAULT;
    wbm_error error;
    const wbm_status status = wbm_png_write(context, path, (uint32_t)size.width, (uint32_t)size.height, pixels, &error);
    free(pixels);
    if (status != WBM_OK) return complain_of(&error);
    if (is_file(path)) printf("wrote %s (%dx%d)\n", path, size.width, size.height);
    return EXIT_SUCCESS;
}
