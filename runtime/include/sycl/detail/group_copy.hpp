// Copies between local and global memory that a whole work-group makes.
#pragma once

#include <sycl/detail/device_builtins.hpp>
#include <sycl/detail/internal.hpp>
#include <sycl/multi_ptr.hpp>

namespace sycl {
namespace detail {
inline void work_group_barrier() noexcept {
  FALX_DEVICE_OR(__falx_barrier(team::work_group), void());
}
} // namespace detail

/// Each work-item copies its share at once, so waiting is a barrier.
class device_event {
public:
  void wait() noexcept { detail::work_group_barrier(); }

private:
  friend detail::impl;
  explicit device_event(detail::internal) {}
};

namespace detail {

/// The copy functions of group and nd_item.
class group_copy {
  static constexpr auto local = access::address_space::local_space;
  static constexpr auto global = access::address_space::global_space;

  template <typename To, typename From>
  using if_same_element = std::enable_if_t<std::is_same_v<To, std::remove_const_t<From>>, int>;

  template <typename T>
  static device_event copy([[maybe_unused]] T *to, [[maybe_unused]] std::size_t to_stride,
                           [[maybe_unused]] const T *from, [[maybe_unused]] std::size_t from_stride,
                           [[maybe_unused]] std::size_t count) {
#ifdef __SYCL_DEVICE_ONLY__
    const unsigned x = __falx_group_size(0), y = __falx_group_size(1), z = __falx_group_size(2);
    const unsigned self = (__falx_local_id(2) * y + __falx_local_id(1)) * x + __falx_local_id(0);
    for (std::size_t i = self; i < count; i += x * y * z)
      to[i * to_stride] = from[i * from_stride];
#endif
    return impl::make<device_event>();
  }

public:
  template <typename To, typename From, access::decorated A, access::decorated B,
            if_same_element<To, From> = 0>
  device_event async_work_group_copy(multi_ptr<To, local, A> dest, multi_ptr<From, global, B> src,
                                     std::size_t count, std::size_t src_stride = 1) const noexcept {
    return copy<To>(dest.get(), 1, src.get(), src_stride, count);
  }

  template <typename To, typename From, access::decorated A, access::decorated B,
            if_same_element<To, From> = 0>
  device_event async_work_group_copy(multi_ptr<To, global, A> dest, multi_ptr<From, local, B> src,
                                     std::size_t count,
                                     std::size_t dest_stride = 1) const noexcept {
    return copy<To>(dest.get(), dest_stride, src.get(), 1, count);
  }

  template <typename... Events> void wait_for(Events...) const noexcept { work_group_barrier(); }
};

} // namespace detail
} // namespace sycl
