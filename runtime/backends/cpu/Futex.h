// Sleeping on a word. std::atomic::wait would spin and yield first, which callers do themselves.
#pragma once

#include <atomic>
#include <climits>
#include <cstdint>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace falx::cpu {

/// May return early.
inline void sleepWhile(std::atomic<std::uint32_t> &Word, std::uint32_t Value) {
  ::syscall(SYS_futex, &Word, FUTEX_WAIT_PRIVATE, Value, nullptr, nullptr, 0);
}

inline void wakeAll(std::atomic<std::uint32_t> &Word) {
  ::syscall(SYS_futex, &Word, FUTEX_WAKE_PRIVATE, INT_MAX, nullptr, nullptr, 0);
}

} // namespace falx::cpu
