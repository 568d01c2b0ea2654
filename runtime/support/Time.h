// The host's clock.
#pragma once

#include <chrono>
#include <cstdint>

namespace falx {

/// Nanoseconds on the host's steady clock.
inline std::uint64_t hostTime() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

} // namespace falx
