// sycl_ext_oneapi_enqueue_functions: commands as free functions that return no event.
#pragma once

#include <sycl/queue.hpp>

namespace sycl {
namespace detail {

/// A queue or a handler, which name these commands alike.
template <typename T>
using if_recipient = std::enable_if_t<
    std::is_same_v<std::decay_t<T>, queue> || std::is_same_v<std::decay_t<T>, handler>, int>;

/// A queue's commands are not const members, but a copy is the same queue.
template <typename T> T &recipient(T &to) { return to; }
inline queue recipient(const queue &to) { return to; }

} // namespace detail

namespace ext::oneapi::experimental {

/// A range or an nd_range, and the properties of its launch.
template <typename Range, typename Properties = empty_properties_t>
class launch_config : Properties {
public:
  launch_config(const Range &shape, Properties list = {}) : Properties(list), range(shape) {}

private:
  friend sycl::detail::impl;
  std::pair<Range, Properties> object() const noexcept { return {range, *this}; }
  Range range;
};

template <typename CommandGroup> event submit_with_event(queue q, CommandGroup &&describe) {
  return q.submit(describe);
}
template <typename CommandGroup> void submit(queue q, CommandGroup &&describe) {
  q.submit(describe);
}

template <typename Name = sycl::detail::unnamed, typename To, typename Kernel,
          sycl::detail::if_recipient<To> = 0>
void single_task(To &&to, const Kernel &kernel) {
  sycl::detail::recipient(to).template single_task<Name>(kernel);
}

template <typename Name = sycl::detail::unnamed, typename To, int D, typename Kernel,
          typename... Reductions, sycl::detail::if_recipient<To> = 0>
void parallel_for(To &&to, range<D> size, const Kernel &kernel, Reductions &&...reductions) {
  sycl::detail::recipient(to).template parallel_for<Name>(size, reductions..., kernel);
}
template <typename Name = sycl::detail::unnamed, typename To, int D, typename Properties,
          typename... Rest, sycl::detail::if_recipient<To> = 0>
void parallel_for(To &&to, launch_config<range<D>, Properties> config, Rest &&...rest) {
  experimental::parallel_for<sycl::detail::name_with<Name, Properties>>(
      to, sycl::detail::impl::of(config).first, rest...);
}

template <typename Name = sycl::detail::unnamed, typename To, int D, typename Kernel,
          typename... Reductions, sycl::detail::if_recipient<To> = 0>
void nd_launch(To &&to, nd_range<D> shape, const Kernel &kernel, Reductions &&...reductions) {
  sycl::detail::recipient(to).template parallel_for<Name>(shape, reductions..., kernel);
}
template <typename Name = sycl::detail::unnamed, typename To, int D, typename Properties,
          typename Kernel, typename... Reductions, sycl::detail::if_recipient<To> = 0>
void nd_launch(To &&to, launch_config<nd_range<D>, Properties> config, const Kernel &kernel,
               Reductions &&...reductions) {
  const auto [shape, list] = sycl::detail::impl::of(config);
  sycl::detail::recipient(to).template parallel_for<Name>(shape, list, reductions..., kernel);
}

template <typename To, sycl::detail::if_recipient<To> = 0>
void memcpy(To &&to, void *dest, const void *src, std::size_t bytes) {
  sycl::detail::recipient(to).memcpy(dest, src, bytes);
}
template <typename T, typename To, sycl::detail::if_recipient<To> = 0>
void copy(To &&to, const T *src, T *dest, std::size_t count) {
  sycl::detail::recipient(to).copy(src, dest, count);
}
template <typename To, sycl::detail::if_recipient<To> = 0>
void memset(To &&to, void *dest, int value, std::size_t bytes) {
  sycl::detail::recipient(to).memset(dest, value, bytes);
}
template <typename T, typename To, sycl::detail::if_recipient<To> = 0>
void fill(To &&to, T *dest, const T &pattern, std::size_t count) {
  sycl::detail::recipient(to).fill(dest, pattern, count);
}
template <typename To, sycl::detail::if_recipient<To> = 0>
void prefetch(To &&to, const void *memory, std::size_t bytes) {
  sycl::detail::recipient(to).prefetch(memory, bytes);
}
template <typename To, sycl::detail::if_recipient<To> = 0>
void mem_advise(To &&to, const void *memory, std::size_t bytes, int advice) {
  sycl::detail::recipient(to).mem_advise(memory, bytes, advice);
}

inline void barrier(handler &group) { group.ext_oneapi_barrier(); }
inline void barrier(queue q) { q.ext_oneapi_submit_barrier(); }

template <typename List = std::vector<event>, sycl::detail::if_event_list<List> = 0>
void partial_barrier(handler &group, const List &earlier) {
  group.ext_oneapi_barrier(earlier);
}
template <typename List = std::vector<event>, sycl::detail::if_event_list<List> = 0>
void partial_barrier(queue q, const List &earlier) {
  q.ext_oneapi_submit_barrier(earlier);
}

/// sycl_ext_oneapi_profiling_tag
inline event submit_profiling_tag(const queue &q) {
  sycl::detail::handle<falx_event> tag;
  sycl::detail::check(falx_queue_submit_tag(sycl::detail::impl::of(q), tag.out()));
  return sycl::detail::impl::make<event>(std::move(tag));
}

} // namespace ext::oneapi::experimental
} // namespace sycl
