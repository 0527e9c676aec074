/* Marks the few functions of the core that wayberm::io and wayberm::render call, though no public header has them. The
 * shared library exports these beside the public ones, and hides all else. They may change in any release, so the four
 * libraries must be of one version. `./dev lint exports` checks that each is needed. */
#pragma once

#include "wayberm/base.h"

#define WBM_INTERNAL_API WBM_API
