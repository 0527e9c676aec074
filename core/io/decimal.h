/* Numbers in text files, read alike in every locale. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Reads all `length` characters as a decimal number, with a point or a comma and perhaps an exponent. A double that
 * was written with 17 digits comes back to the bit. False if they are anything else, or too large for a double. */
bool wbm_parse_decimal(const char *text, size_t length, double *value);
