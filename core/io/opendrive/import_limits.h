/* The reader's limits that are not public. The writer warns of a file that passes them. */
#pragma once

#include "base/error.h"
#include "wayberm/opendrive.h"

#define WBM_XODR_MOST_CONTROLLERS 256                     /* In one junction. */
#define WBM_XODR_MOST_CONTROLLED WBM_MAX_CONNECTING_ROADS /* Signals of one controller. */
/* Metres: the greatest length of one copy of an object that runs on along its road. */
#define WBM_XODR_PANEL 4.0

/* What a <repeat> counts towards WBM_MAX_OPENDRIVE_COPIES. */
static inline double wbm_xodr_copies_in(double length, double every) {
    return 1 + length / wbm_nonzero_or(every, WBM_XODR_PANEL);
}
