/* Where the characters of an overlay's text go. */
#pragma once

#include "base/internal_api.h"
#include "wayberm/scene.h"

#define WBM_DEFAULT_TEXT_SIZE 16.0

/* Reads a character of UTF-8 and moves past it. A broken byte gives U+FFFD. */
WBM_INTERNAL_API uint32_t wbm_next_character(const char **text);
/* Moves a pen, in columns and rows, past a character. */
WBM_INTERNAL_API wbm_pixel wbm_text_advance(wbm_pixel cell, uint32_t character);
