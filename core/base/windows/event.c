/* An event is the system's own. */
#include "base/maths/maths.h"
#include "base/system.h"

#include <windows.h>

wbm_event *wbm_event_create(const wbm_allocator *allocator) {
    (void)allocator;
    return CreateEventW(NULL, FALSE, FALSE, NULL);
}

void wbm_event_destroy(wbm_event *event) {
    if (event) CloseHandle(event);
}

void wbm_event_signal(wbm_event *event) { SetEvent(event); }

bool wbm_event_wait(wbm_event *event, double seconds) {
    const DWORD milliseconds = seconds > WBM_LONGEST_WAIT_SECONDS ? INFINITE : (DWORD)ceil(wbm_max(seconds, 0) * 1000);
    return WaitForSingleObject(event, milliseconds) == WAIT_OBJECT_0;
}
