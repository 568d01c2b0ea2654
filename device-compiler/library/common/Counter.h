#pragma once

#include <cstdint>

/// Returns the old value of a counter of the log, which is host memory that only one device
/// changes. Addition is the one atomic operation that every bus has, and few NVIDIA GPUs have it at
/// system scope.
inline std::uint64_t addToCounter(std::uint64_t &Counter, std::uint64_t Amount) {
  return __scoped_atomic_fetch_add(&Counter, Amount, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
}
