// Atomics that a program's ThreadSanitizer can see.
//
// libfalx is not instrumented. In a program built with -fsanitize=thread, the sanitizer sees the
// library's mutexes, allocations and calls of memcpy, but not its atomics. It would then report a
// race wherever an atomic is all that orders two threads.
#pragma once

#include <atomic>

// Null unless the process has ThreadSanitizer.
extern "C" {
[[gnu::weak]] void __tsan_acquire(void *Address);
[[gnu::weak]] void __tsan_release(void *Address);
[[gnu::weak]] void AnnotateIgnoreWritesBegin(const char *File, int Line);
[[gnu::weak]] void AnnotateIgnoreWritesEnd(const char *File, int Line);
}

namespace falx {

/// An instrumented libfalx needs no help, and help would hide its own faults.
inline bool isUnderThreadSanitizer() {
  return !__has_feature(thread_sanitizer) && __builtin_expect(__tsan_acquire != nullptr, false);
}

/// A std::atomic that tells ThreadSanitizer of each acquire and release. Use it where the value
/// says that another thread's work is done. A counter or a hint can be a plain std::atomic.
template <typename T> class Atomic {
  using Order = std::memory_order;
  static constexpr Order Total = std::memory_order_seq_cst;

public:
  constexpr Atomic(T Initial = {}) : Value(Initial) {}

  operator T() const { return load(); }
  void operator=(T New) { store(New); }

  T load(Order How = Total) const { return acquired(How, Value.load(How)); }
  void store(T New, Order How = Total) { releasing(How).store(New, How); }
  T exchange(T New, Order How = Total) { return acquired(How, releasing(How).exchange(New, How)); }
  T fetch_add(T Amount, Order How = Total) {
    return acquired(How, releasing(How).fetch_add(Amount, How));
  }
  T fetch_sub(T Amount, Order How = Total) {
    return acquired(How, releasing(How).fetch_sub(Amount, How));
  }
  T fetch_and(T Mask, Order How = Total) {
    return acquired(How, releasing(How).fetch_and(Mask, How));
  }
  bool compare_exchange_weak(T &Expected, T New, Order How = Total) {
    return acquired(How, releasing(How).compare_exchange_weak(Expected, New, How));
  }
  bool compare_exchange_strong(T &Expected, T New, Order How = Total) {
    return acquired(How, releasing(How).compare_exchange_strong(Expected, New, How));
  }

private:
  std::atomic<T> &releasing(Order How) {
    if (How != Order::relaxed && How != Order::acquire && isUnderThreadSanitizer())
      tell(__tsan_release, this);
    return Value;
  }
  template <typename Answer> Answer acquired(Order How, Answer Seen) const {
    if (How != Order::relaxed && How != Order::release && isUnderThreadSanitizer())
      tell(__tsan_acquire, this);
    return Seen;
  }
  /// It keeps its caller's registers, so that the usual path pays only for the test.
  [[gnu::cold, gnu::noinline, clang::preserve_most]] static void tell(void (*Hook)(void *),
                                                                      const void *Address) {
    Hook(const_cast<void *>(Address));
  }

  std::atomic<T> Value;
};

/// While one lives, ThreadSanitizer ignores this thread's reads and writes. It serves code that
/// synchronises with atomics of its own, as kernels do.
class HiddenFromThreadSanitizer {
public:
  explicit HiddenFromThreadSanitizer(bool IsWanted)
      : IsActive(isUnderThreadSanitizer() && IsWanted) {
    if (IsActive)
      AnnotateIgnoreWritesBegin(__FILE__, __LINE__);
  }
  HiddenFromThreadSanitizer(const HiddenFromThreadSanitizer &) = delete;
  ~HiddenFromThreadSanitizer() {
    if (IsActive)
      AnnotateIgnoreWritesEnd(__FILE__, __LINE__);
  }

private:
  const bool IsActive;
};

} // namespace falx
