#include "wayberm/base.h"

const char *wbm_version(void) { return WBM_VERSION; }
