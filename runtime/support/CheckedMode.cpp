#include "runtime/support/CheckedMode.h"

#include <falx/check.h>

constinit std::atomic<bool> falx::WantsChecks = false;

void falx_enable_checks() { falx::WantsChecks = true; }
