/* The checked mode. */
#ifndef FALX_CHECK_H
#define FALX_CHECK_H

#include <falx/records.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Makes the CPU device strict, unless the runtime has started. Checked objects call this first. */
FALX_API void falx_enable_checks(void);

#ifdef __cplusplus
}
#endif
#endif
