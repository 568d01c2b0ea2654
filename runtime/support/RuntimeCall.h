// Knows which threads are inside the runtime, so that the child of a fork can tell if it is usable.
//
// A child has only the thread that forked. What another thread was doing in the runtime stays half
// done there, with its locks held for ever. Such a child gives the runtime up, and every call that
// could wait is refused.
#pragma once

#include "runtime/support/Status.h"

#include <atomic>

namespace falx {

/// Marks the calling thread as inside the runtime for as long as it lives. Every function of the C
/// ABI that takes a lock has one, as does every job of the runtime's own threads.
class RuntimeCall {
public:
  RuntimeCall() : Own(OwnRecord ? *OwnRecord : claimRecord()) {
    Own.Depth.store(Own.Depth.load(std::memory_order_relaxed) + 1, std::memory_order_relaxed);
    std::atomic_signal_fence(std::memory_order_seq_cst);
  }
  RuntimeCall(const RuntimeCall &) = delete;
  ~RuntimeCall() {
    Own.Depth.store(Own.Depth.load(std::memory_order_relaxed) - 1, std::memory_order_release);
  }

  /// Whether this process has given the runtime up. The caller must then touch none of it.
  static bool isRefused() { return __builtin_expect(Refused, false); }
  /// The error that says so.
  static Status refusal();
  /// For a function that can return no error: prints that one and ends the process.
  static void abortIfRefused();
  /// Gives the runtime up. Only for the child of a fork, while it has one thread.
  static void refuseAll() { Refused = true; }

private:
  /// One thread's. Only that thread writes `Depth`, so marking needs no atomic instruction.
  struct alignas(64) Record {
    std::atomic<unsigned> Depth{0};
    std::atomic<bool> IsTaken{true};
    Record *Next = nullptr;
  };

  static Record &claimRecord();
  [[gnu::constructor]] static void watchForks();

  /// Records are never freed. A new thread takes over that of one which has ended.
  static inline constinit std::atomic<Record *> AllRecords{nullptr};
  static inline constinit thread_local Record *OwnRecord = nullptr;
  static inline constinit bool Refused = false;

  Record &Own;
};

} // namespace falx
