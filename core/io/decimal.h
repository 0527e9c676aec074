/* Numbers in text files, read alike in every locale. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Reads all `length` characters as a decimal number, with a point or a comma and perhaps an exponent. Exact to the
 * nearest double for up to 15 digits. False if they are anything else, or too large for a double. */
bool wbm_parse_decimal(const char *text, size_t length, double *value);
