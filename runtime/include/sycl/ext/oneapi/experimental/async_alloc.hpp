// sycl_ext_oneapi_async_memory_alloc: memory that is allocated and freed in a queue's order.
#pragma once

#include <falx/pool.h>
#include <sycl/ext/oneapi/experimental/properties.hpp>
#include <sycl/usm.hpp>

namespace sycl {
namespace ext::oneapi::experimental {

namespace property::memory_pool {

struct initial_threshold {
  using key_t = initial_threshold;
  constexpr initial_threshold(std::size_t bytes) : value(bytes) {}
  std::size_t value;
};
struct maximum_size {
  using key_t = maximum_size;
  constexpr maximum_size(std::size_t bytes) : value(bytes) {}
  std::size_t value;
};
/// A promise that Falx has no use for.
struct read_only {
  using key_t = read_only;
};
struct zero_init {
  using key_t = zero_init;
};

using initial_threshold_key = initial_threshold;
using maximum_size_key = maximum_size;
using read_only_key = read_only;
using zero_init_key = zero_init;

} // namespace property::memory_pool

class memory_pool : public sycl::detail::by_reference<memory_pool> {
  using impl = sycl::detail::impl;
  template <typename List> using if_properties = std::enable_if_t<is_property_list_v<List>, int>;

public:
  template <typename Properties = empty_properties_t, if_properties<Properties> = 0>
  memory_pool(const context &scope, usm::alloc kind, Properties list = {})
      : memory_pool(scope, specify(nullptr, kind, list)) {}
  template <typename Properties = empty_properties_t, if_properties<Properties> = 0>
  memory_pool(const context &scope, const device &owner, usm::alloc kind, Properties list = {})
      : memory_pool(scope, specify(impl::of(owner), kind, list)) {}
  template <typename Properties = empty_properties_t, if_properties<Properties> = 0>
  memory_pool(const queue &like, usm::alloc kind, Properties list = {})
      : memory_pool(like.get_context(),
                    specify(kind == usm::alloc::host ? nullptr : impl::of(like.get_device()), kind,
                            list)) {}
  template <typename Properties = empty_properties_t, if_properties<Properties> = 0>
  memory_pool(const context &scope, void *memory, std::size_t bytes, Properties list = {})
      : memory_pool(scope, specify(nullptr, usm::alloc::unknown, list, memory, bytes)) {
    static_assert(
        !Properties::template has_property<property::memory_pool::maximum_size>() &&
            !Properties::template has_property<property::memory_pool::initial_threshold>(),
        "a pool over existing memory takes its size and threshold from that memory");
  }

  context get_context() const { return home; }
  device get_device() const { return impl::make<device>(falx_pool_device(object())); }
  usm::alloc get_alloc_kind() const { return usm::alloc(falx_pool_kind(object())); }
  std::size_t get_threshold() const { return falx_pool_query(object(), FALX_POOL_THRESHOLD); }
  std::size_t get_reserved_size_current() const {
    return falx_pool_query(object(), FALX_POOL_RESERVED);
  }
  std::size_t get_used_size_current() const { return falx_pool_query(object(), FALX_POOL_USED); }
  void increase_threshold_to(std::size_t bytes) { falx_pool_raise_threshold(object(), bytes); }

private:
  friend impl;

  memory_pool(const context &scope, const falx_pool_spec &spec) : home(scope) {
    sycl::detail::check(falx_pool_create(impl::of(scope), &spec, self.out()));
  }
  /// The context's default pool.
  memory_pool(sycl::detail::internal, const context &scope, falx_device *owner, usm::alloc kind)
      : home(scope) {
    sycl::detail::check(falx_pool_default(impl::of(scope), owner, falx_usm_kind(kind), self.out()));
  }
  falx_pool *object() const noexcept { return self.get(); }
  falx_pool *&counted() noexcept { return *self.out(); }

  template <typename Properties>
  static falx_pool_spec specify(falx_device *owner, usm::alloc kind, const Properties &list,
                                void *memory = nullptr, std::size_t bytes = SIZE_MAX) {
    namespace keys = property::memory_pool;
    falx_pool_spec spec = {sizeof spec, 0, falx_usm_kind(kind), owner, 0, bytes, memory};
    if constexpr (Properties::template has_property<keys::zero_init>())
      spec.flags |= FALX_POOL_ZERO_INIT;
    if constexpr (Properties::template has_property<keys::initial_threshold>())
      spec.threshold = list.template get_property<keys::initial_threshold>().value;
    if constexpr (Properties::template has_property<keys::maximum_size>())
      spec.maximum_size = list.template get_property<keys::maximum_size>().value;
    return spec;
  }

  context home;
  sycl::detail::handle<falx_pool> self;
};

} // namespace ext::oneapi::experimental

inline ext::oneapi::experimental::memory_pool
context::ext_oneapi_get_default_memory_pool(usm::alloc kind) const {
  return detail::impl::make<ext::oneapi::experimental::memory_pool>(*this, nullptr, kind);
}
inline ext::oneapi::experimental::memory_pool
context::ext_oneapi_get_default_memory_pool(const device &owner, usm::alloc kind) const {
  return detail::impl::make<ext::oneapi::experimental::memory_pool>(*this, detail::impl::of(owner),
                                                                    kind);
}

namespace detail {

inline void *allocate_from(falx_pool *pool, falx_queue *user, std::size_t bytes) {
  void *memory = nullptr;
  check(falx_pool_allocate(pool, user, bytes, &memory));
  return memory;
}

inline void *allocate_from_default(falx_queue *user, usm::alloc kind, std::size_t bytes) {
  handle<falx_pool> pool;
  check(falx_pool_default(falx_queue_context(user),
                          kind == usm::alloc::host ? nullptr : falx_queue_device(user),
                          falx_usm_kind(kind), pool.out()));
  return allocate_from(pool.get(), user, bytes);
}

} // namespace detail

namespace ext::oneapi::experimental {

// The memory is there at once, so an allocation's command has no work.

inline void *async_malloc(const queue &q, usm::alloc kind, std::size_t bytes) {
  return sycl::detail::allocate_from_default(sycl::detail::impl::of(q), kind, bytes);
}
inline void *async_malloc(handler &group, usm::alloc kind, std::size_t bytes) {
  return sycl::detail::allocate_from_default(sycl::detail::impl::of(group)->queue, kind, bytes);
}
inline void *async_malloc_from_pool(const queue &q, std::size_t bytes, const memory_pool &pool) {
  using sycl::detail::impl;
  return sycl::detail::allocate_from(impl::of(pool), impl::of(q), bytes);
}
inline void *async_malloc_from_pool(handler &group, std::size_t bytes, const memory_pool &pool) {
  using sycl::detail::impl;
  return sycl::detail::allocate_from(impl::of(pool), impl::of(group)->queue, bytes);
}

inline void async_free(handler &group, void *memory) {
  sycl::detail::impl::of(group)->set_free(memory, /*after_queue=*/false);
}
inline void async_free(const queue &q, void *memory) {
  sycl::detail::command_group command(sycl::detail::impl::of(q));
  command.set_free(memory, /*after_queue=*/true);
  command.submit(nullptr, nullptr, 0);
}

} // namespace ext::oneapi::experimental
} // namespace sycl

template <>
struct std::hash<sycl::ext::oneapi::experimental::memory_pool>
    : sycl::detail::reference_hash<sycl::ext::oneapi::experimental::memory_pool> {};
