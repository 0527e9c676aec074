/* Whether AddressSanitizer is on. It sees only what goes through malloc, so allocators of our own then step aside. */
#pragma once

#if defined(__SANITIZE_ADDRESS__)
#define WBM_UNDER_ASAN 1
#elif defined(__has_feature)
#define WBM_UNDER_ASAN __has_feature(address_sanitizer)
#else
#define WBM_UNDER_ASAN 0
#endif
