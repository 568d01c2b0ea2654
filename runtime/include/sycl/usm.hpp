// Unified shared memory: allocation, pointer queries and the C++ allocator.
#pragma once

#include <falx/memory.h>
#include <sycl/queue.hpp>

namespace sycl {
namespace usm {

enum class alloc {
  host = FALX_USM_HOST,
  device = FALX_USM_DEVICE,
  shared = FALX_USM_SHARED,
  unknown = FALX_USM_UNKNOWN
};

} // namespace usm

namespace detail {

/// Where an allocation goes. It borrows the context.
struct usm_place {
  usm_place(const queue &owner)
      : scope(falx_queue_context(impl::of(owner))), home(falx_queue_device(impl::of(owner))) {}
  usm_place(const device &owner, const context &in) : scope(impl::of(in)), home(impl::of(owner)) {}
  usm_place(const context &in) : scope(impl::of(in)) {}

  void require(usm::alloc kind) const {
    if (kind == usm::alloc::host) {
      for (falx_device *each : devices_of(scope))
        if (falx_device_has(each, FALX_ASPECT_USM_HOST_ALLOCATIONS))
          return;
    } else if (!contains_home()) {
      raise(errc::invalid, "USM allocation: the device is not in the context; pass a queue, or a "
                           "device with a context that holds it");
    } else if (falx_device_has(home, kind == usm::alloc::device
                                         ? FALX_ASPECT_USM_DEVICE_ALLOCATIONS
                                         : FALX_ASPECT_USM_SHARED_ALLOCATIONS)) {
      return;
    }
    raise(errc::feature_not_supported, "USM allocation: the device lacks this kind of memory; "
                                       "check its usm_*_allocations aspects");
  }

  bool contains_home() const {
    for (falx_device *each : devices_of(scope))
      if (each == home)
        return true;
    return false;
  }

  falx_context *scope;
  falx_device *home = nullptr;
};

/// `count` elements, or bytes if T is void. Null if they cannot be had.
template <typename T>
T *usm_allocate(usm::alloc kind, std::size_t alignment, std::size_t count, usm_place place) {
  using element = std::conditional_t<std::is_void_v<T>, char, T>;
  std::size_t bytes = 0;
  if (kind == usm::alloc::unknown || (alignment & (alignment - 1)) != 0 ||
      __builtin_mul_overflow(count, sizeof(element), &bytes))
    return nullptr;
  place.require(kind);
  void *memory = nullptr;
  check(falx_usm_allocate(place.scope, place.home, falx_usm_kind(kind), bytes,
                          alignment < alignof(element) ? alignof(element) : alignment, &memory));
  return static_cast<T *>(memory);
}

} // namespace detail

// Each function allocates `count` elements of T, or bytes when T is left out.

template <typename T = void>
T *aligned_alloc(std::size_t alignment, std::size_t count, const device &owner,
                 const context &scope, usm::alloc kind, const property_list & = {}) {
  return detail::usm_allocate<T>(kind, alignment, count, {owner, scope});
}
template <typename T = void>
T *aligned_alloc(std::size_t alignment, std::size_t count, const queue &owner, usm::alloc kind,
                 const property_list & = {}) {
  return detail::usm_allocate<T>(kind, alignment, count, owner);
}
template <typename T = void>
T *malloc(std::size_t count, const device &owner, const context &scope, usm::alloc kind,
          const property_list & = {}) {
  return aligned_alloc<T>(0, count, owner, scope, kind);
}
template <typename T = void>
T *malloc(std::size_t count, const queue &owner, usm::alloc kind, const property_list & = {}) {
  return aligned_alloc<T>(0, count, owner, kind);
}

template <typename T = void>
T *aligned_alloc_device(std::size_t alignment, std::size_t count, const device &owner,
                        const context &scope, const property_list & = {}) {
  return aligned_alloc<T>(alignment, count, owner, scope, usm::alloc::device);
}
template <typename T = void>
T *aligned_alloc_device(std::size_t alignment, std::size_t count, const queue &owner,
                        const property_list & = {}) {
  return aligned_alloc<T>(alignment, count, owner, usm::alloc::device);
}
template <typename T = void>
T *malloc_device(std::size_t count, const device &owner, const context &scope,
                 const property_list & = {}) {
  return aligned_alloc_device<T>(0, count, owner, scope);
}
template <typename T = void>
T *malloc_device(std::size_t count, const queue &owner, const property_list & = {}) {
  return aligned_alloc_device<T>(0, count, owner);
}

template <typename T = void>
T *aligned_alloc_shared(std::size_t alignment, std::size_t count, const device &owner,
                        const context &scope, const property_list & = {}) {
  return aligned_alloc<T>(alignment, count, owner, scope, usm::alloc::shared);
}
template <typename T = void>
T *aligned_alloc_shared(std::size_t alignment, std::size_t count, const queue &owner,
                        const property_list & = {}) {
  return aligned_alloc<T>(alignment, count, owner, usm::alloc::shared);
}
template <typename T = void>
T *malloc_shared(std::size_t count, const device &owner, const context &scope,
                 const property_list & = {}) {
  return aligned_alloc_shared<T>(0, count, owner, scope);
}
template <typename T = void>
T *malloc_shared(std::size_t count, const queue &owner, const property_list & = {}) {
  return aligned_alloc_shared<T>(0, count, owner);
}

template <typename T = void>
T *aligned_alloc_host(std::size_t alignment, std::size_t count, const context &scope,
                      const property_list & = {}) {
  return detail::usm_allocate<T>(usm::alloc::host, alignment, count, scope);
}
template <typename T = void>
T *aligned_alloc_host(std::size_t alignment, std::size_t count, const queue &owner,
                      const property_list & = {}) {
  return aligned_alloc<T>(alignment, count, owner, usm::alloc::host);
}
template <typename T = void>
T *malloc_host(std::size_t count, const context &scope, const property_list & = {}) {
  return aligned_alloc_host<T>(0, count, scope);
}
template <typename T = void>
T *malloc_host(std::size_t count, const queue &owner, const property_list & = {}) {
  return aligned_alloc_host<T>(0, count, owner);
}

inline void free(void *memory, const context &scope) {
  if (memory)
    detail::check(falx_usm_free(detail::impl::of(scope), memory));
}
inline void free(void *memory, const queue &owner) { free(memory, owner.get_context()); }

inline usm::alloc get_pointer_type(const void *pointer, const context &scope) {
  falx_device *owner = nullptr;
  return usm::alloc(falx_usm_find(detail::impl::of(scope), pointer, &owner));
}

inline device get_pointer_device(const void *pointer, const context &scope) {
  falx_device *owner = nullptr;
  if (falx_usm_find(detail::impl::of(scope), pointer, &owner) == FALX_USM_UNKNOWN)
    detail::raise(errc::invalid, "get_pointer_device: the pointer is not in a USM allocation of "
                                 "this context; check get_pointer_type first");
  return detail::impl::make<device>(owner);
}

template <typename T, usm::alloc AllocKind, std::size_t Alignment = 0> class usm_allocator {
  static_assert(AllocKind != usm::alloc::device,
                "containers touch their memory on the host; use usm::alloc::shared or host");

public:
  using value_type = T;
  using propagate_on_container_copy_assignment = std::true_type;
  using propagate_on_container_move_assignment = std::true_type;
  using propagate_on_container_swap = std::true_type;
  template <typename U> struct rebind {
    using other = usm_allocator<U, AllocKind, Alignment>;
  };

  usm_allocator(const context &in, const device &owner, const property_list & = {})
      : scope(in), home(owner) {
    detail::usm_place(home, scope).require(AllocKind);
  }
  usm_allocator(const queue &owner, const property_list & = {})
      : usm_allocator(owner.get_context(), owner.get_device()) {}

  // An allocator must stay usable after a move, so moves copy.
  usm_allocator(const usm_allocator &) = default;
  usm_allocator &operator=(const usm_allocator &) = default;
  template <typename U>
  usm_allocator(const usm_allocator<U, AllocKind, Alignment> &other) noexcept
      : scope(other.scope), home(other.home) {}

  T *allocate(std::size_t count) {
    T *const memory = aligned_alloc<T>(Alignment, count, home, scope, AllocKind);
    if (!memory && count != 0)
      detail::raise(errc::memory_allocation, "usm_allocator: out of memory; ask for less");
    return memory;
  }
  void deallocate(T *memory, std::size_t) { sycl::free(memory, scope); }

  template <typename U, usm::alloc Kind, std::size_t Align>
  bool operator==(const usm_allocator<U, Kind, Align> &other) const {
    return Kind == AllocKind && Align == Alignment && scope == other.scope && home == other.home;
  }
  template <typename U, usm::alloc Kind, std::size_t Align>
  bool operator!=(const usm_allocator<U, Kind, Align> &other) const {
    return !(*this == other);
  }

private:
  template <typename, usm::alloc, std::size_t> friend class usm_allocator;

  context scope;
  device home;
};

} // namespace sycl
