/* A test in a scratch folder, with a context that keeps the words of its warnings. */
#pragma once

#include "support/testing.h"

int logged_setup(void **state);
int logged_teardown(void **state);
#define logged_test(function) cmocka_unit_test_setup_teardown(function, logged_setup, logged_teardown)

/* Since the last of these two calls there has been just one warning, with these words in it; or none. */
void assert_warned(void **state, const char *words);
void assert_silent(void **state);
