// Reference counting for the objects behind the C ABI's handles.
#pragma once

#include "runtime/support/Atomic.h"

#include <cstddef>
#include <cstdint>
#include <utility>

struct falx_watch;

namespace falx {

/// The first base of every counted object, so that a handle's address is that of its count.
///
/// A handle type is defined as `struct falx_thing : falx::Counted {}`, and the class behind it
/// derives from that. An object starts with one reference, which its creator owns.
class Counted {
public:
  Counted(const Counted &) = delete;
  Counted &operator=(const Counted &) = delete;

  void retain() { Count.fetch_add(1, std::memory_order_relaxed); }
  void release() {
    if (dropReference())
      destroy();
  }

  /// The two halves of release. The first returns whether that was the last reference, and only
  /// then may the caller go on to the second.
  [[nodiscard]] bool dropReference() {
    const std::uint32_t Before = Count.fetch_sub(1, std::memory_order_acq_rel);
    if (Before == Watched + 1) [[unlikely]]
      expireWatch();
    return references(Before) == 1;
  }
  virtual void destroy() { delete this; }

  /// For a table that holds no reference: retains the object unless it is being destroyed.
  bool tryRetain() {
    std::uint32_t Seen = Count.load(std::memory_order_relaxed);
    while (references(Seen) != 0 &&
           !Count.compare_exchange_weak(Seen, Seen + 1, std::memory_order_relaxed)) {
    }
    return references(Seen) != 0;
  }

  /// Whether the caller's reference is the only one.
  bool isUnique() const { return Count.load(std::memory_order_acquire) == 1; }

protected:
  Counted() = default;
  explicit Counted(std::uint32_t References) : Count(References) {}
  virtual ~Counted() = default;

  /// For an object whose `destroy` leaves it in place, so that it can be referenced again.
  bool isReferenced() const { return references(Count.load(std::memory_order_relaxed)) != 0; }
  bool retainFirst() { return references(Count.fetch_add(1, std::memory_order_acq_rel)) == 0; }

  /// Cheaper than retain, while no other thread can reach the object.
  void retainUnpublished() {
    Count.store(Count.load(std::memory_order_relaxed) + 1, std::memory_order_relaxed);
  }

private:
  friend falx_watch;
  /// Set in the count while the object has a falx_watch.
  static constexpr std::uint32_t Watched = 1U << 31;
  static std::uint32_t references(std::uint32_t Counter) { return Counter & ~Watched; }
  /// Defined in Watch.cpp.
  void expireWatch();

  Atomic<std::uint32_t> Count{1};
};

/// One reference to a counted object, or null.
template <typename T> class Ref {
public:
  Ref() = default;
  Ref(std::nullptr_t) {}
  /// Takes a new reference.
  Ref(T *Borrowed) : Object(Borrowed) {
    if (Object)
      Object->retain();
  }
  Ref(const Ref &Other) : Ref(Other.Object) {}
  Ref(Ref &&Other) noexcept : Object(Other.take()) {}
  template <typename Derived> Ref(Ref<Derived> Other) : Object(Other.take()) {}
  Ref &operator=(Ref Other) noexcept {
    std::swap(Object, Other.Object);
    return *this;
  }
  ~Ref() {
    if (Object)
      Object->release();
  }

  /// Takes over a reference that the caller owns.
  static Ref adopt(T *Owned) {
    Ref Result;
    Result.Object = Owned;
    return Result;
  }

  /// Hands the reference to the caller.
  T *take() { return std::exchange(Object, nullptr); }

  T *get() const { return Object; }
  T *operator->() const { return Object; }
  T &operator*() const { return *Object; }
  explicit operator bool() const { return Object != nullptr; }
  bool operator==(const T *Other) const { return Object == Other; }

private:
  T *Object = nullptr;
};

template <typename T, typename... Args> Ref<T> makeRef(Args &&...Arguments) {
  return Ref<T>::adopt(new T(std::forward<Args>(Arguments)...));
}

} // namespace falx
