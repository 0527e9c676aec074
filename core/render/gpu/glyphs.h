/* The font's characters, each drawn into an atlas at the size in which it is first needed. */
#pragma once

#include "render/gpu/gpu.h"

#include <stb_truetype.h>

enum { WBM_ATLAS_SIZE = 1024, WBM_MAX_GLYPH_SIZE = 128, WBM_GLYPH_SLOTS = 4096 };

typedef struct wbm_glyph {
    uint32_t key;                /* 0 in a free slot. */
    int16_t x, y, width, height; /* In the atlas. */
    int16_t left, top;           /* From the pen, which is on the baseline. */
} wbm_glyph;

/* A zeroed one is empty. */
typedef struct wbm_glyphs {
    stbtt_fontinfo font;
    GLuint atlas;
    int x, y, shelf_height, count;
    wbm_glyph slots[WBM_GLYPH_SLOTS];
} wbm_glyphs;

void wbm_glyphs_bind(wbm_gpu *gpu, wbm_glyphs *glyphs);
/* Once bound. NULL if the atlas is full: draw what uses it, clear it, and ask again. */
const wbm_glyph *wbm_glyphs_find(wbm_gpu *gpu, wbm_glyphs *glyphs, uint32_t character, int size);
void wbm_glyphs_clear(wbm_gpu *gpu, wbm_glyphs *glyphs);
void wbm_glyphs_free(wbm_gpu *gpu, wbm_glyphs *glyphs);
