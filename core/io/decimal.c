#include "io/decimal.h"

#include <math.h>
#include <stdint.h>

#define MAX_EXACT_POWER 22 /* Of ten, in a double. */
#define MAX_EXPONENT 1000

typedef struct scanner {
    const char *next, *end;
} scanner;

static bool take(scanner *s, char one, char other) {
    const bool found = s->next < s->end && (*s->next == one || *s->next == other);
    s->next += found;
    return found;
}

static bool at_digit(const scanner *s) { return s->next < s->end && *s->next >= '0' && *s->next <= '9'; }

static bool take_minus(scanner *s) { return take(s, '+', '-') && s->next[-1] == '-'; }

static double times_ten_to(double value, int64_t exponent) {
    for (int64_t left = exponent < 0 ? -exponent : exponent; left > 0 && value != 0; left -= MAX_EXACT_POWER) {
        double power = 1;
        for (int64_t i = 0; i < left && i < MAX_EXACT_POWER; i++) power *= 10;
        value = exponent < 0 ? value / power : value * power;
    }
    return value;
}

bool wbm_parse_decimal(const char *text, size_t length, double *value) {
    scanner s = {text, text + length};
    const bool negative = take_minus(&s);
    uint64_t digits = 0;
    int64_t exponent = 0;
    bool any = false, in_fraction = false;
    while (at_digit(&s) || (!in_fraction && (in_fraction = take(&s, '.', ',')) && at_digit(&s))) {
        const bool fits = digits < UINT64_MAX / 10 - 1;
        if (fits) digits = digits * 10 + (uint64_t)(*s.next - '0');
        exponent += (fits ? 0 : 1) - (in_fraction ? 1 : 0);
        any = true;
        s.next++;
    }
    if (take(&s, 'e', 'E')) {
        const bool down = take_minus(&s);
        int64_t written = 0;
        any &= at_digit(&s);
        for (; at_digit(&s); s.next++) written = written < MAX_EXPONENT ? written * 10 + (*s.next - '0') : written;
        exponent += down ? -written : written;
    }
    for (; digits && digits % 10 == 0 && exponent < 0; digits /= 10) exponent++;
    *value = times_ten_to(negative ? -(double)digits : (double)digits, exponent);
    return any && s.next == s.end && isfinite(*value);
}
