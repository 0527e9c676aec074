#include "picture.h"

#include "support/testing.h"

#include <stb_image.h>

picture picture_load(const char *path) {
    picture seen;
    seen.pixels = stbi_load(path, &seen.width, &seen.height, &(int){0}, 3);
    if (!seen.pixels) fail_msg("%s is no picture", path);
    return seen;
}

double picture_share(picture seen, channel most, double x0, double y0, double x1, double y1) {
    int found = 0, count = 0;
    for (int y = (int)(y0 * seen.height); y < y1 * seen.height; y++) {
        for (int x = (int)(x0 * seen.width); x < x1 * seen.width; x++, count++) {
            const uint8_t *pixel = &seen.pixels[3 * (y * seen.width + x)];
            found += pixel[most] > 30 + 1.8 * fmax(pixel[(most + 1) % 3], pixel[(most + 2) % 3]);
        }
    }
    return (double)found / count;
}

double picture_brightness(picture seen) {
    const int count = 3 * seen.width * seen.height;
    double sum = 0;
    for (int i = 0; i < count; i++) sum += seen.pixels[i];
    return sum / count;
}
