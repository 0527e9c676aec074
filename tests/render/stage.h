/* A renderer with no display, a world for it to draw, and ways to read the picture. GL's debug output is on, so that
 * whatever GL complains of fails the draw that caused it. */
#pragma once

#include "support/fields.h"
#include "support/testing.h"
#include "wayberm/render.h"

enum { STAGE_WIDTH = 160, STAGE_HEIGHT = 120, STAGE_KEPT = 64 };

typedef struct stage {
    test_context test;
    wbm_headless *headless;
    wbm_renderer *renderer;
    wbm_world *world;
    field_kit fields;
    wbm_frame frame; /* What stage_shoot draws: at first, a clear noon on the light preset, or on a card the high. */
    uint8_t pixels[STAGE_HEIGHT][STAGE_WIDTH][4];
    uint64_t kept[STAGE_KEPT]; /* Resources that go with the world. */
    size_t kept_count;
} stage;

/* The tests of a program share one renderer, because compiling its shaders is most of their time. Each has a world. */
int stage_open(void **state);
int stage_close(void **state);
int stage_setup(void **state);
int stage_teardown(void **state);
#define stage_test(function) cmocka_unit_test_setup_teardown(function, stage_setup, stage_teardown)

#define RED ((wbm_color){1, 0, 0})
#define GREEN ((wbm_color){0, 1, 0})
#define GREY ((wbm_color){0.5f, 0.5f, 0.5f})
#define WHITE ((wbm_color){1, 1, 1})
#define UNMOVED ((wbm_transform){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}})

/* The stage releases what these make. */
wbm_material stage_material(stage *s, wbm_material_desc desc);
wbm_material stage_plain(stage *s, wbm_color color);
wbm_texture stage_texture(stage *s, uint32_t width, uint32_t height, const uint8_t *pixels);
wbm_model stage_model(stage *s, wbm_part_desc part);
/* A level square, 8 m wide, across which the texture runs `repeats` times with its top to the north. */
wbm_model stage_card(stage *s, wbm_material material, float repeats, double y);

/* A level road with the section on both sides, which is 6 m of `material` if it has no surfaces. */
void stage_road(stage *s, wbm_section_desc section, wbm_material material, wbm_vec3 from, wbm_vec3 to);
/* All of one material. */
void stage_terrain(stage *s, wbm_terrain_desc desc, wbm_material material);

/* Straight down, with north at the top. */
void stage_look_down(stage *s, wbm_vec3 target, double height);
void stage_shoot(stage *s);
void stage_shoot_copies(stage *s, const wbm_instance *copies, size_t count);
/* One card at the origin, from 10 m above. */
void stage_shoot_card(stage *s, wbm_material_desc material, float repeats);

/* The pixel that shows a position, and the mean of its channels, from 0 to 255. */
const uint8_t *stage_pixel(const stage *s, wbm_vec3 position);
double stage_brightness(const stage *s, wbm_vec3 position);
/* Whether a pixel has far more of one channel than of the others. */
bool is_mostly(const uint8_t *pixel, int channel);
