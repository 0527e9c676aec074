/* Finding the word that someone meant, for errors that say "did you mean". Any thread. */
#ifndef WAYBERM_SPELLING_H
#define WAYBERM_SPELLING_H

#include "wayberm/base.h"

WBM_BEGIN_DECLS

/** Start one as `{.word = typo}`, and offer it every right word. */
typedef struct wbm_guess {
    const char *word;
    const char *best; /**< NULL while nothing came near. Borrowed from whoever offered it. */
    size_t distance;
} wbm_guess;

/** Keeps `candidate` if it is near enough, and the nearest so far. The order of the offers does not matter. */
WBM_API void wbm_guess_offer(wbm_guess *guess, const char *candidate);

WBM_END_DECLS
#endif
