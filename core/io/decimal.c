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

/* Appends a run of digits to a whole number, and gives how many of them it had no room for. */
static int64_t take_digits(scanner *s, uint64_t *digits) {
    scanner own = *s;
    uint64_t sum = *digits;
    for (; at_digit(&own) && sum < UINT64_MAX / 10 - 1; own.next++) sum = sum * 10 + (uint64_t)(*own.next - '0');
    const char *full = own.next;
    while (at_digit(&own)) own.next++;
    *s = own;
    *digits = sum;
    return own.next - full;
}

/* An unevaluated sum, which has about 106 bits. */
typedef struct double_double {
    double high, low;
} double_double;

/* Dekker's exact product. Each factor is split into halves whose products need no rounding. */
static double_double exact_product(double a, double b) {
    const double splitter = 0x1p27 + 1, a_high = a * splitter - (a * splitter - a), a_low = a - a_high,
                 b_high = b * splitter - (b * splitter - b), b_low = b - b_high;
    return (double_double){a * b, ((a_high * b_high - a * b) + a_high * b_low + a_low * b_high) + a_low * b_low};
}

static double_double times(double_double value, double factor) {
    const double_double product = exact_product(value.high, factor);
    return (double_double){product.high, product.low + value.low * factor};
}

static double_double over(double_double value, double divisor) {
    const double quotient = value.high / divisor;
    const double_double back = exact_product(quotient, divisor);
    return (double_double){quotient, ((value.high - back.high) - back.low + value.low) / divisor};
}

/* It is rounded once, at the end. */
static double times_ten_to(uint64_t digits, int64_t exponent) {
    static const double powers[MAX_EXACT_POWER + 1] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                       1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                                       1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    const uint64_t excess = digits >> 53 ? digits & 0x7ff : 0;
    double_double value = {(double)(digits - excess), (double)excess};
    for (int64_t left = exponent < 0 ? -exponent : exponent; left > 0 && value.high != 0; left -= MAX_EXACT_POWER)
        value = (exponent < 0 ? over : times)(value, powers[left < MAX_EXACT_POWER ? left : MAX_EXACT_POWER]);
    /* Splitting overflows a little before a product does. */
    return isfinite(value.low) ? value.high + value.low : value.high;
}

bool wbm_parse_decimal(const char *text, size_t length, double *value) {
    scanner s = {text, text + length};
    const bool negative = take_minus(&s);
    uint64_t digits = 0;
    const char *start = s.next;
    int64_t exponent = take_digits(&s, &digits);
    bool any = s.next > start;
    if (take(&s, '.', ',')) {
        start = s.next;
        exponent += take_digits(&s, &digits);
        exponent -= s.next - start;
        any |= s.next > start;
    }
    if (take(&s, 'e', 'E')) {
        const bool down = take_minus(&s);
        int64_t written = 0;
        any &= at_digit(&s);
        for (; at_digit(&s); s.next++) written = written < MAX_EXPONENT ? written * 10 + (*s.next - '0') : written;
        exponent += down ? -written : written;
    }
    for (; digits && digits % 10000 == 0 && exponent <= -4; digits /= 10000) exponent += 4;
    for (; digits && digits % 10 == 0 && exponent < 0; digits /= 10) exponent++;
    *value = (negative ? -1 : 1) * times_ten_to(digits, exponent);
    return any && s.next == s.end && isfinite(*value);
}
