/* A road's own centreline, before any node alters its heights. */
#pragma once

#include "road/alignment/alignment.h"

/* At any `s`, which is clamped or wrapped as by wbm_alignment_wrap. */
static inline wbm_path_point wbm_centreline_at(const wbm_alignment *alignment, double s) {
    return wbm_path_at(&alignment->path, wbm_alignment_wrap(alignment, s));
}
