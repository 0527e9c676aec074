/* Rasterises glyphs on demand, packs them into the atlas in shelves, and finds them again through a hash table. */
#include "render/gpu/glyphs.h"

#include "base/hash.h"
#include "font_files.h"

/* A few characters reach beyond their size; what is past twice that is cut off. */
enum { MAX_BITMAP = 2 * WBM_MAX_GLYPH_SIZE };

void wbm_glyphs_bind(wbm_gpu *gpu, wbm_glyphs *glyphs) {
    if (!glyphs->atlas) {
        stbtt_InitFont(&glyphs->font, (const unsigned char *)font_files[0].bytes, 0);
        gpu->gl.CreateTextures(GL_TEXTURE_2D, 1, &glyphs->atlas);
        gpu->gl.TextureStorage2D(glyphs->atlas, 1, GL_R8, WBM_ATLAS_SIZE, WBM_ATLAS_SIZE);
        wbm_gpu_set_filter(gpu, glyphs->atlas, GL_LINEAR, GL_CLAMP_TO_EDGE);
        gpu->bytes += (size_t)WBM_ATLAS_SIZE * WBM_ATLAS_SIZE;
        wbm_glyphs_clear(gpu, glyphs);
    }
    gpu->gl.BindTextureUnit(WBM_UNIT_MASK, glyphs->atlas);
}

void wbm_glyphs_clear(wbm_gpu *gpu, wbm_glyphs *glyphs) {
    gpu->gl.ClearTexImage(glyphs->atlas, 0, GL_RED, GL_UNSIGNED_BYTE, NULL);
    memset(glyphs->slots, 0, sizeof glyphs->slots);
    glyphs->x = glyphs->y = glyphs->shelf_height = glyphs->count = 0;
}

/* Glyphs stand on shelves, a clear texel apart. */
static bool find_room(wbm_glyphs *glyphs, wbm_glyph *glyph) {
    if (glyphs->x + glyph->width >= WBM_ATLAS_SIZE) {
        glyphs->y += glyphs->shelf_height + 1;
        glyphs->x = glyphs->shelf_height = 0;
    }
    if (glyphs->y + glyph->height >= WBM_ATLAS_SIZE || glyphs->count >= WBM_GLYPH_SLOTS / 2) return false;
    glyph->x = (int16_t)glyphs->x;
    glyph->y = (int16_t)glyphs->y;
    glyphs->x += glyph->width + 1;
    if (glyph->height > glyphs->shelf_height) glyphs->shelf_height = glyph->height;
    glyphs->count++;
    return true;
}

const wbm_glyph *wbm_glyphs_find(wbm_gpu *gpu, wbm_glyphs *glyphs, uint32_t character, int size) {
    const uint32_t key = character << 8 | (uint32_t)size;
    size_t slot = wbm_mix(key) % WBM_GLYPH_SLOTS;
    for (; glyphs->slots[slot].key; slot = (slot + 1) % WBM_GLYPH_SLOTS) {
        if (glyphs->slots[slot].key == key) return &glyphs->slots[slot];
    }
    const float scale = stbtt_ScaleForMappingEmToPixels(&glyphs->font, (float)size);
    int left = 0, top = 0, right = 0, bottom = 0;
    stbtt_GetCodepointBitmapBox(&glyphs->font, (int)character, scale, scale, &left, &top, &right, &bottom);
    wbm_glyph glyph = {.key = key,
                       .width = (int16_t)(right - left < MAX_BITMAP ? right - left : MAX_BITMAP),
                       .height = (int16_t)(bottom - top < MAX_BITMAP ? bottom - top : MAX_BITMAP),
                       .left = (int16_t)left,
                       .top = (int16_t)top};
    if (!find_room(glyphs, &glyph)) return NULL;
    unsigned char bitmap[MAX_BITMAP * MAX_BITMAP];
    stbtt_MakeCodepointBitmap(&glyphs->font, bitmap, glyph.width, glyph.height, glyph.width, scale, scale,
                              (int)character);
    gpu->gl.TextureSubImage2D(glyphs->atlas, 0, glyph.x, glyph.y, glyph.width, glyph.height, GL_RED, GL_UNSIGNED_BYTE,
                              bitmap);
    glyphs->slots[slot] = glyph;
    return &glyphs->slots[slot];
}

void wbm_glyphs_free(wbm_gpu *gpu, wbm_glyphs *glyphs) {
    if (glyphs->atlas) gpu->bytes -= (size_t)WBM_ATLAS_SIZE * WBM_ATLAS_SIZE;
    gpu->gl.DeleteTextures(1, &glyphs->atlas);
    glyphs->atlas = 0;
}
