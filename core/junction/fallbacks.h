/* What a junction tries when the plain way gives nothing sound. A node has bit 1 << n in its `fallbacks` for each that
 * its plan needed, and its patch has a note for each of the others. They stand in the order in which they are tried,
 * and those marked with * are reported as problems. */
#pragma once

typedef enum wbm_fallback {
    /* While it is planned. */
    WBM_FALLBACK_TOO_CROWDED,   /* * Too many roads join at one place: all end in caps. */
    WBM_FALLBACK_GRADE_IN_TURN, /*   Its heights are too many to solve together: each road is fitted to those before. */
    WBM_FALLBACK_TOO_LARGE,     /* * It is too large for one mesh: all roads end in caps. */
    /* While it is outlined. */
    WBM_FALLBACK_LONGER_APRON, /*   Other ground covers a mouth: that moves further out. */
    WBM_FALLBACK_CAPPED_ARM,   /* * It is still covered: that arm ends in a cap. */
    WBM_FALLBACK_SPLIT_GROUND, /* * The lanes of roads that join do not touch: its ground stays in several pieces. */
    WBM_FALLBACK_SHARP_ISLAND, /* * Fillets leave nothing of a closed kerb: it keeps its corners. */
    /* While its surface is triangulated, where borders cross. */
    WBM_FALLBACK_DROP_ISLANDS, /* * The least road that has islands there loses its own. */
    WBM_FALLBACK_SHARP_KERB,   /* * The kerbs there lose their fillets. */
    WBM_FALLBACK_BARE_SURFACE, /* * All islands, fillets and creases go. */
    /* While its verges are swept. */
    WBM_FALLBACK_NARROW_FOLD, /*   A stretch of verge folds: it is narrowed. */
    WBM_FALLBACK_DROP_FOLD,   /* * It still folds: it is left out. */
    WBM_FALLBACK_KEEP_FOLD,   /* * It folds at an arm's ring, where it cannot be left out: it stays. */
    /* Once its ground is whole. */
    WBM_FALLBACK_NO_ISLANDS,  /* * It is not watertight: all islands go. */
    WBM_FALLBACK_NO_VERGES,   /* * It still is not: all verges go. */
    WBM_FALLBACK_NARROW_SLIT, /*   Its rim has a slit: the verges there are narrowed. */
    WBM_FALLBACK_STITCH_SLIT, /*   It still has: that is stitched shut. */
    /* While it is furnished. */
    WBM_FALLBACK_NO_POST, /* * The post of a sign or a signal has no room: it is left out. */
    /* When any of those finds no way on. */
    WBM_FALLBACK_NO_GROUND, /* * It has no triangles, and all roads end in caps. */
    WBM_FALLBACK_COUNT,
} wbm_fallback;
