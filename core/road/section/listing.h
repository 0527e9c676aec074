/* Tells in words which sections a profile has, for errors about what names them. */
#pragma once

#include "road/section/profile.h"

typedef struct wbm_listing {
    char text[sizeof((wbm_error){0}).message];
} wbm_listing;

/* Such as: the left has 1 "lane" (lane), 2 (kerb). `side` is -1 or 1, or 0 for both. */
wbm_listing wbm_list_sections(const wbm_profile *profile, int side);
