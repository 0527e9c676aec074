/* Reading what a picture shows. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Three bytes a pixel, the top row first. The caller frees `pixels`. */
typedef struct picture {
    int width, height;
    uint8_t *pixels;
} picture;

typedef enum channel { RED, GREEN, BLUE } channel;

picture picture_load(const char *path);

/* Of a rectangle given in shares of the picture's size: how much has far more of one channel than of the others. */
double picture_share(picture seen, channel most, double x0, double y0, double x1, double y1);
/* From 0 to 255. */
double picture_brightness(picture seen);
