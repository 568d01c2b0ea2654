// Whether the program was built with --falx-check.
#pragma once

#include <atomic>

namespace falx {

/// A back end must then see the exact size of each allocation, and each free at once.
extern std::atomic<bool> WantsChecks;

} // namespace falx
