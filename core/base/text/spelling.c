/* The nearest right word for a typo, by edit distance. */
#include "wayberm/spelling.h"

#include <string.h>

enum { MAX_WORD = 128, MIN_PREFIX = 3 };

static size_t least(size_t a, size_t b) { return a < b ? a : b; }
static int folded(char letter) { return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter; }

/* Letters added, dropped, changed or swapped with a neighbour, whatever their case. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length) {
    size_t rows[3][MAX_WORD + 1] = {0};
    for (size_t j = 0; j <= b_length; j++) rows[0][j] = j;
    for (size_t i = 1; i <= a_length; i++) {
        size_t *row = rows[i % 3];
        const size_t *last = rows[(i + 2) % 3], *before = rows[(i + 1) % 3];
        row[0] = i;
        for (size_t j = 1; j <= b_length; j++) {
            row[j] = least(least(last[j], row[j - 1]) + 1, last[j - 1] + (folded(a[i - 1]) != folded(b[j - 1])));
            if (i > 1 && j > 1 && folded(a[i - 1]) == folded(b[j - 2]) && folded(a[i - 2]) == folded(b[j - 1])) {
                row[j] = least(row[j], before[j - 2] + 1);
            }
        }
    }
    return rows[a_length % 3][b_length];
}

void wbm_guess_offer(wbm_guess *guess, const char *candidate) {
    const size_t typed = strlen(guess->word), length = strlen(candidate), shorter = least(typed, length);
    if (typed > MAX_WORD || length > MAX_WORD) return;
    const size_t distance = edit_distance(guess->word, typed, candidate, length);
    const bool cut_short = shorter >= MIN_PREFIX && strncmp(guess->word, candidate, shorter) == 0;
    if (distance > least((typed + 2) / 3, 3) && !cut_short) return;
    if (guess->best && distance > guess->distance) return;
    if (guess->best && distance == guess->distance && strcmp(candidate, guess->best) >= 0) return;
    guess->best = candidate;
    guess->distance = distance;
}
